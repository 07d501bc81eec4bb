"""How far each measure differs between two sets of odds, and the standard error of that."""

from collections.abc import Iterable, Iterator
from math import hypot, log, sqrt
from typing import NamedTuple

from .odds.results import ABSENT, ZERO, Odds, Total, rolls_behind

Key = tuple[str, str]  # a measure, and its unit, army or list if it has one


class Gap(NamedTuple):
    """One measure at one progress. `step` and its standard `error` are in the floor's unit."""

    before: float
    after: float
    step: float
    error: float
    size: float


def gaps_between(old: Odds, new: Odds, rolls: int, mix: str | None) -> Iterator[tuple[Key, Gap]]:
    """`mix` is the measure of who is picked; there is none between lists and armies."""
    sides = [(odds, _rolls_of(odds, rolls)) for odds in (old, new)]

    def gap(figures: Iterable[tuple[float, float]], scale: float = 1) -> Gap:
        (a, a_error), (b, b_error) = figures
        return Gap(a, b, b - a, hypot(a_error, b_error), min(abs(b - a) / scale, 1))

    heads = max(old.size.mean, new.size.mean) or 1
    for unit in old.units.keys() | new.units.keys():
        figures = [_unit_figures(odds, unit, n) for odds, n in sides]
        for kind, scale in (("chance", 1), ("mean", heads), ("share", 1)):
            yield (kind, unit), gap((side[kind] for side in figures), scale)
    for name in old.stats.keys() | new.stats.keys():
        yield ("stat", name), _stat_gap([(odds.stats.get(name, ZERO), n) for odds, n in sides])
    for kind, field in ((mix or "", "armies"), ("mission", "missions")):
        for name in {*getattr(old, field), *getattr(new, field)} if kind else ():
            chances = ((odds, getattr(odds, field).get(name, 0.0), n) for odds, n in sides)
            errors = ((p, sqrt(p * (1 - p) / n) if o.failures else 0) for o, p, n in chances)
            yield (kind, name), gap(errors)
    for name in old.groups.keys() | new.groups.keys():
        means = [(odds.groups.get(name, 0.0), n) for odds, n in sides]
        errors = ((mean, sqrt(mean / n) * (mean % 1 > 0)) for mean, n in means)  # at the most
        yield ("group", name), gap(errors, max(mean for mean, _ in means))
    budgets = [(o.budget, _budget_error(o, n)) for o, n in sides]
    yield ("budget", ""), gap(budgets, max(old.budget, new.budget, 1))
    yield ("miss", ""), gap(_miss(odds, n) for odds, n in sides)
    if old.lineups and new.lineups:
        logs = gap((_log_variety(odds, n) for odds, n in sides), 10)
        yield ("variety", ""), logs._replace(before=old.variety, after=new.variety)


def _stat_gap(sides: list[tuple[Total, float]]) -> Gap:
    """Stats come in any unit, so the step is a fraction of the total's mean size."""
    size = max(sum(abs(n) * p for n, p in total.chances.items()) for total, _ in sides) or 1
    a, b = (total.mean for total, _ in sides)
    errors = (_standard_error(total.chances.items(), total.mean, n) for total, n in sides)
    return Gap(a, b, (b - a) / size, hypot(*errors) / size, min(abs(b - a) / size, 1))


def _rolls_of(odds: Odds, asked: int) -> float:
    """A battle of many copies gets fewer than were asked for."""
    return rolls_behind(odds.error) if odds.failures or not odds.error else asked


def _unit_figures(odds: Odds, unit: str, rolls: float) -> dict[str, tuple[float, float]]:
    """Each measure of a unit, with its standard error."""
    spread = odds.units.get(unit, ABSENT)
    chance, mean = spread.chance, spread.mean
    error = _standard_error(enumerate(spread.counts), mean, rolls)
    return {
        "chance": (chance, _standard_error([(0, 1 - chance), (1, chance)], chance, rolls)),
        "mean": (mean, error),
        "share": (spread.share, error * spread.share / mean if mean else 0),
    }


def _budget_error(odds: Odds, rolls: float) -> float:
    """Where chance adds to a battle's budget, that varies as the supply spent does."""
    spent = odds.spent
    return _standard_error(spent.chances.items(), spent.mean, rolls) if odds.failures else 0


def _miss(odds: Odds, rolls: float) -> tuple[float, float]:
    budget, spent = odds.budget, odds.spent
    misses = [(abs(total - budget) / max(budget, 1), p) for total, p in spent.chances.items()]
    return spent.miss, _standard_error(misses, spent.miss, rolls)


def _log_variety(odds: Odds, rolls: float) -> tuple[float, float]:
    """The error is that of a count of matching pairs, bounded by way of the likeliest lineup."""
    skew = max(odds.lineups[0].chance / odds.repeat - 1, 0)
    return log(odds.variety), sqrt(4 * skew / rolls + 2 * odds.variety / rolls**2)


def _standard_error(chances: Iterable[tuple[float, float]], mean: float, rolls: float) -> float:
    return sqrt(sum(chance * (value - mean) ** 2 for value, chance in chances) / rolls)
