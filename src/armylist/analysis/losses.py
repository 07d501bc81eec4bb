"""What an edit takes from the things that it does not name, and what it leaves unused or empty."""

from collections.abc import Iterator

from ..authoring.listing import run_texts, some
from ..authoring.load.links import all_tags
from ..authoring.load.merge import HEIRS, KINDS, ancestry
from ..authoring.load.source import SourceCampaign
from ..authoring.load.tables import table
from ..runtime.context import Index
from ..runtime.format import ArmyData, Fielding, has_source
from .windows import Kind, in_play, rolled_at, rosters, units_of, window

# The tables of an army or a mission, and how a sentence names their keys.
_PARTS = {
    "units": "",
    "limits": "its limit on ",
    "armies": "the army ",
    "missions": "the mission ",
    "groups": "the group ",
}


def losses(old: SourceCampaign, new: SourceCampaign) -> list[str]:
    """A sentence for each. It goes by windows and flags alone, and rolls nothing."""
    before, after = old.campaign, new.campaign
    return [
        *_inherited(old, new),
        *_of_armies(before, after, all_tags(old.written) - all_tags(new.written)),
        *_of_missions(before, after),
        *_unused(before, after),
    ]


def _inherited(old: SourceCampaign, new: SourceCampaign) -> Iterator[str]:
    for section in HEIRS:
        before, after = old.resolved[section], new.resolved[section]
        for name in filter(before.__contains__, after):
            if ancestry(old.written[section], name) == ancestry(new.written[section], name):
                continue
            subject, was, now = f"The {KINDS[section]} {name}", before[name], after[name]
            changed = []
            for key, value in was.items():
                if key in _PARTS:
                    parts, kept = table(value), table(now.get(key))
                    if lost := [_PARTS[key] + part for part in parts if part not in kept]:
                        yield f"{subject} loses {some(lost)}."
                    changed += [
                        _PARTS[key] + part
                        for part in parts
                        if kept.get(part, parts[part]) != parts[part]
                    ]
                elif key not in ("extends", "unset") and now.get(key) != value:
                    changed.append(f"its {key}")
            if changed:
                yield f"{subject} gets other values for {some(changed)}."


def _of_armies(old: Index, new: Index, gone_tags: set[str]) -> Iterator[str]:
    for name in filter(old.armies.__contains__, new.armies):
        was, army = old.armies[name], new.armies[name]
        if was["entries"] and not army["entries"]:
            yield f"The army {name} is left with no units."
            continue
        lost = gone_tags | (_tags(old, was) - _tags(new, army))
        named = {*army["only_tags"], *(limit["tag"] for limit in army["limits"])}
        for tag in sorted(lost & named):
            yield f"The army {name} names the tag {tag}, but is left with no unit that has it."


def _tags(campaign: Index, army: ArmyData) -> set[str]:
    added = {tag for entry in army["entries"] for tag in entry.get("added_tags", ())}
    return added | {tag for unit in units_of(army) for tag in campaign.units[unit]["tags"]}


def _of_missions(old: Index, new: Index) -> Iterator[str]:
    before, was_open, is_open = _fieldings(old), _can_field(old), _can_field(new)
    for subject, (thing, points) in _fieldings(new).items():
        if subject not in before:
            continue
        was, now = _drawn(old, before[subject][0]), _drawn(new, thing)
        if lists := [name for kind, name in was if kind == "lists" and name not in new.lists]:
            yield f"{subject} no longer draws {some([f'the list {name}' for name in lists])}."
        if thing.get("drawn_missions") or not (thing["armies"] or thing["lists"]["faction"]):
            continue
        lost = {at for kind, name in was for at in was_open[kind][name]}
        lost = lost.difference(*(is_open[kind][name] for kind, name in now))
        if empty := [at for at, rolled in points.items() if rolled in lost]:
            where = ", ".join(run_texts(empty))
            yield f"{subject} is left with nothing to field at progress {where}."


def _fieldings(campaign: Index) -> dict[str, tuple[Fielding, dict[int, int]]]:
    """By a mission's or a group's name in a sentence: what it draws from, and at what progress."""
    found: dict[str, tuple[Fielding, dict[int, int]]] = {}
    for name, mission in campaign.missions.items():
        points = window(mission)
        if "groups" not in mission:
            found[f"The mission {name}"] = mission, {at: at for at in points}
        for group in mission.get("groups", ()):
            rolled = {at: later for at, later in rolled_at(group).items() if at in points}
            source = group if has_source(group) else mission
            found[f"The group {group['id']} of {name}"] = source, rolled
    return found


def _drawn(campaign: Index, thing: Fielding) -> list[tuple[Kind, str]]:
    choice = thing["lists"]
    armies: list[tuple[Kind, str]] = [("armies", option["army"]) for option in thing["armies"]]
    return armies + [
        ("lists", name)
        for name, each in campaign.lists.items()
        if each["faction"] == choice["faction"] and set(each["flags"]) <= set(choice["flags"])
    ]


def _can_field(campaign: Index) -> dict[Kind, dict[str, set[int]]]:
    """As `in_play`, but an army counts only while some unit of its entries does."""
    spans = in_play(campaign)
    for name, army in campaign.armies.items():
        units = (spans["units"][entry["unit"]] for entry in army["entries"])
        spans["armies"][name] &= set[int]().union(*units)
    return spans


def _unused(old: Index, new: Index) -> Iterator[str]:
    left = {"units": list(new.units), "armies": list(new.armies), "lists": list(new.lists)}
    lost = _used(old) - _used(new)
    for kind, things in left.items():
        if names := [f"the {KINDS[kind]} {name}" for name in things if (kind, name) in lost]:
            lead = "No army or list holds" if kind == "units" else "No mission draws"
            yield f"{lead} {some(names)} any more."


def _used(campaign: Index) -> set[tuple[str, str]]:
    drawn = {each for thing, _ in _fieldings(campaign).values() for each in _drawn(campaign, thing)}
    return drawn | {("units", name) for _, _, units in rosters(campaign) for name in units}
