"""The odds of a battle of separate forces, from the odds of each force. They rank no lineups."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce
from math import inf
from typing import NamedTuple, TypeVar

import numpy as np

from ...runtime.candidates import ArmyCandidate
from ...runtime.format import STAT_DECIMALS
from ...runtime.generator import text_hash
from ...runtime.resolve import Resolved
from .memo import Memo
from .requests import of_list
from .results import Failures, Odds, Spent, Spread, Total, margin, mix_totals, rolls_behind
from .separate import BattlePart, Branch
from .stats import Histogram
from .tally import SIZE, Feature

K = TypeVar("K", int, float, str)
MOST_COPIES, MOST_PAIRS = 64, 100_000  # past either, a sample of whole battles is quicker
SUMS_KEPT = 20_000
WIDE = 1 << 48  # a total of FIT is the budget times this, plus the supply spent
FIT, OVERSPENT, STEERED = ("fit", ""), ("overspent", ""), ("steered", "")
_NONE = Total({0: 1.0}, 0, 0)


class _TooManyTotalsError(Exception):
    pass


class Sums(NamedTuple):
    """What a part of a battle adds to it. An army, a mission and a group count 1 each time."""

    totals: dict[Feature, Total]
    means: dict[Feature, float]  # the supply of each unit and tag, and the uses of each sample
    rolls: float  # of the smallest sample


class SeparateOdds:
    """`of_army` takes an army, a number of rolls and the first seed."""

    def __init__(self, of_army: Callable[[ArmyCandidate, int, int], Odds]) -> None:
        self._of_army, self._sums = of_army, Memo(SUMS_KEPT)

    def of(
        self, battle: BattlePart, rolls: int, group: str | None = None, number: int | None = None
    ) -> Odds | None:
        """Of the battle, or of a group's copies. None where only a sample will do."""
        try:
            if group is None:
                return _odds(self._made(battle, rolls))
            copies = [c for c in battle.branches if c.name == group and number in (None, c.number)]
            if battle.is_choice or not copies:
                return None
            total = sum(each.chance for each in copies)
            odds = _odds(_mixed([(c.chance / total, self._kept(c.part, rolls)) for c in copies]))
        except _TooManyTotalsError:
            return None
        return replace(odds, groups=_gathered((c.name, c.chance) for c in battle.branches))

    def _kept(self, part: BattlePart, rolls: int) -> Sums:
        return self._sums.get((part.key, rolls), partial(self._made, part, rolls))

    def _made(self, part: BattlePart, rolls: int) -> Sums:
        if part.force:
            return self._of_force(part.force, rolls)
        if part.is_choice:
            return _mixed([(b.chance, self._drawn(b, rolls)) for b in part.branches])
        return reduce(_added, map(partial(self._copy, rolls=rolls), part.branches))

    def _drawn(self, option: Branch, rolls: int) -> Sums:
        return _added(self._kept(option.part, rolls), _once("mission", option.name))

    def _copy(self, copy: Branch, rolls: int) -> Sums:
        """Only the outermost groups are counted."""
        inner = self._kept(copy.part, rolls)
        totals = {feature: each for feature, each in inner.totals.items() if feature[0] != "group"}
        sums = _added(inner._replace(totals=totals), _once("group", copy.name))
        absent = Sums({}, {}, inf)
        return (
            sums if copy.chance >= 1 else _mixed([(copy.chance, sums), (1 - copy.chance, absent)])
        )

    def _of_force(self, force: Resolved, rolls: int) -> Sums:
        """Each army and budget has seeds of its own, so that their errors are independent."""
        parts, total = [], sum(force.weights)
        for each in force.candidates:
            name = f"{each.id}/{force.budget}"
            if isinstance(each, ArmyCandidate):
                odds = self._of_army(each, rolls, text_hash(name) // 2)
            else:
                odds = of_list(each, force.budget)
            parts.append((each.weight / total, _added(_sums(odds, name), _once("army", each.id))))
        return _mixed(parts)


def _once(kind: str, name: str) -> Sums:
    return Sums({(kind, name): Total({1: 1.0}, 1, 1)}, {}, inf)


def _sums(odds: Odds, sample: str) -> Sums:
    spreads = {("unit", name): each for name, each in odds.units.items()}
    spreads |= {("tag", name): each for name, each in odds.tags.items()} | {SIZE: odds.size}
    totals = {
        feature: Total({n: p for n, p in enumerate(each.counts) if p}, each.least, each.most)
        for feature, each in spreads.items()
    }
    totals |= {("stat", name): total for name, total in odds.stats.items()}
    totals[FIT] = Total({odds.budget * WIDE + n: p for n, p in odds.spent.chances.items()}, 0, 0)
    if (over := odds.spent.max - odds.budget) > 0:  # a list
        totals[OVERSPENT] = Total({0: 1.0}, 0, over)
    if odds.steered:
        totals[STEERED] = Total({0: 1 - odds.steered, 1: odds.steered}, 0, 1)
    means = {feature: each.share * max(odds.budget, 1) for feature, each in spreads.items()}
    if not odds.error:
        return Sums(totals, means, inf)
    return Sums(totals, means | {("sample", sample): 1.0}, rolls_behind(odds.error))


def _added(a: Sums, b: Sums) -> Sums:
    totals, means = a.totals | b.totals, a.means | b.means
    for feature in a.totals.keys() & b.totals.keys():
        totals[feature] = _total_of_both(a.totals[feature], b.totals[feature], feature[0] == "stat")
    for feature in a.means.keys() & b.means.keys():
        means[feature] += a.means[feature]
    return Sums(totals, means, min(a.rolls, b.rolls))


def _total_of_both(a: Total, b: Total, is_stat: bool) -> Total:
    if len(a.chances) * len(b.chances) > MOST_PAIRS:
        raise _TooManyTotalsError
    least, most = a.least + b.least, a.most + b.most
    if is_stat:  # it has many totals, and decimals
        totals, both = np.add.outer([*a.chances], [*b.chances]).round(STAT_DECIMALS), Histogram()
        both.add(totals.ravel(), np.outer([*a.chances.values()], [*b.chances.values()]).ravel())
        return both.total((round(least, STAT_DECIMALS), round(most, STAT_DECIMALS)))
    chances: dict[float, float] = {}
    for y, q in b.chances.items():
        for x, p in a.chances.items():
            chances[x + y] = chances.get(x + y, 0.0) + p * q
    return Total(chances, least, most)


def _mixed(parts: Sequence[tuple[float, Sums]]) -> Sums:
    """Of a draw among parts, each with its chance."""
    if len(parts) == 1:
        return parts[0][1]
    totals, means = {}, defaultdict[Feature, float](float)
    for feature in dict.fromkeys(feature for _, sums in parts for feature in sums.totals):
        each = [(p, sums.totals.get(feature, _NONE)) for p, sums in parts]
        totals[feature] = mix_totals(each)
    for p, sums in parts:
        for feature, mean in sums.means.items():
            means[feature] += p * mean
    return Sums(totals, dict(means), min(sums.rolls for _, sums in parts))


def _odds(sums: Sums) -> Odds:
    """A sample that serves n forces of a battle is worth a sample of battles an nth of its size."""
    by_kind: dict[str, dict[str, Total]] = defaultdict(dict)
    for (kind, name), total in sorted(sums.totals.items()):
        by_kind[kind][name] = total
    fits = [(*divmod(int(fit), WIDE), p) for fit, p in sums.totals[FIT].chances.items()]
    budget = sum(own * p for own, _, p in fits)
    uses = max([1.0, *(n for (kind, _), n in sums.means.items() if kind == "sample")])

    def spreads(kind: str) -> dict[str, Spread]:
        return {
            name: Spread(
                [each.chances.get(n, 0.0) for n in range(int(max(each.chances)) + 1)],
                sums.means[kind, name] / (budget or 1),
                int(each.least),
                int(each.most),
            )
            for name, each in by_kind[kind].items()
        }

    def chances(kind: str) -> dict[str, float]:
        return {name: each.at_least(1) for name, each in by_kind[kind].items()}

    gap = sum(abs(spent - own) * p for own, spent, p in fits)
    spent = _gathered((spent, p) for _, spent, p in fits)
    pct = _gathered((100 * spent / own if own else 100.0, p) for own, spent, p in fits)
    over = 100 * sums.totals.get(OVERSPENT, _NONE).most / max(min(fits)[0], 1)
    ends = (min(pct), max(pct)) if sums.rolls == inf else (0, max(100 + over, *pct))
    return Odds(
        budget=round(budget),
        error=margin(sums.rolls / uses),
        armies=chances("army"),
        units=spreads("unit"),
        tags=spreads("tag"),
        size=spreads("size")[""],
        spent=Spent(spent, sums.means[SIZE], gap / (budget or 1)),
        steered=chances("steered").get("", 0.0),
        one_kind=0.0,
        lineups=[],
        repeat=1.0,
        entries={},
        stats=by_kind["stat"],
        spent_pct=Total(pct, *ends),
        groups={name: each.mean for name, each in by_kind["group"].items()},
        missions=chances("mission"),
        failures=Failures(0.0, {}, {}),
    )


def _gathered(pairs: Iterable[tuple[K, float]]) -> dict[K, float]:
    """The chances summed by value, the lowest first."""
    chances: dict[K, float] = {}
    for value, chance in sorted(pairs):
        chances[value] = chances.get(value, 0.0) + chance
    return chances
