"""How two campaigns' outcomes differ, mission by mission and progress by progress."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby
from math import log
from random import Random
from typing import Any, NamedTuple

from ..runtime.campaign import Campaign, Prepared
from ..runtime.candidates import ArmyCandidate
from ..runtime.errors import note
from ..runtime.format import Gate
from ..runtime.inputs import InputValue, to_value, value_text
from ..runtime.request import Request
from ..runtime.resolve import Resolved
from .disk_cache import NO_DISK, Digests, DiskCache
from .gaps import Gap, Key, gaps_between
from .grid import Grid, Pins, fitted, note_spread
from .odds.cache import KeptOdds, OddsCache
from .odds.requests import mixed
from .odds.results import Odds
from .reach import reach
from .selection import selected
from .wording import amount, percent, plural, ranges
from .workers import by_mission

FIRST_ROLLS = 2_000
CONFIRMING_ROLLS = 20_000
MEASURING_ROLLS = 8_000  # for a change that the first rolls leave in no doubt
MANY_MISSIONS = 5
STANDARD_ERRORS = 4  # one run makes thousands of comparisons


class Measure(NamedTuple):
    label: str
    show: Callable[[float], str]
    floor: float  # the least gap worth a line


MEASURES = {
    "chance": Measure("{}", percent, 0.01),
    "mean": Measure("mean count of {}", "{:.2f}".format, 0.1),
    "share": Measure("supply share of {}", percent, 0.01),
    "stat": Measure("mean total {}", amount, 0.01),  # of its size
    "army": Measure("army {}", percent, 0.01),
    "list": Measure("list {}", percent, 0.01),
    "group": Measure("mean copies of group {}", "{:.2f}".format, 0.05),
    "mission": Measure("drawn mission {}", percent, 0.01),
    "budget": Measure("budget", "{:.0f}".format, 1),
    "miss": Measure("budget miss", percent, 0.005),
    "variety": Measure("variety", "{:,.1f}".format, log(1.25)),
}
EVENTS = {
    "added": "added",
    "removed": "removed",
    "unfieldable": "can no longer be fielded",
    "fieldable": "can now be fielded",
    "to_armies": "from hand-written lists to armies",
    "to_lists": "from armies to hand-written lists",
}


@dataclass(frozen=True)
class OutcomeChange:
    """A measure that moves one way, or an event, which has no figures.

    It shows at each of `progress`; `before` and `after` are from `at`, where it is largest.
    """

    mission: str
    kind: str  # a key of MEASURES or EVENTS
    subject: str
    before: float | None
    after: float | None
    at: int
    progress: list[int]
    size: float  # from 0 to 1, to rank changes of different kinds
    inputs: dict[str, InputValue]  # those at `at`
    where: str  # in words; empty if it reads the same all over the mission

    @property
    def words(self) -> tuple[str, str, str]:
        """A label with {} for the subject, and the two figures, which an event lacks."""
        if self.before is None or self.after is None:
            return EVENTS[self.kind], "", ""
        label, show, _ = MEASURES[self.kind]
        old, new = show(self.before), show(self.after)
        if old == new and show is percent:
            old, new = f"{self.before:.1%}", f"{self.after:.1%}"
        return label, old, new

    @property
    def message(self) -> str:
        label, old, new = self.words
        if not old:
            return f"{self.mission}: {label}{self.where}"
        return f"{label.format(self.subject)} in {self.mission}: {old} to {new}{self.where}"

    def to_json(self) -> dict[str, Any]:
        fields = asdict(self)
        del fields["where"]
        return fields | {"message": self.message}


class Line(NamedTuple):
    """A change that also stands for smaller moves the same way, in some other missions."""

    change: OutcomeChange
    others: int

    @property
    def also(self) -> str:
        return f", and in {plural(self.others, 'other mission')}" if self.others else ""


def largest(changes: Sequence[OutcomeChange], most: int | None) -> list[Line]:
    """Of more than `most` changes, a move that many missions share takes one line."""
    if most is None or len(changes) <= most:
        return [Line(change, 0) for change in changes]
    moves = [(each.kind, each.subject, (each.after or 0) > (each.before or 0)) for each in changes]
    counts, lines = Counter(moves), []
    for change, move in zip(changes, moves, strict=True):
        if counts[move] > MANY_MISSIONS and change.kind in MEASURES:
            lines.append(Line(change, counts.pop(move) - 1))
        elif counts[move]:
            lines.append(Line(change, 0))
    return lines[:most]


def left_out(changes: Sequence[OutcomeChange], lines: Iterable[Line]) -> int:
    return len(changes) - sum(1 + line.others for line in lines)


def compare(
    old: Campaign,
    new: Campaign,
    tick: Callable[[int, int], None] = lambda done, total: None,
    pins: Pins | None = None,
    disk: DiskCache = NO_DISK,
    patterns: Sequence[str] | None = None,
) -> list[OutcomeChange]:
    """Every change that is neither tiny nor within sampling error, largest first."""
    for name in old.inputs.keys() & new.inputs.keys():
        was, now = (to_value(c.inputs[name], c.inputs[name]["default"]) for c in (old, new))
        if was != now:
            note(f"The default of {name} goes from {value_text(was)} to {value_text(now)}.")
    kept: KeptOdds = {}
    before, after = (
        OddsCache(campaign, kept=kept, pins=pins, disk=disk) for campaign in (old, new)
    )
    missions = selected(sorted(old.missions.keys() | new.missions.keys()), patterns)
    made_from = {
        name: ("diff", sides, pins) for name, sides in differing(old, new, missions).items()
    }
    results = by_mission(made_from, lambda: partial(_compare, before, after), disk, tick).values()
    for _, spread in results:
        note_spread(spread)
    changes = (change for found, _ in results for change in found)
    return sorted(changes, key=lambda change: -round(change.size, 9))


def differing(old: Campaign, new: Campaign, missions: Iterable[str]) -> dict[str, list[str]]:
    """Those that may differ, each with a digest of what it is made from on either side."""
    digests = Digests()

    def made_from(campaign: Campaign, name: str) -> str:
        has_it = name in campaign.missions
        return digests.of([campaign.inputs, *reach(campaign, name)] if has_it else [])

    sides = {name: [made_from(old, name), made_from(new, name)] for name in missions}
    return {name: both for name, both in sides.items() if both[0] != both[1]}


def _compare(old: OddsCache, new: OddsCache, mission: str) -> tuple[list[OutcomeChange], str]:
    old.make_room()
    new.make_room()
    comparison = Comparison(old, new, mission)
    return list(comparison.changes()), comparison.grid.note


class Comparison:
    """One mission in two campaigns. `pairs` has the requests that both field, and not alike."""

    def __init__(
        self,
        old: OddsCache,
        new: OddsCache,
        mission: str,
        splits: Sequence[Gate] = (),
        most: int | None = None,
    ) -> None:
        """Of sampled battles that differ in over `most` ways, it takes the ends and a spread."""
        self.old, self.new, campaigns = old, new, (old.campaign, new.campaign)
        self.grid = Grid(
            [each for each in campaigns if mission in each.missions],
            mission,
            new.pins,
            splits=splits,
        )
        self.events: dict[str, list[Request]] = {kind: [] for kind in EVENTS}
        self.pairs: dict[Request, tuple[Prepared, Prepared]] = {}
        self.in_play: set[Request] = set()
        self._gaps: dict[Hashable, dict[Key, Gap]] = {}
        sides = {r: (_prepared(old, r), _prepared(new, r)) for r in self.grid.requests}
        skipped = self._skipped(sides, most) if most else set()
        self.is_spread = bool(skipped)
        self.grid.requests = [request for request in sides if request not in skipped]
        for request in self.grid.requests:
            if any(sides[request]):
                self.in_play.add(request)
                self._sort(request, *sides[request])

    def _skipped(
        self, sides: dict[Request, tuple[Prepared | None, Prepared | None]], most: int
    ) -> set[Request]:
        alike: dict[Hashable, list[Request]] = defaultdict(list)
        for request, (a, b) in sides.items():
            if not (a and b and (self.old.is_sampled_whole(a) or self.new.is_sampled_whole(b))):
                continue
            if (was := self.old.identity(a)) != (now := self.new.identity(b)):
                alike[was, now].append(request)
        middle = list(alike.values())[1:-1]
        return {
            each for same in Random(0).sample(middle, max(len(alike) - most, 0)) for each in same
        }

    def _sort(self, request: Request, a: Prepared | None, b: Prepared | None) -> None:
        if a is None or b is None:
            self.events["removed" if a else "added"].append(request)
        elif self.old.identity(a) == self.new.identity(b):
            return
        elif (before := _source(self.old, a)) and (after := _source(self.new, b)):
            self.pairs[request] = a, b
            if {before, after} == {"army", "list"}:
                self.events["to_lists" if before == "army" else "to_armies"].append(request)
        elif before or _source(self.new, b):
            self.events["unfieldable" if before else "fieldable"].append(request)

    def _event_changes(self) -> Iterator[OutcomeChange]:
        for kind, where in self.events.items():
            if where:
                yield self._change((kind, ""), None, where[0], where, steady=True)

    def changes(self) -> Iterator[OutcomeChange]:
        yield from self._event_changes()
        found = {request: self._gaps_at(request, FIRST_ROLLS) for request in self.pairs}
        for key in sorted({key for gaps in found.values() for key in gaps}):
            _, show, floor = MEASURES[key[0]]
            gaps = {request: each[key] for request, each in found.items() if key in each}
            for sign in (-1, 1):
                if not (where := _stretch(self.grid, gaps, sign, floor)):
                    continue
                at = max(where, key=lambda request: abs(gaps[request].step))
                clear = abs(gaps[at].step) >= floor + STANDARD_ERRORS * gaps[at].error
                rolls = MEASURING_ROLLS if clear else CONFIRMING_ROLLS
                peak = self._gaps_at(at, rolls)[key] if gaps[at].error else gaps[at]
                if sign * peak.step >= max(floor, STANDARD_ERRORS * peak.error):
                    shown = {(show(gaps[each].before), show(gaps[each].after)) for each in where}
                    yield self._change(key, peak, at, where, steady=len(shown) == 1)

    def _gaps_at(self, request: Request, rolls: int) -> dict[Key, Gap]:
        a, b = self.pairs[request]
        key = self.old.identity(a), self.new.identity(b), rolls
        if (gaps := self._gaps.get(key)) is None:
            sources = {_source(self.old, a), _source(self.new, b)}
            mix = None if sources == {"army", "list"} else "list" if sources == {"list"} else "army"
            odds = _odds(self.old, a, b, rolls), _odds(self.new, b, a, rolls)
            gaps = self._gaps[key] = dict(gaps_between(*odds, rolls, mix))
        return gaps

    def _change(
        self, key: Key, peak: Gap | None, at: Request, where: list[Request], steady: bool
    ) -> OutcomeChange:
        grid = self.grid
        text = "" if set(where) == self.in_play and not grid.pins else f" at {grid.where(where)}"
        if not steady:
            changed = grid.where(where) if at.inputs else ranges(grid.progress_of(where))
            text = f" at {grid.where([at])} (changed at {changed})"
        before, after, size = (peak.before, peak.after, peak.size) if peak else (None, None, 1.0)
        steps = grid.progress_of(where)
        return OutcomeChange(
            grid.mission, *key, before, after, at.progress, steps, size, dict(at.inputs), text
        )


def _prepared(cache: OddsCache, request: Request) -> Prepared | None:
    own = fitted(cache.campaign, request)
    return cache.prepared(own) if own else None


def _odds(cache: OddsCache, step: Prepared, other: Prepared, rolls: int) -> Odds:
    """An army that the other side has too, with the same chance, adds nothing to any gap."""
    if not isinstance(step, Resolved) or not isinstance(other, Resolved):
        return cache.of(step, None, rolls)
    same = other.candidates if sum(step.weights) == sum(other.weights) else ()

    def of_army(army: ArmyCandidate) -> Odds:
        return cache.of_army(army, FIRST_ROLLS if army in same else rolls)

    return mixed(step, of_army, step.weights)


def _source(cache: OddsCache, step: Prepared) -> str | None:
    """What it fields: "army", "list" or "battle"."""
    if isinstance(step, Resolved):
        return "army" if step.armies else "list" if step.candidates else None
    return "battle" if cache.fields(step, None, FIRST_ROLLS) else None


def supply_moved(old: Odds, new: Odds) -> float:
    """The fraction of the supply spent that goes to other units: 0 if none does, 1 if all."""
    a, b = _shares_of_spent(old), _shares_of_spent(new)
    return sum(abs(a.get(unit, 0) - b.get(unit, 0)) for unit in sorted(a.keys() | b.keys())) / 2


def _shares_of_spent(odds: Odds) -> dict[str, float]:
    total = sum(spread.share for spread in odds.units.values()) or 1
    return {unit: spread.share / total for unit, spread in odds.units.items()}


def _stretch(grid: Grid, gaps: dict[Request, Gap], sign: int, floor: float) -> list[Request]:
    """Where a measure moves one way: each run of small moves that holds a clear one.

    Asking less of a run's other points keeps sampling error from breaking it into pieces.
    """

    def moves(request: Request, floors: float, errors: float) -> bool:
        gap = gaps.get(request)
        return gap is not None and sign * gap.step >= max(floors * floor, errors * gap.error)

    if not any(moves(each, 1, 2.5) for each in gaps):
        return []
    groups = groupby(grid.requests, lambda request: (request.inputs, moves(request, 0.5, 1)))
    runs = [list(run) for (_, moved), run in groups if moved]
    return [p for run in runs if any(moves(each, 1, 2.5) for each in run) for p in run]
