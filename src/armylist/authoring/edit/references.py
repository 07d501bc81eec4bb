"""Where each id is used, and renaming and duplicating as edits that keep every use valid."""

from collections.abc import Collection
from typing import Any

from ...runtime.context import find
from ...runtime.errors import RequestError, quote
from ..load.consistency import references
from ..load.merge import KINDS, parents
from ..load.source import SourceCampaign
from ..load.spans import KeyPath, dotted
from ..load.tables import items, lookup
from .edits import Edit, Put, Rename, ReplaceNames
from .family import Family
from .links import follow_unit
from .rules import follow_rename


def uses(source: SourceCampaign, section: str, names: Collection[str]) -> dict[KeyPath, Any]:
    """Each key or value that names one of these, also where a mod replaces or unsets it."""
    return {
        path: lookup(data, path)
        for data in source.versions()
        for kind, name, path in references(data)
        if kind == section and isinstance(name, str) and name in names
    }


def rename(source: SourceCampaign, path: KeyPath, name: str) -> list[Edit]:
    """`path` is of a thing, or of an army's entry, which is renamed wherever it is inherited."""
    if len(path) == 4 and path[0] == "armies" and path[2] == "units":
        return _rename_entry(source, str(path[1]), str(path[3]), name)
    section, old = thing_at(source, path, name)
    edits: list[Edit] = [
        ReplaceNames(use, {old: [name]}) if old in (value, *items(value)) else Rename(use, name)
        for use, value in uses(source, section, [old]).items()
        if use[::2] != ("expect", "mission")
    ]
    if section == "missions":
        edits += follow_rename(source, old, name)
    if section == "units":
        edits += follow_unit(source, old, name)
        armies = Family(source)
        users = {
            army
            for army in armies.written
            if "unit" not in armies.entries(army).get(old, {"unit": None})
        }
        users.update(str(use[1]) for use in armies.hidden_uses(old) if use[3:] == (old,))
        edits += armies.rekey(armies.related(users, lambda _: True), old, name, escorts=True)
    keys = [edit for edit in edits if isinstance(edit, Rename)]
    return [*Family(source, "missions").follow_unsets(keys), *edits, Rename(path, name)]


def duplicate(source: SourceCampaign, path: KeyPath, name: str) -> list[Edit]:
    section, old = thing_at(source, path, name)
    if section == "missions" and old in source.bases:
        raise RequestError(
            f"The mission {old} is only a base, and nothing would extend its copy. "
            "Duplicate a mission that extends it."
        )
    thing = source.written[section][old]
    label = {"name": f"{thing['name']} (copy)"} if thing.get("name") else {}
    return [Put((section, name), {**thing, **label})]


def thing_at(source: SourceCampaign, path: KeyPath, new: str | None = None) -> tuple[str, str]:
    """The section and id of a thing that exists. The id `new` must be free beside it."""
    if len(path) != 2 or path[0] not in KINDS:
        raise RequestError(f"{dotted(path)} is not a faction, unit, army, list or mission.")
    section, name = map(str, path)
    things = source.written.get(section, {})
    find(KINDS[section], name, things)
    if new in things:
        raise RequestError(f"The {KINDS[section]} {quote(new)} already exists. Choose another id.")
    return section, name


def _rename_entry(source: SourceCampaign, army: str, old: str, new: str) -> list[Edit]:
    armies = Family(source)
    find("army", army, armies.written)
    find("entry", old, armies.entries(army))
    scope = armies.related({army}, lambda name: old in armies.entries(name))
    edits: list[Edit] = []
    for name in (name for name in scope if old in armies.entries(name)):
        path, entry = ("armies", name, "units", old), armies.entries(name)[old]
        own = lookup(source.written, path)
        above = (armies.entries(parent).get(old) for parent in parents(armies.written[name]))
        units = [each.get("unit", old) for each in above if each and armies.inherits(name, old)]
        if "unit" not in (own or {}) and units[-1:] != [entry.get("unit", old)]:
            edits.append(Put((*path, "unit"), entry.get("unit", old), everywhere=own is not None))
    return edits + armies.rekey(scope, old, new)
