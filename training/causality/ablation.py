"""The paper's ablation of STAC, cross-validated by story: `python -m training.causality.ablation`.

It compares `roberta-base` with our multilingual encoder on the English sentences, and stores macro F1 in
`evaluation/results.json`.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoModel, AutoTokenizer

from emplot.causality.classes import COLUMNS, INDEX, STAC, stac_features
from emplot.storage.cache import cached
from emplot.storage.features import FeatureTable
from evaluation import results
from evaluation.datasets import sentences
from evaluation.datasets.plots import FOLDS
from evaluation.datasets.sentences import LabelledSentence
from training.causality.classes import fit_stac, index_out_of_fold, macro_f1

ROBERTA = "FacebookAI/roberta-base"
PENALTIES = {"embedding": 0.003, "index": 1.0}  # The inverse strength of the linear model's regularisation.
INDEX_GAIN = 10.0  # Lets the few index columns escape a penalty that is meant for hundreds of dense ones.

Predict = Callable[[np.ndarray, Sequence[LabelledSentence], np.ndarray], np.ndarray]


def roberta_vectors(texts: Sequence[str]) -> np.ndarray:
    """The mean of each sentence's last hidden states."""

    def compute() -> dict[str, np.ndarray]:
        tokenizer, model = AutoTokenizer.from_pretrained(ROBERTA), AutoModel.from_pretrained(ROBERTA).eval()
        vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
        for batch in torch.tensor([len(ids) for ids in tokenizer(list(texts)).input_ids]).argsort().split(48):
            inputs = tokenizer([texts[i] for i in batch], padding=True, return_tensors="pt")
            with torch.inference_mode():
                states = model(**inputs).last_hidden_state * inputs.attention_mask[:, :, None]
            vectors[batch] = (states.sum(1) / inputs.attention_mask.sum(1, keepdim=True)).numpy()
        return {"vectors": vectors}

    return cached("roberta", "\n".join(texts), compute)["vectors"]


def one_hot(rows: Sequence[LabelledSentence]) -> np.ndarray:
    return np.array([[row.index[name] == x for name, values in INDEX.items() for x in values] for row in rows], "f")


def boosted(table: np.ndarray, rows: Sequence[LabelledSentence], held: np.ndarray) -> np.ndarray:
    trees = fit_stac(FeatureTable.from_vectors("input", table), rows)
    return trees.predict(FeatureTable.from_vectors("input", held)).argmax(axis=1)


def linear(dense: int) -> Predict:
    """A logistic regression whose first `dense` columns are an embedding."""

    def predict(table: np.ndarray, rows: Sequence[LabelledSentence], held: np.ndarray) -> np.ndarray:
        scaler = StandardScaler().fit(table)
        scaler.scale_[dense:] /= INDEX_GAIN if dense else 1
        model = LogisticRegression(
            C=PENALTIES["embedding" if dense else "index"], class_weight="balanced", max_iter=300
        )
        model.fit(scaler.transform(table), [STAC.index(row.stac) for row in rows])
        return make_pipeline(scaler, model).predict(held)

    return predict


def cross_validated(predict: Predict, table: np.ndarray, rows: Sequence[LabelledSentence]) -> float:
    folds, found = np.array([row.fold for row in rows]), np.zeros(len(rows), int)
    for fold in range(FOLDS):
        found[folds == fold] = predict(table[folds != fold], [x for x in rows if x.fold != fold], table[folds == fold])
    return float(macro_f1([STAC.index(row.stac) for row in rows], found.tolist()))


def index_from(vectors: np.ndarray, rows: Sequence[LabelledSentence]) -> np.ndarray:
    """The paper's way to the index: a classifier for each feature over the embedding alone, out of fold."""
    folds, index = np.array([row.fold for row in rows]), np.zeros_like(one_hot(rows))
    vectors = StandardScaler().fit_transform(vectors)
    for own in COLUMNS.values():
        labels = one_hot(rows)[:, own].argmax(axis=1)
        for fold in range(FOLDS):
            model = LogisticRegression(C=PENALTIES["embedding"], class_weight="balanced", max_iter=300)
            model.fit(vectors[folds != fold], labels[folds != fold])
            index[np.flatnonzero(folds == fold), own.start + model.predict(vectors[folds == fold])] = 1
    return index


def main() -> None:
    torch.set_num_threads(1)
    ours = [row for row in sentences.model_labelled() if row.style != "invented"]
    english = [position for position, row in enumerate(ours) if row.language == "en"]
    rows, shipped = [ours[i] for i in english], index_out_of_fold(ours, sentences.sitent("train")[::10])[english]
    encoders = {
        "roberta": roberta_vectors([x.text for x in rows]),
        "ours": np.array([x.read.vector for x in rows]),
    }
    indexes = {name: index_from(vectors, rows) for name, vectors in encoders.items()}

    def scores(*tables: np.ndarray, dense: int = 0) -> dict[str, float]:
        models = {"linear": linear(dense), "xgboost": boosted}
        return {name: cross_validated(model, np.hstack(tables), rows) for name, model in models.items()}

    figures = {"labelled index": scores(one_hot(rows))}
    for name, vectors in encoders.items():
        figures[name] = scores(vectors, dense=vectors.shape[1])
        figures[f"{name} index"] = scores(indexes[name])
        figures[f"{name} with predicted index"] = scores(vectors, indexes[name], dense=vectors.shape[1])
        figures[f"{name} with labelled index"] = scores(vectors, one_hot(rows), dense=vectors.shape[1])
    features = stac_features([x.read for x in rows], shipped).values
    figures["shipped"] = {"xgboost": cross_validated(boosted, features, rows)}
    results.store("stac_ablation", figures)
    print(results.describe(figures))


if __name__ == "__main__":
    main()
