"""A tab-separated table with a language in each row and a trait in each column."""

import csv
import io
from dataclasses import dataclass

import retiphy
from retiphy_typology.traits import Traits


@dataclass(frozen=True)
class TraitOptions:
    unmeasured: str = retiphy.option("NA", "The mark of a trait that was not measured.")


def read(file):
    blanks = "", file.options(TraitOptions).unmeasured
    lines = csv.reader(io.StringIO(file.text), "excel-tab")
    rows = ([cell.strip() for cell in row] for row in lines if "".join(row).strip())
    traits = tuple(next(rows, [])[1:])
    taxa, values = [], []
    for taxon, *cells in rows:
        if len(cells) != len(traits):
            problem = f"{taxon} has {len(cells)} values for {len(traits)} traits"
            raise retiphy.InputError(problem, line=lines.line_num)
        try:
            values.append([None if cell in blanks else float(cell) for cell in cells])
        except ValueError as error:
            raise retiphy.InputError(str(error), line=lines.line_num) from None
        taxa.append(taxon)
    return Traits(values, traits, taxa=taxa)


def write(result, stream, options):
    data, text = result.value, io.StringIO()
    table = csv.writer(text, "excel-tab", lineterminator="\n")
    table.writerow(["language", *data.traits])
    table.writerows([taxon, *row] for taxon, row in zip(data.taxa, data.rows(), strict=True))
    stream.write(text.getvalue().encode())
