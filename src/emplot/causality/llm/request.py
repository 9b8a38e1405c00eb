"""A request made from a prompt file, and a model's reply to it."""

import hashlib
import json
import re
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

import jinja2
import msgspec

from emplot.model.text import LANGUAGE_NAMES
from emplot.storage.word_lists import language_folder

T = TypeVar("T")

PROMPTS = Path(__file__).parent / "prompts"
DIVIDER = "\n=====\n"  # In a prompt file it parts the instructions from the material that they apply to.

Ending = Literal["complete", "cut_off", "refused", "too_long", "failed"]

_REASONING = re.compile(r"\A.*</think>", re.DOTALL)
# The model's own word in an error of msgspec's. The error goes into the next request, outside any tag.
_QUOTED_VALUE = re.compile(r"(?<=^Invalid enum value) .*(?= - at `\$)", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_STOP_REASONS: dict[Ending, str] = {
    "complete": "stop|stop_sequence|end_turn|eos|eos_token|completed?",
    "cut_off": "length|model_length|max_tokens|max_output_tokens|model_context_window_exceeded",
    # Gemini gives a filter's name alone, or after "content_filter: ".
    "refused": "content_filter.*|refusal|safety|recitation|blocklist|prohibited_content|spii|guardrail_intervened",
}
_JSON_TYPES = {int: "integer", str: "string", bool: "boolean"}


@dataclass(frozen=True, slots=True)
class Request:
    """One request to a model. `task` holds only our instructions, and `material` all that comes from a book.

    `name` is that of the prompt file, and `shape` the type of the answer.
    """

    name: str
    task: str
    material: str
    shape: type
    attempt: int = 0

    @property
    def key(self) -> str:
        """Names the request in the store and in batch files, within the 64 characters that batch APIs allow."""
        digest = hashlib.sha256(f"{self.task}\0{self.material}\0{self.attempt}".encode()).hexdigest()
        return f"{self.name}-{digest[:32]}"

    @property
    def characters(self) -> int:
        return len(self.task) + len(self.material)

    @property
    def messages(self) -> list[dict[str, str]]:
        return [{"role": "system", "content": self.task}, {"role": "user", "content": self.material}]

    @property
    def response_format(self) -> dict[str, Any]:
        schema = {"name": self.name, "strict": True, "schema": schema_of(self.shape)}
        return {"type": "json_schema", "json_schema": schema}


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's answer, and why it ended. For `too_long` and `failed` the text is the server's error message."""

    ending: Ending
    text: str = ""

    @property
    def paid(self) -> bool:
        return self.ending not in ("too_long", "failed")


class MalformedAnswer(ValueError):
    """An answer cannot be used. The message says why, to the model and to the user."""


def ending_of(reason: object) -> Ending:
    """A provider's stop reason as an `Ending`. An unknown one is a failure; some servers give none."""
    word = str(reason or "stop").lower()
    return next((ending for ending, words in _STOP_REASONS.items() if re.fullmatch(words, word)), "failed")


def build_request(name: str, shape: type, **values: object) -> Request:
    """Render the prompt file `name` with the values. `shape` is the type of the answer."""
    task, material = (part.render(values).strip() for part in _templates(name))
    return Request(name, task, replace_surrogates(material), shape)


def render_fragment(name: str, **values: object) -> str:
    """Render a prompt file that is only a piece of a request."""
    return _templates(name)[0].render(values).strip()


def escape_material(text: str) -> str:
    """A book's words on one line, unable to close the tag around them or to pose as a numbered sentence."""
    plain = " ".join(text.split()).replace("<", "‹").replace(">", "›")
    return re.sub(r"\[(\d+)\]", r"(\1)", plain)


def clipped_line(text: str, longest: int) -> str:
    """The text on one printable line, cut after a word if it has more than `longest` characters."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return line if len(line) <= longest else line[: longest - 1].rsplit(" ", 1)[0] + "…"


def clean_text(text: str, longest: int) -> str:
    """A model's words on one line; empty if they have no letter, as when a weak model copies the prompt's "..."."""
    return clipped_line(text, longest) if any(character.isalpha() for character in text) else ""


def match_choice(values: Sequence[T], word: str) -> T | None:
    """The value that a model's word names, in any case."""
    return next((value for value in values if value == word.strip().lower()), None)


def replace_surrogates(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def decode_answer(text: str, shape: type[T]) -> T:
    """The first JSON object of the shape. Servers that ignore the schema add reasoning, code fences and remarks."""
    rest, problem = _REASONING.sub("", text), ""
    while (start := rest.find("{")) >= 0:
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(rest, start)
            return msgspec.convert(value, shape, strict=False)
        except msgspec.ValidationError as error:
            kind = _QUOTED_VALUE.sub("", str(error))
            problem, rest = problem or f"its JSON has another form than the one asked for ({kind})", rest[end:]
        except (ValueError, RecursionError):
            problem, rest = problem or "its JSON is broken", rest[start + 1 :]
    raise MalformedAnswer(problem or "it holds no JSON")


def schema_of(shape: Any) -> dict[str, Any]:
    """A JSON schema with no references and no optional fields, which is what every provider accepts.

    `Annotated[str, Literal[...]]` asks for one of the values, but `decode_answer` lets any other through.
    """
    if typing.get_origin(shape) is typing.Annotated:
        return schema_of(shape.__metadata__[0])
    if shape in _JSON_TYPES:
        return {"type": _JSON_TYPES[shape]}
    if typing.get_origin(shape) is Literal:
        values = list(typing.get_args(shape))
        return {"type": _JSON_TYPES[type(values[0])], "enum": values}
    if typing.get_origin(shape) is list:
        return {"type": "array", "items": schema_of(typing.get_args(shape)[0])}
    fields = {field.name: schema_of(field.type) for field in msgspec.structs.fields(shape)}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


@cache
def _templates(name: str) -> list[jinja2.Template]:
    languages: dict[str, jinja2.BaseLoader] = {
        code: jinja2.FileSystemLoader(language_folder(code)) for code in LANGUAGE_NAMES
    }
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(PROMPTS), jinja2.PrefixLoader(languages)]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["inert"] = escape_material
    source = (PROMPTS / f"{name}.md").read_text(encoding="utf-8")
    return [environment.from_string(part) for part in source.split(DIVIDER)]
