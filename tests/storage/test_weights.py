"""The shipped weights: each has the names of its features, and each network gives in numpy what it gives in torch."""

from functools import partial

import numpy as np
import pytest

from emplot.causality.classes import index_network
from emplot.causality.local.link_scorer import link_network
from emplot.model.errors import ModelError
from emplot.narrative.affect.predicted import affect_network
from emplot.narrative.ranker import Candidates, load_ranker, ranker_network
from emplot.narrative.scenes.network import scene_network
from emplot.narrative.speech.tagger import speech_network
from emplot.storage import weights
from emplot.storage.features import FeatureTable
from emplot.storage.networks import UNKNOWN, Backend, bidirectional_lstm
from emplot.storage.weights import WEIGHTS, arrays, load_network, load_probe, trees

NETWORKS = {
    "speech": speech_network,
    "scenes": scene_network,
    "affect": affect_network,
    "causality/expert_index": index_network,
    "causality/links": link_network,
}
FILES = sorted(path.relative_to(WEIGHTS).as_posix().removesuffix(".npz") for path in WEIGHTS.rglob("*.npz"))
TREES = [name.removesuffix(".trees") for name in FILES if name.endswith(".trees")]
OTHERS = [name for name in FILES if not name.endswith(".trees") and name not in NETWORKS]
RANKERS = [name for name in OTHERS if "weights 0" in arrays(name)]
PROBES = [(name, key) for name in OTHERS for key in arrays(name) if f"{key} features" in arrays(name)]


def example_inputs(name):
    stored = arrays(name)
    return {key.removeprefix("example/"): stored[key] for key in stored if key.startswith("example/")}


def run_example(name, **tables):
    network, inputs = load_network(name, NETWORKS[name]), example_inputs(name)
    named = {key: FeatureTable(features, inputs[key]) for key, features in network.features.items()}
    return network(**inputs | named | tables)


def assert_only_these_are_accepted(names, predict):
    """`predict` takes the names of its columns."""
    assert len(set(names)) == len(names)
    predict(names)
    for others in (("something else", *names[1:]), (names[1], names[0], *names[2:])):
        with pytest.raises(ModelError, match="trained on other features"):
            predict(others)


def zeros(names):
    return FeatureTable(names, np.zeros((1, len(names)), np.float32))


@pytest.mark.parametrize("name", TREES)
def test_trees_refuse_a_renamed_or_reordered_column(name):
    assert_only_these_are_accepted(trees(name).features, lambda names: trees(name).predict(zeros(names)))


@pytest.mark.parametrize("name", RANKERS)
def test_rankers_refuse_a_renamed_or_reordered_column(name):
    ranker, first = load_ranker(name.removeprefix("cast/")), np.zeros(1, np.intp)
    assert_only_these_are_accepted(ranker.features, lambda names: ranker(Candidates(first, first, zeros(names))))


@pytest.mark.parametrize(("name", "key"), PROBES)
def test_probes_refuse_a_renamed_or_reordered_column(name, key):
    assert_only_these_are_accepted(tuple(arrays(name)[f"{key} features"]), partial(load_probe, name, key))


@pytest.mark.parametrize("name", NETWORKS)
def test_networks_refuse_a_renamed_or_reordered_column(name):
    tables, inputs = load_network(name, NETWORKS[name]).features, example_inputs(name)
    assert tables
    for key, features in tables.items():

        def predict(names, key=key):
            return run_example(name, **{key: FeatureTable(names, inputs[key])})

        assert_only_these_are_accepted(features, predict)
        with pytest.raises(ModelError):
            run_example(name, **{key: inputs[key]})


@pytest.mark.parametrize("name", sorted({*OTHERS} - {*RANKERS}))
def test_every_other_array_of_weights_has_a_name_for_each_feature(name):
    stored = arrays(name)
    for key, values in stored.items():
        if values.dtype.kind == "f" and values.ndim and key != "bias":
            lists = (f"{key} features", "features", key.replace("lemma weights", "lemmas"), "lemmas")
            names = next(stored[x] for x in lists if x != key and x in stored)
            assert len(set(names)) in values.shape, key


@pytest.mark.parametrize("name", NETWORKS)
def test_numpy_gives_what_torch_gave_at_export(name):
    expected = arrays(name)["example output"]

    assert np.ptp(expected) > 0.1
    np.testing.assert_allclose(run_example(name), expected, atol=1e-4)


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.mark.parametrize("name", NETWORKS)
def test_numpy_gives_what_torch_gives(torch, name):
    from training.networks import run_in_torch

    in_torch = run_in_torch(load_network(name, NETWORKS[name]), example_inputs(name))

    np.testing.assert_allclose(run_example(name), in_torch, atol=1e-4)


def test_a_ranker_scores_alike_in_numpy_and_in_torch(torch):
    ranker = load_ranker("aliases")
    rows = np.random.default_rng(0).random((5, len(ranker.features)), np.float32)

    in_torch = ranker_network(torch.tensor(rows), [tuple(map(torch.tensor, layer)) for layer in ranker.layers])

    np.testing.assert_allclose(ranker_network(rows, ranker.layers), in_torch, atol=1e-4)


def test_the_lstm_is_torchs(torch):
    theirs, inputs = torch.nn.LSTM(3, 2, bidirectional=True).requires_grad_(False), torch.randn(6, 4, 3)
    directions = [
        np.column_stack([reading, recurring, bias + other_bias])
        for reading, recurring, bias, other_bias in theirs.all_weights
    ]
    # torch's gates are input, forget, candidate and output.
    matrix = np.stack(directions)[:, [0, 1, 2, 3, 6, 7, 4, 5]]

    ours = bidirectional_lstm(Backend(), {"lstm": matrix}, "lstm", inputs.numpy())

    np.testing.assert_allclose(ours, theirs(inputs)[0], atol=1e-5)


def test_an_exported_network_predicts_what_the_trained_one_does(torch, tmp_path, monkeypatch):
    from training.networks import Trainable, export_network, linear_layer

    initial = linear_layer("states", 3, 8) | linear_layer("output", 8, 2) | {"cues": torch.zeros(3, 8)}
    model = Trainable(index_network, initial, gains={"states": 4.0})
    states, cues = FeatureTable.from_vectors("state", np.eye(3)), np.array([[1, 2], [2, UNKNOWN], [1, 1]])
    optimiser = torch.optim.SGD(model.parameters(), 0.1)
    for _ in range(10):
        optimiser.zero_grad()
        (model(states=states.values, cues=cues) - 1).square().mean().backward()
        optimiser.step()
    monkeypatch.setattr(weights, "WEIGHTS", tmp_path)

    trained = model.to_network({"states": states.names}, ["", "past", "negated"])
    export_network("trial", trained, {"states": (3,)}, {"cues": cues})
    loaded = load_network("trial", index_network)

    expected = model.eval()(states=states.values, cues=cues).detach()
    np.testing.assert_allclose(loaded(states=states, cues=cues), expected, atol=0.01)
    assert loaded.vocabulary["negated"] == 2
    assert loaded.weights["cues"].any(axis=1).tolist() == [False, True, True]
