"""The parts of a budget that the game's data holds. How the game combines them is assumed."""

from collections.abc import Sequence
from statistics import mean

from ...authoring.load.tables import Table
from ...runtime.format import MAX_BUDGET

Points = Sequence[Sequence[float]]
Duration = tuple[list[float], list[float]]  # its window, and the points of each of its layers


def base_curve(durations: Sequence[Duration]) -> Points:
    """At each progress, the mean over the open durations of the mean over their layers."""
    means = [(window, mean(layers)) for window, layers in durations]
    values = {
        at: round(mean(opened))
        for at in range(101)
        if (opened := [value for (first, last), value in means if first <= at <= last])
    }
    return [
        [at, v] for at, v in values.items() if not values.get(at - 1) == v == values.get(at + 1)
    ]


def scaled(points: Points, times: float) -> Points:
    return [[at, min(round(each * times, 6), MAX_BUDGET)] for at, each in points]


def value_names(name: str, ids: Sequence[str]) -> list[str]:
    """`mission_difficulty_easy` is the value `easy` of the input `mission_difficulty`."""
    short = [each.removeprefix("global_").removeprefix(name).lstrip("._ ") for each in ids]
    return short if all(short) and len(set(short)) == len(short) else list(ids)


def choice(factors: Table) -> Table:
    """An input with these values. Its default is the one that changes a budget least."""
    default = min(factors, key=lambda value: (abs(factors[value] - 1), value != "normal"))
    return {"values": sorted(factors, key=lambda value: factors[value]), "default": default}
