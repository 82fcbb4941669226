"""Data sets with known answers. Each module declares its own, and is quick to import."""
