"""Many loci at once: VCF, a folder of genes, HyDe's matrix, and a file of partitions."""

import re
from dataclasses import dataclass
from pathlib import Path

from retiphy import CharacterMatrix, Format, InputFile, Method, hookimpl, option

_ALIGNMENTS = (".fasta", ".fa", ".fas", ".fna", ".faa", ".aln", ".phy", ".phylip", ".nex", ".nexus")
_TREES = (".nwk", ".newick", ".tre", ".tree", ".treefile")
_CLDF = ("*metadata.json", "forms.?sv", "values.?sv", "cldf")
_NAMED_BASES = re.compile(
    rb"(?i)\s*+[^\s>;#]\S*+[ \t]++[ACGTURYKMSWBDHVNX?-]{20,}+[ \t]*+(?:\r|\n|\Z)"
)


@dataclass(frozen=True)
class VcfOptions:
    keep_filtered: bool = option(False, "VCF: also read the records that failed a FILTER.")


@dataclass(frozen=True)
class PartitionOptions:
    partitions: Path | None = option(
        None, "The loci of an alignment, as RAxML or IQ-TREE take them.", shared=True
    )


def gene_files(folder: Path) -> list[Path]:
    """Its alignments or else its trees, with gene2 before gene10."""
    files = [path for path in folder.iterdir() if path.is_file() and path.name[0] != "."]
    files.sort(key=lambda path: (re.sub(r"\d+", lambda n: n[0].zfill(20), path.name), path.name))
    for extensions in (_ALIGNMENTS, _TREES):
        if found := [path for path in files if InputFile(path).extension in extensions]:
            return found
    return []


def _is_genes(file: InputFile) -> bool:
    folder = file.path
    is_other = not folder.is_dir() or any(any(folder.glob(pattern)) for pattern in _CLDF)
    return not is_other and bool(gene_files(folder))


def _is_vcf(file: InputFile) -> bool:
    return file.signature.startswith((b"##fileformat=VCF", b"BCF\x02")) or file.extension == ".vcf"


def _is_hyde(file: InputFile) -> bool:
    found = _NAMED_BASES.match(file.signature)
    return found is not None and bool(found[0].split()[1].strip(b"?-"))


@hookimpl
def retiphy_formats() -> list[Format]:
    return [
        Format(
            "vcf",
            "SNPs in VCF or BCF, read as a stream",
            extensions=(".vcf", ".bcf"),
            sniff=_is_vcf,
            read=f"{__name__}.vcf:read",
            options=VcfOptions,
            by_start=True,
        ),
        Format(
            "genes",
            "A folder with an alignment, or a tree, for each gene",
            extensions=(),
            sniff=_is_genes,
            read=f"{__name__}.folder:read",
            by_start=True,
        ),
        Format(
            "hyde",
            "HyDe's matrix: a name and a DNA sequence on each line",
            extensions=(),
            sniff=_is_hyde,
            read=f"{__name__}.hyde:read",
            by_start=True,
        ),
    ]


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "partitions",
            "An alignment with its sites grouped into the loci that a file lists.",
            takes=CharacterMatrix,
            gives=CharacterMatrix,
            run=f"{__name__}.partitions:partitioned",
            options=PartitionOptions,
            prepares=True,
            sorts_taxa=True,
            description="Sites were grouped into loci by a partition file.",
        )
    ]
