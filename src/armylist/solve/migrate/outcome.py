"""A migrated mission, before and after, on seeds that the fit did not use."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...analysis.diff import supply_moved
from ...analysis.odds.armies import ArmySample
from ...analysis.odds.cache import OddsCache
from ...analysis.odds.results import Odds, mix
from ...engines.sampler import seeds_from
from ...runtime.campaign import Campaign
from ...runtime.resolve import Resolved
from .army import ROLLS as FIT_ROLLS
from .list_stats import bands

ROLLS = 200  # at each step


@dataclass(frozen=True)
class BeforeAfter:
    before: float
    after: float


@dataclass(frozen=True)
class Stretch:
    """A third of a mission's progress. `supply_moved` compares the mixes of the whole stretch."""

    progress: tuple[int, int]
    budget: tuple[int, int]
    budget_miss: BeforeAfter
    lineups: BeforeAfter  # distinct ones at one progress
    supply_moved: float


class _Step(NamedTuple):
    progress: int
    old: Odds
    new: Odds
    old_lineups: int
    new_lineups: int


def measure(old: Campaign, pairs: Sequence[tuple[Resolved, Resolved]]) -> list[Stretch]:
    """`pairs` pairs the lists' with the army's, at each progress where both field something."""
    cache = OddsCache(old)
    steps = []
    for before, after in pairs:
        progress = before.request.progress
        sample = ArmySample(*after.armies.values())
        sample.add(seeds_from(FIT_ROLLS + ROLLS * progress, ROLLS))
        fixed_lists = {each.parts for each in before.lists.values()}
        rolled = {counts.tobytes() for counts in np.concatenate(sample.kept)}
        steps.append(
            _Step(progress, cache.of(before), sample.odds(), len(fixed_lists), len(rolled))
        )
    return [_stretch([steps[step] for step in third]) for third in bands(len(steps), 3)]


def _stretch(steps: Sequence[_Step]) -> Stretch:
    old, new = [step.old for step in steps], [step.new for step in steps]
    return Stretch(
        (steps[0].progress, steps[-1].progress),
        (min(odds.budget for odds in old), max(odds.budget for odds in old)),
        BeforeAfter(*(fmean(odds.spent.miss for odds in side) for side in (old, new))),
        BeforeAfter(fmean(s.old_lineups for s in steps), fmean(s.new_lineups for s in steps)),
        supply_moved(*(mix([(1, odds) for odds in side]) for side in (old, new))),
    )
