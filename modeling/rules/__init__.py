"""Puzzles and games, and their interpreter."""
