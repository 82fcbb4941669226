"""The scenarios and scores of `retiphy benchmark`."""

from retiphy import Network, Scenario, Score, Table, Tree, Wordlist, hookimpl
from retiphy.plugins.benchmarks.scenarios import canby, marked, planted, simulated

_SCORES = "retiphy.plugins.benchmarks.scores"
_BASELINES = "retiphy.plugins.benchmarks.baselines"


@hookimpl
def retiphy_scenarios() -> list[Scenario]:
    return [s for family in (simulated, canby, marked, planted) for s in family.scenarios()]


@hookimpl
def retiphy_scores() -> list[Score]:
    no_events = f"{_SCORES}.events:no_events"
    contacts = {
        "mending-edges": f"{_BASELINES}.mending:mending_edges",
        "lookalike-pairs": f"{_BASELINES}.lookalikes:lookalike_pairs",
    }
    return [
        Score(
            "events",
            "Reported events against the true ones.",
            takes=Network,
            measure=f"{_SCORES}.events:measure",
            summarise=f"{_SCORES}.events:summarise",
            baselines=contacts,
            no_answer=no_events,
            plotted=("false events", "recall", "F1"),
        ),
        Score(
            "borne-out",
            "Events on a real list, against its loan marks.",
            takes=Network,
            measure=f"{_SCORES}.marks:measure",
            baselines=contacts,
            no_answer=no_events,
            own_trial=f"{_SCORES}.loans:own_trial",
            methods=("contact",),
            plotted=("events", "borne out", "known found"),
        ),
        Score(
            "agreement",
            "Whether different seeds give the same events.",
            takes=Network,
            measure=f"{_SCORES}.agreement:measure",
            summarise=f"{_SCORES}.agreement:summarise",
            baselines={"mending-edges": contacts["mending-edges"]},
            no_answer=no_events,
            methods=("contact",),
            plotted=("firm events", "confirmed", "found again"),
        ),
        Score(
            "loans",
            "Each word's probability of being a loan, against the marks.",
            takes=Table,
            measure=f"{_SCORES}.loans:measure",
            summarise=f"{_SCORES}.loans:summarise",
            baselines={
                "edit-distance": f"{_BASELINES}.loans:edit_distance",
                "edit-distance-to-donors": f"{_BASELINES}.loans:edit_distance_to_donors",
                "set-frequency": f"{_BASELINES}.loans:set_frequency",
                "guess": f"{_SCORES}.loans:no_loans",
            },
            no_answer=f"{_SCORES}.loans:no_loans",
            own_trial=f"{_SCORES}.loans:own_trial",
            methods=("loans",),
            plotted=("average precision", "F1", "right from 0.8"),
        ),
        Score(
            "cognates",
            "Cognate sets against the true ones, by B-cubed.",
            takes=Wordlist,
            measure=f"{_SCORES}.cognates:measure",
            summarise=f"{_SCORES}.cognates:summarise",
            baselines={"two-consonants": f"{_BASELINES}.cognates:two_consonants"},
            no_answer=f"{_SCORES}.cognates:no_sets",
            own_trial=f"{_SCORES}.cognates:own_trial",
            methods=("cognates",),
        ),
        Score(
            "tree",
            "A tree's splits against those of the true line of descent.",
            takes=Tree,
            measure=f"{_SCORES}.trees:measure",
            baselines={"upgma": f"{_BASELINES}.mending:upgma"},
            methods=("nj",),
        ),
    ]
