"""Battles of separate forces: each has a budget of its own, and no limit or memory links them.

A large game has a few hundred such forces and many thousands of battles. So the tools work out
each force once, and roll none of those battles.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...runtime.candidates import ArmyCandidate
from ...runtime.layout import Groups, Layout, MissionChoice, OneForce, ResolvedBattle
from ...runtime.resolve import Resolved
from ..disk_cache import digest
from .layout_cache import PARTS_KEPT, LayoutCache
from .memo import Memo


class Branch(NamedTuple):
    """A mission that may be drawn, or a copy that may be there."""

    chance: float
    name: str  # of the mission, or of the copy's group
    number: int
    part: "BattlePart"


@dataclass(frozen=True, eq=False, slots=True)
class BattlePart:
    """A part of such a battle, which always fields: one `force`, or else some `branches`.

    Parts with equal keys, in any campaigns, give the same units for every seed.
    """

    key: str
    force: Resolved | None = None
    branches: Sequence[Branch] = ()
    is_choice: bool = False  # exactly one of its branches is drawn


class BattleParts:
    """Those of one campaign."""

    def __init__(self, layouts: LayoutCache) -> None:
        self._layouts, self._made = layouts, Memo(PARTS_KEPT)

    def of(self, battle: ResolvedBattle) -> BattlePart | None:
        """None unless its forces are separate."""
        request, layout = battle.request, battle.layout
        has_budget = request.budget is not None or layout.budget is not None
        if has_budget or layout.limits or request.include or request.at_most:
            return None
        return self._of_source(layout.source, handed=False)

    def _of_drawn(self, layout: Layout, handed: bool) -> BattlePart | None:
        if layout.limits:
            return None
        handed = handed or layout.budget is not None
        return self._made.of(layout, lambda: self._of_source(layout.source, handed), handed)

    def _of_copy(self, source: OneForce | MissionChoice, handed: bool) -> BattlePart | None:
        return self._made.of(source, lambda: self._of_source(source, handed), handed)

    def _of_source(
        self, source: OneForce | MissionChoice | Groups, handed: bool
    ) -> BattlePart | None:
        """`handed` says that it gets a supply which is known without a roll."""
        if isinstance(source, OneForce):
            return self._of_force(source) if handed else None
        if isinstance(source, MissionChoice):
            total = sum(option.weight for option in source.options)
            rows = [
                (each.weight / total, each.layout.mission, 0, self._of_drawn(each.layout, handed))
                for each in source.options
            ]
        elif handed:  # its groups share that
            return None
        else:
            rows = [
                (c.chance, c.group, c.number, self._of_copy(c.source, c.budget is not None))
                for c in source.copies
            ]
        branches = [Branch(chance, name, n, part) for chance, name, n, part in rows if part]
        if not branches or len(branches) < len(rows):
            return None
        key = digest([(*each[:3], each.part.key) for each in branches])
        return BattlePart(key, None, branches, isinstance(source, MissionChoice))

    def _of_force(self, force: OneForce) -> BattlePart | None:
        def make() -> BattlePart | None:
            shared = self._layouts.shared
            resolved = shared.of_force(force.request)
            if not resolved.candidates or shared.index._decaying & resolved.armies.keys():
                return None
            made_from = [
                (c.id, c.weight, c.pool.problem, c.pool.entries)
                if isinstance(c, ArmyCandidate)
                else c
                for c in resolved.candidates
            ]
            return BattlePart(digest((resolved.budget, made_from)), resolved)

        return self._layouts.of_force("part", force, make)
