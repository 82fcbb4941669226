"""`dated-tree` against BEAST and known answers: python -m benchmarks.dating PART ...

race       effective samples a second, against BEAST's usual analysis
export     clade probabilities, against BEAST on the XML that we write
coverage   how often the 95% intervals hold the truth, on data simulated from the model
lists      the paper's 84 languages, Turkic and Japonic, with default settings
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

import retiphy
from benchmarks.dated_histories import random_characters, random_tree
from benchmarks.harness import data_folder
from retiphy.toolkit.sampling import effective_size

_ANCIENT = {"Old Japanese": 1250, "Middle Japanese": 500}
_RYUKYUAN = "Naze Okinawa Hateruma Hirara Ikema Irafu Ishigaki Taketomi Tarama Yonaguni"


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def timed(*words: object, folder: Path | None = None) -> Cost:
    start = perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(list(map(str, words)), cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            raise RuntimeError(log.read()[-2000:])
    return Cost(usage.ru_utime + usage.ru_stime, perf_counter() - start, usage.ru_maxrss / 1024)


def dated_tree(output: Path, *arguments: object) -> tuple[retiphy.Tree, Cost]:
    cost = timed(sys.executable, "-m", "retiphy", "run", "dated-tree", *arguments, "-o", output)
    return retiphy.read(output), cost


def budget(options: argparse.Namespace) -> list[object]:
    return ["--max-sweeps", options.max_sweeps] if options.max_sweeps else []


def beast(folder: Path, xml: str, steps: int) -> float:
    """Its CPU time. A run that the folder already holds is not repeated."""
    if not (folder / "seconds").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "beast.xml").write_text(re.sub(r'(chainLength=")\d+', rf"\g<1>{steps}", xml))
        words = "beast2-mcmc", "-overwrite", "-seed", 1, "-beagle_SSE", "beast.xml"
        (folder / "seconds").write_text(str(timed(*words, folder=folder).cpu))
    return float((folder / "seconds").read_text())


def columns(log: Path) -> dict[str, np.ndarray]:
    header, *rows = (line.split() for line in log.read_text().splitlines() if line[0] != "#")
    return dict(zip(header, np.array(rows, float).T, strict=True))


def after_burn_in(values):
    return values[len(values) // 10 :]


def reference_folder() -> Path:
    return Path(os.environ["RETIPHY_REFERENCE"], "dating")


def dravidian() -> tuple[Path, Path]:
    return data_folder() / "dravidian/data.nex", reference_folder() / "dravidian-calibrations.csv"


def modern_japonic(folder: Path) -> tuple[Path, Path]:
    """57 dialects as one plain matrix, which BEAST's usual analysis can take."""
    sets = retiphy.read(data_folder() / "japonic/cldf").characters()
    sets = sets.select([name for name in sets.taxa if name not in _ANCIENT])
    symbols = np.array(["0", "1", "?"])[sets.states]
    rows = "\n".join(f"{n} {''.join(row)}" for n, row in zip(sets.taxa, symbols, strict=True))
    (matrix := folder / "japonic.nex").write_text(
        f"#NEXUS\nBEGIN DATA;\nDIMENSIONS NTAX={len(sets.taxa)} NCHAR={sets.size};\n"
        f'FORMAT DATATYPE=STANDARD MISSING=? SYMBOLS="01";\nMATRIX\n{rows}\n;\nEND;\n'
    )
    (table := folder / "japonic.csv").write_text("taxa,age,node,clade\nKyoto+Tokyo,400..1200,,no\n")
    return matrix, table


def race(folder: Path, options: argparse.Namespace) -> None:
    for name, (matrix, table) in {
        "dravidian": dravidian(),
        "japonic": modern_japonic(folder),
    }.items():
        trace, start = folder / f"{name}.log", folder / f"{name}.nwk"
        settings = "--calibrations", table, "--clock", "relaxed", "--threads", 1, "--trace", trace
        tree, cost = dated_tree(folder / f"{name}.json", matrix, *settings, *budget(options))
        start.write_text(retiphy.to_newick(retiphy.Tree(tree.parent, tree.length, taxa=tree.taxa)))
        script = [sys.executable, reference_folder() / "beast_xml.py", matrix, table, start, "1"]
        xml = subprocess.run(script, capture_output=True, text=True, check=True).stdout
        seconds = beast(folder / name, xml, options.steps)
        ours, theirs = columns(trace), columns(folder / name / "beast.log")
        print(f"{name}: {cost.cpu:.1f} s against {seconds:.0f} s")
        for own, other in (("root_age", "tree.height"), ("likelihood", "likelihood")):
            sizes = (
                effective_size(ours[own].reshape(4, -1)),
                effective_size([after_burn_in(theirs[other])]),
            )
            rates = sizes[0] / cost.cpu, sizes[1] / seconds
            print(
                f"  {own}: median {np.median(ours[own]):.0f} against "
                f"{np.median(after_burn_in(theirs[other])):.0f}; ESS {sizes[0]:.0f} against "
                f"{sizes[1]:.0f}; a second {rates[0]:.1f} against {rates[1]:.2f}, "
                f"{rates[0] / rates[1]:.1f}x"
            )


def clade_shares(trees) -> dict[frozenset[str], float]:
    counts = Counter(frozenset(tree.names(c)) for tree in trees for c in tree.clusters)
    return defaultdict(float, {clade: count / len(trees) for clade, count in counts.items()})


def export(folder: Path, options: argparse.Namespace) -> None:
    (matrix, table), xml, trees = dravidian(), folder / "export.xml", folder / "export.trees"
    settings = "--calibrations", table, "--beast-xml", xml, "--posterior", trees
    tree, _ = dated_tree(folder / "export.json", matrix, *settings, "--seed", options.seed)
    beast(folder / "export", xml.read_text(), options.steps)
    # The reader drops BEAST's burn-in.
    ours, theirs = (clade_shares(retiphy.read(f)) for f in (trees, folder / "export/beast.trees"))
    gap = max(abs(ours[clade] - theirs[clade]) for clade in {*ours, *theirs})
    heights = after_burn_in(columns(folder / "export/beast.log")["tree.dated.height"])
    print(f"largest difference in a clade's probability: {gap:.3f}")
    print(f"root age {tree.annotations['age'][tree.root]:.0f} against {np.median(heights):.0f}")


def coverage(folder: Path, options: argparse.Namespace) -> None:
    """Half of the families have ancient languages, and all have one node's age measured to 5%."""
    hits, trace = defaultdict(list), folder / "coverage.log"
    for number in range(options.sets):
        random, ancient = np.random.default_rng([options.seed, number]), number % 2
        leaf_ages = np.append(np.zeros(10), random.uniform(500, 2000, 2).round() * ancient)
        process = {"population": 2500} if ancient else {"birth": 1 / 2000}
        tree, ages = random_tree(random, leaf_ages, **process)
        truth = {
            "presence": random.uniform(0.03, 0.2),
            "slow_rate": random.uniform(),
            "switch_rate": random.exponential(),
            "clock_rate": random.uniform(1e-5, 5e-5),
            "clock_spread": random.exponential(1 / 3),
            "meaning_spread": random.uniform(0.2, 1),
        }
        branch_rates, rates = (
            random.lognormal(-(truth[name] ** 2) / 2, truth[name], size)
            for name, size in (("clock_spread", len(ages)), ("meaning_spread", 48))
        )
        changes, model = tree.length * truth["clock_rate"] * branch_rates, list(truth.values())[:3]
        characters, _ = random_characters(
            random, tree, changes, *model, rates=rates, each=7, gaps=0.05
        )
        pair = random.choice(tree.taxa, 2, replace=False)
        measured = ages[tree.common_ancestor(pair)] * random.lognormal(0, 0.05)
        rows = [
            {"taxa": "+".join(pair), "age": f"lognormal(median={measured}, sd=0.05)", "clade": "no"}
        ]
        rows += [{"taxa": tree.taxa[leaf], "age": ages[leaf]} for leaf in np.flatnonzero(leaf_ages)]
        settings = {"calibrations": retiphy.Table(rows), "trace": trace}
        settings |= {"clock": "relaxed", "max_sweeps": 400, "threads": 1}
        found = retiphy.run("dated-tree", characters, **settings).value
        for node in range(len(tree.taxa), len(ages)):
            low, high = found.annotations["interval"][node]
            age = ages[tree.common_ancestor(found.names(found.clusters[node]))]
            hits["root age" if node == found.root else "other ages"].append(low <= age <= high)
        drawn = columns(trace)
        for name, value in truth.items():
            hits[name].append(0.025 < (drawn[name] < value).mean() < 0.975)
        if (number + 1) % 25 == 0 or number + 1 == options.sets:
            print("; ".join(f"{name} {np.mean(v):.1%} of {len(v)}" for name, v in hits.items()))


def lists(folder: Path, options: argparse.Namespace) -> None:
    table = folder / "tips.csv"
    table.write_text("taxa,age\n" + "".join(f"{name},{age}\n" for name, age in _ANCIENT.items()))
    inputs = {
        "turkic": ["turkic/cldf"],
        "paper": ["willems2016/Database.csv"],
        "japonic": ["japonic/cldf", "--calibrations", table],
    }
    for name, (path, *settings) in inputs.items():
        output, trees = folder / f"{name}-list.json", folder / f"{name}-list.trees"
        settings += ["--threads", 2, "--seed", options.seed, "--posterior", trees, *budget(options)]
        tree, cost = dated_tree(output, data_folder() / path, *settings)
        print(f"{name}: {cost.wall:.0f} s, {cost.cpu:.0f} s of CPU, {cost.megabytes:.0f} MB")
        print(" ", *(n for n in json.loads(output.read_text())["notes"] if "converged" in n))
        shares, everyone = clade_shares(retiphy.read(trees)), frozenset(tree.taxa)
        if name == "turkic":
            print(f"  Chuvash branches first: {shares[everyone - {'Chuvash'}]:.2f}")
        if name == "japonic":
            mainland = everyone - {*_ANCIENT, *_RYUKYUAN.split()}
            outside = [
                not _ANCIENT.keys() & set(one.names(one.clusters[one.common_ancestor(mainland)]))
                for one in retiphy.read(trees)
            ]
            print(f"  Old and Middle Japanese are outside the mainland: {np.mean(outside):.2f}")


def main() -> None:
    parts = {part.__name__: part for part in (race, export, coverage, lists)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument(
        "--steps", type=int, default=10_000_000, help="the length of BEAST's chains"
    )
    parser.add_argument("--max-sweeps", type=int, help="cuts our chains short in race and lists")
    parser.add_argument("--sets", type=int, default=150, help="simulated families")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", type=Path, help="keeps the files, and reuses BEAST's runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.parts:
            parts[name](folder, options)


if __name__ == "__main__":
    main()
