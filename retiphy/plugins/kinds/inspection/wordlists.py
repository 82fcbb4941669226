"""Inspecting a wordlist."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

import numpy as np

from retiphy import Report, Wordlist
from retiphy.toolkit import counted, listing, percent
from retiphy.toolkit.words.cohesion import Cohesion
from retiphy.toolkit.words.scripts import odd_transcriptions

# Words for each concept above which a language's synonyms distort its distances.
_MANY_SYNONYMS = 1.5
_SEVERAL_FORMS = re.compile(r"\w.*[,;/] *\w")


def inspect_wordlist(words: Wordlist, report: Report) -> None:
    _coverage(words, report)
    _synonyms(words, report)
    _cognates(words, report)
    report.facts["loans"] = sum(word.loan for word in words.words)
    report.facts["loans_with_donor"] = sum(bool(word.donor) for word in words.words)
    report.facts["columns_for_groups"] = [
        name for name, values in words.attributes.items() if _could_group(list(values.values()))
    ]
    _identical(words, report)
    report.check_spellings(words.concepts, "concepts")
    _forms(words, report)


def _could_group(values: list[str]) -> bool:
    return 1 < len(set(values)) <= len(values) / 2


def _coverage(words: Wordlist, report: Report) -> None:
    recorded = words.comparable()
    sizes = np.bincount(words.taxon_of, minlength=len(words.taxa))
    for taxon, count, size in zip(words.taxa, recorded.sum(axis=1), sizes, strict=True):
        share = percent(int(count), recorded.shape[1])
        row = {"taxon": taxon, "concepts": int(count), "percent": share, "words": int(size)}
        report.coverage.append(row)
    sparse = words.sparse_taxa(report.min_coverage)
    report.facts["under_min_coverage"] = sorted(sparse)
    if sparse:
        report.doubt(
            f"Methods will leave out {counted(len(sparse), 'language')} with under "
            f"{report.min_coverage:g}% of the concepts (see --min-coverage): "
            f"{listing(sorted(sparse))}."
        )
    kept = [at for at, taxon in enumerate(words.taxa) if taxon not in sparse]
    report.check_overlap([words.taxa[at] for at in kept], recorded[kept], "concept")


def _synonyms(words: Wordlist, report: Report) -> None:
    cells = Counter((word.taxon, word.concept) for word in words.words)
    report.facts["synonyms"] = len(words.words) - len(cells)
    # Two words in one set count once, so they do no harm.
    sets = {(word.taxon, word.concept, word.cognates or word.form) for word in words.words}
    distinct, concepts = Counter(entry[0] for entry in sets), Counter(cell[0] for cell in cells)
    rate = {taxon: distinct[taxon] / count for taxon, count in concepts.items()}
    usual = float(np.median(list(rate.values())))
    if rich := sorted(
        (t for t in rate if rate[t] > _MANY_SYNONYMS * usual), key=lambda t: (-rate[t], t)
    ):
        named = listing([f"{taxon} ({rate[taxon]:.1f})" for taxon in rich], most=5)
        report.doubt(
            f"Most languages have {usual:.1f} words for a concept, but there are far more synonyms "
            f"in {named}, which lengthens their branches; shared-cognates allows for that."
        )
    if repeated := len(words.words) - len(set(words.words)):
        text = f"{counted(repeated, 'word')} repeat an earlier row; each counts once."
        report.doubt(text, affects_results=False)


def _cognates(words: Wordlist, report: Report) -> None:
    sets = {(word.concept, label) for word in words.words for label in word.cognates}
    uncoded = sum(not word.cognates for word in words.words)
    report.facts |= {"cognate_sets": len(sets), "uncoded_words": uncoded}
    if not sets:
        text = "There are no cognate sets; methods that need them will detect them from the forms."
        report.doubt(text, affects_results=False)
        return
    if uncoded:
        share = percent(uncoded, len(words.words))
        report.doubt(
            f"Uncoded words: {uncoded:,} ({share:g}%). With no cognate set, they count as unknown, "
            "not as different.",
            affects_results=share >= 5,
        )
    cohesion = Cohesion(words.words)
    if not cohesion.shared and len(words.taxa) > 1:
        report.doubt("No two languages share a cognate set; is the column the right one?")
    suspects = cohesion.suspects()
    report.facts["possible_bins"] = [
        {"concept": concept, "set": label, "languages": len(cohesion.spellings((concept, label)))}
        for concept, label in suspects
    ]
    if suspects:
        named = [f"{concept}:{label}" for concept, label in suspects]
        examples = ", ".join(cohesion.spellings(suspects[0])[:4])
        report.doubt(
            f"{counted(len(suspects), 'cognate set')} may be a bin of unrelated words, since the "
            f"forms are hardly more alike than chance: {listing(named, most=5)}. The first has "
            f"{examples}. --unique-class CONCEPT:SET breaks one up."
        )


def _identical(words: Wordlist, report: Report) -> None:
    contents: dict[str, set[Hashable]] = defaultdict(set)
    for word in words.words:
        for content in word.cognates if words.is_coded else [word.form or word.segments]:
            contents[word.taxon].add((word.concept, content))
    same = "the same cognate sets" if words.is_coded else "the same words"
    report.check_identical(list(contents), map(frozenset, contents.values()), same)


def _forms(words: Wordlist, report: Report) -> None:
    report.facts["words_with_forms"] = sum(bool(word.form) for word in words.words)
    report.facts["words_with_segments"] = sum(bool(word.segments) for word in words.words)
    for sentence in odd_transcriptions(words):
        report.doubt(sentence, affects_results=not words.is_coded)
    lists = [w.form for w in words.words if not w.segments and _SEVERAL_FORMS.match(w.form[:200])]
    if lists:
        report.doubt(
            f"{counted(len(lists), 'form')} such as {min(lists)!r} may hold several words in one "
            "cell. Each row is read as one word.",
            affects_results=not words.is_coded,
        )
