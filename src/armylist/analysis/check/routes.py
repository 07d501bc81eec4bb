"""From a copy's path in a battle to the missions and groups that it lies in."""

from typing import NamedTuple, cast

from ...runtime.battle import joined
from ...runtime.layout import Copy, Groups, Layout, MissionChoice, OneForce
from ...runtime.reasons import KeyPath, Reason


class Route(NamedTuple):
    within: tuple[KeyPath, ...]  # the battle, and then each group and drawn mission on the way
    source: OneForce | MissionChoice | Groups  # that it ends at
    copy: Copy | None = None  # the innermost
    passes_on: bool = False  # whether supply that is left there goes to a later copy

    @property
    def mission(self) -> str:
        return str(self.within[-1][1])

    @property
    def group(self) -> KeyPath:
        """The innermost, or nothing."""
        return next((path for path in reversed(self.within) if path[2:]), ())

    @property
    def name(self) -> str:
        """Such as "guards", "pod" or "guards of pod", as seen from the battle."""
        last = self.within[-1]
        is_drawn_group = last[2:] and last[:2] != self.within[0]
        return f"{last[-1]} of {last[1]}" if is_drawn_group else str(last[-1])


def route_to(layout: Layout, path: str) -> Route:
    route, steps = Route((("missions", layout.mission),), layout.source), iter(path.split("/"))
    for step in steps:
        if isinstance(source := route.source, Groups):
            place = step, int(next(steps))
            copy = next(each for each in source.copies if (each.group, each.number) == place)
            passes_on = copy.budget is None and (source.carry_over or route.passes_on)
            within = (*route.within, ("missions", route.mission, "groups", step))
            route = Route(within, copy.source, copy, passes_on)
        elif isinstance(source, MissionChoice):
            drawn = next(each.layout for each in source.options if each.layout.mission == step)
            passes_on = route.passes_on and drawn.budget is None
            within = (*route.within, ("missions", step))
            route = Route(within, drawn.source, route.copy, passes_on)
    return route


def route_to_failure(layout: Layout, path: str, reason: Reason) -> tuple[Route, dict[str, Reason]]:
    """On from a skipped copy, through what it draws, to the army, list or mission that is out."""
    name, inner = "", path
    while reason.code == "entry_out":
        inner = name if "/" in name else joined(inner, name).rstrip("/")
        name, reason = cast(tuple[str, Reason], reason.args)
    return route_to(layout, inner), {name or path: reason}
