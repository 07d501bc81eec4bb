"""The charts of a view: along one number, and perhaps with a choice's values side by side."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ..analysis.grid import MOST_STEPS
from ..analysis.odds.cache import ROLLS
from ..analysis.odds.results import ABSENT, Odds
from ..analysis.reach import groups_of, reach
from ..analysis.windows import Kind, rosters
from ..authoring.edit.changes import preview
from ..engines.sampler import in_parallel
from ..report import charts as specs
from ..report.layers import Spec
from ..report.series import Course, Things, axes_of, choices_of, number_axis
from ..runtime.campaign import Campaign
from ..runtime.context import find
from ..runtime.format import is_battle
from ..runtime.inputs import InputValue, value_text
from .bodies import ChartsRequest, View
from .colours import OTHER_UNITS
from .views import LiveOddsCache, if_known, known_to, prepare_view
from .work import Snapshot

NARROWEST = 360
MOST_POINTS, FEWEST_STEPS = 300, 4  # over all panels, and in one
BATTLE_STEPS = 20  # each is a sample of whole battles
MOST_UNITS, LARGEST_UNITS = 40, 20  # of more than the first, only so many are charted


def charts(now: Snapshot, body: ChartsRequest) -> dict[str, Any]:
    campaign, view = preview(now.source, body.edits, now.task.step), body.view
    things, panels = _things(campaign, view), {"": view}
    if name := body.side_by_side:
        values = find("choice", name, choices_of(campaign, things))
        panels = {value_text(value): _with(view, name, value) for value in values}
    steps = max(min(MOST_STEPS, MOST_POINTS // len(panels)), FEWEST_STEPS)
    of_mission = view.mission if view.army is None else None
    battle = of_mission is not None and is_battle(campaign.missions[of_mission])
    if view.group is not None and body.axis == "number":
        requests = [prepare_view(campaign, panel.whole).request for panel in panels.values()]
        axis = number_axis(campaign, requests, view.group, steps)
    else:
        steps = min(steps, BATTLE_STEPS) if battle else steps
        axis = find("number", body.axis, axes_of(campaign, things, steps))

    def course_of(cache: LiveOddsCache, panel: View) -> Course:
        if axis.name == "number":
            return cache.seen_by_number(known_to(cache.campaign, panel), axis.values)
        views = [known_to(cache.campaign, _with(panel, axis.name, at)) for at in axis.values]
        return dict(zip(axis.values, in_parallel(cache.seen, views), strict=True))

    def courses_of(of: Campaign) -> dict[str, Course]:
        cache = LiveOddsCache(of, ROLLS, now.task)
        return {heading: course_of(cache, panel) for heading, panel in panels.items()}

    courses, saved = courses_of(campaign), None
    if now.dirty or body.edits:
        saved = if_known(lambda: courses_of(now.saved.campaign))
        saved = None if saved == courses else saved
        now.colours.meet(now.saved.campaign)
    now.colours.meet(campaign)
    now.task.step()

    def drawn(
        chart: Callable[..., Spec],
        *args: Any,
        compare: bool = True,
        cut: Callable[[Odds], Odds] = lambda odds: odds,
    ) -> dict[str, Any]:
        after, before = _each(courses, cut), _each(saved, cut) if saved and compare else None
        width = max(int(body.width), NARROWEST)
        if body.side_by_side:
            spec = specs.side_by_side(chart, after, *args, axis=axis, saved=before, width=width)
        else:
            spec = chart(after[""], *args, axis=axis, saved=before and before[""], width=width)
        return {"name": chart.__name__, "spec": spec}

    fielded = [odds for course in courses.values() for odds in course.values() if odds]
    met = _by_supply(fielded)
    shown = [name for name in met if body.units is None or name in body.units]
    shown = shown[:LARGEST_UNITS] if body.units is None and len(met) > MOST_UNITS else shown
    left_out = {*met} - {*shown}
    supply = specs.supply_spent if axis.name == "number" else specs.supply_share
    made = [
        drawn(supply, now.colours, cut=partial(_pooled, left_out)),
        drawn(specs.chance_to_appear, now.colours, cut=partial(_without, left_out)),
    ]
    if body.stat is not None and any(odds.stats for odds in fielded):
        made.insert(0, drawn(specs.stat_total, body.stat))  # under the menu that chooses it
    if of_mission is not None and battle:
        made.append(drawn(specs.army_mix, now.colours))
        groups = {key: each["name"] for key, each in groups_of(campaign, of_mission).items()}
        if groups and view.group is None:
            made.append(drawn(specs.group_copies, groups))
        if any(odds.missions for odds in fielded):
            names = {key: each["name"] for key, each in campaign.missions.items()}
            made.append(drawn(specs.drawn_missions, names))
    elif of_mission is not None:
        kind = _kind(campaign, of_mission)
        alike = saved is not None and _kind(now.saved.campaign, of_mission) == kind
        made.append(drawn(specs.army_mix, now.colours, kind, compare=alike))
    made.append(drawn(specs.budget_fit))
    units = {"shown": len(shown), "met": len(met)}
    return {"charts": made, "axis": axis.name, "side_by_side": body.side_by_side, "units": units}


def _each(courses: dict[str, Course], cut: Callable[[Odds], Odds]) -> dict[str, Course]:
    return {
        heading: {at: odds and cut(odds) for at, odds in course.items()}
        for heading, course in courses.items()
    }


def _by_supply(fielded: list[Odds]) -> list[str]:
    """The units that appear, those that take the most supply first."""
    shares: dict[str, float] = defaultdict(float)
    for name, spread in (pair for odds in fielded for pair in odds.units.items()):
        if spread.chance:
            shares[name] += spread.share
    return sorted(shares, key=lambda name: -shares[name])


def _without(names: set[str], odds: Odds) -> Odds:
    return replace(odds, units={n: each for n, each in odds.units.items() if n not in names})


def _pooled(names: set[str], odds: Odds) -> Odds:
    """These units' supply as one band, so that the stack is still whole."""
    share = sum(each.share for name, each in odds.units.items() if name in names)
    other = {OTHER_UNITS: replace(ABSENT, share=share)}
    return replace(odds, units=_without(names, odds).units | other)


def _things(campaign: Campaign, view: View) -> Things:
    """What the view's rolls depend on, with the mission first."""
    mission = None if view.mission is None else find("mission", view.mission, campaign.missions)
    if view.army is None:
        return reach(campaign, mission["id"]) if mission else []
    army = find("army", view.army, campaign.armies)
    units = next(names for _, owner, names in rosters(campaign) if owner is army)
    own: Things = [
        army,
        campaign.factions[army["faction"]],
        *map(campaign.units.__getitem__, units),
    ]
    return [{**mission, "armies": []}, *own] if mission else own


def _with(view: View, name: str, value: InputValue) -> View:
    if name in ("progress", "budget"):
        return view.model_copy(update={name: value})
    return view.model_copy(update={"inputs": {**view.inputs, name: value}})


def _kind(campaign: Campaign, mission: str) -> Kind:
    return "lists" if campaign.missions[mission]["lists"]["faction"] else "armies"
