"""Which rules the search looks after, what it may change for them, and what it tries first."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...analysis.reach import armies_of
from ...authoring.load.source import SourceCampaign
from ...engines.packed import Floats
from ...runtime.entries import part_of
from ...runtime.layout import ResolvedBattle
from .goal import Goal
from .measure import brings_subject
from .settings import Setting, givers, settings_in
from .variables import Variable, Variables

Stretches = dict[Setting, tuple[int, int]]  # the progress at which a goal reads each setting


def in_play(
    source: SourceCampaign, goals: Sequence[Goal], variables: Variables
) -> tuple[list[Goal], list[Variable]]:
    """The goals that do not hold, and all that a change for them could reach."""
    if all(goal.held for goal in goals):
        return [], []
    read = {goal: _stretches(source, goal) for goal in goals if goal.before and any(goal.sides())}
    givers_of = {goal: {g for s in own for g in givers(source, s, s)} for goal, own in read.items()}
    playing = [goal for goal, own in read.items() if own and not goal.held]
    for goal in playing:
        playing += [g for g in read if g not in playing and givers_of[g] & read[goal].keys()]
    by_rule: dict[tuple[int, Setting], list[int]] = defaultdict(list)
    for goal in playing:
        goal.add_points(goal.before)
        for setting, stretch in read[goal].items():
            by_rule[goal.number, setting] += stretch
    for goal in playing:  # those that do not hold come first
        for setting in read[goal]:
            ends = by_rule[goal.number, setting]
            variables.add(setting, goal.grid, (min(ends), max(ends)), spare=goal.held)
    found = variables.all()
    return playing if found else [], found


def _stretches(source: SourceCampaign, goal: Goal) -> Stretches:
    """A group may read a setting at an offset from the rule's own progress."""
    offsets: dict[Setting, set[int]] = defaultdict(set)
    for request in goal.grid.requests:
        for setting, inner in settings_in(ResolvedBattle(source.campaign, request)):
            offsets[setting].add(inner.progress - request.progress if inner else 0)
    steps = goal.grid.progress_of(goal.grid.requests)
    return {
        setting: (max(steps[0] + min(own), 0), min(steps[-1] + max(own), 100))
        for setting, own in offsets.items()
    }


def ranks(
    source: SourceCampaign, goals: Sequence[Goal], variables: Sequence[Variable]
) -> tuple[Floats, Floats]:
    """Levels and costs. First come the entries that the rules name, then their curves' points."""
    levels, costs = [], []
    for variable in variables:
        own = any(_is_subject(source, goal, s) for goal in goals for s in variable.moves)
        point_level = 1 if own and isinstance(variable.start, list) else 2
        levels.append(3 if variable.spare else point_level if variable.fine else 0 if own else 1)
        dear = (
            1.5
            if variable.setting[-1] != "weight"
            else 1.2
            if variable.setting[0] != "armies"
            else 1
        )
        costs.append(
            dear * (1 if own else 2) * (3 if variable.spare else 1.5 if variable.fine else 1)
        )
    return np.array(levels) - min(levels), np.array(costs)


def _is_subject(source: SourceCampaign, goal: Goal, setting: Setting) -> bool:
    campaign, rule = source.campaign, goal.rule
    if setting[-3] == "missions":
        return rule.army in armies_of(campaign, str(setting[-2]))
    if setting[0] != "armies":
        return bool(rule.army) and setting[-2] == rule.army
    entry = next(e for e in campaign.armies[str(setting[1])]["entries"] if e["id"] == setting[3])
    first = part_of(campaign.units[entry["unit"]], 1)
    parts = [first._replace(tags=(*first.tags, *entry.get("added_tags", ())))]
    parts += [part_of(campaign.units[each["unit"]], 1) for each in entry["escort"]]
    return bool(rule.stat) or brings_subject(rule, str(setting[1]), "weight", parts)
