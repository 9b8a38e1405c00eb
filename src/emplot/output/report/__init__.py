"""The report: one HTML file that works from disk, with no network."""

import hashlib
from base64 import b64encode
from functools import cache
from importlib.resources import files

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from emplot.model.plot import Plot
from emplot.output import palette
from emplot.output.glossary import glossary
from emplot.output.report.data import report_data
from emplot.output.wordless import without_wording

_STYLES = ("base", "page", "charts", "side")
# They run as one module, in this order. A browser refuses imports between files on disk.
_SCRIPTS = (
    *("dom", "book", "selection", "chart", "saving", "series"),
    *("overview", "storyline", "network", "character", "causal_layout", "causal"),
    *("reader", "details", "start"),
)


def report_html(plot: Plot, *, with_text: bool = True) -> str:
    shown = plot if with_text else without_wording(plot)
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    return (
        _templates()
        .get_template("report.html")
        .render(
            plot=shown,
            words=len(plot.text.split()),
            glossary=glossary(),
            style=Markup(palette.css_variables() + "\n".join(_asset(f"{name}.css") for name in _STYLES)),
            script=Markup(script),
            script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=_embedded(report_data(shown)),
        )
    )


def _embedded(data: object) -> Markup:
    """JSON that can stand in a script element: without `<`, nothing in it can close the element or open a comment."""
    return Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


@cache
def _templates() -> Environment:
    loader = PackageLoader(__package__)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
