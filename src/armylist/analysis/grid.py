"""The requests that cover a mission: each combination of progress and the inputs that it reads."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, product
from math import prod
from random import Random
from typing import Any

from ..runtime.context import Context, Index
from ..runtime.errors import RequestError, note
from ..runtime.format import Gate, InputData, Window, inside
from ..runtime.inputs import (
    BUILT_IN,
    InputValue,
    checked_value,
    input_named,
    to_number,
    to_value,
    value_text,
)
from ..runtime.request import Request
from .reach import reach
from .wording import plural

MAX_COMBINATIONS = 5_000  # for one mission
MOST_STEPS, FEWEST_STEPS = 100, 4  # between the ends of a number
BOXES_SHOWN, RUNS_SHOWN = 3, 6
_CURVES = ("weight", "budget", "count", "share", "chance_pct")

Pins = Mapping[str, InputValue]
Axes = dict[str, list[InputValue]]
Box = tuple[frozenset[InputValue], ...]  # some values of each axis


@dataclass
class Use:
    """How some things read one input."""

    marks: set[int] = field(default_factory=set)  # curve points, and both sides of each gate
    curved: bool = False
    points: set[int] = field(default_factory=set)  # the curve points alone


def uses_of(things: Iterable[Mapping[str, Any]]) -> dict[str, Use]:
    """By input, built-in ones too. `things` are compiled, such as those that `reach` gives."""
    uses: dict[str, Use] = defaultdict(Use)
    for part in _parts(things):
        factors = part.get("factors", [])
        gates = [*part.get("when", []), *(gate for factor in factors for gate in factor["when"])]
        if "progress" in part:
            gates.append({"input": "progress", "ranges": [part["progress"]]})
        for gate in gates:
            for each in gate["ranges"]:
                uses[gate["input"]].marks |= {
                    each["first"] - 1,
                    each["first"],
                    each["last"],
                    each["last"] + 1,
                }
        curves = [("progress", part[key]) for key in _CURVES if key in part]
        if part.get("progress_offset"):  # it moves every window and curve of what it fields
            uses["progress"].curved = True
        for name, points in (*curves, *((each["along"], each["points"]) for each in factors)):
            if len(points) > 1:
                uses[name].points.update(point["progress"] for point in points)
                uses[name].marks.update(point["progress"] for point in points)
                uses[name].curved = True
    return dict(uses)


def _parts(things: Iterable[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    for thing in things:
        yield thing
        for key in ("entries", "limits", "armies", "drawn_missions", "battle_limits"):
            yield from _parts(thing.get(key, ()))


def values_of(data: InputData, use: Use, steps: int = MOST_STEPS) -> list[InputValue]:
    """The values to try. Between the marks of a number that no curve reads, nothing changes."""
    first, last = data["first"], data["last"]
    if data["kind"] != "number" or (use.curved and last - first <= steps):
        return [to_value(data, n) for n in range(first, last + 1)]
    even = (first + (last - first) * n // steps for n in range(steps if use.curved else 0))
    return [n for n in sorted({first, last, *even, *use.marks}) if first <= n <= last]


class Grid:
    """`axes` has the values tried of each input, and last those of progress.

    The mission's own gates narrow it, and so do `gates`. Of two campaigns, it covers what either
    has: see `fitted`. An `even` one suits a mean, since its steps are of one length. With
    `copies`, the input `number` is an axis too, up to that. It has values on both sides of each
    of `splits`, which do not narrow it.
    """

    def __init__(
        self,
        campaigns: Sequence[Index],
        mission: str,
        pins: Pins,
        gates: Sequence[Gate] = (),
        *,
        even: bool = False,
        copies: int = 0,
        splits: Sequence[Gate] = (),
    ) -> None:
        self.mission, self.pins, self._even = mission, pins, even
        versions = [campaign.missions[mission] for campaign in campaigns]
        self.gates = [
            Gate(input="progress", ranges=[_hull([v["progress"] for v in versions])]),
            *gates,
        ]
        self.gates += versions[0].get("when", []) if len(versions) == 1 else []
        self._inputs = _merged_inputs(campaigns)
        things = [thing for campaign in campaigns for thing in reach(campaign, mission)]
        self._uses = uses_of([*things, {"when": [*self.gates, *splits]}])
        self._names = [
            n for n in sorted(self._uses) if n not in BUILT_IN or (n in pins and n != "progress")
        ]
        if copies:
            self._inputs["number"] = {**BUILT_IN["number"], "last": copies}
            self._uses.setdefault("number", Use()).curved = True
            self._names = sorted({*self._names, "number"})
        for name, use in self._uses.items():
            ends = self.window if name == "progress" else input_named(self._inputs, name)
            use.curved |= even and any(ends["first"] < mark < ends["last"] for mark in use.marks)
        self._uses["progress"].curved |= not self._names  # with progress alone, each step is tried

        steps = MOST_STEPS
        self.axes = self._axes(steps)
        self.total = _size(self.axes)
        while _size(self.axes) > MAX_COMBINATIONS and steps > FEWEST_STEPS:
            self.axes = self._axes(steps := steps * 4 // 5)
        self.requests = [
            Request(
                mission, progress=int(progress), inputs=tuple(zip(self._names, values, strict=True))
            )
            for values in self._combinations()
            for progress in self.axes["progress"]
        ]
        self.note = ""
        if len(self.requests) < self.total:
            self.note = (
                f"{mission} has {self.total:,} combinations of progress and inputs, so a spread "
                f"of {len(self.requests):,} was tried."
            )
            note_spread(self.note)
        if later := [gate for gate in self.gates if gate["input"] in ("budget", "number")]:
            self.requests = [r for r in self.requests if not Context(campaigns[0], r).failed(later)]

    def _values(self, name: str, steps: int = MOST_STEPS) -> list[InputValue]:
        """A curve is level outside its points, so an input's steps go between those."""
        data, use = input_named(self._inputs, name), self._uses[name]
        if self._even or name in BUILT_IN or not use.points:
            return values_of(data, use, steps)
        first, last = max(data["first"], min(use.points)), min(data["last"], max(use.points))
        sloped = values_of({**data, "first": first, "last": last}, use, steps)
        return sorted({*values_of(data, Use(use.marks)), *sloped})

    def _axes(self, steps: int) -> Axes:
        axes = {}
        for name in (*self._names, "progress"):
            data, use = input_named(self._inputs, name), self._uses[name]
            values = [self.pins[name]] if name in self.pins else self._values(name, steps)
            own = [gate["ranges"] for gate in self.gates if gate["input"] == name]
            axes[name] = [
                value
                for value in values
                if name == "budget"
                or all(any(inside(w, to_number(data, value)) for w in each) for each in own)
            ]
        first, last = self.window["first"], self.window["last"]
        if not use.curved and axes["progress"] == [first, last] and last - first > 1:
            del axes["progress"][1]  # nothing changes along the window
        return axes

    @property
    def scope(self) -> list[Gate]:
        """Its gates, and one for each pin."""
        pinned = ((n, to_number(input_named(self._inputs, n), v)) for n, v in self.pins.items())
        return [
            *self.gates,
            *(Gate(input=name, ranges=[{"first": n, "last": n}]) for name, n in pinned),
        ]

    @property
    def window(self) -> Window:
        """The progress that it covers."""
        own = [gate["ranges"][0] for gate in self.gates if gate["input"] == "progress"]
        return {"first": max(w["first"] for w in own), "last": min(w["last"] for w in own)}

    def _combinations(self) -> Iterable[Sequence[InputValue]]:
        """Of the inputs. Past the limit, each value of each is still tried about equally often."""
        *columns, progress = self.axes.values()
        if _size(self.axes) <= MAX_COMBINATIONS:
            return product(*columns)
        count, random = MAX_COMBINATIONS // len(progress) - 2, Random(0)
        dealt = [
            [
                each[0],
                each[-1],
                *random.sample([each[n * len(each) // count] for n in range(count)], count),
            ]
            for each in columns
        ]
        return dict.fromkeys(zip(*dealt, strict=True))

    def progress_of(self, requests: Iterable[Request]) -> list[int]:
        """Each progress that these requests stand for: those between neighbours too."""
        if len(self.axes["progress"]) == 1 and "progress" not in self.pins:
            return list(range(self.window["first"], self.window["last"] + 1))
        runs = _runs(self.axes["progress"], {request.progress for request in requests})
        return [p for first, last in runs for p in range(int(first), int(last) + 1)]

    def where(self, requests: Iterable[Request]) -> str:
        """Such as "difficulty hard, 3-4 players, progress 40-55"."""
        boxes = self._largest_first(requests)
        shown = "; and at ".join(map(self._box_text, boxes[:BOXES_SHOWN]))
        rest = len(boxes) - BOXES_SHOWN
        return f"{shown}; and in {plural(rest, 'more place')}" if rest > 0 else shown

    def where_in_short(self, requests: Iterable[Request]) -> str:
        """The largest place alone, and how many more there are."""
        first, *rest = self._largest_first(requests)
        more = f" and in {plural(len(rest), 'more place')}" if rest else ""
        return self._box_text(first) + more

    def where_in_full(self, requests: Iterable[Request]) -> list[str]:
        """A line for each place, unless `where_in_short` says it all."""
        boxes = self._largest_first(requests)
        lines = [f"At {self._box_text(box, None)}." for box in boxes]
        return [] if lines == [f"At {self._box_text(boxes[0])}."] else lines

    def _largest_first(self, requests: Iterable[Request]) -> list[Box]:
        boxes = _boxes(set(map(_point, requests)), set(map(_point, self.requests)))
        return sorted(boxes, key=lambda box: -prod(map(len, box)))

    def point(self, request: Request, among: Iterable[Request]) -> str:
        """One of the requests that `where_in_short` has named, by what tells it from the others."""
        columns = zip((*self._names, "progress"), _point(request), *map(_point, among), strict=True)
        parts = [
            values_text(input_named(self._inputs, name), [value], [value])
            for name, value, *others in columns
            if set(others) != {value}
        ]
        return ", ".join(parts) or f"progress {request.progress}"

    def _box_text(self, box: Box, most: int | None = RUNS_SHOWN) -> str:
        parts = []
        for name, values in zip(self._names, box, strict=False):
            data = input_named(self._inputs, name)
            if len(values) < len(self._values(name)) and (
                len(values) < len(self.axes[name])
                or name in self.pins
                or any(g["input"] == name for g in self.gates)
            ):
                parts.append(values_text(data, self.axes[name], values, most))
        if not parts or len(box[-1]) < len(self.axes["progress"]) or "progress" in self.pins:
            steps = self.progress_of(Request(progress=int(p)) for p in box[-1])
            parts.append(values_text(BUILT_IN["progress"], range(101), steps, most))
        return ", ".join(parts)


def note_spread(text: str) -> None:
    """Of a grid's `note`, which may have been made in a worker or in an earlier run."""
    if text:
        note(f"{text} Pin an input with --set to try more.")


def fitted(campaign: Index, request: Request) -> Request | None:
    """The request without the inputs that this campaign lacks. None if it has no such mission."""
    known = {**campaign.inputs, **BUILT_IN}
    try:
        inputs = tuple((n, checked_value(known[n], v)) for n, v in request.inputs if n in known)
        context = Context(campaign, request := request._replace(inputs=inputs))
    except RequestError:
        return None
    return None if context.mission and context.why_closed("missions", context.mission) else request


def _hull(windows: Sequence[Window]) -> Window:
    return {"first": min(w["first"] for w in windows), "last": max(w["last"] for w in windows)}


def _merged_inputs(campaigns: Sequence[Index]) -> dict[str, InputData]:
    merged: dict[str, InputData] = {}
    for name, data in (pair for campaign in campaigns for pair in campaign.inputs.items()):
        if (earlier := merged.get(name)) and earlier["kind"] == data["kind"]:
            values, ends = (
                list(dict.fromkeys(earlier["values"] + data["values"])),
                _hull([earlier, data]),
            )
            last = len(values) - 1 if values else ends["last"]
            data = {**data, "values": values, "first": ends["first"], "last": last}
        merged[name] = data
    return merged


def values_text(
    data: InputData,
    axis: Sequence[InputValue],
    values: Collection[InputValue],
    most: int | None = RUNS_SHOWN,
) -> str:
    """Such as "difficulty normal or hard", "level 3-5, 9" and "3-4 players"."""
    name = data["id"]
    if data["kind"] != "number":
        return f"{name} {' or '.join(value_text(value) for value in axis if value in values)}"
    dash = " to " if data["first"] < 0 else "-"
    runs = [str(a) if a == b else f"{a}{dash}{b}" for a, b in _runs(axis, values)]
    text = ", ".join(runs if len(runs) <= (most or len(runs)) else [*runs[:4], "...", runs[-1]])
    is_plural = name.endswith("s") and not name.endswith(("ss", "us")) and text != "1"
    return f"{text} {name}" if is_plural else f"{name} {text}"


def gate_text(data: InputData, gate: Gate) -> str:
    if data["kind"] != "number":
        values = [to_value(data, each["first"]) for each in gate["ranges"]]
        return values_text(data, values, values)
    [ends] = gate["ranges"]
    both = sorted({max(ends["first"], data["first"]), min(ends["last"], data["last"])})
    return values_text(data, both, both)


def _runs(
    axis: Sequence[InputValue], values: Collection[InputValue]
) -> list[tuple[InputValue, InputValue]]:
    """The ends of each run of values that are neighbours on the axis."""
    runs = [list(run) for held, run in groupby(axis, values.__contains__) if held]
    return [(run[0], run[-1]) for run in runs]


def _size(axes: Axes) -> int:
    return prod(map(len, axes.values()))


def _point(request: Request) -> tuple[InputValue, ...]:
    return *(value for _, value in request.inputs), request.progress


def _boxes(points: set[tuple[InputValue, ...]], tried: set[tuple[InputValue, ...]]) -> list[Box]:
    """Few boxes that hold these points, and no other that was tried."""
    box = tuple(map(frozenset, zip(*points, strict=True)))
    if not any(all(map(frozenset.__contains__, box, point)) for point in tried - points):
        return [box]
    firsts: dict[Box, set[InputValue]] = defaultdict(set)
    for value in sorted(box[0]):
        rests = ({point[1:] for point in each if point[0] == value} for each in (points, tried))
        for rest in _boxes(*rests):
            firsts[rest].add(value)
    return [(frozenset(values), *rest) for rest, values in firsts.items()]
