"""Edits of armies and missions that extend others: unsetting a key, and keeping variants valid."""

from collections.abc import Iterable, Iterator, Sequence

from ...runtime.context import find
from ...runtime.errors import RequestError
from ..load.extends import inherit, offered
from ..load.merge import HEIRS, KINDS, ancestry, expand, parents
from ..load.mistakes import MistakeLog
from ..load.source import SourceCampaign
from ..load.spans import KeyPath, dotted
from ..load.tables import Table, items, lookup, replaced, split_key, table, tables
from ..load.validation import validate
from .edits import Drop, Edit, Put, ReplaceNames, differences
from .family import Family


def inherited(things: dict[str, Table], section: str = "armies") -> dict[str, Table]:
    """Each army or mission with its inherited keys written out, and no defaults."""
    return inherit(things, MistakeLog(), (), section)


def things_after(
    source: SourceCampaign,
    edits: Iterable[Edit],
    report: MistakeLog | None = None,
    section: str = "armies",
) -> dict[str, Table]:
    """A section as written after these edits, with BROKEN for each refused value."""
    things = old = source.written.get(section, {})
    for edit in edits:
        if edit.path[0] != section:
            continue
        if isinstance(edit, Put | Drop):
            value = edit.value if isinstance(edit, Put) else None
            things = replaced(things, edit.path[1:], value)
        elif isinstance(edit, ReplaceNames) and edit.path[2:] == ("extends",):
            above = parents(table(things.get(edit.path[1])))
            value = [new for name in above for new in edit.names.get(name, [name])]
            things = replaced(things, edit.path[1:], value)
    things = tables(things)
    fresh = expand({section: {k: t for k, t in things.items() if t is not old.get(k)}})
    validate(fresh, MistakeLog() if report is None else report)
    return tables(things | fresh[section])


def _offered(things: dict[str, Table], name: str, section: str) -> Table:
    above = {each: things[each] for each in ancestry(things, name)[1:]}
    return offered(inherited(above, section), things[name], section)


def unset(source: SourceCampaign, path: KeyPath, earlier: Sequence[Edit] = ()) -> list[Edit]:
    """Take a key out of an army or a mission, whether it is inherited or its own."""
    if len(path) < 3 or path[0] not in HEIRS:
        raise RequestError("Only a key of an army or a mission can be unset.")
    section, name = map(str, path[:2])
    things = things_after(source, earlier, section=section)
    thing, offer = find(KINDS[section], name, things), _offered(things, name, section)
    edits: list[Edit] = [Drop(path)] if lookup(thing, path[2:]) is not None else []
    if lookup(offer, path[2:]) is not None:
        others = items(thing.get("unset"))
        keys = [k for k in others if (split_key(offer, k) or ())[: len(path) - 2] != path[2:]]
        edits.append(Put((section, name, "unset"), [*keys, ".".join(map(str, path[2:]))]))
    return edits


def keep_variants(
    source: SourceCampaign, edits: Sequence[Edit], before: dict[str, Table] | None = None
) -> tuple[list[Edit], list[str]]:
    """These Puts and Drops, then edits that complete each override of an entry that is gone."""
    edits, notes, old = list(edits), [], source.written.get("armies", {})
    before = before or inherited(old)
    variants = [name for name, army in old.items() if "extends" in army]
    armies = things_after(source, edits)
    for name in sorted(variants, key=lambda name: len(ancestry(old, name))):
        if name not in armies:
            continue
        parent, was = _offered(armies, name, "armies"), offered(before, old[name])
        count = len(edits)
        for key, own in old[name].get("units", {}).items():
            lost = key in was.get("units", {}) and key not in table(parent.get("units"))
            if lost and (now := tables(armies[name].get("units")).get(key)) is not None:
                whole = before[name]["units"][key]
                missing = {k: v for k, v in whole.items() if k not in now and (k not in own)}
                edits += [Put(("armies", name, "units", key, k), v) for k, v in missing.items()]
                if "escort" in now:
                    path = ("armies", name, "units", key, "escort")
                    edits += differences(now["escort"], whole.get("escort", {}), path)
                notes.append(f"The army {name} overrides the entry {key}, and keeps it as its own.")
        if len(edits) > count:
            armies = things_after(source, edits)
    return edits, notes


def keep_missions(source: SourceCampaign, edits: Sequence[Edit]) -> tuple[list[Edit], list[str]]:
    """These Puts and Drops, then edits that complete each override of a part that is gone."""
    edits, notes, family = list(edits), [], Family(source, "missions")
    touched = {str(edit.path[1]) for edit in edits if edit.path[0] == "missions" and edit.path[1:]}
    heirs = [name for name in family.under(touched) if parents(family.written[name])]
    missions = things_after(source, edits, section="missions")
    for name in sorted(heirs, key=lambda name: len(ancestry(family.written, name))):
        if name not in missions:
            continue
        was, now, count = family.above(name), _offered(missions, name, "missions"), len(edits)
        kept: list[KeyPath] = []
        for part in _parts(family.written[name]):
            own, path = lookup(missions[name], part), ("missions", name, *part)
            lost = lookup(was, part) is not None and lookup(now, part) is None
            if lost and isinstance(own, dict) and part[:2] not in kept:
                kept.append(part)
                old, whole = lookup(source.written, path), lookup(source.resolved, path)
                missing = differences(old, whole, path)
                edits += [e for e in missing if lookup(missions, e.path[1:]) is None]
                notes.append(
                    f"The mission {name} overrides {dotted(part)}, and keeps it as its own."
                )
        if len(edits) > count:
            missions = things_after(source, edits, section="missions")
    return edits, notes


def _parts(thing: Table) -> Iterator[KeyPath]:
    """The tables of a mission or a group that an heir may override in part, the outer first."""
    if "lists" in thing:
        yield ("lists",)
    for key in ("armies", "missions", "limits", "groups"):
        yield from ((key, name) for name in thing.get(key, {}))
    for name, group in thing.get("groups", {}).items():
        yield from (("groups", name, *part) for part in _parts(group))
