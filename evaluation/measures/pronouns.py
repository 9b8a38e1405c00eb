"""Whom "he", "she" and "it" stand for, in the model-labelled `test` stories and passages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from emplot.language import get_language
from emplot.model.text import LANGUAGE_NAMES
from evaluation.datasets.books import NOBODY, Labels, stories
from evaluation.datasets.files import Record
from evaluation.measures.floors import with_floors
from evaluation.measures.metrics import Score, Scores, Table, table
from evaluation.measures.novels import LabelledPlot, analyze_labelled
from evaluation.measures.runner import Runner


def measure(runner: Runner) -> Table:
    analysed = analyze_labelled(runner, "pronouns", list(stories("test")), causal=False)
    rows: Table = {}
    for language in LANGUAGE_NAMES:
        books = [(labels, plot) for labels, plot in analysed if labels.language == language]
        rows |= table(language, emplot=pronoun_scores(books), floor=pronoun_scores(with_floors(books)))
    return rows


def pronoun_scores(books: Iterable[LabelledPlot]) -> Scores:
    """The share that is right of the pronouns given to a character, and of those that mean someone."""
    counts = Counter(outcome for labels, plot in books for outcome in _outcomes(labels, plot))
    predicted = counts["right"] + counts["wrong"] + counts["spurious"]
    labelled = counts["right"] + counts["wrong"] + counts["missed"]
    return {
        "precision": Score(counts["right"] / predicted, predicted),
        "recall": Score(counts["right"] / labelled, labelled),
    }


def _outcomes(labels: Labels, plot: Record) -> Iterator[str]:
    """A character stands for whomever most of its names and descriptions mean, or else most of its pronouns."""
    characters = {offset: x["character"] for x in plot["mentions"] for offset in range(x["start"], x["end"])}
    pronouns = _third_person_pronouns(labels)
    votes: Counter[tuple[str, str]] = Counter()
    for offset, referent in labels.referents.items():
        if offset in characters:
            votes[characters[offset], referent] += 1 if offset in pronouns else len(labels.referents)
    person_of = dict(pair for pair, _ in reversed(votes.most_common()))
    for offset in pronouns:
        referent, character = labels.referents[offset], characters.get(offset)
        if character is not None:
            yield "spurious" if referent == NOBODY else "right" if person_of[character] == referent else "wrong"
        elif referent != NOBODY:
            yield "missed"


def _third_person_pronouns(labels: Labels) -> set[int]:
    """The offsets of those that are labelled."""
    forms = {form for form, (person, *_) in get_language(labels.language).words.pronouns.items() if person == 3}
    words = re.finditer(r"[^\W_]+", labels.content)
    return {word.start() for word in words if word[0].lower() in forms} & labels.referents.keys()
