"""From what each mission shows to one finding for each cause."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from textwrap import shorten

from ...authoring.listing import some
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ..wording import LISTED, plural
from .findings import Finding, RawFinding

LONGEST = 600  # characters in what a mission adds to a message
# These say why a force stops. One army can have several causes, and one cause can show as both.
OF_STOPPING = ("unspent-supply", "one-unit")


def merged(source: SourceCampaign, raw: Iterable[RawFinding]) -> list[Finding]:
    """Errors first, and then in the order of the files."""
    findings = [_finding(source, same) for same in by_cause(source, raw)]
    return sorted(findings, key=lambda f: (f.severity, f.place.file, f.place.line or 0))


def subject_of(source: SourceCampaign, raw: RawFinding) -> KeyPath:
    """Where it is written. An army that inherits what stops its forces is not at fault."""
    key = raw.target.path
    if raw.rule in OF_STOPPING and key[:2] == raw.path and key[2:] not in (("units",), ("budget",)):
        return source.owner(key)[:2]
    return source.owner(raw.path)


def by_cause(source: SourceCampaign, raw: Iterable[RawFinding]) -> list[list[RawFinding]]:
    found: dict[Hashable, list[RawFinding]] = defaultdict(list)
    for each in dict.fromkeys(raw):
        keys = frozenset((word, source.owner(path)) for word, path in each.cause)
        kind = re.sub(r"[\d.]+", "", each.fix) if each.rule in OF_STOPPING else each.rule
        found[kind, keys or subject_of(source, each), each.about].append(each)
    return list(found.values())


def _finding(source: SourceCampaign, same: list[RawFinding]) -> Finding:
    """It is worded by the mission that is nearest to the fault, and of those by the largest."""

    def rank(raw: RawFinding) -> tuple[bool, int, float, int]:
        paths = (raw.path, *(path for _, path in raw.cause))
        held = sum(source.owner(path)[1:2] == (raw.mission,) for path in paths)
        return raw.rule == "one-unit", raw.depth, -raw.size, -held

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
    place = source.problem(subject_of(source, worst), "")
    key = worst.target.path
    inherited, written = (".".join(map(str, each)) for each in (key, source.owner(key)))
    fix = worst.fix.replace(inherited, written)
    rule, severity, example = worst.rule, worst.severity, worst.example
    return Finding(rule, severity, message, fix, place, example, missions, details, worst.target)
