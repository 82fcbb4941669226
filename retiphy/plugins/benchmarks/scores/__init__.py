"""How right a value is."""
