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
from emplot.causality.llm.request import Request, build_request, clipped_line
from emplot.causality.passes import LinkSet
from emplot.model.story import direct_speech, teller_at
from emplot.model.text import index_at, within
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
    """A sentence of the model's, the book's sentence that it rests on, and the corrections in that."""

    text: str
    passage: str
    changes: tuple[ReferenceChange, ...]


def current_ids(model_cast: ModelCast, story: Story) -> dict[str, str]:
    """The id that each of the model's characters has in the story."""
    if story.model_cast is None:
        return {one.id: key for one in model_cast.characters if (key := agent_of(one.name, "", story.characters))}
    current, known = successors(story.model_cast, story.cast), {one.id for one in story.model_cast.characters}
    # A nameless narrator has been merged into the character whom a reader has named as the narrator.
    for telling in model_cast.tellings:
        heir = teller_at(telling.start, [x for x in story.model_cast.tellings if x.level == 1])
        if telling.level == 1 and telling.teller and telling.teller not in known and heir in current:
            current[telling.teller] = current[heir]
    return current


def make_renamer(model_cast: ModelCast, story: Story) -> Callable[[str], str]:
    """A function that puts a reader's names for the model's in a text. A merged character keeps a proper name."""
    current, names = current_ids(model_cast, story), {one.id: one.name for one in story.characters}
    named = {x.character for x in story.model_cast.mentions if x.kind == "name"} if story.model_cast else set(current)
    # A new name for Reed is none for "Mrs. Reed".
    aliases = [alias for one in story.model_cast.characters for alias in one.aliases] if story.model_cast else []
    wanted = {name: name for name in (*aliases, *(one.name for one in model_cast.characters))} | {
        one.name: names[current[one.id]]
        for one in model_cast.characters
        if story.model_cast and one.id in current and (current[one.id] == one.id or one.id not in named)
    }
    return name_replacer(wanted)


def reword_model_graph(book: BookContext, graph: EngineGraph, model_cast: ModelCast, story: Story) -> EngineGraph:
    """The graph with the story's names and ids."""
    rename, current, lines = make_renamer(model_cast, story), current_ids(model_cast, story), {}
    links = [replace(link, reason=rename(link.reason)) for link in graph.link_set.links]
    mentions = [_map_texts(x, rename) if x.origin == "llm" else x for x in graph.event_mentions]
    for index, mention in enumerate(mentions):
        if mention.origin != "llm":
            continue
        changes = tuple(dict.fromkeys(_reference_changes(book, mention, model_cast, story, current)))
        reasons = [link.reason for link in links if event_id(index) in (link.cause, link.effect)]
        for text in filter(None, (mention.text, mention.statement, *reasons)):
            if due := tuple(change for change in changes if _has_name(text, change.wrong)):
                sentence = excerpts.sentence_at(book.parse, mention.start)
                passage = clipped_line(
                    excerpts.text_of_sentences(book.parse, range(sentence, sentence + 1)), LONGEST_PASSAGE
                )
                lines[text] = SentenceToReword(text, passage, due)
    reworded = _ask_to_reword(book, list(lines.values()))

    def final(mention: EventMention) -> EventMention:
        if mention.origin != "llm":
            return mention
        new = _map_texts(mention, lambda text: reworded.get(text, text))
        agent = current.get(mention.agent or "")
        return replace(new, agent=agent if new.text == mention.text else _agent_after_rewording(new, agent, story))

    link_set = LinkSet(
        tuple(replace(link, reason=reworded.get(link.reason, link.reason)) for link in links),
        tuple(replace(link, reason=rename(link.reason)) for link in graph.link_set.pruned),
    )
    return replace(graph, event_mentions=tuple(map(final, mentions)), link_set=link_set)


def _agent_after_rewording(mention: EventMention, former: str | None, story: Story) -> str | None:
    """Whoever opens the strict sentence, or else the former agent if the event still names them."""
    still_named = (one.id for one in story.characters if one.id == former and _has_name(mention.text, one.name))
    return agent_of("", mention.statement or mention.text, story.characters) or next(still_named, None)


def _map_texts(mention: EventMention, reword: Callable[[str], str]) -> EventMention:
    return replace(
        mention,
        text=reword(mention.text),
        statement=mention.statement and reword(mention.statement),
        episode=mention.episode and reword(mention.episode),
        not_chosen=mention.not_chosen and reword(mention.not_chosen),
    )


def _has_name(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name.split()[-1])}", text, re.IGNORECASE))


def _reference_changes(
    book: BookContext, mention: EventMention, model_cast: ModelCast, story: Story, current: Mapping[str, str]
) -> Iterator[ReferenceChange]:
    """Where a reader has put another person for the model's, in the sentence that tells the event."""
    if (before := story.model_cast) is None:
        return
    names, parse = {one.id: one.name for one in story.characters}, book.parse
    sentence = parse.span(parse.sentences[excerpts.sentence_at(parse, mention.start)])
    characters_at = {x.start: x.character for x in within(sentence, story.mentions)}
    stated = {x.start for x in within(sentence, story.mentions) if x.certainty is None}
    pairs = [
        (book.words(x), x.character, characters_at[x.start])
        for x in within(sentence, before.mentions)
        if x.start in stated
    ]
    # Without the narrator whom a reader has named.
    by_model = replace(before, tellings=model_cast.tellings or before.tellings)
    pairs.append(("", _speaker_or_teller(by_model, mention.start), _speaker_or_teller(story.cast, mention.start)))
    for words, old, new in pairs:
        if old in current and current[old] != new:
            yield ReferenceChange(words, names[current[old]], names.get(new, ""))


def _speaker_or_teller(cast: Cast, offset: int) -> str:
    """The id of whoever speaks or tells there, or "" for nobody."""
    spoken = direct_speech(cast.dialogue)
    row = index_at(offset, spoken)
    return (teller_at(offset, cast.tellings) if row is None else spoken[row].speaker) or ""


def _ask_to_reword(book: BookContext, lines: Sequence[SentenceToReword]) -> dict[str, str]:
    def build(part: Sequence[SentenceToReword]) -> Request:
        return build_request("reword", RewordingAnswer, language=book.text.language, lines=part)

    def read(part: Sequence[SentenceToReword], answer: RewordingAnswer) -> dict[str, str]:
        return {part[x.number - 1].text: as_sentence(x.line) for x in answer.lines if 1 <= x.number <= len(part)}

    reworded: dict[str, str] = {}
    for result in book.runner.ask(excerpts.batches(lines, book.runner.room // LINE_ROOM), build, read, excerpts.halves):
        reworded |= {old: new for old, new in (result.answer or {}).items() if new}
        if left := [line.text for line in result.part if line.text not in reworded]:
            failure = result.failure or "the model skipped them"
            book.warn(f"{len(left)} sentences may not follow your corrections ({failure}). The first: “{left[0]}”")
    return reworded
