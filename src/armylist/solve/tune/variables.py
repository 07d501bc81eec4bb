"""The ways in which `tune` may change a setting. A shift is the log of the factor of a change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import exp, log
from typing import NamedTuple

import numpy as np

from ...analysis.grid import Grid
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ...runtime.format import MAX_WEIGHT, MIN_WEIGHT, Gate, InputData
from ...runtime.inputs import input_named, to_number, to_value, value_text
from ..numbers import Weight, typed
from .settings import FACTORS, POINTS, HeldValues, Setting, givers, progress_in_use, value_of

LEAST_AFTER_PICK = 0.001
PIECES = 4  # into which added points cut a stretch
Knots = tuple[tuple[int, float], ...]  # along an axis: how much of a shift applies, from 0 to 1


class Target(NamedTuple):
    """A curve in the file: the setting itself, or one of its factors."""

    path: KeyPath
    axis: str = "progress"
    only: tuple[str, int] | None = None  # the input's value under which it applies


@dataclass(eq=False)
class Variable:
    """It multiplies a stretch of one curve or, if it is `fine`, one point."""

    setting: Setting
    target: Target
    knots: Knots  # none for the whole curve
    start: Weight
    whole: bool
    fine: bool
    spare: bool = False  # only a rule that already holds covers it
    moves: set[Setting] = field(default_factory=set)  # its own setting, and its heirs'

    def part(self, values: Mapping[str, int]) -> float:
        """How much of its shift applies under these values of the inputs."""
        if (only := self.target.only) and values[only[0]] != only[1]:
            return 0
        return _at(list(self.knots) or 1, values[self.target.axis])

    @property
    def sizes(self) -> list[float]:
        """The values that it changes."""
        places = {x for x, _ in (*self.knots, *_points(self.start))} or {0}
        changed = (x for x in places if _at(list(self.knots) or 1, x) > 0)
        return [size for x in changed if (size := _at(self.start, x))]

    @property
    def limits(self) -> tuple[float, float]:
        decays = self.setting[-1] == "after_pick"
        least, most = (LEAST_AFTER_PICK, 1) if decays else (MIN_WEIGHT, MAX_WEIGHT)
        down = log(1 / max(self.sizes) if self.whole else least / min(self.sizes))
        return min(down, 0), max(log(most / max(self.sizes)), 0)

    def round_shifts(self, shift: float, digits: int) -> set[float]:
        """The shifts on each side of this one that give a number that a person would type."""
        top, (down, up) = max(self.sizes), self.limits
        tried = np.clip(shift + np.outer([-1, 1], 0.002 * 1.6 ** np.arange(14)), down, up)
        sides = (
            (log(typed(top * exp(t), self.whole, digits) / top) for t in row)
            for row in tried.tolist()
        )
        return {
            next((stop for stop in side if (stop - shift) * sign >= -1e-9), 0.0)
            for sign, side in zip((-1, 1), sides, strict=True)
        }


def values_of(shifts: Mapping[Variable, float]) -> dict[KeyPath, Weight]:
    """What to write. An heir that has a change of its own no longer inherits its parent's."""
    moved, found = [each for each, shift in shifts.items() if shift], {}
    for own in moved:
        key = own.target.path[2:]
        acting = [v for v in moved if own.setting in v.moves and v.target.path[2:] == key]
        places = {x for each in acting for x, _ in each.knots} | {x for x, _ in _points(own.start)}
        points = []
        for x in sorted(places) or [0]:
            shift, was = (
                sum(shifts[v] * _at(list(v.knots) or 1, x) for v in acting),
                _at(own.start, x),
            )
            most = max(1, was) if own.setting[-1] == "after_pick" else MAX_WEIGHT
            new = typed(min(was * exp(shift), most), own.whole, 3)
            points.append((x, new if shift else typed(was, digits=6)))
        value = _simplest(points, own.start)
        if own.target.axis != "progress":  # a number's factor is always a curve
            value = value if isinstance(value, list) else [(0, value)]
        if value != own.start:
            found[own.target.path] = value
    return found


def _simplest(points: list[tuple[int, float]], start: Weight) -> Weight:
    """Without the added points that change nothing."""
    kept = {x for x, _ in _points(start)}
    for point in [each for each in points if each[0] not in kept]:
        rest = [each for each in points if each != point]
        if rest and abs(_at(rest, point[0]) - point[1]) <= 1e-5 * point[1]:
            points = rest
    return points if kept or len(points) > 1 else points[0][1]


def _points(value: Weight) -> list[tuple[int, float]]:
    return value if isinstance(value, list) else []


def _at(value: Weight, x: int) -> float:
    if not isinstance(value, list):
        return value
    return float(np.interp(x, [at for at, _ in value], [level for _, level in value]))


class Variables:
    """Unless `anywhere`, each keeps to the progress and inputs of the rule that it is made for."""

    def __init__(self, source: SourceCampaign, held: HeldValues, anywhere: bool) -> None:
        self.source, self.held, self.anywhere = source, held, anywhere
        self._in_use = progress_in_use(source.campaign)
        self._made: dict[tuple[Target, Knots], Variable] = {}
        self._settings: set[Setting] = set()

    def all(self) -> list[Variable]:
        """Call it last, when every heir is known."""
        found = [variable for variable in self._made.values() if variable.sizes]
        for variable in found:
            path = variable.target.path
            kin = (s for s in self._settings if (s[0], s[2:]) == (path[0], variable.setting[2:]))
            variable.moves = {s for s in kin if variable.setting in givers(self.source, s, path)}
        return found

    def add(self, setting: Setting, grid: Grid, stretch: tuple[int, int], *, spare: bool) -> None:
        """`stretch` is the progress at which the rule's requests read the setting."""
        known = len(self._made)
        self._add_all(setting, grid, stretch)
        for variable in islice(self._made.values(), known, None):
            variable.spare = spare

    def _add_all(self, setting: Setting, grid: Grid, stretch: tuple[int, int]) -> None:
        self._settings.add(setting)
        if setting in self.held.settings or not value_of(self.source, setting):
            return
        in_use = self._in_use[setting[:2]]
        spans: dict[str, tuple[int, ...]] = {
            "progress": (*stretch, min(in_use, default=0), max(in_use, default=100))
        }
        targets, kinds = list(self._within_inputs(setting, grid, spans)), self.held.kinds
        if setting[-1] == "after_pick":  # it takes no curve and no factor
            if not targets and not self._stretch(spans["progress"]):
                self._add(setting, Target(setting), (), fine=False)
            return
        for target in targets or [Target(setting)]:
            self._add(setting, target, self._stretch(spans[target.axis]), fine=False)
            self._add_points(setting, target, spans[target.axis])
        for name in () if targets or FACTORS in kinds else grid.axes:
            data = input_named(self.source.campaign.inputs, name)
            numbers = [to_number(data, each) for each in grid.axes[name]]
            for target in _factors(setting, data, numbers) if name != "progress" else ():
                if target.only:
                    self._add(setting, target, self._stretch(spans["progress"]), fine=True)
                else:
                    self._add_points(setting, target, (numbers[0], numbers[-1]) * 2)

    def _within_inputs(
        self, setting: Setting, grid: Grid, spans: dict[str, tuple[int, ...]]
    ) -> Iterator[Target]:
        """Factors can keep to one input alone. A choice's can keep to a stretch of progress too.

        A number's cannot, so a stretch comes before a number that only the mission names.
        """
        inputs, options = self.source.campaign.inputs, []
        of_mission = self.source.campaign.missions[grid.mission].get("when", [])
        pinned = [_gate_of(input_named(inputs, name), value) for name, value in grid.pins.items()]
        for gate in () if self.anywhere or FACTORS in self.held.kinds else (*pinned, *grid.gates):
            data, ranges = input_named(inputs, gate["input"]), gate["ranges"]
            numbers = [
                max(ranges[0]["first"], data["first"]),
                min(ranges[-1]["last"], data["last"]),
            ]
            if data["kind"] != "number":
                numbers = [each["first"] for each in ranges]
            elif any(gate is each for each in of_mission) and self._stretch(spans["progress"]):
                continue
            covered = numbers[-1] - numbers[0] + 1 if data["kind"] == "number" else len(numbers)
            if data["id"] != "progress" and covered <= data["last"] - data["first"]:
                options.append((data, numbers))
        for data, numbers in sorted(options, key=lambda each: each[0]["kind"] == "number")[:1]:
            spans[data["id"]] = numbers[0], numbers[-1], data["first"], data["last"]
            yield from _factors(setting, data, numbers)

    def _stretch(self, span: Sequence[int]) -> Knots:
        """`span` is a stretch's ends, then the ends of where the curve is read at all."""
        if self.anywhere or POINTS in self.held.kinds:
            return ()
        first, last, lowest, highest = span
        before = ((first - 1, 0), (first, 1)) if lowest < first else ()
        after = ((last, 1), (last + 1, 0)) if last < highest else ()
        return tuple(dict.fromkeys((*before, *after)))

    def _add_points(self, setting: Setting, target: Target, span: Sequence[int]) -> None:
        first, last = span[:2]
        own = {x for x, _ in _points(value_of(self.source, target.path)) if first < x < last}
        even = {first + (last - first) * n // PIECES for n in range(PIECES + 1)}
        apart = (last - first) / PIECES / 2
        added = {x for x in even if x in (first, last) or all(abs(x - y) > apart for y in own)}
        places = sorted({*own, *added, *(x for x, _ in self._stretch(span))})
        for x in places if last > first and POINTS not in self.held.kinds else ():
            if first <= x <= last:
                near = places[max(places.index(x) - 1, 0) : places.index(x) + 2]
                self._add(setting, target, tuple((y, float(y == x)) for y in near), fine=True)

    def _add(self, setting: Setting, target: Target, knots: Knots, *, fine: bool) -> None:
        armies = self.source.file.armies
        is_menace = setting[0] == "armies" and armies[str(setting[1])].fill == "menace"
        whole = is_menace and target.path[-1] == "weight" and target.path == setting
        new = Variable(setting, target, knots, value_of(self.source, target.path), whole, fine)
        self._made.setdefault((target, knots), new).fine &= fine


def _factors(setting: Setting, data: InputData, numbers: Sequence[int]) -> list[Target]:
    name = data["id"]
    path = (*setting[:-1], f"{setting[-1]}_by", name)
    if data["kind"] == "number":
        return [Target(path, name)]
    return [Target((*path, value_text(to_value(data, n))), only=(name, n)) for n in numbers]


def _gate_of(data: InputData, value: str | int | bool) -> Gate:
    number = to_number(data, value)
    return Gate(input=data["id"], ranges=[{"first": number, "last": number}])
