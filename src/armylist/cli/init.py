"""`init` and `schema`: what a designer needs before writing a first line."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..analysis.commands import command_line
from ..authoring.edit.outputs import OutputGuard
from ..authoring.edit.starter import starter_files
from ..authoring.load.documents import DATA, DEMO, RECIPES
from ..authoring.load.schema import schema_text
from ..formats.sources import load_source
from ..runtime.context import find
from ..runtime.errors import RequestError
from .options import Overwrite, flag
from .output import say


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write it.")],
    demo: Annotated[bool, flag("--demo", "Write a copy of the demo instead.")] = False,
    empty: Annotated[bool, flag("--empty", "Write a campaign with nothing in it.")] = False,
    recipe: Annotated[
        str | None,
        Option(metavar="NAME", help=f"Write an example of a kind of game: {', '.join(RECIPES)}."),
    ] = None,
    force: Overwrite = False,
) -> None:
    """Write a small commented campaign to start from."""
    if demo + empty + (recipe is not None) > 1:
        raise RequestError("Give just one of --demo, --empty and --recipe.")
    source = DEMO if demo else DATA / ("empty.toml" if empty else "starter.toml")
    source = source if recipe is None else find("recipe", recipe, RECIPES)
    files = starter_files(folder, source.read_bytes())
    OutputGuard([source]).write(files, overwrite=force)
    campaign = next(iter(files))
    path = command_line([campaign.as_posix()])
    say(f"Wrote {campaign}. Now try:")
    say(f"  armylist serve {path}", "bold")
    if not empty:
        mission = "convoy_raid" if demo else next(iter(load_source(source).file.missions))
        say(f"  armylist roll {path} --mission {mission}", "bold")


def schema() -> None:
    """Print the JSON Schema with which editors complete and check a campaign file."""
    print(schema_text())
