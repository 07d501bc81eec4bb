"""Resolving the `extends` and `unset` of armies and missions."""

from typing import Any

from ...runtime.errors import quote, suggest
from .merge import KINDS, UnsetKeys, ancestry, overlay, parents, without_rivals
from .mistakes import MistakeLog
from .model import MAX_EXTENDS, Army, Mission
from .tables import BROKEN, Table, items, split_key, tables, without

MAX_VALUES = 1_000_000  # in all armies that extend, or all such missions, with what they inherit
NOT_INHERITED = ("name", "extends", "unset")
_KEYS = {"armies": Army.model_fields, "missions": Mission.model_fields}


def inherit(
    things: dict[str, Table], report: MistakeLog, valid: UnsetKeys = (), section: str = "armies"
) -> dict[str, Table]:
    """Each thing with its inherited keys written out. One whose chain is broken is left out.

    A key of `valid` (see `apply_mod`) that is not inherited is taken out of its thing's `unset`.
    """
    resolved: dict[str, Table] = {}
    chains = {name: ancestry(things, name) for name in things}
    size = 0
    sizes: dict[int, int] = {}
    for name, chain in sorted(chains.items(), key=lambda item: len(item[1])):
        thing, path = things[name], (section, name, "extends")
        above = parents(thing)
        if len(chain) > MAX_EXTENDS:  # these come last, and one message serves for them all
            report(path, f"a chain may hold at most {MAX_EXTENDS} {section}. Shorten it.")
            break
        if thing.get("extends") is BROKEN:
            continue
        if all(parent in resolved for parent in above):
            base = _kept(offered(resolved, thing, section), (section, name), thing, report, valid)
            resolved[name] = _laid_over(base, thing, section)
            if above:
                size += _size(resolved[name], sizes)
            size += sum(_size(resolved[parent], sizes) for parent in above[1:])  # merging them
            if size > MAX_VALUES:
                limit = f"the limit of {MAX_VALUES:,} values, with what they inherit"
                report(path[:2], f"with this one, the {section} pass {limit}. Keep fewer.")
                return {}
        elif loop := _loop(things, chain):
            report(path, f"the {KINDS[section]} extends itself ({' > '.join(loop)}). Drop a link.")
        else:
            for parent in (parent for parent in above if parent not in things):
                report.unknown(path, KINDS[section], parent, things)
    return resolved


def offered(resolved: dict[str, Table], thing: Table, section: str = "armies") -> Table:
    """What a thing's parents hand down, before its `unset`."""
    merged: Table = {}
    for parent in parents(thing):
        merged = _laid_over(merged, resolved.get(parent, {}), section)
    return {key: value for key, value in merged.items() if key not in NOT_INHERITED}


def _laid_over(under: Table, over: Table, section: str) -> Table:
    return overlay(without_rivals(under, over) if section == "missions" else under, over)


def _loop(things: dict[str, Table], chain: list[str]) -> list[str] | None:
    """A way from the first of a chain back to itself."""
    ways = {chain[0]: chain[:1]}
    for name in chain:
        for parent in parents(things[name]):
            if parent == chain[0]:
                return [*ways[name], parent]
            ways.setdefault(parent, [*ways[name], parent])
    return None


def _size(value: Any, sizes: dict[int, int]) -> int:
    """The values in it, were it written out. `sizes` avoids counting shared values again."""
    if not isinstance(value, dict | list):
        return 1 + len(value) // 200 if isinstance(value, str) else 1
    if id(value) not in sizes:
        items = value.values() if isinstance(value, dict) else value
        sizes[id(value)] = 1 + sum(_size(item, sizes) for item in items)
    return sizes[id(value)]


def _kept(
    offer: Table, path: tuple[str, str], thing: Table, report: MistakeLog, valid: UnsetKeys
) -> Table:
    kept, known = offer, _KEYS[path[0]]
    for key in items(thing.get("unset")):
        if split_key(offer, key):
            kept = without(kept, key)
        elif (*path, key) in valid:
            thing["unset"] = [other for other in thing["unset"] if other != key]
        elif key not in known:
            fix = suggest(key, [*known, *_dotted_keys(offer)])
            text = f"the {KINDS[path[0]]} inherits no key {quote(key)}. {fix}"
            report((*path, "unset"), text, "not_inherited", key)
    return kept


def _dotted_keys(source: Table) -> list[str]:
    inner = (f"{key}.{rest}" for key, item in tables(source).items() for rest in _dotted_keys(item))
    return [*source, *inner]
