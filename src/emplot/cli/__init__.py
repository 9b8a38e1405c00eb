"""The emplot command."""

import gc
import io
import os
import sys


def main() -> None:
    """Run the command, as the last thing that this process does."""
    try:
        _prepare_streams()
        from emplot.cli.app import app

        app(prog_name="emplot")
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        _flush()
        gc.freeze()  # On its way out, Python would search every object of the models and libraries for cycles.


def _prepare_streams() -> None:
    """A file or a pipe gets UTF-8 on every system; a console gets a question mark for what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keep = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keep else "utf-8", errors="replace")


def _flush() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        try:
            if stream and not stream.closed:
                stream.flush()
        except OSError:
            # The reader has gone, as `head` does. Python would try again on its way out, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno() if stream else 1)
