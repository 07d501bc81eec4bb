"""Teams' own tables of units and of lists, as the records of our sheets."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

from ....authoring.listing import some
from ....authoring.load.tables import Table, lookup, tables
from ....runtime.errors import Problem, note, quote
from ..cells.grid import CellGrid
from ..columns import LIST_UNITS, LISTS, NAME, UNITS, Sheet
from ..headers import named_sheet, sure_sheet
from ..records import Record
from .lists import COST, COUNT, FACTION, FLAGS, LIST, ListReader, holds_lists
from .tables import ONE_UNIT, PACKED, HeaderMap, MissingColumnError, OwnTable, uncommented
from .units import is_about_units, key_column, no_cost, prices, unit_records

MADE_FACTION = "enemy"
[UNIT_ID] = UNITS.keys
UNIT_COST = next(column for column in UNITS.columns if column.path == COST.path)


class OwnTables:
    """`sort` takes each source, and `read` then adds the records of all the tables kept."""

    def __init__(self, headers: HeaderMap, onto: Table | None, problems: list[Problem]) -> None:
        self.headers, self.onto, self.problems = headers, onto, problems
        self.tables: list[tuple[OwnTable, bool]] = []  # each with whether it may be skipped
        self.order: dict[str, tuple[int, ...]] = {}  # of the lists that are numbered

    def sort(self, grids: list[CellGrid]) -> list[CellGrid]:
        """Returns the grids to read as our sheets: all of a source that is laid out as ours."""
        grids = [grid for grid in grids if grid.rows]
        found = [self.headers.tables(grid) for grid in grids]
        grids = [
            replace(grid, rows=grid.rows | {table.row: table.headers for table in parts})
            for grid, parts in zip(grids, found, strict=True)
        ]
        if not any(found) or any(map(_is_ours, grids, found)):
            return grids
        has_units = any(named_sheet(grid) is UNITS for grid in grids)
        for grid, parts in zip(grids, found, strict=True):
            if not parts:
                note(f"{grid.label} is skipped: it has no row of headers.")
            headings = [quote(text) for table in parts for text in table.headings]
            if len(parts) > 1 and headings:
                note(f"{grid.label}: these rows are headings of tables: {some(headings)}.")
            outranked = has_units and named_sheet(grid) is not UNITS
            for table in map(uncommented, parts):
                if outranked and _is_priced(table) and not table.mapped:
                    note(f"{grid.label} is skipped: there is a Units sheet.")
                else:
                    self.tables.append((table, len(grids) > 1 and not table.mapped))
        return []

    def read(self, sheets: dict[Sheet, list[Record]]) -> None:
        priced = _has_costs(sheets) or any(_is_priced(table) for table, _ in self.tables)
        rosters, others = list[OwnTable](), list[tuple[OwnTable, bool]]()
        for table, optional in self.tables:
            if self._holds_units(table, optional, priced):
                rosters.append(table)
                sheets.setdefault(UNITS, []).extend(unit_records(table, self.problems))
            else:
                others.append((table, optional))
        units = {name: unit.get("name") for name, unit in tables(self._had("units")).items()}
        for row in sheets.get(UNITS, []):
            if isinstance(name := row.values[UNIT_ID], str):
                units[name] = row.values.get(NAME)
        self._add_lists(self._list_readers(others, units, bool(sheets)), sheets)
        if self.onto is None and not _has_costs(sheets):
            self._count_heads(rosters, sheets)

    def _had(self, *path: str) -> Any:
        return lookup(self.onto or {}, path)

    def _holds_units(self, table: OwnTable, optional: bool, priced: bool) -> bool:
        """One without costs gives way to one with them, unless there is a campaign to update."""
        if holds_lists(table) or table.having("Cost"):
            return _is_priced(table)
        if priced and self.onto is None:
            return False
        if key_column(table) is None:
            return len(self.tables) == 1 and self.onto is None
        return not optional or is_about_units(table)

    def _count_heads(self, rosters: list[OwnTable], sheets: dict[Sheet, list[Record]]) -> None:
        if not sheets.get(LIST_UNITS):
            keyed = [table for table, _ in self.tables if key_column(table) is not None]
            if rosters or (keyed and not sheets):
                raise no_cost((rosters or keyed)[0])
            return
        for row in sheets.get(UNITS) or sheets[LIST_UNITS]:
            row.values[UNIT_COST if sheets.get(UNITS) else COST] = 1
        note("No table gives costs, so every unit costs 1 and a budget is a head count.")
        for table in filter(prices, rosters):
            names = some([quote(table.name_of(at)) for at in prices(table)], 40)
            note(f"{table.grid.label}: if one of these is the cost, map it to Cost: {names}.")

    def _list_readers(
        self, others: list[tuple[OwnTable, bool]], units: dict[str, Any], any_read: bool
    ) -> list[ListReader]:
        readers, skipped = [], []
        for table, optional in others:
            if optional and not holds_lists(table):
                note(f"{table.grid.label} is skipped: it has no costs and no lists.")
                continue
            try:
                readers.append(ListReader(table, units, self.problems))
            except MissingColumnError as error:
                if not optional:
                    raise
                skipped.append(error)
        if skipped and not readers and not any_read:
            raise skipped[0]
        for [problem] in (each.problems for each in skipped):
            note(f"{problem.where}: this table is skipped: {problem.message}")
        return readers

    def _add_lists(self, readers: list[ListReader], sheets: dict[Sheet, list[Record]]) -> None:
        read = [reader.records() for reader in readers]
        names = [name for reader in readers for name in reader.numbers]
        apart = _labels([each.table for each in readers]) if len(set(names)) < len(names) else []
        if apart:
            note(f"Tables repeat each other's list ids, so each gets a flag: {some(apart)}.")
        for reader, rows, label in zip_longest(readers, read, apart):
            for row in rows:
                order, flags = reader.numbers[row.values[LIST]], row.values.get(FLAGS)
                if label:
                    row.values[LIST] = f"{label}_{row.values[LIST]}"
                    row.values[FLAGS] = [label, *(flags if isinstance(flags, list) else [])]
                if order:
                    self.order[row.values[LIST]] = order
            if LISTS not in sheets and not reader.table.having("Faction"):
                self._give_faction(rows, reader.table)
            if UNITS in sheets and [row.values.pop(COST) for row in rows if COST in row.values]:
                note(f"{reader.table.grid.label}: Cost is ignored, as Units has its sheet.")
            sheets.setdefault(LIST_UNITS, []).extend(rows)

    def _give_faction(self, rows: list[Record], table: OwnTable) -> None:
        had = [self._had("lists", row.values[LIST], "faction") for row in rows]
        for row, faction in zip(rows, had, strict=True):
            row.values[FACTION] = faction or MADE_FACTION
        if not all(had):
            label = table.grid.label
            note(f"{label} has no Faction column, so its lists are in {quote(MADE_FACTION)}.")


def _is_ours(grid: CellGrid, parts: list[OwnTable]) -> bool:
    found = sure_sheet(grid)
    if found is None or found.sheet is UNITS:
        return False
    if found.sheet is LIST_UNITS:
        whole = FACTION in found.columns and COUNT in found.columns
        return whole and not any(table.mapped for table in parts)
    if found.sheet is LISTS:
        return not any(table.having(PACKED) or table.having(ONE_UNIT) for table in parts)
    of_lists = any(table.having("List") and holds_lists(table) for table in parts)
    return bool(named_sheet(grid)) or not of_lists


def _is_priced(table: OwnTable) -> bool:
    return bool(table.having("Cost")) and not holds_lists(table)


def _has_costs(sheets: dict[Sheet, list[Record]]) -> bool:
    firsts = (row for rows in sheets.values() for row in rows)
    return any(column.path == COST.path for row in firsts for column in row.values)


def _labels(parts: list[OwnTable]) -> list[str]:
    labels = [table.headings[-1] if table.headings else table.grid.name for table in parts]
    if len(set(labels)) == len(labels):
        return labels
    return [f"{label}_{number}" for number, label in enumerate(labels, 1)]
