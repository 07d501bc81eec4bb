"""`serve`: the workbench."""

from typing import Annotated

from typer import Argument, Option

from ..runtime.errors import RequestError
from .options import Mods, NoCache, flag
from .output import say


def serve(
    source: Annotated[
        str | None,
        Argument(
            metavar="[CAMPAIGN]",
            help='A TOML file, a folder of them, or "demo". Without one, a start page opens.',
        ),
    ] = None,
    mods: Mods = None,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="The port. 0 picks a free one.")
    ] = 8765,
    no_browser: Annotated[bool, flag("--no-browser", "Only print the address.")] = False,
    no_cache: NoCache = False,
) -> None:
    """Edit a campaign in the browser, and watch its odds follow."""
    from ..authoring.drafts.draft import Draft
    from ..workbench.server import listen, run

    if mods and source is None:
        raise RequestError("--mod needs a campaign to lay it over. Give one before it.")
    draft = None if source is None else Draft(source, mods or [])
    with listen(port) as listener:
        url = "http://{}:{}/".format(*listener.getsockname())
        say(f"The workbench is at {url} (Ctrl-C stops it)")
        run(draft, listener, None if no_browser else url, use_disk=not no_cache)
