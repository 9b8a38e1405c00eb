"""Where a text gives its characters' words and thoughts."""

from emplot.language.encoder import Encoding
from emplot.language.parse import Parse
from emplot.model.story import Speech
from emplot.narrative.speech.features import token_features
from emplot.narrative.speech.labels import labelled_speech, speaker_labels
from emplot.narrative.speech.spans import find_direct_speech, find_indirect_speech
from emplot.narrative.speech.tagger import load_tagger, predict_speech
from emplot.narrative.speech.utterances import find_utterances
from emplot.storage.networks import UNKNOWN


def find_speech(parse: Parse, encoding: Encoding) -> tuple[Speech, ...]:
    """All represented speech, thought and writing, sorted by start and as yet without speakers.

    Spans of one kind never overlap. Indirect and reported speech may lie within any other kind.
    """
    if not parse.tokens:
        return ()
    quotations = find_utterances(parse)
    tagger = load_tagger()
    features = token_features(parse, quotations, lambda cue: tagger.vocabulary.get(cue, UNKNOWN))
    tagged = predict_speech(features, encoding, tagger)
    labelled = labelled_speech(parse)
    scripted = {parse.tokens[parse.covering(span).start].paragraph for span in labelled}
    scripted |= {parse.tokens[label.start].paragraph for label in speaker_labels(parse)}
    others = find_direct_speech(parse, quotations, features, tagged)
    others = [span for span in others if parse.tokens[parse.covering(span).start].paragraph not in scripted]
    direct = sorted(labelled + others, key=lambda speech: speech.start)
    found = [*direct, *find_indirect_speech(parse, direct, features, tagged)]
    return tuple(sorted(found, key=lambda speech: (speech.start, -speech.end)))
