"""The rules that held before an edit and do not hold after it, as `check` judges them."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from ..analysis.check.findings import Verdict
from ..analysis.check.rules import judge
from ..analysis.check.verdicts import joined
from ..analysis.odds.cache import OddsCache
from ..analysis.reach import reach
from ..authoring.load.source import SourceCampaign
from ..engines.tick import Tick


class BrokenRule(NamedTuple):
    """The status of `after` is "broken" or "undecided"."""

    before: Verdict
    after: Verdict

    def to_json(self) -> dict[str, Any]:
        figures = {
            when: {"low": verdict.low, "high": verdict.high, "shown": verdict.shown}
            for when, verdict in self._asdict().items()
        }
        return {"text": self.after.text, "status": self.after.status, **figures}


def broken_rules(
    old: SourceCampaign, new: SourceCampaign, tick: Tick | None = None
) -> list[BrokenRule]:
    """The two must have the same rules and missions."""

    @cache
    def changed(mission: str) -> bool:
        return reach(old.campaign, mission) != reach(new.campaign, mission)

    odds = {source: OddsCache(source.campaign) for source in (old, new)}

    @cache
    def judged(source: SourceCampaign, number: int, mission: str) -> Verdict:
        if tick:
            tick(number, len(new.file.expect))
        odds[source].make_room()
        return judge(source, odds[source], number, mission)[0]

    def verdict(source: SourceCampaign, number: int, missions: Iterable[str]) -> Verdict:
        parts = ({number: judged(source if changed(m) else old, number, m)} for m in missions)
        return joined(source, parts, pinned=False)[0][number]

    found = []
    for number, rule in enumerate(new.file.expect):
        missions = new.missions_of(rule)
        statuses = (judged(new, number, name).status for name in missions if changed(name))
        if any(status not in ("held", "skipped") for status in statuses):
            before = verdict(old, number, missions)
            if before.status == "held":
                found.append(BrokenRule(before, verdict(new, number, missions)))
    return found
