"""Repairs markup with wrong paragraph boundaries, as converters and pasted text leave it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from emplot.reading.cleanup.plain_paragraphs import WIDEST_WRAP, split_paragraphs
from emplot.reading.draft import LINE_BREAK, Block, Draft, ends_sentence

RUNNING_ON = 0.3  # Of all lines. More than half of wrapped prose runs on in lower case, and hardly any paragraph does.
NARROWEST_WRAP = 50  # Characters. Verse that runs on in lower case is narrower.


def reflow(draft: Draft) -> Draft:
    """Finds the true paragraphs where each line is a block, or where line breaks stand for wraps or paragraphs."""
    if not _is_wrapped([block.text for block in draft.blocks]):
        return replace(draft, blocks=tuple(part for block in draft.blocks for part in _split_block(block)))
    blocks: list[Block] = []
    for is_heading, run in groupby(draft.blocks, lambda block: bool(block.level)):
        run_blocks = list(run)
        blocks += run_blocks if is_heading else _as_plain_text([block.text for block in run_blocks])
    return replace(draft, blocks=tuple(blocks))


def _split_block(block: Block) -> Iterator[Block]:
    lines = [line.strip() for line in block.text.split(LINE_BREAK)]
    if len(lines) == 1 or block.level:
        yield block
    elif _is_wrapped(lines) or sum(len(line) for line in lines if len(line) > WIDEST_WRAP) * 2 > len(block.text):
        yield from _as_plain_text(lines)
    else:
        yield block


def _is_wrapped(lines: Sequence[str]) -> bool:
    broken = [len(a) for a, b in pairwise(lines) if b[:1].islower() and not ends_sentence(a)]
    return len(broken) >= max(2, RUNNING_ON * len(lines)) and NARROWEST_WRAP <= median(broken) <= WIDEST_WRAP


def _as_plain_text(lines: Sequence[str]) -> list[Block]:
    return [Block(block.text) for block in split_paragraphs("\n".join(lines))]
