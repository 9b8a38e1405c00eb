"""Finding out before any long work what would make it fail."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from emplot.analysis.settings import Settings, files_of, llm_of
from emplot.causality.edits import read_edits
from emplot.causality.llm.source import check_ready
from emplot.model.errors import ModelError
from emplot.narrative.affect.file import read_norms
from emplot.narrative.corrections.reading import read_corrections
from emplot.narrative.kinds import read_kinds


def check_settings(settings: Settings) -> None:
    """Raise what every book would raise with these settings."""
    check_corrections(settings)
    _try_reading(settings, {"norms": read_norms, "kinds": read_kinds})
    if source := llm_of(settings):
        check_ready(source)
    if os.environ.get("EMPLOT_DEVICE") == "cuda":
        import ctranslate2

        if not ctranslate2.get_cuda_device_count():
            raise ModelError("No NVIDIA GPU with a working driver was found. Run with --device cpu.")


def check_corrections(settings: Settings) -> None:
    _try_reading(settings, {"cast": read_corrections, "edits": read_edits})


def _try_reading(settings: Settings, readers: Mapping[str, Callable[[Path], object]]) -> None:
    for name, path in files_of(settings).items():
        if name in readers and not path.is_fifo():  # A pipe can be read only once.
            readers[name](path)
