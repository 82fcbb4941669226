"""The comparative method: training its classifiers, and scoring it against experts and LingPy."""
