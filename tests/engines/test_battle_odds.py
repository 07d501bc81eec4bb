"""Sampled battles are the roll's, and no battle passes the bounds that the odds give."""

import random
from collections import Counter
from typing import NamedTuple

import pytest

import armylist
from armylist.analysis.odds import battles as sampled
from armylist.analysis.odds.requests import simulate
from armylist.analysis.odds.results import ABSENT
from armylist.runtime.campaign import prepare
from armylist.runtime.request import make_request
from support import campaigns, oracle
from support.batches import batches
from support.battle_oracle import Battles
from support.ports import battle_edges

WRAP = 2**32


class Row(NamedTuple):
    """A battle, or one fielded copy."""

    forces: list  # of `battle_oracle.Fielded`
    budget: int
    missions: set

    @property
    def held(self):
        return sum((each.held for each in self.forces), Counter())

    @property
    def lineup(self):
        units = sum((Counter(each.force["units"]) for each in self.forces), Counter())
        return tuple(sorted(units.items()))


def near(value):
    return pytest.approx(value, rel=1e-9, abs=1e-12)


def over(values, total):
    return near({value: n / total for value, n in Counter(values).items()})


def rows_of(part, group, number):
    if group is None:
        return [Row(part.forces, part.own_budget, {name for name, _ in part.missions})]
    return [
        Row(
            [each for each in part.forces if (each.force["group"], each.force["number"]) == copy],
            budget,
            {name for name, outer in part.missions if outer == copy},
        )
        for copy, budget in part.copies
        if copy[0] == group and number in (None, copy[1])
    ]


def assert_spreads(odds, rows, budget):
    helds = [row.held for row in rows]
    kinds = {kind for held in helds for kind in held}
    wanted = [(odds.size, helds)]
    for unit in {*odds.units, *(kind.unit for kind in kinds)}:
        own = [Counter({k: n for k, n in held.items() if k.unit == unit}) for held in helds]
        wanted.append((odds.units.get(unit, ABSENT), own))
    for tag in {*odds.tags, *(tag for kind in kinds for tag in kind.tags)}:
        wanted.append((odds.tags.get(tag, ABSENT), [oracle.tagged(held, tag) for held in helds]))
    for spread, each in wanted:
        counts = [held.total() for held in each]
        assert {n: p for n, p in enumerate(spread.counts) if p} == over(counts, len(rows))
        assert spread.share == near(sum(map(oracle.cost, each)) / max(budget, 1))
        assert spread.least <= min(counts) <= max(counts) <= spread.most


def assert_tally(odds, rows, ranked):
    size, budget = len(rows), sum(row.budget for row in rows)
    spent = [sum(each.force["spent"] for each in row.forces) for row in rows]
    assert odds.budget == round(budget / size)
    assert odds.spent.chances == over(spent, size)
    assert odds.spent.mean == near(sum(spent) / size)
    gap = sum(abs(total - row.budget) for total, row in zip(spent, rows, strict=True))
    assert odds.spent.miss == near(gap / max(budget, 1))
    sources = [{f.get("army") or f["list"] for f, *_ in row.forces} for row in rows]
    assert odds.armies == over((name for names in sources for name in names), size)
    assert odds.missions == over((name for row in rows for name in row.missions), size)
    assert odds.steered == near(sum(any(f["steered"] for f, *_ in r.forces) for r in rows) / size)
    assert odds.one_kind == near(sum(len(row.lineup) == 1 for row in rows) / size)
    assert_spreads(odds, rows, budget)
    if ranked:
        lineups = Counter(row.lineup for row in rows)
        assert [x.chance for x in odds.lineups] == near(
            [n / size for _, n in lineups.most_common(10)]
        )
        for each in odds.lineups:
            assert each.chance == near(lineups[tuple(sorted(each.units.items()))] / size)
        if pairs := sum(n * (n - 1) for n in lineups.values()):
            assert odds.repeat == near(pairs / (size * (size - 1)))


def assert_samples_alike(loaded, battles, request, first, rolls, ranked=True):
    """For the whole battle and for each group. Gives the number of odds compared."""
    seeds = [(first + i) % WRAP for i in range(rolls)]
    parts = {seed: part for seed in seeds if (part := battles.roll(request, seed))}
    for seed, part in parts.items():
        forces = loaded.roll(**request, seed=seed).groups
        assert [force.to_json() for force in forces] == [each.force for each in part.forces]
    prepared = prepare(loaded, make_request(loaded.inputs, **request))
    copies = [copy[0] for part in parts.values() for copy, _ in part.copies]
    skipped = [name for part in parts.values() for name in {each[0] for each in part.skipped}]
    number, compared = request.get("inputs", {}).get("number"), 0
    for group in (None, *sorted({*copies, *skipped})):
        print(request, first, group)
        rows = [row for part in parts.values() for row in rows_of(part, group, number)]
        if not rows:
            with pytest.raises(armylist.CannotFieldError):
                simulate(prepared, rolls, first, group=group)
            continue
        odds = simulate(prepared, rolls, first, group=group)
        assert_tally(odds, rows, ranked)
        assert odds.groups == over([g for g in copies if group in (None, g)], len(parts))
        assert odds.skipped == over([g for g in skipped if group in (None, g)], len(parts))
        assert odds.failures.chance == near(1 - len(parts) / rolls)
        assert odds.failures.skipped.keys() == set(skipped)
        assert bool(odds.failures.out) == (len(parts) < rolls)
        compared += 1
    return compared


@batches(1000, 1200)
def test_simulate_is_roll_on_random_battles(load, batch):
    compared = 0
    for number in batch:
        print(f"campaigns.battle_campaign(random.Random({number}))")
        rng = random.Random(number)
        campaign = campaigns.battle_campaign(rng)
        loaded, battles = load(campaign), Battles(campaign, load)
        for first in (WRAP - 5, number * 7919):
            request = campaigns.battle_request(rng, campaign)
            compared += assert_samples_alike(loaded, battles, request, first, 12)
    assert compared > 30


@pytest.mark.slow
@pytest.mark.parametrize("name", battle_edges.SUITES)
@pytest.mark.parametrize("at_a_time", [20, 10**6])
def test_simulate_is_roll_on_each_edge(load, monkeypatch, name, at_a_time):
    monkeypatch.setattr(sampled, "FORCES_AT_A_TIME", at_a_time)
    campaign, requests = battle_edges.SUITES[name]()
    loaded, battles = load(campaign), Battles(campaign, load)
    for request in requests:
        request.pop("seeds", None)
        is_battle = campaign["missions"][request["mission"]].keys() & {"groups", "missions"}
        if is_battle and "stranger" not in str(request):
            assert_samples_alike(loaded, battles, request, 0, 16, ranked=at_a_time > 20)


@batches(1200, 1300)
def test_a_sample_of_one_seed_gives_the_rolls_reasons(load, batch):
    seen = Counter()
    for number in batch:
        rng = random.Random(number)
        campaign = campaigns.battle_campaign(rng)
        loaded = load(campaign)
        for request in [campaigns.battle_request(rng, campaign) for _ in range(6)]:
            try:
                battle = loaded.roll(**request, seed=number)
            except armylist.CannotFieldError as error:
                refusal = str(error)
            else:
                odds = armylist.simulate(loaded, **request, rolls=1, seed=number)
                skipped = {each.path: each for each in battle.skipped}
                for group, (path, reason) in odds.failures.skipped.items():
                    name, why = next(iter(skipped[path].reasons.items()))
                    assert (skipped[path].group, str(reason)) == (group, f"{name} is out as {why}")
                    seen["skipped"] += 1
                continue
            with pytest.raises(armylist.CannotFieldError) as raised:
                armylist.simulate(loaded, **request, rolls=1, seed=number)
            assert str(raised.value) == refusal
            seen["refused"] += 1
    assert min(seen["skipped"], seen["refused"]) > 3
