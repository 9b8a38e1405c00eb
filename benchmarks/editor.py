"""How long a correction takes in `emplot open`, from the click to the painted page, against the book's first run.

    python -m benchmarks.editor BOOK

The first run is that of the book dropped on the shelf, with the models fetched and nothing else cached.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import emplot
from benchmarks.long_report import PAINTED
from benchmarks.speed import Bench

TIMES = 5  # That each kind of correction is made.
READING_PAUSE = 1500  # Milliseconds between two corrections.


def press(page: Page, name: str) -> None:
    page.locator("#details").get_by_role("button", name=name).first.click()


def choose(page: Page, address: str) -> None:
    page.evaluate("address => { location.hash = address }", address)
    page.wait_for_timeout(READING_PAUSE)


def reword(page: Page, plot: emplot.Plot, number: int) -> None:
    choose(page, f"event={plot.events[number * len(plot.events) // TIMES].id}")
    press(page, "Reword…")
    page.get_by_label("What happens").fill(f"Something else happens, number {number}.")


def link(page: Page, plot: emplot.Plot, number: int) -> None:
    sequence = [each for each in plot.links if each.kind == "sequence"]
    choose(page, f"event={sequence[number * len(sequence) // TIMES].effect}")
    press(page, "Reason…")
    page.get_by_label("Why the one").fill(f"It follows, number {number}.")


def merge(page: Page, plot: emplot.Plot, number: int) -> None:
    choose(page, f"character={plot.characters[len(plot.characters) // 2].id}")
    press(page, "Merge…")
    page.get_by_label("is the same person as").select_option(plot.characters[number].id)


def seconds_for(
    fill_in: Callable[[Page, emplot.Plot, int], None], page: Page, folder: Path
) -> Iterator[tuple[float, float]]:
    """Until the correction is first drawn, which closes its form, and until the whole new result is."""
    for number in range(TIMES):
        fill_in(page, emplot.load(folder), number)
        page.evaluate(PAINTED)
        began = time.perf_counter()
        with page.expect_event("load"):
            page.evaluate("document.querySelector('.tools form').requestSubmit()")
            page.wait_for_selector(".tools form", state="detached")
            page.evaluate(PAINTED)
            drawn = time.perf_counter() - began
        page.evaluate(PAINTED)
        yield drawn, time.perf_counter() - began


def measure(page: Page, book: Path, out: Path) -> None:
    began = time.perf_counter()
    page.set_input_files("#file", book)
    page.get_by_role("link", name="Read it").click()
    first = time.perf_counter() - began
    while page.request.get(page.url.replace("report.html", "status")).json()["busy"]:
        page.wait_for_timeout(100)
    (folder,) = out.iterdir()
    words, ready = len(emplot.load(folder).text.split()), time.perf_counter() - began - first
    print(f"{words:,} words. First run: {first:.0f} s. Ready to be corrected: {ready:.1f} s after it is opened.\n")
    print(
        "| Correction | First drawn | Slowest | Whole result | Slowest | Against the first run |\n" + "|---" * 6 + "|"
    )
    for fill_in in (reword, link, merge):
        drawn, whole = zip(*seconds_for(fill_in, page, folder), strict=True)
        cells = [f"{summary(times):.2f} s" for times in (drawn, whole) for summary in (statistics.median, max)]
        cells[:2] = ["", ""] if fill_in is merge else cells[:2]  # It is drawn only with the whole result.
        print(f"| {fill_in.__name__} | {' | '.join(cells)} | {statistics.median(whole) / first:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("--chromium", default=shutil.which("chromium"), help="the browser's path")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Bench(asked.book.parent, Path(scratch), 1).new_folder()
        call = [sys.executable, "-m", "emplot", "open", str(folder / "out"), "--no-browser"]
        environment = os.environ | {"EMPLOT_HOME": str(folder / "home")}
        with subprocess.Popen(call, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                page = playwright.chromium.launch(executable_path=asked.chromium, args=["--disable-gpu"]).new_page()
                page.set_default_timeout(0)
                page.goto(server.stdout.readline().strip())
                measure(page, asked.book, folder / "out")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
