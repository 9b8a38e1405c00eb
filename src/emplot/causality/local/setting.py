"""Laying a story's cast and speech over its tokens, for retelling."""

from collections.abc import Mapping
from functools import cache

from emplot.language.clause import Clause
from emplot.language.parse import Parse, Token
from emplot.language.retelling import Figure, Quotation, Reference, Setting
from emplot.language.words import word_list, word_rows
from emplot.model.text import Span, within
from emplot.narrative.story import Story

GROUP_REACH = 6  # Sentences that are searched for who "they" or "we" are.


def setting_of(story: Story) -> Setting:
    parse = story.parse
    figures = {c.id: Figure(c.id, _in_sentence(c.name), c.gender) for c in story.characters}
    references: dict[int, Reference] = {}
    # Shorter mentions come last, so that "her" in "her husband" keeps its own figure.
    for mention in sorted(story.mentions, key=lambda mention: mention.start - mention.end):
        reference = Reference(figures[mention.character], mention.kind, parse.covering(mention))
        for number in reference.tokens:
            if mention.kind == "pronoun" or parse.tokens[number].tag not in ("PRP$", "PPOSAT"):
                references[number] = reference
    quotations: dict[int, Quotation] = {}
    for speech in story.speech:
        if speech.kind == "direct":
            quotation = Quotation(figures.get(speech.speaker or ""), figures.get(speech.addressee or ""))
            quotations.update(dict.fromkeys(parse.covering(speech), quotation))
    narrator = next((figures[c.id] for c in story.characters if c.narrator), None)

    @cache
    def group(number: int) -> Figure | None:
        return _group(story, references, quotations, narrator, parse.tokens[number])

    clauses = {clause.head: clause for clause in story.clauses}
    return Setting(parse, clauses, references, quotations, lambda token: group(token.i))


def _in_sentence(name: str) -> str:
    first, _, rest = name.partition(" ")
    return f"{first.lower()} {rest}" if rest and first in ("The", "Der", "Die", "Das") else name


def _group(
    story: Story,
    references: Mapping[int, Reference],
    quotations: Mapping[int, Quotation],
    narrator: Figure | None,
    pronoun: Token,
) -> Figure | None:
    """Who "they" or "we" are: the last subject of several people, or else the only two who have been about."""
    parse = story.parse
    if pronoun.i in quotations:
        return None
    first = parse.sentences[max(0, pronoun.sentence - GROUP_REACH)].start
    we = pronoun.lower in word_list(parse.language, "we")
    if not we:
        for clause in reversed(within(Span(parse.tokens[first].start, pronoun.start), story.clauses)):
            if clause.head not in quotations and clause.subjects and max(clause.subjects) < pronoun.i:
                several = _several(parse, references, clause)
                if several or parse.tokens[clause.subjects[0]].pos == "NOUN" and _is_plural(parse, clause):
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
        return Figure(None, f"{_joining_words(parse)[1]} {parse.content[noun.start : noun.end]}", plural=True)
    return None


def _joining_words(parse: Parse) -> tuple[str, ...]:
    return word_rows(parse.language, "groups")[0]


def _joined(parse: Parse, figures: list[Figure]) -> Figure:
    return Figure(None, f" {_joining_words(parse)[0]} ".join(figure.name for figure in figures), plural=True)
