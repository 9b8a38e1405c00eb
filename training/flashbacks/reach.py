"""Fitting how far a flashback reaches back, from the story order of `labels/novel-events`."""

from collections.abc import Iterable, Sequence

import numpy as np

from emplot.model.text import Span
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from emplot.world.chronology.analepses import find_analepses
from emplot.world.chronology.reach import reach_features
from emplot.world.chronology.timeline import tales_of
from training.flashbacks.classifier import monotone_constraints
from training.trees import fit_trees

ROUNDS = 200
TREES = {"objective": "reg:logistic", "max_depth": 3, "eta": 0.04, "min_child_weight": 4, "colsample_bytree": 0.4}
FARTHER = ("earlier", "remote", "youth", "offstage", "ago", "tale length", "inner")
NEARER = ("recent", "now", "share of", "onstage")


def fit_reach(novels: Iterable[tuple[Story, Sequence[dict]]]) -> Trees:
    """Trees that learn from every sentence in a flashback that tells one of a novel's labelled events."""
    tables, reaches = [], []
    for story, events in novels:
        passages = find_analepses(story)
        told = [(Span(*span), event["order"]) for event in events for span in event["spans"]]
        tales = tales_of(story, passages, [span for span, _ in told])
        if found := [(span, tale, order) for (span, order), tale in zip(told, tales, strict=True) if tale]:
            spans, own_tales, orders = zip(*found, strict=True)
            columns = reach_features(story, passages, spans, own_tales)
            tables.append(FeatureTable.from_columns(columns))
            reaches += [_reach(span, order, events) for span, order in zip(spans, orders, strict=True)]
    table = FeatureTable.concatenate(tables)
    monotone = monotone_constraints(table.names, rising=FARTHER, falling=NEARER)
    return fit_trees(table, np.array(reaches), ROUNDS, monotone_constraints=monotone, **TREES)


def _reach(span: Span, order: int, events: Sequence[dict]) -> float:
    """The distance back to the first event of the main story that happens later, as a share of the text so far."""
    starts, orders = np.array([(event["spans"][0][0], event["order"]) for event in events]).T
    overtaken = ((starts[:, None] > starts) & (orders[:, None] < orders)).sum(axis=1)
    later = (overtaken <= 1) & (orders > order) & (starts < span.start)
    return float(1 - starts[later].min() / span.start) if later.any() else 0.0
