"""Figures as scenes: marks that a kind lays out once, for both SVG and Matplotlib."""
