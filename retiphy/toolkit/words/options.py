"""The options of cognate detection."""

from dataclasses import dataclass

from retiphy import option


@dataclass(frozen=True)
class CognateOptions:
    distance: str | None = option(
        None, "The word distance. By default sca, or levenshtein where the forms are not IPA."
    )
    threshold: float | None = option(
        None,
        "Join words up to this fraction of the distance between unrelated words. "
        "By default 0.5 for sca and 0.7 for any other distance.",
        min=0,
        max=2,
    )
    relatedness: bool = option(True, "Ask for less likeness between closely related languages.")
