"""The rules' measures at one request of a trial campaign, and their slopes, from one sample.

A slope is the covariance of a force's score with how much more often it drew something than its
weights would have it. That is exact for an army's or mission's weight, and near for an entry's.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...analysis.check.examples import forces_in
from ...analysis.odds.battle_cache import BattleCache
from ...analysis.odds.battle_sampler import CopyForces
from ...analysis.odds.battles import BattleSample, BattleTable
from ...analysis.odds.tally import Feature
from ...authoring.load.model import Rule
from ...engines.packed import Floats, Ints
from ...engines.sampler import seeds_from
from ...runtime.candidates import ArmyCandidate
from ...runtime.context import Context
from ...runtime.entries import Part
from ...runtime.layout import ResolvedBattle
from ...runtime.request import Request
from .settings import Setting, army_setting, draws_in, entry_setting
from .variables import Variable

FIRST_SEED = 1 << 31  # far from the seeds on which `check` judges the result
Batches = list[tuple[Ints, CopyForces]]
BySetting = Mapping[Setting, Sequence[tuple[int, Variable]]]  # the variables, with their columns
ColumnsOf = Callable[[Mapping[str, int], list[Setting]], Floats]  # under these values of inputs


class Estimate(NamedTuple):
    value: float
    variance: float  # of one force's score
    rolls: int


class Slopes(NamedTuple):
    """Of a measure, by the shift of each variable."""

    seen: Floats
    noise: Floats  # the variance of `seen`
    guess: Floats  # on the goal's scale, from what brings the rule's subject


class Surprise(NamedTuple):
    """For some settings: in each force or draw that reads them, the draws less those expected."""

    rows: Ints
    amounts: Floats  # [force; setting]
    columns: Floats  # [setting; variable]: how much of the variable's shift applies
    brings: list[tuple[str, tuple[Part, ...]]]  # by setting: its key, and what it can bring
    army: str  # empty for a draw among missions


class PointSample:
    """The rolls of one request. A plain mission is rolled as a battle of one force."""

    def __init__(
        self, shared: BattleCache, request: Request, group: str | None, rolls: int
    ) -> None:
        self.campaign, self.rolls = shared.index, rolls
        self.battle = ResolvedBattle(shared.index, request)
        sample = BattleSample(self.battle, group, shared)
        self.table: BattleTable = sample.table(
            seeds_from(FIRST_SEED, min(rolls, sample.at_a_time))
        )[0]
        self._forces = forces_in(sample, self.table)
        self._surprises: list[Surprise] | None = None

    def scores(self, rule: Rule) -> Floats:
        if rule.share_pct:
            feature: Feature = rule.subject
            supply = self.table.supply.get(feature, 0 * self.table.spent)
            return np.asarray(supply / max(self.table.budget.sum(), 1) * len(supply))
        held = self._forces.measured(*rule.subject)
        return np.asarray(held >= rule.at_least if rule.chance_pct else held, float)

    def measure(self, rule: Rule) -> Estimate | None:
        """None if nothing is fielded."""
        scores = self.scores(rule)
        return Estimate(scores.mean(), scores.var(), len(scores)) if len(scores) else None

    def slopes(self, rule: Rule, variables: BySetting, width: int) -> Slopes:
        if self._surprises is None:
            columns_of = partial(_columns, variables, width)
            self._surprises = [*self._of_forces(columns_of), *self._of_missions(columns_of)]
        scores, total = self.scores(rule), np.zeros((3, width))
        scores = (scores - scores.mean()) / len(scores)
        for rows, amounts, columns, brings, army in self._surprises:
            total[0] += scores[rows] @ amounts @ columns
            total[1] += scores[rows] ** 2 @ amounts**2 @ columns**2
            guesses = np.array([_guess(rule, army, *each) for each in brings])
            total[2] = np.maximum(total[2], guesses @ columns)
        return Slopes(*total)

    def _of_missions(self, columns_of: ColumnsOf) -> Iterator[Surprise]:
        found = draws_in(self.campaign, self.battle.layout, self.battle.request)
        draws = {id(draw.choice): draw for draw in found}
        for rows, drawn in self.table.draws:
            if draw := draws.get(id(drawn.among)):
                options = draw.choice.options
                weights = np.array([option.weight for option in options])
                made = np.array([option.layout.mission == drawn.name for option in options])
                amounts = np.tile(made - weights / weights.sum(), (len(rows), 1))
                columns = columns_of(Context(self.campaign, draw.request).values, draw.weights)
                yield Surprise(rows, amounts, columns, [("army", ())] * len(options), "")

    def _of_forces(self, columns_of: ColumnsOf) -> Iterator[Surprise]:
        by_request: dict[Request, Batches] = defaultdict(list)
        for rows, forces in self.table.forces:
            by_request[forces.request].append((rows, forces))
        for request, batches in by_request.items():
            values = Context(self.campaign, request).values
            armies = {n: a for _, each in batches for n, a in each.resolved.armies.items()}
            for name, army in armies.items():
                rows = np.concatenate([rows for rows, _ in batches])
                own = [part for entry in army.pool.entries for part in entry.brings]
                setting = army_setting(self.campaign, request, name)
                drawn = _army_draws(batches, name)
                yield Surprise(
                    rows, drawn, columns_of(values, [setting]), [("army", tuple(own))], name
                )
                if mine := [each for each in batches if each[1].candidate.id == name]:
                    brings = {e.id: e.brings for _, b in mine for e in _army(b).pool.entries}
                    keys = [(key, entry) for key in ("weight", "after_pick") for entry in brings]
                    yield Surprise(
                        np.concatenate([rows for rows, _ in mine]),
                        _entry_draws(mine, list(brings)),
                        columns_of(
                            values, [entry_setting(name, entry, key) for key, entry in keys]
                        ),
                        [(key, brings[entry]) for key, entry in keys],
                        name,
                    )


def _columns(
    variables: BySetting, width: int, values: Mapping[str, int], settings: list[Setting]
) -> Floats:
    found = np.zeros((len(settings), width))
    for row, setting in enumerate(settings):
        for column, variable in variables.get(setting, ()):
            found[row, column] = variable.part(values)
    return found


def _army(forces: CopyForces) -> ArmyCandidate:
    assert isinstance(forces.candidate, ArmyCandidate)
    return forces.candidate


def _army_draws(batches: Batches, name: str) -> Floats:
    amounts = []
    for _, forces in batches:
        army = forces.resolved.armies.get(name)
        chance = army.weight / sum(forces.resolved.weights) if army else 0
        amounts.append((forces.candidate.id == name) - chance)
    return np.repeat(amounts, [len(rows) for rows, _ in batches])[:, None]


def _entry_draws(batches: Batches, entries: list[str]) -> Floats:
    """A column for each weight, then for each `after_pick`. Picks are taken as evenly spread."""
    size, done = sum(len(rows) for rows, _ in batches), 0
    made, offered = np.zeros((2, 2, size, len(entries)))
    for rows, forces in batches:
        pool, counts = _army(forces).pool, forces.counts
        own, picks = (
            [entries.index(entry.id) for entry in pool.entries],
            np.arange(counts.max() + 1),
        )
        after, caps, mins = np.array(
            [pool.problem.after_picks, pool.problem.caps, pool.problem.mins]
        )[..., None]
        drawn = (picks >= mins) & (picks < caps)  # [entry; the picks that it already has]
        weights = np.minimum(after, 2) ** np.minimum(picks, 30) * drawn
        cells, part = (np.arange(len(own)), counts), slice(done, done := done + len(rows))
        draws = (counts - mins.T).sum(axis=1, keepdims=True) / (counts - mins.T + 1)
        for key, times in enumerate((1, picks)):
            made[key, part][:, own] = (np.cumsum(drawn * times, axis=1) - drawn * times)[cells]
            offered[key, part][:, own] = np.cumsum(weights * times, axis=1)[cells] * draws
    rate = made[0].sum(axis=0) / np.maximum(offered[0].sum(axis=0), 1e-9)
    return np.hstack(list(made - rate * offered))


def _guess(rule: Rule, army: str, key: str, parts: tuple[Part, ...]) -> float:
    """Where a sample shows nothing, what brings the subject is still the thing to change."""
    if not brings_subject(rule, army, key, parts):
        return 0
    copies = rule.at_least if rule.chance_pct and not rule.stat else 1
    return {"army": 1, "weight": copies, "after_pick": copies - 1}[key]


def brings_subject(rule: Rule, army: str, key: str, parts: Sequence[Part]) -> bool:
    if rule.army:
        return key == "army" and army == rule.army
    return any(part.unit == rule.unit or rule.tag in part.tags for part in parts)
