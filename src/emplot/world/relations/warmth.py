"""The warmth between two characters in each scene, from the passages that concern them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from emplot.language.clause import Clause
from emplot.language.encoder import Vectors
from emplot.language.parse import Token
from emplot.model.story import Interaction, Scene
from emplot.model.text import index_at, within
from emplot.narrative.story import Story
from emplot.world.relations.lexicon import lexicon
from emplot.world.relations.passages import Channel, PairPassage
from emplot.world.relations.referents import Referents

# What a third person says of two is not their own feeling, and a sentence that names only one may be about anything.
CHANNEL_WEIGHTS: dict[Channel, float] = {
    "said_to": 1,
    "manner": 1,
    "narrated": 1,
    "said_of": 0.7,
    "thought": 0.7,
    "nearby": 0.5,
    "together": 0.5,
    "hearsay": 0,
}
LONG_PASSAGE = 40  # Tokens. A longer one counts for less, since much of it is about something else.
# Both were chosen on the development novels, to tell the scenes of enemies from those of friends and lovers.
LEAST_EVIDENCE = 0.2  # One sure passage with a warmth of 0.45 either way, or several weaker ones.
PRIOR = 0.3  # Added to the divisor, so that little evidence gives a value nearer to 0.
IN_COMPANY = 0.3  # For a feeling with no stated object while others are present: as if three could be meant.
MEMORY = 1.5  # The most that earlier scenes weigh: about three sure passages. At 2, a real quarrel no longer showed.
DIGITS = 2


def scenes_with_warmth(story: Story, passages: Sequence[PairPassage], warmth: Vectors) -> tuple[Scene, ...]:
    """The scenes with a warmth for each pair that has enough evidence in them.

    It is the mean over the pair's passages, each weighted by the square of its own warmth, and over the pair's past.
    So one kiss is not lost among fifty remarks on the weather, and one frown does not undo a courtship.
    """
    referents = Referents(story)
    weighed: list[dict[tuple[str, str], list[tuple[float, float]]]] = [defaultdict(list) for _ in story.scenes]
    for passage, value in zip(passages, warmth.tolist(), strict=True):
        if (number := index_at(passage.start, story.scenes)) is not None:
            weight = value**2 * _relevance(passage, story.clauses)
            if {*story.scenes[number].present} - {*passage.pair} and not _is_aimed(passage, referents):
                weight *= IN_COMPANY
            weighed[number][passage.pair].append((value, weight))
    found = []
    past: dict[tuple[str, str], tuple[float, float]] = {}
    for scene, pairs in zip(story.scenes, weighed, strict=True):
        met = {x.characters: x for x in scene.interactions}
        for pair, own in pairs.items():
            values = [*own, past.get(pair, (0, 0))]
            total, evidence = sum(value * weight for value, weight in values), sum(weight for _, weight in values)
            past[pair] = total / (evidence or 1), min(evidence, MEMORY)
            if sum(weight for _, weight in own) >= LEAST_EVIDENCE:
                silent = Interaction(pair, kinds=dict.fromkeys(scene.kinds, 0.0))
                met[pair] = replace(met.get(pair, silent), warmth=round(total / (evidence + PRIOR), DIGITS) + 0.0)
        found.append(replace(scene, interactions=tuple(met[pair] for pair in sorted(met))))
    return tuple(found)


def _is_aimed(passage: PairPassage, referents: Referents) -> bool:
    """Whether the feeling is one's for the other. In "she saw disdain in his eye" it may be for anyone in the room."""
    if passage.channel not in ("narrated", "nearby"):
        return True
    words = (referents.parse.tokens[i] for i in passage.tokens)
    listed = lexicon(referents.language, "warmth")
    return any({*passage.pair} <= _parties(word, referents) for word in words if listed.of(word))


def _parties(word: Token, referents: Referents) -> set[str]:
    """Whose the word is, and the subjects and objects of its clause, with or without a preposition."""
    parse, clause = referents.parse, referents.clause_of(word)
    heads = [word, parse.tokens[clause.head]] if clause else [word]
    links = [link for head in heads for link in parse.children(head) if link.pos == "ADP"]
    tokens = [x.i for head in heads for x in parse.children(head)]
    tokens += [x.i for link in links for x in parse.children(link)]
    tokens += [*clause.subjects, *clause.patients] if clause else []
    return {party[0] for party in map(referents.at, tokens) if party}


def _relevance(passage: PairPassage, clauses: Sequence[Clause]) -> float:
    """How far the passage tells of these two now. "He had loved her" tells of an earlier time."""
    past = [clause.past_perfect for clause in within(passage, clauses) if clause.role == "main"]
    now = 1 - sum(past) / len(past) if past else 1
    return CHANNEL_WEIGHTS[passage.channel] * passage.certainty * now * min(1, LONG_PASSAGE / len(passage.tokens))
