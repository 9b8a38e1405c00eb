"""The words of each scene, from which books are compared and topics learnt."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from emplot.language.clause import Clause
from emplot.model.story import SceneWords
from emplot.model.text import Span
from emplot.narrative.narration import Narration
from emplot.narrative.ranker import Mask

_CONTENT = frozenset({"NOUN", "VERB", "ADJ"})


def scene_words(scenes: Sequence[Span], narration: Narration, clauses: Sequence[Clause]) -> tuple[SceneWords, ...]:
    """The counts of each scene's nouns, verbs and adjectives, apart for direct speech. Particle verbs stay whole."""
    parse, spoken = narration.parse, narration.spoken
    verbs = {clause.head: clause.verb for clause in clauses}
    light = parse.language.words.group("verbs", "light")
    # A tagger may call an adjective ADV where it is a predicate; its degree gives it away.
    is_content = [x.pos in _CONTENT or (x.pos == "ADV" and x.has("Degree=Pos")) for x in parse.tokens]
    counted = np.array(is_content, np.bool_) & ~narration.names

    def count(tokens: range, mask: Mask) -> dict[str, int]:
        indices = (np.flatnonzero(mask[tokens.start : tokens.stop]) + tokens.start).tolist()
        lemmas = Counter([verbs[i] if i in verbs else parse.tokens[i].lemma for i in indices])
        return {x: lemmas[x] for x in sorted(lemmas) if len(x) > 1 and x[0].isalpha() and x not in light}

    narrated, said = counted & ~spoken, counted & spoken
    return tuple(SceneWords(count(tokens, narrated), count(tokens, said)) for tokens in map(parse.covering, scenes))
