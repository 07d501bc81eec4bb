"""Why no weight gives the aim, and what to change."""

from collections.abc import Collection
from statistics import fmean

import numpy as np

from ...analysis.odds.battle_cache import BattleCache
from ...analysis.wording import LISTED
from ...authoring.listing import some
from ...engines.packed import spare
from ...runtime.candidates import ArmyCandidate
from ...runtime.plan import NoPlan, make_plan
from ...runtime.resolve import Resolved
from ..places import ArmyUse, UnitCounts, never_exact, with_seeds
from .aim import Aim

ROLLS = 10_000


def why_missed(
    shared: BattleCache,
    places: list[ArmyUse],
    unit: str,
    aim: Aim,
    reached: float,
    together: Collection[str],
) -> str:
    """`reached` is the nearest that a weight gives, and `shared` has that weight.

    `together` are the armies that were solved for this aim.
    """
    if reached < aim.value:
        return _why_too_few(shared, places, unit, aim)
    return _from_elsewhere(shared, places, unit, aim, together) or _why_too_many(places, unit)


def _from_elsewhere(
    shared: BattleCache, places: list[ArmyUse], unit: str, aim: Aim, together: Collection[str]
) -> str:
    values, names, battles = [], set[str](), set[str]()
    for place, seeds in with_seeds(places, 0, ROLLS):
        counts, budget = place.from_elsewhere(shared, seeds, unit)
        total = UnitCounts({unit: np.sum([*counts.values()], axis=0)} if counts else {}, budget)
        values.append(total.measure(aim.measure, unit, shared.index.units[unit]["cost"]))
        names.update(counts)
        if counts and not isinstance(place.step, Resolved):
            battles.add(place.step.request.mission or "")
    if (value := fmean(values, [place.times for place in places])) <= aim.value:
        return ""
    whole = f"The whole battle counts in {some(sorted(battles), LISTED)}. " if battles else ""
    fix = "Ask for more than that, or make it rarer there."
    if not names.isdisjoint(together):  # a higher aim would raise their weights too
        fix = f"Leave {places[0].army.id} out, and add it there afterwards with a higher aim."
    return (
        f"{whole}{unit} also comes from {some(sorted(names), LISTED)}, and that alone gives "
        f"{aim.show(value)}. {fix}"
    )


def _why_too_many(places: list[ArmyUse], unit: str) -> str:
    entries = [(place.army, place.army.pool.index(unit)) for place in places]
    if any(army.pool.problem.mins[index] for army, index in entries):
        return "Its entry has a min. Lower that."
    if any(index in army.pool.problem.upgrades for army, index in entries):
        return "Another entry upgrades to it, whatever its weight. Drop that upgrade."
    if any(_exact_needs(army, index) for army, index in entries):
        return (
            "The exact fill needs it to spend the most supply. "
            'Change its cost, or use fill = "close".'
        )
    if places[0].army.pool.problem.fill == "menace":
        return (
            "Under the menace fill no weight is below 1. "
            "Raise the other weights, or give it a max or a higher cost."
        )
    return (
        "It is picked whenever no other unit fits the supply left or meets a minimum. "
        "Give it a higher cost, or add a cheaper unit."
    )


def _exact_needs(army: ArmyCandidate, index: int) -> bool:
    if (problem := army.pool.problem).fill != "exact":
        return False
    caps = tuple(cap * (i != index) for i, cap in enumerate(problem.caps))
    weights = tuple(weight * (i != index) for i, weight in enumerate(problem.weights))
    without = make_plan(problem._replace(caps=caps, weights=weights))
    return not isinstance(without, NoPlan) and without.goal < army.plan.goal


def _why_too_few(shared: BattleCache, places: list[ArmyUse], unit: str, aim: Aim) -> str:
    def allowed(place: ArmyUse) -> float:
        """The measure of one force with all the copies that the caps and the budget allow."""
        plan, index = place.army.plan, place.army.pool.index(unit)
        most = UnitCounts(
            {unit: spare(plan)[[index]] + plan.base.counts[index]}, plan.problem.budget
        )
        return most.measure(aim.measure, unit, shared.index.units[unit]["cost"])

    if places[0].army.pool.problem.fill == "exact" and (
        all(never_exact(place.army, place.army.pool.index(unit)) for place in places)
        or fmean(map(allowed, places), [place.times for place in places]) >= aim.value
    ):
        return (
            "The exact fill takes only forces that spend the most supply, and those hold too few. "
            'Change its cost or its cap, or use fill = "close".'
        )
    return "Raise its cap, or lower its cost."
