"""What a tuning moves that no rule is about."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from functools import partial
from itertools import groupby, product

from ...analysis.check.rules import MORE_ROLLS
from ...analysis.diff import (
    CONFIRMING_ROLLS,
    FIRST_ROLLS,
    STANDARD_ERRORS,
    Comparison,
    OutcomeChange,
    differing,
)
from ...analysis.gaps import Gap, Key
from ...analysis.odds.cache import OddsCache
from ...analysis.wording import LISTED
from ...analysis.workers import may_start_workers, on_every_core
from ...authoring.listing import some
from ...runtime.context import Context
from ...runtime.errors import note
from ...runtime.format import is_battle
from ...runtime.request import Request
from .goal import Goal

ROLLS = MORE_ROLLS[0]  # as many as the rules were judged with, where they were in doubt
BATTLE_POINTS = 60  # over all battles that are sampled whole, since that is slow
FEW_MISSIONS = 20  # more are worth workers
# The least move that is reported. A chance's is half of the 3 points that must not be missed.
FLOORS = {"chance": 0.015, "army": 0.015, "mean": 0.25, "stat": 0.05}
SUBJECTS = {"chance": "unit", "mean": "unit"}  # a rule's key for each, where the word differs


def side_effects(
    old: OddsCache, new: OddsCache, goals: Sequence[Goal], tick: Callable[[], object] = lambda: None
) -> list[OutcomeChange]:
    """Largest first. The caches have no pins, since a change may reach other inputs too."""
    missions = list(differing(old.campaign, new.campaign, old.campaign.missions))
    linked = {name for name in missions if _is_sampled_whole(old, name)}
    most = max(BATTLE_POINTS // max(len(linked), 1), 2)
    fewer = linked if len(linked) * most > BATTLE_POINTS else set()
    work = partial(_in_mission, old, new, goals, most, fewer)
    found, spread = list[OutcomeChange](), []
    results = (
        on_every_core(work, missions, old.disk.close)
        if len(missions) > FEW_MISSIONS and may_start_workers()
        else map(partial(work, tick=tick), missions)
    )
    for mission, (changes, is_spread) in zip(missions, results, strict=True):
        tick()
        found += changes
        spread += [mission] if is_spread else []
    if spread:
        note(
            f"Side effects in {some(spread, LISTED)} were measured at {most} points of each "
            "battle, so some may be missing. `armylist diff` looks at every point."
        )
    return sorted(found, key=lambda change: -round(change.size, 9))


def _is_sampled_whole(cache: OddsCache, mission: str) -> bool:
    """By its last point: whether each request needs a sample of whole battles."""
    if not is_battle(cache.campaign.missions[mission]):
        return False
    return any(cache.is_sampled_whole(cache.prepared(r)) for r in cache.grid(mission).requests[-1:])


def _in_mission(
    old: OddsCache,
    new: OddsCache,
    goals: Sequence[Goal],
    most: int,
    with_fewer_rolls: Set[str],
    mission: str,
    tick: Callable[[], object] = lambda: None,
) -> tuple[list[OutcomeChange], bool]:
    """And whether points were left out."""
    own = [goal for goal in goals if goal.mission == mission and not goal.rule.group]
    rolls = FIRST_ROLLS if mission in with_fewer_rolls else ROLLS
    outside = _OutsideRules(old, new, mission, own, tick, rolls, most)
    changes = list(outside.changes())
    old.make_room()
    new.make_room()
    return changes, outside.is_spread


class _OutsideRules(Comparison):
    """`diff` would rather miss a small move than report a false one. This would rather not."""

    def __init__(
        self,
        old: OddsCache,
        new: OddsCache,
        mission: str,
        goals: Sequence[Goal],
        tick: Callable[[], object],
        rolls: int,
        most: int,
    ) -> None:
        self.tick, self.rolls = tick, rolls
        self.scopes = [(goal.rule.subject, goal.grid.scope) for goal in goals]
        super().__init__(old, new, mission, [gate for _, own in self.scopes for gate in own], most)

    def changes(self) -> Iterator[OutcomeChange]:
        yield from self._event_changes()
        found: dict[Key, dict[Request, Gap]] = defaultdict(dict)
        for request in self.pairs:
            self.tick()
            for key, gap in self._uncovered(request):
                found[key][request] = gap
        told: dict[tuple[Key, int], set[Request]] = defaultdict(set)
        for key, sign in product(sorted(found), (-1, 1)):
            (kind, name), gaps = key, found[key]
            where = self._moving(gaps, sign, FLOORS[kind])
            large = {request for request in where if abs(gaps[request].step) >= FLOORS[kind]}
            if not large or (kind == "mean" and large <= told[("chance", name), sign]):
                continue
            at = max(where, key=lambda request: abs(gaps[request].step))
            if abs((peak := gaps[at]).step) < STANDARD_ERRORS * peak.error:
                peak = self._gaps_at(at, CONFIRMING_ROLLS)[key]
            if sign * peak.step >= FLOORS[kind]:
                told[key, sign].update(where)
                steady = all(gaps[request] == gaps[at] for request in where)
                yield self._change(key, peak, at, where, steady)

    def _uncovered(self, request: Request) -> Iterator[tuple[Key, Gap]]:
        context = Context(self.old.campaign, request)
        covered = {subject for subject, gates in self.scopes if not context.failed(gates)}
        for (kind, name), gap in self._gaps_at(request, self.rolls).items():
            if kind in FLOORS and (SUBJECTS.get(kind, kind), name) not in covered:
                yield (kind, name), gap

    def _moving(self, gaps: dict[Request, Gap], sign: int, floor: float) -> list[Request]:
        """Each run of moves one way that holds a large one."""
        steps = {request: sign * gap.step for request, gap in gaps.items()}
        groups = groupby(self.grid.requests, lambda each: (each.inputs, steps.get(each, 0) > 0))
        runs = [list(run) for (_, moves), run in groups if moves]
        return [each for run in runs if max(steps[r] for r in run) >= floor for each in run]
