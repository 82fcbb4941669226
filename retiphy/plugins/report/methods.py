"""A methods paragraph that a paper could start from."""

from retiphy import Comparison, __version__
from retiphy.plugins.report.tables import as_text
from retiphy.toolkit import Step, installed, listing


def methods_paragraph(comparison: Comparison) -> tuple[str, list[str]]:
    """The paragraph, and the references that its numbers point to."""
    history, references = comparison.history, dict[str, int]()

    def cite(*citations: str) -> str:
        numbers = [references.setdefault(c, len(references) + 1) for c in citations if c]
        return f" [{', '.join(map(str, numbers))}]" if numbers else ""

    def named(step: Step) -> str:
        options = ", ".join(
            f"{name.replace('_', '-')} = {as_text(value)}"
            for name, value in step.options.items()
            if value not in (None, (), [], "")
        )
        return step.method + (f" ({options})" if options else "") + cite(*step.citations)

    sentences = [
        f"The data ({comparison.data.describe()}) were analysed with retiphy {__version__}, "
        f"with random seed {history.seed}."
    ]
    if before := [named(s) for s in history.steps if s.method not in comparison.results]:
        sentences.append(f"The methods' inputs were prepared by {listing(before, most=99)}.")
    compared = [named(step) for step in history.steps if step.method in comparison.results]
    sentences.append(f"Results were obtained with {listing(compared, most=99)}.")
    if replicates := history.settings.get("bootstrap"):
        own = [outcome.method.name for outcome in comparison.outcomes if outcome.method.calibrated]
        but = f", except for {listing(own)}, whose events were tested" if own else ""
        sentences.append(f"Stability was measured on {replicates:,} bootstrap replicates{but}.")
    if used := dict.fromkeys(difference.metric for difference in comparison.differences):
        metrics = [name + cite(installed().metrics[name].citation) for name in used]
        sentences.append(f"They were compared by {listing(metrics, most=99)}.")
    return " ".join(sentences), list(references)
