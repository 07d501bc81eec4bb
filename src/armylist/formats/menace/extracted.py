"""The Modkit's ExtractedData folder as a campaign."""

from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from typing import Any

from ...authoring.listing import some
from ...authoring.load.documents import Converted, Place
from ...authoring.load.spans import KeyPath
from ...authoring.load.tables import Table
from ...runtime.errors import RequestError, note, quote, refusal
from ...runtime.files import read_json
from ...runtime.format import MAX_BUDGET, MAX_CHOICES
from . import game
from .budgets import Duration, Points, base_curve, choice, scaled, value_names
from .game import CUT_AT, tidy
from .slots import Slot, marked, mission_keys

MAX_BYTES = 200_000_000
BUDGETS = (450, 2000)
FACTIONS = (
    *("Neutral", "Player", "PlayerAI", "Civilian", "AlliedLocalForces", "EnemyLocalForces"),
    *("Pirates", "Wildlife", "Constructs", "RogueArmy"),
)


def read_extracted(folder: Path, budgets: tuple[int, int] | None = None) -> Converted:
    """`budgets` are the supply at progress 0 and at 100, before each mission's multiplier.

    They take the place of every other part of a budget that the data holds.
    """
    if budgets and not all(0 < budget <= MAX_BUDGET for budget in budgets):
        raise RequestError(f"--budgets takes two numbers from 1 to {MAX_BUDGET:,}.")
    dump = _Dump(folder, budgets)
    data = dump.campaign()
    for what, names in dump.remarks.items():
        note(f"{what}: {some(names, 3)}.")
    sections = {"units": game.UNIT, "armies": game.ARMY, "missions": game.MISSION}
    places: dict[KeyPath, Place] = {
        (section,): Place(str(folder / f"{kind}.json")) for section, kind in sections.items()
    }
    return Converted(folder, "", data, places)


class _Dump:
    def __init__(self, folder: Path, budgets: tuple[int, int] | None) -> None:
        self.folder, self.budgets = folder, budgets
        self.remarks: dict[str, list[str]] = defaultdict(list)
        self.records = {kind: self._read(kind) for kind in (game.UNIT, game.ARMY, game.MISSION)}
        self.ids = {
            kind: {_asset(record) or name: name for name, record in records.items()}
            | {name: name for name in records}
            for kind, records in self.records.items()
        }
        self.units: dict[str, Table] = {}
        self.shares = False
        self.inputs: Table = {}
        self.factors: Table = {}  # every mission's budget_by
        self.difficulties: Table = {}

    def campaign(self) -> Table:
        armies = {name: self._army(name, army) for name, army in self.records[game.ARMY].items()}
        if not self.units:
            raise refusal(
                self.folder / f"{game.ARMY}.json",
                f"no army in it has {game.UNITS} that name units of {game.UNIT}.json. "
                "Extract the data again with a current Modkit.",
            )
        self._spare_units()
        missions: Table = {}
        if self.budgets:
            curve: Points = [[0, self.budgets[0]], [100, self.budgets[1]]]
        else:
            curve = self._curve()
            for kind, name in game.DIFFICULTIES.items():
                self._difficulty(kind, name)
        for name, record in self.records[game.MISSION].items():
            self._missions(name, record, curve, missions)
        return {
            "format": 1,
            "name": "MENACE",
            **tidy({"inputs": self.inputs}),
            "factions": {name: {} for name in sorted({a["faction"] for a in armies.values()})},
            "units": dict(sorted(self.units.items())),
            "armies": armies,
            "missions": missions,
            "extra": {
                "menace": {"shares": self.shares, **tidy({"difficulties": self.difficulties})}
            },
        }

    def _curve(self) -> Points:
        durations: list[Duration] = []
        for name, record in self._read(game.DURATION).items():
            layers = record.get(game.LAYERS)
            points = [
                value
                for layer in (layers if isinstance(layers, list) else [])
                if isinstance(layer, dict)
                and (value := game.number(game.POINTS, layer.get(game.POINTS)))
            ]
            if points:
                durations.append((self._window(name, record, game.DURATION_WINDOW), points))
            else:
                self.remarks[f"Skipped durations with no readable {game.POINTS}"].append(name)
        others = "Set others with import --budgets FIRST LAST."
        if durations:
            note(
                f"Budgets are the game's {game.POINTS}. Assumed the mean over an operation's "
                f"layers and the durations open at each progress, times every multiplier. {others}"
            )
            return base_curve(durations)
        note(
            f"Found no budgets in {game.DURATION}.json. Assumed {BUDGETS[0]} at progress 0, "
            f"rising to {BUDGETS[1]} at 100, times every multiplier. {others}"
        )
        return [[0, BUDGETS[0]], [100, BUDGETS[1]]]

    def _difficulty(self, kind: str, name: str) -> None:
        records = self._read(kind)
        if not 0 < len(records) <= MAX_CHOICES:
            what = f"Made no input of a file that lacks 1 to {MAX_CHOICES} difficulties"
            self.remarks[what].append(f"{kind}.json")
            return
        factors: Table = {}
        values: Table = {}
        for key, value in zip(records, value_names(name, list(records)), strict=True):
            factors[value] = self._number(key, records[key], game.MULTIPLIER, 1)
            values |= {_asset(records[key]) or key: value, key: value}
        self.inputs[name] = choice(factors)
        self.factors[name], self.difficulties[name] = factors, values

    def _read(self, kind: str) -> dict[str, Table]:
        path = self.folder / f"{kind}.json"
        if kind == game.MISSION and not path.exists():
            self.remarks["Made no missions, since their file is missing"].append(path.name)
            return {}
        if kind not in (game.UNIT, game.ARMY) and not path.exists():
            return {}
        listed = read_json(path, MAX_BYTES)
        if not isinstance(listed, list):
            raise refusal(path, "is not a JSON array. Give the Modkit's UserData/ExtractedData.")
        records: dict[str, Table] = {}
        for place, record in enumerate(listed):
            name: Any = isinstance(record, dict) and (record.get("m_ID") or record.get("name"))
            if not game.is_id(name):
                self.remarks["Skipped records with no usable id"].append(f"{path.name}[{place}]")
            elif records.setdefault(name, record) is not record:
                self.remarks["Kept the first of two records with one id"].append(name)
        return records

    def _number(self, where: str, record: Table, field: str, default: float) -> float:
        value: Any = record.get(field)
        read = game.number(field, value)
        if read is None:
            self.remarks[f"Assumed {default} for a missing or unreadable {field}"].append(where)
            return default
        if value != 0 and not read * 0.999 <= value <= read * 1.001:
            self.remarks[f"Moved a {field} into the range that a campaign allows"].append(where)
        return read

    def _window(self, name: str, record: Table, field: str = game.WINDOW) -> list[float]:
        ends = record.get(field)
        ends = ends if isinstance(ends, dict) else {}
        first, last = (game.number(k, ends.get(k, ends.get(f"m_{k.upper()}"))) for k in "xy")
        if first is None or last is None:
            self.remarks["Assumed 0-100 for a missing or unreadable window"].append(name)
            return [0, 100]
        if first > last:
            self.remarks["Shrank a window that ends before it starts to its start"].append(name)
        return game.window(first, last)

    def _list(self, where: str, listed: Any, field: str) -> list[Slot]:
        kind = game.UNIT if field == game.UNITS else game.ARMY
        if not isinstance(listed, list):
            if listed is not None:
                self.remarks["Skipped lists that the extractor could not read"].append(where)
            return []
        if len(listed) >= CUT_AT:
            self.remarks[f"Read only the first {CUT_AT} elements of a list"].append(where)
        slots: list[Slot] = []
        for place, element in enumerate(listed[:CUT_AT]):
            name = element.get(game.TARGETS[field]) if isinstance(element, dict) else None
            name = name.get("m_ID") or name.get("name") if isinstance(name, dict) else name
            at = f"{where}[{place}]"
            if isinstance(name, str) and (target := self.ids[kind].get(name)):
                key = game.fresh_key(target, [slot.key for slot in slots])
                slots.append(Slot(key, target, self._values(at, element, field)))
                continue
            slots.append(Slot(place, None, {}))
            if name:
                self.remarks[f"Skipped elements that name an unknown {kind}"].append(
                    f"{at} ({quote(name)})"
                )
            else:
                self.remarks["Skipped elements that are empty or unreadable"].append(at)
        return slots

    def _values(self, where: str, element: Table, field: str) -> Table:
        values = {"weight": self._number(where, element, game.WEIGHT, 0)}
        if field == game.UNITS:
            values["after_pick"] = self._number(where, element, game.AFTER_PICK, 1)
            if game.SHARE in element:
                self.shares = True
                values["max_share_pct"] = self._number(where, element, game.SHARE, 100)
        return values

    def _unit(self, name: str) -> Table:
        if name not in self.units:
            record = self.records[game.UNIT][name]
            text = record.get(game.TITLE)
            unit = {
                "name": game.title(text.get(game.TEXT) if isinstance(text, dict) else text),
                "cost": self._number(name, record, game.COST, 0),
                "progress": self._window(name, record),
            }
            self.units[name] = _with_asset(tidy(unit), name, record)
        return self.units[name]

    def _spare_units(self) -> None:
        """A modder may field what no army does, so keep units that are like the armies' own."""
        families = {_family(name) for name in self.units}
        for name, record in self.records[game.UNIT].items():
            if name in self.units:
                continue
            if _family(name) in families and game.number(game.COST, record.get(game.COST)):
                self._unit(name)["silence"] = ["unused-unit"]
                self.remarks["Kept units that no army uses, for your mods"].append(name)
            else:
                self.remarks["Skipped the other entities that no army uses"].append(name)

    def _army(self, name: str, record: Table) -> Table:
        slots, entries = self._list(name, record.get(game.UNITS), game.UNITS), {}
        for place, slot in enumerate(slots):
            if slot.target is not None:
                cap = game.free_cap(self._unit(slot.target)["cost"], slot.values["after_pick"])
                if cap:
                    self.remarks[f"Assumed max = {cap} for a free unit"].append(f"{name}[{place}]")
                unit = None if slot.key == slot.target else slot.target
                entry = tidy({"unit": unit, **slot.values, "max": cap})
                entries[slot.key] = marked(entry, position=place)
        if not entries:
            self.remarks["Kept armies that have no units"].append(name)
        faction = record.get("FactionType")
        if type(faction) is int:
            faction = FACTIONS[faction] if 0 <= faction < len(FACTIONS) else f"Faction{faction}"
        army = {
            "faction": faction if game.is_id(faction) else "Unknown",
            "progress": self._window(name, record),
            "fill": "menace",
            "units": entries,
        }
        if skipped := [slot.key for slot in slots if slot.target is None]:
            army = marked(army, skipped=skipped)
        return _with_asset(tidy(army), name, record)

    def _missions(self, name: str, record: Table, curve: Points, missions: Table) -> None:
        """One for each of the lists of the game's mission."""
        lists: list[tuple[str, Any, Table]] = [(name, record.get(game.ARMIES), {})]
        groups = record.get(game.GROUPS)
        for place, group in enumerate(groups if isinstance(groups, list) else []):
            listed = group.get(game.ARMIES) if isinstance(group, dict) else group
            lists.append((f"{name}.reinforcements_{place + 1}", listed, {"group": place}))
        if presence := record.get(game.PRESENCE):
            lists.append((f"{name}.menace_presence", presence, {"field": game.PRESENCE}))
        for wanted, listed, which in lists:
            armies, keys = mission_keys(self._list(wanted, listed, game.ARMIES))
            if not armies:
                self.remarks["Skipped missions and groups that list no army"].append(wanted)
                continue
            key, times = name, self._number(wanted, record, game.MULTIPLIER, 1)
            if which:
                key = game.fresh_key(wanted, {*missions, *self.records[game.MISSION]})
            by, own = self._own_factors(key, record, which)
            mission = {
                "progress": [self._number(wanted, record, game.START, 0), 100],
                "budget": scaled(curve, times * own.get("strength", 1)),
                "budget_by": deepcopy(self.factors) | by,
                "armies": armies,
            }
            mission = marked(tidy(mission), template=name, **which, multiplier=times, **own, **keys)
            missions[key] = _with_asset(mission, name, record)

    def _own_factors(self, name: str, record: Table, which: Table) -> tuple[Table, Table]:
        """What scales a mission's extra forces: keys for `budget_by`, and keys for the mark."""
        if not which:
            return {}, {}
        fields = [game.STRENGTH] if "group" in which else list(game.PRESENCES)
        if self.budgets or not any(game.number(field, record.get(field)) for field in fields):
            self.remarks["Assumed that extra forces get their mission's budget"].append(name)
            return {}, {"strength": 1} if "group" in which and not self.budgets else {}
        values = {field: self._number(name, record, field, 1) for field in fields}
        if "group" in which:
            self.remarks["Assumed that reinforcements keep their initial strength"].append(name)
            return {}, {"strength": values[game.STRENGTH]}
        self.inputs[game.PRESENCE_INPUT] = {"values": list(game.PRESENCES.values())}
        return {game.PRESENCE_INPUT: {game.PRESENCES[k]: v for k, v in values.items()}}, {}


def _family(name: str) -> str:
    return name.partition(".")[0] if "." in name else ""


def _asset(record: Table) -> str | None:
    return record["name"] if game.is_id(record.get("name")) else None


def _with_asset(thing: Table, name: str, record: Table) -> Table:
    return thing if _asset(record) in (None, name) else marked(thing, asset=_asset(record))
