"""The four kinds of speech against the spans that people marked, and two model-labelled samples."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from evaluation.datasets.files import Record, json_lines, read
from evaluation.measures.bench import Bench, set_f1, word_starts, words_in

LABELS = Path(__file__).parents[1] / "labels"
TOLD = ("indirect", "reported", "free_indirect")


def measure(bench: Bench) -> dict[str, float]:
    """F1 over words for each kind: the fiction of Redewiedergabe, the quotations of LitBank, and an English sample.

    Then the share of a German sample's quotations that go to the right speaker, with no cast given.
    """
    german = bench.annotated("redewiedergabe", "de", lambda record: record["fictional"])
    english = bench.annotated("litbank", "en")
    told = _sample(bench, "speech-en", "en")
    return {
        **_word_f1s("de", ("direct", *TOLD), ((_kinds(gold["spans"]), plot) for gold, plot in german)),
        **_word_f1s("en", ("direct",), ((_kinds(gold["quotes"]), plot) for gold, plot in english)),
        **_word_f1s("en sample", TOLD, ((_moved(labels, "spans", "kind"), plot) for labels, plot in told)),
        "de sample speaker": _speaker_accuracy(_sample(bench, "speakers-de", "de")),
    }


def _word_f1s(name: str, kinds: Iterable[str], texts: Iterable[tuple[list[Record], Record]]) -> dict[str, float]:
    true, found = defaultdict(set), defaultdict(set)
    for i, (spans, plot) in enumerate(texts):
        starts = word_starts(plot["text"])
        for words, marked in ((true, spans), (found, plot["speech"])):
            for span in marked:
                words[span["kind"]] |= {(i, word) for word in words_in(starts, span)}
    return {f"{name} {kind}": set_f1(found[kind], true[kind]) for kind in kinds}


def _speaker_accuracy(texts: Iterable[tuple[Record, Record]]) -> float:
    """A speaker is right if a word of its name or aliases is one of those that the label gives for that person."""
    right = []
    for labels, plot in texts:
        words = {x["id"]: set(" ".join([x["name"], *x["aliases"]]).split()) for x in plot["characters"]}
        direct = [span for span in plot["speech"] if span["kind"] == "direct"]
        for quote in _moved(labels, "quotes", "names"):
            speaker = next((x["speaker"] for x in direct if x["start"] <= quote["start"] < x["end"]), None)
            right.append(not words.get(speaker, set()).isdisjoint(quote["names"]))
    return sum(right) / len(right)


def _sample(bench: Bench, name: str, lang: str) -> list[tuple[Record, Record]]:
    labelled = json_lines(LABELS / f"{name}.jsonl")
    texts = [read(bench.data / x["file"])[x["start"] : x["end"]] for x in labelled]
    return list(zip(labelled, bench.analyze(name, texts, lang, "--no-causal"), strict=True))


def _kinds(spans: list[Record]) -> list[Record]:
    return [span | {"kind": span.get("type", "direct").replace("freeIndirect", "free_indirect")} for span in spans]


def _moved(labels: Record, key: str, field: str) -> list[Record]:
    """The labels, with offsets into the excerpt in place of the file."""
    first = labels["start"]
    return [{"start": start - first, "end": end - first, field: value} for start, end, value in labels[key]]
