"""Relations and warmth: against people's labels, and in the model-labelled `dev` novels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product
from statistics import fmean

from emplot.language import get_language
from emplot.model.story import DIRECTED
from evaluation.datasets.files import Record, records
from evaluation.datasets.texts import read_text
from evaluation.measures.metrics import Scores, Table, share, table, words_of
from evaluation.measures.novels import dev_graphs
from evaluation.measures.runner import Pair, Runner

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


def measure(runner: Runner) -> Table:
    """Of the set `relations`, only the novels that are not among the `dev` novels count: those were tuned on."""
    dev = dev_graphs(runner)
    tuned_on = {gold["file"] for gold, _ in dev}
    untuned = [x | {"text": read_text(x["file"])} for x in records("relations", "dev") if x["file"] not in tuned_on]
    by_people = agreement_scores(runner.analyze("relations", untuned, causal=False))
    return table("people", emplot=by_people) | table("dev", emplot=relation_scores(dev))


def relation_scores(novels: Iterable[Pair]) -> Scores:
    """The share of labelled relations between named people for which their longest relation is of that kind."""
    hits = []
    for gold, plot in novels:
        bearers = {form: person["name"] for person in gold["characters"] for form in person["names"]}
        uses = Counter((x["character"], bearers.get(words_of(gold["text"], x))) for x in plot["mentions"])
        narrators = {character["id"]: gold["narrator"] for character in plot["characters"] if character["narrator"]}
        person_of = narrators | {character: person for (character, person), _ in reversed(uses.most_common()) if person}
        longest = {}
        for relation in sorted(plot["relations"], key=lambda x: x["end"] - x["start"]):
            a, b, kind = person_of.get(relation["a"]), person_of.get(relation["b"]), relation["kind"]
            longest[a, b], longest[b, a] = kind, None if kind in DIRECTED else kind
        named = set(bearers.values())
        hits += [longest.get((a, b)) == kind for a, kind, b in gold["relations"] if {a, b} <= named]
    return {"relations": share(hits)}


def agreement_scores(novels: Iterable[Pair]) -> Scores:
    """A pair of people agrees if emplot gives it a kind that one of its labellers does, in either direction.

    `warmth` is how often a pair that all call positive has a higher mean warmth than one that all call negative.
    """
    recall, precision, warmth = [], [], defaultdict(list)
    for gold, plot in novels:
        labels = defaultdict(list)
        for label in gold["relations"]:
            labels[frozenset((label["a"], label["b"]))].append(label)
        interactions = [x for scene in plot["scenes"] for x in scene["interactions"] if x["warmth"] is not None]
        for names, own in labels.items():
            pair = {_character_named(name, plot) for name in names}
            found = {relation["kind"] for relation in plot["relations"] if {relation["a"], relation["b"]} == pair}
            true = {KINDS[label["fine"]] for label in own if label["fine"] in KINDS}
            if true:
                recall.append(bool(found & true))
            if found:
                precision.append(bool(found & true))
            values = [x["warmth"] for x in interactions if set(x["characters"]) == pair]
            if values and len(affinities := {label["affinity"] for label in own}) == 1:
                warmth[affinities.pop()].append(fmean(values))
    ranked = share((warm > cold) + (warm == cold) / 2 for warm, cold in product(warmth["positive"], warmth["negative"]))
    pairs = len(warmth["positive"]) + len(warmth["negative"])
    return {"recall": share(recall), "precision": share(precision), "warmth": ranked._replace(cases=pairs)}


def _character_named(name: str, plot: Record) -> str | None:
    """Who has a name made only of this name's words. One with its first name wins, then the longest, then the lead."""
    words, titles = _words(name), get_language(plot["language"]).words.titles
    first_name = next((word for word in words if word.title() not in titles), "")
    candidates = [
        (first_name in form, len(form), -rank, character["id"])
        for rank, character in enumerate(plot["characters"])
        for form in map(_words, (character["name"], *character["aliases"]))
        if form and set(form) <= set(words)
    ]
    return max(candidates)[-1] if candidates else None


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.lower())
