"""SNPs from VCF and BCF, through htslib. A genotype is kept as one byte: its base, or its two."""

from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retiphy import CharacterMatrix, InputError, InputFile
from retiphy.plugins.formats.genomes import VcfOptions
from retiphy.toolkit import GAP, MISSING, Ints, check_cells, counted, progress

_BASES = "ACGT"
# A set of bases has a bit for each, and one for an allele that is unknown or is no base.
_UNKNOWN, _UNLISTED = 16, 32
_SETS = {bits: "".join(b for i, b in enumerate(_BASES) if bits >> i & 1) for bits in range(1, 16)}
_AMBIGUITIES = tuple(bases for bases in _SETS.values() if len(bases) > 1)
_STATE = np.full(2 * _UNKNOWN, MISSING, np.int8)
_STATE[1:16] = [
    _BASES.index(bases) if len(bases) == 1 else GAP - 1 - _AMBIGUITIES.index(bases)
    for bases in _SETS.values()
]
_MOST_ALLELES = 14
_CELLS_A_BATCH = 2**17
# Pieces this large go back to the system as soon as they are copied.
_CELLS_A_PIECE = 2**26
# A contig with more than this share of the sites is cut into windows, so many to the whole file.
_LONG_CONTIG, _WINDOWS = 0.02, 1024


def read(file: InputFile) -> CharacterMatrix:
    with _opened(file) as vcf, progress("reading SNPs"):
        if not vcf.samples:
            raise InputError("the file has no samples, and so no genotypes")
        records = _Records(vcf, file.options(VcfOptions))
        # In order of name, so that no method needs a sorted copy.
        order = sorted(range(len(vcf.samples)), key=vcf.samples.__getitem__)
        taxa = tuple(sorted(vcf.samples))
        states = _joined(records.states(order), len(taxa))
    file.notes += [f"Left out {counted(n, 'record')} {why}." for why, n in records.left_out.items()]
    if not states.size:
        raise InputError(" ".join(["the file holds no SNP.", *file.notes]).rstrip("."))
    if records.ploidy > 2:
        file.notes.append(
            "A polyploid genotype counts half for each of two bases, whatever their dose."
        )
    groups, group_of = records.loci()
    return CharacterMatrix(
        states, _BASES, "dna", _AMBIGUITIES, groups=groups, group_of=group_of, taxa=taxa
    )


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    try:
        import cyvcf2
    except ImportError:
        raise InputError("reading VCF needs the package cyvcf2") from None
    cyvcf2.cyvcf2.set_htslib_log_level(0)
    with TemporaryDirectory() as folder:
        path = file.path.absolute()
        if path.is_file():
            with path.open("rb") as stream:
                while chunk := stream.read(2**22):
                    file.digest.update(chunk)
        else:
            (path := Path(folder, "piped.vcf")).write_bytes(file.content)
        try:
            vcf = cyvcf2.VCF(str(path))
        except Exception:
            raise InputError(
                "the header is not valid VCF: it needs ##fileformat first, and a #CHROM line with "
                "tabs between its columns and no sample twice"
            ) from None
        with closing(vcf):
            yield vcf


class _Records:
    def __init__(self, vcf: Any, options: VcfOptions) -> None:
        self.vcf, self.keep_filtered, self.ploidy = vcf, options.keep_filtered, 0
        self.left_out: Counter[str] = Counter()
        self.contigs: dict[str, int] = {}
        self.contig_of, self.positions = array("i"), array("q")

    def states(self, order: list[int]) -> Iterator[NDArray[np.int8]]:
        """states[site, sample], a batch at a time."""
        done = 0
        for shape, alike in groupby(self._snps(), key=lambda snp: snp[1].shape):
            self.ploidy = max(self.ploidy, shape[1] - 1)
            while batch := list(islice(alike, 1 + _CELLS_A_BATCH // len(order))):
                tables, calls = zip(*batch, strict=True)
                # The last column is the phase. An allele is -1 if unknown, and -2 if there is none.
                alleles = np.array(calls).clip(-2, _MOST_ALLELES - 1) + 2
                bits = np.frombuffer(b"".join(tables), np.uint8)
                rows = np.arange(0, len(bits), _MOST_ALLELES + 2)[:, None]
                sets = np.bitwise_or.reduce(
                    [bits[rows + copy] for copy in alleles.T[:-1].swapaxes(1, 2)]
                )
                if sets.max() >= _UNLISTED:
                    place = self._place(done + int((sets >= _UNLISTED).any(axis=1).argmax()))
                    raise InputError(f"a genotype at {place} has an allele that ALT does not list")
                done += len(batch)
                check_cells(len(order), done, "SNPs")
                yield _STATE[sets[:, order]]

    def _snps(self) -> Iterator[tuple[bytes, NDArray[np.int16]]]:
        contigs, last = self.contigs, None
        try:
            for last in self.vcf:
                # A blank line comes as a record without alleles, and asking for them would crash.
                if "GT" not in last.FORMAT:
                    self.left_out.update(["without genotypes (GT)"] * bool(last.CHROM.strip()))
                elif not (table := len(last.REF) == 1 and _bases(last.REF, *last.ALT)):
                    self.left_out["of indels or other variants that are not SNPs"] += 1
                elif last.FILTER and not self.keep_filtered:
                    self.left_out["that failed a filter (see --keep-filtered)"] += 1
                else:
                    calls = last.genotype.array()
                    self.contig_of.append(contigs.setdefault(last.CHROM, len(contigs)))
                    self.positions.append(last.POS)
                    yield table, calls
        except MemoryError:
            raise
        except Exception:  # cyvcf2 raises nothing narrower.
            if last is not None and not last.CHROM.strip():
                raise InputError("there are blank lines among the records; remove them") from None
            which = "first record" if last is None else f"record after {last.CHROM}:{last.POS}"
            raise InputError(f"the {which} is damaged or cut short") from None

    def _place(self, site: int) -> str:
        return f"{list(self.contigs)[self.contig_of[site]]}:{self.positions[site]}"

    def loci(self) -> tuple[tuple[str, ...], Ints]:
        """Short contigs, and windows on the long ones."""
        contig_of, positions = np.asarray(self.contig_of), np.asarray(self.positions)
        order, names = np.lexsort((positions, contig_of)), list[str]()
        group_of = np.empty(len(order), np.int64)
        runs = np.split(order, np.cumsum(np.bincount(contig_of))[:-1])
        for contig, sites in zip(self.contigs, runs, strict=True):
            places = positions[sites]
            step = (
                -(-len(order) // _WINDOWS) if len(sites) > _LONG_CONTIG * len(order) else len(sites)
            )
            starts = np.unique(np.searchsorted(places, places[::step]))
            for window in np.split(sites, starts[1:]):
                group_of[window] = len(names)
                span = f":{positions[window[0]]}-{positions[window[-1]]}"
                names.append(contig + span * (len(starts) > 1))
        group_of.flags.writeable = False
        return tuple(names), group_of


@lru_cache(maxsize=1024)
def _bases(*alleles: str) -> bytes:
    """The bits of no allele, of an unknown one and of each in turn; empty if it is no SNP."""
    bit = {base: 1 << index for index, base in enumerate(_BASES)}
    bits = bytes([0, _UNKNOWN, *(bit.get(a.upper(), _UNKNOWN) for a in alleles[:_MOST_ALLELES])])
    is_snp = len(alleles) == 1 or min(bits[3:]) < _UNKNOWN or alleles[1] in ("<*>", "<NON_REF>")
    filler = _UNKNOWN if len(alleles) > _MOST_ALLELES else _UNLISTED
    return bits.ljust(_MOST_ALLELES + 2, bytes([filler])) if is_snp else b""


def _joined(batches: Iterator[NDArray[np.int8]], samples: int) -> NDArray[np.int8]:
    """states[sample, site], in little more memory than it takes itself."""
    pieces, used = list[NDArray[np.int8]](), list[int]()
    for batch in batches:
        if not pieces or used[-1] + len(batch) > len(pieces[-1]):
            pieces.append(np.empty((len(batch) + _CELLS_A_PIECE // samples, samples), np.int8))
            used.append(0)
        pieces[-1][used[-1] : used[-1] + len(batch)] = batch
        used[-1] += len(batch)
    states, done = np.empty((samples, sum(used)), np.int8), 0
    for count in used:
        piece = pieces.pop(0)[:count]
        for part in np.array_split(piece, 1 + piece.size // _CELLS_A_BATCH):
            states[:, done : done + len(part)] = part.T
            done += len(part)
    states.flags.writeable = False
    return states
