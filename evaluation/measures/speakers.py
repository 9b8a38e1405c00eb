"""Who says each quotation, with no characters given: in PDNC's novels, two novellas by Kleist and German passages."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable

from evaluation.datasets.files import Record
from evaluation.datasets.matching import overlap
from evaluation.datasets.speech import german_speaker_passages
from evaluation.measures.cast import identify, people_by_name
from evaluation.measures.floors import with_floors
from evaluation.measures.metrics import Score, Table, share, table, word_starts, words_in
from evaluation.measures.runner import Pair, Runner


def measure(runner: Runner) -> Table:
    sets = {
        "pdnc": (accuracy_by_names, runner.analyze_set("pdnc", "en")),
        "kleist": (accuracy_by_pairing, runner.analyze_set("tellers-de", "de")),
        "de passages": (accuracy_by_words, runner.analyze("speakers", german_speaker_passages(), causal=False)),
    }
    return table(
        emplot={name: accuracy(books) for name, (accuracy, books) in sets.items()},
        floor={name: accuracy(with_floors(books)) for name, (accuracy, books) in sets.items()},
    )


def accuracy_by_names(books: Iterable[Pair]) -> Score:
    """The share of quotations whose first word is given to a character with the labelled speaker's name."""
    hits = []
    for gold, plot in books:
        names, starts = people_by_name(gold["characters"]), word_starts(gold["text"])
        people = {character["id"]: identify(character, names) for character in plot["characters"]}
        speakers = {word: people.get(span["speaker"]) for span in _direct(plot) for word in words_in(starts, span)}
        hits += [speakers.get(bisect_left(starts, quote["start"])) == quote["speaker"] for quote in gold["quotes"]]
    return share(hits)


def accuracy_by_pairing(books: Iterable[Pair]) -> Score:
    """The same for labels without aliases: speakers and characters are paired one to one, the commonest pair first."""
    hits = quotations = 0
    for gold, plot in books:
        quotes, direct = [x for x in gold["quotes"] if x["kind"] == "direct" and x["speaker"]], _direct(plot)
        found = [next((span["speaker"] for span in direct if overlap(span, quote)), None) for quote in quotes]
        pairs = Counter(zip((quote["speaker"] for quote in quotes), found, strict=True))
        paired: dict[str, str] = {}
        for (speaker, character), count in pairs.most_common():
            if character and speaker not in paired and character not in paired.values():
                paired[speaker] = character
                hits += count
        quotations += len(quotes)
    return Score(hits / quotations, quotations)


def accuracy_by_words(books: Iterable[Pair]) -> Score:
    """The same for labels that list words for the speaker, one of which the character's names must hold."""
    hits = []
    for gold, plot in books:
        words = {x["id"]: set(" ".join([x["name"], *x["aliases"]]).split()) for x in plot["characters"]}
        for start, names in gold["quotes"]:
            speaker = next((span["speaker"] for span in _direct(plot) if span["start"] <= start < span["end"]), None)
            hits.append(not words.get(speaker, set()).isdisjoint(names))
    return share(hits)


def _direct(plot: Record) -> list[Record]:
    return [span for span in plot["speech"] if span["kind"] == "direct"]
