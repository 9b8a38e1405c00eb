"""The report: one HTML file that works from disk."""

from html import escape

from emplot.model.plot import Plot


def report_html(plot: Plot, *, with_text: bool = True) -> str:
    cast = "".join(f"<li>{escape(character.name)}</li>" for character in plot.characters)
    events = "".join(f"<li>{escape(event.text)}</li>" for event in plot.events if with_text)
    title = escape(plot.title)
    return (
        f'<!doctype html><meta charset="utf-8"><title>{title}</title><h1>{title}</h1><ul>{cast}</ul><ol>{events}</ol>'
    )
