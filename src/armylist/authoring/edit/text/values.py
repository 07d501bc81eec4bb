"""The text of a changed value, which keeps what it can of the old text and its comments."""

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from ...load.merge import is_entry
from ...load.spans import KeyPath, parts_of
from ...load.tables import Table
from .arrays import ArrayLayout, Element
from .layout import pair_text, toml_text
from .lines import Lines
from .matching import origins


class ValueWriter:
    """For one value. `displaced` gathers the comments that its new text has no place for."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.displaced: list[str] = []

    def text(self, node: Node, path: KeyPath, old: Any, new: Any) -> str:
        """The text for the bytes from the start of `node` to `end(node)`."""
        if is_entry(path) and isinstance(old, dict) != isinstance(new, dict):
            return self._other_form(node, path, old, new)
        if node.type == "array" and isinstance(new, list | tuple):
            return self._array(node, path, old, new)
        if node.type == "inline_table" and isinstance(new, dict):
            return self._table(node, path, old, new)
        if node.type == "array":
            values = [each[-1] if isinstance(each, list) and each else each for each in old]
            kept = values.index(new) if new in values else None
            self.displaced += self.layout(node).comments(kept)
        return self.lines.of(node) if toml_text(old) == toml_text(new) else toml_text(new)

    def end(self, node: Node) -> int:
        takes_after = node.type == "array" and self.layout(node).takes_after
        return node.end_byte + (len((self._after(node) or "").encode()) if takes_after else 0)

    def layout(self, array: Node) -> ArrayLayout:
        return ArrayLayout(self._gaps(array), self._after(array))

    def _after(self, node: Node) -> str | None:
        return self.lines.comment_after(node) if self.lines.is_statement(node.parent) else None

    def _other_form(self, node: Node, path: KeyPath, old: Any, new: Any) -> str:
        """An entry that turns from a bare weight into a table, or back."""
        weight = (*path, "weight")
        if isinstance(old, dict):
            if list(old) == ["weight"]:
                return self._table(node, path, old, {"weight": new})
            for pair in parts_of(node):
                if self.lines.keys_of(pair) == ("weight",):
                    return self.text(parts_of(pair)[1], weight, old["weight"], new)
            return toml_text(new)
        if "weight" not in new:
            return self.text(node, weight, old, new)
        text, after = self.text(node, weight, old, new["weight"]), ""
        if self.end(node) > node.end_byte or "\n" in text:
            text, after = _split_comment(text)
        pairs = (f"weight = {text}" if k == "weight" else pair_text((k,), new[k]) for k in new)
        return f"{{ {', '.join(pairs)} }}{after}"

    def _array(self, node: Node, path: KeyPath, old: list[Any], new: Any) -> str:
        parts, places = parts_of(node), list(range(len(old)))
        is_plain = len(old) == len(new) and "\n" not in self.lines.of(node)
        elements = []
        for was, value in zip(places if is_plain else origins(old, new), new, strict=True):
            if was is None:
                elements.append(Element(None, toml_text(value)))
            else:
                inner = ValueWriter(self.lines)
                text = inner.text(parts[was], (*path, was), old[was], value)
                elements.append(Element(was, text, tuple(inner.displaced)))
        if "\n" not in "".join(self._gaps(node)):
            self.displaced += [comment for element in elements for comment in element.comments]
        elif any(element.comments for element in elements):
            return self.layout(node).text(elements)
        if [element.origin for element in elements] != places:
            return self.layout(node).text(elements)
        return self._refilled(node, [element.text for element in elements])

    def _table(self, node: Node, path: KeyPath, old: Table, new: Table) -> str:
        pairs = {self.lines.keys_of(pair): pair for pair in parts_of(node)}
        dotted = {keys[:length] for keys in pairs for length in range(1, len(keys))}
        texts = {}
        for keys, value in _pairs(new, dotted):
            if pair := pairs.get(keys):
                was, written = old, parts_of(pair)[1]
                for key in keys:
                    was = was[str(key)]
                text = self.text(written, (*path, *keys), was, value)
                texts[keys] = self.lines.between(pair.start_byte, written.start_byte) + text
            else:
                texts[keys] = pair_text(keys, value)
        if len(texts) == len(pairs):
            return self._refilled(node, list(texts.values()))
        return f"{{ {', '.join(texts.values())} }}" if texts else "{}"

    def _gaps(self, node: Node) -> list[str]:
        parts = parts_of(node)
        starts = [node.start_byte + 1, *(part.end_byte for part in parts)]
        ends = [*(part.start_byte for part in parts), node.end_byte - 1]
        return list(map(self.lines.between, starts, ends))

    def _refilled(self, node: Node, texts: list[str]) -> str:
        """As many parts as before, between the same brackets, commas and comments."""
        inside = "".join(map(str.__add__, self._gaps(node), [*texts, ""]))
        opening = self.lines.between(node.start_byte, node.start_byte + 1)
        return opening + inside + self.lines.between(node.end_byte - 1, self.end(node))


def _pairs(table: Table, dotted: set[KeyPath], path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    for key, value in table.items():
        if (*path, key) in dotted and isinstance(value, dict) and value:
            yield from _pairs(value, dotted, (*path, key))
        else:
            yield (*path, key), value


def _split_comment(weight: str) -> tuple[str, str]:
    """A curve's text, and the comment after its closing bracket."""
    found = re.search(r"(?m)^[^#\n]*\]([ \t]*#.*)\Z", weight)
    return (weight[: found.start(1)], found[1]) if found else (weight, "")
