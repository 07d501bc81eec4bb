"""The tools that go over the whole draft: check, add, tune and report. None of them changes it."""

from collections.abc import Iterable, Iterator

from ..analysis.check import run as checker
from ..analysis.diff import compare, differing, largest
from ..analysis.grid import Grid
from ..analysis.odds.battle_bounds import leaves
from ..analysis.odds.cache import ROLLS
from ..analysis.reach import armies_of
from ..analysis.selection import missions_matching
from ..analysis.windows import window
from ..authoring.edit.changes import between
from ..authoring.load.merge import ancestry
from ..engines.sampler import rolls_at_a_time
from ..report.content import make_report
from ..report.page import render
from ..runtime.campaign import prepare
from ..runtime.errors import RequestError, collected_notes
from ..runtime.request import Request
from ..runtime.resolve import Resolved, resolve
from ..solve.add import run as adder
from ..solve.add.aim import aim_of
from ..solve.broken_rules import broken_rules
from ..solve.tune import run as tuner
from .battles import with_own_forces
from .bodies import AddRequest, Empty, Json, ReportRequest, TuneRequest
from .views import LiveOddsCache
from .work import Snapshot

SOLVING_ROLLS = 10_000
CHANGES_SHOWN, CHANGES_SENT = 200, 5_000  # the page finds the rest by a filter


def check(now: Snapshot, body: Empty) -> Json:
    return _checked(now, None)


def rules(now: Snapshot, body: Empty) -> Json:
    """Only the missions that have a rule are checked."""
    return _checked(now, ["expect"])


def _checked(now: Snapshot, only: list[str] | None) -> Json:
    cache, task = LiveOddsCache(now.source.campaign, ROLLS, now.task), now.task
    result = checker.gather(
        now.source, None, task.work.results, task.step, cache, only=only
    ).result()
    findings = [
        each.to_json(details=True) | {"target": each.target.to_json()} for each in result.findings
    ]
    return result.to_json() | {"findings": findings, "rules": list(map(vars, result.rules))}


def add(now: Snapshot, body: AddRequest) -> Json:
    aim, source = aim_of(body.chance, body.share, body.mean), now.source
    campaign, written = source.campaign, source.written.get("armies", {})
    armies = adder.armies_named(campaign, body.to)
    family = {name for name in written if set(armies) & {*ancestry(written, name)}}
    _refuse_heavy(
        now, [name for name in campaign.missions if family & {*armies_of(campaign, name)}]
    )
    keys, tick = (body.unit_keys, body.entry_keys), now.task.step
    new, solved = adder.add(
        source, body.unit, armies, aim, *keys, tick=tick, overrides=body.overrides
    )
    answers = [{**each.to_json(), "shown": aim.show(each.reached)} for each in solved]
    for heir in (heir for answer in answers for heir in answer["heirs"]):
        if heir["reached"] is not None:
            heir |= {
                "shown": aim.show(heir["reached"]),
                "inherited_shown": aim.show(heir["inherited"]),
            }
    return {
        "solved": answers,
        "broken_rules": [rule.to_json() for rule in broken_rules(source, new, tick)],
        "edits": between(source, new),
    }


def tune(now: Snapshot, body: TuneRequest) -> Json:
    source = now.source
    _refuse_heavy(now, {name for rule in source.file.expect for name in source.missions_of(rule)})
    with collected_notes() as notes:
        result = tuner.tune(source, body.hold, tick=now.task.step)
    answer = result.to_json()
    for rule, outcome in zip(answer["rules"], result.rules, strict=True):
        for when, verdict in outcome._asdict().items():
            rule[when]["shown"] = verdict.shown
    return answer | {"edits": between(source, result.source), "notes": notes}


def report(now: Snapshot, body: ReportRequest) -> str:
    _refuse_heavy(now, missions_matching(now.source.campaign, body.missions))
    step, disk = now.task.step, now.task.work.results
    return render(make_report(now.source, step, None, body.missions, disk, unsaved=now.dirty))


def outcomes(now: Snapshot, body: Empty) -> Json:
    old, new = now.saved.campaign, now.source.campaign
    for side in (now, now._replace(source=now.saved)):
        campaign = side.source.campaign
        _refuse_heavy(side, differing(old, new, with_own_forces(campaign, campaign.missions)))
    with collected_notes() as notes:
        changes = compare(old, new, now.task.step, disk=now.task.work.results)
    also = {id(line.change): line.also for line in largest(changes, CHANGES_SHOWN)}
    shown = [
        {"mission": each.mission, "kind": each.kind, "subject": each.subject, "where": each.where}
        | dict(zip(("label", "before", "after"), each.words, strict=True))
        | {"also": also.get(id(each))}
        for number, each in enumerate(changes)
        if number < CHANGES_SENT or id(each) in also
    ]
    more, missions = len(changes) - len(shown), len({each.mission for each in changes})
    return {"changes": shown, "more": more, "missions": missions, "notes": notes}


def _refuse_heavy(now: Snapshot, missions: Iterable[str]) -> None:
    """These tools choose their own samples, and can be stopped only between large steps."""
    campaign = now.source.campaign
    for name in with_own_forces(campaign, missions):
        mission = campaign.missions[name]
        points = window(mission)
        marks = {points[0], points[-1], *(point["progress"] for point in mission["budget"])}
        for request in (r for r in Grid([campaign], name, {}).requests if r.progress in marks):
            for resolved in _forces_of(now, request):
                for army in resolved.armies.values():
                    if rolls_at_a_time(army.plan) < SOLVING_ROLLS:
                        raise RequestError(
                            f"At a budget of {resolved.budget:,}, the army {army.id} "
                            "takes more work than the workbench allows. Use the command line."
                        )


def _forces_of(now: Snapshot, request: Request) -> Iterator[Resolved]:
    """Each force that a request may roll, at the most supply that it can be handed."""
    campaign = now.source.campaign
    now.task.step()
    if isinstance(prepared := prepare(campaign, request), Resolved):
        yield prepared
        return
    for leaf in leaves(prepared.layout.source):
        now.task.step()
        yield resolve(campaign, leaf.request)
