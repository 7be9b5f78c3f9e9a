"""XCSP3-core instances, translated into constraint specs."""
