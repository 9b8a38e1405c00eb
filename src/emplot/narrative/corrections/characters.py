"""Applying what a reader says of characters in the whole book: names, aliases, genders, merges and the narrator."""

import logging
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import replace

from emplot.model.story import Character
from emplot.model.text import Span
from emplot.narrative.cast.characters import slug, unique_id
from emplot.narrative.corrections.draft import CastDraft
from emplot.narrative.corrections.entries import CharacterEntry, Corrections
from emplot.narrative.corrections.matching import CharacterChange, change_of, character_of, names_of, own_names

_log = logging.getLogger(__name__)


def correct_characters(draft: CastDraft, corrections: Corrections, *, narrator_given: bool) -> dict[str, str]:
    """Apply the characters' tables, and return this run's id for each id of the file.

    A narrator who is given as a setting outranks the file's.
    """
    found = list(draft.characters.values())
    meant = {entry.id: character_of(entry, found) for entry in (*corrections.untouched, *corrections.entries)}
    if narrator_given:
        meant |= {entry.id: None for entry in corrections.entries if _removes_narrator(entry, meant[entry.id])}
    ids = {key: character.id for key, character in meant.items() if character}
    changes = {entry.id: change_of(entry, meant[entry.id]) for entry in corrections.entries}
    heirs: dict[str, Counter[str]] = {character.id: Counter() for character in found}
    for entry in corrections.entries:
        character, change = meant[entry.id], changes[entry.id]
        if character is None:
            is_wanted = not entry.checksum or change.added or (change.narrator and not narrator_given)
            if is_wanted and not entry.drop:
                ids[entry.id] = _add_character(draft, entry, [entry.name or entry.id, *(entry.aliases or ())], heirs)
        elif _is_removed(entry) and _is_shared(character, meant, corrections):
            # This run has joined the entry with another, so the reader's word holds only for the entry's own names.
            if ids.get(entry.same_as or "") != character.id:
                ids[entry.id] = _add_character(draft, entry, own_names(entry, character), heirs)
        else:
            for words in change.added:
                _claim_name(draft, character.id, words, heirs)
    for key, change in ((key, change) for key, change in changes.items() if key in ids):
        # A name that was given after the file was written is the newer word.
        is_named_anew = narrator_given and draft.characters[ids[key]].narrator and ids[key] != key
        _apply_change(draft, ids[key], replace(change, name=None) if is_named_anew else change)
    if not narrator_given:
        claims = {ids[key]: x.narrator for key, x in changes.items() if key in ids and x.narrator is not None}
        set_narrator(draft, claims)
    dropped = {ids[entry.id] for entry in corrections.entries if entry.drop and entry.id in ids}
    # Whoever is said to be another has no heir: that one would be merged in its place.
    merged = {ids.get(entry.id) for entry in corrections.entries if entry.same_as}
    _merge_into_heirs(draft, {key: taken for key, taken in heirs.items() if key not in merged}, dropped)
    _merge_same_as(draft, corrections, ids)
    for key in sorted(dropped & draft.characters.keys()):
        draft.merge(key, None)
    return ids


def find_character(draft: CastDraft, wanted: str, ids: Mapping[str, str]) -> str | None:
    """The id of whoever a reader means by an id of the file, an id of this run, a name or an alias."""
    if (key := draft.current_id(ids.get(wanted, wanted))) in draft.characters:
        return key
    named = [x.id for x in draft.characters.values() if _is_same_name(wanted, x.name)]
    called = [x.id for x in draft.characters.values() if any(_is_same_name(wanted, alias) for alias in x.aliases)]
    return next(iter(named or called), None)


def _is_same_name(wanted: str, name: str) -> bool:
    has_slug = slug(name) != slug("")  # All names without Latin letters share one.
    return wanted.casefold() == name.casefold() or (has_slug and slug(wanted) == slug(name))


def _is_removed(entry: CharacterEntry) -> bool:
    return entry.drop or entry.same_as is not None


def _removes_narrator(entry: CharacterEntry, character: Character | None) -> bool:
    """Whether the entry would drop or merge this run's narrator, though it has none of that one's names."""
    if character is None or not character.narrator or not _is_removed(entry):
        return False
    return entry.checksum is not None and not own_names(entry, character)


def _is_shared(character: Character, meant: Mapping[str, Character | None], corrections: Corrections) -> bool:
    """Whether an entry that is to stay means the character too."""
    staying = (entry for entry in (*corrections.untouched, *corrections.entries) if not _is_removed(entry))
    return any(meant[entry.id] == character for entry in staying)


def _add_character(draft: CastDraft, entry: CharacterEntry, names: list[str], heirs: Mapping[str, Counter[str]]) -> str:
    key = entry.id if entry.id not in draft.characters else unique_id(entry.id, draft.characters)
    draft.characters[key] = Character(key, names[0] if names else entry.id)
    for words in names:
        _claim_name(draft, key, words, heirs)
    phrases = (draft.phrase_at(mention) for mention in draft.mentions_of(key))
    gender = next((phrase.gender for phrase in phrases if phrase and phrase.gender), None)
    draft.characters[key] = replace(draft.characters[key], gender=gender)
    return key


def _claim_name(draft: CastDraft, key: str, words: str, heirs: Mapping[str, Counter[str]]) -> None:
    """Give the character every use of the words."""
    for use in draft.uses_of(words):
        if use.character != key:
            heirs.get(use.character, Counter())[key] += 1
            draft.assign(use, key)
            draft.changed_mentions.append(use)
    for other in draft.characters.values():
        aliases = [alias for alias in other.aliases if alias.casefold() != words.casefold()]
        if other.id == key and words != other.name:
            aliases.append(words)
        draft.characters[other.id] = replace(other, aliases=tuple(aliases))


def _apply_change(draft: CastDraft, key: str, change: CharacterChange) -> None:
    """Set the name, aliases and gender. A new name is only a label, so no mention moves for it."""
    character = draft.characters[key]
    for use in (x for words in change.removed for x in draft.uses_of(words) if x.character == key):
        draft.assign(use, None)
    own = draft.mentions_of(key)
    name = change.name or character.name
    former = [character.name] if any(x.kind != "pronoun" for x in own) else []
    aliases = tuple(x for x in dict.fromkeys([*former, *character.aliases]) if x != name and x not in change.removed)
    stated = change.gender or character.gender
    gender = None if stated == "unknown" else stated
    if gender not in (None, character.gender):
        draft.changed_mentions += [Span(x.start, x.end) for x in own]
    draft.characters[key] = replace(character, name=name, aliases=aliases, gender=gender)


def set_narrator(draft: CastDraft, claims: Mapping[str, bool]) -> None:
    """Hand the main teller's parts to whoever is said to narrate, or to nobody if that teller is said not to."""
    former = next((character.id for character in draft.characters.values() if character.narrator), None)
    chosen = next((key for key, claim in claims.items() if claim and key != former), None)
    if chosen is None and (former is None or claims.get(former) is not False):
        return
    draft.mark_narrator(chosen)
    if chosen and any(telling.level == 1 and telling.teller == chosen for telling in draft.tellings):
        return
    if chosen and former and not _is_named(draft, former):
        draft.merge(former, chosen)
        return
    for telling in [x for x in draft.tellings if x.level == 1 and x.teller == former]:
        draft.set_teller(telling, chosen)


def _merge_into_heirs(draft: CastDraft, heirs: Mapping[str, Counter[str]], dropped: Set[str]) -> None:
    """Merge whoever lost names to others, and is dropped or has none left, into the one who took most."""
    for key, taken in heirs.items():
        if not taken or key not in draft.characters:
            continue
        heir = draft.current_id(taken.most_common(1)[0][0])
        if heir is None or heir == key:
            continue
        character = draft.characters[key]
        if key in dropped or _has_lost_all_names(draft, character):
            draft.merge(key, heir)
        elif character.aliases and character.name in names_of(draft.characters[heir]):  # Two must not show one name.
            draft.characters[key] = replace(character, name=character.aliases[0], aliases=character.aliases[1:])


def _has_lost_all_names(draft: CastDraft, character: Character) -> bool:
    if character.narrator or _is_named(draft, character.id):
        return False
    return all(use.character != character.id for use in draft.uses_of(character.name))


def _is_named(draft: CastDraft, key: str) -> bool:
    return any(mention.kind == "name" for mention in draft.mentions_of(key))


def _merge_same_as(draft: CastDraft, corrections: Corrections, ids: Mapping[str, str]) -> None:
    for entry in corrections.entries:
        key = draft.current_id(ids.get(entry.id))
        if key and entry.same_as:
            target = find_character(draft, entry.same_as, ids)
            if target is None:
                _log.warning("%s: there is no character %r, so nothing was merged.", entry.where, entry.same_as)
            elif target != key:
                draft.merge(key, target)
        elif entry.id not in ids and not entry.drop:
            _log.warning("%s: this text has no [%s], so that correction is not used.", entry.where, entry.id)
