"""A puzzle as a constraint model, one horizon after another."""
