"""One unit's measure over some places, for many weights and always on the same seeds."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from statistics import fmean

import numpy as np

from ...analysis.odds.battle_cache import BattleCache
from ...analysis.odds.battle_sampler import picks_of
from ...analysis.odds.battles import BattleSample, BattleTable
from ...analysis.odds.layout_cache import LayoutCache
from ...analysis.odds.separate import BattleParts
from ...engines.packed import Ints, Seeds, ints
from ...engines.sampler import seeds_from
from ...runtime.candidates import ArmyCandidate, Candidate
from ...runtime.resolve import Resolved
from ..places import ArmyUse, UnitCounts, reweighed, with_seeds


class UnitMeasure:
    """A battle of separate forces is rolled once. Then only the forces that may hold the unit's
    entry are rolled again, those of all the battles together.
    """

    def __init__(
        self,
        shared: BattleCache,
        places: list[ArmyUse],
        unit: str,
        rolls: int,
        tick: Callable[[], object],
    ) -> None:
        self.shared, self.unit, self.tick = shared, unit, tick
        self._whole: list[tuple[ArmyUse, Seeds]] = []
        self._separate: list[tuple[ArmyUse, Ints, float]] = []  # the rows that count, and budget
        self._others: list[Ints] = []  # by row: the unit's count from the forces that stay
        self._rows_of: dict[ArmyCandidate, list[Ints]] = defaultdict(list)
        parts = BattleParts(LayoutCache(shared))
        for place, seeds in with_seeds(places, 0, rolls):
            tick()
            if isinstance(place.step, Resolved) or not parts.of(place.step):
                self._whole.append((place, seeds))
            else:
                self._keep(place, BattleSample(place.step, None, shared).table(seeds)[0])

    def _keep(self, place: ArmyUse, table: BattleTable) -> None:
        start, others = sum(map(len, self._others)), np.zeros_like(table.spent)
        for rows, forces in table.forces:
            army = forces.candidate
            if isinstance(army, ArmyCandidate) and any(
                e.id == self.unit for e in army.pool.entries
            ):
                self._rows_of[army].append(start + rows)
            else:
                others[rows] += forces.counts @ self._brought(army)
        self._others.append(others)
        rows = np.flatnonzero(table.sources.get(place.army.id, []))
        self._separate.append((place, start + rows, table.budget[rows].sum() / max(len(rows), 1)))

    def _brought(self, source: Candidate) -> Ints:
        """By one pick of each entry."""
        return ints(
            [sum(p.copies for p in each if p.unit == self.unit) for each in picks_of(source)]
        )

    def value(self, name: str, factors: Mapping[str, float]) -> float:
        """`name` is the measure's, and `factors` are of the entry's weight, by army."""
        unit, held = self.unit, list[tuple[UnitCounts, float]]()
        for place, seeds in self._whole:
            self.tick()
            held.append((place.roll(self.shared, seeds, unit, factors), place.times))
        counts, first = np.concatenate([ints([]), *self._others]), 0
        for army, parts in self._rows_of.items():
            self.tick()
            seeds = seeds_from(first, len(rows := np.concatenate(parts)))
            picks = self.shared.sampler(army).reweighted(*reweighed(army, unit, factors), seeds)
            np.add.at(counts, rows, picks @ self._brought(army))
            first += len(rows)
        held += [(UnitCounts({unit: counts[r]}, b), place.times) for place, r, b in self._separate]
        cost = self.shared.index.units[unit]["cost"]
        return fmean([each.measure(name, unit, cost) for each, _ in held], [n for _, n in held])
