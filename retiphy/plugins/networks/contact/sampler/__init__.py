"""The compiled Markov chain over histories."""
