"""The pretrained models that emplot needs, and where they are."""

import asyncio
import importlib.util
import shutil
from pathlib import Path

from emplot.model.text import Language
from emplot.storage.home import home

PIPELINES: dict[Language, str] = {"en": "en_core_web_md", "de": "de_core_news_md"}
PIPELINE_VERSION = "3.8.0"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def pipeline_folder(name: str) -> Path:
    folder = home() / "models" / f"{name}-{PIPELINE_VERSION}"
    if not folder.exists():
        from rattler import Client, Gateway
        from rattler.package_streaming import download_and_extract

        async def fetch() -> None:
            found = await Gateway().query(
                ["conda-forge"], ["noarch"], [f"spacy-model-{name}=={PIPELINE_VERSION}"], recursive=False
            )
            await download_and_extract(Client(), found[0][0].url, home() / "draft", found[0][0].sha256)

        asyncio.run(fetch())
        folder.parent.mkdir(exist_ok=True)
        (home() / "draft" / "site-packages" / name / folder.name).rename(folder)
        shutil.rmtree(home() / "draft")
    return folder


def encoder_folder() -> Path:
    folder = home() / "models" / "multilingual-minilm-l12-int8"
    if not folder.exists():
        from huggingface_hub import hf_hub_download

        from emplot.language.encoder_conversion import SOURCE_FILES, convert_encoder

        paths = [Path(hf_hub_download(ENCODER, name)) for name in SOURCE_FILES]
        folder.mkdir(parents=True)
        convert_encoder(paths[0].parent, folder)
    return folder
