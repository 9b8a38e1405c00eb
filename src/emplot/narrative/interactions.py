"""How much fighting, love and talk a scene holds, and between whom."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import combinations

import numpy as np

from emplot.model.story import Interaction
from emplot.model.text import Span, within
from emplot.narrative.actions import Triple
from emplot.narrative.affect.norms import DIGITS, Affect, mean_affect
from emplot.narrative.kinds import BUILT_IN, ActionKind
from emplot.narrative.narration import Narration, Utterance

CharacterPair = tuple[str, str]

FEWEST_ACTIONS = 10  # Otherwise one stray "enemy" in a scene of talk with three actions is a novel's fiercest fight.


def matching_kinds(triple: Triple, kinds: Sequence[ActionKind], narration: Narration) -> list[str]:
    """The names of the kinds that list one of the triple's words. A negated triple is of no kind."""
    clause, names = triple.clause, []
    for kind in () if clause.negated else kinds:
        words = triple.words
        # A user may list "rode" for "ride". In our own lists that would take "wound the clock" for a wound.
        if kind.name not in BUILT_IN and " " not in clause.verb:
            words += (narration.parse.tokens[clause.head].text,)
        if any(map(kind.has, words)) or (len(triple.characters) == 2 and clause.verb.casefold() in kind.personal):
            names.append(kind.name)
    return names


def kind_scores(triple_kinds: Iterable[Sequence[str]], kinds: Sequence[ActionKind], total: int) -> dict[str, float]:
    """For each kind, its share of a scene's `total` actions. `triple_kinds` has the kinds of some of them."""
    names = [name for matching in triple_kinds for name in matching]
    return {kind.name: _share(names.count(kind.name), max(FEWEST_ACTIONS, total)) for kind in kinds}


def added_kinds(scores: Mapping[str, float]) -> dict[str, float]:
    """The scores of the kinds that a user has added."""
    return {name: score for name, score in sorted(scores.items()) if name not in BUILT_IN}


def talk_share(scene: Span, narration: Narration) -> float:
    """The share of the scene's words that are direct speech."""
    tokens = narration.parse.covering(scene)
    words = narration.words[tokens.start : tokens.stop]
    return _share(int((words & narration.spoken[tokens.start : tokens.stop]).sum()), int(words.sum()))


def find_interactions(
    scene: Span,
    present: Set[str],
    triples: Sequence[Triple],
    triple_kinds: Sequence[Sequence[str]],
    kinds: Sequence[ActionKind],
    ratings: Mapping[str, Affect],
    narration: Narration,
) -> tuple[Interaction, ...]:
    """Each pair's part of the scene's scores, for the pairs who act on or speak to each other."""
    triples_by_pair = defaultdict(list)
    for index, triple in enumerate(triples if len(present) > 1 else ()):
        for pair in _pairs(triple, present, narration):
            triples_by_pair[pair].append(index)
    tokens, words_said = narration.parse.covering(scene), Counter[CharacterPair]()
    for pair, utterance in _addressed(within(scene, narration.utterances), present):
        words_said[pair] += _word_count(utterance.tokens.start, min(utterance.tokens.stop, tokens.stop), narration)
    length, interactions = _word_count(tokens.start, tokens.stop, narration), []
    for pair in sorted({*triples_by_pair, *words_said}):
        indices = triples_by_pair[pair]
        scores = kind_scores((triple_kinds[i] for i in indices), kinds, len(triples))
        valence = mean_affect((word for i in indices for word in triples[i].words), ratings).valence
        talk = _share(words_said[pair], length)
        interactions.append(Interaction(pair, scores["fight"], scores["erotic"], talk, valence, added_kinds(scores)))
    return tuple(interactions)


def _pairs(triple: Triple, present: Set[str], narration: Narration) -> list[CharacterPair]:
    """Subject and object; or else the two in "he kissed her hand", "Tom and Jim fought" and "they embraced"."""
    parse, clause, involved = narration.parse, triple.clause, set(triple.characters)
    if len(involved) < 2:
        tokens = set(parse.covering(clause))
        # Those who act on a third together ("Tom and Jim fought the bear") do not act on each other.
        tokens = tokens.difference(clause.agents) if clause.patients else tokens.union(clause.agents)
        involved.update(map(narration.referents.__getitem__, narration.referents.keys() & tokens))
        if not involved and not clause.patients and len(present) == 2:
            agents = [parse.tokens[i] for i in clause.agents]
            if any(agent.pos == "PRON" and agent.has("Number=Plur") for agent in agents):
                involved = set(present)
    subject = triple.subject if triple.subject_is_character else None
    return [pair for pair in combinations(sorted(involved & present), 2) if subject is None or subject in pair]


def _addressed(utterances: Sequence[Utterance], present: Set[str]) -> Iterator[tuple[CharacterPair, Utterance]]:
    """Speech goes to its addressee; or else to the last other speaker, the next one, or the only one there to hear."""
    speakers = [utterance.speech.speaker for utterance in utterances]
    before, after = _other_speakers(speakers), _other_speakers(speakers[::-1])[::-1]
    for utterance, speaker, earlier, later in zip(utterances, speakers, before, after, strict=True):
        listeners = present - {speaker}
        likely = (utterance.speech.addressee, earlier, later, *(listeners if len(listeners) == 1 else ()))
        addressee = next((who for who in likely if who in listeners), None)
        if speaker and addressee:
            yield (min(speaker, addressee), max(speaker, addressee)), utterance


def _other_speakers(speakers: Sequence[str | None]) -> list[str | None]:
    """For each turn, who last spoke before it, other than its own speaker."""
    found: list[str | None] = []
    latest = other = None
    for speaker in speakers:
        if speaker is not None and speaker != latest:
            latest, other = speaker, latest
        found.append(other)
    return found


def _word_count(start: int, stop: int, narration: Narration) -> int:
    return int(np.count_nonzero(narration.words[start:stop]))


def _share(part: int, whole: int) -> float:
    return round(part / whole, DIGITS) if whole else 0.0
