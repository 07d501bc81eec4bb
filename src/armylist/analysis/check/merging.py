"""From what each mission shows to one finding for each cause."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from textwrap import shorten

from ...authoring.listing import some
from ...authoring.load.source import SourceCampaign
from ..wording import LISTED, plural
from .findings import Finding, RawFinding

LONGEST = 600  # characters in what a mission adds to a message
TOLD_APART_BY_FIX = {"unspent-supply"}  # one key can have several causes


def merged(source: SourceCampaign, raw: Iterable[RawFinding]) -> list[Finding]:
    """Errors first, and then in the order of the files."""
    findings = [_finding(source, same) for same in by_cause(source, raw)]
    return sorted(findings, key=lambda f: (f.severity, f.place.file, f.place.line or 0))


def by_cause(source: SourceCampaign, raw: Iterable[RawFinding]) -> list[list[RawFinding]]:
    found: dict[Hashable, list[RawFinding]] = defaultdict(list)
    for each in dict.fromkeys(raw):
        keys = frozenset((word, source.owner(path)) for word, path in each.cause)
        fix = re.sub(r"[\d.]+", "", each.fix) if each.rule in TOLD_APART_BY_FIX else ""
        found[each.rule, keys or source.owner(each.path), each.about, fix].append(each)
    return list(found.values())


def _finding(source: SourceCampaign, same: list[RawFinding]) -> Finding:
    """It is worded by the largest; of equals, by the mission that holds the key at fault."""

    def rank(raw: RawFinding) -> tuple[float, int]:
        paths = (raw.path, *(path for _, path in raw.cause))
        return -raw.size, -sum(source.owner(path)[1:2] == (raw.mission,) for path in paths)

    worst, *rest = sorted(same, key=rank)
    missions = list(dict.fromkeys(each.mission for each in (worst, *rest) if each.mission))
    message, details = worst.message, list(worst.details)
    if len(message) > LONGEST:
        message, details = shorten(message, LONGEST, placeholder=" ..."), [message, *details]
    if others := missions[1:]:
        message += (
            f" It also shows in {plural(len(others), 'other mission')}: {some(others, LISTED)}."
        )
    for each in (each for each in rest if each.message != worst.message):
        details += [each.message, *each.details]
    place = source.problem(worst.path, "")
    rule, severity, fix, example = worst.rule, worst.severity, worst.fix, worst.example
    return Finding(rule, severity, message, fix, place, example, missions, details, worst.target)
