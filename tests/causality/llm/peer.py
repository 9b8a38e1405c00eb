"""A server on loopback that speaks the protocols of OpenAI, Anthropic and Ollama, and fails as it is told."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.causality.llm.reader import Question

PROVIDERS = ("openai", "anthropic", "ollama")
KEY = "sk-test-0123456789abcdefghijklmnop"


@dataclass
class Says:
    """An answer with status 200. `ending` is complete, cut_off or refused."""

    text: str
    ending: str = "complete"
    tokens_read: int = 100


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
        texts = [message["content"] for message in body["messages"]]
        super().__init__(body.get("system") or texts[0], texts[-1])
        self.provider, self.body, self.headers = provider, body, headers

    @property
    def schema(self) -> dict | None:
        openai = self.body.get("response_format", {}).get("json_schema", {})
        return (openai or self.body.get("output_config", {}).get("format", {})).get("schema") or self.body.get("format")


Reaction = Says | Fails | HangsUp | Stalls | dict | None


class Peer(ThreadingHTTPServer):
    """`react` sees each call. Where it returns None, the call gets a good answer."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        self.react: Callable[[Call], Reaction] = lambda call: None
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def first(self, *reactions: Reaction) -> None:
        """Meet the next calls with these, and later ones with good answers."""
        left = list(reactions)
        self.react = lambda call: left.pop(0) if left else None

    def kinds(self) -> list[str]:
        return [call.kind for call in self.calls]

    def close(self) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Peer

    def do_POST(self) -> None:
        provider = {"/v1/chat/completions": "openai", "/v1/messages": "anthropic", "/api/chat": "ollama"}[self.path]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(provider, body, {name.lower(): value for name, value in self.headers.items()})
        self.server.calls.append(call)
        reaction = self.server.react(call) or call.answer()
        if isinstance(reaction, Stalls):
            self.server.closing.wait()
        elif isinstance(reaction, Fails):
            error = reaction.message if provider == "ollama" else {"type": "error", "message": reaction.message}
            self._send(reaction.status, {"error": error}, reaction.headers)
        elif not isinstance(reaction, HangsUp):
            said = reaction if isinstance(reaction, Says) else Says(json.dumps(reaction))
            self._send(200, {"model": body["model"], **BODIES[provider](said)}, {})

    def _send(self, status: int, body: dict, headers: dict[str, str]) -> None:
        content = json.dumps(body).encode() + b"\n"
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(content), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        pass


def _openai(said: Says) -> dict:
    message = {"role": "assistant", "content": said.text}
    if said.ending == "refused":
        message |= {"content": None, "refusal": said.text}
    choice = {"index": 0, "message": message, "finish_reason": "length" if said.ending == "cut_off" else "stop"}
    usage = {"prompt_tokens": said.tokens_read, "completion_tokens": 1, "total_tokens": said.tokens_read + 1}
    return {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "choices": [choice], "usage": usage}


def _anthropic(said: Says) -> dict:
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": said.text}],
        "stop_reason": {"complete": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}[said.ending],
        "usage": {"input_tokens": said.tokens_read, "output_tokens": 1},
    }


def _ollama(said: Says) -> dict:
    """Ollama has no word for a refusal: it is an answer like any other."""
    return {
        "message": {"role": "assistant", "content": said.text},
        "done": True,
        "done_reason": "length" if said.ending == "cut_off" else "stop",
        "prompt_eval_count": said.tokens_read,
        "eval_count": 1,
    }


BODIES = {"openai": _openai, "anthropic": _anthropic, "ollama": _ollama}


def batch_line(request: dict, reaction: Says | Fails | dict) -> str:
    """The answer to a line of a batch file, as OpenAI writes it."""
    if isinstance(reaction, Fails):
        response = {"status_code": reaction.status, "body": {"error": {"message": reaction.message}}}
    else:
        said = reaction if isinstance(reaction, Says) else Says(json.dumps(reaction))
        response = {"status_code": 200, "body": _openai(said)}
    line = {"id": "batch_req_1", "custom_id": request["custom_id"], "response": response, "error": None}
    return json.dumps(line) + "\n"


def answer_batch(folder, react: Callable[[Call], Reaction] = lambda call: None) -> list[Call]:
    """Play one round of a batch service."""
    requests = [json.loads(line) for line in (folder / "requests.jsonl").read_text().splitlines()]
    calls = [Call("openai", request["body"], {}) for request in requests]
    lines = [batch_line(request, react(call) or call.answer()) for request, call in zip(requests, calls, strict=True)]
    (folder / "answers.jsonl").write_text("".join(reversed(lines)))
    return calls
