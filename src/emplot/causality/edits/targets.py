"""Finding the passage that the words of an edit mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

from emplot.causality.edits.anchors import EventAnchor, best_matches
from emplot.causality.edits.search import PassageSearch, QuotationSearch
from emplot.causality.engine import EventMention
from emplot.model.text import S, Span, overlap
from emplot.narrative.corrections.concordance import FEWEST_WORDS, folded_words, has_words, same_words

SHOWN_LETTERS = 70  # Of a passage, in a warning.


@dataclass(frozen=True, slots=True)
class Target(Span):
    """The passage that an edit means. `wording` is that of its event, where known; `is_sure` is false for a guess."""

    wording: str | None = None
    is_sure: bool = True


class NoTarget(LookupError):
    """The words name no single passage. `candidates` are those that they may mean; None if that is unknown."""

    def __init__(self, cause: str, candidates: Sequence[Span] | None = None) -> None:
        super().__init__(cause)
        self.candidates = candidates


def find_target(
    words: str, anchor: EventAnchor | None, mentions: Sequence[EventMention], search: PassageSearch
) -> Target:
    """The passage of the event that the words name, or else `NoTarget`.

    It is found by the anchor; else by the wording of the `mentions`; else in the book, as a quotation or a retelling.
    """
    if anchor:
        return _anchored_target(words, anchor, search)
    quoted = search.quoted(words)
    if worded := [mentions[index] for index in best_matches(words, [mention.text for mention in mentions])]:
        mention = _only(worded, f"{len(worded)} events have the words {words!r}")
        # The words may have been written for the events of another engine.
        elsewhere = [x for x in quoted or search.retold(words) if not overlap(x, mention)]
        return Target(mention.start, mention.end, mention.text, same_words(mention.text, words) or not elsewhere)
    if quoted:
        told = [span for span in quoted if any(overlap(span, mention) for mention in mentions)]
        span = _only(told if len(told) == 1 else quoted, f"{len(quoted)} passages have the words {words!r}")
        return Target(span.start, span.end, is_sure=len(quoted) == 1)
    retold, respelled = search.retold(words), search.quoted(words, exactly=False)
    if not retold and not respelled:
        raise NoTarget(f"no event and no passage has the words {words!r}")
    if len(respelled) == 1 and (not retold or overlap(respelled[0], retold[0])):
        return Target(respelled[0].start, respelled[0].end, is_sure=len(retold) == 1)
    fitting = search.closest_in_order(words, retold) or respelled
    span = _only(fitting, f"{len(fitting)} passages fit the words {words!r}")
    return Target(span.start, span.end, is_sure=len(retold) == 1 and retold[0].share == 1 and not respelled)


def find_passage(words: str, search: QuotationSearch) -> Target:
    """The one passage that has these words, or else `NoTarget`."""
    found = search.quoted(words, exactly=False)
    span = _only(found, f"{len(found) or 'no'} passages have the words {words!r}")
    return Target(span.start, span.end)


def find_stretch(first: str, last: str, search: QuotationSearch) -> Span:
    """The span from the passage `first` to the passage `last`, if that is given. Only a `last` after `first` counts."""
    start = find_passage(first, search)
    if not last:
        return start
    found = search.quoted(last, exactly=False)
    later = [span for span in found if span.end >= start.end]
    if found and not later:
        raise NoTarget("its `until` stands before its `passage` in the book")
    return Span(start.start, _only(later, f"{len(later) or 'no'} passages have the words {last!r}").end)


def find_scenes(first: str, last: str, scenes: Sequence[Span], search: QuotationSearch) -> list[int]:
    """The indices of the scenes from the one passage to the other. Without `last`, that which has most of `first`."""
    span = find_stretch(first, last, search)
    touched = [number for number, scene in enumerate(scenes) if overlap(scene, span)]
    return touched if last else [max(touched, key=lambda number: overlap(scenes[number], span))]


def unapplied_warning(where: str, error: NoTarget) -> str:
    """The warning for an edit that does not fit."""
    return f"{where}: {error}, so this edit was left out."


def guess_warning(where: str, words: str, span: Span, content: str) -> str:
    """The warning for an edit that was applied to the likeliest passage."""
    advice = "Check that, and copy more words of the right passage"
    passage = shorten_passage(content[span.start : span.end])
    return f"{where}: {words!r} was taken to mean the passage {passage!r}. {advice}."


def shorten_passage(passage: str) -> str:
    return shorten(passage, SHOWN_LETTERS, placeholder=" ...")


def _anchored_target(words: str, anchor: EventAnchor, search: PassageSearch) -> Target:
    span = search.concordance.locate(anchor.excerpt)
    if span is None and len(folded_words(words)) >= FEWEST_WORDS and has_words(anchor.excerpt.passage, words):
        # An edition may have rewritten the sentence around the words.
        found = search.quoted(words)
        if len(found) == 1:
            return Target(found[0].start, found[0].end, anchor.wording, is_sure=False)
    if span is None:
        raise NoTarget(f"the passage {shorten_passage(anchor.excerpt.passage)!r} is not in this text", ())
    return Target(span.start, span.end, anchor.wording)


def _only(found: Sequence[S], cause: str) -> S:
    if len(found) != 1:
        raise NoTarget(cause, found)
    return found[0]
