"""Read a story or a novel, and show its plot.

The public names are listed in `__init__.pyi`, one line each, and each is imported when it is first used.
"""

import lazy_loader

from emplot.model.plot import Plot
from emplot.model.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _repr_html_(plot: Plot) -> str:
    from emplot.output.notebook import notebook_html

    return notebook_html(plot)


# Jupyter looks for this method. It is added here because the model may not import the output layer.
Plot._repr_html_ = _repr_html_
