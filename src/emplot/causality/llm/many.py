"""Linking many of a user's event lists with a language model. Each takes few requests, so they run side by side."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from emplot.causality.event_lists import EventList
from emplot.causality.graph import chain_of, link_chain
from emplot.causality.llm.batch import settle
from emplot.causality.llm.engine import LlmEngine
from emplot.causality.llm.source import Source
from emplot.model.causal import CausalGraph
from emplot.model.errors import AnswersPending


def link_lists(stories: Sequence[EventList], source: Source, *, bonds: bool) -> Iterator[CausalGraph]:
    """The graph of each list in turn. With a batch folder, all their pending requests are written as one file."""
    waiting: list[str] = []
    pool = ThreadPoolExecutor(1 if source.folder else source.concurrency)
    try:
        # The parser stays in this thread.
        chains = (chain_of(story.events, story.language) for story in stories)
        futures = [pool.submit(link_chain, chain, LlmEngine(source), bonds=bonds) for chain in chains]
        graphs = []
        for story, future in zip(stories, futures, strict=True):
            try:
                graphs.append(future.result())
            except AnswersPending as pending:
                waiting += pending.requests
            else:
                for warning in graphs[-1].warnings:
                    logging.getLogger(__name__).warning("%s: %s", story.id, warning)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    settle(source, waiting)
    return iter(graphs)
