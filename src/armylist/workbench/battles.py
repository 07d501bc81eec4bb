"""A battle's layout as the page shows it: what it draws on, and how its budget is split."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from ..analysis.grid import uses_of
from ..analysis.reach import armies_of, drawn_on, fieldings_in, groups_of
from ..runtime.battle import dues_of
from ..runtime.context import Index
from ..runtime.format import Fielding, is_battle
from ..runtime.layout import Copy, Groups, MissionChoice, OneForce, ResolvedBattle
from ..runtime.request import Request
from .bodies import Json


def battles_state(campaign: Index) -> Json:
    """For each battle: its outermost groups in order, and all that it can draw."""
    return {
        name: {
            "groups": [(key, group["name"]) for key, group in groups_of(campaign, name).items()],
            "armies": armies_of(campaign, name),
            "missions": sorted(
                {
                    o["mission"]
                    for s in fieldings_in(campaign, name)
                    for o in s.get("drawn_missions", ())
                }
            ),
        }
        for name, mission in campaign.missions.items()
        if is_battle(mission)
    }


def with_own_forces(campaign: Index, names: Iterable[str]) -> list[str]:
    """Missions that between them field every force that these can.

    One that only draws others, and hands them no supply, offset or `number` that they read, has no
    force that they lack. A squad game has hundreds of those.
    """

    def parts(name: str) -> list[Fielding]:
        return [campaign.missions[name], *campaign.missions[name].get("groups", ())]

    def only_draws(part: Mapping[str, Any]) -> bool:
        own = part["budget"], part["armies"], part["lists"]["faction"], part.get("progress_offset")
        return not any(own)

    drawing = {name for name in campaign.missions if all(map(only_draws, parts(name)))}
    readers = [part for name in campaign.missions.keys() - drawing for part in parts(name)]
    if not drawing or "number" in uses_of([*readers, *drawn_on(campaign, readers)]):
        return list(names)
    found = dict.fromkeys(names)
    for name in (waiting := list(found)):
        for part in parts(name) if name in drawing else ():
            new = [
                o["mission"] for o in part.get("drawn_missions", ()) if o["mission"] not in found
            ]
            waiting += new
            found |= dict.fromkeys(new)
    return [name for name in found if name not in drawing]


def split(battle: ResolvedBattle) -> list[Json]:
    """The supply of each copy of the mission's own groups, if every one is there.

    A copy that is handed none has the mean of what the missions that it draws bring.
    """
    if not isinstance(source := battle.layout.source, Groups):
        return []
    return [
        {"group": copy.group, "number": copy.number, "chance": copy.chance}
        | {"supply": round(_brought(copy.source)) if supply is None else supply}
        | {"own": supply is None or copy.budget is not None, "drawn": supply is None}
        for copy, supply in _supplies(source, _budget(battle))
    ]


def _brought(source: OneForce | MissionChoice | Groups) -> float:
    """The mean supply that a part brings of its own, beside any that it is handed."""
    if isinstance(source, OneForce):
        return 0
    parts: list[tuple[float, int | None, OneForce | MissionChoice | Groups]]
    if isinstance(source, Groups):
        parts = [(copy.chance, copy.budget, copy.source) for copy in source.copies]
    else:
        total = sum(option.weight for option in source.options)
        parts = [(weight / total, each.budget, each.source) for weight, each in source.options]
    return sum(times * ((budget or 0) + _brought(inner)) for times, budget, inner in parts)


def first_request(battle: ResolvedBattle, army: str) -> Request | None:
    """That of the first copy that can draw this army, with its part of the split as the budget."""
    found = _requests(battle.layout.source, _budget(battle))
    return next((request for request, armies in found if army in armies), None)


def _budget(battle: ResolvedBattle) -> int | None:
    return battle.layout.budget if battle.request.budget is None else battle.request.budget


def _supplies(groups: Groups, budget: int | None) -> Iterator[tuple[Copy, int | None]]:
    dues = dues_of([copy.share for copy in groups.copies if copy.budget is None], budget or 0)
    parts = (due - before for before, due in pairwise([0, *dues]))
    for copy in groups.copies:
        shares = copy.budget is None and budget is not None
        yield copy, next(parts) if shares else copy.budget


def _requests(
    source: OneForce | MissionChoice | Groups, supply: int | None
) -> Iterator[tuple[Request, set[str]]]:
    if isinstance(source, OneForce):
        yield source.request._replace(budget=supply), {pool.army for pool in source.pools}
    elif isinstance(source, Groups):
        for copy, part in _supplies(source, supply):
            yield from _requests(copy.source, part)
    else:
        for _, layout in source.options:
            yield from _requests(layout.source, supply if layout.budget is None else layout.budget)
