"""What a server's error means for us. Providers agree on status codes, but not on wording."""

import os
import re
from typing import Literal

from emplot.causality.llm.request import one_line
from emplot.causality.llm.source import KEY_VARIABLES

Complaint = Literal["key", "model", "credit", "too_long", "refused", "schema", "busy", "rejected"]

LONGEST_COMPLAINT = 200
SHORTEST_REAL_KEY = 20  # A shorter one is a placeholder such as "none", which an answer may well hold as a word.

_TOO_LONG = re.compile(
    r"context[ _-]?(length|size|window|limit)|too (long|large)|too many tokens|maximum (model |prompt )?length", re.I
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_hard_limit", re.I)
_NO_MODEL = re.compile(r"model_not_found|invalid model|model \S+ does not exist", re.I)
_BAD_KEY = re.compile(r"invalid_api_key|api key not valid|incorrect api key", re.I)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|usage polic", re.I)
_NO_SCHEMA = re.compile(r"response_format|json_schema|output_config|structured output|output format|grammar", re.I)
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]+|(?<=Bearer )\S+|(?<=//)[^/\s]+(?=@)|(?<=key=)[^&\s]+")


def complaint_of(status: int, message: str) -> Complaint:
    if status == 402 or _NO_CREDIT.search(message):
        return "credit"
    if status in (401, 403) or _BAD_KEY.search(message):
        return "refused" if _FILTERED.search(message) else "key"
    if status in (404, 405) or _NO_MODEL.search(message):
        return "model"
    if status == 413 or _TOO_LONG.search(message):
        return "too_long"
    if _FILTERED.search(message):
        return "refused"
    if status in (400, 422, 500, 501) and _NO_SCHEMA.search(message):
        return "schema"
    return "busy" if status in (408, 409, 429) or status >= 500 else "rejected"


def without_keys(text: str, shortest: int = SHORTEST_REAL_KEY) -> str:
    for variable in KEY_VARIABLES.values():
        if len(key := os.environ.get(variable, "").strip()) >= shortest:
            text = text.replace(key, "***")
    return text


def quotable(message: str) -> str:
    """An error or an address, short and without credentials: servers echo the key that they turned down."""
    return one_line(_KEY_LIKE.sub("***", without_keys(message, shortest=4)), LONGEST_COMPLAINT)
