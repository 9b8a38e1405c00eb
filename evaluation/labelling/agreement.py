"""How well two independent model labellings agree: `python -m evaluation.labelling.agreement`."""

from collections import Counter

from sklearn.metrics import cohen_kappa_score

from evaluation.datasets import story_graphs
from evaluation.datasets.files import LABELS
from evaluation.datasets.story_graphs import INDEX, STAC, decode_index
from evaluation.measures.bench import set_f1


def same_events(first: list[dict], second: list[dict]) -> dict[int, int]:
    """Pairs events one to one that share a sentence, those whose best sentences are the same first."""
    ranked = sorted(
        (i + j, a, b)
        for a, one in enumerate(first)
        for b, other in enumerate(second)
        for i, span in enumerate(one["spans"])
        for j, alike in enumerate(other["spans"])
        if span == alike
    )
    pairs: dict[int, int] = {}
    for _, a, b in ranked:
        if b not in pairs and a not in pairs.values():
            pairs[b] = a
    return pairs


def graphs(first: dict[str, dict]) -> None:
    counts, links = Counter[str](), (set(), set())
    for second in (stories := story_graphs.labelled(story_graphs.SECOND)):
        name, own = second["id"], first[second["id"]]
        pairs = same_events(own["events"], second["events"])
        counts.update(shared=2 * len(pairs), all=len(own["events"]) + len(second["events"]))
        links[0].update((name, a, b) for a, b in own["edges"] if {a, b} <= set(pairs.values()))
        links[1].update((name, pairs[a], pairs[b]) for a, b in second["edges"] if a in pairs and b in pairs)
    print(f"{len(stories)} stories: key events F1 {counts['shared'] / counts['all']:.3f}")
    print(f"links between the events that both chose: F1 {set_f1(*links):.3f}")


def classes(first: dict[str, dict]) -> None:
    pairs = []
    for line in (LABELS / "second" / "classes.tsv").read_text(encoding="utf-8").splitlines():
        story, codes = line.split("\t")
        for event, code in zip(first[story]["events"], codes.split(), strict=True):
            pairs.append(({"stac": event["stac"], **event["index"]}, {"stac": STAC[code[0]], **decode_index(code[1:])}))
    for name in ("stac", *INDEX):
        one, other = ([pair[i][name] for pair in pairs] for i in (0, 1))
        same = sum(a == b for a, b in zip(one, other, strict=True)) / len(pairs)
        print(f"{name}, {len(pairs)} events: same {same:.3f}, kappa {cohen_kappa_score(one, other):.3f}")


if __name__ == "__main__":
    labelled = {story["id"]: story for story in story_graphs.labelled()}
    graphs(labelled)
    classes(labelled)
