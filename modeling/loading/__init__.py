"""From files and params to a model."""
