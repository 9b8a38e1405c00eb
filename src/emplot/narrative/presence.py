"""Who is in a scene, as opposed to being talked about or remembered."""

from collections.abc import Sequence

from emplot.model.story import Speech
from emplot.model.text import Span, within
from emplot.narrative.narration import Narration


def present_in(scene: Span, narration: Narration, speech: Sequence[Speech]) -> frozenset[str]:
    """Those who are the subject of a clause of the narration, and those who speak."""
    subjects = {
        narration.referents.get(subject)
        for clause in within(scene, narration.clauses)
        if not narration.relayed[clause.head]
        for subject in (*clause.subjects, *clause.agents)
    }
    speakers = {said.speaker for said in within(scene, speech) if is_said_now(said, narration)}
    return frozenset(who for who in subjects | speakers if who is not None)


def is_said_now(said: Speech, narration: Narration) -> bool:
    """Whether this is direct speech of the story's present, unlike '"Never," he had told her.'"""
    tokens = narration.parse.covering(said)
    return said.kind == "direct" and not narration.recalled[tokens.start : tokens.stop].any()
