"""Ids that differ only in letter case, or in how an accent is typed."""

from collections.abc import Iterator
from unicodedata import normalize

from ...authoring.load.tables import Table
from ...runtime.errors import quote
from .columns import SHEETS, Column, Sheet
from .records import Record


def folded(text: str) -> str:
    return normalize("NFC", text.lower())


def refuse_similar_ids(sheets: dict[Sheet, list[Record]], onto: Table | None) -> None:
    """Each later spelling is refused once. A campaign that already has both may keep them."""
    first: dict[tuple[str, str], tuple[str, Record, Column]] = {}
    refused = set()
    for kind, name, row, column in _ids(sheets):
        other, other_row, other_column = first.setdefault((kind, folded(name)), (name, row, column))
        had = (onto or {}).get(SHEETS[kind].steps[0], {}) if kind in SHEETS else {}
        if name == other or (kind, name) in refused or (name in had and other in had):
            continue
        refused.add((kind, name))
        same_case = normalize("NFC", name) == normalize("NFC", other)
        how = "how an accent is typed" if same_case else "letter case"
        where = other_row.place(other_column).seen_from(row.place(column))
        message = f"{quote(name)} differs from {quote(other)} at {where} only in {how}."
        row.refuse(column, f"{message} Spell them alike, or rename one.")


def _ids(sheets: dict[Sheet, list[Record]]) -> Iterator[tuple[str, str, Record, Column]]:
    for sheet in SHEETS.values():
        kinds = {
            key: key.refers or sheet.name
            for key in sheet.keys
            if key.refers or len(sheet.keys) == 1
        }
        kinds |= {
            c: "Factions" for c in (*sheet.columns, *sheet.borrowed) if c.path == ("faction",)
        }
        kinds |= {c: "Flags" for c in sheet.borrowed if c.path == ("flags",)}
        for row in sheets.get(sheet, []):
            for column, kind in kinds.items():
                value = row.values.get(column)
                for name in value if isinstance(value, list) else [value]:
                    if isinstance(name, str):
                        yield kind, name, row, column
