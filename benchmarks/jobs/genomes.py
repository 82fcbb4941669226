"""Tests of gene flow, and large files of SNPs."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

import retiphy
from benchmarks.harness import Case, Contender, Job, command
from retiphy.plugins.formats.sequences import to_sequences
from retiphy.plugins.networks.gene_flow.simulation.coalescent import Design, simulate

INDIVIDUALS = 100


def write_matrix(case: Case, seed: int) -> tuple[int, int]:
    """HyDe's two files, for that many species, with one pulse; 20,000 sites for each species."""
    design = Design(species=(case.size,) * 2, loci=20 * case.size, pulses=(0.25,), rate=(1e-3,) * 2)
    random = np.random.default_rng(seed)
    sites = simulate(design, random).alignment(design, random)
    rows = zip(sites.taxa, to_sequences(sites), strict=True)
    Path("data.txt").write_text("".join(f"{name}\t{bases}\n" for name, bases in rows))
    Path("map.txt").write_text("".join(f"{name}\t{name}\n" for name in sites.taxa))
    return sites.states.shape


def on_matrix(method: str) -> Contender:
    def contender(case: Case, seed: int) -> Callable[[], object]:
        write_matrix(case, seed)
        options = "--species", "map.txt", "--outgroup", "Out", "-o", "result.json"
        return command("-m", "retiphy", "run", method, "data.txt", *options)

    return contender


def with_hyde(case: Case, seed: int) -> Callable[[], object]:
    species, sites = write_matrix(case, seed)
    files = "-i", "data.txt", "-m", "map.txt", "-o", "Out"
    return command(
        shutil.which("run_hyde.py"), *files, "-n", species, "-t", species, "-s", sites, "-q"
    )


def write_vcf(snps: int, seed: int) -> None:
    """25 species of four diploids. Each SNP arises on a random branch of its locus's gene tree."""
    design = Design(species=(25, 25), individuals=8, loci=1000, pulses=(0.25,))
    random = np.random.default_rng(seed)
    genes = simulate(design, random)
    names, count = list(genes.species_of)[::2], snps // design.loci
    Path("map.txt").write_text("".join(f"{n}\t{genes.species_of[n]}\n" for n in names))
    columns = "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT".split()  # noqa: SIM905
    with Path("snps.vcf").open("wb") as stream:
        stream.write(
            "\t".join(["##fileformat=VCFv4.2\n" + columns[0], *columns[1:], *names]).encode()
        )
        for locus, tree in enumerate(genes.trees()):
            below = retiphy.toolkit.to_rows(tree.clusters, 2 * INDIVIDUALS)
            cells = np.tile(np.frombuffer(b"\t0/0", np.uint8), (len(below), INDIVIDUALS))
            cells[:, 1::2] += below
            rows = [row.tobytes() for row in cells]
            edges = random.choice(len(rows), count, p=tree.spans / tree.spans.sum())
            for place, edge in enumerate(edges.tolist(), locus * count + 1):
                stream.write(b"\nchr1\t%d\t.\tA\tG\t.\tPASS\t.\tGT%s" % (place, rows[edge]))
        stream.write(b"\n")


def on_vcf(case: Case, seed: int) -> Callable[[], object]:
    write_vcf(case.size, seed)
    options = "--species", "map.txt", "--outgroup", "Out", "-o", "result.json"
    return command("-m", "retiphy", "run", "gene-flow", "snps.vcf", *options)


def galled_with_support(case: Case, seed: int) -> Callable[[], object]:
    design = Design(species=(7, 7), loci=case.size, pulses=(0.3,))
    trees = simulate(design, np.random.default_rng(seed)).trees()
    return lambda: retiphy.run("galled", trees, bootstrap=100, threads=1)


SPECIES = Case("species", 6), Case("species", 20), Case("species", 50, target=5)

JOBS = (
    Job("gene-flow-command", SPECIES, on_matrix("gene-flow"), "HyDe", with_hyde),
    Job("d-statistics-command", SPECIES, on_matrix("d-statistics"), "HyDe", with_hyde),
    Job("gene-flow-vcf", (Case("SNPs", 10**4), Case("SNPs", 10**7)), on_vcf),
    Job("galled-bootstrap", (Case("trees", 30), Case("trees", 300, target=1)), galled_with_support),
)
