"""Relations and warmth against people's labels, against the model-labelled novels, and by a model's verdicts.

`python -m evaluation.measures.relations RESULT_FOLDER...` draws the sample for those verdicts.
"""

import csv
import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean

from emplot.language import get_language
from emplot.model.story import DIRECTED
from evaluation.datasets.files import Record, read
from evaluation.measures.bench import Bench

VERDICTS = Path(__file__).parent / "verdicts" / "relations.tsv"
DRAWN = 50

# The kinds of the set `relations` that emplot has too. Its colleagues, clients and acquaintances have none.
KINDS = {
    "parent": "parent",
    "child": "parent",
    "brother/sister": "sibling",
    "half relation": "sibling",
    "husband/wife": "spouse",
    "cousin": "kin",
    "uncle/aunt": "kin",
    "lovers": "lover",
    "friend": "friend",
    "enemy": "enemy",
    "rivals": "enemy",
    "employer": "employer",
    "employee": "employer",
    "master": "employer",
    "servant": "employer",
}


def measure(bench: Bench) -> dict[str, float]:
    """`people`: against the set `relations`; `untuned` leaves out its novels that are also in `novel-graphs`."""
    labelled, graphs = bench.records("relations"), bench.records("novel-graphs")
    plots = {}
    for lang in ("en", "de"):
        files = sorted({x["file"] for x in (*labelled, *graphs) if x["lang"] == lang})
        texts = [read(bench.data / file) for file in files]
        plots |= zip(files, bench.analyze(f"relations-{lang}", texts, lang, "--no-causal"), strict=True)
    untuned = [x for x in labelled if x["file"] not in {graph["file"] for graph in graphs}]
    figures = {}
    for name, books in (("people", labelled), ("untuned", untuned)):
        figures |= {f"{name} {key}": x for key, x in _agreement((x, plots[x["file"]]) for x in books).items()}
    for lang in ("en", "de"):
        hits = [hit for x in graphs if x["lang"] == lang for hit in _found(x, plots[x["file"]])]
        figures |= {f"novel-graphs {lang} found": fmean(hits), f"novel-graphs {lang} ties": len(hits)}
    with VERDICTS.open(encoding="utf-8") as file:
        return figures | Counter(f"judged {row['verdict']}" for row in csv.DictReader(file, delimiter="\t"))


def _agreement(books: Iterable[tuple[Record, Record]]) -> dict[str, float]:
    """A pair agrees if emplot gives it a kind that one of its labellers does, in either direction.

    `warmth AUC` is how often a pair that all call positive has a higher mean warmth than one that all call negative.
    """
    found, agreeing, warmth = [], [], defaultdict(list)
    for gold, plot in books:
        judgements = defaultdict(list)
        for x in gold["relations"]:
            judgements[frozenset((x["a"], x["b"]))].append(x)
        for names, own in judgements.items():
            pair = {_character(name, plot) for name in names}
            stated = {x["kind"] for x in plot["relations"] if {x["a"], x["b"]} == pair}
            kinds = {KINDS[x["fine"]] for x in own if x["fine"] in KINDS}
            found += [bool(stated & kinds)] * bool(kinds)
            agreeing += [bool(stated & kinds)] * bool(stated)
            met = (x for scene in plot["scenes"] for x in scene["interactions"] if set(x["characters"]) == pair)
            values = [x["warmth"] for x in met if x.get("warmth") is not None]
            if values and len(affinities := {x["affinity"] for x in own}) == 1:
                warmth[affinities.pop()].append(fmean(values))
    return {
        "labelled ties": len(found),
        "found": sum(found),
        "stated": len(agreeing),
        "agreeing": sum(agreeing),
        "positive pairs": len(warmth["positive"]),
        "negative pairs": len(warmth["negative"]),
        "warmth AUC": fmean((a > b) + (a == b) / 2 for a, b in product(warmth["positive"], warmth["negative"])),
    }


def _character(name: str, plot: Record) -> str | None:
    """Who has a name made only of that one's words. One with its first name wins, then the longest, then the lead."""
    words = _words(name)
    given = next((word for word in words if word.title() not in get_language("en").words.titles), "")
    fits = [
        (given in form, len(form), -rank, who["id"])
        for rank, who in enumerate(plot["characters"])
        for form in map(_words, (who["name"], *who["aliases"]))
        if form and set(form) <= set(words)
    ]
    return max(fits)[-1] if fits else None


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.lower())


def _found(gold: Record, plot: Record) -> Iterator[bool]:
    """For each labelled tie between two people with names, whether their longest relation is of that kind."""
    owner = {form: x["name"] for x in gold["characters"] for form in x["names"]}
    uses = Counter(
        (x["character"], owner.get(" ".join(plot["text"][x["start"] : x["end"]].split()))) for x in plot["mentions"]
    )
    who = {key: name for (key, name), _ in reversed(uses.most_common()) if name}
    who |= {x["id"]: gold["narrator"] for x in plot["characters"] if x["narrator"] and x["id"] not in who}
    longest = {}
    for x in sorted(plot["relations"], key=lambda x: x["end"] - x["start"]):
        a, b = who.get(x["a"]), who.get(x["b"])
        longest[a, b], longest[b, a] = x["kind"], None if x["kind"] in DIRECTED else x["kind"]
    return (longest.get((a, b)) == kind for a, kind, b in gold["relations"] if {a, b} <= set(owner.values()))


def drawn(plots: Sequence[tuple[str, Record]]) -> Iterator[tuple[object, ...]]:
    """Rows of `verdicts/relations.tsv`, less the verdict and its note."""
    pool = [(number, x) for number, (_, plot) in enumerate(plots) for x in plot["relations"]]
    for index in sorted(random.Random(0).sample(range(len(pool)), min(DRAWN, len(pool)))):
        number, x = pool[index]
        book, plot = plots[number]
        names = {who["id"]: who["name"] for who in plot["characters"]}
        yield book, names[x["a"]], x["kind"], names[x["b"]], x["evidence"]["start"], x["evidence"]["end"]


if __name__ == "__main__":
    results = [(folder.name, json.loads(read(folder / "plot.json"))) for folder in sorted(map(Path, sys.argv[1:]))]
    csv.writer(sys.stdout, delimiter="\t", lineterminator="\n").writerows(drawn(results))
