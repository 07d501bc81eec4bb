"""The cells of one sheet, whatever kind of file they came from."""

from dataclasses import dataclass
from typing import NamedTuple

from ....authoring.load.documents import Place

MAX_SHEET_BYTES = 16_000_000
MAX_CELLS = 2_000_000
MAX_SHEETS = 200
UTF_8 = "UTF-8"


class Percent(NamedTuple):
    """A number with a percent format or sign: 20% is Percent(20)."""

    points: float


class BadCell(NamedTuple):
    """A cell with no usable value. It is a mistake only in a column that is read."""

    message: str
    truth: str = ""  # "true" or "false", for the one column that takes a spreadsheet's own


Cell = str | float | Percent | BadCell
CellRow = dict[int, Cell]


@dataclass(frozen=True)
class CellGrid:
    """`rows` holds the filled cells alone. Rows count from 1 and columns from 0."""

    file: str
    name: str
    rows: dict[int, CellRow]
    separator: str = ""  # of a CSV file; a workbook has none

    @property
    def label(self) -> str:
        return self.file if self.separator else f"{self.file}:{self.name}"

    def place(self, row: int, column: int) -> Place:
        cell = f"{letters(column)}{row}"
        return Place(self.file, row, cell if self.separator else f"{self.name}!{cell}")


def error_cell(error: object) -> BadCell:
    return BadCell(f"holds the error {error}. Fix its formula, or type the value.")


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def shown(number: float) -> float:
    """A spreadsheet keeps 15 digits, so =50*1.1 is 55 there and must be here."""
    return float(f"{number:.15g}")
