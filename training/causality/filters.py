"""Train which events are sound and which links true: `python -m training.causality.filters`.

Both learn from the verdicts in `labels/verdicts`. Train the salience and the links first.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import Ridge

from emplot.causality.local.acceptability import form_columns, mean_states, soundness_columns
from emplot.causality.local.engine import ScoredChain
from emplot.causality.local.token_index import voices_of
from emplot.language.encoder import WIDTH
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from evaluation.datasets.plots import labelled_works, story_of
from evaluation.datasets.sentences import FOLDS, fold_of
from evaluation.datasets.story_graphs import LABELS
from evaluation.labelling.verdicts import Item, digest, stored
from training.causality.links import chain_at, worded_at
from training.trees import fit_trees
from training.weights import save_arrays, save_trees

PROBE_PENALTY = 3.0
SETTINGS = {"objective": "binary:logistic", "max_depth": 4, "eta": 0.04, "colsample_bytree": 0.4, "min_child_weight": 8}
ROUNDS = 300
UNTRUE_WEIGHT = 3  # To be false is worse than to be unclear.


@dataclass(frozen=True)
class Judged:
    """One work's events or links, with their verdicts. `states` are what the probe of events reads."""

    work: str
    features: FeatureTable
    verdicts: np.ndarray
    states: np.ndarray | None = None

    @property
    def good(self) -> np.ndarray:
        return np.isin(self.verdicts, ("sound", "yes"))


def sheets() -> Iterator[tuple[str, Story, list[Item]]]:
    """Each sheet's part on each work."""
    parts = defaultdict(list)
    for path in sorted((LABELS / "verdicts").glob("*.jsonl")):
        for item in stored(path):
            parts[item["work"], path].append(item)
    works = {gold["id"]: gold for gold in labelled_works()}
    return ((work, story_of(works[work]), own) for (work, _), own in parts.items())


def judged_events() -> Iterator[Judged]:
    """A verdict on an event counts as long as emplot still words it so."""
    for work, story, items in sheets():
        events, voices = [item for item in items if "event" in item], voices_of(story)
        now = worded_at(voices, [item["event"] for item in events])
        if worded := {place: x for place, x in now if digest(x.text) == events[place]["wording"]}:
            wordings, verdicts = list(worded.values()), np.array([events[place]["verdict"] for place in worded])
            columns = soundness_columns(voices, wordings, form_columns(voices, wordings), np.zeros(WIDTH, np.float32))
            yield Judged(work, FeatureTable.from_columns(columns), verdicts, mean_states(voices, wordings))


def judged_links() -> Iterator[Judged]:
    for work, story, items in sheets():
        spans = [item["event"] for item in items if "event" in item]
        chain, places = chain_at(story, spans)
        scored, at = ScoredChain(chain), {tuple(spans[place]): number for number, place in places.items()}
        links = {tuple(at.get(tuple(span)) for span in x["link"]): x["verdict"] for x in items if "link" in x}
        if pairs := [(cause, effect) for cause, effect in links if cause in scored.scores.get(effect, ())]:
            features = scored.passages.features(pairs, scored.scores, scored.outgoing)
            yield Judged(work, features, np.array([links[pair] for pair in pairs]))


def fit_probe(works: Sequence[Judged]) -> np.ndarray:
    return Ridge(PROBE_PENALTY).fit(np.vstack([x.states for x in works]), np.concatenate([x.good for x in works])).coef_


def fit(works: Sequence[Judged]):
    table, good = FeatureTable.concatenate(x.features for x in works), np.concatenate([x.good for x in works])
    weights = np.concatenate([np.where(x.verdicts == "untrue", UNTRUE_WEIGHT, 1) for x in works])
    return fit_trees(table, good, ROUNDS, weights, **SETTINGS)


def out_of_fold(works: Sequence[Judged]) -> list[np.ndarray]:
    models = [fit([x for x in works if fold_of(x.work) != fold]) for fold in range(FOLDS)]
    return [models[fold_of(x.work)].predict(x.features) for x in works]


def train(name: str, works: Sequence[Judged]) -> None:
    save_trees(f"causality/{name}", fit(works))
    chances, good = np.concatenate(out_of_fold(works)), np.concatenate([x.good for x in works])
    for least in (0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9):
        kept = chances >= least
        print(f"{name} from {least}, cross-validated: {kept.mean():.2f} kept, {good[kept].mean():.2f} of them good")


def train_soundness() -> None:
    events = list(judged_events())
    probes = [fit_probe([x for x in events if fold_of(x.work) != fold]) for fold in range(FOLDS)]
    for work in events:
        work.features.column("probe")[:] = work.states @ probes[fold_of(work.work)]
    save_arrays("causality/acceptability", {"probe": fit_probe(events)})
    train("acceptability", events)


def main() -> None:
    train_soundness()
    train("link_confidence", list(judged_links()))


if __name__ == "__main__":
    main()
