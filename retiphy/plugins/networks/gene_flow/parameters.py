"""The constants of `gene-flow`. docs/methods/gene-flow.md says where each one enters."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # Sites are cut into at most `windows` runs, which are joined in pairs while the correlation
    # between neighbours is above `linkage`, down to `fewest_blocks`.
    windows: int = 512
    fewest_blocks: int = 32
    linkage: float = 0.05
    # Past this correlation among the fewest blocks, there are too few loci for a test.
    most_linkage: float = 0.3
    # A run has this many sites, unless so large a share of them vary that they must be SNPs.
    shortest_window: int = 100
    snp_share: float = 0.9
    # A run with s variable sites has the weight 1 / (s + usual_snps * the mean of s).
    usual_snps: float = 0.5
    # From this many loci on, none is cut.
    whole_loci: int = 100
    # A gene tree's edge up to this length was resolved by no substitution.
    unresolved: float = 2e-6
    # No contrast is taken to vary less than this share of the mean variance.
    variance_floor: float = 0.02
    # The most saturation c, where a distance p is corrected to p / (1 - c p).
    saturation: float = 8.0
    # The most that c p may be; and the scale of c's prior, as a share of its bound.
    most_correction: float = 0.8
    usual_saturation: float = 0.25
    # In chi-square: what a flow costs if the outgroup or a lineage that died out takes part,
    # and what rules out another reading of a flow.
    outside_cost: float = 3.0
    direction: float = 6.0
    # What the share costs as a further parameter. Between aunt and niece it is none.
    share_cost: float = 2.5
    # In ranking histories, a share is at least this much of what the donor's edge implies.
    trust_in_bounds: float = 0.8
    # The search starts from this many of the strongest candidates.
    starts: int = 5
    # Taken off the z of a candidate that also moves the recipient in the tree.
    handicap: float = 0.4
    # How far an edge's two lengths may differ, in gene trees or where another flow crosses it.
    twin_error: float = 0.2
    sign_flips: int = 2000
    confidence: float = 0.95


PARAMETERS = Parameters()
