"""A book with its scenes rearranged: in story order, and altered for the experiments."""

import zlib
from dataclasses import replace

import numpy as np

from emplot.comparison.choices import Cut, Order
from emplot.comparison.outline import Outline, with_scenes
from emplot.network.centrality import with_centrality

SHUFFLES = 3  # As many copies as there are reorderings.
REORDERINGS = ((2, 1, 3), (1, 3, 2), (3, 2, 1))


def in_order(book: Outline, order: Order) -> Outline:
    """A book whose story order is not known stays as it is told."""
    return rearrange(book, list(book.story_order)) if order == "story" and book.story_order else book


def shuffled_copies(book: Outline, seed: int) -> dict[str, Outline]:
    """Copies with the scenes in random order."""
    chance = _chance_for(book, seed)
    orders = [chance.permutation(len(book.scenes)).tolist() for _ in range(SHUFFLES)]
    return {f"shuffle {number}": rearrange(book, order) for number, order in enumerate(orders, start=1)}


def reordered_copies(book: Outline) -> dict[str, Outline]:
    """Copies with thirds of the scenes moved as blocks."""
    thirds = np.array_split(np.arange(len(book.scenes)), 3)
    return {
        "-".join(map(str, blocks)): rearrange(book, [int(scene) for block in blocks for scene in thirds[block - 1]])
        for blocks in REORDERINGS
    }


def rearrange(book: Outline, order: list[int]) -> Outline:
    """The scenes in another order. Centrality follows time, so it is computed again, with roles and weights."""
    moved = with_scenes(book, order)
    characters, scenes = with_centrality(moved.characters, moved.scenes)
    return replace(moved, characters=tuple(characters), scenes=tuple(scenes))


def cut_down(book: Outline, cut: Cut, count: int, seed: int) -> Outline:
    """The `count` scenes of highest relevance or arousal, or random ones, in the book's order.

    A book and its altered copies keep the same scenes: chance and ties follow a scene's place in the original text.
    """
    in_text = sorted(range(len(book.scenes)), key=lambda place: book.scenes[place].start)
    ranked = [in_text[draw] for draw in _chance_for(book, seed).permutation(len(in_text))]
    if cut != "random":
        values = [scene.relevance if cut == "relevance" else scene.arousal for scene in book.scenes]
        ranked.sort(key=lambda place: np.inf if (value := values[place]) is None else -value)
    return with_scenes(book, sorted(ranked[:count]))


def _chance_for(book: Outline, seed: int) -> np.random.Generator:
    """A book's copies do not depend on which other books are in the corpus."""
    return np.random.default_rng([seed, zlib.crc32(book.name.encode(errors="replace"))])
