"""The four kinds of speech: against the spans that people marked, and in four model-labelled English passages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from evaluation.datasets.files import Record, records
from evaluation.datasets.speech import english_speech_passages
from evaluation.measures.floors import with_floors
from evaluation.measures.metrics import Scores, Table, set_f1, table, word_starts, words_in
from evaluation.measures.runner import Pair, Runner

INDIRECT_KINDS = ("indirect", "reported", "free_indirect")


def measure(runner: Runner) -> Table:
    fiction = [record for record in records("redewiedergabe", "dev") if record["fictional"]]
    german = [record | {"speech": _with_kinds(record["spans"])} for record in fiction]
    english = [record | {"speech": _with_kinds(record["quotes"])} for record in records("litbank", "dev")]
    sets = (
        ("de", runner.analyze("redewiedergabe", german, causal=False), ("direct", *INDIRECT_KINDS)),
        ("en", runner.analyze("litbank", english, causal=False), ("direct",)),
        ("en", runner.analyze("speech", english_speech_passages(), causal=False), INDIRECT_KINDS),
    )
    rows: Table = {}
    for language, books, kinds in sets:
        floor = word_f1(with_floors(books), ["direct"])
        rows |= table(language, emplot=word_f1(books, kinds), floor=floor)
    return rows


def word_f1(books: Iterable[Pair], kinds: Sequence[str]) -> Scores:
    """For each kind of speech, F1 over the words of all the books."""
    true, found = defaultdict(set), defaultdict(set)
    for number, (gold, plot) in enumerate(books):
        starts = word_starts(plot["text"])
        for words, spans in ((true, gold["speech"]), (found, plot["speech"])):
            for span in spans:
                words[span["kind"]].update((number, word) for word in words_in(starts, span))
    return {kind: set_f1(found[kind], true[kind]) for kind in kinds}


def _with_kinds(spans: list[Record]) -> list[Record]:
    return [span | {"kind": span.get("type", "direct").replace("freeIndirect", "free_indirect")} for span in spans]
