"""The one place that knows Numba's glue. It runs in a process of its own, so a warm run never imports Numba."""
