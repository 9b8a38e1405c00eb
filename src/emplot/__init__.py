"""Read a story or a novel, and show its plot.

The public names are listed in `__init__.pyi`, one line each, and each is imported when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
