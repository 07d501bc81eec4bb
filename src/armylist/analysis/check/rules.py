"""`[[expect]]` rules: what each measures, and whether a sample can settle it."""

from collections import defaultdict
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from ...authoring.load.conditions import compile_gates
from ...authoring.load.model import Rule
from ...authoring.load.source import SourceCampaign
from ...engines.packed import ints
from ...runtime.campaign import Prepared
from ...runtime.format import Gate
from ...runtime.layout import MissionChoice, OneForce, ResolvedBattle
from ...runtime.request import Request
from ...runtime.resolve import Resolved
from ..grid import Grid
from ..odds.battle_bounds import Source, leaves, outermost
from ..odds.battle_sampler import Flags
from ..odds.cache import OddsCache
from ..odds.results import ABSENT, ROUGH_ROLLS, Z95, ZERO, Odds, Spread, Total
from ..odds.stats import spent_pct
from ..reach import groups_of, most_copies
from .examples import Forces, find_example
from .findings import Example, FixTarget, RawFinding, Verdict
from .verdicts import (
    allowed,
    measure_text,
    place_text,
    range_text,
    reading_text,
    rule_text,
    verdict_of,
)

Z = 3.3  # a sample misleads about once in 2,000
ROUGH_Z = 4.3  # for a first look, which adds next to nothing to that
MORE_ROLLS = (8_000, 64_000, 512_000)
SLACK = 1e-9  # of the bound: exact odds are sums of rounded doubles


class Reading(NamedTuple):
    """A rule's measure, and the range in which its true value lies."""

    value: float
    low: float
    high: float


def grid_of(cache: OddsCache, rule: Rule) -> Grid:
    """Where the rule applies. Here and below, it is a rule as it stands for one mission."""
    assert isinstance(rule.mission, str)
    window = Gate(input="progress", ranges=[{"first": rule.progress[0], "last": rule.progress[1]}])
    gates, copies = [window, *compile_gates(rule.when, cache.campaign.inputs)], 0
    if rule.group and ("number" in rule.when or "number" in cache.pins):
        copies = most_copies(groups_of(cache.campaign, rule.mission)[rule.group])
    return cache.grid(rule.mission, gates, copies)


def total_of(rule: Rule, odds: Odds) -> Total:
    """The distribution of what the rule measures. An army counts 1 where it is fielded."""
    kind, name = rule.subject
    if kind == "army":
        chance, only = odds.armies.get(name, 0.0), list(odds.armies) == [name]
        return Total({0: 1 - chance, 1: chance}, int(only), int(name in odds.armies))
    if kind == "stat" and name == "spent_pct":
        return odds.spent_pct or _spent_pct(odds)
    if kind == "stat" and name != "units":
        return odds.stats.get(name, ZERO)
    spread = odds.size if kind == "stat" else spread_of(rule, odds)
    return Total({n: p for n, p in enumerate(spread.counts) if p}, spread.least, spread.most)


def _spent_pct(odds: Odds) -> Total:
    """Of a plain mission. Only lists can pass the budget, and their odds are exact."""
    shares = spent_pct(ints(list(odds.spent.chances)), odds.budget).tolist()
    chances: dict[float, float] = defaultdict(float)
    for share, chance in zip(shares, odds.spent.chances.values(), strict=True):
        chances[share] += chance
    return Total(chances, 0 if odds.error else shares[0], max(shares[-1], 100 if odds.error else 0))


def spread_of(rule: Rule, odds: Odds) -> Spread:
    return odds.units.get(rule.unit, ABSENT) if rule.unit else odds.tags.get(rule.tag or "", ABSENT)


def reading_at(cache: OddsCache, rule: Rule, step: Prepared, rolls: int | None = None) -> Reading:
    if rule.army and isinstance(step, Resolved):
        weights = dict(zip((each.id for each in step.candidates), step.weights, strict=True))
        chance = weights[rule.army] / sum(step.weights) if rule.army in step.armies else 0.0
        return Reading(chance, chance, chance)
    odds = cache.of(step, rule.group, rolls)
    total = total_of(rule, odds)
    if rule.army and isinstance(step, ResolvedBattle):
        total = Total(total.chances, *_army_bounds(step, rule))
    return read(rule, odds, total, ROUGH_Z if rolls == ROUGH_ROLLS else Z)


def _army_bounds(battle: ResolvedBattle, rule: Rule) -> tuple[int, int]:
    """A sample cannot show that an army is never fielded, or always. The layout may."""
    sources = [battle.layout.source]
    if rule.group:
        number = dict(battle.request.inputs).get("number")
        copies = (copy for copy, _ in outermost(battle.layout.source))
        sources = [c.source for c in copies if c.group == rule.group and number in (None, c.number)]
    armies = {pool.army for source in sources for leaf in leaves(source) for pool in leaf.pools}
    return int(all(_holds_only(each, rule.army) for each in sources)), int(rule.army in armies)


def _holds_only(source: Source, army: str | None) -> bool:
    """Whether it has a force of this army whenever it is fielded, and none of another."""
    if isinstance(source, OneForce):
        return {pool.army for pool in source.pools} == {army}
    if isinstance(source, MissionChoice):
        return all(_holds_only(each.layout.source, army) for each in source.options)
    never_empty = any(copy.chance >= 1 for copy in source.copies)
    return never_empty and all(_holds_only(copy.source, army) for copy in source.copies)


def read(rule: Rule, odds: Odds, total: Total, z: float = Z) -> Reading:
    value = (
        total.mean
        if rule.mean
        else spread_of(rule, odds).share
        if rule.share_pct
        else total.at_least(rule.at_least)
    )
    if rule.chance_pct:
        sure = not total.least < rule.at_least <= total.most
    else:
        sure = total.least == total.most == 0
    if sure or not odds.error:
        return Reading(value, value, value)
    noise = (2 * odds.error * z / Z95) ** 2  # Z squared over the rolls
    if rule.mean:
        variance = sum((n - value) ** 2 * chance for n, chance in total.chances.items())
        reach = sqrt(variance * noise) + noise * (total.most - total.least)
        return Reading(value, max(value - reach, total.least), min(value + reach, total.most))
    # Wilson's interval. It is on the safe side for a share, which is scaled to lie from 0 to 1.
    top = max(_most_share(odds), value) if rule.share_pct else 1
    part = value / top
    reach = sqrt(max(part * (1 - part), 0) * noise + noise**2 / 4)
    low, high = (top * (part + noise / 2 + side * reach) / (1 + noise) for side in (-1, 1))
    return Reading(value, max(low, 0) if value else 0, min(high, top) if part < 1 else top)


def _most_share(odds: Odds) -> float:
    """It is over 1 where the lists of a battle have overspent."""
    return max(max(odds.spent_pct.chances) / 100, 1) if odds.spent_pct else 1


def status_of(rule: Rule, reading: Reading) -> str:
    low, high = allowed(rule)
    room = SLACK if rule.stat and rule.mean else 0  # totals of both signs may cancel
    low, high = low - abs(low) * SLACK - room, high + abs(high) * SLACK + room
    if reading.high < low or reading.low > high:
        return "broken"
    return "held" if low <= reading.low and reading.high <= high else "undecided"


def settle(
    cache: OddsCache, rule: Rule, steps: Iterable[Prepared], most_rolls: int
) -> dict[Prepared, Reading]:
    """A reading for each. Where one is undecided it takes more rolls, while that can matter."""
    readings = {step: reading_at(cache, rule, step) for step in dict.fromkeys(steps)}
    for rolls in (each for each in MORE_ROLLS if each <= most_rolls):
        broken = any(status_of(rule, reading) == "broken" for reading in readings.values())
        if broken and rolls > MORE_ROLLS[0]:
            break
        for step, reading in readings.items():
            if status_of(rule, reading) == "undecided":
                readings[step] = reading_at(cache, rule, step, rolls)
                if rolls == most_rolls and status_of(rule, readings[step]) != "held":
                    break  # the rule cannot hold now, and the rest would take long
    return readings


def doubtful(cache: OddsCache, rule: Rule, steps: Iterable[Prepared]) -> list[Prepared]:
    """Those at which a first look does not show the rule to hold, and the two extremes."""
    rough = {step: reading_at(cache, rule, step, ROUGH_ROLLS) for step in dict.fromkeys(steps)}
    ends = sorted(rough, key=lambda step: rough[step].value)
    return [*ends[:1], *ends[-1:], *(s for s in rough if status_of(rule, rough[s]) != "held")]


def fielded(cache: OddsCache, grid: Grid, group: str | None) -> dict[Request, Prepared]:
    """The requests that give a force, or a copy of the group."""
    steps = (cache.prepared(request) for request in grid.requests)
    return {step.request: step for step in steps if cache.fields(step, group, ROUGH_ROLLS)}


def readings_of(
    cache: OddsCache, rule: Rule, grid: Grid, most_rolls: int = MORE_ROLLS[-1]
) -> dict[Request, Reading]:
    """Where the rule is in doubt, and at its extremes. It holds at every other request."""
    steps = fielded(cache, grid, rule.group)
    settled = settle(cache, rule, doubtful(cache, rule, steps.values()), most_rolls)
    return {request: settled[step] for request, step in steps.items() if step in settled}


def judge(
    source: SourceCampaign, cache: OddsCache, number: int, mission: str
) -> tuple[Verdict, list[RawFinding]]:
    whole = source.file.expect[number]
    rule, text = whole.in_mission(mission), rule_text(whole, source.campaign.inputs)
    if not (grid := grid_of(cache, rule)).requests:
        return Verdict(text, "skipped", None, None, "outside --set"), []
    readings = readings_of(cache, rule, grid)
    statuses = {request: status_of(rule, reading) for request, reading in readings.items()}
    verdict = verdict_of(whole, text, statuses.values(), [r.value for r in readings.values()])
    status, size = verdict.status, 0.0
    if status == "held":
        return verdict, []
    low, high = allowed(rule)
    where = [request for request in statuses if statuses[request] == status]
    message, example = f"{mission} fields nothing where this rule applies.", None
    settle_it = "" if rule.stat or rule.army else ", or settle it for certain with a min or a max"
    fix = f"Widen the range{settle_it}."
    path = ("expect", number)
    target = FixTarget((*path, "progress"))
    if where:
        worst = max(where, key=lambda p: max(low - readings[p].value, readings[p].value - high))
        measure = "mean" if rule.mean else "share_pct" if rule.share_pct else "chance_pct"
        value, target = readings[worst].value, FixTarget((*path, measure), worst)
        size = max(low - value, value - high)
        lead = f"In {place_text(rule)} at {grid.where_in_short(where)}, {measure_text(rule)} is"
        measured = (
            f"{reading_text(rule, value)} at {grid.point(worst, where)}"
            if value or rule.stat or status == "broken"
            else f"too small to see at {grid.point(worst, where)}"
        )
        if status == "broken":
            message = f"{lead} outside {range_text(rule)}: it is {measured}."
            fix = _fix(rule, has_groups=bool(groups_of(cache.campaign, mission)))
            example = _example(cache, worst, rule, too_many=value > high)
        else:
            message = f"{lead} too near an end of {range_text(rule)} to decide: it is {measured}."
    name, severity = ("expect", "error") if status == "broken" else ("expect-undecided", "warning")
    found = RawFinding(name, severity, message, fix, path, target, example, mission, size)
    return verdict, [found._replace(details=tuple(grid.where_in_full(where)) if where else ())]


def _fix(rule: Rule, *, has_groups: bool) -> str:
    if rule.army:
        return "Change the weights by which armies or missions are drawn, or widen the range."
    if rule.stat == "spent_pct":
        return "Change the budget, the caps or the costs, or widen the range."
    budget = "the budget or " if rule.stat else ""
    fix = f"Change {budget}the weights, by hand or with the tune command, or widen the range."
    counts_copies = has_groups and not rule.group and not rule.share_pct
    return f"{fix} A group's count and chance_pct move it too." if counts_copies else fix


def _example(cache: OddsCache, request: Request, rule: Rule, too_many: bool) -> Example | None:
    """One force can show a chance or a mean going wrong, but not a share."""

    def shows(forces: Forces) -> Flags:
        held = forces.measured(*rule.subject)
        if rule.mean:
            return held > rule.mean[1] if too_many else held < rule.mean[0]
        return held >= rule.at_least if too_many else held < rule.at_least

    if rule.share_pct:
        return None
    return find_example(cache.shared, cache.prepared(request), shows, group=rule.group)
