"""`tune`: solve weights so that the design rules hold."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from ..analysis.wording import plural
from . import options
from .editing import Into, Write, open_source, save_and_show
from .output import print_table, progress_bar, say

if TYPE_CHECKING:
    from ..solve.tune.run import Tuning

EFFECTS_SHOWN = 8

Hold = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help='Leave an entry, army, group, mission or key as it is, or all "points" or "factors".',
    ),
]


def tune(
    path: options.TomlPath,
    hold: Hold = None,
    anywhere: Annotated[
        bool,
        options.flag("--anywhere", "Change values outside the rules' progress and inputs too."),
    ] = False,
    show_all: Annotated[
        bool, options.flag("--all", f"Show more than the {EFFECTS_SHOWN} largest side effects.")
    ] = False,
    pins: options.Pins = None,
    write: Write = False,
    into: Into = None,
    mods: options.Mods = None,
    as_json: options.AsJson = False,
) -> None:
    """Change weights as little as possible, so that the design rules hold."""
    source, into = open_source(path, mods, into)
    pinned = options.input_values(source.campaign.inputs, pins)
    from ..solve.tune import run as solver

    with progress_bar("Tuning") as tick:
        result = solver.tune(source, hold or (), into, tick, pinned, anywhere=anywhere)

    def show() -> None:
        _show(result)
        if result.met and result.changes:
            _show_side_effects(result, show_all)

    if as_json or (result.met and result.changes):
        new = result.source if result.met else source
        save_and_show(source, new, write and result.met, as_json, result.to_json(), show)
    else:
        show()
    if not result.met:
        say("\n".join(_proved(result) if result.proofs else _not_found(result)), "red", stderr=True)
        raise Exit(1)


def _show(result: "Tuning") -> None:
    if not result.rules:
        say("There is nothing to aim at: the campaign has no [[expect]] rules.")
        return
    if result.proofs:
        rows = [[before.text, before.shown, before.status] for before, _ in result.rules]
        print_table(["Rule", ">Now", "Status"], rows)
        say()
        return
    rows = [[after.text, before.shown, after.shown, after.status] for before, after in result.rules]
    print_table(["Rule", ">Before", ">After" if result.met else ">Nearest", "Status"], rows)
    say()
    if result.met:
        held = sum(rule.after.status == "held" for rule in result.rules)
        changes = plural(len(result.changes), "change") if result.changes else "no change"
        say(f"{held} of {plural(len(rows), 'rule')} held, with {changes}.", "bold")


def _show_side_effects(result: "Tuning", show_all: bool) -> None:
    from ..analysis.diff import largest, left_out

    if not (effects := result.side_effects):
        say("No side effects: no chance outside the rules moves by over 3 points.\n")
        return
    shown = largest(effects, None if show_all else EFFECTS_SHOWN)
    say(f"\n{plural(len(effects), 'side effect')} outside the rules, largest first:", "bold")
    say("\n".join(f"  {line.change.message}{line.also}" for line in shown))
    if hidden := left_out(effects, shown):
        say(f"  And {plural(hidden, 'smaller one')}, which --all shows.", "dim")
    say()


def _proved(result: "Tuning") -> Iterator[str]:
    yield "The rules cannot all hold, so nothing is changed."
    for proof in result.proofs:
        yield f"\n{proof.message}"
        yield from (f"  {place.where}: {place.message}" for place in proof.places)


def _not_found(result: "Tuning") -> Iterator[str]:
    yield "The search found no answer, though there may be one. Nothing is changed. Not met:"
    for outcome in result.rules:
        if not outcome.met:
            close = ", too near to decide" if outcome.after.status == "undecided" else ""
            yield f"  {outcome.after.text}. Nearest: {outcome.after.shown}{close}."
    yield "Widen a range, narrow a rule's progress, hold less, or set a min or a max."
