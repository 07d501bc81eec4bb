"""Who is in play at which progress. It needs no odds, and so no numeric library."""

from collections.abc import Iterator
from typing import Literal

from ..runtime.context import Index
from ..runtime.format import ArmyData, GroupData, ListData, Named

Kind = Literal["factions", "armies", "lists", "units"]


def window(thing: Named) -> range:
    return range(thing["progress"]["first"], thing["progress"]["last"] + 1)


def offset_progress(group: GroupData, progress: int) -> int:
    return min(max(progress + group["progress_offset"], 0), 100)


def rolled_at(group: GroupData) -> dict[int, int]:
    """For each progress of a group's window, the progress at which its forces are rolled."""
    return {at: offset_progress(group, at) for at in window(group)}


def rosters(campaign: Index) -> Iterator[tuple[Kind, ArmyData | ListData, list[str]]]:
    """Each army and list, with the units that it names."""
    for army in campaign.armies.values():
        yield "armies", army, units_of(army)
    for fixed_list in campaign.lists.values():
        yield "lists", fixed_list, [part["unit"] for part in fixed_list["units"]]


def units_of(army: ArmyData) -> list[str]:
    escorts = [part["unit"] for entry in army["entries"] for part in entry["escort"]]
    return [entry["unit"] for entry in army["entries"]] + escorts


def in_play(campaign: Index) -> dict[Kind, dict[str, set[int]]]:
    """Windows, cut to the faction's and, for a unit, to those of the armies and lists it is in."""
    spans: dict[Kind, dict[str, set[int]]] = {
        "factions": {name: set(window(each)) for name, each in campaign.factions.items()},
        "armies": {},
        "lists": {},
        "units": {name: set() for name in campaign.units},
    }
    for kind, owner, units in rosters(campaign):
        span = spans[kind][owner["id"]] = set(window(owner)) & spans["factions"][owner["faction"]]
        for name in units:
            spans["units"][name] |= span.intersection(window(campaign.units[name]))
    return spans
