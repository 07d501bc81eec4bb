"""Several units in one cell, as teams write them: "slime:6", "8 x slime; 3 x bat", "7|7|8"."""

import re
from collections.abc import Container

from ....runtime.errors import quote
from ..cells.forms import CellError

_N, _ID = r"(?P<n>\d{1,9})", r"(?P<id>[^:=*\u00d7]+?)"
_PARTS = [
    re.compile(pattern)
    for pattern in (
        rf"{_ID} ?[:=] ?[xX]?{_N}",
        rf"{_ID} ?\([xX]?{_N}\)",
        rf"{_N} ?(?:[*\u00d7] ?|[xX] ){_ID}",
        rf"{_ID}(?: ?[*\u00d7]| [xX]) ?{_N}",
        rf"{_N}(?: |[xX](?=\D)){_ID}",
    )
]
_TWO_NUMBERS = re.compile(r"\d+ ?[*xX\u00d7 ] ?\d+")
_MAY_COUNT = re.compile(r"\d+[xX]? \S+|\S+ [xX]?\d+")
_LONGEST = 500


def unpacked(text: str, ids: Container[str]) -> list[tuple[str, int]]:
    """Each unit with its count. Text that is one of `ids` as a whole is never taken apart."""
    if text in ids:
        return [(text, 1)]
    if text[:1] + text[-1:] in ("[]", "{}"):
        text = re.sub("[\"']", "", text[1:-1])
    parts = [" ".join(part.split()) for part in re.split(r"[|;,\n]| \+ ", text)]
    units = [_unit(word, ids) for part in parts if part for word in _words(part, ids)]
    numbers = [name for name, _ in units if name.isdecimal()]
    if len(numbers) < len(units) and (stray := [name for name in numbers if name not in ids]):
        raise CellError(f"has the number {stray[0]} with no unit. Write each as slime:6.")
    return units


def _words(part: str, ids: Container[str]) -> list[str]:
    """Spaces part units too, where each word is clearly one."""
    words = part.split()
    clear = all(word in ids or re.fullmatch(r"[^:=*]+[:=*]\d+", word) for word in words)
    if not clear or part in ids:
        return [part]
    if _MAY_COUNT.fullmatch(part) and not _TWO_NUMBERS.fullmatch(part):
        raise CellError(
            f"is ambiguous: {quote(part)} may be two units, or one with its count. "
            "Write unit:count, with a comma between units."
        )
    return words


def _unit(part: str, ids: Container[str]) -> tuple[str, int]:
    if part in ids:
        return part, 1
    if _TWO_NUMBERS.fullmatch(part):
        raise CellError(
            f"is ambiguous: either number in {quote(part)} may be the unit. Write unit:count."
        )
    for pattern in _PARTS if len(part) < _LONGEST else ():
        if found := pattern.fullmatch(part):
            return found["id"], int(found["n"])
    name, _, count = part.rpartition(" ")
    if name in ids and re.fullmatch(_N, count):
        return name, int(count)
    if re.search(r"[:=*\u00d7\[\]{}]", part):
        raise CellError(
            f"must be units with whole counts, such as slime:6; bat:3, not {quote(part)}."
        )
    return part, 1
