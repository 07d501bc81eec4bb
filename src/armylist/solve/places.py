"""Where an army is fielded, and what its forces hold there. In a battle, the whole of it counts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from ..analysis.grid import Grid, Pins
from ..analysis.odds.battle_bounds import leaves
from ..analysis.odds.battle_cache import BattleCache
from ..analysis.odds.battle_sampler import picks_of
from ..analysis.odds.battles import BattleSample
from ..analysis.odds.layout_cache import LayoutCache
from ..analysis.odds.tally import features_of
from ..analysis.reach import armies_of
from ..analysis.why import why_never_picked
from ..engines.packed import Counts, Floats, Ints, Seeds, spare
from ..engines.sampler import seeds_from
from ..runtime.campaign import Prepared, prepare
from ..runtime.candidates import ArmyCandidate, Candidate
from ..runtime.errors import CannotFieldError
from ..runtime.fill import proof_with
from ..runtime.format import is_battle
from ..runtime.layout import ResolvedBattle
from ..runtime.reasons import Reason
from ..runtime.request import Request
from ..runtime.resolve import Resolved

# Of an army's requests for battles, since each is slow to sample:
BATTLES_LAID_OUT, BATTLES_A_MISSION, MOST_BATTLES = 1_500, 24, 150


class UnitCounts(NamedTuple):
    """Some forces, or battles: each unit's count in each of them."""

    counts: dict[str, Ints]
    budget: float

    def measure(self, name: str, unit: str, cost: int) -> float:
        """ "chance", "mean" or "share"."""
        if not len(counts := self.counts.get(unit, np.zeros(0))):
            return 0.0
        share = counts * cost / max(self.budget, 1)
        return float({"chance": counts > 0, "mean": counts, "share": share}[name].mean())


class ArmyUse(NamedTuple):
    """`army` is as some force there has it. The place stands for `times` requests."""

    step: Prepared
    army: ArmyCandidate
    times: float

    def roll(
        self,
        shared: BattleCache,
        seeds: Seeds,
        entry: str = "",
        factors: Mapping[str, float] | None = None,
    ) -> UnitCounts:
        """The forces that field the army, with one entry's weight multiplied in some armies."""
        reweigh = partial(reweighed, entry=entry, factors=factors or {})
        if isinstance(self.step, Resolved):
            picks = shared.sampler(self.army).reweighted(*reweigh(self.army), seeds)
            features, heads, _ = features_of(self.army.pool)
            counts, budget = dict(zip(features, heads @ picks.T, strict=True)), self.step.budget
            return UnitCounts(
                {name: n for (kind, name), n in counts.items() if kind == "unit"}, budget
            )
        table, _ = BattleSample(self.step, None, shared).table(seeds, reweigh)
        rows = np.flatnonzero(table.sources.get(self.army.id, []))
        units = {name: n[rows] for (kind, name), n in table.heads.items() if kind == "unit"}
        return UnitCounts(units, table.budget[rows].sum() / max(len(rows), 1))

    def from_elsewhere(self, shared: BattleCache, seeds: Seeds, unit: str) -> UnitCounts:
        """The unit's count from all but the army's entry of that id, by what brings it."""
        forces: list[tuple[Ints, Candidate, Counts]]
        if isinstance(self.step, Resolved):
            rows, budget = np.arange(size := len(seeds)), float(self.step.budget)
            forces = [(rows, self.army, shared.sampler(self.army).forces(seeds)[0])]
        else:
            table, _ = BattleSample(self.step, None, shared).table(seeds)
            rows, size = np.flatnonzero(table.sources.get(self.army.id, [])), len(table.seeds)
            forces = [(at, each.candidate, each.counts) for at, each in table.forces]
            budget = table.budget[rows].sum() / max(len(rows), 1)
        counts: dict[str, Ints] = defaultdict(lambda: np.zeros(size, np.int64))
        for at, source, picks in forces:
            for column, parts in enumerate(picks_of(source)):
                name = source.id
                if isinstance(source, ArmyCandidate) and name == self.army.id:
                    if (entry := source.pool.entries[column].id) == unit:
                        continue
                    name = f"its entry {entry}"
                copies = sum(number for id_, number, *_ in parts if id_ == unit)
                counts[name][at] += picks[:, column].astype(np.int64) * copies
        return UnitCounts({name: n[rows] for name, n in counts.items() if n[rows].any()}, budget)


def reweighed(
    army: ArmyCandidate, entry: str, factors: Mapping[str, float]
) -> tuple[Floats, Floats]:
    """Its weights, with one entry's times the army's factor, and its `after_pick`s."""
    own, problem = [each.id == entry for each in army.pool.entries], army.pool.problem
    return np.where(own, factors.get(army.id, 1), 1) * problem.weights, np.array(
        problem.after_picks
    )


def with_seeds(places: list[ArmyUse], first: int, rolls: int) -> Iterator[tuple[ArmyUse, Seeds]]:
    """The rolls, spread over the places."""
    each = rolls / sum(place.times for place in places)
    for place in places:
        count = int(each * place.times) + 1
        yield place, seeds_from(first, count)
        first += count


def places_of(
    shared: BattleCache, army: str, entry: str, pins: Pins, step_done: Callable[[], object]
) -> list[ArmyUse]:
    """The requests of the army's missions in which the entry can appear. Of battles, a spread."""
    campaign, layouts = shared.index, LayoutCache(shared)
    reason: object = "no mission of that army is in play under --set"

    def place(request: Request) -> ArmyUse | None:
        nonlocal reason
        step_done()
        for each in _offers(shared, step := layouts.prepare(request), army):
            if isinstance(each, Reason):
                reason = each if isinstance(reason, str) else reason
            elif not (reason := _why_out(each, entry, isinstance(step, Resolved))):
                return ArmyUse(step, each, 1)
        return None

    plain, battles = list[Request](), list[Request]()
    for name, mission in campaign.missions.items():
        if army in armies_of(campaign, name):
            own = battles if is_battle(mission) else plain
            own += Grid([campaign], name, pins, even=True).requests
    if not (places := [*filter(None, map(place, plain)), *_spread(battles, place)]):
        raise CannotFieldError(f"{entry} could never appear in {army}: {reason}.")
    return places


def count_battles(places: Sequence[ArmyUse]) -> int:
    return sum(isinstance(place.step, ResolvedBattle) for place in places)


def place_at(shared: BattleCache, request: Request, army: str) -> ArmyUse | None:
    offers = _offers(shared, step := prepare(shared.index, request), army)
    return next((ArmyUse(step, each, 1) for each in offers if not isinstance(each, Reason)), None)


def _offers(shared: BattleCache, step: Prepared, army: str) -> Iterator[ArmyCandidate | Reason]:
    if isinstance(step, Resolved):
        forces = [step]
    else:
        forces = [shared.of_force(e.request) for e in leaves(step.layout.source)]
    return filter(None, (each.armies.get(army) or each.out.get(army) for each in forces))


def _why_out(army: ArmyCandidate, entry: str, one_budget: bool) -> Reason | None:
    """In a battle the army may get less supply, at which the exact fill takes other units."""
    if entry in army.pool.out:
        return army.pool.out[entry]
    index = army.pool.index(entry)
    possible = spare(army.plan)[index] or army.plan.base.counts[index]
    if possible and not (one_budget and never_exact(army, index)):
        return None
    return why_never_picked(army, index)


def never_exact(army: ArmyCandidate, index: int) -> bool:
    """Whether the exact fill can only spend what it must without this entry."""
    plan, problem = army.plan, army.pool.problem
    if problem.fill != "exact" or plan.fullest.counts[index]:
        return False
    if plan.minimum_search or problem.leaders or problem.upgrades:  # the search may miss a force
        return False
    return proof_with(plan, plan.base, index, plan.goal, plan.steps)[0] is None


def _spread(
    requests: Sequence[Request], place: Callable[[Request], ArmyUse | None]
) -> list[ArmyUse]:
    """Even steps through the battles that have a place. Of many, the steps go by size."""
    order, found, tried = list(range(len(requests))), dict[int, ArmyUse](), 0
    if len(order) > BATTLES_LAID_OUT:
        Random(0).shuffle(order)
    while tried < len(order) and len(found) < BATTLES_LAID_OUT:
        if each := place(requests[order[tried]]):
            found[order[tried]] = each
        tried += 1
    places = [found[at] for at in sorted(found)]
    count = min(len(places), BATTLES_A_MISSION * len({p.step.request.mission for p in places}))
    if count > MOST_BATTLES:
        count, places = MOST_BATTLES, sorted(places, key=_supply_of)
    middles = [places[(2 * n + 1) * len(places) // (2 * count)] for n in range(count)]
    return [each._replace(times=len(places) / count * len(order) / tried) for each in middles]


def _supply_of(place: ArmyUse) -> int:
    assert isinstance(place.step, ResolvedBattle)
    return place.step.budget + place.step.layout.source.size.supply
