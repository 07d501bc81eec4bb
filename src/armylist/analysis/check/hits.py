"""A lint at one request: what it is about, and the key that is to blame."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...authoring.load.spans import KeyPath
from ...runtime.campaign import Prepared
from ...runtime.layout import OneForce
from ...runtime.reasons import Reason
from ...runtime.resolve import Resolved
from ..battle_limits import blame_limits
from ..fixes import IN_PLAY, fix_for, key_for, root, supply_key, telling
from ..reach import groups_of, owner_of
from ..wording import percent
from . import blame
from .findings import Diagnosis
from .reason_lists import Cause, Named, ranked
from .routes import route_to, route_to_failure

if TYPE_CHECKING:
    from .examples import Shows
    from .scan import ArmyStep, BattleStep, Scan, ScanStep


class Hit(NamedTuple):
    """A lint at one request. Those with the same keys become one finding, worded by the largest."""

    path: KeyPath
    prepared: Prepared
    size: float
    text: str
    shows: Shows | None = None
    army: str | None = None
    diagnose: Callable[[], Diagnosis] | None = None
    steps: tuple[ScanStep, ...] = ()  # whose odds it quotes
    cause: Cause = frozenset()  # that other missions may share, if `path` is not it
    reasons: Sequence[Named] | None = None  # why each army or list is out
    key: KeyPath = ()  # whose change can clear it, unless its diagnosis names another
    within: tuple[KeyPath, ...] = ()  # the missions and groups that lead to it, and may silence it
    parts: Callable[[], Iterable[blame.Blame]] | None = None  # of a battle's figure
    enough: float = 1  # the part of that figure that reaches the lint's bound

    def fixed_at(self, *keys: str) -> Hit:
        """The same, with a key of its subject to change."""
        return self._replace(key=(*self.path, *keys))

    @property
    def rough(self) -> bool:
        return any(step.rough for step in self.steps)


def army_hit(
    point: ArmyStep, entry: str | None, size: float, text: str, shows: Shows | None = None
) -> Hit:
    path = ("armies", point.army, *(("units", entry) if entry else ()))
    return Hit(path, point.prepared, size, text, shows, point.army, steps=(point,))


def battle_hit(step: BattleStep, size: float, text: str, shows: Shows | None = None) -> Hit:
    """A mission that inherits or draws the same groups has the same cause."""
    index, name = step.battle.index, step.battle.layout.mission
    cause = frozenset(
        ("", ("missions", owner_of(index, name, group), "groups", group))
        for group in groups_of(index, name)
    )
    found = Hit(("missions", name), step.battle, size, text, shows, steps=(step,), cause=cause)
    return found._replace(key=supply_key(index, name))


def holding(name: str, mean: float, kind: str = "entry") -> Shows:
    return lambda forces: forces.held(kind, name) >= max(int(mean), 1)


def with_reasons(scan: Scan, found: Hit, out: Mapping[str, Reason]) -> Hit:
    """The hit with the first few reasons, and the key and the fix of the most telling.

    It comes with the key of its supply.
    """
    out = {name: blame_limits(found.prepared, why) for name, why in out.items()}
    reasons = ranked(scan.cache.campaign, found.prepared.request.progress, out)
    cause = root(reasons[0][1]) if reasons else Reason("nothing_to_draw", ())
    fix = fix_for(cause, not isinstance(found.prepared, Resolved))
    if out and telling(cause)[0] < IN_PLAY:
        fix += f" Or narrow the {'group' if found.path[2:] else 'mission'}'s window."
    blamed = frozenset([(cause.code, cause.path)] if cause.path else ())
    key = found.key if cause.code == "over_budget" else key_for(cause, found.key)
    if cause.code == "nothing_to_draw":
        key = (*found.path, "lists")
    return found._replace(diagnose=lambda: Diagnosis("", fix, key), cause=blamed, reasons=reasons)


def skip_hit(scan: Scan, step: BattleStep, group: str) -> Hit:
    """The skipped copy's group is to blame, unless every group that draws the same would be."""
    (copy, reason), layout = step.failures.skipped[group], step.battle.layout
    route, (end, out) = route_to(layout, copy), route_to_failure(layout, copy, reason)
    if isinstance(end.source, OneForce):  # a sample keeps only the first army's or list's reason
        at_best = scan.cache.shared.resolved(end.source.request)
        out = out if at_best.candidates else at_best.out
    is_inner = sum(len(each) > 2 for each in route.within) > 1
    skipped = f"within {group}, such as {route.name}" if is_inner else f"of {group}"
    chance, supply = step.odds.skipped[group], blame.supply_of(step.battle.index, end)
    text = f"{percent(chance)} of battles skip a copy {skipped}"
    found = battle_hit(step, chance, text, holding(group, 1, "skipped"))
    found = with_reasons(scan, found._replace(path=route.group, key=supply, within=end.within), out)
    why = root(found.reasons[0][1]) if found.reasons else reason
    if telling(why)[0] < IN_PLAY and why.code != "flag_missing":
        return found._replace(path=why.path)
    is_the_pods = supply[:-1] in end.within[len(route.within) :] and why.path[:1] != ("missions",)
    path = supply[:-1] if is_the_pods else route.group
    return found._replace(path=path, cause=found.cause | {("", path)})
