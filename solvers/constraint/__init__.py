"""Complete search on flat constraint models."""
