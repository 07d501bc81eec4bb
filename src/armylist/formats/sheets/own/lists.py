"""A team's table of lists or waves, of any shape, as the records of List units."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from ....authoring.listing import some
from ....authoring.load.tables import BROKEN
from ....runtime.errors import Problem, note, quote
from ..cells import forms
from ..cells.forms import CellError, Form, plain
from ..cells.grid import Cell
from ..columns import LIST_UNITS, UNIT, UNITS, Column
from ..headers import REMARKS, SheetMatch, named_sheet, normal
from ..records import Record, records
from ..similar_ids import folded
from .packed import unpacked
from .tables import (
    LEVEL_WORDS,
    LIST_WORDS,
    ONE_UNIT,
    MissingColumnError,
    OwnTable,
    is_number,
    role,
    whole_text,
)
from .units import key_column

LIST, [COUNT] = LIST_UNITS.keys[0], LIST_UNITS.columns
FACTION, FLAGS, COST = LIST_UNITS.borrowed
_HOW_MANY = re.compile(
    r"(?:(?i:number|num|count)[ _]?(?i:of)[ _]?|(?i:num)[ _]|(?i:num)(?=[A-Z]))(.+)"
    r"|(.+?)(?:[ _](?i:count)|Count)"
)
_AMOUNT = Form(lambda cell, _: 0 if cell == "-" else forms.WHOLE.read(cell, False), float)


@dataclass(frozen=True)
class UnitCells:
    """Where a row names units. `unit` is a column, or the id that a `count` column is for."""

    unit: int | str
    count: int | None


def holds_lists(table: OwnTable) -> bool:
    """A table with prices and no counts is one of units, whatever else it has."""
    if set(table.having("List")) & table.mapped or table.having(ONE_UNIT):
        return True
    lists, counted = table.having("List"), table.having("Unit") and table.having("Count")
    if table.having("Cost"):
        return bool(lists and (counted or _packed(table) or key_column(table) is None))
    if named_sheet(table.grid) is UNITS:
        return bool(lists and counted)
    levels = table.having("Level") and key_column(table) is None
    return bool(lists or counted or levels or _packed(table))


class ListReader:
    """`units` has the name of each known unit by its id, and is empty if no table gives them."""

    def __init__(self, table: OwnTable, units: Mapping[str, Any], problems: list[Problem]) -> None:
        self.table, self.units, self.problems = table, units, problems
        self.slots = self._named_slots() or self._counted_slots()
        self.keys = self._key_columns()
        if not self.slots:
            raise self._no_units()
        self.numbers: dict[str, tuple[int, ...] | None] = {}

    def records(self) -> list[Record]:
        """One for each unit of each list. `numbers` then has what orders each list, if any does."""
        table = self.table
        keys = {self._key_column(at): at for at in self.keys}
        shared = {c: at for c in LIST_UNITS.borrowed for at in table.having(c.header)[:1]}
        if len(self.slots) > 1 or self.slots[0].count is None or not table.having("Unit"):
            shared.pop(COST, None)  # it is the price of the row, and not of one unit
        cells = {at: self._column(at, _AMOUNT) for s in self.slots if (at := s.count) is not None}
        for slot in self.slots:
            if isinstance(slot.unit, int):
                form = Form(self._unpack, str) if slot.count is None else forms.TEXT
                cells[slot.unit] = self._column(slot.unit, form)
        columns = keys | shared | {column: at for at, column in cells.items()}
        self._note_columns(set(columns.values()))
        found, made = SheetMatch(table.grid, LIST_UNITS, table.row, columns), []
        for name, row in self._named_rows(found, list(keys)):
            for unit, count, slot in self._units(row, cells):
                at = slot.unit if isinstance(slot.unit, int) else slot.count or 0
                places = {UNIT: at, COUNT: at if slot.count is None else slot.count}
                places |= shared | {LIST: self.keys[-1] if self.keys else at}
                values = {c: row.values[c] for c in shared} | {LIST: name, UNIT: unit, COUNT: count}
                made.append(row.part(places, values))
        self._place_unnumbered()
        if not self.numbers:
            note(f"{table.grid.label}: the table at row {table.row} has headers, but no rows.")
        filled = {row.values[LIST] for row in made}
        if empty := [name for name in self.numbers if name not in filled]:
            note(f"{table.grid.label}: these lists have no units, and are skipped: {some(empty)}.")
        return self._added_up(made)

    def _named_slots(self) -> list[UnitCells]:
        table = self.table
        counts = table.having("Count")
        names = [at for at in table.having("Unit") if counts or not self._counts_a_unit(at)]
        packed = _packed(table)
        if set(packed) & table.mapped or (packed and not names and not counts):
            return [UnitCells(at, None) for at in packed]
        if (
            packed
            and not names
            and any(re.search("[|;,]", plain(c)) for c in table.cells(packed[0]))
        ):
            return [UnitCells(at, None) for at in packed]
        counts = counts or [at for at in table.having("Units") if at not in packed]
        names = names or packed
        numbered = len({self._digits(at) for at in names}) == len(names)
        if not (numbered or len(names) == len(counts) or set(names) <= table.mapped):
            cause = "more than one column could name the unit."
            raise MissingColumnError(table, UNIT.header, names, cause)
        if names and counts and len(names) != len(counts):
            cause = "the columns of units and of counts do not pair up, so a Count is not known."
            raise MissingColumnError(table, COUNT.header, counts, cause)
        return [UnitCells(at, counts[n] if counts else None) for n, at in enumerate(names)]

    def _counts_a_unit(self, at: int) -> bool:
        """A unit may be called Creep or Monster, and have a column of its own."""
        table = self.table
        if at in table.mapped or re.search("id|type|key|name", normal(table.headers[at])):
            return False
        if all(cell == "-" for cell in table.cells(at)):
            return folded(plain(table.headers[at])) in map(folded, self.units)
        return table.is_numeric(at) and plain(table.cells(at)[0]) not in self.units

    def _counted_slots(self) -> list[UnitCells]:
        """A column for each unit, headed by its id or its name, or as "Number of rats"."""
        ids = {folded(name): unit for unit, name in self.units.items() if isinstance(name, str)}
        ids |= {folded(unit): unit for unit in self.units}
        ids = {f"{word}s": unit for word, unit in ids.items()} | ids
        slots, marked = [], self.table.having(ONE_UNIT)
        for at, cell in self.table.headers.items():
            header = plain(cell)
            counted = _HOW_MANY.fullmatch(header[:200])
            word = (counted[1] or counted[2]) if counted else header
            if at in marked:
                slots.append(UnitCells(header.removeprefix(ONE_UNIT).strip(), at))
            elif header in self.units:
                slots.append(UnitCells(header, at))
            elif unit := ids.get(folded(header)) or ids.get(folded(word)):
                slots.append(UnitCells(unit, at))
            elif counted and not (self.units or marked or role(word)) and self._may_count(at):
                slots.append(UnitCells(word, at))
        return slots

    def _key_columns(self) -> list[int]:
        """Where waves start again in each level, the level is a part of a list's id."""
        table = self.table
        lists, levels = table.having("List"), table.having("Level")
        if set(lists) & table.mapped:
            return lists
        if lists:
            runs = [key for key, _ in groupby(map(_list_id, table.cells(lists[0])))]
            again = len(set(runs)) < len(runs)
            return [*(at for at in levels if again or not table.is_numeric(at)), lists[0]]
        if keys := levels or table.having("Id") or table.having("Name"):
            return keys[:1]
        if table.headings and self.slots:
            return []
        used = {at for slot in self.slots for at in (slot.unit, slot.count)}
        others = [at for at in table.others() if at not in used]
        raise MissingColumnError(
            table, LIST.header, others, "no column says which list a row is in."
        )

    def _no_units(self) -> MissingColumnError:
        others = [at for at in self.table.others() if at not in self.keys]
        counts = [at for at in others if self._may_count(at)]
        texts = [at for at in others if not self.table.is_numeric(at)]
        if len(counts) > len(texts) and not self.table.having("Count"):
            cause = "no header is a known unit, so the columns that count units must be named."
            return MissingColumnError(self.table, ONE_UNIT, counts, cause)
        return MissingColumnError(self.table, UNIT.header, others, "no column names the units.")

    def _may_count(self, at: int) -> bool:
        whole = all(whole_text(cell) or cell == "-" for cell in self.table.cells(at))
        return whole and not forms.ASIDE.fullmatch(plain(self.table.headers[at]))

    def _digits(self, at: int) -> str:
        return re.sub(r"\D", "", normal(self.table.headers[at]))

    def _column(self, at: int, form: Form) -> Column:
        return Column(plain(self.table.typed[at]), (), form)

    def _key_column(self, at: int) -> Column:
        """Beside a wave 3.1, a wave 3.0 keeps its name."""
        if any(is_number(cell) and not whole_text(cell) for cell in self.table.cells(at)):
            return replace(LIST)
        return replace(LIST, form=Form(lambda cell, _: _list_id(cell), str))

    def _unpack(self, cell: Any, _: bool) -> list[tuple[str, int]]:
        if not isinstance(cell, str) and not plain(cell).isdecimal():
            raise CellError(f"must name units, not {plain(cell)}. Set the cell's format to Text.")
        return [] if cell == "-" else unpacked(plain(cell), self.units)

    def _note_columns(self, used: set[int]) -> None:
        table, label = self.table, self.table.grid.label
        skipped = [
            quote(plain(table.typed[at]))
            for at, cell in table.headers.items()
            if at not in used and not REMARKS.fullmatch(plain(cell))
        ]
        if skipped:
            note(f"{label}: these columns are skipped: {some(skipped, 20)}.")
        if table.having("Unit") and all(slot.count is None for slot in self.slots):
            note(f"{label}: there is no Count column, so a unit named alone counts once.")

    def _named_rows(self, found: SheetMatch, keys: list[Column]) -> Iterator[tuple[str, Record]]:
        parts: list[Any] = [None] * len(keys) if keys else [_list_id(self.table.headings[-1])]
        firsts: dict[tuple[int, str], int] = {}
        counts_up = not set(self.keys) & set(self.table.having("Id"))  # an id implies no order
        rows = list(records(found, self.problems))
        if keys and any(row.values[keys[-1]] is None for row in rows[1:]):
            note(f"{found.grid.label}: a row that names no list is in the list above it.")
        for row in rows:
            parts = [row.values[key] or parts[n] for n, key in enumerate(keys)] or parts
            if None in parts:
                row.refuse(keys[parts.index(None)], "List is empty. Fill it in.")
            elif BROKEN not in parts:
                name = "_".join(parts)
                order = [
                    _number(part) or (firsts.setdefault((n, part), len(firsts)),)
                    for n, part in enumerate(parts)
                ]
                self.numbers[name] = sum(order, ()) if counts_up and _number(parts[-1]) else None
                yield name, row

    def _place_unnumbered(self) -> None:
        """Among numbered lists, one such as "Boss" comes after the list above it."""
        if 2 * sum(map(bool, self.numbers.values())) > len(self.numbers):
            above: tuple[int, ...] = (-1,)
            for at, (name, number) in enumerate(self.numbers.items()):
                self.numbers[name], above = number or (*above, at), number or above

    def _units(self, row: Record, cells: dict[int, Column]) -> Iterator[tuple[Any, Any, UnitCells]]:
        for slot in self.slots:
            unit = slot.unit if isinstance(slot.unit, str) else row.values[cells[slot.unit]]
            if slot.count is None:
                pairs = unit if isinstance(unit, list) else []
                yield from ((name, count, slot) for name, count in pairs if count)
                continue
            count = row.values[cells[slot.count]]
            if count is None and (isinstance(slot.unit, str) or unit in (None, "-")):
                continue
            if count != 0:
                yield unit, count, slot

    def _added_up(self, rows: list[Record]) -> list[Record]:
        first: dict[tuple[Any, ...], Record] = {}
        kept, again = [], []
        for row in rows:
            same = (
                row.values[LIST],
                row.values[UNIT],
                *(repr(row.values.get(c)) for c in LIST_UNITS.borrowed),
            )
            into = first.setdefault(same, row)
            if into is row or not all(isinstance(r.values[COUNT], int) for r in (into, row)):
                kept.append(row)
            else:
                into.values[COUNT] += row.values[COUNT]
                again += [str(row.number)] * (row.number != into.number)
        if again:
            note(
                f"{self.table.grid.label}: these rows name a unit again in the same list, and add "
                f"to its count: {some(list(dict.fromkeys(again)))}."
            )
        return kept


def _packed(table: OwnTable) -> list[int]:
    """Plain numbers under a header such as Enemies say how many, and not which."""
    return [at for at in table.having("Units") if at in table.mapped or not table.is_numeric(at)]


def _list_id(cell: Cell) -> str:
    return whole_text(cell) or forms.read_text(cell)


def _number(name: str) -> tuple[int, ...]:
    """Of "3", "Wave 3" or "1-3"."""
    found = re.fullmatch(
        rf"(?i)(?:w|{LIST_WORDS}|{LEVEL_WORDS})?[ _#-]*(\d{{1,9}}(?:[-_.]\d{{1,9}})*)", name
    )
    return tuple(map(int, re.findall(r"\d+", found[1]))) if found else ()
