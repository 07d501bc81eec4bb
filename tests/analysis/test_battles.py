"""Check, diff, add and tune on battles, each held to plain rolls."""

import json
import re
import shlex
from statistics import fmean

import pytest

import armylist

BASE = """
factions.f = {}
units = { grunt = { cost = 10 }, brute = { cost = 30 }, ace = { cost = 40 }, imp = { cost = 7 } }
armies.gang = { faction = "f", units = { grunt = 10, brute = 5, ace = 2, imp = 3 } }

[missions.siege]
progress = [0, 3]
budget = 400
armies = { gang = 1 }
"""
PODS = "groups.pod = { count = 4 }\n"


@pytest.fixture
def write(tmp_path):
    def write(text, name="c.toml", base=BASE):
        (tmp_path / name).write_text(base + text)
        return tmp_path / name

    return write


def findings(cli, path):
    return {each["rule"]: each for each in json.loads(cli("check", path, "--json")[1])["findings"]}


def replay(path, example):
    request = {key: example[key] for key in ("progress", "seed", "inputs")}
    return armylist.load(path).roll(example["mission"], **request)


def chance(path, unit):
    campaign = armylist.load(path)
    return fmean(unit in campaign.roll("siege", seed=seed).units for seed in range(2000))


def test_a_sound_battle_has_no_finding_and_its_army_counts_as_used(cli, write):
    assert findings(cli, write(PODS)) == {}


def test_a_skipped_copy_is_reported_at_its_group_unless_silenced(cli, write):
    path = write(PODS + "groups.scout = { budget = 5, chance_pct = 30 }")
    found = findings(cli, path)["empty-group"]
    assert found["path"] == ["missions", "siege", "groups", "scout"]
    assert "is over the budget of 5" in found["message"]
    assert [each.path for each in replay(path, found["example"]).skipped] == ["scout/1"]
    assert not findings(
        cli, write(PODS + 'groups.scout = { budget = 5, silence = ["empty-group"] }')
    )


def test_a_battle_that_fields_nothing_is_an_error(cli, write):
    found = findings(cli, write("groups.pod = { count = 100 }\ncarry_over = false"))
    assert found["cannot-field"]["severity"] == "error"


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ("groups.pod = { budget = 100 }", "no copy with a share is there"),
        (PODS + "limits = { grunt.max = 9, imp.max = 2, brute.max = 2, ace.max = 0 }", "siege"),
    ],
)
def test_unspent_supply_is_of_the_whole_battle(cli, write, groups, cause):
    found = findings(cli, path := write(groups))["unspent-supply"]
    assert cause in found["message"]
    battle = replay(path, found["example"])
    assert battle.spent < 0.9 * battle.budget


def test_a_skipped_copy_of_a_drawn_mission_is_reported_in_that_mission(cli, write):
    top = "groups.scout.budget = 5\n[missions.any]\nprogress = [0, 0]\nmissions.siege = 1"
    found = json.loads(cli("check", write(PODS + top), "--json")[1])["findings"]
    assert {tuple(each["path"]) for each in found} == {("missions", "siege", "groups", "scout")}


def test_a_rule_breaks_at_one_number_of_a_group(cli, write):
    path = write(
        "groups.wave = { count = 5, budget = 35, budget_by.number = [[3, 1], [4, 3], [5, 1]] }\n"
        + PODS
        + '[[expect]]\nmission = "siege"\ngroup = "wave"\nwhen.number = [2, inf]\n'
        + 'unit = "ace"\nchance_pct = [0, 0]'
    )
    found = findings(cli, path)["expect"]
    assert "a copy of wave in siege at number 4," in found["message"]
    assert "ace" in replay(path, found["example"]).groups[4 + 3].units
    see = next(line for line in cli("check", path)[1].splitlines() if "See:" in line)
    assert cli(*shlex.split(see)[2:])[0] == 0


def test_diff_sees_a_limit_and_a_group_and_nothing_else(cli, write):
    old = write(PODS)
    assert json.loads(cli("diff", old, old, "--json")[1]) == {"changes": []}
    new = write("groups.pod = { count = 5 }\nlimits.ace.max = 0", "new.toml")
    changes = json.loads(cli("diff", old, new, "--json")[1])["changes"]
    moved = {(each["kind"], each["subject"]): (each["before"], each["after"]) for each in changes}
    assert moved["group", "pod"] == (4, 5)
    assert moved["chance", "ace"] == pytest.approx((chance(old, "ace"), 0), abs=0.03)
    assert ("budget", "") not in moved


@pytest.mark.slow
def test_add_solves_the_chance_in_a_whole_battle(cli, write):
    path = write(PODS)
    assert cli("add", path, "ogre", "--cost", 50, "--to", "gang", "--chance", 20, "--write")[0] == 0
    assert chance(path, "ogre") == pytest.approx(0.2, abs=0.03)


@pytest.mark.slow
def test_tune_meets_a_rule_about_a_whole_battle(cli, write):
    path = write(PODS + '[[expect]]\nmission = "siege"\nunit = "ace"\nchance_pct = [20, 30]')
    assert chance(path, "ace") > 0.5
    assert cli("tune", path, "--write")[0] == 0
    assert 0.18 < chance(path, "ace") < 0.32
    assert not findings(cli, path)


def test_migrate_leaves_the_lists_of_a_battle(cli, write, tmp_path):
    lists = 'lists.pair = { faction = "f", units = { grunt = 2, brute = 1 } }\n'
    plain = '[missions.old]\nprogress = [0, 1]\nbudget = 50\nlists.faction = "f"'
    path = write(
        PODS + 'groups.old = { budget = 50, lists.faction = "f" }\n' + plain, base=lists + BASE
    )
    status, out, err = cli("migrate", path, "-o", tmp_path / "new.toml")
    assert (status, "siege keeps its lists" in out + err) == (0, True)
    old, new = (armylist.load(each).roll("siege", seed=1) for each in (path, tmp_path / "new.toml"))
    assert old == new


OFTEN_EMPTY = """
factions.f = {}
units.foot = { cost = 10 }
armies.a = { faction = "f", units = { foot = 1 } }
missions.m.groups.g = { budget = 20, chance_pct = 30, armies = { a = 1 } }
expect = [{ mission = "m", stat = "units", at_least = 1, chance_pct = [99, 100] }]
"""


def test_a_battle_with_no_copy_there_counts_as_one_with_no_units(cli, tmp_path):
    (path := tmp_path / "empty.toml").write_text(OFTEN_EMPTY)
    assert re.search(r"(69|70|71)(\.\d)?% +no units", cli("odds", path, "--mission", "m")[1])
    assert "count and chance_pct" in cli("check", path)[1]
