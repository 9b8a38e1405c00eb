"""Asking through files in OpenAI's Batch format.

`requests.jsonl` holds what is pending. Every other `.jsonl` file in the folder is read as answers, which are copied to
the store, so that the next round's answers may take the file's place.
"""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from emplot.causality.llm.complaints import complaint_of, quotable
from emplot.causality.llm.request import Reply, Request, encodable, ending_of
from emplot.causality.llm.source import Source
from emplot.causality.llm.store import keep, recall, store_of
from emplot.model.errors import AnswersPending, InputError, ModelError, OutputError
from emplot.reading.decoding import read_text_file
from emplot.storage.atomic import write_whole

REQUESTS, ANSWERS = "requests.jsonl", "answers.jsonl"

_KEY = re.compile(r"[a-z-]{1,30}-[0-9a-f]{32}")  # It becomes a file's name.


class Batch:
    """Replies from a batch folder."""

    def __init__(self, source: Source, folder: Path) -> None:
        self._source, self._folder, self._store = source, folder, store_of(source)

    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        """All the replies, or else `AnswersPending` with the requests that have none."""
        for path in sorted(self._folder.glob("*.jsonl")):
            if path.name != REQUESTS and not path.name.startswith(".") and path.is_file():
                status = path.stat()
                _take_in(path, self._store, (status.st_mtime_ns, status.st_size))
        replies = [recall(self._store, request.key) for request in requests]
        if lines := [self._line(request) for request, reply in zip(requests, replies, strict=True) if reply is None]:
            raise pending(lines)
        return [reply for reply in replies if reply]

    def _line(self, request: Request) -> str:
        body: dict[str, Any] = {"model": self._source.model, "messages": request.messages}
        body["response_format"] = request.response_format
        if self._source.context:
            body["max_completion_tokens"] = self._source.answer_tokens
        return json.dumps({"custom_id": request.key, "method": "POST", "url": "/v1/chat/completions", "body": body})


def pending(lines: Iterable[str]) -> AnswersPending:
    waiting = AnswersPending("Requests for a language model are waiting for answers.")
    waiting.requests = tuple(lines)
    return waiting


def settle(source: Source, requests: Iterable[str]) -> None:
    """End a run. Write what all its books wait for as one file, and raise `AnswersPending` if that is anything."""
    if source.folder is None:
        return
    path, lines = source.folder / REQUESTS, sorted(set(requests))
    if path.is_file() and not _holds_requests(path):
        if lines:
            raise OutputError(f"{path}: is not emplot's, so it is not replaced. Give --llm batch: another folder.")
        return
    if not lines:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise OutputError(f"{path}: is answered, but cannot be removed ({error.strerror}). Delete it.") from None
        return
    write_whole(path, "".join(f"{line}\n" for line in lines))
    count = "1 request waits" if len(lines) == 1 else f"{len(lines):,} requests wait"
    raise AnswersPending(
        f"{count} in {path}, addressed to the model {source.model} (EMPLOT_BATCH_MODEL names another). "
        f"Save the answers as {source.folder / ANSWERS}, then run the same command again."
    )


def _holds_requests(path: Path) -> bool:
    """Whether every line is a request of emplot's."""
    try:
        entries = [json.loads(line) for _, line in _lines(path)]
        return all(_KEY.fullmatch(entry["custom_id"]) and "response" not in entry for entry in entries)
    except (InputError, ValueError, KeyError, TypeError):
        return False


@lru_cache(maxsize=256)
def _take_in(path: Path, store: Path, version: tuple[int, int]) -> None:
    """Store a file's replies, once for each `version` of it. An answer replaces an error, but never another answer."""
    unread, hopeless = [], ""
    for number, line in _lines(path):
        try:
            entry = json.loads(line)
            if "body" in entry and "response" not in entry:
                continue  # A copy of earlier requests.
            if not _KEY.fullmatch(key := entry["custom_id"]):
                raise ValueError(key)
            reply = _reply(entry)
        except ModelError as error:
            hopeless = str(error)
        except (ValueError, KeyError, IndexError, TypeError, AttributeError):
            unread.append(number)
        else:
            known = recall(store, key)
            if reply and (known is None or (reply.paid and not known.paid)):
                keep(store, key, reply)
    if unread:
        which = (
            f"1 line, number {unread[0]}, was" if len(unread) == 1 else f"{len(unread)} lines, from {unread[0]}, were"
        )
        message = "%s: %s skipped. Each should be an answer to one of emplot's requests, in OpenAI's Batch format."
        logging.getLogger(__name__).warning(message, path, which)
    if hopeless:
        raise ModelError(
            f"{path}: the batch was turned down ({hopeless}). Check the key, the credit and EMPLOT_BATCH_MODEL, "
            "delete this file, and run the same command again."
        )


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    text = read_text_file(path) if path.stat().st_size else ""
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def _reply(entry: dict[str, Any]) -> Reply | None:
    """None for a request that the service never got round to, and that is therefore still pending."""
    response = entry.get("response") or {}
    body, status = response.get("body") or {}, int(response.get("status_code") or 400)
    if error := entry.get("error") or body.get("error") or (status >= 400 and "choices" not in body and body):
        message = json.dumps(error, ensure_ascii=False)
        if re.search("batch_(expired|cancelled)", message):
            return None
        complaint = complaint_of(status, message)
        if complaint in ("key", "model", "credit"):
            raise ModelError(quotable(message))
        return Reply(complaint if complaint in ("too_long", "refused") else "failed", quotable(message))
    choice = body["choices"][0]
    if refusal := choice["message"].get("refusal"):
        return Reply("refused", encodable(refusal))
    return Reply(ending_of(choice.get("finish_reason")), encodable(choice["message"].get("content") or ""))
