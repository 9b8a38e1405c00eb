"""Applying a reader's corrections to the cast. Each touches only what it names, and what follows from it."""

import logging
from collections.abc import Callable

from emplot.language.parse import Parse
from emplot.model.text import Span
from emplot.narrative.corrections import passages
from emplot.narrative.corrections.characters import correct_characters
from emplot.narrative.corrections.consequences import reattribute_speakers, resolve_pronouns_again
from emplot.narrative.corrections.doubts import with_open_doubts
from emplot.narrative.corrections.draft import CastDraft
from emplot.narrative.corrections.entries import Corrections
from emplot.narrative.mentions import Document
from emplot.narrative.presence import Presence
from emplot.narrative.story import Cast

_log = logging.getLogger(__name__)


def apply_corrections(
    cast: Cast,
    corrections: Corrections,
    parse: Parse,
    document: Callable[[], Document],
    *,
    narrator_given: bool,
    own: bool = True,
) -> tuple[Cast, list[Presence], list[Span]]:
    """The corrected cast, the presence that the reader states, and the spans whose person they have named.

    Pronouns and speakers near a correction are resolved again only in emplot's `own` cast.
    """
    draft = CastDraft(cast, parse, document)
    before, only_present = dict(draft.mentions), _unused(draft)  # A language model may know of such people.
    ids = correct_characters(draft, corrections, narrator_given=narrator_given)
    located = list(passages.locate_entries(draft, corrections.passages, ids))
    if own:
        resolve_pronouns_again(draft)
    for entry in (x for x in located if x.entry.teller):
        passages.correct_teller(draft, entry)
    of_mentions = [x for x in located if x.entry.mention]
    for entry in of_mentions:
        passages.correct_mention(draft, entry)
    if own:
        reattribute_speakers(draft, before)
    for entry in (x for x in located if x.entry.speaker):
        passages.correct_speaker(draft, entry)
    for entry in of_mentions:  # A corrected "I" or "you" outranks what follows from its speaker.
        passages.correct_mention(draft, entry)
    presence = [stated for entry in located for stated in passages.stated_presence(entry)]
    _drop_unused(draft, corrections, ids, only_present | {stated.character for stated in presence if stated.there})
    return with_open_doubts(draft.cast(), cast), presence, draft.vouched


def _unused(draft: CastDraft) -> set[str]:
    """Whoever is not mentioned, and neither speaks nor tells."""
    unused = draft.characters.keys() - {mention.character for mention in draft.mentions.values()}
    return unused - {speech.speaker for speech in draft.speech} - {telling.teller for telling in draft.tellings}


def _drop_unused(draft: CastDraft, corrections: Corrections, ids: dict[str, str], present: set[str]) -> None:
    """Take out whoever is not mentioned, and neither speaks, tells nor is said to be there."""
    unused = _unused(draft) - present
    for entry in corrections.entries:
        if not entry.checksum and ids.get(entry.id) in unused:
            _log.warning("%s: the text has neither the name of [%s] nor an alias of it.", entry.where, entry.id)
    for key in sorted(unused):
        draft.merge(key, None)
