"""The tables on a team's own sheet: where each starts, and what its headers stand for."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice, pairwise
from unicodedata import normalize

from ....authoring.listing import some
from ....runtime.errors import CampaignError, RequestError, quote, suggest
from ..cells.forms import plain
from ..cells.grid import Cell, CellGrid, CellRow, letters
from ..columns import SHEETS, Column
from ..headers import HEADER_ROWS, REMARKS, known, normal
from ..similar_ids import folded

SKIP, PACKED, ONE_UNIT, ONE_STAT = "Skip", "Units", "Unit:", "Stat:"
LIST_WORDS, LEVEL_WORDS = "wave|round|encounter", "level|stage|map|chapter|world"
_NOUN = "(enemy|enemyunit|unit|monster|creature|mob|creep)"
_NUMBER = "(number|num|no|nr|id|index|name)?"
# By what a column holds, the usual headers for it, as `normal` spells them.
_ROLES = {
    "List": re.compile(f"(list|{LIST_WORDS}){_NUMBER}"),
    "Level": re.compile(f"({LEVEL_WORDS}){_NUMBER}"),
    "Unit": re.compile(rf"{_NOUN}(id|key|type|name)?\d*"),
    "Units": re.compile(f"enemies|{_NOUN}(s|ids|types|list)"),
    "Count": re.compile(rf"({_NOUN}|spawn)?\d*(count|quantity|qty|amount|copies|number|num)\d*"),
    "Cost": re.compile("cost|price|points|supply(cost|pointcost)?"),
    "Faction": re.compile("faction(id)?"),
    "Flags": re.compile("flags?"),
    "Id": re.compile("id|key"),
    "Name": re.compile("name|displayname|title"),
}


class MissingColumnError(CampaignError):
    """A table lacks the column `needed`. Mapping one of its `candidates` to that would serve.

    Where `needed` is "Unit:", any number of them may be mapped, each to "Unit: " and an id.
    """

    def __init__(
        self,
        table: "OwnTable",
        needed: str,
        columns: Iterable[int],
        cause: str,
        at: int | None = None,
    ) -> None:
        self.file, self.needed = table.grid.file, needed
        self.candidates = [table.name_of(column) for column in columns]
        listed = some(list(map(quote, self.candidates)), 40)
        fix = f"It could be: {listed}." if self.candidates else "Add one."
        place = table.grid.place(table.row, min(table.typed) if at is None else at)
        super().__init__([place.problem(f"{cause} {fix}")])


@dataclass(frozen=True)
class OwnTable:
    """`grid` has this table's rows alone. Its header row is as mapped, and `typed` as it was."""

    grid: CellGrid
    row: int
    typed: CellRow
    mapped: frozenset[int]
    headings: tuple[str, ...]

    @property
    def headers(self) -> CellRow:
        return self.grid.rows[self.row]

    def having(self, wanted: str) -> list[int]:
        return [at for at, cell in self.headers.items() if role(cell) == wanted]

    def name_of(self, at: int) -> str:
        """What a mapping calls the column: its header, or its cell if another has that header."""
        repeated = self._uses[_key(self.typed[at])] > 1
        return f"{letters(at)}{self.row}" if repeated else plain(self.typed[at])

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(map(_key, self.typed.values()))

    def others(self) -> list[int]:
        """The filled columns that are neither mapped nor remarks."""
        return [
            at
            for at, cell in self.typed.items()
            if at not in self.mapped and not REMARKS.fullmatch(_bare(cell)) and self.cells(at)
        ]

    def cells(self, at: int) -> list[Cell]:
        return [row[at] for n, row in self.grid.rows.items() if n > self.row and at in row]

    def is_numeric(self, at: int) -> bool:
        cells = [cell for cell in self.cells(at) if cell != "-"]
        return 2 * sum(map(is_number, cells)) > len(cells)

    def renamed(self, headers: Mapping[int, Cell]) -> "OwnTable":
        rows = self.grid.rows | {self.row: {**self.headers, **headers}}
        return replace(self, grid=replace(self.grid, rows=rows))


def role(header: Cell) -> str | None:
    if plain(header).startswith(ONE_UNIT):
        return ONE_UNIT
    word = normal(header)
    return next((name for name, words in _ROLES.items() if words.fullmatch(word)), None)


def is_number(cell: Cell) -> bool:
    return bool(re.fullmatch(r"[-+]?\.?\d[\d., ]*([eE][-+]\d+)?%?", plain(cell)))


def whole_text(cell: Cell) -> str | None:
    """In plain digits, a whole number that was saved as 3.0, as 3E+00 or in full-width digits.

    3.000 may be three thousand, and gives None.
    """
    text = normalize("NFKC", plain(cell)).replace(",", ".")
    if text.isdecimal():
        return text
    if not re.fullmatch(r"\d{1,9}\.(?!000$)0+|\d(\.\d{1,15})?[eE]\+0?\d", text):
        return None
    return None if float(text) % 1 else str(int(float(text)))


class HeaderMap:
    """From a team's headers to ours. It remembers which of them it has met."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        self.ours = {_key(theirs): _our_header(ours) for theirs, ours in columns.items()}
        self.unmet = {_key(theirs): theirs for theirs in columns}
        self.seen: set[str] = set()

    def require_all_met(self) -> None:
        for theirs in self.unmet.values():
            fix = suggest(theirs, self.seen) if self.seen else ""
            raise RequestError(f"No table has the header {quote(theirs)}. {fix}".strip())

    def tables(self, grid: CellGrid) -> list[OwnTable]:
        """It is empty if no row could be headers."""
        starts, tables = self._header_rows(grid), []
        numbers = list(grid.rows)
        index = {number: at for at, number in enumerate(numbers)}
        above = [_headings(grid, numbers, index[start]) for start in starts]
        tops = [index[start] - len(rows) for start, rows in zip(starts, above, strict=True)]
        for start, rows, end in zip(starts, above, [*tops[1:], len(numbers)], strict=False):
            part = replace(grid, rows={n: grid.rows[n] for n in numbers[index[start] : end]})
            headings = tuple(plain(*grid.rows[number].values()) for number in rows)
            tables.append(
                self._mapped(OwnTable(part, start, grid.rows[start], frozenset(), headings))
            )
        return tables

    def _mapped(self, table: OwnTable) -> OwnTable:
        """A mapped column takes the place of one that has the same meaning by its own header."""
        typed = table.typed
        names = [(at, _key(name)) for at in typed for name in (typed[at], table.name_of(at))]
        ours = {at: self.ours[name] for at, name in names if name in self.ours}
        self.seen |= set(map(plain, typed.values()))
        for _, name in names:
            self.unmet.pop(name, None)
        taken = {meaning for header in ours.values() for meaning in _meanings(header)}
        hidden = {at: "#" for at, cell in typed.items() if taken & _meanings(cell)}
        ours = {at: "#" if header == SKIP else header for at, header in ours.items()}
        return replace(table.renamed(hidden | ours), mapped=frozenset(ours))

    def _header_rows(self, grid: CellGrid) -> list[int]:
        """The early row with the most known headers, and each other row that is mostly such."""
        early = {
            number: self._known(row)
            for number, row in islice(grid.rows.items(), HEADER_ROWS)
            if len(row) > 1
        }
        if not any(early.values()):
            texts = [n for n in early if not any(map(is_number, grid.rows[n].values()))]
            early = {number: len(grid.rows[number]) for number in texts}
        if not early:
            return []
        best = max(early, key=early.__getitem__)
        return [
            number
            for number, row in grid.rows.items()
            if number == best or row == grid.rows[best] or self._starts_table(grid, number)
        ]

    def _starts_table(self, grid: CellGrid, number: int) -> bool:
        row = grid.rows[number]
        if len(row) < 2 or len(grid.rows.get(number - 1, ())) > 1:
            return False
        if any(map(is_number, row.values())) or plain(row[min(row)]).startswith("# "):
            return False
        roles = {role(self.ours.get(_key(cell), _bare(cell))) for cell in row.values()} - {None}
        return "List" in roles or (len(roles) > 1 and bool(roles & {"Unit", "Id", "Name"}))

    def _known(self, row: CellRow) -> int:
        words = {_key(cell) for cell in row.values()}
        return sum(word in self.ours or bool(_meanings(word)) for word in words)


def uncommented(table: OwnTable) -> OwnTable:
    """A # before the first header may mark the row as headers, and not the column as remarks."""
    at = min(table.headers)
    header = plain(table.headers[at])
    own, others = role(_bare(header)), {role(cell) for cell in table.headers.values()}
    if not header.startswith("#") or own in others:
        return table
    rivals = {"Unit", "Id"} if own in ("Id", "Name") and "List" not in others else set()
    if own == "Id" and header.startswith("# "):
        rivals.add("Name")
    return table if rivals & others else table.renamed({at: _bare(header)})


def _headings(grid: CellGrid, numbers: list[int], header: int) -> list[int]:
    """The rows of one cell above a header, less any that go on from the table before."""
    top = header
    while top and len(grid.rows[numbers[top - 1]]) == 1:
        top -= 1
    if not top:
        return numbers[:header]
    for at, (before, number) in enumerate(pairwise(numbers[top - 1 : header + 1]), top):
        if number > before + 1:
            return numbers[at:header]
    return numbers[max(top, header - 1) : header]


def _bare(header: Cell) -> str:
    return plain(header).lstrip("# ") or plain(header)


def _key(header: Cell) -> str:
    return folded(" ".join(_bare(header).split()))


def _meanings(header: Cell) -> set[str | Column | None]:
    word = normal(header)
    columns = {known(sheet).get(word) for sheet in SHEETS.values()}
    return {role(header), *columns} - {None, ONE_UNIT}


def _our_header(text: str) -> str:
    word, colon, name = text.partition(":")
    if (prefix := word.strip().capitalize() + colon) in (ONE_UNIT, ONE_STAT) and name.strip():
        return f"{prefix} {name.strip()}"
    headers = {normal(header): header for header in our_headers()}
    if normal(text) not in headers:
        raise RequestError(
            f"{quote(text)} is not one of armylist's columns. The usual ones are Unit, Name, Cost, "
            f'List, Count, {PACKED}, Faction, "{ONE_UNIT} ID", "{ONE_STAT} NAME" and {SKIP}.'
        )
    return headers[normal(text)]


@cache
def our_headers() -> list[str]:
    """What a header may be mapped to, besides "Unit: ID" and "Stat: NAME"."""
    ours = {each.header for sheet in SHEETS.values() for each in (*sheet.keys, *sheet.columns)}
    return sorted({*ours, PACKED, SKIP})
