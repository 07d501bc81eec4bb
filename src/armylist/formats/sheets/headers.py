"""Which sheet a grid is, which row holds its headers, and what each column means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from itertools import islice

from ...authoring.listing import some
from ...runtime.errors import Problem, note, quote
from .cells.forms import plain, read_text
from .cells.grid import BadCell, Cell, CellGrid, CellRow
from .columns import (
    CAMPAIGN,
    FACTIONS,
    FORMAT,
    GROUPS,
    GUIDE,
    INPUTS,
    NAME,
    ODDS,
    RULES,
    SHEETS,
    UNITS,
    Column,
    Sheet,
)

HEADER_ROWS = 30  # the filled rows among which the header is looked for
_SHORT = {"minimum": "min", "maximum": "max", "pct": "", "percent": ""}
REMARKS = re.compile(r"(?i)#.*|notes?|comments?|remarks?")


@dataclass(frozen=True)
class SheetMatch:
    grid: CellGrid
    sheet: Sheet
    row: int
    columns: dict[Column, int]


def normal(cell: Cell) -> str:
    """A header without its case, spaces, signs and whatever is in brackets."""
    text = plain(cell)[:100].lower()
    words = re.findall(r"[^\W_]+", "" if text[:1] == "#" else re.sub(r"\(.*?\)|\[.*?\]", "", text))
    return "".join(_SHORT.get(word, word) for word in words)


def _spellings(name: str, aliases: str) -> set[str]:
    return {normal(each) for each in (name, *aliases.split(","))} - {""}


@cache
def known(sheet: Sheet) -> dict[str, Column]:
    columns = (*sheet.borrowed, *sheet.columns, *sheet.keys)
    return {word: each for each in columns for word in _spellings(each.header, each.aliases)}


def find_sheets(grids: list[CellGrid], problems: list[Problem]) -> list[SheetMatch]:
    """A grid goes by its name and, failing that, by its headers."""
    grids = [grid for grid in grids if grid.rows and _last_word(grid) != GUIDE]
    names = [named_sheet(grid) for grid in grids]
    found = []
    for grid, named in zip(grids, names, strict=True):
        fits = _fits(grid, named)
        if len(fits) == 1 and (named or fits[0].sheet not in names):
            found.append(fits[0])
            _add_named(fits[0], problems)
            _check_headers(
                fits[0], FORMAT if {INPUTS, GROUPS} & {*names, fits[0].sheet} else 1, problems
            )
        elif named or len(grids) == 1:
            problems.append(grid.place(min(grid.rows), 0).problem(_no_header(named, fits)))
        else:
            why = f"there is a {fits[0].sheet.name} sheet." if len(fits) == 1 else None
            note(f"{grid.label} is skipped: {why or _no_header(None, fits)}")
    return found


def drop_borrowed(found: list[SheetMatch]) -> None:
    present = {each.sheet.name for each in found}
    for each in found:
        for column in each.sheet.borrowed:
            if column.refers in present and each.columns.pop(column, None) is not None:
                why = f"as {column.refers} has its sheet"
                note(f"{each.grid.label}: {column.header} is ignored, {why}.")


def sure_sheet(grid: CellGrid) -> SheetMatch | None:
    """The sheet that a grid is by its name, or by a header such as Army. Id could head any."""
    named = named_sheet(grid)
    fits = _fits(grid, named)
    if len(fits) != 1:
        return SheetMatch(grid, named, min(grid.rows), {}) if named else None
    [found] = fits
    words = [normal(cell) for cell in grid.rows[found.row].values()]
    spelt = all(
        any(w.startswith(normal(key.header)) for w in words) for key in found.sheet.keys[:1]
    )
    of_units = found.sheet is FACTIONS and any(
        word in known(UNITS) for word in set(words) - set(known(FACTIONS))
    )
    return found if named or (spelt and not of_units) else None


def units_match(grid: CellGrid, row: int, problems: list[Problem]) -> SheetMatch:
    """For a table known to be of units. Unless it has our Unit header, few are misspellings."""
    words = [(normal(cell), at) for at, cell in grid.rows[row].items()]
    columns = {known(UNITS)[word]: at for word, at in words[::-1] if word in known(UNITS)}
    found = SheetMatch(grid, UNITS, row, columns)
    _add_named(found, problems)
    _check_headers(found, 1, problems, 0.75 if "unit" in dict(words) else 0.9)
    return found


def _last_word(grid: CellGrid) -> str:
    """Google Sheets and LibreOffice save a sheet as "Book - Units.csv" and "Book-Units.csv"."""
    return grid.name.rpartition("-")[2].strip() if grid.separator else grid.name


def named_sheet(grid: CellGrid) -> Sheet | None:
    for name in (grid.name, _last_word(grid)):
        for sheet in SHEETS.values():
            if normal(name) in _spellings(sheet.name, sheet.aliases):
                if sheet in (INPUTS, GROUPS) and not _fits(grid, sheet):
                    return None  # a common name for a designer's own sheet
                # Any table may be saved as campaign.csv.
                return None if sheet is CAMPAIGN and _fits(grid, None) else sheet
    return None


def _fits(grid: CellGrid, named: Sheet | None) -> list[SheetMatch]:
    """The readings that know the most headers. A sheet named Lists may hold List units."""
    sheets = [
        sheet
        for sheet in SHEETS.values()
        if not named or sheet is named or (sheet.keys and sheet.keys[0].refers == named.name)
    ]
    best: dict[Sheet, SheetMatch] = {}
    for number, row in islice(grid.rows.items(), HEADER_ROWS):
        words = [(normal(cell), at) for at, cell in row.items()]
        for sheet in sheets:
            columns = {known(sheet)[word]: at for word, at in words[::-1] if word in known(sheet)}
            if len(sheet.keys) == 1 and sheet.keys[0] not in columns and NAME in columns:
                columns[sheet.keys[0]] = columns.pop(NAME)
            sure = (named and sheet is not INPUTS) or any(_names(sheet, row))
            fewest = 1 if sure else 2
            most = len(best[sheet].columns) if sheet in best else fewest - 1
            if sheet is GROUPS and named is not GROUPS and (named or not _of_groups(columns)):
                continue
            if len(columns) > most and all(column in columns for column in _needed(sheet, named)):
                best[sheet] = SheetMatch(grid, sheet, number, columns)
    most = max((len(each.columns) for each in best.values()), default=0)
    fits = [each for each in best.values() if len(each.columns) == most]
    fits = [each for each in fits if each.sheet is named] or fits
    fits = [each for each in fits if each.sheet is not GROUPS] or fits
    return [each for each in fits if each.sheet.keys] or fits


def _names(sheet: Sheet, row: CellRow) -> Iterator[tuple[int, str]]:
    """Where the row has a header such as "Stat: hp", and what follows its colon."""
    for at, cell in row.items() if sheet.named else ():
        word, colon, name = plain(cell).partition(":")
        if sheet.named and word.rstrip().lower() + colon == sheet.named.header.lower():
            yield at, read_text(name.strip())


def _add_named(found: SheetMatch, problems: list[Problem]) -> None:
    grid, first = found.grid, dict[str, int]()
    for at, name in _names(found.sheet, grid.rows[found.row]):
        text = quote(plain(grid.rows[found.row][at]))
        if not name:
            message = f"{text} needs a name after its colon, such as Stat: hp."
        elif first.setdefault(name, at) != at:
            other = grid.place(found.row, first[name]).cell
            message = f"{text} is a second column of that name, after {other}. Keep one."
        else:
            found.columns[found.sheet.column_for(name)] = at
            continue
        problems.append(grid.place(found.row, at).problem(message))


def _of_groups(columns: dict[Column, int]) -> bool:
    """A table of missions may have a Group column of the designer's own."""
    return any(column.path in (("count",), ("share",), ("armies",)) for column in columns)


def _needed(sheet: Sheet, named: Sheet | None) -> tuple[Column, ...]:
    if sheet is CAMPAIGN:
        return () if named else sheet.columns[-1:]
    return sheet.columns[:1] if sheet is RULES else sheet.keys


def _no_header(named: Sheet | None, fits: list[SheetMatch]) -> str:
    if fits:
        names = " or ".join(each.sheet.name for each in fits)
        return f"its headers fit {names}. Give the sheet or file the right one of those names."
    if named:
        headers = ", ".join(column.header for column in (*named.keys, *named.columns)[:4])
        needed = " and ".join(c.header for c in _needed(named, named) or named.columns[:1])
        return f"no row of headers has {needed}. Put one above the data: {headers}, ..."
    return (
        "no row of headers is known. Put one above the data, such as Unit, Cost; "
        "or Army, Unit, Weight; or List, Faction, Flags, Unit, Cost, Count; "
        "or Input, Values, Default."
    )


def _check_headers(
    found: SheetMatch, version: int, problems: list[Problem], cutoff: float = 0.75
) -> None:
    """A designer's own header is not taken for a misspelling of one from a later `version`."""
    grid, words = found.grid, known(found.sheet)
    absent = [w for w, each in words.items() if each not in found.columns and each.since <= version]
    absent = [w for w in absent if words[w].path != ("cost",) or "cost" in w]  # not "hitpoints"
    quiet, ignored = {normal(header) for header in ODDS}, []
    used = {*found.columns.values(), *dict(_names(found.sheet, grid.rows[found.row]))}
    for at, cell in grid.rows[found.row].items():
        word, text = normal(cell), quote(plain(cell))
        if at in used or word in quiet or REMARKS.fullmatch(plain(cell)):
            continue
        fix = "To have it ignored, start its header with #."
        if isinstance(cell, BadCell):
            message = f"this header {cell.message}"
        elif word in words:
            first = found.columns.get(words[word], found.columns[next(iter(found.columns))])
            other = grid.place(found.row, first).cell
            message = f"{text} is a second {words[word].header} column, after {other}. {fix}"
        elif ends := [c.header for c in found.sheet.columns if _is_range(c, word)]:
            message = f"{text} is a range, and takes two columns: {' and '.join(ends)}. {fix}"
        elif near := get_close_matches(word, absent, n=1, cutoff=cutoff):
            meant = quote(words[near[0]].header)
            message = f"{text} is not a known column. Did you mean {meant}? {fix}"
        else:
            ignored.append(text)
            continue
        problems.append(grid.place(found.row, at).problem(message))
    if ignored:
        note(f"{grid.label}: these columns are ignored: {some(ignored)}.")


def _is_range(column: Column, word: str) -> bool:
    return column.end is not None and normal(column.path[0]) == word
