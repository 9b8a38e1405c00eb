"""From a reader's draft to the finished text, the same way for every format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from emplot.model.text import Chapter, Page
from emplot.reading.cleanup.footnotes import remove_footnotes
from emplot.reading.cleanup.initials import join_initials
from emplot.reading.cleanup.line_numbers import remove_line_numbers
from emplot.reading.cleanup.transcriber_notes import find_lettered_marks, remove_transcriber_notes
from emplot.reading.cleanup.typography import normalize_blocks, one_line
from emplot.reading.draft import DIVIDER, Draft
from emplot.reading.structure.back_matter import remove_back_matter
from emplot.reading.structure.chapters import find_chapter_starts, find_headings
from emplot.reading.structure.contents import remove_contents
from emplot.reading.structure.front_matter import Body, remove_front_matter
from emplot.reading.structure.paratext import ParatextEvidence


@dataclass(frozen=True, slots=True)
class Edition:
    """A `Text` whose language is not known yet."""

    content: str
    title: str | None
    author: str | None
    chapters: tuple[Chapter, ...]
    pages: tuple[Page, ...]


def assemble(draft: Draft) -> Edition:
    body = _extract_body(draft)
    headings = find_headings(body.blocks)
    chapter_openings = find_chapter_starts(body.blocks, headings)
    second_lines = {place for heading in headings for place in heading.blocks[1:]}
    # A rule above or below a heading is an ornament, and not a break in the story.
    ornaments = {place for heading in headings for place in (heading.blocks.start - 1, heading.blocks.stop)}
    pieces: list[str] = []
    starts, pages, length = [], [], 0
    for place, block in enumerate(body.blocks):
        if place in ornaments and block.text == DIVIDER:
            starts.append(length)
            continue
        gap = "" if not pieces else "\n" if place in second_lines else "\n\n"
        starts.append(length + len(gap))
        pages += [Page(starts[-1] + page.start, page.label) for page in block.pages]
        pieces.append(gap + block.text)
        length += len(pieces[-1])
    chapters = _chapter_spans([(starts[opening.block], opening.title) for opening in chapter_openings], length)
    return Edition(
        "".join(pieces), one_line(body.title), one_line(body.author or draft.maker), chapters, _distinct_pages(pages)
    )


def assemble_verbatim(draft: Draft, content: str) -> Edition:
    """The file's own text, with the chapters that lie in it."""
    body = _extract_body(draft)
    found = find_chapter_starts(body.blocks, find_headings(body.blocks))
    end = len(content) if not found or not content[body.blocks[-1].end :].strip() else body.blocks[-1].end
    chapters = _chapter_spans([(body.blocks[opening.block].start, opening.title) for opening in found], end)
    return Edition(content, one_line(body.title), one_line(body.author), chapters, ())


def _extract_body(draft: Draft) -> Body:
    blocks = remove_line_numbers(join_initials(remove_transcriber_notes(draft.blocks)))
    blocks = remove_footnotes(blocks, find_lettered_marks(draft.blocks))
    blocks = normalize_blocks(replace(draft, blocks=tuple(blocks)))
    blocks = remove_contents(blocks) or blocks
    book = ParatextEvidence(blocks)
    body = remove_front_matter(blocks, one_line(draft.title), one_line(draft.author), book)
    story = remove_back_matter(body.blocks, book) or blocks
    filled = [place for place, block in enumerate(story) if block.text != DIVIDER] or [0]
    return replace(body, blocks=story[filled[0] : filled[-1] + 1])


def _chapter_spans(starts: Sequence[tuple[int, str]], end: int) -> tuple[Chapter, ...]:
    return tuple(Chapter(a, b, title) for (a, title), (b, _) in pairwise([*starts, (end, "")]) if a < b)


def _distinct_pages(pages: Sequence[Page]) -> tuple[Page, ...]:
    """Each page once, less those with no text on them."""
    filled = [a for a, b in pairwise([*pages, None]) if a and (not b or b.start > a.start)]
    return tuple(b for a, b in pairwise([None, *filled]) if b and (not a or a.label != b.label))
