"""Applying a reader's corrections to the cast that was found."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from emplot.language.parse import Parse
from emplot.language.phrase import Phrase
from emplot.model.story import Character
from emplot.model.text import Span
from emplot.narrative.cast.file import Corrections, Entry
from emplot.narrative.cast.roster import Member

_log = logging.getLogger(__name__)


def corrected(
    parse: Parse, members: Sequence[Member], corrections: Corrections, phrases: Sequence[Phrase]
) -> tuple[list[Member], list[Phrase]]:
    """The corrected cast, and the names and descriptions after which the pronouns must be read again.

    `phrases` are all that the book has, whether or not they belong to a member.
    """
    cast = {x.character.id: Member(x.character, list(x.phrases)) for x in members}
    found = {key: member.character for key, member in cast.items()}
    heirs = {key: Counter[str]() for key in cast}
    shaken: list[Phrase] = []
    for entry in corrections.entries:
        member = cast.setdefault(entry.id, Member(Character(entry.id, entry.name or entry.id), []))
        before = found.get(entry.id)
        own = {words.casefold() for words in (before.name, *before.aliases)} if before else set()
        # A new name for a known character is only a label. It may well be a word that the book uses for another.
        for words in [*([] if before else [member.character.name]), *(entry.aliases or ())]:
            if words.casefold() not in own:
                shaken += _claim(parse, member, words, cast, phrases, heirs)
    for entry in corrections.entries:
        shaken += _set(cast[entry.id], entry, found.get(entry.id))
    gone = set(corrections.deleted) | {entry.id for entry in corrections.entries if entry.drop}
    merges = {entry.id: entry.same_as for entry in corrections.entries if entry.same_as}
    for key, taken in heirs.items():
        nameless = not any(x.kind == "name" or x.form == found[key].name for x in cast[key].phrases)
        if taken and (key in corrections.deleted or (nameless and not found[key].narrator)):
            merges.setdefault(key, taken.most_common(1)[0][0])
    _merge(cast, merges | _narrator(cast, found, corrections, phrases), corrections)
    for entry in corrections.entries:
        if entry.id in cast and not cast[entry.id].phrases and entry.id not in gone:
            _log.warning("%s: the text has neither the name of [%s] nor an alias of it.", entry.where, entry.id)
    kept = [member for key, member in cast.items() if member.phrases and key not in gone]
    for member in kept:
        member.phrases.sort(key=lambda phrase: phrase.first)
    return kept, shaken


def _claim(
    parse: Parse,
    member: Member,
    words: str,
    cast: dict[str, Member],
    phrases: Sequence[Phrase],
    heirs: dict[str, Counter[str]],
) -> list[Phrase]:
    """Give the member every use of the words, also where emplot saw nobody in them."""
    wanted = words.casefold()
    uses = [x for x in phrases if x.kind != "pronoun" and wanted in (x.form.casefold(), *_wordings(parse, x))]
    held = [x for other in cast.values() for x in other.phrases]
    uses += _unseen(parse, words, [*held, *uses])
    moved = set(uses)
    for key, other in cast.items():
        if other is not member:
            left = [phrase for phrase in other.phrases if phrase not in moved]
            if key in heirs and len(left) < len(other.phrases):
                heirs[key][member.character.id] += len(other.phrases) - len(left)
            other.phrases = left
            aliases = tuple(alias for alias in other.character.aliases if alias.casefold() != wanted)
            other.character = replace(other.character, aliases=aliases)
    member.phrases = list(dict.fromkeys(member.phrases + uses))
    return uses


def _wordings(parse: Parse, phrase: Phrase) -> Iterator[str]:
    span = parse.span(range(phrase.first, phrase.stop))
    yield " ".join(parse.content[span.start : span.end].casefold().split())
    if phrase.owner == phrase.first - 1:
        yield " ".join(parse.content[parse.tokens[phrase.owner].start : span.end].casefold().split())


def _unseen(parse: Parse, words: str, taken: Sequence[Phrase]) -> list[Phrase]:
    covered = {i for phrase in taken for i in range(phrase.first, phrase.stop)}
    rest = r"\s+".join(re.escape(word).replace("'", "['’]") for word in words[1:].split(" "))
    found = []
    for match in re.finditer(rf"(?<!\w)(?i:{re.escape(words[0])}){rest}(?!\w)", parse.content):
        tokens = parse.covering(Span(*match.span()))
        if tokens and covered.isdisjoint(tokens) and not (words[0].isupper() and match[0][0].islower()):
            head = next((i for i in reversed(tokens) if parse.tokens[i].head not in tokens), tokens[-1])
            found.append(Phrase(kind="name", first=tokens.start, stop=tokens.stop, head=head, form=words))
            covered.update(tokens)
    return found


def _set(member: Member, entry: Entry, before: Character | None) -> list[Phrase]:
    """Name, aliases and gender. Gives the phrases whose gender has changed."""
    character = member.character
    name, listed = entry.name or character.name, entry.aliases or ()
    removed = set(character.aliases) - {name, *listed} if entry.was_written and entry.aliases is not None else set()
    member.phrases = [phrase for phrase in member.phrases if phrase.kind == "pronoun" or phrase.form not in removed]
    former = [character.name] if any(phrase.form == character.name for phrase in member.phrases) else []
    aliases = tuple(x for x in dict.fromkeys([*former, *character.aliases, *listed]) if x != name and x not in removed)
    told = character.gender or next((phrase.gender for phrase in member.phrases if phrase.gender and not before), None)
    gender = told if entry.gender is None else None if entry.gender == "unknown" else entry.gender
    member.character = replace(character, name=name, aliases=aliases, gender=gender)
    return [phrase for phrase in member.phrases if phrase.person == 3] if gender not in (None, character.gender) else []


def _narrator(
    cast: dict[str, Member], found: dict[str, Character], corrections: Corrections, phrases: Sequence[Phrase]
) -> dict[str, str]:
    """Hand the narration's "I" to the one who is to have it. Gives a nameless narrator's merge into that one."""
    former = next((key for key, character in found.items() if character.narrator), None)
    chosen = next((entry.id for entry in corrections.entries if entry.narrator and entry.id != former), None)
    denied = any(
        entry.id == former and (entry.narrator is False or (entry.was_written and not entry.narrator))
        for entry in corrections.entries
    )
    if chosen is None and not denied:
        return {}
    own = [phrase for phrase in phrases if phrase.person == 1 and not phrase.spoken]
    for member in cast.values():
        member.phrases = [phrase for phrase in member.phrases if phrase.person != 1 or phrase.spoken]
        member.character = replace(member.character, narrator=member.character.id == chosen)
    if chosen is None:
        return {}
    cast[chosen].phrases += own
    nameless = former is not None and all(phrase.kind != "name" for phrase in cast[former].phrases)
    return {former: chosen} if former and nameless else {}


def _merge(cast: dict[str, Member], merges: dict[str, str], corrections: Corrections) -> None:
    places = {entry.id: entry.where for entry in corrections.entries}
    done: dict[str, str] = {}
    for key, wanted in merges.items():
        while wanted in done:
            wanted = done[wanted]
        named = (x for x in cast.values() if wanted.casefold() == x.character.name.casefold())
        target = cast.get(wanted) or next(named, None)
        if target is None:
            _log.warning("%s: there is no character %r, so nothing was merged.", places.get(key, key), wanted)
        elif target is not cast[key]:
            source, character = cast.pop(key), target.character
            used = {phrase.form for phrase in source.phrases}
            names = [*character.aliases, *({source.character.name} & used), *source.character.aliases]
            target.phrases += source.phrases
            target.character = replace(
                character,
                aliases=tuple(name for name in dict.fromkeys(names) if name != character.name),
                gender=character.gender or source.character.gender,
                narrator=character.narrator or source.character.narrator,
            )
            done[key] = character.id
