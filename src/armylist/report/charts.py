"""Each chart, as a Vega-Lite spec that takes its text colours from `palette.theme`.

Given `saved`, a chart draws that version as dashed lines over the other. Its palette must then
know both campaigns. A course is by the values of `axis`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil
from typing import Any

from ..analysis.odds.results import ABSENT, Odds
from ..analysis.windows import Kind
from ..analysis.wording import percent, ranges
from .labels import fitted, text_width
from .layers import (
    COLOUR,
    HOVER,
    LABELS,
    ROW,
    SWATCH,
    Spec,
    Values,
    frame,
    hover,
    key,
    layer,
    number,
    panel_width,
    path,
    percent_axis,
    row_axis,
    runs,
    saved_lines,
    x_axis,
)
from .palette import NEUTRAL, Palette, Swatch
from .plots import Parts, chance_rows, filled_rows, gaps_of, odds_in, stacked_bands, values_of
from .series import PROGRESS, Axis, Course, Trade

WIDE, HALF = 960, 480
FULL_ROWS = "Each row runs from 0% to 100%"


def supply_share(
    course: Course,
    palette: Palette,
    *,
    axis: Axis = PROGRESS,
    saved: Course | None = None,
    width: int = WIDE,
    height: int = 320,
) -> Spec:
    def shares(odds: Odds) -> dict[str, float]:
        return {name: spread.share for name, spread in odds.units.items()}

    swatches = _swatches(palette, "units", shares, course, saved)
    words = "Supply share by unit", "The part of the budget that each unit takes, on average"
    return stacked_bands(
        words, swatches, shares, axis, course, saved, width, max(height, 15 * len(swatches))
    )


def supply_spent(
    course: Course,
    palette: Palette,
    *,
    axis: Axis = PROGRESS,
    saved: Course | None = None,
    width: int = WIDE,
) -> Spec:
    """In supply and not in shares, so that it shows how a run of waves grows."""

    def supply(odds: Odds) -> dict[str, float]:
        total = sum(spread.share for spread in odds.units.values()) or 1
        return {name: odds.spent.mean * each.share / total for name, each in odds.units.items()}

    swatches = _swatches(palette, "units", supply, course, saved)
    words = "Supply by unit", "The supply that each unit takes, on average"
    height = max(200, 15 * len(swatches))
    return stacked_bands(words, swatches, supply, axis, course, saved, width, height, shares=False)


def army_mix(
    course: Course,
    palette: Palette,
    kind: Kind = "armies",
    *,
    axis: Axis = PROGRESS,
    saved: Course | None = None,
    width: int = WIDE,
) -> Spec:
    """`kind` is "lists" for a mission of hand-written lists.

    A battle may hold several armies and lists at once, so their chances are rows, and not a stack.
    """
    if any(odds.failures for odds in odds_in(course, saved)):
        names = {name for odds in odds_in(course, saved) for name in odds.armies}
        kinds = {name: palette.kind_of(name) for name in sorted(names)}
        ordered = sorted(kinds, key=lambda name: palette[kinds[name], name].order)
        swatches = {name: palette[kinds[name], name] for name in ordered}
        title = " and ".join(sorted(set(kinds.values()))).capitalize() or "Armies"
        words = f"{title} fielded", f"The chance of at least one force from each. {FULL_ROWS}"
        return chance_rows(words, swatches, lambda odds: odds.armies, axis, course, saved, width)
    swatches = _swatches(palette, kind, lambda odds: odds.armies, course, saved)
    one = "list" if kind == "lists" else "army"
    words = f"{one.title()} mix", f"The chance that each {one} is picked"
    height = max(170, 15 * len(swatches)) if len(swatches) > 1 else 70
    return stacked_bands(
        words, swatches, lambda odds: odds.armies, axis, course, saved, width, height
    )


def chance_to_appear(
    course: Course,
    palette: Palette,
    *,
    axis: Axis = PROGRESS,
    saved: Course | None = None,
    width: int = WIDE,
) -> Spec:
    def chances(odds: Odds) -> dict[str, float]:
        return {name: spread.chance for name, spread in odds.units.items()}

    def text(odds: Odds, name: str) -> str:
        return odds.shown(odds.units.get(name, ABSENT))

    swatches = _swatches(palette, "units", chances, course, saved)
    words = "Chance to appear", f"The chance of at least one. {FULL_ROWS}", "Chance"
    return filled_rows(words, swatches, chances, text, axis, course, saved, width)


def group_copies(
    course: Course,
    labels: Mapping[str, str],
    *,
    axis: Axis = PROGRESS,
    saved: Course | None = None,
    width: int = WIDE,
) -> Spec:
    """For a battle. `labels` names its groups, in order."""

    def text(odds: Odds, name: str) -> str:
        return f"{round(odds.groups.get(name, 0), 2):g}"

    every = [odds.groups for odds in odds_in(course, saved)]
    swatches = _plain_swatches(labels, [labels, *every])
    most = {name: max([1, *(ceil(each.get(name, 0)) for each in every)]) for name in swatches}

    def heights(odds: Odds) -> dict[str, float]:
        return {name: mean / most[name] for name, mean in odds.groups.items()}

    words = "Groups", "The average number of copies fielded. Each row has its own scale", "Copies"
    return filled_rows(words, swatches, heights, text, axis, course, saved, width)


def drawn_missions(
    course: Course,
    labels: Mapping[str, str],
    *,
    axis: Axis = PROGRESS,
    saved: Course | None = None,
    width: int = WIDE,
) -> Spec:
    """For a battle. `labels` names missions, and may hold more than it draws."""
    swatches = _plain_swatches(labels, [odds.missions for odds in odds_in(course, saved)])
    words = "Drawn missions", f"The chance that each is drawn at least once. {FULL_ROWS}"
    return chance_rows(words, swatches, lambda odds: odds.missions, axis, course, saved, width)


def budget_fit(
    course: Course, *, axis: Axis = PROGRESS, saved: Course | None = None, width: int = HALF
) -> Spec:
    def miss(of: Course) -> Values:
        return values_of(of, lambda odds: odds.spent.miss)

    line, before = miss(course), [miss(saved)] if saved else []
    top = 1.1 * max(0.03, *(value or 0 for each in (line, *before) for value in each.values()))
    x, y = x_axis(axis, course), percent_axis("y", top)
    shown = {p: f"{o.spent.mean:,.0f} of {o.budget:,}" for p, o in course.items() if o}
    tips = {"label": "Supply", "y": 0, "y2": top, "p": [*shown], "shown": [*shown.values()]}
    layers = [
        *gaps_of(axis, course, x),
        *_filled_line(axis, line, x, y),
        saved_lines(axis, before, x, y),
        hover(axis, course, [tips], x, y, "Spent"),
    ]
    note = "The average gap between the cost and the budget"
    return frame("Budget fit", note, layers, width, 170, 52, 24)


def force_size(course: Course, *, axis: Axis = PROGRESS, width: int = WIDE) -> Spec:
    line = values_of(course, lambda odds: sum(spread.mean for spread in odds.units.values()))
    top = 1.1 * max(1, *(value or 0 for value in line.values()))
    x = x_axis(axis, course)
    y = number("y", scale={"domain": [0, top]}, axis={"title": None, "tickCount": 3})
    shown = {p: f"{line[p]:,.1f}, at a budget of {o.budget:,}" for p, o in course.items() if o}
    tips = {"label": "Units", "y": 0, "y2": top, "p": [*shown], "shown": [*shown.values()]}
    layers = [
        *gaps_of(axis, course, x),
        *_filled_line(axis, line, x, y),
        hover(axis, course, [tips], x, y, "Average"),
    ]
    return frame("Force size", "The average number of units", layers, width, 90, 52, LABELS)


def stat_total(
    course: Course,
    stat: str,
    *,
    axis: Axis = PROGRESS,
    saved: Course | None = None,
    width: int = WIDE,
) -> Spec:
    """One stat, added up over a force: a line for the mean, in a band for the usual range."""

    def line(of: Course, n: int) -> Values:
        return values_of(of, lambda odds: stat_figures(odds, stat)[n])

    mean, low, high = (line(course, n) for n in range(3))
    before = [line(saved, 0)] if saved else []
    x, y = x_axis(axis, course), _stat_axis([mean, low, high, *before])
    shown = {
        p: "{}, usually {} to {}".format(*map(_amount, stat_figures(odds, stat)))
        for p, odds in course.items()
        if odds
    }
    ends = dict(zip(("y", "y2"), y["scale"]["domain"], strict=True))
    tips = {"label": stat, **ends, "p": [*shown], "shown": [*shown.values()]}
    band = {"type": "area", "style": "first", "opacity": 0.18}
    layers = [
        *gaps_of(axis, course, x),
        layer([path(axis, y=high, y2=low)], band, x=x, y=y, y2={"field": "y2"}),
        layer([path(axis, y=mean)], {"type": "line", "style": "first"}, x=x, y=y),
        saved_lines(axis, before, x, y),
        hover(axis, course, [tips], x, y, "Average"),
    ]
    note = "The line is the average. The band holds the middle 80% of totals"
    return frame(f"Total {stat}", note, layers, width, 170, 52, LABELS if width > 700 else 24)


def stat_figures(odds: Odds, stat: str) -> tuple[float, float, float]:
    """The mean and the usual range. Where no unit has the stat, they are 0."""
    total = odds.stats.get(stat)
    return (total.mean, *total.usual) if total else (0, 0, 0)


def stat_by_mission(lines: Sequence[tuple[str, Values]], stat: str, *, width: int = WIDE) -> Spec:
    """`lines` are each mission's name, and its mean total by progress."""
    filled = [_every_step(line) for _, line in lines]
    columns = {p: [v for f in filled if (v := f.get(p)) is not None] for p in PROGRESS.values}
    mean = {p: sum(each) / len(each) if each else None for p, each in columns.items()}
    x, y = x_axis(PROGRESS, PROGRESS.values), _stat_axis([line for _, line in lines])
    rows = [
        {"n": n, "name": name, **path(PROGRESS, y=line)} for n, (name, line) in enumerate(lines)
    ]
    thin = {"type": "line", "style": "muted", "strokeWidth": 1, "opacity": 0.55}
    wide = {"type": "line", "strokeWidth": 7, "opacity": 0}
    tip = {"field": "name", "title": "Mission"}
    layers = [
        layer(rows, thin, x=x, y=y, detail=number("n")),
        layer(
            [path(PROGRESS, y=mean)],
            {"type": "line", "style": "first", "strokeWidth": 2.5},
            x=x,
            y=y,
        ),
        {**layer(rows, wide, x=x, y=y, detail=number("n"), tooltip=[tip]), "name": HOVER},
    ]
    note = "A thin line for each mission's average. The thick line is the mean of those in play"
    return frame(f"Total {stat}, by mission", note, layers, width, 240, 52, 24)


def _every_step(line: Values) -> Values:
    """Straight between the places that it has."""
    filled = dict(line)
    for (a, first), (b, last) in pairwise(line.items()):
        if first is not None and last is not None:
            filled |= {p: first + (last - first) * (p - a) / (b - a) for p in range(a, b)}
    return filled


def _stat_axis(lines: Iterable[Values]) -> Spec:
    """A stat may be negative, tiny or huge."""
    every = [0, *(value for line in lines for value in line.values() if value)]
    low, high = 1.1 * min(every), 1.1 * max(every)
    labels = {"title": None, "tickCount": 5, "format": ",~r" if high - low < 1e5 else "~s"}
    return number("y", scale={"domain": [low, high if high > low else 1]}, axis=labels)


def _amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def side_by_side(
    chart: Callable[..., Spec],
    courses: Mapping[str, Course],
    *args: Any,
    axis: Axis = PROGRESS,
    saved: Mapping[str, Course] | None = None,
    **options: Any,
) -> Spec:
    """One of the charts above, with a panel for each course under its heading.

    The courses are all by the same values. With just one value, each panel is a bar. `args` and
    `options` go to the chart: `side_by_side(supply_share, {"easy": a, "hard": b}, palette)`.
    """
    axis = replace(axis, values=tuple(next(iter(courses.values()))), panels=tuple(courses))
    step = panel_width(axis)

    def joined(parts: Mapping[str, Course]) -> Course:
        return {
            value + n * step: parts.get(heading, {}).get(value)
            for n, heading in enumerate(courses)
            for value in axis.values
        }

    course = joined(courses)
    if saved:
        options["saved"] = joined(saved)
    spec = chart(course, *args, axis=axis, **options)
    middle = (axis.values[0] + axis.values[-1]) / 2
    texts = fitted(axis.panels, spec["width"] / len(courses) - 4)
    rows = [{"x": middle + n * step, "text": texts[n], "whole": h} for n, h in enumerate(courses)]
    mark = {"type": "text", "y": -10, "fontWeight": 600}
    words = {"text": {"field": "text"}, "tooltip": {"field": "whole"}}
    spec["layer"].append(layer(rows, mark, x=x_axis(axis, course), **words))
    spec["title"]["offset"] += 6
    spec["padding"]["top"] += 16
    return spec


def tries_trade(trade: Trade, note: str, *, saved: Trade | None = None, width: int = HALF) -> Spec:
    before: list[Mapping[int, float]] = [saved.shift, saved.miss] if saved else []
    top = 1.2 * max(
        0.05, *(v for each in (trade.shift, trade.miss, *before) for v in each.values())
    )
    ticks = {"title": "Tries", "grid": False, "values": [2**n for n in range(10)], "format": "d"}
    x = number("x", scale={"type": "log", "nice": False, "padding": 12}, axis=ticks)
    y = percent_axis("y", top)
    own = [{"x": trade.own, "text": f"now {trade.own}"}]
    old = [{"n": n, "x": [*line], "y": [*line.values()]} for n, line in enumerate(before)]
    layers = [
        layer(own, {"type": "rule", "style": "muted", "y": 14, "y2": 170}, x=x),
        layer(own, {"type": "text", "y": 5, "fontWeight": 600}, x=x, text={"field": "text"}),
        layer(old, {"type": "line", "style": "saved"}, x=x, y=y, detail=number("n")),
    ]
    last = max(trade.miss)
    apart = 7 if trade.shift[last] >= trade.miss[last] else -7
    for label, style, line, lift in (
        ("Shift from weights", "second", trade.shift, -apart),
        ("Supply unspent", "first", trade.miss, apart),
    ):
        rows = [{"x": n, "y": round(v, 4), "shown": percent(v)} for n, v in line.items()]
        tips = [{"field": "x", "title": "Tries"}, {"field": "shown", "title": label}]
        text = {
            "type": "text",
            "style": style,
            "text": label,
            "align": "left",
            "dx": 12,
            "dy": lift,
        }
        layers += [
            layer(rows, {"type": "line", "style": style}, x=x, y=y),
            layer(rows, {"type": "circle", "style": style, "opacity": 1}, x=x, y=y, tooltip=tips),
            layer(rows[-1:], text, x=x, y=y),
        ]
    return frame("Tries against the weights", note, layers, width, 170, 52, 120)


def timeline(
    spans: Mapping[str, set[int]], palette: Palette, kind: Kind, steps: Sequence[int]
) -> Spec:
    ordered = sorted(spans, key=lambda name: palette[kind, name].order)
    swatches = [palette[kind, name] for name in ordered]
    rows, texts = [], []
    for n, (name, swatch) in enumerate(zip(ordered, swatches, strict=True)):
        rows += [
            {**run, "y": n + 0.5, "colour": swatch.colour}
            for run in runs(PROGRESS, steps, spans[name])
        ]
        texts.append({"y": n + 0.5, "text": ranges(spans[name]) or "never"})
    count = max(len(ordered), 1)
    x, y = x_axis(PROGRESS, steps), row_axis("y", count)
    x["axis"]["grid"] = True
    longest = max((text_width(swatch.label) for swatch in swatches), default=0)
    names = min(max(ceil(longest) + SWATCH, LABELS), 2 * LABELS)
    beside = {"type": "text", "style": "muted", "align": "left", "x": WIDE - names - 108}
    layers = [
        layer(
            rows, {"type": "rule", "strokeWidth": 10}, x=x, x2={"field": "x2"}, y=y, color=COLOUR
        ),
        layer(texts, beside, y=y, text={"field": "text"}),
        *key(swatches, 18 - names, ROW - 4, names),
    ]
    note = "The progress at which some mission can field each"
    return frame(kind.title(), note, layers, WIDE, (ROW - 4) * count, names, 120)


def _plain_swatches(labels: Mapping[str, str], seen: Sequence[Iterable[str]]) -> dict[str, Swatch]:
    """One colour for all, since a group or a mission has none of its own."""
    names = {name for each in seen for name in each}
    ordered = [*(name for name in labels if name in names), *sorted(names - labels.keys())]
    return {name: Swatch(labels.get(name, name), NEUTRAL, "", (0, 0)) for name in ordered}


def _filled_line(axis: Axis, line: Values, x: Spec, y: Spec) -> list[Spec]:
    rows = [path(axis, y=line)]
    return [
        layer(
            rows, {"type": "area", "style": "first", "opacity": 0.15}, x=x, y={**y, "stack": None}
        ),
        layer(rows, {"type": "line", "style": "first", "strokeWidth": 1.5}, x=x, y=y),
    ]


def _swatches(
    palette: Palette, kind: Kind, parts: Parts, *courses: Course | None
) -> dict[str, Swatch]:
    every = [parts(odds) for odds in odds_in(*courses)]
    names = {name for each in every for name, value in each.items() if value}
    return {n: palette[kind, n] for n in sorted(names, key=lambda n: palette[kind, n].order)}
