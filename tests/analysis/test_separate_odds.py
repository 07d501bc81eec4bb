"""Odds that are put together from a battle's separate forces, held to plain rolls of it."""

import random
from collections import Counter
from math import sqrt

import pytest
import tomlkit

from armylist.analysis.odds.cache import OddsCache
from armylist.analysis.odds.results import Z95
from armylist.formats.sources import load_campaign
from armylist.runtime.request import Request
from support.batches import few_quick

ROLLS = 3_000


def campaign(seed):
    """Pods with own budgets: of small and large armies, of lists, drawn, nested and by chance."""
    rng = random.Random(seed)
    units = {
        f"u{n}": {"cost": rng.randrange(1, 4), "tags": [f"t{n % 2}"], "stats": {"hp": n / 10 - 0.2}}
        for n in range(12)
    }
    armies = {
        f"a{n}": {
            "faction": "f",
            "units": {u: rng.randrange(1, 9) for u in rng.sample(list(units), k)},
        }
        for n, k in enumerate([2, 3, 12, 10])
    }
    lists = {f"l{n}": {"faction": "f", "units": {f"u{n}": 3, "u9": 1}} for n in range(2)}
    missions = {
        f"pod{n}": {"budget": rng.randrange(3, 16), "armies": {f"a{n}": 2, "a2": 1}}
        for n in range(4)
    }
    missions["fixed"] = {"budget": 4, "lists": {"faction": "f", "spread_pct": 100}}
    for name in ("any", "pair", "either", "m"):
        slots = rng.sample(list(missions), 3)
        missions[name] = {"missions": {slot: rng.randrange(1, 4) for slot in slots}}
        if name in ("pair", "m"):
            groups = {
                f"g{k}": {"missions": {slot: 1}, "count": rng.choice([1, 2])}
                | {"chance_pct": rng.choice([100, 40])}
                for k, slot in enumerate(slots)
            }
            missions[name] = {"groups": groups | {"own": {"budget": 7, "armies": {"a3": 1}}}}
    things = {"units": units, "armies": armies, "lists": lists, "missions": missions}
    return {"factions": {"f": {}}, **things}


def loaded(tmp_path, data):
    (path := tmp_path / "game.toml").write_text(tomlkit.dumps(data))
    return load_campaign(path)


def agree(mean, values, error):
    seen = sum(values) / len(values)
    deviation = max(sqrt(sum((each - seen) ** 2 for each in values) / len(values)), 0.05)
    noise = deviation * sqrt(1 / len(values) + (2 * error / Z95) ** 2)
    assert abs(mean - seen) <= 4.5 * noise


@pytest.mark.parametrize("mission", ["m", "either"])
@pytest.mark.parametrize("seed", few_quick(range(5), 1))
def test_every_figure_is_that_of_plain_rolls(tmp_path, seed, mission):
    game = loaded(tmp_path, campaign(seed))
    odds = OddsCache(game, 2_000).odds(Request(mission))
    assert not odds.lineups  # no battle was rolled
    battles = [game.roll(mission, seed=n) for n in range(ROLLS)]

    def check(mean, of):
        agree(mean, [of(battle) for battle in battles], odds.error)

    def total(battle, of):
        return sum(n * of(game.units[unit]) for unit, n in battle.units.items())

    budget = sum(battle.budget for battle in battles) / ROLLS
    for name, spread in odds.units.items():
        counts = [battle.units.get(name, 0) for battle in battles]
        agree(spread.mean, counts, odds.error)
        agree(spread.at_least(2), [n >= 2 for n in counts], odds.error)
        assert spread.least <= min(counts) <= max(counts) <= spread.most
        cost = game.units[name]["cost"]
        assert spread.share == pytest.approx(spread.mean * cost / budget, rel=0.05)
    assert {unit for battle in battles for unit in battle.units} <= odds.units.keys()
    check(odds.tags["t0"].mean, lambda b: total(b, lambda unit: "t0" in unit["tags"]))
    check(odds.size.mean, lambda b: sum(b.units.values()))
    check(odds.spent.mean, lambda b: b.spent)
    check(odds.spent.miss * budget, lambda b: abs(b.spent - b.budget))
    check(odds.spent_pct.mean, lambda b: 100 * b.spent / b.budget if b.budget else 100)
    assert max(100 * b.spent / (b.budget or 1) for b in battles) <= odds.spent_pct.most
    hp = odds.stats["hp"]
    totals = [round(total(b, lambda unit: unit["stats"][0]["value"]), 6) for b in battles]
    agree(hp.mean, totals, odds.error)
    agree(hp.at_least(middle := hp.usual[1]), [each >= middle for each in totals], odds.error)
    assert hp.least <= min(totals) <= max(totals) <= hp.most
    for name, chance in odds.armies.items():
        check(chance, lambda b, name=name: any(name in (f.army, f.list) for f in b.groups))
    assert {f.army or f.list for battle in battles for f in battle.groups} <= odds.armies.keys()
    whole = OddsCache(game, 20_000).of_whole(OddsCache(game).prepared(Request(mission)))
    assert odds.missions == pytest.approx(whole.missions, abs=0.02)
    assert odds.groups == pytest.approx(whole.groups, abs=0.03)


def test_a_group_and_its_copies_have_the_odds_of_plain_rolls(tmp_path):
    data = campaign(0)
    wave = {"count": 3, "budget": 5, "budget_by": {"number": [[1, 1], [3, 3]]}, "armies": {"a2": 1}}
    data["missions"]["m"]["groups"]["wave"] = wave | {"chance_pct": 60}
    cache = OddsCache(game := loaded(tmp_path, data), 2_000)
    forces = [f for n in range(1_000) for f in game.roll("m", seed=n).groups if f.group == "wave"]
    found = cache.by_number(cache.prepared(Request("m")), "wave", [1, 2, 3])
    for number, odds in {**found, None: cache.odds(Request("m"), "wave")}.items():
        assert not odds.lineups
        own = [force for force in forces if number in (None, force.number)]
        agree(odds.spent.mean, [force.spent for force in own], odds.error)
        agree(odds.units["u3"].chance, ["u3" in force.units for force in own], odds.error)


@pytest.mark.slow
def test_the_margin_holds_where_one_sample_serves_many_copies(tmp_path):
    """Each army's name gives it other seeds, so these are 60 samples of the same odds."""
    data = campaign(0)
    data["armies"] = {f"a{n}": data["armies"]["a2"] for n in range(60)}
    data["missions"] = {
        name: {"groups": {"g": {"count": 8, "budget": 9, "armies": {name: 1}}}}
        for name in data["armies"]
    }
    cache = OddsCache(loaded(tmp_path, data), 250)
    every = [cache.odds(Request(name)) for name in data["missions"]]
    count = every[0].units["u3"].quantile(0.5) + 1
    chances = [odds.units["u3"].at_least(count) for odds in every]
    within = Counter(abs(p - sum(chances) / 60) <= every[0].error for p in chances)
    assert within[True] >= 54
    assert len(set(chances)) > 30


@pytest.mark.parametrize(
    "link",
    [
        lambda data: data["missions"]["m"].update(limits={"u1": {"max": 1}}),
        lambda data: data["missions"]["m"].update(budget=30),
        lambda data: data["armies"]["a3"].update(after_pick=0.5),
        lambda data: data["armies"]["a3"].update(progress=[50, 100]),
    ],
)
def test_forces_that_are_linked_or_may_fail_are_sampled(tmp_path, link):
    link(data := campaign(0))
    assert OddsCache(loaded(tmp_path, data), 300).odds(Request("m")).lineups
