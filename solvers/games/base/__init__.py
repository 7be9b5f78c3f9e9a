"""What game engines stand on: lines of play, machines and the game tree."""
