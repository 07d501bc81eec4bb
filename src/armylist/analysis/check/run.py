"""The whole check: every lint and rule, less what the file silences."""

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ...authoring.load.source import SourceCampaign
from ...engines.tick import Tick
from ...runtime.errors import RequestError, quote, suggest
from ..disk_cache import NO_DISK, DiskCache
from ..grid import Pins, note_spread
from ..selection import missions_matching
from ..workers import by_mission
from .baseline import line_for, lint_of
from .findings import CheckResult, RawFinding, Verdict
from .lints import LINTS, TESTS, UNUSED_TAG
from .merging import by_cause, merged
from .mission_result import MissionResult
from .scope import Scope
from .unused import Usage
from .verdicts import joined

if TYPE_CHECKING:
    from ..odds.cache import OddsCache

OF_RULES = {"expect", "expect-undecided"}
OF_THE_WHOLE = {name for name, lint in LINTS.items() if lint not in TESTS}


@dataclass(frozen=True)
class Gathered:
    """What some missions show. `settled` has the lints that were looked for everywhere."""

    source: SourceCampaign
    missions: list[str]
    raw: list[RawFinding]
    rules: list[Verdict]
    notes: list[str]
    settled: set[str]

    def warnings(self) -> set[str]:
        """As the lines of a baseline."""
        return {line_for(self.source, each) for each in self.raw if each.severity == "warning"}

    def result(self, baseline: Set[str] | None = None) -> CheckResult:
        source = self.source
        if baseline is None:
            return CheckResult(merged(source, self.raw), self.rules, self.notes)
        new = (f for f in self.raw if f.severity == "error" or line_for(source, f) not in baseline)
        findings = merged(source, new)
        hidden = len(by_cause(source, self.raw)) - len(findings)
        gone = sorted(line for line in baseline - self.warnings() if lint_of(line) in self.settled)
        return CheckResult(findings, self.rules, self.notes, hidden, gone)


def check(
    source: SourceCampaign,
    pins: Pins | None = None,
    disk: DiskCache = NO_DISK,
    tick: Tick | None = None,
    cache: "OddsCache | None" = None,
    missions: Sequence[str] | None = None,
) -> CheckResult:
    return gather(source, pins, disk, tick, cache, missions).result()


def gather(
    source: SourceCampaign,
    pins: Pins | None = None,
    disk: DiskCache = NO_DISK,
    tick: Tick | None = None,
    cache: "OddsCache | None" = None,
    missions: Sequence[str] | None = None,
    only: Collection[str] | None = None,
    known: Mapping[str, MissionResult] | None = None,
) -> Gathered:
    """A `cache` must be of this campaign, and have these pins. `missions` are ids or patterns.

    `known` has the result of each of those missions, if the caller has them already.
    """
    scope, pins = Scope(source), pins or {}
    chosen = missions_matching(source.campaign, missions)
    whole = not pins and len(chosen) == len(source.campaign.missions)
    wanted = _wanted(only, whole)

    def make_work() -> Callable[[str], MissionResult]:
        from ..odds.cache import OddsCache
        from .mission import check_mission

        odds = cache or OddsCache(source.campaign, pins=pins, disk=disk)
        return partial(check_mission, source, scope, odds)

    needed = [name for name in chosen if wanted - OF_RULES or scope.rules_of(name)]
    made_from = {name: result_key(scope, name, pins) for name in needed if not known}
    found = known or by_mission(made_from, make_work, disk, tick)
    results = [found[name] for name in needed]
    raw = [each for result in results for each in result.raw]
    verdicts, nowhere = joined(source, (result.verdicts for result in results), pinned=bool(pins))
    raw += nowhere
    notes = [result.note for result in results if result.note]
    for each in notes:
        note_spread(each)
    if whole and wanted & OF_THE_WHOLE:  # what is unused in one part may be used in another
        usage = Usage()
        for result in results:
            usage.join(result.usage)
        for lint, path, message, fix, target in usage.unused(source, tried_all=not notes):
            if scope.reported(lint, path):
                about = message if lint is UNUSED_TAG else ""  # one key may name several
                found_here = RawFinding(lint.name, lint.severity, message, fix, path, target)
                raw.append(found_here._replace(about=about))
    raw = [
        each._replace(about=verdicts[int(each.path[1])].text) if each.rule in OF_RULES else each
        for each in raw
        if each.rule in wanted
    ]
    rules = verdicts if wanted & OF_RULES else []
    return Gathered(source, chosen, raw, rules, notes, wanted if whole else set())


def result_key(scope: Scope, mission: str, pins: Pins) -> object:
    return "check", scope.made_from(mission), pins


def _wanted(only: Collection[str] | None, whole: bool) -> set[str]:
    known = LINTS.keys() | OF_RULES
    for name in only or ():
        if name not in known:
            raise RequestError(f"--only: there is no lint {quote(name)}. {suggest(name, known)}")
        if name in OF_THE_WHOLE and not whole:
            raise RequestError(f"{name} needs the whole campaign. Drop --mission and --set.")
    return {*only, *(OF_RULES if "expect" in only else ())} if only else known
