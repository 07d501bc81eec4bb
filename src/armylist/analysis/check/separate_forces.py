"""Which battles of separate forces are so far from every lint that they need no sample."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ...runtime.request import Request
from ...runtime.resolve import Resolved
from ..odds.cache import OddsCache
from ..odds.results import DOUBT, ROUGH_ROLLS
from ..odds.separate import BattlePart
from .bounds import JUMP, MISS, OFTEN, STEERED

NEAR = DOUBT / 2  # the most by which a first look misjudges a chance or a share
STEERING_ROLLS = 8_000  # what is rare in one force may be common in a battle of many


class RoughPart(NamedTuple):
    """A part of a battle that always fields. Its chances are at most."""

    budget: float
    gap: float  # between the budget and the supply spent
    supply: dict[str, float]  # by unit
    empty: float
    small: float  # one unit, or none
    one_kind: float  # or none
    steered: float

    @property
    def is_sound(self) -> bool:
        alike = self.small + NEAR >= OFTEN or self.one_kind + NEAR >= 2 * OFTEN
        return self.gap < MISS / 2 * self.budget and self.steered < STEERED / 4 and not alike

    def may_jump_from(self, before: "RoughPart") -> bool:
        new = self.supply.keys() - before.supply.keys()
        return any(self.supply[unit] >= (JUMP - NEAR) * self.budget for unit in new)


def sound_battles(cache: OddsCache, requests: Sequence[Request]) -> set[Request]:
    """Of one mission's requests, those at which no lint is near its bound."""
    separate = {request: cache.separate(cache.prepared(request)) for request in requests}
    unlike = {part.key: part for part in separate.values() if part}
    # Whole battles are not kept: there are so many that they would push out the parts they share.
    rough = {key: _made(cache, part) for key, part in unlike.items()}
    parts = {request: part and rough[part.key] for request, part in separate.items()}
    doubtful = {request for request, part in parts.items() if not (part and part.is_sound)}
    for first, second in pairwise(requests):
        before, after = parts[first], parts[second]
        if first.inputs == second.inputs and (
            not (before and after) or after.may_jump_from(before)
        ):
            doubtful |= {first, second}
    return parts.keys() - doubtful


def _rough(cache: OddsCache, part: BattlePart) -> RoughPart | None:
    return cache.layouts.answers.get(("rough", part.key), partial(_made, cache, part))


def _made(cache: OddsCache, part: BattlePart) -> RoughPart | None:
    if part.force:
        return _of_force(cache, part.force)
    branches = [(each.chance, _rough(cache, each.part)) for each in part.branches]
    if not (whole := _summed(branches)) or part.is_choice:
        return whole
    sure = [each for chance, each in branches if each and chance >= 1]
    empties = sorted([1.0, 1.0, *(each.empty for each in sure)])
    return whole._replace(
        empty=empties[0],
        small=min([sum(empties[:2]), *(each.small for each in sure)]),
        one_kind=min([1.0, *(each.one_kind for each in sure)]),
    )


def _summed(parts: Sequence[tuple[float, RoughPart | None]]) -> RoughPart | None:
    known = [(times, part) for times, part in parts if part]
    if not known or len(known) < len(parts):
        return None
    if len(known) == 1 and known[0][0] == 1:
        return known[0][1]
    supply: dict[str, float] = defaultdict(float)
    for times, part in known:
        for unit, spent in part.supply.items():
            supply[unit] += times * spent
    budget, gap, *chances = (
        sum(times * getattr(part, name) for times, part in known)
        for name in ("budget", "gap", "empty", "small", "one_kind", "steered")
    )
    return RoughPart(budget, gap, supply, *chances)


def _of_force(cache: OddsCache, force: Resolved) -> RoughPart:
    odds = cache.of(force, None, ROUGH_ROLLS)
    may_steer = any(army.pool.problem.fill == "exact" for army in force.armies.values())
    steered = odds.steered or (cache.of(force, None, STEERING_ROLLS).steered if may_steer else 0)
    budget, sizes = max(odds.budget, 1), odds.size.counts
    supply = {unit: each.share * budget for unit, each in odds.units.items() if each.chance}
    gap, one_kind = odds.spent.miss * budget, odds.one_kind + sizes[0]
    return RoughPart(odds.budget, gap, supply, sizes[0], sum(sizes[:2]), one_kind, steered)
