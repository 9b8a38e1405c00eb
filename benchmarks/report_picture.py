"""Take docs/report.png: the first screen of our example's report, with the cause that reaches furthest selected.

python -m benchmarks.report_picture
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import emplot

CHECKOUT = Path(__file__).parent.parent


def main() -> None:
    plot = emplot.analyze(CHECKOUT / "examples" / "the-ferry-bell.txt")
    indices = {event.id: index for index, event in enumerate(plot.events)}
    causal = (link for link in plot.links if link.kind == "causal")
    furthest = max(causal, key=lambda link: indices[link.effect] - indices[link.cause])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1320, "height": 900}, device_scale_factor=1.5)
        page.set_content(emplot.export(plot, "html"))
        page.dispatch_event(f"#shape-chart a[href='#event={furthest.cause}']", "click")
        page.screenshot(path=CHECKOUT / "docs" / "report.png")


if __name__ == "__main__":
    main()
