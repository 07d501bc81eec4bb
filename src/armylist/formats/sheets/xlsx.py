"""A workbook's cells.

calamine reads the values. But it gives 20% as 0.2, an error or an uncalculated formula as an empty
cell, and takes memory for every cell up to the last. So the XML is first scanned for those.
"""

import io
import posixpath
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from ...runtime.errors import CampaignError, refusal
from ...runtime.files import read_bytes
from .cells.grid import (
    MAX_CELLS,
    MAX_SHEET_BYTES,
    MAX_SHEETS,
    BadCell,
    Cell,
    CellGrid,
    CellRow,
    Percent,
    error_cell,
    shown,
)

MAX_UNPACKED = 50_000_000
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, LookupError, ValueError)
_DATE = BadCell(
    "holds a date or a time, which the spreadsheet may have made of what was typed. "
    "Set the cell's format to Number or Text, and type it again."
)
_TRUTH = BadCell("holds TRUE or FALSE. Type a number, or set the cell's format to Text for a word.")
_NO_VALUE = BadCell(
    "holds a formula with no stored value. "
    "Open the workbook in a spreadsheet, recalculate it and save it."
)
Marks = dict[tuple[int, int], BadCell | None]  # None marks a percent format


def workbook_grids(path: Path) -> list[CellGrid]:
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        raise refusal(path, "only .xlsx, .xls and .ods workbooks are read. Save it again as .xlsx.")
    content = read_bytes(path, MAX_SHEET_BYTES)
    try:
        marks = _XmlScan(path, ZipFile(io.BytesIO(content))).sheets()
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return [
            CellGrid(str(path), name, sheet_rows(book.get_sheet_by_name(name), marks[name]))
            for name in marks
        ]
    except OverflowError:
        cause = "a cell with a time format holds a number too large for it"
        raise refusal(path, f"{cause}. Set the cell's format to Number.") from None
    except (CalamineError, OSError, *_DAMAGE):
        cause = "is damaged, locked with a password, or not an .xlsx workbook"
        raise refusal(path, f"{cause}. Save it again as a plain .xlsx.") from None


def sheet_rows(sheet: CalamineSheet, marks: Marks) -> dict[int, CellRow]:
    rows: dict[int, CellRow] = {}
    for number, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        for at, value in enumerate(values):
            if value != "" and (cell := _cell(value, (number, at) in marks)) != "":
                rows.setdefault(number, {})[at] = cell
    for (number, at), bad in marks.items():
        if bad:
            rows.setdefault(number, {})[at] = bad
    # A cell merged downward speaks for each row that it spans.
    last, ranges = max(rows, default=0), sheet.merged_cell_ranges or []
    if sum(max(min(bottom, last) - top, 0) for (top, _), (bottom, _) in ranges) > MAX_CELLS:
        raise ValueError("merged cells overlap")
    for (top, at), (bottom, _) in ranges:
        if (merged := rows.get(top + 1, {}).get(at)) is not None:
            for number in range(top + 2, min(bottom + 1, last) + 1):
                if number in rows:
                    rows[number][at] = merged
    return dict(sorted(rows.items()))


def _cell(value: object, percent: bool) -> Cell:
    if isinstance(value, bool):
        return _TRUTH._replace(truth=str(value).lower())
    if isinstance(value, int | float):
        return Percent(shown(value * 100)) if percent else shown(value)
    return value.strip() if isinstance(value, str) else _DATE


class _XmlScan:
    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path, self.archive = path, archive
        self.cells = self.characters = 0
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise self._too_large(f"unpacks to over {MAX_UNPACKED // 10**6} MB")
        self.parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self.lengths = [
            sum(map(len, si.itertext())) for si in self._each("sharedStrings.xml", "si")
        ]
        self.percent = self._percent_styles()
        # A program that cannot work formulas out stores 0 for each, and sets this.
        asked = [each.get("fullCalcOnLoad") for each in self._each("workbook.xml", "calcPr")]
        self.no_value = {None, "", *(["0"] if {"1", "true"} & set(asked) else [])}

    def sheets(self) -> dict[str, Marks]:
        links = self._each("_rels/workbook.xml.rels", "Relationship")
        targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
        parts = {
            sheet.attrib["name"]: targets[link]
            for sheet in self._each("workbook.xml", "sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }
        if len(parts) > MAX_SHEETS:
            raise self._too_large(f"has over {MAX_SHEETS} sheets")
        return {
            name: self._marks(name, part) for name, part in parts.items() if "chart" not in part
        }

    def _each(self, part: str, tag: str) -> Iterator[Element]:
        if name := self.parts.get(posixpath.join("/xl", part)[1:].lower()):
            with self.archive.open(name) as file:
                for _, element in iterparse(file):
                    if element.tag.rpartition("}")[2] == tag:
                        yield element
                        element.clear()

    def _percent_styles(self) -> set[int]:
        codes = {"9": "0%", "10": "0.00%"}
        for formats in self._each("styles.xml", "numFmts"):
            codes |= {each.attrib["numFmtId"]: each.attrib["formatCode"] for each in formats}
        # A % that is quoted or escaped is only a label, and scales nothing.
        ids = {n for n, code in codes.items() if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code)}
        lists = self._each("styles.xml", "cellXfs")
        return {n for xfs in lists for n, xf in enumerate(xfs) if xf.get("numFmtId") in ids}

    def _marks(self, name: str, part: str) -> Marks:
        marks: Marks = {}
        number = height = width = 0
        for row in self._each(part, "row"):
            number, at = int(row.get("r", number + 1)), -1
            for cell in row:
                number, at = _position(cell.attrib["r"]) if "r" in cell.attrib else (number, at + 1)
                if not len(cell):
                    continue
                height, width = max(height, number), max(width, at + 1)
                if self.cells + height * width > MAX_CELLS:
                    raise self._too_large(f"spans over {MAX_CELLS:,} cells", name, number, at)
                if (bad := self._bad_cell(cell)) or int(cell.get("s", 0)) in self.percent:
                    marks[number, at] = bad
        self.cells += height * width
        return marks

    def _bad_cell(self, cell: Element) -> BadCell | None:
        inner = {child.tag.rpartition("}")[2]: child.text or "" for child in cell}
        kind, value = cell.get("t"), inner.get("v")
        if kind == "s" and value:
            self.characters += self.lengths[int(value)]
            if self.characters > MAX_UNPACKED:
                raise self._too_large(f"holds over {MAX_UNPACKED // 10**6} MB of text")
        if kind == "e":
            return error_cell(value)
        is_text = "is" in inner or (kind == "str" and value is not None)
        return _NO_VALUE if "f" in inner and value in self.no_value and not is_text else None

    def _too_large(self, what: str, sheet: str = "", row: int = 0, at: int = 0) -> CampaignError:
        message = f"the workbook {what}, which is the limit. Delete what the campaign does not use."
        if not sheet:
            return refusal(self.path, message)
        return CellGrid(str(self.path), sheet, {}).place(row, at).error(message)


def _position(reference: str) -> tuple[int, int]:
    letters, column = reference.rstrip("0123456789"), 0
    if not 0 < len(letters) <= 3:
        raise ValueError(reference)
    for letter in letters:
        column = column * 26 + int(letter, 36) - 9
    return int(reference[len(letters) :]), column - 1
