"""Long counts, as weighted sums over pieces that run on threads or on a cluster, and that can be resumed."""
