"""The odds of a whole request: its armies' or lists', mixed."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ...engines.sampler import batches, picked
from ...engines.tick import Tick
from ...runtime.campaign import Prepared
from ...runtime.candidates import ArmyCandidate, ListCandidate
from ...runtime.entries import Part
from ...runtime.errors import RequestError
from ...runtime.inputs import in_range
from ...runtime.layout import ResolvedBattle
from ...runtime.resolve import Resolved
from .armies import ArmySample, exact_odds, sampled_odds
from .battles import BattleSample
from .results import Likely, Odds, Spread, Total, margin, mix, spending
from .stats import totals_of

DEFAULT_ROLLS = 40_000  # a margin of 0.49 points
BATTLE_FORCES = 2_000_000  # a battle of many copies gets fewer rolls
MAX_ROLLS = 1_000_000_000


def odds(resolved: Prepared, group: str | None = None, tick: Tick | None = None) -> Odds:
    """Exact for each army where that takes about a second or less; sampled for the others."""
    if isinstance(resolved, ResolvedBattle):
        rolls = min(
            max(BATTLE_FORCES // max(resolved.layout.source.size.copies, 1), 1000), DEFAULT_ROLLS
        )
        return simulate(resolved, rolls, 0, tick, group)
    refuse_group(resolved, group)

    def of_army(army: ArmyCandidate) -> Odds:
        most = 3_000_000 if len(army.pool.entries) <= 6 else 200_000
        before, armies = resolved.candidates.index(army), len(resolved.candidates)

        def step(done: int, total: int) -> None:
            if tick:
                tick(before * total + done, armies * total)

        return exact_odds(army, most) or sampled_odds(army, DEFAULT_ROLLS, 0, step)

    return mixed(resolved, of_army, resolved.weights)


def simulate(
    resolved: Prepared, rolls: int, first: int, tick: Tick | None = None, group: str | None = None
) -> Odds:
    """The tally of the very forces that seeds `first`, `first` + 1, ... give."""
    rolls = in_range("The number of rolls", rolls, 1, MAX_ROLLS)
    if isinstance(resolved, ResolvedBattle):
        found = BattleSample(resolved, group).odds(rolls, first, tick)
        groups, skipped = (
            {name: value for name, value in each.items() if group in (None, name)}
            for each in (found.groups, found.skipped)
        )
        return replace(found, groups=groups, skipped=skipped)
    refuse_group(resolved, group)
    samples = {name: ArmySample(army) for name, army in resolved.require().armies.items()}
    hits = np.zeros(len(resolved.candidates), np.int64)
    size = min((each.sampler.at_a_time for each in samples.values()), default=rolls)
    for seeds in batches(first, rolls, size, tick):
        chosen = picked(resolved.weights, seeds)
        hits += np.bincount(chosen, minlength=len(hits))
        for number, each in enumerate(samples.values()):
            each.add(seeds if len(samples) == 1 else seeds[chosen == number])

    def of_army(army: ArmyCandidate) -> Odds:
        """An army that no seed picked still says what is possible, at a weight of 0."""
        return samples[army.id].odds() if samples[army.id].rolls else sampled_odds(army, 1)

    return replace(mixed(resolved, of_army, hits.tolist()), error=margin(rolls))


def refuse_group(resolved: Resolved, group: str | None) -> None:
    if group is not None:
        name = resolved.request.mission or resolved.request.army
        raise RequestError(f"{name} has no groups. Ask for a battle, or leave the group out.")


def mixed(
    resolved: Resolved, of_army: Callable[[ArmyCandidate], Odds], weights: Iterable[float]
) -> Odds:
    parts = (
        of_army(each) if isinstance(each, ArmyCandidate) else of_list(each, resolved.budget)
        for each in resolved.require().candidates
    )
    return mix(list(zip(weights, parts, strict=True)))


def of_list(fixed_list: ListCandidate, budget: int) -> Odds:
    def spread(parts: Iterable[Part]) -> Spread:
        count, supply = map(sum, zip(*((p.copies, p.copies * p.cost) for p in parts), strict=True))
        return Spread([0.0] * count + [1.0], supply / max(budget, 1), count, count)

    parts = fixed_list.parts
    tags = sorted({tag for part in parts for tag in part.tags})
    return Odds(
        budget=budget,
        error=0.0,
        armies={fixed_list.id: 1.0},
        units={part.unit: spread([part]) for part in parts},
        tags={tag: spread(part for part in parts if tag in part.tags) for tag in tags},
        size=spread(parts),
        spent=spending({fixed_list.total: 1.0}, budget),
        steered=0.0,
        one_kind=float(len(parts) == 1),
        lineups=[Likely(fixed_list.id, fixed_list.units, 1.0)],
        repeat=1.0,
        entries={},
        stats={name: Total({n: 1.0}, n, n) for name, n in totals_of(parts).items()},
    )
