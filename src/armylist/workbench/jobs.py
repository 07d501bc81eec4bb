"""The tools that go over the whole draft: check, add, tune and report. None of them changes it."""

from collections.abc import Iterable, Iterator

from ..analysis.check import run as checker
from ..analysis.diff import compare, differing
from ..analysis.grid import Grid
from ..analysis.odds.battle_bounds import leaves
from ..analysis.odds.cache import ROLLS
from ..analysis.reach import armies_of
from ..analysis.windows import window
from ..authoring.edit.changes import between
from ..authoring.load.merge import ancestry
from ..engines.sampler import rolls_at_a_time
from ..report.content import make_report
from ..report.page import render
from ..runtime.campaign import prepare
from ..runtime.errors import RequestError
from ..runtime.request import Request
from ..runtime.resolve import Resolved, resolve
from ..solve.add import run as adder
from ..solve.add.aim import aim_of
from ..solve.broken_rules import broken_rules
from ..solve.tune import run as tuner
from .bodies import AddRequest, Empty, Json, OutcomesRequest, TuneRequest
from .views import LiveOddsCache
from .work import Snapshot

SOLVING_ROLLS = 10_000
CHANGES_SHOWN = 200


def check(now: Snapshot, body: Empty) -> Json:
    cache = LiveOddsCache(now.source.campaign, ROLLS, now.task)
    result = checker.check(now.source, None, now.task.work.results, now.task.step, cache)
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
    rules = now.source.file.expect
    _refuse_heavy(now, {name for rule in rules for name in now.source.missions_of(rule)})
    result = tuner.tune(now.source, body.hold, tick=now.task.step)
    answer = result.to_json()
    for rule, outcome in zip(answer["rules"], result.rules, strict=True):
        for when, verdict in outcome._asdict().items():
            rule[when]["shown"] = verdict.shown
    return answer | {"edits": between(now.source, result.source)}


def report(now: Snapshot, body: Empty) -> str:
    _refuse_heavy(now, now.source.campaign.missions)
    disk = now.task.work.results
    return render(make_report(now.source, now.task.step, disk=disk, unsaved=now.dirty))


def outcomes(now: Snapshot, body: OutcomesRequest) -> Json:
    if body.stop:
        return {}
    old, new = now.saved.campaign, now.source.campaign
    for side in (now, now._replace(source=now.saved)):
        _refuse_heavy(side, differing(old, new, side.source.campaign.missions))
    changes = compare(old, new, now.task.step, disk=now.task.work.results)
    shown = [
        {"mission": each.mission, "kind": each.kind, "subject": each.subject, "where": each.where}
        | dict(zip(("label", "before", "after"), each.words, strict=True))
        for each in changes[:CHANGES_SHOWN]
    ]
    return {"changes": shown, "more": len(changes) - len(shown)}


def _refuse_heavy(now: Snapshot, missions: Iterable[str]) -> None:
    """These tools choose their own samples, and can be stopped only between large steps."""
    campaign = now.source.campaign
    for name in missions:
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
