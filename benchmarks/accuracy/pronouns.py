"""Whom "he", "she" and "it" stand for in whole stories, against model-labelled passages in both languages."""

from collections import Counter
from collections.abc import Iterable

from benchmarks.accuracy.bench import Bench, Record
from emplot.language.phrase import pronouns
from emplot.model.text import Span
from training.cast.passages import NOBODY, Labelled, labelled_texts


def measure(bench: Bench) -> dict[str, float]:
    figures = {}
    for lang in ("en", "de"):
        texts = [x for x in labelled_texts(bench.data, "test") if x.language == lang]
        plots = bench.analyze(f"pronouns-{lang}", [x.text for x in texts], lang, "--no-causal")
        figures |= {f"{lang} {name}": value for name, value in pronoun_figures(zip(texts, plots, strict=True)).items()}
    return figures


def pronoun_figures(books: Iterable[tuple[Labelled, Record]]) -> dict[str, float]:
    """Precision: of the pronouns given to a character, those given rightly. Recall: the same, of those for someone."""
    counts = Counter(verdict for labelled, plot in books for verdict in verdicts(labelled, plot).values())
    given, wanted = (counts["right"] + counts["wrong"] + counts[x] for x in ("nobody's", "missed"))
    return {"precision": counts["right"] / given, "recall": counts["right"] / wanted}


def verdicts(labelled: Labelled, plot: Record) -> dict[Span, str]:
    """A character is whoever most of its names and descriptions refer to, or else most of its pronouns."""
    found = {at: x["character"] for x in plot["mentions"] for at in range(x["start"], x["end"])}
    listed = pronouns(labelled.language)
    asked = {x for x in labelled.referents if listed.get(labelled.text[x.start : x.end].lower(), (0,))[0] == 3}
    votes: Counter[tuple[str, str]] = Counter()
    for span, referent in labelled.referents.items():
        if span.start in found:
            votes[found[span.start], referent] += 1 if span in asked else len(labelled.referents)
    who = dict(pair for pair, _ in reversed(votes.most_common()))
    judged = {}
    for span in sorted(asked, key=lambda span: span.start):
        referent, character = labelled.referents[span], found.get(span.start)
        if character is not None:
            judged[span] = "nobody's" if referent == NOBODY else "right" if who[character] == referent else "wrong"
        elif referent != NOBODY:
            judged[span] = "missed"
    return judged
