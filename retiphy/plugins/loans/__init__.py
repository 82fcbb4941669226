"""Which words are borrowed, and from where."""

from dataclasses import dataclass

from retiphy import Method, Table, Wordlist, hookimpl, option


@dataclass(frozen=True)
class LoanOptions:
    donor: tuple[str, ...] = option((), "Look only for loans from these languages.")


def _objection(words: Wordlist) -> str | None:
    if len(words.taxa) < 2:
        return "it needs at least two languages"
    return None if words.is_coded or words.has_forms else "it needs forms or cognate sets"


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "loans",
            "For every word, the probability that it is borrowed, and its likeliest donor.",
            takes=Wordlist,
            gives=Table,
            run="retiphy.plugins.loans.loans:loans",
            options=LoanOptions,
            requires=_objection,
            memory=lambda words, _: 6000 * len(words.words) + 100 * len(words.taxa) ** 2,
            compare_up_to=0,
        )
    ]
