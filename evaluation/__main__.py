"""Measure emplot against labelled data: python -m evaluation [TASK...] --data DIR [--keep DIR]"""

import argparse
import importlib
import os
import pkgutil
import re
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from evaluation.measures.bench import Bench


def tasks() -> dict[str, Callable[[Bench], Mapping[str, float]]]:
    """Every module of `measures` that has `measure`, by name."""
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "measures")])]
    modules = {name: importlib.import_module(f"evaluation.measures.{name}") for name in names}
    return {name: module.measure for name, module in modules.items() if hasattr(module, "measure")}


def main() -> None:
    known = tasks()
    parser = argparse.ArgumentParser(prog="python -m evaluation", description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=f"{', '.join(known)}; all if none is named")
    parser.add_argument("--data", type=Path, default=os.environ.get("EMPLOT_DATA"), help="or set EMPLOT_DATA")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--keep", type=Path, help="keep emplot's results in this folder, and reuse those already there")
    parser.add_argument("--llm", help="passed on to emplot")
    args = parser.parse_args()
    if unknown := sorted(set(args.tasks) - set(known)):
        parser.error(f"no such task: {', '.join(unknown)}")
    if args.data is None or not args.data.is_dir():
        parser.error("--data must name the data folder")
    os.environ["EMPLOT_DATA"] = str(args.data)
    with tempfile.TemporaryDirectory() as scratch:
        work = (args.keep or Path(scratch)).absolute() / re.sub(r"\W+", "-", f"{args.split} {args.llm or 'local'}")
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(args.data.absolute(), work, args.split, args.llm)
        for task in args.tasks or known:
            figures = known[task](bench)
            print(f"{task}: {'; '.join(f'{name} {value:.3f}' for name, value in figures.items())}", flush=True)


if __name__ == "__main__":
    main()
