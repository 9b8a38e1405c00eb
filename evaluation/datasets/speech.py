"""Model-labelled passages for checking speech, where no set that people labelled exists. Offsets are into `text`."""

from evaluation.datasets.files import LABELS, Record, json_lines
from evaluation.datasets.texts import read_text


def english_speech_passages() -> list[Record]:
    """Passages with their indirect, reported and free indirect `speech`: spans with a `kind`."""
    passages = []
    for labels in json_lines(LABELS / "speech-en.jsonl"):
        first = labels["start"]
        speech = [{"start": start - first, "end": end - first, "kind": kind} for start, end, kind in labels["spans"]]
        passages.append({"text": _excerpt(labels), "lang": "en", "speech": speech})
    return passages


def german_speaker_passages() -> list[Record]:
    """Passages with their `quotes`: where each starts, and the words that may name its speaker."""
    passages = []
    for labels in json_lines(LABELS / "speakers-de.jsonl"):
        quotes = [(start - labels["start"], names) for start, _, names in labels["quotes"]]
        passages.append({"text": _excerpt(labels), "lang": "de", "quotes": quotes})
    return passages


def _excerpt(labels: Record) -> str:
    return read_text(labels["file"])[labels["start"] : labels["end"]]
