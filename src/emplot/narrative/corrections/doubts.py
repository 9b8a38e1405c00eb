"""Which doubts about a cast are still open after a reader's corrections, and under which ids."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from emplot.model.story import Doubt, Telling
from emplot.narrative.cast.names import genders_differ
from emplot.narrative.corrections.model_cast import successors
from emplot.narrative.story import Cast


def with_open_doubts(corrected: Cast, found: Cast) -> Cast:
    """The `corrected` cast with those doubts of the one that was `found` which no correction has settled."""
    new_ids, sizes = successors(found, corrected), Counter(mention.character for mention in found.mentions)
    # Who has been made one with a more prominent character is identified, and the other guesses at them have lapsed.
    largest = {new_ids[key]: key for key in sorted(new_ids, key=lambda key: sizes[key])}
    identified = new_ids.keys() - largest.values()
    characters = {character.id: character for character in corrected.characters}

    def is_open(doubt: Doubt) -> bool:
        character, other = (characters.get(new_ids.get(key or "", "")) for key in (doubt.character, doubt.other))
        if character is None:
            return False
        if doubt.kind == "alias":
            return doubt.alias in character.aliases
        if doubt.kind == "teller":
            return other != character and _has_same_teller(doubt, found, corrected, new_ids)
        smaller = min(doubt.character, doubt.other or "", key=lambda key: sizes[key])
        are_two = other is not None and other != character and not genders_differ(character.gender, other.gender)
        return are_two and smaller not in identified

    scored_doubts = (
        replace(x, doubt=replace(x.doubt, character=new_ids[x.doubt.character], other=new_ids.get(x.doubt.other or "")))
        for x in found.scored_doubts
        if is_open(x.doubt)
    )
    return replace(corrected, scored_doubts=tuple(scored_doubts))


def _has_same_teller(doubt: Doubt, found: Cast, corrected: Cast, new_ids: Mapping[str, str]) -> bool:
    """A teller whose bearer the doubt guesses at is settled by any merge or new name."""
    before, after = _telling_at(doubt.start, found), _telling_at(doubt.start, corrected)
    if before is None or after is None or replace(before, teller=new_ids.get(before.teller or "")) != after:
        return False
    if before.teller == doubt.character:
        return True
    names = [
        [x.name for x in cast.characters if x.id == telling.teller]
        for cast, telling in ((found, before), (corrected, after))
    ]
    return names[0] == names[1]


def _telling_at(start: int, cast: Cast) -> Telling | None:
    return max((x for x in cast.tellings if x.start == start), key=lambda telling: telling.level, default=None)
