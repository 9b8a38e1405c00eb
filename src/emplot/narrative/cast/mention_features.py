"""The features of each mention by itself, for the rankers of antecedents."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from emplot.language.encoder import Vectors, unit
from emplot.language.mention_candidate import MentionCandidate
from emplot.language.people import find_distractors, introduces_another
from emplot.narrative.cast.antecedents import FEMININE, MASCULINE, NEUTER, Agreement
from emplot.narrative.cast.description_prior import factorize
from emplot.narrative.cast.pair_features import SORTS
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices, Mask
from emplot.storage.features import Columns

FAR = 2000  # Tokens. No distance counts for more.

_NEARNESS = (1 - np.log1p(np.arange(FAR + 1), dtype=np.float32) / np.float32(np.log1p(FAR))).astype(np.float32)


@dataclass(frozen=True, slots=True)
class MentionFeatures:
    """What is known of each mention apart from any antecedent.

    Attributes:
        columns: The values of each feature.
        noun: A code for its noun, as `factorize` gives them. So are `epithet` and `adjective`.
        family: A code for the synonym set of its noun.
        governor: The token that governs its head.
        predicate: A code for its grammatical role and its governor's lemma.
        vectors: A unit vector for the head of each description.
        vector_rows: Each description's row in `vectors`.
    """

    columns: Mapping[str, Vectors]
    noun: Indices
    family: Indices
    epithet: Indices
    adjective: Indices
    governor: Indices
    predicate: Indices
    vectors: Vectors
    vector_rows: Indices


def nearness(distance: Indices) -> Vectors:
    """From 1 for no distance to 0 for `FAR` tokens or more."""
    near: Vectors = _NEARNESS.take(np.abs(distance), mode="clip")
    return near


def extract_mention_features(document: Document, agreement: Agreement) -> MentionFeatures:
    """Compute the features of all mentions, once for all passes."""
    parse, table, phrases, probes = document.parse, document.mentions, document.phrases, document.probes
    governors = [parse.tokens[parse.tokens[phrase.head].head] for phrase in phrases]
    governor = np.array([token.i for token in governors], np.intp)
    sentence_starts = np.array([sentence.start for sentence in parse.sentences], np.intp)
    paragraph_starts = np.array([paragraph.start for paragraph in parse.paragraphs], np.intp)

    def of_all(feature: Callable[[MentionCandidate], float]) -> Vectors:
        return np.array(list(map(feature, phrases)), np.float32)

    def of_nominals(feature: Callable[[MentionCandidate], float]) -> Vectors:
        column = np.zeros(len(phrases), np.float32)
        column[~table.is_pronoun] = list(map(feature, nominals))
        return column

    def is_qualified(phrase: MentionCandidate) -> bool:
        children = parse.children(parse.tokens[phrase.head]) if phrase.kind == "description" else ()
        return any(child.i >= phrase.stop and child.pos in ("ADP", "VERB", "AUX") for child in children)

    nominals = [phrase for phrase in phrases if phrase.kind != "pronoun"]
    determiners, sorts = np.array([x.determiner for x in phrases], object), np.array([x.sort for x in phrases], object)
    doubtful, maybe_plural = of_all(attrgetter("doubtful")), of_all(attrgetter("maybe_plural"))
    columns: Columns = {
        "pronoun": table.is_pronoun,
        "name": table.is_name,
        "subject": table.is_subject,
        "object": table.is_object,
        "possessor": table.is_possessor,
        "main clause": [x.outer_subject is None for x in phrases],
        "reflexive": of_all(attrgetter("reflexive")),
        "pointing": [x.pointing or parse.tokens[x.first].has("PronType=Dem") for x in phrases],
        "spoken": table.depth > 0,
        "speech tag": table.tags != NONE,
        "subject of saying": of_all(attrgetter("speaks")),
        "vocative": table.is_vocative,
        "in apposition": table.same_as != NONE,
        "opens sentence": table.first - sentence_starts[table.sentence] < 2,
        "opens paragraph": table.first - paragraph_starts[table.paragraph] < 2,
        "doubtful": doubtful,
        "neuter": agreement.grammatical & NEUTER > 0,
        "only neuter": agreement.grammatical == NEUTER,
        "feminine": agreement.grammatical == FEMININE,
        "either sex": agreement.natural == MASCULINE | FEMININE,
        "maybe plural": maybe_plural,
        "maybe empty": of_all(attrgetter("maybe_empty")),
        "a thing is the subject": np.array([x.subject is not None for x in phrases]) * (table.subject == NONE),
        "after auxiliary": [x.pos == "AUX" for x in governors],
        "after preposition": [x.pos == "ADP" for x in governors],
        "personal probe": probes.personal[table.head] * doubtful / 5,
        "person probe": probes.person[table.head] * table.is_description / 5,
        "female probe": probes.female[table.head] * table.is_description / 5,
        "agent probe": probes.has_agent[governor] * table.is_subject / 5,
        "patient probe": probes.has_patient[governor] * table.is_object / 5,
        **{kind: determiners == kind for kind in ("indefinite", "definite", "possessive")},
        "unlisted noun": of_nominals(lambda x: not x.listed),
        "one more": of_nominals(lambda x: introduces_another(parse, x)),
        "has adjective": of_nominals(lambda x: bool(x.adjectives)),
        "age": of_nominals(attrgetter("age")),
        "qualified": of_nominals(is_qualified),
        **{sort: sorts == sort for sort in SORTS},
        "at the start": nearness(table.first),
        **_distractor_features(document, agreement, doubtful > 0, maybe_plural > 0),
    }
    return MentionFeatures(
        {name: np.asarray(column, np.float32) for name, column in columns.items()},
        noun=factorize([x.nouns[:1] for x in phrases]),
        family=factorize([x.families[:1] for x in phrases]),
        epithet=factorize([x.epithet for x in phrases]),
        adjective=factorize([x.adjectives[-1:] for x in phrases]),
        governor=governor,
        predicate=factorize(
            y.pos in ("VERB", "NOUN") and not x.speaks and (x.role, y.lemma)
            for x, y in zip(phrases, governors, strict=True)
        ),
        vectors=unit(document.encoding.packed_states[table.head[table.is_description]].astype(np.float32)),
        vector_rows=np.cumsum(table.is_description) - 1,
    )


def _distractor_features(document: Document, agreement: Agreement, doubtful: Mask, maybe_plural: Mask) -> Columns:
    """For a pronoun that may mean a thing or several people: how near the last noun is that it could stand for."""
    distractors, first = find_distractors(document.parse, document.phrases), document.mentions.first
    clause_subject = np.array([NONE if x.subject is None else x.subject for x in document.phrases], np.intp)
    genders = (("m", MASCULINE), ("f", FEMININE), ("n", NEUTER))
    singular = {letter: doubtful & (agreement.grammatical & bit > 0) for letter, bit in genders}
    columns: Columns = {}
    for kind, agreeing in (("thing", singular), ("plural", {"p": maybe_plural})):
        near, near_subject, is_subject = np.zeros((3, len(first)), np.float32)
        for letter, agrees in agreeing.items():
            if not agrees.any():
                continue
            own = [x for x in distractors if letter in x.agreement]
            tokens = np.array([-FAR, *[x.token for x in own]])
            subjects = np.array([-FAR, *[x.token for x in own if x.subject]])
            near = np.maximum(near, agrees * nearness(first - tokens[np.searchsorted(tokens, first) - 1]))
            last_subject = subjects[np.searchsorted(subjects, first) - 1]
            near_subject = np.maximum(near_subject, agrees * nearness(first - last_subject))
            is_subject = np.maximum(is_subject, agrees * np.isin(clause_subject, subjects))
        columns |= {f"{kind} near": near, f"{kind} near as subject": near_subject, f"{kind} is the subject": is_subject}
    return columns
