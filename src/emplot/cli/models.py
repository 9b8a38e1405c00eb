"""`emplot models`."""

from typing import Annotated

import typer


def models(
    lang: Annotated[str | None, typer.Option(metavar="en|de", help="Fetch only what this language needs.")] = None,
    only_list: Annotated[bool, typer.Option("--list", help="Only say what is installed.")] = False,
) -> None:
    """Fetch the models for later use offline, and say where they are."""
    from emplot.language.models import MODELS, PIPELINES, fetch_for, installed
    from emplot.storage.cache import cache_bytes
    from emplot.storage.home import home

    if lang not in (None, *PIPELINES):
        raise typer.BadParameter(f"emplot reads {' and '.join(PIPELINES)}, not {lang!r}.", param_hint="--lang")
    try:
        for language in () if only_list else PIPELINES:
            if lang in (None, language):
                fetch_for(language)
    finally:
        for model in MODELS.values():
            folder = installed(model)
            place = (
                f"{model.disk_mb:4} MB  {folder}" if folder else f"not installed ({model.download_mb} MB to download)"
            )
            print(f"{model.title:18}{place}")
        print(f"{'cache of parses':18}{cache_bytes() // 1_000_000:4} MB  {home() / 'cache'}")
