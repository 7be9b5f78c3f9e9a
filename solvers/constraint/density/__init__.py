"""How many solutions a model has, and what share of its candidates they are."""
