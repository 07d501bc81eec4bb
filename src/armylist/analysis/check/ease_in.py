"""The fix for an entry that jumps when it unlocks: a weight curve that is tried first."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ...runtime.candidates import ArmyCandidate
from ...runtime.format import value_at
from ...runtime.plan import NoPlan, make_plan
from ...runtime.pool import Pool
from ...runtime.reasons import KeyPath
from .findings import Diagnosis

if TYPE_CHECKING:
    from ..odds.cache import OddsCache

PARTS, FEWEST_STEPS = 5, 2  # an entry is eased in over one of so many parts of the window
SLOWER = (1, 2, 4, 10, 20, 50, 100, 1000)  # than a straight line, in the first half of those steps

Curve = list[tuple[int, float]]


def ease_in(
    cache: OddsCache, army: ArmyCandidate, name: str, progress: int, window: range, most: float
) -> Diagnosis:
    """A cause, if it is not the weight, and a fix that leaves the entry under `most` of supply."""
    pool = army.pool
    end = min(progress + max(len(window) // PARTS, FEWEST_STEPS), window[-1], 100)
    free, keys = _without_minimums(pool, pool.index(name))
    for each in (pool, free) if keys else (pool,):
        if curve := _curve(cache, replace(army, pool=each), name, range(progress, end + 1), most):
            fix = f"with a weight curve that starts at 0, such as {_text(curve)}."
            if each is pool:
                return Diagnosis(
                    "", f"Ease {name} in {fix}", ("armies", army.id, "units", name, "weight")
                )
            cause = f"{' and '.join(keys)} brings it in, whatever its weight"
            fix = f"Give that minimum a curve that is 0 at {progress}, and ease {name} in {fix}"
            return Diagnosis(cause, fix, next(iter(keys.values())))
    cause = "the fill or an upgrade brings it in, however low its weight"
    if pool.problem.fill == "menace":
        cause = "no weight that the menace fill counts is low enough"
    fix = "Give the army other entries that can spend that supply, or lower its cost."
    return Diagnosis(cause, fix, ("armies", army.id, "units"))


def _curve(
    cache: OddsCache, army: ArmyCandidate, name: str, steps: range, most: float
) -> Curve | None:
    """The entry's own curve, with these steps made low enough."""
    entries, pool, progress, end = (
        cache.campaign.armies[army.id]["entries"],
        army.pool,
        steps[0],
        steps[-1],
    )
    written = next(entry["weight"] for entry in entries if entry["id"] == name)
    points = [(each["progress"], each["value"]) for each in written]
    full, middle = value_at(written, end) or value_at(written, progress), (progress + end) // 2
    factors = pool.entries[pool.index(name)].weight / value_at(written, progress)
    earlier = [] if value_at(written, progress - 1) else [p for p in points if p[0] < progress - 1]
    for slower in SLOWER:
        slope = full / len(steps) / slower
        if _share(cache, army, name, slope * factors) < most:
            rise = {end: _rounded(full)}
            if slower > 1:  # after a window's last step, other missions need the full weight
                rise = {min(max(end, middle + 1), 100): _rounded(full)}
                rise[middle] = _rounded(slope * (middle - progress + 1))
            later = [each for each in points if each[0] > max(rise)]
            return [*earlier, (progress - 1, 0), *sorted(rise.items()), *later]
    return None


def _share(cache: OddsCache, army: ArmyCandidate, name: str, weight: float) -> float:
    """Of the supply, if the entry had this weight."""
    pool = army.pool
    index, weights = pool.index(name), list(pool.problem.weights)
    weights[index] = weight
    problem = pool.problem._replace(weights=tuple(weights))
    # Under 1, the menace fill leaves it out, and so the jump would only come later.
    if (problem.fill == "menace" and weight < 1) or isinstance(plan := make_plan(problem), NoPlan):
        return 1
    army = replace(army, pool=replace(pool, problem=problem), plan=plan)
    return cache.of_army(army).entries[army.id][name].share


def _without_minimums(pool: Pool, index: int) -> tuple[Pool, dict[str, KeyPath]]:
    """The pool without the entry's own minimum and its tags', and the keys of those by name."""
    problem, mins = pool.problem, list(pool.problem.mins)
    rows = dict(zip(pool.minimum_keys, problem.minimums, strict=True))
    kept = {key: row for key, row in rows.items() if not (key.tag and row.amounts[index])}
    own = ("armies", pool.army, "units", pool.entries[index].id, "min")
    names: dict[str, KeyPath] = {"its min": own} if mins[index] else {}
    names |= {key.name: key.path for key in rows if key not in kept}
    mins[index] = 0
    problem = problem._replace(mins=tuple(mins), minimums=tuple(kept.values()))
    return replace(pool, problem=problem, minimum_keys=tuple(kept)), names


def _rounded(weight: float) -> float:
    return float(f"{weight:.3g}")


def _text(curve: Curve) -> str:
    return "[" + ", ".join(f"[{at}, {value:.12g}]" for at, value in curve) + "]"
