"""From a copy's path in a battle to the missions and groups that it lies in."""

from typing import NamedTuple

from ...runtime.layout import Copy, Groups, Layout, MissionChoice, OneForce
from ...runtime.reasons import KeyPath


class Route(NamedTuple):
    within: tuple[KeyPath, ...]  # the battle, and then each group and drawn mission on the way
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
    route, steps = Route((("missions", layout.mission),)), iter(path.split("/"))
    source: OneForce | MissionChoice | Groups = layout.source
    for step in steps:
        if isinstance(source, Groups):
            place = step, int(next(steps))
            copy = next(each for each in source.copies if (each.group, each.number) == place)
            passes_on = copy.budget is None and (source.carry_over or route.passes_on)
            within = (*route.within, ("missions", route.mission, "groups", step))
            route, source = Route(within, copy, passes_on), copy.source
        elif isinstance(source, MissionChoice):
            drawn = next(each.layout for each in source.options if each.layout.mission == step)
            passes_on = route.passes_on and drawn.budget is None
            within = (*route.within, ("missions", step))
            route, source = Route(within, route.copy, passes_on), drawn.source
    return route
