"""What the ranker is told about a pronoun or description, and about each mention that it may share its referent with.

Every feature means the same in each language, so that one ranker serves them all.
"""

from dataclasses import dataclass

import numpy as np

from emplot.language.encoder import Vectors
from emplot.narrative.cast.antecedents import FEMININE, MASCULINE, NOBODY, Agreement
from emplot.narrative.cast.description_prior import SCOPES, build_description_prior
from emplot.narrative.cast.mention_features import FAR, MentionFeatures, nearness
from emplot.narrative.cast.pair_features import SORTS, are_opposed
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Candidates, Indices, Mask
from emplot.storage.features import Columns

_WINDOWS = (40, 250, 1500)  # Tokens: a sentence, a page, a scene.
_OF_CANDIDATE = (
    *("pronoun", "name", "subject", "object", "possessor", "main clause", "speech tag", "vocative", "spoken"),
    *("opens paragraph", "indefinite", "possessive", "qualified", "doubtful", "personal probe", "person probe"),
    *("neuter", "either sex", "in apposition", *SORTS),
)


@dataclass(frozen=True, slots=True)
class CurrentClusters:
    """Who each mention is thought to be so far, and how surely.

    `bearers` and `chances` have the named person whom each description likeliest means, however unsure that is.
    """

    entities: Indices
    certainty: Vectors
    bearers: Indices
    chances: Vectors


class AntecedentFeatures:
    """The rows of one pass over a book."""

    def __init__(
        self,
        document: Document,
        agreement: Agreement,
        wording: MentionFeatures,
        reading: CurrentClusters,
        *,
        of_descriptions: bool,
    ) -> None:
        self._document, self._agreement, self._wording, self._reading = document, agreement, wording, reading
        entities = reading.entities
        self._affinities = {
            scope: build_description_prior(document, entities, reading.bearers, reading.chances, scope)
            for scope in SCOPES
            if of_descriptions
        }
        self._span = len(document.parse.tokens) + 2 * FAR
        table = document.mentions
        referring = (entities != NONE) & ~table.is_predicate
        masks = {
            "mention": referring,
            "subject": referring & table.is_subject & (table.depth == 0),
            "name": table.is_name,
        }
        self._places = {name: np.sort((entities * self._span + table.first)[mask]) for name, mask in masks.items()}
        sexes = np.select([agreement.natural == FEMININE, agreement.natural == MASCULINE], [1, -1], 0)
        self._sex = sexes
        self._sexes = np.bincount(
            entities[referring], (sexes * reading.certainty)[referring], entities.max(initial=0) + 1
        )
        self._sizes = np.bincount(entities[referring], minlength=entities.max(initial=0) + 1)
        self.is_named = np.bincount(entities[table.is_name], minlength=max(entities.max(initial=0), len(entities)) + 2)

    def favourites(self) -> Indices:
        """For each mention, the named entities that its wording or its noun most likely means, filled up with NONE."""
        return np.concatenate(
            [x.favourites(self.is_named)[x.keys] for scope, x in self._affinities.items() if scope != "passage"], axis=1
        )

    def choices(self, asked: Indices, options: Indices) -> Candidates:
        """`options` are mentions or NOBODY. The options of one question stand together, nearest first."""
        real = options != NOBODY
        others = np.where(real, options, asked)
        own = self._wording.columns
        of_pair: Columns = {f"candidate {name}": own[name][others] for name in _OF_CANDIDATE}
        of_pair |= self._distances(asked, others) | self._grammar(asked, others) | self._words(asked, others)
        of_pair |= self._talk(asked, others) | self._entity(asked, others)
        columns: Columns = {name: column[asked] for name, column in own.items()}
        columns |= {"nobody": ~real, "was nobody": self._reading.entities[asked] == NONE}
        columns |= {name: np.multiply(column, real) for name, column in of_pair.items()}
        return Candidates.from_columns(asked, options, columns)

    def _distances(self, asked: Indices, others: Indices) -> Columns:
        table = self._document.mentions
        sentences, paragraphs = (
            table.sentence[asked] - table.sentence[others],
            table.paragraph[asked] - table.paragraph[others],
        )
        rank = np.arange(len(asked)) - np.searchsorted(asked, asked)

        def first_among(mask: Mask) -> Vectors:
            """1 for the nearest candidate of that kind, 1/2 for the next, and so on."""
            running = np.cumsum(mask)
            place: Indices = running - (running - mask)[np.searchsorted(asked, asked)]
            return np.where(mask, 1 / place.clip(min=1), 0)

        return {
            "ahead": others > asked,
            "nearness": nearness(table.first[asked] - table.first[others]),
            "mentions between": nearness(10 * (asked - others)),
            "rank": 1 / (1 + rank),
            "rank among subjects": first_among(table.is_subject[others]),
            "rank among nominals": first_among(table.is_nominal[others]),
            "rank at its depth": first_among(table.depth[others] == table.depth[asked]),
            "rank among main subjects": first_among(
                table.is_subject[others]
                & (table.depth[others] == table.depth[asked])
                & (self._wording.columns["main clause"][others] > 0)
            ),
            "same sentence": sentences == 0,
            "last sentence": sentences == 1,
            "sentences between": nearness(20 * sentences),
            "same paragraph": paragraphs == 0,
            "last paragraph": paragraphs == 1,
            "last paragraph but one": paragraphs == 2,
        }

    def _grammar(self, asked: Indices, others: Indices) -> Columns:
        table, wording, entities = self._document.mentions, self._wording, self._reading.entities
        theirs = entities[others]
        not_subject = ~table.is_subject[asked]
        return {
            "is the subject": not_subject & (table.subject[asked] == others),
            "entity is the subject": not_subject & (lookup(entities, table.subject[asked]) == theirs),
            "entity is the outer subject": lookup(entities, table.outer_subject[asked]) == theirs,
            "its subject is asked": ~table.is_subject[others] & (table.subject[others] == asked),
            "same clause": (table.subject[asked] == table.subject[others]) & (table.subject[asked] != NONE),
            "same governor": wording.governor[asked] == wording.governor[others],
            "same role": (table.is_subject[asked] == table.is_subject[others])
            & (table.is_object[asked] == table.is_object[others])
            & (table.is_possessor[asked] == table.is_possessor[others]),
            "same deed": (wording.deed[asked] == wording.deed[others]) & (wording.deed[asked] != NONE),
            "equated": (table.same_as[asked] == others) | (table.same_as[others] == asked),
            "entity is the owner": lookup(entities, table.owner[asked]) == theirs,
            "is what it owns": table.owner[others] == asked,
            "entity acts on it later": self._acts_on(asked, theirs),
            "same genders": self._agreement.grammatical[asked] == self._agreement.grammatical[others],
        }

    def _acts_on(self, asked: Indices, theirs: Indices) -> Mask:
        """Whether the asked subject acts on someone of that entity: in "he struck Tom", he is not Tom."""
        table, entities = self._document.mentions, self._reading.entities
        patients = np.flatnonzero(
            table.is_nominal & (table.subject != NONE) & ~table.is_vocative & (table.same_as == NONE)
        )
        patients = patients[table.subject[patients] != patients]
        width = entities.max(initial=0) + 2
        found: Mask = np.isin(asked * width + theirs, table.subject[patients] * width + entities[patients])
        return found

    def _words(self, asked: Indices, others: Indices) -> Columns:
        table, wording, phrases = self._document.mentions, self._wording, self._document.phrases
        owners = lookup(self._reading.entities, table.owner)
        described = np.flatnonzero(table.is_description[asked] & table.is_description[others])
        likeness, opposed = np.zeros((2, len(asked)), np.float32)
        likeness[described] = np.einsum("ij,ij->i", wording.states[asked[described]], wording.states[others[described]])
        for row in described[
            (wording.adjective[asked[described]] != NONE) & (wording.adjective[others[described]] != NONE)
        ]:
            opposed[row] = are_opposed(
                phrases[asked[row]].adjectives, phrases[others[row]].adjectives, self._document.parse.language
            )
        columns: Columns = {"likeness": likeness, "opposite adjective": opposed}
        compared = {
            "noun": wording.noun,
            "family": wording.family,
            "epithet": wording.epithet,
            "adjective": wording.adjective,
            "owner": owners,
        }
        for name, numbers in compared.items():
            both = (numbers[asked] != NONE) & (numbers[others] != NONE)
            columns |= {
                f"same {name}": both & (numbers[asked] == numbers[others]),
                f"other {name}": both & (numbers[asked] != numbers[others]),
            }
        return columns | {"ages agree": wording.columns["age"][asked] * wording.columns["age"][others]}

    def _talk(self, asked: Indices, others: Indices) -> Columns:
        """Whether the candidate speaks or is called in the mention's own turn, or in one nearby."""
        table, turns, entities = self._document.mentions, self._document.turns, self._reading.entities
        turn = np.where(table.tags != NONE, table.tags, table.turn)[asked]
        before, after = lookup(turns.before, turn), lookup(turns.after, turn)
        theirs = entities[others]
        around = {
            "this": turn,
            "last": before,
            "next": after,
            "last but one": lookup(turns.before, before),
            "next but one": lookup(turns.after, after),
        }
        columns: Columns = {
            "same turn": table.turn[asked] == table.turn[others],
            "deeper": table.depth[others] > table.depth[asked],
            "shallower": table.depth[others] < table.depth[asked],
            "in the tagged turn": (table.tags[asked] != NONE) & (table.tags[asked] == table.turn[others]),
            "in the last turn": (before != NONE) & (before == table.turn[others]),
        }
        for name, there in around.items():
            for part, mentions in (("speaks", turns.voice), ("is called in", turns.vocative)):
                mention = lookup(mentions, there)
                columns[f"{part} {name} turn"] = (lookup(entities, mention) == theirs) & (mention != asked)
        return columns

    def _entity(self, asked: Indices, others: Indices) -> Columns:
        """How much the candidate's entity is about, here and in the whole book."""
        table, reading = self._document.mentions, self._reading
        theirs = reading.entities[others].clip(min=0)
        here, was = theirs * self._span + table.first[asked], reading.entities[asked] == theirs
        columns: Columns = {
            "was taken for it": np.maximum(
                was * reading.certainty[asked] * table.is_pronoun[asked],
                (reading.bearers[asked] == theirs) * reading.chances[asked],
            ),
            "was taken for a named one": reading.chances[asked],
            "candidate certainty": reading.certainty[others],
            "entity named": self.is_named[theirs] > 0,
            "entity size": np.log1p(self._sizes[theirs] - was).clip(max=5) / 4,
            "sexes agree": np.tanh(
                self._sex[asked] * (self._sexes[theirs] - was * self._sex[asked] * reading.certainty[asked]) / 3
            ),
        }
        for name, places in self._places.items():
            last, following = np.searchsorted(places, here), np.searchsorted(places, here, "right")
            padded = np.append(places, -self._span)
            columns[f"last {name}"] = nearness(here - padded[last - 1])
            columns[f"next {name}"] = nearness(padded[following] - here)
            for window in _WINDOWS:
                columns[f"{name}s in last {window}"] = np.log1p(last - np.searchsorted(places, here - window)) / 2
            columns[f"{name}s ahead"] = np.log1p(np.searchsorted(places, here + _WINDOWS[1]) - following) / 2
        for kind, affinity in self._affinities.items():
            features = affinity.features(asked, theirs, reading.bearers, reading.chances)
            columns |= {f"{kind} {name}": column for name, column in features.items()}
        return columns
