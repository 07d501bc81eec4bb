"""Tables that the page sends: reading them as `import` does, and their cells for a preview."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice
from os import sep
from pathlib import Path
from tempfile import TemporaryDirectory

from ..authoring.edit.writing import write_files
from ..authoring.load.documents import Place
from ..authoring.load.opening import kind_of
from ..authoring.load.source import SourceCampaign
from ..authoring.load.tables import Table
from ..formats.exchange import import_tables
from ..formats.sheets.cells.forms import plain
from ..formats.sheets.cells.grid import MAX_SHEET_BYTES, MAX_SHEETS, CellGrid, letters
from ..formats.sheets.columns import CAMPAIGN
from ..formats.sheets.csv import SUFFIXES, EncodingError
from ..formats.sheets.headers import named_sheet
from ..formats.sheets.own.tables import HeaderMap, MissingColumnError, OwnTable
from ..formats.sheets.reading import read_grids
from ..runtime.errors import (
    ArmylistError,
    CampaignError,
    Problem,
    RequestError,
    collected_notes,
    quote,
)
from .bodies import PROBLEMS_SHOWN, Json, TablesRequest, Upload

ROWS_SHOWN = 6  # under each row of headers, besides those with a problem
TABLES_SHOWN = 20
COLUMNS_SHOWN = 100
TEXT_SHOWN = 100
NAME_BYTES = 200


@dataclass
class TablesRead:
    """`source` is None if there are problems. A problem in no file has the file ""."""

    source: SourceCampaign | None = None
    sheets: list[Json] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    missing: Json | None = None
    wrong_encoding: bool = False


def read_uploads(body: TablesRequest, onto: Table | None) -> TablesRead:
    """The files are in a temporary folder meanwhile, which no message names."""
    with TemporaryDirectory(prefix="armylist-") as folder:
        files = _files(Path(folder), body.files)
        write_files(files, overwrite=False)
        with collected_notes() as notes:
            reading = _read(list(files), body, onto)

    def bare(text: str) -> str:
        return text.replace(folder + sep, "").replace(folder, "The CSV files")

    reading.notes = list(map(bare, notes))
    reading.problems = [
        each._replace(file=bare(each.file), message=bare(each.message)) for each in reading.problems
    ]
    return reading


def _files(folder: Path, uploads: Sequence[Upload]) -> dict[Path, bytes]:
    """A name from the page never leads out of the folder, on any system."""
    if sum(len(each.content) for each in uploads) > MAX_SHEET_BYTES:
        raise RequestError(f"The files are over the limit of {MAX_SHEET_BYTES // 10**6} MB in all.")
    if not 0 < len(uploads) <= MAX_SHEETS:
        raise RequestError(f"Choose from 1 to {MAX_SHEETS} files, not {len(uploads):,}.")
    files: dict[Path, bytes] = {}
    for each in uploads:
        path = folder / re.sub(r'^\.|[/\\:*?"<>|]', "_", each.name)
        if len(each.name.encode()) > NAME_BYTES:
            raise RequestError(f"The name {quote(each.name)} is too long. Rename the file.")
        if re.search(r"[\x00-\x1f\x7f-\x9f]", each.name):
            raise RequestError(
                f"The name {quote(each.name)} has a control character. Rename the file."
            )
        if not each.name or kind_of(path) != "sheets":
            raise RequestError(
                f"{quote(each.name)} cannot be imported. Give workbooks (.xlsx, .xls, .ods) or CSV."
            )
        if path.name.casefold() in (other.name.casefold() for other in files):
            raise RequestError(f"Two files are named {quote(path.name)}. Rename one.")
        files[path] = each.content
    return files


def _read(paths: list[Path], body: TablesRequest, onto: Table | None) -> TablesRead:
    reading, headers, grids = TablesRead(), HeaderMap(body.columns), list[CellGrid]()
    for path in paths:
        with suppress(ArmylistError):  # the import says what is wrong with it
            grids += [grid for grid in read_grids(path, body.encoding) if grid.rows]
    tables = [headers.tables(grid) for grid in grids]
    gone = set(headers.unmet.values())  # with a file that was taken away
    columns = {theirs: ours for theirs, ours in body.columns.items() if theirs not in gone}
    if any(grid.separator and named_sheet(grid) is CAMPAIGN for grid in grids):
        # An export's CSV files are read together.
        paths = [paths[0].parent, *(p for p in paths if p.suffix.lower() not in SUFFIXES)]
    try:
        reading.source = import_tables(paths, columns, body.encoding, onto)
    except ArmylistError as error:
        reading.problems = problems_of(error)
        reading.wrong_encoding = isinstance(error, EncodingError)
        if isinstance(error, MissingColumnError) and error.candidates:
            reading.missing = {"needed": error.needed, "candidates": error.candidates}
    shown = reading.problems[:PROBLEMS_SHOWN]
    reading.sheets = [_sheet(*each, shown) for each in zip(grids, tables, strict=True)]
    return reading


def problems_of(error: ArmylistError) -> list[Problem]:
    return error.problems if isinstance(error, CampaignError) else [Problem("", None, str(error))]


def _sheet(grid: CellGrid, tables: list[OwnTable], problems: list[Problem]) -> Json:
    """The first rows of each table, and every row with a problem."""
    faults: dict[tuple[int, int], list[str]] = {}
    for problem in problems:
        if at := _cell_of(grid, problem):
            faults.setdefault(at, []).append(
                problem.message.replace(f"{Path(grid.file).parent}{sep}", "")
            )
    headers = {table.row: table for table in tables[:TABLES_SHOWN]}
    parts = [grid, *(table.grid for table in headers.values())]
    rows = {n for part in parts for n in islice(part.rows, ROWS_SHOWN + 1)}
    rows |= {row for row, _ in faults}
    filled = sorted({at for n in rows for at in grid.rows.get(n, {})})
    columns = sorted({*filled[:COLUMNS_SHOWN], *(at for _, at in faults)})

    def cell(number: int, at: int) -> Json:
        table = headers.get(number)
        return {
            "text": plain(grid.rows.get(number, {}).get(at, ""))[:TEXT_SHOWN],
            "header": table.name_of(at) if table and at in table.typed else None,
            "problems": faults.get((number, at), []),
        }

    return {
        "file": Path(grid.file).name,
        "name": None if grid.separator else grid.name,
        "rows_left": len(grid.rows.keys() - rows),
        "columns_left": len({*filled} - {*columns}),
        "columns": list(map(letters, columns)),
        "rows": [{"number": n, "cells": [cell(n, at) for at in columns]} for n in sorted(rows)],
    }


def _cell_of(grid: CellGrid, problem: Problem) -> tuple[int, int] | None:
    found = re.search(r"([A-Z]+)(\d+)$", problem.cell or "")
    if not found:
        return None
    at = int(found[2]), reduce(lambda total, c: 26 * total + ord(c) - 64, found[1], 0) - 1
    return at if grid.place(*at) == Place(problem.file, at[0], problem.cell) else None
