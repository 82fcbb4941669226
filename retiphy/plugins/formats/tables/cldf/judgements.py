"""What a CLDF data set says about its forms in other tables: cognates and borrowings."""

from collections import defaultdict

from retiphy import InputFile, Word
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import is_blank
from retiphy.plugins.formats.tables.cldf.dataset import Component, Dataset
from retiphy.plugins.formats.tables.words.codes import Sets, split_classes
from retiphy.plugins.formats.tables.words.entries import Entries
from retiphy.plugins.formats.tables.words.roles import Roles, named_columns
from retiphy.toolkit import counted, listing, unknown
from retiphy.toolkit.words.cohesion import Cohesion, class_of

EXPERT = "expert"
# A class that is suspect already needs this part of a typical set's cohesion to count as real.
_SUSPECT_RATIO = 0.4


def judged_words(entries: Entries, forms: Component, roles: Roles, dataset: Dataset) -> list[Word]:
    """With the cognate sets and loans of the other tables, unless the user named a column."""
    file, in_forms = dataset.file, entries.cognates
    named = named_columns(file.options(TableOptions))
    if "cognates" not in named:
        _add_cognates(entries, forms, forms[roles["cognates"]] if in_forms else [], dataset)
    if "loan" not in named:
        _add_loans(entries, forms, dataset)
    words = entries.words(file)
    if in_forms and in_forms is not entries.cognates and not entries.automatic:
        return _complete(words, in_forms, forms.names[roles["cognates"]], file)
    return words


def _add_cognates(entries: Entries, forms: Component, codes: list[str], dataset: Dataset) -> None:
    """The sets of one detection method, the expert's if there is one. Never a mixture."""
    table, file = dataset.open("CognateTable"), dataset.file
    if table is None or not table.lines:
        if coding := file.options(TableOptions).coding:
            raise unknown("coding", coding, ())
        return
    methods = [method or EXPERT for method in table.optional("Cognate_Detection_Method")]
    known = sorted(set(methods))
    by_people = [method for method in known if method.casefold().startswith((EXPERT, "manual"))]
    chosen = file.options(TableOptions).coding or (by_people or known)[0]
    if chosen not in known:
        raise unknown("coding", chosen, known)
    if others := [method for method in known if method != chosen]:
        file.notes.append(
            f"Cognate sets are the {chosen} ones, not those of {listing(others, 'or')}; "
            "--coding chooses."
        )
    entries.automatic = len(known) > 1 and chosen not in by_people
    uncoded = file.options(TableOptions).uncoded
    # The cognate table may have made a set for each concept out of the forms' "not coded".
    void = {row for row, code in enumerate(codes) if code in uncoded and not entries.automatic}
    rows = table.rows_in(forms, list(enumerate(table.required("formReference"))))
    table.required("cognatesetReference")
    given, mark = table.optional("alignment"), table.separator("alignment") or " "
    slices = table.optional("segmentSlice")
    sets: list[Sets] = [()] * len(forms.lines)
    alignments = [""] * len(forms.lines)
    for at, label in table.items("cognatesetReference"):
        row = rows[at]
        if methods[at] == chosen and row not in void and label not in ("", *uncoded):
            sets[row] += (label,) * (label not in sets[row])
            # Partial cognates are aligned a morpheme a row.
            own = given[at].replace(mark, " ")
            if own and (slices[at] or own != alignments[row]):
                alignments[row] = f"{alignments[row]} + {own}".removeprefix(" + ")
    entries.cognates = sets
    if any(alignments):
        entries.alignments = alignments
    file.read_from["cognates"] = f"{table.path.name}, method {chosen}"


def _complete(words: list[Word], in_forms: list[Sets], column: str, file: InputFile) -> list[Word]:
    """Code the words that the cognate table leaves out, if the form table has the same coding."""
    both = [(word.cognates, own) for word, own in zip(words, in_forms, strict=True)]
    left_out = [row for row, (sets, own) in enumerate(both) if own and not sets]
    if not left_out:
        return words
    option = f"--column cognates={column}"
    if any(sets and own and set(sets).isdisjoint(own) for sets, own in both):
        file.notes.append(
            f"{counted(len(left_out), 'word')} that the cognate table leaves out stay uncoded, "
            f"because the column {column} is a different coding; {option} uses that instead."
        )
        return words
    listed = {class_of(label) for word in words for label in word.cognates}
    words = list(words)
    for row in left_out:
        words[row] = words[row]._replace(cognates=in_forms[row])
    file.read_from["cognates"] += f"; then the column {column}"
    file.notes.append(
        f"The cognate table leaves out {counted(len(left_out), 'coded word')}; "
        f"their sets are from the column {column}."
    )
    return (
        words
        if file.options(TableOptions).unique_class
        else _judge_unlisted(words, listed, option, file)
    )


def _judge_unlisted(
    words: list[Word], listed: set[str], option: str, file: InputFile
) -> list[Word]:
    """A class that the cognate table never uses may be no set at all, and its forms decide.

    A bin recurs from concept to concept, so rare classes are suspected only where none is common.
    """
    cohesion = Cohesion(words)
    spread = {name: len(sets) for name, sets in cohesion.classes.items() if name not in listed}
    concepts = len({concept for concept, _ in cohesion.shared})
    common = [name for name, count in spread.items() if 2 * count >= concepts]
    verdicts = {name: cohesion.is_bin(name, _SUSPECT_RATIO) for name in common or spread}
    if unsettled := {name for name, verdict in verdicts.items() if verdict is None}:
        words = [
            word._replace(cognates=tuple(s for s in word.cognates if class_of(s) not in unsettled))
            for word in words
        ]
        file.notes.append(
            f"Nothing shows whether the words in class {listing(sorted(unsettled))} are related, "
            "so they stay uncoded. If they are unrelated, name the class in --unique-class; "
            "if they are cognate, use --unique-class none."
        )
    bins = {name for name, verdict in verdicts.items() if verdict}
    return split_classes(words, bins, file) if bins else words


def _add_loans(entries: Entries, forms: Component, dataset: Dataset) -> None:
    entries.donors = entries.donors or [""] * len(forms.lines)
    if table := dataset.open("BorrowingTable"):
        _add_borrowings(entries, forms, table, dataset.file)
    if entries.cognates and (table := dataset.open("loans.csv")):
        _add_borrowed_sets(entries, table, dataset.file)


def _add_borrowings(entries: Entries, forms: Component, table: Component, file: InputFile) -> None:
    targets = table.rows_in(forms, list(enumerate(table.required("targetFormReference"))))
    ids, donors, sources = forms.ids(), _donors(table), defaultdict(list)
    for row, source in table.items("sourceFormReference"):
        if source in ids:
            sources[row].append(entries.taxa[ids[source]])
    # The method may be stated, or show only in how the rows and their clusters are named.
    names = table.optional("Borrowing_Detection_Method"), table.optional("id")
    by_expert = [(method or own).startswith(EXPERT) for method, own in zip(*names, strict=True)]
    used = [row for row, expert in enumerate(by_expert) if expert] or range(len(targets))
    for row in used:
        entries.loans[targets[row]] = True
        donor = "; ".join(dict.fromkeys(sources.get(row, ()))) or donors[row]
        entries.donors[targets[row]] = entries.donors[targets[row]] or donor
    file.read_from["loan"] = table.path.name
    if len(used) < len(targets):
        file.notes.append(
            f"Loan marks are the {len(used):,} expert ones in {table.path.name}, "
            f"not the other {len(targets) - len(used):,}."
        )
    if any(table.optional("Xenolog_Cluster_ID")) and not sources:
        file.notes.append(
            "The loan marks have no direction: they are on donors' words as well as on loans."
        )


def _add_borrowed_sets(entries: Entries, table: Component, file: InputFile) -> None:
    """IE-CoR's way: a whole cognate set began as a loan."""
    if table.position("cognatesetReference") is None:
        return
    members = defaultdict(list)
    for row, sets in enumerate(entries.cognates):
        for label in sets:
            members[label].append(row)
    for label, donor in zip(table.required("cognatesetReference"), _donors(table), strict=True):
        for row in members[label]:
            entries.loans[row], entries.donors[row] = True, entries.donors[row] or donor
    file.read_from["loan"] = file.read_from["donor"] = f"{table.path.name}, by cognate set"


def _donors(table: Component) -> list[str]:
    found = table.find(usual.DONOR)
    cells = table[found[0]] if found else [""] * len(table.lines)
    return ["" if is_blank(cell) else cell for cell in cells]
