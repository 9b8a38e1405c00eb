"""The book's own words for when a scene is, and for the time since the scene before.

They are looked for in the narration of a scene's first sentences. `world/time-phrases.txt` has a language's patterns.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache

from emplot.language import Language
from emplot.language.clause import Clause
from emplot.language.parse import Parse, Token
from emplot.model.story import Scene
from emplot.model.text import Span
from emplot.narrative.story import Story

# In the training novels, a time that is stated later than this mostly dates a part of the scene, or something else.
_OPENING_SENTENCES = 2
_OPENING_TOKENS = 90
_FRONTED = 3  # Tokens before a phrase that still stands at the front: "It was on", "Es war an".


def with_stated_times(story: Story) -> Story:
    """The story with each scene's `time` and `gap`, where its narration opens with one. The first scene has no gap."""
    clauses = {clause.head: clause for clause in story.clauses}
    scenes = []
    for index, scene in enumerate(story.scenes):
        stated: dict[str, str] = {}
        for sentence in _opening(story.parse, scene):
            for kind, words in _stated_in(story, sentence, clauses):
                stated.setdefault(kind, words)
        scenes.append(replace(scene, time=stated.get("time"), gap=stated.get("gap") if index else None))
    return replace(story, scenes=tuple(scenes))


def _opening(parse: Parse, scene: Scene) -> Iterator[range]:
    """The scene's first sentences. One without a verb, such as a heading or a date line, is not counted."""
    tokens, counted = parse.covering(scene), 0
    for index in sorted({token.sentence for token in parse.tokens[tokens.start : tokens.stop][:_OPENING_TOKENS]}):
        sentence = parse.sentences[index]
        yield sentence
        counted += any(parse.tokens[i].pos in ("VERB", "AUX") for i in sentence)
        if counted == _OPENING_SENTENCES:
            return


def _stated_in(story: Story, sentence: range, clauses: Mapping[int, Clause]) -> Iterator[tuple[str, str]]:
    """The kind and the words of each phrase that dates the sentence. Of two that overlap, the longer counts."""
    parse, extent = story.parse, story.parse.span(sentence)
    matches = [
        (kind, Span(*match.span()))
        for kind, pattern in _patterns(parse.language)
        for match in pattern.finditer(parse.content, extent.start, extent.end)
    ]
    reached = extent.start
    for kind, span in sorted(matches, key=lambda match: (match[1].start, -match[1].end)):
        if span.start >= reached:
            reached, tokens = span.end, parse.covering(span)
            if _dates_the_scene(story, kind, tokens, sentence, clauses):
                yield "time" if kind == "time" else "gap", _as_phrase(parse, span, tokens)


def _dates_the_scene(story: Story, kind: str, phrase: range, sentence: range, clauses: Mapping[int, Clause]) -> bool:
    parse, narration, groups = story.parse, story.narration, _groups(story.parse.language)
    if narration.spoken[phrase.start] or narration.relayed[phrase.start] or narration.listening[phrase.start]:
        return False
    before = [token for token in parse.tokens[sentence.start : phrase.start] if token.text[0].isalnum()]
    following = parse.tokens[phrase.stop : phrase.stop + 1]
    if phrase.start > sentence.start and parse.tokens[phrase.start - 1].lower in groups["BOUND"] and len(before) > 1:
        return False
    if any(
        token.tag in parse.language.labels.word_joint_tags or token.lower in groups["CONTINUES"] for token in following
    ):
        return False
    last = parse.tokens[phrase[-1]]
    if last.pos in ("ADP", "SCONJ") and following and following[0].text[0].isalnum():
        return False  # "An hour after dawn".
    if any(parse.tokens[i].lower in groups["UNDATED"] and not narration.spoken[i] for i in sentence):
        return False
    if kind == "elapsed":
        return len(before) <= _FRONTED
    above = [x for x in parse.ancestors(last) if x.i not in phrase]
    clause = next((clauses[x.i] for x in above if x.i in clauses), None)
    if clause is None:
        return not before
    if before and _describes_a_noun(above):
        return False
    fronted = len(before) <= _FRONTED
    states_a_fact = parse.tokens[clause.head].pos == "AUX" and not fronted  # "High tide was at six o'clock."
    return _happens_then(clause, fronted) and not states_a_fact and clause.verb not in groups["PLANNING"]


def _describes_a_noun(above: list[Token]) -> bool:
    """As in "the walk on Sunday"."""
    return next((token.pos for token in above if token.pos != "ADP"), "") in ("NOUN", "PROPN")


def _happens_then(clause: Clause, fronted: bool) -> bool:
    """Whether the clause tells of the scene's present. A subordinate one does only at the sentence's front."""
    in_place = clause.role == "main" or (clause.role == "adverbial" and fronted)
    return in_place and clause.asserted and not clause.past_perfect and (fronted or not clause.negated)


def _as_phrase(parse: Parse, span: Span, tokens: range) -> str:
    """On one line, and without the capital that only the beginning of a sentence gave it."""
    words = " ".join(parse.content[span.start : span.end].split())
    first, space, rest = words.partition(" ")
    is_noun = (
        parse.tokens[tokens.start].pos in ("NOUN", "PROPN") and first.lower() not in _groups(parse.language)["NEXT"]
    )
    return (first if is_noun else first.lower()) + space + rest


def _groups(language: Language) -> Mapping[str, frozenset[str]]:
    return language.words.groups("world/time-words")


@cache
def _patterns(language: Language) -> list[tuple[str, re.Pattern[str]]]:
    """Each line of `world/time-phrases.txt` as its kind and a regular expression."""
    groups = {name: _any_of(map(_literal, words)) for name, words in _groups(language).items()}
    groups |= {"DIGITS": r"\d{1,4}" + groups["DIGITS-ENDING"] + "?", "WORD": r"[^\W\d]+,?"}

    def element(written: str) -> str:
        compounds = (option.split("+") for option in written.removesuffix("?").split("|"))
        options = _any_of("".join(groups.get(part) or _literal(part) for part in parts) for parts in compounds)
        return rf"(?:\s*{options}(?!\w))" + "?" * written.endswith("?")

    return [
        (kind, re.compile(r"(?<![\w-])(?=\w)" + "".join(map(element, elements)), re.IGNORECASE))
        for kind, *elements in language.words.rows("world/time-phrases")
    ]


def _literal(words: str) -> str:
    return r"\s+".join(map(re.escape, words.split())).replace("'", "['’]")


def _any_of(options: Iterable[str]) -> str:
    """The longest first, so that "a few" is not cut short by "a"."""
    return f"(?:{'|'.join(sorted(options, key=lambda option: (-len(option), option)))})"
