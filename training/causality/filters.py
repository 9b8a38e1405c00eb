"""Train which events are acceptable and which links true: python -m training.causality.filters

Both learn from the verdicts in `evaluation/labels/verdicts`. Train the salience and the links first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import Ridge

from emplot.causality.local.acceptability import MEAN_STATE_FEATURES, acceptability_features, form_features, mean_states
from emplot.causality.local.engine import ScoredChain
from emplot.causality.local.token_index import index_tokens
from emplot.language.encoder import WIDTH
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from evaluation.datasets.files import Record
from evaluation.datasets.matching import Coverage
from evaluation.datasets.plots import FOLDS, fold_of, labelled_works
from evaluation.datasets.texts import analyse_story
from evaluation.datasets.verdicts import digest, judged_sheets
from training.causality.chains import chain_at, word_passages
from training.trees import fit_trees
from training.weights import named_probe, save_arrays, save_trees

PROBE_PENALTY = 3.0
SETTINGS = {"objective": "binary:logistic", "max_depth": 4, "eta": 0.04, "colsample_bytree": 0.4, "min_child_weight": 8}
ROUNDS = 300
UNTRUE_WEIGHT = 3  # To be false is worse than to be unclear.
THRESHOLDS = (0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
# A verdict cannot be moved to another wording, and about a third of the judged events are worded otherwise today.
MOST_REWORDED = 0.5


@dataclass(frozen=True)
class JudgedItems:
    """One work's events or links, with their features and verdicts. `states` are the input of the events' probe."""

    work: str
    features: FeatureTable
    verdicts: np.ndarray
    states: np.ndarray | None = None

    @property
    def accepted(self) -> np.ndarray:
        return np.isin(self.verdicts, ("sound", "yes"))


def _sheets() -> Iterator[tuple[str, Story, list[Record], list[Record]]]:
    plots = {plot["id"]: plot for plot in labelled_works()}
    for work, events, links in judged_sheets():
        yield work, analyse_story(plots[work]["text"], plots[work]["lang"]), events, links


def judged_events() -> Iterator[JudgedItems]:
    """The judged events that emplot still words as the judge saw them."""
    with Coverage(MOST_REWORDED) as coverage:
        for work, story, events, _ in _sheets():
            tokens = index_tokens(story)
            current, event_of = word_passages(tokens, [event["event"] for event in events])
            pairs = [(current[event], events[index]) for index, event in event_of.items()]
            unchanged = [(wording, item) for wording, item in pairs if digest(wording.text) == item["wording"]]
            coverage.count("verdicts on wordings", len(events), len(unchanged))
            if unchanged:
                wordings = [wording for wording, _ in unchanged]
                verdicts = np.array([item["verdict"] for _, item in unchanged])
                no_probe = np.zeros(WIDTH, np.float32)
                columns = acceptability_features(tokens, wordings, form_features(tokens, wordings), no_probe)
                yield JudgedItems(work, FeatureTable.from_columns(columns), verdicts, mean_states(tokens, wordings))


def judged_links() -> Iterator[JudgedItems]:
    """The judged links that the link scorer has among its candidates."""
    with Coverage() as coverage:
        for work, story, events, links in _sheets():
            spans = [tuple(event["event"]) for event in events]
            chain, event_of = chain_at(story, spans, coverage)
            event_at = {spans[index]: event for index, event in event_of.items()}
            verdicts = {tuple(event_at.get(tuple(span)) for span in link["link"]): link["verdict"] for link in links}
            scored = ScoredChain(chain)
            pairs = [(cause, effect) for cause, effect in verdicts if cause in scored.scores.causes.get(effect, ())]
            coverage.count("verdicts on links", len(links), len(pairs))
            if pairs:
                features = scored.confidence.features(pairs, scored.scores)
                yield JudgedItems(work, features, np.array([verdicts[pair] for pair in pairs]))


def fit_probe(works: Sequence[JudgedItems]) -> np.ndarray:
    """A ridge regression from an event's mean word vector to whether it is sound."""
    states, accepted = np.vstack([work.states for work in works]), np.concatenate([work.accepted for work in works])
    return Ridge(PROBE_PENALTY).fit(states, accepted).coef_


def fit_filter(works: Sequence[JudgedItems]) -> Trees:
    table = FeatureTable.concatenate(work.features for work in works)
    accepted = np.concatenate([work.accepted for work in works])
    weights = np.concatenate([np.where(work.verdicts == "untrue", UNTRUE_WEIGHT, 1) for work in works])
    return fit_trees(table, accepted, ROUNDS, weights, **SETTINGS)


def _without_fold(works: Sequence[JudgedItems], fold: int) -> list[JudgedItems]:
    return [work for work in works if fold_of(work.work) != fold]


def train_filter(name: str, works: Sequence[JudgedItems]) -> None:
    """Saves the trees, and prints the cross-validated precision at some thresholds."""
    save_trees(f"causality/{name}", fit_filter(works))
    models = [fit_filter(_without_fold(works, fold)) for fold in range(FOLDS)]
    probabilities = np.concatenate([models[fold_of(work.work)].predict(work.features) for work in works])
    accepted = np.concatenate([work.accepted for work in works])
    for threshold in THRESHOLDS:
        if (kept := probabilities >= threshold).any():
            print(f"{name} from {threshold}, cross-validated: {kept.mean():.2f} kept, {accepted[kept].mean():.2f} good")


def train_acceptability() -> None:
    """The trees learn from a probe that has not seen the work."""
    works = list(judged_events())
    probes = [fit_probe(_without_fold(works, fold)) for fold in range(FOLDS)]
    for work in works:
        work.features.column("probe")[:] = work.states @ probes[fold_of(work.work)]
    save_arrays("causality/acceptability", named_probe("probe", MEAN_STATE_FEATURES, fit_probe(works)))
    train_filter("acceptability", works)


def main() -> None:
    train_acceptability()
    train_filter("link_confidence", list(judged_links()))


if __name__ == "__main__":
    main()
