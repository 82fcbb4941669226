"""Rivals of a few lines each, which a method should beat. Some are told part of the answer."""

# Those that weigh every pair of lineages stand aside on longer lists.
MOST_TAXA = 200
