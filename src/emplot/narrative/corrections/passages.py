"""Applying what a reader says of single passages: who is meant, who speaks, who tells and who is there."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from emplot.model.story import Mention, MentionKind, Telling, direct_speech
from emplot.model.text import Span, overlap, place_of
from emplot.narrative.corrections.characters import find_character
from emplot.narrative.corrections.concordance import Concordance, QuotationMatch, concordance_of
from emplot.narrative.corrections.draft import CastDraft
from emplot.narrative.corrections.entries import NOBODY, PassageEntry
from emplot.narrative.presence import Presence
from emplot.narrative.speakers.turns import turns_of

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LocatedEntry:
    """A statement with its place in the text, and the id of everyone whom it names. NOBODY has None."""

    passage: PassageEntry
    anchor: QuotationMatch
    end: int | None
    ids: Mapping[str, str | None]


def locate_entries(
    draft: CastDraft, passages: Sequence[PassageEntry], ids: Mapping[str, str]
) -> Iterator[LocatedEntry]:
    """One that cannot be placed is passed over with a warning, since it may be meant for other chapters."""
    concordance = concordance_of(draft.parse.content) if passages else Concordance("")
    for passage in passages:
        anchors = concordance.find(passage.words)
        named = filter(None, (passage.mention, passage.speaker, passage.teller, *passage.present, *passage.absent))
        people = {who: None if who.casefold() == NOBODY else find_character(draft, who, ids) for who in named}
        unknown = [who for who, key in people.items() if key is None and who.casefold() != NOBODY]
        last_words = concordance.find(passage.until) if passage.until and anchors else []
        ends = [x.whole.end for x in last_words if x.whole.end >= anchors[0].whole.end]
        if not anchors:
            _skip(passage, f'"{passage.words[:60]}" is not in this text')
        elif len(anchors) > 1:
            _skip(passage, f'"{passage.words[:60]}" stands {len(anchors)} times in the text. Copy more words')
        elif passage.until and not ends:
            _skip(passage, f'"{passage.until[:60]}" does not come after its first words')
        elif unknown:
            _skip(passage, f"there is no character {unknown[0]!r}")
        else:
            yield LocatedEntry(passage, anchors[0], ends[0] if ends else None, people)


def correct_teller(draft: CastDraft, placed: LocatedEntry) -> None:
    """Of the innermost telling at the words; or, with `until`, of a telling with those first and last words."""
    start, teller = placed.anchor.whole.start, placed.ids[placed.passage.teller or ""]
    telling = _innermost(draft, start) if placed.end is None else _new_telling(draft, Span(start, placed.end), teller)
    draft.set_teller(telling, teller)
    draft.vouched.append(telling)
    if telling.level == 1:
        _keep_a_narrator(draft)


def _innermost(draft: CastDraft, offset: int) -> Telling:
    return max((x for x in draft.tellings if x.start <= offset < x.end), key=lambda telling: telling.level)


def _new_telling(draft: CastDraft, words: Span, teller: str | None) -> Telling:
    """Make room for a tale. One in quotation marks reaches to them, and gives way to the speech inside it."""
    direct = direct_speech(draft.speech)
    first, last = place_of(words.start, direct), place_of(words.end - 1, direct)
    span = Span(words.start if first is None else direct[first].start, words.end if last is None else direct[last].end)
    for rival in [x for x in draft.tellings if x.level > 1 and _rivals(x, span)]:
        draft.remove_telling(rival)
    if first is not None and last is not None:
        draft.narrate([x for x in direct[first : last + 1] if x.speaker in (direct[first].speaker, teller)])
    return Telling(span.start, span.end, _innermost(draft, span.start).level + 1)


def _keep_a_narrator(draft: CastDraft) -> None:
    """If the narrator is left with no part of the book's own narration, whoever has most of it takes over."""
    shares = Counter[str]()
    for telling in draft.tellings:
        if telling.level == 1 and telling.teller:
            shares[telling.teller] += telling.end - telling.start
    if not any(draft.characters[key].narrator for key in shares):
        draft.mark_narrator(max(shares, key=lambda key: shares[key], default=None))


def _rivals(telling: Telling, span: Span) -> bool:
    """Whether the two overlap, but for one that is a small part of the other."""
    shared = overlap(telling, span)
    lengths = sorted((telling.end - telling.start, span.end - span.start))
    return shared > 0 and (shared < lengths[0] or 2 * shared > lengths[1])


def correct_mention(draft: CastDraft, placed: LocatedEntry) -> None:
    """The words in brackets stand for the mention that they are part of, or else make a new one."""
    marked = placed.anchor.marked
    known = next((x for x in draft.mentions.values() if x.start <= marked.start and marked.end <= x.end), None)
    phrase = None if known else draft.phrase_at(marked)
    if phrase and (span := draft.span_of(phrase)).start <= marked.start:
        known = Mention(span.start, span.end, "", phrase.kind)
    kind: MentionKind = "name" if draft.parse.content[marked.start].isupper() else "description"
    mention = known or Mention(marked.start, marked.end, "", kind)
    draft.assign(mention, placed.ids[placed.passage.mention or ""])
    draft.vouched.append(mention)


def correct_speaker(draft: CastDraft, placed: LocatedEntry) -> None:
    """Of the whole turn that the words lie in, with its parts before and after a "she said"."""
    marked = placed.anchor.marked
    for speech in (draft.dialogue, draft.speech):  # What is said inside a quoted tale comes before the tale.
        direct = direct_speech(speech)
        for turn in turns_of(draft.parse, direct):
            pieces = [direct[place] for place in turn.places]
            if any(piece.start < marked.end and marked.start < piece.end for piece in pieces):
                draft.set_speaker(pieces, placed.ids[placed.passage.speaker or ""])
                draft.vouched += pieces
                return
    _skip(placed.passage, "emplot sees no direct speech in those words")


def stated_presence(placed: LocatedEntry) -> Iterator[Presence]:
    for names, there in ((placed.passage.present, True), (placed.passage.absent, False)):
        yield from (Presence(placed.anchor.marked.start, key, there) for name in names if (key := placed.ids[name]))


def _skip(passage: PassageEntry, cause: str) -> None:
    _log.warning("%s: this correction is not used: %s.", passage.where, cause)
