"""What a plugin declares, and the catalogue of all that is installed."""
