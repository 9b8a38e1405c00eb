"""How much fighting, love and talk a scene holds, and between whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import combinations

from emplot.model.story import Interaction, Speech
from emplot.model.text import Span, within
from emplot.narrative.actions import Triple
from emplot.narrative.affect.norms import DIGITS, Affect, mean_affect
from emplot.narrative.kinds import BUILT_IN, ActionKind
from emplot.narrative.narration import Narration
from emplot.narrative.presence.occurrences import is_present_speech

Pair = tuple[str, str]

FEWEST_ACTIONS = 10  # Otherwise one stray "enemy" in a scene of talk with three actions is a novel's fiercest fight.


def kind_scores(
    triples: Sequence[Triple], kinds: Sequence[ActionKind], narration: Narration, out_of: int | None = None
) -> dict[str, float]:
    """For each kind, the share of the actions that have one of its words. What is denied does not count."""
    total = max(FEWEST_ACTIONS, len(triples) if out_of is None else out_of)
    return {kind.name: _share(sum(_is_of(kind, x, narration) for x in triples), total) for kind in kinds}


def added_kinds(scores: Mapping[str, float]) -> dict[str, float]:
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
    speech: Sequence[Speech],
    kinds: Sequence[ActionKind],
    ratings: Mapping[str, Affect],
    narration: Narration,
) -> tuple[Interaction, ...]:
    """Each pair's part of the scene's scores, for the pairs who act on or speak to each other."""
    between = defaultdict(list)
    for triple in triples:
        for pair in _pairs(triple, present, narration):
            between[pair].append(triple)
    said: Counter[Pair] = Counter()
    for pair, span in _addressed([x for x in within(scene, speech) if is_present_speech(x, narration)], present):
        said[pair] += _word_count(Span(span.start, min(span.end, scene.end)), narration)
    length, found = _word_count(scene, narration), []
    for pair in sorted({*between, *said}):
        scores = kind_scores(between[pair], kinds, narration, out_of=len(triples))
        valence = mean_affect((word for triple in between[pair] for word in triple.words), ratings).valence
        talk = _share(said[pair], length)
        found.append(Interaction(pair, scores["fight"], scores["erotic"], talk, valence, added_kinds(scores)))
    return tuple(found)


def _is_of(kind: ActionKind, triple: Triple, narration: Narration) -> bool:
    if triple.action.negated:
        return False
    # A user may list "rode" for "ride". In our own lists that would take "wound the clock" for a wound.
    as_written = kind.name not in BUILT_IN and " " not in triple.action.verb
    written = [narration.parse.tokens[triple.clause.head].text] if as_written else []
    personal = len(triple.characters) == 2 and triple.action.verb.casefold() in kind.personal
    return personal or any(map(kind.has, (*triple.words, *written)))


def _pairs(triple: Triple, present: Set[str], narration: Narration) -> list[Pair]:
    """Subject and object; or else the two in "he kissed her hand", "Tom and Jim fought" and "they embraced"."""
    parse, clause, involved = narration.parse, triple.clause, set(triple.characters)
    if len(involved) < 2:
        tokens = [*parse.covering(clause), *(() if clause.patients else clause.agents)]
        involved.update(narration.referents[i] for i in tokens if i in narration.referents and not _joins(i, triple))
        agents = [parse.tokens[i] for i in clause.agents]
        if not involved and not clause.patients and any(x.pos == "PRON" and x.has("Number=Plur") for x in agents):
            involved = set(present) if len(present) == 2 else set()
    subject = triple.action.subject if triple.action.subject_is_character else None
    pairs = combinations(sorted(involved & present), 2)
    return [pair for pair in pairs if subject is None or subject in pair]


def _joins(token: int, triple: Triple) -> bool:
    """Those who do something to a third together ("Tom and Jim fought the bear") do not do it to each other."""
    return token in triple.clause.agents and bool(triple.clause.patients)


def _addressed(speech: Sequence[Speech], present: Set[str]) -> Iterator[tuple[Pair, Speech]]:
    """Speech goes to its addressee; or else to the last other speaker, the next one, or the only one there to hear."""
    speakers = [said.speaker for said in speech]
    before, after = _other_speakers(speakers), _other_speakers(speakers[::-1])[::-1]
    for said, earlier, later in zip(speech, before, after, strict=True):
        hearers = present - {said.speaker}
        likely = (said.addressee, earlier, later, *(hearers if len(hearers) == 1 else ()))
        hearer = next((who for who in likely if who in hearers), None)
        if said.speaker and hearer:
            yield (min(said.speaker, hearer), max(said.speaker, hearer)), said


def _other_speakers(speakers: Sequence[str | None]) -> list[str | None]:
    """For each turn, who last spoke before it, other than its own speaker."""
    found: list[str | None] = []
    latest = other = None
    for speaker in speakers:
        if speaker is not None and speaker != latest:
            latest, other = speaker, latest
        found.append(other)
    return found


def _word_count(span: Span, narration: Narration) -> int:
    tokens = narration.parse.covering(span)
    return int(narration.words[tokens.start : tokens.stop].sum())


def _share(part: int, whole: int) -> float:
    return round(part / whole, DIGITS) if whole else 0.0
