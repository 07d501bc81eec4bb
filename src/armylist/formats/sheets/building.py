"""From records to a campaign's tables, with the cell of every value."""

from collections import defaultdict
from copy import deepcopy
from typing import Any

from ...authoring.listing import some
from ...authoring.load import model
from ...authoring.load.documents import Place
from ...authoring.load.mistakes import SUGGESTIONS
from ...authoring.load.spans import KeyPath, dotted
from ...authoring.load.tables import BROKEN, Table, lookup, table, tables
from ...runtime.errors import Problem, note, quote, suggest
from . import columns as layout
from .cells.forms import GATES, WEIGHTS
from .cells.gates import meaning
from .cells.inputs import KnownInputs, read_default
from .columns import DEFAULT, ENTRIES, ENTRY, INPUTS, LISTS, RULES, SHEETS, UNIT, Column, Sheet
from .order import STEPS, spread
from .records import Record
from .rules import pair_rules

ID = "\0id"  # ends the path of the cell that names a thing, where another cell is its value


class CampaignBuilder:
    """`data` is `onto`, or else a new campaign, with the sheets' records laid over it.

    `order` has what to sort each numbered list by.
    """

    def __init__(
        self,
        sheets: dict[Sheet, list[Record]],
        onto: Table | None,
        problems: list[Problem],
        order: dict[str, tuple[int, ...]],
    ) -> None:
        self.order = order
        self.sheets, self.onto, self.problems = sheets, onto, problems
        self.data: Table = {"format": model.FORMAT} if onto is None else deepcopy(onto)
        self.places: dict[KeyPath, Place] = {}
        self.borrowed: dict[KeyPath, Any] = {}  # what borrowed columns have said so far
        self.implied_sheets = {  # the absent sheets that borrowed columns stand in for
            column.refers
            for sheet, rows in sheets.items()
            for column in sheet.borrowed
            if any(column in row.values for row in rows)
        }
        if INPUTS in sheets:
            self._read_things(INPUTS, sheets[INPUTS])
        inputs = KnownInputs(self.data.get("inputs"))
        for sheet in [each for each in SHEETS.values() if each in sheets and each is not INPUTS]:
            ids = {row.values[key] for row in sheets[sheet] for key in sheet.keys}
            for row in sheets[sheet]:
                row.finish(inputs, self.data.get("missions", {}) if sheet is RULES else ids)
            if sheet is RULES:
                self._read_rules(sheets[sheet])
            else:
                self._read_things(sheet, sheets[sheet])
        flat = LISTS.name in self.implied_sheets
        if (
            layout.FACTIONS not in sheets
            and (flat or onto is None)
            and (made := self._add_factions())
        ):
            note(f"There is no Factions sheet, so these are made: {some(made)}.")
        if (
            flat
            and layout.MISSIONS not in sheets
            and not problems
            and (made := self._add_missions())
        ):
            note(
                "Each faction and flag gets a mission, with a budget that runs from its cheapest "
                f"list to its most expensive: {some(made)}."
            )

    def _read_things(self, sheet: Sheet, rows: list[Record]) -> None:
        seen: dict[KeyPath, Record] = {}
        for row in rows:
            if (path := self._path(sheet, row)) is None:
                continue
            key = ENTRY if row.values.get(ENTRY) else sheet.keys[-1] if sheet.keys else None
            if (first := seen.setdefault(path, row)) is not row:
                fix = "Keep one" + (", or give one an Entry id" if sheet is ENTRIES else "")
                where = first.place(key).seen_from(row.place(key))
                row.refuse(key, f"{dotted(path) or 'The campaign'} is also at {where}. {fix}.")
            elif path:
                self.places[path] = row.place(key)
                self._borrow(sheet, path, row)
                self._put(sheet, path, row)
            else:
                self._fill(self.data, path, sheet.columns, row)
        if sheet.keys and self.onto is not None:
            self._remove(sheet, set(seen))
            if sheet is layout.LIST_UNITS and LISTS not in self.sheets:
                self._remove(LISTS, {path[:2] for path in seen})

    def _path(self, sheet: Sheet, row: Record) -> KeyPath | None:
        path: KeyPath = ()
        for step, key in zip(sheet.steps, sheet.keys, strict=True):
            name = (key is UNIT and row.values.get(ENTRY)) or row.values[key]
            if name is None:
                fix = "Fill it in on every row, or start a row of remarks with #."
                name = row.refuse(key, f"{key.header} is empty. {fix}")
            if name is BROKEN:
                return None
            path = (*path, step, name)
        if len(path) > 2 and path[1] not in (owners := self.data.get(sheet.steps[0], {})):
            key = sheet.keys[0]
            listed = SHEETS[key.refers] in self.sheets
            if listed or (self.onto is not None and key.refers not in self.implied_sheets):
                fix = suggest(str(path[1]), owners) if len(self.problems) < SUGGESTIONS else ""
                row.refuse(key, f"there is no {key.header.lower()} {quote(path[1])}. {fix}")
                return None
        if len(path) > 2:
            self.places.setdefault(path[:2], row.place(sheet.keys[0]))
        return path

    def _put(self, sheet: Sheet, path: KeyPath, row: Record) -> None:
        if sheet.model:
            thing = _table_at(self.data, path)
            if sheet is ENTRIES and ENTRY in row.values:
                _set(thing, ("unit",), row.values[UNIT] if row.values[ENTRY] else None)
                self.places[*path, "unit"] = row.place(UNIT)
            self._fill(thing, path, (*sheet.columns, *row.named), row)
            if row.values.get(DEFAULT) is not None:
                thing["default"] = row.convert(DEFAULT, read_default, thing)
            return
        holder, [column] = _table_at(self.data, path[:-1]), sheet.columns
        value = row.values.get(column, holder.get(str(path[-1])))
        if value is None:
            value = row.refuse(
                column, f"{column.header} is missing. Fill it in, or delete the row."
            )
        holder[str(path[-1])] = value
        self.places[*path, ID], self.places[path] = self.places[path], row.place(column)

    def _fill(self, thing: Table, path: KeyPath, columns: tuple[Column, ...], row: Record) -> None:
        for column in columns:
            if column.end == 0:
                ends = [each for each in columns if each.path == column.path]
                if there := [end for end in ends if end in row.values]:
                    _set(thing, column.path, _range(ends, thing.get(column.path[0]), row))
                    filled = [end for end in there if row.values[end] is not None]
                    self.places[*path, *column.path] = row.place((filled or there)[0])
            elif column.end is None and column.path and column in row.values:
                value = row.values[column]
                _set(thing, column.path, _as_spelt(column, value, thing))
                self.places[*path, *column.path] = row.place(column)

    def _borrow(self, sheet: Sheet, path: KeyPath, row: Record) -> None:
        """Rows that describe one thing must agree. An empty cell defers to the others."""
        for column in [column for column in sheet.borrowed if column in row.values]:
            key = next(key for key in sheet.keys if key.refers == column.refers)
            if not isinstance(name := row.values[key], str):
                continue
            owner = (SHEETS[column.refers].steps[0], name)
            where, value = (*owner, *column.path), row.values[column]
            if (said := self.borrowed.get(where)) is None:
                self.borrowed[where], self.places[where] = value, row.place(column)
                self.places.setdefault(owner, row.place(key))
                _set(_table_at(self.data, owner), column.path, value)
            elif value not in (None, BROKEN, said) and said is not BROKEN:
                other = self.places[where].seen_from(row.place(column))
                message = f"{quote(value)} here, but {quote(said)} at {other}. Make them agree."
                row.refuse(column, f"{column.header} of {quote(name)} is {message}")

    def _read_rules(self, rows: list[Record]) -> None:
        old = self.data.pop("expect", [])
        rules: list[Table] = [{} for _ in rows]
        for number, row in enumerate(rows):
            self.places["expect", number] = row.place(None)
            self._fill(rules[number], ("expect", number), RULES.columns, row)
        for number, was in pair_rules(old, rules).items():
            rules[number] = old[was]
            self._fill(old[was], ("expect", number), RULES.columns, rows[number])
        if rules:
            self.data["expect"] = rules

    def _remove(self, sheet: Sheet, seen: set[KeyPath]) -> None:
        gone = [path for path, _ in sheet.things(self.data) if path not in seen]
        for path in gone:
            del _table_at(self.data, path[:-1])[str(path[-1])]
            if sheet.steps[0] == "missions" and len(path) > 2 and not lookup(self.data, path[:-1]):
                del _table_at(self.data, path[:-2])[str(path[-2])]  # it may now draw another way
        if gone:
            note(f"These have no row, and so are removed: {some(list(map(dotted, gone)))}.")

    def _add_factions(self) -> list[str]:
        added = []
        for section in ("armies", "lists"):
            for name, thing in tables(self.data.get(section)).items():
                faction, path = thing.get("faction"), (section, name, "faction")
                if isinstance(faction, str) and faction not in self.data.get("factions", {}):
                    self.data.setdefault("factions", {})[faction] = {}
                    self.places["factions", faction] = self.places[path]
                    added.append(faction)
        return added

    def _add_missions(self) -> list[str]:
        """One for each faction and set of flags that no mission draws yet."""
        units, missions = self.data.get("units", {}), self.data.get("missions", {})
        groups: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
        for name, fixed_list in self.data.get("lists", {}).items():
            if "faction" in fixed_list:
                counts = fixed_list.get("units", {}).items()
                total = sum(units.get(unit, {}).get("cost", 0) * count for unit, count in counts)
                groups[fixed_list["faction"], *sorted(set(fixed_list.get("flags", [])))][name] = (
                    total
                )
        drawn = [mission["lists"] for mission in missions.values() if "lists" in mission]
        had, added = set(missions), []
        for (faction, *flags), totals in groups.items():
            name = "_".join([faction, *flags])
            numbered = len(totals) > 1 and totals.keys() <= self.order.keys()
            if numbered and name in had and "lists" in missions[name]:
                missions[name]["budget"] = self._put_in_order(name, totals)
            if name in had or any(
                d.get("faction") == faction and {*flags} <= {*d.get("flags", [])} for d in drawn
            ):
                continue
            while name in missions:
                name += "_"
            low, high = min(totals.values()), max(totals.values())
            missions[name] = {
                "budget": [[0, low], [100, high]] if low < high else low,
                "lists": {"faction": faction, **({"flags": flags} if flags else {})},
            }
            self.data["missions"] = missions
            self.places["missions", name] = self.places["lists", next(iter(totals))]
            if numbered:
                missions[name]["budget"] = self._put_in_order(name, totals)
            else:
                added.append(name)
        return added

    def _put_in_order(self, mission: str, totals: dict[str, int]) -> list[list[int]]:
        """Gives each list its window, and returns the mission's budget."""
        names = sorted(totals, key=self.order.__getitem__)
        windows, budget = spread([totals[name] for name in names])
        for name, window in zip(names, windows, strict=True):
            self.data["lists"][name]["progress"] = window
        crowded = " Neighbours share a step, where the budget picks among them."
        note(
            f"The mission {quote(mission)} has its lists in order, from {quote(names[0])} at "
            f"progress 0 to {quote(names[-1])} at 100.{crowded if len(names) > STEPS else ''}"
        )
        return budget


def _as_spelt(column: Column, value: Any, thing: Table) -> Any:
    """A gate that says what it said before keeps the file's own spelling."""
    if column.form is WEIGHTS:
        for name, option in tables(value).items():
            if "when" in option:
                option["when"] = _gates(option["when"], table(lookup(thing, (*column.path, name))))
    return _gates(value, thing) if column.form is GATES else value


def _gates(gates: Any, thing: Table) -> Any:
    if not isinstance(gates, dict):
        return gates
    old = thing.get("when", {})
    return {
        name: old[name] if name in old and meaning(old[name]) == meaning(new) else new
        for name, new in gates.items()
    }


def _range(ends: list[Column], had: Any, row: Record) -> Any:
    pair = [row.values.get(end, had and had[at]) for at, end in enumerate(ends)]
    if pair == [None, None]:
        return None
    pair = [end.default if value is None else value for end, value in zip(ends, pair, strict=True)]
    if None in pair:
        end = ends[pair.index(None)]
        return row.refuse(end, f"{end.header} is missing. Fill in both ends of the range.")
    return BROKEN if BROKEN in pair else pair


def _table_at(data: Table, path: KeyPath) -> Table:
    for key in path:
        data = data.setdefault(str(key), {})
    return data


def _set(thing: Table, path: tuple[str, ...], value: Any) -> None:
    """None drops the key, and the table that held it alone."""
    holder = _table_at(thing, path[:-1])
    if value is not None:
        holder[path[-1]] = value
    else:
        holder.pop(path[-1], None)
    if len(path) > 1 and not holder:
        del thing[path[0]]
