"""Putting many questions at once, and what is done about a bad reply: ask again, ask in halves, or give up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from emplot.causality.llm.batch import Batch, pending_error
from emplot.causality.llm.request import MalformedAnswer, Reply, Request, decode_answer, one_line, render_fragment
from emplot.causality.llm.server import Server
from emplot.causality.llm.source import LlmSource
from emplot.causality.llm.store import stored_replies
from emplot.model.errors import AnswersPending

P = TypeVar("P")
T = TypeVar("T")

SPARE_ROUNDS = 3  # A book takes at most eight rounds of a batch if all goes well, and may take eleven.
# After how many earlier attempts we still try again. A request that is too long costs nothing.
MOST_RETRIES = {"complete": 1, "refused": 1, "failed": 1, "cut_off": 2, "too_long": 4}
LONGEST_FAULT = 160


@dataclass(frozen=True, slots=True)
class PartResult(Generic[P, T]):
    """The answer about one part of the work, or else the trouble that prevented it."""

    part: P
    answer: T | None
    trouble: str = ""


@dataclass(frozen=True, slots=True)
class _Try(Generic[P]):
    place: tuple[int, ...]
    part: P
    fault: str = ""


class RequestRunner:
    """The questions about one book. Each wave of them is one round of a batch. Books may share a `server`."""

    def __init__(self, source: LlmSource, server: Server | None = None) -> None:
        self.source, self.room = source, source.room
        self._replies: Callable[[Sequence[Request]], list[Reply]] = partial(stored_replies, source)
        if not source.stored_only:
            self._replies = (Batch(source, source.folder) if source.folder else server or Server(source)).replies
        self._spare_rounds = SPARE_ROUNDS if source.folder else float("inf")

    def ask(
        self,
        parts: Sequence[P],
        write: Callable[[P], Request],
        read: Callable[[P, Any], T],
        halve: Callable[[P], Sequence[P]] = lambda part: (),
    ) -> list[PartResult[P, T]]:
        """An outcome for each part, or for each piece that it had to be cut into, in order.

        `read` gets an answer of the request's shape, and may still find it `MalformedAnswer`.
        """
        wave = [_Try((place,), part) for place, part in enumerate(parts)]
        outcomes: dict[tuple[int, ...], PartResult[P, T]] = {}
        attempt = 0
        while wave:
            requests = [_again(write(one.part), attempt, one.fault) for one in wave]
            following: list[_Try[P]] = []
            for one, request, reply in zip(wave, requests, self._replies(requests), strict=True):
                fault = ""
                try:
                    if reply.ending == "complete":
                        outcomes[one.place] = PartResult(
                            one.part, read(one.part, decode_answer(reply.text, request.shape))
                        )
                        continue
                except MalformedAnswer as error:
                    fault = one_line(str(error), LONGEST_FAULT)
                pieces = [] if fault else halve(one.part)
                hopeless = reply.ending == "too_long" and not pieces
                if hopeless or attempt >= MOST_RETRIES[reply.ending] or not self._spare_rounds:
                    outcomes[one.place] = PartResult(one.part, None, _trouble(reply, fault))
                else:
                    fault = fault or ("it ran on for too long" if reply.ending == "cut_off" and not pieces else "")
                    following += [_Try((*one.place, i), x, fault) for i, x in enumerate(pieces or [one.part])]
            wave, attempt = following, attempt + 1
            self._spare_rounds -= bool(wave)
        return [outcomes[place] for place in sorted(outcomes)]


def ask_together(first: Callable[[], P], second: Callable[[], T]) -> tuple[P, T]:
    """The results of two inquiries that do not depend on each other. In a batch they share their rounds."""
    try:
        result = first()
    except AnswersPending as waiting:
        try:
            second()
        except AnswersPending as also:
            raise pending_error(waiting.requests + also.requests) from None
        raise
    return result, second()


def _again(request: Request, attempt: int, fault: str) -> Request:
    note = f"\n\n{render_fragment('again', fault=fault)}" if fault else ""
    return replace(request, material=request.material + note, attempt=attempt)


def _trouble(reply: Reply, fault: str) -> str:
    return {
        "complete": f"the model's answer could not be used: {fault}",
        "cut_off": "the model's answer was cut off",
        "refused": "the model refused",
        "too_long": "the request does not fit the model's context; EMPLOT_LLM_CONTEXT tells emplot its size",
        "failed": f"the server failed: {reply.text}",
    }[reply.ending]
