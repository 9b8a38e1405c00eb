"""The choices that come up about who is in a scene."""

import numpy as np

from emplot.language.clause import clauses_of
from emplot.model.text import Span, place_of
from emplot.narrative.cast import find_cast
from emplot.narrative.mentions import Document
from emplot.narrative.narration import narration_of
from emplot.narrative.presence.features import presence_choices
from emplot.narrative.scenes import find_scene_starts
from evaluation.datasets.books import NOBODY, Book
from training.cast.identities import identities
from training.ranker import Examples


def presence_examples(book: Book, document: Document) -> list[Examples]:
    """Each labelled point asks about its scene."""
    if not book.labels.present:
        return []
    cast, clauses = find_cast(book.text, document), clauses_of(book.parse)
    starts = find_scene_starts(book.text, book.parse, book.encoding, clauses, cast.dialogue, tellings=cast.tellings)
    scenes = list(map(Span, starts, [*starts[1:], len(book.text.content)]))
    choices = presence_choices(
        scenes, book.text, narration_of(book.parse, clauses, cast, book.speech), cast, document.probes
    )
    meant = {mention.start: mention.character for mention in cast.mentions}
    who = identities(book, document.phrases, [meant.get(book.parse.tokens[x.first].start) for x in document.phrases])
    people = np.array([who.get(character.id, "") for character in cast.characters], object)[choices.options]
    examples = []
    for offset, present in book.labels.present:
        own = (choices.asked // len(cast.characters) == place_of(offset, scenes)) & ~np.isin(people, ("", NOBODY))
        if present and own.any():
            examples.append(Examples.of(choices, np.isin(people, present), own))
    return examples
