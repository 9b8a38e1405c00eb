"""Parsing and encoding a text once, side by side, and keeping the result for reruns."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from threading import Lock

from emplot.language import encoder, parser
from emplot.language.encoder import Depth, Encoding
from emplot.language.models import ENCODER, PIPELINE_VERSION
from emplot.language.parse import Parse
from emplot.language.segmentation import Segmentation, segment
from emplot.model.text import LanguageCode
from emplot.storage.cache import Arrays, cached

CACHE_FORMAT = 2  # Raise it when segmentation, the parser's input or the stored arrays change.


def parse_text(content: str, language: LanguageCode) -> Parse:
    arrays = cached("parse", _key(content, language), lambda: parser.parse_arrays(segment(content, language), language))
    return parser.parse_from(arrays, content, language)


def annotate(content: str, language: LanguageCode, depth: Depth = "lower") -> tuple[Parse, Encoding]:
    """The text's parse and encoding. The encoder leaves Python's lock alone, so it runs beside the parser."""
    key, segmented, lock = _key(content, language), cache(segment), Lock()

    def cut() -> Segmentation:
        with lock:
            return segmented(content, language)

    def encode() -> Arrays:
        return cached(depth, key, lambda: encoder.encoding_arrays(cut(), depth))

    with ThreadPoolExecutor(1) as pool:
        beside = pool.submit(copy_context().run, encode) if encoder.threads() > 1 else None
        parsed = cached("parse", key, lambda: parser.parse_arrays(cut(), language))
        encoded = beside.result() if beside else encode()
    return parser.parse_from(parsed, content, language), encoder.encoding_from(encoded)


def _key(content: str, language: LanguageCode) -> str:
    return f"{CACHE_FORMAT} {PIPELINE_VERSION} {ENCODER} {language} {content}"
