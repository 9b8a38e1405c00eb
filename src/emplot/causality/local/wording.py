"""Wording a chosen sentence as an event, without ever changing what it says.

Plain narration is retold, which only means that names take the place of pronouns. All else is quoted, after its
speaker or teller, so that a lie or a rumour stays someone's words. There a name follows a pronoun in brackets.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from emplot.causality.local.excerpts import most_salient_part, spoken_part
from emplot.causality.local.quoting import as_line, is_mark, trim_punctuation
from emplot.causality.local.token_index import TokenIndex
from emplot.causality.phrases import stock_phrase
from emplot.language.encoder import Vectors
from emplot.language.parse import Parse, Token
from emplot.model.story import Character, Mention
from emplot.model.text import Span, within
from emplot.narrative.mentions.table import NONE

# The least certainty for naming who speaks, and who a pronoun is. Of pronouns from 0.85 to 0.95, a fifth are wrong.
SURE_SPEAKER, SURE_PRONOUN = 0.85, 0.96
# The least for a "he" or "she" that does not carry on the last subject, and for any in a language without
# `pronouns_keep_subject`. Below it, one in ten of the judged German events was untrue, and above it one in eighty.
CERTAIN_PRONOUN = 0.99

_NAME_REACH = 1500  # Characters before a pronoun in which the book must have named or described its referent.
_ENDINGS = (".", "!", "?", "…", "—")


@dataclass(frozen=True, slots=True)
class EventWording:
    """A sentence of the book, worded as an event.

    `statement` is the text without speaker, marks and brackets, with names in place of the pronouns.

    `named` has the pronouns that were explained or replaced, and `open` the tokens of those that could not be. `broken`
    says that the book's sentence breaks off.
    """

    tokens: tuple[int, ...]
    text: str
    statement: str
    quoted: bool
    spoken: bool
    voice: Character | None
    agent: str | None
    named: tuple[Mention, ...]
    open: tuple[int, ...]
    broken: bool


def word_event(token_index: TokenIndex, sentence: int, probe: Vectors) -> EventWording | None:
    """Word the sentence with this index as an event. None if it has no words.

    `probe` helps to choose the part of a long one.
    """
    parse = token_index.story.parse
    spoken = [i for i in spoken_part(token_index, parse.sentences[sentence]) if not _bounds_speech(token_index, i)]
    whole = trim_punctuation(parse, spoken or parse.sentences[sentence])
    tokens = trim_punctuation(parse, most_salient_part(token_index, whole, probe)) if whole else []
    if not any(parse.tokens[i].text[0].isalpha() for i in tokens):
        return None
    names, unexplained = _pronouns(token_index, tokens, spoken=bool(spoken))
    voice, someones = _voice(token_index, tokens, spoken=bool(spoken))
    if vouched := token_index.vouched_voice(tokens[0], spoken=bool(spoken)):
        # Then it is the reading of a "he" or "she" as the voice itself that is wrong.
        voice, names = vouched, {i: named for i, named in names.items() if named[1].character != vouched.id}
    replaced = {i: _replacement(token_index, i, name) for i, (name, _) in names.items()}
    statement = _sentence(
        as_line(parse, _after_connective(token_index, tokens), {i: x for i, x in replaced.items() if x})
    )
    named = tuple(mention for _, mention in names.values())
    broken = _breaks_off(parse, whole[-1])
    plain = (
        not (broken or someones or unexplained) and tokens[0] == whole[0] and _is_narrators_fact(token_index, tokens)
    )
    possessive = parse.language.labels.possessive_tags
    retold = plain and all(name and parse.tokens[i].tag not in possessive for i, name in replaced.items())
    text = statement
    if not retold:
        explained = dict(_explained(parse, i, name) for i, (name, _) in names.items())
        line = (
            "… " * (tokens[0] != whole[0])
            + as_line(parse, tokens, explained)
            + " …" * (tokens[-1] != whole[-1] or broken)
        )
        opening, closing = parse.language.words.outer_marks
        unknown = "someone" if spoken or token_index.telling(tokens[0]).level > 1 else "narrator"
        who = _sentence(voice.name, "") if voice else stock_phrase(parse.language.code, unknown)
        text = f"{who}: " * someones + opening + line + closing
    agent = _agent(token_index, tokens, voice)
    broken &= tokens[-1] == whole[-1]
    return EventWording(
        tuple(tokens), text, statement, not retold, bool(spoken), voice, agent, named, tuple(unexplained), broken
    )


def _is_narrators_fact(token_index: TokenIndex, tokens: Sequence[int]) -> bool:
    """Whether the words are no speech or thought. "I" and "you", a question, "would" or "must" give those away."""
    parse = token_index.story.parse
    if token_index.relayed[tokens].any() or (token_index.said_at[tokens] != NONE).any():
        return False
    words = [parse.tokens[i] for i in tokens]
    pronouns = filter(None, (parse.language.words.pronouns.get(x.lower) for x in words))
    personal = any(_is_own(parse, x) for x in words) or any(x.person == 2 and x.use == "plain" for x in pronouns)
    mains = [
        x for x in within(parse.span(range(tokens[0], tokens[-1] + 1)), token_index.story.clauses) if x.role == "main"
    ]
    claimed = [x for x in mains if x.tense][:1]
    return (
        not personal
        and words[-1].text not in "?!"
        and all(x.asserted or (x.tense == "past" and x.mood == "statement") for x in claimed)
    )


def _is_own(parse: Parse, word: Token) -> bool:
    """Whether the word is "I" or "we", in any case."""
    return (
        word.lower in parse.language.words.group("function-words", "we")
        or parse.language.words.person_of(word.lower) == 1
    )


def _explained(parse: Parse, pronoun: int, name: str) -> tuple[int, str]:
    """The token that the name follows, and its new text. In "she'll" that is the ending."""
    word, following = parse.tokens[pronoun], parse.tokens[min(pronoun + 1, len(parse.tokens) - 1)]
    last = following if following.start == word.end and following.text[1:].isalpha() else word
    return last.i, f"{parse.content[last.start : last.end]} [{name}]"


def _breaks_off(parse: Parse, last: int) -> bool:
    """Whether a dash or a colon follows the token, and the sentence ends there without a full stop."""
    rest = parse.tokens[last + 1 : min(last + 3, parse.sentences[parse.tokens[last].sentence].stop)]
    return parse.tokens[last].text not in _ENDINGS and any(token.text in ("--", ":") for token in rest)


def _bounds_speech(token_index: TokenIndex, token: int) -> bool:
    word, said = token_index.story.parse.tokens[token], token_index.said[token_index.said_at[token]]
    return is_mark(word) and (word.start == said.start or word.end == said.end)


def _voice(token_index: TokenIndex, tokens: Sequence[int], *, spoken: bool) -> tuple[Character | None, bool]:
    """Whose words these are, if that is sure; and whether they are anybody's but the impersonal narrator's."""
    parse, telling = token_index.story.parse, token_index.telling(tokens[0])
    if spoken and (said := token_index.speech(tokens[0])):
        sure = (said.speaker_certainty or 1) >= SURE_SPEAKER and (telling.level == 1 or said.speaker != telling.teller)
        voice, someones = token_index.cast.get(said.speaker or "") if sure else None, True
    else:
        says_i = any(_is_own(parse, parse.tokens[i]) for i in tokens if token_index.said_at[i] == NONE)
        voice, someones = token_index.sure_teller(telling), telling.level > 1 or (bool(telling.teller) and says_i)
    # Nobody is "he" or "she" in their own words, or called by name in their own speech, so one guess is wrong.
    words = (parse.tokens[i] for i in tokens)
    others = (x.i for x in words if parse.language.words.person_of(x.lower) == 3 or (spoken and x.pos == "PROPN"))
    talked_of = {
        token_index.story.mentions[mention].character for i in others if (mention := token_index.mention_at[i]) != NONE
    }
    return None if voice and voice.id in talked_of else voice, someones


def _pronouns(
    token_index: TokenIndex, tokens: Sequence[int], *, spoken: bool
) -> tuple[dict[int, tuple[str, Mention]], list[int]]:
    """The name for the first pronoun of each person who is sure, and the pronouns that stay open."""
    story, listed = token_index.story, token_index.story.parse.language.words.pronouns
    mentions = set(token_index.mention_at[list(tokens)].tolist()) - {NONE}
    known = {story.mentions[mention].character for mention in mentions if story.mentions[mention].kind == "name"}
    labels = story.parse.language.labels
    bound_tags = labels.relative_pronoun_tags + labels.reflexive_tags
    names, unexplained = {}, []
    for token in (story.parse.tokens[i] for i in tokens):
        mention = story.mentions[token_index.mention_at[token.i]] if token_index.mention_at[token.i] != NONE else None
        person, genders, use = listed.get(token.lower, (1, "", ""))
        if mention and mention.kind != "pronoun":
            known.add(mention.character)
        elif (
            person == 1
            or use == "reflexive"
            or (mention and mention.character in known)
            or (person == 2 and not spoken)
        ):
            continue
        elif mention and _is_sure(token_index, mention, person) and (name := _name(token_index, mention)):
            names[token.i] = name, mention
            known.add(mention.character)
        elif mention or (token.pos == "PRON" and genders != "n" and token.tag not in bound_tags):
            unexplained.append(token.i)
            known.update([mention.character] if mention else [])
    return names, unexplained


def _is_sure(token_index: TokenIndex, pronoun: Mention, person: int) -> bool:
    """Whether the referent of the pronoun is certain enough to be named."""
    plain = person == 2 or (
        token_index.story.parse.language.pronouns_keep_subject and _carries_on(token_index, pronoun)
    )
    return (pronoun.certainty or 1) >= (SURE_PRONOUN if plain else CERTAIN_PRONOUN)


def _carries_on(token_index: TokenIndex, pronoun: Mention) -> bool:
    """Whether the one who is meant was last named as a subject, and no stranger to the cast has been one since."""
    parse, subjects = token_index.story.parse, token_index.story.parse.language.labels.subject
    if not (own := _last_called(token_index, pronoun)):
        return False
    name, *since = parse.tokens[parse.covering(own[-1])[-1] : parse.covering(pronoun).start]
    nouns = (x for x in since if x.pos in ("NOUN", "PROPN") and x.dep in subjects and not x.has("Number=Plur"))
    return name.dep in subjects and all(token_index.mention_at[x.i] != NONE for x in nouns)


def _last_called(token_index: TokenIndex, pronoun: Mention) -> list[Mention]:
    """The names and descriptions of the one who is meant, shortly before the pronoun."""
    earlier = within(Span(pronoun.start - _NAME_REACH, pronoun.start), token_index.story.mentions)
    return [x for x in earlier if x.character == pronoun.character and x.kind != "pronoun"]


def _name(token_index: TokenIndex, pronoun: Mention) -> str | None:
    """What the book has last called the one who is meant. Who "the stranger" is may be wrong, or still a secret."""
    story, own = token_index.story, _last_called(token_index, pronoun)
    character, language = token_index.cast[pronoun.character], story.parse.language
    if (pronoun.start, pronoun.end) in token_index.vouched:
        return character.name
    if any(x.kind == "name" for x in own) or (own and language.nouns_have_case and character.name[0].islower()):
        return character.name
    for mention in reversed(own):
        first, *rest = story.text.content[mention.start : mention.end].replace("_", "").split()
        head = story.parse.tokens[story.parse.covering(mention)[-1]]
        plain = not language.nouns_have_case or head.has("Case=Nom")
        if rest and plain and first.lower() in language.words.group("function-words", "article"):
            return " ".join([first.lower(), *rest])
    return None


def _replacement(token_index: TokenIndex, token: int, name: str) -> str | None:
    """The name in the pronoun's case, where that takes no grammar."""
    parse = token_index.story.parse
    word = parse.tokens[token]
    if word.dep in parse.language.labels.subject and parse.language.words.pronouns[word.lower][0] == 3:
        return name
    return parse.language.people.name_for_pronoun(parse, word, name)


def _after_connective(token_index: TokenIndex, tokens: Sequence[int]) -> Sequence[int]:
    """The tokens less an opening "And" or "But", which points to the sentence before."""
    parse = token_index.story.parse
    first = parse.tokens[tokens[0]]
    # "For a year" and "So great was the fear" begin with no connective.
    joins = first.pos != "ADP" and parse.tokens[first.head].pos in ("VERB", "AUX")
    opens = (
        first.lower in parse.language.words.group("function-words", "opening-connective") and joins and len(tokens) > 3
    )
    # A German "Doch" may stand before the verb, where something must.
    return (
        trim_punctuation(parse, tokens[1:]) if opens and parse.tokens[tokens[1]].pos not in ("VERB", "AUX") else tokens
    )


def _sentence(line: str, ending: str = ".") -> str:
    return line[:1].upper() + line[1:] + ending * (not line.rstrip("’‘)").endswith(_ENDINGS))


def _agent(token_index: TokenIndex, tokens: Sequence[int], voice: Character | None) -> str | None:
    """The speaker of a speech, and otherwise the subject of the first main clause."""
    story = token_index.story
    if token_index.speech(tokens[0]) and voice:
        return voice.id
    clauses = within(story.parse.span(range(tokens[0], tokens[-1] + 1)), story.clauses)
    mentions = (token_index.mention_at[subject] for x in clauses if x.role == "main" for subject in x.subjects[:1])
    subject = next((story.mentions[mention] for mention in mentions if mention != NONE), None)
    return subject.character if subject and (subject.certainty or 1) >= SURE_SPEAKER else None
