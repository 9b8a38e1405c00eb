"""LangChain's client for OpenAI's two APIs, and for the servers that imitate them."""

from typing import Any

from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI
from openai.types.chat import ChatCompletionMessage

from emplot.causality.llm.request import Request


class OpenAiChat(ChatOpenAI):
    """LangChain's client, with our own response format and more tolerant reading of replies."""

    def body_for(self, request: Request, *, with_schema: bool) -> dict[str, Any]:
        """The `extra_body`. Given as `response_format`, a schema would have the client raise on a cut-off answer."""
        if not self._use_responses_api({}):
            return {"response_format": request.response_format} if with_schema else {}
        # LangChain sends some models to /v1/responses, which keeps what it is sent unless told not to.
        text = {"format": {"type": "json_schema", **request.response_format["json_schema"]}}
        return {"store": False, "text": text} if with_schema else {"store": False}

    def _create_chat_result(self, response: Any, generation_info: dict[str, Any] | None = None) -> ChatResult:
        """LangChain overlooks OpenRouter's error inside a choice, and fails on Gemini's choice without a message."""
        for choice in getattr(response, "choices", None) or ():
            if error := getattr(choice, "error", None):
                raise ValueError(error)
            choice.message = choice.message or ChatCompletionMessage(role="assistant")
        return super()._create_chat_result(response, generation_info)
