"""Putting tables together: a folder's files, shorthand, mods and `extends`."""

from collections.abc import Container, Sequence
from typing import Any

from ...runtime.errors import Problem
from .documents import Document
from .model import MAX_EXTENDS
from .spans import KeyPath, dotted
from .tables import Table, items, listed, lookup, replaced, split_key, table, tables, without

SECTIONS = ("factions", "units", "armies", "lists", "missions")
KINDS = dict(zip(SECTIONS, ("faction", "unit", "army", "list", "mission"), strict=True))
HEIRS = ("armies", "missions")  # the sections whose things take `extends` and `unset`
SOURCES = ("armies", "lists", "missions")  # what a mission or a group draws from
# The tables in which a bare weight is short for a table. None is any id.
_WEIGHTED = (
    ("armies", None, "units"),
    *(("missions", None, *at, key) for at in ((), ("groups", None)) for key in SOURCES[::2]),
)
UnsetKeys = Container[tuple[str, str, str]]  # each a section, an id, and a key of its `unset`


def expand(data: Table) -> Table:
    """A copy with the weight shorthand written out, and 60.0 read as 60."""
    data = table(_copy(data, ()))
    for pattern in _WEIGHTED:
        found = [data]
        for step in pattern:
            found = [
                t for at in found for t in ([table(at.get(step))] if step else tables(at).values())
            ]
        for lines in found:
            lines.update({k: {"weight": v} for k, v in lines.items() if not isinstance(v, dict)})
    return data


def is_entry(path: KeyPath) -> bool:
    """Whether a bare weight may stand here."""
    return any(
        len(path) == len(pattern) + 1 and path[:-1:2] == pattern[::2] for pattern in _WEIGHTED
    )


def is_extra(path: KeyPath) -> bool:
    """Whether this is a user's own table, and not a unit or tag that is named "extra"."""
    inner = (("armies", "units", "extra"), ("missions", "groups", "extra"))
    return path[-1:] == ("extra",) and (
        len(path) in (1, 3) or (len(path) == 5 and path[::2] in inner)
    )


def _copy(value: Any, path: KeyPath) -> Any:
    if is_extra(path):
        return value
    if isinstance(value, dict):
        return {key: _copy(item, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_copy(item, (*path, 0)) for item in value]
    return int(value) if isinstance(value, float) and value % 1 == 0 and value < 1e16 else value


def join(documents: Sequence[Document], problems: list[Problem]) -> Table:
    """The files of one folder as one table. Nothing may be defined twice."""
    joined: Table = {}
    first: dict[KeyPath, Document] = {}

    def put(into: Table, path: tuple[str, ...], value: Any, document: Document) -> None:
        held = into.get(path[-1])
        if held is None:
            into[path[-1]], first[path] = value, document
        elif len(path) == 1 and isinstance(held, dict) and isinstance(value, dict):
            into[path[-1]] = held = dict(held)
            for key, item in value.items():
                put(held, (*path, key), item, document)
        elif len(path) == 1 and isinstance(held, list) and isinstance(value, list):
            into[path[-1]] = held + value
        elif len(path) > 1 or held != value:
            other = (first.get(path) or first[path[:1]]).problem(path, "")
            message = f"{dotted(path)} is also defined at {other.where}. Keep one."
            problems.append(document.problem(path, message))

    for document in documents:
        for key, value in expand(document.data).items():
            put(joined, (key,), value, document)
    return joined


def overlay(under: Table, over: Table) -> Table:
    """Tables merge by key; anything else replaces. Neither argument is changed."""
    merged = dict(under)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(under.get(key), dict)
        merged[key] = overlay(under[key], value) if both else value
    return merged


def is_set(thing: Table, key: str) -> bool:
    """An empty table of armies, missions, groups or limits is the same as none."""
    return key in thing and (key == "lists" or thing[key] != {})


def without_rivals(under: Table, over: Table) -> Table:
    """A mission without the keys that those of `over` take the place of, in its groups too."""

    def kept(old: Table, new: Table, *choices: Sequence[str]) -> Table:
        gone = {
            key
            for keys in choices
            if any(is_set(new, key) for key in keys)
            for key in keys
            if not is_set(new, key)
        }
        return {key: value for key, value in old.items() if key.removesuffix("_by") not in gone}

    mission, groups = kept(under, over, SOURCES), tables(under.get("groups"))
    if changed := {
        name: kept(groups[name], group, SOURCES, ("share", "budget"))
        for name, group in tables(over.get("groups")).items()
        if name in groups
    }:
        mission["groups"] = under["groups"] | changed
    return mission


def apply_mod(campaign: Table, mod: Table, valid: set[tuple[str, str, str]]) -> Table:
    """A mod's `unset` drops the thing's own keys, and adds to its `unset` for the inherited ones.

    An input of another kind replaces the earlier one whole.
    `valid` gains each thing and key of `unset` that names something before this mod. Such a key is
    no mistake, even if the thing does not inherit it in the end.
    """
    for section in HEIRS:
        things, changes = tables(campaign.get(section)), tables(mod.get(section))
        kept = {}
        for name, thing in things.items():
            change = changes.get(name, {})
            earlier, added = items(thing.get("unset")), items(change.get("unset"))
            chain = [things[each] for each in ancestry(things, name)] if earlier or added else []
            for keys, holders in ((earlier, chain[1:]), (added, chain)):
                named = (key for key in keys if any(split_key(each, key) for each in holders))
                valid.update((section, name, key) for key in named)
            for key in added:
                thing = without(thing, key)
            if isinstance(change.get("unset"), list):
                change["unset"] = [k for k in items(thing.get("unset")) if k not in added] + added
            if change:
                kept[name] = without_rivals(thing, change) if section == "missions" else thing
        if kept:
            campaign = {**campaign, section: campaign[section] | kept}
    for name, spec in tables(mod.get("inputs")).items():
        if _input_kind(spec) not in (None, _input_kind(table(lookup(campaign, ("inputs", name))))):
            campaign = replaced(campaign, ("inputs", name), None)
    merged = overlay(campaign, mod)
    if isinstance(campaign.get("expect"), list) and isinstance(mod.get("expect"), list):
        merged["expect"] = campaign["expect"] + mod["expect"]
    return merged


def _input_kind(spec: Table) -> str | None:
    """The key that gives an input its kind."""
    switch = "default" if isinstance(spec.get("default"), bool) else None
    return next((key for key in ("values", "range") if key in spec), switch)


def parents(thing: Table) -> list[str]:
    """The ids in its `extends`, of which the later wins."""
    return listed(thing.get("extends"))


def ancestry(things: dict[str, Table], name: str) -> list[str]:
    """An army or a mission, then all that it inherits from, each once. The earlier wins.

    An heir's list is longer than each of its parents'. It leaves out unknown ids.
    """
    chain: list[str] = []
    waiting = [name]
    while waiting and len(chain) <= MAX_EXTENDS:
        if (each := waiting.pop()) not in chain:
            chain.append(each)
            waiting += [parent for parent in parents(things[each]) if parent in things]
    return chain
