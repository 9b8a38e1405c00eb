"""Cast, tellers, presence and speakers in whole novels, against the model-labelled books that nothing was tuned on."""

import os
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from evaluation.datasets.books import NOBODY, Labels, novels
from evaluation.datasets.files import Record
from evaluation.measures.bench import Bench

WHOLE = 0.8  # The share of a person's names that one character must hold.
FEWEST_USES = 10  # Of a person's names, for them to count as part of the cast.
STEP = 100  # Characters between the points at which the teller is compared.


def measure(bench: Bench) -> dict[str, float]:
    """`leads`, `cast`: the share of named people who are whole. `tellers`: the mean over all tellings of the share
    with the right teller. `presence`: F1 of the named people at the labelled points. `speaker`: the share right.
    """
    os.environ["EMPLOT_DATA"] = str(bench.data)
    hits: dict[str, list[float]] = defaultdict(list)
    presence = Counter[str]()
    for lang in ("en", "de"):
        books = [x for x in novels("test") if x.language == lang]
        plots = bench.analyze(f"people-{lang}", [x.content for x in books], lang, "--no-causal")
        for labels, plot in zip(books, plots, strict=True):
            uses = name_uses(labels, plot)
            who = bearers(uses)
            for person, own in uses.items():
                whole = is_whole(person, own, who)
                hits["leads"] += [whole] * labels.people[person]["lead"]
                hits["cast"] += [whole] * (own.total() >= FEWEST_USES)
            hits["tellers"] += teller_shares(labels, plot, who, set(uses))
            direct = [x for x in plot["speech"] if x["kind"] == "direct"]
            for at, speaker, _ in (quote for quote in labels.quotes if quote[1] in uses):
                hits["speaker"].append(who.get((holding(direct, at) or {}).get("speaker")) == speaker)
            for at, present in (point for point in labels.present if point[1]):
                true, found = (
                    set(present) & uses.keys(),
                    {who[x] for x in holding(plot["scenes"], at)["present"] if x in who},
                )
                presence.update(both=2 * len(true & found), all=len(true) + len(found))
    return {name: fmean(own) for name, own in hits.items()} | {"presence": presence["both"] / presence["all"]}


def name_uses(labels: Labels, plot: Record) -> dict[str, Counter[str]]:
    """For each person, the characters that hold the uses of their names. A use that none holds counts under ""."""
    forms = (r"\s+".join(map(re.escape, form.split())) for form in sorted(labels.names, key=len, reverse=True))
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for match in re.finditer(rf"(?<!\w)(?:{'|'.join(forms)})(?!\w)", labels.content):
        if (person := labels.names[" ".join(match[0].split())]) in labels.people:
            uses[person][(holding(plot["mentions"], match.end() - 2) or {}).get("character", "")] += 1
    return uses


def bearers(uses: dict[str, Counter[str]]) -> dict[str, str]:
    """For each character, the person whose names it holds most often."""
    held = sorted((count, key, person) for person, own in uses.items() for key, count in own.items())
    return {key: person for _, key, person in held if key}


def is_whole(person: str, own: Counter[str], who: dict[str, str]) -> bool:
    key, count = own.most_common(1)[0]
    return who.get(key) == person and count >= WHOLE * own.total()


def teller_shares(labels: Labels, plot: Record, who: dict[str, str], named: set[str]) -> Iterator[float]:
    """Any nameless teller matches a nameless one."""
    right = defaultdict(list)
    for at in range(0, len(labels.content), STEP):
        true = max(((level, start, x) for start, end, level, x in labels.tellings if start <= at < end), default=None)
        found = max((x for x in plot["tellings"] if x["start"] <= at < x["end"]), key=lambda x: x["level"])["teller"]
        if true and true[2] != NOBODY:
            nameless = true[2] not in named and found not in who
            right[true].append(found is not None and (who.get(found) == true[2] or nameless))
        elif true and true[0] == 1:
            right[true].append(found not in who)
    return map(fmean, right.values())


def holding(spans: list[Record], at: int) -> Record | None:
    span = spans[bisect_right(spans, at, key=lambda x: x["start"]) - 1] if spans else None
    return span if span and span["start"] <= at < span["end"] else None
