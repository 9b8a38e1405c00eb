"""Addressees, where the text names them: "said Anne to Tom", "Come here, Tom!"."""

from collections.abc import Iterator

from emplot.language.parse import Parse, Token
from emplot.narrative.speakers.speech_tags import SpeechTag
from emplot.narrative.speakers.token_mentions import Guess, TokenMentions, index_from, mentions_among
from emplot.narrative.speakers.turns import Turn

ADDRESSEE_REACH = 8  # Tokens from the verb of saying to the preposition: "said the little old man softly to Anne".
NEARBY = 15  # Mentions in the narration, on either side.
VOCATIVE_CERTAINTY = 0.7  # A name between commas is now and then one of a list, or someone absent who is called upon.

_NOMINAL = ("NOUN", "PROPN", "PRON")


def named_addressee(parse: Parse, turn: Turn, mentions: TokenMentions) -> Guess | None:
    """The addressee whom the speech tag or a vocative names."""
    return tagged_addressee(parse, turn, mentions) or vocative_addressee(parse, turn, mentions)


def tagged_addressee(parse: Parse, turn: Turn, mentions: TokenMentions) -> Guess | None:
    """The addressee whom the speech tag names. "To him" is left to the ranker, which knows who is talking."""
    for word in _addressee_words(parse, turn.speech_tag) if turn.speech_tag else ():
        mention = mentions.by_token.get(word.i)
        if mention and mention.part != "owner" and (mention.kind != "pronoun" or word.has("Person=1")):
            return Guess(mention.character, mention.certainty)
    return None


def vocative_addressee(parse: Parse, turn: Turn, mentions: TokenMentions) -> Guess | None:
    """The only one whom the turn calls by name, if the narration has them nearby.

    Otherwise they are absent, or the cast has taken a form of address such as "father" for a person of its own.
    """
    called = [
        x
        for x in mentions_among(turn.tokens, mentions.spoken)
        if x.part == "called" and _is_vocative(parse, turn, x.head)
    ]
    if len({mention.character for mention in called}) != 1:
        return None
    here = index_from(turn.tokens.start, mentions.narrated)
    near = mentions.narrated[max(0, here - NEARBY) : here + NEARBY]
    if not any(mention.character == called[0].character for mention in near):
        return None
    return Guess(called[0].character, VOCATIVE_CERTAINTY * called[0].certainty)


def speaks_to_strangers(parse: Parse, turn: Turn, mentions: TokenMentions) -> bool:
    """Whether the speech tag names addressees who are not in the cast: "sprach er zu den Zwergen"."""
    return turn.speech_tag is not None and any(
        word.pos == "NOUN" and word.has("Number=Plur") and word.i not in mentions.by_token
        for word in _after_prepositions(parse, turn.speech_tag)
        if parse.child(word, *parse.language.labels.determiner)
    )


def _is_vocative(parse: Parse, turn: Turn, name: int) -> bool:
    """Whether the name calls someone. As a whole sentence without "!" it is an answer, and in a list it is none."""
    word, labels = parse.tokens[name], parse.language.labels
    if word.dep in labels.conjunct or parse.child(word, *labels.coordinator):
        return False
    sentence = parse.sentences[word.sentence]
    said = [parse.tokens[i] for piece in turn.pieces for i in piece if i in sentence]
    return any(token.text in (",", "!") for token in said)


def _addressee_words(parse: Parse, tag: SpeechTag) -> Iterator[Token]:
    yield from _after_prepositions(parse, tag)
    if tag.act == "saying":
        objects = parse.children(parse.tokens[tag.verb], *parse.language.labels.object)
        yield from (word for word in objects if word.i in tag.tokens and word.i != tag.subject)


def _after_prepositions(parse: Parse, tag: SpeechTag) -> Iterator[Token]:
    """The nouns after a "to" beside the verb. The parser often hangs it on the subject, so position decides."""
    if not tag.act:
        return
    prepositions = parse.language.words.group("function-words", "addressee-preposition")
    for word in parse.tokens[tag.verb + 1 : min(tag.tokens.stop, tag.verb + 1 + ADDRESSEE_REACH)]:
        if word.pos in ("VERB", "AUX", "CCONJ", "SCONJ") or word.text == ",":
            break
        if word.pos == "ADP" and word.lower in prepositions:
            yield from (x for x in parse.children(word) if x.pos in _NOMINAL)
    for word in parse.children(parse.tokens[tag.verb]):
        if tag.tokens.start <= word.i < tag.verb and word.lower in prepositions:
            yield from (x for x in parse.children(word) if x.pos in _NOMINAL)
