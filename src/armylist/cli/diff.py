"""`diff`: what an edit or a mod does to the outcomes."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from ..analysis.wording import plural
from ..formats.sources import load_campaign
from ..runtime.errors import RequestError
from . import options
from .github import code, table
from .options import flag
from .output import print_json, progress_bar, say

if TYPE_CHECKING:
    from ..analysis.diff import Line, OutcomeChange

CHANGES_SHOWN = 30


def diff(
    old: Annotated[str, Argument(metavar="OLD", help=options.SOURCES)],
    new: Annotated[
        str | None, Argument(metavar="[NEW]", help="The edited campaign; by default, OLD.")
    ] = None,
    mods: Annotated[
        list[str] | None,
        Option("--mod", metavar="FILE", help="Lay a mod over NEW. Repeat to stack."),
    ] = None,
    show_all: Annotated[
        bool, flag("--all", f"Show more than the {CHANGES_SHOWN} largest changes.")
    ] = False,
    missions: options.Missions = None,
    pins: options.Pins = None,
    form: Annotated[
        Literal["text", "markdown"],
        Option("--format", metavar="FORMAT", help="text, or markdown for a pull request."),
    ] = "text",
    no_cache: options.NoCache = False,
    as_json: options.AsJson = False,
) -> None:
    """Show what an edit or a mod does to the outcomes, largest first."""
    options.require_one_format(form, as_json)
    if new is None and not mods:
        raise RequestError("There is nothing to compare. Give a second campaign, or --mod FILE.")
    before = load_campaign(old)
    after = load_campaign(old if new is None else new, mods or [])

    pinned = options.input_values(before.inputs | after.inputs, pins)
    from ..analysis.diff import compare, largest, left_out
    from ..analysis.disk_cache import DiskCache

    with progress_bar("Comparing") as tick:
        changes = compare(before, after, tick, pinned, DiskCache(not no_cache), missions)
    if as_json:
        print_json({"changes": [change.to_json() for change in changes]})
        return
    shown = largest(changes, None if show_all else CHANGES_SHOWN)
    if not changes:
        say(f"No outcome changes measurably{' in the chosen missions' if missions else ''}.")
    elif form == "markdown":
        lines = table(["Mission", "What", "Before", "After", "Where"], list(map(_row, shown)))
        say(_markdown(changes, lines, left_out(changes, shown[: len(lines) - 2])))
    else:
        say("\n".join(line.change.message + line.also for line in shown))
        if hidden := left_out(changes, shown):
            say(f"And {plural(hidden, 'smaller change')}, which --all shows.", "dim")


def _markdown(changes: list["OutcomeChange"], rows: list[str], hidden: int) -> str:
    missions = plural(len({change.mission for change in changes}), "mission")
    lines = [f"**{plural(len(changes), 'change')} in {missions}**, largest first.", "", *rows]
    if hidden:
        lines += ["", f"And {plural(hidden, 'smaller change')}, which `armylist diff --all` shows."]
    return "\n".join(lines)


def _row(line: "Line") -> list[str]:
    change, (label, old, new) = line.change, line.change.words
    what = ("chance of {}" if change.kind == "chance" else label).format(code(change.subject))
    return [
        code(change.mission) + line.also,
        what,
        old,
        new,
        code(change.where.removeprefix(" at ")),
    ]
