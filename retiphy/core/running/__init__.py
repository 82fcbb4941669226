"""From an input and settings to a result."""
