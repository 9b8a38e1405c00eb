"""Turns a reader's draft into the finished text, in the same way for every format."""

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
    """Cleans the draft, removes its paratext, and joins the blocks into one text with chapters and pages."""
    body = _extract_body(draft)
    headings = find_headings(body.blocks)
    chapter_starts = find_chapter_starts(body.blocks, headings)
    second_lines = {index for heading in headings for index in heading.blocks[1:]}
    # A rule above or below a heading is an ornament, and not a break in the story.
    ornaments = {index for heading in headings for index in (heading.blocks.start - 1, heading.blocks.stop)}
    pieces: list[str] = []
    offsets, pages, length = [], [], 0
    for index, block in enumerate(body.blocks):
        if index in ornaments and block.text == DIVIDER:
            offsets.append(length)
            continue
        gap = "" if not pieces else "\n" if index in second_lines else "\n\n"
        offsets.append(length + len(gap))
        pages += [Page(offsets[-1] + page.start, page.label) for page in block.pages]
        pieces.append(gap + block.text)
        length += len(pieces[-1])
    chapters = _chapter_spans([(offsets[chapter.block], chapter.title) for chapter in chapter_starts], length)
    return Edition(
        "".join(pieces),
        one_line(body.title),
        one_line(body.author or draft.file_author),
        chapters,
        _distinct_pages(pages),
    )


def assemble_verbatim(draft: Draft, content: str) -> Edition:
    """Keeps `content` unchanged, and finds its title, author and chapters in `draft`, which was read from it."""
    body = _extract_body(draft)
    chapter_starts = find_chapter_starts(body.blocks, find_headings(body.blocks))
    end = len(content) if not chapter_starts or not content[body.blocks[-1].end :].strip() else body.blocks[-1].end
    chapters = _chapter_spans([(body.blocks[chapter.block].start, chapter.title) for chapter in chapter_starts], end)
    return Edition(content, one_line(body.title), one_line(body.author), chapters, ())


def _extract_body(draft: Draft) -> Body:
    """The story's blocks, cleaned and without paratext. A step that would leave nothing is skipped."""
    blocks = remove_transcriber_notes(draft.blocks)
    blocks = join_initials(blocks)
    blocks = remove_line_numbers(blocks)
    blocks = remove_footnotes(blocks, find_lettered_marks(draft.blocks))
    blocks = normalize_blocks(replace(draft, blocks=tuple(blocks)))
    blocks = remove_contents(blocks) or blocks
    evidence = ParatextEvidence(blocks)
    body = remove_front_matter(blocks, one_line(draft.title), one_line(draft.author), evidence)
    story = remove_back_matter(body.blocks, evidence) or blocks
    with_text = [index for index, block in enumerate(story) if block.text != DIVIDER] or [0]
    return replace(body, blocks=story[with_text[0] : with_text[-1] + 1])


def _chapter_spans(starts: Sequence[tuple[int, str]], end: int) -> tuple[Chapter, ...]:
    return tuple(Chapter(a, b, title) for (a, title), (b, _) in pairwise([*starts, (end, "")]) if a < b)


def _distinct_pages(pages: Sequence[Page]) -> tuple[Page, ...]:
    """The pages that have text, each once."""
    filled = [a for a, b in pairwise([*pages, None]) if a and (not b or b.start > a.start)]
    return tuple(b for a, b in pairwise([None, *filled]) if b and (not a or a.label != b.label))
