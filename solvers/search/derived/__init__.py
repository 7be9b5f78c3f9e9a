"""Pattern databases that are worked out from a puzzle's rules and goal."""
