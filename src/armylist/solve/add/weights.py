"""The search for one entry's weight in several armies."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import ceil, exp, floor, log
from statistics import median

from scipy.optimize import brentq

from ...analysis.odds.battle_cache import BattleCache
from ...analysis.reach import armies_of
from ...engines.tick import Tick
from ...runtime.resolve import Resolved
from ..numbers import Weight, scaled, typed
from ..places import ArmyUse
from .aim import Aim
from .measure import UnitMeasure

ROLLS = 100_000  # for each weight tried, spread over the army's missions
ROUGH_ROLLS = 4_000  # to find where the aim lies, or that no weight gives it
STEP, REACH = 2.0, 24.0  # the search for a bracket, in natural logs of the weight
ROUNDS = 4  # over the armies that meet in a battle, since each moves the others' measure

Gap = Callable[[float], float]  # the log of the measure over the aim, by the log of a factor


class Weights:
    """In the campaign of `shared`, the armies have their `shapes` as weights.

    `heirs` gives the parent of each heir, and `own` the weights that are to be written.
    """

    def __init__(
        self,
        shared: BattleCache,
        unit: str,
        aim: Aim,
        places: dict[str, list[ArmyUse]],
        shapes: dict[str, Weight],
        heirs: dict[str, str],
        tick: Tick | None,
    ) -> None:
        self.shared, self.unit, self.aim, self.heirs, self.tick = shared, unit, aim, heirs, tick
        self.places = {army: _merged(each) for army, each in places.items()}
        self.shapes, self.own = dict(shapes), dict(shapes)
        for heir, parent in heirs.items():
            self.shapes[heir] = self.shapes[parent]
        self._found: dict[str, bool] = {}  # by army: the aim lies within what weights can give
        self._measures: dict[tuple[object, ...], UnitMeasure] = {}

    def of(self, army: str) -> Weight:
        return self.own[army] if army in self.own else self.of(self.heirs[army])

    def meets(self, army: str, reached: float) -> bool:
        """A weight that the search found may be further off, once it is rounded."""
        rounded = self._whole(army) or self.aim.is_near(reached, 2)
        return self.aim.is_near(reached) or (self._found.get(army, False) and rounded)

    def inherited(self, army: str) -> float:
        """The measure if no heir had a weight of its own."""
        factors = self._factors({})
        for heir, parent in self.heirs.items():
            factors[heir] = factors[parent]
        return self._measure([army], factors, ROLLS)

    def solve(self, overrides: bool) -> None:
        armies = [army for army in self.places if overrides or army not in self.heirs]
        together = [army for army in armies if self._meets_another(army)]
        for army in armies:
            if army not in together and army not in self.heirs:
                self._solve([army])
        if together:
            self._solve_together(together)
        for army in armies:
            if army not in together and army in self.heirs:
                self._override(army)
            if army in self.heirs and self.own.get(army) == self.of(self.heirs[army]):
                del self.own[army]

    def _meets_another(self, army: str) -> bool:
        battles = (p.step for p in self.places[army] if not isinstance(p.step, Resolved))
        missions = {battle.request.mission or "" for battle in battles}
        met = {other for name in missions for other in armies_of(self.shared.index, name)}
        return bool(met & self.places.keys() - {army})

    def _solve_together(self, armies: list[str]) -> None:
        """First as one, so that each brings its part. Then each for its own missions."""
        self._solve(armies)
        for _ in range(ROUNDS if len(armies) > 1 else 0):
            before = dict(self.own)
            for army in armies:
                if not self.aim.is_near(self._now(army), 0.5):
                    self._solve([army])
            if self.own == before:
                break

    def _override(self, heir: str) -> None:
        """Only where it brings the heir nearer to the aim, or the heir needs whole weights."""
        weight = self.of(heir)
        values = [value for _, value in weight] if isinstance(weight, list) else [weight]
        fits = not self._whole(heir) or all(value == int(value) for value in values)
        if self.aim.is_near(before := self._now(heir), 0.5) and fits:
            return
        self._solve([heir])
        if fits and not self._found[heir]:
            gain = abs(before - self.aim.value) - abs(self._now(heir) - self.aim.value)
            if gain < self.aim.tolerance:
                del self.own[heir]

    def _solve(self, armies: list[str]) -> None:
        """The search is for one factor of each army's usual weight."""
        usual = {
            army: median(self.places[army][-1].army.pool.problem.weights) / _top(self.shapes[army])
            for army in armies
        }

        @cache
        def gap(rolls: int, at: float) -> float:
            factors = self._factors({army: usual[army] * exp(at) for army in armies})
            return log((self._measure(armies, factors, rolls) + 1e-6) / self.aim.value)

        whole = [-log(usual[a] * _top(self.shapes[a])) for a in armies if self._whole(a)]
        lowest, fine = max(whole, default=-REACH), partial(gap, ROLLS)
        at, far = _walk(partial(gap, ROUGH_ROLLS), max(0, lowest), lowest)
        if far is not None:
            at, far = _walk(fine, at, lowest)
        if far is not None:
            at = brentq(fine, at, far, xtol=0.004)

        def miss(army: str, factor: float) -> float:
            """With that very factor, since the menace fill would take 1.999... as 1."""
            tried = {each: factor * (usual[each] / usual[army]) for each in armies}
            return abs(self._measure(armies, self._factors(tried), ROLLS) - self.aim.value)

        for army in armies:
            shape, factor, is_whole = self.shapes[army], usual[army] * exp(at), self._whole(army)
            self._found[army] = far is not None
            self.own[army] = (
                scaled(shape, factor, is_whole)
                if far is None
                else _typed(shape, factor, is_whole, partial(miss, army))
            )

    def _whole(self, army: str) -> bool:
        return self.places[army][0].army.pool.problem.fill == "menace"

    def _factors(self, tried: dict[str, float]) -> dict[str, float]:
        """Of each army's shape. An heir without a weight of its own follows its parent."""
        factors = {a: _top(weight) / _top(self.shapes[a]) for a, weight in self.own.items()} | tried
        for heir, parent in self.heirs.items():
            factors.setdefault(heir, factors[parent])
        return factors

    def _now(self, army: str) -> float:
        return self._measure([army], self._factors({}), ROLLS)

    def _measure(self, armies: Sequence[str], factors: dict[str, float], rolls: int) -> float:
        if (key := (*armies, rolls)) not in self._measures:
            places = [place for army in armies for place in self.places[army]]
            self._measures[key] = UnitMeasure(self.shared, places, self.unit, rolls, self._tick)
        return self._measures[key].value(self.aim.measure, factors)

    def _tick(self) -> None:
        if self.tick:
            self.tick(len(self._found), len(self.places))


def _merged(places: list[ArmyUse]) -> list[ArmyUse]:
    """Requests with one pool are rolled together."""
    merged: dict[object, ArmyUse] = {}
    for place in places:
        key = place.army.pool if isinstance(place.step, Resolved) else place.step
        times = place.times + (merged[key].times if key in merged else 0)
        merged[key] = place._replace(times=times)
    return list(merged.values())


def _top(weight: Weight) -> float:
    return max(value for _, value in weight) if isinstance(weight, list) else weight


def _walk(gap: Gap, start: float, lowest: float) -> tuple[float, float | None]:
    """Two steps with the aim between them. Or else the first that is about as near as any."""
    step, tried = STEP if gap(start) < 0 else -STEP, [start]
    while (far := min(max(tried[-1] + step, lowest), max(start, REACH))) != tried[-1]:
        if gap(tried[-1]) * gap(far) <= 0:
            return tried[-1], far
        tried.append(far)
    least = min(abs(gap(at)) for at in tried)
    return next(at for at in tried if abs(gap(at)) <= least + 0.003), None


def _typed(shape: Weight, factor: float, whole: bool, miss: Callable[[float], float]) -> Weight:
    """The fewest digits that change the weight by under 2%; or the better whole number."""
    if isinstance(shape, list):
        return scaled(shape, factor, whole, digits=3)
    if whole and factor < 50:
        return min({max(floor(factor), 1), ceil(factor)}, key=miss)
    *short, longest = (typed(factor, whole, digits) for digits in (1, 2, 3))
    return next((weight for weight in short if abs(weight / factor - 1) < 0.02), longest)
