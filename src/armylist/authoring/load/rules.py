"""Design rules: the missions that each is about, and the keys that may stand together."""

from collections.abc import Collection, Container, Iterator

from ...runtime.errors import quote
from ...runtime.format import MAX_UNITS
from .links import all_tags
from .missions import is_battle, outermost
from .mistakes import MistakeLog
from .model import BUILT_IN_STATS
from .patterns import is_pattern, matching, no_match
from .spans import KeyPath
from .tables import BROKEN, Table, items, listed, table, tables

SUBJECTS = ("unit", "tag", "stat", "army")
MEASURES = ("chance_pct", "mean", "share_pct")


def named_missions(rule: Table, missions: Collection[str], bases: Container[str]) -> list[str]:
    """Those that its `mission` matches, in order of id."""
    patterns = listed(rule["mission"]) if "mission" in rule else None
    found = missions if patterns is None else {m for p in patterns for m in matching(p, missions)}
    return sorted(name for name in found if name not in bases)


def only_mission(rule: Table, missions: dict[str, Table]) -> Table:
    """The mission of a rule that gives just its id, which cannot be passed over. Else empty."""
    return missions.get(name, {}) if isinstance(name := rule.get("mission"), str) else {}


def rule_missions(rule: Table, missions: dict[str, Table], bases: Container[str]) -> list[str]:
    """The named missions that have the rule's group."""
    named = named_missions(rule, missions, bases)
    return [m for m in named if "group" not in rule or holders(missions, m, rule["group"])]


def holders(missions: dict[str, Table], name: str, group: str) -> set[str]:
    """The missions that give this one an outermost group of that id."""
    return {each for each in outermost(missions, name) if group in table(missions[each]["groups"])}


def all_rules(data: Table) -> Iterator[tuple[KeyPath, Table]]:
    for number, rule in enumerate(items(data.get("expect"))):
        if isinstance(rule, dict):
            yield ("expect", number), rule


def all_stats(units: dict[str, Table]) -> set[str]:
    return {name for unit in units.values() for name in table(unit.get("stats"))}


class RuleCheck:
    """`data` has passed `validate`, and `missions` have their inherited keys."""

    def __init__(
        self, data: Table, missions: dict[str, Table], bases: set[str], report: MistakeLog
    ) -> None:
        self.data, self.missions, self.bases, self.report = data, missions, bases, report
        self.units = tables(data.get("units"))
        self.tags, self.stats = all_tags(data), all_stats(self.units)

    def check(self) -> None:
        for name, unit in self.units.items():
            for stat in table(unit.get("stats")).keys() & BUILT_IN_STATS:
                text = "is a stat that every force has already. Choose another name."
                self.report(("units", name, "stats", stat), text, "reserved_stat")
        for path, rule in all_rules(self.data):
            self._names(path, rule)
            self._keys(path, rule)
            self._patterns(path, rule)
            self._window(path, rule, only_mission(rule, self.missions))
            if named := named_missions(rule, self.missions, self.bases):
                self._group(path, rule, named)

    def _names(self, path: KeyPath, rule: Table) -> None:
        if isinstance(tag := rule.get("tag"), str) and tag not in self.tags:
            self.report.unknown((*path, "tag"), "unit with the tag", tag, self.tags)
        known = [*sorted(self.stats), *BUILT_IN_STATS]
        if isinstance(stat := rule.get("stat"), str) and stat not in known:
            stats = (unit.get("stats") for unit in self.units.values())
            if self.data.get("units") is not BROKEN and BROKEN not in stats:
                self.report.unknown((*path, "stat"), "unit with the stat", stat, known)

    def _keys(self, path: KeyPath, rule: Table) -> None:
        report, at_least = self.report, rule.get("at_least", BROKEN)
        subjects = [key for key in SUBJECTS if key in rule]
        if len(subjects) != 1:
            report(path, f"needs exactly one of {', '.join(SUBJECTS)}.", "one_subject")
        if sum(measure in rule for measure in MEASURES) != 1:
            report(path, f"needs exactly one of {', '.join(MEASURES)}.", "one_measure")
        elif "at_least" in rule and "chance_pct" not in rule:
            report((*path, "at_least"), "goes only with chance_pct. Drop it.", "unused_at_least")
        elif subjects == ["army"]:
            for key in rule.keys() & {"mean", "share_pct", "at_least"}:
                text = (
                    "does not go with army. Give chance_pct alone: the chance that it is fielded."
                )
                report((*path, key), text, "wrong_measure")
        elif subjects == ["stat"]:
            if "share_pct" in rule:
                text = "does not go with stat. Give a mean, or at_least and chance_pct."
                report((*path, "share_pct"), text, "wrong_measure")
            elif "chance_pct" in rule and "at_least" not in rule:
                text = "needs at_least, the total that a force must reach. Add it, or give a mean."
                report((*path, "chance_pct"), text, "wrong_measure")
        elif at_least is not BROKEN and (at_least % 1 or not 1 <= at_least <= MAX_UNITS):
            text = f"must be a whole number from 1 to {MAX_UNITS:,}, not {quote(at_least)}."
            report((*path, "at_least"), text, "bad_value")
        elif (mean := items(rule.get("mean"))) and mean[0] < 0:
            report((*path, "mean"), f"must be at least 0, not {quote(mean[0])}.", "bad_value")

    def _patterns(self, path: KeyPath, rule: Table) -> None:
        if self.data.get("missions") is BROKEN:
            return
        ids = table(self.data.get("missions"))
        if "mission" not in rule and not ids:
            self.report(path, "is about every mission, and there is none. Add a mission.")
        for name in filter(is_pattern, listed(rule.get("mission"))):
            if not named_missions({"mission": name}, ids, self.bases):
                text = no_match(name, [each for each in ids if each not in self.bases])
                self.report((*path, "mission"), text, "unknown_id", name)

    def _window(self, path: KeyPath, rule: Table, mission: Table) -> None:
        ours, theirs = items(rule.get("progress")), items(mission.get("progress"))
        if ours and theirs and (ours[0] > theirs[1] or ours[1] < theirs[0]):
            text = f"lies outside the mission's {theirs}. Move it inside."
            self.report((*path, "progress"), text)

    def _group(self, path: KeyPath, rule: Table, named: list[str]) -> None:
        group, missions = rule.get("group"), self.missions
        battle = any(is_battle(missions[name]) for name in named)
        if group is None and "number" in table(rule.get("when")) and battle:
            text = 'picks a copy of a group. Add a line group = "...", or drop it.'
            self.report((*path, "when", "number"), text, "number_without_group")
        if not isinstance(group, str):
            return
        known = [missions[each]["groups"] for name in named for each in outermost(missions, name)]
        if not known:
            who = "its missions have" if named[1:] else f"the mission {named[0]} has"
            self.report((*path, "group"), f"{who} no groups. Drop this key.", "no_groups")
        elif BROKEN not in known and not any(group in groups for groups in known):
            kind = f"outermost group of {'its missions' if named[1:] else named[0]} called"
            names = {each for groups in known for each in groups}
            self.report.unknown((*path, "group"), kind, group, names)
