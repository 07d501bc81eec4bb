"""Edits of a mission's groups, and of the rules and battle limits that name something."""

from collections.abc import Collection

from ...runtime.context import find
from ...runtime.errors import RequestError, quote
from ..load.rules import holders
from ..load.source import SourceCampaign
from ..load.spans import KeyPath
from ..load.tables import Table, table
from .edits import Drop, Edit, Put, Rename
from .family import Family
from .inheritance import unset


def is_group(path: KeyPath) -> bool:
    return len(path) == 4 and path[::2] == ("missions", "groups")


def _group_at(source: SourceCampaign, path: KeyPath) -> Table:
    """A group that exists, with its inherited keys."""
    mission = find("mission", str(path[1]), source.resolved["missions"])
    return table(find("group", str(path[3]), mission.get("groups", {})))


def rename(source: SourceCampaign, path: KeyPath, new: str) -> tuple[list[Edit], list[str]]:
    """A group is renamed wherever it is inherited. Also a sentence for each rule that it leaves."""
    _group_at(source, path)
    family, old = Family(source, "missions"), str(path[3])

    def has_it(name: str) -> bool:
        return any(old in table(own.get("groups")) for own in family.in_files(name))

    scope = family.related({str(path[1])}, has_it)
    _require_free(family.resolved, scope, new)
    renames = [Rename(("missions", name, "groups", old), new) for name in scope]
    edits, notes = [*family.follow_unsets(renames, scope), *renames], []
    for number, rule in enumerate(source.file.expect):
        named = source.missions_of(rule) if rule.group == old else []
        held = {each for name in named for each in holders(family.resolved, name, old)}
        if held - set(scope) and held & set(scope):
            others = ", ".join(sorted(held - set(scope)))
            notes.append(f"Rule {number + 1} is now only about the group {old} of {others}.")
        elif held & set(scope):
            edits.append(Put(("expect", number, "group"), new))
    return edits, notes


def duplicate(source: SourceCampaign, path: KeyPath, new: str) -> list[Edit]:
    group, family = _group_at(source, path), Family(source, "missions")
    _require_free(family.resolved, family.under({str(path[1])}), new)
    label = {"name": f"{group['name']} (copy)"} if group.get("name") else {}
    return [Put((*path[:3], new), {**group, **label})]


def delete(source: SourceCampaign, path: KeyPath) -> tuple[list[Edit], list[str]]:
    """The keys that need a battle go with the last group, unless an heir may still use them."""
    _group_at(source, path)
    name, edits, notes = str(path[1]), unset(source, path), []
    mission = source.resolved["missions"][name]
    is_last = len(mission["groups"]) == 1 and not mission.get("missions")
    if is_last and Family(source, "missions").under({name}) == [name]:
        for key in filter(mission.__contains__, ("limits", "carry_over")):
            edits += unset(source, ("missions", name, key), edits)
            notes.append(f"The mission {name} is no longer a battle, and loses its {key}.")
    return edits, notes


def limits_on(source: SourceCampaign, names: Collection[str]) -> list[KeyPath]:
    """The battle limits on these names, in any file."""
    family = Family(source, "missions")
    paths = (
        ("missions", mission, "limits", name)
        for mission in family.written
        for own in family.in_files(mission)
        for name in table(own.get("limits"))
        if name in names
    )
    return list(dict.fromkeys(paths))


def drop_limits(source: SourceCampaign, names: Collection[str]) -> tuple[list[Edit], list[str]]:
    paths = limits_on(source, names)
    return [*map(Drop, paths)], [f"The mission {p[1]} loses its limit on {p[3]}." for p in paths]


def _require_free(missions: dict[str, Table], scope: list[str], new: str) -> None:
    for name in scope:
        if new in missions[name].get("groups", {}):
            raise RequestError(
                f"The mission {name} already has a group {quote(new)}. Choose another id."
            )
