"""The parts that the charts are made of.

Users' names stand only in data values and titles. Series are grouped by number, so that no name
reaches a Vega expression, field or key.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any

from .labels import fitted
from .palette import Swatch
from .series import Axis

Spec = dict[str, Any]
Values = Mapping[int, float | None]  # by place along the x axis, in order

HOVER = "hover"  # the name of the unseen layer that carries tooltips
LABELS = 200  # pixels beside a plot for names
SWATCH = 34  # those of them that a colour and the gaps take
ROW = 22
COLOUR = {"field": "colour", "type": "nominal", "scale": None}


def number(field: str, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", **more}


def layer(rows: Sequence[Spec], mark: Spec, **encoding: Any) -> Spec:
    """A row whose values are lists stands for a row per item, which keeps a spec small."""
    lists = [key for row in rows[:1] for key, value in row.items() if isinstance(value, list)]
    return {
        "data": {"values": list(rows)},
        "transform": [{"flatten": lists}] if lists else [],
        "mark": {"aria": False, **mark},
        "encoding": encoding,
    }


def frame(
    title: str, note: str, layers: list[Spec], width: int, height: int, left: int, right: int
) -> Spec:
    """`width` is the whole chart's, `height` the plot's. The size is known before drawing."""
    return {
        "title": {
            "text": title,
            "subtitle": note,
            "subtitlePadding": 5,
            "anchor": "start",
            "frame": "group",
            "dx": 12 - left,
            "offset": 14,
            "limit": width - 104,
        },
        "description": f"{title}. {note}",
        "width": width - left - right,
        "height": height,
        "autosize": "none",
        "padding": {"left": left, "right": right, "top": 64, "bottom": 44},
        "layer": [each for each in layers if each["data"]["values"]],
    }


def size(spec: Spec) -> tuple[int, int]:
    pad = spec["padding"]
    return spec["width"] + pad["left"] + pad["right"], spec["height"] + pad["top"] + pad["bottom"]


def add_note(spec: Spec, note: str) -> None:
    """One more line under the title."""
    title = spec["title"]
    lines = title["subtitle"]
    title["subtitle"] = [*([lines] if isinstance(lines, str) else lines), note]
    spec["description"] += f". {note}"
    spec["padding"]["top"] += 15


def panel_width(axis: Axis) -> int:
    """From one panel's start to the next one's. A value's place is that much further in each."""
    span = axis.values[-1] - axis.values[0] + 1
    return span + max(1, span * len(axis.panels) // 30)


def panels_of(axis: Axis, places: Iterable[int]) -> list[list[int]]:
    if not axis.panels:
        return [list(places)]
    first, width = axis.values[0], panel_width(axis)
    return [list(each) for _, each in groupby(places, lambda p: (p - first) // width)]


def cells(axis: Axis, places: Iterable[int]) -> dict[int, tuple[float, float]]:
    """What each place covers: halfway to its neighbours, and half a unit past a panel's ends."""
    found: dict[int, tuple[float, float]] = {}
    for panel in panels_of(axis, places):
        edges = [panel[0] - 0.5, *((a + b) / 2 for a, b in pairwise(panel)), panel[-1] + 0.5]
        found.update(zip(panel, pairwise(edges), strict=True))
    return found


def x_axis(axis: Axis, places: Collection[int]) -> Spec:
    panels = panels_of(axis, places)
    first, last = panels[0][0], panels[0][-1]
    labels: Spec = {"title": axis.title, "format": "d", "grid": False}
    if axis.name == "progress" and not axis.panels:
        step = 10 if last - first >= 40 else 5 if last - first >= 12 else 1
    else:
        digits = len(f"{max(-first, last):,}")
        most = max(2, min(10, 60 // (digits + 2) // len(panels) + 1))
        steps = (n * 10**power for power in range(11) for n in (1, 2, 5))
        step = next(each for each in steps if each * most >= last - first)
        labels |= {"format": ",d", "labelOverlap": "greedy", "labelSeparation": 4}
    ticks = range(first + -first % step, last + 1, step)
    labels["values"] = [tick + panel[0] - first for panel in panels for tick in ticks]
    if axis.panels:
        place = f"(datum.value - ({first})) % {panel_width(axis)} + ({first})"
        labels |= {"labelExpr": f"format({place}, ',d')", "domain": False}
        if first == last:
            labels |= {"title": None, "values": []}
    domain = [first - 0.5, panels[-1][-1] + 0.5]
    return number("x", scale={"domain": domain, "nice": False, "zero": False}, axis=labels)


def percent_axis(field: str, top: float) -> Spec:
    axis = {"title": None, "format": ".1~%", "labelFlush": True}
    return number(field, scale={"domain": [0, top]}, axis=axis)


def row_axis(field: str, rows: int) -> Spec:
    return number(field, scale={"domain": [rows, 0], "nice": False}, axis=None)


def path(axis: Axis, **columns: Values) -> Spec:
    """Lists of `x` and each column. Runs reach their cells' edges, so a lone point shows."""
    first = next(iter(columns.values()))
    edges = cells(axis, first)
    steps: list[tuple[float, int | None]] = []
    for panel in panels_of(axis, first):
        if steps:
            steps.append((panel[0] - 0.75, None))  # a break in the line
        for drawn, each in groupby(panel, lambda p: first[p] is not None):
            run = [(float(p), p) for p in each]
            start, end = run[0][1], run[-1][1]
            steps += [(edges[start][0], start), *run, (edges[end][1], end)] if drawn else run
    lists = {
        name: [None if p is None else _short(values[p]) for _, p in steps]
        for name, values in columns.items()
    }
    return {"x": [x for x, _ in steps], **lists}


def _short(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def saved_lines(axis: Axis, lines: Sequence[Values], x: Spec, y: Spec) -> Spec:
    rows = [{"n": n, **path(axis, y=line)} for n, line in enumerate(lines)]
    return layer(rows, {"type": "line", "style": "saved"}, x=x, y=y, detail=number("n"))


def hover(
    axis: Axis, places: Collection[int], rows: Sequence[Spec], x: Spec, y: Spec, title: str
) -> Spec:
    """Rows hold a `label`, and lists of places `p`, `y`, `y2` and the value `shown`."""
    at = {"field": "p", "title": "Progress" if axis.name == "progress" else "At"}
    tips = [{"field": "label", "title": "Name"}, at, {"field": "shown", "title": title}]
    mark = {"type": "rect", "opacity": 0}
    spec = layer(rows, mark, x=x, x2={"field": "x2"}, y=y, y2={"field": "y2"}, tooltip=tips)
    if axis.name == "progress" and not axis.panels and len(places) > max(places) - min(places):
        spec["transform"] += [
            {"calculate": "datum.p - 0.5", "as": "x"},
            {"calculate": "datum.p + 0.5", "as": "x2"},
        ]
    else:
        at.update(field="at", title="At")
        edges, table = cells(axis, places), []
        for n, panel in enumerate(panels_of(axis, places)):
            for p in panel:
                words = [*axis.panels[n : n + 1], f"{axis.name} {p - n * panel_width(axis):,}"]
                table.append({"p": p, "x": edges[p][0], "x2": edges[p][1], "at": ", ".join(words)})
        source = {"data": {"values": table}, "key": "p", "fields": ["x", "x2", "at"]}
        spec["transform"].append({"lookup": "p", "from": source})
    return {**spec, "name": HOVER}


def runs(axis: Axis, places: Collection[int], chosen: Collection[int]) -> list[Spec]:
    """The ends, `x` and `x2`, of each unbroken run of the chosen places."""
    edges = cells(axis, places)
    found = [
        list(run)
        for panel in panels_of(axis, places)
        for held, run in groupby(panel, chosen.__contains__)
        if held
    ]
    return [{"x": edges[run[0]][0], "x2": edges[run[-1]][1]} for run in found]


def gaps(axis: Axis, places: Collection[int], missing: Collection[int], x: Spec) -> list[Spec]:
    """Grey where nothing can be fielded."""
    grey, least = runs(axis, places, missing), (max(places) - min(places) + 1) / 4
    least /= 2 if axis.panels else 1
    wide = [{"x": (r["x"] + r["x2"]) / 2} for r in grey if r["x2"] - r["x"] > least]
    return [
        layer(grey, {"type": "rect", "style": "track"}, x=x, x2={"field": "x2"}),
        layer(wide, {"type": "text", "style": "muted", "text": "No force"}, x=x),
    ]


def key(swatches: Sequence[Swatch], left: float, pitch: float, room: int = LABELS) -> list[Spec]:
    """A column of colours and names, placed in pixels from the plot's top left."""
    texts = fitted([swatch.label for swatch in swatches], room - SWATCH)
    rows = [
        {"at": round((n + 0.5) * pitch, 1), "label": s.label, "text": text, "colour": s.colour}
        for n, (s, text) in enumerate(zip(swatches, texts, strict=True))
    ]
    at = {"expr": "datum.at"}
    text = {"type": "text", "align": "left", "x": left + 12, "y": at}
    square = {"type": "square", "size": 120, "opacity": 1, "x": left, "y": at}
    return [
        layer(rows, square, color=COLOUR),
        layer(rows, text, text={"field": "text"}, tooltip={"field": "label"}),
    ]
