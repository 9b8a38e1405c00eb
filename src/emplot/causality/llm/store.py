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
    replies = [reply for request in requests if (reply := load_reply(store_folder(source), request.key))]
    if len(replies) < len(requests):
        raise AnswersMissing
    return replies


def store_folder(source: LlmSource) -> Path:
    """A batch keeps its answers in its own folder, as emplot cannot know which model gave them."""
    if source.folder:
        return source.folder / "kept"
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", source.label)[:60]
    return private_folder("answers") / f"{readable}-{hashlib.sha256(source.label.encode()).hexdigest()[:8]}"


def load_reply(store: Path, key: str) -> Reply | None:
    """The stored reply. A damaged file counts as none."""
    path = store / f"{key}.json"
    try:
        kept = json.loads(path.read_bytes())
        if kept["format"] == FORMAT and kept["version"] > VERSION:
            raise InputError(f"{path}: a later version of emplot wrote this answer. Upgrade emplot.")
        whole = kept["ending"] in get_args(Ending) and isinstance(kept["text"], str)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Reply(kept["ending"], kept["text"]) if whole else None


def save_reply(store: Path, key: str, reply: Reply) -> None:
    kept = {"format": FORMAT, "version": VERSION, "ending": reply.ending, "text": reply.text}
    write_whole(store / f"{key}.json", json.dumps(kept, ensure_ascii=False, indent=1) + "\n", private=True)
