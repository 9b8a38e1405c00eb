"""A model's stored verdicts on the graphs of `--llm`, against graphs that the same model wrote in one request."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import emplot
from emplot.causality.judging.baselines import one_shot_graphs
from emplot.causality.judging.judged_graph import judged_story
from emplot.causality.judging.statistics import win_rate
from emplot.causality.judging.verdicts import compare_graphs
from emplot.causality.llm.batch import write_pending_requests
from emplot.causality.llm.runner import RequestRunner
from emplot.causality.llm.source import parse_source
from emplot.model.errors import AnswersPending
from evaluation.datasets.files import Record, folder, table
from evaluation.measures.metrics import Table
from evaluation.measures.runner import Runner

# For each story and dimension, the points of `--llm` when it was shown first and second: 1, 0.5 for a tie, or 0.
VERDICTS = Path(__file__).parent / "verdicts" / "one-go.tsv"
STORIES = (
    "stories-de/grimm_der-froschkoenig.txt",
    "stories-de/hauff_die-geschichte-von-dem-gespensterschiff.txt",
    "stories-de/hebel_unverhofftes-wiedersehen.txt",
    "stories-de/kafka_das-urteil.txt",
    "stories-en/bierce_an-occurrence-at-owl-creek-bridge.txt",
    "stories-en/chekhov_the-lottery-ticket.txt",
    "stories-en/chopin_a-respectable-woman.txt",
    "stories-en/joyce_eveline.txt",
    "stories-en/maupassant_a-vendetta.txt",
    "stories-en/o-henry_after-twenty-years.txt",
    "stories-en/saki_tobermory.txt",
    "stories-en/wilde_the-nightingale-and-the-rose.txt",
)


def measure(runner: Runner) -> Table:
    return win_rates(table(VERDICTS))


def win_rates(verdicts: Iterable[Record]) -> Table:
    """For each dimension, the win rate over the stories and the ends of its 95 % interval."""
    points = defaultdict(list)
    for verdict in verdicts:
        points[verdict["dimension"]].append((float(verdict["shown_first"]), float(verdict["shown_second"])))
    rates = {dimension: win_rate(own) for dimension, own in points.items()}
    return {name: {"win rate": x["win_rate"], "at least": x["low"], "at most": x["high"]} for name, x in rates.items()}


def ask(runner: Runner) -> None:
    """Have the runner's language model make both graphs and judge them, and store the verdicts in place of these."""
    results = {Path(story).stem: runner.work / "one-go" / Path(story).stem for story in STORIES}
    if not all((result / "plot.json").exists() for result in results.values()):
        runner.call("analyze", *(folder() / x for x in STORIES), "-o", runner.work / "one-go", "--llm", runner.llm)
    ours = {name: judged_story(name, emplot.load(result)) for name, result in results.items()}
    source = parse_source(str(runner.llm))
    try:
        rivals = one_shot_graphs(list(ours.values()), RequestRunner(source), examples=False)
        points = compare_graphs([(ours[rival.name], rival) for rival in rivals], RequestRunner(source))
    except AnswersPending as pending:
        write_pending_requests(source, pending.requests)
        raise SystemExit(str(pending)) from None
    write_pending_requests(source, ())
    rows = [(story, dimension, *both) for story, own in points.items() for dimension, both in own.items()]
    with VERDICTS.open("w", encoding="utf-8", newline="") as file:
        header = ("story", "dimension", "shown_first", "shown_second")
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([header, *rows])
