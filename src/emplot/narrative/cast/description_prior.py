"""A prior for descriptions, from the whole book: "the baronet" tends to be Sir Henry, and never whom he talks to."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from emplot.language.encoder import Vectors
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Indices, Mask

# Which descriptions count as alike: those with one noun; those with one wording, so that Anne's father is not Tom's;
# or those with one wording in one passage.
SCOPES = ("noun", "wording", "passage")

_WINDOW, _PASSAGE = 300, 2500  # Tokens.
_TOP_ENTITIES = 2


def factorize(values: Iterable[Hashable]) -> Indices:
    """The same number for equal values, and NONE for an empty one."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(x, len(numbers)) if x else NONE for x in values], np.intp)


@dataclass(frozen=True, slots=True)
class DescriptionPrior:
    """How the descriptions of a book, in groups of like ones, stand to each entity.

    Attributes:
        keys: The group of each mention, and NONE for one that is no description.
        uses: The number of descriptions in each group.
        counts: For each kind of evidence, a table of groups by entities.
    """

    keys: Indices
    uses: Indices
    counts: dict[str, csr_array]

    def features(
        self, anaphors: Indices, entities: Indices, named_entities: Indices, probabilities: Vectors
    ) -> dict[str, Vectors]:
        """Features of pairs of a description and an entity.

        `named_entities` and `probabilities` are the last pass's result for each mention. A description's own is left
        out.
        """
        keys, known = self.keys[anaphors].clip(min=0), (self.keys[anaphors] != NONE) & (entities != NONE)
        others = (self.uses[keys] - 1).clip(min=0)
        found = {"uses": np.log1p(others) * (self.keys[anaphors] != NONE) / 3}
        for name, table in self.counts.items():
            counts = table[keys, entities.clip(min=0)] * known
            if name == "taken for":
                counts = (counts - probabilities[anaphors] * (named_entities[anaphors] == entities) * known).clip(min=0)
            found[f"share {name}"], found[f"times {name}"] = (
                (counts / (others + 1)).clip(max=1.5),
                np.log1p(counts).clip(max=3) / 2,
            )
        return found

    def top_entities(self, is_named: Mask) -> Indices:
        """For each group, the named entities that it most likely refers to, padded with NONE."""
        scores = (self.counts["taken for"] + 3 * self.counts["equated"] + self.counts["title"].sqrt()).tocsr()
        found = np.full((scores.shape[0] + 1, _TOP_ENTITIES), NONE, np.intp)
        for key in range(scores.shape[0]):
            row = slice(*scores.indptr[key : key + 2])
            entities = scores.indices[row][np.argsort(-scores.data[row], kind="stable")]
            best = entities[is_named[entities]][:_TOP_ENTITIES]
            found[key, : len(best)] = best
        return found


def build_description_prior(
    document: Document, entities: Indices, named_entities: Indices, probabilities: Vectors, scope: str
) -> DescriptionPrior:
    """Count the evidence for one of the `SCOPES`. The arrays are those of `CurrentClusters`."""
    table, turns = document.mentions, document.turns
    keys, plain_groups = _group_descriptions(document, entities, scope)
    shape = (keys.max(initial=0) + 1, max(entities.max(initial=0), len(entities)) + 1)

    def count(groups: Indices, others: Indices, weights: Vectors | None = None) -> csr_array:
        known = (groups != NONE) & (others != NONE)
        values = np.ones(known.sum(), np.float32) if weights is None else weights[known]
        return csr_array((values, (groups[known], others[known])), shape)

    def count_both_ways(ones: Indices, others: Indices) -> csr_array:
        forward = count(lookup(keys, ones), lookup(entities, others))
        return forward + count(lookup(keys, others), lookup(entities, ones))

    mentions, referring = np.arange(len(entities)), np.where(table.is_predicate, NONE, keys)
    has_other_role = table.is_subject | table.is_possessor | table.is_vocative | table.is_predicate
    patients = np.where(has_other_role | (table.same_as != NONE), NONE, mentions)
    nominal_subjects = np.where(table.is_nominal[table.subject], table.subject, NONE)
    meets = count_both_ways(patients, nominal_subjects)
    names = np.where(table.is_name, entities, NONE)
    for neighbours in (turns.after, turns.before):
        meets += count(lookup(keys, turns.tag), lookup(names, lookup(turns.tag, neighbours)))
    counts = {
        "taken for": count(referring, named_entities, probabilities),
        "equated": count_both_ways(np.where(table.is_vocative, NONE, mentions), table.same_as),
    }
    if scope == "passage":
        counts["meets"] = meets
    else:
        titled = [
            (plain_groups[noun], entities[name])
            for name in np.flatnonzero(table.is_name).tolist()
            for noun in document.phrases[name].nouns
            if noun in plain_groups
        ]
        counts |= {
            "title": count(*np.array(titled, np.intp).reshape(-1, 2).T),
            "meets": meets,
            "resumes": count_both_ways(turns.tag, lookup(turns.tag, lookup(turns.after, turns.after))),
            "beside": _count_in_one_window(table.first // _WINDOW, referring, names, shape),
        }
    return DescriptionPrior(keys, np.bincount(referring[referring != NONE], minlength=shape[0]), counts)


def _group_descriptions(document: Document, entities: Indices, scope: str) -> tuple[Indices, dict[str, int]]:
    """The group of each mention; and by noun, the group that has no epithet, possessor or adjective."""
    descriptions = np.flatnonzero(document.mentions.is_description)
    owners = lookup(entities, document.mentions.owner[descriptions])
    groups: dict[tuple[str, str, int, tuple[str, ...], int], int] = {}
    keys = np.full(len(entities), NONE)
    for mention, owner in zip(descriptions.tolist(), owners.tolist(), strict=True):
        phrase = document.phrases[mention]
        adjective = phrase.adjectives[-1:] if scope == "wording" and phrase.owner is None else ()
        passage = phrase.first // _PASSAGE if scope == "passage" else 0
        wording = (phrase.noun, phrase.epithet, NONE if scope == "noun" else owner, adjective, passage)
        keys[mention] = groups.setdefault(wording, len(groups))
    return keys, {wording[0]: key for wording, key in groups.items() if wording[1:4] == ("", NONE, ())}


def _count_in_one_window(windows: Indices, groups: Indices, names: Indices, shape: tuple[int, int]) -> csr_array:
    """For each group and entity, the descriptions that stand in a window of the text with one of the entity's names."""
    count, described, named = windows.max(initial=0) + 1, groups != NONE, names != NONE
    by_group = csr_array((np.ones(described.sum()), (groups[described], windows[described])), (shape[0], count))
    by_entity = csr_array((np.ones(named.sum()), (windows[named], names[named])), (count, shape[1]))
    return (by_group @ by_entity.sign()).tocsr()
