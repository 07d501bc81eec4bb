"""Battles laid out from parts that a campaign's missions share, such as a pod."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar, cast

from ...runtime.campaign import Prepared
from ...runtime.format import Fielding, is_battle
from ...runtime.layout import Layout, MissionChoice, OneForce, ResolvedBattle
from ...runtime.request import Request
from ...runtime.resolve import resolve
from ..grid import Use, uses_of
from ..reach import reach
from .battle_cache import BattleCache
from .memo import Memo

T = TypeVar("T")
PARTS_KEPT = 50_000


class LayoutCache:
    """In its battles, a drawn mission's requests lack the inputs that it never reads."""

    def __init__(self, shared: BattleCache) -> None:
        self.shared = shared
        self.parts, self.answers, self._uses = (Memo(PARTS_KEPT) for _ in range(3))

    def prepare(self, request: Request) -> Prepared:
        mission = self.shared.index.missions.get(request.mission or "")
        if mission and request.group is None and is_battle(mission):
            return self.battle(request)
        return resolve(self.shared.index, request)

    def battle(self, request: Request) -> ResolvedBattle:
        return _SharedBattle(self, request)

    def of_force(self, question: str, force: OneForce, work: Callable[[], T]) -> T:
        """One answer serves every force with the same candidates."""
        return self.answers.get((question, self.shared.force_key(force.request)), work)

    def choice_key(self, thing: Fielding, request: Request) -> Hashable:
        """Equal for the same draw among missions. None if a reason could name the thing's keys."""

        def plain() -> tuple[str, set[str]] | None:
            options = thing["drawn_missions"]
            if uses_of(options) or not all(each["weight"][0]["value"] for each in options):
                return None
            return repr(options), {"budget"}.union(*(self.uses(o["mission"]) for o in options))

        if not (found := self._uses.of(thing, plain, "choice")):
            return None
        inputs = tuple([pair for pair in request.inputs if pair[0] in found[1]])
        return found[0], request._replace(mission=None, group=None, inputs=inputs)

    def uses(self, mission: str) -> dict[str, Use]:
        """The marks alone."""

        def gather() -> dict[str, Use]:
            uses: dict[str, Use] = defaultdict(Use)
            for thing in reach(self.shared.index, mission):
                for name, use in self._uses.of(thing, partial(uses_of, [thing])).items():
                    uses[name].marks |= use.marks
            return dict(uses)

        return self._uses.get(mission, gather)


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
            key = self._layouts.choice_key(thing, request)
            return self._once((key, depth), lay_out) if key else lay_out()
        force = self._once(self._layouts.shared.force_key(request), lay_out)
        return cast(OneForce, force)._replace(request=request)

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        """A part is kept with its two rates, from which the battle's limits are judged."""

        def with_rates() -> tuple[T, float, float]:
            self._units_per_supply = self._work_per_unit = 0.0
            return make(), self._units_per_supply, self._work_per_unit

        outer = self._units_per_supply, self._work_per_unit
        part, *rates = self._layouts.parts.get(key, with_rates)
        self._units_per_supply, self._work_per_unit = map(max, outer, rates)
        return part
