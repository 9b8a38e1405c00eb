"""What many tests share: the two example stories, their plots, and the command."""

from collections.abc import Callable
from pathlib import Path

import pytest
from typer.testing import CliRunner, Result

import emplot

EXAMPLES = Path(__file__).parent.parent / "examples"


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
def command() -> Callable[..., Result]:
    """Run `emplot WORDS...` in this process. The result has `exit_code`, `stdout` and `stderr`."""
    from emplot.cli.app import app

    def run(*words: object, stdin: str | bytes | None = None) -> Result:
        return CliRunner().invoke(app, [str(word) for word in words], input=stdin, catch_exceptions=False)

    return run
