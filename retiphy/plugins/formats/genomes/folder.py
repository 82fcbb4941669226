"""A folder with a file for each gene, as one alignment of many loci or one set of trees."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import retiphy
from retiphy import CharacterMatrix, Data, InputError, InputFile, TreeSet
from retiphy.plugins.formats.genomes import gene_files
from retiphy.toolkit import GAP, MISSING, check_cells, counted, listing, parts_of


def read(file: InputFile) -> Data:
    paths = gene_files(file.path) if file.path.is_dir() else []
    if not paths:
        raise InputError("expected a folder of alignments or trees")
    names = [Path(path.name.removesuffix(".gz")).stem for path in paths]
    if len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        raise InputError(f"the gene {twice!r} has two files; keep one of them in the folder")
    genes = {name: _gene(file, path) for name, path in zip(names, paths, strict=True)}
    holders = Counter(taxon for gene in genes.values() for taxon in gene.taxa)
    if len(genes) > 1 and max(holders.values()) == 1:
        raise InputError("no name occurs in two files; a taxon needs the same name in each")
    if partial := sum(len(gene.taxa) < len(holders) for gene in genes.values()):
        file.notes.append(
            f"Some taxa are missing from {partial:,} of {counted(len(genes), 'gene')}."
        )
    alignments = {name: gene for name, gene in genes.items() if isinstance(gene, CharacterMatrix)}
    if alignments:
        if others := sorted(genes.keys() - alignments.keys()):
            file.notes.append(f"Left out {listing(others, most=5)}, for holding no alignment.")
        return _end_to_end(alignments)
    sets = {name: gene for name, gene in genes.items() if isinstance(gene, TreeSet)}
    return TreeSet(
        tuple(
            replace(tree, name=name if len(trees) == 1 else f"{name} {number}")
            for name, trees in sets.items()
            for number, tree in enumerate(trees, 1)
        )
    )


def _gene(folder: InputFile, path: Path) -> CharacterMatrix | TreeSet:
    given = {name: value for name, value in folder.given.items() if name != "input_format"}
    data = retiphy.read(path, None, **given)
    folder.companions.append(path)
    folder.digest.update(f"{path.name} {data.source.sha256}".encode())
    folder.notes += [f"{path.name}: {note}" for note in data.source.notes]
    for part in parts_of(data):
        if isinstance(part, CharacterMatrix | TreeSet):
            return part
        if isinstance(part, retiphy.Tree):
            return TreeSet((part,))
    raise InputError(f"expected an alignment or a tree, found {data.kind}", path)


def _end_to_end(genes: dict[str, CharacterMatrix]) -> CharacterMatrix:
    known = {gene.alphabet: name for name, gene in genes.items() if gene.states.max() >= 0}
    if len(known) > 1:
        kinds = [f"{name} is {alphabet}" for alphabet, name in known.items()]
        raise InputError(f"the genes are not of one kind: {listing(kinds)}")
    alphabet = next(iter(known or [gene.alphabet for gene in genes.values()]))
    spelling = str.maketrans("U", "T") if alphabet == "dna" else {}
    taxa = {taxon: None for gene in genes.values() for taxon in gene.taxa}
    row = {taxon: index for index, taxon in enumerate(taxa)}
    sizes = [gene.size for gene in genes.values()]
    check_cells(len(taxa), sum(sizes), "characters")
    states = np.full((len(taxa), sum(sizes)), MISSING, np.int8)
    symbols, ambiguities = dict[str, int](), dict[str, int]()
    for gene, stop in zip(genes.values(), np.cumsum(sizes), strict=True):
        # A negative state counts from the end of the table.
        table = np.full(256, MISSING, np.int8)
        table[GAP] = GAP
        if gene.alphabet == alphabet:
            for state, symbol in enumerate(gene.symbols.translate(spelling)):
                table[state] = symbols.setdefault(symbol, len(symbols))
            for index, members in enumerate(gene.ambiguities):
                number = ambiguities.setdefault(members.translate(spelling), len(ambiguities))
                table[GAP - 1 - index] = GAP - 1 - number
        states[[row[taxon] for taxon in gene.taxa], stop - gene.size : stop] = table[gene.states]
    states.flags.writeable = False
    return CharacterMatrix(
        states,
        "".join(symbols),
        alphabet,
        tuple(ambiguities),
        groups=tuple(genes),
        group_of=np.repeat(np.arange(len(genes)), sizes),
        taxa=tuple(taxa),
    )
