"""The fixed numbers of the model. docs/methods/loans.md says where each comes from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # Languages that share this much of their sets are close relatives, whatever else is true.
    close: float = 0.4
    # Lengths, in replacements a meaning: the least of a branch, the reach of a neighbourhood,
    # and the age at which a loan that belongs to no contact can no longer be told.
    least_length: float = 0.005
    near: float = 0.1
    recent: float = 0.2
    # How far apart in time two lineages in contact may seem, as a share of the tree's height.
    blur: float = 0.15
    # The weights of two views of a pair of forms: as cognates, and by edit distance.
    likeness: float = 0.7
    copy: float = 5.0
    # The greatest log odds that two forms can give, and the ratio from which they are striking.
    surest: float = 4.5
    striking: float = 10.0
    # The power of a ratio of phonotactic likelihoods, and the most that it sways a direction.
    temper: float = 0.5
    sway: float = 0.4
    # The prior share of loans among new words.
    outside: float = 0.1
    # A stranger's loans whose source is not in the list, for each one whose source is.
    unlisted: float = 0.5
    # How many observations a prior is worth: that of a rate, and that of a sound.
    rate_prior: float = 2.0
    sound_prior: float = 10.0
    # The shares that a contact may have, with a prior that is even on a log scale.
    least_share: float = 0.01
    greatest_share: float = 0.6
    # The prior odds of a first contact. Each one found adds as much again.
    contact_odds: float = 0.5
    b5: float = 0
    hub: float = 0.5
    power: float = 2
    mid: float = 1
    habit: float = 0
    cap: float = 0.4
    old: float = 0
    rem: float = 0.4
    adapt: float = 0
    broad: float = 0
    whole: float = 0
    b8: float = 0
    scanfaint: float = 0


PARAMETERS = Parameters()
