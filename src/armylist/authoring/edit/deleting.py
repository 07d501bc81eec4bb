"""Deleting a thing, as edits that leave nothing referring to it."""

from collections.abc import Sequence

from ...runtime.errors import RequestError
from ..listing import some
from ..load.merge import HEIRS, KINDS, parents
from ..load.missions import fieldings
from ..load.source import SourceCampaign
from ..load.spans import KeyPath
from ..load.tables import Table, lookup, without
from .edits import Drop, Edit, Put, ReplaceNames, differences
from .family import Family
from .inheritance import inherited, keep_variants, unset
from .links import follow_removal
from .references import thing_at, uses
from .rules import follow_removals


def delete(source: SourceCampaign, path: KeyPath) -> tuple[list[Edit], list[str]]:
    """The edits, and a sentence for each other thing that they change."""
    section, name = thing_at(source, path)
    edits: list[Edit] = []
    notes: list[str] = []
    if section == "units":
        _delete_unit(source, name, edits, notes)
    elif section in HEIRS:
        _delete_heirs(source, section, [name], edits, notes)
    elif section == "factions":
        _delete_faction(source, name, edits, notes)
    edits, said = _follow(source, [*edits, Drop(path)], name if section == "units" else None)
    return edits, notes + said


def follow_entries(source: SourceCampaign, edits: Sequence[Edit]) -> tuple[list[Edit], list[str]]:
    """These Puts and Drops. Nothing is left referring to the entries or groups that go."""

    def removes(edit: Edit) -> bool:
        path = edit.path
        if path[0] == "missions":
            return isinstance(edit, Drop) or path[2:] in (("unset",), ("extends",))
        is_entry = path[2:3] == ("units",) and len(path) <= 4
        return path[2:] == ("unset",) or (isinstance(edit, Drop) and is_entry)

    if any(map(removes, edits)) and all(edit.path[0] in HEIRS and edit.path[1:] for edit in edits):
        return _follow(source, edits)
    return list(edits), []


def _follow(
    source: SourceCampaign,
    removals: Sequence[Edit],
    unit: str | None = None,
) -> tuple[list[Edit], list[str]]:
    """Adds the edits for links and for rules."""
    edits, notes, tags = follow_removal(source, removals, unit)
    for_rules, said = follow_removals(source, removals, tags)
    return edits + for_rules, notes + said


def _delete_unit(source: SourceCampaign, unit: str, edits: list[Edit], notes: list[str]) -> None:
    armies = Family(source)
    for army, own in armies.written.items():
        above = armies.above(army).get("units", {})
        for key, entry in armies.entries(army).items():
            path: KeyPath = ("armies", army, "units", key)
            if entry.get("unit", key) == unit:
                notes.append(f"The army {army} loses its entry {key}.")
                if armies.inherits(army, key) and above[key].get("unit", key) != unit:
                    edits += unset(source, path, edits)
                elif key in own.get("units", {}):
                    edits.append(Drop(path))
            elif lookup(own, ("units", key, "escort", unit)) is not None:
                notes.append(f"In the army {army}, {key} loses {unit} as an escort.")
                alone = len(own["units"][key]["escort"]) == 1
                edits.append(Drop((*path, "escort") if alone else (*path, "escort", unit)))
    before = {
        name: {**army, "units": {k: without(e, f"escort.{unit}") for k, e in entries.items()}}
        for name, army in armies.resolved.items()
        for entries in [armies.entries(name)]
    }
    edits[:], kept = keep_variants(source, edits, before)
    edits += map(Drop, armies.hidden_uses(unit))
    notes += kept
    for name, fixed_list in source.file.lists.items():
        if unit in fixed_list.units:
            empty = not any(count for other, count in fixed_list.units.items() if other != unit)
            edits.append(Drop(("lists", name) if empty else ("lists", name, "units", unit)))
            fate = "holds nothing else, and is deleted" if empty else f"loses {unit}"
            notes.append(f"The list {name} {fate}.")


def _delete_heirs(
    source: SourceCampaign, section: str, names: list[str], edits: list[Edit], notes: list[str]
) -> None:
    """Remove every reference to these armies or missions, but for rules."""
    family = Family(source, section)
    gone = names if section == "missions" else []
    for name, mission in source.resolved["missions"].items():
        for at, thing in fieldings(mission):
            if thing.get(section) and thing[section].keys() <= set(names) and name not in gone:
                raise _nothing_to_field(("missions", name, *at), KINDS[section])
    for path in uses(source, section, names):
        user = str(path[1])
        if path[0] == "expect" or (path[0] == section and user in names):
            continue
        if path[2:] == ("extends",):
            edits += _without_parents(family, user, names)
            if lost := [name for name in parents(family.written[user]) if name in names]:
                notes.append(
                    f"The {KINDS[section]} {user} keeps what it inherited from {some(lost)}."
                )
        else:
            edits.append(Drop(path))
            notes.append(f"The {_subject(path[:-2])} no longer draws {path[-1]}.")
    if gone:
        _keep_bases(family, gone[0])


def _keep_bases(family: Family, name: str) -> None:
    if any(name in parents(mission) for mission in family.written.values()):
        return
    others = {p for each, m in family.written.items() if each != name for p in parents(m)}
    for base in sorted(family.source.bases.intersection(parents(family.written[name])) - others):
        raise RequestError(
            f"The mission {base} is only a base, and only {name} extends it. Delete {base} first."
        )


def _without_parents(family: Family, name: str, gone: list[str]) -> list[Edit]:
    """An heir writes out what it loses. A deleted mission's own parents take its place."""
    section, own = family.section, family.written[name]
    path, above = (section, name, "extends"), parents(own)
    instead = {
        each: [p for p in parents(family.written[each]) if section == "missions" and p not in above]
        for each in gone
    }
    left = [parent for each in above for parent in instead.get(each, [each])]
    wanted: Table = family.resolved[name]
    if left == above:  # a mod has replaced this `extends`
        return [ReplaceNames(path, instead)]
    if not left:
        # A mod's `unset` must stay, as it may drop the thing's own keys.
        dropped = ("extends",) if family.source.mods else ("extends", "unset")
        whole = {key: value for key, value in wanted.items() if key not in dropped}
        edits = list(differences(own, whole, path[:2]))
    else:
        kept = {each: {**family.resolved[each], "extends": [], "unset": []} for each in left}
        now = inherited({**kept, name: {**own, "extends": left}}, section)[name]
        changes = list(differences(now, {**wanted, "extends": left}, path[:2]))
        edits = [ReplaceNames(path, instead), *(e for e in changes if isinstance(e, Put))]
        if keys := [".".join(map(str, e.path[2:])) for e in changes if isinstance(e, Drop)]:
            edits.append(Put((section, name, "unset"), [*own.get("unset", []), *keys]))
    return [edit._replace(beside=path) if isinstance(edit, Put) else edit for edit in edits]


def _delete_faction(
    source: SourceCampaign, faction: str, edits: list[Edit], notes: list[str]
) -> None:
    file = source.file
    for name, mission in source.resolved["missions"].items():
        for at, thing in fieldings(mission):
            if lookup(thing, ("lists", "faction")) == faction:
                raise _nothing_to_field(("missions", name, *at), "army")
    armies = [name for name, army in file.armies.items() if army.faction == faction]
    lists = [name for name, fixed_list in file.lists.items() if fixed_list.faction == faction]
    for section, names in (("armies", armies), ("lists", lists)):
        edits += [Drop((section, name)) for name in names]
        notes += [f"The {KINDS[section]} {name} is deleted." for name in names]
    _delete_heirs(source, "armies", armies, edits, notes)


def _subject(path: KeyPath) -> str:
    return f"group {path[3]} of {path[1]}" if path[2:] else f"mission {path[1]}"


def _nothing_to_field(path: KeyPath, kind: str) -> RequestError:
    return RequestError(
        f"The {_subject(path)} would be left with nothing to field. "
        f"Give it another {kind}, or delete it first."
    )
