"""The three evaluations of `emplot judge`: of graphs, of event lists and of STAC classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from emplot.causality.judging.baselines import stac_by_prompt
from emplot.causality.judging.judged_graph import JudgedStory
from emplot.causality.judging.statistics import Statistics, agreement, mean_score, win_rate
from emplot.causality.judging.verdicts import CRITERIA, DIMENSIONS, TOP_SCORE, compare_graphs, rate_events
from emplot.causality.llm.runner import RequestRunner
from emplot.model.causal import Stac
from emplot.model.errors import ModelError


@dataclass(frozen=True, slots=True)
class Judgement:
    """The statistics of an evaluation, by measure, and the names of the stories that were judged."""

    stories: tuple[str, ...]
    figures: Mapping[str, Statistics]


@dataclass(frozen=True, slots=True)
class LabelledStory:
    """A story's events with our classifier's classes, and with the user's own if there are any."""

    name: str
    events: tuple[str, ...]
    classifier: tuple[Stac, ...]
    reference: tuple[Stac, ...] | None = None


def judge_graphs(ours: Sequence[JudgedStory], rivals: Sequence[JudgedStory], runner: RequestRunner) -> Judgement:
    """Our win rate on each of the eight dimensions, over the stories that both sides have."""
    by_name = {rival.name: rival for rival in rivals}
    points = compare_graphs([(own, by_name[own.name]) for own in ours if own.name in by_name], runner)
    stories = _require_stories(tuple(points))
    return Judgement(stories, {name: win_rate([points[story][name] for story in stories]) for name in DIMENSIONS})


def judge_events(ours: Sequence[JudgedStory], rivals: Sequence[JudgedStory] | None, runner: RequestRunner) -> Judgement:
    """Mean scores from 0 to 5. Each list is rated alone; with rivals, only stories rated on both sides count."""
    scores = rate_events([*ours, *(rivals or ())], runner)
    sides = {"": dict(zip((own.name for own in ours), scores, strict=False))}
    if rivals is not None:
        sides["rival_"] = dict(zip((own.name for own in rivals), scores[len(ours) :], strict=True))
    stories = _require_stories(tuple(own.name for own in ours if all(side.get(own.name) for side in sides.values())))
    figures = {
        prefix + name: mean_score([rated[name] for story in stories if (rated := side[story])], TOP_SCORE)
        for prefix, side in sides.items()
        for name in CRITERIA
    }
    return Judgement(stories, figures)


def judge_stac(stories: Sequence[LabelledStory], runner: RequestRunner) -> Judgement:
    """How far STAC by prompt agrees with our classifier, and each of them with the user's labels."""
    prompted = stac_by_prompt([story.events for story in stories], runner)
    names = _require_stories(tuple(stories[story].name for story in sorted({story for story, _ in prompted})))
    classified = {(story, event): stories[story].classifier[event] for story, event in prompted}
    figures = {"prompt_vs_classifier": agreement(list(classified.values()), list(prompted.values()))}
    if gold := {(story, event): labels[event] for story, event in prompted if (labels := stories[story].reference)}:
        for name, found in (("classifier", classified), ("prompt", prompted)):
            figures[f"{name}_vs_reference"] = agreement(list(gold.values()), [found[key] for key in gold])
    return Judgement(names, figures)


def _require_stories(stories: tuple[str, ...]) -> tuple[str, ...]:
    if not stories:
        raise ModelError("No story could be judged; the warnings say why. Try a stronger model, or shorter stories.")
    return stories
