"""Train how much a sentence matters to the plot: python -m training.causality.events"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from emplot.causality.local.acceptability import form_features
from emplot.causality.local.plot_relevance import CENTRED_STATE_FEATURES, centred_states, plot_relevance_features
from emplot.causality.local.salience import MEANING_FEATURES, SentenceVectors, probe_scores, salience_features
from emplot.causality.local.selection import select_greedily
from emplot.causality.local.token_index import index_tokens
from emplot.causality.local.wording import word_event
from emplot.language.encoder import WIDTH
from emplot.model.text import LANGUAGE_NAMES, Span
from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from evaluation.datasets import files
from evaluation.datasets.files import Record
from evaluation.datasets.matching import Coverage, match_events, mostly_inside
from evaluation.datasets.plots import FOLDS, fold_of, is_novel, labelled_works
from evaluation.datasets.ratings import RatedSpan, rated_spans
from evaluation.datasets.texts import analyse_story
from training.causality.chains import sentence_spans
from training.causality.summaries import retold_share
from training.trees import SEED, fit_trees
from training.weights import named_probe, save_arrays, save_trees

LATER_SPAN = 0.7  # The target of a sentence that tells an event, but not best.
LESSER_EVENT = 0.65  # The factor for an event of a novel that is no turning point.
PENALTY = {"key event": 30.0, "eventfulness": 5.0, "lemmas": 300.0, "relevance": 3.0}
RATING_VALUES = np.array([0, 0.1, 0.45, 1])  # What only touches on the plot is worth little more than scenery.
FEWEST_WORKS = 4  # In which a lemma must occur to get a weight, so that no name does.
NOVEL_GAIN = 3.0  # Key sentences are so rare in a novel that they would hardly move the probes.
KEPT_OF_NOVEL = 0.3  # Of its other sentences, for the trees.

Columns = dict[str, Any]


@dataclass(frozen=True)
class RatedWork:
    """A work with the targets for each of its sentences.

    `salience` says from 0 to 1 how well a sentence tells a key event. `relevance` is its rated relevance to the plot,
    and `rating` that or else its rated eventfulness. Both are NaN for a sentence that nobody rated.
    """

    plot: Record
    sentences: SentenceVectors
    salience: np.ndarray
    rating: np.ndarray
    relevance: np.ndarray

    @property
    def fold(self) -> int:
        return fold_of(self.plot["id"])

    @property
    def probe_target(self) -> np.ndarray:
        return (self.salience - self.salience.mean()) * (NOVEL_GAIN if is_novel(self.plot) else 1)

    @property
    def row_weight(self) -> float:
        """Novels count double, and the stories that have only summaries half."""
        return 2 if is_novel(self.plot) else 1 if self.plot["events"] else 0.5


def rated_works() -> list[RatedWork]:
    """The works with labelled plots, and the summarised stories of SQuALITY."""
    # The full stop keeps `fold_of` from taking the id's digits for the number of a chapter.
    summarised = [story | {"id": f"{story['id']}.", "events": []} for story in files.records("squality", "train")]
    scales = {scale: rated_spans(scale) for scale in ("eventfulness", "plot-relevance")}
    works = []
    with Coverage() as coverage:
        for plot in (*labelled_works(), *summarised):
            story = analyse_story(plot["text"], plot["lang"])
            sentences, spans = SentenceVectors(index_tokens(story)), sentence_spans(story)
            salience = (
                retold_share(sentences, plot["summaries"]) if "summaries" in plot else _key_sentences(plot, spans)
            )
            eventfulness, relevance = (
                _highest_ratings(scale, ratings.get(plot["id"], []), spans, coverage)
                for scale, ratings in scales.items()
            )
            rating = np.where(np.isnan(relevance), eventfulness, relevance)
            works.append(RatedWork(plot, sentences, salience, rating, relevance))
    return works


def _highest_ratings(
    scale: str, ratings: Sequence[RatedSpan], sentences: Sequence[Span], coverage: Coverage
) -> np.ndarray:
    highest = np.full(len(sentences), np.nan)
    for index, sentence in coverage.match(scale, ratings, sentences).items():
        highest[sentence] = np.fmax(highest[sentence], ratings[index].rating)
    return highest


def _key_sentences(plot: Record, sentences: Sequence[Span]) -> np.ndarray:
    """How well each sentence tells one of the plot's events, from 0 to 1."""
    labels, values = [], []
    for event in plot["events"]:
        for rank, span in enumerate(event["spans"]):
            labels.append(Span(*span))
            values.append((LATER_SPAN if rank else 1) * (1 if event.get("turning", True) else LESSER_EVENT))
    salience = np.zeros(len(sentences))
    for value in set(values):
        spans = {label for label, own in zip(labels, values, strict=True) if own == value}
        salience = np.maximum(salience, value * mostly_inside(sentences, list(spans)))
    return salience


def fit_probes(works: Sequence[RatedWork]) -> dict[str, np.ndarray]:
    """Ridge regressions from a sentence's vector, and from its lemmas, to targets that are centred within each work."""
    squares, products = defaultdict(float), defaultdict(float)
    for work in works:
        vectors, rated = work.sentences.meanings(), ~np.isnan(work.rating)
        ratings = work.rating[rated] - (work.rating[rated].mean() if rated.any() else 0)
        for name, table, target in (
            ("key event", vectors, work.probe_target),
            ("eventfulness", vectors[rated], ratings),
        ):
            squares[name] += table.T @ table
            products[name] += table.T @ target
    probes = {
        name: np.linalg.solve(square + PENALTY[name] * np.eye(len(square)), products[name])
        for name, square in squares.items()
    }
    for language in LANGUAGE_NAMES:
        lemmas, weights = _fit_lemmas([work for work in works if work.plot["lang"] == language])
        probes |= {f"lemmas {language}": np.array(lemmas), f"lemma weights {language}": weights}
    return probes


def _fit_lemmas(works: Sequence[RatedWork]) -> tuple[list[str], np.ndarray]:
    counts = Counter(lemma for work in works for lemma in work.sentences.lemmas if lemma.isalpha())
    lemmas = sorted(lemma for lemma, count in counts.items() if count >= FEWEST_WORKS)
    columns = {lemma: index for index, lemma in enumerate(lemmas)}
    bags = sparse.vstack([work.sentences.bags @ _renumbering(work.sentences.lemmas, columns) for work in works], "csr")
    return lemmas, Ridge(PENALTY["lemmas"]).fit(bags, np.concatenate([work.probe_target for work in works])).coef_


def _renumbering(lemmas: Sequence[str], columns: dict[str, int]) -> sparse.csr_array:
    """The matrix that takes a work's own numbers of lemmas to the shared ones."""
    cells = np.array([(row, columns[lemma]) for row, lemma in enumerate(lemmas) if lemma in columns], np.int32).T
    return sparse.csr_array((np.ones(cells.shape[1], np.float32), tuple(cells)), (len(lemmas), len(columns)))


def features_out_of_fold(works: Sequence[RatedWork]) -> list[Columns]:
    """The features of each work's sentences, with the output of probes that have not seen the work."""
    probes = [fit_probes([work for work in works if work.fold != fold]) for fold in range(FOLDS)]
    return [salience_features(work.sentences, probe_scores(work.sentences, probes[work.fold])) for work in works]


def fit_salience(works: Sequence[RatedWork], tables: Sequence[FeatureTable]) -> Trees:
    draw, rows, targets, weights = np.random.default_rng(SEED), [], [], []
    for work, table in zip(works, tables, strict=True):
        drawn = draw.random(len(work.salience)) < (KEPT_OF_NOVEL if is_novel(work.plot) else 1)
        kept = (work.salience > 0) | drawn
        rows.append(table[kept])
        targets.append(work.salience[kept])
        weights.append(np.full(kept.sum(), work.row_weight))
    settings = {
        "objective": "reg:logistic",
        "max_depth": 5,
        "eta": 0.05,
        "colsample_bytree": 0.3,
        "min_child_weight": 15,
    }
    return fit_trees(FeatureTable.concatenate(rows), np.concatenate(targets), 300, np.concatenate(weights), **settings)


def train_relevance(works: Sequence[RatedWork], features: Sequence[Columns], key_event: np.ndarray) -> None:
    """Learns from the rated sentences, as emplot words them. `key_event` is the probe that trims a long one."""
    folds, columns, states, targets = [], [], [], []
    for work, sentence_features in zip(works, features, strict=True):
        tokens, rated = work.sentences.token_index, np.flatnonzero(~np.isnan(work.relevance))
        if worded := {index: wording for index in rated if (wording := word_event(tokens, index, key_event))}:
            wordings, no_probe = list(worded.values()), np.zeros(WIDTH, np.float32)
            folds.append(work.fold)
            columns.append(
                plot_relevance_features(tokens, wordings, sentence_features, form_features(tokens, wordings), no_probe)
            )
            states.append(centred_states(tokens, wordings))
            targets.append(RATING_VALUES[work.relevance[list(worded)].astype(int)])

    def probe_without(fold: int | None) -> np.ndarray:
        kept = [index for index, own in enumerate(folds) if own != fold]
        centred = np.concatenate([targets[index] - targets[index].mean() for index in kept])
        return Ridge(PENALTY["relevance"]).fit(np.vstack([states[index] for index in kept]), centred).coef_

    probes = [probe_without(fold) for fold in range(FOLDS)]
    table = FeatureTable.concatenate(
        FeatureTable.from_columns(own | {"probe": vectors @ probes[fold]})
        for fold, own, vectors in zip(folds, columns, states, strict=True)
    )
    settings = {
        "objective": "reg:logistic",
        "max_depth": 4,
        "eta": 0.04,
        "colsample_bytree": 0.3,
        "min_child_weight": 5,
    }
    save_arrays("causality/plot_relevance", named_probe("probe", CENTRED_STATE_FEATURES, probe_without(None)))
    save_trees("causality/plot_relevance", fit_trees(table, np.concatenate(targets), 250, **settings))


def salience_out_of_fold(works: Sequence[RatedWork], tables: Sequence[FeatureTable]) -> list[np.ndarray]:
    def fit_without(fold: int) -> Trees:
        kept = [index for index, work in enumerate(works) if work.fold != fold]
        return fit_salience([works[index] for index in kept], [tables[index] for index in kept])

    models = [fit_without(fold) for fold in range(FOLDS)]
    return [models[work.fold].predict(table) for work, table in zip(works, tables, strict=True)]


def key_event_recall(scored: Sequence[tuple[RatedWork, np.ndarray]], limit: int) -> float:
    """The share of labelled events among each work's `limit` most salient sentences, before any other filter."""
    found = 0
    for work, salience in scored:
        story = work.sentences.token_index.story
        spans, chosen = sentence_spans(story), select_greedily(story, np.arange(len(salience)), salience, limit)
        found += len(match_events(work.plot["events"], [asdict(spans[index]) for index in chosen]))
    return found / sum(len(work.plot["events"]) for work, _ in scored)


def main() -> None:
    works = rated_works()
    features = features_out_of_fold(works)
    tables = list(map(FeatureTable.from_columns, features))
    probes = fit_probes(works)
    for key in ("key event", "eventfulness"):
        probes |= named_probe(key, MEANING_FEATURES, probes[key])
    save_arrays("causality/salience", probes)
    save_trees("causality/salience", fit_salience(works, tables))
    train_relevance(works, features, probes["key event"][:WIDTH])
    scored = list(zip(works, salience_out_of_fold(works, tables), strict=True))
    stories = [(work, salience) for work, salience in scored if work.plot["events"] and not is_novel(work.plot)]
    novels = [(work, salience) for work, salience in scored if is_novel(work.plot)]
    print(f"key events of stories, cross-validated: {key_event_recall(stories, 25):.3f}")
    print(f"key events of novels, cross-validated: {key_event_recall(novels, 60):.3f}")


if __name__ == "__main__":
    main()
