"""The game engines."""
