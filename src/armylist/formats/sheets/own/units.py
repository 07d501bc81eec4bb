"""A team's table of units, as the records of Units."""

import re

from ....runtime.errors import Problem, quote
from ..cells.forms import plain
from ..columns import UNIT
from ..headers import normal, units_match
from ..records import Record, records
from .tables import MissingColumnError, OwnTable, role


def unit_records(table: OwnTable, problems: list[Problem]) -> list[Record]:
    key, costs = key_column(table), table.having("Cost")
    if key is None:
        others = [at for at in table.others() if at not in costs]
        texts = [at for at in others if not table.is_numeric(at)]
        raise MissingColumnError(table, UNIT.header, texts or others, "no column names the unit.")
    if len(costs) > 1:
        raise MissingColumnError(table, "Cost", costs, "more than one column is a cost.")
    cells = [plain(cell) for at in costs for cell in table.cells(at)]
    if cells and all(re.match(r"[^\d#=+.-]", cell) for cell in cells) and prices(table):
        cause = f"the costs, such as {quote(cells[0])}, are not numbers. Another column may serve."
        raise MissingColumnError(table, "Cost", prices(table), cause, costs[0])
    headers = {at: f"[{plain(table.typed[at])}]" for at in table.having("Id")}  # so, not read
    if normal(table.headers[key]) != normal(UNIT.header):
        headers[key] = "Id"
    return list(records(units_match(table.renamed(headers).grid, table.row, problems), problems))


def key_column(table: OwnTable) -> int | None:
    """A header such as Unit type more often heads a class than an id, so it comes last."""
    nouns = table.having("Unit")
    names, types = (
        [at for at in nouns if normal(table.headers[at]).endswith(end)] for end in ("name", "type")
    )
    ids = [at for at in nouns if at not in names + types]
    return next(iter(ids + table.having("Id") + table.having("Name") + names + types), None)


def is_about_units(table: OwnTable) -> bool:
    """By its name or a header. Id and Name alone could head a table of anything."""
    return bool(table.having("Unit")) or role(table.grid.name) in ("Unit", "Units")


def prices(table: OwnTable) -> list[int]:
    """The columns that could be the cost."""
    key = key_column(table)
    return [at for at in table.others() if at != key and table.is_numeric(at)]


def no_cost(table: OwnTable) -> MissingColumnError:
    return MissingColumnError(table, "Cost", prices(table), "no column is headed Cost.")
