"""What a mission can reach through its groups and the missions that it draws."""

from collections.abc import Sequence

from ..runtime.context import Index
from ..runtime.format import MAX_COPIES, Fielding, GroupData, Named, whole
from .windows import units_of


def fieldings_in(campaign: Index, name: str) -> list[Fielding]:
    """A mission, its groups, the missions that any of them draw, their groups, and so on."""
    missions, found = {name: campaign.missions[name]}, list[Fielding]()
    for mission in (waiting := [missions[name]]):
        for thing in (mission, *mission.get("groups", ())):
            found.append(thing)
            for other in (option["mission"] for option in thing.get("drawn_missions", ())):
                if other not in missions:
                    waiting.append(missions.setdefault(other, campaign.missions[other]))
    return found


def armies_of(campaign: Index, name: str) -> list[str]:
    """Those that a mission can field, through its groups and drawn missions too."""
    things = fieldings_in(campaign, name)
    return list(dict.fromkeys(option["army"] for each in things for option in each["armies"]))


def groups_of(campaign: Index, name: str) -> dict[str, GroupData]:
    """The outermost groups of a mission: its own, or else those of the missions that it draws."""
    found: dict[str, GroupData] = {}
    for each in (waiting := [name]):
        mission = campaign.missions[each]
        found = {group["id"]: group for group in mission.get("groups", ())} | found
        if "groups" not in mission:
            waiting += [
                o["mission"]
                for o in mission.get("drawn_missions", ())
                if o["mission"] not in waiting
            ]
    return found


def owner_of(campaign: Index, name: str, group: str) -> str:
    """The mission that holds one of these outermost groups."""
    data = groups_of(campaign, name)[group]
    missions = (campaign.missions.get(thing["id"]) for thing in fieldings_in(campaign, name))
    return next(m["id"] for m in missions if m and any(g is data for g in m.get("groups", ())))


def most_copies(group: GroupData) -> int:
    """No request gives a group more."""
    most = max(point["value"] for point in group["count"])
    for factor in (each for each in group.get("factors", ()) if each["key"] == "count"):
        most *= max(1, *(point["value"] for point in factor["points"]))
    return whole(min(most, MAX_COPIES))


def reach(campaign: Index, name: str) -> list[Named]:
    """A mission, and everything that its rolls can depend on."""
    things = fieldings_in(campaign, name)
    return [*things, *drawn_on(campaign, things)]


def drawn_on(campaign: Index, things: Sequence[Fielding]) -> list[Named]:
    """The armies and lists of these missions or groups, with their factions and units."""
    named = dict.fromkeys(option["army"] for each in things for option in each["armies"])
    armies = [campaign.armies[army] for army in named]
    listed = {thing["lists"]["faction"] for thing in things}
    fixed_lists = [each for each in campaign.lists.values() if each["faction"] in listed]
    units = {unit for army in armies for unit in units_of(army)}
    units.update(part["unit"] for fixed_list in fixed_lists for part in fixed_list["units"])
    factions = {army["faction"] for army in armies} | {
        fixed_list["faction"] for fixed_list in fixed_lists
    }
    return [
        *armies,
        *fixed_lists,
        *(campaign.factions[faction] for faction in sorted(factions)),
        *(campaign.units[unit] for unit in sorted(units)),
    ]
