"""`odds`: what one request produces."""

from typing import Annotated

from typer import Option

from ..analysis.odds.results import Odds, Spread
from ..analysis.wording import amount, count_range, percent
from ..formats.sources import load_campaign
from ..runtime.inputs import inputs_text
from ..runtime.resolve import Resolved
from . import options
from .output import print_json, print_table, progress_bar, say

ARMIES_SHOWN, LINEUPS_SHOWN, COUNTS_SHOWN = 12, 5, 5


def odds(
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
    samples: Annotated[
        int | None, Option(metavar="N", help="Sample seeds 0 to N-1, even if exact odds are quick.")
    ] = None,
    group: Annotated[
        str | None,
        Option(metavar="ID", help="One group's fielded copies, in place of the whole battle."),
    ] = None,
    mods: options.Mods = None,
    as_json: options.AsJson = False,
) -> None:
    """Show what a request produces: each unit's chance, count and share of supply."""
    campaign = load_campaign(source, mods or [])
    resolved = options.resolve_request(campaign, locals())
    from ..analysis.odds import requests

    with progress_bar("Working out the odds") as tick:
        found = (
            requests.odds(resolved, group, tick)
            if samples is None
            else requests.simulate(resolved, samples, 0, tick, group)
        )
    if as_json:
        print_json(found.to_json())
        return
    method = (
        f"Sampled: chances are within {found.error * 100:.2g} points, 19 times in 20"
        if found.error
        else "Exact"
    )
    values = inputs_text(resolved.inputs.items())
    number = dict(resolved.request.inputs).get("number")
    copy = f"Copy {number}" if number else "A copy"
    name = f"{copy} of {group} in {mission}" if group else mission or army
    asked = f"{name} at progress {resolved.request.progress}{values}, budget {found.budget}"
    say(f"{asked}. {method}.\n", "bold")
    if found.failures:
        _show_battle(found)
    kinds = {"Army" if name in campaign.armies else "List" for name in found.armies}
    if isinstance(resolved, Resolved):
        kinds = {"Army" if resolved.armies else "List"}
    whole = "battle" if found.failures and not group else "force"
    _show(found, " or ".join(sorted(kinds)).capitalize(), whole)


def _show_battle(found: Odds) -> None:
    if found.failures and found.failures.chance:
        say(
            f"{percent(found.failures.chance)} of seeds field nothing, and are left out.\n",
            "yellow",
        )
    if groups := sorted({*found.groups, *found.skipped}):
        rows = [
            [g, f"{found.groups.get(g, 0):.2f}", percent(found.skipped.get(g, 0))] for g in groups
        ]
        print_table(["Group", ">Mean copies", ">Battles that skip one"], rows)
        say()
    if found.missions:
        print_table(["Mission", ">Chance"], [[n, percent(p)] for n, p in found.missions.items()])
        say()


def _show(found: Odds, origin: str, whole: str) -> None:
    armies = sorted(found.armies.items(), key=lambda pair: -pair[1])
    print_table(
        [origin, ">Chance"],
        [[name, percent(chance) if chance else "rare"] for name, chance in armies[:ARMIES_SHOWN]],
    )
    if len(armies) > ARMIES_SHOWN:
        say(f"and {len(armies) - ARMIES_SHOWN} more")
    for kind, spreads in (("Unit", found.units), ("Tag", found.tags)):
        if spreads:
            say()
            print_table(
                [
                    kind,
                    ">Chance",
                    *(f">{n}+" for n in range(2, COUNTS_SHOWN + 1)),
                    ">Mean",
                    ">Usual",
                    ">Share",
                ],
                [
                    _row(found, *pair)
                    for pair in sorted(spreads.items(), key=lambda pair: -pair[1].share)
                ],
            )
    if found.stats:
        say()
        rows = [
            [name, amount(total.mean), " to ".join(dict.fromkeys(map(amount, total.usual)))]
            for name, total in found.stats.items()
        ]
        print_table(["Stat", f">Mean in a {whole}", ">Usual"], rows)
    spent = found.spent
    seen = f"{'seen ' * bool(found.error)}from {spent.min} to {spent.max}"
    say(f"\nSupply spent: {spent.mean:.1f} on average, {seen}.")
    say(f"Units in a {whole}: usually {count_range(*found.size.usual)}.")
    if found.steered:
        say(f"Steered: {percent(found.steered)} of {whole}s.")
    say(f"Variety: like a draw from {found.variety:,.0f} equally likely lineups.\n")
    print_table(
        [">Chance", "Most likely lineups"],
        [
            [
                percent(x.chance),
                ", ".join(f"{n} {unit}" for unit, n in x.units.items()) or "no units",
            ]
            for x in found.lineups[:LINEUPS_SHOWN]
        ],
    )


def _row(found: Odds, name: str, spread: Spread) -> list[str]:
    chances = [
        found.shown(spread, n) if n <= max(spread.most, 1) else "-"
        for n in range(1, COUNTS_SHOWN + 1)
    ]
    rare = spread.most > 0 and spread.mean < 0.005
    share = "<0.1%" if spread.most > 0 and not spread.mean else percent(spread.share)
    return [
        name,
        *chances,
        "<0.01" if rare else f"{spread.mean:.2f}",
        count_range(*spread.usual),
        share,
    ]
