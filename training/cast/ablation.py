"""What each rule and each merging ranker adds to the cast: python -m training.cast.ablation [SPLIT]

Each part is left out in turn. Coreference is scored by B-cubed over the labelled third-person mentions, and presence by
F1 over the characters at the labelled points.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from unittest.mock import patch

import numpy as np

from emplot.language.clause import clauses_of
from emplot.model.text import Span, index_at
from emplot.narrative import presence
from emplot.narrative.cast import descriptions, find_cast, merge_rules
from emplot.narrative.cast.attribution import Attribution, attribute_speech
from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.coreference import Coreference, build_clusters, resolve_coreference
from emplot.narrative.cast.links import renumber_beliefs
from emplot.narrative.cast.merging import STEPS, MergeStep, merge_clusters
from emplot.narrative.cast.pronouns import confident_labels
from emplot.narrative.mentions.table import NONE
from emplot.narrative.narration import find_narration
from emplot.narrative.scenes import find_scene_starts
from evaluation.datasets.books import NOBODY, Book, for_each, novels, stories
from training.cast.identities import identify_clusters

Switches = Mapping[str, AbstractContextManager[object]]
"""For each rule, a context in which it does nothing."""

Sums = dict[str, np.ndarray]
"""For each part that is left out, the numerators and then the denominators of precision and recall."""

CHAIN_RULES: Switches = {
    "speaking descriptions": patch.object(descriptions, "_speaking_descriptions", lambda _: set()),
    "owners in chains": patch.object(descriptions, "_certain_owners", lambda *_: defaultdict(lambda: NONE)),
    "like nouns in chains": patch.object(descriptions, "_may_continue", lambda *_: True),
}
MERGE_RULES: Switches = {
    **{name: patch.dict(merge_rules.RULES, {name: lambda _: iter(())}) for name in merge_rules.RULES},
    "owners in merging": patch.object(Clusters, "have_other_owners", lambda *_: False),
    "opposite adjectives": patch.object(merge_rules, "are_opposed", lambda *_: False),
    "newcomers": patch.object(merge_rules, "_is_newcomer", lambda *_: False),
    "married namesakes": patch.object(merge_rules, "_married_namesakes", lambda *_: set()),
}
PRESENCE_RULES: Switches = {
    "subjects of brief scenes": patch.object(presence, "BRIEF_SCENE", 0),
    "certain speakers": patch.object(presence, "SPEAKER_THRESHOLD", 2),
}


def coreference_sums(book: Book) -> Sums:
    resolved = _resolve(book)
    sums = {"nothing": _merge_and_score(book, *resolved)}
    for name, switch in CHAIN_RULES.items():
        with switch:
            sums[name] = _merge_and_score(book, *_resolve(book))
    for name, switch in MERGE_RULES.items():
        with switch:
            sums[name] = _merge_and_score(book, *resolved)
    for step in STEPS:
        sums[f"the ranker {step}"] = _merge_and_score(book, *resolved, [x for x in STEPS if x != step])
    return sums


def presence_sums(book: Book) -> Sums:
    document, cast, clauses = book.document, find_cast(book.text, book.document), clauses_of(book.parse)
    starts = find_scene_starts(book.text, book.parse, book.encoding, clauses, cast.dialogue, tellings=cast.tellings)
    scenes = list(map(Span, starts, [*starts[1:], len(book.text.content)]))
    narration = find_narration(book.parse, clauses, cast, book.speech)
    character_at = {mention.start: mention.character for mention in cast.mentions}
    characters = [character_at.get(book.parse.tokens[phrase.first].start) for phrase in document.phrases]
    person_of = identify_clusters(book, document.phrases, characters)
    sums: Sums = {}
    for name, switch in {"nothing": nullcontext(), **PRESENCE_RULES}.items():
        with switch:
            present = presence.predict_presence(scenes, book.text, narration, cast, document.probes)
        sums[name] = np.zeros(4)
        for offset, labelled in book.labels.present:
            found = {person_of.get(character, NOBODY) for character in present[index_at(offset, scenes) or 0]}
            right = len(found.intersection(labelled))
            sums[name] += (right, right, len(found - {NOBODY}), len(labelled)) if labelled else 0
    return sums


def b_cubed(gold: Sequence[object], found: Sequence[object]) -> np.ndarray:
    """The sums of B-cubed precision and recall (Bagga and Baldwin, 1998), given each mention's two clusters."""
    pairs, gold_sizes, found_sizes = Counter(zip(gold, found, strict=True)), Counter(gold), Counter(found)
    precision = sum(count * count / found_sizes[cluster] for (_, cluster), count in pairs.items())
    recall = sum(count * count / gold_sizes[person] for (person, _), count in pairs.items())
    return np.array([precision, recall, len(gold), len(gold)])


def _resolve(book: Book) -> tuple[Coreference, Attribution]:
    coreference = resolve_coreference(book.text, book.document)
    return coreference, attribute_speech(coreference.document, coreference.beliefs, coreference.narrations)


def _merge_and_score(
    book: Book, coreference: Coreference, attribution: Attribution, steps: Sequence[MergeStep] = STEPS
) -> np.ndarray:
    clusters, beliefs = build_clusters(coreference, attribution)
    merge_clusters(clusters, coreference.alternatives, merge_rules.RULES.values(), steps)
    labels, _ = confident_labels(renumber_beliefs(beliefs, clusters.renumbering()))
    gold, found = [], []
    for mention, phrase in enumerate(coreference.document.phrases):
        if phrase.person == 3 and (person := book.referents.get(phrase.head, NOBODY)) != NOBODY:
            gold.append(person)
            found.append(f"singleton {mention}" if labels[mention] == NONE else labels[mention])
    return b_cubed(gold, found)


def _report(measure: str, books: Sequence[Sums]) -> None:
    print(f"{measure}, over {len(books)} texts")
    for left_out in books[0]:
        total = np.sum([book[left_out] for book in books], axis=0)
        precision, recall = total[:2] / total[2:]
        f1 = 2 * precision * recall / (precision + recall)
        changed = sum(not np.allclose(book[left_out], book["nothing"]) for book in books)
        print(
            f"without {left_out}: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.4f}, {changed} texts change"
        )


def main() -> None:
    split = sys.argv[1] if len(sys.argv) > 1 else "dev"
    _report("Coreference", for_each([*novels(split), *stories(split)], coreference_sums))
    _report("Presence", for_each([labels for labels in novels(split) if labels.present], presence_sums))


if __name__ == "__main__":
    main()
