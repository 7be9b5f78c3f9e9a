"""Local search: four algorithms, and the landscapes that they walk."""
