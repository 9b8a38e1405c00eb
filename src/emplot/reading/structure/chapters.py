"""Finding a book's chapters: by their numbers, else by the markup's headings, else by the layout."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from emplot.reading.draft import DIVIDER, LONGEST_TITLE, Block, in_title_case, is_title
from emplot.reading.structure.headings import NumberedHeading, is_unnumbered_heading, parse_numbered_heading
from emplot.reading.structure.numerals import LAST_CHAPTER
from emplot.reading.structure.subtitles import LONGEST_BARE_TITLE, LONGEST_MOTTO, find_subtitles

SHORTEST_SECTION = 400  # Characters, at the median. What is numbered or titled more densely inside a text is a list.


@dataclass(frozen=True, slots=True)
class Heading:
    """`blocks` are those that the heading consists of; none, if the chapter has no heading in the text."""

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
    offsets = [0, *accumulate(len(block.text) for block in blocks)]
    counted = _numbered_headings(blocks, offsets)
    parts = {place: entry.kind == "part" for place, entry in counted.items()}
    parts = _markup_headings(blocks, counted) | parts
    if all(parts.values()):
        parts = dict.fromkeys(_layout_headings(blocks, offsets, counted), False) | parts
    parts |= _tale_headings(blocks, offsets, counted)
    named = [place for place, block in enumerate(blocks) if not block.label and is_unnumbered_heading(block.text)]
    if parts or len(named) > 1:
        parts |= dict.fromkeys(named, False)
    subtitles = find_subtitles(blocks, offsets, counted, parts)
    headings = []
    for place in sorted(parts.keys() - subtitles.values()):
        below = subtitles.get(place)
        own = range(place, place + (0 if blocks[place].label else 2 if below == place + 1 else 1))
        lines = [line for i in (place, below) if i is not None for line in blocks[i].text.split("\n")]
        title = blocks[place].label or _join_heading_lines(lines)
        headings.append(Heading(own, title, parts[place], counted[place].number if place in counted else None))
    return headings


def find_chapter_starts(blocks: Sequence[Block], headings: Sequence[Heading]) -> list[ChapterStart]:
    """A part's heading opens its first chapter. Unless numbers run on from part to part, a title names its part."""
    numbers = [heading.number for heading in headings if heading.number and not heading.is_part]
    is_collection = any(a.is_part and b.is_part and b.blocks.start > a.blocks.stop for a, b in pairwise(headings))
    is_collection |= len(headings) > 1 and headings[-1].is_part and not parse_numbered_heading(headings[-1].title)
    divided = sum(a.is_part and not b.is_part for a, b in pairwise(headings))
    restarts = numbers.count(1) > 1 or (is_collection and divided == 1)
    found: list[ChapterStart] = []
    part, waiting = "", None
    for heading, following in pairwise([*headings, None]):
        assert heading
        own = sum(
            len(block.text) for block in blocks[heading.blocks.stop : following.blocks.start if following else None]
        )
        start = heading.blocks.start if waiting is None else waiting
        part = heading.title.rstrip(".") if heading.is_part else part
        if following and (not own or (heading.is_part and own <= LONGEST_MOTTO and not following.is_part)):
            waiting = start
            continue
        cited = restarts and part and heading.number and not heading.is_part
        found.append(ChapterStart(start, f"{part}, {heading.title}" if cited else heading.title))
        waiting = None
    return found


def _join_heading_lines(lines: list[str]) -> str:
    """One line from a heading of several: "CHAPTER I: The Storm"."""
    first = parse_numbered_heading(lines[0])
    colon = ":" if len(lines) > 1 and first and not first.title and lines[0][-1].isalnum() else ""
    return " ".join([lines[0] + colon, *lines[1:]])


def _numbered_headings(blocks: Sequence[Block], offsets: list[int]) -> dict[int, NumberedHeading]:
    series: dict[str, dict[int, NumberedHeading]] = defaultdict(dict)
    for place, block in enumerate(blocks):
        if not block.label and (entry := parse_numbered_heading(block.text)):
            series[entry.series][place] = entry
    found: dict[int, NumberedHeading] = {}
    bare = []
    for entries in series.values():
        kind = next(iter(entries.values())).kind
        if kind == "bare":
            bare.append(_bare_number_headings(entries, blocks, offsets))
        elif kind == "chapter" or len(entries) > 1 or (kind == "part" and min(entries) == 0):
            found |= entries
    best = max(bare, key=len, default={})
    chapters = sorted(place for place, entry in found.items() if entry.kind == "chapter")
    # Under "Chapter 1" and "Chapter 2", bare numbers count sections.
    return found if len(chapters) > 1 or (chapters and len(best) < 3) else found | best


def _bare_number_headings(
    entries: dict[int, NumberedHeading], blocks: Sequence[Block], offsets: list[int]
) -> dict[int, NumberedHeading]:
    """Those bare numbers that count through the book, as opposed to lists, page numbers and the pronoun "I"."""
    runs: list[list[int]] = []
    for place, entry in entries.items():
        # One number may be missing, and a list may have come between.
        fitting = (run for step in (1, 2) for run in runs[:-6:-1] if entry.number - entries[run[-1]].number == step)
        if entry.number != 1 and (run := next(fitting, None)):
            run.append(place)
        elif entry.number != LAST_CHAPTER:
            runs.append([place])

    def counts_chapters(run: list[int]) -> bool:
        if len(run) < 2:
            return bool(blocks[run[0]].level)
        spaced = median(offsets[b] - offsets[a] for a, b in pairwise(run)) >= SHORTEST_SECTION
        mid_sentence = sum(place + 1 < len(blocks) and blocks[place + 1].text[0].islower() for place in run)
        opens_text = run[0] <= 1 and all(b - a > 1 for a, b in pairwise(run))
        return (spaced or opens_text or all(blocks[place].level for place in run)) and mid_sentence < len(run) / 3

    places = sorted(place for run in runs if counts_chapters(run) for place in run)
    if not places or (offsets[places[-1]] - offsets[places[0]] < offsets[-1] / 4 and places[0] > 1 and len(places) > 2):
        return {}
    # A misprinted number still stands apart as the others do.
    if all(blocks[place].apart for place in places[1:]):
        places += [place for place in entries if blocks[place].apart and places[0] < place < places[-1]]
    return {place: entries[place] for place in places}


def _markup_headings(blocks: Sequence[Block], counted: dict[int, NumberedHeading]) -> dict[int, bool]:
    """The markup's headings down to the level of chapters, and whether each stands above that level."""
    marked = {
        place: block.level
        for place, block in enumerate(blocks)
        if block.level and (block.label or (len(block.text) <= 2 * LONGEST_TITLE and block.text != DIVIDER))
    }
    chapters = [place for place, entry in counted.items() if entry.kind != "part"]
    if len(chapters) > 1:
        level = Counter(blocks[place].level for place in chapters).most_common(1)[0][0]
    else:
        sizes = Counter(level for place, level in marked.items() if place not in counted and place - 1 not in marked)
        sizes += Counter(level for place, level in marked.items() if place - 1 in marked and sizes[level])
        level = max(sorted(level for level, size in sizes.items() if size > 1)[:2], key=sizes.__getitem__, default=0)
        level = level or max(marked.values(), default=0)
    return {place: own < level for place, own in marked.items() if own <= level}


def _layout_headings(blocks: Sequence[Block], offsets: list[int], counted: dict[int, NumberedHeading]) -> list[int]:
    """Titles that stand between paragraphs of prose, as signatures, placards and lines of verse seldom do."""
    titles = [
        place
        for place, (block, following) in enumerate(pairwise(blocks))
        if len(block.text) <= LONGEST_BARE_TITLE
        and is_title(block.text)
        and block.text[0].isalnum()
        and place not in counted
        and not (following.apart and is_title(following.text))
        and following.text != DIVIDER
    ]
    apart = [place for place in titles if blocks[place].apart or place == 0]
    between = [
        place
        for place in titles
        if (place == 0 or place - 1 in counted or blocks[place - 1].text.rstrip("\"'“”‘’«»)")[-1:] in ".!?…*")
        and not is_title(blocks[place + 1].text)
        and (len(blocks[place + 1].text) > LONGEST_BARE_TITLE or blocks[place + 1].text[-1] not in ",;")
        and "\n" not in blocks[place].text + blocks[place + 1].text
    ]
    capitals = [place for place in between if blocks[place].text.isupper()]
    others = [place for place in between if not blocks[place].text.isupper() and "," not in blocks[place].text]
    for places in (apart, capitals, others):
        if len(places) < 2 or offsets[places[0]] > offsets[-1] / 5:
            continue
        lengths = [offsets[b] - offsets[a] for a, b in pairwise([*places, len(blocks)])]
        varied = len({blocks[place].text for place in places}) > len(places) / 2
        sure = places[0] == 0 or (len(places) > 2 and max(lengths) < offsets[-1] * 0.6)
        if varied and sure and (median(lengths) >= SHORTEST_SECTION or (places is apart and places[0] == 0)):
            return places
    return []


def _tale_headings(blocks: Sequence[Block], offsets: list[int], counted: dict[int, NumberedHeading]) -> dict[int, bool]:
    """In a collection without markup, the titles of its tales, if some tale has numbered sections. Each is a part."""
    numbers = sorted(place for place, entry in counted.items() if entry.kind != "part")
    firsts = [place for place in numbers if counted[place].number == 1]
    above = [
        x - 1 for x in firsts if x and x - 1 not in counted and x - 2 not in counted and _is_bare_title(blocks[x - 1])
    ]
    if not above or (len(above) < 2 and counted[numbers[0]].kind != "bare"):
        return {}
    alike = [
        place
        for place in range(1, len(blocks) - 1)
        if place not in counted
        and place - 1 not in counted
        and _is_bare_title(blocks[place])
        and blocks[place].text.isupper() == blocks[above[0]].text.isupper()
        and (blocks[place].apart or blocks[place].text.isupper() or in_title_case(blocks[place].text))
        and "," not in blocks[place].text
        and blocks[place - 1].text.rstrip("\"'“”‘’«»)")[-1:] in ".!?…*"
        and not is_title(blocks[place + 1].text)
        and offsets[-1] - offsets[place] >= SHORTEST_SECTION
    ]
    # Between two numbers of one tale a title is a placard or a dateline, and then the others may be too.
    inside = [range(a, b) for a, b in pairwise(numbers) if counted[b].number > 1]
    alike = [] if any(place in section for section in inside for place in alike) else alike
    return dict.fromkeys(above + alike, True) if len(above + alike) > 1 else {}


def _is_bare_title(block: Block) -> bool:
    text = block.text
    is_line = len(text) <= LONGEST_BARE_TITLE and "\n" not in text and text[0].isalpha() and not block.label
    return is_line and is_title(text) and not (is_unnumbered_heading(text) or parse_numbered_heading(text))
