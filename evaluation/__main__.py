"""Measure emplot against labelled data, store the figures in evaluation/results.json, and write them into the docs."""

import argparse
import importlib
import os
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evaluation import results
from evaluation.measures.runner import Runner

# Tasks that analyse whole books come before those that can reuse them.
TASKS = (
    *("one_go", "intervals", "agreement", "affect", "scenes", "speech", "coreference", "cast", "speakers", "pronouns"),
    *("classes", "links", "people", "doubts", "events", "chronology", "places", "llm"),
    *("experiments", "arrangement", "leads", "relations", "judged"),
)
WITHOUT_DATA = {"one_go", "intervals"}
WITH_STORED_ANSWERS = {"one_go", "llm"}


def parse_arguments(words: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m evaluation", description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=f"{', '.join(TASKS)}; all if none is named")
    parser.add_argument("--data", type=Path, default=os.environ.get("EMPLOT_DATA"), help="or set EMPLOT_DATA")
    parser.add_argument("--keep", type=Path, help="keep emplot's results in this folder, and reuse those already there")
    parser.add_argument("--jobs", type=int, help="books to analyse at once")
    parser.add_argument("--llm", help="for one_go and llm: ask this model, and replace the stored answers")
    parser.add_argument("--docs-only", action="store_true", help="measure nothing, and write the stored figures")
    arguments = parser.parse_args(words)
    if unknown := sorted(set(arguments.tasks) - set(TASKS)):
        parser.error(f"no such task: {', '.join(unknown)}")
    arguments.tasks = [] if arguments.docs_only else [x for x in TASKS if x in (arguments.tasks or TASKS)]
    if arguments.llm and not set(arguments.tasks) <= WITH_STORED_ANSWERS:
        parser.error("--llm is only for the tasks one_go and llm; name one of them")
    if arguments.data and arguments.data.is_dir():
        os.environ["EMPLOT_DATA"] = str(arguments.data)
    elif arguments.llm or not set(arguments.tasks) <= WITHOUT_DATA:
        parser.error("--data must name the data folder, which docs/data.md describes")
    return arguments


def run_task(name: str, runner: Runner, llm: str | None) -> None:
    task, started = importlib.import_module(f"evaluation.measures.{name}"), time.monotonic()
    if llm:
        task.ask(replace(runner, work=runner.work / re.sub(r"\W+", "-", llm), llm=llm))
    table = task.measure(runner)
    results.store(name, table)
    print(f"{name} ({time.monotonic() - started:.0f} s)", results.describe(table), sep="\n", flush=True)


def main(words: Sequence[str] | None = None) -> None:
    arguments = parse_arguments(words)
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner((arguments.keep or Path(scratch)).absolute(), arguments.jobs)
        runner.work.mkdir(parents=True, exist_ok=True)
        for name in arguments.tasks:
            run_task(name, runner, arguments.llm)
    results.update_pages()


if __name__ == "__main__":
    main()
