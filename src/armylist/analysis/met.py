"""The progress at which each faction, army, list and unit can really be met. It rolls nothing."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise, product
from math import prod
from random import Random
from typing import Any, NamedTuple

from ..engines.packed import spare
from ..runtime.candidates import ArmyCandidate, Candidate
from ..runtime.context import Context, Index
from ..runtime.errors import RequestError
from ..runtime.format import is_battle
from ..runtime.inputs import BUILT_IN, InputValue
from ..runtime.layout import OneForce, ResolvedBattle
from ..runtime.request import Request
from ..runtime.resolve import resolve
from .grid import Pins, Use, values_of
from .odds.battle_bounds import leaves, lists_in_play, sharing
from .odds.battle_cache import BattleCache
from .odds.layout_cache import LayoutCache
from .reach import reach
from .windows import Kind, window

MOST_COMBINATIONS = 64  # of a mission's inputs
SUPPLY_STEPS = 8

ThingId = tuple[Kind, str]
Spans = dict[Kind, dict[str, set[int]]]
InputValues = tuple[tuple[str, InputValue], ...]


class Met(NamedTuple):
    """In one mission. `turns` has both sides of each step at which what can be met changes."""

    spans: dict[ThingId, set[int]]
    turns: set[int]


class _Fieldable(NamedTuple):
    things: frozenset[ThingId]
    gates: list[int]  # how many of the gates on `budget` each force's budget has passed


def met_in(campaign: Index, name: str, pins: Pins) -> Met:
    """Under any values of the inputs that are not pinned.

    It resolves each window's, gate's and curve's points, and the middle between each two. Where
    two neighbours differ, it halves the stretch to find the very step.
    """
    things, steps = reach(campaign, name), window(campaign.missions[name])
    resolver = _resolver_of(campaign)
    uses = resolver.uses(name)
    marks = {mark - shift for mark in uses["progress"].marks for shift in _shifts(things)}
    points = sorted({steps[0], steps[-1], *marks.intersection(steps)})
    points = sorted({*points, *((a + b) // 2 for a, b in pairwise(points))})
    budgets = sorted(uses.get("budget", Use()).marks)
    found = Met(defaultdict(set), set())
    for inputs in _combinations(campaign, uses, pins):
        seen: dict[int, _Fieldable] = {}
        waiting = [*pairwise(points)] or [(points[0], points[0])]
        while waiting:
            ends = first, last = waiting.pop()
            for p in (p for p in ends if p not in seen):
                seen[p] = resolver.at(Request(name, progress=p, inputs=inputs), budgets)
            if seen[first] != seen[last] and last - first > 1:
                waiting += [(first, (first + last) // 2), ((first + last) // 2, last)]
            elif seen[first].things != seen[last].things:
                found.turns.update(ends)
        for first, last in pairwise([*sorted(seen), steps[-1] + 1]):
            for thing in seen[first].things:
                found.spans[thing].update(range(first, last))
    return found


def spans_of(campaign: Index, missions: Iterable[Met]) -> Spans:
    """Every thing of the campaign. One that these missions never field has no progress."""
    kinds: tuple[Kind, ...] = ("factions", "armies", "lists", "units")
    spans: Spans = {kind: {name: set() for name in getattr(campaign, kind)} for kind in kinds}
    for each in missions:
        for (kind, name), points in each.spans.items():
            spans[kind][name] |= points
    return spans


def _shifts(things: Iterable[Mapping[str, Any]]) -> set[int]:
    """How far the groups, one inside another, can move the progress."""
    shifts = {0}
    for offset in filter(None, (thing.get("progress_offset") for thing in things)):
        shifts |= {shift + offset for shift in shifts if abs(shift + offset) <= 100}
    return shifts


def _combinations(campaign: Index, uses: Mapping[str, Use], pins: Pins) -> list[InputValues]:
    """A number is tried at its ends and its marks. Past the limit, each value is still tried."""
    columns: dict[str, Sequence[InputValue]] = {
        name: values_of(campaign.inputs[name], Use(use.marks))
        for name, use in uses.items()
        if name not in BUILT_IN
    }
    columns |= {name: [value] for name, value in pins.items() if name != "progress"}
    names = sorted(columns)
    values = [columns[name] for name in names]
    rows: Iterable[Sequence[InputValue]] = product(*values)
    if prod(map(len, values)) > MOST_COMBINATIONS:
        count, random = max(MOST_COMBINATIONS, *map(len, values)), Random(0)
        dealt = [
            [each[0], each[-1], *random.sample([each[n % len(each)] for n in range(count)], count)]
            for each in values
        ]
        rows = dict.fromkeys(zip(*dealt, strict=True))
    return [tuple(zip(names, row, strict=True)) for row in rows]


class _Resolver:
    """It keeps what a campaign's missions share."""

    def __init__(self, campaign: Index) -> None:
        self.campaign, self.layouts = campaign, LayoutCache(BattleCache(campaign))
        self.uses = self.layouts.uses

    def at(self, request: Request, marks: Sequence[int]) -> _Fieldable:
        """`marks` are those of the input `budget`."""
        campaign, context = self.campaign, Context(self.campaign, request)
        budgets, things = [context.values["budget"]], set[ThingId]()
        if context.mission and not context.why_closed("missions", context.mission):
            with suppress(RequestError):  # the game's request would be refused too
                if is_battle(context.mission):
                    forces = list(leaves((battle := self.layouts.battle(request)).layout.source))
                    less = {id(force) for force in sharing(battle.layout.source)}
                    things.update(*{self._in_force(battle, f, id(f) in less) for f in forces})
                    budgets += [int(dict(f.request.inputs).get("budget", 0)) for f in forces]
                else:
                    things.update(_things(campaign, resolve(campaign, request).candidates))
        return _Fieldable(frozenset(things), [bisect_right(marks, n) for n in budgets if marks])

    def _in_force(
        self, battle: ResolvedBattle, force: OneForce, shares: bool
    ) -> frozenset[ThingId]:
        if shares:
            return self.layouts.of_force(
                "shared", force, partial(self._with_any_share, battle, force)
            )
        return self.layouts.of_force("own", force, partial(self._with_its_budget, force))

    def _with_its_budget(self, force: OneForce) -> frozenset[ThingId]:
        return frozenset(_things(self.campaign, resolve(self.campaign, force.request).candidates))

    def _with_any_share(self, battle: ResolvedBattle, force: OneForce) -> frozenset[ThingId]:
        request, armies = force.request, resolve(self.campaign, force.request).armies
        # A minimum share that cannot be met at the most supply may be met with less.
        shares = {
            p.army for p in force.pools if any(k.key == "min_share_pct" for k in p.minimum_keys)
        }
        for part in range(SUPPLY_STEPS - 1, 0, -1):
            if not armies.keys() >= shares:
                less = request._replace(budget=(request.budget or 0) * part // SUPPLY_STEPS)
                armies = resolve(self.campaign, less).armies | armies
        return frozenset(_things(self.campaign, [*armies.values(), *lists_in_play(battle, force)]))


_resolver_of = lru_cache(maxsize=1)(_Resolver)


def _things(campaign: Index, candidates: Iterable[Candidate]) -> Iterator[ThingId]:
    for each in candidates:
        if isinstance(each, ArmyCandidate):
            yield from (("armies", each.id), ("factions", campaign.armies[each.id]["faction"]))
            room = zip(each.pool.entries, spare(each.plan), each.plan.base.counts, strict=True)
            for entry, more, placed in room:
                yield from (("units", part.unit) for part in entry.brings if more or placed)
        else:
            yield from (("lists", each.id), ("factions", campaign.lists[each.id]["faction"]))
            yield from (("units", part.unit) for part in each.parts)
