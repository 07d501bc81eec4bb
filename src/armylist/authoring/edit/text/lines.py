"""The lines of a TOML text, and which comments on them belong to which key or header."""

import re
import tomllib
from typing import Any

from tree_sitter import Node

from ...load.spans import KeyPath, Outline, parts_of

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*(?:[ \t]*#.*\n?)+)?")
_COMMENT = re.compile(rb"[ \t]*#[^\r\n]*")
_BLANK = re.compile(rb"[ \t]*\r?\n")


class Lines:
    """Positions count bytes. Text comes back with plain line feeds."""

    def __init__(self, outline: Outline) -> None:
        self.content, self.root = outline.content, outline.root
        self.first = 3 if self.content.startswith("\ufeff".encode()) else 0
        opening = _OPENING.match(self.content)
        self.opening_end = opening.end() if opening else 0  # the file's own comment ends here

    def between(self, start: int, end: int) -> str:
        return self.content[start:end].decode().replace("\r\n", "\n")

    def of(self, node: Node) -> str:
        return self.between(node.start_byte, node.end_byte)

    def value(self, node: Node) -> Any:
        return tomllib.loads(f"v = {self.of(node)}")["v"]

    def keys_of(self, pair: Node) -> KeyPath:
        keys, inner = [], tomllib.loads(f"{self.of(parts_of(pair)[0])} = 0")
        while inner:
            [(key, inner)] = inner.items()
            keys.append(key)
        return tuple(keys)

    def start(self, position: int) -> int:
        return self.content.rfind(b"\n", 0, position) + 1 or self.first

    def end(self, position: int) -> int:
        return self.content.find(b"\n", position) + 1 or len(self.content)

    def is_blank(self, start: int) -> bool:
        return bool(_BLANK.match(self.content, start))

    def follows_blank(self, start: int) -> bool:
        return start > self.first and self.is_blank(self.start(start - 1))

    def is_comment(self, start: int) -> bool:
        """Whether this line holds a comment alone, and is not part of a long string."""
        found = _COMMENT.match(self.content, start)
        node = found and self.root.descendant_for_byte_range(found.end() - 1, found.end())
        mark = self.content.find(b"#", start) if found else -1
        return bool(node and node.type == "comment" and node.start_byte == mark)

    def comment_after(self, node: Node) -> str:
        found = _COMMENT.match(self.content, node.end_byte)
        return found[0].decode() if found else ""

    @staticmethod
    def is_statement(node: Node | None) -> bool:
        """Whether this is a pair or a header that has its lines to itself."""
        return bool(
            node and node.parent and node.parent.type not in ("inline_table", "array", "pair")
        )

    def block(self, statement: Node) -> tuple[int, int]:
        """The lines of a pair, or of a header and its pairs, with the comments directly above."""
        start = self.start(statement.start_byte)
        while start > self.opening_end:
            above = self.start(start - 1)
            if not self.is_comment(above) or self.between(above, start).lstrip().startswith(
                "#:schema"
            ):
                break
            start = above
        return start, self.end(parts_of(statement)[-1].end_byte)

    def past_comments(self, start: int) -> int:
        """The end of the comment lines that start here, unless they head a key or a header."""
        end = start
        while self.is_comment(end):
            end = self.end(end)
        return end if end == len(self.content) or self.is_blank(end) else start
