"""Finds the title that stands below a chapter's number, and forms one heading with it."""

from collections.abc import Collection, Sequence

from emplot.reading.draft import DIVIDER, Block, ends_sentence, in_title_case, is_title
from emplot.reading.structure.headings import NumberedHeading, is_unnumbered_heading, parse_numbered_heading

LONGEST_MOTTO = 600  # Characters. No more than this between two headings belongs to neither as a text of its own.
LONGEST_BARE_TITLE = 70  # A line. Anything longer needs a number or markup to count as a heading.


def find_subtitles(
    blocks: Sequence[Block], offsets: list[int], numbered: dict[int, NumberedHeading], headings: Collection[int]
) -> dict[int, int]:
    """Maps the index of each number without a title to the index of its title.

    Without markup, titles are accepted only if most numbers have one.
    """
    entries = {
        index: entry
        for index in headings
        if not blocks[index].label and (entry := parse_numbered_heading(blocks[index].text))
    }
    found: dict[int, int] = {}
    for series in {entry.series for entry in entries.values()}:
        untitled = [index for index, entry in entries.items() if entry.series == series and not entry.title]
        below = {
            index: index + 1 + (blocks[index + 1].text == DIVIDER) for index in untitled if index + 2 < len(blocks)
        }
        below = {index: title for index, title in below.items() if title not in numbered and title + 1 < len(blocks)}
        clear = {a: b for a, b in below.items() if is_title(blocks[b].text) and not _is_verse(blocks[b].text)}
        marked = {index: title for index in untitled if (title := _markup_title(blocks, offsets, index, entries))}
        # Below a part, one of several headings is a chapter's.
        clear = {a: b for a, b in clear.items() if a in marked or entries[a].kind != "part" or not blocks[b].level}
        if len(clear) * 2 > len(untitled):
            found |= clear | {a: b for a, b in below.items() if _is_title_with_stop(blocks[b].text)}
        is_usual = len(marked) * 2 > len(untitled)
        found |= {a: b for a, b in marked.items() if a not in found and (is_usual or below.get(a) == b)}
    return found


def _markup_title(
    blocks: Sequence[Block], offsets: list[int], index: int, entries: dict[int, NumberedHeading]
) -> int | None:
    """The markup's next heading, if only a motto or a headnote lies before it, and it has no sibling sections."""
    later = (other for other in range(index + 1, len(blocks)) if blocks[other].level or other in entries)
    title, following = next(later, None), next(later, None)
    if title is None or title in entries or blocks[title].label:
        return None
    between = offsets[title] - offsets[index + 1]
    below = (
        offsets[next((other for other in range(title, len(blocks)) if other in entries), len(blocks))] - offsets[title]
    )
    # An editor's headnote may be long, but then the title is of a lower level, and has the longer text below it.
    is_headnote = blocks[title].level > blocks[index].level and between < below
    is_above_sections = following is not None and blocks[following].level > blocks[title].level > blocks[index].level
    if between > LONGEST_MOTTO and not (is_headnote or is_above_sections):
        return None
    has_sibling = following is not None and following not in entries and blocks[following].level == blocks[title].level
    is_own = blocks[title].level >= blocks[index].level and not is_unnumbered_heading(blocks[title].text)
    is_beside = title == index + 1 and blocks[title].level == blocks[index].level and entries[index].kind != "part"
    return title if is_own and (is_beside or not has_sibling) else None


def _is_verse(text: str) -> bool:
    return "\n" in text and not text.isupper() and not in_title_case(text)


def _is_title_with_stop(text: str) -> bool:
    return len(text) <= LONGEST_BARE_TITLE and in_title_case(text) and ends_sentence(text) and text[-1] not in ",:"
