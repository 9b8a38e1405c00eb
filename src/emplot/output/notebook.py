"""A Plot that shows its report in Jupyter.

The model knows nothing of reports, so the method that notebooks look for is added from this side.
"""

from html import escape

from emplot.model.plot import Plot

FRAME_HEIGHT = 760


def notebook_html(plot: Plot) -> str:
    """The report in a frame of its own, so that its style and script leave the notebook alone."""
    from emplot.output.report import report_html

    return (
        f'<iframe title="{escape(plot.title)}" sandbox="allow-scripts allow-downloads" '
        f'style="width:100%;height:{FRAME_HEIGHT}px;border:0" srcdoc="{escape(report_html(plot))}"></iframe>'
    )


def display_plots_in_notebooks() -> None:
    Plot._repr_html_ = notebook_html  # type: ignore[attr-defined]
