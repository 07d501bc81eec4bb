"""Checking missions and their groups: what they draw from, their budgets, and how they nest."""

from collections.abc import Collection, Iterator
from typing import Any

from ...runtime.errors import quote
from ...runtime.format import MAX_BATTLE_PARTS, MAX_COPIES, MAX_MISSION_DEPTH
from ..listing import some
from .links import LinkCheck
from .merge import SOURCES, ancestry, is_set, parents
from .mistakes import Mistake, MistakeLog
from .spans import KeyPath, dotted
from .tables import BROKEN, Table, items, listed, lookup, table, tables

_GIVE_SOURCE = "armies = { army = weight }, lists or missions"


def fieldings(mission: Table) -> Iterator[tuple[KeyPath, Table]]:
    """A mission and each of its groups, with its path within the mission."""
    yield (), mission
    yield from ((("groups", name), group) for name, group in tables(mission.get("groups")).items())


def source_keys(thing: Table) -> list[str]:
    return [key for key in SOURCES if is_set(thing, key)]


def is_battle(mission: Table) -> bool:
    return is_set(mission, "groups") or is_set(mission, "missions")


def drawn(mission: Table) -> dict[str, KeyPath]:
    """The missions that it or its groups may draw, each with a path that names it."""
    return {
        name: (*at, "missions", name)
        for at, thing in fieldings(mission)
        for name in table(thing.get("missions"))
    }


def outermost(missions: dict[str, Table], name: str) -> list[str]:
    """The missions whose groups are the outermost ones of this mission's battles."""
    reached = [name] if name in missions else []
    seen = set(reached)
    for each in reached:
        if not is_set(missions[each], "groups"):
            fresh = [m for m in drawn(missions[each]) if m in missions and m not in seen]
            reached += fresh
            seen.update(fresh)
    return [each for each in reached if is_set(missions[each], "groups")]


def bases(missions: dict[str, Table], rules: Any = None) -> set[str]:
    """The missions that only serve as parents, and are not compiled.

    Each lacks something that a roll needs, is extended, and is named by no draw and no rule.
    """
    extended = {parent for mission in missions.values() for parent in parents(mission)}
    found = {name for name in extended & missions.keys() if any(gaps(missions[name]))}
    for mission in missions.values() if found else ():
        found -= drawn(mission).keys()
    return found - {name for rule in items(rules) for name in listed(table(rule).get("mission"))}


def gaps(mission: Table) -> Iterator[Mistake]:
    """What a mission lacks, and an heir may add. The paths are within the mission."""
    if mission.get("groups") is BROKEN:
        return
    groups, own = tables(mission.get("groups")), source_keys(mission)
    if not is_set(mission, "groups"):
        if not own:
            text = "needs either armies = { army = weight }, lists, missions or groups. Add one."
            yield Mistake((), text, "armies_or_lists")
        if "budget" not in mission and "missions" not in own:
            yield Mistake(("budget",), "is missing. Add a line: budget = ...", "missing")
    unpaid = []
    for name, group in groups.items():
        if not (source := source_keys(group) or own):
            text = f"has nothing to draw from. Give it, or its mission, {_GIVE_SOURCE}."
            yield Mistake(("groups", name), text, "no_source")
        elif "missions" not in source and "budget" not in group and "budget" not in mission:
            unpaid.append(name)
    if unpaid:
        fix = "Add a line budget = ..., or give each such group a budget of its own."
        text = f"is missing, so {some(unpaid)} would have no supply to spend. {fix}"
        yield Mistake(("budget",), text, "no_budget")
    if not is_battle(mission):
        if is_set(mission, "limits"):
            fix = "Add groups, or drop them. An army has limits of its own."
            text = f"are for a battle, and the mission has no groups or missions. {fix}"
            yield Mistake(("limits",), text, "needs_battle")
        if mission.get("carry_over") is False:
            text = "is for a battle, and the mission has no groups or missions. Drop it."
            yield Mistake(("carry_over",), text, "needs_battle")


class MissionCheck:
    """`data` has passed `validate`, and `missions` have their inherited keys."""

    def __init__(self, data: Table, missions: dict[str, Table], report: MistakeLog) -> None:
        self.data, self.missions, self.report = data, missions, report
        self.links = LinkCheck(data, report)

    def check(self, only_bases: Collection[str]) -> None:
        found = {
            name: [*_mistakes(mission), *(() if name in only_bases else gaps(mission))]
            for name, mission in self.missions.items()
        }
        for name, mission in self.missions.items():
            above = ancestry(self.missions, name)[1:] if found[name] else []
            said = {mistake for each in above for mistake in found[each]}
            for path, text, code, _ in (each for each in found[name] if each not in said):
                at, lead = ("missions", name, *path), ""
                if code in ("needs_battle", "no_source") and lookup(self.data, at) is None:
                    at, lead = at[:2], f"inherits {dotted(path)}, which "
                self.report(at, lead + text, code)
            for limit in table(mission.get("limits")):
                self.links.check_name(("missions", name, "limits", limit), limit)
        self._nests()

    def _nests(self) -> None:
        """Visits each mission after those that it draws. A nest may be too long for recursion."""
        draws = {name: drawn(mission) for name, mission in self.missions.items()}
        depths: dict[str, int] = {}
        sizes: dict[str, tuple[int, int]] = {}
        for top in draws:
            way = {} if top in depths else {top: iter(draws[top])}
            while way:
                name = next(reversed(way))
                if (inner := next(way[name], None)) is None:
                    del way[name]
                    self._depth(name, draws[name], depths)
                    self._size(name, sizes)
                elif inner in way:
                    loop = list(way)[list(way).index(inner) :]
                    names = " > ".join(loop if len(loop) < 9 else [*loop[:4], "...", *loop[-4:]])
                    text = f"the mission draws itself ({names} > {inner}). Drop a link."
                    self.report(("missions", name, *draws[name][inner]), text, "mission_cycle")
                    return
                elif inner in draws and inner not in depths:
                    way[inner] = iter(draws[inner])

    def _depth(self, name: str, draws: dict[str, KeyPath], depths: dict[str, int]) -> None:
        deepest = max(draws, key=lambda inner: depths.get(inner, 0), default="")
        depths[name] = depths.get(deepest, 0) + 1
        if depths[name] == MAX_MISSION_DEPTH + 1:
            text = (
                f"puts {depths[name]} missions inside each other, and the limit is "
                f"{MAX_MISSION_DEPTH}. Draw an inner one directly."
            )
            self.report(("missions", name, *draws[deepest]), text, "too_deep")

    def _size(self, name: str, sizes: dict[str, tuple[int, int]]) -> None:
        """Adds the copies and parts that the mission has for every request, as a layout counts."""

        def of_draw(thing: Table) -> tuple[int, int]:
            inner = [
                sizes[key]
                for key, option in tables(thing.get("missions")).items()
                if key in sizes and _is_open(self.missions[key]) and _is_open(option)
                if _least(option, "weight")
            ]
            return max((c for c, _ in inner), default=0), sum(parts + 1 for _, parts in inner)

        mission, sizes[name] = self.missions[name], (0, 0)
        shared, groups = of_draw(mission), tables(mission.get("groups"))
        copies, parts = (0, 0) if groups else shared
        path: KeyPath = ("missions",)
        for key, group in groups.items():
            if _is_open(group) and _least(group, "share") and _least(group, "chance_pct"):
                count, each = (
                    int(_least(group, "count")),
                    of_draw(group) if source_keys(group) else shared,
                )
                copies, parts = copies + count * (each[0] + 1), parts + count * (each[1] + 1)
            if copies > MAX_COPIES or parts > MAX_BATTLE_PARTS:
                path = ("groups", key, "count")
                break
        if copies > MAX_COPIES:
            limit = f"{MAX_COPIES:,} copies, inner ones included"
        elif parts > MAX_BATTLE_PARTS:
            limit = f"{MAX_BATTLE_PARTS:,} copies and missions over all its alternatives"
        else:
            sizes[name] = copies, parts
            return
        text = f"the battle {name} passes the limit of {limit}. Make it smaller."
        self.report(("missions", name, *path), text, "too_many_copies")


def _mistakes(mission: Table) -> Iterator[Mistake]:
    """The mistakes that a base may not have either. The paths are within the mission."""
    for at, thing in fieldings(mission):
        if len(given := [key for key in source_keys(thing) if thing[key] is not BROKEN]) > 1:
            text = f"needs either {' or '.join(given)}, and only one of them. Keep one."
            yield Mistake(
                at,
                text,
                "armies_or_lists" if given == ["armies", "lists"] and not at else "several_sources",
            )
        for key in ("armies", "missions"):
            for name, option in tables(thing.get(key)).items():
                yield from _needs((*at, key, name), option, "weight")
        if isinstance(thing.get("lists"), dict):
            yield from _needs((*at, "lists"), thing["lists"], "faction")
        shares = [key for key in ("share", "share_by") if key in thing]
        if at and shares and "budget" in thing:
            text = "cannot stand beside budget, which takes the place of a share. Keep one."
            yield Mistake((*at, shares[0]), text, "share_and_budget")
        for path in (at, *((*at, "missions", name) for name in table(thing.get("missions")))):
            if path and "/" in str(path[-1]):
                text = f'{quote(path[-1])} holds a "/", which divides a path. Choose another id.'
                yield Mistake(path, text, "slash_in_id")
    for name, limit in tables(mission.get("limits")).items():
        yield from _needs(("limits", name), limit, "max")


def _needs(path: KeyPath, thing: Table, key: str) -> Iterator[Mistake]:
    if key not in thing:
        yield Mistake((*path, key), f"is missing. Add a line: {key} = ...", "missing")


def _is_open(thing: Table) -> bool:
    return not thing.get("when") and thing.get("progress", [0, 100]) == [0, 100]


def _least(thing: Table, key: str) -> float:
    """A value that a key has at least, for every request. A key that is left out counts as 1."""
    value = thing.get(key, 1)
    if value is BROKEN or thing.get(f"{key}_by"):
        return 0
    return float(min(point[1] for point in value) if isinstance(value, list) else value)
