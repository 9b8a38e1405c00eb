"""The cast of PDNC's whole novels against people's lists, with no characters given."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from evaluation.datasets.files import Record
from evaluation.measures.floors import with_floors
from evaluation.measures.metrics import Scores, Table, share, table
from evaluation.measures.runner import Pair, Runner

ARTICLES = frozenset({"the", "der", "die", "das"})
GENDERS = {"F": "female", "M": "male"}


def measure(runner: Runner) -> Table:
    books = runner.analyze_set("pdnc", "en")
    return table(emplot=cast_scores(books), floor=cast_scores(with_floors(books)))


def cast_scores(books: Iterable[Pair]) -> Scores:
    """The share of a book's K leading people who stand exactly once among its first 2K characters, and their gender."""
    once, genders = [], []
    for gold, plot in books:
        names = people_by_name(gold["characters"])
        leading = [x for x in gold["characters"] if x["category"] != "minor" and not x["name"].startswith("_")]
        first = plot["characters"][: 2 * len(leading)]
        for person in leading:
            found = [character for character in first if identify(character, names) == person["name"]]
            once.append(len(found) == 1)
            if found and person["gender"] in GENDERS:
                genders.append(found[0]["gender"] == GENDERS[person["gender"]])
    return {"found once": share(once), "gender": share(genders)}


def people_by_name(people: Sequence[Record]) -> dict[str, str]:
    """For each normalised name and alias, the name of its bearer."""
    aliases = {normalise(alias): person["name"] for person in people for alias in person["aliases"]}
    return aliases | {normalise(person["name"]): person["name"] for person in people}


def identify(character: Record, names: Mapping[str, str]) -> str | None:
    """The person whom a character stands for: by its name, otherwise by most of its aliases."""
    votes = Counter(names[alias] for alias in map(normalise, character["aliases"]) if alias in names)
    return names.get(normalise(character["name"])) or next((name for name, _ in votes.most_common(1)), None)


def normalise(name: str) -> str:
    """A name in lower case, without punctuation and articles."""
    return " ".join(word for word in re.findall(r"\w+", name.casefold()) if word not in ARTICLES)
