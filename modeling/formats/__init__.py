"""Other people's files: data for params, and whole models."""
