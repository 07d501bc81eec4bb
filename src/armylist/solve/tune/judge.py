"""The rules of a trial campaign, judged as `check` judges them."""

from collections.abc import Sequence

from ...analysis.check.findings import Verdict
from ...analysis.check.rules import grid_of, judge
from ...analysis.check.verdicts import joined
from ...analysis.grid import Pins
from ...analysis.odds.cache import KeptOdds, OddsCache
from ...analysis.reach import reach
from ...authoring.load.source import SourceCampaign
from .goal import Goal


class Judge:
    """Trials share their odds, so a pool that a trial leaves alone is rolled once."""

    def __init__(self, source: SourceCampaign, pins: Pins) -> None:
        self.source, self.pins = source, pins
        self._kept: KeptOdds = {}
        self._first = self._last = OddsCache(source.campaign, kept=self._kept, pins=pins)
        self.goals = []
        for number, whole in enumerate(source.file.expect):
            for mission in source.missions_of(whole):
                rule = whole.in_mission(mission)
                self.goals.append(
                    goal := Goal(number, mission, rule, grid_of(self._first, rule), {})
                )
                goal.before = goal.read(self._first)

    def verdicts(self, trial: SourceCampaign) -> list[Verdict]:
        parts = (
            {g.number: judge(trial, self._cache(trial, g.mission), g.number, g.mission)[0]}
            for g in self.goals
        )
        return joined(trial, parts, pinned=bool(self.pins))[0]

    def confirm(self, goals: Sequence[Goal], trial: SourceCampaign) -> bool:
        """Whether they all hold. One that does not gains the points where it fails."""
        failed = False
        for goal in goals:
            if not goal.holds(readings := goal.read(self._cache(trial, goal.mission))):
                goal.add_points(readings)
                failed = True
        return not failed

    @property
    def cache(self) -> OddsCache:
        """Of the campaign as it was."""
        return self._first

    def unpinned(self, trial: SourceCampaign) -> OddsCache:
        """With the odds that are known so far."""
        known = (
            c for c in (self._first, self._last) if c.campaign is trial.campaign and not c.pins
        )
        return next(known, None) or OddsCache(trial.campaign, kept=self._kept)

    def _cache(self, trial: SourceCampaign, mission: str) -> OddsCache:
        if reach(trial.campaign, mission) == reach(self.source.campaign, mission):
            return self._first
        if self._last.campaign is not trial.campaign:
            self._last = OddsCache(trial.campaign, kept=self._kept, pins=self.pins)
        return self._last
