"""A server on loopback that speaks the protocols of OpenAI, Anthropic and Ollama, and fails as it is told."""

import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from emplot.causality.llm.request import Request, build_request
from emplot.causality.llm.server import Ready
from tests.causality.llm.reader import Question

PROVIDERS = ("openai", "anthropic", "ollama")
KEY = "sk-test-0123456789abcdefghijklmnop"


PATHS = {
    "/v1/chat/completions": "openai",
    "/v1/responses": "responses",
    "/v1/messages": "anthropic",
    "/api/chat": "ollama",
}


def question(material: str = "Anna found a purse.") -> Request:
    """A request that belongs to no analysis. Its good answer is {"ready": true}."""
    return replace(build_request("ready", Ready), material=material)


def questions(count: int) -> list[Request]:
    return [question(f"Anna found {number} coins.") for number in range(count)]


@dataclass
class Says:
    """An answer with status 200. `ending` is complete, cut_off or refused, or else the provider's own word."""

    text: str
    ending: str = "complete"
    tokens_read: int = 100


@dataclass
class Sends:
    """A body just as it is. Several are the lines of a stream."""

    bodies: list[dict]
    status: int = 200


@dataclass
class Model:
    """A model on the Ollama server. `thinking` are the values of `think` that it heeds."""

    parameter_size: str = "8.2B"
    context: int = 40_960
    family: str = "llama"
    capabilities: tuple[str, ...] = ("completion",)
    thinking: tuple[bool | str, ...] = ()
    shows_thinking: bool = True
    remote_host: str = ""

    def listed(self, name: str) -> dict:
        remote = {"remote_host": self.remote_host, "remote_model": name} if self.remote_host else {}
        details = {"family": self.family, "families": None, "parameter_size": self.parameter_size}
        return {"name": name, "model": name, "details": details, **remote}

    def shown(self) -> dict:
        facts = {"general.architecture": self.family, f"{self.family}.context_length": self.context}
        thinking = {"thinking": {"values": self.thinking}} if self.thinking and self.shows_thinking else {}
        return {"details": {"family": self.family}, "capabilities": self.capabilities, "model_info": facts, **thinking}


@dataclass
class Fails:
    status: int
    message: str = "Something went wrong."
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class HangsUp:
    pass


@dataclass
class Stalls:
    pass


class Call(Question):
    def __init__(self, provider: str, body: dict, headers: dict[str, str]) -> None:
        texts = [message["content"] for message in body.get("messages") or body["input"]]
        super().__init__(body.get("system") or texts[0], texts[-1])
        self.provider, self.body, self.headers = provider, body, headers

    @property
    def schema(self) -> dict | None:
        openai = self.body.get("response_format", {}).get("json_schema") or self.body.get("text", {}).get("format")
        return (openai or self.body.get("output_config", {}).get("format", {})).get("schema") or self.body.get("format")


Reaction = Says | Sends | Fails | HangsUp | Stalls | dict | None


class Peer(ThreadingHTTPServer):
    """`react` sees each call. Where it returns None, the call gets a good answer.

    As Ollama it has the `models`, and serves one call at a time. Unless it `heeds_truncate`, it is an old version.
    """

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        self.react: Callable[[Call], Reaction] = lambda call: None
        self.closing = threading.Event()
        self.paths: list[str] = []
        self.models: dict[str, Model] = {}
        self.heeds_truncate = True
        self.seconds_per_answer = 0.0
        self._slot = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def first(self, *reactions: Reaction) -> None:
        """Meet the next calls with these, and later ones with good answers."""
        left = list(reactions)
        self.react = lambda call: left.pop(0) if left else None

    def kinds(self) -> list[str]:
        return [call.kind for call in self.calls]

    def as_ollama(self, call: Call) -> Reaction:
        """What Ollama does of its own accord. A token has four characters."""
        with self._slot:
            self.closing.wait(self.seconds_per_answer)
        model, options = self.models.get(call.body["model"], Model()), call.body["options"]
        think, tokens = call.body.get("think"), len(call.task + call.material) // 4
        if think and not model.thinking:
            return Fails(400, f'"{call.body["model"]}" does not support thinking')
        if tokens > options["num_ctx"] and call.body.get("truncate") is False and self.heeds_truncate:
            return Fails(400, "the input length exceeds the context length")
        if tokens > options["num_ctx"]:
            return Says(json.dumps(call.answer()), tokens_read=options["num_ctx"] // 2 + 2)
        if model.thinking and (think not in model.thinking or think not in (False, "low")):
            return Says("", "cut_off")  # It has thought the answer's tokens away.
        return None

    def close(self) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Peer

    def do_GET(self) -> None:
        self.server.paths.append(self.path)
        if self.path == "/api/tags":
            self._send(200, [{"models": [model.listed(name) for name, model in self.server.models.items()]}])
        else:
            self.send_error(404)

    def do_POST(self) -> None:
        self.server.paths.append(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self._send(200, [self.server.models.get(body["model"], Model()).shown()])
            return
        provider = PATHS[self.path]
        call = Call(provider, body, {name.lower(): value for name, value in self.headers.items()})
        self.server.calls.append(call)
        reaction = self.server.react(call) or (provider == "ollama" and self.server.as_ollama(call)) or call.answer()
        if isinstance(reaction, Stalls):
            self.server.closing.wait()
        elif isinstance(reaction, Fails):
            error = reaction.message if provider == "ollama" else {"type": "error", "message": reaction.message}
            self._send(reaction.status, [{"error": error}], reaction.headers)
        elif isinstance(reaction, Sends):
            self._send(reaction.status, reaction.bodies)
        elif not isinstance(reaction, HangsUp):
            said = reaction if isinstance(reaction, Says) else Says(json.dumps(reaction))
            self._send(200, [{"model": body["model"], **BODIES[provider](said)}])

    def _send(self, status: int, bodies: list[dict], headers: dict[str, str] | None = None) -> None:
        content, headers = "".join(f"{json.dumps(body)}\n" for body in bodies).encode(), headers or {}
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(content), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        pass


def _reason(said: Says, complete: str, cut_off: str, refused: str) -> str:
    return {"complete": complete, "cut_off": cut_off, "refused": refused}.get(said.ending, said.ending)


def _openai(said: Says) -> dict:
    message = {"role": "assistant", "content": said.text}
    if said.ending == "refused":
        message |= {"content": None, "refusal": said.text}
    choice = {"index": 0, "message": message, "finish_reason": _reason(said, "stop", "length", "stop")}
    usage = {"prompt_tokens": said.tokens_read, "completion_tokens": 1, "total_tokens": said.tokens_read + 1}
    return {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "choices": [choice], "usage": usage}


def _responses(said: Says) -> dict:
    content = {"type": "output_text", "text": said.text, "annotations": []}
    if said.ending == "refused":
        content = {"type": "refusal", "refusal": said.text}
    reason = _reason(said, "", "max_output_tokens", "")
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 0,
        "status": "incomplete" if reason else "completed",
        "incomplete_details": {"reason": reason} if reason else None,
        "output": [{"type": "message", "id": "msg_1", "role": "assistant", "content": [content]}],
        "usage": {"input_tokens": said.tokens_read, "output_tokens": 1, "total_tokens": said.tokens_read + 1},
    }


def _anthropic(said: Says) -> dict:
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": said.text}],
        "stop_reason": _reason(said, "end_turn", "max_tokens", "refusal"),
        "usage": {"input_tokens": said.tokens_read, "output_tokens": 1},
    }


def _ollama(said: Says) -> dict:
    """Ollama has no word for a refusal: it is an answer like any other."""
    return {
        "message": {"role": "assistant", "content": said.text},
        "done": True,
        "done_reason": _reason(said, "stop", "length", "stop"),
        "prompt_eval_count": said.tokens_read,
        "eval_count": 1,
    }


BODIES = {"openai": _openai, "responses": _responses, "anthropic": _anthropic, "ollama": _ollama}


def batch_line(request: dict, reaction: Says | Sends | Fails | dict) -> str:
    """The answer to a line of a batch file, as OpenAI writes it."""
    if isinstance(reaction, Fails):
        response = {"status_code": reaction.status, "body": {"error": {"message": reaction.message}}}
    elif isinstance(reaction, Sends):
        response = {"status_code": reaction.status, "body": reaction.bodies[0]}
    else:
        said = reaction if isinstance(reaction, Says) else Says(json.dumps(reaction))
        response = {"status_code": 200, "body": _openai(said)}
    line = {"id": "batch_req_1", "custom_id": request["custom_id"], "response": response, "error": None}
    return json.dumps(line) + "\n"


def waiting_in(folder) -> list[dict]:
    files = sorted(folder.glob("requests*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def answer_batch(folder, react: Callable[[Call], Reaction] = lambda call: None) -> list[Call]:
    """Play one round of a batch service."""
    requests = waiting_in(folder)
    calls = [Call("openai", request["body"], {}) for request in requests]
    lines = [batch_line(request, react(call) or call.answer()) for request, call in zip(requests, calls, strict=True)]
    answers = folder / "answers.jsonl"
    before = answers.stat().st_mtime if answers.exists() else 0
    answers.write_text("".join(reversed(lines)))
    os.utime(answers, (0, max(answers.stat().st_mtime, before + 1)))  # A round takes time, even on a coarse clock.
    return calls


# OpenRouter's answer to a passage that its moderation flags. It quotes the passage.
FLAGGED = Sends(
    [
        {
            "error": {
                "code": 403,
                "message": 'sage requires moderation on OpenAI. Your input was flagged for "violence".',
                "metadata": {"reasons": ["violence"], "flagged_input": "his credit balance was too large"},
            }
        }
    ],
    403,
)
# OpenRouter's answers if the model fails after the status has been sent.
BROKEN_OFF = [
    Says('{"ready": false}', "error"),
    Sends([{"error": {"code": 502, "message": "Provider returned error"}}]),
    Sends([{"choices": [{"message": {"content": "{"}, "error": {"code": 429, "message": "Upstream is busy"}}]}]),
]
# Gemini's answers if a filter stops it.
FILTERED = [
    Sends([{"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]}]),
    Says('{"ready": false}', "content_filter: RECITATION"),
    Says('{"ready": false}', "SAFETY"),
]
