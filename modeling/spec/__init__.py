"""YAML with the place of every text, and the schema of specs."""
