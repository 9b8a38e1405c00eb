"""What the reports share: one HTML file with its styles, scripts and data inside, which runs no other script."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from emplot.output import palette


def page_html(
    package: str, template: str, *, styles: Sequence[str], scripts: Sequence[str], data: object, **values: object
) -> str:
    """Render a template with its styles, scripts and data into one HTML page.

    They come from the package's `templates` and `assets`, or from another's where a name is `package:name`. The styles
    follow the book report's base.css.
    """
    script = "\n".join(_asset(package, f"{name}.js") for name in scripts)
    sheets = [palette.css_variables(), _asset("emplot.output.report", "base.css")]
    sheets += [_asset(package, f"{name}.css") for name in styles]
    return (
        _templates(package)
        .get_template(template)
        .render(
            style=Markup("\n".join(sheets)),
            script=Markup(script),
            script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=_embedded(data),
            **values,
        )
    )


def _embedded(data: object) -> Markup:
    """JSON that can stand in a script element: without `<`, nothing in it can close the element or open a comment."""
    return Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))


def _asset(package: str, name: str) -> str:
    other, _, name = name.rpartition(":")
    return files(other or package).joinpath("assets", name).read_text(encoding="utf-8")


@cache
def _templates(package: str) -> Environment:
    loader = PackageLoader(package)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
