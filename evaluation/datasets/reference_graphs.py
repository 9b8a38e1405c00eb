"""The model-labelled reference graphs, on which emplot is checked and tuned, and never trained."""

from evaluation.datasets.files import Record, records
from evaluation.datasets.texts import read_text


def story_graphs(split: str = "dev") -> list[Record]:
    """Scene starts, events, classes and links of whole stories, as in `guidelines/story-graphs.md`, with `text`."""
    return _with_texts(records("story-graphs", split))


def novel_graphs(split: str = "dev") -> list[Record]:
    """Cast, tellings, events and links of whole novels, as in `guidelines/novel-graphs.md`, with `text`."""
    return _with_texts(records("novel-graphs", split))


def _with_texts(graphs: list[Record]) -> list[Record]:
    return [graph | {"text": read_text(graph["file"])} for graph in graphs]
