"""How each kind of value is spelt in a cell: written one way, and read in every clear one."""

import json
import re
from collections.abc import Callable, Container
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from ....authoring.edit.text.layout import toml_text
from ....authoring.load.documents import parse
from ....runtime.errors import CampaignError, quote
from .grid import BadCell, Cell, Percent, error_cell, shown

NONE = "(none)"
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# Rows that start so are a designer's remarks and sums, and not things.
ASIDE = re.compile(r"(?is)#.*|(grand )?totals?:?|sum:?")
ERROR = re.compile(r"#(N/A|[A-Z_/0]+[!?])|Err:\d+|###+")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What a spreadsheet would take for a formula, a date, a truth value or another number.
_CONVERTED = re.compile(
    r"(?is)[=+\-@\uff1d\uff0b\uff0d\uff20].*|true|false|(?![1-9]\d{0,10}$|0$)(?=.*\d)"
    rf"([\d\W]+([ap]m)?|[\d.]+e[+-]?\d+|[\d\W]*{_MONTH}[\d\W]*)"
)
# XlsxWriter guards text such as _x0041_, but not where two of them share an underscore.
ESCAPES_MEET = re.compile(r"(?<=_x[0-9A-Fa-f]{4})_(?=x[0-9A-Fa-f]{4}_)")
QUOTED = r'"(?:[^"\\]|\\.)*+"'
_GROUPED = re.compile(r"([1-9]\d{0,2}([ ,.'\u2019])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_Reader = Callable[[Cell, bool], float]


class CellError(Exception):
    """The message gives the cause and the fix. The caller knows the cell."""


class Form(NamedTuple):
    """`read` is also told whether the file's decimal mark is known to be a point."""

    read: Callable[[Cell, bool], Any]
    write: Callable[[Any], Cell]
    hint: str = ""
    numeric: bool = False


def read_cell(form: Form, cell: Cell, pointed: bool) -> Any:
    if isinstance(cell, BadCell):
        if form not in (INPUT_VALUE, TRUTH) or not cell.truth:
            raise CellError(cell.message)
        cell = cell.truth
    if isinstance(cell, str):
        if ERROR.fullmatch(cell):
            raise CellError(error_cell(cell).message)
        cell = cell[1:] if _is_guarded(cell) else cell
    return form.read(cell, pointed)


def guarded(text: str) -> str:
    """A CSV file has no text format, so an apostrophe stops a spreadsheet from converting it."""
    return f"'{text}" if _CONVERTED.fullmatch(text) else text


def _is_guarded(text: str) -> bool:
    return text[:1] == "'" and bool(_CONVERTED.fullmatch(text[1:]))


def plain(cell: Cell) -> str:
    if isinstance(cell, Percent):
        return f"{digits(cell.points)}%"
    if isinstance(cell, BadCell):
        return ""
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")


def digits(number: float) -> str:
    """1.125 gets a fourth decimal, so that no reader can take it for 1125."""
    text = repr(number).removesuffix(".0")
    return f"{text}0" if _TWO_WAYS.fullmatch(text.removeprefix("-")) else text


def read_text(cell: Cell, _: bool = False) -> str:
    text = plain(cell)
    if re.fullmatch(QUOTED, text):
        try:
            inner = str(json.loads(text))
            inner.encode()
        except ValueError:
            return text
        return inner if _needs_quotes(inner) else text  # "Lucky" is a nickname, quotes and all
    return text


def quoted(text: str) -> str:
    return ESCAPES_MEET.sub(r"\\u005f", json.dumps(text, ensure_ascii=False))


def _needs_quotes(text: str) -> bool:
    is_markup = text.startswith("<r>") or ESCAPES_MEET.search(text)  # which XlsxWriter mangles
    is_special = ASIDE.fullmatch(text) or ERROR.fullmatch(text) or _is_guarded(text)
    return bool(not text or text != text.strip() or is_markup or is_special) or (
        read_text(text) != text
    )


def write_text(text: str) -> str:
    return quoted(text) if _needs_quotes(text) else text


def _split(cell: Cell) -> list[str]:
    parts = re.findall(rf'(?:{QUOTED}|[^,;\n"]|".*)+', plain(cell))
    return [part.strip() for part in parts if part.strip()]


def read_item(text: str) -> str:
    try:
        item = str(json.loads(text)) if '"' in text else text
        item.encode()
    except ValueError:
        fix = "Drop them, or put the whole id in quotes."
        raise CellError(f"has misplaced quotes in {quote(text)}. {fix}") from None
    return item


def _write_item(text: str) -> str:
    odd = _needs_quotes(text) or text == NONE or re.search(r"""[,;"]|^'""", text)
    return quoted(text) if odd else text


def _read_ids(cell: Cell, _: bool) -> list[str]:
    return [] if cell == NONE else [read_item(part) for part in _split(cell)]


def read_parents(text: str, ids: Container[str]) -> str | list[str]:
    """A cell that is one of `ids` as a whole names that one, even if it holds a comma."""
    if (whole := read_text(text)) in ids or not re.search(r"[,;\n]", text):
        return whole
    return read_item(text) if re.fullmatch(QUOTED, text) else _read_ids(text, False)


def write_parents(parents: str | list[str], ids: Container[str]) -> str:
    """A last comma keeps a list from being read as one id."""
    if isinstance(parents, str):
        text = write_text(parents)
        return text if read_parents(text, ids) == parents else _write_item(parents)
    text = ", ".join(map(_write_item, parents))
    while not isinstance(read_parents(text, ids), list):
        text += ","
    return text


def _read_truth(cell: Cell, _: bool) -> bool:
    if (truth := TRUTHS.get(plain(cell).lower())) is None:
        raise CellError(f"must be yes or no, not {quote(plain(cell))}.")
    return truth


def _read_counts(cell: Cell, _: bool) -> dict[str, int]:
    counts: dict[str, int] = {}
    for part in [] if cell == "{}" else _split(cell):
        found = re.fullmatch(r"(?P<n>\d{1,9}) ?[xX\u00d7] (?P<id>.+)", part) or re.fullmatch(
            r"(?P<id>.+)(?: [xX\u00d7]|[:=]) ?(?P<n>\d{1,9})", part
        )
        name = read_item(found["id"].strip() if found else part)
        if name in counts:
            raise CellError(f"names {quote(name)} twice. Write it once, as 2 x {name}.")
        counts[name] = int(found["n"]) if found else 1
    return counts


def _write_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} x {_write_item(name)}" for name, count in counts.items()) or "{}"


def _number(cell: Cell, pointed: bool) -> float | Percent:
    value = _spelt(cell, pointed) if isinstance(cell, str) else cell
    assert not isinstance(value, BadCell)
    if not 0 <= (value.points if isinstance(value, Percent) else value) < 1e300:
        raise CellError(f"must be a number from 0 up, not {quote(plain(cell))}.")
    return value


def _spelt(cell: str, pointed: bool) -> float | Percent:
    sign = "%" if cell.endswith("%") else ""
    text = " ".join(cell.removesuffix("%").removeprefix("+").split())
    if _TWO_WAYS.fullmatch(text) and not (pointed and "." in text):
        whole, part = re.split("[.,]", text)
        raise CellError(
            f"is ambiguous: the mark in {text} may group thousands or start decimals. "
            f"Write {whole}{part}{sign} or {digits(float(f'{whole}.{part}'))}{sign}."
        )
    if not _TWO_WAYS.fullmatch(text) and (grouped := _GROUPED.fullmatch(text)):
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    if not re.fullmatch(r"-?(\d++[.,]?\d*+|[.,]\d+)([eE][+-]?\d+)?", text):
        if text.startswith("="):
            fix = "A formula kept as text has no value. Type the number."
        elif re.fullmatch(rf"(?i)(\d+|{_MONTH})([-/.:] ?(\d+|{_MONTH})){{1,2}}", text):
            fix = "It looks like a date or a range. Type the one number that it should be."
        else:
            fix = "Type the number alone, or leave the cell empty."
        raise CellError(f"must be a number, not {quote(cell)}. {fix}")
    number = float(text.replace(",", "."))
    return Percent(number) if sign else number


def _read_amount(cell: Cell, pointed: bool) -> float:
    if isinstance(value := _number(cell, pointed), Percent):
        raise CellError(
            f"is not a percentage, but holds {plain(value)}. Write {digits(value.points)} or "
            f"{digits(shown(value.points / 100))}, with no % sign or format."
        )
    return value


def _read_whole(cell: Cell, _: bool) -> int:
    if (value := _read_amount(cell, False)) % 1:
        raise CellError(f"must be a whole number, not {plain(cell)}. Round it.")
    return int(value)


def _sign_and_size(cell: Cell) -> tuple[int, Cell]:
    if isinstance(cell, str) and re.match(r"[-\u2212][\d.,]", cell):
        return -1, cell[1:]
    return (-1, -cell) if isinstance(cell, int | float) and cell < 0 else (1, cell)


def read_signed(cell: Cell, _: bool = False) -> int:
    """A whole number that may be below 0."""
    sign, size = _sign_and_size(cell)
    return sign * _read_whole(size, False)


def _read_number(cell: Cell, pointed: bool) -> float:
    sign, size = _sign_and_size(cell)
    return sign * _read_amount(size, pointed)


def _read_factor(cell: Cell, pointed: bool) -> float:
    value = _number(cell, pointed)
    return float(Decimal(repr(value.points)) / 100) if isinstance(value, Percent) else value


def _read_percent(cell: Cell, pointed: bool) -> float:
    value = _number(cell, pointed)
    if not isinstance(value, Percent) and 0 < value <= 1:
        raise CellError(
            f"is ambiguous: {plain(value)} may be a fraction or a percentage. "
            f"Write {digits(shown(value * 100))}% or {digits(value)}%."
        )
    if (points := value.points if isinstance(value, Percent) else value) > 100:
        raise CellError(f"must be at most 100%, not {digits(points)}%.")
    return points


def _read_progress(cell: Cell, pointed: bool) -> int:
    value = _number(cell, pointed)
    if (points := value.points if isinstance(value, Percent) else value) % 1 or points > 100:
        raise CellError(f"must be a whole number from 0 to 100, not {plain(cell)}.")
    return int(points)


def _curved(level: _Reader, example: str, alone: _Reader | None = None, sign: str = "") -> Form:
    """ "at" keeps a spreadsheet from taking a point for a time or a date.

    `alone` reads a number that is no part of a curve, if `level` does not. `sign` is "%" or "".
    """
    point = re.compile(r"(?i)([^a;]++)at\s++(-?\d{1,10})\s*+%?\s*+(?:[,;]|$)")

    def read(cell: Cell, pointed: bool) -> Any:
        if not isinstance(cell, str) or not re.search(r"(?i)\bat\b|[\[:;]", cell):
            return (alone or level)(cell, pointed)
        points, start = [], 0
        while found := point.match(cell, start):
            points.append([int(found[2]), level(found[1].strip(), pointed)])
            start = found.end()
        if start < len(cell):
            raise CellError(f"must be a number, or a curve such as {example}, not {quote(cell)}.")
        return points

    def write(value: Any) -> Cell:
        if not isinstance(value, list):
            return Percent(value) if sign else float(value)
        return ", ".join(f"{digits(level)}{sign} at {progress}" for progress, level in value)

    return Form(read, write, f"A curve is values at progress points: {example}.", numeric=True)


def _write_input_value(value: str | int | bool) -> Cell:
    if isinstance(value, bool):
        return str(value).lower()
    return write_text(value) if isinstance(value, str) else float(value)


def _read_extra(cell: Cell, _: bool) -> Any:
    text = plain(cell)
    try:
        data = parse(Path(), f"extra = {text if text[0] == '{' else f'{{ {text} }}'}").data
    except CampaignError:
        data = {}
    if list(data) != ["extra"]:
        raise CellError(
            f'must be keys and values, such as prefab = "tank", tier = 2, not {quote(text)}. '
            "Put remarks in a column named Notes."
        )
    return data["extra"]


def _write_extra(extra: dict[str, Any]) -> str:
    return toml_text(extra)[2:-2] or "{}"


TEXT = Form(read_text, write_text)
WORD = Form(lambda cell, _: plain(cell).lower(), str)
IDS = Form(_read_ids, lambda ids: ", ".join(map(_write_item, ids)) or NONE, "Put commas between.")
COUNTS = Form(_read_counts, _write_counts, "Such as: 1 x truck, 2 x drone.")
EXTRA = Form(_read_extra, _write_extra, 'Such as: prefab = "tank", tier = 2.')
WHOLE = Form(_read_whole, float, numeric=True)
SIGNED = Form(read_signed, float, numeric=True)
INPUT_VALUE = Form(read_text, _write_input_value)
# The text of a cell that names inputs. gates.py and factors.py go between it and the value.
GATES = Form(lambda cell, _: plain(cell), str, "Such as: difficulty: normal, hard; budget: 800+.")
FACTORS = GATES._replace(hint="Such as: hard: 1.25, easy: 0.75; players: 1 at 1, 2.5 at 4.")
# Texts too. options.py reads the first two, and `read_parents` the third.
WEIGHTS = GATES._replace(hint="Such as: gang: 20, scouts: 5 (when night) (by hard: 2).")
MAXIMUMS = GATES._replace(hint="The most of each, such as: boss: 1, tank: 3 (by hard: 2).")
PARENTS = GATES._replace(hint="Put commas between.")
TRUTH = Form(_read_truth, lambda truth: "yes" if truth else "no", "Type yes or no.")
NUMBER = Form(_read_number, float, numeric=True)  # which may be below 0
FACTOR = Form(_read_factor, float, numeric=True)
PERCENT = Form(_read_percent, Percent, numeric=True)
PROGRESS = Form(_read_progress, float, numeric=True)
WEIGHT = _curved(_read_amount, "0 at 20, 25 at 50")
FACTOR_CURVE = _curved(_read_factor, "1 at 50, 0 at 80")
COUNT = _curved(_read_amount, "1 at 0, 3 at 100", _read_whole)
PERCENT_CURVE = _curved(_read_percent, "10% at 0, 50% at 100", sign="%")
BUDGET = _curved(lambda cell, _: _read_amount(cell, False), "450 at 0, 2000 at 100")
