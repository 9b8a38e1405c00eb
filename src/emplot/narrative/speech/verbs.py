"""Words of saying and thinking."""

from emplot.language.parse import Parse, Token
from emplot.language.word_lists import SpeechVerbClass


def speech_verb_class(parse: Parse, token: Token) -> SpeechVerbClass | None:
    """The token's class in `speech-verbs.txt`, or None if it is no verb of saying or thinking.

    The tagger often takes such a verb for an adjective or a name when it stands before its subject, so it is only asked
    not to be a plain noun.
    """
    verbs, lemma = parse.language.words.speech_verbs, token.lemma.lower()
    if token.pos == "VERB" and (particle := parse.child(token, *parse.language.labels.particle)):
        return verbs.get(particle.lower + lemma) or verbs.get(f"{lemma} {particle.lower}") or verbs.get(lemma)
    if token.pos == "NOUN" and token.lower == lemma:
        return None
    return verbs.get(lemma) or verbs.get(token.lower)


def is_speech_noun(parse: Parse, token: Token) -> bool:
    """Whether the token is a noun such as "answer" or "thought"."""
    return token.pos == "NOUN" and token.lemma.lower() in parse.language.words["speech-nouns"]
