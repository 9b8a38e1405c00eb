"""From a passage's sentences to the text that they cover, and to the chapters that they reach into."""

from bisect import bisect_left
from itertools import pairwise

from emplot.causality.llm import excerpts
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.wording import LONGEST_NAME
from emplot.causality.llm.request import clipped_line
from emplot.model.text import Span, index_at


def chapter_parts(book: BookContext, sentences: range) -> list[tuple[str, range]]:
    """The title of each chapter that the passage reaches into, and the sentences that it has of it."""
    titles = {excerpts.sentence_at(book.parse, chapter.start): chapter.title for chapter in book.text.chapters}
    chapter_index = index_at(excerpts.span_of_sentences(book.parse, sentences).start, book.text.chapters)
    titles.setdefault(sentences.start, "" if chapter_index is None else book.text.chapters[chapter_index].title)
    cuts = [*sorted(first for first in titles if first in sentences), sentences.stop]
    return [(clipped_line(titles[first], LONGEST_NAME), range(first, stop)) for first, stop in pairwise(cuts)]


def covered_span(book: BookContext, sentences: range) -> Span:
    """The text of the sentences up to the next one, so that stretches cover the book without gaps."""
    return Span(_sentence_start(book, sentences.start), _sentence_start(book, sentences.stop))


def _sentence_start(book: BookContext, sentence: int) -> int:
    """A chapter's first sentence begins where the chapter does, with any marks that are no token."""
    parse = book.parse
    if not 0 < sentence < len(parse.sentences):
        return len(book.text.content) if sentence else 0
    first, chapters = parse.sentences[sentence].start, book.text.chapters
    following = bisect_left(chapters, parse.tokens[first - 1].end, key=lambda chapter: chapter.start)
    return min([parse.tokens[first].start, *(chapter.start for chapter in chapters[following : following + 1])])
