import numpy as np
import pytest

from emplot.storage import weights
from emplot.storage.features import FeatureTable

xgboost = pytest.importorskip("xgboost")

from training.trees import convert_trees  # noqa: E402
from training.weights import save_trees  # noqa: E402

NAMES = tuple("abcdef")


def table(rows, seed):
    """Whole numbers fall exactly on thresholds, and a tenth of the values are missing."""
    chance = np.random.default_rng(seed)
    values = np.hstack([chance.normal(size=(rows, 3)), chance.integers(0, 4, size=(rows, 3))])
    return np.where(chance.random(values.shape) < 0.1, np.nan, values)


def trained(objective, depth=5):
    rows = table(600, 0)
    labels = np.nansum(rows[:, ::2], axis=1) > 2
    settings = {"objective": objective, "max_depth": depth, "nthread": 1}
    if objective == "multi:softprob":
        labels, settings = labels + (rows[:, 3] > 2).astype(int), settings | {"num_class": 3}
    return xgboost.train(settings, xgboost.DMatrix(rows, labels), 20)


@pytest.mark.parametrize("depth", [1, 5, 8])
@pytest.mark.parametrize("objective", ["reg:squarederror", "reg:logistic", "binary:logistic", "multi:softprob"])
def test_stored_trees_predict_what_xgboost_does(tmp_path, monkeypatch, objective, depth):
    booster = trained(objective, depth)
    monkeypatch.setattr(weights, "WEIGHTS", tmp_path)
    save_trees("trial", convert_trees(booster, NAMES))
    for rows in (table(1, 1), table(1_203, 2)):
        predicted = weights.trees("trial").predict(FeatureTable(NAMES, rows))
        assert predicted == pytest.approx(booster.inplace_predict(rows), abs=1e-6)


def test_no_rows_give_no_predictions():
    assert convert_trees(trained("multi:softprob"), NAMES).predict(FeatureTable(NAMES, table(0, 1))).shape == (0, 3)


def test_trees_need_a_name_for_each_column():
    with pytest.raises(ValueError, match="6 features, not on 5"):
        convert_trees(trained("binary:logistic"), NAMES[:5])


def test_what_would_be_predicted_wrongly_is_not_converted():
    with pytest.raises(ValueError, match="can be shipped"):
        convert_trees(trained("count:poisson"), NAMES)
