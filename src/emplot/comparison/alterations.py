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
    """The book with its scenes as told or in story order. One whose story order is not known stays as it is."""
    return rearrange(book, list(book.story_order)) if order == "story" and book.story_order else book


def shuffled_copies(book: Outline, seed: int) -> dict[str, Outline]:
    """Copies with the scenes in random order."""
    rng = _rng_for(book, seed)
    orders = [rng.permutation(len(book.scenes)).tolist() for _ in range(SHUFFLES)]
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

    A book and its altered copies keep the same scenes: draws and ties follow a scene's position in the original text.
    """
    in_text = sorted(range(len(book.scenes)), key=lambda index: book.scenes[index].start)
    ranked = [in_text[draw] for draw in _rng_for(book, seed).permutation(len(in_text))]
    if cut != "random":
        values = [scene.relevance if cut == "relevance" else scene.arousal for scene in book.scenes]
        ranked.sort(key=lambda index: np.inf if (value := values[index]) is None else -value)
    return with_scenes(book, sorted(ranked[:count]))


def _rng_for(book: Outline, seed: int) -> np.random.Generator:
    """A generator seeded by the book's name, so that its copies do not depend on the other books of the corpus."""
    return np.random.default_rng([seed, zlib.crc32(book.name.encode(errors="replace"))])
