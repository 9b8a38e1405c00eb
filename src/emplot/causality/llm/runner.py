"""Sending many requests at once, and handling a bad reply: ask again, ask in halves, or give up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from emplot.causality.llm.batch import Batch, pending_error
from emplot.causality.llm.request import MalformedAnswer, Reply, Request, clipped_line, decode_answer, render_fragment
from emplot.causality.llm.server import Server
from emplot.causality.llm.source import LlmSource
from emplot.causality.llm.store import stored_replies
from emplot.model.errors import AnswersPending

P = TypeVar("P")
T = TypeVar("T")

SPARE_ROUNDS = 3  # A book takes at most eight rounds of a batch if all goes well, and may take eleven.
# After how many earlier attempts we still try again. A request that is too long costs nothing.
MOST_RETRIES = {"complete": 1, "refused": 1, "failed": 1, "cut_off": 2, "too_long": 4}
LONGEST_PROBLEM = 160


@dataclass(frozen=True, slots=True)
class PartResult(Generic[P, T]):
    """The answer about one part of the work, or else None and the cause of the `failure`."""

    part: P
    answer: T | None
    failure: str = ""


@dataclass(frozen=True, slots=True)
class _Attempt(Generic[P]):
    position: tuple[int, ...]
    part: P
    problem: str = ""


class RequestRunner:
    """Runs the requests about one book in waves, each of which is one round of a batch. Books may share a `server`."""

    def __init__(self, source: LlmSource, server: Server | None = None) -> None:
        self.source, self.room = source, source.room
        self._replies: Callable[[Sequence[Request]], list[Reply]] = partial(stored_replies, source)
        if not source.stored_only:
            self._replies = (Batch(source, source.folder) if source.folder else server or Server(source)).replies
        self._spare_rounds = SPARE_ROUNDS if source.folder else float("inf")

    def ask(
        self,
        parts: Sequence[P],
        build: Callable[[P], Request],
        read: Callable[[P, Any], T],
        halve: Callable[[P], Sequence[P]] = lambda part: (),
    ) -> list[PartResult[P, T]]:
        """A result for each part, or for each piece that `halve` had to cut it into, in order.

        `build` makes a part's request. `read` gets an answer of the request's shape, and may still raise
        `MalformedAnswer`.
        """
        wave = [_Attempt((index,), part) for index, part in enumerate(parts)]
        results: dict[tuple[int, ...], PartResult[P, T]] = {}
        attempt = 0
        while wave:
            requests = [_with_retry_note(build(current.part), attempt, current.problem) for current in wave]
            following: list[_Attempt[P]] = []
            for current, request, reply in zip(wave, requests, self._replies(requests), strict=True):
                problem = ""
                try:
                    if reply.ending == "complete":
                        results[current.position] = PartResult(
                            current.part, read(current.part, decode_answer(reply.text, request.shape))
                        )
                        continue
                except MalformedAnswer as error:
                    problem = clipped_line(str(error), LONGEST_PROBLEM)
                pieces = [] if problem else halve(current.part)
                hopeless = reply.ending == "too_long" and not pieces
                if hopeless or attempt >= MOST_RETRIES[reply.ending] or not self._spare_rounds:
                    results[current.position] = PartResult(current.part, None, _describe_failure(reply, problem))
                else:
                    problem = problem or ("it ran on for too long" if reply.ending == "cut_off" and not pieces else "")
                    following += [
                        _Attempt((*current.position, i), x, problem) for i, x in enumerate(pieces or [current.part])
                    ]
            wave, attempt = following, attempt + 1
            self._spare_rounds -= bool(wave)
        return [results[position] for position in sorted(results)]


def ask_together(first: Callable[[], P], second: Callable[[], T]) -> tuple[P, T]:
    """The results of two steps that do not depend on each other. In a batch they share their rounds."""
    try:
        result = first()
    except AnswersPending as waiting:
        try:
            second()
        except AnswersPending as also:
            raise pending_error(waiting.requests + also.requests) from None
        raise
    return result, second()


def _with_retry_note(request: Request, attempt: int, problem: str) -> Request:
    note = f"\n\n{render_fragment('again', problem=problem)}" if problem else ""
    return replace(request, material=request.material + note, attempt=attempt)


def _describe_failure(reply: Reply, problem: str) -> str:
    return {
        "complete": f"the model's answer could not be used: {problem}",
        "cut_off": "the model's answer was cut off",
        "refused": "the model refused",
        "too_long": "the request does not fit the model's context; EMPLOT_LLM_CONTEXT tells emplot its size",
        "failed": f"the server failed: {reply.text}",
    }[reply.ending]
