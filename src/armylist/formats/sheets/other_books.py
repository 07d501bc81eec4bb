"""The cells of an .xls or .ods workbook. As with .xlsx, the XML of an .ods is scanned first."""

import io
import zlib
from itertools import product
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from ...runtime.errors import CampaignError, note, refusal
from ...runtime.files import read_bytes
from .cells.grid import MAX_CELLS, MAX_SHEET_BYTES, MAX_SHEETS, CellGrid, error_cell
from .xlsx import MAX_UNPACKED, Marks, sheet_rows

SUFFIXES = (".xls", ".ods")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_DAMAGE = (CalamineError, BadZipFile, zlib.error, ParseError, OSError, EOFError, RuntimeError)


def other_grids(path: Path) -> list[CellGrid]:
    content = read_bytes(path, MAX_SHEET_BYTES)
    is_ods = path.suffix.lower() == ".ods"
    grids, cells = list[CellGrid](), 0
    try:
        if content.startswith(b"PK") != is_ods:  # calamine would go by the content, unscanned
            raise BadZipFile
        marks = _ods_marks(path, ZipFile(io.BytesIO(content))) if is_ods else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name)
            bottom, right = sheet.end or (0, 0)
            cells += (bottom + 1) * (right + 1)
            if cells > MAX_CELLS or len(grids) == MAX_SHEETS:
                raise _too_large(path)
            grids.append(CellGrid(str(path), name, sheet_rows(sheet, marks.get(name, {}))))
    except (*_DAMAGE, LookupError, OverflowError, ValueError):
        cause = f"is damaged, locked with a password, or not an {path.suffix.lower()} workbook"
        raise refusal(path, f"{cause}. Save it again as .xlsx.") from None
    if not is_ods:
        note(f"{path}: in an .xls file, 20% reads as 0.2 and a formula's error as an empty cell.")
    return grids


def _ods_marks(path: Path, archive: ZipFile) -> dict[str, Marks]:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        raise _too_large(path)
    sheets, marks = dict[str, Marks](), Marks()
    cells = height = width = number = 0
    with archive.open("content.xml") as file:
        for _, element in iterparse(file):
            if element.tag == f"{_TABLE}table":
                sheets[element.get(f"{_TABLE}name", "")], marks = marks, {}
                cells, height, width, number = cells + height * width, 0, 0, 0
            elif element.tag == f"{_TABLE}table-row":
                rows, at = _repeats(element, "rows", number + 1), 0
                for cell in element:
                    columns = _repeats(cell, "columns", at)
                    kinds = {kind for key, kind in cell.items() if key.endswith("}value-type")}
                    if kinds:
                        height, width = rows[-1], max(width, columns.stop)
                    if cells + height * width > MAX_CELLS:
                        raise _too_large(path)
                    if kinds & {"error", "percentage"}:
                        text = "".join(cell.itertext()).strip()[:20]
                        bad = error_cell(text) if "error" in kinds else None
                        marks |= dict.fromkeys(product(rows, columns), bad)
                    at = columns.stop
                number = rows[-1]
                element.clear()
    return sheets


def _repeats(element: Element, what: str, start: int) -> range:
    return range(start, start + max(int(element.get(f"{_TABLE}number-{what}-repeated", 1)), 1))


def _too_large(path: Path) -> CampaignError:
    limits = f"{MAX_UNPACKED // 10**6} MB unpacked, {MAX_SHEETS} sheets or {MAX_CELLS:,} cells"
    return refusal(path, f"is over the limit of {limits}. Delete what the campaign does not use.")
