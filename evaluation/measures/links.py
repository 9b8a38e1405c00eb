"""Causal links between events that are given, and what each pass adds to them."""

from collections.abc import Sequence, Set

from emplot.causality.bonds import bonded
from evaluation.datasets.files import Record, records
from evaluation.datasets.reference_graphs import story_graphs
from evaluation.measures.metrics import Scores, Table, set_f1, share, table
from evaluation.measures.runner import Pair, Runner

Links = Set[tuple[int, int]]  # The indices of cause and effect.

# After each pass: the steps whose links count, and the later removals that are undone.
PASSES = {
    "proposing": ({"propose"}, {"counterfactual", "cycle"}),
    "pruning": ({"propose"}, {"cycle"}),
    "asking why": ({"propose", "why"}, {"cycle"}),
    "breaking cycles": ({"propose", "why"}, set()),
}


def measure(runner: Runner) -> Table:
    sets = {"stories": link_references(runner)}
    for job, name in (("copes", "copes"), ("cyoa", "cyoa-paths")):
        gold = records(name, "dev")
        sets[job] = list(zip(gold, runner.link_events(job, [("en", x["events"]) for x in gold]), strict=True))
    rows: Table = {}
    for job, stories in sets.items():
        found = link_scores([(gold, claimed_links(graph)) for gold, graph in stories])
        rows |= table(job, emplot=found, floor=_floor([gold for gold, _ in stories]))
    return rows | _passes(runner)


def link_references(runner: Runner, *flags: str) -> list[Pair]:
    """Each story's reference graph, with emplot's graph over the same events."""
    references = story_graphs()
    stories = [(gold["lang"], [event["text"] for event in gold["events"]]) for gold in references]
    return list(zip(references, runner.link_events("".join(["stories", *flags]), stories, *flags), strict=True))


def claimed_links(graph: Record) -> Links:
    """The `causal` and `possible` links."""
    return _indexed([link for link in graph["links"] if link["kind"] != "sequence"], graph)


def link_scores(stories: Sequence[tuple[Record, Links]]) -> Scores:
    """F1 of `all` links, and of the `distant` ones, whose events are not neighbours.

    Where a story lists the pairs that were `judged`, only those count.
    """
    true, found = set(), set()
    for number, (gold, links) in enumerate(stories):
        judged = set(map(tuple, gold["judged"])) if "judged" in gold else links
        true |= {(number, cause, effect) for cause, effect in gold["edges"]}
        found |= {(number, cause, effect) for cause, effect in links & judged}
    true_distant, found_distant = ({x for x in links if abs(x[1] - x[2]) > 1} for links in (true, found))
    return {"all": set_f1(found, true), "distant": set_f1(found_distant, true_distant)}


def _indexed(links: Sequence[Record], graph: Record) -> Links:
    index = {event["id"]: i for i, event in enumerate(graph["events"])}
    return {(index[link["cause"]], index[link["effect"]]) for link in links}


def _floor(references: Sequence[Record]) -> Scores:
    """Each event causes the next one, or for distant links the next but one."""

    def chained(step: int) -> Scores:
        return link_scores([(x, {(i, i + step) for i in range(len(x["events"]) - step)}) for x in references])

    return {"all": chained(1)["all"], "distant": chained(2)["distant"]}


def _passes(runner: Runner) -> Table:
    def after(stories: Sequence[Pair], steps: Set[str], undone: Set[str]) -> dict[str, float]:
        found = []
        for gold, graph in stories:
            links = graph["links"] + [link for link in graph["pruned"] if link["pruned_by"] in undone]
            found.append((gold, _indexed([link for link in links if link["step"] in steps], graph)))
        return {f"{name} links": score.value for name, score in link_scores(found).items()}

    stories = link_references(runner)
    rows = {f"after {name}": after(stories, *rule) for name, rule in PASSES.items()}
    rows["with bonds"] = after(link_references(runner, "--bonds"), *PASSES["breaking cycles"])
    classes = [[gold["events"][end]["stac"] for end in edge] for gold, _ in stories for edge in gold["edges"]]
    return rows | table(emplot={"without a bond": share(not bonded(cause, effect) for cause, effect in classes)})
