"""Where answers come from: what `--llm` names, and the settings that the environment adds."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from emplot.model.errors import InputError, ModelError

CONCURRENCY = 4  # Within the lowest paid tiers of the hosted providers.
CONTEXT = 64_000  # Tokens. Hosted models offer more, and emplot needs no more.
OLLAMA_CONTEXT = 16_384  # Ollama sets memory aside for all of it. Its own default, 4,096, would cut most stories.
LONGEST_ANSWER = CONTEXT // 4  # Tokens.
SMALLEST_CONTEXT = 2048  # The instructions alone take about half of that.
TIMEOUT = 600  # Seconds. A model on a laptop takes minutes over one passage.
CONNECT_SECONDS = 10
LONGEST_EXCERPT = 40_000  # Characters, or 7,000 words: nearly any short story or chapter is seen whole.
CHARACTERS_PER_TOKEN = 3  # On the safe side for German with numbered sentences; English has about 4.
INSTRUCTION_TOKENS = 1300  # The longest prompt with a cast.

KEY_VARIABLES = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY", "ollama": "OLLAMA_API_KEY"}
ADDRESS_VARIABLES = {
    "openai": ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
    "anthropic": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"),
    "ollama": ("OLLAMA_HOST",),
}


@dataclass(frozen=True, slots=True)
class LlmSource:
    """A model on a server, or a batch folder. It never holds a key, since it travels to workers and into logs.

    `context` is None where the user has not said how many tokens the model takes. With `stored_only` nothing is asked.
    """

    provider: str
    model: str
    folder: Path | None = None
    concurrency: int = CONCURRENCY
    context: int | None = None
    timeout: float = TIMEOUT
    stored_only: bool = False

    @property
    def label(self) -> str:
        """The source as a result names it, without a path."""
        return "batch" if self.folder else f"{self.provider}:{self.model}"

    @property
    def address(self) -> str | None:
        return next(filter(None, (os.environ.get(name, "").strip() for name in ADDRESS_VARIABLES[self.provider])), None)

    @property
    def answer_tokens(self) -> int:
        return min((self.context or CONTEXT) // 4, LONGEST_ANSWER)

    @property
    def room(self) -> int:
        """How many characters of a book fit into one request."""
        return min(self.book_room, LONGEST_EXCERPT)

    @property
    def book_room(self) -> int:
        """How many characters of notes on a whole book do."""
        return ((self.context or CONTEXT) - self.answer_tokens - INSTRUCTION_TOKENS) * CHARACTERS_PER_TOKEN


def parse_source(llm: str, concurrency: int = CONCURRENCY) -> LlmSource:
    """The source that `PROVIDER:MODEL` or `batch:DIR` names."""
    provider, _, name = llm.partition(":")
    if provider not in (*KEY_VARIABLES, "batch") or not name.strip():
        raise InputError(
            f"--llm {llm}: not understood. Write openai:MODEL, anthropic:MODEL, ollama:MODEL or batch:DIR. "
            "For vLLM or llama.cpp, use openai:MODEL and set OPENAI_BASE_URL."
        )
    if concurrency < 1:
        raise InputError(f"--concurrency {concurrency}: at least one request must run at a time.")
    context = _setting("EMPLOT_LLM_CONTEXT", "tokens", SMALLEST_CONTEXT)
    if provider == "batch":
        model = os.environ.get("EMPLOT_BATCH_MODEL") or "gpt-4.1"
        return LlmSource(provider, model, Path(name).expanduser().absolute(), context=context)
    if provider == "ollama":
        context = context or OLLAMA_CONTEXT
        # Ollama serves one request at a time unless this says otherwise. More would time out in its queue.
        slots = os.environ.get("OLLAMA_NUM_PARALLEL", "").strip()
        concurrency = min(concurrency, max(int(slots), 1) if slots.isdecimal() else 1)
    return LlmSource(
        provider, name, None, concurrency, context, _setting("EMPLOT_LLM_TIMEOUT", "seconds", 1) or TIMEOUT
    )


def check_ready(source: LlmSource) -> None:
    """Fail before a book is parsed if it is plain that the source cannot be asked."""
    if source.folder:
        if source.folder.exists() and not source.folder.is_dir():
            raise ModelError(f"{source.folder}: this is a file. Give --llm batch: a folder.")
        return
    if source.provider == "ollama":
        return
    if find_spec(f"langchain_{source.provider}") is None:
        advice = 'In emplot\'s folder, run: pip install ".[llm]"'
        raise ModelError(f"{source.label}: LangChain is not installed. {advice}")
    variable = KEY_VARIABLES[source.provider]
    if not source.address and not os.environ.get(variable, "").strip():
        own = ADDRESS_VARIABLES[source.provider][0]
        raise ModelError(f"{source.label}: there is no key. Set {variable}, or {own} for a server of your own.")


def _setting(variable: str, unit: str, least: int) -> int | None:
    named = os.environ.get(variable, "").strip()
    if named and not (named.isdecimal() and int(named) >= least):
        raise InputError(f"{variable}={named}: give a whole number of {unit}, at least {least}.")
    return int(named) if named else None
