"""The cast and the speakers of PDNC's whole novels, with no list of characters given."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import mean

from evaluation.datasets.files import Record
from evaluation.measures.bench import Bench, word_starts, words_in

ARTICLES = frozenset({"the", "der", "die", "das"})
GENDERS = {"F": "female", "M": "male"}


def measure(bench: Bench) -> dict[str, float]:
    books = bench.annotated("pdnc", "en")
    speakers = [right for gold, plot in books for right in speakers_right(gold, plot)]
    return cast_figures((gold["characters"], plot) for gold, plot in books) | {"speaker": mean(speakers)}


def cast_figures(books: Iterable[tuple[Sequence[Record], Record]]) -> dict[str, float]:
    """The share of the K major and intermediate characters that stand exactly once among the first 2K; their gender."""
    matches = [match for people, plot in books for match in matched(people, plot)]
    genders = [
        x[0]["gender"] == GENDERS[person["gender"]] for person, x in matches if x and person["gender"] in GENDERS
    ]
    return {"found once": mean(len(found) == 1 for _, found in matches), "gender": mean(genders or [0])}


def matched(people: Sequence[Record], plot: Record) -> list[tuple[Record, list[Record]]]:
    """Each leading person, with those of emplot's first characters that stand for them."""
    known = known_names(people)
    leading = [x for x in people if x["category"] != "minor" and not x["name"].startswith("_")]
    first = plot["characters"][: 2 * len(leading)]
    return [(person, [x for x in first if identify(x, known) == person["name"]]) for person in leading]


def speakers_right(gold: Record, plot: Record) -> list[bool]:
    """For each quotation, whether its first word is given to its speaker."""
    known, starts = known_names(gold["characters"]), word_starts(gold["text"])
    who = {character["id"]: identify(character, known) for character in plot["characters"]}
    direct = (speech for speech in plot["speech"] if speech["kind"] == "direct")
    said = {word: who.get(speech["speaker"]) for speech in direct for word in words_in(starts, speech)}
    return [said.get(bisect_left(starts, quote["start"])) == quote["speaker"] for quote in gold["quotes"]]


def known_names(people: Sequence[Record]) -> dict[str, str]:
    aliases = {plain(alias): person["name"] for person in people for alias in person["aliases"]}
    return aliases | {plain(person["name"]): person["name"] for person in people}


def identify(character: Record, known: Mapping[str, str]) -> str | None:
    """Whom a character stands for: by its name, otherwise by most of its aliases."""
    votes = Counter(known[name] for name in map(plain, character["aliases"]) if name in known)
    return known.get(plain(character["name"])) or next((name for name, _ in votes.most_common(1)), None)


def plain(name: str) -> str:
    return " ".join(word for word in re.findall(r"\w+", name.casefold()) if word not in ARTICLES)
