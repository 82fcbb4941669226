"""Comparing words: sounds, distances, cognate sets and the kinship that they show."""
