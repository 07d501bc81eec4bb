"""Battles laid out from parts that a campaign's missions share, such as a pod."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import Any, TypeVar, cast

from ...runtime.format import Fielding
from ...runtime.layout import Layout, MissionChoice, OneForce, ResolvedBattle
from ...runtime.request import Request
from ..grid import Use, uses_of
from ..reach import reach
from .battle_cache import BattleCache

T = TypeVar("T")
PARTS_KEPT = 50_000


class LayoutCache:
    """In its battles, a drawn mission's requests lack the inputs that it never reads."""

    def __init__(self, shared: BattleCache) -> None:
        self.shared = shared
        self.parts: dict[Hashable, tuple[Any, float, float]] = {}
        self._answers: dict[Hashable, object] = {}
        self._of_thing: dict[int, dict[str, Use]] = {}
        self.uses = cache(self._uses)

    def __reduce__(self) -> tuple[type, tuple[BattleCache]]:
        """A worker starts with an empty one, since things have other ids in its process."""
        return LayoutCache, (self.shared,)

    def battle(self, request: Request) -> ResolvedBattle:
        return _SharedBattle(self, request)

    def of_force(self, question: str, force: OneForce, work: Callable[[], T]) -> T:
        """One answer serves every force with the same candidates."""
        if (key := (question, self.shared.force_key(force.request))) not in self._answers:
            if len(self._answers) >= PARTS_KEPT:
                self._answers.clear()
            self._answers[key] = work()
        return cast(T, self._answers[key])

    def _uses(self, mission: str) -> dict[str, Use]:
        uses: dict[str, Use] = defaultdict(Use)
        for thing in reach(self.shared.index, mission):
            if id(thing) not in self._of_thing:
                self._of_thing[id(thing)] = uses_of([thing])
            for name, use in self._of_thing[id(thing)].items():
                uses[name].marks |= use.marks
        return dict(uses)


class _SharedBattle(ResolvedBattle):
    def __init__(self, layouts: LayoutCache, request: Request) -> None:
        self._layouts = layouts
        super().__init__(layouts.shared.index, request)

    def _mission(self, request: Request, depth: int) -> Layout:
        if depth == 1:
            return super()._mission(request, depth)
        read = self._layouts.uses(request.mission or "")
        inputs = tuple(pair for pair in request.inputs if pair[0] in read or pair[0] == "budget")
        request = request._replace(inputs=inputs)
        return self._once((request, depth), partial(super()._mission, request, depth))

    def _source(self, thing: Fielding, request: Request, depth: int) -> OneForce | MissionChoice:
        self._made.clear()  # so that every drawn mission comes through `_once`
        lay_out = partial(super()._source, thing, request, depth)
        if "drawn_missions" in thing:
            return lay_out()
        force = self._once(self._layouts.shared.force_key(request), lay_out)
        return cast(OneForce, force)._replace(request=request)

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        """A part is kept with its two rates, from which the battle's limits are judged."""
        parts, outer = self._layouts.parts, (self._units_per_supply, self._work_per_unit)
        if (kept := parts.get(key)) is None:
            if len(parts) >= PARTS_KEPT:
                parts.clear()
            self._units_per_supply = self._work_per_unit = 0.0
            kept = parts[key] = make(), self._units_per_supply, self._work_per_unit
        self._units_per_supply, self._work_per_unit = map(max, outer, kept[1:])
        return cast(T, kept[0])
