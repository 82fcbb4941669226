"""The fixed numbers of the model. docs/methods/loans.md says where each comes from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # Languages that share this much of their sets are close relatives, whatever else is true.
    # Between those that share less, a loan stands out in its set.
    close: float = 0.4
    # Lengths, in replacements a meaning: the least of a branch, the reach of a neighbourhood,
    # and the age at which a loan that belongs to no contact can no longer be told.
    least_length: float = 0.005
    near: float = 0.1
    recent: float = 0.2
    # Fitting a loan to the borrower's sounds changes it as much as this length would.
    adapted: float = 0.2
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
    outside: float = 0.05
    # A stranger's loans whose source is not in the list, for each one whose source is.
    unlisted: float = 0.5
    # How many observations a prior is worth: that of a rate, and that of a sound.
    rate_prior: float = 2.0
    sound_prior: float = 10.0
    # The shares that a contact may have, with a prior that is even on a log scale.
    least_share: float = 0.01
    greatest_share: float = 0.6
    # The prior odds of a first contact. Each further one adds as much again, and this much more
    # that goes to its own donor.
    contact_odds: float = 0.5
    same_donor: float = 0.5
    # The power of a contact's posterior over places, in sharing its loans among them.
    place: float = 0.4
    # The power of a meaning's pace, in how readily a contact takes it.
    readiness: float = 0.5


PARAMETERS = Parameters()
