"""A flat model as a network that keeps its helpers and violations up to date while decisions change."""
