"""The texts that our labels point into. `texts.csv` gives the origin and the checksum of each."""

import hashlib
from dataclasses import replace
from functools import cache
from pathlib import Path

from emplot.model.text import LanguageCode, Text
from emplot.narrative.stages import read_story
from emplot.narrative.story import Story
from emplot.network.centrality import with_centrality
from emplot.reading.assembly import assemble_verbatim
from emplot.reading.formats.plain import read_plain
from evaluation.datasets import files

CATALOGUE = Path(__file__).absolute().with_name("texts.csv")


@cache
def catalogue() -> dict[str, dict[str, str]]:
    """The rows of `texts.csv`, by source."""
    return {row["source"]: row for row in files.table(CATALOGUE)}


def checksum(text: str) -> str:
    """The first 16 hexadecimal digits of the SHA-256 of the text in UTF-8."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_text(source: str) -> str:
    """A file of the data folder, or the text of a record in one of its sets, given as `set:id`.

    Offsets fit only one edition, so a text that differs from its row in the catalogue stops the program.
    """
    name, _, record_id = source.partition(":")
    text = _record_text(name, record_id) if record_id else files.read(name)
    if (row := catalogue().get(source)) and checksum(text) != row["sha256"]:
        raise SystemExit(
            f"{source}: is not the text that was labelled, which has {row['length']} characters and the checksum "
            f"{row['sha256']}. This has {len(text)} and {checksum(text)}. docs/data.md says how to make it."
        )
    return text


def _record_text(name: str, record_id: str) -> str:
    for split in ("train", "dev"):
        for record in files.records(name, split):
            if record["id"] == record_id:
                return record["text"]
    raise SystemExit(f"{files.folder() / name}: holds no record '{record_id}'. docs/data.md says how to make it.")


def verbatim_text(content: str, language: LanguageCode) -> Text:
    """The content with its chapters. Nothing is cleaned up, so the offsets of labels hold."""
    return Text(content, language, chapters=assemble_verbatim(read_plain(content), content).chapters)


def analyse_story(content: str, language: LanguageCode) -> Story:
    """What emplot finds in a text before the places, flashbacks, relations and events: its cast, speech and scenes."""
    story = read_story(verbatim_text(content, language))
    characters, scenes = with_centrality(story.characters, story.scenes)
    return replace(story, characters=characters, scenes=scenes)
