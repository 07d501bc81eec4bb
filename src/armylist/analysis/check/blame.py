"""Which army, list or group is to blame for what a whole battle shows, from some plain rolls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ...runtime.battle import Rolled, roll_battle
from ...runtime.context import Context, Index
from ...runtime.entries import count_named
from ...runtime.errors import CannotFieldError
from ...runtime.force import Battle
from ...runtime.pool import build_pool
from ...runtime.reasons import KeyPath
from ...runtime.request import Request
from ..battle_limits import blame_limits
from ..fixes import IN_PLAY, fix_for, key_for, root, supply_key, telling
from ..windows import window
from .ease_in import ease_in
from .findings import Diagnosis
from .reason_lists import Cause
from .routes import Route, route_to
from .unspent import FORCES, why_alone, why_stopped

if TYPE_CHECKING:
    from .scan import BattleStep

SEEDS = 400  # among which the battles that show a lint are looked for


class Blame(NamedTuple):
    """One part of a battle's figure. An empty `subject` is the battle itself."""

    amount: float
    subject: KeyPath = ()
    within: tuple[KeyPath, ...] = ()
    diagnosis: Diagnosis | Callable[[], Diagnosis] = Diagnosis("", "")
    lint: str = ""  # that it falls under, if that may be another
    cause: Cause = frozenset()
    counts: bool = True  # not if it is meant, or if `empty-group` tells of it

    def diagnose(self) -> Diagnosis:
        return self.diagnosis() if callable(self.diagnosis) else self.diagnosis


def _battles(
    step: BattleStep, shows: Callable[[Battle], object]
) -> Iterator[tuple[Battle, list[tuple[Rolled, Route]]]]:
    def fielded() -> Iterator[tuple[Battle, list[Rolled]]]:
        for seed in range(SEEDS):
            try:
                yield roll_battle(step.battle, seed, step.cache.shared.resolved)
            except CannotFieldError:
                continue

    for whole, forces in islice((pair for pair in fielded() if shows(pair[0])), FORCES):
        yield whole, [(one, route_to(step.battle.layout, one.force.path or "")) for one in forces]


def _of_army(
    step: BattleStep, amount: float, rolled: Rolled, route: Route, found: Diagnosis
) -> Blame:
    """A limit of a mission is that mission's fault, and not the army's."""
    army = rolled.force.army or ""
    subject = found.key[:2] if found.key[:1] == ("missions",) else ("armies", army)
    cause = f"in {route.name} ({army}), {found.cause}" if found.cause else f"{army} fields them"
    key = found.key or supply_of(step.battle.index, route)
    return Blame(amount, subject, route.within, Diagnosis(cause, found.fix, key))


def supply_of(index: Index, route: Route) -> KeyPath:
    """The budget that pays for the end of a route. A mission that is handed one ignores its own."""
    found: KeyPath = ()
    for path in route.within:
        mission = index.missions[str(path[1])]
        if path[2:]:
            is_own = any(g["id"] == path[3] and g["budget"] for g in mission["groups"])
        else:
            is_own = bool(mission["budget"]) and not found
        found = (*path, "budget") if is_own else found
    return found or supply_key(index, route.mission)


def lists_cause(index: Index, request: Request) -> Cause:
    """Missions that draw on the same lists miss their budgets for one cause."""
    choice = Context(index, request).source()[0]["lists"]
    return frozenset(
        (flag, ("factions", choice["faction"] or "")) for flag in ("", *choice["flags"])
    )


def for_miss(step: BattleStep, list_fix: str) -> Iterator[Blame]:
    """Of the gap to the budget. What a force passes on to the next is not its to answer for."""
    battle, index = step.battle, step.battle.index
    for whole, forces in _battles(step, lambda whole: whole.spent != whole.budget):
        sign, left = (1 if whole.spent < whole.budget else -1), abs(whole.budget - whole.spent)
        for skipped in whole.skipped if sign > 0 else ():
            copy = route_to(battle.layout, skipped.path).copy
            own = min((copy and copy.budget) or 0, left)
            yield Blame(own, counts=False)
            left -= own
        forces.reverse()
        for rolled, route in sorted(forces, key=lambda pair: pair[1].passes_on):
            force, resolved, filled = rolled
            if (own := min(sign * (force.budget - force.spent), left)) <= 0:
                continue
            left -= own
            if filled:
                pool = resolved.armies[force.army or ""].pool
                found = why_stopped(index, force.progress, pool, filled.attempt, battle)
                yield _of_army(step, own, rolled, route, found)._replace(lint="unspent-supply")
            else:
                cause = f"in {route.name}, {force.list} costs {force.spent} of {force.budget}"
                found = Diagnosis(cause, list_fix, supply_of(index, route))
                same = lists_cause(index, resolved.request)
                yield Blame(own, route.within[-1], route.within, found, "budget-miss", same)
        if whole.skipped:
            yield _of_skip(step, left, whole.skipped[-1].group or "")
        else:
            fix = "Give a group a share in place of its budget, or lower the mission's budget."
            cause = "no copy with a share is there to spend the mission's budget"
            yield Blame(left, diagnosis=Diagnosis(cause, fix), lint="unspent-supply")


def _of_skip(step: BattleStep, amount: int, group: str) -> Blame:
    """Of a copy with a share. What is not in play at all is for `empty-group` alone."""
    path, reason = step.failures.skipped.get(group, ("", None))
    if not reason or telling(why := root(blame_limits(step.battle, reason)))[0] < IN_PLAY:
        return Blame(amount, counts=False)
    route = route_to(step.battle.layout, path)
    key = key_for(why, supply_of(step.battle.index, route))
    found = Diagnosis(f"a copy of {route.name} is skipped", fix_for(why, in_battle=True), key)
    return Blame(amount, route.group[:2], route.within, found, "unspent-supply")


def for_steering(step: BattleStep, fix: str) -> Iterator[Blame]:
    for _, forces in _battles(step, lambda whole: whole.steered):
        steered = [
            (rolled.force.army or "", route) for rolled, route in forces if rolled.force.steered
        ]
        for army, route in steered:
            found = Diagnosis(f"its army is {army}", fix, ("armies", army, "fill"))
            yield Blame(1 / len(steered), ("armies", army), route.within, found)


def for_one_unit(step: BattleStep, fix: str, *, single: bool) -> Iterator[Blame]:
    """A list that is drawn in place of a whole battle is as its author meant it."""
    index = step.battle.index
    for whole, forces in _battles(
        step, lambda whole: (sum(whole.units.values()) if single else len(whole.units)) == 1
    ):
        held = [pair for pair in forces if pair[0].force.units]
        for rolled, route in held:
            force, resolved, filled = rolled
            if whole.skipped and (single or not filled):
                yield Blame(1 / len(held), counts=False)
            elif filled:
                pool, found = resolved.armies[force.army or ""].pool, None
                if single:
                    found = why_alone(index, force.progress, pool, filled.attempt, step.battle)
                found = found or Diagnosis("", fix, ("armies", pool.army, "units"))
                yield _of_army(step, 1 / len(held), rolled, route, found)
            elif route.group:
                more = f"Add another unit to {force.list}, or a group that is always there."
                key = ("lists", force.list or "", "units")
                found = Diagnosis(f"the list {force.list} fields them", more, key)
                yield Blame(1 / len(held), key[:2], route.within, found)
            else:
                yield Blame(1, counts=False)


def for_jump(before: BattleStep, step: BattleStep, unit: str, most: float) -> Iterator[Blame]:
    """The entries that bring the unit, or else the lists and armies that join the battle there."""
    index = step.battle.index
    own = window(index.missions[step.battle.layout.mission])
    for _, forces in _battles(step, lambda whole: unit in whole.units):
        for (force, resolved, filled), route in forces:
            if unit not in force.units:
                continue
            name = force.army or force.list
            other = "ease in the weight by which it is drawn"
            if not filled:
                other = f"write more lists without {unit} for that budget"
            fix = (
                "If its group opens there, give that a chance_pct curve that rises from "
                f"[{step.progress - 1}, 0]. If not, {other}."
            )
            key = (*route.group, "chance_pct") if route.group else ()
            joins = Diagnosis(f"{name} joins the battle there", fix, key)
            if not filled:
                yield Blame(force.units[unit], (), route.within, joins)
                continue
            army = resolved.armies[force.army or ""]
            earlier = Context(index, resolved.request._replace(progress=max(force.progress - 1, 0)))
            was_out = build_pool(index.armies[army.id], earlier).out
            for entry, picks in zip(army.pool.entries, filled.attempt.counts, strict=True):
                if not (amount := picks * count_named(entry.brings, unit)):
                    continue
                if entry.id in was_out or army.id in before.odds.armies:
                    shift = force.progress - step.progress
                    steps = range(own.start + shift, own.stop + shift)
                    eased = partial(
                        ease_in, step.cache, army, entry.id, force.progress, steps, most
                    )
                    yield Blame(amount, ("armies", army.id, "units", entry.id), route.within, eased)
                else:
                    yield Blame(amount, (), route.within, joins)
