"""Whom "he", "she" and "it" stand for in whole stories, against model-labelled passages in both languages."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from emplot.language import get_language
from evaluation.datasets.books import NOBODY, Labels, stories
from evaluation.datasets.files import Record
from evaluation.measures.bench import Bench

_WORD = re.compile(r"[^\W_]+")


def measure(bench: Bench) -> dict[str, float]:
    os.environ["EMPLOT_DATA"] = str(bench.data)
    figures = {}
    for lang in ("en", "de"):
        texts = [x for x in stories("test") if x.language == lang]
        plots = bench.analyze(f"pronouns-{lang}", [x.content for x in texts], lang, "--no-causal")
        figures |= {f"{lang} {name}": value for name, value in pronoun_figures(zip(texts, plots, strict=True)).items()}
    return figures


def pronoun_figures(books: Iterable[tuple[Labels, Record]]) -> dict[str, float]:
    """Precision: of the pronouns given to a character, those given rightly. Recall: the same, of those for someone."""
    counts = Counter(verdict for labels, plot in books for verdict in verdicts(labels, plot))
    given, wanted = (counts["right"] + counts["wrong"] + counts[x] for x in ("nobody's", "missed"))
    return {"precision": counts["right"] / given, "recall": counts["right"] / wanted}


def verdicts(labels: Labels, plot: Record) -> Iterator[str]:
    """A character is whoever most of its names and descriptions refer to, or else most of its pronouns."""
    found = {at: x["character"] for x in plot["mentions"] for at in range(x["start"], x["end"])}
    words = {match.start(): match[0].lower() for match in _WORD.finditer(labels.content)}
    asked = {
        at
        for at in labels.referents
        if get_language(labels.language).words.pronouns.get(words.get(at, ""), (0,))[0] == 3
    }
    votes: Counter[tuple[str, str]] = Counter()
    for at, referent in labels.referents.items():
        if at in found:
            votes[found[at], referent] += 1 if at in asked else len(labels.referents)
    who = dict(pair for pair, _ in reversed(votes.most_common()))
    for at in asked:
        referent, character = labels.referents[at], found.get(at)
        if character is not None:
            yield "nobody's" if referent == NOBODY else "right" if who[character] == referent else "wrong"
        elif referent != NOBODY:
            yield "missed"
