"""Every noun and name for a place in a book, whether or not anyone is there."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from emplot.language import Language
from emplot.language.parse import Parse, Token
from emplot.language.place_noun import PlaceKind, PlaceNoun
from emplot.model.text import index_at
from emplot.narrative.stage_cache import cached_stage_value
from emplot.narrative.story import Story
from emplot.storage.cache import code_fingerprint

LONGEST_NAME = 4  # Words.
# Of the uses of a bare name, the share after "in", "at" and the like. In the training novels people stay below it.
_LOCATED = 0.2
_OFTEN = 3  # Uses. Below it, a slip of the parser can pass for a habit of the book.
_FULLER_NAME = 0.2  # "Oakley Hall" names the place if the book has it this often for each bare "Oakley".


@dataclass(frozen=True, slots=True)
class PlaceMention:
    """A noun or a name for a place, in the tokens from `first` to `head`.

    All mentions of one noun, or of one named place, share a `key`. `word` is the noun's dictionary form or the name as
    written here, and `owner` a character's id.
    """

    first: int
    head: int
    key: str
    word: str
    kind: PlaceKind
    proper: bool
    genus: str = ""
    article: str = ""
    plural: bool = False
    owner: str | None = None


def find_place_mentions(story: Story) -> list[PlaceMention]:
    """The mentions in order. The forms of a name have one key: "Oakley", "Oakley Hall" and "the Hall"."""
    parse, grammar = story.parse, story.parse.language.places
    people = {i for x in story.mentions if x.kind == "name" for i in parse.covering(x)}
    found, bare_names = [], defaultdict(list)
    for token in (parse.tokens[i] for i in _candidates(story)):
        noun = grammar.noun_at(parse, token)
        name = grammar.name_at(parse, token, noun)
        if name and len(written := _written(parse, name).split()) <= LONGEST_NAME:
            word = " ".join(written)
            if not noun:
                bare_names[word].append(PlaceMention(name.start, token.i, name_key(word), word, "named", True))
            elif token.i not in people:
                kind = "dwelling" if noun.genus in place_words(parse.language, "named-house") else noun.kind
                found.append(PlaceMention(name.start, token.i, name_key(word), word, kind, True, noun.genus))
        elif noun and token.i not in people:
            found.append(_common(story, token, noun))
    people |= story.narration.referents.keys()
    found += [x for uses in bare_names.values() if _names_a_place(parse, uses, people) for x in uses]
    return _with_short_forms(parse, _with_seats(parse.language, sorted(found, key=lambda x: x.head)))


def _candidates(story: Story) -> list[int]:
    """The tokens at which a noun or a name for a place may end. No correction changes them, so they are cached."""
    parse, grammar = story.parse, story.parse.language.places

    def find() -> list[int]:
        words = (token for token in parse.tokens if token.text[0].isalpha())
        return [x.i for x in words if grammar.noun_at(parse, x) or grammar.name_at(parse, x, None)]

    code = code_fingerprint("world/places/*.py")
    return cached_stage_value("places", story.text, list[int], find, code)


def scenes_of(story: Story, mentions: Sequence[PlaceMention]) -> list[int]:
    """The index of each mention's scene."""
    return [index_at(story.parse.tokens[mention.head].start, story.scenes) or 0 for mention in mentions]


def preposition_of(parse: Parse, mention: PlaceMention) -> Token | None:
    """The preposition that governs the mention, or stands right before it."""
    above = parse.tokens[parse.tokens[mention.head].head]
    if above.pos == "ADP":
        return above
    before = parse.tokens[max(mention.first - 1, 0)]
    return before if before.pos == "ADP" else None


def place_words(language: Language, group: str) -> frozenset[str]:
    """One group of `world/place-words.txt`."""
    return language.words.group("world/place-words", group)


def _written(parse: Parse, tokens: range) -> str:
    span = parse.span(tokens)
    return parse.content[span.start : span.end].replace("_", "")


def name_key(name: str) -> str:
    """The key of a named place. It has a capital, so that it is never a noun's key."""
    return name.replace("-", " ").replace("’", "'").title()


def _common(story: Story, head: Token, noun: PlaceNoun) -> PlaceMention:
    possessor = story.parse.language.places.possessor(story.parse, head)
    owner = story.narration.referents.get(possessor.i) if possessor else None
    return PlaceMention(
        noun.first, head.i, noun.key, noun.word, noun.kind, False, noun.genus, noun.article, noun.plural, owner
    )


def _names_a_place(parse: Parse, uses: Sequence[PlaceMention], people: set[int]) -> bool:
    """Whether a name is used as places are: after "in" or "at", and seldom for someone who does something."""
    if uses[0].word.lower() in place_words(parse.language, "nowhere") or len(uses[0].word) < 3:
        return False
    if parse.language.places.is_person(uses[0].word):
        return False
    heads, labels = [parse.tokens[x.head] for x in uses], parse.language.labels
    if len(uses) < _OFTEN and any(head.pos != "PROPN" or head.entity in labels.person_entities for head in heads):
        return False
    own = [x for x in uses if not _possesses(parse, x) and not _is_looked_at(parse, x)]
    located = sum(parse.tokens[max(x.first - 1, 0)].lower in place_words(parse.language, "locating") for x in own)
    if 2 * sum(x.head in people for x in uses) > len(uses):
        return located >= max(_OFTEN, 2 * _LOCATED * len(uses))
    prepositions = filter(None, (preposition_of(parse, x) for x in own))
    spatial = sum(preposition.lower in place_words(parse.language, "spatial") for preposition in prepositions)
    recognised = sum(head.entity in labels.place_entities for head in heads)
    return (
        located >= _LOCATED * len(uses)
        or spatial >= max(_OFTEN, 2 * _LOCATED * len(uses))
        or (spatial > 0 and 2 * recognised > len(uses))
    )


def _is_looked_at(parse: Parse, mention: PlaceMention) -> bool:
    preposition = preposition_of(parse, mention)
    return preposition is not None and parse.tokens[preposition.head].lemma in place_words(parse.language, "look")


def _possesses(parse: Parse, mention: PlaceMention) -> bool:
    """Whether the preposition is another word's, as in "in Edith's room"."""
    head = parse.tokens[mention.head]
    return parse.tokens[head.head].pos in ("NOUN", "PROPN") and head.head > head.i


def _with_seats(language: Language, mentions: Sequence[PlaceMention]) -> list[PlaceMention]:
    """The mentions, with a bare name and the commonest house of that name as one place if that is named often."""
    counts = Counter(x.key for x in mentions if x.proper)
    seats: dict[str, PlaceMention] = {}
    for mention in sorted((x for x in mentions if x.proper and x.genus), key=lambda x: counts[x.key]):
        bare = " ".join(word for word in mention.key.split() if word.lower() != mention.genus)
        if mention.genus in place_words(language, "seat") and counts[mention.key] >= _FULLER_NAME * counts[bare] > 0:
            seats[bare] = mention
    return [replace(x, key=seats[x.key].key, kind=seats[x.key].kind) if x.key in seats else x for x in mentions]


def _with_short_forms(parse: Parse, mentions: Sequence[PlaceMention]) -> list[PlaceMention]:
    """The mentions, with a capitalised noun ("the Lodge") standing for the last name that ended in it."""
    counts, last = Counter(x.key for x in mentions), dict[str, PlaceMention]()
    resolved = []
    for mention in mentions:
        if mention.proper and mention.genus and counts[mention.key] > 1:
            last[mention.genus] = mention
        elif (
            not mention.proper
            and mention.word in last
            and parse.tokens[mention.head].text.istitle()
            and not mention.plural
        ):
            full = last[mention.word]
            mention = replace(
                full, first=mention.first, head=mention.head, word=f"{mention.article} {mention.word.title()}"
            )
        resolved.append(mention)
    return resolved


def group_by_key(mentions: Sequence[PlaceMention]) -> Mapping[str, list[PlaceMention]]:
    """The mentions of each place."""
    grouped = defaultdict(list)
    for mention in mentions:
        grouped[mention.key].append(mention)
    return dict(grouped)
