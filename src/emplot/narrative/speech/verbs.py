"""Words of saying and thinking."""

from functools import cache
from typing import Literal

from emplot.language import Language
from emplot.language.parse import Parse, Token

Act = Literal["saying", "thinking", "framing"]


def act_of(parse: Parse, token: Token) -> Act | None:
    """Whether the token is a verb of saying or thinking, or one that only beside a quotation means saying ("went on").

    The tagger often takes such a verb for an adjective or a name when it stands before its subject, so it is only asked
    not to be a plain noun.
    """
    acts, lemma = _acts(parse.language), token.lemma.lower()
    labels = parse.language.labels.particle
    if token.pos == "VERB" and labels and (particle := parse.child(token, *labels)):
        return acts.get(particle.lower + lemma) or acts.get(f"{lemma} {particle.lower}") or acts.get(lemma)
    if token.pos == "NOUN" and token.lower == lemma:
        return None
    return acts.get(lemma) or acts.get(token.lower)


def names_speech(parse: Parse, token: Token) -> bool:
    """Whether the token is a noun such as "answer" or "thought"."""
    return token.pos == "NOUN" and token.lemma.lower() in parse.language.words["speech-nouns"]


@cache
def _acts(language: Language) -> dict[str, Act]:
    acts: tuple[Act, ...] = ("framing", "thinking", "saying")
    return {verb: act for act in acts for verb in language.words.group("speech-verbs", act)}
