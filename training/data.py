"""Reading the data folder that training and benchmarks are pointed at."""

import gzip
import json
import os
from pathlib import Path
from typing import Any


def folder() -> Path:
    """The data folder: `EMPLOT_DATA`, laid out as training/README.md describes."""
    named = os.environ.get("EMPLOT_DATA")
    if not named or not Path(named).is_dir():
        raise SystemExit("Set EMPLOT_DATA to the data folder; training/README.md says what it holds.")
    return Path(named)


def read(name: str | Path) -> str:
    """A file of the data folder, unpacked and with its line ends as they are."""
    path = folder() / name
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


def records(name: str, split: str) -> list[dict[str, Any]]:
    """The records of one split of a labelled set, such as `records("litbank", "train")`."""
    path = next((folder() / name).glob(f"{split}.jsonl*"))
    return [json.loads(line) for line in read(path).split("\n") if line]
