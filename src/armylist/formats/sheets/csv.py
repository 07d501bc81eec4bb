"""CSV files, read and written."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

from ...authoring.load.documents import read_all
from ...authoring.load.source import SourceCampaign
from ...runtime.errors import CampaignError, Problem, RequestError, quote, refusal
from ...runtime.files import read_bytes
from .cells.forms import digits, guarded, plain
from .cells.grid import MAX_CELLS, MAX_SHEET_BYTES, MAX_SHEETS, Cell, CellGrid, CellRow
from .columns import SHEETS
from .headers import known, normal
from .records import rows

SUFFIXES = (".csv", ".tsv")


class EncodingError(CampaignError):
    """A CSV file is not text in the encoding that it was read with."""


def csv_files(source: SourceCampaign) -> dict[str, bytes]:
    """Every sheet, even an empty one, so that none is left over from an earlier export."""
    files = {}
    for sheet in SHEETS.values():
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(column.header for column in sheet.written_columns(source.written))
        writer.writerows(map(_spelling, cells) for _, cells in rows(source, sheet))
        # Without the byte-order mark, Excel would not read it as UTF-8.
        files[f"{sheet.name.lower().replace(' ', '_')}.csv"] = text.getvalue().encode("utf-8-sig")
    return files


def _spelling(cell: Cell | None) -> str:
    if isinstance(cell, float):
        return digits(cell)
    return guarded(cell) if isinstance(cell, str) else plain(cell or "")


def csv_grids(source: Path, encoding: str) -> list[CellGrid]:
    """One file, or those in a folder."""
    paths = [source]
    if source.is_dir():
        paths = sorted(p for p in source.glob("[!.]*") if p.suffix.lower() in SUFFIXES)
    files = read_all(
        source,
        paths,
        lambda path: (path, read_bytes(path, MAX_SHEET_BYTES)),
        MAX_SHEETS,
        MAX_SHEET_BYTES,
    )
    texts = {path: _decoded(path, content, encoding) for path, content in files}
    return read_all(
        source, paths, lambda path: _grid(path, texts[path]), MAX_SHEETS, MAX_SHEET_BYTES
    )


def _decoded(path: Path, content: bytes, encoding: str) -> str:
    try:
        if "\0" not in (text := content.decode(encoding)):
            return text.removeprefix("\ufeff")
        line = text.count("\n", 0, text.index("\0")) + 1
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
    except (LookupError, ValueError):
        fix = "Name one such as cp1252, shift_jis, gbk or utf-16."
        raise RequestError(f"There is no text encoding {quote(encoding)}. {fix}") from None
    fix = 'Save it again as "CSV UTF-8", or import it with its encoding named.'
    raise EncodingError([Problem(str(path), line, f"is not {encoding} text. {fix}")])


def _grid(path: Path, text: str) -> CellGrid:
    if not text.strip():
        raise refusal(path, "is empty, without even its headers. Save it again, or delete it.")
    separator = max(",;\t|", key=lambda each: _fit(text, each))
    if text.count(separator) + max(map(text.count, "\r\n")) > MAX_CELLS:
        raise refusal(path, f"is over the limit of {MAX_CELLS:,} cells. Is this the right file?")
    lines = io.StringIO(text, newline="")
    found: dict[int, CellRow] = {}
    number = 0
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            if any(filled := [cell.strip() for cell in cells]):
                found[number] = {at: cell for at, cell in enumerate(filled) if cell}
    except csv.Error as error:
        message = f"this row is not valid CSV ({error}). Look for an extra or unclosed quote."
        raise refusal(path, message, number + 1) from None
    return CellGrid(str(path), path.stem, found, separator)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """The separator parts some early line into the most headers, or else parts the most lines."""
    words = {word for sheet in SHEETS.values() for word in known(sheet)}
    lines = [line[0].split(separator, 200) for line in islice(re.finditer(r"[^\r\n]+", text), 100)]
    headers = (sum(normal(cell.strip()) in words for cell in line) for line in lines)
    return max(headers, default=0), sum(len(line) > 1 for line in lines)
