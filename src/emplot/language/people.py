"""The way from a language's code to the phrases that may refer to someone."""

from collections.abc import Mapping, Sequence, Set

from emplot.language.english import people as english
from emplot.language.german import people as german
from emplot.language.parse import Parse, Token
from emplot.language.phrase import People, Phrase, Relations, Rival, verb_and_subject
from emplot.language.words import word_list
from emplot.model.text import Language

PEOPLE: dict[Language, People] = {"en": english, "de": german}

_BEFORE_ADDRESS = frozenset({",", '"', "'", "!", "?", ".", "--", ":", ";", "o", "oh"})
_AFTER_ADDRESS = frozenset({",", "!", "?", ".", "--", ";", ":", '"', "'", "..."})


def phrases_of(parse: Parse, spoken: Sequence[bool], figures: Mapping[str, str]) -> list[Phrase]:
    """The phrases in order, each with its place in its sentence. `spoken` says which tokens are direct speech."""
    people = PEOPLE[parse.language]
    found: list[Phrase] = []
    for phrase in sorted(people.phrases(parse, spoken, figures), key=lambda phrase: (phrase.first, -phrase.stop)):
        if found and phrase.first < found[-1].stop:
            if phrase.head < found[-1].stop:
                continue
            phrase.first = found[-1].stop
        _place(parse, phrase, people.RELATIONS)
        phrase.spoken = spoken[phrase.head]
        phrase.addressed = phrase.spoken and phrase.kind != "pronoun" and _is_set_off(parse, phrase)
        found.append(phrase)
    return found


def rivals_of(parse: Parse, phrases: Sequence[Phrase]) -> list[Rival]:
    """The nouns and plural pronouns outside the phrases."""
    people = PEOPLE[parse.language]
    taken = {i for phrase in phrases for i in range(phrase.first, phrase.stop)}
    return [
        Rival(token.i, agreement, token.dep in people.RELATIONS.subjects)
        for token in parse.tokens
        if token.pos in ("NOUN", "PROPN", "PRON") and token.i not in taken and (agreement := people.rival(token))
    ]


def tells(parse: Parse, subject: Token) -> bool:
    """Whether the word is the subject of a verb of saying or thinking."""
    verbs, verb = word_list(parse.language, "telling-verbs"), parse.tokens[subject.head]
    return subject.dep in PEOPLE[parse.language].RELATIONS.subjects and (verb.lemma in verbs or verb.lower in verbs)


def _place(parse: Parse, phrase: Phrase, relations: Relations) -> None:
    top = parse.tokens[phrase.head]
    while phrase.first <= top.head < phrase.stop and top.head != top.i:
        top = parse.tokens[top.head]
    before = parse.tokens[max(phrase.first - 1, 0)]
    # In `"No," said Tom` the parser often takes the speaker for an object.
    inverted = before.lower in word_list(parse.language, "telling-verbs") or (
        before.lemma in word_list(parse.language, "telling-verbs") and before.pos == "VERB"
    )
    inverted = inverted and parse.tokens[before.i - 1].text in ('"', "'", ",", "!", "?", "--")
    if phrase.role != "possessor":
        if top.dep in relations.subjects or inverted:
            phrase.role, phrase.speaks = "subject", inverted or tells(parse, top)
        elif top.dep in relations.objects:
            phrase.role = "object"
    if clause := verb_and_subject(parse, top, relations):
        phrase.subject = clause[1].i
        if outer := verb_and_subject(parse, clause[0], relations):
            phrase.outer_subject = outer[1].i


def _is_set_off(parse: Parse, phrase: Phrase) -> bool:
    """Whether the phrase stands by itself, as the name of someone who is spoken to does."""
    tokens, before = parse.tokens, phrase.first - 1
    if phrase.determiner in ("definite", "indefinite") or phrase.stop == len(tokens) or phrase.role == "possessor":
        return False
    while before > max(0, phrase.first - 4) and (tokens[before].pos == "ADJ" or tokens[before].has("Poss=Yes")):
        before -= 1
    return tokens[before].lower in _BEFORE_ADDRESS and tokens[phrase.stop].text in _AFTER_ADDRESS
