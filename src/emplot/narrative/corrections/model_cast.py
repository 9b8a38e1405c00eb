"""Applying what a language model says of the cast. It outranks emplot's own findings, and a reader outranks it.

The model says who the people are, what each passage calls them, who tells and who is there. emplot's own stages
then supply what it was not asked for: the pronouns and the speakers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from emplot.language.parse import Parse
from emplot.model.story import Character, Mention, Telling, direct_speech, teller_at
from emplot.model.text import Span, place_of, within
from emplot.narrative.cast.assembly import renamed
from emplot.narrative.cast.roster import free_id
from emplot.narrative.corrections.characters import find_character, set_narrator
from emplot.narrative.corrections.consequences import reattribute_speakers, reread_pronouns
from emplot.narrative.corrections.draft import Draft
from emplot.narrative.mentions import Document
from emplot.narrative.story import Cast

LEAST_KNOWN = 0.5  # Of the names that emplot finds. A model that knows fewer has not read the book.


@dataclass(frozen=True, slots=True)
class Naming(Span):
    """In this passage the words mean that character."""

    words: str
    character: str


@dataclass(frozen=True, slots=True)
class Staging(Span):
    """A scene, and who is there."""

    present: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ModelCast:
    """`passages` are those that the model has read. In the rest of the book emplot's own findings stand."""

    characters: tuple[Character, ...]
    namings: tuple[Naming, ...]
    tellings: tuple[Telling, ...]
    scenes: tuple[Staging, ...]
    passages: tuple[Span, ...]


def with_model_cast(
    own: Cast, said: ModelCast, parse: Parse, document: Callable[[], Document], narrator: str | None
) -> Cast | None:
    """The cast as the model has it, or None if it knows too few of the book's names. A user names the `narrator`."""
    named = _named(parse, document(), said.namings)
    names = [x for x in own.mentions if x.kind == "name" and place_of(x.start, said.passages) is not None]
    if not said.characters or sum(place_of(x.end - 1, named) is not None for x in names) < LEAST_KNOWN * len(names):
        return None
    ids = _counterparts(own, said, named, parse, document())
    characters = {x.id: x for x in said.characters}
    for character in own.characters:
        if character.id not in ids and _is_beyond_the_model(character.id, own, said):
            ids[character.id] = key = free_id(character.id, characters)
            characters[key] = replace(character, id=key)
    draft = Draft(renamed(replace(own, characters=tuple(characters.values())), ids), parse, document)
    before = dict(draft.mentions)
    for mention in named:
        known = draft.mentions.get(mention.start)
        if known is None or known.character != mention.character:
            draft.shaken.append(known or mention)
        draft.assign(mention, mention.character)
    reread_pronouns(draft)
    if said.tellings:
        draft.retell(_tellings(said, draft.tellings))
    reattribute_speakers(draft, before)
    draft.mark_narrator(_main_teller(draft.tellings))
    _describe(draft, said)
    if narrator:
        _name_narrator(draft, narrator)
    return draft.cast()


def successors(before: Cast, after: Cast) -> dict[str, str]:
    """The id that each character has after a reader's corrections. One who was dropped has none."""
    now, heirs = {x.start: x.character for x in after.mentions}, defaultdict[str, Counter[str]](Counter)
    for mention in before.mentions:
        if mention.start in now:
            heirs[mention.character][now[mention.start]] += 1
    kept = {x.id for x in before.characters} & {x.id for x in after.characters}
    return {key: taken.most_common(1)[0][0] for key, taken in heirs.items()} | {key: key for key in kept}


def _named(parse: Parse, document: Document, namings: Sequence[Naming]) -> list[Mention]:
    """Every use of a naming's words in its passage. The longest form wins, and one that two people share means neither.

    A use that is part of a longer name, as "Bennet" is of "Mrs. Bennet", counts only if no title changes its gender.
    """
    meant: dict[Span, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for naming in namings:
        meant[Span(naming.start, naming.end)][_plain(naming.words)].add(naming.character)
    phrases = [(parse.span(range(x.first, x.stop)), x) for x in document.phrases if x.kind != "pronoun"]
    spans, found = [span for span, _ in phrases], dict[int, Mention]()
    for passage, forms in meant.items():
        uses = [
            (use, forms[words]) for use, words in _uses(parse.content, passage, sorted(forms, key=len, reverse=True))
        ]
        for use, who in uses:
            row = place_of(use.end - 1, spans)
            span, phrase = phrases[row] if row is not None else (use, None)
            is_whole = phrase is None or (use.start <= span.start or not phrase.titles) or phrase.kind != "name"
            is_name = phrase.kind == "name" if phrase else parse.content[use.start].isupper()
            if len(who) == 1 and is_whole and (phrase or _is_person_like(parse, use)):
                found[span.start] = Mention(span.start, span.end, min(who), "name" if is_name else "description")
        for span, phrase in ((x, phrases[place_of(x.start, spans) or 0][1]) for x in within(passage, spans)):
            if len(who := forms.get(_plain(phrase.form), set())) == 1 and span.start not in found:
                found[span.start] = Mention(span.start, span.end, min(who), phrase.kind)
    return sorted(found.values(), key=lambda mention: mention.start)


def _plain(words: str) -> str:
    return " ".join(words.casefold().replace("’", "'").split())


def _uses(content: str, passage: Span, forms: Sequence[str]) -> Iterator[tuple[Span, str]]:
    def pattern(form: str) -> str:
        return r"\s+".join(re.escape(word).replace("'", "['’]").replace("ss", "(?:ss|ß)") for word in form.split())

    search = re.compile(rf"(?<![^\W_])(?:{'|'.join(f'({pattern(x)})' for x in forms)})(?![^\W_])", re.IGNORECASE)
    for match in search.finditer(content, passage.start, passage.end):
        yield Span(*match.span()), forms[(match.lastindex or 1) - 1]


def _is_person_like(parse: Parse, use: Span) -> bool:
    """Of words in which emplot saw nobody: not "will" for Will, and no pronoun."""
    tokens = [parse.tokens[i] for i in parse.covering(use)]
    return any(token.pos in ("NOUN", "PROPN") for token in tokens) and (len(tokens) > 1 or tokens[0].text[0].isupper())


def _counterparts(
    own: Cast, said: ModelCast, named: Sequence[Mention], parse: Parse, document: Document
) -> dict[str, str]:
    """For each of emplot's characters, the model's that has most of its names, descriptions and narrated "I"."""
    votes, spoken = defaultdict[str, Counter[str]](Counter), direct_speech(own.dialogue)
    first_person = {parse.tokens[phrase.first].start for phrase in document.phrases if phrase.person == 1}
    for mention in own.mentions:
        if mention.kind != "pronoun":
            row = place_of(mention.end - 1, named)
            key = None if row is None else named[row].character
        else:
            is_narrated = mention.start in first_person and place_of(mention.start, spoken) is None
            key = teller_at(mention.start, said.tellings) if is_narrated else None
        if key:
            votes[mention.character][key] += 1
    return {key: taken.most_common(1)[0][0] for key, taken in votes.items()}


def _is_beyond_the_model(key: str, own: Cast, said: ModelCast) -> bool:
    """Whether someone is mentioned where the model has not read, or only as the "you" of the narration."""
    mentions = [mention for mention in own.mentions if mention.character == key]
    return any(place_of(x.start, said.passages) is None for x in mentions) or all(x.kind == "pronoun" for x in mentions)


def _tellings(said: ModelCast, own: Sequence[Telling]) -> list[Telling]:
    def is_unread(telling: Telling) -> bool:
        return not any(x.start < telling.end and telling.start < x.end for x in (*said.passages, *inner))

    inner = [telling for telling in said.tellings if telling.level > 1]
    return [*said.tellings, *(telling for telling in own if telling.level == 2 and is_unread(telling))]


def _main_teller(tellings: Sequence[Telling]) -> str | None:
    shares = Counter[str | None]()
    for telling in tellings:
        shares[telling.teller] += (telling.end - telling.start) * (telling.level == 1)
    return max(shares, key=lambda key: shares[key], default=None)


def _describe(draft: Draft, said: ModelCast) -> None:
    """Give each character the forms that mean nobody else as aliases, and take out whoever has no part in the text."""
    owners: dict[str, set[str]] = defaultdict(set)
    for naming in said.namings:
        owners[_plain(naming.words)].add(naming.character)
    used = {x.character for x in draft.mentions.values()} | {x.teller for x in draft.tellings}
    used |= {x.speaker for x in draft.speech} | {key for scene in said.scenes for key in scene.present}
    for key, character in list(draft.characters.items()):
        forms = {_plain(x.words): x.words for x in said.namings if owners[_plain(x.words)] == {key}}
        aliases = [words for plain, words in forms.items() if plain != _plain(character.name)]
        draft.characters[key] = replace(character, aliases=(*character.aliases, *aliases))
        if key not in used:
            draft.merge(key, None)


def _name_narrator(draft: Draft, name: str) -> None:
    """The name goes to the model's narrator, unless the model knows someone by it."""
    main = next((character.id for character in draft.characters.values() if character.narrator), None)
    key = find_character(draft, name, {}) or main or free_id(name, draft.characters)
    character = draft.characters.setdefault(key, Character(key, name))
    is_named = any(mention.kind == "name" for mention in draft.mentions_of(key))
    aliases = [alias for alias in (*[character.name] * is_named, *character.aliases) if alias != name]
    draft.characters[key] = replace(character, name=name, aliases=tuple(aliases))
    set_narrator(draft, {key: True})
