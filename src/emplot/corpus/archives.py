"""Topic models and representations as NumPy archives, without pickles."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from emplot.comparison.arrays import FeatureScale
from emplot.comparison.choices import Representation
from emplot.comparison.representations import RepresentedCorpus
from emplot.comparison.topics import DIMENSIONS, TopicModel
from emplot.comparison.vocabulary import VOICES
from emplot.model.errors import InputError

TOPICS_FORMAT = "emplot-topics 1"


def pack_topics(model: TopicModel) -> bytes:
    return _to_npz(format=TOPICS_FORMAT, vocabulary=np.array(model.vocabulary, str), words=model.words, axes=model.axes)


def unpack_topics(content: bytes) -> TopicModel:
    """The inverse of `pack_topics`. Raises ValueError for any other content."""
    form, vocabulary, words, axes = _from_npz(content, "format", "vocabulary", "words", "axes")
    fits = vocabulary.ndim == 1 and words.ndim == 2 and words.shape[1] == len(vocabulary)
    if str(form) != TOPICS_FORMAT or not fits or axes.shape != (len(VOICES), len(words), DIMENSIONS):
        raise ValueError("not a topic model")
    return TopicModel(tuple(vocabulary.tolist()), words, axes)


def read_topics(path: Path) -> TopicModel:
    try:
        return unpack_topics(path.read_bytes())
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
    except ValueError:
        cause = "holds no topics of emplot's"
    raise InputError(f"{path}: {cause}. Give a folder of analysed books, or a file that `emplot topics -o` wrote.")


def holds_topics(path: Path) -> bool:
    try:
        read_topics(path)
    except InputError:
        return False
    return True


def pack_corpus(corpus: RepresentedCorpus) -> bytes:
    return _to_npz(
        features=np.array(corpus.features, str),
        mean=corpus.scale.mean,
        spread=corpus.scale.spread,
        steps=np.concatenate(corpus.shapes),
        ends=np.cumsum([len(shape) for shape in corpus.shapes]),
    )


def unpack_corpus(by: Representation, topics: TopicModel | None, content: bytes) -> RepresentedCorpus:
    features, mean, spread, steps, ends = _from_npz(content, "features", "mean", "spread", "steps", "ends")
    return RepresentedCorpus(
        by, tuple(features.tolist()), FeatureScale(mean, spread), tuple(np.split(steps, ends[:-1])), topics
    )


def _to_npz(**arrays: Any) -> bytes:
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def _from_npz(content: bytes, *names: str) -> list[Any]:
    try:
        archive = np.load(io.BytesIO(content))
        return [archive[name] for name in names]
    except (LookupError, EOFError, OSError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(error) from None
