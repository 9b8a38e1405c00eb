"""Who is who: the characters of a story and the words that refer to them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from emplot.language.encoder import Encoding
from emplot.language.parse import Parse
from emplot.language.phrase import Phrase, pronouns
from emplot.model import progress
from emplot.model.story import Character, Mention, Speech
from emplot.model.text import Text, place_of
from emplot.narrative.cast.corrections import corrected
from emplot.narrative.cast.dialogue import dialogue_mentions
from emplot.narrative.cast.figure import Figure
from emplot.narrative.cast.file import Corrections
from emplot.narrative.cast.page import Page, page_of
from emplot.narrative.cast.ranker import Models, trained
from emplot.narrative.cast.reading import figures_of
from emplot.narrative.cast.rereading import reread
from emplot.narrative.cast.roster import Member, roster_of
from emplot.narrative.memory import remembered
from emplot.narrative.speakers import attribute_speakers
from emplot.narrative.story import Cast
from emplot.storage.cache import Arrays

__all__ = ["Corrections", "corrected_cast", "find_cast"]

_STAGE = "Finding the cast"


def find_cast(
    text: Text,
    parse: Parse,
    encoding: Encoding,
    speech: Sequence[Speech],
    *,
    narrator: str | None = None,
    corrections: Corrections | None = None,
) -> Cast:
    """The characters, their mentions, and the speech with its speakers. `narrator` names the one who says "I"."""
    progress.report(_STAGE, 0, 3)
    narrator = " ".join((narrator or "").split()) or None
    quotes = [tokens for span in speech if span.kind == "direct" and (tokens := parse.covering(span))]
    models = trained()
    page = page_of(parse, encoding, quotes, models.probes)
    progress.report(_STAGE, 1, 3)
    figures = _figures(text, page, models, narrator)
    members = roster_of(parse, figures, narrator)
    if corrections:
        members, shaken = corrected(parse, members, corrections, page.phrases)
        members = reread(page, members, figures, shaken, models.referring)
    progress.report(_STAGE, 2, 3)
    characters, mentions = [member.character for member in members], _mentions(parse, members)
    speech = attribute_speakers(parse, speech, characters, mentions)
    cast = _ordered(characters, [*mentions, *dialogue_mentions(parse, page.phrases, speech)], speech)
    progress.report(_STAGE, 3, 3)
    return cast


def _figures(text: Text, page: Page, models: Models, narrator: str | None) -> list[Figure]:
    """Most of the time goes to the ranker's answers, so those are kept for a rerun."""
    fresh: list[list[Figure]] = []

    def read() -> Arrays:
        answers: list[float] = []
        fresh.append(figures_of(page, models, narrator, answers))
        return {"answers": np.array(answers)}

    quotes = [turn.tokens for turn in page.turns]
    answers = remembered("referring", text, read, narrator is None, quotes)["answers"]
    return fresh[0] if fresh else figures_of(page, models, narrator, answers.tolist())


def corrected_cast(parse: Parse, cast: Cast, corrections: Corrections) -> Cast:
    """A cast that another program found, with a reader's corrections. Its pronouns are not read again."""
    direct = [span for span in cast.speech if span.kind == "direct"]
    members = {character.id: Member(character, []) for character in cast.characters}
    owners: dict[Phrase, str] = {}
    for mention in cast.mentions:
        if tokens := parse.covering(mention):
            form = " ".join(parse.content[mention.start : mention.end].split())
            phrase = Phrase(kind=mention.kind, first=tokens.start, stop=tokens.stop, head=tokens[-1], form=form)
            phrase.person = pronouns(parse.language).get(form.lower(), (3,))[0]
            phrase.spoken = place_of(mention.start, direct) is not None
            members[mention.character].phrases.append(phrase)
            owners[phrase] = mention.character
    kept, _ = corrected(parse, list(members.values()), corrections, list(owners))
    moves = Counter((owners.get(phrase), member.character.id) for member in kept for phrase in member.phrases)
    heirs = {old: new for (old, new), _ in reversed(moves.most_common()) if old}
    speech = [
        replace(x, speaker=heirs.get(x.speaker or ""), addressee=heirs.get(x.addressee or "")) for x in cast.speech
    ]
    return _ordered([member.character for member in kept], _mentions(parse, kept), speech)


def _mentions(parse: Parse, members: Iterable[Member]) -> list[Mention]:
    tokens = parse.tokens
    mentions = (
        Mention(
            tokens[phrase.first].start, tokens[phrase.stop - 1].end, member.character.id, phrase.kind, phrase.certainty
        )
        for member in members
        for phrase in member.phrases
    )
    return sorted(mentions, key=lambda mention: mention.start)


def _ordered(characters: Iterable[Character], mentions: Sequence[Mention], speech: Sequence[Speech]) -> Cast:
    counts = Counter(mention.character for mention in mentions)
    return Cast(
        tuple(sorted(characters, key=lambda character: -counts[character.id])),
        tuple(sorted(mentions, key=lambda mention: mention.start)),
        tuple(speech),
    )
