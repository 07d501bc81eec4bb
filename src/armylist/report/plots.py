"""The plots that several charts share: filled rows and stacked bands, with one for each part."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence

from ..analysis.odds.results import Odds, Spread
from ..analysis.wording import percent
from .labels import line_text
from .layers import (
    COLOUR,
    LABELS,
    ROW,
    Spec,
    Values,
    frame,
    gaps,
    hover,
    key,
    layer,
    number,
    panels_of,
    path,
    percent_axis,
    row_axis,
    runs,
    saved_lines,
    x_axis,
)
from .palette import Swatch
from .series import Axis, Course

Parts = Callable[[Odds], Mapping[str, float]]


def odds_in(*courses: Course | None) -> list[Odds]:
    return [odds for course in courses if course for odds in course.values() if odds]


def chance_rows(
    words: tuple[str, str],
    swatches: Mapping[str, Swatch],
    parts: Parts,
    axis: Axis,
    course: Course,
    saved: Course | None,
    width: int,
) -> Spec:
    def text(odds: Odds, name: str) -> str:
        chance = parts(odds).get(name, 0)
        least, most = (0, 1) if odds.error else (int(chance == 1), int(chance > 0))
        return odds.shown(Spread([1 - chance, chance], 0, least, most))

    return filled_rows((*words, "Chance"), swatches, parts, text, axis, course, saved, width)


def filled_rows(
    words: tuple[str, str, str],
    swatches: Mapping[str, Swatch],
    parts: Parts,
    text: Callable[[Odds, str], str],
    axis: Axis,
    course: Course,
    saved: Course | None,
    width: int,
) -> Spec:
    """A row for each swatch, filled by its part of 1. `words`: the title, note and value name."""

    def tops(of: Course, n: int, name: str) -> Values:
        return {
            p: None if value is None else n + 0.92 - 0.84 * value.get(name, 0)
            for p, value in (figures if of is course else earlier).items()
        }

    figures, earlier = (
        {p: parts(odds) if odds else None for p, odds in each.items()}
        for each in (course, saved or {})
    )
    count = max(len(swatches), 1)
    x, y, foot = x_axis(axis, course), row_axis("y", count), {"field": "y2"}
    panels = runs(axis, course, course) if axis.panels else [{}]
    across = {"x": x, "x2": {"field": "x2"}} if axis.panels else {}
    rows, tracks, tips, spans = [], [], [], []
    noise = max((odds.error for odds in odds_in(course)), default=0) + 0.005
    for n, (name, swatch) in enumerate(swatches.items()):
        seen = {p: each.get(name, 0) for p, each in figures.items() if each is not None}
        shown = {p: text(odds, name) for p, odds in course.items() if odds}
        track = {"y": n + 0.08, "y2": n + 0.92}
        tracks += [{**track, **ends} for ends in panels]
        rows.append(
            {**track, "n": n, "colour": swatch.colour, **path(axis, y=tops(course, n, name))}
        )
        tips.append({**track, "label": swatch.label, "p": [*shown], "shown": [*shown.values()]})
        spans.append({"y": n + 0.5, "text": line_text([*seen.values()], [*shown.values()], noise)})
    left, right = LABELS, 170 if width > 700 else 150
    beside = {"type": "text", "style": "muted", "align": "left", "x": width - left - right + 12}
    before = [tops(saved, n, name) for n, name in enumerate(swatches)] if saved else []
    layers = [
        layer(tracks, {"type": "rect", "style": "track"}, y=y, y2=foot, **across),
        layer(rows, {"type": "area"}, x=x, y=y, y2=foot, color=COLOUR, detail=number("n")),
        layer(
            rows,
            {"type": "line", "style": "muted", "strokeWidth": 0.6},
            x=x,
            y=y,
            detail=number("n"),
        ),
        *gaps_of(axis, course, x),
        saved_lines(axis, before, x, y),
        layer(spans, beside, y=y, text={"field": "text"}),
        *key([*swatches.values()], 18 - left, ROW + 4),
        hover(axis, course, tips, x, y, words[2]),
    ]
    return frame(*words[:2], layers, width, (ROW + 4) * count, left, right)


def values_of(course: Course, value: Callable[[Odds], float]) -> Values:
    return {p: value(odds) if odds else None for p, odds in course.items()}


def gaps_of(axis: Axis, course: Course, x: Spec) -> list[Spec]:
    return gaps(axis, course, {p for p, odds in course.items() if odds is None}, x)


def _levels(course: Course, parts: Parts, names: Iterable[str]) -> list[Values]:
    """The floor, then the top of each band."""
    values = {p: parts(odds) for p, odds in course.items() if odds}
    levels = [values_of(course, lambda _: 0.0)]
    for name in names:
        below = levels[-1].items()
        levels.append({p: None if y is None else y + values[p].get(name, 0) for p, y in below})
    return levels


def stacked_bands(
    words: tuple[str, str],
    swatches: Mapping[str, Swatch],
    parts: Parts,
    axis: Axis,
    course: Course,
    saved: Course | None,
    width: int,
    height: int,
    *,
    shares: bool = True,
) -> Spec:
    levels = _levels(course, parts, swatches)
    before = _levels(saved, parts, swatches) if saved else []
    top = max(1.0, *(y or 0 for level in levels[-1:] + before[-1:] for y in level.values()))
    x, y = x_axis(axis, course), percent_axis("y", top)
    if not shares:
        y["axis"]["format"] = ",~r" if top < 1e5 else "~s"
    plot = width - 52 - LABELS
    bands, tips, labels = [], [], []
    for n, swatch in enumerate(swatches.values()):
        low, high = levels[n], levels[n + 1]
        bands.append({"n": n, "colour": swatch.colour, **path(axis, y=high, y2=low)})
        edges = {p: (low[p] or 0, high[p] or 0) for p in course}
        seen = {p: edge for p, edge in edges.items() if edge[1] > edge[0]}
        tips.append(
            {
                "label": swatch.label,
                "p": [*seen],
                "y": [round(a, 3) for a, _ in seen.values()],
                "y2": [round(b, 3) for _, b in seen.values()],
                "shown": [percent(b - a) if shares else f"{b - a:,.0f}" for a, b in seen.values()],
            }
        )
        reach = int((3.2 * len(swatch.label) + 4) * (max(course) - min(course) + 1) / plot + 0.5)
        spots = [_tallest_box(edges, panel, reach) for panel in panels_of(axis, course)]
        if (spot := max(filter(None, spots), default=None)) and spot[0] * height / top >= 10:
            labels.append({"x": spot[1], "y": spot[2], "label": swatch.label, "colour": swatch.ink})
    area = {"type": "area", "style": "band"}
    layers = [
        *gaps_of(axis, course, x),
        layer(bands, area, x=x, y=y, y2={"field": "y2"}, color=COLOUR, detail=number("n")),
        saved_lines(axis, before[1:], x, y),
        layer(
            labels,
            {"type": "text", "fontSize": 11},
            x=x,
            y=y,
            text={"field": "label"},
            color=COLOUR,
        ),
        *key([*swatches.values()][::-1], plot + 22, min(20, height / max(len(swatches), 1))),
        hover(axis, course, tips, x, y, "Share" if shares else "Supply"),
    ]
    return frame(*words, layers, width, height, 52, LABELS)


def _tallest_box(
    edges: Mapping[int, tuple[float, float]], points: Sequence[int], reach: int
) -> tuple[float, int, float] | None:
    """Of those in a band that run `reach` to either side: its height and its centre."""
    boxes = []
    for p in (p for p in points if points[0] + reach <= p <= points[-1] - reach):
        start, end = bisect_right(points, p - reach) - 1, bisect_left(points, p + reach)
        near = [edges[q] for q in points[start : end + 1]]
        low, high = max(a for a, _ in near), min(b for _, b in near)
        boxes.append((high - low, p, (low + high) / 2))
    middle = (points[0] + points[-1]) / 2
    far = 1e4 * (points[-1] - points[0] + 1) / len(points)
    return max(boxes, key=lambda box: box[0] - abs(box[1] - middle) / far, default=None)
