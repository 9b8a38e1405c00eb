"""The nouns for a relation in a book, and whose father, friend or servant each says that someone is."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import islice

from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Token
from emplot.world.relations.lexicon import function_words, lexicon
from emplot.world.relations.passages import Party
from emplot.world.relations.referents import Referents

IMPLIED = 0.7  # Scales the certainty of an owner who is only understood: the speaker of a bare "Papa".
REPAIRED = 0.65  # The certainty of an owner who was chosen here, because the cast's cannot be right.
OWNER_REACH = 60  # Tokens before a pronoun in which that one is looked for.
SHARED = 0.5  # The certainty of each of the two whom "their" or "our" may stand for.
DOUBTFUL = 0.9  # Under this certainty in a "his" or "her", the next nearest character is tried too.
LONGEST_PHRASE = 4  # Tokens before the noun.
_PRONOUN_GENDERS = {"m": "male", "f": "female"}


@dataclass(frozen=True, slots=True)
class RelationNoun:
    """A noun for a relation, from token `first` to `token`. A plural or a title has no `phrase`.

    `whose` is the word that says whose it is. `gender` is that of its bearer, or empty.
    """

    token: Token
    first: int
    word: str
    role: str
    gender: str
    phrase: MentionCandidate | None
    whose: Token | None


def find_relation_nouns(referents: Referents) -> list[RelationNoun]:
    """The nouns of `relation-nouns.txt`, in order."""
    listed, tokens = lexicon(referents.language, "relation-nouns"), referents.parse.tokens
    words: dict[int, tuple[str, MentionCandidate | None]] = {}
    taken: set[int] = set()
    for phrase in referents.phrases:
        if phrase.kind == "description":
            taken.update(range(phrase.first, phrase.stop))
            words[phrase.head] = phrase.noun if listed.of_word(phrase.noun) else phrase.genus, phrase
    for token in tokens:
        if token.pos in ("NOUN", "PROPN") and token.i not in taken and not _is_hyphenated(tokens, token.i):
            words[token.i] = token.lower, None
    found = []
    for i, (word, own) in sorted(words.items()):
        if label := listed.of_word(word):
            role, _, gender = label.partition(" ")
            whose = _whose(referents, tokens[i], own)
            before = [x.i for x in (whose, *referents.parse.children(tokens[i])) if x and 0 < i - x.i <= LONGEST_PHRASE]
            first = min([own.first if own else i, *(x for x in before if tokens[x].pos != "PUNCT")])
            found.append(RelationNoun(tokens[i], first, word, role, gender or (own and own.gender) or "", own, whose))
    return found


def owners_of(referents: Referents, noun: RelationNoun, bearer: str | None) -> Iterator[tuple[Party, str]]:
    """Those whose relative the noun's bearer may be, each with a trait that says how they were found."""
    whose, language = noun.whose, referents.language
    owner = _owner(referents, noun, bearer)
    if owner:
        yield owner, f"owner {referents.manner_at(whose.i) if whose else 'understood'}"
    if not whose:
        return
    taken = {bearer, owner and owner[0]}
    speech = referents.speech_at(whose.i)
    if whose.lower in function_words(language, "our"):
        if speech and speech.addressee and speech.addressee not in taken:
            yield (speech.addressee, SHARED), "owner listens to our"
    elif not owner and whose.lower in function_words(language, "their"):
        earlier = (x.character for distance, x in referents.around(whose.i, OWNER_REACH) if distance < 0)
        for who in islice((x for x in dict.fromkeys(reversed(list(earlier))) if x not in taken), 2):
            yield (who, SHARED), "owner their"
    elif owner and (partner := referents.joined_before(whose.i)) and partner[0] not in taken:
        yield partner, "owner joined by and"
    elif owner and bearer and owner[1] < DOUBTFUL and (other := _antecedent(referents, whose, taken)):
        yield other, "owner next nearest"


def _owner(referents: Referents, noun: RelationNoun, bearer: str | None) -> Party | None:
    """The character whom the text makes the noun's owner. That is never its `bearer`, whatever the cast says."""
    whose = noun.whose
    if whose and whose.lower not in function_words(referents.language, "our"):
        owner = referents.at(whose.i)
        return owner if owner and owner[0] != bearer else (bearer and _antecedent(referents, whose, {bearer})) or None
    phrase = noun.phrase
    spoken_to = phrase is not None and phrase.addressed and noun.role != "spouse"
    bare = noun.role in ("parent", "elder") and phrase is not None and phrase.determiner in ("none", "definite")
    voice = referents.voice_at(noun.token.i) if whose or spoken_to or bare or is_part_of_name(referents, noun) else None
    return voice and (voice[0], voice[1] * (1 if whose or spoken_to else IMPLIED))


def is_part_of_name(referents: Referents, noun: RelationNoun) -> bool:
    """Whether the noun is part of a name. Mother Hubbard and Frau Holle are nobody's mother or wife."""
    name = referents.name_at(noun.token.i + 1)
    return bool(name) and not noun.phrase and not noun.whose and noun.role in ("elder", "cousin", "sibling")


def is_unreal(referents: Referents, noun: RelationNoun) -> bool:
    """As in "like a father", "his future wife" and "were she my wife". But "I won't tell my wife" is a husband's."""
    before = referents.parse.tokens[max(noun.first - 1, 0) : noun.token.i]
    if any(token.lower in function_words(referents.language, "unreal") for token in before):
        return True
    clause = referents.clause_of(noun.token)
    return clause is not None and clause.complement == noun.token.i and referents.is_unreal(noun.token)


def _is_hyphenated(tokens: Sequence[Token], i: int) -> bool:
    return any(token.text == "-" for token in tokens[max(i - 1, 0) : i + 2])


def _whose(referents: Referents, noun: Token, phrase: MentionCandidate | None) -> Token | None:
    """The owner in "her son", "the son of Mary", "Mary had a son" and "her daughter and son"."""
    parse, language = referents.parse, referents.language
    if phrase and phrase.owner is not None:
        return parse.tokens[phrase.owner]
    if whose := referents.possessor(noun) or next((x for x in referents.linked(noun) if referents.at(x.i)), None):
        return whose
    clause = referents.clauses.get(noun.head)
    if clause and clause.verb in function_words(language, "have") and noun.i in clause.patients and not clause.negated:
        return parse.tokens[clause.subjects[0]] if clause.subjects else None
    if noun.i > 1 and parse.tokens[noun.i - 1].lower in function_words(language, "and"):
        return referents.possessor(parse.tokens[noun.i - 2])
    return None


def _antecedent(referents: Referents, pronoun: Token, excluded: Set[str | None]) -> Party | None:
    """The nearest other character before "his" or "her" whose gender fits."""
    _, agreement, _ = referents.language.words.pronouns.get(pronoun.lower, (0, "", ""))
    genders = {_PRONOUN_GENDERS[letter] for letter in agreement if letter in _PRONOUN_GENDERS}
    earlier = [mention.character for distance, mention in referents.around(pronoun.i, OWNER_REACH) if distance < 0]
    fitting = (who for who in reversed(earlier) if who not in excluded and referents.genders[who] in genders)
    return next(((who, REPAIRED) for who in fitting), None)
