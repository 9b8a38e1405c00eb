"""Reading the files of the data folder and of `evaluation/labels`."""

import csv
import gzip
import json
import os
from pathlib import Path
from typing import Any

LABELS = Path(__file__).absolute().parent.parent / "labels"

Record = dict[str, Any]


def folder() -> Path:
    """The data folder, which `EMPLOT_DATA` names."""
    named = os.environ.get("EMPLOT_DATA")
    if not named or not Path(named).is_dir():
        raise SystemExit("Set EMPLOT_DATA to the data folder. docs/data.md says what it holds.")
    return Path(named).absolute()


def read(name: str | Path) -> str:
    """A file's text, unpacked and with its line ends as they are. A relative path is in the data folder."""
    path = Path(name) if Path(name).is_absolute() else folder() / name
    if not path.is_file():
        raise SystemExit(f"{path}: there is no such file. docs/data.md says where the data comes from.")
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


def json_lines(name: str | Path) -> list[Record]:
    return [json.loads(line) for line in read(name).split("\n") if line]


def table(name: str | Path) -> list[dict[str, str]]:
    """The rows of a CSV or TSV file with a header. In TSV, a quotation mark is an ordinary character."""
    form = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if ".tsv" in Path(name).suffixes else {}
    return list(csv.DictReader(read(name).splitlines(), **form))


def records(name: str, split: str) -> list[Record]:
    """One split of a labelled set, such as `records("litbank", "train")`: our own, or else the data folder's."""
    if (own := LABELS / name / f"{split}.jsonl").exists():
        return json_lines(own)
    path = next((folder() / name).glob(f"{split}.jsonl*"), None)
    if path is None:
        raise SystemExit(f"{folder() / name}: holds no {split}.jsonl. docs/data.md says how to make it.")
    return json_lines(path)
