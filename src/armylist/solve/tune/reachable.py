"""What one request can field under any values that `tune` may write, and the keys that say so."""

from collections.abc import Iterator, Sequence, Set
from math import inf

from ...analysis.check.rules import total_of
from ...analysis.odds.battle_bounds import BattleBounds, leaves
from ...analysis.odds.cache import OddsCache
from ...analysis.odds.results import ROUGH_ROLLS
from ...analysis.reach import fieldings_in
from ...analysis.why import Answer, why
from ...authoring.load.model import Rule
from ...runtime.campaign import Prepared
from ...runtime.entries import Part, PoolEntry
from ...runtime.layout import ResolvedBattle
from ...runtime.pool import Pool
from ...runtime.resolve import Resolved
from .settings import Setting, settings_in


class Reachable:
    """A weight above 0 stays above 0, so weights decide how likely a force is and not whether it
    can be. There are two exceptions: the menace fill cuts a weight under 1 to 0, and a share
    decides a copy's supply.
    """

    def __init__(
        self, cache: OddsCache, step: Prepared, group: str | None, moved: Set[Setting]
    ) -> None:
        self.cache, self.step, self.group, campaign = cache, step, group, cache.campaign
        self.battle = ResolvedBattle(campaign, step.request) if isinstance(step, Resolved) else step
        forces = list(leaves(self.battle.layout.source))
        self.pools = [pool for force in forces for pool in force.pools]
        self.has_lists = not all(force.pools for force in forces)
        self._free = {each for each, _ in settings_in(self.battle)} & moved
        self._cuts = any(pool.problem.fill == "menace" for pool in self.pools)
        reasons = (reason.code for pool in self.pools for reason in pool.out.values())
        self._was_cut = "weight_under_one" in reasons
        self._may_cut = self._was_cut or (self._cuts and bool(moved))
        shares = any(setting[-1] == "share" for setting in self._free)
        things = fieldings_in(campaign, self.battle.layout.mission)
        self._splits = shares and any(thing.get("no_carry_over") for thing in things)
        self.same_forces = not (self._cuts or shares)

    def is_fixed(self, rule: Rule) -> bool:
        """Whether no change reaches the rule's measure."""
        by_armies = rule.army and isinstance(self.step, Resolved)
        return not self._may_cut and all(by_armies and s[0] == "armies" for s in self._free)

    def totals(self, rule: Rule) -> tuple[float, float]:
        """The least and the most of the rule's subject in a force."""
        if rule.army:
            if isinstance(self.step, Resolved) and not self._cuts:
                return list(self.step.armies) == [rule.army], rule.army in self.step.armies
            return 0, any(pool.army == rule.army for pool in self.pools)
        if not self._cuts and not self._splits:  # no weight moves the bounds of odds
            total = total_of(rule, self.cache.of(self.step, self.group, ROUGH_ROLLS))
            return total.least, total.most
        if rule.stat:
            return -inf, inf
        if self._splits or self._was_cut:
            return 0, dict(self.battle.layout.limits).get(rule.subject[1], inf)
        return 0, BattleBounds(self.battle).of(self.group, None)[1][rule.subject]

    def shares(self, rule: Rule) -> tuple[float, float]:
        """The least and the most of the budget that goes to the rule's unit or tag."""
        if not isinstance(self.step, Resolved) or self.has_lists or self._cuts:
            return 0, inf if self.totals(rule)[1] else 0
        pools, budget = [army.pool for army in self.step.armies.values()], self.step.budget or 1
        least = min(max((n for n, _ in _floors(pool, rule)), default=0) for pool in pools)
        most = max(min(n for n, _ in _ceilings(pool, rule)) for pool in pools)
        return least / budget, most / budget if self.totals(rule)[1] else 0

    def why_no_more(self, rule: Rule) -> list[Answer]:
        name, layout = rule.subject[1], self.battle.layout
        if rule.army:
            reason = self.step.out.get(name) if isinstance(self.step, Resolved) else None
            return [Answer(f"{name} takes no part: {reason}.", reason.path)] if reason else []
        if rule.stat and rule.stat != "units":
            return []
        most, units = self.totals(rule)[1], self.cache.campaign.units
        names = [name, *(units[name]["tags"] if rule.unit else ())]
        for each, bound in layout.limits:
            if each in names and bound <= most:
                path = ("missions", layout.mission, "limits", each, "max")
                return [Answer(f"The battle's limit on {each} is {bound}.", path)]
        if not most:
            named = [name] if rule.unit else [u for u in units if name in units[u]["tags"]]
            return [answer for unit in named for answer in why(self.cache, self.step, unit)[1]]
        pools = [pool for pool in self.pools if any(_amounts(pool, rule))]
        tightest = (min(_ceilings(pool, rule), key=lambda each: each[0])[1] for pool in pools)
        return [answer for answers in tightest for answer in answers]

    def why_no_fewer(self, rule: Rule) -> list[Answer]:
        if rule.army or (rule.stat and rule.stat != "units"):
            return []
        return [
            answer for pool in self.pools for _, found in _floors(pool, rule) for answer in found
        ]


def _counts(rule: Rule, part: Part) -> bool:
    return part.unit == rule.unit or rule.tag in part.tags or rule.stat == "units"


def _amounts(pool: Pool, rule: Rule) -> list[int]:
    """What a pick of each entry adds: supply for a rule on a share, and otherwise units."""
    return [
        sum(p.copies * (p.cost if rule.share_pct else 1) for p in entry.brings if _counts(rule, p))
        for entry in pool.entries
    ]


def _ceilings(pool: Pool, rule: Rule) -> Iterator[tuple[int, list[Answer]]]:
    """The most that the caps allow, then each limit, then the budget."""
    problem, amounts = pool.problem, _amounts(pool, rule)
    bringing = [entry for entry, amount in zip(pool.entries, amounts, strict=True) if amount]

    def most(bound: int, uses: Sequence[int]) -> int:
        rows = list(zip(amounts, uses, problem.caps, strict=True))
        free = sum(amount * cap for amount, used, cap in rows if not used)
        return free + max((amount * bound // used for amount, used, _ in rows if used), default=0)

    yield most(0, [0] * len(amounts)), [_why_capped(pool, entry) for entry in bringing]
    for key, row in zip(pool.limit_keys, problem.limits, strict=True):
        yield most(*row), [Answer(f"In {pool.army}, {key.name} allows {row.bound}.", key.path)]
    yield most(problem.budget, problem.prices), [_price(pool, entry) for entry in bringing]


def _why_capped(pool: Pool, entry: PoolEntry) -> Answer:
    if entry.cap == entry.max:
        key = "max"
    elif (entry.cap + 1) * entry.price > pool.problem.budget:
        return _price(pool, entry)
    else:
        key = "max_share_pct" if entry.after_pick else "after_pick"
    text = f"In {pool.army}, the {key} of {entry.id} allows {entry.cap}."
    return Answer(text, ("armies", pool.army, "units", entry.id, key))


def _price(pool: Pool, entry: PoolEntry) -> Answer:
    text = f"The price of {entry.id} is {entry.price}, and the budget is {pool.problem.budget}."
    return Answer(text, ("units", entry.brings[0].unit, "cost"))


def _floors(pool: Pool, rule: Rule) -> Iterator[tuple[int, list[Answer]]]:
    """The least that the entries' minimums ask for, then each minimum on the subject."""
    amounts, path = _amounts(pool, rule), ("armies", pool.army, "units")
    placed = [(e, n) for e, n in zip(pool.entries, amounts, strict=True) if e.min and n]
    yield (
        sum(entry.min * amount for entry, amount in placed),
        [
            Answer(f"In {pool.army}, the min of {e.id} is {e.min}.", (*path, e.id, "min"))
            for e, _ in placed
        ],
    )
    for key, row in zip(pool.minimum_keys, pool.problem.minimums, strict=True):
        if list(row.amounts) == amounts:
            yield row.bound, [Answer(f"In {pool.army}, {key.name} asks for {row.bound}.", key.path)]
    if all(amounts):
        yield min(amounts), [Answer(f"Every entry in the pool of {pool.army} counts.", path)]
