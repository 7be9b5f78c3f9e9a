"""Backends that users write: what they are given, and the checks on what they give."""
