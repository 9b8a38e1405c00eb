"""Train the models of the cast: python -m training.cast [STEP...]

Each step learns from the output of those before it, and prints how it does on the `dev` books.
"""

import sys
from collections.abc import Callable
from functools import partial

from emplot.narrative.ranker import load_ranker
from evaluation.datasets.books import Book, Labels, for_each, novels, pdnc, with_mentions
from training import ranker
from training.cast.doubts import other_teller_examples, wrong_alias_examples, wrong_teller_examples
from training.cast.links import link_examples
from training.cast.merges import merge_examples
from training.cast.names import alias_examples, personhood_examples
from training.cast.presence import presence_examples
from training.cast.probes import train_probes
from training.ranker import Examples, Recipe

_LINEAR = Recipe((), networks=4, epochs=30, rate=0.05, decay=0.25, dropout=0.05)

# For each step, the function that gives a book's examples, and how the ranker is fitted.
RANKERS: dict[str, tuple[Callable[[Book], list[Examples]], Recipe]] = {
    "personhood": (personhood_examples, Recipe((32, 16), networks=6, epochs=12, decay=0.5)),
    "aliases": (alias_examples, Recipe((32, 16), networks=8, epochs=14, batch=64, decay=0.5)),
    "pronouns-1": (partial(link_examples, "pronouns-1"), Recipe((64, 32), networks=1, epochs=7)),
    "descriptions": (partial(link_examples, "descriptions"), Recipe((48, 24), networks=3, epochs=8, decay=0.5)),
    "chains": (partial(link_examples, "chains"), Recipe((48, 24), networks=3, epochs=10, decay=0.5)),
    "pronouns-2": (partial(link_examples, "pronouns-2"), Recipe((96, 32), networks=3, epochs=9, decay=0.2)),
    "other-names": (
        partial(merge_examples, "other-names"),
        Recipe((32,), networks=12, epochs=14, batch=64, decay=1, dropout=0.2),
    ),
    "merging": (
        partial(merge_examples, "merging"),
        Recipe((32, 16), networks=8, epochs=8, batch=64, decay=1, dropout=0.2),
    ),
    "presence": (presence_examples, Recipe((32, 16), networks=8, epochs=10, decay=1, dropout=0.15)),
    "doubts-alias": (wrong_alias_examples, _LINEAR),
    "doubts-teller": (wrong_teller_examples, _LINEAR),
    "doubts-other-teller": (
        other_teller_examples,
        Recipe((16,), networks=12, epochs=25, batch=64, rate=8e-3, decay=1, dropout=0.15),
    ),
}
STEPS = ("probes", *RANKERS)


def _labelled(step: str, split: str) -> list[Labels]:
    if step == "presence" or step.startswith("doubts"):
        return novels(split)
    return [*with_mentions(split), *(pdnc(split) if step in ("aliases", "other-names") else ())]


def train_ranker(step: str) -> None:
    examples_of, recipe = RANKERS[step]
    examples = {
        split: [part for book in for_each(_labelled(step, split), examples_of) for part in book]
        for split in ("train", "dev")
    }
    fitted = ranker.fit(examples["train"], recipe)
    ranker.save(step, fitted)
    load_ranker.cache_clear()
    print(f"{step}: {'; '.join(f'{split} {ranker.accuracy(own, fitted)}' for split, own in examples.items())}")


def main() -> None:
    steps = sys.argv[1:] or STEPS
    if unknown := [step for step in steps if step not in STEPS]:
        raise SystemExit(f"There is no step '{unknown[0]}'. The steps are {', '.join(STEPS)}.")
    for step in steps:
        if step == "probes":
            train_probes(with_mentions("train"))
        else:
            train_ranker(step)


if __name__ == "__main__":
    main()
