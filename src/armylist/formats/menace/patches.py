"""A kit's patch as a mod: its operations are run on the game's lists, and the result laid over."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path

from ...authoring.edit.inheritance import inherited
from ...authoring.load.documents import Converted, Place
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ...authoring.load.tables import Table, lookup
from ...runtime.errors import note, quote, suggest
from ...runtime.format import MAX_ENTRIES
from . import game
from .budgets import scaled
from .game import Block, Op
from .mod_files import read_blocks
from .slots import Slot, army_slots, mark, marked, mission_keys, mission_slots, require_game

_ENDS = {"x": 0, "m_x": 0, "y": 1, "m_y": 1}
# Fields that bear on a budget. A change to one that is not followed gets a note.
_BUDGET_WORDS = ("armypoints", "enemystrength", "reinforcementstrength", "alloweddifficulties")
_DURATION_FIELDS = (game.LAYERS.lower(), game.DURATION_WINDOW.lower())
_NOT_FOLLOWED = "armylist does not follow it, though it may change budgets in the game"
_NOT_IMPORTED = "the campaign's budgets were imported without it"
_SECTIONS = {game.UNIT: "units", game.ARMY: "armies"}


def read_patch(path: Path, onto: SourceCampaign) -> Converted:
    blocks = read_blocks(path)
    require_game(SourceCampaign(onto.files) if onto.mods else onto)
    loader = _Loader(onto)
    loader.run(blocks)
    return Converted(path, "", loader.mod(), loader.places)


def _skip(op: Op | Block, why: str = "armylist does not know it") -> None:
    what = f"{op.verb} {quote(op.field)}" if isinstance(op, Op) else f"{op.kind} {quote(op.name)}"
    note(str(op.place.problem(f"skipped {what}, since {why}.")))


def _number(op: Op) -> float:
    if (value := game.number(op.field, op.value)) is None:
        kind = "number" if game.number(op.field, 0.5) else "whole number"
        raise op.place.error(f"{op.field} must be a {kind}, not {quote(op.value)}.")
    return value


def _position(op: Op, count: int) -> int:
    if type(op.at) is not int or not 0 <= op.at < count:
        held = f"runs from 0 to {count - 1}" if count else "is empty"
        raise op.place.error(
            f"{op.field} has no position {quote(op.at)}: at this point it {held}. "
            "Check the number, the order of the mods and the game's version.",
        )
    return op.at


def _set_window(thing: Table, ops: Sequence[Op]) -> None:
    ends = list(thing.get("progress", (0, 100)))
    for op in (op for op in ops if op.field.partition(".")[0] == game.WINDOW):
        if op.field != game.WINDOW:
            _skip(op, "a window must be written whole")
        elif op.verb == "clear":
            ends = [0, 0]
        elif (
            op.verb != "set" or not op.inner or any(e.field.lower() not in _ENDS for e in op.inner)
        ):
            raise op.place.error(f"set {game.WINDOW} by its x and y, such as 20 and 100.")
        else:
            for end in op.inner:
                ends[_ENDS[end.field.lower()]] = _number(end)
        thing["progress"] = game.window(*ends)


class _Loader:
    """Does to a campaign's tables what a kit's loader does to the game's templates."""

    def __init__(self, onto: SourceCampaign) -> None:
        self.onto = onto
        self.old = onto.written | {"armies": inherited(onto.written.get("armies", {}))}
        sections = ("units", "armies", "missions")
        self.new: Table = deepcopy({key: self.old.get(key, {}) for key in sections})
        self.slots = {("armies", name): army_slots(onto, name) for name in self.new["armies"]}
        self.missions: dict[str, dict[tuple[str, int | None], str]] = {}
        for name, mission in self.new["missions"].items():
            if "extends" in mission and not lookup(mission, ("extra", "menace", "template")):
                continue  # it has only inherited a mark, and is none of the game's
            own = mark(onto, "missions", name)
            self.slots["missions", name] = mission_slots(onto, name)
            lists = self.missions.setdefault(own.template or "", {})
            lists[own.field, own.group] = name
            self.missions[own.asset or own.template or ""] = lists
        # The Modkit finds a template by its asset's name, and a reference whatever its case.
        self.ids = {
            (section, (mark(onto, section, name).asset or name).lower()): name
            for section in _SECTIONS.values()
            for name in self.new[section]
        }
        self.places: dict[KeyPath, Place] = {}

    def run(self, blocks: Sequence[Block]) -> None:
        """Both kits make every clone before they patch anything."""
        for block in blocks:
            if block.source is not None and block.kind in _SECTIONS:
                self._clone(block, _SECTIONS[block.kind])
        for block in blocks:
            if block.kind == game.UNIT and (name := self._find("units", block.name)):
                self._unit(name, block)
        for name, unit in list(self.new["units"].items()):
            if "cost" not in unit:  # a clone of something that no army fields
                del self.new["units"][name]
        for block in blocks:
            if block.kind == game.ARMY:
                self._army(block)
            elif block.kind.endswith("MissionTemplate") and block.name in self.missions:
                self._mission(block)
            elif block.kind in game.DIFFICULTIES:
                for op in (op for op in block.ops if op.field == game.MULTIPLIER):
                    name = game.DIFFICULTIES[block.kind]
                    value = mark(self.onto).difficulties.get(name, {}).get(block.name)
                    self._factor(self.new["missions"], name, value, op)
            elif block.kind == game.DURATION:
                for op in block.ops:
                    if op.field.lower().startswith(_DURATION_FIELDS):
                        _skip(op, _NOT_FOLLOWED)
            elif block.kind.startswith("Army") or any(
                _lists_armies(op) or _is_budget(op) for op in block.ops
            ):
                _skip(block, "the campaign has nothing like it")

    def _find(self, section: str, name: str) -> str | None:
        found = name if name in self.new[section] else self.ids.get((section, name.lower()))
        return found if found in self.new[section] else None

    def _clone(self, block: Block, section: str) -> None:
        things, source = self.new[section], self._find(section, block.source or "")
        if block.name in things:
            return _skip(block, "a clone needs an id that is not taken")
        if source is None and section == "armies":
            return _skip(block, "it is not a clone of an army of the campaign")
        if not game.is_id(block.name):
            raise block.place.error(f"{quote(block.name)} cannot be an id. Choose a plain one.")
        original = things.get(source, {})
        root = original.get("extra", {}).get("menace", {}).get("clone", source or block.source)
        copy = {k: v for k, v in original.items() if k not in ("name", "silence", "extra")}
        things[block.name] = marked(deepcopy(copy), clone=root)
        self.ids.setdefault((section, block.name.lower()), block.name)
        if source and section == "armies":
            self.slots[section, block.name] = deepcopy(self.slots[section, source])
        return None

    def _unit(self, name: str, block: Block) -> None:
        unit, self.places["units", name] = self.new["units"][name], block.place
        _set_window(unit, block.ops)
        for op in block.ops:
            if op.field == game.COST:
                unit["cost"] = _number(op)
            elif op.field == game.TITLE:
                inner = [each.value for each in op.inner if each.field == game.TEXT]
                for text in [op.value, *inner]:
                    unit |= game.tidy({"name": game.title(text)})

    def _army(self, block: Block) -> None:
        if (name := self._find("armies", block.name)) is None:
            if block.source is None:
                _skip(block, "the campaign has no such army")
            return
        self.places["armies", name] = block.place
        _set_window(self.new["armies"][name], block.ops)
        for op in block.ops:
            if op.field == game.UNITS:
                self._list(self.slots["armies", name], op)
            elif op.field.partition(".")[0] != game.WINDOW:
                _skip(op)

    def _mission(self, block: Block) -> None:
        lists = own_lists = self.missions[block.name]
        for name in lists.values():
            self.places["missions", name] = block.place
        for op in block.ops:
            if op.field in (game.START, game.MULTIPLIER):
                for name in lists.values():
                    self._mission_number(name, op)
            elif op.field == game.STRENGTH:
                for (_, group), name in own_lists.items():
                    if group is not None:
                        self._mission_number(name, op)
            elif op.field in game.PRESENCES:
                if presence := lists.get((game.PRESENCE, None)):
                    self._factor([presence], game.PRESENCE_INPUT, game.PRESENCES[op.field], op)
            elif _is_budget(op):
                _skip(op, _NOT_FOLLOWED)
            elif op.field == game.GROUPS and op.verb == "set" and type(op.at) is int:
                for inner in filter(_is_budget, op.inner):
                    _skip(inner, _NOT_FOLLOWED)
                for inner in filter(_lists_armies, op.inner):
                    self._mission_list(lists.get((inner.field, op.at)), inner)
            elif op.field == game.GROUPS:
                _skip(op, "armylist follows changes within groups only")
                if op.verb != "append":  # the groups' positions are no longer known
                    lists = {key: name for key, name in lists.items() if key[1] is None}
            elif _lists_armies(op):
                self._mission_list(lists.get((op.field, None)), op)

    def _mission_number(self, name: str, op: Op) -> None:
        mission, value = self.new["missions"][name], _number(op)
        if op.field == game.START:
            mission["progress"] = game.window(value, mission.get("progress", (0, 100))[1])
        elif "budget" not in mission:
            _skip(op, f"{name} has no budget of its own to scale")
        elif op.field == game.MULTIPLIER:
            self._scale(
                name, "multiplier", mission["extra"]["menace"].get("multiplier", 1), value, op
            )
        elif was := mission["extra"]["menace"].get("strength"):
            self._scale(name, "strength", was, value or 1, op)  # as import reads a 0
        else:
            _skip(op, _NOT_IMPORTED)

    def _scale(self, name: str, key: str, was: float, value: float, op: Op) -> None:
        mission = self.new["missions"][name]
        if not was:
            return _skip(op, f"the budget of {name} is 0, and cannot be scaled")
        points = mission["budget"]
        points = points if isinstance(points, list) else [[0, points]]
        mission |= marked(mission, **{key: value}) | {"budget": scaled(points, value / was)}
        return None

    def _factor(self, missions: Iterable[str], name: str, value: str | None, op: Op) -> None:
        """Sets what one value of an input does to the budget of each of the game's missions."""
        found = False
        for mission in missions:
            factors = lookup(self.new["missions"][mission], ("budget_by", name))
            if (
                ("missions", mission) in self.slots
                and isinstance(factors, dict)
                and value in factors
            ):
                factors[value], found = _number(op), True
                self.places.setdefault(("missions", mission), op.place)
        if not found:
            _skip(op, _NOT_IMPORTED)

    def _mission_list(self, name: str | None, op: Op) -> None:
        if name is None:
            _skip(op, "the campaign has no mission for that list")
        elif "armies" not in self.new["missions"][name]:
            _skip(op, f"{name} no longer has armies of its own")
        else:
            self._list(self.slots["missions", name], op)

    def _list(self, slots: list[Slot], op: Op) -> None:
        if op.verb == "clear":
            slots.clear()
        elif op.verb == "remove":
            del slots[_position(op, len(slots))]
        elif op.verb == "set":
            slot = slots[_position(op, len(slots))]
            if slot.target is None or not op.inner:
                _skip(op, f"position {op.at} is unreadable, in the game's data or here")
            else:
                self._element(slot, op)
        elif op.verb in ("append", "insert"):
            if len(slots) >= MAX_ENTRIES:
                raise op.place.error(f"a list may hold at most {MAX_ENTRIES} elements.")
            at = len(slots) if op.verb == "append" else _position(op, len(slots) + 1)
            slots.insert(at, self._new_element(op, slots))
        else:
            _skip(op)

    def _new_element(self, op: Op, slots: list[Slot]) -> Slot:
        needed = (game.WEIGHT, game.AFTER_PICK) if op.field == game.UNITS else (game.WEIGHT,)
        slot = Slot(-1, None, {game.KEYS[field]: 0 for field in needed})
        self._element(slot, op)
        if slot.target is None:
            _skip(op, f"it sets no {game.TARGETS[op.field]}")
            return slot
        for field in needed:
            if all(inner.field != field for inner in op.inner):
                note(str(op.place.problem(f"assumed 0 for the {field} that is not set.")))
        slot.key = game.fresh_key(slot.target, [each.key for each in slots])
        return slot

    def _element(self, slot: Slot, op: Op) -> None:
        section = "units" if op.field == game.UNITS else "armies"
        for inner in op.inner:
            if inner.verb != "set":
                _skip(inner)
            elif inner.field == game.TARGETS[op.field]:
                slot.target = None if inner.value is None else self._target(section, inner)
            elif inner.field in (game.KEYS if section == "units" else [game.WEIGHT]):
                slot.values[game.KEYS[inner.field]] = _number(inner)
            else:
                _skip(inner)
        slot.key = -1 if slot.target is None else slot.key

    def _target(self, section: str, op: Op) -> str:
        if isinstance(op.value, str) and (found := self._find(section, op.value)):
            return found
        raise op.place.error(
            f"{quote(op.value)} is not among the campaign's {section}. "
            f"{suggest(str(op.value), self.new[section])} If another mod adds it, give that first.",
        )

    def mod(self) -> Table:
        """Each thing that changed, written whole. In the game, no army follows a parent."""
        mod: dict[str, Table] = {section: {} for section in self.new}
        for name, unit in self.new["units"].items():
            if unit != self.old["units"].get(name):
                mod["units"][name] = unit
        for name, army in self.new["armies"].items():
            slots = self.slots["armies", name]
            old = self.old["armies"].get(name, {}).get("units", {})
            entries = {slot.key: self._entry(slot) for slot in slots if slot.target is not None}
            if ("armies", name) in self.places or "extends" in army or entries != old:
                own = {key: value for key, value in army.items() if key != "extends"}
                own |= {"unset": ["extends", "units"], "units": entries}
                mod["armies"][name] = marked(own, order=[slot.key for slot in slots])
        for name, mission in self.new["missions"].items():
            if ("missions", name) in self.places and "armies" not in mission:
                mod["missions"][name] = mission
            elif ("missions", name) in self.places:
                armies, keys = mission_keys(self.slots["missions", name])
                dropped = dict.fromkeys(mission["armies"], 0)  # as tables merge by key
                keys = {"weights": [], **keys}
                mod["missions"][name] = marked(mission, **keys) | {"armies": dropped | armies}
        return mod

    def _entry(self, slot: Slot) -> Table:
        entry = dict(slot.values)
        if entry.get("unit", slot.key) != slot.target:
            entry["unit"] = slot.target
        cap = game.free_cap(self.new["units"][slot.target]["cost"], entry.get("after_pick", 1))
        was_free = self.old["units"].get(slot.values.get("unit", slot.key), {}).get("cost") == 0
        if was_free and entry.get("max") == game.FREE_COPIES:
            del entry["max"]
        return {"max": cap, **entry} if cap else entry


def _is_budget(op: Op) -> bool:
    return any(word in op.field.lower() for word in _BUDGET_WORDS)


def _lists_armies(op: Op) -> bool:
    return game.ARMIES.lower() in op.field.lower() or op.field.startswith(game.GROUPS)
