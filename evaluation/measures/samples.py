"""Draw events and links for a blind judge: python -m evaluation.measures.samples SHEET_FOLDER RESULT_FOLDER...

evaluation/guidelines/verdicts.md says how they are judged. The task `judged` counts what is stored in `verdicts`.
"""

import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import emplot
from evaluation.labelling.verdicts import Item, items_of, write_sheet

DRAWN = {"events": 100, "causal": 100, "possible": 15}  # In each language. A `possible` link claims nothing.


def drawn(plots: Sequence[emplot.Plot]) -> Iterator[tuple[str, list[Item]]]:
    """The sheet shows the ends of a drawn link too, and says nothing of its kind. Only drawn items get a `sample`."""
    draw, chosen = random.Random(0), {}
    pools = {"events": [(n, (place,)) for n, plot in enumerate(plots) for place in range(len(plot.events))]}
    for kind in ("causal", "possible"):
        links = ((n, x) for n, plot in enumerate(plots) for x in plot.links if x.kind == kind)
        pools[kind] = [(n, (int(x.cause[1:]) - 1, int(x.effect[1:]) - 1)) for n, x in links]
    for sample, pool in pools.items():
        chosen |= dict.fromkeys(draw.sample(pool, min(DRAWN[sample], len(pool))), sample)
    for number, plot in enumerate(plots):
        own = {places: sample for (n, places), sample in chosen.items() if n == number}
        shown = sorted({place for places in own for place in places})
        keys = {">".join(f"e{shown.index(x) + 1}" for x in places): sample for places, sample in own.items()}
        links = sorted((shown.index(x[0]), shown.index(x[1])) for x in own if len(x) == 2)
        text, items = items_of(plot.title, plot.text, [plot.events[place] for place in shown], links)
        yield text, [item | {"sample": keys.get(item["key"])} for item in items]


def main(sheets: Path, folders: Sequence[str]) -> None:
    plots = [emplot.load(folder) for folder in folders]
    sheets.mkdir(parents=True, exist_ok=True)
    for language in ("en", "de"):
        write_sheet(sheets / f"{language}.txt", list(drawn([plot for plot in plots if plot.language == language])))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
