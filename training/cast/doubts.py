"""Examples for the rankers that say where a finished cast is likely to be wrong."""

import numpy as np

from emplot.narrative.cast.assembly import assemble_cast
from emplot.narrative.cast.attribution import as_tellings, attribute_speech
from emplot.narrative.cast.coreference import build_clusters, resolve_coreference
from emplot.narrative.cast.doubts import CastFindings
from emplot.narrative.cast.doubts.names import alias_doubt_candidates
from emplot.narrative.cast.doubts.tellers import teller_doubt_candidates
from emplot.narrative.cast.merge_rules import RULES
from emplot.narrative.cast.merging import merge_clusters
from emplot.narrative.ranker import Candidates
from evaluation.datasets.books import Book
from evaluation.datasets.cast_reference import Reference
from training.ranker import Examples


def _find_cast(book: Book) -> tuple[CastFindings, Reference]:
    found = resolve_coreference(book.text, book.document)
    attribution = attribute_speech(found.document, found.beliefs, found.narrations)
    clusters, beliefs = build_clusters(found, attribution)
    merge_clusters(clusters, found.alternatives, RULES.values())
    cast, characters = assemble_cast(clusters, beliefs, attribution, found.narrator, None)
    findings = CastFindings(book.text, found, attribution, clusters, characters)
    return findings, Reference(book.labels, cast.mentions, cast.tellings)


def wrong_alias_examples(book: Book) -> list[Examples]:
    """Whether each alias of a character is someone else's name."""
    findings, reference = _find_cast(book)
    candidates, characters, phrases = alias_doubt_candidates(findings), findings.characters, findings.document.phrases
    pairs = zip(candidates.asked.tolist(), candidates.options.tolist(), strict=True)
    answers = [reference.means(phrases[use].form, characters[cluster].id) for use, cluster in pairs]
    return _examples(candidates, _negate(answers))


def wrong_teller_examples(book: Book) -> list[Examples]:
    """Whether each telling has the wrong teller."""
    findings, reference = _find_cast(book)
    candidates, _ = teller_doubt_candidates(findings)
    return _examples(candidates, _negate(_is_teller(findings, reference, candidates)))


def other_teller_examples(book: Book) -> list[Examples]:
    """Who tells each of the tellings whose teller is nameless or wrong."""
    findings, reference = _find_cast(book)
    current, rivals = teller_doubt_candidates(findings)
    verdicts = zip(current.asked, _is_teller(findings, reference, current), strict=True)
    settled = {telling for telling, tells in verdicts if tells}
    answers = zip(rivals.asked, _is_teller(findings, reference, rivals), strict=True)
    return _examples(rivals, [None if telling in settled else tells for telling, tells in answers])


def _is_teller(findings: CastFindings, reference: Reference, candidates: Candidates) -> list[bool | None]:
    """Whether each candidate is the labelled teller of its telling. None where the labels do not say."""
    tellers = [reference.teller(x) for x in as_tellings(findings.document, findings.attribution.tellings)]
    return [
        None if tellers[telling] is None else reference.who.get(findings.characters[candidate].id) == tellers[telling]
        for telling, candidate in zip(candidates.asked.tolist(), candidates.options.tolist(), strict=True)
    ]


def _negate(answers: list[bool | None]) -> list[bool | None]:
    return [None if answer is None else not answer for answer in answers]


def _examples(candidates: Candidates, answers: list[bool | None]) -> list[Examples]:
    known = np.array([answer is not None for answer in answers], bool)
    return [Examples.of(candidates, np.array(answers, bool), known)] if known.any() else []
