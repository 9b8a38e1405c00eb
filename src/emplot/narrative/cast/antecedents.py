"""Candidate antecedents of a pronoun or a description: the mentions near it that agree with it in gender."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from emplot.language.mention_candidate import LETTERS
from emplot.model.story import Gender, MentionKind
from emplot.narrative.cast.names import NameForm
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices, Mask

NOBODY = -2  # The candidate that stands for "no single person": a thing, a plural or a pleonastic pronoun.
MASCULINE, FEMININE, NEUTER = 1, 2, 4

_BITS = {"m": MASCULINE, "f": FEMININE, "n": NEUTER}
_BEHIND, _AHEAD = 110, 20  # Mentions that are looked through.
_NEAREST = 3  # Agreeing mentions that are candidates even if their entity has later ones.
_MOST_BEHIND, _MOST_AHEAD = 15, 2  # Candidates.
_REACH = 2500  # Tokens.
_NEUTER_REACH = 300  # Tokens. "It" is seldom someone who has not come up for longer.


@dataclass(frozen=True, slots=True)
class Agreement:
    """The genders that each mention agrees with, as bits.

    Attributes:
        grammatical: The genders of the pronouns that can refer to it.
        natural: The sexes that its referent can have.
    """

    grammatical: NDArray[np.int8]
    natural: NDArray[np.int8]


def find_agreement(document: Document, forms: Mapping[str, NameForm], names: Indices) -> Agreement:
    """`names` has the cluster of each name. A cluster takes the gender of its most frequent gendered form."""
    genders: dict[int, Gender] = {}
    for form in forms.values():
        if form.gender:
            genders.setdefault(names[form.uses[0]], form.gender)
    return agreement_from_genders(document, names, genders, {names[x.uses[0]] for x in forms.values() if x.neuter})


def agreement_from_genders(
    document: Document, labels: Indices, genders: Mapping[int, Gender | None], neuters: Set[int]
) -> Agreement:
    """`labels` has each mention's cluster. Some have known `genders`, and `neuters` also take a neuter pronoun."""
    bits = [
        _bits(phrase.kind, phrase.agreement, genders.get(cluster) or phrase.gender, cluster in neuters)
        for phrase, cluster in zip(document.phrases, labels.tolist(), strict=True)
    ]
    return Agreement(*np.array(bits, np.int8).reshape(-1, 2).T.copy())


@cache
def _bits(kind: MentionKind, letters: str, gender: Gender | None, neuter: bool) -> tuple[int, int]:
    own = sum(_BITS[letter] for letter in {*letters, *LETTERS[gender]})
    natural = _BITS.get(LETTERS[gender], MASCULINE | FEMININE)
    if kind == "pronoun":
        return own, natural if own not in (MASCULINE, FEMININE) else own
    if kind == "name":
        return natural | NEUTER * (neuter or "n" in letters), natural
    # Where nouns have a gender of their own, it decides. "The doctor" goes with "he" or "she".
    return own if own & (MASCULINE | FEMININE) else own | natural, natural


def find_anaphors(document: Document, agreement: Agreement) -> Mask:
    """The mentions to resolve: descriptions, and third-person pronouns but for an "it" with no neuter antecedent."""
    table = document.mentions
    neuters = table.first[table.is_nominal & (agreement.grammatical & NEUTER > 0)]
    latest = np.append(neuters, -_NEUTER_REACH)[np.searchsorted(neuters, table.first) - 1]
    idle = (agreement.grammatical == NEUTER) & (table.first - latest >= _NEUTER_REACH)
    anaphors: Mask = (table.is_pronoun & (table.person == 3) & ~idle) | (table.is_description & ~table.is_predicate)
    return anaphors


class AntecedentSearch:
    """Finds candidate antecedents among the mentions that `is_candidate` marks.

    `entities` has each mention's cluster so far. Of each entity only the latest mentions are candidates, so that a few
    candidates reach far back.
    """

    def __init__(self, document: Document, agreement: Agreement, entities: Indices, is_candidate: Mask) -> None:
        self._document, self._agreement, self._entities = document, agreement, entities
        table, self._pool = document.mentions, np.flatnonzero(is_candidate)
        # A group is one entity's pronouns, or its other mentions, at one depth of speech.
        groups = (entities[self._pool] * 2 + table.is_pronoun[self._pool]) * 3 + table.depth[self._pool]
        order = np.argsort(groups, kind="stable")
        by_group, continues = self._pool[order], np.diff(groups[order]) == 0
        self._next_of_group = np.full(len(entities), len(entities))
        self._next_of_group[by_group[:-1][continues]] = by_group[1:][continues]
        names = np.flatnonzero(table.is_name)
        self._names_by_entity = np.sort(entities[names] * len(entities) + names)

    def nearby(self, anaphors: Indices) -> Indices:
        """Two rows: anaphors, and their candidates. An anaphor's come nearest first, and then the names ahead of it."""
        if not len(self._pool):
            return np.zeros((2, 0), np.intp)
        (behind, fits_behind), (ahead, fits_ahead) = self._behind(anaphors[:, None]), self._ahead(anaphors[:, None])
        rows, columns = np.nonzero(np.concatenate([fits_behind, fits_ahead], axis=1))
        return np.stack([anaphors[rows], np.concatenate([behind, ahead], axis=1)[rows, columns]])

    def names_of(self, anaphors: Indices, wanted: Indices) -> Indices:
        """The same for the entities in each anaphor's row of `wanted`: the last name before it, or else the next."""
        rows, columns = np.nonzero(wanted != NONE)
        anaphors, entities = anaphors[rows], wanted[rows, columns]
        keys, count = self._names_by_entity, len(self._entities)
        after = np.searchsorted(keys, entities * count + anaphors)
        has_earlier = (after > 0) & (keys[after - 1] // count == entities)
        names = keys[after - has_earlier] % count
        pairs: Indices = np.stack([anaphors, names])[:, self._agree(anaphors, names)]
        return pairs

    def _behind(self, anaphors: Indices) -> tuple[Indices, Mask]:
        table = self._document.mentions
        mentions, fits = self._window(anaphors, np.searchsorted(self._pool, anaphors) - 1 - np.arange(_BEHIND))
        # Where nothing is known yet, each pronoun is an entity of its own, and would crowd out the names.
        unresolved = table.is_pronoun[mentions] & (self._entities[mentions] == mentions)
        ranks = fits.cumsum(axis=1, dtype=np.uint8)
        is_latest = self._next_of_group[mentions] >= anaphors
        fits &= (ranks <= _NEAREST) | (is_latest & ~(unresolved & (ranks > 2 * _NEAREST)))
        fits &= fits.cumsum(axis=1, dtype=np.uint8) <= _MOST_BEHIND
        return mentions, fits & (table.first[mentions] > table.first[anaphors] - _REACH)

    def _ahead(self, anaphors: Indices) -> tuple[Indices, Mask]:
        table = self._document.mentions
        mentions, fits = self._window(anaphors, np.searchsorted(self._pool, anaphors, "right") + np.arange(_AHEAD))
        in_sentence = table.sentence[mentions] == table.sentence[anaphors]
        soon = table.is_description[anaphors] & (table.first[mentions] - table.first[anaphors] < _REACH / 4)
        fits &= table.is_name[mentions] & (in_sentence | soon)
        return mentions, fits & (fits.cumsum(axis=1) <= _MOST_AHEAD)

    def _window(self, anaphors: Indices, indices: Indices) -> tuple[Indices, Mask]:
        """The mentions at those indices of the pool, and which of them exist and agree with the anaphor."""
        mentions = self._pool.take(indices, mode="clip")
        return mentions, (indices >= 0) & (indices < len(self._pool)) & self._agree(anaphors, mentions)

    def _agree(self, anaphors: Indices, mentions: Indices) -> Mask:
        by_grammar = self._agreement.grammatical[anaphors] & self._agreement.grammatical[mentions]
        by_nature = self._agreement.natural[anaphors] & self._agreement.natural[mentions]
        agrees: Mask = np.where(self._document.mentions.is_pronoun[anaphors], by_grammar, by_nature) > 0
        return agrees
