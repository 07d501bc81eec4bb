"""Which requests a report charts for a mission: one input at a time, with the others held."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..analysis.grid import MOST_STEPS, uses_of
from ..analysis.odds.battle_bounds import Source, leaves
from ..analysis.odds.cache import OddsCache
from ..analysis.reach import reach
from ..analysis.windows import window
from ..runtime.format import Gate
from ..runtime.inputs import BUILT_IN, Conditions, InputValue, to_value, value_text
from ..runtime.layout import Groups, Layout, OneForce, ResolvedBattle
from ..runtime.request import Request
from .series import Axis, axes_of, choices_of, with_input

STEPS, BRIEF_STEPS = (
    (MOST_STEPS, 20),
    (10, 10),
)  # along a number: in the first view, and in the rest
MOST_CURVES, MOST_BARS = 4, 10  # panels side by side in one chart


@dataclass(frozen=True)
class ChartView:
    """An axis, and the request that it starts from in each panel. A lone panel has no heading."""

    subject: str  # the input that it is about
    axis: Axis
    panels: Mapping[str, Request]
    reads_progress: bool = True

    @property
    def base(self) -> Request:
        return next(iter(self.panels.values()))

    def requests(self) -> list[Request]:
        return [self.axis.request(b, v) for b in self.panels.values() for v in self.axis.values]

    def held(self) -> str:
        """The values that are the same all over it, such as "progress 50, difficulty hard"."""
        free = {self.subject, self.axis.name} if len(self.axis.values) > 1 else {self.subject}
        progress = [("progress", self.base.progress)] if self.reads_progress else []
        pairs = (*progress, *self.base.inputs)
        return inputs_line([pair for pair in pairs if pair[0] not in free])


def inputs_line(pairs: Sequence[tuple[str, InputValue]]) -> str:
    return ", ".join(f"{name} {value_text(value)}" for name, value in pairs)


def _heading(name: str, value: InputValue) -> str:
    return value if isinstance(value, str) else inputs_line([(name, value)])


class MissionViews:
    """An input that a view is not about stands at its pin, or else at its default.

    No axis of progress leaves out one of the `turns`.
    """

    def __init__(
        self, cache: OddsCache, mission: str, turns: Collection[int] = (), *, brief: bool = False
    ) -> None:
        campaign, pins, self._cache = cache.campaign, cache.pins, cache
        self.campaign, self.mission, self.pins = campaign, campaign.missions[mission], pins
        things = reach(campaign, mission)
        self._axes, self._short = (
            axes_of(campaign, things, steps) for steps in (BRIEF_STEPS if brief else STEPS)
        )
        for axes in (self._axes, self._short):
            points = tuple(sorted({*axes["progress"].values, *turns}))
            axes["progress"] = replace(axes["progress"], values=points)
        self._choices = choices_of(campaign, things)
        read: dict[str, Sequence[InputValue]] = {n: a.values for n, a in self._short.items()}
        read |= self._choices
        self._plain = len(read) == 1 and "progress" not in pins
        self._free = {n: each for n, each in read.items() if n not in pins and n != "budget"}
        steps = window(self.mission)
        use = uses_of(things)["progress"]
        self._reads_progress = use.curved or any({p, p + 1} <= use.marks for p in steps[:-1])
        self._base = Request(mission, progress=steps[len(steps) // 2])
        for name, values in self._free.items():
            if name != "progress":
                default = to_value(campaign.inputs[name], campaign.inputs[name]["default"])
                inside = default in values or (
                    name in self._axes and int(values[0]) <= int(default) <= int(values[-1])
                )
                self._base = with_input(self._base, name, default if inside else values[0])
        for name, value in pins.items():
            if name in read or name in BUILT_IN:
                self._base = with_input(self._base, name, value)

    def closed_by(self) -> str:
        """A pinned value at which the mission is not in play, if there is one."""
        span = Gate(input="progress", ranges=[self.mission["progress"]])
        gates = [g for g in (span, *self.mission.get("when", [])) if g["input"] in self.pins]
        name = Conditions(self.campaign.inputs, self._base.inputs, self._base.progress).failed(
            gates
        )
        return inputs_line([(name, self.pins[name])]) if name else ""

    def views(self) -> list[ChartView]:
        """One for each number that changes the force, then for each choice. There is always one."""
        if self._plain:
            return [ChartView("progress", self._axes["progress"], {"": self._base})]
        base = self.fielding_base()
        numbers = [name for name in self._axes if name not in self.pins]
        point = replace(self._axes["progress"], values=(base.progress,))
        views: list[ChartView] = []
        for name in numbers:
            starts = (each for each in self._near(base, name) if self._changes(name, each))
            if start := next(starts, None):
                views.append(
                    ChartView(name, (self._short if views else self._axes)[name], {"": start})
                )
        for name, values in self._choices.items():
            if name in self.pins or len(values) < 2:
                continue
            panels = {_heading(name, value): with_input(base, name, value) for value in values}
            along = (n for n in numbers if any(self._changes(n, p) for p in panels.values()))
            number = next(along, None) if len(values) <= MOST_CURVES else None
            items = list(panels.items())
            views += [
                ChartView(
                    name, self._short[number] if number else point, dict(items[n : n + MOST_BARS])
                )
                for n in range(0, len(items), MOST_BARS)
            ]
        views = views or [ChartView("", point, {"": base})]
        return [replace(view, reads_progress=self._reads_progress) for view in views]

    def samples(self, fielded: Sequence[Request], count: int) -> list[Request]:
        """Spread over each free input. Where that fields nothing, one of `fielded` stands in."""
        found = [fielded[(len(fielded) - 1) * n // (count - 1)] for n in range(count)]
        if self._plain:
            return found
        for n, request in enumerate(found):
            for turn, (name, values) in enumerate(self._free.items()):
                size = min(count, len(values))
                place = (len(values) - 1) * ((n + turn) % size) // max(size - 1, 1)
                request = with_input(request, name, values[place])
            if self._fields(request := request._replace(budget=None)):
                found[n] = request
        return found

    def _fields(self, request: Request) -> bool:
        prepared = self._cache.prepared(request)
        if not isinstance(prepared, ResolvedBattle):
            return bool(prepared.candidates)
        forces = leaves(prepared.layout.source)
        return any(self._cache.shared.of_force(each.request).candidates for each in forces)

    def fielding_base(self) -> Request:
        """The defaults and the middle of the window, unless nothing can be fielded there."""
        for request in self._near(self._base, ""):
            if self._fields(request):
                return request
        every = self._cache.grid(self.mission["id"]).requests
        return next(filter(self._fields, every), self._base)

    def _near(self, base: Request, but: str) -> Iterator[Request]:
        """The request, then those with one input changed: to each choice, or a number's ends."""
        yield base
        for name, values in self._free.items():
            if name != but:
                for value in values if name in self._choices else (values[-1], values[0]):
                    yield with_input(base, name, value)

    def _changes(self, number: str, base: Request) -> bool:
        axis = self._short[number]
        first, *rest = (axis.request(base, value) for value in axis.values)
        outline = self._outline(first)
        return any(self._outline(each) != outline for each in rest)

    def _outline(self, request: Request) -> object:
        """Equal for two requests that field the same."""

        def of(part: Layout | Source) -> object:
            if isinstance(part, OneForce):
                return self._cache.shared.of_force(part.request)
            if isinstance(part, Layout):
                return part.budget, part.limits, of(part.source)
            if isinstance(part, Groups):
                return [(c.group, c.chance, c.share, c.budget, of(c.source)) for c in part.copies]
            return [(each.weight, each.layout.mission, of(each.layout)) for each in part.options]

        prepared = self._cache.prepared(request)
        return of(prepared.layout) if isinstance(prepared, ResolvedBattle) else prepared
