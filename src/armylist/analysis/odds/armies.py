"""One army's odds, from the exact engine or from the sampler."""

from dataclasses import replace

import numpy as np

from ...engines.exact import exact
from ...engines.packed import Counts, Floats, Seeds
from ...engines.sampler import (
    BATCH,
    ROLLS_PER_THREAD,
    THREADS,
    Sampler,
    batches,
    in_parallel,
    seeds_from,
)
from ...engines.tick import Tick
from ...runtime.candidates import ArmyCandidate
from ...runtime.errors import RequestError
from ...runtime.plan import NoPlan, effort, make_plan
from ...runtime.problem import FillProblem
from .results import Odds
from .tally import Tally

MAX_SAMPLED_EFFORT = 20_000_000


def exact_odds(army: ArmyCandidate, most: int) -> Odds | None:
    """None if more than `most` lineups fit its budget."""
    if (found := exact(army.plan, most)) is None:
        return None
    tally = Tally(army)
    tally.bins += tally.count(found.counts, found.chances)
    tally.add_stats(found.counts, found.chances)
    return tally.odds(found.steered, (found.counts, found.chances))


def sampled_odds(army: ArmyCandidate, rolls: int, first: int = 0, tick: Tick | None = None) -> Odds:
    sample = ArmySample(army)
    for seeds in batches(first, rolls, sample.sampler.at_a_time, tick):
        sample.add(seeds)
    return sample.odds()


def rough_odds(army: ArmyCandidate, rolls: int, *, unbounded: bool = False) -> Odds:
    """From one small batch, with no lineups ranked. Unbounded odds have entries alone."""
    require_can_sample(army)
    army = _without_budget_caps(army) if unbounded else army
    counts, steered = Sampler(army.plan, unbounded=unbounded).forces(seeds_from(0, rolls))
    tally = Tally(army, entries_alone=unbounded)
    tally.bins = tally.count(counts, np.ones(rolls))
    tally.add_stats(counts)
    return tally.odds(np.count_nonzero(steered) / rolls, None, rolls)


def can_sample(army: ArmyCandidate) -> bool:
    return effort(army.pool.problem) <= MAX_SAMPLED_EFFORT


def require_can_sample(army: ArmyCandidate) -> ArmyCandidate:
    if not can_sample(army):
        raise RequestError(
            f"At a budget of {army.pool.problem.budget:,}, the army {army.id} passes the "
            "limit on a sample's work: tries times units times entries must be at most "
            f"{MAX_SAMPLED_EFFORT:,}. Lower the budget or its tries, or set a max_units."
        )
    return army


def with_problem(army: ArmyCandidate, problem: FillProblem) -> ArmyCandidate:
    """The army under other numbers, or as it is if they allow no force."""
    if isinstance(plan := make_plan(problem), NoPlan):
        return army
    return replace(army, pool=replace(army.pool, problem=problem), plan=plan)


class ArmySample:
    """One army's rolls so far. Lineups are ranked on one batch of them alone."""

    def __init__(self, army: ArmyCandidate) -> None:
        self.sampler, self.tally = Sampler(require_can_sample(army).plan), Tally(army)
        self.rolls = self.steered = 0
        self.kept: list[Counts] = []

    def add(self, seeds: Seeds) -> None:
        for start in range(0, len(seeds), self.sampler.at_a_time):
            some = seeds[start : start + self.sampler.at_a_time]
            parts = np.array_split(some, min(max(len(some) // ROLLS_PER_THREAD, 1), THREADS))
            for counts, steered, bins in in_parallel(self._roll, parts, THREADS):
                if self.rolls < BATCH:
                    self.kept.append(counts)
                self.rolls += len(counts)
                self.steered += steered
                self.tally.bins += bins
                self.tally.add_stats(counts)

    def odds(self) -> Odds:
        kept = np.concatenate(self.kept)[:BATCH]
        return self.tally.odds(self.steered / self.rolls, (kept, np.ones(len(kept))), self.rolls)

    def _roll(self, seeds: Seeds) -> tuple[Counts, int, Floats]:
        counts, steered = self.sampler.forces(seeds)
        return counts, int(np.count_nonzero(steered)), self.tally.count(counts, np.ones(len(seeds)))


def _without_budget_caps(army: ArmyCandidate) -> ArmyCandidate:
    """The army with room for one more of each entry that only the budget caps."""
    problem = army.pool.problem
    rows = zip(army.pool.entries, problem.caps, problem.prices, problem.after_picks, strict=True)
    caps = tuple(
        cap + ((cap + 1) * price > problem.budget and after_pick > 0 and cap != entry.max)
        for entry, cap, price, after_pick in rows
    )
    problem = problem._replace(caps=caps, fill="close", tries=1)
    if any(problem.mins) or problem.minimums:
        return with_problem(army, problem)
    pool, plan = replace(army.pool, problem=problem), army.plan._replace(problem=problem)
    return ArmyCandidate(army.id, army.weight, pool, plan)  # with no minimum, no plan needs a cap
