"""The tellings that stand without quotation marks: a book's narrators, and the letters and diaries between them.

A hidden Markov model runs over the sentences. Its states are the impersonal narrator, a nameless "I", and each of the
people who may be that "I". A teller is called by name in the talk, and is not named in their own narration.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from emplot.language.encoder import Vectors
from emplot.model.text import Text
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices
from emplot.narrative.tellings import cues
from emplot.narrative.tellings.features import AFTER_ANNOUNCING, ANNOUNCED, AT_CHAPTER, TellerFeatures, teller_features

SHORTEST_TELLING = 350  # Tokens, which is about 300 words.
FIRST_PERSON = 0.5  # The share of a book that says "I", from which it has a first-person narrator.
# The score that names the narrator: one reply will do in a story, but one shout does not name the teller of a novel.
NAMED_IN_STORY, NAMED_IN_NOVEL = 1.5, 2.2
# When the book's usual narrator takes over again, a change costs only a share. Another who is not announced costs more,
# and in a first-person book a little for each sentence too.
RETURN_SHARE, UNANNOUNCED, OTHER_TELLER = 0.5, 8.0, -0.01
SPARSEST_INSET = 70  # Tokens to each "I", "me" or "my". An author's asides are sparser than a letter.
FRAME_SHARE = 0.2  # Of the book, at most, that a frame takes at either end.

_MOST_CANDIDATES = 24
_SHORTEST_FRAME, _LONGEST_PREFACE, _MANUSCRIPT_REACH = 100, 1000, 2500  # Tokens.


@dataclass(frozen=True, slots=True)
class TellingSpan:
    """A telling by token. `teller` is a cluster, or NONE for a narrator who is no character.

    A quoted one has the `turns` in which it is told.
    """

    tokens: range
    level: int
    teller: int
    turns: tuple[int, ...] = ()


def find_narrators(text: Text, document: Document, labels: Indices) -> list[TellingSpan]:
    """The tellings without quotation marks, in order. Those of level 1 cover the text.

    `labels` has the cluster of each mention. A teller without a name gets a new cluster, with a number above those of
    the mentions.
    """
    if not document.parse.tokens:
        return []
    features, nameless = teller_features(text, document, labels), len(labels)
    first_person = _is_first_person(document, features, nameless)
    usual = _usual_narrator(document, features, nameless) if first_person else NONE
    states = [NONE, nameless, *_candidates(features)]
    scores, surcharge = (features.personal, UNANNOUNCED) if first_person else (features.inset, 0.0)
    tellers = _best_tellers(features, scores, states, usual, surcharge)
    stretches = _without_asides(document, features, labels, _stretches(document, features, tellers), usual)
    stretches = _with_frame(document, features, stretches, nameless + 1)
    return _with_levels(document, features, stretches, nameless, nameless + 2)


def main_teller(stretches: Sequence[TellingSpan]) -> int:
    """Whoever tells most of level 1, which may be NONE."""
    lengths = Counter[int]()
    for stretch in stretches:
        lengths[stretch.teller] += len(stretch.tokens) * (stretch.level == 1)
    return max(lengths, key=lengths.__getitem__, default=NONE)


def _is_first_person(document: Document, features: TellerFeatures, nameless: int) -> bool:
    """Whether an "I" tells most of the book."""
    lengths = np.array([len(sentence) for sentence in document.parse.sentences])
    personal = np.array(_best_tellers(features, features.acting, [NONE, nameless], NONE, surcharge=0)) != NONE
    says_i = np.flatnonzero(features.own_pronouns).tolist()
    if says_i and features.introduced.keys() & {says_i[0] - 1, says_i[0]}:
        # The first "I" follows "Anne wrote:", so the pages around it are not hers, even if too few to pay for a change.
        personal[: says_i[0]] = personal[says_i[-1] + 1 :] = False
    return bool(lengths[personal].sum() >= FIRST_PERSON * lengths.sum())


def _candidates(features: TellerFeatures) -> list[int]:
    """The clusters with the highest scores in their favour."""
    support = defaultdict[int, float](float)
    for scores in (*features.own.values(), *features.introduced.values()):
        for cluster, score in scores.items():
            if score > 0 and cluster != NONE:
                support[cluster] += score
    return sorted(support, key=support.__getitem__, reverse=True)[:_MOST_CANDIDATES]


def _usual_narrator(document: Document, features: TellerFeatures, nameless: int) -> int:
    """Whom the whole book speaks for most.

    Where several take turns, each is named in the others' parts, and it is none of them.
    """
    totals = defaultdict[int, float](float)
    for scores in features.own.values():
        for cluster, score in scores.items():
            totals[cluster] += score
    best = max(_candidates(features), key=totals.__getitem__, default=nameless)
    return best if totals[best] >= _needed(document) else nameless


def _needed(document: Document) -> float:
    return NAMED_IN_STORY if document.is_short else NAMED_IN_NOVEL


def _best_tellers(
    features: TellerFeatures, personal: Vectors, states: list[int], usual: int, surcharge: float
) -> list[int]:
    """The teller of each sentence, by the Viterbi algorithm. `states` begins with NONE and the nameless "I"."""
    column = {cluster: index for index, cluster in enumerate(states) if index > 1}
    others = np.array([state not in (usual, NONE) for state in states])
    emitted, entering = np.zeros((2, len(personal), len(states)), np.float32)
    emitted[:, 1:] += personal[:, None]
    # Whoever a heading has announced need not keep proving it, and may go a page without an "I" as any narrator does.
    announced = (features.authors[:, None] == states) & (features.authors != NONE)[:, None]
    emitted += OTHER_TELLER * (usual != NONE) * (others & ~announced)
    emitted += announced * (features.in_section * (features.personal - personal).clip(min=0))[:, None]
    entering[1:] -= features.costs[1:, None]
    entering[:, ~others] *= np.where(features.costs < AFTER_ANNOUNCING, RETURN_SHARE, 1)[:, None]
    entering[:, others] -= surcharge * np.where(features.costs > ANNOUNCED, 1, RETURN_SHARE)[:, None]
    entering[:, 2:] -= others[2:]  # Where nothing else tells them apart, the teller has no name.
    for table, by_sentence in (
        (emitted, features.own),
        (emitted, features.excused if usual == NONE else {}),
        (entering, features.introduced),
    ):
        for sentence, scores in by_sentence.items():
            for cluster in scores.keys() & column.keys():
                table[sentence, column[cluster]] += scores[cluster]
    entering = entering.clip(max=0)
    best, sources, changes = entering[0] + emitted[0], [0], [np.zeros(len(states), np.bool_)]
    for enter, emit in zip(entering[1:], emitted[1:], strict=True):
        sources.append(int(best.argmax()))
        changed = best[sources[-1]] + enter
        changes.append(changed > best)
        best = np.maximum(best, changed) + emit
    state, path = int(best.argmax()), []
    for source, change in zip(sources[::-1], changes[::-1], strict=True):
        path.append(states[state])
        state = source if change[state] else state
    return path[::-1]


def _stretches(document: Document, features: TellerFeatures, tellers: list[int]) -> list[TellingSpan]:
    """The runs of sentences with one teller. One that begins with a heading takes the headings before it along."""
    sentences, firsts = document.parse.sentences, [0]
    for index in range(1, len(tellers)):
        if tellers[index] != tellers[index - 1]:
            first = index
            while first - 1 > firsts[-1] and features.headings[first - 1] and not features.own.get(first - 1):
                first -= 1
            firsts.append(first)
    lasts = [first - 1 for first in (*firsts[1:], len(tellers))]
    return [
        TellingSpan(range(sentences[a].start, sentences[b].stop), 1, tellers[b])
        for a, b in zip(firsts, lasts, strict=True)
    ]


def _without_asides(
    document: Document, features: TellerFeatures, labels: Indices, stretches: list[TellingSpan], usual: int
) -> list[TellingSpan]:
    """The stretches with the slight ones merged into their neighbours.

    Asides and short notes go to the teller around them, and so does a page on which a narrator does not say "I".
    """
    personal, nameless = usual != NONE, len(labels)
    kept: list[TellingSpan] = []
    for index, stretch in enumerate(stretches):
        around = kept[-1].teller if kept else stretches[min(index + 1, len(stretches) - 1)].teller
        first, last = (document.parse.tokens[i].sentence for i in (stretch.tokens.start, stretch.tokens[-1]))
        announced = features.costs[first : first + 3].min() <= ANNOUNCED
        teller = stretch.teller
        if teller == NONE:
            if personal and not (announced and kept) and _may_tell(document, labels, stretch.tokens, around):
                teller = around
        else:
            pronouns = features.own_pronouns[first : last + 1].sum()
            short = len(stretch.tokens) < SHORTEST_TELLING and len(stretches) > 1
            sparse = pronouns * SPARSEST_INSET < len(stretch.tokens)
            if personal and short and not (announced and pronouns):
                teller = around
            elif not personal and (short or sparse):
                teller = NONE
            elif teller != usual and _support(features, range(first, last + 1), teller) < _needed(document):
                teller = nameless
        kept.append(replace(stretch, teller=teller))
    return _joined(kept)


def _may_tell(document: Document, labels: Indices, tokens: range, narrator: int) -> bool:
    """Whether a stretch without "I" may still be the narrator's: it is not long, and hardly names them."""
    table, inside = document.mentions, cues.mentions_in(document, tokens)
    named = table.is_name & (table.depth == 0) & (labels == narrator)
    return bool(named[inside.start : inside.stop].sum() < 3) and len(tokens) < len(document.parse.tokens) / 3


def _support(features: TellerFeatures, sentences: range, teller: int) -> float:
    """The sum of the scores in the teller's favour."""
    scores = (
        by_sentence[x] for x in sentences for by_sentence in (features.own, features.introduced) if x in by_sentence
    )
    return sum(max(by_cluster.get(teller, 0.0), 0.0) for by_cluster in scores)


def _joined(stretches: Sequence[TellingSpan]) -> list[TellingSpan]:
    runs = (list(run) for _, run in groupby(stretches, lambda stretch: stretch.teller))
    return [replace(run[0], tokens=range(run[0].tokens.start, run[-1].tokens.stop)) for run in runs]


def _with_frame(
    document: Document, features: TellerFeatures, stretches: list[TellingSpan], framer: int
) -> list[TellingSpan]:
    """The stretches with any frame narrator set apart.

    Where one "I" opens the book and begins to read a manuscript, the "I" of the manuscript is another.
    """
    parse, opening = document.parse, stretches[0]
    if opening.teller == NONE:
        return stretches
    end = _manuscript_end(document, stretches[-1])
    start = _manuscript_start(document, features, opening, ends=end is not None)
    if start is None:
        return stretches
    manuscript = replace(opening, tokens=range(start, opening.tokens.stop))
    framed = [TellingSpan(range(start), 1, framer), manuscript, *stretches[1:]]
    if end is None:
        return framed
    told = replace(framed[-1], tokens=range(framed[-1].tokens.start, end))
    return [*framed[:-1], told, TellingSpan(range(end, len(parse.tokens)), 1, framer)]


def _manuscript_end(document: Document, closing: TellingSpan) -> int | None:
    """The first token of a paragraph near the end that opens with words such as "Here the manuscript ends"."""
    parse = document.parse
    last_pages = max(len(parse.tokens) - FRAME_SHARE * len(parse.tokens), closing.tokens.start)
    for start in (paragraph.start for paragraph in parse.paragraphs if paragraph.start > last_pages):
        if {"manuscript", "ending"} <= cues.cues_in(parse, parse.sentences[parse.tokens[start].sentence]):
            return start
    return None


def _manuscript_start(document: Document, features: TellerFeatures, opening: TellingSpan, *, ends: bool) -> int | None:
    """The token at which a manuscript begins. If the book says that one `ends`, any paragraph may begin it."""
    parse = document.parse
    cheap = np.flatnonzero(features.costs <= AT_CHAPTER)
    breaks = [parse.sentences[x].start for x in cheap if x and not features.headings[x - 1]]
    if ends:
        breaks += [paragraph.start for paragraph in reversed(parse.paragraphs)]
    limit = min(FRAME_SHARE * len(parse.tokens), opening.tokens.stop)
    for index, start in enumerate(x for x in breaks if _SHORTEST_FRAME < x < limit):
        reads = cues.cues_in(parse, cues.introduction(document, start)) & {"reading", "manuscript"}
        prefaces = index == 0 and start < _LONGEST_PREFACE
        earlier = (scores for x, scores in features.own.items() if parse.sentences[x].start < start)
        called = sum(scores.get(opening.teller, 0.0) for scores in earlier)
        mentioned = "manuscript" in cues.cues_in(parse, range(max(start - _MANUSCRIPT_REACH, 0), start))
        if called <= 0 and ((mentioned and (reads or prefaces)) or (reads and ends)):
            return start
    return None


def _with_levels(
    document: Document, features: TellerFeatures, stretches: list[TellingSpan], nameless: int, fresh: int
) -> list[TellingSpan]:
    """The stretches with their narrative levels.

    Where one voice tells most of a book, the others lie inside its narration, but for a frame and whole chapters.
    """
    main = main_teller(stretches)
    dominant = sum(len(x.tokens) for x in stretches if x.teller == main) * 2 > len(document.parse.tokens)
    outer: list[TellingSpan] = []
    inner: list[TellingSpan] = []
    for stretch in stretches:
        first = document.parse.tokens[stretch.tokens.start].sentence
        frames = stretch.teller in (NONE, stretches[0].teller)
        if stretch.teller == main or (main != NONE and (frames or not dominant or not _is_inset(features, first))):
            outer.append(stretch)
            continue
        teller = stretch.teller
        if teller == nameless:  # Two nameless letters in a book are not by one hand.
            introduced = [*features.introduced.get(first, ()), *features.introduced.get(first + 1, ())]
            teller = next((x for x in introduced if x != NONE), fresh + len(inner))
        inner.append(TellingSpan(stretch.tokens, 2, teller))
        outer.append(replace(stretch, teller=outer[-1].teller if outer else main))
    return sorted([*_joined(outer), *inner], key=lambda stretch: (stretch.tokens.start, stretch.level))


def _is_inset(features: TellerFeatures, first: int) -> bool:
    """Whether the telling begins in the midst of a chapter, and not under headings of its own."""
    return not features.headings[first : first + 2].all()
