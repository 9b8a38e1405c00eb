"""Applying what a language model says of the cast. It outranks emplot's own findings, and a reader outranks it.

The model says who the people are, what each passage calls them, who tells and who is there. emplot's own stages
then supply what it was not asked for: the pronouns and the speakers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from emplot.language.parse import Parse
from emplot.model.story import Character, Mention, Telling, direct_speech, teller_at
from emplot.model.text import Span, index_at
from emplot.narrative.cast.assembly import replace_ids
from emplot.narrative.cast.characters import unique_id
from emplot.narrative.corrections.characters import find_character, set_narrator
from emplot.narrative.corrections.consequences import reattribute_speakers, resolve_pronouns_again
from emplot.narrative.corrections.draft import CastDraft
from emplot.narrative.corrections.named_mentions import NameInPassage, find_named_mentions
from emplot.narrative.mentions import Document
from emplot.narrative.story import Cast

LEAST_KNOWN = 0.5  # Of the names that emplot finds. A model that knows fewer has not read the book.
FEWEST_NAMES = 5  # With fewer, as in a fable, the descriptions count too.
FEWEST_USES = 3  # Of a description that is listed as an alias.


@dataclass(frozen=True, slots=True)
class ModelScene(Span):
    """A scene of the model's, with the ids of those present."""

    present: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ModelCast:
    """What a language model says of the cast.

    `passages` are those that it has read. In the rest of the book emplot's own findings stand.
    """

    characters: tuple[Character, ...]
    names: tuple[NameInPassage, ...]
    tellings: tuple[Telling, ...]
    scenes: tuple[ModelScene, ...]
    passages: tuple[Span, ...]


def with_model_cast(
    own: Cast, model_cast: ModelCast, parse: Parse, document: Callable[[], Document], narrator: str | None
) -> Cast | None:
    """The cast as the model has it, or None if it knows too few of the book's names. A user names the `narrator`."""
    named = find_named_mentions(parse, document(), model_cast.names)
    nominal = [x for x in own.mentions if x.kind != "pronoun" and index_at(x.start, model_cast.passages) is not None]
    names = [x for x in nominal if x.kind == "name"]
    names = names if len(names) >= FEWEST_NAMES else nominal
    known = sum(index_at(x.end - 1, named) is not None for x in names)
    if not model_cast.characters or known < LEAST_KNOWN * len(names):
        return None
    ids = _counterparts(own, model_cast, named, parse, document())
    characters = {x.id: x for x in model_cast.characters}
    for character in own.characters:
        if character.id not in ids and _is_unknown_to_model(character.id, own, model_cast):
            ids[character.id] = key = unique_id(character.id, characters)
            characters[key] = replace(character, id=key)
    draft = CastDraft(replace_ids(replace(own, characters=tuple(characters.values())), ids), parse, document)
    before = dict(draft.mentions)
    for mention in named:
        former = draft.mentions.get(mention.start)
        if former is None or former.character != mention.character:
            draft.changed_mentions.append(former or mention)
        draft.assign(mention, mention.character)
    resolve_pronouns_again(draft)
    if model_cast.tellings:
        draft.replace_tellings(_merged_tellings(model_cast, draft.tellings))
    reattribute_speakers(draft, before)
    _drop_absent_narrators(draft)
    draft.mark_narrator(_main_teller(draft.tellings))
    _add_aliases(draft, model_cast, named)
    if narrator:
        _name_narrator(draft, narrator)
    return draft.cast()


def successors(before: Cast, after: Cast) -> dict[str, str]:
    """The id that each character has after a reader's corrections. One who was dropped has none.

    Someone who is gone lives on in whoever has at least half of their mentions.
    """
    characters_at, heirs = {x.start: x.character for x in after.mentions}, defaultdict[str, Counter[str]](Counter)
    for mention in before.mentions:
        if mention.start in characters_at:
            heirs[mention.character][characters_at[mention.start]] += 1
    kept = {x.id for x in before.characters} & {x.id for x in after.characters}
    counts = Counter(mention.character for mention in before.mentions)
    merged = {key: taken.most_common(1)[0][0] for key, taken in heirs.items() if 2 * max(taken.values()) >= counts[key]}
    return merged | {key: key for key in kept}


def _counterparts(
    own: Cast, model_cast: ModelCast, named: Sequence[Mention], parse: Parse, document: Document
) -> dict[str, str]:
    """For each of emplot's characters, the model's that has most of its names, descriptions and narrated "I"."""
    votes, spoken = defaultdict[str, Counter[str]](Counter), direct_speech(own.dialogue)
    first_person = {parse.tokens[phrase.first].start for phrase in document.phrases if phrase.person == 1}
    for mention in own.mentions:
        if mention.kind != "pronoun":
            row = index_at(mention.end - 1, named)
            key = None if row is None else named[row].character
        else:
            is_narrated = mention.start in first_person and index_at(mention.start, spoken) is None
            key = teller_at(mention.start, model_cast.tellings) if is_narrated else None
        if key:
            votes[mention.character][key] += 1
    return {key: taken.most_common(1)[0][0] for key, taken in votes.items()}


def _is_unknown_to_model(key: str, own: Cast, model_cast: ModelCast) -> bool:
    """Whether someone is mentioned where the model has not read, or only as the "you" of the narration."""
    mentions = [mention for mention in own.mentions if mention.character == key]
    return any(index_at(x.start, model_cast.passages) is None for x in mentions) or all(
        x.kind == "pronoun" for x in mentions
    )


def _merged_tellings(model_cast: ModelCast, own: Sequence[Telling]) -> list[Telling]:
    """The model's tellings, and emplot's own tales in the passages that it has not read."""

    def is_unread(telling: Telling) -> bool:
        return not any(x.start < telling.end and telling.start < x.end for x in (*model_cast.passages, *inner))

    inner = [telling for telling in model_cast.tellings if telling.level > 1]
    return [*model_cast.tellings, *(telling for telling in own if telling.level == 2 and is_unread(telling))]


def _drop_absent_narrators(draft: CastDraft) -> None:
    """Drop a narrator who is never named and never says "I". A weak model lists "the narrator" or "none"."""
    mentioned = {mention.character for mention in draft.mentions.values()}
    for key in sorted({x.teller for x in draft.tellings if x.level == 1 and x.teller} - mentioned):
        draft.merge(key, None)


def _main_teller(tellings: Sequence[Telling]) -> str | None:
    shares = Counter[str | None]()
    for telling in tellings:
        shares[telling.teller] += (telling.end - telling.start) * (telling.level == 1)
    return max(shares, key=lambda key: shares[key], default=None)


def _add_aliases(draft: CastDraft, model_cast: ModelCast, named: Sequence[Mention]) -> None:
    """Give each character its aliases, and take out whoever has no part in the text.

    An alias means nobody else, and is a name or a description that recurs. To be present is part enough, if the
    book has the longest word of the name.
    """
    uses: dict[str, list[Mention]] = defaultdict(list)
    for mention in named:
        phrase = draft.phrase_at(mention)
        if phrase is None or phrase.determiner != "possessive":
            form = phrase.form if phrase else " ".join(draft.parse.content[mention.start : mention.end].split())
            uses[form].append(mention)
    aliases: dict[str, list[str]] = defaultdict(list)
    for form, own in sorted(uses.items(), key=lambda entry: (entry[1][0].kind != "name", -len(entry[1]))):
        if len({x.character for x in own}) == 1 and (own[0].kind == "name" or len(own) >= FEWEST_USES):
            aliases[own[0].character].append(form)
    used = {x.character for x in draft.mentions.values()} | {x.teller for x in draft.tellings}
    used |= {x.speaker for x in draft.speech}
    present, content = {key for scene in model_cast.scenes for key in scene.present}, draft.parse.content.casefold()
    for key, character in list(draft.characters.items()):
        new = [form for form in aliases[key] if form.casefold() != character.name.casefold()]
        draft.characters[key] = replace(character, aliases=(*character.aliases, *new))
        is_attested = max(character.name.casefold().split(), key=len, default="") in content
        if key not in used and not (key in present and is_attested):
            draft.merge(key, None)


def _name_narrator(draft: CastDraft, name: str) -> None:
    """Give the name to the model's narrator, or make the narrator whoever has it already."""
    main = next((character.id for character in draft.characters.values() if character.narrator), None)
    key = find_character(draft, name, {}) or main or unique_id(name, draft.characters)
    character = draft.characters.setdefault(key, Character(key, name))
    is_named = any(mention.kind == "name" for mention in draft.mentions_of(key))
    aliases = [alias for alias in (*[character.name] * is_named, *character.aliases) if alias != name]
    draft.characters[key] = replace(character, name=name, aliases=tuple(aliases))
    set_narrator(draft, {key: True})
