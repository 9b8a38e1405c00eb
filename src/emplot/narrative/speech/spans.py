"""From quotations and the tagger's probabilities to spans of speech.

A span is made of whole phrases, each judged by its mean probability, so that it never starts or stops in mid-phrase.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from emplot.language.encoder import Vectors
from emplot.language.parse import Parse
from emplot.model.story import Speech, SpeechKind
from emplot.model.text import Span, index_at
from emplot.narrative.speech.features import TaggerFeatures
from emplot.narrative.speech.quotations import Quotation
from emplot.narrative.speech.tagger import LABELS
from emplot.narrative.speech.unquoted import UnquotedSpeechTag, find_leading_tags, find_unquoted_tags
from emplot.narrative.speech.verbs import speech_verb_class

# Probabilities from which a phrase counts, chosen on the development split of Redewiedergabe. That for free indirect
# speech is lower than German asks for, since the tagger is less sure of it in English.
THRESHOLDS: dict[SpeechKind, float] = {"indirect": 0.25, "reported": 0.35, "free_indirect": 0.3}
HALF_MARKED = 0.3  # Direct speech after a dash, or with one of its two marks.
UNMARKED = 0.5
BEFORE_TAG, AFTER_TAG = 0.01, 0.3  # In a sentence with a tag such as "rief sie", where marks are not the custom.
UNMARKED_AMONG_MARKS = 0.7  # Higher than the best F1 asks for: a narrator's words must not go to a character.
SENTENCE_SHARE = 0.7  # F1 hardly depends on it. With less, free indirect speech comes in scraps.
TAG_REACH = 5  # Tokens between speech without marks and its verb of saying.

_SUBJECT_WORDS = ("PRON", "PROPN", "NOUN", "DET")
_ENDINGS = frozenset({".", "!", "?", "..."})


def find_direct_speech(
    parse: Parse, quotations: Sequence[Quotation], features: TaggerFeatures, probabilities: Vectors
) -> list[Speech]:
    """The direct speech, in order and without overlaps.

    Speech in marks is taken as it is marked. The rest must pass a threshold on the tagger's probabilities, which is
    lower beside a speech tag or a single mark.
    """
    certain = [quotation for quotation in quotations if quotation.bounds in ("closed", "continued")]
    half_marked = [quotation for quotation in quotations if quotation.bounds not in ("closed", "continued")]
    needed = np.where(features.marked, UNMARKED_AMONG_MARKS, UNMARKED)
    quoted = np.zeros(len(parse.tokens), np.bool_)
    for quotation in quotations:
        quoted[parse.covering(quotation)] = True
    tags = [
        x
        for x in find_unquoted_tags(parse, quoted.tolist())
        if not features.marked[x.tag.start] and not _is_indirect(x, probabilities)
    ]
    for unquoted in tags:
        needed[unquoted.before], needed[unquoted.after] = BEFORE_TAG, AFTER_TAG
        needed[_tag_and_manner(parse, unquoted)] = np.inf
    for tag in find_leading_tags(parse):
        needed[tag] = np.inf
    for group, threshold in ((half_marked, HALF_MARKED), (certain, np.inf)):
        for quotation in group:
            needed[parse.covering(quotation)] = threshold
    phrases = _phrases(parse, np.unique(needed, return_inverse=True)[1])
    for tag in _dash_tags(parse, phrases, quotations):
        needed[tag] = np.inf
    runs = list(_runs(parse, phrases, probabilities[:, LABELS.index("direct")] - needed, across_sentences=True))
    runs = [part for run in runs for part in ([run] if quoted[run.start] else _turns_in(parse, run, tags))]
    tagged_paragraphs = {parse.tokens[run.start].paragraph for run in runs if _has_tag(parse, run)}
    quoting = {parse.tokens[i].sentence for quotation in certain for i in parse.covering(quotation)}
    found = [Speech(quotation.start, quotation.end, "direct") for quotation in certain]
    for run in runs:
        span = _span(parse, run)
        if (index := index_at(span.start, half_marked)) is not None:
            span = _with_marks(parse, span, half_marked[index])
        elif features.marked[run.start] and (
            _is_aside(parse, run, quoting) or parse.tokens[run.start].paragraph not in tagged_paragraphs
        ):
            continue
        found.append(Speech(span.start, span.end, "direct"))
    return sorted(found, key=lambda speech: speech.start)


def _is_indirect(unquoted: UnquotedSpeechTag, probabilities: Vectors) -> bool:
    """Whether the words before the tag are indirect speech, as in "Er wolle kommen, sagte er"."""
    direct, indirect = (probabilities[unquoted.before, LABELS.index(kind)].mean() for kind in ("direct", "indirect"))
    return bool(indirect > max(direct, UNMARKED))


def _tag_and_manner(parse: Parse, unquoted: UnquotedSpeechTag) -> range:
    """The tag, and the narration that goes on from it: "sagte sie, indem sie aufstand, und ging"."""
    stop = unquoted.tag.stop
    for end in (i for i in unquoted.after[1:] if not parse.tokens[i].text[0].isalnum()):
        words = parse.tokens[stop + 1 : end]
        personal = any(word.has("Person=1") or word.has("Person=2") for word in words)
        if parse.tokens[stop].text != "," or personal or not any(word.has("Tense=Past") for word in words):
            break
        stop = end
    return range(unquoted.tag.start, stop)


def _turns_in(parse: Parse, run: range, tags: Sequence[UnquotedSpeechTag]) -> list[range]:
    """The run of speech without marks, cut where the speaker changes.

    That is at a dash between two sentences, and where one tag's words meet the next's.
    """
    tokens = parse.tokens
    cuts = [
        i + 1
        for i in run[1:-1]
        if tokens[i].text == "--" and tokens[i - 1].text in _ENDINGS and tokens[i + 1].text[0].isupper()
    ]
    index = bisect_left(tags, run.stop - 1, key=lambda unquoted: unquoted.tag.start)
    if index < len(tags) and tags[index].before.start in run[1:]:
        follows_tag = tokens[run.start - 1].text in (":", ",", ";") or (
            index and run.start - tags[index - 1].tag.stop < 3
        )
        if tokens[tags[index].before.start - 1].text == "--" or (follows_tag and not cuts):
            cut = tags[index].before.start
            # "Nein! Nein! rief sie" is one outcry.
            repeats = tokens[cut - 1].text == "!" and tokens[cut - 2].text == tokens[cut].text
            cuts.append(cut - 2 * (repeats and cut - 2 > run.start))
    edges = sorted({run.start, *cuts, run.stop})
    words = ([i for i in range(start, stop) if tokens[i].text[0].isalnum()] for start, stop in pairwise(edges))
    return [range(own[0], own[-1] + 1) for own in words if own]


def _dash_tags(parse: Parse, phrases: Sequence[range], quotations: Sequence[Quotation]) -> Iterator[range]:
    """The first bare speech tag in each paragraph that a dash opens. A later one may be the speaker's own words."""
    waiting = {parse.tokens[parse.covering(x).start].paragraph for x in quotations if x.bounds == "dash"}
    for phrase in phrases:
        words = parse.tokens[phrase.start : phrase.stop]
        if words[0].paragraph not in waiting or parse.tokens[phrase.start - 1].text not in (",", "?", "!"):
            continue
        verbs = [
            word for word in words if speech_verb_class(parse, word) in ("saying", "framing") and word.has("Tense=Past")
        ]
        others = [word for word in words if word not in verbs]
        only_subject = all(word.pos in _SUBJECT_WORDS and not word.has("Person=2") for word in others)
        if len(verbs) == 1 and others and only_subject and len(words) <= TAG_REACH:
            waiting.remove(words[0].paragraph)
            yield phrase


def _is_aside(parse: Parse, run: range, quoting: set[int]) -> bool:
    """Whether the words only go on with a tag, where the speech has marks: `"Come," I said, with force`."""
    first = parse.tokens[run.start]
    return first.sentence in quoting and first.text.islower() and parse.tokens[run.start - 1].text != ":"


def find_indirect_speech(
    parse: Parse, direct: Sequence[Speech], features: TaggerFeatures, probabilities: Vectors
) -> Iterator[Speech]:
    """The indirect, reported and free indirect speech. The first two may lie within any other kind."""
    spoken = np.zeros(len(parse.tokens), np.int32)
    for index, speech in enumerate(direct, start=1):
        spoken[parse.covering(speech)] = index
    for kind, threshold in THRESHOLDS.items():
        free = kind == "free_indirect"
        phrases = _phrases(parse, spoken if free else spoken.astype(np.int64) * len(spoken) + features.verbs)
        margins = probabilities[:, LABELS.index(kind)] - threshold
        if free:
            margins = np.where(spoken > 0, -1, _with_sentences(parse, margins))
        for run in _runs(parse, phrases, margins, across_sentences=kind != "reported"):
            words = run[:-1] if parse.tokens[run[-1]].pos == "CCONJ" else run
            if len(words) > 1 or (words and free):
                span = _span(parse, words)
                yield Speech(span.start, span.end, kind)


def _with_sentences(parse: Parse, margins: Vectors) -> Vectors:
    """Each token's margin drawn towards that of its sentence: free indirect speech seldom takes up only a part."""
    sizes = [len(sentence) for sentence in parse.sentences]
    means = np.add.reduceat(margins, [sentence.start for sentence in parse.sentences]) / sizes
    smoothed: Vectors = (1 - SENTENCE_SHARE) * margins + SENTENCE_SHARE * np.repeat(means, sizes).astype(np.float32)
    return smoothed


def _phrases(parse: Parse, groups: np.ndarray) -> list[range]:
    """The runs of words that no punctuation parts and that are of one group."""
    words = np.array(
        [token.text[-1].isalnum() or token.text[0].isalnum() or token.text == "-" for token in parse.tokens]
    )
    sentences = np.array([token.sentence for token in parse.tokens])
    joined = words[1:] & words[:-1] & (groups[1:] == groups[:-1]) & (sentences[1:] == sentences[:-1])
    starts = np.flatnonzero(words & np.append(True, ~joined))
    stops = np.flatnonzero(words & np.append(~joined, True)) + 1
    return list(map(range, starts.tolist(), stops.tolist()))


def _runs(parse: Parse, phrases: list[range], margins: np.ndarray, *, across_sentences: bool) -> Iterator[range]:
    """The stretches of neighbouring phrases whose mean margin is positive, within a paragraph."""
    sums = np.append(0, np.cumsum(np.maximum(margins, -1), dtype=np.float64)).tolist()
    run: range | None = None
    for phrase in phrases:
        chosen = sums[phrase.stop] > sums[phrase.start]
        if run and not (chosen and _goes_on(parse, run, phrase, across_sentences)):
            yield run
            run = None
        if chosen:
            run = range(run.start if run else phrase.start, phrase.stop)
    if run:
        yield run


def _goes_on(parse: Parse, run: range, phrase: range, across_sentences: bool) -> bool:
    last, first = parse.tokens[run[-1]], parse.tokens[phrase.start]
    if any(token.text == '"' for token in parse.tokens[run.stop : phrase.start]):
        return False
    return last.paragraph == first.paragraph if across_sentences else last.sentence == first.sentence


def _span(parse: Parse, run: range) -> Span:
    """The words, and the punctuation that ends their sentence."""
    stop, limit = run.stop, parse.sentences[parse.tokens[run[-1]].sentence].stop
    while stop < limit and parse.tokens[stop].text in _ENDINGS:
        stop += 1
    return parse.span(range(run.start, stop))


def _with_marks(parse: Parse, span: Span, quotation: Quotation) -> Span:
    """The span, widened to an end of the quotation from which only punctuation parts it."""
    before, after = parse.content[quotation.start : span.start], parse.content[span.end : quotation.end]
    return Span(
        span.start if any(map(str.isalnum, before)) else quotation.start,
        span.end if any(map(str.isalnum, after)) else quotation.end,
    )


def _has_tag(parse: Parse, run: range) -> bool:
    """Whether a colon or a verb of saying stands beside the run."""
    paragraph = parse.paragraphs[parse.tokens[run.start].paragraph]
    before = parse.tokens[max(0, run.start - TAG_REACH) : run.start]
    after = parse.tokens[run.stop : min(paragraph.stop, run.stop + TAG_REACH)]
    return (bool(before) and before[-1].text == ":") or any(speech_verb_class(parse, token) for token in before + after)
