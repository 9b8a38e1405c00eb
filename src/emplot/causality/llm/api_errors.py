"""Classifying a provider's errors, and redacting their messages. Providers agree on status codes, not on wording."""

import os
import re
from dataclasses import dataclass
from typing import Literal

from emplot.causality.llm.request import Reply, clipped_line, ending_of, replace_surrogates
from emplot.causality.llm.source import KEY_VARIABLES

ErrorKind = Literal["key", "forbidden", "model", "credit", "too_long", "refused", "schema", "busy", "rejected"]

OVERLOAD_STATUSES = (429, 503, 529)  # Statuses that tell of the service's load, and nothing of the request.
LONGEST_MESSAGE = 200
SHORTEST_REAL_KEY = 20  # A shorter one is a placeholder such as "none", which an answer may well hold as a word.

_TOO_LONG = re.compile(
    r"context[ _-]?(length|size|window|limit)|too (long|large)|too many tokens|maximum (model |prompt )?length", re.I
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_hard_limit", re.I)
_NO_MODEL = re.compile(r"model_not_found|invalid model|model \S+ does not exist", re.I)
_BAD_KEY = re.compile(r"invalid_api_key|api key not valid|incorrect api key", re.I)
_FILTERED = re.compile(
    r"content[ _](filter|policy|management)|usage polic|policy_violation|prohibited_content"
    r"|requires moderation|(input|prompt) was flagged|flagged_input|error_type\W+refusal",
    re.I,
)
_NO_SCHEMA = re.compile(
    r"response_format|json.schema|output_config|text\.format|structured output|output format|grammar", re.I
)
_HARD_SCHEMA = re.compile(r"(grammar|schema) is too (large|complex)", re.I)
_OVER_THE_RATE = re.compile(r"request too large", re.I)  # Larger than a whole minute's allowance: no wait helps.
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]+|(?<=Bearer )\S+|(?<=//)[^/\s]+(?=@)|(?<=key=)[^&\s]+")


@dataclass(frozen=True, slots=True)
class ApiError:
    """A request that brought no reply. Without a status, the server was silent, broke off or was never reached."""

    message: str
    status: int | None = None
    retry_after: float | None = None
    timed_out: bool = False
    unreachable: bool = False

    @property
    def kind(self) -> ErrorKind:
        status, message = self.status or 500, self.message
        # First, as a filter quotes the book, whose words may be any of those below.
        if _FILTERED.search(message) and status not in (401, *OVERLOAD_STATUSES):
            return "refused"
        if status == 402 or _NO_CREDIT.search(message):
            return "credit"
        if status == 401 or _BAD_KEY.search(message):
            return "key"
        if status in (404, 405) or _NO_MODEL.search(message):
            return "model"
        if status == 403:
            return "forbidden"
        if status in (
            *OVERLOAD_STATUSES,
            408,
            409,
            504,
        ):  # These too speak of "too many tokens", and of taking "too long".
            return "too_long" if _OVER_THE_RATE.search(message) else "busy"
        if status == 413 or (_TOO_LONG.search(message) and not _HARD_SCHEMA.search(message)):
            return "too_long"
        if status in (400, 422, 500, 501) and (_NO_SCHEMA.search(message) or _HARD_SCHEMA.search(message)):
            return "schema"
        return "busy" if status >= 500 else "rejected"

    @property
    def reply(self) -> Reply | None:
        """The reply that the error amounts to, if the same request would always meet it."""
        kind = self.kind
        return Reply(kind, redact_message(self.message)) if kind in ("too_long", "refused") else None


def reply_or_error(reason: object, text: str, refusal: object = None) -> Reply | ApiError:
    """The reply or the error that a response amounts to. Its text is an answer only if its stop `reason` is known."""
    if refusal:
        return Reply("refused", _mask_keys(replace_surrogates(str(refusal))))
    ending = ending_of(reason) if reason or text else "failed"
    if ending == "failed":
        return ApiError(f"the answer broke off, for the reason {reason!r}" if reason else "the answer is empty")
    return Reply(ending, _mask_keys(replace_surrogates(text)))


def status_in(error: object) -> int | None:
    """The status of an error that came in a response's body, as a gateway's does once it has answered with 200."""
    code = error.get("code") if isinstance(error, dict) else getattr(error, "code", None)
    if code == "rate_limit_exceeded":
        return 429
    return code if isinstance(code, int) and 400 <= code < 600 else None


def _mask_keys(text: str, shortest: int = SHORTEST_REAL_KEY) -> str:
    for variable in KEY_VARIABLES.values():
        if len(key := os.environ.get(variable, "").strip()) >= shortest:
            text = text.replace(key, "***")
    return text


def redact_message(message: str) -> str:
    """An error or an address, shortened and without credentials: servers echo the key that they turned down."""
    return clipped_line(_KEY_LIKE.sub("***", _mask_keys(message, shortest=4)), LONGEST_MESSAGE)
