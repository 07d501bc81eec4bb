"""Finding a seed whose force shows a finding."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...engines.packed import Floats, Ints, Seeds, ints
from ...engines.sampler import Sampler, picked, seeds_from
from ...runtime.campaign import Prepared
from ...runtime.candidates import ArmyCandidate, Candidate
from ...runtime.resolve import Resolved
from ..odds.battle_cache import BattleCache
from ..odds.battle_sampler import Flags
from ..odds.battles import BattleSample, BattleTable
from ..odds.requests import of_list
from ..odds.stats import spent_pct, stats_of
from ..odds.tally import Feature, features_of
from .findings import Example

SEED_STEPS = (0, 256, *range(16_384, 524_289, 16_384))  # most searches end in the first


class Forces(NamedTuple):
    """Many forces or battles, one an element."""

    budget: int | Ints
    spent: Ints
    steered: Flags
    heads: dict[Feature, Ints]  # also ("army", id), and for a battle ("skipped", group)
    stats: dict[str, Floats]

    def held(self, kind: str, name: str = "") -> Ints:
        return self.heads.get((kind, name), np.zeros_like(self.spent))

    def measured(self, kind: str, name: str) -> Ints | Floats:
        """A rule's subject."""
        if kind != "stat":
            return self.held(kind, name)
        if name == "spent_pct":
            return spent_pct(self.spent, self.budget)
        return (
            self.held("size")
            if name == "units"
            else self.stats.get(name, np.zeros(len(self.spent)))
        )

    def kinds(self) -> Ints:
        return ints(sum(heads > 0 for (kind, _), heads in self.heads.items() if kind == "unit"))


Shows = Callable[[Forces], Flags]


def find_example(
    shared: BattleCache,
    step: Prepared,
    shows: Shows,
    army: str | None = None,
    group: str | None = None,
) -> Example | None:
    """The lowest seed that shows it, from `army` and in `group` if they are named."""
    copies = 1 if isinstance(step, Resolved) else step.layout.source.size.copies
    for first, end in pairwise(each // max(copies // 8, 1) for each in SEED_STEPS):
        seeds = seeds_from(first, end - first)
        if isinstance(step, Resolved):
            found = _showing(step, seeds, shows, army)
        else:
            found = _battles_showing(BattleSample(step, group, shared), seeds, shows, army)
        if len(found):
            request, seed = step.request, first + int(found.min())
            inputs = tuple(pair for pair in request.inputs if not group or pair[0] != "number")
            return Example(request.mission or "", request.progress, step.budget, seed, inputs)
    return None


def _showing(resolved: Resolved, seeds: Seeds, shows: Shows, army: str | None) -> Ints:
    chosen, found = picked(resolved.weights, seeds), np.zeros(len(seeds), np.bool_)
    for number, candidate in enumerate(resolved.candidates):
        if army in (None, candidate.id):
            own = chosen == number
            found[own] = shows(_forces(candidate, resolved.budget, seeds[own]))
    return np.flatnonzero(found)


def forces_in(sample: BattleSample, table: BattleTable) -> Forces:
    heads = table.heads | {("army", name): ints(held) for name, held in table.sources.items()}
    return Forces(table.budget, table.spent, table.steered, heads, sample.stats_in(table))


def _battles_showing(sample: BattleSample, seeds: Seeds, shows: Shows, army: str | None) -> Ints:
    table, battles = sample.table(seeds)
    forces = forces_in(sample, table)
    heads = forces.heads
    for each in battles.skipped:
        key = ("skipped", each.outer.group if each.outer else "")
        heads[key] = heads.get(key, 0) + np.isin(table.seeds, each.rows).astype(np.int64)
    found = shows(forces)
    return table.seeds[found & table.sources.get(army, False) if army else found]


def _forces(candidate: Candidate, budget: int, seeds: Seeds) -> Forces:
    if isinstance(candidate, ArmyCandidate):
        counts, steered = Sampler(candidate.plan).forces(seeds)
        features, heads, _ = features_of(candidate.pool)
        held = dict(zip(features, heads @ counts.T, strict=True))
        held["army", candidate.id] = np.ones(len(seeds), np.int64)
        stats = stats_of([entry.brings for entry in candidate.pool.entries])
        totals = {name: stat.totals(counts) for name, stat in stats.items()}
        return Forces(budget, counts @ ints(candidate.pool.problem.prices), steered, held, totals)
    odds, each = of_list(candidate, budget), np.ones(len(seeds), np.int64)
    spreads = [("unit", odds.units), ("tag", odds.tags), ("size", {"": odds.size})]
    held = {(kind, key): each * one.most for kind, all_ in spreads for key, one in all_.items()}
    totals = {name: np.full(len(seeds), total.most) for name, total in odds.stats.items()}
    return Forces(budget, each * candidate.total, each == 0, held, totals)
