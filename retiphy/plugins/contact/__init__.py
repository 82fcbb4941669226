"""Who borrowed from whom."""
