"""`emplot models`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from emplot.cli.terminal import printable
from emplot.model.text import LANGUAGE_NAMES

SUGGESTED = "qwen3:8b"  # Large enough, reads German, and is a download of about 5 GB.


def models(
    lang: Annotated[
        str | None, typer.Option(metavar="|".join(LANGUAGE_NAMES), help="Fetch only what this language needs.")
    ] = None,
    only_list: Annotated[bool, typer.Option("--list", help="Only say what is installed.")] = False,
) -> None:
    """Fetch the models for later use offline, and say where they are.

    Also says whether an Ollama server on this computer has a language model that is large enough for --llm.
    """
    from emplot.language.models import MODELS, fetch_for, installed_folder
    from emplot.storage.cache import cache_bytes
    from emplot.storage.home import home

    if lang not in (None, *LANGUAGE_NAMES):
        raise typer.BadParameter(f"emplot reads {' and '.join(LANGUAGE_NAMES)}, not {lang!r}.", param_hint="--lang")
    try:
        for language in () if only_list else LANGUAGE_NAMES:
            if lang in (None, language):
                fetch_for(language)
    finally:
        for model in MODELS.values():
            folder = installed_folder(model)
            status = (
                f"{model.disk_mb:4} MB  {folder}" if folder else f"not installed ({model.download_mb} MB to download)"
            )
            print(f"{model.title:18}{status}")
        print(f"{'cache of parses':18}{cache_bytes() // 1_000_000:4} MB  {home() / 'cache'}")
    for number, line in enumerate(_about_ollama()):
        print(printable(f"{'' if number else 'Ollama':18}{line}"))


def _about_ollama() -> Iterator[str]:
    from emplot.causality.llm.ollama import FEWEST_PARAMETERS, is_on_this_computer, local_models
    from emplot.causality.llm.source import OLLAMA_CONTEXT, LlmSource
    from emplot.output.shell import shell_word

    address = LlmSource("ollama", "").address
    if not is_on_this_computer(address):
        yield "not looked for, as OLLAMA_HOST does not name this computer"
    elif (found := local_models(address)) is None:
        yield "no server answers on this computer (only --llm ollama:MODEL needs one)"
    elif large_enough := [model for model in found if model.is_large_enough]:
        sizes = ", ".join(f"{model.name} ({model.parameters / 1e9:.3g} billion parameters)" for model in large_enough)
        yield f"large enough, and on this computer: {sizes}"
        yield f"emplot analyze BOOK --llm {shell_word(f'ollama:{large_enough[0].name}')}"
    else:
        need = f"{FEWEST_PARAMETERS / 1e9:g} billion parameters and a context of {OLLAMA_CONTEXT:,} tokens"
        yield f"no model on this computer is large enough ({need}). To fetch one and use it:"
        yield f"ollama pull {SUGGESTED}"
        yield f"emplot analyze BOOK --llm ollama:{SUGGESTED}"
