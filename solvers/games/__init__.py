"""Engines for two-player games, and agents that play with them. Every value is from the first player's side."""
