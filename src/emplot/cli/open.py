"""`emplot open`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from emplot.cli.terminal import print_stderr


def open_folder(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", readable=False, help="A folder of results. It may be new or empty.")
    ] = Path("out"),
    browser: Annotated[bool, typer.Option("--browser/--no-browser", help="Whether to open the browser.")] = True,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 is any free port.")] = 0,
) -> None:
    """Add, read and correct books in the browser.

    The address that it prints works only on this computer, and only until you stop it with Ctrl-C.
    """
    import asyncio
    import threading
    import webbrowser

    from emplot.server.app import serve
    from emplot.server.guard import Access

    def started(access: Access) -> None:
        print(access.address, flush=True)
        print_stderr("emplot is open at that address. Keep this window open while you work; Ctrl-C stops it.")
        if browser:  # Some browsers keep the call until they are closed.
            threading.Thread(target=webbrowser.open, args=(access.first_address,), daemon=True).start()

    with suppress(KeyboardInterrupt):
        asyncio.run(serve(folder, port, started))
