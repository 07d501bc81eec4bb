"""Weight curves with as few points as give the lists' mix.

The search runs on a quick model: a unit's share of the drawn supply goes as its weight, times its
cost, times a gain. Gains stand for caps, decay and the budget's edge; real rolls correct them.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...engines.packed import Floats
from ..numbers import typed
from .list_stats import BANDS, ListStats, bands, fractions

Curve = dict[int, float]  # progress: weight. A 0 is the edge of a window, and never moves.
MOST_POINTS = 5
CLOSE_ENOUGH = 0.04  # of the supply, moved in the mean band
WORTH_A_POINT = 0.003
UNITS_TRIED = 3
TOP_WEIGHT = 100
EASED_OVER = 3  # steps of progress


class Fit(NamedTuple):
    curves: list[Curve]
    shares: Floats  # by band and unit
    moved: float


class ShareModel:
    def __init__(self, stats: ListStats) -> None:
        self.stats = stats
        self.bands = bands(len(stats.progress), BANDS)
        steps = np.arange(len(stats.progress))
        self.average = fractions(np.array([np.isin(steps, band) for band in self.bands], float))
        self.gain = stats.open * stats.cost
        self.place(np.tile(stats.least, (len(steps), 1)))

    def place(self, least: Floats) -> None:
        """Take these minimums, by step and unit."""
        self.least = least
        wanted = np.array([counts.mean(axis=0) for counts in self.stats.scaled])
        self.target = self._drawn_shares(wanted)
        self.goal = self.average @ self.target

    def start(self) -> Fit:
        return self.fit([self._window(unit) for unit in range(len(self.stats.units))], 30)

    def fit(self, curves: list[Curve], rounds: int = 12) -> Fit:
        """The same points with better weights, by iterative proportional fitting."""
        owner = np.array([unit for unit, curve in enumerate(curves) for _ in curve])
        owned = owner == np.arange(len(curves))[:, None]
        reach = np.array(
            [
                np.interp(self.stats.progress, list(curve), point)
                for curve in curves
                for point in np.eye(len(curve))
            ]
        )
        values = np.array([value for curve in curves for value in curve.values()])
        for _ in range(rounds):
            weights = ((owned * values) @ reach).T + 1e-12
            want, have = (
                (reach * (shares / weights).T[owner]).sum(axis=1) + 1e-9
                for shares in (self.target, fractions(weights * self.gain))
            )
            values = values * np.clip(want / have, 0.25, 4)
            values = np.where(values > 0, np.maximum(values / values.max(), 0.002), 0)
        shares = self.average @ fractions(((owned * values) @ reach).T * self.gain)
        fitted = iter(values.tolist())
        curves = [{progress: next(fitted) for progress in curve} for curve in curves]
        return Fit(curves, shares, float(abs(shares - self.goal).sum(axis=1).mean() / 2))

    def corrected(self, fit: Fit, rolled: Floats) -> Fit:
        """Learn from the mean counts that these curves really gave, and fit again."""
        real = self.average @ self._drawn_shares(rolled)
        ratios = np.clip((real + 0.005) / (fit.shares + 0.005), 0.5, 2)
        for band, ratio in zip(self.bands, ratios, strict=True):
            self.gain[band] *= ratio
        return self.fit(fit.curves, 30)

    def shaped(self, fit: Fit) -> Fit:
        """Add points where they help most, then take out those that no longer earn their place."""
        while fit.moved > CLOSE_ENOUGH:
            worst = np.argsort(-abs(fit.shares - self.goal).sum(axis=0), kind="stable")
            roomy = [unit for unit in worst if len(fit.curves[unit]) < MOST_POINTS]
            tried = [
                self._with(fit, unit, curve)
                for unit in roomy[:UNITS_TRIED]
                for curve in self._finer(fit.curves[unit])
            ]
            best = min(tried, key=lambda each: each.moved, default=fit)
            if fit.moved - best.moved < WORTH_A_POINT:
                break
            fit = self.fit(best.curves)
        for unit in range(len(fit.curves)):
            for progress in list(fit.curves[unit]):
                rest = {p: weight for p, weight in fit.curves[unit].items() if p != progress}
                if fit.curves[unit][progress] and any(rest.values()):
                    plainer = self._with(fit, unit, rest)
                    if plainer.moved < max(fit.moved + WORTH_A_POINT, CLOSE_ENOUGH):
                        fit = plainer
        return fit

    def _with(self, fit: Fit, unit: int, curve: Curve) -> Fit:
        return self.fit([*fit.curves[:unit], curve, *fit.curves[unit + 1 :]])

    def _finer(self, curve: Curve) -> list[Curve]:
        """The curve with one more point, in each place that it could go."""
        points, weights = list(curve), list(curve.values())
        first = points[0] + 1 if weights[0] == 0 else int(self.stats.progress[0])
        last = points[-1] - 1 if weights[-1] == 0 else int(self.stats.progress[-1])
        grid = 10 if last - first > 20 else 5
        places = {first, last, *(p for p in range(0, 101, grid) if first < p < last)}
        if len(curve) == 1:  # a constant's point stands anywhere
            ends = [(first, p) for p in places if p > first]
            ends += [(p, last) for p in places if first < p < last]
            return [dict.fromkeys(pair, weights[0]) for pair in sorted(ends)]
        return [
            dict(sorted({**curve, p: float(np.interp(p, points, weights))}.items()))
            for p in sorted(places - curve.keys())
        ]

    def _window(self, unit: int) -> Curve:
        """Level, but 0 before the unit's first list and after its last, if nothing else bars it."""
        stats = self.stats
        held = stats.progress[stats.mean[:, unit] > 0]
        allowed = stats.progress[stats.open[:, unit]]
        first, last = int(held[0]), int(held[-1])
        before, after = first - 1, last + 1
        # An edge that a list's own window sets stays sharp, and where the designer put it.
        opens = any(window["first"] == first for window in stats.windows)
        closes = any(window["last"] == last for window in stats.windows)
        if last - first >= 20:  # round inward, unless the mission leans on the unit there
            spare = stats.share[:, unit] < 1 / (stats.mean > 0).sum(axis=1)
            if spare[(stats.progress >= first) & (stats.progress <= before + -before % 5)].all():
                before += -before % 5
            if spare[(stats.progress <= last) & (stats.progress >= after - after % 5)].all():
                after -= after % 5
        ramp = min(10, (after - before) // 2)
        curve: Curve = {}
        if (allowed < first).any():
            zero, full = (first - 1, first) if opens else (before, _toward(before, before + ramp))
            curve |= {zero: 0, full: 1}
        if (allowed > last).any():
            zero, full = (last + 1, last) if closes else (after, _toward(after, after - ramp))
            curve |= {zero: 0, full: 1}
        return dict(sorted(curve.items())) or {first: 1}

    def _drawn_shares(self, counts: Floats) -> Floats:
        """Of the supply that the weights decide: minimums are placed, not drawn."""
        return fractions(np.maximum(counts - self.least, 0) * self.stats.cost)


def _toward(edge: int, progress: int) -> int:
    """The multiple of 5 next to `progress` on the side of `edge`, if there is room for one."""
    if abs(progress - edge) < 10:
        return progress
    return progress - progress % 5 if progress > edge else progress + -progress % 5


def eased(curve: Curve, slower: float) -> Curve | None:
    """With a slower rise from its first 0, if it starts at 0."""
    points, weights = list(curve), list(curve.values())
    end = points[0] + EASED_OVER
    later = {progress: weight for progress, weight in curve.items() if progress > end}
    if weights[0] or end >= 100:
        return None
    reached = float(np.interp(end, points, weights))
    if points[1] <= end:  # the points passed over leave their height behind
        later = dict(sorted({min(end + EASED_OVER, 100): reached, **later}.items()))
    result = {points[0]: 0, end: reached / slower, **later}
    while len(result) > MOST_POINTS:
        del result[min((p for p in later if result.get(p)), key=partial(_bend, result))]
    return result if reached else None


def _bend(curve: Curve, progress: int) -> float:
    """The area between the curve and the curve without this point."""
    rest = {p: weight for p, weight in curve.items() if p != progress}
    steps = np.arange(101)
    with_it, without = (np.interp(steps, list(c), list(c.values())) for c in (curve, rest))
    return float(abs(with_it - without).sum())


def written(curve: Curve) -> int | list[list[int]]:
    """Whole numbers of two digits at most, and no point that changes nothing."""
    weights = [w and max(typed(w * TOP_WEIGHT, whole=True), 1) for w in curve.values()]
    beside = [weights[0], *weights, weights[-1]]
    points = [
        [progress, int(weight)]
        for number, (progress, weight) in enumerate(zip(curve, weights, strict=True))
        if not beside[number] == weight == beside[number + 2]
    ]
    return points or int(weights[0])
