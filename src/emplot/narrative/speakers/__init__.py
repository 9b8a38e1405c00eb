"""Who says each speech, and to whom."""

from collections.abc import Sequence
from dataclasses import replace

from emplot.language.parse import Parse
from emplot.model.story import Character, Mention, Speech
from emplot.model.text import place_of, within


def attribute_speakers(
    parse: Parse, speech: Sequence[Speech], characters: Sequence[Character], mentions: Sequence[Mention]
) -> tuple[Speech, ...]:
    """The same speech in the same order, with speakers and addressees where they can be told."""
    direct = [span for span in speech if span.kind == "direct"]
    subjects = sorted(
        (
            mention
            for mention in mentions
            if place_of(mention.start, direct) is None
            and any(parse.tokens[i].dep in ("nsubj", "sb") for i in parse.covering(mention))
        ),
        key=lambda mention: mention.start,
    )
    found: list[Speech] = []
    turns: list[str] = []
    for span in speech:
        paragraph = parse.span(parse.paragraphs[parse.tokens[parse.covering(span)[0]].paragraph])
        near = min(
            within(paragraph, subjects),
            key=lambda mention: max(mention.start - span.end, span.start - mention.end),
            default=None,
        )
        speaker = near.character if near else next(iter(turns[-2:]), None)
        if speaker and span.kind == "direct" and turns[-1:] != [speaker]:
            turns.append(speaker)
        found.append(replace(span, speaker=speaker, addressee=turns[-2] if len(turns) > 1 else None))
    return tuple(found)
