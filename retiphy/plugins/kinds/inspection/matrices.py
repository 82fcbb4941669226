"""Inspecting characters, distances and tables."""

import numpy as np

from retiphy import CharacterMatrix, DistanceMatrix, Report, Table
from retiphy.toolkit import counted, listing, percent
from retiphy.toolkit.alleles import Alleles, heterozygous_states

# Triangles are tested among this many taxa, spread evenly over the names.
_TRIANGLE_TAXA = 200


def inspect_characters(matrix: CharacterMatrix, report: Report) -> None:
    known = matrix.states >= 0
    for state in heterozygous_states(matrix):
        known |= matrix.states == state
    for taxon, count in zip(matrix.taxa, known.sum(axis=1).tolist(), strict=True):
        share = percent(count, matrix.size)
        report.coverage.append({"taxon": taxon, "characters": count, "percent": share})
    varying = int(Alleles(matrix).variable().sum())
    report.facts |= {
        "symbols": matrix.symbols,
        "variable_characters": varying,
        "unknown_percent": percent(known.size - int(known.sum()), known.size),
    }
    if empty := sorted(row["taxon"] for row in report.coverage if row["percent"] < 10):
        report.doubt(f"Under 10% of the characters are known for {listing(empty)}.")
    if not varying and len(matrix.taxa) > 1:
        report.doubt("No character varies, so nothing tells the taxa apart.")
    report.check_overlap(matrix.taxa, known, "character")
    report.check_identical(matrix.taxa, (row.tobytes() for row in matrix.states), "the same states")


def inspect_distances(distances: DistanceMatrix, report: Report) -> None:
    matrix, taxa = distances.matrix, distances.taxa
    if len(taxa) < 2:
        return
    largest = float(matrix.max())
    smallest = min(float(row[at + 1 :].min()) for at, row in enumerate(matrix[:-1]))
    report.facts |= {"smallest_distance": smallest, "largest_distance": largest}
    report.check_identical(taxa, (int(row.argmin()) for row in matrix), "at distance 0")
    pairs = len(taxa) * (len(taxa) - 1) // 2
    capped = sum(int((row == largest).sum()) for row in matrix) // 2
    if largest > smallest and len(taxa) >= 6 and capped > pairs * 0.6:
        report.doubt(
            f"{percent(capped, pairs):g}% of the pairs are at the largest distance, {largest:g}; "
            "if that is a ceiling, the deeper relations cannot be told."
        )
    _triangles(distances, report)


def _triangles(distances: DistanceMatrix, report: Report) -> None:
    """No tree or network has a detour that is shorter than the direct path."""
    names = sorted(distances.taxa)
    names = names[:: -(-len(names) // _TRIANGLE_TAXA)]
    matrix = distances.select(names).matrix
    detours = np.array([(row[:, None] + matrix).min(axis=0) for row in matrix])
    excess = (matrix - detours) / (matrix.max() or 1.0)
    if count := int((excess > 1e-3).sum()) // 2:
        first, second = divmod(int(excess.argmax()), len(names))
        through = names[int((matrix[first] + matrix[second]).argmin())]
        report.doubt(
            f"The triangle inequality fails for {counted(count, 'pair')}; at worst, {names[first]} "
            f"and {names[second]} are {matrix[first, second]:g} apart, but "
            f"{detours[first, second]:g} by way of {through}.",
            affects_results=bool(excess.max() > 0.25),
        )


def inspect_table(table: Table, report: Report) -> None:
    report.facts["columns"] = list(table.columns)
    if table.source and table.source.options.get("table_layout") == "auto":
        report.doubt(
            "This was not recognised as a wordlist or a matrix, so nothing in it was checked. "
            "It may be in a format that is not read.",
            affects_results=False,
        )
