"""One history for each cognate set, on a given tree. docs/methods/loans.md has the equations.

vocabulary    the words as arrays
families      which languages are strangers to each other, and one tree over all
branches      the tree's branches: their languages, ages and neighbours
forms         how much two words of different sets look like copies
wear          how much two words of one set do
phonotactics  how well a word fits each language's sounds
descent       each set's gains and losses, summed over the tree
ancestry      which set copies which, summed over all ways without a cycle
links         the words that each branch could have copied
routes        those links, gathered into the ways in which a branch gains a set
fit           the routes' rates, and the probability of each gain
scan          the evidence for a contact between each two branches
search        the contacts that the list needs
hearing       what the forms say about a contact that rests on shared sets
verdicts      from gains to words and events
"""
