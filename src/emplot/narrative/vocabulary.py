"""The words of each scene, from which books are compared and topics learnt."""

from collections import Counter
from collections.abc import Sequence

from emplot.language.clause import Clause
from emplot.language.parse import Token
from emplot.model.story import Mention, SceneWords
from emplot.model.text import Span
from emplot.narrative.narration import Narration


def scene_words(
    scenes: Sequence[Span], narration: Narration, clauses: Sequence[Clause], mentions: Sequence[Mention]
) -> tuple[SceneWords, ...]:
    """Each scene's nouns, verbs and adjectives, apart for direct speech. Particle verbs stay whole."""
    parse = narration.parse
    verbs = {clause.head: clause.verb for clause in clauses}
    named = {i for mention in mentions if mention.kind == "name" for i in parse.covering(mention)}
    light = parse.language.words.group("verbs", "light")
    found = []
    for scene in scenes:
        told: Counter[str] = Counter()
        said: Counter[str] = Counter()
        for i in parse.covering(scene):
            token = parse.tokens[i]
            lemma = verbs.get(i, token.lemma)
            if _is_content(token) and i not in named and len(lemma) > 1 and lemma[0].isalpha() and lemma not in light:
                (said if narration.spoken[i] else told)[lemma] += 1
        found.append(SceneWords(dict(sorted(told.items())), dict(sorted(said.items()))))
    return tuple(found)


def _is_content(token: Token) -> bool:
    # A tagger may call an adjective ADV where it is a predicate; its degree gives it away.
    return token.pos in ("NOUN", "VERB", "ADJ") or (token.pos == "ADV" and token.has("Degree=Pos"))
