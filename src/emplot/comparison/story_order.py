"""A book's scenes in story time: what Konle and Jannidis call its plot, as against its syuzhet."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from math import inf
from statistics import median

import numpy as np
from numpy.typing import NDArray

from emplot.model.plot import Plot
from emplot.model.text import Span


def scenes_in_story_order(plot: Plot) -> tuple[int, ...] | None:
    """Indices into `plot.scenes`, or None if no event has a rank in story time.

    A scene that is mostly flashback moves to where its events are ranked. The others keep their order.
    """
    events = [x for x in plot.events if x.order is not None and x.scene is not None and 0 <= x.scene < len(plot.scenes)]
    if not events:
        return None
    in_flashback = np.zeros(len(plot.text), np.bool_)
    for flashback in plot.flashbacks:
        in_flashback[flashback.start : flashback.end] = True
    is_flashback_scene = [_is_mostly(in_flashback, scene) for scene in plot.scenes]
    ranks = defaultdict(list)
    for event in events:
        scene = event.scene or 0
        if _is_mostly(in_flashback, Span(event.start or 0, event.end or 0)) == is_flashback_scene[scene]:
            ranks[scene].append(event.order or 0)
    times = _scene_times(is_flashback_scene, {scene: median(own) for scene, own in ranks.items()})
    return tuple(sorted(range(len(times)), key=times.__getitem__))


def _is_mostly(marked: NDArray[np.bool_], span: Span) -> bool:
    return bool(2 * marked[span.start : span.end].sum() > span.end - span.start)


def _scene_times(is_flashback_scene: Sequence[bool], ranks: dict[int, float]) -> list[float]:
    """Each scene's story time. One without an event goes with its neighbour; a flashback without any stays put."""
    reached = next((ranks[scene] for scene in sorted(ranks) if not is_flashback_scene[scene]), inf)
    times = []
    for is_flashback, run in groupby(range(len(is_flashback_scene)), is_flashback_scene.__getitem__):
        scenes = list(run)
        time = next((ranks[scene] for scene in scenes if scene in ranks), reached) if is_flashback else reached
        for scene in scenes:
            time = ranks.get(scene, time) if is_flashback else max(time, ranks.get(scene, time))
            times.append(time)
        reached = reached if is_flashback else time
    return times
