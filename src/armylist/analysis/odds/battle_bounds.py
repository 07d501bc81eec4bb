"""What a battle's layout proves with no roll: the fewest and the most of each thing."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...engines.packed import ints
from ...runtime.candidates import ArmyCandidate, ListCandidate
from ...runtime.entries import part_of
from ...runtime.layout import Copy, Groups, Layout, MissionChoice, OneForce, ResolvedBattle
from ...runtime.pool import Pool
from ...runtime.resolve import resolve
from .tally import SIZE, Feature, Tally, features_of

Source = OneForce | MissionChoice | Groups
Bounds = Counter[Feature]


def leaves(source: Source, seen: set[int] | None = None) -> Iterator[OneForce]:
    """Every draw among armies or lists. Layouts that are shared are visited once."""
    seen = set() if seen is None else seen
    if id(source) not in seen:
        seen.add(id(source))
        if isinstance(source, OneForce):
            yield source
        for inner in source.copies if isinstance(source, Groups) else ():
            yield from leaves(inner.source, seen)
        for option in source.options if isinstance(source, MissionChoice) else ():
            yield from leaves(option.layout.source, seen)


def sharing(source: Source, shares: bool = False) -> Iterator[OneForce]:
    """The draws whose supply is a share of a budget. Each of the others has just its request's."""
    if isinstance(source, OneForce) and shares:
        yield source
    for copy in source.copies if isinstance(source, Groups) else ():
        yield from sharing(copy.source, copy.budget is None)
    for option in source.options if isinstance(source, MissionChoice) else ():
        yield from sharing(option.layout.source, shares and option.layout.budget is None)


def outermost(source: Source) -> Iterator[tuple[Copy, tuple[Layout, ...]]]:
    """Each outermost copy, with the drawn missions around it."""
    for copy in source.copies if isinstance(source, Groups) else ():
        yield copy, ()
    for option in source.options if isinstance(source, MissionChoice) else ():
        yield from (
            (copy, (option.layout, *rest)) for copy, rest in outermost(option.layout.source)
        )


def lists_in_play(battle: ResolvedBattle, leaf: OneForce) -> list[ListCandidate]:
    """Those that some supply could draw."""
    if leaf.pools:
        return []
    index, resolved = battle.index, resolve(battle.index, leaf.request._replace(include=()))
    far = [name for name, why in resolved.out.items() if why.code == "far_from_budget"]
    parts = {
        n: (part_of(index.units[p["unit"]], p["count"]) for p in index.lists[n]["units"])
        for n in far
    }
    return [
        *resolved.lists.values(),
        *(ListCandidate(n, 1, tuple(each)) for n, each in parts.items()),
    ]


def most_in(pool: Pool) -> Bounds:
    """By its caps, and by the budget and each limit alone."""
    if not pool.entries:
        return Bounds()
    (features, heads, _), problem = features_of(pool), pool.problem
    rows = [(problem.budget, ints(problem.prices)), *((b, ints(a)) for b, a in problem.limits)]
    copies = ints(problem.caps)
    for bound, used in rows:
        copies = np.where(used > 0, np.minimum(copies, bound // np.maximum(used, 1)), copies)
    most, heads = heads @ copies, heads * (copies > 0)
    for bound, used in rows:
        each = np.where(used > 0, heads * bound // np.maximum(used, 1), most[:, None] * (heads > 0))
        most = np.minimum(most, each.max(axis=1))
    return Bounds(dict(zip(features, most.tolist(), strict=True)))


class BattleBounds:
    def __init__(self, battle: ResolvedBattle) -> None:
        self.battle, self._most = battle, dict[object, Bounds]()

    def of(self, group: str | None, number: int | None) -> tuple[Bounds, Bounds]:
        """The fewest and the most: in the battle, or in one fielded copy of a group."""
        layout, request = self.battle.layout, self.battle.request
        free = not (request.at_most or request.include or layout.limits)
        if group is None:
            least = self._least(layout.source) if free else Bounds()
            return least, self._limited(
                self.most(layout.source), (*request.at_most, *layout.limits)
            )
        leasts, most = [], Bounds()
        for copy, around in outermost(layout.source):
            if copy.group == group and number in (None, copy.number):
                limits = [pair for each in (layout, *around) for pair in each.limits]
                most |= self._limited(self.most(copy.source), (*request.at_most, *limits))
                leasts.append(self._least_of(copy) if free and not limits else Bounds())
        return _common(leasts), most

    def most(self, source: Source) -> Bounds:
        if (found := self._most.get(id(source))) is None:
            found = self._most[id(source)] = Bounds()
            if isinstance(source, Groups):
                for copy in source.copies:
                    found.update(self.most(copy.source))
            elif isinstance(source, MissionChoice):
                for option in source.options:
                    found |= self._limited(self.most(option.layout.source), option.layout.limits)
            else:
                for pool in source.pools:
                    found |= self._most.get(pool) or self._most.setdefault(pool, most_in(pool))
                for fixed_list in lists_in_play(self.battle, source):
                    found |= list_features(fixed_list)
        return found

    def _limited(self, most: Bounds, limits: tuple[tuple[str, int], ...]) -> Bounds:
        most, units = most.copy(), self.battle.index.units
        for name, bound in limits:
            for kind, key in most:
                tagged = kind == "unit" and name in units[key]["tags"]
                if (kind != "entry" and key == name) or tagged:
                    most[kind, key] = min(most[kind, key], bound)
        return most

    def _least(self, source: Source) -> Bounds:
        """Only copies that are always there, and have a budget of their own, prove anything."""
        if isinstance(source, MissionChoice):
            layouts = (option.layout for option in source.options)
            return _common(
                [Bounds() if each.limits else self._least(each.source) for each in layouts]
            )
        total = Bounds()
        for copy in source.copies if isinstance(source, Groups) else ():
            total.update(self._least_of(copy) if copy.chance >= 1 else ())
        return total

    def _least_of(self, copy: Copy) -> Bounds:
        if copy.budget is None or not isinstance(copy.source, OneForce):
            return Bounds()
        leasts = []
        for each in resolve(self.battle.index, copy.source.request._replace(recent=())).candidates:
            if isinstance(each, ArmyCandidate):
                tally = Tally(each)
                leasts.append(
                    Bounds(dict(zip(tally.features, tally.bounds()[0].tolist(), strict=True)))
                )
            else:
                leasts.append(list_features(each))
        return _common(leasts)


def _common(bounds: list[Bounds]) -> Bounds:
    least = bounds[0].copy() if bounds else Bounds()
    for each in bounds[1:]:
        least &= each
    return least


def list_features(fixed_list: ListCandidate) -> Bounds:
    found = Bounds()
    for part in fixed_list.parts:
        for feature in (("unit", part.unit), *(("tag", tag) for tag in part.tags), SIZE):
            found[feature] += part.copies
    return found
