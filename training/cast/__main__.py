"""Rebuild weights/cast: python -m training.cast [STEP...]

Each step learns from the output of those before it, and prints how it does on the `dev` books.
"""

import sys
from collections.abc import Callable

from emplot.narrative.cast.resolution import Pass
from emplot.narrative.mentions import Document, find_mentions
from emplot.narrative.ranker import trained
from emplot.storage.weights import arrays
from evaluation.datasets.books import Book, Labels, for_each, novels, pdnc, with_mentions
from training import ranker
from training.cast.doubts import judged_cast, other_teller_examples, wrong_alias_examples, wrong_teller_examples
from training.cast.links import link_examples
from training.cast.merges import merge_examples
from training.cast.names import alias_examples, personhood_examples
from training.cast.presence import presence_examples
from training.cast.probes import train_probes
from training.ranker import Examples, Recipe


def _document(book: Book) -> Document:
    return find_mentions(book.parse, book.encoding, book.speech)


def _links(name: Pass) -> Callable[[Book], list[Examples]]:
    return lambda book: link_examples(book, _document(book), name)


_LINEAR = Recipe((), networks=4, epochs=30, rate=0.05, decay=0.25, dropout=0.05)

RANKERS: dict[str, tuple[Callable[[Book], list[Examples]], Recipe]] = {
    "personhood": (personhood_examples, Recipe((32, 16), networks=6, epochs=12, decay=0.5)),
    "aliases": (
        lambda book: alias_examples(book, _document(book)),
        Recipe((32, 16), 8, epochs=14, batch=64, decay=0.5),
    ),
    "pronouns-1": (_links("pronouns-1"), Recipe((64, 32), networks=1, epochs=7)),
    "descriptions": (_links("descriptions"), Recipe((48, 24), networks=3, epochs=8, decay=0.5)),
    "chains": (_links("chains"), Recipe((48, 24), networks=3, epochs=10, decay=0.5)),
    "pronouns-2": (_links("pronouns-2"), Recipe((96, 32), networks=3, epochs=9, decay=0.2)),
    "other-names": (
        lambda book: merge_examples(book, _document(book), "other-names"),
        Recipe((32,), 12, epochs=14, batch=64, decay=1, dropout=0.2),
    ),
    "merging": (
        lambda book: merge_examples(book, _document(book), "merging"),
        Recipe((32, 16), 8, epochs=8, batch=64, decay=1, dropout=0.2),
    ),
    "presence": (
        lambda book: presence_examples(book, _document(book)),
        Recipe((32, 16), 8, epochs=10, decay=1, dropout=0.15),
    ),
    "doubts-alias": (lambda book: wrong_alias_examples(*judged_cast(book, _document(book))), _LINEAR),
    "doubts-teller": (lambda book: wrong_teller_examples(*judged_cast(book, _document(book))), _LINEAR),
    "doubts-other-teller": (
        lambda book: other_teller_examples(*judged_cast(book, _document(book))),
        Recipe((16,), 12, epochs=25, batch=64, rate=8e-3, decay=1, dropout=0.15),
    ),
}


def _labelled(step: str, split: str) -> list[Labels]:
    if step == "presence" or step.startswith("doubts"):
        return novels(split)
    return [*with_mentions(split), *(pdnc(split) if step in ("aliases", "other-names") else ())]


def train(step: str) -> None:
    if step == "probes":
        train_probes(with_mentions("train"))
    else:
        examples, recipe = RANKERS[step]
        parts = {
            x: [part for book in for_each(_labelled(step, x), examples) for part in book] for x in ("train", "dev")
        }
        fitted = ranker.fit(parts["train"], recipe)
        ranker.save(step, fitted)
        print(f"{step}: {'; '.join(f'{split} {ranker.accuracy(own, fitted)}' for split, own in parts.items())}")
    arrays.cache_clear()
    trained.cache_clear()


def main() -> None:
    for step in sys.argv[1:] or ("probes", *RANKERS):
        train(step)


if __name__ == "__main__":
    main()
