"""Wording the local engine's events again for a corrected cast. Which they are, and how they are linked, stays."""

from collections.abc import Sequence
from dataclasses import replace

from emplot.causality.engine import EventMention
from emplot.causality.graph import EngineGraph, event_id
from emplot.causality.local.salience import load_salience_probes
from emplot.causality.local.selection import build_event_mention
from emplot.causality.local.token_index import index_tokens
from emplot.causality.local.wording import word_event
from emplot.causality.passes import LinkSet
from emplot.causality.phrases import stock_phrase
from emplot.language.encoder import WIDTH
from emplot.model.causal import Link, PrunedLink
from emplot.model.text import Span
from emplot.narrative.story import Story


def reword_graph(graph: EngineGraph, story: Story, vouched: Sequence[Span]) -> EngineGraph:
    """The graph with the story's names, speakers and agents, also in the reasons that quote an event.

    A reader has named the person of each `vouched` mention, speech and telling, so that is not doubted.
    """
    if not any(mention.origin == "local" for mention in graph.event_mentions):
        return graph
    token_index, probe = index_tokens(story, vouched), load_salience_probes()["key event"][:WIDTH]
    parse, language = story.parse, story.text.language

    def worded(mention: EventMention) -> EventMention:
        if mention.origin != "local":
            return mention
        wording = word_event(token_index, parse.tokens[parse.covering(mention).start].sentence, probe)
        return (
            build_event_mention(token_index, wording, mention.importance or 0)
            if wording
            else replace(mention, agent=None)
        )

    mentions = tuple(map(worded, graph.event_mentions))
    pairs = enumerate(zip(graph.event_mentions, mentions, strict=True))
    changed = {event_id(index): (old, new) for index, (old, new) in pairs if old.text != new.text}
    quoting = {
        stock_phrase(language, name, event=old.text): stock_phrase(language, name, event=new.text)
        for old, new in changed.values()
        for name in ("through", "replaced")
    }
    # A word that two events shared may have come from a name, such as "the doctor".
    untrue = {
        key: {stock_phrase(language, "thing", word=word) for word in _words(old) - _words(new)}
        for key, (old, new) in changed.items()
    }

    def link(old: Link) -> Link:
        is_untrue = any(old.reason in untrue.get(end, ()) for end in (old.cause, old.effect))
        return replace(old, reason="") if is_untrue else old

    def pruned(old: PrunedLink) -> PrunedLink:
        return replace(old, reason=quoting.get(old.reason, old.reason))

    link_set = LinkSet(tuple(map(link, graph.link_set.links)), tuple(map(pruned, graph.link_set.pruned)))
    return replace(graph, event_mentions=mentions, link_set=link_set)


def _words(mention: EventMention) -> set[str]:
    return set("".join(letter if letter.isalnum() else " " for letter in mention.statement or "").split())
