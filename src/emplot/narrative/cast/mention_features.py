"""What the ranker is told about each mention by itself, whatever it is linked to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from emplot.language.encoder import Vectors, unit
from emplot.language.people import distractors_of, is_one_more
from emplot.narrative.cast.antecedents import FEMININE, MASCULINE, NEUTER, Agreement
from emplot.narrative.cast.description_prior import factorize
from emplot.narrative.cast.pair_features import SORTS
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices
from emplot.storage.features import Columns

FAR = 2000  # Tokens. No distance counts for more.


@dataclass(frozen=True, slots=True)
class MentionFeatures:
    """The features of each mention by itself, and numbers for its words that are equal where the words are."""

    columns: Mapping[str, Vectors]
    noun: Indices
    family: Indices
    epithet: Indices
    adjective: Indices
    governor: Indices
    deed: Indices
    states: Vectors


def nearness(distance: Indices) -> Vectors:
    """From 1 for no distance to 0 for `FAR` tokens or more."""
    near: Vectors = 1 - np.log1p(np.abs(distance).clip(max=FAR), dtype=np.float32) / np.float32(np.log1p(FAR))
    return near


def extract_mention_features(document: Document, agreement: Agreement) -> MentionFeatures:
    parse, table, phrases, probes = document.parse, document.mentions, document.phrases, document.probes
    heads = [parse.tokens[phrase.head] for phrase in phrases]
    governors = [parse.tokens[head.head] for head in heads]
    governor = np.array([token.i for token in governors], np.intp)

    def flags(values: Iterable[float]) -> Vectors:
        return np.fromiter(values, np.float32)

    doubtful = flags(x.doubtful for x in phrases)
    columns: Columns = {
        "pronoun": table.is_pronoun,
        "name": table.is_name,
        "subject": table.is_subject,
        "object": table.is_object,
        "possessor": table.is_possessor,
        "main clause": flags(x.outer_subject is None for x in phrases),
        "reflexive": flags(x.reflexive for x in phrases),
        "pointing": flags(x.pointing or parse.tokens[x.first].has("PronType=Dem") for x in phrases),
        "spoken": table.depth > 0,
        "speech tag": table.tags != NONE,
        "subject of saying": flags(x.speaks for x in phrases),
        "vocative": table.is_vocative,
        "in apposition": table.same_as != NONE,
        "opens sentence": flags(
            x.first - parse.sentences[y.sentence].start < 2 for x, y in zip(phrases, heads, strict=True)
        ),
        "opens paragraph": flags(
            x.first - parse.paragraphs[y.paragraph].start < 2 for x, y in zip(phrases, heads, strict=True)
        ),
        "doubtful": doubtful,
        "neuter": agreement.grammatical & NEUTER > 0,
        "only neuter": agreement.grammatical == NEUTER,
        "feminine": agreement.grammatical == FEMININE,
        "either sex": agreement.natural == MASCULINE | FEMININE,
        "maybe plural": flags(x.maybe_plural for x in phrases),
        "maybe empty": flags(x.maybe_empty for x in phrases),
        "a thing is the subject": flags(x.subject is not None for x in phrases) * (table.subject == NONE),
        "after auxiliary": flags(x.pos == "AUX" for x in governors),
        "after preposition": flags(x.pos == "ADP" for x in governors),
        "personal probe": probes.personal[table.head] * doubtful / 5,
        "person probe": probes.person[table.head] * table.is_description / 5,
        "female probe": probes.female[table.head] * table.is_description / 5,
        "agent probe": probes.has_agent[governor] * table.is_subject / 5,
        "patient probe": probes.has_patient[governor] * table.is_object / 5,
        **{kind: flags(x.determiner == kind for x in phrases) for kind in ("indefinite", "definite", "possessive")},
        "unlisted noun": flags(not x.listed for x in phrases),
        "one more": flags(is_one_more(parse, x) for x in phrases),
        "has adjective": flags(bool(x.adjectives) for x in phrases),
        "age": flags(x.age for x in phrases),
        "qualified": flags(
            x.kind == "description"
            and any(y.i >= x.stop and y.pos in ("ADP", "VERB", "AUX") for y in parse.children(head))
            for x, head in zip(phrases, heads, strict=True)
        ),
        **{sort: flags(x.sort == sort for x in phrases) for sort in SORTS},
        "at the start": nearness(table.first),
        **_rivals(document, agreement),
    }
    return MentionFeatures(
        {name: np.asarray(column, np.float32) for name, column in columns.items()},
        noun=factorize(x.nouns[:1] for x in phrases),
        family=factorize(x.families[:1] for x in phrases),
        epithet=factorize(x.epithet for x in phrases),
        adjective=factorize(x.adjectives[-1:] for x in phrases),
        governor=governor,
        deed=factorize(
            y.pos in ("VERB", "NOUN") and not x.speaks and (x.role, y.lemma)
            for x, y in zip(phrases, governors, strict=True)
        ),
        states=unit(document.encoding.packed_states[table.head].astype(np.float32)),
    )


def _rivals(document: Document, agreement: Agreement) -> Columns:
    """How near the last noun is that is no single person, and that the pronoun could stand for."""
    rivals, first = distractors_of(document.parse, document.phrases), document.mentions.first
    clause_subject = np.array([NONE if x.subject is None else x.subject for x in document.phrases], np.intp)
    doubtful = np.array([x.doubtful for x in document.phrases], np.bool_)
    fitting = {
        x: doubtful & (agreement.grammatical & bit > 0) for x, bit in (("m", MASCULINE), ("f", FEMININE), ("n", NEUTER))
    }
    plural = {"p": np.array([x.maybe_plural for x in document.phrases], np.bool_)}
    columns: Columns = {}
    for kind, letters in (("thing", fitting), ("plural", plural)):
        near, acting, own = np.zeros((3, len(first)), np.float32)
        for letter, fits in letters.items():
            tokens = np.array([-FAR, *(x.token for x in rivals if letter in x.agreement)])
            subjects = np.array([-FAR, *(x.token for x in rivals if letter in x.agreement and x.subject)])
            near = np.maximum(near, fits * nearness(first - tokens[np.searchsorted(tokens, first) - 1]))
            acting = np.maximum(acting, fits * nearness(first - subjects[np.searchsorted(subjects, first) - 1]))
            own = np.maximum(own, fits * np.isin(clause_subject, subjects))
        columns |= {f"{kind} near": near, f"{kind} near as subject": acting, f"{kind} is the subject": own}
    return columns
