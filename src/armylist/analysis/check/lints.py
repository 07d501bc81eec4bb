"""The lints about what a mission fields. Each is defined once: name, meaning, fix and test.

This imports no numeric library, so that a check whose results are all kept starts quickly.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from ...runtime.campaign import Prepared
from ...runtime.context import Context
from ...runtime.format import NO_LIMIT
from ...runtime.resolve import Resolved
from ..fixes import supply_key
from ..odds.results import ABSENT, DOUBT, Spread, shifts
from ..windows import window
from ..wording import percent
from . import blame
from .bounds import FILLER, FLICKER, JUMP, MISS, OFTEN, SHIFT, STEERED, SWARM
from .ease_in import ease_in
from .hits import Hit, army_hit, battle_hit, holding, skip_hit, with_reasons
from .unspent import why_single, why_unspent

if TYPE_CHECKING:
    from ..odds.battle_sampler import Flags
    from .examples import Forces, Shows
    from .scan import ArmyStep, BattleStep, Scan, ScanStep


class Lint(NamedTuple):
    name: str
    meaning: str
    fix: str
    severity: str = "warning"


Test = Callable[["Scan"], Iterator[Hit]]
LINTS: dict[str, Lint] = {}
TESTS: dict[Lint, Test] = {}

OWN_FIX = "The finding names the cause and its fix."
EASED_TO = 0.75 * JUMP  # the most supply that a suggested curve gives at first


def define(name: str, meaning: str, fix: str, severity: str = "warning") -> Lint:
    LINTS[name] = Lint(name, meaning, fix, severity)
    return LINTS[name]


def lint(name: str, meaning: str, fix: str, severity: str = "warning") -> Callable[[Test], Test]:
    return lambda test: TESTS.setdefault(define(name, meaning, fix, severity), test)


@lint(
    "cannot-field",
    "A mission has no army or list at some progress in its window.",
    OWN_FIX,
    "error",
)
def cannot_field(scan: Scan) -> Iterator[Hit]:
    for prepared, out in scan.unfielded:
        found = Hit(("missions", scan.mission), prepared, 1, "nothing can be fielded")
        supply = supply_key(scan.cache.campaign, scan.mission)
        yield with_reasons(scan, found._replace(key=supply), out)
    for step in scan.battles:
        if chance := step.failures.chance:
            text = f"{percent(chance)} of seeds field nothing"
            yield with_reasons(scan, battle_hit(step, chance, text), step.failures.out)


@lint(
    "empty-group",
    "A copy of a group is there, but can field nothing, and is skipped.",
    OWN_FIX,
)
def empty_group(scan: Scan) -> Iterator[Hit]:
    for step in scan.battles:
        yield from (skip_hit(scan, step, group) for group in step.odds.skipped)


def _misses(forces: Forces) -> Flags:
    return abs(forces.spent - forces.budget) > MISS * forces.budget


def _misses_often(step: ScanStep) -> bool:
    miss = step.odds.spent.miss
    return step.over(miss, MISS, sqrt(miss * abs(1 - miss))) and miss > MISS


@lint(
    "unspent-supply",
    f"An army or a battle leaves over {MISS:.0%} of the budget unspent, on average.",
    "The finding names the cause (the head count, a cap, a limit or the prices) and its fix.",
)
def unspent_supply(scan: Scan) -> Iterator[Hit]:
    for point in filter(_misses_often, scan.points):
        miss = point.odds.spent.miss
        text = f"{point.army} leaves {percent(miss)} of its {point.odds.budget} supply unspent"
        found = army_hit(point, None, miss, text, _misses)
        diagnose = partial(why_unspent, scan.cache.campaign, point.progress, point.candidate)
        yield found._replace(diagnose=diagnose, key=("missions", scan.mission, "budget"))
    yield from map(_battle_miss, filter(_misses_often, scan.battles))


def _battle_miss(step: BattleStep) -> Hit:
    """Its parts tell whether the armies or the lists are to blame."""
    miss, budget = step.odds.spent.miss, step.odds.budget
    text = f"the battle leaves {percent(miss)} of its {budget} supply unspent"
    if step.lists_miss:
        text = f"the battle misses its budget of {budget} by {percent(miss)}"
    parts = partial(blame.for_miss, step, LINTS["budget-miss"].fix)
    return battle_hit(step, miss, text, _misses)._replace(parts=parts, enough=MISS / miss)


@lint(
    "lapsed-minimum",
    "A minimum does not bind, because no entry in the pool counts toward it.",
    "Keep an entry for it in play there, or give the minimum a curve that is 0 there.",
)
def lapsed_minimum(scan: Scan) -> Iterator[Hit]:
    plain: list[tuple[Prepared, Resolved]] = [(each, each) for each in scan.resolved]
    for prepared, resolved in [*plain, *scan.forces]:
        for name, army in resolved.armies.items():
            for key in army.pool.lapsed:
                text = f"{key.name} of {name} does not bind: no entry in its pool counts toward it"
                found = Hit(key.path, prepared, 0, text, lambda f: f.spent >= 0, name).fixed_at()
                source = Context(scan.cache.campaign, resolved.request).source()[1]
                yield found._replace(within=(source,))


@lint(
    "budget-miss",
    f"Hand-written lists miss the budget by over {MISS:.0%}, on average.",
    "Write a list near that budget, or turn the lists into an army with the migrate command.",
)
def budget_miss(scan: Scan) -> Iterator[Hit]:
    for resolved in scan.resolved:
        if resolved.lists and (miss := scan.cache.of(resolved).spent.miss) > MISS:
            text = f"the lists miss the budget of {resolved.budget} by {percent(miss)}"
            cause = blame.lists_cause(scan.cache.campaign, resolved.request)
            found = Hit(("missions", scan.mission), resolved, miss, text, _misses, cause=cause)
            yield found.fixed_at("budget")
    yield from (_battle_miss(s) for s in scan.battles if _misses_often(s) and s.lists_miss)


@lint(
    "unlock-jump",
    f"An entry takes {JUMP:.0%} or more of the supply at the very step where it unlocks.",
    "Ease it in with a weight curve that starts at 0 there. The finding gives one.",
)
def unlock_jump(scan: Scan) -> Iterator[Hit]:
    for before, point in scan.steps():
        for name, spread in _jumps(before, before.entries, point, point.entries):
            share = percent(spread.share)
            text = f"{name} in {point.army} jumps from nothing to {share} of the supply"
            found = army_hit(point, name, spread.share, text, holding(name, spread.mean))
            steps = window(scan.cache.campaign.missions[scan.mission])
            eased = (scan.cache, point.candidate, name, point.progress, steps, EASED_TO)
            yield found._replace(diagnose=partial(ease_in, *eased))
    for first, step in pairwise(scan.battles):
        if first.battle.request == step.battle.request._replace(progress=step.progress - 1):
            for name, spread in _jumps(first, first.odds.units, step, step.odds.units):
                text = f"{name} jumps from nothing to {percent(spread.share)} of the supply"
                found = battle_hit(step, spread.share, text, holding(name, spread.mean, "unit"))
                yield found._replace(
                    path=("units", name),
                    key=("units", name, "progress"),
                    cause=frozenset(),
                    parts=partial(blame.for_jump, first, step, name, EASED_TO),
                    enough=JUMP / spread.share,
                )


def _jumps(
    before: ScanStep, old: dict[str, Spread], step: ScanStep, new: dict[str, Spread]
) -> Iterator[tuple[str, Spread]]:
    for name, spread in new.items():
        if (was := old.get(name, ABSENT)).counts[0] == 1 and step.over(spread.share, JUMP):
            before.noted = True
            before.unsure |= before.rough and was.most > 0  # exact odds may show that it is out
            if not was.most:
                yield name, spread


def _fillers(point: ArmyStep) -> dict[str, float]:
    """The entries that are filler, each with the mean count that its weight alone gives.

    It is not for an army with upgrades, which are meant to move counts away from the weights.
    """
    pool, found, weights_alone = point.candidate.pool, {}, point.unbounded.entries[point.army]
    for entry in pool.entries:
        if entry.price and entry.cap > FILLER and (mean := point.entries[entry.id].mean) > 1.5:
            pure = weights_alone[entry.id].mean
            if point.over_weights(mean, max(2 * pure, pure + FILLER), 2 * sqrt(mean)):
                found[entry.id] = pure
    return found


@lint(
    "filler",
    f"Leftover supply doubles an entry's count, and adds {FILLER} or more to it.",
    "Give the entry a max, or add entries at other low prices.",
)
def filler(scan: Scan) -> Iterator[Hit]:
    for point in (each for each in scan.points if not each.candidate.pool.problem.upgrades):
        for name, pure in _fillers(point).items():
            mean = point.entries[name].mean
            text = (
                f"the budget overrules the weight of {name} in {point.army}: it fills the gap with "
                f"{mean:.1f} on average, where its weight alone gives {pure:.1f}"
            )
            yield army_hit(point, name, mean - pure, text, holding(name, mean)).fixed_at("max")


def _is_steered(step: ScanStep) -> bool:
    return step.odds.steered > 0 and step.over(step.odds.steered, STEERED)


@lint(
    "steered",
    f"The exact fill has to steer {STEERED:.0%} or more of an army's forces.",
    'Use fill = "close", or add entries at other prices so that more lineups fit.',
)
def steered(scan: Scan) -> Iterator[Hit]:
    for point in filter(_is_steered, scan.points):
        text = (
            f"{percent(point.odds.steered)} of the forces of {point.army} are steered to spend "
            f"{point.candidate.plan.goal}, whatever the weights"
        )
        yield army_hit(point, None, point.odds.steered, text, lambda f: f.steered).fixed_at("fill")
    for step in filter(_is_steered, scan.battles):
        text = f"{percent(step.odds.steered)} of battles hold a force that the exact fill steers"
        found = battle_hit(step, step.odds.steered, text, lambda f: f.steered)
        parts = partial(blame.for_steering, step, LINTS["steered"].fix)
        yield found._replace(parts=parts, enough=STEERED / step.odds.steered)


@lint(
    "overruled",
    f"The budget moves an entry's chance of one, two or three copies by {SHIFT * 100:.0f} points.",
    "Lower its tries, give a cheap entry a max, or add entries at other prices.",
)
def overruled(scan: Scan) -> Iterator[Hit]:
    for point in (each for each in scan.points if not each.candidate.pool.problem.upgrades):
        capped = {e.id for e in point.candidate.pool.entries if e.max != NO_LIMIT or not e.price}
        moved = [each for each in shifts(point.odds, point.unbounded) if each[1] not in capped]
        size, name, count = max(moved, default=(0, "", 0))
        # Steering and filler are reported by their own lints.
        if (
            point.over_weights(size, SHIFT, sqrt(3 / 8))
            and not _is_steered(point)
            and not _fillers(point)
        ):
            real, pure = (
                o.shown(o.entries[point.army][name], count) for o in (point.odds, point.unbounded)
            )
            text = (
                f"the budget overrules the weights of {point.army}: the chance of {count} or more "
                f"{name} is {real}, where the weights alone give {pure}"
            )
            is_close = point.candidate.pool.problem.fill == "close"
            yield army_hit(point, None, size, text).fixed_at("tries" if is_close else "fill")


class Swing(NamedTuple):
    """Of an entry's chance. Only the largest each way need be sure."""

    size: float
    doubt: float
    pair: tuple[ArmyStep, ArmyStep]


@lint(
    "flicker",
    f"From one budget to the next, a chance both leaps and drops by {FLICKER * 100:.0f} points.",
    "Add entries at other prices, so that the last points have more than one use.",
)
def flicker(scan: Scan) -> Iterator[Hit]:
    swings: dict[tuple[str, str], tuple[list[Swing], list[Swing]]] = defaultdict(lambda: ([], []))
    for before, point in scan.steps():
        old, new = before.entries, point.entries
        if before.odds.budget != point.odds.budget and old.keys() == new.keys():
            for name, spread in new.items():
                a, b = old[name].counts[0], spread.counts[0]
                doubt = DOUBT * sqrt(abs(a * (1 - a) * before.rough + b * (1 - b) * point.rough))
                if abs(a - b) + doubt >= FLICKER:
                    swings[point.army, name][a > b].append(
                        Swing(abs(a - b), doubt, (before, point))
                    )
    for (army, name), ways in swings.items():
        for found in ways if all(ways) else ():
            largest = max(found, key=lambda swing: swing.size)
            for point in (point for swing in found for point in swing.pair):
                point.noted = True
            for point in largest.pair if largest.size - largest.doubt < FLICKER else ():
                point.unsure = point.rough
        clear = [[swing for swing in found if swing.size >= FLICKER] for found in ways]
        for size, _, pair in (*clear[0], *clear[1]) if all(clear) else ():
            first, second = (
                f"{p.odds.shown(p.entries[name])} at a budget of {p.odds.budget}" for p in pair
            )
            text = f"the chance of {name} in {army} flickers: {first}, then {second}"
            yield army_hit(pair[1], name, size, text)._replace(
                steps=pair, key=("armies", army, "units")
            )


@lint(
    "swarm",
    f"With no `max_units`, {OFTEN:.0%} or more of an army's forces hold over {SWARM} units.",
    "Give the army a max_units, or more expensive entries for the large budgets.",
)
def swarm(scan: Scan) -> Iterator[Hit]:
    for point in scan.points:
        size, is_capped = point.odds.size, point.candidate.pool.problem.limits_heads
        if not is_capped and point.over(size.at_least(SWARM + 1), OFTEN):
            text = f"{point.army} is a swarm of {size.mean:.0f} units on average"
            yield army_hit(point, None, size.mean, text, lambda f: f.held("size") > SWARM).fixed_at(
                "max_units"
            )


@lint(
    "one-unit",
    f"{OFTEN:.0%} or more of forces or battles are a single unit, or most hold one kind alone.",
    "Add entries, lower an after_pick, or cap the unit with max_share_pct.",
)
def one_unit(scan: Scan) -> Iterator[Hit]:
    fix = LINTS["one-unit"].fix
    for point in scan.points:
        if shown := _one_unit(point, f"the forces of {point.army}"):
            found = army_hit(point, None, *shown).fixed_at("units")
            why = partial(why_single, scan.cache.campaign, point.progress, point.candidate, fix)
            yield found._replace(diagnose=why) if found.size > 1 else found
    for step in scan.battles:
        if shown := _one_unit(step, "battles"):
            found = battle_hit(step, *shown)
            single = found.size > 1
            enough = OFTEN / (found.size - 1) if single else 2 * OFTEN / found.size
            parts = partial(blame.for_one_unit, step, fix, single=single)
            yield found._replace(parts=parts, enough=enough)


def _one_unit(step: ScanStep, forces: str) -> tuple[float, str, Shows] | None:
    """Its size is over 1 for single units, which are the worse fault."""
    if step.over(alone := sum(step.odds.size.counts[1:2]), OFTEN):
        text = f"{percent(alone)} of {forces} are a single unit"
        return 1 + alone, text, lambda f: f.held("size") == 1
    if step.over(same := step.odds.one_kind, 2 * OFTEN) and same > 2 * OFTEN:
        return (
            same,
            f"{percent(same)} of {forces} hold one kind of unit alone",
            lambda f: f.kinds() == 1,
        )
    return None


# These span missions, so `unused.py` tests them.
UNUSED_UNIT = define(
    "unused-unit",
    "A unit can never appear.",
    OWN_FIX,
)
UNUSED_ENTRY = define(
    "unused-entry",
    "An entry can never appear. One that is switched off, or inherited, is not reported.",
    OWN_FIX,
)
UNUSED_UPGRADE = define(
    "unused-upgrade",
    "An entry's upgrade can never happen.",
    OWN_FIX,
)
UNUSED_ARMY = define(
    "unused-army",
    "An army never takes part, and no army that does extends it.",
    OWN_FIX,
)
UNUSED_LIST = define(
    "unused-list",
    "A hand-written list is never drawn.",
    OWN_FIX,
)
UNUSED_TAG = define(
    "unused-tag", "An army names a tag that no unit has.", "Tag a unit, or drop the name."
)
