"""Reading event sentences on their own: what the classifiers and the link scorer know of an event."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from emplot.language import Language
from emplot.language.annotation import annotate
from emplot.language.clause import Clause, clauses_of
from emplot.language.encoder import WIDTH, Encoding, Vectors, unit
from emplot.language.parse import Parse, Token
from emplot.model.text import LanguageCode, within

CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "NUM"})


@dataclass(frozen=True, slots=True)
class EventSentence:
    """An event's sentence, parsed and encoded on its own.

    `verb_state` and `subject_state` are the encoder's vectors of the main verb and its subject. `cues` are lexical
    and grammatical cues, such as `tense=past_perfect` or `class=wish`. `words` holds the lemmas of the content words,
    with their parts of speech in `parts` and their unit vectors in `word_states`. `position` counts the events
    before this one, and `share` is their share of all.
    """

    language: Language
    vector: Vectors
    verb_state: Vectors
    subject_state: Vectors
    cues: frozenset[str]
    verb: str
    subject: str
    words: tuple[str, ...]
    forms: tuple[str, ...]
    parts: tuple[str, ...]
    word_states: Vectors
    position: int
    share: float


def read_sentences(texts: Sequence[str], language: LanguageCode) -> tuple[EventSentence, ...]:
    """Parse and encode the sentences of a chain of events."""
    if not texts:
        return ()
    # One paragraph each. The full stop gives a text of nothing but underscores a token too.
    lines = [" ".join(text.replace("_", " ").replace("\ufeff", " ").split()) or "." for text in texts]
    parse, encoding = annotate("\n\n".join(lines), language, "whole")
    clauses = clauses_of(parse)
    return tuple(
        _event_sentence(parse, encoding, tokens, within(parse.span(tokens), clauses)) for tokens in parse.paragraphs
    )


def word_classes(language: Language) -> Mapping[str, tuple[str, ...]]:
    """The classes of `event-cues.txt` that each word belongs to."""
    return language.words.groups_by_word("event-cues")


def _event_sentence(parse: Parse, encoding: Encoding, indices: range, clauses: Sequence[Clause]) -> EventSentence:
    tokens, states = parse.tokens[indices.start : indices.stop], encoding.states(indices)
    main = min(clauses, key=lambda clause: (clause.role != "main", clause.tense is None, clause.head), default=None)
    subject = parse.tokens[main.subjects[0]] if main and main.subjects else None
    light = parse.language.words.group("stop-words", "links")
    content = [token for token in tokens if token.pos in CONTENT and token.lemma.lower() not in light]

    def state(index: int | None) -> Vectors:
        return np.zeros(WIDTH, np.float32) if index is None else unit(states[index - indices.start])

    return EventSentence(
        language=parse.language,
        vector=unit(encoding.sentences[tokens[0].sentence : tokens[-1].sentence + 1].mean(axis=0)),
        verb_state=state(main.head if main else None),
        subject_state=state(subject.i if subject else None),
        cues=frozenset(_cues(parse, tokens, main, clauses)),
        verb=main.verb if main else "",
        subject=subject.lemma.lower() if subject else "",
        words=tuple(token.lemma.lower() for token in content),
        forms=tuple(token.text for token in content),
        parts=tuple(token.pos for token in content),
        word_states=unit(states[[token.i - indices.start for token in content]]),
        position=tokens[0].paragraph,
        share=tokens[0].paragraph / len(parse.paragraphs),
    )


def _cues(parse: Parse, tokens: list[Token], main: Clause | None, clauses: Sequence[Clause]) -> list[str]:
    classes = word_classes(parse.language)
    cues = [f"has={name}" for token in tokens for name in classes.get(token.lemma.lower(), ())]
    cues += [f"word={token.lower}" for token in tokens if token.pos not in CONTENT]
    if main is None:
        return [*cues, "verbless"]
    verb = parse.tokens[main.head]
    cues += [f"verb={main.verb}", f"lemma={verb.lemma.lower()}", f"tag={verb.tag}", f"form={verb.lower}"]
    cues += [f"tense={main.tense}", f"mood={main.mood}", f"modal={main.modal}", f"role={main.role}"]
    flags = {"negated": main.negated, "passive": main.passive, "object": main.patients, "copula": main.complement}
    cues += [name for name, holds in flags.items() if holds]
    cues += [f"class={name}" for name in classes.get(main.verb, classes.get(verb.lemma.lower(), ()))]
    for child in parse.children(verb):
        cues += [f"with={child.dep}", f"{verb.lemma.lower()}+{child.dep}", f"{child.dep}={child.lemma.lower()}"]
        cues += [f"{verb.tag}+{child.lower}"] if child.pos == "AUX" else []
    for index in main.subjects[:1]:
        subject = parse.tokens[index]
        article = next((word.lower for word in parse.children(subject) if word.pos in ("DET", "PRON")), "")
        cues += [f"subject={subject.lower}", f"subject={subject.tag}", f"subject={subject.tag}+{article}"]
        cues += [f"subject={subject.tag}+{main.tense}"]
    for other in clauses:
        if other is not main:
            cues += [f"also={other.role}+{other.tense}", f"also={other.marker}"]
            cues += [f"also={name}" for name in classes.get(other.verb, ())]
    return cues
