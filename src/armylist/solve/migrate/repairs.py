"""Changes that take away what `check` warns of in a fitted army, and keep it near its lists."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...analysis.check.bounds import OFTEN
from ...analysis.check.findings import RawFinding
from ...analysis.wording import ranges
from ...authoring.load.tables import Table
from ...engines.packed import Floats
from .army import TrialArmy
from .by_budget import Budgets
from .curves import EASED_OVER, eased

WARNING = 0.01  # the distance from the lists that one warning fewer is worth
OF_TRIES = {"flicker", "overruled", "filler"}
FEWER_TRIES = (None, 4, 2)
SLOWER = (2, 4, 10, 50)
MIXED = 0.25  # of forces: two units that no list joins, and more hold, become rivals
AS_OFTEN = 0.05  # of forces


class Judged(NamedTuple):
    army: TrialArmy
    findings: list[RawFinding]
    score: float  # lower is better

    def subjects(self, *lints: str) -> list[str]:
        return [str(each.path[-1]) for each in self.findings if each.rule in lints]


class Repaired(NamedTuple):
    table: Table
    silenced: dict[str, str]  # by lint: what the lists did that shows it to be meant


def repaired(army: TrialArmy, budgets: Budgets | None) -> Repaired:
    best = _with_rivals(_with_fewer_tries(_judged(army)))
    meant = []
    for name in sorted(best.subjects("unlock-jump")):
        unit = army.stats.units.index(name)
        if army.stats.opens_with_a_window(unit):
            meant.append(name)
            continue
        for trial in _eased(best.army, unit):
            if name not in (judged := _judged(trial)).subjects("unlock-jump"):
                best = min(best, judged, key=lambda each: each.score)
                break
    if best.subjects("swarm"):
        best.army.max_units = army.stats.most_units
    silenced = {}
    for name in meant:
        best.army.keys[army.stats.units.index(name)]["silence"] = ["unlock-jump"]
        silenced["unlock-jump"] = f"a window brought in {', '.join(meant)} at one step"
    table = best.army.table()
    if best.subjects("one-unit") and (steps := _steps_of_one_kind(best.army)):
        table["silence"] = ["one-unit"]
        where = f"progress {ranges(steps)}"
        if budgets:
            where = f"some budgets from {budgets.at(steps[0])} to {budgets.at(steps[-1])}"
        silenced["one-unit"] = f"its lists held one kind of unit alone at {where}"
    return Repaired(budgets.army(table) if budgets else table, silenced)


def _judged(army: TrialArmy) -> Judged:
    findings = army.findings()
    return Judged(army, findings, army.distance() + WARNING * len(findings))


def _with_fewer_tries(first: Judged) -> Judged:
    """Fewer leave more unspent, and the army must still miss the budget by less than its lists."""
    best = first
    for tries in FEWER_TRIES if first.army.tries else ():
        if not best.subjects(*OF_TRIES):
            break
        trial = first.army.copy()
        trial.tries = tries
        if trial.miss() > trial.stats.miss:
            continue
        trial.correct(3)
        best = min(best, _judged(trial), key=lambda each: each.score)
    return best


def _with_rivals(best: Judged) -> Judged:
    """Keep apart what the lists did, unless the budget would then decide which of them comes."""
    trial, counts, names = best.army.copy(), best.army.roll(), best.army.stats.units
    for one, other in combinations(range(len(names)), 2):
        steps = trial.stats.apart(one, other)
        if not steps or names[other] in trial.stats.tags:  # a tag would match other units too
            continue
        if (counts[steps, :, one] * counts[steps, :, other] > 0).mean() > MIXED:
            trial.keys[one].setdefault("never_with", []).append(names[other])
    if trial.keys == best.army.keys:
        return best
    trial.correct(3)
    judged = _judged(trial)
    return judged if len(judged.subjects(*OF_TRIES)) <= len(best.subjects(*OF_TRIES)) else best


def _eased(army: TrialArmy, unit: int) -> Iterator[TrialArmy]:
    for slower in SLOWER:
        if curve := eased(army.fit.curves[unit], slower):
            trial = army.copy()
            trial.fit.curves[unit] = curve
            least, risen = trial.keys[unit].get("min"), min(curve) + EASED_OVER
            ends = least[2][0] if isinstance(least, list) and least[2:] else 100
            if isinstance(least, list) and not least[0][1] and least[0][0] < risen < ends - 1:
                least[:2] = [[risen, 0], [risen + 1, 1]]  # or it would bring the unit in at once
            yield trial


def _steps_of_one_kind(army: TrialArmy) -> list[int]:
    """Where the lists mostly hold one kind. Empty if the army does so more often than they."""

    def part(counts: Floats) -> float:
        return float(((counts > 0).sum(axis=-1) == 1).mean())

    lists = np.array([part(counts) for counts in army.stats.drawn])
    if part(army.roll()) > lists.mean() + AS_OFTEN:
        return []
    return [int(progress) for progress in army.stats.progress[lists >= 2 * OFTEN]]
