"""The steps of one roll, found by replaying its picks."""

from functools import partial
from typing import Any

from ..runtime.attempt import HUGE, Attempt
from ..runtime.battle import Rolled, roll_battle
from ..runtime.campaign import Prepared
from ..runtime.candidates import ArmyCandidate
from ..runtime.fill import Filled, guided_weights, proof_with, reopened, swap, swap_weights
from ..runtime.force import Force, roll
from ..runtime.format import is_battle
from ..runtime.layout import ResolvedBattle
from ..runtime.plan import Plan
from ..runtime.reasons import Reason
from ..runtime.resolve import Resolved, resolve
from .battle_limits import blame_limits
from .blocked import why_not_next
from .commands import flags_of


def trace(prepared: Prepared, seed: int) -> dict[str, Any]:
    if isinstance(prepared, Resolved):
        force, filled = roll(prepared, seed)
        return {**force.to_json(), "trace": force_trace(prepared, force, prepared, filled)}
    battle, rolled = roll_battle(prepared, seed, partial(resolve, prepared.index))
    groups = [
        {
            **each.force.to_json(),
            "trace": force_trace(prepared, *each),
            "flags": flags_alone(prepared, each),
        }
        for each in rolled
    ]
    return {**battle.to_json(), "groups": groups}


def flags_alone(battle: ResolvedBattle, rolled: Rolled) -> list[str] | None:
    """The options of `roll` that give this force. No request draws from a battle's own lists."""
    request = rolled.resolved.request._replace(group=None, recent=())
    if rolled.force.army:
        request = request._replace(mission=None, army=rolled.force.army)
    elif is_battle(battle.index.missions[request.mission or ""]):
        return None
    return flags_of(request, rolled.force.seed)


def force_trace(
    whole: Prepared, force: Force, resolved: Resolved, filled: Filled | None
) -> dict[str, Any]:
    total = sum(resolved.weights)
    found: dict[str, Any] = {
        "armies": [
            {"id": each.id, "weight": each.weight, "chance": each.weight / total}
            for each in resolved.candidates
        ],
        "armies_out": _texts_in(whole, resolved.out),
    }
    if filled:
        found |= _fill_trace(whole, resolved.armies[force.army or ""], filled)
    return found


def texts(reasons: dict[str, Reason]) -> dict[str, str]:
    return {name: str(reason) for name, reason in reasons.items()}


def _texts_in(whole: Prepared, reasons: dict[str, Reason]) -> dict[str, str]:
    return {name: str(blame_limits(whole, reason)) for name, reason in reasons.items()}


def _fill_trace(whole: Prepared, army: ArmyCandidate, filled: Filled) -> dict[str, Any]:
    entries, problem = army.pool.entries, army.pool.problem
    return {
        "fill": problem.fill,
        "tries": problem.tries,
        "attempts": filled.attempts,
        "pool": [
            {
                "id": entry.id,
                "price": problem.prices[i],
                "weight": problem.weights[i],
                "after_pick": problem.after_picks[i],
                "min": problem.mins[i],
                "cap": problem.caps[i],
            }
            for i, entry in enumerate(entries)
        ],
        "entries_out": _texts_in(whole, army.pool.out),
        "steps": _steps(whole, army, filled),
        "overshoot": entries[filled.overshoot].id if filled.overshoot >= 0 else None,
    }


def _steps(whole: Prepared, army: ArmyCandidate, filled: Filled) -> list[dict[str, Any]]:
    plan, entries, attempt, steps = army.plan, army.pool.entries, Attempt(army.pool.problem), []
    for number, step in enumerate(filled.steps):
        pick, is_swap = max(step, ~step), step < 0
        if not is_swap and number and filled.steps[number - 1] < 0:
            attempt = reopened(attempt)
        current = {entry.id: _shown(attempt, i) for i, entry in enumerate(entries)}
        if is_swap:
            phase, weights = "upgrade", swap_weights(attempt)
        elif number < len(plan.base.picks):
            phase, weights = "minimum", [float(i == pick) for i in range(len(entries))]
        elif number >= filled.top_up_from:
            attempt.close_unaffordable()
            phase, weights = "top-up", attempt.top_up_weights()
        elif attempt.unmet() >= 0 or filled.steered:
            phase = _guided_phase(army, attempt, pick)
            weights = _guided_weights(plan, attempt, plan.goal if filled.steered else 0, pick)
        else:
            phase, weights = "draw", attempt.level(attempt.offered())
        total, before = sum(weights), _shown(attempt, pick)
        chances = {entries[i].id: weight / total for i, weight in enumerate(weights) if weight}
        passed_over = {
            entries[i].id: _why_passed_over(army, attempt, i, phase)
            for i, weight in enumerate(weights)
            if not weight and phase not in ("minimum", "upgrade")
        }
        (swap if is_swap else Attempt.take)(attempt, pick)
        brought = entries[plan.problem.upgrades[pick] if is_swap else pick]
        steps.append(
            {
                "entry": entries[pick].id,
                "phase": phase,
                "upgrade": brought.id if is_swap else None,
                "escort": {part.unit: part.copies for part in brought.brings[1:]},
                "chance": chances[entries[pick].id],
                "chances": chances,
                "passed_over": _texts_in(whole, passed_over),
                "weights": current,
                "weight": before,
                "weight_after": _shown(attempt, pick),
                "left": plan.problem.budget - attempt.spent,
            }
        )
    return steps


def _guided_phase(army: ArmyCandidate, attempt: Attempt, pick: int) -> str:
    rows = zip(
        army.pool.minimum_keys, army.pool.problem.minimums, attempt.minimum_left, strict=True
    )
    unmet = [(key, row) for key, row, left in rows if left > 0]
    served = next((key for key, row in unmet if row.amounts[pick]), None)
    if served is None:
        return "leader for a minimum" if unmet else "steered"
    return "tag minimum" if served.tag else "min_units"


def _why_passed_over(army: ArmyCandidate, attempt: Attempt, index: int, phase: str) -> Reason:
    problem, path = army.pool.problem, ("armies", army.id, "units", army.pool.entries[index].id)
    if reason := why_not_next(army.pool, attempt, index):
        return reason
    if phase in ("draw", "top-up"):
        code = "weight_under_one" if problem.fill == "menace" else "weight_too_small"
        return Reason(code, (*path, "weight"))
    rows = zip(problem.minimums, attempt.minimum_left, strict=True)
    first = next((row for row, left in rows if left > 0), None)
    return Reason("not_for_minimum" if first and not first.amounts[index] else "dead_end", path)


def _shown(attempt: Attempt, index: int) -> float:
    """An entry's weight, held to the range that JSON can show."""
    tier = attempt.tiers[index] if attempt.tiers else 0
    return attempt.weights[index] * HUGE ** min(max(tier, -2), 2)


def _guided_weights(plan: Plan, attempt: Attempt, goal: int, pick: int) -> list[float]:
    """The weights of a draw for a minimum or a goal, among the entries that allow a force."""
    barred = [
        index != pick and not (weight and proof_with(plan, attempt, index, goal, plan.steps)[0])
        for index, weight in enumerate(attempt.offered())
    ]
    if not (weights := guided_weights(plan, attempt, barred))[pick]:
        # The roll's own search ran out of steps, and so passed over more than this one.
        weights = guided_weights(plan, attempt, [i != pick for i in range(len(barred))])
    return attempt.level(weights)
