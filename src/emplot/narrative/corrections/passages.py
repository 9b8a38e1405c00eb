"""Applying what a reader says of single passages: who is meant, who speaks, who tells and who is there."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from emplot.model.story import Mention, MentionKind, Telling, direct_speech
from emplot.model.text import Span, index_at, overlap
from emplot.narrative.corrections.characters import find_character
from emplot.narrative.corrections.concordance import Concordance, QuotationMatch, concordance_of
from emplot.narrative.corrections.draft import CastDraft
from emplot.narrative.corrections.entries import NOBODY, PassageEntry
from emplot.narrative.presence import Presence
from emplot.narrative.speakers.turns import turns_of

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LocatedEntry:
    """A `[[passage]]` entry with its match in the text, and the id of everyone whom it names. NOBODY has None.

    `end` is the offset at which its `until` ends.
    """

    entry: PassageEntry
    match: QuotationMatch
    end: int | None
    ids: Mapping[str, str | None]


def locate_entries(draft: CastDraft, entries: Sequence[PassageEntry], ids: Mapping[str, str]) -> Iterator[LocatedEntry]:
    """Find each entry in the text. One that is not found gets only a warning: it may be meant for other chapters."""
    concordance = concordance_of(draft.parse.content) if entries else Concordance("")
    for entry in entries:
        matches = concordance.find(entry.words)
        named = filter(None, (entry.mention, entry.speaker, entry.teller, *entry.present, *entry.absent))
        people = {who: None if who.casefold() == NOBODY else find_character(draft, who, ids) for who in named}
        unknown = [who for who, key in people.items() if key is None and who.casefold() != NOBODY]
        last_words = concordance.find(entry.until) if entry.until and matches else []
        ends = [x.whole.end for x in last_words if x.whole.end >= matches[0].whole.end]
        if not matches:
            _warn_unused(entry, f'"{entry.words[:60]}" is not in this text')
        elif len(matches) > 1:
            _warn_unused(entry, f'"{entry.words[:60]}" stands {len(matches)} times in the text. Copy more words')
        elif entry.until and not ends:
            _warn_unused(entry, f'"{entry.until[:60]}" does not come after its first words')
        elif unknown:
            _warn_unused(entry, f"there is no character {unknown[0]!r}")
        else:
            yield LocatedEntry(entry, matches[0], ends[0] if ends else None, people)


def correct_teller(draft: CastDraft, located: LocatedEntry) -> None:
    """Set the teller of the innermost telling at the words; with `until`, of a tale with those first and last words."""
    start, teller = located.match.whole.start, located.ids[located.entry.teller or ""]
    telling = _innermost(draft, start) if located.end is None else _new_telling(draft, Span(start, located.end), teller)
    draft.set_teller(telling, teller)
    draft.vouched.append(telling)
    if telling.level == 1:
        _keep_a_narrator(draft)


def _innermost(draft: CastDraft, offset: int) -> Telling:
    return max((x for x in draft.tellings if x.start <= offset < x.end), key=lambda telling: telling.level)


def _new_telling(draft: CastDraft, words: Span, teller: str | None) -> Telling:
    """Make room for a tale. One in quotation marks reaches to them, and gives way to the speech inside it."""
    direct = direct_speech(draft.speech)
    first, last = index_at(words.start, direct), index_at(words.end - 1, direct)
    span = Span(words.start if first is None else direct[first].start, words.end if last is None else direct[last].end)
    for other in [x for x in draft.tellings if x.level > 1 and _conflicts(x, span)]:
        draft.remove_telling(other)
    if first is not None and last is not None:
        draft.make_narration([x for x in direct[first : last + 1] if x.speaker in (direct[first].speaker, teller)])
    return Telling(span.start, span.end, _innermost(draft, span.start).level + 1)


def _keep_a_narrator(draft: CastDraft) -> None:
    """If the narrator is left with no part of the book's own narration, whoever has most of it takes over."""
    shares = Counter[str]()
    for telling in draft.tellings:
        if telling.level == 1 and telling.teller:
            shares[telling.teller] += telling.end - telling.start
    if not any(draft.characters[key].narrator for key in shares):
        draft.mark_narrator(max(shares, key=lambda key: shares[key], default=None))


def _conflicts(telling: Telling, span: Span) -> bool:
    """Whether the two overlap, but for one that is a small part of the other."""
    shared = overlap(telling, span)
    lengths = sorted((telling.end - telling.start, span.end - span.start))
    return shared > 0 and (shared < lengths[0] or 2 * shared > lengths[1])


def correct_mention(draft: CastDraft, located: LocatedEntry) -> None:
    """Set whom the words in brackets mean. They stand for the mention that they are part of, or else make a new one."""
    marked = located.match.marked
    known = next((x for x in draft.mentions.values() if x.start <= marked.start and marked.end <= x.end), None)
    phrase = None if known else draft.phrase_at(marked)
    if phrase and (span := draft.span_of(phrase)).start <= marked.start:
        known = Mention(span.start, span.end, "", phrase.kind)
    kind: MentionKind = "name" if draft.parse.content[marked.start].isupper() else "description"
    mention = known or Mention(marked.start, marked.end, "", kind)
    draft.assign(mention, located.ids[located.entry.mention or ""])
    draft.vouched.append(mention)


def correct_speaker(draft: CastDraft, located: LocatedEntry) -> None:
    """Set the speaker of the whole turn that the words lie in, with its parts before and after a "she said"."""
    marked = located.match.marked
    for speech in (draft.dialogue, draft.speech):  # What is said inside a quoted tale comes before the tale.
        direct = direct_speech(speech)
        for turn in turns_of(draft.parse, direct):
            pieces = [direct[index] for index in turn.indices]
            if any(piece.start < marked.end and marked.start < piece.end for piece in pieces):
                draft.set_speaker(pieces, located.ids[located.entry.speaker or ""])
                draft.vouched += pieces
                return
    _warn_unused(located.entry, "emplot sees no direct speech in those words")


def stated_presence(located: LocatedEntry) -> Iterator[Presence]:
    for names, there in ((located.entry.present, True), (located.entry.absent, False)):
        yield from (Presence(located.match.marked.start, key, there) for name in names if (key := located.ids[name]))


def _warn_unused(entry: PassageEntry, cause: str) -> None:
    _log.warning("%s: this correction is not used: %s.", entry.where, cause)
