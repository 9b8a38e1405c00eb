"""The tellings that stand in quotation marks: a tale that someone tells, and a letter that someone reads."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices
from emplot.narrative.speakers.turns import Turn
from emplot.narrative.tellings import cues
from emplot.narrative.tellings.narrators import SHORTEST_TELLING, TellingSpan

LONG_TURN = 110  # Tokens. A tale begins and ends with such a turn.
LONGEST_TURN = 240  # And it has one of this length, or it is only a witness who answers questions.
INTERRUPTION = 120  # Tokens of others' words, after which the listeners have taken over.
PAST_SHARE = 0.5  # Of its verbs. A long speech with fewer in the past argues or plans, and tells nothing.

_LONGEST_PAUSE = 800  # Tokens.
_TALE_LEAD_IN = 4  # Sentences, with room for a chapter's heading.
_LEAD_IN = 8  # Sentences before a letter in which it may have been mentioned,
_WRITER_LEAD_IN = 24  # and in which its writer is looked for.


def find_tales(
    document: Document, labels: Indices, speakers: Indices, narrations: Sequence[TellingSpan]
) -> list[TellingSpan]:
    """The tales in order. `labels` has the cluster of each mention, and `speakers` that of each outer turn."""
    turns, fresh = document.outer_turns, max([len(labels), *(x.teller for x in narrations)]) + 1
    tales: list[TellingSpan] = []
    letter = None  # The last tale, if it was written.
    for run in _runs(document, speakers):
        tokens = range(turns[run[0]].tokens.start, turns[run[-1]].tokens.stop)
        told = [i for index in run for piece in turns[index].pieces for i in piece]
        lengths = [len(turns[index].tokens) for index in run]
        if sum(length for length in lengths if length >= LONG_TURN) < SHORTEST_TELLING or max(lengths) < LONGEST_TURN:
            continue
        if written := is_written(document, turns[run[0]], tokens):
            writer = _writer(document, labels, turns[run[0]], tokens)
            if letter and _reads_on(document, letter.tokens, tokens):
                writer = letter.teller if writer == NONE else writer
            says_i = any(document.phrases[i].person == 1 for i in cues.mentions_in(document, tokens))
            teller = writer if writer != NONE or not says_i else fresh + len(tales)
        elif _past_share(document, told) >= PAST_SHARE:
            teller = _teller(document, labels, run, speakers)
            teller = fresh + len(tales) if teller == NONE else teller
        else:
            continue
        level = max(x.level for x in narrations if tokens.start in x.tokens) + 1
        tales.append(TellingSpan(tokens, level, teller, tuple(run)))
        letter = tales[-1] if written else None
    return tales


def _runs(document: Document, speakers: Indices) -> Iterator[list[int]]:
    """One speaker's long turns, and the short ones between them, as far as nobody interrupts for long."""
    turns = document.outer_turns
    run: list[int] = []
    for index, turn in enumerate(turns):
        own = run and _goes_on(document, speakers, run, index)
        interrupted = run and turn.tokens.start - turns[run[-1]].tokens.stop > INTERRUPTION
        if interrupted or (run and not own and len(turn.tokens) >= LONG_TURN):
            yield _trimmed(turns, run)
            run, own = [], False
        if own or len(turn.tokens) >= LONG_TURN:
            run.append(index)
    if run:
        yield _trimmed(turns, run)


def _goes_on(document: Document, speakers: Indices, run: Sequence[int], index: int) -> bool:
    """Whether the turn goes on with the tale of the run.

    A long turn without a tag goes on with the tale if only a heading or a short question has come between.
    """
    turns, turn = document.outer_turns, document.outer_turns[index]
    if speakers[index] != NONE and speakers[index] in speakers[list(run)]:
        return not _announces_writing(document, turn)
    if len(turn.tokens) < LONG_TURN or turn.speech_tag is not None or _announces_writing(document, turn):
        return False
    between = range(turns[run[-1]].tokens.stop, turn.tokens.start)
    paragraphs = {document.parse.tokens[i].paragraph for i in between}
    headed = bool(between) and all(cues.is_heading(document, document.parse.paragraphs[x]) for x in paragraphs)
    return (headed and index == run[-1] + 1) or index == run[-1] + 2


def _trimmed(turns: Sequence[Turn], run: list[int]) -> list[int]:
    while len(turns[run[-1]].tokens) < LONG_TURN:
        run = run[:-1]
    return run


def _past_share(document: Document, tokens: Sequence[int]) -> float:
    words = (document.parse.tokens[i] for i in tokens)
    modals = document.parse.language.labels.tenseless_modal_tags
    verbs = [word for word in words if word.has("VerbForm=Fin") and word.tag not in modals]
    return sum(map(document.parse.language.is_past, verbs)) / (len(verbs) or 1)


def _teller(document: Document, labels: Indices, run: Sequence[int], speakers: Indices) -> int:
    """The cluster that tells the tale.

    The speaker of most of it, and by preference one whom a tag names, or whose tale has just been announced.

    Nobody tells of themselves by name.
    """
    table, votes = document.mentions, defaultdict[int, float](float)
    for index in run:
        turn = document.outer_turns[index]
        votes[int(speakers[index])] += len(turn.tokens) ** 0.5 * (4 if document.turns.tag[index] != NONE else 1)
    talked_of = table.is_name & np.isin(table.turn, run) & (table.same_as == NONE) & ~table.is_vocative
    named = Counter(labels[talked_of].tolist())
    before = cues.introduction(document, document.outer_turns[run[0]].tokens.start)
    for mention in cues.narrators_in(document, before):
        votes[int(labels[mention])] += SHORTEST_TELLING**0.5 * (table.depth[mention] == 0)
    tags = document.turns.tag[list(run)]
    tagged = [labels[tag] for tag in tags[tags != NONE] if table.is_nominal[tag]]
    likely = [cluster for cluster in sorted(votes, key=votes.__getitem__, reverse=True) if cluster != NONE]
    if not tagged:
        lead_in = cues.introduction(document, document.outer_turns[run[0]].tokens.start, _TALE_LEAD_IN)
        likely = [int(labels[x]) for x in cues.tale_owners_in(document, lead_in) if labels[x] != NONE] + likely
    return next((cluster for cluster in likely if named[cluster] < 3 or cluster in tagged), NONE)


def _announces_writing(document: Document, turn: Turn) -> bool:
    parse = document.parse
    if turn.speech_tag and cues.cues_in(parse, [turn.speech_tag.verb]) & {"writing", "reading"}:
        return True
    before = cues.introduction(document, turn.tokens.start)
    narrated = [i for i in before if document.mentions.turn_at[i] == NONE]
    found = cues.cues_in(parse, narrated)
    after_colon = parse.tokens[max(turn.tokens.start - 1, 0)].text in (":", "--")
    opens = after_colon or bool(found & {"following", "reading"})
    return opens and bool(found & {"document", "writing", "reading"})


def is_written(document: Document, turn: Turn, tokens: range) -> bool:
    """Whether it is announced or signed as a letter or the like, or opens like one where one has been mentioned."""
    if _announces_writing(document, turn):
        return True
    parse = document.parse
    first = parse.paragraphs[parse.tokens[tokens.start].paragraph]
    dated = len(first) < cues.LONGEST_SIGNATURE and first.stop < tokens.stop
    greeted = greeted_in(document, tokens) is not None
    mentioned = "document" in cues.cues_in(parse, cues.introduction(document, tokens.start, _LEAD_IN))
    return turn.speech_tag is None and (
        signature_of(document, tokens) is not None or (mentioned and (greeted or dated))
    )


def _reads_on(document: Document, last: range, tokens: range) -> bool:
    """Whether written words go on from the last after a pause: those were not signed, and these greet nobody."""
    paused = tokens.start - last.stop < _LONGEST_PAUSE
    return paused and signature_of(document, last) is None and greeted_in(document, tokens) is None


def greeted_in(document: Document, tokens: range) -> int | None:
    """The mention that a letter greets, at its start or after its date."""
    first = document.parse.paragraphs[document.parse.tokens[tokens.start].paragraph]
    starts = (tokens.start, first.stop) if len(first) < cues.LONGEST_SIGNATURE else (tokens.start,)
    return next((greeted for start in starts if (greeted := cues.greets(document, start)) is not None), None)


def signature_of(document: Document, tokens: range) -> int | None:
    """The mention that signs a letter: a name in a short paragraph of its own, in the second half."""
    parse = document.parse
    first, last = parse.tokens[tokens[len(tokens) // 2]].paragraph, parse.tokens[tokens[-1]].paragraph
    for paragraph in reversed(parse.paragraphs[first + 1 : last + 1]):
        authors = cues.heading_authors(document, paragraph) if cues.is_heading(document, paragraph) else {}
        if signed := [mention for mention, score in authors.items() if score == cues.SIGNED]:
            return signed[0]
    return None


def _writer(document: Document, labels: Indices, turn: Turn, tokens: range) -> int:
    """The cluster of a letter's writer: who signs, or else who is last said to have written, but not who is greeted."""
    signature, greeted = signature_of(document, tokens), greeted_in(document, tokens)
    around = [turn.speech_tag.tokens] if turn.speech_tag else []
    around.append(cues.introduction(document, tokens.start, _WRITER_LEAD_IN))
    writers = [] if signature is None else [signature]
    writers += [mention for part in around for mention in cues.writers_in(document, part)]
    unfit = (NONE, NONE if greeted is None else labels[greeted])
    return next((int(labels[mention]) for mention in writers if labels[mention] not in unfit), NONE)
