"""Examples for the ranker that says who is present in a scene."""

import numpy as np

from emplot.language.clause import clauses_of
from emplot.model.text import Span, index_at
from emplot.narrative.cast import find_cast
from emplot.narrative.narration import find_narration
from emplot.narrative.presence.features import presence_candidates
from emplot.narrative.scenes import find_scene_starts
from evaluation.datasets.books import NOBODY, Book
from training.cast.identities import identify_clusters
from training.ranker import Examples


def presence_examples(book: Book) -> list[Examples]:
    """For each labelled point, whether each character of its scene is there."""
    if not book.labels.present:
        return []
    document = book.document
    cast, clauses = find_cast(book.text, document), clauses_of(book.parse)
    starts = find_scene_starts(book.text, book.parse, book.encoding, clauses, cast.dialogue, tellings=cast.tellings)
    scenes = list(map(Span, starts, [*starts[1:], len(book.text.content)]))
    narration = find_narration(book.parse, clauses, cast, book.speech)
    candidates = presence_candidates(scenes, book.text, narration, cast, document.probes)
    character_at = {mention.start: mention.character for mention in cast.mentions}
    characters = [character_at.get(book.parse.tokens[phrase.first].start) for phrase in document.phrases]
    person_of = identify_clusters(book, document.phrases, characters)
    people = np.array([person_of.get(character.id, "") for character in cast.characters], object)[candidates.options]
    examples = []
    for offset, present in book.labels.present:
        rows = (candidates.asked // len(cast.characters) == index_at(offset, scenes)) & ~np.isin(people, ("", NOBODY))
        if present and rows.any():
            examples.append(Examples.of(candidates, np.isin(people, present), rows))
    return examples
