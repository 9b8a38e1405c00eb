"""Finds a book's chapters: by their numbers, or else by the markup's headings, or else by the layout."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from emplot.reading.draft import DIVIDER, LONGEST_TITLE, Block, block_offsets, in_title_case, is_title
from emplot.reading.structure.headings import NumberedHeading, is_unnumbered_heading, parse_numbered_heading
from emplot.reading.structure.numerals import LAST_CHAPTER
from emplot.reading.structure.subtitles import LONGEST_BARE_TITLE, LONGEST_MOTTO, find_subtitles

SHORTEST_SECTION = 400  # Characters, at the median. What is numbered or titled more densely inside a text is a list.


@dataclass(frozen=True, slots=True)
class Heading:
    """The heading of a chapter or a part. `blocks` is empty if only the markup names the division."""

    blocks: range
    title: str
    is_part: bool = False
    number: int | None = None


@dataclass(frozen=True, slots=True)
class ChapterStart:
    """The block with which a chapter begins, and the title to cite it by."""

    block: int
    title: str


def find_headings(blocks: Sequence[Block]) -> list[Heading]:
    """The headings of the book's parts and chapters, in order. A number and the title below it are one heading."""
    offsets = block_offsets(blocks)
    numbered = _numbered_headings(blocks, offsets)
    is_part_at = {index: entry.kind == "part" for index, entry in numbered.items()}
    is_part_at = _markup_headings(blocks, numbered) | is_part_at
    if all(is_part_at.values()):
        is_part_at = dict.fromkeys(_layout_headings(blocks, offsets, numbered), False) | is_part_at
    is_part_at |= _tale_headings(blocks, offsets, numbered)
    unnumbered = [index for index, block in enumerate(blocks) if not block.label and is_unnumbered_heading(block.text)]
    if is_part_at or len(unnumbered) > 1:
        is_part_at |= dict.fromkeys(unnumbered, False)
    subtitles = find_subtitles(blocks, offsets, numbered, is_part_at)
    headings = []
    for index in sorted(is_part_at.keys() - subtitles.values()):
        below = subtitles.get(index)
        size = 0 if blocks[index].label else 2 if below == index + 1 else 1
        lines = [line for i in (index, below) if i is not None for line in blocks[i].text.split("\n")]
        title = blocks[index].label or _join_heading_lines(lines)
        number = numbered[index].number if index in numbered else None
        headings.append(Heading(range(index, index + size), title, is_part_at[index], number))
    return headings


def find_chapter_starts(blocks: Sequence[Block], headings: Sequence[Heading]) -> list[ChapterStart]:
    """Where each chapter begins, and its title.

    A part's heading belongs to its first chapter. If the numbers restart in each part, the titles name their part.
    """
    numbers = [heading.number for heading in headings if heading.number and not heading.is_part]
    is_collection = any(a.is_part and b.is_part and b.blocks.start > a.blocks.stop for a, b in pairwise(headings))
    is_collection |= len(headings) > 1 and headings[-1].is_part and not parse_numbered_heading(headings[-1].title)
    parts_with_chapters = sum(a.is_part and not b.is_part for a, b in pairwise(headings))
    restarts = numbers.count(1) > 1 or (is_collection and parts_with_chapters == 1)
    found: list[ChapterStart] = []
    part, pending_start = "", None
    for heading, following in pairwise([*headings, None]):
        assert heading
        end = following.blocks.start if following else len(blocks)
        length = sum(len(block.text) for block in blocks[heading.blocks.stop : end])
        start = heading.blocks.start if pending_start is None else pending_start
        part = heading.title.rstrip(".") if heading.is_part else part
        if following and (not length or (heading.is_part and length <= LONGEST_MOTTO and not following.is_part)):
            pending_start = start
            continue
        names_part = restarts and part and heading.number and not heading.is_part
        found.append(ChapterStart(start, f"{part}, {heading.title}" if names_part else heading.title))
        pending_start = None
    return found


def _join_heading_lines(lines: list[str]) -> str:
    """One line from a heading of several: "CHAPTER I: The Storm"."""
    first = parse_numbered_heading(lines[0])
    colon = ":" if len(lines) > 1 and first and not first.title and lines[0][-1].isalnum() else ""
    return " ".join([lines[0] + colon, *lines[1:]])


def _numbered_headings(blocks: Sequence[Block], offsets: list[int]) -> dict[int, NumberedHeading]:
    """The blocks, by index, whose numbers count the book's parts or chapters."""
    series: dict[str, dict[int, NumberedHeading]] = defaultdict(dict)
    for index, block in enumerate(blocks):
        if not block.label and (entry := parse_numbered_heading(block.text)):
            series[entry.series][index] = entry
    found: dict[int, NumberedHeading] = {}
    bare = []
    for entries in series.values():
        kind = next(iter(entries.values())).kind
        if kind == "bare":
            bare.append(_bare_number_headings(entries, blocks, offsets))
        elif kind == "chapter" or len(entries) > 1 or (kind == "part" and min(entries) == 0):
            found |= entries
    best = max(bare, key=len, default={})
    chapters = sorted(index for index, entry in found.items() if entry.kind == "chapter")
    # Under "Chapter 1" and "Chapter 2", bare numbers count sections.
    return found if len(chapters) > 1 or (chapters and len(best) < 3) else found | best


def _bare_number_headings(
    entries: dict[int, NumberedHeading], blocks: Sequence[Block], offsets: list[int]
) -> dict[int, NumberedHeading]:
    """The bare numbers that count through the book, as opposed to lists, page numbers and the pronoun "I"."""
    runs: list[list[int]] = []
    for index, entry in entries.items():
        # One number may be missing, and a list may have come between.
        fitting = (run for step in (1, 2) for run in runs[:-6:-1] if entry.number - entries[run[-1]].number == step)
        if entry.number != 1 and (run := next(fitting, None)):
            run.append(index)
        elif entry.number != LAST_CHAPTER:
            runs.append([index])

    def counts_chapters(run: list[int]) -> bool:
        if len(run) < 2:
            return bool(blocks[run[0]].level)
        spaced = median(offsets[b] - offsets[a] for a, b in pairwise(run)) >= SHORTEST_SECTION
        mid_sentence = sum(index + 1 < len(blocks) and blocks[index + 1].text[0].islower() for index in run)
        opens_text = run[0] <= 1 and all(b - a > 1 for a, b in pairwise(run))
        return (spaced or opens_text or all(blocks[index].level for index in run)) and mid_sentence < len(run) / 3

    indices = sorted(index for run in runs if counts_chapters(run) for index in run)
    is_local_list = len(indices) > 2 and indices[0] > 1 and offsets[indices[-1]] - offsets[indices[0]] < offsets[-1] / 4
    if not indices or is_local_list:
        return {}
    # A misprinted number still stands apart as the others do.
    if all(blocks[index].space_above for index in indices[1:]):
        indices += [index for index in entries if blocks[index].space_above and indices[0] < index < indices[-1]]
    return {index: entries[index] for index in indices}


def _markup_headings(blocks: Sequence[Block], numbered: dict[int, NumberedHeading]) -> dict[int, bool]:
    """For each heading of the markup down to the level of chapters, whether it stands above that level."""
    marked = {
        index: block.level
        for index, block in enumerate(blocks)
        if block.level and (block.label or (len(block.text) <= 2 * LONGEST_TITLE and block.text != DIVIDER))
    }
    chapters = [index for index, entry in numbered.items() if entry.kind != "part"]
    if len(chapters) > 1:
        level = Counter(blocks[index].level for index in chapters).most_common(1)[0][0]
    else:
        sizes = Counter(level for index, level in marked.items() if index not in numbered and index - 1 not in marked)
        sizes += Counter(level for index, level in marked.items() if index - 1 in marked and sizes[level])
        level = max(sorted(level for level, size in sizes.items() if size > 1)[:2], key=sizes.__getitem__, default=0)
        level = level or max(marked.values(), default=0)
    return {index: own_level < level for index, own_level in marked.items() if own_level <= level}


def _layout_headings(blocks: Sequence[Block], offsets: list[int], numbered: dict[int, NumberedHeading]) -> list[int]:
    """The indices of titles that stand between paragraphs of prose, as signatures and lines of verse seldom do."""

    def may_be_title(index: int) -> bool:
        text, following = blocks[index].text, blocks[index + 1]
        if index in numbered or len(text) > LONGEST_BARE_TITLE or not is_title(text) or not text[0].isalnum():
            return False
        return following.text != DIVIDER and not (following.space_above and is_title(following.text))

    def is_between_paragraphs(index: int) -> bool:
        text, following = blocks[index].text, blocks[index + 1].text
        after_paragraph = index == 0 or index - 1 in numbered or _ends_paragraph(blocks[index - 1])
        before_paragraph = not is_title(following) and (
            len(following) > LONGEST_BARE_TITLE or following[-1] not in ",;"
        )
        return after_paragraph and before_paragraph and "\n" not in text + following

    titles = list(filter(may_be_title, range(len(blocks) - 1)))
    space_above = [index for index in titles if blocks[index].space_above or index == 0]
    between = list(filter(is_between_paragraphs, titles))
    capitals = [index for index in between if blocks[index].text.isupper()]
    others = [index for index in between if not blocks[index].text.isupper() and "," not in blocks[index].text]
    for indices in (space_above, capitals, others):
        if len(indices) < 2 or offsets[indices[0]] > offsets[-1] / 5:
            continue
        lengths = [offsets[b] - offsets[a] for a, b in pairwise([*indices, len(blocks)])]
        varied = len({blocks[index].text for index in indices}) > len(indices) / 2
        sure = indices[0] == 0 or (len(indices) > 2 and max(lengths) < offsets[-1] * 0.6)
        if varied and sure and (median(lengths) >= SHORTEST_SECTION or (indices is space_above and indices[0] == 0)):
            return indices
    return []


def _tale_headings(
    blocks: Sequence[Block], offsets: list[int], numbered: dict[int, NumberedHeading]
) -> dict[int, bool]:
    """The titles of the tales in a collection without markup, if some tale has numbered sections. Each is a part."""
    numbers = sorted(index for index, entry in numbered.items() if entry.kind != "part")
    firsts = [index for index in numbers if numbered[index].number == 1]
    above = [
        index - 1
        for index in firsts
        if index and index - 1 not in numbered and index - 2 not in numbered and _is_bare_title(blocks[index - 1])
    ]
    if not above or (len(above) < 2 and numbered[numbers[0]].kind != "bare"):
        return {}

    def is_like_first_title(index: int) -> bool:
        block = blocks[index]
        if index in numbered or index - 1 in numbered or not _is_bare_title(block) or "," in block.text:
            return False
        same_case = block.text.isupper() == blocks[above[0]].text.isupper()
        stands_out = block.space_above or block.text.isupper() or in_title_case(block.text)
        between_paragraphs = _ends_paragraph(blocks[index - 1]) and not is_title(blocks[index + 1].text)
        return same_case and stands_out and between_paragraphs and offsets[-1] - offsets[index] >= SHORTEST_SECTION

    alike = list(filter(is_like_first_title, range(1, len(blocks) - 1)))
    # Between two numbers of one tale a title is a placard or a dateline, and then the others may be too.
    inside = [range(a, b) for a, b in pairwise(numbers) if numbered[b].number > 1]
    alike = [] if any(index in section for section in inside for index in alike) else alike
    return dict.fromkeys(above + alike, True) if len(above + alike) > 1 else {}


def _ends_paragraph(block: Block) -> bool:
    return block.text.rstrip("\"'“”‘’«»)")[-1:] in ".!?…*"


def _is_bare_title(block: Block) -> bool:
    text = block.text
    is_line = len(text) <= LONGEST_BARE_TITLE and "\n" not in text and text[0].isalpha() and not block.label
    return is_line and is_title(text) and not (is_unnumbered_heading(text) or parse_numbered_heading(text))
