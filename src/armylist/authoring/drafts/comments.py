"""A file's comments, each with the key that it is about."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from ..edit.text.lines import Lines
from ..edit.text.splice import Splice, Splicer
from ..load.documents import Document, parse
from ..load.spans import Item, KeyPath, Outline, parts_of


class Comment(NamedTuple):
    path: KeyPath
    text: str
    at_line_end: bool


def comments_of(document: Document) -> Iterator[Comment]:
    outline = document.outline
    content, lines = outline.content, _statements(outline)
    starts = [each.node.start_byte for each in lines]
    for node in _comment_nodes(outline.root) if b"#" in content else ():
        at, text = bisect_left(starts, node.start_byte), content[node.start_byte : node.end_byte]
        beside = at > 0 and b"\n" not in content[_end(lines[at - 1]) : node.start_byte]
        path = lines[at - 1].path if beside else lines[at].path if at < len(lines) else ()
        yield Comment(path, text.decode().rstrip(), beside)


def with_comments(document: Document, comments: Iterable[Comment]) -> Document:
    """Each on the line that has most of its path, or above that line."""
    splicer, lines = Splicer(document.outline), _statements(document.outline)
    content, splices, taken = splicer.content, [], set()
    for path, text, at_line_end in comments:
        shared = [sum(each.path[:n] == path[:n] for n in range(1, len(path) + 1)) for each in lines]
        if not any(shared):
            splices.append(Splice(len(content), len(content), f"\n{text}\n"))
            continue
        item = lines[shared.index(max(shared))]
        start, end = item.node.start_byte, _end(item)
        rest = content[end:].split(b"\n", 1)[0].rstrip()
        if at_line_end and b"#" not in rest and start not in taken:
            taken.add(start)
            splices.append(Splice(end + len(rest), end + len(rest), f"  {text}"))
        else:
            splices.append(Splice(start, start, f"{text}\n"))
    return parse(document.path, splicer.apply(splices)) if splices else document


def _statements(outline: Outline) -> list[Item]:
    """The headers, and the pairs that start a line."""
    return [item for item in outline.items if Lines.is_statement(item.node)]


def _end(item: Item) -> int:
    """Of a pair's value, or of a header's name."""
    return parts_of(item.node)[item.node.type == "pair"].end_byte


def _comment_nodes(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        yield from [child] if child.type == "comment" else _comment_nodes(child)
