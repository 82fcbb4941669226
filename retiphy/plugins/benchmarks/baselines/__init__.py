"""Rivals of a few lines each, which a method should beat. Some are told part of the answer."""
