"""How long the report of a very long novel takes to write, to open, and to answer a click.

    python -m benchmarks.long_report out/some-novel [--words 562000]

A shorter plot is repeated until it has that many words. Each time is also given as a ratio to the plot as it is.
"""

import argparse
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import emplot
from emplot.output.report import report_html

WAR_AND_PEACE = 562_000
LEADS = 4  # These run through every copy. The rest of the cast is new in each, as a long novel's keeps growing.

PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def tiled(plot: emplot.Plot, copies: int) -> emplot.Plot:
    """The plot told again and again. The second copy's ids end in `-1`."""
    parts = [_copy(plot, number) for number in range(copies)]
    joined = {name: tuple(item for part in parts for item in part[name]) for name in parts[0]}
    joined["characters"] = tuple(sorted(dict.fromkeys(joined["characters"]), key=lambda who: -who.centrality))
    return replace(plot, text=plot.text * copies, words=plot.words * copies, **joined)


def _copy(plot: emplot.Plot, number: int) -> dict[str, list[Any]]:
    shift, suffix = number * len(plot.text), f"-{number}" if number else ""
    renamed = {who.id: who.id + suffix for who in plot.characters[LEADS:]}

    def moved(item: Any) -> Any:
        changes = {}
        for name in ("character", "speaker", "addressee", "subject", "object", "agent", "id", "a", "b"):
            if getattr(item, name, None) in renamed:
                changes[name] = renamed[getattr(item, name)]
        for name, step in (
            ("start", shift),
            ("end", shift),
            ("scene", number * len(plot.scenes)),
            ("order", number * len(plot.events)),
        ):
            if getattr(item, name, None) is not None:
                changes[name] = getattr(item, name) + step
        for name in ("present", "characters"):
            if hasattr(item, name):
                changes[name] = tuple(renamed.get(who, who) for who in getattr(item, name))
        if getattr(item, "evidence", None):
            changes["evidence"] = moved(item.evidence)
        if getattr(item, "retold", None):
            changes["retold"] = tuple(map(moved, item.retold))
        return replace(item, **changes)

    plain = ("chapters", "pages", "characters", "mentions", "speech", "actions", "flashbacks", "relations", "summaries")
    return {name: [moved(item) for item in getattr(plot, name)] for name in plain} | {
        "scenes": [replace(moved(s), interactions=tuple(map(moved, s.interactions))) for s in plot.scenes],
        "events": [replace(moved(event), id=event.id + suffix) for event in plot.events],
        "episodes": [replace(p, id=p.id + suffix, events=tuple(e + suffix for e in p.events)) for p in plot.episodes],
        **{
            name: [
                replace(link, cause=link.cause + suffix, effect=link.effect + suffix) for link in getattr(plot, name)
            ]
            for name in ("links", "pruned")
        },
    }


def measured(plot: emplot.Plot, page: Any, folder: Path) -> dict[str, float]:
    """Seconds on the clock, and CPU seconds of the page's own thread, which other work on the machine affects less."""
    started = time.process_time()
    html = report_html(plot)
    figures = {"write, CPU s": time.process_time() - started}
    figures["size, MB"] = (folder / "report.html").write_bytes(html.encode()) / 1e6
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def clocks() -> tuple[float, float]:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return time.perf_counter(), next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    steps = {
        "open": lambda: page.goto((folder / "report.html").as_uri()),
        "choose a character": lambda: page.dispatch_event("#leads a", "click"),
        "choose an event": lambda: page.dispatch_event("#shape-chart a[href^='#event']", "click"),
    }
    for name, step in steps.items():
        before = clocks()
        step()
        page.evaluate(PAINTED)
        after = clocks()
        figures |= {f"{name}, s": after[0] - before[0], f"{name}, CPU s": after[1] - before[1]}
    return figures


def main() -> None:
    from playwright.sync_api import sync_playwright

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path, help="a book's folder that `emplot analyze` wrote")
    parser.add_argument("--words", type=int, default=WAR_AND_PEACE)
    parser.add_argument("--chromium", default=shutil.which("chromium"), help="the browser's path")
    options = parser.parse_args()
    plot = emplot.load(options.book)
    report_html(plot)  # The first report also pays for imports.
    plots = (plot, tiled(plot, max(1, round(options.words / len(plot.text.split())))))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=options.chromium, args=["--disable-gpu"])
        short, long = (
            {"words": len(each.text.split())}
            | {name: len(getattr(each, name)) for name in ("scenes", "characters", "mentions", "events")}
            | measured(each, browser.new_page(), Path(folder))
            for each in plots
        )
    print(f"{'':28}{'as it is':>10}{'repeated':>10}{'ratio':>7}")
    for name in short:
        print(f"{name:28}{round(short[name], 2):>10}{round(long[name], 2):>10}{long[name] / (short[name] or 1):>7.1f}")


if __name__ == "__main__":
    main()
