"""Cast, tellers, presence and speakers in model-labelled whole novels, with no characters or narrator given.

A *person* is someone in the labels, and a *character* someone in emplot's plot.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from evaluation.datasets.books import NOBODY, Labels
from evaluation.datasets.files import Record
from evaluation.measures.floors import with_floors
from evaluation.measures.metrics import Scores, Table, set_f1, share, span_at, table
from evaluation.measures.novels import LabelledPlot, dev_graphs, people_of, untuned_novels
from evaluation.measures.runner import Runner

WHOLE = 0.8  # The share of the uses of a person's names that one character must hold.
FEWEST_USES = 10  # Of a person's names, for them to count as part of the cast.
STEP = 100  # Letters between the points at which the teller is compared.


def measure(runner: Runner) -> Table:
    sets = {"test": untuned_novels(runner), "dev": [(people_of(gold), plot) for gold, plot in dev_graphs(runner)]}
    rows: Table = {}
    for split, books in sets.items():
        rows |= table(split, emplot=people_scores(books), floor=people_scores(with_floors(books)))
    return rows


class CastAlignment:
    """Which character of a plot stands for which labelled person, to judge by who holds the uses of their names.

    `uses` counts, for each person, the characters that hold those uses; one that no character holds counts under "".
    `person_of` gives, for each character, the person whose names it holds most often.
    """

    def __init__(self, labels: Labels, plot: Record) -> None:
        self.labels, self.plot = labels, plot
        forms = (r"\s+".join(map(re.escape, form.split())) for form in sorted(labels.names, key=len, reverse=True))
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        for match in re.finditer(rf"(?<!\w)(?:{'|'.join(forms)})(?!\w)", labels.content):
            if (person := labels.names[" ".join(match[0].split())]) in labels.people:
                uses[person][span_at(plot["mentions"], match.end() - 2).get("character", "")] += 1
        self.uses = dict(uses)
        held = sorted((count, character, person) for person, own in uses.items() for character, count in own.items())
        self.person_of = {character: person for _, character, person in held if character}

    def is_whole(self, person: str) -> bool:
        """Whether one character holds most uses of the person's names, and is not mostly someone else."""
        character, count = self.uses[person].most_common(1)[0]
        return self.person_of.get(character) == person and count >= WHOLE * self.uses[person].total()

    def frequent_people(self) -> list[str]:
        return [person for person, own in self.uses.items() if own.total() >= FEWEST_USES]

    def teller_shares(self) -> list[float]:
        """For each labelled telling, the share of it with the right teller. Any nameless teller matches another."""
        hits = defaultdict(list)
        for offset in range(0, len(self.labels.content), STEP):
            around = [(level, start, x) for start, end, level, x in self.labels.tellings if start <= offset < end]
            if not around:
                continue
            level, _, person = telling = max(around)
            found = [x for x in self.plot["tellings"] if x["start"] <= offset < x["end"]]
            character = max(found, key=lambda x: x["level"])["teller"]
            if person != NOBODY:
                are_nameless = person not in self.uses and character not in self.person_of
                hits[telling].append(bool(character) and (self.person_of.get(character) == person or are_nameless))
            elif level == 1:
                hits[telling].append(character not in self.person_of)
        return [fmean(own) for own in hits.values()]

    def speaker_hits(self) -> list[bool]:
        """For each labelled quotation of a named person, whether it is given to them."""
        direct = [span for span in self.plot["speech"] if span["kind"] == "direct"] if self.labels.quotes else []
        return [
            self.person_of.get(span_at(direct, start).get("speaker")) == speaker
            for start, speaker, _ in self.labels.quotes
            if speaker in self.uses
        ]

    def present_at(self, offset: int) -> set[str]:
        """The named people whom the plot has in the scene at the offset."""
        characters = span_at(self.plot["scenes"], offset)["present"]
        return {self.person_of[character] for character in characters if character in self.person_of}


def people_scores(books: Iterable[LabelledPlot]) -> Scores:
    """The shares of leads and of frequent people who are whole, of tellings and of quotations; F1 of presence."""
    hits: dict[str, list[float]] = defaultdict(list)
    true, found = set(), set()
    for number, (labels, plot) in enumerate(books):
        cast = CastAlignment(labels, plot)
        hits["leads"] += [cast.is_whole(person) for person in cast.uses if labels.people[person]["lead"]]
        hits["cast"] += map(cast.is_whole, cast.frequent_people())
        hits["tellers"] += cast.teller_shares()
        hits["speakers"] += cast.speaker_hits()
        for offset, present in (point for point in labels.present if point[1]):
            true |= {(number, offset, person) for person in present if person in cast.uses}
            found |= {(number, offset, person) for person in cast.present_at(offset)}
    return {name: share(own) for name, own in hits.items() if own} | {"presence": set_f1(found, true)}
