"""Linking many of a user's event lists with a language model. Each takes few requests, so they run side by side."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import product

from emplot.causality.engine import Chain
from emplot.causality.event_lists import EventList
from emplot.causality.graph import build_chain, link_chain
from emplot.causality.llm.batch import write_pending_requests
from emplot.causality.llm.engine import LlmEngine
from emplot.causality.llm.server import Server
from emplot.causality.llm.source import LlmSource
from emplot.causality.llm.store import AnswersMissing
from emplot.model.causal import CausalGraph
from emplot.model.errors import AnswersPending

AHEAD = 2  # Lists for each thread that are read before their turn.

log = logging.getLogger(__name__)


def link_lists(stories: Sequence[EventList], source: LlmSource, *, bonds: bool | None) -> Iterator[CausalGraph]:
    """The graph of each list in turn. Where `bonds` is None they forbid nothing, unless that would mean paying twice.

    With a batch folder, the lists that wait are left out, and at the end `AnswersPending` is raised for them all.
    """
    pending_lines: list[str] = []
    threads = 1 if source.folder else source.concurrency
    server, pool = Server(source), ThreadPoolExecutor(threads)
    running: deque[tuple[str, Future[CausalGraph]]] = deque()

    def finish(leaving: int) -> Iterator[CausalGraph]:
        while len(running) > leaving:
            name, future = running.popleft()
            try:
                graph = future.result()
            except AnswersPending as pending:
                pending_lines.extend(pending.requests)
                continue
            for warning in graph.warnings:
                log.warning("%s: %s", name, warning)
            yield graph

    try:
        for story in stories:
            chain = build_chain(story.events, story.language)  # The parser stays in this thread.
            with_bonds, candidates_only = _options_with_stored_answers(story.id, chain, source, bonds)
            engine = LlmEngine(source, server, candidates_only=candidates_only)
            running.append((story.id, pool.submit(link_chain, chain, engine, bonds=with_bonds)))
            yield from finish(AHEAD * threads)
        yield from finish(0)
    finally:
        server.close()
        pool.shutdown(wait=False, cancel_futures=True)
    write_pending_requests(source, pending_lines)


def _options_with_stored_answers(name: str, chain: Chain, source: LlmSource, bonds: bool | None) -> tuple[bool, bool]:
    """Whether to apply the bonds, and to show only the candidates. The first release did both by default.

    Its options are taken only if the stored answers suffice for them, and not for today's.
    """
    for with_bonds, candidates_only in product((False, True) if bonds is None else (bonds,), (False, True)):
        with suppress(AnswersMissing):
            engine = LlmEngine(replace(source, stored_only=True), candidates_only=candidates_only)
            link_chain(chain, engine, bonds=with_bonds)
            if with_bonds and bonds is None:
                log.info("%s: the stored answers are those of --bonds, and are used (--no-bonds asks anew).", name)
            return with_bonds, candidates_only
    return bool(bonds), False
