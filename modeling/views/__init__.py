"""How a spec asks to be drawn."""
