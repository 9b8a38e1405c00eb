"""Salience features: how likely a sentence is to tell a key event, by its words, people, position and echoes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from emplot.causality.local.plot_words import plot_word_features
from emplot.causality.local.token_index import TokenIndex
from emplot.causality.sentences import word_classes
from emplot.language.encoder import WIDTH, Vectors, unit
from emplot.model.text import Span
from emplot.narrative.mentions.table import NONE
from emplot.storage.features import Columns, dimension_names
from emplot.storage.weights import arrays, load_probe

CONTENT = frozenset({"NOUN", "VERB", "ADJ"})
TENSES = ("past", "past_perfect", "present", "present_perfect", "future")
ECHOING = 1200  # The weightiest sentences, among which an echo is looked for.
APART = 12  # Sentences. Nearer than that, a likeness is no sign that the book comes back to something.
_SENTENCES_AT_ONCE = 128  # A whole novel's similarities would take hundreds of megabytes.
MEANING_FEATURES = (*dimension_names("centred sentence vector", WIDTH), *dimension_names("centred verb state", WIDTH))


class SentenceVectors:
    """A book's sentences as vectors and as bags of lemmas. `verbs` has the mean vector of each one's verbs."""

    def __init__(self, token_index: TokenIndex) -> None:
        self.token_index, parse = token_index, token_index.story.parse
        self.count, self.of_token = len(parse.sentences), np.array([token.sentence for token in parse.tokens])
        self.lengths = np.bincount(self.of_token)
        numbers: dict[str, int] = {}
        lemmas = np.array([numbers.setdefault(token.lemma.lower(), len(numbers)) for token in parse.tokens])
        self.lemmas, self.parts = list(numbers), np.array([token.pos for token in parse.tokens])
        own = token_index.mention_at == NONE
        self.bags, self.contents = (
            self.table(lemmas, mask, len(numbers)) for mask in (own, own & np.isin(self.parts, list(CONTENT)))
        )
        verbs = np.flatnonzero(self.parts == "VERB")
        summing = sparse.csr_array(
            (np.ones(len(verbs), np.float32), (self.of_token[verbs], np.arange(len(verbs)))), (self.count, len(verbs))
        )
        self.verbs = unit(summing @ token_index.story.encoding.packed_states[verbs].astype(np.float32))

    def table(self, values: NDArray[np.intp], mask: NDArray[np.bool_], width: int) -> Any:
        """A sparse table of sentences by values: 1 where a token in the mask has the value."""
        cells = np.ones(mask.sum(), np.float32), (self.of_token[mask], values[mask])
        return sparse.csr_array(cells, (self.count, width)).sign()

    def sum(self, by_token: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.bincount(self.of_token, np.asarray(by_token, np.float64), self.count), np.float64)

    def meanings(self) -> Vectors:
        """What the probes read. The book's mean is taken out, so that they judge a sentence against its own book."""
        vectors = np.hstack([self.token_index.story.encoding.sentences, self.verbs])
        centred: Vectors = vectors - vectors.mean(axis=0)
        return centred


def load_salience_probes() -> dict[str, Any]:
    """The trained weights for `probe_scores`."""
    checked = {key: load_probe("causality/salience", key, MEANING_FEATURES) for key in ("key event", "eventfulness")}
    return arrays("causality/salience") | checked


def probe_scores(sentences: SentenceVectors, probes: Mapping[str, Any]) -> dict[str, Vectors]:
    """Linear scores of each sentence: for a key event, by its meaning and its lemmas, and its eventfulness."""
    language, meanings = sentences.token_index.story.text.language, sentences.meanings()
    weights = dict(
        zip(probes[f"lemmas {language}"].tolist(), probes[f"lemma weights {language}"].tolist(), strict=True)
    )
    by_lemma = np.array([weights.get(lemma, 0) for lemma in sentences.lemmas], np.float32)
    return {
        "meaning": meanings @ probes["key event"],
        "eventfulness": meanings @ probes["eventfulness"],
        "lemmas": sentences.bags @ by_lemma,
        "best lemma": (sentences.bags * by_lemma).max(axis=1).toarray().ravel(),
    }


def salience_features(sentences: SentenceVectors, scores: Mapping[str, Vectors]) -> Columns:
    """The features of every sentence. `scores` are its `probe_scores`."""
    columns: Columns = dict(scores)
    probe_score = sum(scores[name] / (scores[name].std() + 1e-6) for name in ("meaning", "lemmas", "eventfulness")) / 3
    probe_score = np.asarray(probe_score - np.mean(probe_score))
    columns |= {"probe score": probe_score, "rank of probe score": probe_score.argsort().argsort() / sentences.count}
    columns |= {f"probe score at {step}": np.roll(probe_score, -step) for step in (-1, 1)}
    for reach in (2, 10, 50):
        columns[f"probe score within {reach}"] = gaussian_filter1d(probe_score, reach)
        columns[f"below the best within {reach}"] = maximum_filter1d(probe_score, 2 * reach + 1) - probe_score
    columns |= plot_word_features(sentences.token_index)
    return (
        columns
        | _grammar_features(sentences)
        | _position_features(sentences)
        | _character_features(sentences)
        | _similarity_features(sentences, probe_score)
    )


def _grammar_features(sentences: SentenceVectors) -> Columns:
    token_index, parse = sentences.token_index, sentences.token_index.story.parse
    spoken = sentences.sum(token_index.said_at != NONE) / sentences.lengths
    levels = np.array([telling.level for telling in token_index.story.tellings])[token_index.told_at]
    marks = np.array([token.text[:2] for token in parse.tokens])
    columns: Columns = {
        "length": sentences.lengths,
        "length against the book's": sentences.lengths / sentences.lengths.mean(),
        "sentences in the book": np.full(sentences.count, sentences.count),
        "spoken": spoken,
        "spoken around": gaussian_filter1d(spoken, 5),
        "spoken next": np.roll(spoken, -1),
        "thought": sentences.sum(token_index.relayed) / sentences.lengths,
        "in a tale": sentences.sum(levels > 1) > 0,
        "question": sentences.sum(marks == "?"),
        "exclamation": sentences.sum(marks == "!"),
        "questions before": np.roll(sentences.sum(marks == "?"), 1),
        "exclamations after": np.roll(gaussian_filter1d(sentences.sum(marks == "!"), 2), -3),
        **{
            f"share {x}": sentences.sum(sentences.parts == x) / sentences.lengths
            for x in ("VERB", "ADJ", "NOUN", "NUM")
        },
    }
    clauses = token_index.story.clauses
    at = sentences.of_token[[clause.head for clause in clauses]]
    main = np.array([clause.role == "main" for clause in clauses], np.bool_)
    of_clauses = {f"main {tense}": main & np.array([x.tense == tense for x in clauses], np.bool_) for tense in TENSES}
    of_clauses |= {
        x: np.array([bool(getattr(clause, x)) for clause in clauses]) for x in ("negated", "passive", "modal")
    }
    of_clauses["copula"] = main & np.array([x.complement is not None for x in clauses], np.bool_)
    of_clauses["supposed"] = np.array([clause.mood == "supposed" for clause in clauses])
    for name, roles in (("subject", "subjects"), ("patient", "patients")):
        people = [any(token_index.mention_at[i] != NONE for i in getattr(clause, roles)) for clause in clauses]
        of_clauses[f"person as {name}"] = np.array(people)
    columns |= {name: np.bincount(at, own, sentences.count) for name, own in of_clauses.items()}
    classes = word_classes(parse.language)
    for name in sorted({row[0] for row in parse.language.words.rows("event-cues")}):
        columns[f"words of {name}"] = sentences.bags @ np.array([name in classes.get(x, ()) for x in sentences.lemmas])
    return columns


def _position_features(sentences: SentenceVectors) -> Columns:
    story, numbers = sentences.token_index.story, np.arange(sentences.count)
    starts = np.array([story.parse.tokens[tokens.start].start for tokens in story.parse.sentences])
    paragraphs = list(map(story.parse.span, story.parse.paragraphs))
    units: dict[str, Sequence[Span]] = {"paragraph": paragraphs, "scene": story.scenes, "chapter": story.text.chapters}
    columns: Columns = {"position in the book": numbers / sentences.count, "to the end": sentences.count - numbers}
    for name, spans in units.items():
        edges = np.unique([0, *starts.searchsorted([span.start for span in spans]), sentences.count])
        own = edges.searchsorted(numbers, "right")
        before, after = numbers - edges[own - 1], edges[own] - numbers
        columns |= {
            f"into the {name}": before,
            f"left of the {name}": after,
            f"position in the {name}": before / (before + after),
        }
    scene = np.searchsorted([x.start for x in story.scenes], starts, "right") - 1
    for name in ("arousal", "valence", "fight", "erotic"):
        columns[f"scene's {name}"] = np.array([getattr(x, name) or 0 for x in story.scenes])[scene]
    return columns


def _character_features(sentences: SentenceVectors) -> Columns:
    token_index, story = sentences.token_index, sentences.token_index.story
    counts = Counter(mention.character for mention in story.mentions)
    numbers = {character: number for number, (character, _) in enumerate(counts.most_common())}
    prominence = np.array([*(count for _, count in counts.most_common()), 0]) / max(counts.values(), default=1)
    who = np.array([*(numbers[x.character] for x in story.mentions), len(numbers)])[token_index.mention_at]
    kinds = np.array([*(x.kind for x in story.mentions), ""])[token_index.mention_at]
    mentioned, named = (
        sentences.table(who, x, len(prominence)) for x in (kinds != "", (kinds != "") & (kinds != "pronoun"))
    )
    speakers = np.array([*(numbers.get(x.speaker or "", len(numbers)) for x in token_index.said), len(numbers)])
    columns: Columns = {
        "people": mentioned.sum(axis=1),
        "people named": named.sum(axis=1),
        "their prominence": mentioned @ np.sqrt(prominence),
        "prominence of those named": named @ np.sqrt(prominence),
        "highest prominence": (mentioned * prominence).max(axis=1).toarray().ravel(),
        "speaker's prominence": sentences.sum(prominence[speakers[token_index.said_at]]) / sentences.lengths,
        "pronouns": sentences.sum(kinds == "pronoun"),
    }
    # Someone comes into the book here, or is gone from it afterwards.
    rows, people = mentioned.nonzero()
    positions = np.sort(people * 4 * sentences.count + rows)
    here, reach = people * 4 * sentences.count + rows, max(sentences.count // 8, 3)
    before, after = (
        positions.searchsorted(here) - positions.searchsorted(here - reach),
        positions.searchsorted(here + reach) - positions.searchsorted(here, "right"),
    )
    for name, change in (
        ("someone comes", np.log((after + 2) / (before + 2))),
        ("someone goes", np.log((before + 2) / (after + 2))),
    ):
        columns[name] = highest = np.zeros(sentences.count)
        np.maximum.at(highest, rows, change)
    return columns


def _similarity_features(sentences: SentenceVectors, probe_score: Vectors) -> Columns:
    """Whether the book comes back to what a sentence says, or has led up to it: in meaning, and in rare words."""
    vectors = sentences.token_index.story.encoding.sentences
    vectors = unit(vectors - vectors.mean(axis=0))
    salient = np.sort(np.argsort(-probe_score)[: min(ECHOING, sentences.count // 3 + 1)])
    uses = sentences.contents.sum(axis=0)
    rare = sentences.contents * np.log((sentences.count + 1) / (uses + 1)).astype(np.float32)
    rare = sparse.csr_array(rare / (np.sqrt((rare * rare).sum(axis=1)) + 4)[:, None])
    apart = min(APART, sentences.count // 20 + 1)
    columns: Columns = {}
    for name, table in (("meaning", vectors), ("words", rare)):
        echoes = _echo_strengths(table, salient, apart)
        for side, (best, total) in zip(("later", "earlier", "nearby"), echoes, strict=True):
            columns[f"best echo of {name} {side}"] = best
            columns[f"echoes of {name} {side}"] = total / np.sqrt(len(salient))
    # A word that comes into the book here, and then keeps coming up.
    rows, words = sentences.contents.nonzero()
    first = np.full(len(uses), sentences.count)
    np.minimum.at(first, words, rows)
    new = (rows - first[words] <= 2) * np.log(uses[words]) * first[words] / sentences.count
    in_salient = np.log1p(sentences.contents[salient].sum(axis=0) ** 2 / (uses + 5))
    return columns | {
        "new and lasting words": np.bincount(rows, new, sentences.count),
        "words of the plot": sentences.contents @ in_salient / (sentences.contents.sum(axis=1) + 3),
        "rarity": np.bincount(rows, 1 / uses[words], sentences.count) / (sentences.contents.sum(axis=1) + 3),
    }


def _echo_strengths(rows: Any, salient: NDArray[np.intp], apart: int) -> Vectors:
    """Each sentence's largest similarity to a `salient` one, and the sum of the cubes of all those similarities.

    The result's axes are the side (later, earlier, nearby), these two measures, and the sentences.
    """
    strengths, targets = np.zeros((3, 2, rows.shape[0]), np.float32), rows[salient].T
    for start in range(0, rows.shape[0], _SENTENCES_AT_ONCE):
        block = slice(start, start + _SENTENCES_AT_ONCE)
        products = rows[block] @ targets
        similarity = (products.toarray() if sparse.issparse(products) else products).clip(min=0)
        gaps = salient[None] - np.arange(start, start + len(similarity))[:, None]
        for side, mask in enumerate((gaps > apart, gaps < -apart, (np.abs(gaps) <= apart) & (gaps != 0))):
            own = similarity * mask
            strengths[side, :, block] = own.max(axis=1), np.einsum("ij,ij,ij->i", own, own, own)
    return strengths
