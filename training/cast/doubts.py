"""The questions that can be asked of a finished cast, with the answers that the labels give."""

import numpy as np

from emplot.narrative.cast.assembly import assemble
from emplot.narrative.cast.attribution import as_tellings, find_voices
from emplot.narrative.cast.coreference import clusters_of, resolve
from emplot.narrative.cast.doubts import CastFindings
from emplot.narrative.cast.doubts.names import alias_choices
from emplot.narrative.cast.doubts.tellers import teller_choices
from emplot.narrative.cast.merge_rules import RULES
from emplot.narrative.cast.merging import merge_clusters
from emplot.narrative.mentions import Document
from emplot.narrative.ranker import Candidates
from evaluation.datasets.books import Book
from evaluation.datasets.cast_reference import Reference
from training.ranker import Examples


def judged_cast(book: Book, document: Document) -> tuple[CastFindings, Reference]:
    found = resolve(book.text, document)
    voices = find_voices(found.document, found.beliefs, found.narrations)
    clusters, beliefs = clusters_of(found, voices)
    merge_clusters(clusters, found.hunches, RULES.values())
    cast, characters = assemble(clusters, beliefs, voices, found.narrator, None)
    return CastFindings(book.text, found, voices, clusters, characters), Reference(
        book.labels, cast.mentions, cast.tellings
    )


def wrong_alias_examples(findings: CastFindings, reference: Reference) -> list[Examples]:
    choices, characters, phrases = alias_choices(findings), findings.characters, findings.document.phrases
    pairs = zip(choices.asked.tolist(), choices.options.tolist(), strict=True)
    answers = [reference.means(phrases[use].form, characters[cluster].id) for use, cluster in pairs]
    return _examples(choices, [None if answer is None else not answer for answer in answers])


def wrong_teller_examples(findings: CastFindings, reference: Reference) -> list[Examples]:
    choices, _ = teller_choices(findings)
    return _examples(
        choices, [None if answer is None else not answer for answer in _tells(findings, reference, choices)]
    )


def other_teller_examples(findings: CastFindings, reference: Reference) -> list[Examples]:
    """From the tellings whose teller is nameless or wrong."""
    present, rivals = teller_choices(findings)
    settled = {
        number for number, tells in zip(present.asked, _tells(findings, reference, present), strict=True) if tells
    }
    answers = zip(rivals.asked, _tells(findings, reference, rivals), strict=True)
    return _examples(rivals, [None if number in settled else tells for number, tells in answers])


def _tells(findings: CastFindings, reference: Reference, choices: Candidates) -> list[bool | None]:
    tellers = [reference.teller(x) for x in as_tellings(findings.document, findings.voices.stretches)]
    return [
        None if tellers[number] is None else reference.who.get(findings.characters[candidate].id) == tellers[number]
        for number, candidate in zip(choices.asked.tolist(), choices.options.tolist(), strict=True)
    ]


def _examples(choices: Candidates, answers: list[bool | None]) -> list[Examples]:
    known = np.array([answer is not None for answer in answers], bool)
    return [Examples.of(choices, np.array(answers, bool), known)] if known.any() else []
