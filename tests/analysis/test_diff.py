"""`diff` finds what an edit does, where it does it, and nothing else."""

import copy
import json
import random
import tomllib

import pytest
import tomlkit

import armylist
from armylist.analysis.diff import compare, supply_moved
from support import campaigns, oracle
from support.paths import FIXTURES

PITFALLS = FIXTURES / "pitfalls.toml"
MOD = FIXTURES / "crowding-mod.toml"
LAIR = {
    "format": 1,
    "factions": {"f": {}},
    "units": {"soldier": {"cost": 100}, "boss": {"cost": 200}},
    "armies": {
        "a": {"faction": "f", "units": {"soldier": 9, "boss": {"weight": 1, "after_pick": 0}}},
        "b": {"faction": "f", "units": {"soldier": 1}},
    },
    "missions": {"m": {"budget": 600, "armies": {"a": 1}}},
}


def wide(prefix=""):
    """Too many lineups to enumerate. A prefix reorders entries, so a seed gives other forces."""
    units = {f"u{n:02}": {"cost": 40 + 10 * n} for n in range(14)}
    lines = {
        (prefix if n % 2 else "") + unit: {"unit": unit, "weight": 30 - 2 * n, "after_pick": 0.7}
        for n, unit in enumerate(units)
    }
    return LAIR | {
        "units": units,
        "armies": {"a": {"faction": "f", "tries": 2, "units": lines}},
        "missions": {
            "m": {"progress": [0, 30], "budget": [[0, 1400], [30, 1700]], "armies": {"a": 1}}
        },
    }


def only(changes, kind, subject=""):
    [change] = [c for c in changes if (c.kind, c.subject) == (kind, subject)]
    return change


@pytest.fixture
def modded(load):
    return lambda mod, campaign=LAIR: compare(load(campaign), load(campaign, [mod]))


@pytest.mark.parametrize("campaigns", [[PITFALLS], [PITFALLS, PITFALLS]])
@pytest.mark.slow
def test_a_mod_that_crowds_the_boss_out(cli, campaigns):
    status, out, _ = cli("diff", *campaigns, "--mod", MOD)
    assert status == 0
    assert "boss in lair: 41% to 12%" in out.splitlines()


def test_json_holds_every_change_largest_first(cli):
    changes = json.loads(cli("diff", PITFALLS, "--mod", MOD, "--json")[1])["changes"]
    assert {change["mission"] for change in changes} == {"lair"}
    sizes = [round(change["size"], 9) for change in changes]
    assert sizes == sorted(sizes, reverse=True)
    boss = {c["kind"]: (c["before"], c["after"]) for c in changes if c["subject"] == "boss"}
    assert boss["chance"] == boss["mean"] == pytest.approx((0.40951, 0.1189043))
    assert boss["share"] == pytest.approx((0.40951 / 3, 0.1189043 / 3))


def test_a_long_answer_is_cut_unless_all_is_asked_for(cli, tmp_path):
    many = {"missions": {f"m{n}": {"budget": 600, "armies": {"lair": 1}} for n in range(33)}}
    (mod := tmp_path / "mod.toml").write_text(tomlkit.dumps(many))
    assert "And 3 smaller changes" in cli("diff", PITFALLS, "--mod", mod)[1]
    assert cli("diff", PITFALLS, "--mod", mod, "--all")[1].count("added") == 33


def test_one_campaign_and_no_mod_is_refused(cli):
    status, _, err = cli("diff", "demo")
    assert status == 2
    assert "--mod" in err


def test_a_campaign_does_not_differ_from_itself(cli):
    assert cli("diff", "demo", "demo")[:2] == (0, "No outcome changes measurably.\n")


@pytest.mark.parametrize("factor", [0.37, 1000])
def test_scaled_weights_change_nothing(load, factor):
    assert compare(load(wide()), load(campaigns.scaled(wide(), factor))) == []


def test_scaled_weights_matter_under_the_menace_fill(load):
    campaign = copy.deepcopy(LAIR)
    campaign["armies"]["a"]["fill"] = "menace"
    changes = compare(load(campaign), load(campaigns.scaled(campaign, 0.5)))
    assert only(changes, "chance", "boss").after == 0


@pytest.mark.parametrize("prefix", ["a_", "z_"])
@pytest.mark.slow
def test_sampling_error_is_left_out(load, prefix):
    old, new = load(wide()), load(wide(prefix))
    assert armylist.odds(old, mission="m").method == "sampled"
    assert old.roll("m", seed=1).units != new.roll("m", seed=1).units
    assert compare(old, new) == []


def test_a_sampled_change_is_found_and_placed(modded):
    weight = [[9, 4], [10, 12], [12, 12], [13, 4]]
    changes = modded({"armies": {"a": {"units": {"u13": {"weight": weight}}}}}, wide())
    change = only(changes, "chance", "u13")
    assert change.progress == [10, 11, 12]
    assert change.after > change.before + 0.1


def test_a_change_at_one_progress_is_not_averaged_away(modded):
    weight = [[41, 1], [42, 0], [43, 1]]
    changes = modded({"armies": {"a": {"units": {"boss": {"weight": weight}}}}})
    assert only(changes, "chance", "boss").message == "boss in m: 41% to 0% at progress 42"


def test_a_rise_and_a_fall_do_not_cancel(modded):
    changes = modded({"armies": {"a": {"units": {"boss": {"weight": [[0, 0], [100, 2]]}}}}})
    fall, rise = [c for c in changes if (c.kind, c.subject) == ("chance", "boss")]
    assert fall.message == "boss in m: 41% to 0% at progress 0 (changed at 0-49)"
    assert (rise.at, rise.progress) == (100, list(range(51, 101)))


def test_army_mix_budget_and_miss(modded):
    changes = modded({"missions": {"m": {"budget": 650, "armies": {"b": 3}}}})
    assert {
        "army a in m: 100% to 25%",
        "army b in m: 0% to 75%",
        "budget in m: 600 to 650",
        "budget miss in m: 0% to 7.7%",
    } <= {change.message for change in changes}


def test_missions_that_come_go_or_cannot_be_fielded(load):
    mission = LAIR["missions"]["m"]
    poor = mission | {"budget": [[9, 50], [10, 600]]}
    old = {"gone": mission, "short": mission, "broken": mission, "mended": poor}
    new = {"new": mission, "short": mission | {"progress": [0, 80]}}
    new |= {"broken": poor, "mended": mission}
    changes = compare(load(LAIR | {"missions": old}), load(LAIR | {"missions": new}))
    assert [change.message for change in changes] == [
        "broken: can no longer be fielded at progress 0-9",
        "gone: removed",
        "mended: can now be fielded at progress 0-9",
        "new: added",
        "short: removed at progress 81-100",
    ]


def test_lists_beside_templates(load):
    old = tomllib.loads((FIXTURES / "old-lists.toml").read_text(encoding="utf-8"))
    new = copy.deepcopy(old)
    new["armies"] = {"raid": {"faction": "pirates", "units": {"raider": 1, "truck": 1}}}
    new["missions"]["attack"] = {"budget": 890, "armies": {"raid": 1}}
    changes = compare(load(old), load(new))
    assert changes[0].message == "attack: from hand-written lists to armies"
    miss, variety = only(changes, "miss"), only(changes, "variety")
    assert miss.after < miss.before == pytest.approx(60 / 890)
    assert variety.after > variety.before == pytest.approx(2)
    assert not {"army", "list"} & {change.kind for change in changes}


def test_a_new_cost_changes_a_list(modded):
    old = (FIXTURES / "old-lists.toml").read_text(encoding="utf-8")
    messages = {change.message for change in modded({"units": {"truck": {"cost": 66}}}, old)}
    assert {"list raid_950 in attack: 50% to 0%", "budget miss in hold: 0% to 1.3%"} <= messages


@pytest.mark.parametrize("seed", range(12))
def test_a_random_edit_is_reported_as_the_oracle_has_it(load, seed):
    rng = random.Random(seed)
    old, other = campaigns.campaign(rng), campaigns.campaign(rng)
    for mission in old["missions"].values():
        mission["progress"] = [40, 40]
    new = copy.deepcopy(old)
    for unit in rng.sample(campaigns.UNITS, 2):
        if old["units"][unit]["cost"]:
            new["units"][unit]["cost"] = other["units"][unit]["cost"] or 55
    expected = {}
    for mission in old["missions"]:
        sides = [oracle.distribution(c, {"mission": mission, "progress": 40}) for c in (old, new)]
        for unit in campaigns.UNITS if all(sides) else ():
            a, b = (oracle.mean(side, lambda o, u=unit: o.count(u) > 0) for side in sides)
            if abs(a - b) >= 0.01:
                expected[mission, unit] = pytest.approx((a, b))
    changes = compare(load(old), load(new))
    assert {
        (c.mission, c.subject): (c.before, c.after) for c in changes if c.kind == "chance"
    } == expected


def test_supply_moved_is_of_the_supply_spent(load):
    campaign = load(LAIR)
    mixed, plain, loose = (
        armylist.odds(campaign, army=army, budget=budget)
        for army, budget in [("a", 600), ("b", 600), ("b", 690)]
    )
    assert supply_moved(mixed, plain) == pytest.approx(0.40951 / 3)
    assert supply_moved(plain, loose) == 0


def test_a_move_that_many_missions_share_takes_one_line(tmp_path, cli):
    (game := tmp_path / "game.toml").write_text(
        "factions.f = {}\nunits = { a = { cost = 1 }, b = { cost = 1 } }\n"
        'armies.x = { faction = "f", units = { a = 1, b = 1 } }\n'
        + "".join(f"missions.m{n} = {{ budget = 1, armies = {{ x = 1 }} }}\n" for n in range(8))
    )
    (mod := tmp_path / "mod.toml").write_text("armies.x.units.a = 3")
    lines = cli("diff", game, "--mod", mod)[1].splitlines()
    assert "a in m0: 50% to 75%, and in 7 other missions" in lines
    every = cli("diff", game, "--mod", mod, "--all")[1].splitlines()
    assert len(every) == 8 * len(lines) and "a in m7: 50% to 75%" in every
    table = cli("diff", game, "--mod", mod, "--format", "markdown")[1]
    assert "| `m0`, and in 7 other missions | chance of `a` |" in table and "smaller" not in table
