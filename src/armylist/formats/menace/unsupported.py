"""What a mod asks for that the game has no way to hold."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from ...authoring.load import model
from ...authoring.load.merge import parents
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ...runtime.errors import quote, suggest
from . import game
from .slots import mark

Refusals = Iterator[tuple[KeyPath, str]]  # each value that the game cannot hold, and why
# Every other key that a mod changes is refused, so a key that is added later cannot be dropped.
_FOR_ARMYLIST = {"name", "extra", "silence", "extends", "unset", "stats"}
_WHY = {
    "limits": "the game has no tag limits. Drop them, or use max_share_pct on an entry.",
    "only_tags": "the game cannot choose by tag. Give the other entries weight 0.",
    "max_units": "the game has no head count. Drop it.",
    "fill": 'the game has one fill. Write fill = "menace".',
    "tries": "the game makes one attempt. Drop it.",
    "min": "the game has no minimums. Raise the weight instead.",
    "escort": "the game has no escorts. A max_share_pct leaves supply for other units.",
    "budget": "export writes no budgets. Drop it, or try others with import --budgets.",
    "lists": "the game has no hand-written lists. Use armies.",
    "faction": "an army keeps the faction of the game's army. Clone one of the other faction.",
    "after_pick": "the game does not remember which armies it has fielded. Drop it.",
    "inputs": "a patch holds no inputs. Write a mod for each value, and export each one.",
    "when": "the game has no conditions but a progress window. Drop it, or use progress.",
    "weight_by": "the game's weights depend on no input. Multiply the weight by one factor.",
    "budget_by": "export does not write the game's budget multipliers. Drop it.",
    "min_by": "the game has no minimums to scale. Drop it, and raise the weight instead.",
    "max_by": "the game has no max to scale. Drop it: max_share_pct grows with the budget.",
    "max_units_by": "the game has no head count to scale. Drop it.",
    "min_units": "the game has no lowest head count. Raise the weights of cheap units instead.",
    "min_units_by": "the game has no lowest head count to scale. Drop it.",
    "tags": "the game's entries have no tags. For a rule, put the tag on the unit.",
    "only_with": "the game's entries cannot wait for a leader. Give the leader an army of its own.",
    "never_with": "the game cannot keep two entries apart. Put them in separate armies.",
    "upgrade": "the game never replaces a pick. Raise the weight of the more expensive entry.",
}
_WHY_MISSION = {
    "groups": "a patch cannot split a mission into groups. Change the armies of its lists instead.",
    "missions": "the game's missions draw armies, and no missions. List those armies instead.",
    "limits": "the game has no limits over a battle. after_pick = 0 allows one copy in a force.",
    "carry_over": "the game has no groups that pass supply on. Drop it.",
}
_WHY_LIMIT = {
    "min_share_pct": "the game has no lowest share. Raise the weights of the units with this tag.",
    "after_pick": "in the game, a pick changes only its own weight. Set after_pick on each entry.",
}
_WHY_CURVE = {
    "min": "the game has no minimums, and no curves. Add a later army with a higher weight.",
    "max": "the game has no max, and no curves. Use max_share_pct, which grows with the budget.",
    "max_units": "the game has no head count, and no curves. Drop it: the budget sets the size.",
    "min_units": "the game has no lowest head count, and no curves. Raise cheap units' weights.",
}
_ARMIES_ONLY = ("progress", "weight")  # of a faction's keys


def unsupported(base: SourceCampaign, modded: SourceCampaign) -> Refusals:
    old, new = base.file, modded.file
    for name in new.inputs:
        if new.inputs[name] != old.inputs.get(name):
            yield ("inputs", name), _WHY["inputs"]
    for name, faction in new.factions.items():
        was = old.factions.get(name, model.Faction())
        yield from _others(("factions", name), was, faction, *_ARMIES_ONLY)
        for key in set(_changed(was, faction)).intersection(_ARMIES_ONLY):
            yield ("factions", name, key), "the game has this for armies only. Set it on each."
    for name in new.lists:
        if new.lists[name] != old.lists.get(name):
            yield ("lists", name), _WHY["lists"]
    for name, unit in new.units.items():
        if name not in old.units:
            yield from _source(base, modded, "units", name)
        before = old.units.get(name, model.Unit(cost=0))
        yield from _others(("units", name), before, unit, "cost", "progress", "tags")
    for name in new.armies:
        yield from _army(base, modded, name)
    for name in new.missions:
        yield from _mission(base, modded, name)


def source_of(base: SourceCampaign, modded: SourceCampaign, section: str, name: str) -> str | None:
    """The game's template that a new one copies. For an army, any of its faction will do."""
    if (named := mark(modded, section, name).clone) is not None or section == "units":
        return named
    army = modded.file.armies[name]
    related = sorted(key for key, each in base.file.armies.items() if each.faction == army.faction)
    above = [name for name in parents({"extends": army.extends}) if name in related]
    return above[-1] if above else next(iter(related), None)


def _changed(old: BaseModel, new: BaseModel, *supported: str) -> list[str]:
    keys = (key for key in type(new).model_fields if key not in {*_FOR_ARMYLIST, *supported})
    return [key for key in keys if getattr(old, key) != getattr(new, key)]


def _others(path: KeyPath, old: BaseModel, new: BaseModel, *supported: str) -> Refusals:
    for key in _changed(old, new, *supported):
        why = _WHY | _WHY_CURVE if isinstance(getattr(new, key), list) else _WHY
        yield (*path, key), why.get(key, "the game has no such setting. Drop it.")


def _source(base: SourceCampaign, modded: SourceCampaign, section: str, name: str) -> Refusals:
    source, known = source_of(base, modded, section, name), getattr(base.file, section)
    if not game.is_id(name):
        yield (section, name), "this id is too long or odd for the game. Choose a plain one."
    if source is None and section == "units":
        fix = 'Name one in its table: extra.menace.clone = "ID".'
        yield (section, name), f"a new unit must be a clone of one of the game's. {fix}"
    elif source is None:
        yield (section, name, "faction"), "no army of the game has this faction. Choose another."
    elif source not in known:
        message = f"the game has no {quote(source)} to clone. {suggest(source, known)}"
        yield (section, name, "extra", "menace", "clone"), message


def _weight(path: KeyPath, old: Any, new: Any) -> Refusals:
    if new != old and isinstance(new, list):
        yield path, "the game has no curves. Give one weight, and the unit or army a window."
    elif new != old and (new % 1 or new > game.MAX_INT):
        yield path, f"the game's weights are whole, up to {game.MAX_INT:,}; not {new:g}. Round it."


def _army(base: SourceCampaign, modded: SourceCampaign, name: str) -> Refusals:
    path, new = ("armies", name), modded.file.armies[name]
    if (old := base.file.armies.get(name)) is None:
        yield from _source(base, modded, "armies", name)
        source = base.file.armies.get(source_of(base, modded, "armies", name) or "", new)
        old = model.Army(faction=source.faction, fill="menace")
    yield from _others(path, old, new, "progress", "units", "limits")
    yield from _limits((*path, "limits"), old.limits, new.limits)
    for key, entry in new.units.items():
        at, was = (*path, "units", key), old.units.get(key, model.Entry())
        yield from _others(at, was, entry, "unit", "max", *game.KEYS.values())
        yield from _weight((*at, "weight"), was.weight, entry.weight)
        share = entry.max_share_pct
        if share != was.max_share_pct and (share % 1 or not share):
            yield (*at, "max_share_pct"), "the game takes a whole percentage from 1 to 100."
        cap = _cap(modded, key, entry)
        if isinstance(entry.max, list) and entry.max != was.max:
            yield (*at, "max"), _WHY_CURVE["max"]
        elif entry.max != cap and (entry.max != was.max or cap != _cap(base, key, was)):
            fix = "Drop it: after_pick = 0 allows one copy, and max_share_pct caps the supply."
            fix = f"For a free unit, armylist assumes max = {cap}. Write that." if cap else fix
            yield (*at, "max"), f"the game has no max. {fix}"


def _limits(path: KeyPath, old: dict[str, model.Limit], new: dict[str, model.Limit]) -> Refusals:
    others = bool(old.keys() - new.keys())
    for tag, limit in new.items():
        keys = _changed(old.get(tag, model.Limit()), limit)
        yield from (((*path, tag, key), _WHY_LIMIT[key]) for key in keys if key in _WHY_LIMIT)
        others |= bool(keys - _WHY_LIMIT.keys()) or not (keys or tag in old)
    if others:
        yield path, _WHY["limits"]


def _cap(source: SourceCampaign, key: str, entry: model.Entry) -> int | None:
    unit = source.file.units.get(entry.unit or key)
    return game.free_cap(unit.cost, entry.after_pick) if unit else None


def _mission(base: SourceCampaign, modded: SourceCampaign, name: str) -> Refusals:
    path, new, old = ("missions", name), modded.file.missions[name], base.file.missions.get(name)
    if old is not None and not _changed(old, new):
        return
    if old is None or (template := mark(base, *path).template) is None:
        yield path, "is not one of the game's missions. Keep it in a mod that you do not export."
        return
    yield from _others(path, old, new, "progress", "armies", *_WHY_MISSION)
    yield from (((*path, k), _WHY_MISSION[k]) for k in _changed(old, new) if k in _WHY_MISSION)
    for army, each in new.armies.items():
        at, was = (*path, "armies", army), old.armies.get(army, model.MissionArmy(weight=0))
        yield from _others(at, was, each, "weight")
        yield from _weight((*at, "weight"), was.weight, each.weight)
    if new.progress[1] != old.progress[1]:
        yield (*path, "progress"), "the game's missions have a start but no end. End it at 100."
    if new.progress[0] != old.progress[0]:
        for other in base.file.missions:
            same = mark(base, "missions", other).template == template
            if same and modded.file.missions[other].progress[0] != new.progress[0]:
                yield (*path, "progress"), f"the game has one start for it and {other}. Set both."
