"""Answers on disk: one small JSON file each, written as it arrives and never deleted, because it was paid for."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from emplot.causality.llm.request import Ending, Reply, Request
from emplot.causality.llm.source import LlmSource
from emplot.model.errors import InputError
from emplot.storage.atomic import write_whole
from emplot.storage.home import private_folder

FORMAT, VERSION = "emplot-answer", 1


class AnswersMissing(Exception):
    """A question has no stored answer, and may not be asked."""


def stored_replies(source: LlmSource, requests: Sequence[Request]) -> list[Reply]:
    """The replies from the store alone, or else `AnswersMissing`."""
    replies = [reply for request in requests if (reply := load_reply(store_folder(source), request.key))]
    if len(replies) < len(requests):
        raise AnswersMissing
    return replies


def store_folder(source: LlmSource) -> Path:
    """Where the source's answers are kept. A batch has its own, as emplot cannot know which model gave them."""
    if source.folder:
        return source.folder / "kept"
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", source.label)[:60]
    return private_folder("answers") / f"{readable}-{hashlib.sha256(source.label.encode()).hexdigest()[:8]}"


def load_reply(store: Path, key: str) -> Reply | None:
    """The stored reply. A damaged file counts as none."""
    path = store / f"{key}.json"
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT and stored["version"] > VERSION:
            raise InputError(f"{path}: a later version of emplot wrote this answer. Upgrade emplot.")
        is_valid = stored["ending"] in get_args(Ending) and isinstance(stored["text"], str)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Reply(stored["ending"], stored["text"]) if is_valid else None


def save_reply(store: Path, key: str, reply: Reply) -> None:
    stored = {"format": FORMAT, "version": VERSION, "ending": reply.ending, "text": reply.text}
    write_whole(store / f"{key}.json", json.dumps(stored, ensure_ascii=False, indent=1) + "\n", private=True)
