"""Who is spoken to, where the text says so: "said Anne to Tom", "Come here, Tom!"."""

from collections.abc import Iterator

from emplot.language.parse import Parse, Token
from emplot.narrative.speakers.speech_tags import SpeechTag
from emplot.narrative.speakers.token_mentions import Guess, TokenMentions, among, place_from
from emplot.narrative.speakers.turns import Turn

HEARER_REACH = 8  # Tokens from the verb of saying to the preposition: "said the little old man softly to Anne".
NEARBY = 15  # Mentions in the narration, on either side.
CALLED = 0.7  # A name between commas is now and then one of a list, or someone absent who is called upon.

_NOMINAL = ("NOUN", "PROPN", "PRON")


def named_hearer(parse: Parse, turn: Turn, references: TokenMentions) -> Guess | None:
    return frame_hearer(parse, turn, references) or called_hearer(parse, turn, references)


def frame_hearer(parse: Parse, turn: Turn, references: TokenMentions) -> Guess | None:
    """Whom the frame names as the hearer. "To him" is left to the ranker, which knows who is talking."""
    for word in _hearer_words(parse, turn.frame) if turn.frame else ():
        reference = references.by_token.get(word.i)
        if reference and reference.part != "owner" and (reference.kind != "pronoun" or word.has("Person=1")):
            return Guess(reference.character, reference.certainty)
    return None


def called_hearer(parse: Parse, turn: Turn, references: TokenMentions) -> Guess | None:
    """The only one whom the turn calls by name, if the narration has them nearby.

    Otherwise they are absent, or the cast has taken a form of address such as "father" for a person of its own.
    """
    called = [x for x in among(turn.tokens, references.spoken) if x.part == "called" and _calls(parse, turn, x.head)]
    if len({reference.character for reference in called}) != 1:
        return None
    here = place_from(turn.tokens.start, references.told)
    near = references.told[max(0, here - NEARBY) : here + NEARBY]
    if not any(reference.character == called[0].character for reference in near):
        return None
    return Guess(called[0].character, CALLED * called[0].certainty)


def speaks_to_strangers(parse: Parse, turn: Turn, references: TokenMentions) -> bool:
    """Whether the frame names hearers who are not in the cast: "sprach er zu den Zwergen"."""
    return turn.frame is not None and any(
        word.pos == "NOUN" and word.has("Number=Plur") and word.i not in references.by_token
        for word in _after_prepositions(parse, turn.frame)
        if parse.child(word, *parse.language.labels.determiner)
    )


def _calls(parse: Parse, turn: Turn, name: int) -> bool:
    """A name that is a whole sentence without "!" is an answer or an echo, and one in a list calls nobody."""
    word, labels = parse.tokens[name], parse.language.labels
    if word.dep in labels.conjunct or parse.child(word, *labels.coordinator):
        return False
    sentence = parse.sentences[word.sentence]
    said = [parse.tokens[i] for piece in turn.pieces for i in piece if i in sentence]
    return any(token.text in (",", "!") for token in said)


def _hearer_words(parse: Parse, frame: SpeechTag) -> Iterator[Token]:
    yield from _after_prepositions(parse, frame)
    if frame.act == "saying":
        objects = parse.children(parse.tokens[frame.verb], *parse.language.labels.object)
        yield from (word for word in objects if word.i in frame.tokens and word.i != frame.subject)


def _after_prepositions(parse: Parse, frame: SpeechTag) -> Iterator[Token]:
    """The parser often hangs "to Tom" on the subject, so the preposition is found by its place beside the verb."""
    if not frame.act:
        return
    prepositions = parse.language.words.group("function-words", "addressee-preposition")
    for word in parse.tokens[frame.verb + 1 : min(frame.tokens.stop, frame.verb + 1 + HEARER_REACH)]:
        if word.pos in ("VERB", "AUX", "CCONJ", "SCONJ") or word.text == ",":
            break
        if word.pos == "ADP" and word.lower in prepositions:
            yield from (x for x in parse.children(word) if x.pos in _NOMINAL)
    for word in parse.children(parse.tokens[frame.verb]):
        if frame.tokens.start <= word.i < frame.verb and word.lower in prepositions:
            yield from (x for x in parse.children(word) if x.pos in _NOMINAL)
