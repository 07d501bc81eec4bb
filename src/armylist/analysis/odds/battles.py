"""The odds of a battle, or of one group's fielded copies, from a sample of whole battles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy as shallow_copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...engines.packed import Floats, Ints, Seeds
from ...engines.sampler import BATCH, batches
from ...engines.tick import Tick
from ...runtime.context import find
from ...runtime.entries import Part, part_of
from ...runtime.errors import CannotFieldError
from ...runtime.format import MAX_BATTLE_SUPPLY
from ...runtime.layout import Copy, ResolvedBattle
from ...runtime.reasons import Reason
from ...runtime.resolve import cannot_field
from ..reach import groups_of, reach
from .battle_bounds import BattleBounds, leaves
from .battle_cache import BattleCache
from .battle_sampler import Battles, BattleSampler, CopyForces, Flags, Occurrence, Reweigh, picks_of
from .results import LINEUPS_KEPT, Failures, Likely, Odds, Spent, Spread, margin
from .stats import Histogram, StatTally, spent_pct, stats_of
from .tally import SALT, SIZE, Feature

FORCES_AT_A_TIME = 600_000  # memory is that of so many forces, however many rolls there are


class BattleTable(NamedTuple):
    """A row for each fielded battle, or for each fielded copy of a group."""

    seeds: Ints  # the place of each row's seed
    budget: Ints
    spent: Ints
    steered: Flags
    heads: dict[Feature, Ints]
    supply: dict[Feature, Ints]
    sources: dict[str, Flags]  # by army or list: whether the row holds a force of it
    missions: dict[str, Flags]
    forces: list[tuple[Ints, CopyForces]]  # with the row of each
    draws: list[tuple[Ints, Occurrence]]  # of missions, likewise

    def counts(self, units: Sequence[Part]) -> Ints:
        """A column for each of these units."""
        none = np.zeros_like(self.spent)
        return np.transpose([self.heads.get(("unit", part.unit), none) for part in units])


class BattleSample:
    """With a `group`, the request's input `number` picks one of its copies."""

    def __init__(
        self, battle: ResolvedBattle, group: str | None = None, shared: BattleCache | None = None
    ) -> None:
        self.battle, self.group, self.sampler = battle, group, BattleSampler(battle, shared)
        number = dict(battle.request.inputs).get("number")
        self.number = None if number is None else int(number)
        if group is not None:
            find("group", group, groups_of(battle.index, battle.request.mission or ""))
        self.at_a_time = min(
            max(FORCES_AT_A_TIME // max(battle.layout.source.size.copies, 1), 1), BATCH
        )

    @cached_property
    def with_stats(self) -> list[Part]:
        """One of each unit that has stats, among those that the mission's forces may hold."""
        index = self.battle.index
        if not any("stats" in unit for unit in index.units.values()):
            return []
        things = reach(index, self.battle.request.mission or "")
        return [part_of(index.units[each["id"]], 1) for each in things if "stats" in each]

    def stats_in(self, table: BattleTable) -> dict[str, Floats]:
        """Each stat's total in each row."""
        stats, counts = stats_of([[p] for p in self.with_stats]), table.counts(self.with_stats)
        return {name: stat.totals(counts) for name, stat in stats.items()}

    def table(self, seeds: Seeds, reweigh: Reweigh | None = None) -> tuple[BattleTable, Battles]:
        battles = self.sampler.roll(seeds, reweigh)
        return self._table_of(battles), battles

    def _table_of(self, battles: Battles) -> BattleTable:
        places: dict[tuple[str, int] | None, Ints] = {}  # by copy: each seed's row
        if self.group is None:
            rows = np.flatnonzero(battles.fielded)
            budget = (battles.own_budget + (self.battle.request.budget or 0))[rows]
            places[None] = np.cumsum(battles.fielded) - 1
        else:
            copies = [each for each in battles.copies if self._key(each.outer)]
            rows = np.concatenate([np.zeros(0, np.int64), *(each.rows for each in copies)])
            budget = np.concatenate(
                [rows[:0], *(each.budget for each in copies if each.budget is not None)]
            )
            start = 0
            for each in copies:
                place = places.setdefault(self._key(each.outer), np.zeros_like(battles.spent))
                place[each.rows], start = start + np.arange(len(each.rows)), start + len(each.rows)
        return self._fill(rows, budget, places, battles)

    def _key(self, copy: Copy | None) -> tuple[str, int] | None:
        wanted = copy and copy.group == self.group and self.number in (None, copy.number)
        return (copy.group, copy.number) if copy and wanted else None

    def _fill(
        self,
        seeds: Ints,
        budget: Ints,
        places: dict[tuple[str, int] | None, Ints],
        battles: Battles,
    ) -> BattleTable:
        size = len(seeds)
        picks: dict[tuple[tuple[Part, ...], ...], Ints] = {}  # by what each column brings
        sources: dict[str, Flags] = defaultdict(lambda: np.zeros(size, np.bool_))
        missions, steered = sources.copy(), np.zeros(size, np.bool_)
        own, draws = [], []
        for forces in battles.forces:
            if (place := places.get(self._key(forces.outer))) is not None:
                rows, brings = place[forces.rows], tuple(picks_of(forces.candidate))
                own.append((rows, forces))
                if brings not in picks:
                    picks[brings] = np.zeros((size, len(brings)), np.int64)
                picks[brings][rows] += forces.counts
                sources[forces.candidate.id][rows] = True
                steered[rows] |= forces.steered
        for drawn in battles.missions:
            if (place := places.get(self._key(drawn.outer))) is not None:
                draws.append((rows := place[drawn.rows], drawn))
                missions[drawn.name][rows] = True
        heads: dict[Feature, Ints] = defaultdict(lambda: np.zeros(size, np.int64))
        supply = heads.copy()
        for brings, counts in picks.items():
            for parts, column in zip(brings, np.ascontiguousarray(counts.T), strict=True):
                for unit, copies, cost, tags, _ in parts:
                    for feature in (("unit", unit), *(("tag", tag) for tag in tags), SIZE):
                        heads[feature] += column * copies
                        supply[feature] += column * (copies * cost)
        heads[SIZE] += 0
        return BattleTable(
            seeds,
            budget,
            supply[SIZE],
            steered,
            dict(heads),
            dict(supply),
            dict(sources),
            dict(missions),
            own,
            draws,
        )

    def odds(self, rolls: int, first: int = 0, tick: Tick | None = None) -> Odds:
        """Raises CannotFieldError if none of these seeds fields anything."""
        rolled = map(self.sampler.roll, batches(first, rolls, self.at_a_time, tick))
        return self.odds_of(rolled, rolls)

    def odds_of(self, rolled: Iterable[Battles], rolls: int) -> Odds:
        totals = _Totals(self)
        for battles in rolled:
            totals.add(self._table_of(battles), battles)
        if not totals.battles:
            raise cannot_field(self.battle.request, self.battle.budget, totals.out)
        if not totals.rows:
            copy = f"{self.group}/{self.number}" if self.number else f"copy of {self.group}"
            raise CannotFieldError(
                f"No {copy} is fielded in {rolls:,} battles of this request. Look at the group's "
                "when, progress, count and chance_pct, and at what its armies can field."
            )
        return totals.odds(rolls, *BattleBounds(self.battle).of(self.group, self.number))

    def by_number(self, numbers: Iterable[int], rolls: int) -> dict[int, Odds | None]:
        """Each of these copies of the group, all from one sample. None if it is never fielded."""
        totals, one = {number: _Totals(self) for number in numbers}, shallow_copy(self)
        for battles in map(self.sampler.roll, batches(0, rolls, self.at_a_time)):
            for one.number, each in totals.items():
                each.add(one._table_of(battles), battles)
        bounds = BattleBounds(self.battle)
        return {
            number: each.odds(rolls, *bounds.of(self.group, number)) if each.rows else None
            for number, each in totals.items()
        }


class _Totals:
    def __init__(self, sample: BattleSample) -> None:
        self.with_stats, self.stats = sample.with_stats, StatTally([[p] for p in sample.with_stats])
        self.battle, self.spent_pct = sample.battle, Histogram()
        self.least_budget = MAX_BATTLE_SUPPLY
        self.rows = self.battles = self.budget = self.gap = self.steered = self.one_kind = 0
        self.counts: dict[Feature, Counter[int]] = defaultdict(Counter)
        self.supply, self.spent = Counter[Feature](), Counter[int]()
        self.sources, self.missions, self.copies = Counter[str](), Counter[str](), Counter[str]()
        self.skips, self.reasons = Counter[str](), dict[str, tuple[str, Reason]]()
        self.out: dict[str, Reason] = {}
        self.ranked: BattleTable | None = None  # lineups are ranked on one batch alone

    def add(self, table: BattleTable, battles: Battles) -> None:
        self.rows += len(table.seeds)
        self.battles += int(battles.fielded.sum())
        self.out = self.out or ({} if battles.fielded.all() else battles.out)
        self.ranked = self.ranked or (table if len(table.seeds) else None)
        self.budget += int(table.budget.sum())
        self.gap += int(abs(table.spent - table.budget).sum())
        self.steered += int(table.steered.sum())
        kinds = sum(
            (heads > 0).astype(int) for (kind, _), heads in table.heads.items() if kind == "unit"
        )
        self.one_kind += int(np.sum(kinds == 1))
        self.spent.update(_histogram(table.spent))
        self.spent_pct.add(spent_pct(table.spent, table.budget))
        self.least_budget = int(table.budget.min(initial=self.least_budget))
        if self.with_stats:
            self.stats.add(table.counts(self.with_stats))
        for feature, heads in table.heads.items():
            self.counts[feature].update(_histogram(heads[heads > 0]))
            self.supply[feature] += int(table.supply[feature].sum())
        self.sources.update({name: int(held.sum()) for name, held in table.sources.items()})
        self.missions.update({name: int(held.sum()) for name, held in table.missions.items()})
        for each in battles.copies:
            self.copies[each.outer.group if each.outer else ""] += len(each.rows)
        skipped = defaultdict(list)
        for each in battles.skipped:
            skipped[group := each.outer.group if each.outer else ""].append(each.rows)
            self.reasons.setdefault(
                group, (each.name, each.reason or Reason("nothing_to_draw", ()))
            )
        self.skips.update(
            {group: len(np.unique(np.concatenate(rows))) for group, rows in skipped.items()}
        )

    def _most_pct(self, units: dict[str, Spread]) -> float:
        """Only a list can overspend: at the worst, by all the units on the lowest budget seen."""
        if all(leaf.pools for leaf in leaves(self.battle.layout.source)):
            return 100
        supply = sum(each.most * self.battle.index.units[n]["cost"] for n, each in units.items())
        return max(100 * supply / max(self.least_budget, 1), 100)

    def odds(self, rolls: int, least: Counter[Feature], most: Counter[Feature]) -> Odds:
        rows, budget = self.rows, max(self.budget, 1)

        def spread(feature: Feature) -> Spread:
            seen = self.counts[feature]
            counts = [
                (seen[n] if n else rows - seen.total()) / rows
                for n in range(max(seen, default=0) + 1)
            ]
            return Spread(counts, self.supply[feature] / budget, least[feature], most[feature])

        def of(kind: str) -> dict[str, Spread]:
            names = sorted(name for each, name in {*self.counts, *most} if each == kind)
            return {name: spread((kind, name)) for name in names}

        spent = {total: n / rows for total, n in sorted(self.spent.items())}
        lineups, repeat = _rank(self.ranked)
        units, size = of("unit"), spread(SIZE)
        held = {name for part in self.with_stats if part.unit in units for name, _ in part.stats}
        stats = {name: t for name, t in self.stats.totals(units, size).items() if name in held}
        return Odds(
            budget=round(self.budget / rows),
            error=margin(min(rows, self.battles)),
            armies=_over(self.sources, rows),
            units=units,
            tags=of("tag"),
            size=size,
            spent=Spent(spent, self.supply[SIZE] / rows, self.gap / budget),
            steered=self.steered / rows,
            one_kind=self.one_kind / rows,
            lineups=lineups,
            repeat=repeat,
            entries={},
            stats=stats,
            spent_pct=self.spent_pct.total((0, self._most_pct(units))),
            groups=_over(self.copies, self.battles),
            missions=_over(self.missions, rows),
            skipped=_over(self.skips, self.battles),
            failures=Failures(1 - self.battles / rolls, self.out, self.reasons),
        )


def _over(counts: Counter[str], total: int) -> dict[str, float]:
    return {name: n / total for name, n in sorted(counts.items()) if n}


def _histogram(values: Ints) -> dict[int, int]:
    found, counts = np.unique(values, return_counts=True)
    return dict(zip(found.tolist(), counts.tolist(), strict=True))


def _rank(table: BattleTable | None) -> tuple[list[Likely], float]:
    """The most likely lineups, and the chance that two rows are the same one."""
    assert table
    units, size = sorted(name for kind, name in table.heads if kind == "unit"), len(table.seeds)
    keys = np.zeros(size, np.int64)
    for name, salt in zip(units, np.resize(SALT, len(units)), strict=True):
        keys += table.heads["unit", name] * salt
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    lineups = [
        Likely(
            "",
            {u: n for u in units if (n := int(table.heads["unit", u][firsts[at]]))},
            counts[at].item() / size,
        )
        for at in np.argsort(-counts, kind="stable")[:LINEUPS_KEPT]
    ]
    pairs = max(int((counts * (counts - 1)).sum()), 2)  # with no such pair, assume one
    return lineups, pairs / (size * (size - 1)) if size > 1 else 1.0
