"""The odds that a workbook shows beside each entry: three requests for each army."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...analysis.odds.armies import can_sample
from ...analysis.odds.cache import OddsCache
from ...analysis.odds.results import Spread
from ...analysis.windows import in_play, rolled_at, window
from ...engines.sampler import in_parallel
from ...runtime.campaign import Campaign
from ...runtime.context import Context
from ...runtime.errors import RequestError
from ...runtime.format import Fielding, has_source, is_battle, whole
from ...runtime.layout import Groups, MissionChoice, OneForce, ResolvedBattle
from ...runtime.request import Request
from ...runtime.resolve import army_weights, resolve

ROLLS = 4_000
Spans = dict[str, set[int]]  # by army, the progress at which every window on the way to it is open


class Stages(NamedTuple):
    """An army's entries early, midway and late in a mission; None where it fields nothing.

    There are none for an army that is too heavy to sample.
    """

    about: str
    entries: list[dict[str, Spread] | None]


def army_odds(campaign: Campaign) -> dict[str, Stages]:
    """Each army is shown in the mission where it serves longest, with the default inputs."""
    odds, served = OddsCache(campaign, ROLLS), _missions_by_army(campaign)
    heavy: set[str] = set()
    forces = cache(lambda mission, progress: _forces(campaign, mission, progress))

    def entries(army: str, request: Request | None) -> dict[str, Spread] | None:
        if request is None:
            return None
        try:
            resolved = resolve(campaign, request._replace(mission=None, army=army, group=None))
        except RequestError:  # past a limit, which `check` reports
            heavy.add(army)
            return None
        if not all(map(can_sample, resolved.armies.values())):
            heavy.add(army)
            return None
        return odds.of(resolved).entries[army] if resolved.candidates else None

    def stages(army: str) -> Stages:
        defaults = ", with the default inputs" if campaign.inputs else ""
        for mission, span in served[army]:
            points = [span[0], span[len(span) // 2], span[-1]]
            if any(requests := [forces(mission, progress).get(army) for progress in points]):
                about = f"{mission} at progress {', '.join(map(str, points))}{defaults}"
                if is_battle(campaign.missions[mission]):
                    budgets = (str(each.budget) if each else "\u2013" for each in requests)
                    about += f": one force of {', '.join(budgets)} supply"
                found = [entries(army, request) for request in requests]
                return Stages("Too heavy to sample", []) if army in heavy else Stages(about, found)
        if served[army]:
            return Stages(f"No mission fields it early, midway or late{defaults}", [None] * 3)
        return Stages("No mission fields this army", [None] * 3)

    return dict(zip(campaign.armies, in_parallel(stages, campaign.armies), strict=True))


def _missions_by_army(campaign: Campaign) -> dict[str, list[tuple[str, list[int]]]]:
    """Each with the army's span in it. The longest is first, and a single force before a battle."""
    armies = in_play(campaign)["armies"]

    def of_source(thing: Fielding) -> Iterator[tuple[str, set[int]]]:
        yield from ((option["army"], armies[option["army"]]) for option in thing["armies"])
        for drawn in thing.get("drawn_missions", ()):
            yield from of_mission(drawn["mission"]).items()

    @cache
    def of_mission(name: str) -> Spans:
        mission, spans = campaign.missions[name], defaultdict[str, set[int]](set)
        for group in mission.get("groups", ()):
            later = rolled_at(group)
            for army, span in of_source(group if has_source(group) else mission):
                spans[army].update(at for at in later if later[at] in span)
        for army, span in () if "groups" in mission else of_source(mission):
            spans[army] |= span
        return {army: span.intersection(window(mission)) for army, span in spans.items()}

    served: dict[str, list[tuple[str, list[int]]]] = {army: [] for army in campaign.armies}
    for name in sorted(campaign.missions, key=lambda name: is_battle(campaign.missions[name])):
        for army, span in of_mission(name).items():
            served[army] += [(name, sorted(span))] if span else []
    return {army: sorted(found, key=lambda pair: -len(pair[1])) for army, found in served.items()}


def _forces(campaign: Campaign, name: str, progress: int) -> dict[str, Request]:
    """By army, the request for the first force that it can be in this mission."""
    mission, request = campaign.missions[name], Request(name, progress=progress)
    if not is_battle(mission):
        request = request._replace(budget=Context(campaign, request).budget)
        return {option["army"]: request for option in mission["armies"]}
    try:
        layout = ResolvedBattle(campaign, request).layout
    except RequestError:  # past a limit, which `check` reports
        return {}
    return dict(reversed(list(_requests(campaign, layout.source, layout.budget or 0))))


def _requests(
    campaign: Campaign, source: OneForce | MissionChoice | Groups, supply: int
) -> Iterator[tuple[str, Request]]:
    """A copy gets its share as if every copy were there, and none left supply over."""
    if isinstance(source, OneForce):
        request = source.request._replace(budget=supply)
        for army, weight in army_weights(Context(campaign, request)):
            if isinstance(weight, int | float):
                yield army["id"], request
    elif isinstance(source, MissionChoice):
        for _, layout in source.options:
            own = layout.budget
            yield from _requests(campaign, layout.source, supply if own is None else own)
    else:
        shares = sum(copy.share for copy in source.copies if copy.budget is None)
        for copy in source.copies:
            part = whole(supply * copy.share / shares) if copy.budget is None else copy.budget
            yield from _requests(campaign, copy.source, part)
