"""The features of a pair of an anaphor and a candidate antecedent.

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
_LOG_COUNTS = (np.log1p(np.arange(max(_WINDOWS) + 1)) / 2).astype(np.float32)
_OF_CANDIDATE = (
    *("pronoun", "name", "subject", "object", "possessor", "main clause", "speech tag", "vocative", "spoken"),
    *("opens paragraph", "indefinite", "possessive", "qualified", "doubtful", "personal probe", "person probe"),
    *("neuter", "either sex", "in apposition", *SORTS),
)


@dataclass(frozen=True, slots=True)
class CurrentClusters:
    """The clustering so far, with an entry for each mention.

    Attributes:
        entities: Its cluster, or NONE.
        certainty: The probability of that cluster.
        named_entities: The named entity that a description most probably refers to, however improbable that is.
        named_probabilities: The probability of that entity.
    """

    entities: Indices
    certainty: Vectors
    named_entities: Indices
    named_probabilities: Vectors


class AntecedentFeatures:
    """Computes the features for one pass over a book. `is_named` says which entities have a name."""

    def __init__(
        self,
        document: Document,
        agreement: Agreement,
        features: MentionFeatures,
        clusters: CurrentClusters,
        *,
        of_descriptions: bool,
    ) -> None:
        self._document, self._agreement, self._features, self._clusters = document, agreement, features, clusters
        table, entities = document.mentions, clusters.entities
        self._priors = {
            scope: build_description_prior(
                document, entities, clusters.named_entities, clusters.named_probabilities, scope
            )
            for scope in (SCOPES if of_descriptions else ())
        }
        self._owners, self._speakers = lookup(entities, table.owner), document.turns.voice

        # A position is an entity and a token in one number, so that one search finds an entity's mentions near a token.
        self._span = len(document.parse.tokens) + 2 * FAR
        referring = (entities != NONE) & ~table.is_predicate
        narrated_subjects = referring & table.is_subject & (table.depth == 0)
        positions = entities * self._span + table.first
        self._positions = {
            name: np.append(np.sort(positions[mask]), -self._span)
            for name, mask in (("mention", referring), ("subject", narrated_subjects), ("name", table.is_name))
        }

        count = self._entity_count = max(entities.max(initial=0), len(entities)) + 2
        self._sex = np.select([agreement.natural == FEMININE, agreement.natural == MASCULINE], [1, -1], 0)
        self._sexes = np.bincount(entities[referring], (self._sex * clusters.certainty)[referring], count)
        self._sizes = np.bincount(entities[referring], minlength=count)
        self.is_named: Mask = np.bincount(entities[table.is_name], minlength=count) > 0

        has_subject = (table.subject != NONE) & (table.subject != np.arange(len(entities)))
        patients = table.is_nominal & has_subject & ~table.is_vocative & (table.same_as == NONE)
        self._acted_on = np.append(np.sort(table.subject[patients] * count + entities[patients]), NONE)

    def top_entities(self) -> Indices:
        """For each mention, the named entities that its wording or its noun most likely means, padded with NONE."""
        priors = (self._priors["noun"], self._priors["wording"])
        return np.hstack([prior.top_entities(self.is_named)[prior.keys] for prior in priors])

    def candidates(self, anaphors: Indices, options: Indices) -> Candidates:
        """A row for each pair. An option is a mention or NOBODY; those of one anaphor are adjacent, nearest first."""
        is_nobody, own = options == NOBODY, self._features.columns
        antecedents = np.where(is_nobody, anaphors, options)
        columns: Columns = {name: column[anaphors] for name, column in own.items()}
        columns |= {"nobody": is_nobody, "was nobody": self._clusters.entities[anaphors] == NONE}
        of_anaphor = len(columns)
        columns |= {f"candidate {name}": own[name][antecedents] for name in _OF_CANDIDATE}
        for group in (self._distances, self._grammar, self._words, self._dialogue, self._entity):
            columns |= group(anaphors, antecedents)
        candidates = Candidates.from_columns(anaphors, options, columns)
        candidates.features.values[:, of_anaphor:][is_nobody] = 0
        return candidates

    def _distances(self, anaphors: Indices, antecedents: Indices) -> Columns:
        table = self._document.mentions
        sentences, paragraphs = (
            table.sentence[anaphors] - table.sentence[antecedents],
            table.paragraph[anaphors] - table.paragraph[antecedents],
        )
        first_row = np.searchsorted(anaphors, anaphors)
        rank = np.arange(len(anaphors)) - first_row

        def first_among(mask: Mask) -> Vectors:
            """1 for the nearest candidate of that kind, 1/2 for the next, and so on."""
            running = np.cumsum(mask)
            index: Indices = running - (running - mask)[first_row]
            return np.where(mask, 1 / index.clip(min=1), 0)

        return {
            "ahead": antecedents > anaphors,
            "nearness": nearness(table.first[anaphors] - table.first[antecedents]),
            "mentions between": nearness(10 * (anaphors - antecedents)),
            "rank": 1 / (1 + rank),
            "rank among subjects": first_among(table.is_subject[antecedents]),
            "rank among nominals": first_among(table.is_nominal[antecedents]),
            "rank at its depth": first_among(table.depth[antecedents] == table.depth[anaphors]),
            "rank among main subjects": first_among(
                table.is_subject[antecedents]
                & (table.depth[antecedents] == table.depth[anaphors])
                & (self._features.columns["main clause"][antecedents] > 0)
            ),
            "same sentence": sentences == 0,
            "last sentence": sentences == 1,
            "sentences between": nearness(20 * sentences),
            "same paragraph": paragraphs == 0,
            "last paragraph": paragraphs == 1,
            "last paragraph but one": paragraphs == 2,
        }

    def _grammar(self, anaphors: Indices, antecedents: Indices) -> Columns:
        table, features, entities = self._document.mentions, self._features, self._clusters.entities
        candidate_entities = entities[antecedents]
        not_subject = ~table.is_subject[anaphors]
        return {
            "is the subject": not_subject & (table.subject[anaphors] == antecedents),
            "entity is the subject": not_subject & (lookup(entities, table.subject[anaphors]) == candidate_entities),
            "entity is the outer subject": lookup(entities, table.outer_subject[anaphors]) == candidate_entities,
            "its subject is asked": ~table.is_subject[antecedents] & (table.subject[antecedents] == anaphors),
            "same clause": (table.subject[anaphors] == table.subject[antecedents]) & (table.subject[anaphors] != NONE),
            "same governor": features.governor[anaphors] == features.governor[antecedents],
            "same role": (table.is_subject[anaphors] == table.is_subject[antecedents])
            & (table.is_object[anaphors] == table.is_object[antecedents])
            & (table.is_possessor[anaphors] == table.is_possessor[antecedents]),
            "same deed": (features.predicate[anaphors] == features.predicate[antecedents])
            & (features.predicate[anaphors] != NONE),
            "equated": (table.same_as[anaphors] == antecedents) | (table.same_as[antecedents] == anaphors),
            "entity is the owner": lookup(entities, table.owner[anaphors]) == candidate_entities,
            "is what it owns": table.owner[antecedents] == anaphors,
            "entity acts on it later": self._acts_on(anaphors, candidate_entities),
            "same genders": self._agreement.grammatical[anaphors] == self._agreement.grammatical[antecedents],
        }

    def _acts_on(self, anaphors: Indices, entities: Indices) -> Mask:
        """Whether the anaphor is a subject that acts on the entity: in "he struck Tom", he is not Tom."""
        pairs = anaphors * self._entity_count + entities
        found: Mask = self._acted_on[np.searchsorted(self._acted_on[:-1], pairs)] == pairs
        return found

    def _words(self, anaphors: Indices, antecedents: Indices) -> Columns:
        table, features, phrases = self._document.mentions, self._features, self._document.phrases
        likeness, opposed = np.zeros((2, len(anaphors)), np.float32)
        described = np.flatnonzero(table.is_description[anaphors] & table.is_description[antecedents])
        ones, others = anaphors[described], antecedents[described]
        vectors = (features.vectors[features.vector_rows[side]] for side in (ones, others))
        likeness[described] = np.einsum("ij,ij->i", *vectors)
        for row in described[(features.adjective[ones] != NONE) & (features.adjective[others] != NONE)]:
            adjectives = phrases[anaphors[row]].adjectives, phrases[antecedents[row]].adjectives
            opposed[row] = are_opposed(*adjectives, self._document.parse.language)
        columns: Columns = {"likeness": likeness, "opposite adjective": opposed}
        compared = {
            "noun": features.noun,
            "family": features.family,
            "epithet": features.epithet,
            "adjective": features.adjective,
            "owner": self._owners,
        }
        for name, codes in compared.items():
            own, theirs = codes[anaphors], codes[antecedents]
            both = (own != NONE) & (theirs != NONE)
            columns |= {f"same {name}": both & (own == theirs), f"other {name}": both & (own != theirs)}
        return columns | {"ages agree": features.columns["age"][anaphors] * features.columns["age"][antecedents]}

    def _dialogue(self, anaphors: Indices, antecedents: Indices) -> Columns:
        """Whether the candidate's entity speaks or is addressed in the anaphor's turn, or in one nearby."""
        table, turns, entities = self._document.mentions, self._document.turns, self._clusters.entities
        distinct, rows = np.unique(anaphors, return_inverse=True)
        turn = np.where(table.tags[distinct] != NONE, table.tags[distinct], table.turn[distinct])
        before, after = lookup(turns.before, turn), lookup(turns.after, turn)
        around = {
            "this": turn,
            "last": before,
            "next": after,
            "last but one": lookup(turns.before, before),
            "next but one": lookup(turns.after, after),
        }
        candidate_entities, candidate_turns = entities[antecedents], table.turn[antecedents]
        columns: Columns = {
            "same turn": table.turn[anaphors] == candidate_turns,
            "deeper": table.depth[antecedents] > table.depth[anaphors],
            "shallower": table.depth[antecedents] < table.depth[anaphors],
            "in the tagged turn": (candidate_turns != NONE) & (table.tags[anaphors] == candidate_turns),
            "in the last turn": (candidate_turns != NONE) & (before[rows] == candidate_turns),
        }
        for name, there in around.items():
            for part, mentions in (("speaks", self._speakers), ("is called in", turns.vocative)):
                mention = lookup(mentions, there)
                entity = np.where(mention == distinct, NONE, lookup(entities, mention))
                columns[f"{part} {name} turn"] = entity[rows] == candidate_entities
        return columns

    def _entity(self, anaphors: Indices, antecedents: Indices) -> Columns:
        """What is known of the candidate's entity from the whole book, with the anaphor's own part left out."""
        table, clusters = self._document.mentions, self._clusters
        entities = clusters.entities[antecedents].clip(min=0)
        is_member, certainty = clusters.entities[anaphors] == entities, clusters.certainty[anaphors]
        sex, named_probability = self._sex[anaphors], clusters.named_probabilities[anaphors]
        columns: Columns = {
            "was taken for it": np.maximum(
                is_member * certainty * table.is_pronoun[anaphors],
                (clusters.named_entities[anaphors] == entities) * named_probability,
            ),
            "was taken for a named one": named_probability,
            "candidate certainty": clusters.certainty[antecedents],
            "entity named": self.is_named[entities],
            "entity size": np.log1p(self._sizes[entities] - is_member).clip(max=5) / 4,
            "sexes agree": np.tanh(sex * (self._sexes[entities] - is_member * sex * certainty) / 3),
        }
        # Several candidates share an entity, and sorted searches are faster.
        positions, rows = np.unique(entities * self._span + table.first[anaphors], return_inverse=True)
        columns |= {name: column[rows] for name, column in self._salience(positions).items()}
        for scope, prior in self._priors.items():
            features = prior.features(anaphors, entities, clusters.named_entities, clusters.named_probabilities)
            columns |= {f"{scope} {name}": column for name, column in features.items()}
        return columns

    def _salience(self, here: Indices) -> dict[str, Vectors]:
        """How near and how frequent an entity's mentions are around each of its positions."""
        columns = {}
        for name, padded in self._positions.items():
            positions = padded[:-1]
            last, following = positions.searchsorted(here), positions.searchsorted(here, "right")
            columns[f"last {name}"] = nearness(here - padded[last - 1])
            columns[f"next {name}"] = nearness(padded[following] - here)
            for window in _WINDOWS:
                columns[f"{name}s in last {window}"] = _LOG_COUNTS[last - positions.searchsorted(here - window)]
            columns[f"{name}s ahead"] = _LOG_COUNTS[positions.searchsorted(here + _WINDOWS[1]) - following]
        return columns
