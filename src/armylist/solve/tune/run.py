"""Change weights, shares and factors as little as possible, so that the rules hold."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from ...analysis.check.findings import Verdict
from ...analysis.diff import OutcomeChange
from ...analysis.grid import Pins
from ...authoring.edit.edits import Put, edited
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ...engines.packed import Floats
from ...engines.tick import Tick
from ..numbers import Weight
from .choosing import in_play, ranks
from .goal import Goal
from .judge import Judge
from .proofs import Proof, find_proofs
from .search import ROUNDS, WeightSearch
from .settings import HeldValues, value_of
from .side_effects import side_effects
from .smaller import only_missions
from .variables import Variables, values_of

STARTS = 6


class ValueChange(NamedTuple):
    path: KeyPath
    before: Weight
    after: Weight


class RuleOutcome(NamedTuple):
    """How one rule fared."""

    before: Verdict
    after: Verdict

    @property
    def met(self) -> bool:
        return self.after.status in ("held", "skipped")

    def to_json(self) -> dict[str, Any]:
        ends = {
            when: {"status": verdict.status, "low": verdict.low, "high": verdict.high}
            for when, verdict in self._asdict().items()
        }
        return {"text": self.after.text, "status": self.after.status, "met": self.met, **ends}


@dataclass(frozen=True)
class Tuning:
    """Unless every rule is `met`, this is the nearest that the search came.

    With `proofs` there is no search, so the nearest is the campaign as it was.
    """

    source: SourceCampaign
    changes: list[ValueChange]
    rules: list[RuleOutcome]
    side_effects: list[OutcomeChange] = field(default_factory=list)
    proofs: list[Proof] = field(default_factory=list)

    @property
    def met(self) -> bool:
        return all(rule.met for rule in self.rules)

    def to_json(self) -> dict[str, Any]:
        return {
            "met": self.met,
            "changes": [change._asdict() for change in self.changes],
            "rules": [rule.to_json() for rule in self.rules],
            "side_effects": [change.to_json() for change in self.side_effects],
            "proofs": [proof.to_json() for proof in self.proofs],
        }


def _is_past_deciding(goal: Goal) -> bool:
    """Every sample hits the one value that the rule allows, so no change can show more."""
    ends = {goal.end(-1), goal.end(1), *(reading.value for reading in goal.before.values())}
    return not goal.held and len(ends) == 1


def tune(
    source: SourceCampaign,
    hold: Iterable[str] = (),
    into: Path | None = None,
    tick: Tick | None = None,
    pins: Pins | None = None,
    *,
    anywhere: bool = False,
) -> Tuning:
    """See `HeldValues` for `hold`, and `Variables` for `anywhere`. Nothing is written."""
    judge, held = Judge(source, pins or {}), HeldValues(source, hold)
    before = judge.verdicts(source)
    untouched = Tuning(source, [], [RuleOutcome(verdict, verdict) for verdict in before])
    aimed_at = [goal for goal in judge.goals if not _is_past_deciding(goal)]
    goals, variables = in_play(source, aimed_at, Variables(source, held, anywhere))
    settings = {setting for variable in variables for setting in variable.moves}
    if proofs := find_proofs(source, judge.cache, judge.goals, settings):
        return replace(untouched, proofs=proofs)
    if not goals:
        return untouched

    def changes_of(shifts: Floats) -> list[ValueChange]:
        values = values_of(dict(zip(variables, shifts.tolist(), strict=True)))
        return [ValueChange(path, value_of(source, path), new) for path, new in values.items()]

    def apply(shifts: Floats, smaller: SourceCampaign | None = None) -> SourceCampaign:
        puts = [Put(each.path, each.after) for each in changes_of(shifts)]
        return edited(smaller, puts) if smaller else edited(source, puts, into)

    smaller = only_missions(source, (goal.mission for goal in judge.goals))
    search = WeightSearch(
        goals, variables, *ranks(source, goals, variables), partial(apply, smaller=smaller)
    )
    rounds = count(1)
    found = search.solve(
        STARTS,
        partial(judge.confirm, goals),
        lambda: tick(min(next(rounds), ROUNDS - 1), ROUNDS) if tick else None,
    )
    trial = found or search.nearest
    assert trial
    tuned = apply(trial.shifts) if smaller else trial.source
    outcomes = list(map(RuleOutcome, before, judge.verdicts(tuned)))
    effects = side_effects(
        judge.unpinned(source),
        judge.unpinned(tuned),
        judge.goals,
        lambda: tick(ROUNDS - 1, ROUNDS) if tick else None,
    )
    return Tuning(tuned, changes_of(trial.shifts), outcomes, effects)
