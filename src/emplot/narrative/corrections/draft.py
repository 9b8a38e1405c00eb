"""A mutable cast, with the operations that corrections are made of."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Parse
from emplot.model.story import Mention, Speech, Telling, direct_speech, teller_at
from emplot.model.text import Span, index_at, within
from emplot.narrative.cast.assembly import replace_ids, sort_by_mentions
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.story import Cast

_LONGEST_MENTION = 120  # Characters.
_LONGEST_INTERRUPTION = 400  # Characters. Longer speech in a quoted tale is its teller's.
_QUOTED_SHARE = 0.7  # Of a tale that is told in quotation marks, and not merely rich in dialogue.


class CastDraft:
    """A cast while corrections are applied to it. `mentions` are keyed by their start.

    `document` is called only by a correction that needs it, as it takes time. After the `changed_mentions`, pronouns
    have to be resolved again. `vouched` are the mentions, speeches and tellings whose person a reader has named.
    """

    def __init__(self, cast: Cast, parse: Parse, document: Callable[[], Document]) -> None:
        self.parse, self.document = parse, document
        self.characters = {character.id: character for character in cast.characters}
        self.mentions = {mention.start: mention for mention in cast.mentions}
        self.speech, self.dialogue, self.tellings = list(cast.speech), list(cast.dialogue), list(cast.tellings)
        self.changed_mentions: list[Span] = []
        self.vouched: list[Span] = []
        self._merged_into: dict[str, str | None] = {}

    def cast(self) -> Cast:
        """The frozen cast as it stands."""
        mentions = tuple(sorted(self.mentions.values(), key=lambda mention: mention.start))
        return Cast(
            sort_by_mentions(self.characters.values(), mentions),
            mentions,
            tuple(self.speech),
            tuple(self.dialogue),
            tuple(self.tellings),
        )

    def current_id(self, key: str | None) -> str | None:
        """The id that a character has after the merges so far, or None if it was dropped."""
        while key in self._merged_into:
            key = self._merged_into[key]
        return key

    def mentions_of(self, key: str) -> list[Mention]:
        return [mention for mention in self.mentions.values() if mention.character == key]

    def mark_narrator(self, narrator: str | None) -> None:
        for key, character in self.characters.items():
            self.characters[key] = replace(character, narrator=key == narrator)

    def merge(self, key: str, into: str | None) -> None:
        """Give all that is one character's to another, or to nobody."""
        source = self.characters.pop(key)
        self._merged_into[key] = into
        if into:
            target = self.characters[into]
            former = [source.name] if any(x.kind != "pronoun" for x in self.mentions_of(key)) else []
            names = dict.fromkeys([*target.aliases, *former, *source.aliases])
            self.characters[into] = replace(
                target,
                aliases=tuple(name for name in names if name != target.name),
                gender=target.gender or source.gender,
                narrator=target.narrator or source.narrator,
            )
        ids = {x: x for x in self.characters} | ({key: into} if into else {})
        # A novel has tens of thousands of mentions, so only those that move are made anew.
        moved = tuple(x for x in self.mentions.values() if x.character not in self.characters)
        cast = replace_ids(Cast((), moved, tuple(self.speech), tuple(self.dialogue), tuple(self.tellings)), ids)
        for mention in moved:
            del self.mentions[mention.start]
        self.mentions = dict(sorted([*self.mentions.items(), *((x.start, x) for x in cast.mentions)]))
        self.speech, self.dialogue, self.tellings = list(cast.speech), list(cast.dialogue), list(cast.tellings)

    def phrase_at(self, span: Span) -> MentionCandidate | None:
        document, tokens = self.document(), self.parse.covering(span)
        row = int(document.mentions.at[tokens[-1]]) if tokens else NONE
        return None if row == NONE else document.phrases[row]

    def span_of(self, phrase: MentionCandidate) -> Span:
        return self.parse.span(range(phrase.first, phrase.stop))

    def assign(self, mention: Mention, character: str | None) -> None:
        """Say for certain whom the mention means. Mentions that overlap it are removed."""
        for start in range(max(mention.start - _LONGEST_MENTION, 0), mention.end):
            if start in self.mentions and self.mentions[start].end > mention.start:
                del self.mentions[start]
        if character:
            self.mentions[mention.start] = replace(mention, character=character, certainty=None)

    def uses_of(self, words: str) -> list[Mention]:
        """Every name or description in those words, also where emplot saw nobody. Each has its character, or ""."""
        wanted, found = " ".join(words.casefold().split()), {}
        for phrase in self.document().phrases:
            if phrase.kind != "pronoun" and wanted in (phrase.form.casefold(), *self._spellings(phrase)):
                span = self.span_of(phrase)
                known = self.mentions.get(span.start)
                found[span.start] = Mention(span.start, span.end, known.character if known else "", phrase.kind)
        taken = sorted([*found.values(), *self.mentions.values()], key=lambda mention: mention.start)
        rest = r"\s+".join(re.escape(word).replace("'", "['’]") for word in words[1:].split(" "))
        for match in re.finditer(rf"(?<!\w)(?i:{re.escape(words[0])}){rest}(?!\w)", self.parse.content):
            known = self.mentions.get(match.start())
            is_common_word = words[0].isupper() and match[0][0].islower()
            if known and known.end == match.end() and known.kind != "pronoun":
                found.setdefault(known.start, known)
            elif not is_common_word and all(index_at(x, taken) is None for x in range(*match.span())):
                found[match.start()] = Mention(*match.span(), "")
        return list(found.values())

    def _spellings(self, phrase: MentionCandidate) -> Iterator[str]:
        """The phrase as it is spelled, without and with the owner before it: "father", "her father"."""
        firsts = [phrase.first, phrase.first - 1] if phrase.owner == phrase.first - 1 else [phrase.first]
        for first in firsts:
            span = self.parse.span(range(first, phrase.stop))
            yield " ".join(self.parse.content[span.start : span.end].casefold().split())

    def set_speaker(self, spans: Iterable[Span], speaker: str | None, certainty: float | None = None) -> None:
        """Set the speaker of the direct speech at those spans, and with it the "I" and "you" in that speech."""
        bounds = {(span.start, span.end) for span in spans}

        def is_meant(speech: Speech) -> bool:
            return speech.kind == "direct" and (speech.start, speech.end) in bounds

        self.speech = [_with_speaker(x, speaker, certainty) if is_meant(x) else x for x in self.speech]
        self.dialogue = [_with_speaker(x, speaker, certainty) if is_meant(x) else x for x in self.dialogue]
        for speech in filter(is_meant, self.dialogue):
            quoted = [x for x in within(speech, self.document().nested) if not is_meant(x)]
            for phrase in self._first_and_second_person(speech):
                if index_at(self.span_of(phrase).start, quoted) is not None:
                    continue
                if phrase.person == 1:
                    self._set_pronoun(phrase, speaker, certainty)
                else:
                    self._set_pronoun(phrase, speech.addressee, speech.addressee_certainty)

    def set_teller(self, telling: Telling, teller: str | None) -> None:
        """Set the teller of a telling, which is added if it is new, and with it the "I" in its narration."""
        others = [x for x in self.tellings if x != telling]
        self.tellings = sorted([*others, replace(telling, teller=teller)], key=lambda x: (x.start, x.level))
        inner = [x for x in others if x.level > telling.level and _contains(telling, x.start)]
        spoken = direct_speech(self.dialogue)

        def is_narration(offset: int) -> bool:
            is_inner = any(_contains(x, offset) for x in inner)
            return _contains(telling, offset) and not is_inner and index_at(offset, spoken) is None

        # A short quoted tale is narration, but also the speech of its teller.
        pieces = [x for x in self.speech if x.kind == "direct" and is_narration(x.start)]
        self.set_speaker(pieces, teller)
        for phrase in self._first_and_second_person(telling):
            start = self.span_of(phrase).start
            if phrase.person == 1 and is_narration(start) and not self._is_listener(start, telling, pieces):
                self._set_pronoun(phrase, teller, None)

    def make_narration(self, speech: Iterable[Speech]) -> None:
        """Make the pieces of a quoted tale narration, with the speech inside them as dialogue."""
        pieces = set(speech).intersection(self.dialogue)
        nested = [x for piece in pieces for x in within(piece, self.document().nested) if x.start > piece.start]
        outside = [x for x in self.dialogue if x not in pieces]
        self.dialogue = sorted([*outside, *nested], key=lambda x: (x.start, -x.end))

    def replace_tellings(self, tellings: Iterable[Telling]) -> None:
        """Replace all tellings, and with them every "I" of the narration."""
        self.tellings = sorted(tellings, key=lambda x: (x.start, x.level))
        marked, listening = direct_speech(self.document().speech), list[Telling]()
        for tale in (x for x in self.tellings if x.level == 2):
            quoted = [x for x in marked if tale.start <= (x.start + x.end) // 2 < tale.end]
            if sum(x.end - x.start for x in quoted) > _QUOTED_SHARE * (tale.end - tale.start):
                own = {(x.start, x.end) for x in quoted}
                pieces = [x for x in direct_speech(self.dialogue) if (x.start, x.end) in own]
                pieces = [x for x in pieces if x.speaker == tale.teller or x.end - x.start > _LONGEST_INTERRUPTION]
                self.set_speaker(pieces, tale.teller)
                self.make_narration(
                    x for x in self.dialogue if x.kind == "direct" and x.start in {y.start for y in pieces}
                )
                listening.append(tale)
        spoken, outermost = direct_speech(self.dialogue), [x for x in self.tellings if x.level == 1]
        for phrase in self._first_and_second_person(Span(0, len(self.parse.content))):
            start = self.span_of(phrase).start
            if phrase.person == 1 and index_at(start, spoken) is None:
                listens = index_at(start, listening) is not None and index_at(start, marked) is None
                self._set_pronoun(phrase, teller_at(start, outermost if listens else self.tellings), None)

    def remove_telling(self, telling: Telling) -> None:
        """Remove the telling. The "I" of its narration goes to the teller of the telling around it."""
        self.tellings.remove(telling)
        for phrase in self._first_and_second_person(telling):
            known = self.mentions.get(start := self.span_of(phrase).start)
            if phrase.person == 1 and not phrase.spoken and known and known.character == telling.teller:
                self._set_pronoun(phrase, teller_at(start, self.tellings), None)

    def _is_listener(self, offset: int, telling: Telling, pieces: Sequence[Speech]) -> bool:
        """Whether an "I" means the listener, as it does between the parts of a quoted tale."""
        if pieces and telling.level > 1:
            return index_at(offset, pieces) is None
        known = self.mentions.get(offset)
        if telling.level == 1 or telling.teller is None or known is None:
            return False
        return known.character != telling.teller

    def _first_and_second_person(self, span: Span) -> Iterator[MentionCandidate]:
        """Each "I" and "you" in the span."""
        document, tokens = self.document(), self.parse.covering(span)
        rows = range(*document.mentions.first.searchsorted((tokens.start, tokens.stop)).tolist())
        return (document.phrases[row] for row in rows if document.phrases[row].person != 3)

    def _set_pronoun(self, phrase: MentionCandidate, character: str | None, certainty: float | None) -> None:
        span = self.span_of(phrase)
        self.mentions.pop(span.start, None)
        if character:
            self.mentions[span.start] = Mention(span.start, span.end, character, "pronoun", certainty)


def _with_speaker(speech: Speech, speaker: str | None, certainty: float | None) -> Speech:
    addressee = speech.addressee
    if speaker and addressee == speaker:  # Whoever was taken for the listener was most likely talking to the other.
        addressee = speech.speaker
    addressee_certainty = speech.addressee_certainty if addressee else None
    return replace(
        speech,
        speaker=speaker,
        speaker_certainty=certainty,
        addressee=addressee,
        addressee_certainty=addressee_certainty,
    )


def _contains(span: Span, offset: int) -> bool:
    return span.start <= offset < span.end
