"""The labelled books, as the models of warmth and relations see them."""

import csv
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from emplot.model.text import Text, place_of
from emplot.narrative.stages import read_story
from emplot.narrative.story import Story
from emplot.network.centrality import with_centrality
from emplot.world.relations.cues import Tie, tie_of
from emplot.world.relations.evidence import RelationEvidence, evidence_in
from emplot.world.relations.family import FAMILY, inferences
from emplot.world.relations.passages import PairPassage
from evaluation.datasets.books import LABELS, NOBODY, SHARED, Book, Labels, for_each, novel

SURE_SHARE = 0.5  # Of a character's labelled mentions, for the character to stand for that person.
_PASSER_BY = re.compile(r"x\d+ \d+")  # The key of someone in one labelled passage, whose ties are not labelled.


@dataclass(frozen=True)
class Example:
    """`who` has the labelled person of each character that has one."""

    name: str
    evidence: RelationEvidence
    who: Mapping[str, str]

    def holds(self, tie: Tie, true: set[Tie]) -> bool | None:
        """None if the labels do not know one of the two, or are unsure of the pair."""
        if tie[0] not in self.who or tie[2] not in self.who:
            return None
        a, b = self.who[tie[0]], self.who[tie[2]]
        return tie_of(a, tie[1], b) in true or (None if tie_of(a, "unsure", b) in true else False)


def examples() -> list[Example]:
    return for_each([novel(name) for name in labelled_ties()], _example)


def _example(book: Book) -> Example:
    story = read_story(Text(book.text.content, book.text.language, chapters=book.text.chapters))
    characters, scenes = with_centrality(story.characters, story.scenes)
    evidence = evidence_in(replace(story, characters=characters, scenes=scenes))
    halved = replace(evidence, tones=evidence.tones.astype(np.float16))  # All the books are in memory at once.
    return Example(book.labels.name, halved, people_of(story, book.labels))


def people_of(story: Story, labels: Labels) -> dict[str, str]:
    """By the forms of their names, their mentions in the labelled passages, and what they tell."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for mention in story.mentions:
        form = " ".join(labels.content[mention.start : mention.end].split())
        if mention.kind == "name" and (person := labels.names.get(form, SHARED)) != SHARED:
            votes[mention.character][person] += 1
    for offset, person in labels.referents.items():
        if (index := place_of(offset, story.mentions)) is not None and person != SHARED:
            votes[story.mentions[index].character][person] += 1
    for start, end, level, teller in labels.tellings:
        for telling in story.tellings:
            if level == telling.level == 1 and telling.teller and start <= telling.start < end and teller != NOBODY:
                votes[telling.teller][teller] += 1
    best = {character: own.most_common(1)[0] for character, own in votes.items()}
    sure = {x: person for x, (person, count) in best.items() if count >= SURE_SHARE * votes[x].total()}
    return {x: person for x, person in sure.items() if not _PASSER_BY.fullmatch(person)}


def labelled_ties() -> dict[str, set[Tie]]:
    """For each book of `labels/relations.toml`, with the ties of family that follow from the listed ones."""
    books = tomllib.loads((LABELS / "relations.toml").read_text(encoding="utf-8"))
    return {name: _completed(set(_listed(kinds))) for name, kinds in books.items()}


def _listed(kinds: Mapping[str, list[str]]) -> Iterator[Tie]:
    for kind, groups in kinds.items():
        for group in groups:
            left, _, right = (side.split() for side in group.partition(">"))
            for a, b in product(left, right) if right else combinations(left, 2):
                yield tie_of(a, kind, b)


def _completed(ties: set[Tie]) -> set[Tie]:
    for kinds in (("sibling",), ("kin",), ("kin",)):
        related = {frozenset((a, b)) for a, kind, b in ties if kind in FAMILY}
        inferred = (x.tie for x in inferences(ties) if x.tie[1] in kinds)
        ties = ties | {(a, kind, b) for a, kind, b in inferred if frozenset((a, b)) not in related}
    return ties


def passage_key(passage: PairPassage) -> tuple[str, ...]:
    """Its offsets, its channel, and where it first mentions its source and its target, as `warmth.tsv` has them."""
    first = {mention.character: mention.start for mention in reversed(passage.mentions)}
    key = passage.start, passage.end, passage.channel, first.get(passage.source, "-"), first.get(passage.target, "-")
    return tuple(map(str, key))


def labelled_warmth() -> dict[tuple[str, ...], int]:
    """From -2 to 2, by book and `passage_key`."""
    with (LABELS / "warmth.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return {tuple(key): int(warmth) for *key, warmth in rows}
