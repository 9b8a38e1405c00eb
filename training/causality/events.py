"""Train the choice of events: `python -m training.causality.events`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge

from emplot.causality.local.moment import moment_table
from emplot.causality.local.salience import Option, meaning_table, options_in, salience_table
from emplot.causality.local.selection import pick, worth_of
from emplot.causality.local.setting import setting_of
from emplot.causality.local.soundness import soundness_table
from emplot.language.encoder import WIDTH, embed
from emplot.language.retelling import Setting
from emplot.narrative.story import Story
from training.causality.sentences import FOLDS, fold_of
from training.causality.store import boost, save_arrays, save_trees
from training.causality.stories import labelled_stories, matched
from training.causality.wording import fit_moment, fit_soundness

LATER_SPAN = 0.7  # What a sentence counts that tells an event, but not best.
PROBE_PENALTY = {"sentence": 10.0, "clause": 60.0}
SENTENCE_SHARE = 0.3  # Of an option's target, what it gets for merely standing in a key sentence.
MEASURED_EVENTS = 25


@dataclass(frozen=True)
class Sample:
    """A labelled story with every retelling of it. `worth` says how well each tells a key event."""

    gold: dict[str, Any]
    story: Story
    setting: Setting
    options: list[Option]
    sentence_worth: np.ndarray
    worth: np.ndarray

    @property
    def fold(self) -> int:
        return fold_of(self.gold["id"])


def sample_of(gold: dict[str, Any], story: Story, vectors_of: Callable = embed) -> Sample:
    setting, parse = setting_of(story), story.parse
    options = options_in(story, setting, range(len(parse.sentences)))

    def telling(spans: Sequence) -> np.ndarray:
        weights = np.zeros((len(spans), len(gold["events"])), np.float32)
        starts, ends = (np.array([getattr(span, edge) for span in spans]) for edge in ("start", "end"))
        for column, event in enumerate(gold["events"]):
            for rank, (start, end) in reversed(list(enumerate(event["spans"]))):
                inside = 2 * (np.minimum(ends, end) - np.maximum(starts, start)) >= ends - starts
                weights[inside, column] = LATER_SPAN if rank else 1
        return weights

    # A clause of the right sentence may still tell something else, so its likeness to the labelled wording counts too.
    tells = telling([option.retelling for option in options])
    inside = np.flatnonzero(tells.any(axis=1))
    likeness = (
        vectors_of([options[i].retelling.text for i in inside]) @ vectors_of([x["text"] for x in gold["events"]]).T
    )
    tells[inside] *= 0.1 + 0.9 * np.clip((likeness - 0.4) / 0.35, 0, 1)
    sentences = telling([parse.span(sentence) for sentence in parse.sentences])
    return Sample(gold, story, setting, options, sentences.max(axis=1), tells.max(axis=1))


def fit_probes(samples: Sequence[Sample]) -> dict[str, np.ndarray]:
    """Linear guesses at what matters, each story's mean taken out, so that they rank within a story."""

    def fit(name: str, tables: list[np.ndarray], targets: list[np.ndarray]) -> np.ndarray:
        table, target = (np.concatenate([x - x.mean(axis=0) for x in parts]) for parts in (tables, targets))
        return Ridge(PROBE_PENALTY[name], fit_intercept=False).fit(table, target).coef_

    return {
        "sentence": fit("sentence", [x.story.encoding.sentences for x in samples], [x.sentence_worth for x in samples]),
        "clause": fit("clause", [meaning_table(x.story, x.options) for x in samples], [x.worth for x in samples]),
    }


def tables_out_of_fold(samples: Sequence[Sample]) -> list[np.ndarray]:
    probes = [fit_probes([x for x in samples if x.fold != fold]) for fold in range(FOLDS)]
    return [
        salience_table(
            x.story,
            x.setting,
            x.options,
            meaning_table(x.story, x.options) @ probes[x.fold]["clause"],
            x.story.encoding.sentences @ probes[x.fold]["sentence"],
        )
        for x in samples
    ]


def fit_salience(tables: Sequence[np.ndarray], samples: Sequence[Sample]):
    settings = {"max_depth": 4, "eta": 0.04, "colsample_bytree": 0.4, "min_child_weight": 15}
    targets = [
        (1 - SENTENCE_SHARE) * x.worth + SENTENCE_SHARE * x.sentence_worth[[option.sentence for option in x.options]]
        for x in samples
    ]
    return boost(np.vstack(tables), np.concatenate(targets), 250, objective="reg:logistic", **settings)


def salience_out_of_fold(samples: Sequence[Sample], tables: Sequence[np.ndarray]) -> list[np.ndarray]:
    def without(fold: int):
        kept = [i for i, sample in enumerate(samples) if sample.fold != fold]
        return fit_salience([tables[i] for i in kept], [samples[i] for i in kept])

    models = [without(fold) for fold in range(FOLDS)]
    return [models[sample.fold].inplace_predict(table) for sample, table in zip(samples, tables, strict=True)]


def key_events(samples: Sequence[Sample], worths: Sequence[np.ndarray]) -> float:
    found = 0
    for sample, worth in zip(samples, worths, strict=True):
        found += len(
            matched(sample.gold, [sample.options[i].retelling for i in pick(sample.options, worth, MEASURED_EVENTS)])
        )
    return found / sum(len(sample.gold["events"]) for sample in samples)


def train(samples: Sequence[Sample], vectors_of: Callable = embed) -> None:
    tables = tables_out_of_fold(samples)
    signs = [soundness_table(x.setting, x.options) for x in samples]
    wordings = [
        moment_table(x.options, table, vectors_of([option.retelling.text for option in x.options]))
        for x, table in zip(samples, tables, strict=True)
    ]
    stories = [(x.gold["id"], x.options) for x in samples]
    (sound_weights, sound), (moment_weights, momentous) = fit_soundness(stories, signs), fit_moment(stories, wordings)
    plain, _ = fit_moment(stories, [table[:, -WIDTH:] for table in wordings])  # For events that have no passage.
    judges = {"soundness": sound_weights, "moment": moment_weights, "plain moment": plain}
    save_arrays("probes", fit_probes(samples) | judges)
    save_trees("salience", fit_salience(tables, samples))
    worths = list(map(worth_of, salience_out_of_fold(samples, tables), sound, momentous))
    print(f"key events, cross-validated: {key_events(samples, worths):.3f}")


if __name__ == "__main__":
    vector_of: dict[str, np.ndarray] = {}

    def remembered(texts: Sequence[str]) -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if text not in vector_of]
        vector_of.update(zip(new, embed(new), strict=True))
        return np.array([vector_of[text] for text in texts], np.float32).reshape(-1, WIDTH)

    found = (sample_of(gold, story, remembered) for gold, story in labelled_stories())
    train([sample for sample in found if sample.options], remembered)
