"""One kind of model on another kind's engines."""
