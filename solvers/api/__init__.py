"""Everything that a command does, as functions with typed results."""
