"""Changing one key of a TOML text, and no other byte."""

import tomllib
from collections import defaultdict
from typing import Any, NamedTuple

from tree_sitter import Node

from ...load.merge import is_entry
from ...load.spans import Item, KeyPath, Outline, key_text, parts_of
from ...load.tables import Table
from .arrays import Element
from .layout import pair_text, section_lines, toml_text
from .lines import Lines
from .matching import origins
from .values import ValueWriter

LINE_WIDTH = 120  # a new table that is wider than this gets a header


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Splicer:
    """Works out splices against one text. It changes nothing itself."""

    def __init__(self, outline: Outline) -> None:
        self.outline, self.content = outline, outline.content
        self.lines = Lines(outline)
        self.newline = "\r\n" if b"\r\n" in self.content else "\n"
        self.at = {item.path: item for item in outline.items}

    def apply(self, splices: list[Splice]) -> str:
        pieces, done = [], 0
        for start, end, text in sorted(splices, key=_order):
            pieces += [self.content[done:start], text.replace("\n", self.newline).encode()]
            done = max(done, end)
        return b"".join([*pieces, self.content[done:]]).decode()

    def under(self, path: KeyPath) -> list[Item]:
        return [item for item in self.outline.items if item.path[: len(path)] == path]

    def value_at(self, path: KeyPath) -> Node | None:
        """The value of a `key = value` pair. An entry's shorthand is its weight too."""
        if (item := self.at.get(path)) and item.node.type == "pair":
            return parts_of(item.node)[1]
        return self.shorthand(path[:-1]) if path[-1] == "weight" else None

    def shorthand(self, path: KeyPath) -> Node | None:
        value = self.value_at(path) if is_entry(path) and path in self.at else None
        return value if value and value.type != "inline_table" else None

    def replace(self, node: Node, path: KeyPath, value: Any) -> list[Splice]:
        """Comments that the new value has no place for go to the end of its line, or above."""
        writer = ValueWriter(self.lines)
        text = writer.text(node, path, self.lines.value(node), value)
        start, end, comments = node.start_byte, writer.end(node), writer.displaced
        if text == self.lines.between(start, end):
            return []
        is_last = not self.lines.between(end, self.lines.end(end)).strip()
        if comments and is_last and "\n" not in text:
            text += f"  {comments.pop()}"
        if comments:
            while node.parent and self._before(node).strip():
                node = node.parent
            above = "".join(f"{comment}\n{self._before(node)}" for comment in comments)
            text, start = above + self.lines.between(node.start_byte, start) + text, node.start_byte
        return [Splice(start, end, text)]

    def insert(self, path: KeyPath, value: Any) -> list[Splice]:
        """Add a key that is not there, beside the nearest related keys and in their style."""
        for length in range(1, len(path)):
            if weight := self.shorthand(path[:length]):
                rest = f", {pair_text(path[length:], value)} }}"
                return [_at(weight.start_byte, "{ weight = "), _at(weight.end_byte, rest)]
        if len(path) == 2 and path[0] == "inputs" and not self.under(path[:1]):
            return [self._first_section(path, section_lines(path[:1], {str(path[1]): value}))]
        holder = next(
            (self.at[path[:n]] for n in range(len(path) - 1, 0, -1) if path[:n] in self.at), None
        )
        base, node = (holder.path, holder.node) if holder else ((), self.outline.root)
        keys = path[len(base) :]
        if node.type in ("pair", "inline_table"):
            inline = parts_of(node)[1] if node.type == "pair" else node
            if inline.type == "array":
                return [
                    self._with_elements(
                        inline, [*self._elements(inline), Element(None, toml_text(value))]
                    )
                ]
            return [self._append(inline, pair_text(keys, value))]
        pairs = [
            item
            for item in self.under(base)
            if item.node.type == "pair" and item.node.parent == node
        ]
        related = [item for item in pairs if len(keys) > 1 and item.path[len(base)] == keys[0]]
        line = pair_text(keys, value)
        is_thing = isinstance(value, dict) and len(path) == 2
        if is_thing and (len(line) > LINE_WIDTH or not (related or (holder and pairs))):
            return [self._new_section(path, section_lines(path, value))]
        if len(keys) > 1 and not related and (not holder or self.under((*base, keys[0]))):
            return [self._new_section(path, section_lines(path[:-1], {str(path[-1]): value}))]
        if related or pairs or holder:
            last = (related or pairs)[-1].node if pairs else parts_of(node)[0]
            return [self._after(self.lines.end(last.end_byte), line)]
        return [self._after(self.lines.opening_end, line)]

    def remove(self, path: KeyPath) -> list[Splice]:
        """Of several pairs in one { table }, only the first: ask again for the rest."""
        found = self.under(path)
        if found and not self.lines.is_statement(found[0].node):
            return [self._cut_from_inline(found[0].node)]
        spans: list[tuple[int, int]] = []
        for item in self._outermost(found):
            start, end = self.lines.block(item.node)
            if spans and not self.content[spans[-1][1] : start].strip():
                start = spans.pop()[0]
            spans.append((start, end))
        return [self._cut_lines(start, end, found[0].node.type != "pair") for start, end in spans]

    def reorder(self, path: KeyPath, table: Table) -> list[Splice]:
        """Put the keys at `path` in the table's order: headers among headers, pairs among pairs."""
        rank = {key: at for at, key in enumerate(table)}
        inside = [item for item in self.under(path) if len(item.path) > len(path)]
        if list(dict.fromkeys(item.path[len(path)] for item in inside)) == list(table):
            return []
        kinds: dict[tuple[Node | None, bool], list[Item]] = defaultdict(list)
        for item in self._outermost(inside):
            kinds[item.node.parent, item.node.type == "pair"].append(item)
        splices = []
        for items in kinds.values():
            names = [str(item.path[len(path)]) for item in items]
            if (firsts := list(dict.fromkeys(names))) == sorted(firsts, key=rank.__getitem__):
                continue
            moved = sorted(items, key=lambda item: rank[str(item.path[len(path)])])
            for old, new in zip(items, moved, strict=True):
                if self.lines.is_statement(old.node):
                    splices.append(Splice(*self.lines.block(old.node), self._block_text(new)))
                else:
                    splices.append(Splice(*old.node.byte_range, self.lines.of(new.node)))
        return splices

    def rearrange(self, path: KeyPath, tables: list[Table]) -> list[Splice]:
        """Give each table its [[header]], in order. One that is there keeps its old values."""
        parts: dict[str | int, list[Item]] = defaultdict(list)
        for item in self._outermost(self.under(path)):
            parts[item.path[len(path)]].append(item)
        texts = ["\n".join(map(self._block_text, items)) for items in parts.values()]
        old = [self._table_in(text, path) for text in texts]
        new = [
            "\n".join([*section_lines((*path, 0), table), ""]) if was is None else texts[was]
            for was, table in zip(origins(old, tables), tables, strict=True)
        ]
        if new == texts:
            return []
        if len(new) > len(texts):
            new[len(texts) - 1 :] = ["\n".join(new[len(texts) - 1 :])]
        splices = []
        for number, items in enumerate(parts.values()):
            spans = [self.lines.block(item.node) for item in items]
            if number < len(new):
                splices.append(Splice(*spans.pop(0), new[number]))
            for start, end in spans:
                is_spaced = self.lines.follows_blank(start) and (
                    end == len(self.content) or self.lines.is_blank(end)
                )
                splices.append(Splice(self.lines.start(start - 1) if is_spaced else start, end, ""))
        return splices

    def rename(self, path: KeyPath, name: str) -> list[Splice]:
        splices = []
        for item in self.under(path):
            later = sum(isinstance(key, str) for key in item.path[len(path) :])
            if later < len(item.keys):
                key = item.keys[-1 - later]
                splices.append(Splice(key.start_byte, key.end_byte, key_text(name)))
        return splices

    def _append(self, table: Node, text: str) -> Splice:
        if parts := parts_of(table):
            return _at(parts[-1].end_byte, f", {text}")
        return Splice(table.start_byte + 1, table.end_byte - 1, f" {text} ")

    def _elements(self, array: Node) -> list[Element]:
        return [Element(at, self.lines.of(part)) for at, part in enumerate(parts_of(array))]

    def _with_elements(self, array: Node, elements: list[Element]) -> Splice:
        writer = ValueWriter(self.lines)
        return Splice(array.start_byte, writer.end(array), writer.layout(array).text(elements))

    def _cut_from_inline(self, node: Node) -> Splice:
        assert node.parent
        siblings = parts_of(node.parent)
        place = siblings.index(node)
        if node.parent.type == "array":
            others = [each for each in self._elements(node.parent) if each.origin != place]
            return self._with_elements(node.parent, others)
        if place + 1 < len(siblings):
            return Splice(node.start_byte, siblings[place + 1].start_byte, "")
        if place:
            return Splice(siblings[place - 1].end_byte, node.end_byte, "")
        return Splice(node.parent.start_byte + 1, node.parent.end_byte - 1, "")

    def _cut_lines(self, start: int, end: int, has_header: bool) -> Splice:
        """Leaves one blank line of two, and one between the file's own comment and the next."""
        lines = self.lines
        if lines.follows_blank(start) and lines.is_blank(end):
            end = lines.end(end)
        elif lines.follows_blank(start) and has_header and end == len(self.content):
            start = lines.start(start - 1)
        joins = lines.first < start == lines.opening_end and lines.is_comment(end)
        return Splice(start, end, "\n" if joins else "")

    def _new_section(self, path: KeyPath, lines: list[str]) -> Splice:
        """After the last header that shares the most of the path, or else at the end."""
        text, end = "\n".join(["", *lines] if self.content.strip() else lines), len(self.content)
        for length in range(len(path) - 1, 0, -1):
            if headers := [i for i in self.under(path[:length]) if i.node.type.startswith("table")]:
                end = self.lines.past_comments(self.lines.block(headers[-1].node)[1])
                break
        return self._after(end, text)

    def _first_section(self, path: KeyPath, lines: list[str]) -> Splice:
        """Above the first header, and the comments and headings that go with it."""
        top = parts_of(self.outline.root)
        pairs = [node for node in top if node.type == "pair"]
        if len(pairs) == len(top):
            return self._new_section(path, lines)
        start = self.lines.opening_end
        if pairs:
            start = self.lines.past_comments(self.lines.block(pairs[-1])[1])
        above = [""] if start > self.lines.first else []
        below = [] if self.lines.is_blank(start) else [""]
        return self._after(start, "\n".join([*above, *lines, *below]))

    def _after(self, line_end: int, text: str) -> Splice:
        open_ended = line_end > self.lines.first and not self.content.endswith(b"\n", 0, line_end)
        return _at(line_end, f"\n{text}" if open_ended else f"{text}\n")

    def _before(self, node: Node) -> str:
        return self.lines.between(self.lines.start(node.start_byte), node.start_byte)

    def _block_text(self, item: Item) -> str:
        return self.lines.between(*self.lines.block(item.node)).removesuffix("\n") + "\n"

    @staticmethod
    def _outermost(items: list[Item]) -> list[Item]:
        outer: list[Item] = []
        for item in items:
            if not outer or item.node.start_byte >= outer[-1].node.end_byte:
                outer.append(item)
        return outer

    @staticmethod
    def _table_in(text: str, path: KeyPath) -> Any:
        """The table of the one [[header]] in this text."""
        value: Any = tomllib.loads(text)
        for key in path:
            value = value[key] if isinstance(key, str) else value
        return value[0]


def _at(position: int, text: str) -> Splice:
    return Splice(position, position, text)


def _order(splice: Splice) -> tuple[int, int, bool]:
    """At one place, new lines go before new headers, or they would fall into the wrong table."""
    return splice.start, splice.end, splice.text.lstrip().startswith("[")
