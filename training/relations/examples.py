"""The labelled books, as the models of warmth and relations see them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from emplot.model.text import index_at
from emplot.narrative.story import Story
from emplot.world.relations.cues import Tie, tie_of
from emplot.world.relations.evidence import RelationEvidence, gather_relation_evidence
from evaluation.datasets.books import NOBODY, SHARED, Book, Labels, for_each, novel
from evaluation.datasets.relations import labelled_ties, labelled_warmth, match_warmth
from evaluation.datasets.texts import analyse_story

SURE_SHARE = 0.5  # Of a character's labelled mentions, for the character to stand for that person.
_MINOR_CHARACTER = re.compile(r"x\d+ \d+")  # The key of someone in one labelled passage, whose ties are not labelled.


@dataclass(frozen=True)
class RelationExample:
    """What emplot finds in one book, with the labels.

    `person_of` has the labelled person whom a character stands for, and `ties` the true ties between those people.
    `warmth` has the rating of some of the evidence's passages, by their index.
    """

    evidence: RelationEvidence
    person_of: Mapping[str, str]
    ties: set[Tie]
    warmth: Mapping[int, int]

    def holds(self, tie: Tie) -> bool | None:
        """Whether a tie between characters is true. None if the labels lack one of the two, or are unsure of them."""
        one, kind, other = tie
        if one not in self.person_of or other not in self.person_of:
            return None
        a, b = self.person_of[one], self.person_of[other]
        return tie_of(a, kind, b) in self.ties or (None if tie_of(a, "unsure", b) in self.ties else False)


def relation_examples() -> list[RelationExample]:
    ties, warmth = labelled_ties(), labelled_warmth()

    def example(book: Book) -> RelationExample:
        story = analyse_story(book.labels.content, book.labels.language)
        evidence, ratings = gather_relation_evidence(story), warmth.get(book.labels.name, [])
        matches = match_warmth(ratings, evidence.passages, story.mentions, book.coverage)
        rated = {passage: ratings[index].warmth for index, passage in matches.items()}
        halved = replace(evidence, tones=evidence.tones.astype(np.float16))  # All the books are in memory at once.
        return RelationExample(halved, identify_characters(story, book.labels), ties[book.labels.name], rated)

    return for_each([novel(name) for name in ties], example)


def identify_characters(story: Story, labels: Labels) -> dict[str, str]:
    """The labelled person whom each character stands for: by its names, its labelled mentions and what it tells."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for mention in story.mentions:
        form = " ".join(labels.content[mention.start : mention.end].split())
        if mention.kind == "name" and (person := labels.names.get(form, SHARED)) != SHARED:
            votes[mention.character][person] += 1
    for offset, person in labels.referents.items():
        if (index := index_at(offset, story.mentions)) is not None and person != SHARED:
            votes[story.mentions[index].character][person] += 1
    for start, end, level, teller in labels.tellings:
        for telling in story.tellings:
            if level == telling.level == 1 and telling.teller and start <= telling.start < end and teller != NOBODY:
                votes[telling.teller][teller] += 1
    people = {}
    for character, counts in votes.items():
        [(person, count)] = counts.most_common(1)
        if count >= SURE_SHARE * counts.total() and not _MINOR_CHARACTER.fullmatch(person):
            people[character] = person
    return people
