"""The fixed numbers of the model. docs/methods/contact.md has its equations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # For each class of meaning, the chance that an innovation repeats a recorded set.
    repeats: tuple[float, ...] = (0.003, 0.1, 0.5)
    # The gamma prior of a meaning's rate.
    rate_shape: float = 2.0
    # The shares that a contact may have, with a prior that is even on a log scale.
    least_share: float = 0.02
    greatest_share: float = 0.6
    # The prior odds of one more contact, given any number.
    contact_odds: float = 0.5
    # The share of contacts that run both ways.
    two_way: float = 0.5
    # The least doubt about a point's time, as a fraction of the tree's height.
    least_blur: float = 0.05
    # How much, as a log, the shares of like contacts differ.
    share_spread: float = 0.4
    # The log odds against a lineage lying elsewhere than the tree has it.
    move_cost: float = 2.0
    # The share of lineages that do not count in estimating stray words.
    set_aside: float = 0.15
    # The share from which a contact may have bent the tree.
    heavy: float = 0.1
    # The relative misfit of the UPGMA tree up to which it is worth a first look.
    clock_misfit: float = 0.125
    # The reaches of diffuse exchange, as fractions of the tree's height.
    reaches: tuple[float, ...] = (0.1, 0.3, 1.0)


PARAMETERS = Parameters()
