import re
from pathlib import Path

from emplot.storage.weights import WEIGHTS
from evaluation.results import ROOT

CARDS = [card for card in (ROOT / "docs" / "models").glob("*.md") if card.name != "README.md"]
FILE_NAME = re.compile(r"`([\w/*.-]+\.(?:npz|tsv\.gz))`")


def named_files(card):
    return {name: set(Path(WEIGHTS).rglob(name)) for name in FILE_NAME.findall(card.read_text(encoding="utf-8"))}


def test_every_file_that_a_card_names_is_shipped():
    assert [(card.name, name) for card in CARDS for name, files in named_files(card).items() if not files] == []


def test_every_trained_file_has_a_card():
    described = {file for card in CARDS for files in named_files(card).values() for file in files}
    assert set(Path(WEIGHTS).rglob("*.*z")) - described == set()
