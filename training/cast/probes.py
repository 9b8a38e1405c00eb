"""Linear probes on the encoder's word vectors: the questions of `Probes`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from emplot.language.encoder import STATE_SCALE
from emplot.language.german.nouns import person_noun
from emplot.language.parse import Token
from emplot.narrative.mentions.probes import PROBE_FEATURES
from emplot.narrative.narration import speech_mask
from evaluation.datasets.books import NOBODY, Book, Labels, for_each
from training.weights import named_probe, save_arrays

MOST_USES = 8  # Of one word, so that the probes learn what rare words have in common.
STRENGTH = 0.05  # Inverse regularisation.
AROUND_POINT = 120  # Tokens on either side of a labelled point, in which those who are there count as on stage.
# Each with the weight of a positive example.
QUESTIONS = {
    "person": 2.0,
    "female": 1.3,
    "has_agent": 1.0,
    "has_patient": 2.0,
    "personal": 1.0,
    "on_stage": 1.0,
    "stages": 1.0,
}
_OF_CONTEXT = ("personal", "on_stage")  # These ask about few words, so every use counts.

ProbeLabel = tuple[str, Token, bool]  # The question, the word that it is about, and the label.


def train_probes(labelled: Sequence[Labels]) -> None:
    """Fits and saves a logistic regression for each question."""
    uses, examples = Counter[tuple[str, str, bool]](), defaultdict(list)
    for book in for_each(labelled, _examples):
        for question, word, state, answer in book:
            uses[question, word, answer] += 1
            if question in _OF_CONTEXT or uses[question, word, answer] <= MOST_USES * (1 + 9 * (question == "stages")):
                examples[question].append((state, answer))
    stored = {}
    for question, weight in QUESTIONS.items():
        states, answers = zip(*examples[question], strict=True)
        model = LogisticRegression(C=STRENGTH, max_iter=100, tol=1e-3, class_weight={True: weight})
        model.fit(np.array(states, np.float32) / STATE_SCALE, answers)
        stored |= named_probe(question, PROBE_FEATURES, np.append(model.coef_[0], model.intercept_))
    save_arrays("cast/probes", stored)


def _examples(book: Book) -> list[tuple[str, str, np.ndarray, bool]]:
    answers = (*_word_labels(book), *_name_labels(book), *_presence_labels(book))
    return [
        (question, token.lower, book.encoding.packed_states[token.i].copy(), yes) for question, token, yes in answers
    ]


def _word_labels(book: Book) -> Iterator[ProbeLabel]:
    """The labels say which nouns and pronouns are people, and their pronouns say who is a woman."""
    tokens, language = book.parse.tokens, book.parse.language
    labels, listed, votes = language.labels, language.words.pronouns, Counter[str]()
    for i, referent in book.referents.items():
        votes[referent] += {"f": 1, "m": -1}.get(listed.get(tokens[i].lower, (3, ""))[1], 0)
    for token in (tokens[i] for passage in book.labels.passages for i in book.parse.covering(passage)):
        referent = book.referents.get(token.i)
        person = referent not in (None, NOBODY)
        if listed.get(token.lower, (0,))[0] == 3 and (referent or book.labels.exhaustive):
            yield "personal", token, person
        if token.tag not in ("NN", "NNP", "NE") or token.dep in labels.name_part or token.has("Number=Plur"):
            continue
        # LitBank labels every person. Our own labels lack the predicates and some names, so those are left out.
        may_be_person = language.code == "en" or token.tag == "NE" or person_noun(token.text)
        if may_be_person and not referent and not book.labels.exhaustive:
            continue
        yield "person", token, person
        if person and votes[referent]:
            yield "female", token, votes[referent] > 0
        if token.dep in (*labels.subject, *labels.object):
            yield "has_agent" if token.dep in labels.subject else "has_patient", tokens[token.head], person


def _name_labels(book: Book) -> Iterator[ProbeLabel]:
    """One use of each name of one word, since the passages mark only the names of people."""
    waiting = dict(book.labels.names)
    for token in book.parse.tokens:
        if bearer := waiting.pop(token.text, None):
            yield "person", token, bearer != NOBODY
            if gender := book.labels.people.get(bearer, {}).get("gender"):
                yield "female", token, gender == "female"


def _presence_labels(book: Book) -> Iterator[ProbeLabel]:
    """The narrated mentions around each labelled point, and their verbs, by whether the person is there."""
    tokens, spoken = book.parse.tokens, speech_mask(book.parse, book.speech, {"direct"})
    for offset, present in book.labels.present:
        at = book.token_at(offset)
        for token in tokens[max(at - AROUND_POINT, 0) : at + AROUND_POINT] if present else ():
            if (referent := book.referents.get(token.i, NOBODY)) != NOBODY and not spoken[token.i]:
                yield "on_stage", token, referent in present
                yield "stages", tokens[token.head], referent in present
