"""`add`: a unit at the chance that the designer names."""

import re
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..analysis.wording import percent
from ..authoring.edit.text.layout import toml_text
from ..runtime.errors import CannotFieldError, RequestError, quote
from . import options
from .editing import Into, Write, open_source, save_and_show, show_broken_rules
from .output import print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from ..solve.add.aim import Aim
    from ..solve.add.run import Heir, SolvedArmy

LOSERS_SHOWN = 6


def add(
    path: options.TomlPath,
    unit: Annotated[str, Argument(metavar="UNIT", help="A new unit's id, or an existing one's.")],
    to: Annotated[
        list[str], Option(metavar="ARMY...", help="Armies, or a faction for all of its.")
    ],
    more: Annotated[list[str] | None, Argument(metavar="", hidden=True)] = None,
    chance: Annotated[
        float | None, Option(metavar="P", help="Percent of forces that hold it.")
    ] = None,
    share: Annotated[
        float | None, Option(metavar="P", help="Or its percent of the budget.")
    ] = None,
    mean: Annotated[float | None, Option(metavar="N", help="Or its mean count.")] = None,
    cost: Annotated[int | None, Option(metavar="C", min=0, help="Its supply cost.")] = None,
    name: Annotated[str | None, Option(help="Its name.")] = None,
    window: Annotated[
        str | None, Option("--progress", metavar="FROM-TO", help="Its window, such as 40-100.")
    ] = None,
    tag: Annotated[list[str] | None, Option(help="A tag. Repeat for more.")] = None,
    after_pick: Annotated[
        float | None, Option(metavar="X", min=0, help="Multiplies its weight after each pick.")
    ] = None,
    most: Annotated[
        int | None, Option("--max", metavar="N", min=1, help="The most in one force.")
    ] = None,
    max_share: Annotated[
        float | None,
        Option(metavar="P", min=0, max=100, help="The most of the budget it may take."),
    ] = None,
    no_overrides: Annotated[
        bool, options.flag("--no-overrides", "Let armies that extend these inherit the weight.")
    ] = False,
    pins: options.Pins = None,
    write: Write = False,
    into: Into = None,
    mods: options.Mods = None,
    as_json: options.AsJson = False,
) -> None:
    """Add a unit to armies, and solve its weight."""
    source, into = open_source(path, mods, into)
    pinned = options.input_values(source.campaign.inputs, pins)
    from ..solve.add import run as solver
    from ..solve.add.aim import aim_of
    from ..solve.broken_rules import broken_rules

    aim = aim_of(chance, share, mean)
    unit_keys = _given(name=name, cost=cost, progress=_window(window), tags=tag or None)
    entry_keys = _given(after_pick=after_pick, max=most, max_share_pct=max_share)
    armies = [*to, *(more or [])]
    with progress_bar("Solving") as tick:
        new, solved = solver.add(
            source, unit, armies, aim, unit_keys, entry_keys, into, tick, pinned, not no_overrides
        )
    fields = {"unit": unit, "measure": aim.measure, "armies": [each.to_json() for each in solved]}
    if missed := [each for each in solved if not each.met]:
        if as_json:
            print_json({**fields, "broken_rules": [], "diff": "", "written": []})
        raise CannotFieldError("\n".join(_why_missed(unit, aim, each) for each in missed))
    with progress_bar("Checking the rules") as tick:
        broken = broken_rules(source, new, tick)

    def show() -> None:
        for each in solved:
            _show(unit, aim, each)
        show_broken_rules(broken)

    fields["broken_rules"] = [rule.to_json() for rule in broken]
    save_and_show(source, new, write, as_json, fields, show)


def _given(**keys: Any) -> dict[str, Any]:
    whole = {
        key: int(value)
        for key, value in keys.items()
        if isinstance(value, float) and value.is_integer()
    }
    return {key: value for key, value in (keys | whole).items() if value is not None}


def _window(text: str | None) -> list[int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\[?\s*(\d{1,3})\s*(?:(?:-|,|\.\.)\s*(\d{1,3}))?\s*\]?", text)):
        raise RequestError(f"--progress takes a window such as 40-100, not {quote(text)}.")
    return [int(found[1]), int(found[2] or 100)]


def _why_missed(unit: str, aim: "Aim", solved: "SolvedArmy") -> str:
    return (
        f"No weight gives {unit} a {aim.measure} of {aim.show(aim.value)} in {solved.army}: "
        f"the nearest is {aim.show(solved.reached)}. {solved.cause}"
    )


def _show(unit: str, aim: "Aim", solved: "SolvedArmy") -> None:
    weight, reached = toml_text(solved.weight), aim.show(solved.reached)
    say(f"{solved.army}: weight {weight} gives {unit} a {aim.measure} of {reached}.", "bold")
    if solved.weight_before is not None:
        say(f"It had {unit} already, at weight {toml_text(solved.weight_before)}.")
    if isinstance(solved.weight, int | list) and not aim.is_near(solved.reached):
        say("No whole weight comes nearer. Larger weights for the others would allow finer steps.")
    if solved.heirs:
        say("Armies that extend it:")
    for heir in solved.heirs:
        say(f"  {heir.army}: {_heir_text(aim, heir)}", None if heir.met else "yellow")
    losers = [other for other in solved.others if other.share[0] - other.share[1] > 0.001]
    rows = [
        [
            other.unit,
            " to ".join(map(percent, other.chance)),
            " to ".join(f"{s:.1%}" for s in other.share),
        ]
        for other in losers[:LOSERS_SHOWN]
    ]
    if rows:
        print_table(["Loses ground", ">Chance", ">Share of supply"], rows)
    say()


def _heir_text(aim: "Aim", heir: "Heir") -> str:
    weight = toml_text(heir.weight)
    if heir.reached is None or heir.inherited is None:
        return f"inherits weight {weight}. {heir.cause}"
    gives = f"a {aim.measure} of {aim.show(heir.reached)}"
    text = (
        f"its own weight {weight} gives {gives}, where inheriting gives {aim.show(heir.inherited)}."
        if heir.override
        else f"inherits weight {weight}, which gives {gives}."
    )
    return f"{text} No weight gives {aim.show(aim.value)}. {heir.cause}" if heir.cause else text
