"""Labelled passages as the events that emplot makes of them today."""

from collections.abc import Sequence

from emplot.causality.engine import Chain
from emplot.causality.graph import build_story_chain
from emplot.causality.local.salience import load_salience_probes
from emplot.causality.local.selection import build_event_mention
from emplot.causality.local.token_index import TokenIndex, index_tokens
from emplot.causality.local.wording import EventWording, word_event
from emplot.language.encoder import WIDTH
from emplot.model.text import Span
from emplot.narrative.story import Story
from evaluation.datasets.matching import Coverage, match_spans


def sentence_spans(story: Story) -> list[Span]:
    return [story.parse.span(sentence) for sentence in story.parse.sentences]


def word_passages(tokens: TokenIndex, spans: Sequence[Sequence[int]]) -> tuple[list[EventWording], dict[int, int]]:
    """Words the sentence at each pair of offsets as an event.

    Gives the events in the order told, and for the index of each span that of its event. Spans in one sentence share
    an event, and a span in a sentence without words has none.
    """
    probe = load_salience_probes()["key event"][:WIDTH]
    sentence_of = match_spans([Span(*span) for span in spans], sentence_spans(tokens.story))
    sentences = sorted(set(sentence_of.values()))
    wordings = {sentence: wording for sentence in sentences if (wording := word_event(tokens, sentence, probe))}
    event_of = {sentence: index for index, sentence in enumerate(wordings)}
    events = {span: event_of[sentence] for span, sentence in sentence_of.items() if sentence in event_of}
    return list(wordings.values()), events


def chain_at(story: Story, spans: Sequence[Sequence[int]], coverage: Coverage) -> tuple[Chain, dict[int, int]]:
    """The events of `word_passages` as a chain, and for the index of each span that of its event."""
    tokens = index_tokens(story)
    wordings, event_of = word_passages(tokens, spans)
    coverage.count("linked events", len(spans), len(event_of))
    return build_story_chain([build_event_mention(tokens, wording, 1.0) for wording in wordings], story), event_of
