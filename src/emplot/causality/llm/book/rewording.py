"""Carrying a reader's corrections of the cast into the model's sentences. The graph itself stays as it is.

A new name is put in without a request. Only the sentences that rest on a passage in which another person is now
meant are sent to the model again.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from msgspec import Struct

from emplot.causality.engine import EventMention
from emplot.causality.graph import EngineGraph, event_id
from emplot.causality.llm import excerpts
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.grounding import agent_of
from emplot.causality.llm.book.wording import as_sentence, name_replacer
from emplot.causality.llm.request import Request, build_request, one_line
from emplot.causality.passes import LinkSet
from emplot.model.story import direct_speech, teller_at
from emplot.model.text import place_of, within
from emplot.narrative.corrections.model_cast import ModelCast, successors
from emplot.narrative.story import Cast, Story

LINE_ROOM, LONGEST_PASSAGE = 900, 400  # Characters.


class Reworded(Struct):
    number: int
    line: str


class RewordingAnswer(Struct):
    lines: list[Reworded]


@dataclass(frozen=True, slots=True)
class ReferenceChange:
    """The `words` mean someone else. Without words, it is the speaker or teller who has changed."""

    words: str
    wrong: str
    right: str


@dataclass(frozen=True, slots=True)
class SentenceToReword:
    text: str
    passage: str
    changes: tuple[ReferenceChange, ...]


def current_ids(said: ModelCast, story: Story) -> dict[str, str]:
    """The id that each of the model's characters has in the story."""
    if story.model_cast is None:
        return {one.id: key for one in said.characters if (key := agent_of(one.name, "", story.characters))}
    now, known = successors(story.model_cast, story.cast), {one.id for one in story.model_cast.characters}
    # A nameless narrator has been merged into the character whom a reader has named as the narrator.
    for telling in said.tellings:
        heir = teller_at(telling.start, [x for x in story.model_cast.tellings if x.level == 1])
        if telling.level == 1 and telling.teller and telling.teller not in known and heir in now:
            now[telling.teller] = now[heir]
    return now


def make_renamer(said: ModelCast, story: Story) -> Callable[[str], str]:
    """Puts a reader's names for the model's. Someone who was merged keeps a proper name, as that is still right."""
    now, names = current_ids(said, story), {one.id: one.name for one in story.characters}
    named = {x.character for x in story.model_cast.mentions if x.kind == "name"} if story.model_cast else set(now)
    # A new name for Reed is none for "Mrs. Reed".
    aliases = [alias for one in story.model_cast.characters for alias in one.aliases] if story.model_cast else []
    wanted = {name: name for name in (*aliases, *(one.name for one in said.characters))} | {
        one.name: names[now[one.id]]
        for one in said.characters
        if story.model_cast and one.id in now and (now[one.id] == one.id or one.id not in named)
    }
    return name_replacer(wanted)


def reword_graph(book: BookContext, graph: EngineGraph, said: ModelCast, story: Story) -> EngineGraph:
    """The graph with the story's names and ids."""
    rename, now, lines = make_renamer(said, story), current_ids(said, story), {}
    links = [replace(link, reason=rename(link.reason)) for link in graph.link_set.links]
    tellings = [_with_words(x, rename) if x.origin == "llm" else x for x in graph.event_mentions]
    for index, telling in enumerate(tellings):
        changes = tuple(dict.fromkeys(_changes(book, telling, said, story, now))) if telling.origin == "llm" else ()
        reasons = [link.reason for link in links if event_id(index) in (link.cause, link.effect)]
        for text in filter(None, (telling.text, telling.statement, *reasons)):
            if due := tuple(change for change in changes if _names(text, change.wrong)):
                sentence = excerpts.sentence_at(book.parse, telling.start)
                passage = one_line(
                    excerpts.text_of_sentences(book.parse, range(sentence, sentence + 1)), LONGEST_PASSAGE
                )
                lines[text] = SentenceToReword(text, passage, due)
    reworded = _reworded(book, list(lines.values()))

    def final(telling: EventMention) -> EventMention:
        if telling.origin != "llm":
            return telling
        new = _with_words(telling, lambda text: reworded.get(text, text))
        agent = now.get(telling.agent or "")
        return replace(new, agent=agent if new.text == telling.text else _agent_after_rewording(new, agent, story))

    link_set = LinkSet(
        tuple(replace(link, reason=reworded.get(link.reason, link.reason)) for link in links),
        tuple(replace(link, reason=rename(link.reason)) for link in graph.link_set.pruned),
    )
    return replace(graph, event_mentions=tuple(map(final, tellings)), link_set=link_set)


def _agent_after_rewording(telling: EventMention, former: str | None, story: Story) -> str | None:
    """Whoever opens the strict sentence, or else the former agent if the event still names them."""
    still_named = (one.id for one in story.characters if one.id == former and _names(telling.text, one.name))
    return agent_of("", telling.statement or telling.text, story.characters) or next(still_named, None)


def _with_words(telling: EventMention, reword: Callable[[str], str]) -> EventMention:
    return replace(
        telling,
        text=reword(telling.text),
        statement=telling.statement and reword(telling.statement),
        episode=telling.episode and reword(telling.episode),
        not_chosen=telling.not_chosen and reword(telling.not_chosen),
    )


def _names(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name.split()[-1])}", text, re.IGNORECASE))


def _changes(
    book: BookContext, telling: EventMention, said: ModelCast, story: Story, now: Mapping[str, str]
) -> Iterator[ReferenceChange]:
    """Where a reader has put another person for the model's, in the sentence that tells the event."""
    if (before := story.model_cast) is None:
        return
    names, parse = {one.id: one.name for one in story.characters}, book.parse
    sentence = parse.span(parse.sentences[excerpts.sentence_at(parse, telling.start)])
    meant = {mention.start: mention.character for mention in within(sentence, story.mentions)}
    stated = {mention.start for mention in within(sentence, story.mentions) if mention.certainty is None}
    pairs = [
        (book.words(x), x.character, meant[x.start]) for x in within(sentence, before.mentions) if x.start in stated
    ]
    as_said = replace(
        before, tellings=said.tellings or before.tellings
    )  # Without the narrator whom a reader has named.
    pairs.append(("", _voice(as_said, telling.start), _voice(story.cast, telling.start)))
    for words, old, new in pairs:
        if old in now and now[old] != new:
            yield ReferenceChange(words, names[now[old]], names.get(new, ""))


def _voice(cast: Cast, offset: int) -> str:
    """The id of whoever speaks or tells there, or "" for nobody."""
    spoken = direct_speech(cast.dialogue)
    row = place_of(offset, spoken)
    return (teller_at(offset, cast.tellings) if row is None else spoken[row].speaker) or ""


def _reworded(book: BookContext, lines: Sequence[SentenceToReword]) -> dict[str, str]:
    def write(part: Sequence[SentenceToReword]) -> Request:
        return build_request("reword", RewordingAnswer, language=book.text.language, lines=part)

    def read(part: Sequence[SentenceToReword], answer: RewordingAnswer) -> dict[str, str]:
        return {part[x.number - 1].text: as_sentence(x.line) for x in answer.lines if 1 <= x.number <= len(part)}

    reworded: dict[str, str] = {}
    for outcome in book.runner.ask(
        excerpts.batches(lines, book.runner.room // LINE_ROOM), write, read, excerpts.halves
    ):
        reworded |= {old: new for old, new in (outcome.answer or {}).items() if new}
        if left := [line.text for line in outcome.part if line.text not in reworded]:
            trouble = outcome.trouble or "the model skipped them"
            book.warn(f"{len(left)} sentences may not follow your corrections ({trouble}). The first: “{left[0]}”")
    return reworded
