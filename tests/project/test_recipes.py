"""Each recipe is one command away, passes a strict check, and does what its page says."""

import random
import re
from itertools import product

import pytest

import armylist
from armylist.authoring.load.documents import RECIPES
from support.paths import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_passes_a_strict_check(cli, tmp_path, name):
    status, out, _ = cli("init", tmp_path, "--recipe", name)
    assert status == 0
    assert cli("roll", tmp_path, *out.split()[-2:])[0] == 0
    status, out, notes = cli("check", tmp_path, "--strict")
    assert (status, notes) == (0, ""), out


@pytest.mark.parametrize("name", RECIPES)
def test_the_command_at_the_top_of_a_recipe_works(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    cli("init", ".", "--recipe", name)
    text = (tmp_path / "campaign.toml").read_text(encoding="utf-8")
    [command] = re.findall(r"^# +armylist (.*)", text, re.MULTILINE)
    assert cli(*command.split())[0] == 0


def test_the_page_has_the_recipes_in_the_order_of_the_help():
    page = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
    for start in (r"\| \[`", "## "):
        assert re.findall(rf"(?m)^{start}(\w+)", page) == list(RECIPES)


def test_an_unknown_recipe_gets_a_suggestion(cli, tmp_path):
    assert 'Did you mean "war"?' in cli("init", tmp_path, "--recipe", "wars")[2]


def test_a_war_keeps_to_its_stock_and_never_repeats_an_army():
    campaign, rng = armylist.load(RECIPES["war"]), random.Random(0)
    stock, recent = {"tank": 9, "artillery": 6}, []
    for progress in range(101):
        luck = rng.randint(-2, 2)
        request = {"inputs": {"luck": luck}, "at_most": stock, "recent": recent}
        force = campaign.roll("assault", progress=progress, seed=progress, **request)
        assert force.army not in recent
        assert force.budget == (500 + 8 * progress) * (10 + luck) // 10
        stock["tank"] -= force.units.get("tank", 0)
        stock["artillery"] -= force.units.get("howitzer", 0)
        recent = [force.army]
    assert stock == {"tank": 0, "artillery": 0}


@pytest.mark.slow
def test_raids_spend_their_budget_under_a_head_count():
    campaign = armylist.load(RECIPES["raids"])
    for budget in range(400, 3201, 200):
        odds = armylist.simulate(campaign, "raid", budget=budget, rolls=1000)
        assert odds.spent.mean >= 0.98 * budget
        assert len(odds.size.counts) <= 25


def test_a_richer_colony_meets_better_raiders_and_no_more_than_24():
    campaign = armylist.load(RECIPES["raids"])
    for seed in range(20):
        raids = [
            campaign.roll("raid", seed=seed, inputs={"wealth": wealth})
            for wealth in (0, 100_000, 400_000)
        ]
        assert [raid.budget for raid in raids] == [400, 1600, 3200]
        assert all(len(raid.picks) <= 24 for raid in raids)
        poor, _, rich = (raid.spent / len(raid.picks) for raid in raids)
        assert poor < rich


def test_every_party_meets_an_encounter_of_its_size():
    campaign = armylist.load(RECIPES["tabletop"])
    difficulties = {"easy": 0.8, "normal": 1, "hard": 1.25}
    for seed, party in enumerate(product(range(1, 9), range(1, 11), difficulties)):
        players, level, difficulty = party
        inputs = {"players": players, "level": level, "difficulty": difficulty}
        force = campaign.roll("ambush", seed=seed, inputs=inputs)
        budget = 60 * players * (1 + 2.5 * (level - 1) / 9) * difficulties[difficulty]
        assert force.budget == pytest.approx(budget, abs=1)
        assert 1 <= len(force.picks) <= 3 * players
        assert level >= 4 or not {"ogre", "troll"} & set(force.units)


@pytest.mark.parametrize(("alert", "relief"), [(1, {0}), (2, {0, 1}), (3, {0, 1})])
def test_each_alert_level_adds_a_pod_and_reinforcements_come_later(alert, relief):
    campaign, seen = armylist.load(RECIPES["pods"]), set()
    for seed in range(20):
        battle = campaign.roll("sabotage", seed=seed, inputs={"alert": alert})
        turns = [campaign.group(battle, pod).get("extra", {}).get("turn") for pod in battle.groups]
        assert turns.count(None) == 2 + alert
        seen.add(turns.count(5))
    assert seen == relief


def test_each_pod_has_one_leader_and_a_battle_one_warden():
    campaign = armylist.load(RECIPES["pods"])
    for seed in range(100):
        battle = campaign.roll("sabotage", progress=100, seed=seed, inputs={"alert": 3})
        assert battle.units.get("warden", 0) <= 1
        assert len(battle.groups) in (5, 6)
        for pod in battle.groups:
            assert sum(pod.units.get(u, 0) for u in ("sergeant", "handler", "warden")) == 1
            assert "hound" not in pod.units or "handler" in pod.units


def test_rounds_grow_until_the_sixth():
    campaign = armylist.load(RECIPES["waves"])
    *growing, last = (
        campaign.roll("round", seed=0, inputs={"round": number}).budget
        for number in (*range(1, 7), 10_000)
    )
    assert growing == sorted(set(growing))
    assert last == growing[-1]


def test_every_tenth_wave_has_the_boss_in_any_round():
    campaign = armylist.load(RECIPES["waves"])
    for number in (1, 2, 10_000):
        waves = campaign.roll("round", seed=number, inputs={"round": number}).groups
        assert [wave.units.get("giant", 0) for wave in waves] == [0] * 9 + [1]
        assert [wave.budget for wave in waves] == sorted({wave.budget for wave in waves})
