"""Makes the README's figure: `python docs/andean.py CLDF`, with lexibank/crossandean's folder."""

import sys
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

import retiphy


def main():
    result = retiphy.run("contact", sys.argv[1], groups="SubGroup")
    central = [name for name, (north, _) in result.value.coordinates.items() if -21 < north < -12.3]
    result = replace(result, value=result.value.select(central))
    figure = Figure(figsize=(12, 5.1), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(1, 1.3))
    result.draw(left, lengths=False, support=False)
    result.draw(right, layout="map")
    figure.savefig(Path(__file__).parent / "images" / "andean.png", dpi=150)


if __name__ == "__main__":
    main()
