"""An array's text, line by line, so that each element can move or go with its own comments."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple


class Element(NamedTuple):
    origin: int | None  # its place in the old array
    text: str
    comments: tuple[str, ...] = ()  # those from inside it that have no place there any more


@dataclass
class _Row:
    """The elements that share a line share its comments, which stay until the last one goes."""

    indent: str | None = None  # None on the line of the opening bracket
    apart: list[str] = field(default_factory=list)  # the lines above, up to the last blank one
    above: list[str] = field(default_factory=list)
    beside: str = ""
    size: int = 0


class ArrayLayout:
    def __init__(self, gaps: list[str], after: str | None) -> None:
        """`gaps` is the text around the elements, inside the brackets.

        `after` is the rest of the last line, if no other value or bracket stands there.
        """
        self.gaps, self.head = gaps, ""
        self.rows: list[_Row] = []
        self.row_of: list[int] = []
        for gap in gaps[:-1]:
            if "\n" in gap:
                self.rows.append(self._next_row(gap))
            elif not self.rows:
                self.rows.append(_Row())
            self.rows[-1].size += 1
            self.row_of.append(len(self.rows) - 1)
        self.end = self._next_row(gaps[-1]) if "\n" in gaps[-1] else _Row()
        self.indents = [row.indent for row in self.rows if row.indent is not None]
        self.last_comma = not self.rows and "\n" in gaps[-1]
        self.last_comma |= any("," in line.partition("#")[0] for line in gaps[-1].split("\n"))
        # In `"last"]  # text`, the comment is the element's, as on the lines above it.
        self.takes_after = after is not None and self.end.indent is None and bool(self.indents)
        if self.takes_after:
            self.rows[-1].beside = after or ""

    def text(self, elements: list[Element]) -> str:
        """The new array. With `takes_after`, it stands for the rest of its last line too."""
        if not any("\n" in gap for gap in self.gaps):
            inside = ", ".join(element.text for element in elements)
            return (
                f"[{self.gaps[0]}{inside}{self.gaps[-1]}]"
                if elements and self.rows
                else f"[{inside}]"
            )
        groups = self._lines(elements)
        kept = {number for number, _ in groups if number is not None}
        apart, unused = self._apart(kept), set(kept)
        usual = self.indents[0] if self.indents else f"{self.end.indent}  "
        lines, beside = ["["], self.head
        for at, (number, group) in enumerate(groups):
            row = self.rows[number] if number is not None and number in unused else _Row()
            indent = row.indent if row.indent is not None else usual
            above = [*apart.pop(number, []), *row.above] if number is not None else []
            above += [indent + comment for element in group for comment in element.comments]
            unused -= {number}
            if at or above or "\n" in self.gaps[0]:
                lines[-1] += beside
                lines += [*above, indent]
            else:
                lines[-1] += self.gaps[0]
            comma = "," if self.last_comma or at + 1 < len(groups) else ""
            lines[-1] += ", ".join(element.text for element in group) + comma
            beside = row.beside
        below = [*apart[None], *self.end.above]
        is_bare = not beside and not "".join(below).strip()
        if is_bare and not groups:
            return "[]"
        if self.end.indent is None and not below and (self.takes_after or not beside):
            return "\n".join(lines) + f"{self.gaps[-1].replace(',', '')}]{beside}"
        lines[-1] += beside
        return "\n".join([*lines, *below, f"{self.end.indent or ''}]"])

    def comments(self, origin: int | None) -> list[str]:
        """The comments about the whole array, and those of one element."""
        lines = [self.head]
        for number, row in enumerate(self.rows):
            is_kept = origin is not None and self.row_of[origin] == number
            lines += [*row.apart, *([*row.above, row.beside] if is_kept else [])]
        return [line.strip() for line in (*lines, *self.end.apart, *self.end.above) if line.strip()]

    def _next_row(self, gap: str) -> _Row:
        """Also gives the comment at the start of the gap to the line that it ends."""
        first, *lines, indent = map(_without_comma, gap.split("\n"))
        if self.rows:
            self.rows[-1].beside = first if "#" in first else ""
        else:
            self.head = first if "#" in first else ""
        split = max((at + 1 for at, line in enumerate(lines) if not line.strip()), default=0)
        return _Row(indent, lines[:split], lines[split:])

    def _lines(self, elements: list[Element]) -> list[tuple[int | None, list[Element]]]:
        """An added element gets a line to itself, unless it follows several with no comment."""
        lines: list[tuple[int | None, list[Element]]] = []
        for number, run in groupby(elements, self._row_number):
            last = lines[-1][0] if lines else None
            row = _Row() if last is None else self.rows[last]
            is_open = row.size > 1 and not (row.above or row.beside)
            if is_open and number in (None, last):
                lines[-1][1].extend(run)
            elif number is None:
                lines += [(None, [element]) for element in run]
            else:
                lines.append((number, list(run)))
        return lines

    def _row_number(self, element: Element) -> int | None:
        return None if element.origin is None else self.row_of[element.origin]

    def _apart(self, kept: set[int]) -> dict[int | None, list[str]]:
        """Headings and blank lines, by the next row that is kept. None is the closing bracket."""
        apart: dict[int | None, list[str]] = defaultdict(list, {None: self.end.apart})
        below: int | None = None
        for number, row in reversed(list(enumerate(self.rows))):
            below = number if number in kept else below
            if "".join(row.apart).strip() or (below is not None and not apart[below]):
                apart[below] = row.apart + apart[below]
        return apart


def _without_comma(line: str) -> str:
    space, mark, comment = line.partition("#")
    return space.replace(",", "") + mark + comment
