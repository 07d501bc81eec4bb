"""The check of one mission: its lints and its rules."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, partial
from math import ceil

from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ..grid import Grid
from ..odds.cache import OddsCache
from .blame import Blame
from .examples import find_example
from .findings import Diagnosis, FixTarget, RawFinding
from .hits import Hit
from .lints import LINTS, TESTS, Lint
from .mission_result import MissionResult
from .reason_lists import Cause, in_full, in_short, nesting
from .rules import judge
from .scan import Scan
from .scope import Scope
from .usage import usage_of

LOOKS = 4  # a closer look at one step may raise a doubt of the next
TRACED = 6  # hits of a battle at most, until one has a cause that is reported


def check_mission(
    source: SourceCampaign, scope: Scope, cache: OddsCache, mission: str
) -> MissionResult:
    cache.make_room()
    scan = Scan(cache, mission)
    usage, raw, verdicts = usage_of(scan), _lint(scan, scope), {}
    for number in scope.rules_of(mission):
        verdicts[number], found = judge(source, cache, number, mission)
        raw += found
    return MissionResult(raw, verdicts, usage, scan.grid.note)


def _lint(scan: Scan, scope: Scope) -> list[RawFinding]:
    for look in range(LOOKS):
        found = _hits(scan, scope)
        for hits in found.values():
            for step in max(hits, key=lambda hit: hit.size).steps:  # the finding will quote these
                step.noted = True
                step.unsure |= step.rough and (not look or all(hit.rough for hit in hits))
        if look == LOOKS - 1 or not scan.look_closer():
            break
    return [
        _finding(lint, scan, hits, worst)
        for (lint, *_), hits in found.items()
        for worst in _worst(scope, lint, scan.mission, hits)
    ]


def _hits(scan: Scan, scope: Scope) -> dict[tuple[Lint, KeyPath, Cause], list[Hit]]:
    found, reported = defaultdict(list), cache(partial(_reported, scope, scan.mission))
    for lint, test in TESTS.items():
        for hit in test(scan) if scope.reported(lint, (), scan.mission) else ():
            if reported(lint, hit.path, hit.within):
                found[lint, hit.path, hit.cause].append(hit)
    return found


def _reported(
    scope: Scope, mission: str, lint: Lint, path: KeyPath, within: tuple[KeyPath, ...]
) -> bool:
    return all(scope.reported(lint, each, mission) for each in (path, *within))


def _worst(scope: Scope, lint: Lint, mission: str, hits: list[Hit]) -> list[Hit]:
    """The hit that a finding quotes. A battle's comes once for each part that is to blame."""
    worst = max(hits, key=lambda hit: (not hit.rough, hit.size))
    if not worst.parts:
        return [worst]
    spread = (hit for hit in hits[:: ceil(len(hits) / TRACED)] if hit is not worst)
    traced = (list(_blamed(scope, lint, mission, hit)) for hit in (worst, *spread))
    return next(filter(None, traced), [])


def _blamed(scope: Scope, lint: Lint, mission: str, hit: Hit) -> Iterator[Hit]:
    """Each cause that reaches the bound alone, or else the largest, if together they reach it."""
    assert hit.parts
    causes: dict[Hashable, list[Blame]] = defaultdict(list)
    if not (parts := [part for part in hit.parts() if part.amount]):
        yield hit
        return
    for part in parts:
        own = LINTS[part.lint or lint.name]
        if part.counts and _reported(scope, mission, own, part.subject, part.within):
            fix = part.diagnosis.fix if isinstance(part.diagnosis, Diagnosis) else ""
            causes[own, part.cause or part.subject, fix].append(part)
    whole = sum(part.amount for part in parts)
    sized = [(sum(part.amount for part in same) / whole, same) for same in causes.values()]
    if sum(size for size, _ in sized) < hit.enough - 1e-9:
        return
    needed = min(hit.enough, max(size for size, _ in sized))
    for size, same in sized:
        part = max(same, key=lambda part: part.amount)
        if size >= needed and part.lint in ("", lint.name):
            moved = hit._replace(path=part.subject, cause=part.cause) if part.subject else hit
            yield moved._replace(within=part.within, diagnose=part.diagnose)


def _text(grid: Grid, hits: list[Hit], worst: Hit) -> str:
    """With the point that it quotes, if the others would read differently."""
    requests = {hit.prepared.request for hit in hits}
    notes = [] if worst.reasons is None else [in_short(worst.reasons)]
    if len(requests) > 1 and any((h.text, h.reasons) != (worst.text, worst.reasons) for h in hits):
        point = f"at {grid.point(worst.prepared.request, requests)}"
        notes = notes if any(point in note for note in notes) else [point, *notes]
    return f"{worst.text} ({'; '.join(notes)})" if notes else worst.text


def _finding(lint: Lint, scan: Scan, hits: list[Hit], worst: Hit) -> RawFinding:
    grid, shared = scan.grid, scan.cache.shared
    requests, request = [hit.prepared.request for hit in hits], worst.prepared.request
    example = worst.shows and find_example(shared, worst.prepared, worst.shows, worst.army)
    cause, fix, key = worst.diagnose() if worst.diagnose else Diagnosis("", lint.fix)
    target = FixTarget(key or worst.key, request)
    where = grid.where_in_short(requests)
    message = (
        f"In {grid.mission} at {where}, {_text(grid, hits, worst)}{f': {cause}' if cause else ''}."
    )
    inside = nesting(worst.reasons[0][1]) if worst.reasons else 0
    between = {*worst.within, *(path[:2] for path in worst.within)}
    return RawFinding(lint.name, lint.severity, message, fix, worst.path, target, example)._replace(
        mission=grid.mission,
        size=worst.size,
        cause=worst.cause,
        details=(*grid.where_in_full(requests), *in_full(worst.reasons or ())),
        depth=len(between - {("missions", grid.mission)}) + inside,
    )
