"""A campaign as a workbook to work in."""

import io
from datetime import datetime
from functools import cache
from typing import Any, get_args

from xlsxwriter import Workbook  # type: ignore[import-untyped]

from ...authoring.load.model import ListChoice
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ...runtime.format import Fill
from .cells import forms
from .cells.grid import Cell, Percent, letters, shown
from .columns import ENTRIES, ENTRY, GUIDE, ODDS, SHEETS, Column, Sheet
from .odds import Stages, army_odds
from .records import rows

SPARE_ROWS = 2_000  # below the last row, drop-downs go on for this many
TITLE_LENGTH = 32  # the most that Excel takes for a tip's title
_HEADER = {"bold": True, "font_color": "white", "bg_color": "#2F4858"}
_GREY = {"font_color": "#595959", "bg_color": "#EDEDED"}
_RULE = {"top": 1, "top_color": "#9AA5AD"}
_READ_ONLY = "Worked out at export, and ignored on import. Export again to bring it up to date."
_ADVICE = {
    "Use it": "armylist roll, odds and check take this file as it is.",
    "Save it back": "armylist import FILE.xlsx -o campaign.toml shows the change. --write saves.",
    "Rows": "Add, delete, sort and filter them freely. Deleting a row deletes the thing.",
    "Empty cells": "They take the default, or what is inherited. Select a header for help.",
    "Curves": "A weight, budget or count may follow progress, 0 to 100: 450 at 0, 2000 at 100.",
    "When": "Optional. In play only at these inputs: difficulty: normal, hard; budget: 800+; night",
    '"By" columns': "Optional. Factors by input: hard: 1.25, easy: 0.75; players: 1 at 1, 2.5 at 4",
    "Stats": "Optional. In Units, head a column Stat: hp. Rules can then bound a force's total.",
    "Formulas": "Their values are read. Work them out in columns or sheets of your own.",
    "Notes": "Ignored: a column headed Notes, and a column or row that starts with # and a space.",
    "Grey columns": "An entry's chance of at least one pick, and its mean picks, once its army is "
    f"chosen, with the default inputs. {_READ_ONLY}",
}


def workbook_bytes(source: SourceCampaign) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # A fixed date makes the same campaign give the same bytes.
        book.set_properties({"title": source.file.name or "", "created": datetime(2000, 1, 1)})
        writer = _Writer(book, source)
        writer.guide()
        for sheet in SHEETS.values():
            writer.sheet(sheet)
    return content.getvalue()


class _Writer:
    def __init__(self, book: Any, source: SourceCampaign) -> None:
        self.book, self.source = book, source
        self.rows = {name: list(rows(source, sheet)) for name, sheet in SHEETS.items()}
        self.style = cache(lambda **properties: book.add_format(properties))

    def guide(self) -> None:
        page = self.book.add_worksheet(GUIDE)
        page.hide_gridlines(2)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        page.set_column(0, 0, 18, self.style(bold=True, valign="top"))
        page.set_column(1, 1, 95, self.style(text_wrap=True, valign="top"))
        title = forms.TEXT.write(self.source.file.name or "An armylist campaign")
        page.write_string(0, 0, title, self.style(bold=True, font_size=16))
        for row, sheet in enumerate(SHEETS.values(), 2):
            page.write_url(row, 0, f"internal:'{sheet.name}'!A1", string=sheet.name)
            page.write_string(row, 1, sheet.about)
        for row, pair in enumerate(_ADVICE.items(), len(SHEETS) + 3):
            page.write_row(row, 0, pair)

    def sheet(self, sheet: Sheet) -> None:
        page, found = self.book.add_worksheet(sheet.name), self.rows[sheet.name]
        columns = sheet.written_columns(self.source.written)
        # The odds stand before the columns that few use, to be in sight of the weights.
        gap, width = (columns.index(ENTRY), len(ODDS)) if sheet is ENTRIES else (0, 0)
        last = len(columns) + width - 1
        # A line between armies, which follows the rows when they are sorted.
        if len(sheet.keys) > 1:
            rule = {"type": "formula", "criteria": "=$A2<>$A1", "format": self.style(**_RULE)}
            page.conditional_format(1, 0, len(found) + SPARE_ROWS, last, rule)
        for number, column in enumerate(columns):
            at, cells = number + width * (number >= gap), [row[number] for _, row in found]
            look = _look(column)
            page.set_column(at, at, _width(column.header, cells), self.style(**look))
            self._header(page, at, column.header, _help(sheet, column), look | _HEADER)
            for row, cell in enumerate(cells, 1):
                self._cell(page, row, at, cell, look)
            if source := self._choices(column):
                choice: dict[str, Any] = {
                    "validate": "list",
                    "source": source,
                    "error_type": "warning",
                }
                choice["show_error"] = column.form is not forms.PARENTS  # which may name several
                page.data_validation(1, at, len(found) + SPARE_ROWS, at, choice)
        if sheet is ENTRIES:
            self._odds(page, gap, [path for path, _ in found])
        if sheet.steps:
            page.autofilter(0, 0, len(found), last)
        page.set_row(0, 34)  # the filter buttons go under the words
        page.freeze_panes(1, len(sheet.keys))
        page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        page.set_landscape()
        page.fit_to_pages(1, 0)
        page.repeat_rows(0)

    def _header(self, page: Any, at: int, header: str, about: str, look: dict[str, Any]) -> None:
        page.write_string(0, at, header, self.style(**look, valign="top"))
        tip = {"validate": "any", "input_title": header[:TITLE_LENGTH], "input_message": about}
        page.data_validation(0, at, 0, at, tip)

    def _cell(self, page: Any, row: int, at: int, cell: Cell | None, look: dict[str, Any]) -> None:
        """A number with more digits than a spreadsheet keeps is written as text."""
        if isinstance(cell, Percent) and shown(shown(cell.points / 100) * 100) == cell.points:
            decimals = f"{cell.points:.12f}".rstrip("0").partition(".")[2]
            code = f"0.{'0' * len(decimals)}%" if decimals else "0%"
            style = self.style(**look | {"num_format": code})
            page.write_number(row, at, shown(cell.points / 100), style)
        elif isinstance(cell, float) and shown(cell) == cell:
            page.write_number(row, at, cell)
        elif cell is not None:
            page.write_string(row, at, forms.plain(cell))

    def _choices(self, column: Column) -> str | list[str]:
        if column.refers:
            return f"='{column.refers}'!$A$2:$A${len(self.rows[column.refers]) + SPARE_ROWS}"
        if column.form is forms.TRUTH:
            return ["yes", "no"]
        return list(get_args(Fill)) if column.path == ("fill",) else ""

    def _odds(self, page: Any, first: int, paths: list[KeyPath]) -> None:
        """Sheet protection would stop sorting, so a validation keeps these cells read-only."""
        odds = army_odds(self.source.campaign) if paths else {}
        figures = [_figures(odds[str(path[1])], str(path[3])) for path in paths]
        for offset, header in enumerate(ODDS):
            at, cells = first + offset, [row[offset] for row in figures]
            code = {"Chance": "0%", "Mean": "0.0"}.get(header.split()[0], "@")
            side = {"align": "left" if code == "@" else "right", "indent": 1}
            style = self.style(**_GREY, **side, num_format=code)
            page.set_column(at, at, _width(header, cells))
            self._header(page, at, header, _READ_ONLY, _HEADER | side | {"bg_color": "#6B7278"})
            for row, cell in enumerate(cells, 1):
                write = page.write_string if isinstance(cell, str) else page.write_number
                write(row, at, cell, style)
        area = f"{letters(first)}2:{letters(first + len(ODDS) - 1)}{len(paths) + SPARE_ROWS}"
        refuse = {"validate": "custom", "value": "=FALSE()", "error_message": _READ_ONLY}
        page.data_validation(area, refuse)


def _figures(stages: Stages, entry: str) -> list[Cell]:
    """A dash is for an entry that is out of the pool, so that 0% always means "rare"."""
    if not stages.entries:
        return [*[""] * (len(ODDS) - 1), stages.about]
    spreads = [(entries or {}).get(entry) for entries in stages.entries]
    chances: list[Cell] = [round(each.chance, 3) if each else "\u2013" for each in spreads]
    means: list[Cell] = [round(each.mean, 2) if each else "\u2013" for each in spreads]
    return [*chances, *means, stages.about]


def _look(column: Column) -> dict[str, Any]:
    """The Text format keeps what is typed there from turning into a date or a formula."""
    if not column.form.numeric:
        return {"num_format": "@", "align": "left", "indent": 1}
    code = "0%" if column.form in (forms.PERCENT, forms.PERCENT_CURVE) else "General"
    return {"num_format": code, "align": "right", "indent": 1}


def _width(header: str, cells: list[Any]) -> int:
    longest = max((len(forms.plain(cell)) for cell in cells if cell is not None), default=0)
    return min(max(longest + 2, len(header) + 3), 60)


def _help(sheet: Sheet, column: Column) -> str:
    about = column.help
    if not about and sheet.model:
        model = ListChoice if len(column.path) > 1 else sheet.model
        field = model.model_fields[column.path[-1]]
        default = field.default if column.end is None else column.default
        default = column.form.write(default) if isinstance(default, bool) else default
        about = (field.description or "").replace("`", "")
        about += f" Empty means {default}." if isinstance(default, int | str) else ""
    return f"{about} {column.form.hint}".strip()
