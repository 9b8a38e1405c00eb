"""The multilingual encoder."""

import numpy as np
import pytest

from emplot import ModelError
from emplot.language import encoder
from emplot.language.encoder import WIDTH, embed, encoding_arrays, encoding_from
from emplot.language.segmentation import segment


def encoded(content, depth="lower"):
    cut = segment(content, "en")
    return cut, encoding_from(encoding_arrays(cut, depth))


def test_a_translation_is_closer_than_another_sentence():
    vectors = embed(["The wolf ate the child.", "Der Wolf fraß das Kind.", "The rent was due on Monday."])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > 0.8 > 0.3 > vectors[0] @ vectors[2]


def test_a_book_gives_each_sentence_the_vector_it_has_alone():
    sentences = ["The miller, who owed a year's rent, sold his only horse.", "It rained.", "She sang all night."]
    _, encoding = encoded(" ".join(sentences), "whole")
    assert (encoding.sentences * embed(sentences)).sum(axis=1).min() > 0.98


def test_a_token_s_state_follows_its_context():
    cut, encoding = encoded(
        "Reeds grew on the bank of the river. The bank lent him money. Willows lined the bank of the stream."
    )
    river, money, stream = (encoding.states(range(i, i + 1))[0] for i, x in enumerate(cut.words) if x == "bank")
    assert np.linalg.norm(river - stream) < np.linalg.norm(river - money)


def test_more_pieces_than_the_encoder_takes_are_cut_off():
    cut, encoding = encoded("Xqzvkwj " * 150)
    assert encoding.packed_states.shape == (len(cut.words), WIDTH)
    assert np.isfinite(encoding.sentences).all()


def test_no_sentences():
    assert embed([]).shape == (0, WIDTH)


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        ("Library libcublas.so.12 is not found or cannot be loaded", "Install NVIDIA's cuBLAS"),
        ("CUDA failed with error out of memory", "Run with --device cpu"),
    ],
)
def test_a_gpu_that_fails_at_the_first_batch_gets_advice(monkeypatch, fault, advice):
    class Failing:
        def forward_batch(self, batch):
            raise RuntimeError(fault)

    monkeypatch.setenv("EMPLOT_DEVICE", "cuda")
    monkeypatch.setattr(encoder, "_model", lambda depth: Failing())
    with pytest.raises(ModelError, match=f"{fault}.*{advice}"):
        embed(["Ann slept."])
