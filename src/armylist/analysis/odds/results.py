"""The odds of a request, and how those of several armies mix."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest
from math import inf, sqrt
from operator import mul
from typing import Any, NamedTuple

from ...runtime.reasons import Reason
from ..wording import percent

Z95 = 1.96
ROUGH_ROLLS = 250  # for a first look. Such odds are never exact, and rank no lineups.
DOUBT = 2.5 / sqrt(ROUGH_ROLLS)  # of a lint's rough figure, times the deviation of one roll's
LINEUPS_KEPT = 10


@dataclass(frozen=True)
class Spread:
    """How many of something a force holds. `counts[n]` is the chance of exactly n.

    No force holds fewer than `least` or more than `most`: caps and minimums prove that, which a
    sample cannot. `share` is the mean supply spent on it, over the budget.
    """

    counts: list[float]
    share: float
    least: int
    most: int

    @property
    def chance(self) -> float:
        return self.at_least(1)

    @property
    def mean(self) -> float:
        return float(sum(map(mul, self.counts, range(len(self.counts)))))

    def at_least(self, count: int) -> float:
        return min(sum(self.counts[count:], 0.0), 1.0) if any(self.counts[:count]) else 1.0

    @property
    def usual(self) -> tuple[int, int]:
        """The counts between which the middle four fifths of forces lie."""
        return self.quantile(0.1), self.quantile(0.9)

    def quantile(self, fraction: float) -> int:
        """The least count that this fraction of forces do not pass."""
        below = 0.0
        for count, chance in enumerate(self.counts):
            if (below := below + chance) >= fraction:
                return count
        return len(self.counts) - 1

    def to_json(self) -> dict[str, Any]:
        return {
            "chance": self.chance,
            "mean": self.mean,
            "share": self.share,
            "counts": self.counts,
        }


ABSENT = Spread([1.0], 0.0, 0, 0)


@dataclass(frozen=True)
class Total:
    """A stat's total in a force. `chances` maps each total to its chance, the lowest first.

    No force has less than `least` or more than `most`.
    """

    chances: dict[float, float] = field(repr=False)
    least: float
    most: float

    @property
    def mean(self) -> float:
        mean = sum(map(mul, self.chances, self.chances.values()), 0.0)
        return min(max(mean, self.least), self.most)

    @property
    def usual(self) -> tuple[float, float]:
        """The totals between which the middle four fifths of forces lie."""
        totals, below = list(self.chances), list(accumulate(self.chances.values()))
        return totals[bisect_left(below, 0.1)], totals[bisect_left(below, 0.9)]

    def at_least(self, total: float) -> float:
        if total <= next(iter(self.chances)):
            return 1.0
        return min(sum((p for each, p in self.chances.items() if each >= total), 0.0), 1.0)

    def to_json(self) -> dict[str, Any]:
        return {"mean": self.mean, "usual": list(self.usual)}


ZERO = Total({0.0: 1.0}, 0.0, 0.0)


@dataclass(frozen=True)
class Spent:
    """`chances` maps each total to its chance. `miss` is the mean gap to the budget, over it."""

    chances: dict[int, float]
    mean: float
    miss: float

    @property
    def min(self) -> int:
        return min(self.chances)

    @property
    def max(self) -> int:
        return max(self.chances)


@dataclass(frozen=True)
class Likely:
    army: str  # or list
    units: dict[str, int]
    chance: float


class Failures(NamedTuple):
    """Of a battle: how often a seed fields nothing and why, and why each group is skipped."""

    chance: float
    out: dict[str, Reason]
    skipped: dict[str, tuple[str, Reason]]  # by outermost group: a copy's path, and its reason


@dataclass(frozen=True)
class Odds:
    """What a request produces. A unit or tag that cannot appear may be missing: use ABSENT."""

    budget: int
    error: float  # the 95% margin of a sampled chance; 0 if exact
    armies: dict[str, float]  # or lists
    units: dict[str, Spread]
    tags: dict[str, Spread]
    size: Spread  # of all units together
    spent: Spent
    steered: float
    one_kind: float  # the chance of a force with a single kind of unit
    lineups: list[Likely]  # the most likely, first
    repeat: float  # the chance that two forces are the same lineup
    entries: dict[str, dict[str, Spread]] = field(repr=False)  # by army, given that it is picked
    stats: dict[str, Total] = field(default_factory=dict)  # those that some unit here has
    # Of a battle:
    groups: dict[str, float] = field(default_factory=dict)  # the mean number of copies fielded
    missions: dict[str, float] = field(default_factory=dict)  # the chance that each is drawn
    skipped: dict[str, float] = field(default_factory=dict)  # by group: that some copy is
    failures: Failures | None = field(default=None, repr=False)
    spent_pct: Total | None = field(default=None, repr=False)  # its budget varies by seed

    @property
    def method(self) -> str:
        return "sampled" if self.error else "exact"

    @property
    def variety(self) -> float:
        """How many equally likely lineups would repeat as often as these do."""
        return 1 / self.repeat

    def shown(self, spread: Spread, at_least: int = 1) -> str:
        """A chance in words. It is "0%" or "100%" only where the bounds prove it."""
        if not spread.least < at_least <= spread.most:
            return percent(at_least <= spread.least)
        chance = spread.at_least(at_least)
        unseen = 3 * (2 * self.error / Z95) ** 2  # the rule of three
        if chance in (0, 1) and unseen > 0.001:
            return f"<{percent(unseen)}" if chance == 0 else f">{percent(1 - unseen)}"
        return percent(min(max(chance, 1e-6), 1 - 1e-6))

    def to_json(self) -> dict[str, Any]:
        """What `armylist odds --json` prints."""
        return {
            "method": self.method,
            "error": self.error,
            "budget": self.budget,
            "armies": self.armies,
            "spent": {
                "mean": self.spent.mean,
                "min": self.spent.min,
                "max": self.spent.max,
                "miss": self.spent.miss,
            },
            "steered": self.steered,
            "units": {name: spread.to_json() for name, spread in self.units.items()},
            "tags": {name: spread.to_json() for name, spread in self.tags.items()},
            "stats": {name: total.to_json() for name, total in self.stats.items()},
            "lineups": [vars(lineup) for lineup in self.lineups],
            "variety": self.variety,
            **(
                {key: getattr(self, key) for key in ("groups", "missions", "skipped")}
                if self.failures
                else {}
            ),
        }


def margin(rolls: float) -> float:
    """The 95% margin of a chance from this many rolls, at its widest."""
    return Z95 * 0.5 / sqrt(rolls)


def rolls_behind(error: float) -> float:
    """The other way round. Exact odds are worth any number of rolls."""
    return (Z95 * 0.5 / error) ** 2 if error else inf


def spending(chances: dict[int, float], budget: int) -> Spent:
    mean = sum(total * chance for total, chance in chances.items())
    gap = sum(abs(total - budget) * chance for total, chance in chances.items())
    return Spent(dict(sorted(chances.items())), mean, gap / max(budget, 1))


def mix(parts: Sequence[tuple[float, Odds]]) -> Odds:
    """The odds of a draw by weight among single armies' or lists' odds, all at one budget."""
    if len(parts) == 1:
        return parts[0][1]
    total = sum(weight for weight, _ in parts)
    parts = [(weight / total, odds) for weight, odds in parts]
    spent: dict[int, float] = {}
    seen = [(p, odds) for p, odds in parts if p > 0]
    for p, odds in seen:
        for supply, chance in odds.spent.chances.items():
            spent[supply] = spent.get(supply, 0.0) + p * chance
    lineups = [Likely(x.army, x.units, p * x.chance) for p, odds in seen for x in odds.lineups]
    return Odds(
        budget=parts[0][1].budget,
        error=sum(p * odds.error for p, odds in parts),
        armies={name: p for p, odds in parts for name in odds.armies},
        units=_mix_each([(p, odds.units) for p, odds in parts]),
        tags=_mix_each([(p, odds.tags) for p, odds in parts]),
        size=mix_spreads([(p, odds.size) for p, odds in parts]),
        spent=spending(spent, parts[0][1].budget),
        steered=sum(p * odds.steered for p, odds in parts),
        one_kind=sum(p * odds.one_kind for p, odds in parts),
        lineups=sorted(lineups, key=lambda lineup: -lineup.chance)[:LINEUPS_KEPT],
        repeat=sum(p * p * odds.repeat for p, odds in parts) + _shared(lineups),
        entries={name: entries for _, odds in parts for name, entries in odds.entries.items()},
        stats={
            name: mix_totals([(p, odds.stats.get(name, ZERO)) for p, odds in parts])
            for name in sorted({name for _, odds in parts for name in odds.stats})
        },
    )


def mix_totals(parts: Sequence[tuple[float, Total]]) -> Total:
    chances: dict[float, float] = {}
    for p, each in parts:
        for total, chance in each.chances.items() if p > 0 else ():
            chances[total] = chances.get(total, 0.0) + p * chance
    least, most = min(each.least for _, each in parts), max(each.most for _, each in parts)
    return Total(dict(sorted(chances.items())), least, most)


def mix_spreads(parts: Sequence[tuple[float, Spread]]) -> Spread:
    """The weights add up to 1."""
    rows = zip_longest(*([p * c for c in spread.counts] for p, spread in parts), fillvalue=0.0)
    counts = [sum(row) for row in rows]
    while counts[-1] == 0:
        counts.pop()
    return Spread(
        counts,
        sum(p * spread.share for p, spread in parts),
        min(spread.least for _, spread in parts),
        max(spread.most for _, spread in parts),
    )


def _mix_each(parts: Sequence[tuple[float, dict[str, Spread]]]) -> dict[str, Spread]:
    names = sorted({name for _, spreads in parts for name in spreads})
    return {name: mix_spreads([(p, each.get(name, ABSENT)) for p, each in parts]) for name in names}


def _shared(lineups: Iterable[Likely]) -> float:
    """The chance that two different armies or lists give the same one of these lineups."""
    seen: dict[tuple[tuple[str, int], ...], float] = {}
    shared = 0.0
    for lineup in lineups:
        key = tuple(lineup.units.items())
        shared += 2 * lineup.chance * seen.get(key, 0.0)
        seen[key] = seen.get(key, 0.0) + lineup.chance
    return shared


def shifts(odds: Odds, unbounded: Odds) -> list[tuple[float, str, int]]:
    """For one army: how far the budget moves each entry's chance of at least 1, 2 and 3 copies."""
    [real], [pure] = odds.entries.values(), unbounded.entries.values()
    found = []
    for name, spread in real.items():
        gap, first, second = 0.0, [*spread.counts, 0, 0], [*pure[name].counts, 0, 0]
        for n in (0, 1, 2):
            gap += first[n] - second[n]
            found.append((abs(gap), name, n + 1))
    return found
