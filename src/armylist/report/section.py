"""What a report says of one mission: its charts and sample forces."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ..analysis.grid import values_text
from ..analysis.met import Met, met_in
from ..analysis.odds.cache import OddsCache
from ..analysis.odds.results import Odds
from ..analysis.reach import groups_of
from ..analysis.windows import Kind, window
from ..analysis.wording import ranges
from ..runtime.campaign import Campaign, prepare
from ..runtime.errors import CannotFieldError
from ..runtime.force import Force
from ..runtime.format import MissionData, is_battle
from ..runtime.inputs import input_named
from ..runtime.request import Request
from ..runtime.resolve import resolve
from . import charts
from .labels import fitted
from .layers import Spec, Values, add_note
from .palette import Palette
from .series import BRIEF_TRIES, TRIES, Course, course_along, number_axis, trade_of
from .views import ChartView, MissionViews, inputs_line

SAMPLES, SAMPLE_BATTLES = 5, 3
UNITS_IN_A_ROW = 5
FORCES_SHOWN = 20  # of one sample battle
ROUNDING = 1e-6  # exact odds are sums of rounded doubles


@dataclass
class Sample:
    request: Request
    seed: int
    force: Force | None  # None if this seed fields nothing

    @property
    def inputs(self) -> str:
        return inputs_line(self.request.inputs)


class BattleRow(NamedTuple):
    """A battle at one request, in a report with too many to chart."""

    progress: int
    inputs: str
    size: float
    units: list[tuple[str, float]]  # the most common, each with its mean count


@dataclass
class Section:
    """One mission. `slug` is its anchor, and starts the names of its charts' files."""

    mission: MissionData
    slug: str
    kind: Kind
    met: Met
    budgets: tuple[int, int] = (0, 0)
    closed: str = ""  # a pinned value at which it is not in play
    unfielded: str = ""
    error: float = 0
    charts: dict[str, Spec] = field(default_factory=dict)
    has_tries: bool = False
    by_input: dict[str, dict[str, Spec]] = field(default_factory=dict)  # more charts
    by_number: dict[str, dict[str, Spec]] = field(default_factory=dict)  # by a group's name
    stats: dict[str, Values] = field(default_factory=dict)  # each mean total, by progress
    samples: list[Sample] = field(default_factory=list)
    row: BattleRow | None = None

    @property
    def is_battle(self) -> bool:
        return is_battle(self.mission)

    @property
    def has_inputs(self) -> bool:
        return any(sample.inputs for sample in self.samples) or bool(self.row and self.row.inputs)


class Job(NamedTuple):
    """What a section holds. A `brief` one has fewer points along progress."""

    slug: str
    brief: bool
    tries_of: tuple[str, ...]  # the armies that get a chart of tries here
    is_row: bool  # of a table, with no chart


def slug_of(name: str) -> str:
    return re.sub(r"\W+", "-", name, flags=re.ASCII)[:40]


def make_section(
    cache: OddsCache, fine: OddsCache, palette: Palette, mission: MissionData, job: Job
) -> Section:
    """`fine` is for the charts of tries."""
    slug, met = job.slug, met_in(cache.campaign, mission["id"], cache.pins)
    section = Section(mission, slug, "lists" if mission["lists"]["faction"] else "armies", met)
    plan = MissionViews(cache, mission["id"], met.turns, brief=job.brief)
    if closed := plan.closed_by():
        section.closed = closed
        return section
    if job.is_row:
        return _as_row(cache, plan, section)
    views = plan.views()
    courses = [
        {heading: course_along(cache, view.axis, base) for heading, base in view.panels.items()}
        for view in views
    ]
    odds = [_odds_of(view, each) for view, each in zip(views, courses, strict=True)]
    section.unfielded = _unfielded(cache.campaign, views[0], courses[0])
    fielded = {request: each for found in odds for request, each in found.items()}
    if not odds[0]:
        return section
    own = [each.budget for request, each in fielded.items() if request.budget is None]
    budgets = own or [prepare(cache.campaign, views[0].base).budget]
    section.budgets = min(budgets), max(budgets)
    section.error = max(each.error for each in fielded.values())

    def named(specs: Mapping[str, Spec], ending: str = "") -> dict[str, Spec]:
        for spec in specs.values():  # a saved chart travels without its section's heading
            spec["title"]["text"] += f" · {mission['name']}"
        return {f"{slug}-{chart}{ending}": spec for chart, spec in specs.items()}

    groups = groups_of(cache.campaign, mission["id"])
    draw: dict[str, Callable[..., Spec]] = {
        "groups": partial(charts.group_copies, labels={n: g["name"] for n, g in groups.items()}),
        "missions": partial(
            charts.drawn_missions,
            labels={name: each["name"] for name, each in cache.campaign.missions.items()},
        ),
        "chance": partial(charts.chance_to_appear, palette=palette),
        "mix": partial(charts.army_mix, palette=palette, kind=section.kind),
        "size": charts.force_size,
        "budget-fit": charts.budget_fit,
    }
    stats = sorted({name for each in fielded.values() for name in each.stats})
    section.stats = {name: _stat_line(cache, views[0], courses[0], name) for name in stats}
    for number, (view, panels, found) in enumerate(zip(views, courses, odds, strict=True)):
        wanted = _wanted(view, panels, first=number == 0)
        draw["supply-share"] = partial(
            charts.supply_share, palette=palette, height=200 if number else 320
        )
        specs = {chart: _draw(draw[chart], view, panels) for chart in wanted}
        for n, stat in enumerate(stats, 1):
            if number == 0 or _stat_varies(view, panels, stat):
                total = partial(charts.stat_total, stat=stat, width=_stat_width(view, stats))
                specs[f"total-{n}-{slug_of(stat)}"] = _draw(total, view, panels)
        if number == 0:
            tries = _tries(fine, palette, mission, job, found)
            section.charts, section.has_tries = named(specs | tries), bool(tries)
        else:
            more = named(specs, f"-by-{number}-{slug_of(view.subject)}")
            section.by_input.setdefault(view.subject, {}).update(more)
    for number, (name, group) in enumerate(groups.items(), 1):
        if specs := _by_number(cache, palette, name, group["name"], fielded):
            more = named(specs, f"-group-{number}-{slug_of(name)}")
            section.by_number.setdefault(group["name"], {}).update(more)
    requests = plan.samples([*odds[0]], SAMPLE_BATTLES if section.is_battle else SAMPLES)
    section.samples = [_sample(cache.campaign, each, n) for n, each in enumerate(requests, 1)]
    return section


def _as_row(cache: OddsCache, plan: MissionViews, section: Section) -> Section:
    request = plan.fielding_base()
    section.row = BattleRow(request.progress, inputs_line(request.inputs), 0, [])
    if odds := cache.odds(request):
        means = sorted(((n, u.mean) for n, u in odds.units.items()), key=lambda pair: -pair[1])
        common = [pair for pair in means[:UNITS_IN_A_ROW] if pair[1]]
        section.row = section.row._replace(size=odds.size.mean, units=common)
    if any("stats" in unit for unit in cache.campaign.units.values()):
        view = plan.views()[0]
        courses = {heading: course_along(cache, view.axis, b) for heading, b in view.panels.items()}
        stats = {name for each in _odds_of(view, courses).values() for name in each.stats}
        section.stats = {name: _stat_line(cache, view, courses, name) for name in sorted(stats)}
    return section


def _stat_width(view: ChartView, stats: Collection[str]) -> int:
    return charts.HALF if len(stats) > 2 and len(view.panels) == 1 else charts.WIDE


def _stat_line(
    cache: OddsCache, view: ChartView, courses: Mapping[str, Course], stat: str
) -> Values:
    """The first view runs along progress, unless progress is pinned or changes nothing."""
    course = courses.get("", {})
    if view.subject != "progress":
        steps = window(cache.campaign.missions[view.base.mission or ""])
        ends = [view.base.progress] if "progress" in cache.pins else [steps[0], steps[-1]]
        course = {p: cache.odds(view.base._replace(progress=p)) for p in ends}
    return {p: charts.stat_figures(odds, stat)[0] if odds else None for p, odds in course.items()}


def _stat_varies(view: ChartView, courses: Mapping[str, Course], stat: str) -> bool:
    means = ([charts.stat_figures(o, stat)[0] for o in odds] for odds in _alike(view, courses))
    return any(max(each) - min(each) > 0.05 * abs(min(each)) for each in means if each)


def _alike(view: ChartView, courses: Mapping[str, Course]) -> list[list[Odds]]:
    """Within each list, only the view's input differs."""
    rows = [list(course.values()) for course in courses.values()]
    groups = rows if view.subject == view.axis.name else zip(*rows, strict=True)
    return [[each for each in group if each] for group in groups]


def _sample(campaign: Campaign, request: Request, seed: int) -> Sample:
    try:
        force = campaign.roll(
            request.mission,
            progress=request.progress,
            budget=request.budget,
            inputs=dict(request.inputs),
            seed=seed,
        )
    except CannotFieldError:
        force = None
    return Sample(request, seed, force)


def _by_number(
    cache: OddsCache, palette: Palette, group: str, label: str, fielded: Mapping[Request, Odds]
) -> dict[str, Spec]:
    """A group's copies one by one, if they differ. It takes a request that fields the most."""
    copies = {request: round(odds.groups.get(group, 0), 1) for request, odds in fielded.items()}
    own = {request: n for request, n in copies.items() if n and request.budget is None} or copies
    most = max(own.values())
    fullest = [request for request, n in own.items() if n == most]
    request = fullest[len(fullest) // 2]
    axis = number_axis(cache.campaign, [request], group)
    if len(axis.values) < 2 or not _differ(course := course_along(cache, axis, request, group)):
        return {}
    specs = {
        "supply": charts.supply_spent(course, palette, axis=axis),
        "size": charts.force_size(course, axis=axis),
    }
    stats = sorted({name for odds in course.values() if odds for name in odds.stats})
    for n, stat in enumerate(stats, 1):
        specs[f"total-{n}-{slug_of(stat)}"] = charts.stat_total(course, stat, axis=axis)
    budget = [] if request.budget is None else [("budget", request.budget)]
    for spec in specs.values():
        spec["title"]["text"] += f", by copy of {label}"
        pairs = ("progress", request.progress), *budget, *request.inputs
        add_note(spec, f"At {inputs_line([pair for pair in pairs if pair[0] != 'number'])}")
    return specs


def _differ(course: Course) -> bool:
    """By over 10% in their supply, or by more than noise in a unit's chance."""
    seen = [odds for odds in course.values() if odds]
    if len(seen) < len(course):
        return bool(seen)
    spent, noise = [odds.spent.mean for odds in seen], 3 * max(odds.error for odds in seen)
    chances = [{name: each.chance for name, each in odds.units.items()} for odds in seen]
    return max(spent) > 1.1 * min(spent) or _vary(chances, noise)


def _odds_of(view: ChartView, courses: Mapping[str, Course]) -> dict[Request, Odds]:
    every = [odds for course in courses.values() for odds in course.values()]
    return {request: odds for request, odds in zip(view.requests(), every, strict=True) if odds}


def _unfielded(campaign: Campaign, view: ChartView, courses: Mapping[str, Course]) -> str:
    """Where a view has no force, in words."""
    axis, places = view.axis, []
    for heading, course in courses.items():
        if not (missing := [value for value, odds in course.items() if odds is None]):
            continue
        along = ""
        if len(course) > 1 or view.subject == axis.name:
            data = input_named(campaign.inputs, axis.name)
            whole = view.subject == "progress" and len(course) > axis.values[-1] - axis.values[0]
            along = (
                f"progress {ranges(missing)}" if whole else values_text(data, axis.values, missing)
            )
        choice = [
            pair for pair in view.panels[heading].inputs if heading and pair[0] == view.subject
        ]
        places.append(", ".join(filter(None, (along, inputs_line(choice), view.held()))))
    return "; or at ".join(place or "any progress" for place in places)


def _wanted(view: ChartView, courses: Mapping[str, Course], *, first: bool) -> list[str]:
    """The first view has all the usual charts. The others add only what their input changes."""
    new_mix = new_size = new_groups = new_missions = False
    for odds in _alike(view, courses):
        noise = max((3 * each.error for each in odds if each.failures), default=0)
        sizes = [sum(spread.mean for spread in each.units.values()) for each in odds] or [0]
        new_mix |= _vary([each.armies for each in odds], noise)
        new_groups |= _vary([each.groups for each in odds], noise)
        new_missions |= _vary([each.missions for each in odds], noise)
        new_size |= max(sizes) > 1.05 * min(sizes)
    every = [odds for course in courses.values() for odds in course.values() if odds]
    shown = {
        "supply-share": True,
        "chance": first,
        "groups": new_groups or (first and any(odds.groups for odds in every)),
        "missions": new_missions or (first and any(odds.missions for odds in every)),
        "mix": first or new_mix,
        "size": new_size and view.subject != "progress",
        "budget-fit": first,
    }
    return [chart for chart, wanted in shown.items() if wanted]


def _vary(figures: Sequence[Mapping[str, float]], noise: float) -> bool:
    names = {name for each in figures for name in each}
    columns = ([each.get(name, 0) for each in figures] for name in names)
    return any(max(column) - min(column) > max(noise, ROUNDING) for column in columns)


def _draw(chart: Callable[..., Spec], view: ChartView, courses: Mapping[str, Course]) -> Spec:
    if view.subject == view.axis.name:
        spec = chart(courses[""], axis=view.axis)
    else:
        spec = charts.side_by_side(chart, courses, axis=view.axis)
    if view.subject not in ("", "progress"):
        spec["title"]["text"] += f", by {view.subject}"
    if held := view.held():
        add_note(spec, f"At {held}")
    return spec


def _tries(
    fine: OddsCache,
    palette: Palette,
    mission: MissionData,
    job: Job,
    fielded: Mapping[Request, Odds],
) -> dict[str, Spec]:
    specs, names = {}, [option["army"] for option in mission["armies"]]
    labels = fitted([palette["armies", army].label for army in names], 190)
    for number, (army, label) in enumerate(zip(names, labels, strict=True), 1):
        requests = [request for request, odds in fielded.items() if army in odds.armies]
        if requests and army in job.tries_of:
            request = requests[len(requests) // 2]
            resolved = resolve(fine.campaign, request)
            note = f"{label} at progress {request.progress}, budget {resolved.budget:,}"
            trade = trade_of(fine, resolved.armies[army], BRIEF_TRIES if job.brief else TRIES)
            spec = charts.tries_trade(trade, note)
            if request.inputs:
                add_note(spec, f"At {inputs_line(request.inputs)}")
            specs[f"tries-{number}-{slug_of(army)}"] = spec
    return specs
