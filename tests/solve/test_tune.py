import json

import pytest
import tomlkit

import armylist
from armylist.analysis.check.run import check
from armylist.formats.sources import load_source
from armylist.runtime.errors import RequestError
from armylist.solve.tune.run import tune

UNITS = {
    "grunt": {"cost": 40},
    "scout": {"cost": 55},
    "gunner": {"cost": 70, "tags": ["heavy"]},
    "officer": {"cost": 90},
    "tank": {"cost": 130, "tags": ["heavy"]},
}
ENTRIES = {
    "grunt": {"weight": 100, "after_pick": 0.8},
    "scout": 60,
    "gunner": {"weight": 30, "after_pick": 0.5},
    "officer": {"weight": 5, "after_pick": 0.6},
    "tank": {"weight": 10, "after_pick": 0.5},
}
OFFICER = {"unit": "officer", "chance_pct": [50, 70]}
NOT_TWO = {"unit": "officer", "at_least": 2, "chance_pct": [0, 5]}


@pytest.fixture
def campaign(tmp_path):
    def campaign(*rules, entries=None, army=None, armies=None, mission=None, **more):
        data = {
            "factions": {"f": {}},
            "units": UNITS,
            "armies": {
                "raid": {"faction": "f", "units": {**ENTRIES, **(entries or {})}, **(army or {})},
                **(armies or {}),
            },
            "missions": {"m": {"budget": 600, "armies": {"raid": 1}, **(mission or {})}},
            "expect": [{"mission": "m", **rule} for rule in rules],
            **more,
        }
        path = tmp_path / "campaign.toml"
        path.write_text("# mine\n" + tomlkit.dumps(data))
        return path

    return campaign


def solved(path, **options):
    """The new values by (army, entry, key), once `check` agrees that every rule holds."""
    result = tune(load_source(path), **options)
    assert result.met
    assert {rule.status for rule in check(result.source).rules} == {"held"}
    return {(c.path[1], *c.path[3:]): c.after for c in result.changes}


def test_rules_that_hold_change_nothing(campaign):
    assert solved(campaign({"unit": "officer", "chance_pct": [1, 60]})) == {}


@pytest.mark.slow
def test_one_rule_takes_one_small_change(campaign):
    path = campaign(OFFICER)
    result = tune(load_source(path))
    assert [change.path for change in result.changes] == [
        ("armies", "raid", "units", "officer", "weight")
    ]
    forces = [result.source.campaign.roll(mission="m", seed=10**6 + n) for n in range(4000)]
    assert 0.49 < sum("officer" in force.units for force in forces) / 4000 < 0.57
    assert tune(load_source(path)).changes == result.changes


@pytest.mark.parametrize("fill", ["close", "exact", "menace"])
@pytest.mark.slow
def test_three_rules_at_once(campaign, fill):
    tanks = {"unit": "tank", "chance_pct": [5, 15]}
    values = solved(campaign(OFFICER, NOT_TWO, tanks, army={"fill": fill}))
    assert len(values) <= 4
    for (_, _, key), value in values.items():
        assert value == float(f"{value:.3g}")
        if fill == "menace" and key == "weight":
            assert isinstance(value, int)
            assert value >= 1


@pytest.mark.parametrize(
    "rule",
    [
        {"unit": "tank", "mean": [1, 1.4]},
        {"unit": "grunt", "mean": [0.5, 1.5]},
        {"tag": "heavy", "share_pct": [45, 55]},
        {"tag": "heavy", "at_least": 3, "chance_pct": [40, 60]},
        {"unit": "grunt", "chance_pct": [20, 30]},
        {"unit": "officer", "chance_pct": [99, 100]},
        {"unit": "officer", "chance_pct": [0, 0.1]},
        {"unit": "officer", "chance_pct": [59, 61]},
    ],
    ids=str,
)
@pytest.mark.slow
def test_every_kind_of_measure(campaign, rule):
    assert 1 <= len(solved(campaign(rule))) <= 3


@pytest.mark.slow
def test_a_chance_too_rare_to_sample_is_raised(campaign):
    assert list(solved(campaign(OFFICER, entries={"officer": 1e-7}))) == [
        ("raid", "officer", "weight")
    ]


@pytest.mark.slow
def test_a_rule_that_held_still_holds(campaign):
    path = campaign(OFFICER, NOT_TWO)
    assert [rule.status for rule in check(load_source(path)).rules] == ["broken", "held"]
    assert ("raid", "officer", "after_pick") in solved(path)


@pytest.mark.slow
def test_only_the_stretch_that_a_rule_covers_changes(campaign):
    officer = {"weight": [[0, 0], [40, 4], [100, 8]], "after_pick": 0}
    rule = {"unit": "officer", "chance_pct": [40, 80], "progress": [40, 100]}
    path = campaign(rule, entries={"officer": officer})
    [curve] = solved(path).values()
    assert curve[:2] == [(0, 0), (39, 3.9)]
    assert [progress for progress, _ in curve[2:]] == [40, 100]
    assert curve[3][1] == pytest.approx(2 * curve[2][1], rel=0.06)
    for options in ({"anywhere": True}, {"hold": ["points"]}):
        [curve] = solved(path, **options).values()
        assert [progress for progress, _ in curve] == [0, 40, 100]


@pytest.mark.slow
def test_only_the_inputs_that_a_rule_covers_change(campaign):
    inputs = {"difficulty": {"values": ["easy", "hard"]}}
    path = campaign(OFFICER | {"when": {"difficulty": "hard"}}, inputs=inputs)
    assert list(solved(path)) == [("raid", "officer", "weight_by", "difficulty", "hard")]
    assert list(solved(path, hold=["factors"])) == [("raid", "officer", "weight")]
    old, new = armylist.load(path), tune(load_source(path)).source.campaign
    for seed in range(200):
        easy = {"inputs": {"difficulty": "easy"}, "seed": seed}
        assert old.roll("m", **easy).picks == new.roll("m", **easy).picks


@pytest.mark.slow
def test_a_parent_that_other_missions_use_is_left_alone(campaign):
    missions = {
        "m": {"budget": 600, "armies": {"child": 1}},
        "other": {"budget": 600, "armies": {"raid": 1}},
    }
    path = campaign(OFFICER, armies={"child": {"extends": "raid"}}, missions=missions)
    assert list(solved(path)) == [("child", "officer", "weight")]


@pytest.mark.slow
def test_a_groups_share_may_change(campaign):
    armies = {"guard": {"faction": "f", "units": {"officer": 1}}}
    groups = {"guards": {"armies": {"guard": 1}}, "rest": {}}
    path = campaign(
        {"unit": "officer", "mean": [4.5, 5.6]}, armies=armies, mission={"groups": groups}
    )
    assert {key[-1] for key in solved(path, hold=["raid"])} == {"share"}
    assert not tune(load_source(path), hold=["raid", "m"]).met


@pytest.mark.slow
def test_the_starter_meets_a_rule_that_only_just_fits(cli, file):
    rule = 'mission = "patrol"\nunit = "gun_truck"\nchance_pct = [20, 40]\nprogress = [50, 100]\n'
    file.write_text(f"{file.read_text()}\n[[expect]]\n{rule}")
    before = armylist.load(file)
    assert cli("tune", file, "--write")[0] == 0
    after = armylist.load(file)
    for seed in range(100):  # the starter's own rule covers this, but holds already
        request = {"progress": 40, "seed": seed}
        assert before.roll("patrol", **request).picks == after.roll("patrol", **request).picks
    assert {rule.status for rule in check(load_source(file)).rules} == {"held"}


@pytest.mark.slow
def test_a_rule_holds_along_a_budget_curve(campaign):
    rule = {"unit": "officer", "chance_pct": [40, 75]}
    assert len(solved(campaign(rule, mission={"budget": [[0, 500], [100, 800]]}))) == 1


@pytest.mark.slow
def test_inherited_values_change_where_they_are_written(campaign):
    child = {"extends": "raid", "units": {"officer": {"max": 3}, "tank": 0}}
    path = campaign(
        OFFICER,
        NOT_TWO,
        entries={"officer": 5},
        armies={"child": child},
        mission={"armies": {"child": 2, "raid": 1}},
    )
    assert set(solved(path)) == {("raid", "officer", "weight"), ("raid", "officer", "after_pick")}


@pytest.mark.slow
def test_one_army_of_several_carries_the_rule(campaign):
    other = {"faction": "f", "units": {"grunt": 1}}
    path = campaign(OFFICER, armies={"other": other}, mission={"armies": {"raid": 3, "other": 1}})
    assert list(solved(path)) == [("raid", "officer", "weight")]


@pytest.mark.parametrize("name", ["officer", "raid.officer", "child.officer"])
@pytest.mark.slow
def test_a_held_entry_is_left_alone(campaign, name):
    rule = {"unit": "officer", "chance_pct": [30, 50]}
    values = solved(campaign(rule, armies={"child": {"extends": "raid"}}), hold=[name])
    assert values
    assert all(entry != "officer" for _, entry, _ in values)


def test_holding_an_unknown_entry_suggests_one(campaign):
    with pytest.raises(RequestError, match=r"oficer.*officer"):
        tune(load_source(campaign(OFFICER)), hold=["oficer"])


@pytest.mark.parametrize(
    ("rule", "officer"),
    [
        (OFFICER, 0),
        ({**OFFICER, "at_least": 2}, {"weight": 5, "after_pick": 0}),
        (OFFICER, {"weight": 5, "min": 1}),
    ],
)
def test_zeros_and_minimums_stay(campaign, rule, officer):
    result = tune(load_source(campaign(rule, entries={"officer": officer})))
    assert (result.met, result.changes) == (False, [])


@pytest.mark.slow
def test_after_pick_stops_at_1(campaign):
    rare_but_many = [
        {"unit": "officer", "chance_pct": [0, 30]},
        {"unit": "officer", "mean": [1, 2]},
    ]
    result = tune(load_source(campaign(*rare_but_many)))
    assert not result.met
    assert all(c.after <= 1 for c in result.changes if c.path[-1] == "after_pick")


def test_a_broken_rule_on_lists_is_named(campaign):
    lists = {"pair": {"faction": "f", "units": {"grunt": 2}}}
    path = campaign(OFFICER, lists=lists, mission={"armies": {}, "lists": {"faction": "f"}})
    result = tune(load_source(path))
    assert (result.met, result.changes, result.rules[0].after.high) == (False, [], 0)


@pytest.mark.slow
def test_the_command_shows_and_then_writes(campaign, cli):
    path = campaign(OFFICER, NOT_TWO)
    text = path.read_text()
    status, out, _ = cli("tune", path)
    assert (status, path.read_text()) == (0, text)
    assert "-weight = 5\n" in out
    status, out, _ = cli("tune", path, "--write", "--json")
    assert (status, json.loads(out)["written"]) == (0, [str(path)])
    assert path.read_text().startswith("# mine\n")
    assert "2 of 2 rules held" in cli("check", path)[1]
    assert "no change" in cli("tune", path)[1]


def test_into_leaves_the_campaign_alone(campaign, cli, tmp_path):
    path, mod = campaign(OFFICER), tmp_path / "mod.toml"
    text = path.read_text()
    assert cli("tune", path, "--into", mod, "--write")[0] == 0
    assert path.read_text() == text
    assert (
        0.5
        < armylist.odds(armylist.load(path, mods=[mod]), mission="m").units["officer"].chance
        < 0.7
    )


@pytest.mark.slow
def test_rules_at_odds_write_nothing(campaign, cli):
    path = campaign({"unit": "officer", "chance_pct": [0, 30]}, OFFICER)
    text = path.read_text()
    status, _, err = cli("tune", path, "--write")
    assert (status, path.read_text()) == (1, text)
    assert "The rules cannot all hold" in err
    status, out, _ = cli("tune", path, "--write", "--json")
    result = json.loads(out)
    assert (status, result["written"], path.read_text()) == (1, [], text)
    assert [rule["met"] for rule in result["rules"]] == [True, False]
    assert [(proof["kind"], sorted(proof["rules"])) for proof in result["proofs"]] == [
        ("conflict", [0, 1])
    ]


STATS = {"grunt": 10, "scout": 8, "gunner": 30, "officer": 5, "tank": 90}
WITH_STATS = {
    name: unit | {"stats": {"hp": STATS[name], "luck": 0.001 * (STATS["gunner"] - 3 * STATS[name])}}
    for name, unit in UNITS.items()
}


@pytest.mark.parametrize(
    "rule",
    [
        {"stat": "hp", "mean": [240, 260]},
        {"stat": "hp", "at_least": 300, "chance_pct": [30, 50]},
        {"stat": "luck", "mean": [-0.6, -0.5]},
        {"stat": "units", "mean": [8, 9]},
    ],
    ids=["mean", "chance", "negative", "units"],
)
def test_a_rule_on_a_stat_is_met_with_few_changes(campaign, rule):
    assert 1 <= len(solved(campaign(rule, units=WITH_STATS))) <= 2


@pytest.mark.slow
def test_a_rule_on_a_battles_stat_is_met(campaign):
    battle = {"groups": {"wave": {"count": 2}}}
    assert solved(campaign({"stat": "hp", "mean": [240, 260]}, units=WITH_STATS, mission=battle))


def test_a_rule_on_the_supply_spent_is_met(campaign):
    rule = {"stat": "spent_pct", "at_least": 90, "chance_pct": [60, 100]}
    assert solved(campaign(rule, army={"max_units": 8, "tries": 1}))


def test_a_rule_is_met_in_each_of_its_missions(campaign):
    missions = {f"m{n}": {"budget": n, "armies": {"raid": 1}} for n in (500, 600, 700)}
    assert solved(campaign(OFFICER | {"mission": "m*"}, missions=missions))


def test_a_rule_on_an_army_changes_the_missions_weights(campaign):
    rule, armies = {"army": "raid", "chance_pct": [10, 30]}, {"other": {"extends": "raid"}}
    path = campaign(rule, armies=armies, mission={"armies": {"raid": 1, "other": 1}})
    assert list(solved(path)) == [("m", "raid", "weight")]
    assert list(solved(path, hold=["m.raid"])) == [("m", "other", "weight")]


def with_pods(campaign, rule, mission):
    """No entry's weight can help, since each pod is a list."""
    pods = {"few": {"grunt": 2}, "led": {"grunt": 1, "officer": 1}}
    lists = {name: {"faction": "f", "flags": [name], "units": own} for name, own in pods.items()}
    missions = {name: {"budget": 100, "lists": {"faction": "f", "flags": [name]}} for name in pods}
    return campaign(rule, lists=lists, missions={"m": mission, **missions})


@pytest.mark.parametrize(
    ("mission", "changed"),
    [
        ({"missions": {"few": 1, "led": 1}}, ("m", "led", "weight")),
        ({"missions": {"few": 1, "led": 1}, "groups": {"g": {"count": 3}}}, ("m", "led", "weight")),
        (
            {"groups": {"g": {"missions": {"few": 1, "led": 1}, "progress_offset": 20}}},
            ("m", "g", "missions", "led", "weight"),
        ),
    ],
    ids=["drawn", "for its groups", "in a group"],
)
def test_the_weight_of_a_drawn_mission_may_change(campaign, mission, changed):
    rule = {"unit": "officer", "chance_pct": [10, 20], "progress": [10, 30]}
    path = with_pods(campaign, rule, mission)
    assert list(solved(path, hold=["m.few"])) == [changed]
    tuned = tune(load_source(path)).source.campaign
    for progress, low, high in ((10, 0.08, 0.22), (30, 0.08, 0.22), (31, 0.45, 0.9)):
        led = sum(
            "officer" in tuned.roll("m", progress=progress, seed=n).units for n in range(1000)
        )
        assert low < led / 1000 < high
    assert [proof.kind for proof in tune(load_source(path), hold=["m"]).proofs] == ["fixed"]
