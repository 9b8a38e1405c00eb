"""A user's own STAC labels, against which the classifier and the prompt can both be measured."""

from pathlib import Path

import msgspec

from emplot.causality.graph import build_chain
from emplot.causality.judging.evaluations import LabelledStory
from emplot.files.decoding import read_text_file
from emplot.model.causal import Stac
from emplot.model.errors import InputError
from emplot.model.text import LanguageCode

_FORM = 'Write each story as {"id": "...", "lang": "en", "events": [{"text": "...", "stac": "action"}, ...]}.'


class _Event(msgspec.Struct):
    text: str
    stac: Stac


class _Story(msgspec.Struct):
    lang: LanguageCode
    events: list[_Event]
    id: str | int | None = None


def read_labelled(path: Path) -> list[LabelledStory]:
    """The stories of a file of JSON lines, each classified by us beside the labels that it came with."""
    stories = []
    for number, line in enumerate(read_text_file(path).split("\n"), 1):
        try:
            stories += [(number, msgspec.json.decode(line, type=_Story))] if line.strip() else []
        except msgspec.DecodeError as error:
            raise InputError(f"{path}, line {number}: {error}. {_FORM}") from None
    if not any(story.events for _, story in stories):
        raise InputError(f"{path}: holds no events. {_FORM}")
    labelled = []
    for number, story in stories:
        texts = tuple(event.text for event in story.events)
        ours = tuple(event.stac for event in build_chain(texts, story.lang).events)
        name = str(number if story.id is None else story.id)
        labelled.append(LabelledStory(name, texts, ours, tuple(event.stac for event in story.events)))
    return labelled
