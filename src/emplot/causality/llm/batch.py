"""Asking through files in OpenAI's Batch format.

`requests.jsonl` holds what is pending, with `requests.part2.jsonl` and so on if one file may not hold it all. Every
other `.jsonl` file in the folder is read as answers, which are copied to the store, so that the next round's answers
may take the file's place.
"""

import json
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from emplot.causality.llm.batch_answers import REQUEST_KEY, FailureLog, import_answers, numbered_lines
from emplot.causality.llm.notice import current_notice
from emplot.causality.llm.request import Reply, Request
from emplot.causality.llm.source import LlmSource
from emplot.causality.llm.store import load_reply, store_folder
from emplot.model.errors import AnswersPending, InputError, OutputError
from emplot.storage.atomic import write_whole

REQUESTS, ANSWERS = "requests.jsonl", "answers.jsonl"
MOST_REQUESTS, MOST_BYTES = 50_000, 200_000_000  # OpenAI's limits for one file.

_REQUEST_FILE = re.compile(r"requests(\.part\d+)?\.jsonl")


class Batch:
    """Gives the replies that a batch folder holds."""

    def __init__(self, source: LlmSource, folder: Path) -> None:
        self._source, self._folder, self._store, self._failures = (
            source,
            folder,
            store_folder(source),
            FailureLog(folder),
        )

    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        """All the replies, or else `AnswersPending` with the requests that have none."""
        for path in sorted(self._folder.glob("*.jsonl")):
            if not _REQUEST_FILE.fullmatch(path.name) and not path.name.startswith(".") and path.is_file():
                import_answers(path, self._store)
        replies = [self._reply(request) for request in requests]
        if waiting := [request for request, reply in zip(requests, replies, strict=True) if reply is None]:
            if message := next(filter(None, (self._failures.last_message(request.key) for request in waiting)), None):
                logging.getLogger(__name__).warning("Requests that failed in the batch wait again (%s).", message)
            raise pending_error(map(self._request_line, waiting))
        return [reply for reply in replies if reply]

    def _reply(self, request: Request) -> Reply | None:
        reply = load_reply(self._store, request.key)
        if reply and reply.ending == "failed":
            # The first release stored failures. One stands only where it leads on to an answer that was paid for.
            following = load_reply(self._store, replace(request, attempt=request.attempt + 1).key)
            reply = reply if following and following.paid else None
        return reply or self._failures.given_up(request.key)

    def _request_line(self, request: Request) -> str:
        body: dict[str, Any] = {"model": self._source.model, "messages": request.messages}
        if not self._failures.schemas_rejected:
            body["response_format"] = request.response_format
        if self._source.context:
            body["max_completion_tokens"] = self._source.answer_tokens
        return json.dumps({"custom_id": request.key, "method": "POST", "url": "/v1/chat/completions", "body": body})


def pending_error(lines: Iterable[str]) -> AnswersPending:
    """The exception that carries the lines of the requests which wait for answers."""
    waiting = AnswersPending("Requests for a language model are waiting for answers.")
    waiting.requests = tuple(lines)
    return waiting


def write_pending_requests(source: LlmSource, requests: Iterable[str]) -> None:
    """End a run. Write what all its books wait for, and raise `AnswersPending` if that is anything."""
    if (folder := source.folder) is None:
        return
    lines = sorted(set(requests))
    files = {folder / _file_name(number): part for number, part in enumerate(_split_into_files(lines), 1)}
    present = [path for path in folder.glob("requests*.jsonl") if _REQUEST_FILE.fullmatch(path.name) and path.is_file()]
    ours = set(filter(_holds_requests, present))
    if taken := [path for path in present if path in files and path not in ours]:
        raise OutputError(f"{taken[0]}: is not emplot's, so it is not replaced. Give --llm batch: another folder.")
    for path in ours - files.keys():
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise OutputError(f"{path}: is answered, but cannot be removed ({error.strerror}). Delete it.") from None
    if not files:
        return
    current_notice()()
    for path, part in files.items():
        write_whole(path, "".join(f"{line}\n" for line in part))
    count = "1 request waits" if len(lines) == 1 else f"{len(lines):,} requests wait"
    where, saving = f"{folder / REQUESTS}", f"Save the answers as {folder / ANSWERS}"
    if len(files) > 1:
        where += f" {'and' if len(files) == 2 else 'to'} {_file_name(len(files))}, each a batch of its own"
        saving += ", answers.part2.jsonl and so on"
    raise AnswersPending(
        f"{count} in {where}, addressed to the model {source.model} (EMPLOT_BATCH_MODEL names another). "
        f"{saving}, then run the same command again."
    )


def _file_name(number: int) -> str:
    return REQUESTS if number == 1 else f"requests.part{number}.jsonl"


def _split_into_files(lines: Sequence[str]) -> list[list[str]]:
    """The lines of each request file, within the limits. They are ASCII, so a character is a byte."""
    parts: list[list[str]] = []
    size = 0
    for line in lines:
        if not parts or len(parts[-1]) == MOST_REQUESTS or size + len(line) + 1 > MOST_BYTES:
            parts.append([])
            size = 0
        parts[-1].append(line)
        size += len(line) + 1
    return parts


def _holds_requests(path: Path) -> bool:
    """Whether every line is a request of emplot's."""
    try:
        entries = (json.loads(line) for _, line in numbered_lines(path))
        return all(REQUEST_KEY.fullmatch(entry["custom_id"]) and "response" not in entry for entry in entries)
    except (InputError, ValueError, KeyError, TypeError):
        return False
