"""What one mission can field, and a reason for each thing that it cannot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from ...engines.packed import spare
from ...runtime.campaign import Prepared
from ...runtime.candidates import ArmyCandidate
from ...runtime.context import Context, Index
from ...runtime.inputs import inputs_text
from ...runtime.pool import build_pool
from ...runtime.reasons import KeyPath, Reason
from ...runtime.resolve import Resolved
from ..battle_limits import blame_limits
from ..fixes import IN_PLAY, key_for, supply_key, telling
from ..why import why_never_picked
from .findings import FixTarget
from .scan import ArmyStep, Scan
from .unused import Cause, Usage

Found = Iterator[tuple[KeyPath, Reason | None]]  # a thing, and why it is out, if it is


def usage_of(scan: Scan) -> Usage:
    usage, cache, campaign = Usage(), scan.cache, scan.cache.campaign

    def add(
        step: Prepared, found: Iterable[tuple[KeyPath, Reason | None]], group: str | None = None
    ) -> None:
        request, in_battle = step.request, not isinstance(step, Resolved)
        for path, why in found:
            if why is None:
                usage.used.add(path)
            elif path not in usage.used:
                where = f"in {scan.mission} at progress {request.progress}"
                reason = blame_limits(step, why)
                target = FixTarget(
                    key_for(reason, supply_key(campaign, scan.mission, group)), request
                )
                cause = Cause(path, where + inputs_text(request.inputs), reason, in_battle, target)
                usage.blame(path, cause)

    possible = _possible(scan.points)
    for point in _unlike(scan.points):
        add(point.prepared, _of_army(point.candidate, possible[point.army]))
    for resolved in scan.resolved:
        add(resolved, _of_request(campaign, resolved))
    forces = [
        (
            battle,
            resolved,
            cache.layouts.answers.of(resolved, partial(_of_force, campaign, resolved)),
        )
        for battle, resolved in {id(pair[1]): pair for pair in reversed(scan.forces)}.values()
    ]
    usage.used.update(*(used for *_, (used, _) in forces))
    told: set[tuple[KeyPath, Reason]] = set()
    for battle, resolved, (_, out) in forces:
        new = [each for each in out if each[0] not in usage.used and each not in told]
        add(battle, new, resolved.request.group)
        told.update(new)
    return usage


def _of_force(
    campaign: Index, force: Resolved
) -> tuple[set[KeyPath], list[tuple[KeyPath, Reason]]]:
    """What one force of a battle can field, and why not the rest."""
    found = list(_of_request(campaign, force))
    for army in force.armies.values():
        rows = zip(army.pool.entries, spare(army.plan), army.plan.base.counts, strict=True)
        found += _of_army(army, {entry.id for entry, *room in rows if any(room)})
    return {path for path, why in found if not why}, [(path, why) for path, why in found if why]


def _unlike(points: list[ArmyStep]) -> list[ArmyStep]:
    """Of the pools that lack the same entries for the same causes, the richest shows the most."""
    found: dict[object, ArmyStep] = {}
    for point in points:
        pool = point.candidate.pool
        out = ((name, why.code) for name, why in pool.out.items())
        kind = (pool if pool.problem.upgrades else pool.army, *out)
        if pool.problem.budget > found.setdefault(kind, point).candidate.pool.problem.budget:
            found[kind] = point
    return list(found.values())


def _possible(points: list[ArmyStep]) -> dict[str, set[str]]:
    """By army, the entries that some force holds. Exact odds may rule out what bounds allow."""
    found: dict[str, set[str]] = defaultdict(set)
    for point in points:
        found[point.army].update(n for n, spread in point.entries.items() if len(spread.counts) > 1)
    for point in points:
        if any(each.most and n not in found[point.army] for n, each in point.entries.items()):
            point.refine()
            found[point.army].update(name for name, each in point.entries.items() if each.most)
    return found


def _of_request(campaign: Index, resolved: Resolved) -> Found:
    context = Context(campaign, resolved.request)
    section = "lists" if context.source()[0]["lists"]["faction"] else "armies"
    for each in resolved.candidates:
        yield (section, each.id), None
    for name, why in resolved.out.items():
        # A copy may be handed less supply.
        may_fit = why.code == "far_from_budget" and resolved.request.group is not None
        yield (section, name), None if may_fit else why
        if section == "armies" and (why.code == "all_out" or telling(why)[0] >= IN_PLAY):
            pool = build_pool(campaign.armies[name], context)
            for entry in campaign.armies[name]["entries"]:
                held_back = Reason("entry_out", why.path, (name, why))
                yield (section, name, "units", entry["id"]), pool.out.get(entry["id"], held_back)


def _of_army(army: ArmyCandidate, possible: set[str]) -> Found:
    """`possible` are the entries that some force holds."""
    at = ("armies", army.id, "units")
    for name, why in army.pool.out.items():
        yield (*at, name), why
    for index, entry in enumerate(army.pool.entries):
        if entry.id in possible:
            yield (*at, entry.id), None
            yield from ((("units", part.unit), None) for part in entry.brings)
        else:
            yield (*at, entry.id), why_never_picked(army, index)
        if entry.upgrade:
            yield (*at, entry.id, "upgrade"), _why_no_upgrade(army, index)


def _why_no_upgrade(army: ArmyCandidate, index: int) -> Reason | None:
    pool, entry = army.pool, army.pool.entries[index]
    if why := pool.out.get(entry.upgrade):
        return Reason("target_out", why.path, (entry.upgrade, why))
    target = pool.index(entry.upgrade)
    if (price := pool.entries[target].price) <= entry.price:
        path = ("armies", army.id, "units", entry.id, "upgrade")
        return Reason("upgrade_too_cheap", path, (entry.upgrade, price, entry.price))
    room = spare(army.plan)
    for stuck in (each for each in (index, target) if not room[each]):
        why = why_never_picked(army, stuck)
        return Reason("no_swap", why.path, (pool.entries[stuck].id, why))
    return None
