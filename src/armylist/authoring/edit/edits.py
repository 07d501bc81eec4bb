"""Editing a campaign in memory: which file takes each edit, and in what steps."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...runtime.errors import refusal
from ..load.documents import Converted, Document, parse
from ..load.merge import HEIRS, is_entry
from ..load.mistakes import InvalidCampaignError
from ..load.source import SourceCampaign, depth_in
from ..load.spans import KeyPath, Outline
from ..load.tables import is_same, items, lookup
from .text.layout import shortened, with_inf
from .text.splice import Splice, Splicer


class Put(NamedTuple):
    """Set a key, in the file that defines it. The next free number in `expect` adds a rule."""

    path: KeyPath
    value: Any
    beside: KeyPath = ()  # a new key goes to the file that holds this one
    everywhere: bool = False  # a new key goes to every file that holds its table


class Drop(NamedTuple):
    """Delete a key from every file. Drop several rules from the last to the first."""

    path: KeyPath


class Rename(NamedTuple):
    """Change a path's last key in every file. What refers to it is the caller's to change."""

    path: KeyPath
    name: str


class ReplaceUnset(NamedTuple):
    """Replace keys of an army's or a mission's `unset`, in every file. None removes one."""

    path: KeyPath
    keys: Mapping[str, str | None]
    added: Sequence[str] = ()


class ReplaceNames(NamedTuple):
    """Replace names where they are a key's value, or elements of it, in every file.

    A name may become several, in a list. A key whose one value becomes none is dropped.
    """

    path: KeyPath
    names: Mapping[str, Sequence[str]]


Edit = Put | Drop | Rename | ReplaceUnset | ReplaceNames


class _Reorder(NamedTuple):
    """The last step of a Put over a table that is written out."""

    path: KeyPath
    table: dict[str, Any]


def edited(
    source: SourceCampaign, edits: Iterable[Edit], into: Path | None = None
) -> SourceCampaign:
    """The campaign after these edits, loaded and checked. `into` is a mod that takes every Put.

    A key of `unset` is removed if the edits leave it naming nothing.
    """
    layers = _edit_files(source, [source.files, *source.mods], edits, into)
    try:
        return SourceCampaign(layers[0], layers[1:])
    except InvalidCampaignError as error:
        stale: dict[KeyPath, dict[str, None]] = defaultdict(dict)
        for path, _, code, key in error.mistakes.values():
            had = (items(lookup(d.data, path)) for d in source.documents)
            if code == "not_inherited" and any(key in keys for keys in had):
                stale[path][key] = None
        if not stale:
            raise
    layers = _edit_files(source, layers, [ReplaceUnset(*each) for each in stale.items()], into)
    return SourceCampaign(layers[0], layers[1:])


def _edit_files(
    source: SourceCampaign, layers: list[list[Document]], edits: Iterable[Edit], into: Path | None
) -> list[list[Document]]:
    work: dict[Path, list[Edit]] = defaultdict(list)
    for edit in edits:
        for document, part in _by_file(source, layers, edit, into):
            if isinstance(document, Converted):
                raise refusal(
                    document.path,
                    "only TOML can be edited. Make it TOML with `armylist import`, "
                    "or put the change in a mod with --into mine.toml.",
                )
            work[document.path].append(part)
    return [[rewritten(d, work[d.path]) for d in layer] for layer in layers]


def rewritten(document: Document, edits: list[Edit]) -> Document:
    """One file after edits whose paths are its own. The campaign is not checked."""
    return parse(document.path, _rewrite(document.outline, edits)) if edits else document


def differences(old: Any, new: Any, path: KeyPath = ()) -> Iterator[Edit]:
    """The fewest edits that turn one `written` table into another."""
    if path == ("expect",) and old and new:
        for number in range(len(new)):
            yield from differences(
                old[number] if number < len(old) else None, new[number], (*path, number)
            )
        yield from (Drop((*path, number)) for number in reversed(range(len(new), len(old))))
    elif isinstance(new, dict) and (isinstance(old, dict) or (len(path) == 1 and new)):
        old = old or {}
        for key, value in new.items():
            yield from differences(old.get(key), value, (*path, key))
        yield from (Drop((*path, key)) for key in old if key not in new)
    elif path == ("expect",) and new:
        yield from (Put((*path, number), rule) for number, rule in enumerate(new))
    elif not is_same(old, new):
        yield Put(path, new)


def _by_file(
    source: SourceCampaign, layers: list[list[Document]], edit: Edit, into: Path | None
) -> Iterator[tuple[Document, Edit]]:
    """An `unset` is the sum of its files' lists, so each file gets its own part of a Put."""
    path, places = edit.path, _places(source, edit, into)
    if isinstance(edit, Put) and source.mods and path[0] in HEIRS and path[2:] == ("unset",):
        old, new = items(lookup(source.written, path)), edit.value
        if isinstance(new, list):
            added = [key for key in new if key not in old]
            edit = ReplaceUnset(path, {key: None for key in old if key not in new}, added)
    if isinstance(edit, ReplaceNames):
        for document, inner in places:
            value = lookup(document.data, inner)
            if isinstance(value, str) and value in edit.names:
                names = edit.names[value]
                yield (
                    document,
                    Put(inner, names if names[1:] else names[0]) if names else Drop(inner),
                )
            elif any(name in items(value) for name in edit.names):
                parts = (edit.names.get(v, [v]) if isinstance(v, str) else [v] for v in value)
                yield document, Put(inner, [name for part in parts for name in part])
        return
    if not isinstance(edit, ReplaceUnset):
        yield from ((document, edit._replace(path=inner)) for document, inner in places)
        return
    for document in (document for layer in layers for document in layer):
        old = items(lookup(document.data, path))
        new = [name for key in old if (name := edit.keys.get(key, key)) is not None]
        if (new := [*new, *(edit.added if document is places[0][0] else ())]) != old:
            yield document, Put(path, new) if new else Drop(path)


def _places(
    source: SourceCampaign, edit: Edit, into: Path | None
) -> list[tuple[Document, KeyPath]]:
    path, rules = edit.path, len(source.file.expect)
    if path[0] == "expect" and len(path) > 1 and isinstance(path[1], int):
        if path[1] < rules:
            return [source.home(path)]
        last = source.documents[-1] if source.mods else source.home(path[:1])[0]
        return [(last, ("expect", path[1] - rules + len(last.data.get("expect", [])), *path[2:]))]
    if not isinstance(edit, Put):
        return [(document, path) for document in source.documents]
    if into:
        return [(next(d for d in source.documents if d.path == into), path)]
    if edit.everywhere:
        return [(d, path) for d in source.documents if depth_in(d.data, path) == len(path) - 1]
    # A new thing or entry may depend on what the mods define, so the base must not hold it.
    is_part = is_entry(path) or (
        len(path) == 4 and path[0] == "missions" and path[2] in ("groups", "limits")
    )
    is_new = (len(path) == 2 or is_part) and depth_in(source.written, path) < len(path)
    if is_new and source.mods:
        return [(source.documents[-1], path)]
    near = edit.beside if edit.beside and lookup(source.written, path) is None else path
    return [(source.home(near)[0], path)]


def _rewrite(outline: Outline, edits: list[Edit]) -> str:
    """Edits that cannot disturb each other share one parse of the text."""
    queue: deque[Edit | _Reorder] = deque(edits)
    while True:
        splicer = Splicer(outline)
        pending: list[Splice] = []
        reshaped: set[KeyPath] = set()
        while queue:
            scope = _scope(splicer, queue[0])
            alone = len(scope) < 2 or not splicer.content  # a file's first section has no gap above
            if {(), scope, scope[:1]} & reshaped or (pending and alone):
                break
            splices, follow, reshapes = _plan(splicer, queue[0])
            if any(a.start < b.end and b.start < a.end for a in splices for b in pending):
                break
            queue.popleft()
            queue.extendleft(reversed(follow))
            pending += splices
            if reshapes:
                reshaped.add(scope)
        text = splicer.apply(pending)
        if not queue:
            return text
        outline = Outline(text)


def _scope(splicer: Splicer, edit: Edit | _Reorder) -> KeyPath:
    """What an edit may reshape: one thing, its whole section, or the file."""
    section = edit.path[:1]
    if len(edit.path) == 1 or (isinstance(edit, Rename) and len(edit.path) == 2):
        return ()
    return (
        section
        if section[0] in ("expect", "inputs") or splicer.value_at(section)
        else edit.path[:2]
    )


_Plan = tuple[list[Splice], Sequence[Edit | _Reorder], bool]


def _plan(splicer: Splicer, edit: Edit | _Reorder) -> _Plan:
    """An edit's splices, the edits that must follow it, and whether it adds or removes keys."""
    path, there = edit.path, splicer.under(edit.path)
    if isinstance(edit, Rename):
        return splicer.rename(path, edit.name), [], bool(there)
    if isinstance(edit, _Reorder):
        splices = splicer.reorder(path, edit.table)
        return splices, [], bool(splices)
    if isinstance(edit, Put):
        value = shortened(path, with_inf(path, edit.value))
        node = splicer.value_at(path)
        if not node and there and there[0].node.type == "inline_table":
            node = there[0].node
        if node:
            splices = splicer.replace(node, path, value)
            ends_in_comment = any("#" in each.text.rpartition("\n")[2] for each in splices)
            has_keys = isinstance(value, dict) or len(there) > 1 or is_entry(path)
            return splices, [], has_keys or ends_in_comment
        if there:
            return _plan_over(splicer, Put(path, value))
        return splicer.insert(path, value), [], True
    if not there:
        return [], [Put(path[:-1], {})] if splicer.value_at(path) else [], False
    # Dotted keys may be all that defines the table above, which must stay when they go.
    orphans = len(path) > 2 and len(splicer.under(path[:-1])) == len(there)
    inline = there[0].node.parent and there[0].node.parent.type == "inline_table"
    again: list[Edit] = [edit] if inline and len(there) > len(splicer.under(there[0].path)) else []
    return splicer.remove(path), again or ([Put(path[:-1], {})] if orphans else []), True


def _plan_over(splicer: Splicer, put: Put) -> _Plan:
    """A Put over headers or dotted keys goes key by key, so that their comments stay."""
    path, value = put.path, put.value
    if is_entry(path) and not isinstance(value, dict):
        value = {"weight": value}
    keys = dict.fromkeys(i.path[len(path)] for i in splicer.under(path) if i.path != path)
    if 0 in keys:
        if value and isinstance(value, list) and all(isinstance(each, dict) for each in value):
            puts = [Put((*path, number), each) for number, each in enumerate(value)]
            return splicer.rearrange(path, value), puts, True
    elif isinstance(value, dict) and (value or path in splicer.at):
        puts = [Put((*path, key), each) for key, each in value.items()]
        drops = [Drop((*path, key)) for key in keys if key not in value]
        return [], [*puts, *drops, _Reorder(path, value)], False
    return splicer.remove(path), [put], True
