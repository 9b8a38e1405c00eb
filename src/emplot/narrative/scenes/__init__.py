"""Where scenes begin."""

from collections.abc import Sequence

from emplot.language.clause import Clause
from emplot.language.encoder import Encoding
from emplot.language.parse import Parse
from emplot.model.story import Speech
from emplot.model.text import Span, Text
from emplot.narrative.scenes.boundaries import MIN_WORDS, first_sentences, threshold_for
from emplot.narrative.scenes.breaks import marked_breaks
from emplot.narrative.scenes.network import predict_scene_starts, scene_network
from emplot.narrative.scenes.sentences import describe_sentences
from emplot.storage.weights import arrays, load_network


def find_scene_starts(
    text: Text,
    parse: Parse,
    encoding: Encoding,
    clauses: Sequence[Clause],
    speech: Sequence[Speech],
    min_words: int | None = None,
    tellings: Sequence[Span] = (),
) -> list[int]:
    """The offsets at which scenes begin, from 0 on. A scene of fewer than `min_words` joins its neighbour.

    Each telling begins and ends one. Who is who is not consulted, so that a correction of that leaves the
    scenes and their numbers as they were.
    """
    sentences = describe_sentences(parse, encoding, clauses, speech)
    if len(sentences.starts) < 2:
        return [0]
    probabilities = predict_scene_starts(sentences, load_network("scenes", scene_network))
    breaks = marked_breaks(text, parse, sentences, tellings)
    in_a_novel = float(arrays("scene-thresholds")[text.language])
    threshold = threshold_for(int(sentences.words_before[-1]), in_a_novel)
    shortest = MIN_WORDS if min_words is None else min_words
    firsts = first_sentences(probabilities, sentences.words_before, breaks, threshold, shortest)
    return [0, *(breaks.get(sentence, int(sentences.starts[sentence])) for sentence in firsts[1:])]
