"""Whom a description tends to mean in the whole book: "the baronet" is Sir Henry, and never the man he talks to."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from emplot.language.encoder import Vectors
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Indices

SCOPES = ("noun", "wording", "passage")

_STRETCH, _PASSAGE = 300, 2500  # Tokens.
_FAVOURITES = 2


def factorize(values: Iterable[Hashable]) -> Indices:
    """The same number for equal values, and NONE for an empty one."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(x, len(numbers)) if x else NONE for x in values], np.intp)


@dataclass(frozen=True, slots=True)
class DescriptionPrior:
    """Counts for each wording of a description (rows) and each entity (columns). `keys` has each mention's row."""

    keys: Indices
    uses: Indices
    counts: dict[str, csr_array]

    def features(self, asked: Indices, entities: Indices, taken_for: Indices, certainty: Vectors) -> dict[str, Vectors]:
        """For descriptions and the entities that they may mean, with each one's own earlier reading left out."""
        keys, known = self.keys[asked].clip(min=0), (self.keys[asked] != NONE) & (entities != NONE)
        others = (self.uses[keys] - 1).clip(min=0)
        found = {"uses": np.log1p(others) * (self.keys[asked] != NONE) / 3}
        for name, table in self.counts.items():
            counts = table[keys, entities.clip(min=0)] * known
            if name == "taken for":
                counts = (counts - certainty[asked] * (taken_for[asked] == entities) * known).clip(min=0)
            found[f"share {name}"], found[f"times {name}"] = (
                (counts / (others + 1)).clip(max=1.5),
                np.log1p(counts).clip(max=3) / 2,
            )
        return found

    def favourites(self, is_named: Indices) -> Indices:
        """For each wording, the named entities that it most likely means, filled up with NONE."""
        signs = (self.counts["taken for"] + 3 * self.counts["equated"] + self.counts["title"].sqrt()).tocsr()
        found = np.full((signs.shape[0] + 1, _FAVOURITES), NONE, np.intp)
        for key in range(signs.shape[0]):
            row = slice(*signs.indptr[key : key + 2])
            entities = signs.indices[row][np.argsort(-signs.data[row], kind="stable")]
            best = entities[is_named[entities] > 0][:_FAVOURITES]
            found[key, : len(best)] = best
        return found


def build_description_prior(
    document: Document, entities: Indices, bearers: Indices, chances: Vectors, scope: str
) -> DescriptionPrior:
    """`bearers` and `chances` are the guesses at each description so far.

    The `scope` says which descriptions count as alike: all with one noun; those with one wording, so that Anne's father
    is not Tom's; or those with one wording in one passage.
    """
    by_owner = scope != "noun"
    table, phrases = document.mentions, document.phrases
    owners = lookup(entities, table.owner).tolist()
    wordings = [
        (
            x.noun,
            x.epithet,
            owner if by_owner else NONE,
            x.adjectives[-1:] * (scope == "wording" and x.owner is None),
            x.first // _PASSAGE * (scope == "passage"),
        )
        if x.kind == "description"
        else None
        for x, owner in zip(phrases, owners, strict=True)
    ]
    keys = factorize(wordings)
    shape = (keys.max(initial=0) + 1, max(entities.max(initial=0), len(phrases)) + 1)

    def counted(rows: Indices, columns: Indices, weights: Vectors | None = None) -> csr_array:
        known = (rows != NONE) & (columns != NONE)
        values = np.ones(known.sum(), np.float32) if weights is None else weights[known]
        return csr_array((values, (rows[known], columns[known])), shape)

    def both_ways(ones: Indices, others: Indices) -> csr_array:
        return counted(lookup(keys, ones), lookup(entities, others)) + counted(
            lookup(keys, others), lookup(entities, ones)
        )

    everyone, referring = np.arange(len(phrases)), np.where(table.is_predicate, NONE, keys)
    names, tag = np.where(table.is_name, entities, NONE), document.turns.tag
    acted_on = np.where(
        ~table.is_subject & ~table.is_possessor & ~table.is_vocative & ~table.is_predicate & (table.same_as == NONE),
        everyone,
        NONE,
    )
    named_subject = np.where(np.append(table.is_nominal, False)[table.subject], table.subject, NONE)
    plain = {
        wording[0]: key
        for wording, key in zip(wordings, keys.tolist(), strict=True)
        if wording and wording[1:4] == ("", NONE, ())
    }
    titled = np.array(
        [
            (plain[noun], entities[i])
            for i, x in enumerate(phrases)
            if x.kind == "name"
            for noun in x.nouns
            if noun in plain
        ],
        np.intp,
    ).reshape(-1, 2)
    stretches = table.first // _STRETCH
    count = stretches.max(initial=0) + 1
    described = csr_array(
        (np.ones((referring != NONE).sum()), (keys[referring != NONE], stretches[referring != NONE])), (shape[0], count)
    )
    named = csr_array(
        (np.ones(table.is_name.sum()), (stretches[table.is_name], entities[table.is_name])), (count, shape[1])
    )
    counts = {
        "taken for": counted(referring, bearers, chances),
        "equated": both_ways(np.where(table.is_vocative, NONE, everyone), table.same_as),
        "title": counted(*titled.T),
        "meets": both_ways(acted_on, named_subject)
        + counted(lookup(keys, tag), lookup(names, lookup(tag, document.turns.after)))
        + counted(lookup(keys, tag), lookup(names, lookup(tag, document.turns.before))),
        "resumes": both_ways(tag, lookup(tag, lookup(document.turns.after, document.turns.after))),
        "beside": (described @ named.sign()).tocsr(),
    }
    if scope == "passage":
        counts = {name: counts[name] for name in ("taken for", "equated", "meets")}
    return DescriptionPrior(keys, np.bincount(referring[referring != NONE], minlength=shape[0]), counts)
