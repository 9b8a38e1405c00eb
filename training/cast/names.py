"""Examples for the rankers of names: which are people's, and which are aliases of one person."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from emplot.language.mention_candidate import MentionCandidate
from emplot.narrative.cast.aliases import cluster_aliases
from emplot.narrative.cast.names import name_forms
from emplot.narrative.mentions import Document, build_document, find_mention_candidates
from emplot.narrative.mentions.personhood import personhood_candidates
from emplot.narrative.mentions.probes import apply_probes
from emplot.narrative.ranker import Candidates
from evaluation.datasets.books import NOBODY, Book
from training.ranker import Examples

PARTS = (2_500, 8_000, 25_000)  # Tokens. A novel is also cut into pieces, which stand for stories and novellas.
MOST_PARTS = 4
PART_WEIGHT = 0.5


def personhood_examples(book: Book) -> list[Examples]:
    """Whether each form of a name is a person's."""
    probes = apply_probes(book.encoding)
    examples = []
    for phrases, length, weight in _parts(book, find_mention_candidates(book.parse, probes, book.speech)):
        choices = personhood_candidates(book.parse, phrases, probes)
        if not len(choices.asked):
            continue
        choices.features.column("length of the text")[:] = min(np.log(length), 11)
        bearers, uses = _bearers(book, phrases), Counter(x.form for x in phrases if x.kind == "name")
        forms = [phrases[i].form for i in choices.asked]
        is_person = np.array([bearers.get(form) != NOBODY for form in forms])
        known = np.array([form in bearers or form in book.labels.names for form in forms])
        examples.append(Examples.of(choices, is_person, known, [weight * min(uses[form], 40) ** 0.5 for form in forms]))
    return examples


def alias_examples(book: Book) -> list[Examples]:
    """The candidate aliases that come up while an oracle clusters the names without mistakes."""
    document = book.document
    examples: list[Examples] = []
    for phrases, length, weight in _parts(book, document.phrases):
        part = document if phrases is document.phrases else _excerpt(document, phrases)
        bearers, forms = _bearers(book, phrases), name_forms(part)

        def oracle(
            choices: Candidates, phrases=phrases, bearers=bearers, forms=forms, length=length, weight=weight
        ) -> np.ndarray:
            form = phrases[choices.asked[0]].form
            own = bearers.get(form, NOBODY)
            right = np.array([own != NOBODY and bearers.get(phrases[x].form) == own for x in choices.options])
            choices.features.column("length of the text")[:] = min(np.log(length), 11) / 10
            if own != NOBODY:
                examples.append(Examples.of(choices, right, weights=weight * min(len(forms[form].uses), 60) ** 0.5))
            return right.astype(np.float32)

        cluster_aliases(part, forms, oracle)
    return examples


def _excerpt(document: Document, phrases: Sequence[MentionCandidate]) -> Document:
    tokens = document.parse.span(range(phrases[0].first, phrases[-1].stop))
    speech = [span for span in document.speech if tokens.start <= span.start < tokens.end]
    return build_document(document.parse, document.encoding, document.probes, speech, phrases)


def _parts(book: Book, phrases: Sequence[MentionCandidate]) -> Iterator[tuple[Sequence[MentionCandidate], int, float]]:
    """The mentions of the whole book and of some pieces of it, each with its length in tokens and its weight."""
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
