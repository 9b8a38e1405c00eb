"""How each mention of a place stands in its sentence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from emplot.language.parse import Parse, Token
from emplot.narrative.ranker import Mask
from emplot.narrative.story import Story
from emplot.world.places.mentions import PlaceMention, preposition_of

MentionFlags = dict[str, Mask]  # By name, a flag for each mention.

_PREPOSITIONS = ("inside", "at", "into", "to", "from", "through", "near", "of")
_DETERMINERS = ("definite", "indefinite", "this")
_VERBS = ("be", "arrive", "go", "leave", "look")
_CHAPTER_OPENING = 80  # Tokens: the heading and about two sentences.
_NEAR = 3  # Tokens: "here in Bath".


def mention_flags(story: Story, mentions: Sequence[PlaceMention]) -> MentionFlags:
    """The flags of each mention: its preposition, determiner and verb, and the kind of narration around it.

    A mention is `shown` in the narration of the scene's present, and `happens` in a clause that asserts something. It
    is `staying` where someone is said to be there, or to arrive.
    """
    parse, narration = story.parse, story.narration
    narrated_clauses = {clause.head: clause for clause in narration.clauses}
    firsts = (parse.covering(chapter).start for chapter in story.text.chapters)
    openings = {i for first in firsts for i in range(first, first + _CHAPTER_OPENING)}

    def is_cue(group: str, words: Iterable[str]) -> bool:
        return not parse.language.words.group("world/place-words", group).isdisjoint(words)

    flags = defaultdict(list)
    for mention in mentions:
        head, preposition, verb = parse.tokens[mention.head], preposition_of(parse, mention), verb_of(parse, mention)
        clause = narrated_clauses.get(verb.i) if verb else None
        spoken = narration.spoken[head.i] or narration.listening[head.i]
        above = parse.tokens[(preposition or head).head]
        before = parse.tokens[max(mention.first - _NEAR, 0) : mention.first]
        own = {
            "spoken": spoken,
            "recalled": narration.recalled[head.i],
            "shown": not (spoken or narration.recalled[head.i]),
            "relayed": narration.relayed[head.i],
            "happens": clause is not None,
            "main clause": clause is not None and clause.role == "main" and clause.asserted and not clause.negated,
            "character acts": clause is not None and any(i in narration.referents for i in clause.subjects),
            "under a noun": above.pos in ("NOUN", "PROPN"),
            "here": is_cue("here", (token.lower for token in before)),
            "opens chapter": not spoken and head.i in openings,
            "owned": mention.owner is not None,
            "plural": mention.plural,
        }
        own |= {f"preposition {x}": bool(preposition and is_cue(x, [preposition.lower])) for x in _PREPOSITIONS}
        own |= {f"determiner {x}": is_cue(x, (child.lower for child in parse.children(head))) for x in _DETERMINERS}
        own |= {f"verb {x}": bool(verb and is_cue(x, [verb.lemma])) for x in _VERBS}
        there = own["preposition inside"] or own["preposition at"] or own["preposition through"]
        told = (there and not own["under a noun"]) or own["verb arrive"]
        own["staying"] = own["here"] or (own["shown"] and own["happens"] and told)
        for name, flag in own.items():
            flags[name].append(flag)
    return {name: np.array(values, np.bool_) for name, values in flags.items()}


def goes_there(cues: MentionFlags) -> Mask:
    """The mentions of a place to which the narration has a character go, or at which it has someone arrive."""
    towards = cues["preposition to"] | cues["preposition into"]
    goes = cues["character acts"] & (cues["verb go"] | cues["verb arrive"]) & towards
    arrives = cues["verb arrive"] & (cues["preposition inside"] | cues["preposition at"]) & ~cues["under a noun"]
    return cues["shown"] & cues["happens"] & (goes | arrives)


def verb_of(parse: Parse, mention: PlaceMention) -> Token | None:
    """The nearest verb above the mention."""
    return next((x for x in parse.ancestors(parse.tokens[mention.head]) if x.pos in ("VERB", "AUX")), None)
