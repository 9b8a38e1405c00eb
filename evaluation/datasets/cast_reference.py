"""What the labels of a whole book say about a cast that emplot has found in it."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from emplot.model.story import Mention, Telling
from emplot.narrative.speech.marks import DOUBLE_MARKS, SINGLE_MARKS
from evaluation.datasets.books import NOBODY, SHARED, Labels

STEP = 100  # Characters between the points at which a teller is looked up.
QUOTATION_MARKS = (*DOUBLE_MARKS, *SINGLE_MARKS, *"“„»«‘‚›")


class Reference:
    """Judges the characters that emplot found in a book by the book's labels.

    `who` has the person whom each character stands for: by its names, or else by its descriptions and tellings.
    """

    def __init__(self, labels: Labels, mentions: Sequence[Mention], tellings: Sequence[Telling]) -> None:
        self.labels, self.tellings = labels, tellings
        named, others = defaultdict(Counter), defaultdict(Counter)
        offsets, described = sorted(labels.referents), {x.character for x in mentions if x.kind != "pronoun"}
        for mention in mentions:
            bearer = labels.names.get(" ".join(labels.content[mention.start : mention.end].split()), SHARED)
            if mention.kind == "name" and bearer != SHARED:
                named[mention.character][bearer] += 1
            for at in offsets[bisect_left(offsets, mention.start) : bisect_left(offsets, mention.end)][-1:]:
                if mention.kind != "pronoun" or mention.character not in described:
                    others[mention.character][labels.referents[at]] += 1
        for telling in tellings:
            is_known_by_it = telling.teller and (telling.level == 1 or telling.teller not in described)
            if is_known_by_it and (teller := self.teller(telling)):
                others[telling.teller][teller] += (telling.end - telling.start) // STEP
        for votes in others.values():
            votes.pop(SHARED, None)
        self.who = {key: votes.most_common(1)[0][0] for key, votes in (others | named).items() if votes}

    def are_one(self, one: str, other: str) -> bool | None:
        """Whether two characters are one person. None where the labels do not say, as for two minor ones."""
        own, theirs = self.who.get(one), self.who.get(other)
        if own is None or theirs is None:
            return None
        if own == theirs:
            return own != NOBODY
        return False if {own, theirs} & {*self.labels.people, NOBODY} else None

    def means(self, alias: str, character: str) -> bool | None:
        """Whether the alias is a name of the character's person. None if either is no single labelled person."""
        bearer = self.labels.names.get(alias)
        return bearer == self.who[character] if bearer in self.labels.people and character in self.who else None

    def teller(self, telling: Telling) -> str | None:
        """The person who tells most of a telling, or NOBODY. None for a long speech that is labelled as no telling."""
        inner = [x for x in self.tellings if x.level > telling.level]
        points = [at for at in range(telling.start, telling.end, STEP) if not any(x.start <= at < x.end for x in inner)]
        votes = Counter(filter(None, map(self._labelled_at, points)))
        if not votes:
            return None
        level, _, _, teller = votes.most_common(1)[0][0]
        is_quoted = telling.level > 1 and self.labels.content.startswith(QUOTATION_MARKS, telling.start)
        if is_quoted and level < telling.level:
            spoken = Counter(speaker for at, speaker, _ in self.labels.quotes if telling.start <= at < telling.end)
            return next((speaker for speaker, _ in spoken.most_common(1)), None)
        return teller

    def _labelled_at(self, at: int) -> tuple[int, int, int, str] | None:
        """The level, start, end and teller of the innermost labelled telling at the offset."""
        around = [(level, start, end, who) for start, end, level, who in self.labels.tellings if start <= at < end]
        return max(around, default=None)
