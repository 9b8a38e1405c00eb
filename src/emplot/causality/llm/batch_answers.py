"""Reading the files that a batch service returns. Answers go to the store, and failures are only counted."""

import json
import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from emplot.causality.llm.api_errors import OVERLOAD_STATUSES, ApiError, redact_message, reply_or_error, status_in
from emplot.causality.llm.request import Reply
from emplot.causality.llm.store import load_reply, save_reply
from emplot.files.decoding import read_text_file
from emplot.model.errors import InputError, ModelError
from emplot.storage.atomic import write_whole

REQUEST_KEY = re.compile(r"[a-z-]{1,30}-[0-9a-f]{32}")  # It becomes a file's name.
FAILED_ROUNDS = 3  # As many tries as a live server gets.
# Bytes. A larger file is a service's, in UTF-8, and may be beyond the size that emplot allows a user's text.
LARGEST_READ_WHOLE = 20_000_000


class FailureLog:
    """The rounds in which requests have failed: a folder for each request, with a file for each round."""

    def __init__(self, batch: Path) -> None:
        self._folder = batch / "failed"

    @property
    def schemas_rejected(self) -> bool:
        return (self._folder / "no-schemas").exists()

    def record(self, key: str, error: ApiError, batch_round: int) -> None:
        """Record that the request failed in this round. A round counts once, however often its file is read."""
        suffix = "crowded" if error.status in OVERLOAD_STATUSES else "fault"
        files = [self._folder / key / f"{batch_round}.{suffix}"]
        if error.kind == "schema":
            files.append(self._folder / "no-schemas")
        for file in files:
            if not file.exists():
                write_whole(file, redact_message(error.message), private=True)

    def last_message(self, key: str) -> str | None:
        """The service's latest error message for a request."""
        files = sorted((self._folder / key).glob("[0-9]*"))
        return redact_message(files[-1].read_text(encoding="utf-8", errors="replace")) if files else None

    def given_up(self, key: str) -> Reply | None:
        """The failure of a request that keeps failing. One that only meets a crowded service is never given up."""
        if len(list((self._folder / key).glob("*.fault"))) < FAILED_ROUNDS:
            return None
        advice = "to ask again, delete the batch's error files and its folder `failed`"
        return Reply("failed", f"{self.last_message(key)}, in {FAILED_ROUNDS} rounds; {advice}")


def import_answers(path: Path, store: Path) -> None:
    """Store a file's replies. An answer replaces an error, but never another answer."""
    status = path.stat()
    _import_version(path, store, status.st_mtime_ns, status.st_size)


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    return ((number, line) for number, line in enumerate(_all_lines(path), 1) if line.strip())


def _all_lines(path: Path) -> Iterator[str]:
    size = path.stat().st_size
    if size <= LARGEST_READ_WHOLE:
        yield from read_text_file(path).split("\n") if size else ()
        return
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            yield from file
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check that you may open it.") from None


@lru_cache(maxsize=256)
def _import_version(path: Path, store: Path, written: int, size: int) -> None:
    """Import one version of a file, once. The time at which it was `written` tells its round from others."""
    unread, fatal = [], ""
    for number, line in numbered_lines(path):
        try:
            entry = json.loads(line)
            if "body" in entry and "response" not in entry:
                continue  # A copy of earlier requests.
            if not REQUEST_KEY.fullmatch(key := entry["custom_id"]):
                raise ValueError(key)
            result = _parse_entry(entry)
        except (ValueError, KeyError, IndexError, TypeError, AttributeError):
            unread.append(number)
            continue
        known = load_reply(store, key)
        if result is None or (known and known.paid):
            continue
        if isinstance(result, Reply):
            if result != known:
                save_reply(store, key, result)
        elif result.kind in ("key", "forbidden", "model", "credit"):
            fatal = redact_message(result.message)
        else:
            FailureLog(path.parent).record(key, result, written)
    if unread:
        which = (
            f"1 line, number {unread[0]}, was" if len(unread) == 1 else f"{len(unread)} lines, from {unread[0]}, were"
        )
        message = "%s: %s skipped. Each should be an answer to one of emplot's requests, in OpenAI's Batch format."
        logging.getLogger(__name__).warning(message, path, which)
    if fatal:
        raise ModelError(
            f"{path}: the batch was turned down ({fatal}). Check the key, the credit and EMPLOT_BATCH_MODEL, "
            "delete this file, and run the same command again."
        )


def _parse_entry(entry: dict[str, Any]) -> Reply | ApiError | None:
    """The reply or the error in one line of answers. None for a request that the service never got round to."""
    response = entry.get("response") or {}
    body, status = response.get("body") or {}, int(response.get("status_code") or 0)
    choice = (body.get("choices") or [{}])[0]
    error = entry.get("error") or body.get("error") or choice.get("error")
    if error or (status >= 400 and not choice):
        message = json.dumps(error or body or f"status {status}", ensure_ascii=False)
        if re.search("batch_(expired|cancelled)", message):
            return None
        api_error = ApiError(message, status if status >= 400 else status_in(error))
        return api_error.reply or api_error
    message_body = body["choices"][0].get("message") or {}
    return reply_or_error(choice.get("finish_reason"), message_body.get("content") or "", message_body.get("refusal"))
