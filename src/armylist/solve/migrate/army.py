"""An army in the making: its keys, its fitted weights, and what it then rolls."""

from copy import deepcopy
from pathlib import Path

import numpy as np

from ...analysis.check.findings import RawFinding
from ...analysis.check.mission import check_mission
from ...analysis.check.scope import Scope
from ...analysis.odds.cache import OddsCache
from ...authoring.load.documents import Document
from ...authoring.load.source import SourceCampaign
from ...authoring.load.tables import Table
from ...engines.packed import Floats
from ...engines.sampler import Sampler
from ...runtime.request import Request
from ...runtime.resolve import resolve
from .curves import ShareModel, written
from .list_stats import ListStats, bands, fractions

ROLLS = 5_000  # for one look at an army, over all its steps
TRIES = (8, 16, 32)
MISS_WANTED, MISS_WORTH_TRIES = 0.018, 0.003
CAP_BINDS = 0.05  # a cap that fewer forces reach, at every step, is left out
LACKING = 0.1  # of forces: a unit that every list of a stretch holds, and more lack, gets a `min`


class TrialArmy:
    def __init__(self, source: SourceCampaign, stats: ListStats) -> None:
        self.source, self.stats, self.model = source, stats, ShareModel(stats)
        self.keys = [stats.keys(unit) for unit in range(len(stats.units))]
        self.tries: int | None = None
        self.max_units: int | None = None
        self.fit = self.model.shaped(self.model.start())
        self._choose_tries()
        self.correct(2)
        self._add_minimums(self.roll())
        self.fit = self.model.shaped(self.fit)
        self._drop_idle_caps(self.roll())
        self.correct(3)

    def copy(self) -> "TrialArmy":
        return deepcopy(self, {id(shared): shared for shared in (self.source, self.stats)})

    def table(self) -> Table:
        """As it is written in a campaign file."""
        given = {"faction": self.stats.faction, "tries": self.tries, "max_units": self.max_units}
        army: Table = {key: value for key, value in given.items() if value}
        army["units"] = {}
        for name, keys, curve in zip(self.stats.units, self.keys, self.fit.curves, strict=True):
            army["units"][name] = {"weight": written(curve), **keys} if keys else written(curve)
        return army

    def correct(self, rounds: int) -> None:
        for _ in range(rounds):
            self.fit = self.model.corrected(self.fit, self.roll().mean(axis=1))

    def roll(self) -> Floats:
        """Counts by step, roll and unit; all 0 at a step where nothing can be fielded."""
        stats, campaign = self.stats, self._alone().campaign
        steps = len(stats.progress)
        seeds = np.arange(ROLLS // steps * steps, dtype=np.uint32).reshape(steps, -1)
        counts = np.zeros((*seeds.shape, len(stats.units)))
        for step, progress in enumerate(stats.progress):
            for army in resolve(campaign, Request("draft", progress=int(progress))).armies.values():
                columns = [stats.units.index(entry.id) for entry in army.pool.entries]
                counts[step][:, columns] = Sampler(army.plan).forces(seeds[step])[0]
        return counts

    def distance(self) -> float:
        """From the lists: the part of the supply moved, plus the part of the budget unspent."""
        mean = self.roll().mean(axis=1)
        shares = self.model.average @ (fractions(mean * self.stats.cost) - self.stats.share)
        return float(abs(shares).sum(axis=1).mean() / 2 + self._unspent(mean).mean())

    def miss(self) -> float:
        return float(self._unspent(self.roll().mean(axis=1)).mean())

    def findings(self) -> list[RawFinding]:
        source = self._alone()
        return check_mission(source, Scope(source), OddsCache(source.campaign), "draft").raw

    def _alone(self) -> SourceCampaign:
        """A campaign of this army, and a mission with the budgets that its lists were drawn for."""
        stats = self.stats
        mission = {
            "progress": stats.progress[[0, -1]].tolist(),
            "budget": np.column_stack([stats.progress, stats.budget]).tolist(),
            "armies": {"draft": 1},
        }
        data = {
            "factions": {stats.faction: {}},
            "units": {name: self.source.written["units"][name] for name in stats.units},
            "armies": {"draft": self.table()},
            "missions": {"draft": mission},
        }
        return SourceCampaign([Document(Path("draft"), "", data)])

    def _unspent(self, mean: Floats) -> Floats:
        return np.asarray(1 - mean @ self.stats.cost / np.maximum(self.stats.budget, 1))

    def _choose_tries(self) -> None:
        """The default, unless more tries spend a clearly larger part of the budget."""
        misses: dict[int | None, float] = {}
        for self.tries in (None, *TRIES):
            miss = self._unspent(self.roll().mean(axis=1))
            misses[self.tries] = max(miss[third].mean() for third in bands(len(miss), 3))
            if misses[self.tries] <= MISS_WANTED:
                break
        enough = max(min(misses.values()) + MISS_WORTH_TRIES, MISS_WANTED)
        if misses[self.tries] > MISS_WANTED:
            self.tries = next(tries for tries, miss in misses.items() if miss <= enough)

    def _add_minimums(self, counts: Floats) -> None:
        stats, least = self.stats, self.model.least.copy()
        for unit, keys in enumerate(self.keys):
            steps = stats.always(unit)
            if "min" in keys or not steps or (counts[steps, :, unit] == 0).mean() < LACKING:
                continue
            if (least[steps] @ stats.cost + stats.cost[unit] <= stats.budget[steps]).all():
                least[steps, unit] = 1
                first, last = stats.progress[[steps[0], steps[-1]]].tolist()
                keys["min"] = [[first - 1, 0], [first, 1]] if steps[0] else []
                keys["min"] += [[last, 1], [last + 1, 0]] if last < stats.progress[-1] else []
                keys["min"] = keys["min"] or 1
        if (least != self.model.least).any():
            self.model.place(least)
            self.correct(2)

    def _drop_idle_caps(self, counts: Floats) -> None:
        for unit, keys in enumerate(self.keys):
            if "max" in keys and self.stats.cost[unit]:
                reached = (counts[:, :, unit] >= keys["max"]).mean(axis=1)
                if keys["max"] > 1 and reached.max() < CAP_BINDS:
                    del keys["max"]
