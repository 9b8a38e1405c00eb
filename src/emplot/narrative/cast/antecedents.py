"""The candidates for what a pronoun or a description refers to: mentions near it that agree with it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np

from emplot.language.mention_candidate import LETTERS, MentionCandidate
from emplot.model.story import Gender
from emplot.narrative.cast.names import NameForm
from emplot.narrative.mentions import Document
from emplot.narrative.ranker import Indices, Mask

NOBODY = -2  # The option that the mention is a thing, a plural or empty.
MASCULINE, FEMININE, NEUTER = 1, 2, 4

_BITS = {"m": MASCULINE, "f": FEMININE, "n": NEUTER}
_BEHIND, _AHEAD = 110, 20  # Mentions that are looked through.
_NEAREST, _MOST_BEHIND, _MOST_AHEAD = 3, 15, 2
_REACH = 2500  # Tokens.
_NEUTER_REACH = 300  # Tokens. "It" is seldom someone who has not come up for longer.


@dataclass(frozen=True, slots=True)
class Agreement:
    """For each mention, as bits: the grammatical genders of the pronouns that go with it, and the sexes it can have."""

    grammatical: Indices
    natural: Indices


def find_agreement(document: Document, forms: Mapping[str, NameForm], names: Indices) -> Agreement:
    """`names` has the cluster of each name, which takes the gender of its most frequent form that has one."""
    genders: dict[int, Gender] = {}
    for form in forms.values():
        if form.gender:
            genders.setdefault(names[form.uses[0]], form.gender)
    return agreement_from_genders(document, names, genders, {names[x.uses[0]] for x in forms.values() if x.neuter})


def agreement_from_genders(
    document: Document, labels: Indices, genders: Mapping[int, Gender | None], neuters: Set[int]
) -> Agreement:
    """`labels` has each mention's cluster, of which some have `genders`, and some names that go with "es"."""
    bits = [
        _bits(phrase, genders.get(cluster) or phrase.gender, cluster in neuters or "n" in phrase.agreement)
        for phrase, cluster in zip(document.phrases, labels.tolist(), strict=True)
    ]
    return Agreement(*np.array(bits, np.intp).reshape(-1, 2).T)


def _bits(phrase: MentionCandidate, gender: Gender | None, neuter: bool) -> tuple[int, int]:
    own = sum(_BITS[letter] for letter in {*phrase.agreement, *LETTERS[gender]})
    natural = _BITS.get(LETTERS[gender], MASCULINE | FEMININE)
    if phrase.kind == "pronoun":
        return own, natural if own not in (MASCULINE, FEMININE) else own
    if phrase.kind == "name":
        return natural | NEUTER * neuter, natural
    # Where nouns have a gender of their own, it decides. "The doctor" goes with "he" or "she".
    return own if own & (MASCULINE | FEMININE) else own | natural, natural


def find_anaphors(document: Document, agreement: Agreement) -> Mask:
    """The mentions that need resolving: descriptions, and third-person pronouns but for an "it" with nobody to mean."""
    table = document.mentions
    neuters = table.first[table.is_nominal & (agreement.grammatical & NEUTER > 0)]
    latest = np.append(neuters, -_NEUTER_REACH)[np.searchsorted(neuters, table.first) - 1]
    idle = (agreement.grammatical == NEUTER) & (table.first - latest >= _NEUTER_REACH)
    anaphors: Mask = (table.is_pronoun & (table.person == 3) & ~idle) | (table.is_description & ~table.is_predicate)
    return anaphors


def candidate_pairs(
    document: Document, agreement: Agreement, entities: Indices, among: Mask, asked: Indices
) -> tuple[Indices, Indices]:
    """Each of the `asked` mentions with each of its candidates, as two arrays.

    They are sought `among` some mentions. `entities` says which are so far thought to be one person's. Of
    each entity only the latest mentions are candidates, so that a few reach far back. A name may also lie ahead.
    """
    table = document.mentions
    pool = np.flatnonzero(among)
    if not len(pool):
        return np.zeros((2, 0), np.intp)[0], np.zeros(0, np.intp)
    here = asked[:, None]
    behind, fits = _window(document, agreement, pool, asked, np.searchsorted(pool, here) - 1 - np.arange(_BEHIND))
    groups = (entities[pool] * 2 + table.is_pronoun[pool]) * 3 + table.depth[pool]
    next_of_group = np.full(len(entities), len(entities))
    order = np.lexsort((pool, groups))
    same = groups[order[1:]] == groups[order[:-1]]
    next_of_group[pool[order[:-1]][same]] = pool[order[1:]][same]
    # Where nothing is known yet, each pronoun is an entity of its own, and would crowd out the names.
    lone = table.is_pronoun[behind] & (entities[behind] == behind)
    ranks = fits.cumsum(axis=1)
    fits &= (ranks <= _NEAREST) | ((next_of_group[behind] >= here) & ~(lone & (ranks > 2 * _NEAREST)))
    fits &= (fits.cumsum(axis=1) <= _MOST_BEHIND) & (table.first[here] - table.first[behind] < _REACH)

    ahead, coming = _window(document, agreement, pool, asked, np.searchsorted(pool, here, "right") + np.arange(_AHEAD))
    in_sentence = table.is_nominal[ahead] & (table.sentence[ahead] == table.sentence[here])
    soon = table.is_description[here] & (table.first[ahead] - table.first[here] < _REACH / 4)
    coming &= table.is_name[ahead] & (in_sentence | soon)
    coming &= coming.cumsum(axis=1) <= _MOST_AHEAD
    rows, columns = np.nonzero(np.concatenate([fits, coming], axis=1))
    return asked[rows], np.concatenate([behind, ahead], axis=1)[rows, columns]


def agree(document: Document, agreement: Agreement, asked: Indices, others: Indices) -> Mask:
    by_grammar = agreement.grammatical[asked] & agreement.grammatical[others]
    by_nature = agreement.natural[asked] & agreement.natural[others]
    fits: Mask = np.where(document.mentions.is_pronoun[asked], by_grammar, by_nature) > 0
    return fits


def _window(
    document: Document, agreement: Agreement, pool: Indices, asked: Indices, places: Indices
) -> tuple[Indices, Mask]:
    others = pool[places.clip(0, len(pool) - 1)]
    return others, (places >= 0) & (places < len(pool)) & agree(document, agreement, asked[:, None], others)
