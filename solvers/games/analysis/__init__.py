"""Questions about a whole game or a whole agent: counts, matches and verification."""
