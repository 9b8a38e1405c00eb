"""A figure as SVG. The report's scripts run in QuickJS, which has no access to files or the network."""

import json
import logging
from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from typing import Any

import msgspec
import quickjs

from emplot.model.arguments import ArgumentError
from emplot.model.plot import Plot
from emplot.output.export.xml import Element, add, document, root
from emplot.output.palette import printed_colours
from emplot.output.report import FIGURE_SCRIPTS
from emplot.output.report.data import report_data

log = logging.getLogger(__name__)

_SHARED_SCRIPTS = ("dom", "book", "chart", "spans", "series", "warmth", "causal_layout")


def figure_svg(plot: Plot, choice: Mapping[str, object]) -> str:
    """Draw a figure. `choice` is what `composeFigure` in compose.js takes."""
    data = report_data(replace(plot, mentions=(), speech=()), plot.text)
    embedded = {"plot": msgspec.json.encode(data).decode(), "figure-palette": json.dumps(printed_colours())}
    assets = files("emplot.output.report") / "assets"
    scripts = [files(__package__) / "document.js", *(assets / f"{x}.js" for x in (*_SHARED_SCRIPTS, *FIGURE_SCRIPTS))]
    context = quickjs.Context()
    context.set("embedded", context.parse_json(json.dumps(embedded)))
    context.eval("\n".join(script.read_text(encoding="utf-8") for script in scripts))
    result = json.loads(context.get("exportedFigure")(json.dumps(choice)))
    if "error" in result:
        raise ArgumentError(result["error"])
    for omission in result["omissions"]:
        log.warning("%s", omission)
    drawing = result["drawing"]
    sheet = root("http://www.w3.org/2000/svg", "svg", **drawing["attributes"])
    _add_children(sheet, drawing)
    return document(sheet)


def _add_children(element: Element, node: Mapping[str, Any]) -> None:
    for child in node["children"]:
        if isinstance(child, str):
            element.text = child
        else:
            _add_children(add(element, child["tag"], **child["attributes"]), child)
