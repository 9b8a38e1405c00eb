"""One try at one request, through LangChain. No other module imports it."""

import os
import warnings
from dataclasses import dataclass
from typing import Any

from emplot.causality.llm.complaints import without_keys
from emplot.causality.llm.request import Reply, Request, encodable, ending_of, schema_of
from emplot.causality.llm.source import KEY_VARIABLES, Source
from emplot.model.errors import ModelError

CONNECT_SECONDS = 10
SMALLEST_WINDOW = 1024  # Servers' context sizes are multiples of it.


@dataclass(frozen=True, slots=True)
class Fault:
    """A try that brought no reply. Without a status, the server was silent, hung up or was never reached."""

    message: str
    status: int | None = None
    retry_after: float | None = None
    timed_out: bool = False
    unreachable: bool = False


def connect(source: Source) -> Any:
    """A chat model that never retries by itself. Only Ollama gets a temperature: reasoning models reject one."""
    # Servers of one's own need no key, but the clients insist on one.
    key = os.environ.get(KEY_VARIABLES[source.provider], "").strip() or "none"
    if not (key.isascii() and key.isprintable()):
        raise ModelError(
            f"{source.label}: {KEY_VARIABLES[source.provider]} holds a stray character. Copy the key anew."
        )
    settings: dict[str, Any] = {"model": source.model, "base_url": source.address}
    if source.provider == "ollama":
        from langchain_ollama import ChatOllama

        settings |= {"num_ctx": source.context, "num_predict": source.answer_tokens, "temperature": 0}
        return ChatOllama(**settings, client_kwargs={"timeout": source.timeout})
    settings |= {"api_key": key, "max_retries": 0}
    if source.provider == "anthropic":
        from anthropic import Timeout
        from langchain_anthropic import ChatAnthropic

        settings |= {"max_tokens": source.answer_tokens, "timeout": Timeout(source.timeout, connect=CONNECT_SECONDS)}
        return ChatAnthropic(**settings)
    import openai
    from langchain_openai import ChatOpenAI

    # A server of unknown size might reject every request for a limit on the answer that it cannot honour.
    settings |= {"max_tokens": source.answer_tokens if source.context else None}
    return ChatOpenAI(**settings, timeout=openai.Timeout(source.timeout, connect=CONNECT_SECONDS))


def try_once(client: Any, source: Source, request: Request, *, with_schema: bool) -> Reply | Fault:
    from langsmith import tracing_context

    warnings.filterwarnings("ignore", module="langchain_.*")
    options: dict[str, Any] = {}
    if with_schema and source.provider == "openai":
        # Given as `response_format`, it would have the client raise on a cut-off answer, which we want to keep.
        options["extra_body"] = {"response_format": request.response_format}
    elif with_schema and source.provider == "anthropic":
        options["output_config"] = {"format": {"type": "json_schema", "schema": schema_of(request.shape)}}
    elif with_schema:
        options["format"] = schema_of(request.shape)
    try:
        # A LangSmith setting left in the environment must not send the book to a third party.
        with tracing_context(enabled=False):
            message = client.invoke(request.messages, **options)
    except Exception as error:  # Three SDKs over two HTTP libraries share no base class.
        return _fault(error)
    if _was_shortened(request, (message.usage_metadata or {}).get("input_tokens", 0), source):
        return Reply("too_long", "the server read only a part of the request")
    if refusal := message.additional_kwargs.get("refusal"):
        return Reply("refused", without_keys(encodable(str(refusal))))
    facts = message.response_metadata
    reason = facts.get("finish_reason") or facts.get("stop_reason") or facts.get("done_reason")
    return Reply(ending_of(reason), without_keys(encodable(str(message.text))))


def _was_shortened(request: Request, tokens_read: int, source: Source) -> bool:
    """Ollama cuts a prompt to its window without a word, also behind `/v1`. It then reports the window's size."""
    if source.provider == "anthropic" or tokens_read < SMALLEST_WINDOW - 1:
        return False
    fills_window = tokens_read % SMALLEST_WINDOW in (0, SMALLEST_WINDOW - 1)
    fewer_than_words = tokens_read < len(request.task.split()) + len(request.material.split())
    return fills_window and (fewer_than_words or source.provider == "ollama")


def _fault(error: Exception) -> Fault:
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    kinds = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
    status = getattr(error, "status_code", None)
    if isinstance(status, int) and status >= 300:
        wait = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
        return Fault(str(error), status, float(wait) if wait.replace(".", "", 1).isdecimal() else None)
    if kinds & {"ConnectError", "ConnectTimeout", "UnsupportedProtocol", "InvalidURL", "ProxyError"}:
        return Fault(str(causes[-1]), unreachable=True)
    return Fault(str(error) or type(error).__name__, timed_out=bool(kinds & {"TimeoutException", "TimeoutError"}))
