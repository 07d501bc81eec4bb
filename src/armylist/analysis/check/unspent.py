"""Why a force stops where it does, and the fix for that cause."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from operator import mul

from ...authoring.listing import some
from ...runtime.candidates import ArmyCandidate
from ...runtime.context import Index
from ...runtime.fill import fill
from ...runtime.generator import stream
from ...runtime.layout import ResolvedBattle
from ...runtime.lineup import Lineup
from ...runtime.pool import Pool
from ...runtime.reasons import Reason
from ..battle_limits import blame_limits
from ..blocked import why_not_next
from .findings import Diagnosis
from .reason_lists import NEVER, starts_at

FORCES = 20  # that are looked at


def _forces(army: ArmyCandidate) -> Iterator[Lineup]:
    return (fill(army.plan, islice(stream(seed), 1, None)).attempt for seed in range(FORCES))


def why_unspent(campaign: Index, progress: int, army: ArmyCandidate) -> Diagnosis:
    """The cause that leaves the most supply over some forces, and its fix."""
    left: Counter[Diagnosis] = Counter()
    for force in _forces(army):
        cause = why_stopped(campaign, progress, army.pool, force)
        left[cause] += army.pool.problem.budget - force.spent
    return left.most_common(1)[0][0]


def why_single(campaign: Index, progress: int, army: ArmyCandidate, fix: str) -> Diagnosis:
    """The usual cause of the forces that are one unit. `fix` is for a pick that takes too much."""
    heads = army.pool.problem.heads
    single = (force for force in _forces(army) if sum(map(mul, force.counts, heads)) == 1)
    causes = Counter(why_alone(campaign, progress, army.pool, force) for force in single)
    return max(causes, key=causes.__getitem__, default=None) or Diagnosis("", fix)


def why_alone(
    campaign: Index, progress: int, pool: Pool, force: Lineup, battle: ResolvedBattle | None = None
) -> Diagnosis | None:
    """What keeps a second unit out. None if cheaper picks would have left room for one."""
    prices, budget = pool.problem.prices, pool.problem.budget
    if 2 * min(prices) > budget:
        cause = f"a budget of {budget} pays for no second unit"
        return Diagnosis(cause, "Raise the budget, or add cheaper entries.")
    if any(price and force.affords(index) for index, price in enumerate(prices)):
        return why_stopped(campaign, progress, pool, force, battle)
    return None


def why_stopped(
    campaign: Index, progress: int, pool: Pool, force: Lineup, battle: ResolvedBattle | None = None
) -> Diagnosis:
    """What stops the cheapest entry that the supply left would pay for."""
    prices = pool.problem.prices
    upgrade = "" if pool.problem.fill == "exact" else ", or an upgrade to a more expensive one"
    affordable = [i for i in range(len(prices)) if prices[i] and force.affords(i)]
    if not affordable:
        if cheapest := min(filter(None, prices), default=0):
            cause = f"what is left buys no entry, since the cheapest costs {cheapest}"
            return Diagnosis(cause, "Add a cheaper entry, or change the budget.")
        fix = "Add an entry that has a cost, or lower the budget."
        return Diagnosis("every entry is free", fix, ("armies", pool.army, "units"))
    index = min(affordable, key=prices.__getitem__)
    name, reason = pool.entries[index].id, why_not_next(pool, force, index)
    if reason is None:
        cause = f"the weight of {name} falls under 1, which the menace fill cuts to 0"
        fix = 'Raise its weight or its after_pick, or use fill = "close".'
        return Diagnosis(cause, fix, ("armies", pool.army, "units", name, "weight"))
    if not reason.path:  # in `check`, only a battle's limits come with the request
        name = str(reason.args[0]).removeprefix("at_most.")
        fix = "Raise that limit of the mission, or add an entry that it does not count."
        key = blame_limits(battle, reason).path if battle else ()
        return Diagnosis(f"the battle reaches its limit on {name}", fix, key)
    cause = f"it could pay for {name}, but {reason}"
    if reason.path[-1] == "max_units":
        cause = f"it reaches its max_units of {pool.problem.limits[0].bound} first"
        fix = f"Raise max_units, or give the cheap entries a lower weight{upgrade}."
    elif reason.code == "breaks_limit":
        if later := _starts_later(campaign, progress, pool, reason):
            return later
        fix = f"Raise {reason.args[0]}, or add an entry that it does not count."
    elif reason.code in ("rival", "no_leader"):
        fix = f"Loosen that {reason.path[-1]}, or add an entry that may join any force."
    else:
        fix = f"Give {name} a higher {reason.path[-1]}{upgrade}, or add an entry with no cap."
    return Diagnosis(cause, fix, reason.path)


def _starts_later(campaign: Index, progress: int, pool: Pool, limit: Reason) -> Diagnosis | None:
    """If a tag's limit counts every entry in play, the fault may be that the others start late."""
    tag, starts = str(limit.path[3]), {}
    if not all(entry.heads(tag) for entry in pool.entries):
        return None
    for entry in campaign.armies[pool.army]["entries"]:
        tags = (*campaign.units[entry["unit"]]["tags"], *entry.get("added_tags", ()))
        if (why := pool.out.get(entry["id"])) and tag not in tags:
            starts[entry["id"]] = starts_at(campaign, progress, why)
    if (first := min(starts.values(), default=NEVER)) == NEVER:
        return None
    names = [name for name, start in starts.items() if start == first]
    cause = f"it reaches {limit.args[0]}, and no other entry is in play before progress {first}"
    fix = f"Let {some(names)} start earlier, or raise {limit.args[0]}."
    return Diagnosis(cause, fix, pool.out[names[0]].path)
