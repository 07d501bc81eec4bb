"""Proofs that rules cannot hold, whatever values `tune` writes. Finding none proves nothing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from functools import partial
from itertools import permutations
from math import ceil, inf
from typing import Any, NamedTuple

from ...analysis.check.rules import fielded, reading_at, status_of
from ...analysis.check.verdicts import allowed, measure_text, place_text, reading_text, rule_text
from ...analysis.grid import Grid
from ...analysis.odds.cache import OddsCache
from ...analysis.reach import armies_of, groups_of
from ...analysis.why import Answer
from ...analysis.wording import SURE, amount
from ...authoring.load.model import Rule
from ...authoring.load.source import SourceCampaign
from ...runtime.context import Context
from ...runtime.errors import Problem
from ...runtime.request import Request
from ...runtime.resolve import Resolved
from .goal import Goal
from .reachable import Reachable
from .settings import Setting

ROOM = 1e-6  # by which two figures must differ, to be more than rounding
KEYS_NAMED = 6


class Proof(NamedTuple):
    kind: str  # "conflict", "sum", "bound", "certainty", "fixed" or "nowhere"
    message: str
    rules: list[int]  # their places among the campaign's rules, from 0
    places: list[Problem]  # each of those rules, then each key that is to blame

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"places": [place._asdict() for place in self.places]}


class _Argument(NamedTuple):
    """A proof at one request."""

    kind: str
    text: str
    goals: Sequence[Goal]
    keys: Callable[[], list[Answer]] = list


def find_proofs(
    source: SourceCampaign, cache: OddsCache, goals: Sequence[Goal], moved: Set[Setting]
) -> list[Proof]:
    """`moved` has each setting that a change may reach. Each set of rules gets one proof."""
    proofs = {tuple(proof.rules): proof for proof in _nowhere(source, goals, bool(cache.pins))}
    alike: dict[Hashable, list[Goal]] = defaultdict(list)  # those that measure the same forces
    for goal in goals:
        if goal.before:
            alike[goal.mission, goal.rule.group, "number" in goal.grid.axes].append(goal)
    for own in alike.values():
        for argument, where in _arguments(cache, own, moved):
            numbers = sorted(goal.number for goal in argument.goals)
            if not any(set(known) <= set(numbers) for known in proofs):
                text = f"In {place_text(own[0].rule)} at {where}, {argument.text}"
                proofs[tuple(numbers)] = _proof(
                    source, argument.kind, text, numbers, argument.keys()
                )
    return list(proofs.values())


def _proof(
    source: SourceCampaign, kind: str, text: str, numbers: list[int], keys: Sequence[Answer] = ()
) -> Proof:
    rules, inputs = source.file.expect, source.campaign.inputs
    blamed = {key.path: key.text for key in keys if key.path}
    named = [(("expect", n), f"{rule_text(rules[n], inputs)}.") for n in numbers]
    places = [
        source.problem(path, about)._replace(message=about)
        for path, about in (*named, *list(blamed.items())[:KEYS_NAMED])
    ]
    return Proof(kind, text, numbers, places)


def _nowhere(source: SourceCampaign, goals: Sequence[Goal], pinned: bool) -> Iterator[Proof]:
    applied = {goal.number for goal in goals if goal.grid.requests}
    for goal in goals:
        if goal.number not in applied and not pinned:
            text = "This rule applies nowhere. Change its progress or its when, or delete it."
        elif goal.grid.requests and not goal.before and not _may_field(source, goal):
            text = f"{goal.mission} fields nothing where this rule applies."
        else:
            continue
        yield _proof(source, "nowhere", text, [goal.number])


def _may_field(source: SourceCampaign, goal: Goal) -> bool:
    """Whether shares or weights could be why nothing is fielded."""
    campaign = source.campaign
    fills = (campaign.armies[army]["fill"] for army in armies_of(campaign, goal.mission))
    return bool(groups_of(campaign, goal.mission)) or "menace" in fills


def _arguments(
    cache: OddsCache, goals: Sequence[Goal], moved: Set[Setting]
) -> Iterator[tuple[_Argument, str]]:
    """Each, with where it shows. The goals are about one mission, or one group of it."""
    if all(goal.held for goal in goals):
        return
    mission, group = goals[0].mission, goals[0].rule.group
    splits = [gate for goal in goals for gate in goal.grid.gates]
    copies = max(int(n) for goal in goals for n in goal.grid.axes.get("number", [0]))
    grid = Grid([cache.campaign], mission, cache.pins, copies=copies if group else 0, splits=splits)
    applying = {}
    for request in grid.requests:
        context = Context(cache.campaign, request)
        own = tuple(goal for goal in goals if not context.failed(goal.grid.gates))
        if not all(goal.held for goal in own):
            applying[request] = own
    everywhere, grid.requests = grid.requests, list(applying)
    steps, grid.requests = fielded(cache, grid, group), everywhere
    alike: dict[Hashable, list[Request]] = defaultdict(list)
    for request, step in steps.items():
        number = dict(request.inputs).get("number")
        alike[cache.identity(step), number, applying[request]].append(request)
    found: dict[Hashable, tuple[_Argument, list[Request]]] = {}
    for requests in alike.values():
        reachable = Reachable(cache, steps[requests[0]], group, moved)
        for argument in _arguments_at(reachable, applying[requests[0]]):
            found.setdefault((argument.text, *argument.goals), (argument, []))[1].extend(requests)
    for argument, requests in sorted(found.values(), key=lambda each: _order(*each)):
        yield argument, grid.where(requests)


def _order(argument: _Argument, requests: list[Request]) -> tuple[bool, int, int]:
    """What would stand with nothing held comes first, then the fewest rules and the most places."""
    return argument.kind == "fixed", len(argument.goals), -len(requests)


def _arguments_at(reachable: Reachable, goals: Sequence[Goal]) -> Iterator[_Argument]:
    for goal in goals:
        if not goal.held and (found := _bound(reachable, goal) or _unmoved(reachable, goal)):
            yield found
    for lower, upper in permutations(goals, 2):
        if lower.held and upper.held:
            continue
        if (least := _implied(reachable, lower.rule, upper.rule)) > allowed(upper.rule)[1] + ROOM:
            text = (
                f"one rule needs {measure_text(upper.rule)} to be at least "
                f"{reading_text(upper.rule, least)}, and the other allows at most "
                f"{reading_text(upper.rule, allowed(upper.rule)[1])}."
            )
            yield _Argument("conflict", text, (lower, upper))
    yield from _army_sums(reachable, goals)
    yield from _share_sums(reachable, goals)


def _bound(reachable: Reachable, goal: Goal) -> _Argument | None:
    rule = goal.rule
    least, most = reachable.shares(rule) if rule.share_pct else reachable.totals(rule)
    ends = (least >= rule.at_least, most >= rule.at_least) if rule.chance_pct else (least, most)
    low, high = allowed(rule)
    if low > ends[1] + ROOM:
        text, keys = _bound_text(rule, "more", most), reachable.why_no_more
    elif high < ends[0] - ROOM:
        text, keys = _bound_text(rule, "less", least), reachable.why_no_fewer
    else:
        return None
    return _Argument("bound", f"{text}, whatever the weights.", [goal], partial(keys, rule))


def _bound_text(rule: Rule, side: str, bound: float) -> str:
    if rule.army:
        return f"the army {rule.army} is {'always' if bound else 'never'} fielded"
    if rule.stat:
        total = measure_text(rule.model_copy(update={"mean": (0, 0)})).replace(" mean ", " ", 1)
        return f"{total} is never {side} than {amount(bound)}"
    subject = rule.unit or f"units tagged {rule.tag}"
    if not bound:
        return f"{subject} cannot appear"
    if rule.share_pct:
        return f"the supply share of {subject} is never {side} than {reading_text(rule, bound)}"
    return f"the count of {subject} is never {side} than {bound:.0f}"


def _unmoved(reachable: Reachable, goal: Goal) -> _Argument | None:
    """What no change can take to 0% or 100%, or can move at all."""
    rule, (low, high) = goal.rule, allowed(goal.rule)
    never = high == 0 and not (rule.stat and rule.mean)
    always = low == 1 and bool(rule.chance_pct)
    if reachable.same_forces and (never or always):
        value = reading_at(reachable.cache, rule, reachable.step).value
        if value > 0 if never else value < SURE:
            end = reading_text(rule, high)
            way = "a gate" if rule.army else f"a {'max' if never else 'min'}"
            text = (
                f"a weight can bring {measure_text(rule)} near to {end}, but never to {end}. "
                f"Widen the range, or set {way}."
            )
            return _Argument("certainty", text, [goal])
    if reachable.is_fixed(rule):
        reading = goal.before.get(reachable.step.request)
        if reading and status_of(rule, reading) == "broken":
            cause = (
                "the forces come from hand-written lists"
                if not reachable.pools
                else "each value that could move it is held, or 0"
            )
            text = f"{measure_text(rule)} stays {reading_text(rule, reading.value)}: {cause}."
            return _Argument("fixed", text, [goal])
    return None


def _implied(reachable: Reachable, given: Rule, other: Rule) -> float:
    """The least that the other rule's measure can be, if the given rule holds."""
    if not _is_within(reachable, given, other):
        return -inf
    low, supply = allowed(given)[0], _supply_of_one(reachable, given)
    if other.share_pct and given.share_pct:
        return low
    if given.share_pct and not supply:
        return -inf
    least, most = reachable.totals(given)
    is_count = given.stat in (None, "units")
    if given.chance_pct:
        reached = ceil(given.at_least) if is_count else given.at_least
        if other.chance_pct:
            return low if other.at_least <= reached else -inf
        mean = least + low * max(reached - least, 0) if least > -inf else -inf
    else:
        mean = low / supply if given.share_pct else low
    if other.share_pct:
        return mean * supply if supply else -inf
    if other.mean:
        return mean
    short = ceil(other.at_least) - 1 if is_count else other.at_least  # the most that falls short
    return min((mean - short) / (most - short), 1) if most > short else -inf


def _is_within(reachable: Reachable, inner: Rule, outer: Rule) -> bool:
    """Whether every force has at least as much of the outer subject as of the inner."""
    if inner.unit and outer.tag:
        return outer.tag in reachable.cache.campaign.units[inner.unit]["tags"]
    return inner.subject == outer.subject or bool(
        outer.stat == "units" and (inner.unit or inner.tag)
    )


def _supply_of_one(reachable: Reachable, rule: Rule) -> float:
    """The share of the budget that one of the rule's units takes, or 0 if that varies."""
    step = reachable.step
    if not rule.unit or not isinstance(step, Resolved) or not step.budget:
        return 0
    return reachable.cache.campaign.units[rule.unit]["cost"] / step.budget


def _army_sums(reachable: Reachable, goals: Sequence[Goal]) -> Iterator[_Argument]:
    """One force comes from exactly one army."""
    own = [goal for goal in goals if goal.rule.army]
    if not isinstance(reachable.step, Resolved) or not reachable.pools:
        return
    lows = {g.rule.army: g for g in sorted(own, key=lambda g: allowed(g.rule)[0])}
    highs = {g.rule.army: g for g in sorted(own, key=lambda g: -allowed(g.rule)[1])}
    if (total := sum(allowed(goal.rule)[0] for goal in lows.values())) > 1 + ROOM:
        text = f"the chances of these armies must add up to at least {100 * total:g}%."
        yield _Argument("sum", text, [goal for goal in lows.values() if allowed(goal.rule)[0]])
    armies = list(reachable.step.armies if reachable.same_forces else ())
    total = sum(allowed(highs[army].rule)[1] if army in highs else 1 for army in armies)
    if armies and total < 1 - ROOM:
        text = f"the chances of all the armies may add up to only {100 * total:g}%."
        yield _Argument("sum", text, [highs[army] for army in armies])


def _share_sums(reachable: Reachable, goals: Sequence[Goal]) -> Iterator[_Argument]:
    """Only hand-written lists may spend more than the budget."""

    def needed(goal: Goal) -> float:
        rule, low = goal.rule, allowed(goal.rule)[0]
        if rule.share_pct:
            return low
        return low * (1 if rule.mean else ceil(rule.at_least)) * _supply_of_one(reachable, rule)

    taken, counted, total = [], set[str](), 0.0
    for goal in sorted(() if reachable.has_lists else goals, key=needed, reverse=True):
        if needed(goal) > 0 and counted.isdisjoint(units := _units_of(reachable, goal.rule)):
            taken.append(goal)
            counted |= units
            if (total := total + needed(goal)) > 1 + ROOM:
                text = f"these units must take at least {100 * total:.4g}% of the budget together."
                yield _Argument("sum", text, taken)
                return


def _units_of(reachable: Reachable, rule: Rule) -> set[str]:
    """Each unit that the rule may count."""
    campaign = reachable.cache.campaign
    entries = (entry for pool in reachable.pools for entry in campaign.armies[pool.army]["entries"])
    return {
        *(
            name
            for name, unit in campaign.units.items()
            if name == rule.unit or rule.tag in unit["tags"]
        ),
        *(entry["unit"] for entry in entries if rule.tag in entry.get("added_tags", ())),
    }
