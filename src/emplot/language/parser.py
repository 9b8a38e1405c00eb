"""Running spaCy over a segmented text."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from emplot.language import get_language
from emplot.language.models import pipeline_folder
from emplot.language.parse import Parse, Token
from emplot.language.segmentation import Segmentation, ranges
from emplot.model import progress
from emplot.model.text import LanguageCode
from emplot.storage.cache import Arrays

if TYPE_CHECKING:
    import spacy

PASSAGE_TOKENS = 200  # The parser is fed about this many tokens as one document,
BATCH_PASSAGES = 24  # and this many documents at once. Larger batches only take more memory.
_COLUMNS = ["ORTH", "LEMMA", "POS", "TAG", "DEP", "MORPH", "ENT_TYPE"]


@cache
def pipeline(language: LanguageCode) -> "spacy.language.Language":
    """The language's spaCy pipeline, loaded once a process."""
    import spacy
    from thinc.api import use_ops

    folder = pipeline_folder(get_language(language).pipeline.name)
    # NumPy multiplies matrices about twice as fast as spaCy's own BLIS, which lacks kernels for some processors.
    with use_ops("numpy", use_blis=False):
        nlp = spacy.load(folder, exclude=["senter", "tokenizer", "strings"])
    # The pipeline's million strings would take half of its loading time. Only labels and edit trees need theirs.
    for label in chain(*nlp.pipe_labels.values()):
        if isinstance(label, str):
            nlp.vocab.strings.add(label)
    if "trainable_lemmatizer" in nlp.pipe_factories.values():
        _load_edit_tree_strings(nlp, folder)
    return nlp


def _load_edit_tree_strings(nlp: "spacy.language.Language", folder: Path) -> None:
    """Load the affixes that the lemmatizer's edit trees know only by their hashes."""
    from spacy.strings import hash_string  # type: ignore[attr-defined]

    lemmatizer: Any = nlp.get_pipe("lemmatizer")
    trees = (lemmatizer.trees[index] for index in range(len(lemmatizer.trees)))
    wanted = {tree[part] for tree in trees for part in ("orig", "subst") if part in tree}
    for string in msgspec.json.decode((folder / "vocab" / "strings.json").read_bytes()):
        if hash_string(string) in wanted:
            nlp.vocab.strings.add(string)


def parse_arrays(cut: Segmentation, language: LanguageCode) -> Arrays:
    """The parser's analysis in the form that the cache stores. `parse_from` reads it."""
    nlp = pipeline(language)
    tables, heads, done = [np.zeros((0, len(_COLUMNS)), np.uint64)], [np.zeros(0, np.int64)], 0
    with threadpool_limits(1, "blas"):  # The other cores belong to the encoder.
        for doc in nlp.pipe(_documents(cut, nlp), batch_size=BATCH_PASSAGES):
            tables.append(doc.to_array(_COLUMNS))  # type: ignore[arg-type]
            heads.append(doc.to_array("HEAD").astype(np.int64) + np.arange(done, done + len(doc)))
            done += len(doc)
            progress.report("Parsing", done, len(cut.words))
    keys, table = np.unique(np.concatenate(tables), return_inverse=True)
    strings = "\n".join(nlp.vocab.strings[int(key)] for key in keys)
    return {
        "strings": np.frombuffer(strings.encode(), np.uint8),
        "table": table.reshape(-1, len(_COLUMNS)).astype(np.int32),
        "places": np.array([cut.starts, cut.ends, np.concatenate(heads)], np.int32),
        "sentences": np.array(cut.sentences, np.int32),
        "paragraphs": np.array(cut.paragraphs, np.int32),
    }


def parse_from(arrays: Arrays, content: str, language: LanguageCode) -> Parse:
    """The `Parse` of a text, from the arrays that `parse_arrays` gave for it."""
    strings = np.array([sys.intern(word) for word in arrays["strings"].tobytes().decode().split("\n")], dtype=object)
    starts, ends, heads = arrays["places"].tolist()
    sentences, paragraphs = (ranges(arrays[unit].tolist(), len(starts)) for unit in ("sentences", "paragraphs"))
    numbers = ([n for n, unit in enumerate(units) for _ in unit] for units in (sentences, paragraphs))
    columns = arrays["table"].T
    lower = np.array([sys.intern(word.lower()) for word in strings], dtype=object)[columns[0]]
    tokens = list(map(Token, range(len(starts)), starts, ends, *strings[columns], heads, *numbers, lower))
    dependents = defaultdict(list)
    for token in tokens:
        if token.head != token.i:
            dependents[token.head].append(token)
    parse = Parse(content, get_language(language), tokens, sentences, paragraphs, dict(dependents), starts, ends)
    parse.language.repair_parse(parse)
    return parse


def _documents(cut: Segmentation, nlp: "spacy.language.Language") -> Iterator["spacy.tokens.Doc"]:
    """The text as short spaCy documents, with our own tokens and sentence boundaries."""
    from spacy.tokens import Doc

    sentences, paragraphs = set(cut.sentences), set(cut.paragraphs)
    firsts = cut.sentences[:1]
    for first in cut.sentences[1:]:
        if first in paragraphs or first - firsts[-1] >= PASSAGE_TOKENS:
            firsts.append(first)
    for passage in ranges(firsts, len(cut.words)):
        yield Doc(
            nlp.vocab,
            words=cut.words[passage.start : passage.stop],
            spaces=[cut.space_follows(i) for i in passage],
            sent_starts=[i in sentences or _starts_tree(cut, i) for i in passage],
        )


def _starts_tree(cut: Segmentation, token: int) -> bool | None:
    """A semicolon, or a colon before speech, starts a new tree. After a dash or another colon the parser may choose."""
    before = cut.words[token - 1]
    if cut.words[token] in ('"', "'") and not cut.space_follows(token - 1):
        return False
    if before == ";" or (before == ":" and cut.words[token] in ('"', "'")):
        return True
    return None if before in (":", "--", "!", "?") else False
