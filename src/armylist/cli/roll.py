"""`roll`: forces, and the steps that led to each."""

from typing import Annotated, Any

from typer import Option

from ..analysis.commands import roll_command
from ..analysis.explain import trace
from ..analysis.wording import percent, plural
from ..formats.sources import load_campaign
from ..runtime import campaign as runtime
from ..runtime.generator import MASK
from ..runtime.inputs import inputs_text
from . import options
from .options import flag
from .output import print_json, print_table, say

MAX_COUNT = 1_000_000


def roll(
    source: options.CampaignPath,
    mission: options.Mission = None,
    army: options.Army = None,
    progress: options.Progress = 0,
    budget: options.Budget = None,
    fill: options.Fill = None,
    tries: options.Tries = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    inputs: options.Set = None,
    at_most: options.AtMost = None,
    recent: options.Recent = None,
    seed: Annotated[str | None, Option(metavar="S", help="A number, or any text.")] = None,
    count: Annotated[
        int, Option(min=1, max=MAX_COUNT, metavar="N", help="Forces, from seeds S, S+1, ...")
    ] = 1,
    explain: Annotated[bool, flag("--explain", "Show every step of the roll.")] = False,
    mods: options.Mods = None,
    as_json: options.AsJson = False,
) -> None:
    """Build an enemy force, or a whole battle."""
    campaign = load_campaign(source, mods or [])
    resolved = options.resolve_request(campaign, locals())
    first = runtime.choose_seed(seed)
    for number in range(count):
        each = (first + number) & MASK
        force = trace(resolved, each) if explain else campaign._roll(resolved, each).to_json()
        if as_json:
            print_json(force)
            continue
        if number:
            say()
        if "groups" in force:
            _show_battle(campaign, force, [source, *(mods or [])])
            continue
        if explain:
            _show_trace(force)
        _show_force(campaign, force)


def _show_battle(campaign: runtime.Campaign, battle: dict[str, Any], sources: list[str]) -> None:
    for force in (force for force in battle["groups"] if "trace" in force):
        say(f"{force['path']}, at progress {force['progress']}", "bold")
        _show_trace(force)
        if force["flags"]:
            say(f"Alone: {roll_command(sources, force['flags'])}\n", "dim")
    inputs = inputs_text(battle.get("inputs", {}).items())
    say(
        f"{campaign.missions[battle['mission']]['name']}, at progress {battle['progress']}{inputs}",
        "bold",
    )
    rows = [
        [
            force["path"],
            _origin(campaign, force),
            f"{force['spent']} of {force['budget']}",
            ", ".join(f"{n} {campaign.units[unit]['name']}" for unit, n in force["units"].items()),
        ]
        for force in battle["groups"]
    ]
    if rows:
        print_table(["Group", "From", ">Supply", "Units"], rows)
    for each in battle["skipped"]:
        reasons = "; ".join(f"{name}: {why}" for name, why in each["reasons"].items())
        say(f"Skipped {each['path']}. {reasons or 'It has no army and no list'}.", "yellow")
    say("\nIn all:" if rows else "No group is there.")
    _show_units(campaign, battle)


def _show_force(campaign: runtime.Campaign, force: dict[str, Any]) -> None:
    mission = f"{campaign.missions[force['mission']]['name']}: " if force["mission"] else ""
    inputs = inputs_text(force.get("inputs", {}).items())
    say(f"{mission}{_origin(campaign, force)}, at progress {force['progress']}{inputs}", "bold")
    _show_units(campaign, force)


def _origin(campaign: runtime.Campaign, force: dict[str, Any]) -> str:
    origin = campaign.armies[force["army"]] if "army" in force else campaign.lists[force["list"]]
    return origin["name"]


def _show_units(campaign: runtime.Campaign, force: dict[str, Any]) -> None:
    units = [(campaign.units[name], count) for name, count in force["units"].items()]
    units.sort(key=lambda pair: -pair[0]["cost"] * pair[1])
    print_table(
        [">Count", "Unit", "Id", ">Cost", ">Supply"],
        [[str(n), u["name"], u["id"], str(u["cost"]), str(n * u["cost"])] for u, n in units],
    )
    heads = plural(sum(force["units"].values()), "unit")
    steered = ", steered" if force["steered"] else ""
    say(
        f"{heads}, {force['spent']} of {force['budget']} supply{steered}. Seed {force['seed']}.",
        "bold",
    )


def _show_trace(force: dict[str, Any]) -> None:
    found, chosen = force["trace"], force.get("army") or force["list"]
    print_table(
        ["Army" if "army" in force else "List", ">Weight", ">Chance", ""],
        [
            [a["id"], f"{a['weight']:.4g}", percent(a["chance"]), "picked" * (a["id"] == chosen)]
            for a in found["armies"]
        ]
        + [[name, "", "", f"out: {why}"] for name, why in found["armies_out"].items()],
    )
    say()
    if "pool" not in found:
        return
    print_table(
        ["Entry", ">Price", ">Weight", ">After pick", ">Min", ">Cap", ""],
        [
            [
                e["id"],
                str(e["price"]),
                f"{e['weight']:.4g}",
                f"x{e['after_pick']:g}",
                str(e["min"] or ""),
                str(e["cap"]),
                "",
            ]
            for e in found["pool"]
        ]
        + [[name, *[""] * 5, f"out: {why}"] for name, why in found["entries_out"].items()],
    )
    allowed = f" of {found['tries']} allowed" if found["fill"] == "close" else ""
    made = plural(found["attempts"], "attempt")
    say(f"\nFill {found['fill']}: {made} made{allowed}. The one kept:")
    print_table(
        [">#", "Pick", "By", ">Chance", "Weight", ">Supply left", "Passed over from here"],
        [
            [
                str(number),
                _pick(step),
                step["phase"],
                percent(step["chance"]),
                _weight_change(step),
                str(step["left"]),
                _newly_passed_over(found["steps"], number - 1),
            ]
            for number, step in enumerate(found["steps"], 1)
        ],
    )
    if found["overshoot"] and force["spent"] < force["budget"]:
        say(f"The draws ended at {found['overshoot']}, which would have passed the budget.")
    say()


def _pick(step: dict[str, Any]) -> str:
    escort = "".join(f" + {count} {unit}" for unit, count in step["escort"].items())
    return (
        f"{step['entry']} -> {step['upgrade']}{escort}"
        if step["upgrade"]
        else f"{step['entry']}{escort}"
    )


def _newly_passed_over(steps: list[dict[str, Any]], number: int) -> str:
    earlier = steps[number - 1]["passed_over"] if number else {}
    new = [pair for pair in steps[number]["passed_over"].items() if earlier.get(pair[0]) != pair[1]]
    return "\n".join(f"{name}: {why}" for name, why in new)


def _weight_change(step: dict[str, Any]) -> str:
    if step["upgrade"]:
        return ""
    after = f"{step['weight_after']:.4g}" if step["weight_after"] else "at its limit"
    return f"{step['weight']:.4g} -> {after}"
