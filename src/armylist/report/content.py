"""What a report says: its findings, its timeline and a section for each mission."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from math import ceil
from os.path import commonpath
from pathlib import Path

from ..analysis.check.findings import CheckResult
from ..analysis.check.mission import check_mission
from ..analysis.check.mission_result import MissionResult
from ..analysis.check.run import gather, result_key
from ..analysis.check.scope import Scope
from ..analysis.disk_cache import NO_DISK, DiskCache
from ..analysis.grid import Pins
from ..analysis.met import spans_of
from ..analysis.odds.cache import ROLLS, OddsCache
from ..analysis.odds.results import ROUGH_ROLLS, margin
from ..analysis.reach import reach
from ..analysis.selection import missions_matching
from ..analysis.windows import Kind
from ..analysis.workers import by_mission
from ..authoring.load.documents import Document
from ..authoring.load.merge import parents
from ..authoring.load.source import SourceCampaign
from ..engines.tick import Tick
from ..runtime.campaign import Campaign
from ..runtime.format import is_battle
from . import charts
from .layers import Spec, add_note
from .palette import Palette
from .section import Job, Section, make_section, slug_of
from .series import TRADE_ROLLS
from .views import inputs_line

MOST_IN_FULL = 20  # missions. A report of more is brief.
MOST_BATTLES = 100  # with more, each is a row of a table
BRIEF_TRADE_ROLLS = 1_000
FILES_SHOWN = 12
TIMELINES: tuple[Kind, ...] = ("factions", "armies", "units")


@dataclass(frozen=True)
class Origin:
    """What a report was made from. It is passed around, so it names no folder of its author's."""

    files: list[str]
    mods: list[str]
    unsaved: bool
    free: list[str]  # the inputs that are not pinned
    patterns: Sequence[str]


@dataclass
class Report:
    campaign: Campaign
    palette: Palette
    origin: Origin
    checked: CheckResult
    timelines: dict[str, Spec]
    totals: dict[str, Spec]
    sections: list[Section]
    pinned: str
    brief: bool

    @property
    def shift_noise(self) -> int:
        """In points."""
        return ceil(200 * margin(BRIEF_TRADE_ROLLS if self.brief else TRADE_ROLLS))

    def charts(self) -> dict[str, Spec]:
        """Every chart, by a name that is safe for a file."""
        found = self.timelines | self.totals
        for each in self.sections:
            for more in (each.charts, *each.by_number.values(), *each.by_input.values()):
                found |= more
        return found


def make_report(
    source: SourceCampaign,
    tick: Tick | None = None,
    pins: Pins | None = None,
    missions: Sequence[str] | None = None,
    disk: DiskCache = NO_DISK,
    *,
    unsaved: bool = False,
) -> Report:
    """`missions` are ids or patterns. `unsaved` says that the source differs from its files."""
    campaign, scope, pins = source.campaign, Scope(source), pins or {}
    chosen, palette = missions_matching(campaign, missions), Palette(campaign)
    jobs = _jobs(campaign, chosen, brief := len(chosen) > MOST_IN_FULL)
    made_from = {
        name: ("report", result_key(scope, name, pins), job, _swatches(campaign, palette, name))
        for name, job in jobs.items()
    }

    def make_work() -> Callable[[str], tuple[MissionResult, Section]]:
        cache = OddsCache(campaign, pins=pins, disk=disk)
        return partial(_check_and_chart, source, scope, cache, palette, jobs)

    results = by_mission(made_from, make_work, disk, tick)
    known = {name: result for name, (result, _) in results.items()}
    checked = gather(source, pins, disk, missions=missions, known=known).result()
    sections = [section for _, section in results.values()]
    free = [name for name in campaign.inputs if name not in pins]
    mods = [", ".join(_names(mod)) for mod in source.mods]
    return Report(
        campaign,
        palette,
        Origin(_names(source.files), mods, unsaved, free, missions or ()),
        checked,
        _timelines(source, palette, sections),
        _totals(sections),
        sections,
        inputs_line([*pins.items()]),
        brief,
    )


def _jobs(campaign: Campaign, chosen: Sequence[str], brief: bool) -> dict[str, Job]:
    """In a brief report, an army's chart of tries is only in the first mission that names it."""
    jobs, charted = {}, set[str]()
    in_rows = sum(is_battle(campaign.missions[name]) for name in chosen) > MOST_BATTLES
    ordered = sorted(campaign.missions.values(), key=lambda m: m["progress"]["first"])
    for number, mission in enumerate(ordered, 1):
        if mission["id"] in chosen:
            named = [] if is_battle(mission) else [each["army"] for each in mission["armies"]]
            armies = [
                a for a in named if campaign.armies[a]["fill"] == "close" and a not in charted
            ]
            charted.update(armies if brief else ())
            slug = f"{number:02}-{slug_of(mission['id'])}"
            jobs[mission["id"]] = Job(slug, brief, tuple(armies), in_rows and is_battle(mission))
    return jobs


def _swatches(campaign: Campaign, palette: Palette, mission: str) -> object:
    ids = [thing["id"] for thing in reach(campaign, mission)]
    kinds: tuple[Kind, ...] = ("armies", "lists", "units")
    return [palette[kind, n] for kind in kinds for n in ids if n in getattr(campaign, kind)]


def _check_and_chart(
    source: SourceCampaign,
    scope: Scope,
    cache: OddsCache,
    palette: Palette,
    jobs: Mapping[str, Job],
    name: str,
) -> tuple[MissionResult, Section]:
    """Together, so that a brief section's charts use the very samples that the check has made."""
    cache.make_room()
    key, job = result_key(scope, name, cache.pins), jobs[name]
    result = cache.disk.kept(key, partial(check_mission, source, scope, cache, name))
    sharing = copy(cache)
    sharing.rolls = ROUGH_ROLLS if job.brief else ROLLS
    fine = OddsCache(cache.campaign, BRIEF_TRADE_ROLLS if job.brief else TRADE_ROLLS)
    return result, make_section(sharing, fine, palette, cache.campaign.missions[name], job)


def _names(documents: Sequence[Document]) -> list[str]:
    """Several files are named from the folder that holds them all."""
    if len(documents) == 1:
        return [Path(documents[0].label).name]
    paths = list(dict.fromkeys(each.path.absolute() for each in documents))
    above = Path(commonpath(paths)).parent
    names = [path.relative_to(above).as_posix() for path in paths]
    rest = len(names) - FILES_SHOWN
    return [*names[:FILES_SHOWN], f"and {rest:,} more"] if rest > 1 else names


def _timelines(
    source: SourceCampaign, palette: Palette, sections: Sequence[Section]
) -> dict[str, Spec]:
    """For a part of the campaign, they leave out what none of its missions name.

    An army that is only there to be extended has no row.
    """
    campaign = source.campaign
    spans = spans_of(campaign, (each.met for each in sections))
    bases = {name for army in source.written.get("armies", {}).values() for name in parents(army)}
    spans["armies"] = {n: span for n, span in spans["armies"].items() if span or n not in bases}
    last = max((each["progress"]["last"] for each in campaign.missions.values()), default=100)
    steps = range(max(last, 1) + 1)
    if len(sections) < len(campaign.missions):
        named = {id(thing) for each in sections for thing in reach(campaign, each.mission["id"])}
        for kind, things in spans.items():
            spans[kind] = {
                n: s for n, s in things.items() if id(getattr(campaign, kind)[n]) in named
            }
    return {
        f"timeline-{kind}": charts.timeline(spans[kind], palette, kind, steps)
        for kind in TIMELINES
        if spans[kind]
    }


def _totals(sections: Sequence[Section]) -> dict[str, Spec]:
    specs = {}
    for number, stat in enumerate(sorted({name for each in sections for name in each.stats}), 1):
        having = [each for each in sections if stat in each.stats]
        spec = charts.stat_by_mission([(s.mission["name"], s.stats[stat]) for s in having], stat)
        if any(each.has_inputs for each in having):
            add_note(spec, "Each mission has the inputs of its own first chart")
        specs[f"total-{number}-{slug_of(stat)}"] = spec
    return specs
