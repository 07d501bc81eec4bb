"""Renaming and deleting an input, or renaming a choice's value, as edits that follow every use."""

from collections.abc import Iterator
from typing import Any

from ...runtime.context import find
from ...runtime.errors import RequestError, quote
from ..load.inputs import readers, reading_keys, why_not_an_input_id
from ..load.merge import HEIRS
from ..load.source import SourceCampaign
from ..load.spans import KeyPath, dotted
from ..load.tables import Table, items, table
from .edits import Drop, Edit, Put, Rename, ReplaceNames
from .family import Family


def rename(source: SourceCampaign, path: KeyPath, name: str) -> list[Edit]:
    if len(path) == 4 and path[2] == "values":
        return _rename_value(source, _input_at(source, path[:2]), str(path[3]), name)
    old = _input_at(source, path, name)
    renames = [Rename(use, name) for use, _ in _uses(source, old)]
    return [*_follow_unsets(source, renames), *dict.fromkeys(renames), Rename(path, name)]


def duplicate(source: SourceCampaign, path: KeyPath, name: str) -> list[Edit]:
    return [Put(("inputs", name), source.written["inputs"][_input_at(source, path, name)])]


def delete(source: SourceCampaign, path: KeyPath) -> list[Edit]:
    """A `when` or `KEY_by` that names no other input goes too."""
    name = _input_at(source, path)
    shared = {at for at, inputs in _tables(source) if inputs.keys() - {name}}
    drops = (Drop(use if use[:-1] in shared else use[:-1]) for use, _ in _uses(source, name))
    return [*dict.fromkeys(drops), Drop(path)]


def _input_at(source: SourceCampaign, path: KeyPath, new: str | None = None) -> str:
    """The id of an input that exists. `new` must be a free id for another."""
    if len(path) != 2:
        raise RequestError(f"{dotted(path)} is not an input.")
    find("input", str(path[1]), source.file.inputs)
    if new in source.file.inputs:
        raise RequestError(f"The input {quote(new)} already exists. Choose another id.")
    if new is not None and (cause := why_not_an_input_id(new)):
        raise RequestError(cause)
    return str(path[1])


def _tables(source: SourceCampaign) -> Iterator[tuple[KeyPath, Table]]:
    """Each `when` and `KEY_by`, also as a file has it before a mod replaces or unsets it."""
    for data in source.versions():
        for path, thing, kind in readers(data):
            yield from (((*path, key), table(thing.get(key))) for key in reading_keys(kind))


def _uses(source: SourceCampaign, name: str) -> list[tuple[KeyPath, Any]]:
    return [((*path, name), inputs[name]) for path, inputs in _tables(source) if name in inputs]


def _rename_value(source: SourceCampaign, name: str, old: str, new: str) -> list[Edit]:
    if (values := source.file.inputs[name].values) is None:
        raise RequestError(f"The input {name} is not a choice, so it has no values to rename.")
    find(f"value of {name} called", old, dict.fromkeys(values, name))
    if new in values:
        raise RequestError(f"The input {name} already has the value {quote(new)}. Choose another.")
    texts: list[KeyPath] = [("inputs", name, "values"), ("inputs", name, "default")]
    renames = []
    for use, value in _uses(source, name):
        if old in table(value):
            renames.append(Rename((*use, old), new))
        elif old in (value, *items(value)):
            texts.append(use)
    replacements = (ReplaceNames(path, {old: [new]}) for path in dict.fromkeys(texts))
    return [*_follow_unsets(source, renames), *dict.fromkeys(renames), *replacements]


def _follow_unsets(source: SourceCampaign, renames: list[Rename]) -> Iterator[Edit]:
    return (edit for section in HEIRS for edit in Family(source, section).follow_unsets(renames))
