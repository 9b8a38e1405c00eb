"""The pretrained models that emplot needs: where they are, and fetching them on first use."""

import logging
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import astuple, dataclass
from importlib.util import find_spec
from pathlib import Path

from emplot.language import get_language
from emplot.model import progress
from emplot.model.errors import ModelError
from emplot.model.text import LANGUAGE_NAMES, LanguageCode
from emplot.storage.home import home

PIPELINE_VERSION = "3.8.0"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

POLL_SECONDS = 0.2
_DOWNLOADER = [sys.executable, "-P", "-m", "emplot.language.download"]

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Model:
    """A pretrained model. `source` is what it is published as, and `folder_name` what it is kept as."""

    title: str
    source: str
    folder_name: str
    download_mb: int
    disk_mb: int


def _parser_model(code: LanguageCode) -> Model:
    language = get_language(code)
    name, download_mb, disk_mb = astuple(language.pipeline)
    return Model(f"{language.name} parser", name, f"{name}-{PIPELINE_VERSION}", download_mb, disk_mb)


_ENCODER_MODEL = Model("sentence encoder", ENCODER, "multilingual-minilm-l12-int8", 476, 245)
MODELS = {model.source: model for model in (_ENCODER_MODEL, *map(_parser_model, LANGUAGE_NAMES))}


def pipeline_folder(name: str) -> Path:
    """The folder of the spaCy pipeline of that name, which is fetched if need be."""
    return ensure_installed(MODELS[name])


def encoder_folder() -> Path:
    """The folder of the sentence encoder, which is fetched if need be."""
    return ensure_installed(MODELS[ENCODER])


def fetch_for(language: LanguageCode) -> None:
    """Fetch all that a book needs now, so that no work is begun that cannot be finished."""
    encoder_folder()
    pipeline_folder(get_language(language).pipeline.name)


def versions(language: LanguageCode) -> dict[str, str]:
    """The names and versions of the models that analyse a book in the language."""
    return {"parser": f"{get_language(language).pipeline.name} {PIPELINE_VERSION}", "encoder": f"{ENCODER} int8"}


def installed_folder(model: Model) -> Path | None:
    """The model's folder, in spaCy's own package for it or under `EMPLOT_HOME`. None if it is not installed."""
    package = find_spec(model.source) if model.source.isidentifier() else None
    for location in (package and package.submodule_search_locations) or ():
        if (Path(location) / model.folder_name / "config.cfg").is_file():
            return Path(location) / model.folder_name
    folder = home() / "models" / model.folder_name
    with suppress(OSError):
        if any(folder.iterdir()):
            return folder
    return None


def ensure_installed(model: Model) -> Path:
    """The model's folder, after fetching it if need be.

    It is filled under another name and then renamed, so it is whole if it is there at all.
    """
    if folder := installed_folder(model):
        return folder
    from filelock import FileLock, Timeout

    folder = home() / "models" / model.folder_name
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.parent / f".{folder.name}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            _announce("Waiting for another emplot, which is fetching the %s.", model.title)
            lock.acquire()
        try:
            if not installed_folder(model):
                _fetch(model, folder)
        finally:
            lock.release()
    except OSError as error:
        raise ModelError(
            f"{folder.parent}: the {model.title} cannot be stored there ({error.strerror}). "
            "Set EMPLOT_HOME to a folder that you can write to."
        ) from None
    return folder


def _fetch(model: Model, folder: Path) -> None:
    for abandoned in folder.parent.glob(f".{folder.name}.*.part"):
        shutil.rmtree(abandoned, ignore_errors=True)
    if shutil.disk_usage(folder.parent).free < (needed := model.download_mb + model.disk_mb) * 1_000_000:
        raise ModelError(
            f"{folder.parent}: fetching the {model.title} needs {needed} MB. "
            "Make room, or set EMPLOT_HOME to a folder on another disk."
        )
    _announce(
        "Fetching the %s, once: %d MB to download, %d MB to keep in %s",
        *(model.title, model.download_mb, model.disk_mb, folder.parent),
    )
    stage = folder.parent / f".{folder.name}.{secrets.token_hex(4)}.part"
    stage.mkdir()
    try:
        if cause := _download(model, stage):
            raise ModelError(
                f"The {model.title} is not installed and cannot be fetched ({cause}). Connect to the internet and run "
                f"`emplot models`, or copy the `models` folder of a computer that has them to {folder.parent}."
            )
        with suppress(FileNotFoundError):
            folder.rmdir()
        (stage / "model").rename(folder)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _announce(message: str, *values: object) -> None:
    """A script or a notebook shows only warnings, and a long wait must not go unexplained there."""
    log.log(logging.INFO if log.isEnabledFor(logging.INFO) else logging.WARNING, message, *values)


def _download(model: Model, stage: Path) -> str | None:
    """Fill `stage/model`, or say why not.

    Another process does it: converting the encoder takes 1.6 GB that Python would not give back, a notebook has an
    event loop of its own running, and a process can be stopped at any moment.
    """
    # A parser is unpacked as it arrives, and the encoder shrinks only afterwards.
    work, total = f"Fetching the {model.title}", max(model.download_mb, model.disk_mb) * 1_000_000
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(
            [*_DOWNLOADER, model.source, stage], stdin=subprocess.PIPE, stdout=output, stderr=output
        ) as child,
    ):
        try:
            quarters = 0
            while child.poll() is None:
                done = min(bytes_in(stage / "download"), total * 99 // 100)
                progress.report(work, done, total)
                if 4 * done // total > quarters and not log.isEnabledFor(logging.INFO):
                    quarters = 4 * done // total
                    _announce("%s: %d%%", work, 25 * quarters)
                time.sleep(POLL_SECONDS)
        finally:
            child.kill()
        progress.report(work, total, total)
        if child.returncode == 0:
            return None
        output.seek(0)
        lines = output.read().decode(errors="replace").strip().splitlines()
    return lines[-1][:300] if lines and child.returncode > 0 else "it was stopped, perhaps for want of memory"


def bytes_in(folder: Path) -> int:
    """The size of the files in the folder and below."""
    with suppress(OSError):  # A file may be renamed meanwhile.
        return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    return 0
