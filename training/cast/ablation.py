"""What each rule and each ranker add to cluster merging: python -m training.cast.ablation [SPLIT]"""

import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np

from emplot.narrative.cast.attribution import attribute_speech
from emplot.narrative.cast.coreference import build_clusters, resolve_coreference
from emplot.narrative.cast.links import renumber_beliefs
from emplot.narrative.cast.merge_rules import RULES
from emplot.narrative.cast.merging import STEPS, merge_clusters
from emplot.narrative.cast.pronouns import confident_labels
from emplot.narrative.mentions import find_mentions
from emplot.narrative.mentions.table import NONE
from evaluation.datasets.books import NOBODY, Book, for_each, novels, stories


def scores(book: Book) -> dict[str, np.ndarray]:
    """For each part that is left out, the summed B-cubed precision and recall of the labelled mentions, and their
    count.
    """
    found = resolve_coreference(book.text, find_mentions(book.parse, book.encoding, book.speech))
    attribution, phrases = attribute_speech(found.document, found.beliefs, found.narrations), found.document.phrases
    labelled = [i for i, x in enumerate(phrases) if book.referents.get(x.head, NOBODY) != NOBODY and x.person == 3]
    gold, figures = [book.referents[phrases[i].head] for i in labelled], {}
    for left_out in ("nothing", *RULES, *STEPS):
        clusters, beliefs = build_clusters(found, attribution)
        rules = [rule for name, rule in RULES.items() if name != left_out]
        merge_clusters(clusters, found.alternatives, rules, [step for step in STEPS if step != left_out])
        labels, _ = confident_labels(renumber_beliefs(beliefs, clusters.renumbering()))
        figures[left_out] = b_cubed(gold, [-2 - i if labels[i] == NONE else labels[i] for i in labelled])
    return figures


def b_cubed(gold: Sequence[object], found: Sequence[object]) -> np.ndarray:
    pairs = Counter(zip(gold, found, strict=True))
    true, given = Counter(gold), Counter(found)
    return np.sum([(n * n / given[y], n * n / true[x], n) for (x, y), n in pairs.items()] or [(0, 0, 0)], axis=0)


def main() -> None:
    split = sys.argv[1] if len(sys.argv) > 1 else "test"
    books = for_each([*novels(split), *stories(split)], scores)
    for left_out in books[0]:
        precision, recall, count = np.sum([book[left_out] for book in books], axis=0)
        f1 = 2 * precision * recall / (precision + recall) / count
        print(f"without {left_out}: precision {precision / count:.3f}, recall {recall / count:.3f}, F1 {f1:.3f}")


if __name__ == "__main__":
    main()
