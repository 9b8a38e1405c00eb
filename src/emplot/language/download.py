"""Downloading one model. `models.py` runs this as a process: `python -m emplot.language.download SOURCE STAGE`.

It downloads into STAGE/download and leaves the finished model in STAGE/model, or else exits with the cause.
"""

import asyncio
import hashlib
import os
import sys
import threading
from pathlib import Path

from emplot.language.models import ENCODER, MODELS, PIPELINE_VERSION, bytes_in
from emplot.model.errors import ModelError

# emplot's trained parts were fitted to these very weights.
ENCODER_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
ENCODER_SHA256 = {
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
SILENT_SECONDS = 60  # A server that sends nothing for this long is given up.


def download_encoder(stage: Path) -> None:
    """Fetch the encoder from Hugging Face or its local cache, check it, and convert it into `stage/model`."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    from emplot.language.encoder_conversion import SOURCE_FILES, convert_encoder

    kept = [try_to_load_from_cache(ENCODER, name, revision=ENCODER_REVISION) for name in SOURCE_FILES]
    if all(isinstance(path, str) for path in kept):
        source = Path(str(kept[0])).parent
    else:
        source = stage / "download"
        # One request first: without a network the download itself would retry for a long time.
        first = hf_hub_url(ENCODER, SOURCE_FILES[0], revision=ENCODER_REVISION)
        get_hf_file_metadata(first, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        for name in SOURCE_FILES:
            hf_hub_download(ENCODER, name, revision=ENCODER_REVISION, local_dir=source)
    for name, sha256 in ENCODER_SHA256.items():
        with (source / name).open("rb") as file:
            _check(name, hashlib.file_digest(file, "sha256").hexdigest(), sha256)
    (stage / "model").mkdir()
    convert_encoder(source, stage / "model")


async def download_pipeline(name: str, stage: Path) -> None:
    """Fetch a spaCy pipeline as a conda package, check it, and unpack it into `stage/model`."""
    from rattler import Client, Gateway
    from rattler.networking.middleware import RetryMiddleware
    from rattler.package_streaming import download_and_extract

    channel, package = os.environ.get("EMPLOT_CONDA_CHANNEL") or "conda-forge", f"spacy-model-{name}"
    query = Gateway(stage / "index").query([channel], ["noarch"], [f"{package}=={PIPELINE_VERSION}"], recursive=False)
    records = [record for found in await asyncio.wait_for(query, SILENT_SECONDS) for record in found]
    if not records:
        raise ModelError(f"{channel} has no {package} {PIPELINE_VERSION}")
    record = max(records, key=lambda record: (record.build_number, record.file_name))
    package_folder = stage / "download"
    download = asyncio.ensure_future(download_and_extract(Client([RetryMiddleware()]), record.url, package_folder))
    size = 0
    while not (await asyncio.wait([download], timeout=SILENT_SECONDS))[0]:  # rattler can only limit the whole time.
        if size == (size := bytes_in(package_folder)):
            raise TimeoutError
    _check(record.file_name, download.result()[0].hex(), (record.sha256 or b"").hex())
    (package_folder / "site-packages" / name / MODELS[name].folder_name).rename(stage / "model")


def _check(name: str, found: str, expected: str) -> None:
    """rattler takes an expected checksum, but does not compare it."""
    if found != expected:
        raise ModelError(f"{name} arrived with the wrong checksum")


def _end_with_parent() -> None:
    os.read(0, 1)  # The parent writes nothing, so this returns when it has gone.
    os._exit(1)


def main(source: str, stage: Path) -> int:
    if os.name == "posix":  # On Windows a pending read of standard input blocks the loading of libraries.
        threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        if source == ENCODER:
            download_encoder(stage)
        else:
            asyncio.run(download_pipeline(source, stage))
    except Exception as error:
        cause = "the server does not answer" if isinstance(error, TimeoutError) else " ".join(str(error).split())
        print(f"\n{cause or type(error).__name__}", file=sys.stderr, flush=True)
        return 1
    return 0


if __name__ == "__main__":
    # Not sys.exit: the downloaders' own threads can hold up or crash an orderly end.
    os._exit(main(sys.argv[1], Path(sys.argv[2])))
