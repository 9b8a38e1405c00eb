"""STAC and the Expert Index: of the reference graphs' events, and against people's labels of SitEnt."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from evaluation.datasets.files import records
from evaluation.measures.links import link_references
from evaluation.measures.metrics import Score, Scores, Table, macro_f1, table
from evaluation.measures.runner import Runner

SITENT_FEATURES = ("genericity", "eventivity", "boundedness")
CLAUSES_TO_A_STORY = 10

ClassPairs = Mapping[str, Sequence[tuple[str, str]]]  # For each feature, the gold and the predicted class of each case.


def measure(runner: Runner) -> Table:
    """Macro F1. The floor always gives the commonest class."""
    references, sitent = _reference_classes(runner), _sitent_classes(runner)
    return table(emplot=_scores(references, sitent), floor=_scores(_commonest(references), _commonest(sitent)))


def _scores(references: ClassPairs, sitent: ClassPairs) -> Scores:
    stac = macro_f1(references["stac"])
    # Genericity is constant in the references.
    index = [macro_f1(pairs).value for name, pairs in references.items() if name not in ("stac", "genericity")]
    return {"stac": stac, "index": Score(fmean(index), stac.cases)} | {x: macro_f1(sitent[x]) for x in sitent}


def _commonest(features: ClassPairs) -> ClassPairs:
    commonest = {name: Counter(gold for gold, _ in pairs).most_common(1)[0][0] for name, pairs in features.items()}
    return {name: [(gold, commonest[name]) for gold, _ in pairs] for name, pairs in features.items()}


def _reference_classes(runner: Runner) -> ClassPairs:
    events = [x for gold, graph in link_references(runner) for x in zip(gold["events"], graph["events"], strict=True)]
    index = {name: [(a["index"][name], b["index"][name]) for a, b in events] for name in events[0][0]["index"]}
    return index | {"stac": [(gold["stac"], found["stac"]) for gold, found in events]}


def _sitent_classes(runner: Runner) -> ClassPairs:
    """The clauses of fiction. SitEnt has no class `mental`, so that counts as `stative`."""
    clauses = [x for x in records("sitent", "dev") if x["genre"] in ("fiction", "ficlets") and x["eventivity"]]
    texts = [clause["text"] for clause in clauses]
    stories = [("en", texts[i : i + CLAUSES_TO_A_STORY]) for i in range(0, len(texts), CLAUSES_TO_A_STORY)]
    found = [event["index"] for graph in runner.link_events("sitent", stories) for event in graph["events"]]
    pairs = list(zip(clauses, found, strict=True))
    return {
        name: [(gold[name], index[name].replace("mental", "stative")) for gold, index in pairs if gold[name]]
        for name in SITENT_FEATURES
    }
