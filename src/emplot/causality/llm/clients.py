"""Sending one request once: through LangChain, or through Ollama's own API."""

import os
import warnings
from typing import Any

from emplot.causality.llm.api_errors import ApiError, reply_or_error, status_in
from emplot.causality.llm.request import Reply, Request, schema_of
from emplot.causality.llm.source import CONNECT_SECONDS, KEY_VARIABLES, LlmSource
from emplot.model.errors import ModelError

WINDOW_STEP = 1024  # Servers' context sizes, and their halves, are multiples of it.
WINDOW_SLACK = range(-1, 5)  # What Ollama's count differs by: it keeps a prompt's first few tokens.
MOST_CHARACTERS_PER_TOKEN = 5.5  # One token for each English word, which no tokenizer reaches on prose.


def connect(source: LlmSource) -> Any:
    """A client that never retries by itself. Only Ollama gets a temperature: reasoning models reject one."""
    # Servers of one's own need no key, but the clients insist on one.
    key = os.environ.get(KEY_VARIABLES[source.provider], "").strip() or "none"
    if not (key.isascii() and key.isprintable()):
        raise ModelError(
            f"{source.label}: {KEY_VARIABLES[source.provider]} holds a stray character. Copy the key anew."
        )
    if source.provider == "ollama":
        from emplot.causality.llm.ollama import Ollama

        return Ollama(source)
    settings: dict[str, Any] = {"model": source.model, "base_url": source.address, "api_key": key, "max_retries": 0}
    if source.provider == "anthropic":
        from anthropic import Timeout
        from langchain_anthropic import ChatAnthropic

        settings |= {"max_tokens": source.answer_tokens, "timeout": Timeout(source.timeout, connect=CONNECT_SECONDS)}
        return ChatAnthropic(**settings)
    import openai

    from emplot.causality.llm.openai_chat import OpenAiChat

    # A server of unknown size might reject every request for a limit on the answer that it cannot honour.
    settings |= {"max_tokens": source.answer_tokens if source.context else None}
    return OpenAiChat(**settings, timeout=openai.Timeout(source.timeout, connect=CONNECT_SECONDS))


def try_once(client: Any, source: LlmSource, request: Request, *, with_schema: bool) -> Reply | ApiError:
    """Send the request. Whatever goes wrong comes back as an `ApiError`."""
    result: Reply | ApiError
    try:
        if source.provider == "ollama":
            result, tokens_read = client.ask(request, with_schema=with_schema)
        else:
            result, tokens_read = _through_langchain(client, source, request, with_schema)
    except Exception as error:  # The SDKs and their HTTP library share no base class.
        return _api_error(error)
    if _was_truncated(request, tokens_read, source):
        return Reply("too_long", "the server read only a part of the request")
    return result


def _through_langchain(
    client: Any, source: LlmSource, request: Request, with_schema: bool
) -> tuple[Reply | ApiError, int]:
    """The reply or the error, and how many tokens the server read."""
    from langsmith import tracing_context

    warnings.filterwarnings("ignore", module="langchain_.*")
    options: dict[str, Any] = {}
    if source.provider == "openai":
        options["extra_body"] = client.body_for(request, with_schema=with_schema)
    elif with_schema:
        options["output_config"] = {"format": {"type": "json_schema", "schema": schema_of(request.shape)}}
    # A LangSmith setting left in the environment must not send the book to a third party.
    with tracing_context(enabled=False):
        message = client.invoke(request.messages, **options)
    metadata = message.response_metadata
    reasons = [(metadata.get("incomplete_details") or {}).get("reason")]
    reasons += [metadata.get(name) for name in ("status", "stop_reason", "finish_reason")]
    refusals = [message.additional_kwargs.get("refusal")]
    refusals += [block.get("refusal") for block in message.content if isinstance(block, dict)]
    result = reply_or_error(next(filter(None, reasons), None), str(message.text), next(filter(None, refusals), None))
    return result, (message.usage_metadata or {}).get("input_tokens", 0)


def _was_truncated(request: Request, tokens_read: int, source: LlmSource) -> bool:
    """Whether the server cut the prompt.

    Behind `/v1`, and in versions without `truncate`, Ollama silently cuts it to its window or to half of it.
    A count of that size may also be chance, so it must be too small for the request as well.
    """
    if source.provider == "anthropic" or tokens_read < WINDOW_STEP - 1:
        return False
    if source.provider == "ollama" and source.context and tokens_read >= source.context - 1:
        return True
    window_sized = any((tokens_read - slack) % WINDOW_STEP == 0 for slack in WINDOW_SLACK)
    return window_sized and request.characters > tokens_read * MOST_CHARACTERS_PER_TOKEN


def _api_error(error: Exception) -> ApiError:
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    kinds = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
    status = getattr(error, "status_code", None)
    if isinstance(status, int) and status >= 300:
        wait = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
        return ApiError(str(error), status, float(wait) if wait.replace(".", "", 1).isdecimal() else None)
    if kinds & {"ConnectError", "ConnectTimeout", "UnsupportedProtocol", "InvalidURL", "ProxyError"}:
        return ApiError(str(causes[-1]), unreachable=True)
    status = status_in(error.args[0]) if error.args else None
    return ApiError(
        str(error) or type(error).__name__, status, timed_out=bool(kinds & {"TimeoutException", "TimeoutError"})
    )
