"""What many tests share: the two example stories, their plots, and the command."""

import os
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner, Result

import emplot

EXAMPLES = Path(__file__).parent.parent / "examples"
CHROMIUMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)

# `emplot models` looks for Ollama only on this computer, so with this address it leaves a running server alone.
os.environ["OLLAMA_HOST"] = "ollama.invalid"


@pytest.fixture(scope="session")
def english_example() -> Path:
    """Martha Quill ferries the boy Owen Reed for nothing; years later he pays Daniel Quill's debt to Mr. Crane."""
    return EXAMPLES / "the-ferry-bell.txt"


@pytest.fixture(scope="session")
def german_example() -> Path:
    """Klara drops her father Rehbein's key in a well; years later Jakob digs it up, and so proves Vogt the thief."""
    return EXAMPLES / "der-schluessel-im-brunnen.txt"


@pytest.fixture(scope="session")
def english_plot(english_example: Path) -> emplot.Plot:
    return emplot.analyze(english_example)


@pytest.fixture(scope="session")
def german_plot(german_example: Path) -> emplot.Plot:
    return emplot.analyze(german_example)


@pytest.fixture(scope="session")
def quoting() -> emplot.Plot:
    """Anna hides Peter's purse, in two chapters. e1, e4 and e7 are quoted, e3 and e6 are turning points, and the
    links from e4 to e5 and from e2 to e7 are only possible. No event tells of Peter's knock, the blow or the kiss.
    """
    plot = emplot.load(Path(__file__).parent / "output" / "plot-version-1.json")
    quotations = {
        "e1": "“Anna lived by the wood.”",
        "e4": "Someone: “The miller wanted his money.”",
        "e7": "“Anna paid the miller.”",
    }
    events = tuple(
        replace(x, text=quotations.get(x.id, x.text), quoted=x.id in quotations, turning=x.id in ("e3", "e6"))
        for x in plot.events
    )
    links = [replace(link, kind="possible", reason="") if link.cause == "e4" else link for link in plot.links]
    links.append(emplot.Link(cause="e2", effect="e7", kind="possible", score=0.3))
    return replace(plot, events=events, links=tuple(links))


@pytest.fixture(scope="session")
def command() -> Callable[..., Result]:
    """Run `emplot WORDS...` in this process. The result has `exit_code`, `stdout` and `stderr`."""
    from emplot.cli.app import app

    def run(*words: object, stdin: str | bytes | None = None) -> Result:
        return CliRunner().invoke(app, [str(word) for word in words], input=stdin, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def fable() -> Callable[..., Path]:
    """Write a story of a hundred words about the given two people to the given path."""

    def write(path: Path, hero: str = "Anna", friend: str = "Peter") -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f"{hero} lived in a cottage by the wood. One morning {hero} found a purse on the road, and kept it.\n\n"
            f'Then {friend} knocked at the door. "I have lost my purse," said {friend}. "Have you seen it?"\n\n'
            f'"No," said {hero}, and shut the door. {friend} went away and wept, because the rent was due.\n\n'
            f"That night {hero} could not sleep. So {hero} ran to the village and gave the purse back. "
            f"{friend} thanked {hero}, and {friend} baked a cake for them both.\n",
            encoding="utf-8",
        )
        return path

    return write


@pytest.fixture(scope="session")
def files_in() -> Callable[[Path], dict[str, bytes]]:
    """The content of every file in and below a folder, hidden ones included."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()
    }


# Playwright keeps an event loop running, which would get in the way of the asynchronous code in other packages' tests.
@pytest.fixture(scope="module")
def browser():
    names = [name] if (name := os.environ.get("EMPLOT_CHROMIUM")) else CHROMIUMS
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        stop = pytest.fail if os.environ.get("EMPLOT_REQUIRE_BROWSER") else pytest.skip
        stop("The report is not tested: install Chromium, or set EMPLOT_CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
