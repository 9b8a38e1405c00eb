"""Laying a story's cast and speech over its tokens, for retelling."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from emplot.language.clause import Clause
from emplot.language.parse import Parse, Token
from emplot.language.retelling import Figure, Quotation, Reference, Setting
from emplot.language.words import word_list, word_rows
from emplot.model.story import teller_at
from emplot.model.text import Span, place_of, within
from emplot.narrative.story import Story

GROUP_REACH = 6  # Sentences that are searched for who "they" or "we" are.
LEAST_CERTAINTY = 0.35  # An event puts no name to a speech or a pronoun that is more doubtful than this.
_DEFINITE = ("the ", "der ", "die ", "das ")


def setting_of(story: Story) -> Setting:
    parse = story.parse
    figures = {c.id: Figure(c.id, _in_sentence(c.name), c.gender) for c in story.characters}
    references: dict[int, Reference] = {}
    # Shorter mentions come last, so that "her" in "her husband" keeps its own figure.
    for reference in sorted(_references(story, figures), key=lambda reference: -len(reference.tokens)):
        for number in reference.tokens:
            if reference.kind == "pronoun" or parse.tokens[number].tag not in ("PRP$", "PPOSAT"):
                references[number] = reference
    quotations: dict[int, Quotation] = {}
    for speech in story.speech:
        if speech.kind == "direct":
            saying, hearing = _sure(speech.speaker_certainty), _sure(speech.addressee_certainty)
            speaker = figures.get(speech.speaker or "") if saying >= LEAST_CERTAINTY else None
            addressee = figures.get(speech.addressee or "") if hearing >= LEAST_CERTAINTY else None
            quotation = Quotation(speaker, addressee, saying, hearing)
            quotations.update(dict.fromkeys(parse.covering(speech), quotation))

    @cache
    def group(number: int) -> Figure | None:
        teller = figures.get(teller_at(parse.tokens[number].start, story.tellings) or "")
        return _group(story, references, quotations, teller, parse.tokens[number])

    clauses = {clause.head: clause for clause in story.clauses}
    return Setting(parse, clauses, references, quotations, lambda token: group(token.i))


def _references(story: Story, figures: Mapping[str, Figure]) -> Iterator[Reference]:
    """A pronoun takes the words by which the narration last called its figure, if the cast may be wrong about those.

    Then "she" after "the Queen" is the Queen, even if the cast took her for someone else.
    """
    parse, called = story.parse, dict(figures)
    subjects = {number for clause in story.clauses for number in clause.subjects}
    spoken = [speech for speech in story.speech if speech.kind == "direct"]
    for mention in story.mentions:
        figure, tokens = figures[mention.character], parse.covering(mention)
        reference = Reference(figure, mention.kind, tokens, _sure(mention.certainty))
        if mention.kind == "pronoun" and reference.certainty < LEAST_CERTAINTY:
            continue
        if place_of(mention.start, spoken) is not None or mention.character == teller_at(mention.start, story.tellings):
            yield reference
        elif mention.kind == "pronoun":
            yield replace(reference, figure=called[mention.character])
        else:
            words = _in_sentence(" ".join(parse.content[mention.start : mention.end].split()))
            plain = mention.kind == "name" or words.startswith(_DEFINITE)
            own = reference.stands_for_itself and plain and not words.isupper() and words not in figure.name
            if not own or not subjects.isdisjoint(tokens):
                called[mention.character] = replace(figure, name=words) if own else figure
            yield reference


def _sure(certainty: float | None) -> float:
    return 1.0 if certainty is None else certainty


def _in_sentence(name: str) -> str:
    first, _, rest = name.partition(" ")
    return f"{first.lower()} {rest}" if rest and f"{first.lower()} " in _DEFINITE else name


def _group(
    story: Story,
    references: Mapping[int, Reference],
    quotations: Mapping[int, Quotation],
    narrator: Figure | None,
    pronoun: Token,
) -> Figure | None:
    """Who "they" or "we" are: the last subject of several people, or else the only two who have been about."""
    parse = story.parse
    first = parse.sentences[max(0, pronoun.sentence - GROUP_REACH)].start
    we = pronoun.lower in word_list(parse.language, "we")
    if quotation := quotations.get(pronoun.i):
        near = {references[i].figure for i in range(first, pronoun.i) if i in references}
        speaker, addressee = quotation.speaker, quotation.addressee
        alone = speaker and addressee and speaker != addressee and near <= {speaker, addressee}
        return _joined(parse, [speaker, addressee]) if we and alone and speaker and addressee else None
    if not we:
        for clause in reversed(within(Span(parse.tokens[first].start, pronoun.start), story.clauses)):
            if clause.head not in quotations and clause.subjects and max(clause.subjects) < pronoun.i:
                several = _several(parse, references, clause)
                if several or (parse.tokens[clause.subjects[0]].pos == "NOUN" and _is_plural(parse, clause)):
                    return several
    about = [references[i].figure for i in range(first, pronoun.i) if i in references and i not in quotations]
    pair = list(dict.fromkeys([narrator, *about] if we and narrator else about))
    plural_nouns = any(
        token.pos == "NOUN" and token.has("Number=Plur")
        for token in parse.tokens[parse.sentences[max(0, pronoun.sentence - 1)].start : pronoun.i]
    )
    if len(pair) != 2 or we != (narrator in pair) or (plural_nouns and not we):
        return None
    return _joined(parse, pair)


def _is_plural(parse: Parse, clause: Clause) -> bool:
    return len(clause.subjects) > 1 or parse.tokens[clause.subjects[0]].has("Number=Plur")


def _several(parse: Parse, references: Mapping[int, Reference], clause: Clause) -> Figure | None:
    if len(clause.subjects) == 2 and all(number in references for number in clause.subjects):
        return _joined(parse, [references[number].figure for number in clause.subjects])
    noun = parse.tokens[clause.subjects[0]]
    if len(clause.subjects) == 1 and _is_plural(parse, clause) and noun.lower in word_list(parse.language, "groups"):
        return Figure(None, f"{_joining_words(parse)[1]} {parse.content[noun.start : noun.end]}", members=(noun.lower,))
    return None


def _joining_words(parse: Parse) -> tuple[str, ...]:
    return word_rows(parse.language, "groups")[0]


def _joined(parse: Parse, figures: list[Figure]) -> Figure:
    names = tuple(figure.name for figure in figures)
    return Figure(None, f" {_joining_words(parse)[0]} ".join(names), members=names)
