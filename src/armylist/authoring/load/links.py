"""Checking the keys that link an army's entries: `only_with`, `never_with` and `upgrade`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from ...runtime.errors import quote
from ...runtime.format import MAX_ENTRIES, value_at, whole
from ..listing import some
from .conditions import curve
from .extends import offered
from .mistakes import MistakeLog
from .spans import KeyPath
from .tables import BROKEN, Table, items, lookup, table, tables

NAME_KEYS = ("only_with", "never_with")  # each holds ids and tags of units
LINK_KEYS = (*NAME_KEYS, "upgrade")
ALWAYS = (1 << 101) - 1  # a set of progresses is one bit for each


def always_zero(value: Any) -> bool:
    return all(point[1] == 0 for point in value) if isinstance(value, list) else bool(value == 0)


def tag_holders(data: Table) -> Iterator[Table]:
    """Each unit and entry that has `tags`."""
    armies = tables(data.get("armies")).values()
    for things in (data.get("units"), *(army.get("units") for army in armies)):
        yield from (t for t in table(things).values() if isinstance(t, dict) and "tags" in t)


def all_tags(data: Table) -> set[str]:
    return {tag for thing in tag_holders(data) for tag in items(thing["tags"])}


def blame(own: Table, *paths: KeyPath) -> KeyPath:
    """The first of these paths in an army that the army writes itself, or else the first."""
    return next((path for path in paths if lookup(own, path[2:]) is not None), paths[0])


class LinkCheck:
    """`data` has passed `validate`."""

    def __init__(self, data: Table, report: MistakeLog) -> None:
        self.data, self.report = data, report
        self.units, self.written = tables(data.get("units")), tables(data.get("armies"))

    @cached_property
    def names(self) -> set[str]:
        return {*table(self.data.get("units")), *all_tags(self.data)}

    @cached_property
    def _names_are_whole(self) -> bool:
        """If not, a name may be among the values that were refused."""
        units = self.data.get("units")
        tags = (thing["tags"] for thing in tag_holders(self.data))
        return BROKEN not in (units, *table(units).values(), *tags)

    def check(self, name: str, armies: dict[str, Table]) -> None:
        """`armies` have their inherited keys."""
        army, own = armies[name], self.written[name]
        entries = table(army.get("units"))
        linked = {k: e for k, e in tables(entries).items() if not e.keys().isdisjoint(LINK_KEYS)}
        if not linked or len(entries) > MAX_ENTRIES:
            return
        path = ("armies", name)
        self._names(path, own)
        self._upgrades(path, linked, entries, offered(armies, own))
        if army.get("fill") == "exact":
            self._exact(path, own, linked)
        if all(self._is_whole(key, entry) for key, entry in entries.items()):
            members = _Members(army, self.units)
            self._leaders(path, own, members)
            self._rivals(path, own, members)

    def _is_whole(self, key: str, entry: Any) -> bool:
        """Whether an entry and its units have no mistake that is reported elsewhere."""
        if entry is BROKEN or "weight" not in entry or BROKEN in entry.values():
            return False
        units = (self.units.get(unit) for unit in _units(key, entry))
        return all(unit is not None and BROKEN not in unit.values() for unit in units)

    def _names(self, path: KeyPath, own: Table) -> None:
        for entry, values in tables(own.get("units")).items():
            for key in NAME_KEYS:
                for name in dict.fromkeys(items(values.get(key))):
                    self.check_name((*path, "units", entry, key), name)

    def check_name(self, path: KeyPath, name: str) -> None:
        if name not in self.names and self._names_are_whole:
            self.report.unknown(path, "unit or tag", name, self.names, "unknown_name")

    def _upgrades(
        self, path: KeyPath, linked: dict[str, Table], entries: Table, parent: Table
    ) -> None:
        own = tables(self.written[str(path[1])].get("units"))
        for key, entry in linked.items():
            at, target = (*path, "units", key, "upgrade"), entry.get("upgrade")
            if target == key:
                self.report(at, "an entry cannot be its own upgrade. Name a more expensive entry.")
            elif not isinstance(target, str) or target in entries:
                continue
            elif "upgrade" in own.get(key, {}):
                self.report.unknown(at, "entry", target, entries.keys() - {key}, "unknown_upgrade")
            elif target in table(parent.get("units")):
                fix = f"Add {quote(f'units.{key}.upgrade')} to it."
                text = f"drops the entry {target}, which is the upgrade of {key}. {fix}"
                self.report((*path, "unset"), text, "upgrade_unset", f"units.{target}")

    def _exact(self, path: KeyPath, own: Table, linked: dict[str, Table]) -> None:
        keys = ("only_with", "upgrade")
        uses = [(*path, "units", e, k) for e in linked for k in keys if linked[e].get(k)]
        if uses:
            *_, entry, key = use = blame(own, *uses)
            text = f"the exact fill cannot keep the {key} of {entry}. Use the close fill"
            self.report(blame(own, (*path, "fill"), use), f"{text}, or drop {key}.")

    def _leaders(self, path: KeyPath, own: Table, members: "_Members") -> None:
        """A variant may drop the leader of an entry that it inherits."""
        written = {key for key, entry in tables(own.get("units")).items() if "only_with" in entry}
        if not written:
            return
        stuck = members.never_drawn(self.names)
        for group in members.first_causes(stuck) if written.intersection(stuck) else ():
            if (key := next((each for each in group if each in written), None)) is None:
                continue
            if len(group) == 1:
                text = (
                    f"no other entry of the army brings {some(members.entries[key]['only_with'])}, "
                    f"so {key} can never be drawn. Add such an entry, or drop only_with."
                )
            else:
                text = (
                    f"the entries {some(group)} are only_with each other alone, so none can ever "
                    "be drawn. Drop only_with from one of them, or give one a min."
                )
            self.report((*path, "units", key, "only_with"), text, "never_drawn", tuple(group))

    def _rivals(self, path: KeyPath, own: Table, members: "_Members") -> None:
        """Only a minimum that can be met nowhere is a mistake. Elsewhere, `check` finds it."""
        entries = members.entries
        placed = {key: when for key in entries if (when := members.placed(key))}
        if not placed or not any(entry.get("never_with") for entry in entries.values()):
            return
        refused = {key: members.bringing(e.get("never_with", ())) for key, e in entries.items()}

        def at(key: str, last: str) -> KeyPath:
            return (*path, "units", key, last)

        said: set[str] = set()
        for key in placed:
            others = sorted(refused[key].intersection(placed) - said - {key})
            if other := next((o for o in others if _nested(placed[key], placed[o])), None):
                said.add(key)
                where = blame(own, at(key, "never_with"), at(key, "min"), at(other, "min"))
                text = f"{key} is never_with {other}, but both have a min. Drop one min"
                self.report(where, f"{text}, or change never_with.")
        for tag, limit in tables(members.army.get("limits")).items():
            bound, wanted = _minimum(limit)
            having = sorted(members.tagged(tag)) if wanted else []
            binds = 0
            for other in having:
                binds |= wanted & members.present(other)
            for key in placed if binds else ():
                if _nested(placed[key], binds) and all(
                    o != key and (o in refused[key] or key in refused[o]) for o in having
                ):
                    first = key if having[0] in refused[key] else having[0]
                    places = at(first, "never_with"), at(key, "min"), (*path, "limits", tag, bound)
                    text = (
                        f"{key} has a min, and never_with keeps it apart from every entry with the "
                        f"tag {tag}, which has a {bound}. Drop one minimum, or change never_with."
                    )
                    self.report(blame(own, *places), text)
                    break


class _Members:
    """What an army's entries bring, and when. They and their units have no refused value."""

    def __init__(self, army: Table, units: dict[str, Table]) -> None:
        self.army, self.units, self.entries = army, units, tables(army["units"])
        self.tags = {key: set[str]().union(*self._tags(key)) for key in self.entries}
        self.brings = {key: {*_units(key, e), *self.tags[key]} for key, e in self.entries.items()}
        self.by_name: dict[str, set[str]] = defaultdict(set)
        for key, names in self.brings.items():
            for name in names:
                self.by_name[name].add(key)
        self._present: dict[str, int] = {}

    def _tags(self, key: str) -> list[set[str]]:
        """The tags of an entry's unit, then of each escort."""
        entry = self.entries[key]
        tags = [set(self.units[unit].get("tags", ())) for unit in _units(key, entry)]
        tags[0].update(entry.get("tags", ()))
        return tags

    def bringing(self, names: Iterable[str]) -> set[str]:
        return set[str]().union(*(self.by_name.get(name, ()) for name in names))

    def tagged(self, tag: str) -> list[str]:
        return [key for key in self.bringing([tag]) if tag in self.tags[key]]

    def never_drawn(self, known: set[str]) -> list[str]:
        """An entry that is switched off, or names something unknown, counts as drawn."""
        waiting = {
            key: names
            for key, entry in self.entries.items()
            if (names := entry.get("only_with")) and known.issuperset(names)
            if always_zero(entry.get("min", 0)) and not always_zero(entry["weight"])
        }
        followers = defaultdict(list)
        for key, names in waiting.items():
            for name in names:
                followers[name].append(key)
        drawn = [key for key in self.entries if key not in waiting]
        while drawn:
            for name in self.brings[drawn.pop()]:
                drawn += [key for key in followers.pop(name, ()) if waiting.pop(key, None)]
        return list(waiting)

    def first_causes(self, stuck: list[str]) -> list[list[str]]:
        """The groups among these entries that wait for no entry outside the group."""
        bits = {key: 1 << place for place, key in enumerate(stuck)}
        above = [
            sum(map(bits.__getitem__, {key, *self.bringing(self.entries[key]["only_with"])}))
            for key in stuck
        ]
        for place, bit in enumerate(bits.values()):
            more = above[place]
            above = [each | more if each & bit else each for each in above]
        groups = defaultdict(list)
        for key, each in zip(stuck, above, strict=True):
            groups[each].append(key)
        return [group for each, group in groups.items() if each.bit_count() == len(group)]

    def present(self, key: str) -> int:
        """The progresses at which an entry is in the pool, whatever the inputs are."""
        if key not in self._present:
            entry, allowed = self.entries[key], self.army.get("only_tags", [])
            units = [self.units[unit] for unit in _units(key, entry)]
            least = 1 if self.army.get("fill") == "menace" else 0
            at = _where(entry, "weight", lambda weight: weight > 0 and weight >= least)
            at &= _where(entry, "max", whole) if "max" in entry else ALWAYS
            for thing in (self.army, *units):
                first, last = items(thing.get("progress")) or (0, 100)
                at &= (2 << last) - (1 << first)
            gated = any(thing.get("when") for thing in (entry, *units))
            barred = allowed and any(tags.isdisjoint(items(allowed)) for tags in self._tags(key))
            self._present[key] = 0 if gated or barred else at
        return self._present[key]

    def placed(self, key: str) -> int:
        """The progresses at which its `min` puts an entry in every force."""
        at = _where(self.entries[key], "min", whole)
        return at and at & self.present(key)


def _units(key: str, entry: Table) -> list[str]:
    escorts = (unit for unit, count in entry.get("escort", {}).items() if count != 0)
    return [entry.get("unit", key), *escorts]


def _where(thing: Table, key: str, holds: Callable[[float], object]) -> int:
    """The progresses at which a value surely passes a test."""
    value = thing.get(key, 0)
    if value is BROKEN or thing.get(f"{key}_by"):
        return 0
    if not isinstance(value, list):
        return ALWAYS if holds(value) else 0
    points = curve(value)
    return sum(1 << at for at in range(101) if holds(value_at(points, at)))


def _minimum(limit: Table) -> tuple[str, int]:
    """A limit's key that asks for a unit, and the progresses at which it does."""
    if at := _where(limit, "min_share_pct", bool):
        return "min_share_pct", at
    return "min", _where(limit, "min", whole)


def _nested(ours: int, theirs: int) -> bool:
    return ours & theirs in (ours, theirs)
