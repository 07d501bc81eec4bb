"""What the commands that edit a campaign share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..analysis.wording import plural
from ..authoring.edit.outputs import OutputGuard
from ..authoring.edit.saving import diff_text, save
from ..authoring.load.documents import parse
from ..authoring.load.folders import real
from ..authoring.load.source import SourceCampaign
from ..formats.sources import load_source
from ..runtime.errors import refusal
from .options import flag
from .output import print_json, say

if TYPE_CHECKING:
    from ..solve.broken_rules import BrokenRule

Write = Annotated[bool, flag("--write", "Save the change. Without it, only show it.")]
Into = Annotated[
    Path | None,
    Option(
        metavar="MOD",
        help="Put every change in this mod file, new or not, and leave the campaign as it is.",
    ),
]
_COLOURS = {"+": "green", "-": "red", "@": "dim"}


def open_source(
    path: str, mods: list[str] | None, into: Path | None
) -> tuple[SourceCampaign, Path | None]:
    """The campaign with `into` as its last mod, and the path by which that mod is known."""
    others = list(mods or [])
    if not into:
        return load_source(path, others), None
    if others and _is_same(others[-1], into):
        into = Path(others.pop())
    if into.suffix.lower() != ".toml" or into.is_dir():
        raise refusal(into, "--into takes one .toml file. Name one, such as mine.toml.")
    if any(_is_same(mod, into) for mod in others):
        raise refusal(
            into,
            "--into takes the last mod, since a later one could undo the change. "
            "Give this --mod last, here and wherever you use it, or name a new file.",
        )
    OutputGuard([path, *others]).require([into])
    if into.exists():
        return load_source(path, [*others, into]), into
    source = load_source(path, others)
    return SourceCampaign(source.files, [*source.mods, [parse(into, "")]]), into


def _is_same(mod: str, into: Path) -> bool:
    both_exist = Path(mod).exists() and into.exists()
    return into.samefile(mod) if both_exist else real(Path(mod)) == real(into)


def show_broken_rules(rules: list["BrokenRule"]) -> None:
    if rules:
        say(f"After this change, {plural(len(rules), 'rule')} that held will not:", "bold red")
        for before, after in rules:
            say(f"  {after.status}: {after.text}. It was {before.shown}, and is {after.shown}.")
        say()


def save_and_show(
    old: SourceCampaign,
    new: SourceCampaign,
    write: bool,
    as_json: bool,
    fields: dict[str, Any],
    show: Callable[[], None] = lambda: None,
) -> None:
    """Save the change if asked, and only then `show` it: printing fails on a closed pipe."""
    written = [str(path) for path in save(old, new)] if write else []
    diff = diff_text(old, new)
    if not as_json:
        show()
        for line in diff.splitlines():
            say(line, _COLOURS.get(line[:1]))
    if as_json:
        print_json({**fields, "diff": diff, "written": written})
    elif written:
        say(f"\nWrote {', '.join(written)}.", "bold")
    else:
        say(
            "\nNothing is written yet. Add --write to save this." if diff else "Nothing to change.",
            "bold",
        )
