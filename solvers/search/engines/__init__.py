"""The search algorithms, one to a module."""
