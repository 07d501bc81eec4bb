"""Why a unit is missing from a request's forces, army by army."""

from collections.abc import Iterator
from typing import NamedTuple

from ..engines.packed import spare
from ..runtime.campaign import Prepared
from ..runtime.candidates import ArmyCandidate
from ..runtime.context import Context, find
from ..runtime.format import ArmyData, ListData
from ..runtime.plan import NoPlan, make_plan
from ..runtime.reasons import KeyPath, Reason
from ..runtime.resolve import Resolved, resolve
from .battle_limits import blame_limits, force_requests
from .blocked import why_not_next
from .odds.cache import OddsCache
from .odds.results import ABSENT
from .wording import percent


class Answer(NamedTuple):
    """What one army or list does with the unit."""

    text: str
    path: KeyPath | None  # the field to change


def why(cache: OddsCache, prepared: Prepared, unit: str) -> tuple[str, list[Answer]]:
    """A summary, and an answer for each army or list of the request."""
    name, request = find("unit", unit, cache.campaign.units)["name"], prepared.request
    if isinstance(prepared, Resolved):
        answers = _answers(cache, prepared, unit, prepared)
    else:  # each copy at the most supply that it can be handed
        requests = {(one.mission, one.group): one for one in force_requests(prepared)}
        resolved = (resolve(cache.campaign, one) for one in requests.values())
        each = (_answers(cache, one, unit, prepared) for one in resolved)
        answers = list(dict.fromkeys(answer for found in each for answer in found))
    at, odds = (
        f"at progress {request.progress} with a budget of {prepared.budget:,}",
        cache.of_whole(prepared),
    )
    if odds and (spread := odds.units.get(unit, ABSENT)).most:
        kind = "forces" if isinstance(prepared, Resolved) else "battles"
        return f"{name} appears in {odds.shown(spread)} of {kind} {at}.", answers
    none = Answer(
        "No list of the mission's faction holds it.", ("missions", request.mission or "", "lists")
    )
    if not isinstance(prepared, Resolved):
        none = Answer(
            "No group that is in play can bring it.", ("missions", request.mission or "", "groups")
        )
    return f"{name} cannot appear {at}.", answers or [none]


def _answers(cache: OddsCache, resolved: Resolved, unit: str, whole: Prepared) -> list[Answer]:
    campaign, context = cache.campaign, Context(cache.campaign, resolved.request)
    of_lists = context.mission and context.source()[0]["lists"]["faction"]
    return [
        answer
        for each in (*(candidate.id for candidate in resolved.candidates), *resolved.out)
        for answer in (
            _of_list(resolved, campaign.lists[each], unit, whole)
            if of_lists
            else _of_army(cache, resolved, campaign.armies[each], unit, whole)
        )
    ]


def why_never_picked(army: ArmyCandidate, index: int) -> Reason:
    """For an entry that is in the pool, and yet in no force."""
    plan, problem, path = army.plan, army.pool.problem, ("armies", army.id)
    reason = why_not_next(army.pool, plan.base, index)
    if reason and reason.code == "too_expensive":
        return Reason("no_supply_left", (*path, "units"), reason.args)
    if reason and reason.code != "no_leader":
        return reason
    if reason and not any(spare(plan)[list(problem.leaders[index] or ())]):
        return reason._replace(code="never_led")
    if reason and not problem.minimums:
        return reason._replace(code="no_room_with_leader")
    mins = tuple(least + (i == index) for i, least in enumerate(problem.mins))
    if problem.fill == "exact" and not isinstance(
        make_plan(problem._replace(fill="close", mins=mins)), NoPlan
    ):
        return Reason("never_exact", (*path, "fill"), (plan.goal,))
    return Reason("no_room", (*path, "limits"))


def _of_list(
    resolved: Resolved, fixed_list: ListData, unit: str, whole: Prepared
) -> Iterator[Answer]:
    if any(part["unit"] == unit for part in fixed_list["units"]):
        lead = f"{fixed_list['name']} holds it"
        if reason := resolved.out.get(fixed_list["id"]):
            reason = blame_limits(whole, reason)
            yield Answer(f"{lead}, but takes no part: {reason}.", reason.path or None)
        else:
            chance = percent(1 / len(resolved.candidates))
            yield Answer(f"{lead}, and is picked {chance} of the time.", None)


def _of_army(
    cache: OddsCache, resolved: Resolved, data: ArmyData, unit: str, whole: Prepared
) -> Iterator[Answer]:
    entries = [
        entry["id"]
        for entry in data["entries"]
        if unit in (entry["unit"], *(part["unit"] for part in entry["escort"]))
    ]
    if not entries:
        yield Answer(
            f"{data['name']} has no entry that brings it.", ("armies", data["id"], "units")
        )
    elif reason := resolved.out.get(data["id"]):
        reason = blame_limits(whole, reason)
        yield Answer(f"{data['name']} takes no part: {reason}.", reason.path or None)
    else:
        for name in entries:
            text, path = _of_entry(cache, resolved.armies[data["id"]], name, whole)
            yield Answer(f"In {data['name']}, the entry {name} {text}.", path or None)


def _of_entry(
    cache: OddsCache, army: ArmyCandidate, name: str, whole: Prepared
) -> tuple[str, KeyPath]:
    if reason := army.pool.out.get(name):
        reason = blame_limits(whole, reason)
        return f"is out of the pool: {reason}", reason.path
    index, odds = army.pool.index(name), cache.of_army(army)
    spread, weights = odds.entries[army.id][name], army.pool.problem.weights
    if not spread.most:
        reason = blame_limits(whole, why_never_picked(army, index))
        return f"is never picked: {reason}", reason.path
    share = percent(weights[index] / sum(weights))
    text = f"has {share} of the weight, and is in {odds.shown(spread)} of that army's forces"
    return text, ("armies", army.id, "units", name, "weight")
