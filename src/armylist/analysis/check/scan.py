"""One mission across its window and its inputs, as the lints see it.

Each step first has rough odds. A lint compares a figure with its bound through `over`, and the
steps that are too near to tell then get more rolls.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from math import sqrt

from ...engines.sampler import in_parallel, seeds_from
from ...runtime.campaign import Prepared
from ...runtime.candidates import ArmyCandidate
from ...runtime.layout import ResolvedBattle
from ...runtime.reasons import Reason
from ...runtime.resolve import Resolved
from ..battle_limits import force_requests
from ..odds.battle_bounds import leaves, lists_in_play
from ..odds.battle_sampler import BattleSampler
from ..odds.cache import OddsCache
from ..odds.results import DOUBT, ROUGH_ROLLS, Failures, Odds, Spread
from ..workers import in_worker
from .separate_forces import sound_battles


class ScanStep:
    """What one request gives. It is `noted` if some figure is near or over a lint's bound."""

    odds: Odds

    def __init__(self, cache: OddsCache, prepared: Prepared) -> None:
        self.cache, self.prepared, self.progress = cache, prepared, prepared.request.progress
        self.rough, self.noted, self.unsure = True, False, False

    def over(self, figure: float, bound: float, deviation: float | None = None) -> bool:
        """`deviation` is that of one roll's figure. By default, the figure is a chance."""
        doubt = DOUBT * (sqrt(bound * (1 - bound)) if deviation is None else deviation)
        if figure >= bound - doubt:
            self.noted = True
            self.unsure |= self.rough and figure < bound + doubt
        return figure >= bound

    def refine(self) -> None:
        self.rough = self.unsure = False
        self.odds = self.sample()

    @property
    def rolls(self) -> int:
        return ROUGH_ROLLS if self.rough else self.cache.rolls

    def sample(self) -> Odds:
        raise NotImplementedError


class ArmyStep(ScanStep):
    """One army of a mission, for one request."""

    def __init__(self, cache: OddsCache, resolved: Resolved, candidate: ArmyCandidate) -> None:
        super().__init__(cache, resolved)
        self.candidate, self.army, self._compared = candidate, candidate.id, False

    def sample(self) -> Odds:
        return self.cache.of_army(self.candidate, self.rolls)

    def over_weights(self, figure: float, bound: float, deviation: float) -> bool:
        """For a figure that rests on `unbounded`, which then gets more rolls too."""
        self._compared |= figure >= bound - DOUBT * deviation
        return self.over(figure, bound, deviation)

    @property
    def unbounded(self) -> Odds:
        return self.cache.unbounded(self.candidate, self.rolls if self._compared else ROUGH_ROLLS)

    @property
    def entries(self) -> dict[str, Spread]:
        return self.odds.entries[self.army]


class BattleStep(ScanStep):
    def __init__(self, cache: OddsCache, battle: ResolvedBattle) -> None:
        super().__init__(cache, battle)
        self.battle = battle

    def sample(self) -> Odds:
        return self.cache.of_battle(self.battle, None, self.rolls)

    @cached_property
    def lists_miss(self) -> bool:
        """Whether it fields a list that costs more or less than the supply that it is handed."""
        return any(
            each.id in self.odds.armies and each.total != force.request.budget
            for force in leaves(self.battle.layout.source)
            for each in lists_in_play(self.battle, force)
        )

    @property
    def failures(self) -> Failures:
        assert self.odds.failures
        return self.odds.failures


class Scan:
    """A battle has `battles`, in place of `resolved` and `points`."""

    def __init__(self, cache: OddsCache, mission: str) -> None:
        self.cache, self.mission, self.grid = cache, mission, cache.grid(mission)
        self.resolved: list[Resolved] = []
        self.battles: list[BattleStep] = []
        self.unfielded: list[tuple[Prepared, dict[str, Reason]]] = []
        self._laid_out: list[ResolvedBattle] = []  # with those that need no sample
        sound = sound_battles(cache, self.grid.requests)
        for request in self.grid.requests:
            self._add(cache.prepared(request), is_sound=request in sound)
        self.points = [ArmyStep(cache, r, a) for r in self.resolved for a in r.armies.values()]
        if not in_worker():  # workers already have a core each
            in_parallel(ArmyStep.sample, {p.candidate.pool: p for p in self.points}.values())
        for step in (*self.points, *self.battles):
            step.odds = step.sample()

    def _add(self, step: Prepared, *, is_sound: bool) -> None:
        if isinstance(step, Resolved):
            self.resolved.append(step)
            self.unfielded += [] if step.candidates else [(step, step.out)]
        elif is_sound:
            self._laid_out.append(step)
        elif self.cache.of_whole(step, None, ROUGH_ROLLS):
            self.battles.append(BattleStep(self.cache, step))
            self._laid_out.append(step)
        else:
            first = BattleSampler(step, self.cache.shared).roll(seeds_from(0, 1))
            self.unfielded.append((step, first.out))

    def look_closer(self) -> bool:
        """Refine the steps that are unsure, and drop the armies' that no lint has noted."""
        unsure = [step for step in (*self.points, *self.battles) if step.unsure]
        for step in unsure:
            step.refine()
        self.points = [point for point in self.points if point.noted]
        return bool(unsure)

    @cached_property
    def forces(self) -> list[tuple[ResolvedBattle, Resolved]]:
        """Each force that a battle may roll, with the most supply that it can be handed."""
        found = []
        for battle in self._laid_out:
            forces = map(self.cache.shared.of_force, force_requests(battle))
            found += [(battle, each) for each in {id(each): each for each in forces}.values()]
        return found

    def steps(self) -> Iterator[tuple[ArmyStep, ArmyStep]]:
        """Each army at one progress and at the next, under the same inputs."""
        for before, after in pairwise(sorted(self.points, key=lambda point: point.army)):
            same = before.prepared.request.inputs == after.prepared.request.inputs
            if same and (before.army, before.progress + 1) == (after.army, after.progress):
                yield before, after
