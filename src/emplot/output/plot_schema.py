"""The JSON Schema of plot.json, made from the types themselves. `python -m emplot.output.plot_schema` prints it."""

import json
from typing import Any

import msgspec

from emplot.model.plot import Plot
from emplot.output.plot_json import FORMAT, VERSION


def schema() -> dict[str, Any]:
    definitions = msgspec.json.schema(Plot)["$defs"]
    plot = definitions.pop("Plot")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "emplot's plot.json",
        "description": f"{plot['description']}\n\nOffsets are half-open, in code points. The unknown is null.",
        "type": "object",
        "properties": {"format": {"const": FORMAT}, "version": {"const": VERSION}} | plot["properties"],
        "required": ["format", "version", *plot["required"]],
        "$defs": definitions,
    }


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
