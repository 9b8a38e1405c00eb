"""The choices that come up about names: which are people's, and which are one person's."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from emplot.language.mention_candidate import MentionCandidate
from emplot.narrative.cast.aliases import cluster_aliases
from emplot.narrative.cast.names import name_forms
from emplot.narrative.mentions import Document, candidate_phrases, document_of
from emplot.narrative.mentions.personhood import name_choices
from emplot.narrative.mentions.probes import probe
from emplot.narrative.ranker import Candidates
from evaluation.datasets.books import NOBODY, Book
from training.ranker import Examples

PARTS = (2_500, 8_000, 25_000)  # Tokens. A novel is also cut into pieces, which stand for stories and novellas.
MOST_PARTS = 4
PART_WEIGHT = 0.5


def personhood_examples(book: Book) -> list[Examples]:
    probes = probe(book.encoding)
    found = []
    for phrases, length, weight in _parts(book, candidate_phrases(book.parse, probes, book.speech)):
        choices = name_choices(book.parse, phrases, probes)
        if not len(choices.asked):
            continue
        choices.features.column("length of the text")[:] = min(np.log(length), 11)
        bearers, uses = _bearers(book, phrases), Counter(x.form for x in phrases if x.kind == "name")
        forms = [phrases[i].form for i in choices.asked]
        is_person = np.array([bearers.get(form) != NOBODY for form in forms])
        known = np.array([form in bearers or form in book.labels.names for form in forms])
        found.append(Examples.of(choices, is_person, known, [weight * min(uses[form], 40) ** 0.5 for form in forms]))
    return found


def alias_examples(book: Book, document: Document) -> list[Examples]:
    """The choices that come up while the names are clustered without mistakes."""
    found: list[Examples] = []
    for phrases, length, weight in _parts(book, document.phrases):
        part = document if phrases is document.phrases else _with_only(document, phrases)
        bearers, forms = _bearers(book, phrases), name_forms(part)

        def oracle(
            choices: Candidates, phrases=phrases, bearers=bearers, forms=forms, length=length, weight=weight
        ) -> np.ndarray:
            form = phrases[choices.asked[0]].form
            own = bearers.get(form, NOBODY)
            right = np.array([own != NOBODY and bearers.get(phrases[x].form) == own for x in choices.options])
            choices.features.column("length of the text")[:] = min(np.log(length), 11) / 10
            if own != NOBODY:
                found.append(Examples.of(choices, right, weights=weight * min(len(forms[form].uses), 60) ** 0.5))
            return right.astype(np.float32)

        cluster_aliases(part, forms, oracle)
    return found


def _with_only(document: Document, phrases: Sequence[MentionCandidate]) -> Document:
    tokens = document.parse.span(range(phrases[0].first, phrases[-1].stop))
    speech = [span for span in document.speech if tokens.start <= span.start < tokens.end]
    return document_of(document.parse, document.encoding, document.probes, speech, phrases)


def _parts(book: Book, phrases: Sequence[MentionCandidate]) -> Iterator[tuple[Sequence[MentionCandidate], int, float]]:
    length = len(book.parse.tokens)
    yield phrases, length, 1.0
    for size in PARTS:
        for start in np.linspace(0, length - size, MOST_PARTS).tolist() if length > 3 * size else ():
            if own := [phrase for phrase in phrases if start <= phrase.first < start + size]:
                yield own, size, PART_WEIGHT


def _bearers(book: Book, phrases: Sequence[MentionCandidate]) -> dict[str, str]:
    """Whom most of the labelled uses of each form mean."""
    votes: dict[str, Counter[str]] = {}
    for phrase in phrases:
        if phrase.kind == "name" and (referent := book.referent(phrase)):
            votes.setdefault(phrase.form, Counter())[referent] += 1
    return {form: own.most_common(1)[0][0] for form, own in votes.items()}
