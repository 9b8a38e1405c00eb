"""Asking a live server: side by side up to a limit, patient with a busy one, and never paying twice."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any, cast

from filelock import FileLock, Timeout
from msgspec import Struct
from tenacity import RetryCallState, Retrying, retry_if_result, sleep_using_event, wait_exponential

from emplot.causality.llm import clients
from emplot.causality.llm.api_errors import OVERLOAD_STATUSES, ApiError, redact_message
from emplot.causality.llm.notice import current_notice
from emplot.causality.llm.request import Reply, Request, build_request
from emplot.causality.llm.source import ADDRESS_VARIABLES, KEY_VARIABLES, LlmSource, check_ready
from emplot.causality.llm.store import load_reply, save_reply, store_folder
from emplot.model.errors import ModelError, OutputError
from emplot.model.progress import report

FIRST_PAUSE = 1.0  # Seconds. Each is twice the one before.
OVERLOAD_RETRIES = 6  # Their pauses together outlast a limit that is counted by the minute.
LONGEST_PAUSE = 120.0
ERROR_RETRIES = 2  # For errors other than a rate limit, which seldom pass by waiting.
FAILURES_IN_A_ROW = 3  # More than one question causes, which is asked twice.
POLL_SECONDS = 0.05


class Ready(Struct):
    ready: bool


class Server:
    """Replies from a model on a server, or from the store where it has given them before."""

    def __init__(self, source: LlmSource) -> None:
        self._source, self._store = source, store_folder(source)
        self._client: Any = None
        self._notice = current_notice()
        self._with_schema = True
        self._failures = 0
        self._closed = False
        self._fatal: ModelError | None = None

    def close(self) -> None:
        """Send nothing more, whichever thread asks."""
        self._closed = True

    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        known = {request.key: reply for request in requests if (reply := load_reply(self._store, request.key))}
        missing = {request.key: request for request in requests if request.key not in known}
        if missing:
            if self._fatal:
                raise self._fatal  # Another book has met it.
            self._open()
            self._notice()
            work, stop = f"Asking the language model: {requests[0].name}", Event()
            pool = ThreadPoolExecutor(self._source.concurrency)
            try:
                asked = {pool.submit(self._fetch, request, stop): key for key, request in missing.items()}
                report(work, 0, len(asked))
                for done, future in enumerate(as_completed(asked), 1):
                    if not isinstance(future.exception(), CancelledError):
                        known[asked[future]] = future.result()
                    report(work, done, len(asked))
            finally:
                # Requests under way are paid for, so their threads go on to store them.
                stop.set()
                pool.shutdown(wait=False, cancel_futures=True)
        if self._closed:
            raise CancelledError
        return [known[request.key] for request in requests]

    def _open(self) -> None:
        if self._client is not None:
            return
        check_ready(self._source)
        try:
            (self._store / "turns").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = (
                f"{self._store}: answers cannot be kept here ({error.strerror}). Set EMPLOT_HOME to another folder."
            )
            raise OutputError(message) from None
        try:
            self._client = clients.connect(self._source)
        except ModelError:
            raise
        except Exception as error:  # Each client has its own error for a malformed address.
            raise self._unreachable(str(error)) from None

    def _fetch(self, request: Request, stop: Event) -> Reply:
        try:
            with _request_slot(self._store / "turns", self._source.concurrency, stop):
                # Another process may have had the answer while we waited.
                reply = load_reply(self._store, request.key) or self._send_with_retries(request, stop)
                if reply.paid:
                    save_reply(self._store, request.key, reply)
                self._failures = self._failures + 1 if reply.ending == "failed" else 0
                if self._failures >= FAILURES_IN_A_ROW:
                    self._stop_if_broken(stop)
        except BaseException as error:
            self._fatal = error if isinstance(error, ModelError) else self._fatal
            stop.set()
            raise
        return reply

    def _send_with_retries(self, request: Request, stop: Event) -> Reply:
        retrying = Retrying(
            retry=retry_if_result(lambda result: isinstance(result, ApiError)),
            stop=lambda state: state.attempt_number > _retries_after(_last_error(state)),
            wait=_pause,
            sleep=sleep_using_event(stop),
            retry_error_callback=lambda state: self._give_up(_last_error(state)),
        )
        return cast(Reply, retrying(self._send, request, stop))

    def _send(self, request: Request, stop: Event) -> Reply | ApiError:
        """Send the request once. An error is returned only if it is neither fatal nor a reply in itself."""
        if stop.is_set() or self._closed:
            raise CancelledError
        with_schema = self._with_schema
        result = clients.try_once(self._client, self._source, request, with_schema=with_schema)
        if isinstance(result, Reply):
            return result
        self._stop_if_fatal(result)
        if result.kind == "schema" and with_schema:
            self._with_schema = False  # The prompts describe the form too, and every answer is validated.
            return self._send(request, stop)
        return result.reply or result

    def _give_up(self, error: ApiError) -> Reply:
        if error.status == 429:
            what = f"keeps to its rate limit ({redact_message(error.message)})"
            raise self._error(what, "Lower --concurrency, or run this again later.")
        late = f"no answer within {self._source.timeout:g} s; EMPLOT_LLM_TIMEOUT sets that"
        return Reply("failed", late if error.timed_out else redact_message(error.message))

    def _stop_if_broken(self, stop: Event) -> None:
        """Raise if even a trivial request fails. In a short story, one bad passage would be part of every other."""
        reply = self._send_with_retries(build_request("ready", Ready), stop)
        if reply.ending == "failed":
            raise self._error(f"fails on every request ({reply.text})", "Check the server, then run this again.")
        self._failures = 0

    def _stop_if_fatal(self, error: ApiError) -> None:
        if error.unreachable:
            raise self._unreachable(error.message)
        key, address = KEY_VARIABLES[self._source.provider], ADDRESS_VARIABLES[self._source.provider][0]
        fatal = {
            "key": ("turned the key down", f"Check {key}."),
            "forbidden": ("forbids the request", f"Check what the account of {key} may use."),
            "credit": ("says that the account has no credit left", "Top it up, then run this again."),
            "model": ("does not know this model or address", f"Check the model's name, and {address} if you set it."),
        }
        if error.kind in fatal:
            what, advice = fatal[error.kind]
            raise self._error(f"{what} ({redact_message(error.message)})", advice)

    def _unreachable(self, why: str) -> ModelError:
        variable = ADDRESS_VARIABLES[self._source.provider][0]
        return self._error(
            f"cannot be reached ({redact_message(why)})", f"Start it, or check {variable} and the network."
        )

    def _error(self, what: str, advice: str) -> ModelError:
        where = f" at {redact_message(self._source.address)}" if self._source.address else ""
        return ModelError(f"{self._source.label}: the server{where} {what}. {advice} Answers so far are kept.")


def _last_error(state: RetryCallState) -> ApiError:
    assert state.outcome is not None
    return cast(ApiError, state.outcome.result())


def _retries_after(error: ApiError) -> int:
    if error.status in OVERLOAD_STATUSES:
        return OVERLOAD_RETRIES
    if error.timed_out:
        return 1
    return ERROR_RETRIES if error.kind == "busy" else 0


def _pause(state: RetryCallState) -> float:
    asked = _last_error(state).retry_after
    return wait_exponential(FIRST_PAUSE)(state) if asked is None else min(asked, LONGEST_PAUSE)


@contextmanager
def _request_slot(folder: Path, limit: int, stop: Event) -> Iterator[None]:
    """Hold one of `limit` lock files, so that books in other processes count towards the same limit."""
    while not stop.is_set():
        for number in range(limit):
            lock = FileLock(folder / f"{number}.lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                continue
            except (OSError, NotImplementedError):
                pass  # Some network file systems have no locks. The limit then holds for each process.
            try:
                yield
            finally:
                lock.release()
            return
        stop.wait(POLL_SECONDS)
    raise CancelledError
