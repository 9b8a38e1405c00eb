"""What each sentence says of time, place, cast and action."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from emplot.language import Language
from emplot.language.clause import Clause
from emplot.language.encoder import WIDTH, Encoding, Vectors, unit
from emplot.language.parse import Parse, Token
from emplot.model.story import Speech
from emplot.narrative.narration import speech_mask, word_mask
from emplot.storage.features import FeatureTable

OPENING_WORDS = 5  # "On the following Sunday morning"
CUES = (
    *("daytime", "date", "while", "later", "when", "sudden", "habit"),
    *("arriving", "leaving", "sleeping", "place", "saying", "going-on", "pointing"),
)
PERSONS = ("first person", "second person", "he", "she", "they")
KINDS_OF_WORD = (*CUES, *PERSONS, "name", "indefinite", "noun", "adjective", "preposition", "number")
TENSES = ("past", "past_perfect", "present")
FEATURES = (
    *KINDS_OF_WORD,
    *(f"opens with {kind}" for kind in KINDS_OF_WORD),
    *(*TENSES, "supposed", "pronoun subject", "named subject", "noun subject"),
    *("length", "spoken", "opens speech", "inside speech", "question", "exclamation", "unfinished", "colon", "dash"),
)

_COLUMN = {feature: column for column, feature in enumerate(FEATURES)}
_CLASSES = {"PROPN": "name", "NOUN": "noun", "ADJ": "adjective", "ADP": "preposition", "NUM": "number"}
_SUBJECTS = {"PRON": "pronoun subject", "PROPN": "named subject", "NOUN": "noun subject"}
_ENDINGS = {"?": "question", "!": "exclamation", ":": "colon"}


@dataclass(frozen=True, slots=True)
class SentenceFeatures:
    """What is known of each sentence that has a word. Quotation marks are ignored, so their style cannot matter.

    `starts` are offsets, and `words_before` counts the words before each sentence, with the total at the end. `table`
    has the FEATURES. `meanings` and `openings` are the encoder's vectors of all the words and of the first few.
    `names` and `nouns` are the lemmas in the narration.
    """

    starts: NDArray[np.int64]
    words_before: NDArray[np.int64]
    paragraphs: NDArray[np.int64]
    table: FeatureTable
    meanings: Vectors
    openings: Vectors
    names: list[list[str]]
    nouns: list[list[str]]


def describe_sentences(
    parse: Parse, encoding: Encoding, clauses: Sequence[Clause], speech: Sequence[Speech]
) -> SentenceFeatures:
    """Counts each sentence's kinds of word, tenses and punctuation, and sums its words' vectors."""
    is_word, spoken = word_mask(parse).tolist(), speech_mask(parse, speech, {"direct"}).tolist()
    speech_starts = {parse.covering(said).start for said in speech if said.kind == "direct"}
    of_clauses: defaultdict[int, list[str]] = defaultdict(list)
    for clause in clauses:
        if not spoken[clause.head]:
            of_clauses[parse.tokens[clause.head].sentence] += _clause_features(clause, parse)
    sentences = [tokens for tokens in parse.sentences if any(is_word[tokens.start : tokens.stop])]
    meanings, openings = np.zeros((2, len(sentences), WIDTH), np.float32)
    cells: list[int] = []
    lengths, spoken_shares, names, nouns = [], [], [], []
    for row, tokens in enumerate(sentences):
        words = [parse.tokens[i] for i in tokens if is_word[i]]
        narrated = [word for word in words if not spoken[word.i]]
        found = [
            *(kind for word in narrated for kind in _kinds(word, parse.language)),
            *(f"opens with {kind}" for word in words[:OPENING_WORDS] for kind in _kinds(word, parse.language)),
            *of_clauses[words[0].sentence],
            *_punctuation(parse, tokens, words, spoken[words[0].i]),
        ]
        if spoken[words[0].i]:
            opens = not speech_starts.isdisjoint(range(tokens.start, words[0].i + 1))
            found.append("opens speech" if opens else "inside speech")
        cells += [row * len(FEATURES) + _COLUMN[feature] for feature in found]
        states = encoding.packed_states[[word.i for word in words]].astype(np.float32)
        meanings[row], openings[row] = states.sum(axis=0), states[:OPENING_WORDS].sum(axis=0)
        lengths.append(len(words))
        spoken_shares.append(1 - len(narrated) / len(words))
        names.append([word.lemma for word in narrated if word.pos == "PROPN"])
        nouns.append([word.lemma for word in narrated if word.pos == "NOUN"])
    counts = np.bincount(np.array(cells, np.intp), minlength=len(sentences) * len(FEATURES))
    values = np.log1p(counts).astype(np.float32).reshape(-1, len(FEATURES))
    values[:, _COLUMN["length"]], values[:, _COLUMN["spoken"]] = np.log(lengths), spoken_shares
    firsts = [parse.tokens[tokens.start] for tokens in sentences]
    return SentenceFeatures(
        np.array([token.start for token in firsts], np.int64),
        np.cumsum([0, *lengths], dtype=np.int64),
        np.array([token.paragraph for token in firsts], np.int64),
        FeatureTable(FEATURES, values),
        unit(meanings),
        unit(openings),
        names,
        nouns,
    )


def _kinds(word: Token, language: Language) -> tuple[str, ...]:
    return _kinds_of(word.lemma.lower(), word.pos, word.morph, language)


@cache
def _cue_groups(language: Language) -> dict[str, str]:
    return {lemma: group for group, *lemmas in language.words.rows("scene-cues") for lemma in lemmas}


@cache
def _kinds_of(lemma: str, pos: str, morph: str, language: Language) -> tuple[str, ...]:
    kinds = [_cue_groups(language).get(lemma), _CLASSES.get(pos), "indefinite" if "Definite=Ind" in morph else None]
    if pos == "PRON" and "PronType=Prs" in morph:
        marks = ("Person=1", "Person=2", "Masc|Number=Sing", "Fem|Number=Sing", "Number=Plur")
        kinds.append(next((person for mark, person in zip(marks, PERSONS, strict=True) if mark in morph), None))
    return tuple(kind for kind in kinds if kind)


def _clause_features(clause: Clause, parse: Parse) -> Iterator[str]:
    if clause.mood == "supposed":
        yield "supposed"
    elif clause.tense in TENSES:
        yield str(clause.tense)
    if clause.role == "main" and clause.subjects and (subject := _SUBJECTS.get(parse.tokens[clause.subjects[0]].pos)):
        yield subject


def _punctuation(parse: Parse, tokens: range, words: list[Token], spoken: bool) -> Iterator[str]:
    closing = [token.text for token in parse.tokens[words[-1].i + 1 : tokens.stop] if token.text not in "\"'"]
    if not closing:
        yield "unfinished"
    yield from (_ENDINGS[mark] for mark in closing[:1] if mark in _ENDINGS)
    # Older German prose marks a leap with a dash between two sentences. One that opens speech is a quotation mark.
    if not spoken and any(token.text == "--" for token in parse.tokens[max(0, tokens.start - 1) : words[0].i]):
        yield "dash"
