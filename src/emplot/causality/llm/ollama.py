"""Ollama's own API: asking a model, and finding one on this computer that is fit for the work.

Ollama's Python client, and so LangChain, cannot send `truncate` and `shift`, and hides which models are in the cloud.
"""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import httpx2
import msgspec

from emplot.causality.llm.api_errors import ApiError, reply_or_error
from emplot.causality.llm.request import Reply, Request, schema_of
from emplot.causality.llm.source import CHARACTERS_PER_TOKEN, CONNECT_SECONDS, LONGEST_ANSWER, OLLAMA_CONTEXT, LlmSource

PORT = 11434
# A rule of thumb, not measured: two billion invent events, and the next size that most model families offer is this.
FEWEST_PARAMETERS = 7e9
LOOK_TIMEOUT = httpx2.Timeout(3, connect=0.5)  # Seconds. Windows takes two to say that nothing listens.

_SCALES = {"K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}


class _Details(msgspec.Struct):
    family: str = ""
    parameter_size: str = ""


class _Thinking(msgspec.Struct):
    values: list[bool | str] = []


class _Description(msgspec.Struct):
    """A model as `/api/tags` lists it or `/api/show` shows it. Each gives some of the fields."""

    name: str = ""
    remote_host: str = ""
    remote_model: str = ""
    details: _Details = msgspec.field(default_factory=_Details)
    capabilities: list[str] | None = None
    model_info: dict[str, Any] | None = None
    thinking: _Thinking | None = None

    @property
    def is_remote(self) -> bool:
        return bool(self.remote_host or self.remote_model or re.search(r"[:-]cloud$", self.name, re.I))


class _Listing(msgspec.Struct):
    models: list[_Description] | None


class _Message(msgspec.Struct):
    content: str = ""


class _Chunk(msgspec.Struct):
    message: _Message = msgspec.field(default_factory=_Message)
    error: str = ""
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int = 0


@dataclass(frozen=True, slots=True)
class LocalModel:
    """A model that writes text and runs on this computer. A size or a context that Ollama does not give is 0."""

    name: str
    parameters: float
    context: int

    @property
    def is_large_enough(self) -> bool:
        return self.parameters >= FEWEST_PARAMETERS and not 0 < self.context < OLLAMA_CONTEXT


class Ollama:
    """A model on an Ollama server."""

    def __init__(self, source: LlmSource) -> None:
        self._source, self._context = source, source.context or OLLAMA_CONTEXT
        self._http = _client(url_of(source.address), httpx2.Timeout(source.timeout, connect=CONNECT_SECONDS))

    def ask(self, request: Request, *, with_schema: bool) -> tuple[Reply | ApiError, int]:
        """The reply or the error, and the tokens that were read. It streams, so that a slow answer has no timeout."""
        pieces = []
        with self._http.stream("POST", "api/chat", json=self._body(request, with_schema)) as response:
            if not response.is_success:
                return ApiError(response.read().decode(errors="replace"), response.status_code), 0
            for line in filter(None, response.iter_lines()):
                chunk = msgspec.json.decode(line, type=_Chunk)
                if chunk.error:
                    return ApiError(chunk.error), 0
                pieces.append(chunk.message.content)
                if chunk.done:
                    return reply_or_error(chunk.done_reason, "".join(pieces)), chunk.prompt_eval_count
        return ApiError("the answer broke off"), 0

    def _body(self, request: Request, with_schema: bool) -> dict[str, Any]:
        left = self._context - request.characters // CHARACTERS_PER_TOKEN
        longest = max(self._source.answer_tokens, min(left, LONGEST_ANSWER))
        return {
            "model": self._source.model,
            "messages": request.messages,
            "options": {"num_ctx": self._context, "num_predict": longest, "temperature": 0},
            "think": self._least_thinking,
            "truncate": False,  # Or a long prompt is cut without a word.
            "shift": False,  # Or a long answer pushes the prompt out of the window.
            **({"format": schema_of(request.shape)} if with_schema else {}),
        }

    @cached_property
    def _least_thinking(self) -> bool | str:
        """Thinking counts towards the answer's tokens. A model that cannot do without it gets its lowest level."""
        shown = _describe_model(self._http, self._source.model)
        if shown.thinking and shown.thinking.values:
            return False if False in shown.thinking.values else shown.thinking.values[0]
        return "low" if shown.details.family == "gptoss" else False


def url_of(address: str | None) -> httpx2.URL:
    """The server that a value of OLLAMA_HOST names. As in Ollama, scheme, host and port may each be left out."""
    scheme, _, rest = (address or "").strip("\"'").rpartition("://")
    url = httpx2.URL(f"{scheme or 'http'}://{'127.0.0.1' if rest[:1] in ('', ':') else ''}{rest}")
    if not scheme and not re.search(r":\d+(/|$)", rest):
        url = url.copy_with(port=PORT)
    # A server listens on these, but not every system lets a client call them.
    return url.copy_with(host={"0.0.0.0": "127.0.0.1", "::": "::1"}.get(url.host, url.host))


def is_on_this_computer(address: str | None) -> bool:
    with suppress(ValueError, httpx2.InvalidURL):
        host = url_of(address).host
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    return False


def local_models(address: str | None) -> list[LocalModel] | None:
    """The server's models, largest first, without those in the cloud. None if no server on this computer answers."""
    if not is_on_this_computer(address):
        return None
    try:
        with _client(url_of(address), LOOK_TIMEOUT) as http:
            listing = msgspec.json.decode(http.get("api/tags").raise_for_status().content, type=_Listing)
            found = [_local_model(x, _describe_model(http, x.name)) for x in listing.models or () if not x.is_remote]
    except (httpx2.HTTPError, msgspec.DecodeError, ValueError, OverflowError):
        return None
    return sorted(filter(None, found), key=lambda model: -model.parameters)


def _local_model(listed: _Description, shown: _Description) -> LocalModel | None:
    if shown.is_remote or "completion" not in (shown.capabilities or ["completion"]):
        return None
    info = shown.model_info or {}
    size = re.fullmatch(r"(\d+(?:\.\d+)?)([KMBT])", listed.details.parameter_size.upper())
    parameters = float(size[1]) * _SCALES[size[2]] if size else float(info.get("general.parameter_count") or 0)
    return LocalModel(listed.name, parameters, int(info.get(f"{info.get('general.architecture')}.context_length") or 0))


def _describe_model(http: httpx2.Client, model: str) -> _Description:
    """What the server says of a model. That is nothing if it does not know it, or if a proxy bars the question."""
    try:
        return msgspec.json.decode(http.post("api/show", json={"model": model}).content, type=_Description)
    except msgspec.DecodeError:
        return _Description()


def _client(url: httpx2.URL, timeout: httpx2.Timeout) -> httpx2.Client:
    key = os.environ.get("OLLAMA_API_KEY", "").strip()
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    # A book for this computer must not leave it, through the environment's proxy or after a redirection.
    remote = not is_on_this_computer(str(url))
    return httpx2.Client(base_url=url, headers=headers, timeout=timeout, trust_env=remote, follow_redirects=remote)
