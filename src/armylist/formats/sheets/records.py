"""The rows under a sheet's headers: read into values, and written from a campaign."""

from collections.abc import Callable, Container, Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from ...authoring.listing import some
from ...authoring.load.documents import Place
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ...authoring.load.tables import BROKEN, Table, lookup
from ...runtime.errors import CampaignError, Problem, note, quote
from .cells import forms
from .cells.factors import read_factors, write_factors
from .cells.forms import ASIDE, COUNT, ERROR, FACTORS, GATES, PARENTS, CellError, plain, read_cell
from .cells.gates import read_gates, write_gates
from .cells.grid import Cell, letters
from .cells.inputs import KnownInputs
from .cells.options import OPTIONS
from .columns import ENTRIES, ENTRY, SHEETS, UNIT, VERSION, Column, Sheet
from .headers import SheetMatch

MAX_CELL_TEXT = 32_767  # what Excel holds in a cell
_READERS = {GATES: read_gates, FACTORS: read_factors} | {f: o.read for f, o in OPTIONS.items()}
_WRITERS = {GATES: write_gates, FACTORS: write_factors} | {f: o.write for f, o in OPTIONS.items()}


class Record:
    """`values` has each column that the sheet has: None if it is empty, BROKEN if refused."""

    def __init__(self, found: SheetMatch, number: int, problems: list[Problem]) -> None:
        self.found, self.number, self.problems = found, number, problems
        self.values: dict[Column, Any] = {}
        self.pointed = found.grid.separator == ","
        for column, at in found.columns.items():
            self.values[column] = found.grid.rows[number].get(at)
            self.convert(column, partial(read_cell, column.form), self.pointed)

    @property
    def named(self) -> list[Column]:
        """Its columns such as "Stat: hp"."""
        named = self.found.sheet.named
        return [column for column in self.values if named and column.path[:1] == named.path]

    def part(self, columns: dict[Column, int], values: dict[Column, Any]) -> "Record":
        """Another record on this row, such as one of several units that it names."""
        other = copy(self)
        other.found, other.values = replace(self.found, columns=columns), values
        return other

    def convert(self, column: Column, read: Callable[..., Any], *more: Any) -> Any:
        """Replace a filled cell's value with what `read` makes of it and of `more`."""
        if (value := self.values[column]) is not None and value is not BROKEN:
            try:
                self.values[column] = read(value, *more)
            except CellError as error:
                self.values[column] = self.refuse(column, f"{column.header} {error}")
        return self.values[column]

    def finish(self, inputs: KnownInputs, ids: Container[str]) -> None:
        """Some cells stay text until the inputs, and the `ids` that they may list, are known."""
        for column in self.values:
            if column.form in _READERS:
                self.convert(column, _READERS[column.form], inputs, self.pointed)
            elif column.form is PARENTS:
                self.convert(column, forms.read_parents, ids)

    def place(self, column: Column | None) -> Place:
        columns = self.found.columns
        at = columns[column] if column in columns else min(columns.values())
        return self.found.grid.place(self.number, at)

    def refuse(self, column: Column | None, message: str) -> Any:
        self.problems.append(self.place(column).problem(message))
        return BROKEN


def records(found: SheetMatch, problems: list[Problem]) -> Iterator[Record]:
    """Remarks, sums and repeats of the header are left out."""
    grid, header = found.grid, found.grid.rows[found.row]
    used, last = set(found.columns.values()), max(header)
    unheaded: set[int] = set()
    for number, cells in grid.rows.items():
        if number <= found.row or used.isdisjoint(cells) or (len(header) > 1 and cells == header):
            continue
        first = cells.get(min(used), "")
        if isinstance(first, str) and _is_aside(first, len(cells)):
            if not first.startswith("#"):
                note(f"{grid.label}: row {number}, {quote(first)}, is skipped as a sum.")
            continue
        if grid.separator and max(cells) > last:
            message = (
                f"{quote(plain(cells[max(cells)]))} is past the last header. Put quotes around "
                f"a cell that holds {quote(grid.separator)}, or head this column Notes."
            )
            problems.append(grid.place(number, max(cells)).problem(message))
        else:
            unheaded |= cells.keys() - header.keys()
        yield Record(found, number, problems)
    if unheaded:
        names = some([letters(at) for at in sorted(unheaded)])
        note(f"{grid.label}: these columns have no header, and are ignored: {names}.")


def _is_aside(first: str, cells: int) -> bool:
    """An id may start with #, and an error does: beside other cells it takes a space to remark."""
    if first.startswith("#"):
        return first[1:2] in ("", " ") or (cells == 1 and not ERROR.fullmatch(first))
    return bool(ASIDE.fullmatch(first))


def rows(source: SourceCampaign, sheet: Sheet) -> Iterator[tuple[KeyPath, list[Cell | None]]]:
    """Each thing's path, and its cells under the sheet's `written_columns`."""
    columns = sheet.written_columns(source.written)
    inputs = KnownInputs(source.written.get("inputs"))
    version = _lowest_format(source.written) if VERSION in sheet.columns else None
    for path, thing in sheet.things(source.written):
        values = {column: lookup(thing, column.path) for column in columns}
        values |= {c: pair[c.end] for c, pair in values.items() if pair and c.end is not None}
        values |= {VERSION: version, **dict(zip(sheet.keys, path[1::2], strict=False))}
        if sheet is ENTRIES:
            name = str(path[3])
            named = "unit" in thing or source.file.armies[str(path[1])].units[name].unit
            values |= {UNIT: thing.get("unit"), ENTRY: name} if named else {ENTRY: None}
        for column in sheet.columns:
            if column.form in _WRITERS and values[column] is not None:
                values[column] = _WRITERS[column.form](values[column], inputs)
            elif column.form is PARENTS and values[column] is not None:
                ids = source.written.get(SHEETS[column.refers].steps[0], {})
                values[column] = forms.write_parents(values[column], ids)
        cells = [
            None if values[column] is None else column.form.write(values[column])
            for column in columns
        ]
        if any(isinstance(cell, str) and len(cell) > MAX_CELL_TEXT for cell in cells):
            message = f"has a value too long for a cell's {MAX_CELL_TEXT:,} characters. Shorten it."
            raise CampaignError([source.problem(path or ("extra",), message)])
        yield path, cells


def _lowest_format(written: Table) -> int:
    """So an older armylist reads all that it can, and refuses what it would misread."""
    used = [
        2 if column.form in (COUNT, PARENTS) and isinstance(value, list) else column.since
        for sheet in SHEETS.values()
        for column in sheet.written_columns(written)
        for _, thing in sheet.things(written)
        if (value := lookup(thing, column.path)) is not None
    ]
    missions = list(written.get("missions", {}))
    one_each = all(rule.get("mission") in missions for rule in written.get("expect", []))
    return max(*used, 1 if one_each else 2)
