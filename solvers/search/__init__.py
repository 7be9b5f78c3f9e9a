"""State-space search."""
