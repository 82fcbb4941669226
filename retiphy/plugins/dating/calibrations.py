"""From a calibration table, an outgroup and a backbone to what the sampler must respect."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten

from retiphy import Context, InputError, Table, Tree
from retiphy.plugins.dating.ages import parse_age
from retiphy.toolkit import listing, match_names, plain_name, rooted, unknown
from retiphy.toolkit.sampling import Calibration
from retiphy.toolkit.tips import matching_tips

_COLUMNS = {"taxa": "taxa", "taxon": "taxa", "age": "age", "node": "node", "clade": "clade"}
_CHOICES = {
    "node": {"": False, "crown": False, "stem": True},
    "clade": {
        "": True,
        "yes": True,
        "true": True,
        "1": True,
        "no": False,
        "false": False,
        "0": False,
    },
}


def from_table(table: Table, taxa: Sequence[str], context: Context) -> Iterator[Calibration]:
    columns = {
        _COLUMNS[key]: name for name in table.columns if (key := plain_name(name)) in _COLUMNS
    }
    if not {"taxa", "age"} <= columns.keys():
        found = f"; this one has {listing(table.columns)}" * bool(table.columns)
        raise InputError(f"a calibration table needs the columns taxa and age{found}", table.path)
    if unused := [name for name in table.columns if name not in columns.values()]:
        context.note(f"Not used in the calibration table: the column {listing(unused)}.")
    # Rows are numbered as in a spreadsheet, where the header is the first.
    for number, row in enumerate(table.rows, 2):
        values = {role: row.get(name) for role, name in columns.items()}
        cells = {role: "" if cell is None else str(cell).strip() for role, cell in values.items()}
        name = (
            f"row {number} ({shorten(cells['taxa'].replace('+', ' + '), 36, placeholder=' ...')})"
        )
        try:
            if any(cells.values()) and (calibration := _from_row(cells, name, taxa, context)):
                yield calibration
        except InputError as error:
            raise InputError(f"row {number}: {error.message}", table.path) from None


def _from_row(
    cells: Mapping[str, str], name: str, taxa: Sequence[str], context: Context
) -> Calibration | None:
    for column, choices in _CHOICES.items():
        if cells.get(column, "").casefold() not in choices:
            allowed = listing(list(choices)[1:3] if column == "node" else ["yes", "no"], "or")
            raise InputError(f"{column} must be {allowed}, not {cells[column]!r}")
    stem, clade = (choices[cells.get(key, "").casefold()] for key, choices in _CHOICES.items())
    age = parse_age(cells["age"]) if cells["age"] else None
    named, is_group = _named(cells["taxa"], taxa, context)
    held = frozenset(position for position, taxon in enumerate(taxa) if taxon in named)
    # The age of an ancestor must not pass to the one descendant that is left.
    if not held or (len(held) == 1 and not stem and (is_group or len(named) > 1)):
        if age or not held:
            context.note(f"The calibration in {name} is not used: too few of its taxa are here.")
        return None
    if age and len(held) < len(named):
        gone = listing(sorted(named - set(taxa)))
        context.note(f"The calibration in {name} is applied without {gone}.")
    return Calibration(held, age, stem, clade, name)


def _named(cell: str, taxa: Sequence[str], context: Context) -> tuple[set[str], bool]:
    """The taxa that a cell names, left-out ones included, and whether it does so by a group."""
    known = [*taxa, *context.left_out]
    groups = {"root": set(taxa)}
    for taxon, group in context.groups.items():
        groups.setdefault(group, set()).add(taxon)
    parts = [cell] if cell in known else [part.strip() for part in cell.split("+") if part.strip()]
    if not parts:
        raise InputError("it names no taxa")
    # An exact name comes before a near one, and a taxon before a group.
    meant = match_names(parts, [*known, *groups]) | match_names(parts, known)
    meant |= {part: part for part in parts if part in groups}
    named: set[str] = set()
    for part in parts:
        if part not in meant:
            error = unknown("taxon or group", part, [*known, *groups])
            hint = " Join names by +." if {",", ";"} & set(part) else ""
            raise InputError(error.message + hint)
        if meant[part] in known and groups.get(meant[part], {meant[part]}) != {meant[part]}:
            context.note(f"In the calibrations, {meant[part]} is the taxon, not the group.")
        named |= {meant[part]} if meant[part] in known else groups[meant[part]]
    return named, any(meant[part] not in known for part in parts)


def backbone_for(taxa: Sequence[str], context: Context) -> Tree | None:
    """The user's tree, rooted, on those of the taxa that it has."""
    if context.backbone is None:
        return None
    tips = matching_tips(taxa, context.backbone, context.note)
    pruned = context.backbone.select(list(tips.values()))
    tree = Tree(pruned.parent, pruned.length, rooted=pruned.rooted, taxa=tuple(tips))
    # Newick seldom says that a tree is rooted, but a root with two children shows it.
    if len(tree.children[tree.root]) == 2 and not context.outgroup:
        return Tree(tree.parent, rooted=True, taxa=tree.taxa)
    if not (tree.rooted or context.outgroup):
        context.note("The backbone is unrooted, so it was rooted at its midpoint; see --outgroup.")
    return Tree(rooted(tree, context.outgroup).parent, rooted=True, taxa=tree.taxa)


def from_settings(
    taxa: Sequence[str], backbone: Tree | None, context: Context
) -> Iterator[Calibration]:
    if backbone:
        for cluster in backbone.clusters[len(taxa) : -1]:
            names = backbone.names(cluster)
            title = f"the backbone's clade of {listing(names, most=3)}"
            yield Calibration(frozenset(backbone.positions(names)), name=title)
    elif context.outgroup:
        ingroup = (place for place, name in enumerate(taxa) if name not in context.outgroup)
        yield Calibration(frozenset(ingroup), name="--outgroup")
