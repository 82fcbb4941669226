"""The events of Willems et al. (2016): their bootstrap support, and their dates on another tree.

Run it as `python -m benchmarks.paper_events`.
"""

from dataclasses import replace
from pathlib import Path

import retiphy
from retiphy import Event, Network, Tree
from retiphy.core.checking.suite import read_suite
from retiphy.core.files.datasets import locate
from retiphy.plugins.kinds.backbone import map_onto

SUITES = ("paper.toml", "paper-groups.toml")
REPLICATES = 1000


def main() -> None:
    words = retiphy.read(locate("willems2016") / "Database.csv")
    dated = retiphy.read(locate("bouckaert2012") / "summary.trees", Tree)
    languages = Network.from_tree(retiphy.run("nj", words).value)
    print("| Recipient | Parents | Support | As a recipient | Window |")
    print("| --- | --- | --- | --- | --- |")
    for suite in SUITES:
        for case in read_suite(Path(__file__).parent / "suites" / suite):
            if case.method == "hybridization":
                result = retiphy.run(case.method, words, bootstrap=REPLICATES, **case.options)
                for event in result.value.events:
                    mapped = map_onto(replace(languages, events=(event,)), dated, lambda _: None)
                    print(_row(event, mapped, case.options.get("groups", {})))


def _row(event: Event, mapped: Network, groups: dict[str, str]) -> str:
    def named(taxa: tuple[str, ...]) -> str:
        return groups.get(taxa[0]) or " + ".join(taxa)

    window = "not in the tree"
    if mapped.events:
        ages = mapped.events[0].details["window"]
        window = f"{ages[0]:,.0f} to {ages[1]:,.0f}" if ages else "none"
    cells = (
        named(event.recipient),
        "; ".join(f"{named(taxa)} {share:.0%}" for taxa, share in event.parents),
        f"{event.support:.0%}",
        f"{event.details['recipient_support']:.0%}",
        window,
    )
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
