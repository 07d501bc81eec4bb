"""What an edit takes from the things that it does not name, and what it leaves unused or empty."""

from collections.abc import Iterator

from ..authoring.listing import run_texts, some
from ..authoring.load.links import all_tags
from ..authoring.load.merge import HEIRS, KINDS, ancestry
from ..authoring.load.source import SourceCampaign
from ..authoring.load.tables import table
from ..runtime.context import Index
from ..runtime.format import ArmyData, Fielding, Named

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


def _units(army: ArmyData) -> set[str]:
    escorts = {part["unit"] for entry in army["entries"] for part in entry["escort"]}
    return escorts | {entry["unit"] for entry in army["entries"]}


def _tags(campaign: Index, army: ArmyData) -> set[str]:
    added = {tag for entry in army["entries"] for tag in entry.get("added_tags", ())}
    return added | {tag for unit in _units(army) for tag in campaign.units[unit]["tags"]}


def _of_missions(old: Index, new: Index) -> Iterator[str]:
    before, was_open, is_open = _fieldings(old), _in_play(old), _in_play(new)
    for subject, (thing, points) in _fieldings(new).items():
        if subject not in before:
            continue
        was, now = _drawn(old, before[subject][0]), _drawn(new, thing)
        if lists := [name for kind, name in was if kind == "list" and name not in new.lists]:
            yield f"{subject} no longer draws {some([f'the list {name}' for name in lists])}."
        if thing.get("drawn_missions") or not (thing["armies"] or thing["lists"]["faction"]):
            continue
        lost = {p for each in was for p in was_open[each]}.difference(*(is_open[e] for e in now))
        if empty := [at for at, rolled_at in points.items() if rolled_at in lost]:
            where = ", ".join(run_texts(empty))
            yield f"{subject} is left with nothing to field at progress {where}."


def _fieldings(campaign: Index) -> dict[str, tuple[Fielding, dict[int, int]]]:
    """Each mission and group by its name in a sentence, with the progress that it rolls at."""
    found: dict[str, tuple[Fielding, dict[int, int]]] = {}
    for name, mission in campaign.missions.items():
        points = sorted(_window(mission))
        found[f"The mission {name}"] = mission, {at: at for at in points}
        for group in mission.get("groups", ()):
            own, offset = _window(group), group["progress_offset"]
            rolled = {at: min(max(at + offset, 0), 100) for at in points if at in own}
            found[f"The group {group['id']} of {name}"] = group, rolled
    return found


def _drawn(campaign: Index, thing: Fielding) -> list[tuple[str, str]]:
    choice = thing["lists"]
    return [("army", option["army"]) for option in thing["armies"]] + [
        ("list", name)
        for name, each in campaign.lists.items()
        if each["faction"] == choice["faction"] and set(each["flags"]) <= set(choice["flags"])
    ]


def _in_play(campaign: Index) -> dict[tuple[str, str], set[int]]:
    factions = {name: _window(faction) for name, faction in campaign.factions.items()}
    units = {name: _window(unit) for name, unit in campaign.units.items()}
    found = {("list", n): _window(e) & factions[e["faction"]] for n, e in campaign.lists.items()}
    for name, army in campaign.armies.items():
        with_units = set[int]().union(*(units[entry["unit"]] for entry in army["entries"]))
        found["army", name] = _window(army) & factions[army["faction"]] & with_units
    return found


def _window(thing: Named) -> set[int]:
    return set(range(thing["progress"]["first"], thing["progress"]["last"] + 1))


def _unused(old: Index, new: Index) -> Iterator[str]:
    left = {"unit": list(new.units), "army": list(new.armies), "list": list(new.lists)}
    lost = _used(old) - _used(new)
    for kind, things in left.items():
        if names := [f"the {kind} {name}" for name in things if (kind, name) in lost]:
            lead = "No army or list holds" if kind == "unit" else "No mission draws"
            yield f"{lead} {some(names)} any more."


def _used(campaign: Index) -> set[tuple[str, str]]:
    units = {part["unit"] for each in campaign.lists.values() for part in each["units"]}
    units = units.union(*map(_units, campaign.armies.values()))
    drawn = {each for thing, _ in _fieldings(campaign).values() for each in _drawn(campaign, thing)}
    return drawn | {("unit", name) for name in units}
