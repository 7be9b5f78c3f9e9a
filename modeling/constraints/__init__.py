"""Constraint models: their meaning, their checker, and grounding to the flat model."""
