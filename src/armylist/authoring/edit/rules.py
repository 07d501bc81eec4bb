"""Keeping design rules valid when what they name is renamed or deleted."""

from collections.abc import Collection, Sequence

from ..load.missions import bases
from ..load.model import BUILT_IN_STATS, Rule
from ..load.patterns import matching
from ..load.rules import all_rules, all_stats, rule_missions
from ..load.source import SourceCampaign
from ..load.tables import listed
from .edits import Drop, Edit, Put, ReplaceNames
from .inheritance import inherited, things_after


def follow_rename(source: SourceCampaign, old: str, new: str) -> list[Edit]:
    """A rule whose pattern no longer matches a renamed mission names it."""
    ids = [new if name == old else name for name in source.campaign.missions]
    edits: list[Edit] = []
    for path, rule in all_rules(source.written):
        names = listed(rule.get("mission"))
        if any(old in matching(name, source.campaign.missions) for name in names):
            left = [n for each in names if matching(n := new if each == old else each, ids)]
            if not any(new in matching(name, ids) for name in left):
                left.append(new)
            if left != names:
                alone = isinstance(rule["mission"], str) and len(left) == 1
                edits.append(Put((*path, "mission"), left[0] if alone else left))
    return edits


def follow_removals(
    source: SourceCampaign, removals: Sequence[Edit], tags: Collection[str]
) -> tuple[list[Edit], list[str]]:
    """A rule goes with its subject, or with the last mission that it is about."""
    if not source.file.expect:
        return [], []
    gone = {edit.path for edit in removals if isinstance(edit, Drop)}
    units = {n: u for n, u in source.written.get("units", {}).items() if ("units", n) not in gone}
    stats = {*all_stats(units), *BUILT_IN_STATS}
    missions = inherited(things_after(source, removals, section="missions"), "missions")
    only_bases = bases(missions, source.written["expect"])
    ids = missions.keys() - only_bases
    edits: list[Edit] = []
    notes: list[str] = []
    for number, rule in reversed(list(enumerate(source.file.expect))):
        if (
            not gone.isdisjoint({("units", rule.unit), ("armies", rule.army)})
            or (rule.tag and rule.tag not in tags)
            or (rule.stat and rule.stat not in stats)
            or not rule_missions(source.written["expect"][number], missions, only_bases)
        ):
            edits.append(Drop(("expect", number)))
            notes.append(f"{_rule_name(rule)} is deleted.")
        elif lost := [name for name in listed(rule.mission) if not matching(name, ids)]:
            edits.append(ReplaceNames(("expect", number, "mission"), dict.fromkeys(lost, ())))
            notes.append(f"{_rule_name(rule)} no longer names {', '.join(lost)}.")
    return edits, notes


def _rule_name(rule: Rule) -> str:
    return f"The rule about {rule.subject[1]} in {rule.missions_text}"
