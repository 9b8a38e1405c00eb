"""Parsing and encoding a text once, side by side, and keeping the result for reruns."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from threading import Lock, Semaphore

from emplot.language import encoder, parser
from emplot.language.encoder import Depth, Encoding
from emplot.language.models import ENCODER, PIPELINE_VERSION
from emplot.language.parse import Parse
from emplot.language.segmentation import Segmentation, segment
from emplot.model.text import LanguageCode
from emplot.storage.cache import Arrays, cached

CACHE_FORMAT = 2  # Raise it when segmentation, the parser's input or the stored arrays change.


def parse_text(content: str, language: LanguageCode) -> Parse:
    """The text's parse, from the cache if it is there."""
    arrays = cached("parse", _key(content, language), lambda: parser.parse_arrays(segment(content, language), language))
    return parser.parse_from(arrays, content, language)


def annotate(content: str, language: LanguageCode, depth: Depth = "lower") -> tuple[Parse, Encoding]:
    """The text's parse and encoding, from the cache if they are there."""
    with annotating(content, language, depth) as (parse, wait_for_encoding):
        return parse, wait_for_encoding()


@contextmanager
def annotating(
    content: str, language: LanguageCode, depth: Depth = "lower"
) -> Iterator[tuple[Parse, Callable[[], Encoding]]]:
    """The parse as soon as it is ready, and a function that waits for the encoding.

    The encoder does not hold Python's global lock, so it runs on the other cores, beside the parser and beside whatever
    the caller does with the parse.
    """
    key, segment_once, lock = _key(content, language), cache(segment), Lock()
    cores = Semaphore(encoder.threads())

    def segmentation() -> Segmentation:
        with lock:
            return segment_once(content, language)

    def run_encoder() -> Arrays:
        encoder.load_models(depth)  # While the parser's thread imports spaCy and cuts the text.
        return encoder.encoding_arrays(segmentation(), depth, cores)

    def encode() -> Encoding:
        return encoder.encoding_from(cached(depth, key, run_encoder))

    with ThreadPoolExecutor(1) as pool:
        wait_for_encoding = pool.submit(copy_context().run, encode).result if encoder.threads() > 1 else encode
        with cores:  # The parser can use only one core. If it had to share that, it would finish last and alone.
            arrays = cached("parse", key, lambda: parser.parse_arrays(segmentation(), language))
        yield parser.parse_from(arrays, content, language), wait_for_encoding


def _key(content: str, language: LanguageCode) -> str:
    return f"{CACHE_FORMAT} {PIPELINE_VERSION} {ENCODER} {language} {content}"
