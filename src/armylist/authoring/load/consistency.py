"""Checking values against each other: references, and keys that cannot stand together."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any

from ...runtime.format import MAX_ENTRIES, MAX_TAG_LIMITS, MAX_UNITS, value_at, whole
from .conditions import curve
from .links import LinkCheck, all_tags, always_zero, blame
from .merge import KINDS
from .mistakes import SUGGESTIONS, MistakeLog
from .patterns import is_pattern
from .spans import KeyPath
from .tables import BROKEN, Table, items, keyed, table, tables

# Where an id is used, and its section. A * is any key, and a last * is itself the id.
REFERENCES = {
    "armies.*.faction": "factions",
    "armies.*.extends": "armies",
    "armies.*.units.*.unit": "units",
    "armies.*.units.*.escort.*": "units",
    "lists.*.faction": "factions",
    "lists.*.units.*": "units",
    "missions.*.extends": "missions",
    "missions.*.armies.*": "armies",
    "missions.*.missions.*": "missions",
    "missions.*.lists.faction": "factions",
    "missions.*.groups.*.armies.*": "armies",
    "missions.*.groups.*.missions.*": "missions",
    "missions.*.groups.*.lists.faction": "factions",
    "expect.*.mission": "missions",
    "expect.*.unit": "units",
    "expect.*.army": "armies",
}


def references(data: Table) -> Iterator[tuple[str, Any, KeyPath]]:
    """Each use of an id: its section, the id, and the key or value that names it."""
    for pattern, section in REFERENCES.items():
        found: list[tuple[KeyPath, Any]] = [((), data)]
        for step in pattern.split("."):
            if step == "*":
                found = [((*path, k), v) for path, each in found for k, v in keyed(each).items()]
            else:
                found = [((*path, step), each[step]) for path, each in found if step in table(each)]
        for path, value in found:
            names = [path[-1]] if step == "*" else value if isinstance(value, list) else [value]
            yield from ((section, name, path) for name in names)


class Consistency:
    """`data` has passed `validate`, and `armies` and `missions` have their inherited keys."""

    def __init__(self, data: Table, report: MistakeLog) -> None:
        self.data, self.report = data, report
        self.units = tables(data.get("units"))
        self.tags = all_tags(data)
        self.typos: dict[str, bool] = {}  # by each tag that no unit or entry has

    def check(self, armies: dict[str, Table], missions: dict[str, Table]) -> None:
        for use in references({**self.data, "armies": armies, "missions": missions}):
            self._refer(*use)
        links = LinkCheck(self.data, self.report)
        for name, army in armies.items():
            self._army(("armies", name), army)
            links.check(name, armies)
        for name, fixed_list in tables(self.data.get("lists")).items():
            self._list(("lists", name), fixed_list)

    def _refer(self, section: str, name: Any, path: KeyPath) -> None:
        pattern = path[::2] == ("expect", "mission") and isinstance(name, str) and is_pattern(name)
        if self.data.get(section) is not BROKEN and not pattern:
            self._among(path, name, KINDS[section], table(self.data.get(section)))

    def _among(self, path: KeyPath, name: Any, kind: str, known: Collection[str]) -> None:
        if isinstance(name, str) and name not in known:
            self.report.unknown(path, kind, name, known)

    def _tag(self, path: KeyPath, tag: str) -> None:
        """A tag that no unit has yet is allowed, unless it looks like a typo of another."""
        if tag not in self.tags and tag not in self.typos and len(self.typos) < SUGGESTIONS:
            self.typos[tag] = bool(get_close_matches(tag.lower(), self.tags, cutoff=0.8))
        if self.typos.get(tag):
            self._among(path, tag, "unit with the tag", self.tags)

    def _min_max(self, path: KeyPath, bounds: Table, suffix: str = "") -> None:
        lower, upper = f"min{suffix}", f"max{suffix}"
        least, most = bounds.get(lower), bounds.get(upper)
        if not isinstance(least, int | float | list) or not isinstance(most, int | float | list):
            return
        if bounds.get(f"{lower}_by") or bounds.get(f"{upper}_by"):  # a factor may put them in order
            return
        if isinstance(least, list) or isinstance(most, list):
            low, high = curve(least), curve(most)
            wrong = all(whole(value_at(low, at)) > whole(value_at(high, at)) for at in range(101))
            text = f"its {lower} is above its {upper} at every progress."
        else:
            wrong, text = least > most, f"its {lower}, {least}, is above its {upper}, {most}."
        if wrong:
            if suffix:
                path = blame(self.data["armies"][path[1]], (*path, lower), (*path, upper))
            self.report(path, f"{text} Change one of them.")

    def _army(self, path: KeyPath, army: Table) -> None:
        if "faction" not in army:
            self.report(path, 'has no faction. Add a line: faction = "..."', "no_faction")
        for key, most in (("units", MAX_ENTRIES), ("limits", MAX_TAG_LIMITS)):
            if len(table(army.get(key))) > most:
                self.report((*path, key), f"may hold at most {most}. Split the army.")
                return
        self._min_max(path, army, "_units")
        for tag in items(army.get("only_tags")):
            self._tag((*path, "only_tags"), tag)
        for tag, limit in tables(army.get("limits")).items():
            self._tag((*path, "limits", tag), tag)
            self._min_max((*path, "limits", tag), limit)
            self._min_max((*path, "limits", tag), limit, "_share_pct")
        for name, entry in tables(army.get("units")).items():
            self._entry((*path, "units", name), entry)

    def _entry(self, path: KeyPath, entry: Table) -> None:
        unit, escort = entry.get("unit", path[-1]), table(entry.get("escort"))
        if "unit" not in entry:
            self._refer("units", unit, path)
        self._min_max(path, entry)
        if "weight" not in entry:
            self.report(path, "has no weight. Add one, such as weight = 10.", "no_weight")
        off, least = always_zero(entry.get("weight")), entry.get("min", 0)
        if off and least is not BROKEN and not always_zero(least):
            self.report(
                path,
                "has a min, but its weight is always 0. Raise it, or set min = 0.",
                "min_without_weight",
            )
        brought = [unit, *(name for name, count in escort.items() if count != 0)]
        free = all(self.units.get(name, {}).get("cost") == 0 for name in brought)
        capped = "max" in entry or entry.get("after_pick") in (0, BROKEN)
        if free and not capped and not off and entry.get("escort") is not BROKEN:
            text = "is free, so its picks would never stop. Add a max, or after_pick = 0."
            self.report(path, text, "free_entry")

    def _list(self, path: KeyPath, fixed_list: Table) -> None:
        counts = table(fixed_list.get("units"))
        valid = fixed_list["units"] is not BROKEN and BROKEN not in counts.values()
        if valid and not 0 < sum(counts.values()) <= MAX_UNITS:
            self.report((*path, "units"), f"must hold from 1 to {MAX_UNITS:,} units.")
