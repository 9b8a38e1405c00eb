"""`emplot judge`."""

import json
import logging
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from emplot.causality.llm.notice import before_asking
from emplot.causality.llm.source import CONCURRENCY, LlmSource, check_ready
from emplot.cli.llm_options import Concurrency, parse_llm_option, print_cost
from emplot.model.errors import AnswersPending, InputError

if TYPE_CHECKING:
    from emplot.causality.judging.evaluations import Judgement
    from emplot.causality.judging.judged_graph import JudgedStory
    from emplot.causality.llm.estimate import Estimate
    from emplot.causality.llm.runner import RequestRunner
    from emplot.model.plot import Plot

T = TypeVar("T")

BASELINES = {"one-go": False, "one-go-examples": True}  # Whether the model is shown examples.


class Subject(StrEnum):
    """What `emplot judge` can judge."""

    graphs = "graphs"
    events = "events"
    stac = "stac"


def judge(
    what: Annotated[Subject, typer.Argument(metavar="graphs|events|stac", help="What to judge.")],
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR",
            readable=False,
            help="What `analyze` wrote, or one book's folder; for stac also labelled events.",
        ),
    ],
    llm: Annotated[str, typer.Option(metavar="PROVIDER:MODEL|batch:DIR", help="The judge.")],
    against: Annotated[
        str | None,
        typer.Option(
            metavar="DIR|one-go|one-go-examples",
            help="Another analysis of the same books, or a graph that a model writes in one go.  [graphs: one-go]",
        ),
    ] = None,
    writer: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER:MODEL|batch:DIR", help="Who writes the one-go graphs, if not the judge."),
    ] = None,
    concurrency: Concurrency = CONCURRENCY,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Have a language model judge causal graphs in pairs, rate lists of events, or give STAC classes by prompt.

    Graphs are judged blind, and in both orders. The stories are sent to the model.
    """
    against = against or ("one-go" if what is Subject.graphs else None)
    if what is Subject.stac and against:
        raise typer.BadParameter("stac is compared with emplot's classifier.", param_hint="--against")
    if writer and against not in BASELINES:
        raise typer.BadParameter("it is for --against one-go or one-go-examples.", param_hint="--writer")
    judging, writing = parse_llm_option(llm, concurrency), parse_llm_option(writer or llm, concurrency)
    check_ready(judging)
    check_ready(writing)

    from emplot.causality.judging import evaluations
    from emplot.causality.judging.estimate import classifying_cost
    from emplot.causality.judging.labels import read_labelled

    if what is Subject.stac:
        stories = read_labelled(folder) if folder.is_file() and folder.name != "plot.json" else []
        for name, plot in ({} if stories else _load_plots(folder)).items():
            stories.append(
                evaluations.LabelledStory(name, tuple(e.text for e in plot.events), tuple(e.stac for e in plot.events))
            )
        with before_asking(lambda: print_cost(judging, [classifying_cost(story.events) for story in stories])):
            judgement = _with_runner(judging, lambda runner: evaluations.judge_stac(stories, runner))
    else:
        judgement = _judge_against(what, folder, against, judging, writing)
    if as_json:
        about = {"judge": judging.label, "against": against, "stories": judgement.stories}
        typer.echo(json.dumps({**about, "figures": judgement.figures}, ensure_ascii=False, indent=2))
    else:
        rival = f" against {against}" if against else ""
        typer.echo(f"{folder}{rival}, model-judged by {judging.label}. Stories: {len(judgement.stories)}.")
        typer.echo(_table(judgement))


def _judge_against(
    what: Subject, folder: Path, against: str | None, judging: LlmSource, writing: LlmSource
) -> "Judgement":
    """Judge graphs or events. What each model will take is said before either is asked."""
    from emplot.causality.judging import evaluations
    from emplot.causality.judging.baselines import one_shot_graphs
    from emplot.causality.judging.estimate import comparing_cost, one_shot_cost, rating_cost

    ours, rivals = _judged_stories(folder), None
    costs: dict[LlmSource, list[Estimate]] = {writing: [], judging: []}
    if against in BASELINES:
        costs[writing] += [one_shot_cost(story, examples=BASELINES[against]) for story in ours]
    elif against:
        ours, rivals = _pair_by_text(ours, _judged_stories(Path(against)), against)
    rated = [*ours, *(rivals or ours)] if against else ours
    costs[judging] += map(comparing_cost, ours) if what is Subject.graphs else map(rating_cost, rated)

    def print_costs() -> None:
        for source, estimates in costs.items():
            print_cost(source, estimates)

    with before_asking(print_costs):
        if against in BASELINES:
            rivals = _with_runner(writing, lambda runner: one_shot_graphs(ours, runner, examples=BASELINES[against]))
        if what is Subject.graphs:
            return _with_runner(judging, lambda runner: evaluations.judge_graphs(ours, rivals or (), runner))
        return _with_runner(judging, lambda runner: evaluations.judge_events(ours, rivals, runner))


def _with_runner(source: LlmSource, work: "Callable[[RequestRunner], T]") -> T:
    from emplot.causality.llm.batch import write_pending_requests
    from emplot.causality.llm.runner import RequestRunner

    try:
        result = work(RequestRunner(source))
    except AnswersPending as pending:
        write_pending_requests(source, pending.requests)
        raise
    write_pending_requests(source, ())
    return result


def _load_plots(folder: Path) -> "dict[str, Plot]":
    from emplot.output.plot_json import FILE_NAME, load

    files = sorted(folder.glob(f"*/{FILE_NAME}"))
    own = folder.resolve().parent.name if folder.is_file() else folder.resolve().name
    plots = {file.parent.name: load(file) for file in files} or {own: load(folder)}
    if not any(plot.events for plot in plots.values()):
        raise InputError(f"{folder}: holds no events. Run `emplot analyze` without --no-causal first.")
    for name in [name for name, plot in plots.items() if not plot.events]:
        logging.getLogger(__name__).warning("%s: not judged, as it has no events.", name)
        del plots[name]
    return plots


def _judged_stories(folder: Path) -> "list[JudgedStory]":
    from emplot.causality.judging.judged_graph import judged_story

    return [judged_story(name, plot) for name, plot in _load_plots(folder).items()]


def _pair_by_text(
    ours: "list[JudgedStory]", others: "list[JudgedStory]", against: str
) -> "tuple[list[JudgedStory], list[JudgedStory]]":
    """The books that both sides have, matched by their text, whatever their folders are called."""
    from dataclasses import replace

    by_text = {" ".join(other.text.split()): other for other in others}
    pairs = [(story, by_text.get(" ".join(story.text.split()))) for story in ours]
    if not any(other for _, other in pairs):
        raise InputError(f"{against}: holds none of the same texts. Analyse the same books, with the same --chapters.")
    for name in [story.name for story, other in pairs if other is None]:
        logging.getLogger(__name__).warning("%s: not judged, as %s does not hold the same text.", name, against)
    return [story for story, other in pairs if other], [replace(x, name=story.name) for story, x in pairs if x]


def _table(judgement: "Judgement") -> str:
    columns, width = list(next(iter(judgement.figures.values()))), max(map(len, judgement.figures))
    lines = [" " * width + "".join(f"{column.replace('_', ' '):>12}" for column in columns)]
    for name, figures in judgement.figures.items():
        cells = (f"{value:>12}" if isinstance(value, int) else f"{value:>12.2f}" for value in figures.values())
        lines.append(f"{name.replace('_', ' '):{width}}" + "".join(cells))
    return "\n".join(lines + ["Low and high bound a 95 % interval over stories."] * ("low" in columns))
