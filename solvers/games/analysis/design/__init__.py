"""What `solve analyse` tells a game's designer: whether the game is fair, and which of its rules matter."""
