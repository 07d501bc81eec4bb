import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import armylist
from armylist.analysis.odds.cache import OddsCache
from armylist.formats.sources import load_source
from armylist.solve.tune.judge import Judge
from armylist.solve.tune.side_effects import side_effects

CAMPAIGN = """
[inputs]
night = { default = false }

[factions.f]

[units]
grunt = { cost = 40 }
scout = { cost = 55 }
gunner = { cost = 70 }
tank = { cost = 130 }

[armies.raid]
faction = "f"
units = { grunt = 100, scout = 20, gunner = 15, tank = 10 }

[armies.mob]
faction = "f"
units = { grunt = 1, scout = 1 }

[missions]
m = { budget = 400, progress = [0, 20], armies = { raid = 1 } }
shared = { budget = 500, progress = [5, 30], armies = { raid = 1 } }
apart = { budget = 400, armies = { mob = 1 } }

[[expect]]
mission = "m"
unit = "tank"
chance_pct = [70, 80]
progress = [0, 10]
"""


def effects_of(tmp_path, weight, when="", pins=None):
    """Of giving the tank this weight everywhere, by (mission, kind, subject)."""
    old, new = tmp_path / "old.toml", tmp_path / "new.toml"
    old.write_text(CAMPAIGN + when, encoding="utf-8")
    new.write_text(CAMPAIGN.replace("tank = 10", f"tank = {weight}") + when, encoding="utf-8")
    before, after = load_source(old), load_source(new)
    judge = Judge(before, pins or {})
    found = side_effects(judge.unpinned(before), judge.unpinned(after), judge.goals)
    assert [each.size for each in found] == sorted((each.size for each in found), reverse=True)
    return {(each.mission, each.kind, each.subject): each for each in found}


def test_a_covered_unit_is_reported_only_past_its_rule(tmp_path):
    found = effects_of(tmp_path, 80)
    assert found["m", "chance", "tank"].progress == list(range(11, 21))
    assert found["m", "chance", "gunner"].progress == list(range(21))
    assert found["shared", "chance", "tank"].progress == list(range(5, 31))
    assert {mission for mission, _, _ in found} == {"m", "shared"}


@pytest.mark.parametrize("scope", [{"when": "when = { night = true }"}, {"pins": {"night": True}}])
def test_other_values_of_an_input_are_outside_even_if_the_mission_does_not_read_it(tmp_path, scope):
    tank = effects_of(tmp_path, 80, **scope)["m", "chance", "tank"]
    assert tank.progress == list(range(21)) and tank.inputs == {"night": False}


@pytest.mark.parametrize("weight", [10.1, 12, 14, 30])
def test_plain_rolls_show_no_move_over_three_points_that_is_not_reported(tmp_path, weight):
    found = effects_of(tmp_path, weight)
    old, new = (
        armylist.simulate(armylist.load(tmp_path / name), "shared", progress=20, rolls=50_000).units
        for name in ("old.toml", "new.toml")
    )
    for unit in old:
        if effect := found.get(("shared", "chance", unit)):
            rolled = old[unit].chance, new[unit].chance
            assert (effect.before, effect.after) == pytest.approx(rolled, abs=0.01)
        else:
            assert abs(old[unit].chance - new[unit].chance) < 0.03
    assert bool(found) == (weight > 11)


@pytest.mark.slow
def test_the_command_shows_the_largest_before_the_diff(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("armylist.cli.tune.EFFECTS_SHOWN", 2)
    (path := tmp_path / "campaign.toml").write_text(CAMPAIGN, encoding="utf-8")
    messages = [
        each["message"] for each in json.loads(cli("tune", path, "--json")[1])["side_effects"]
    ]
    out = cli("tune", path)[1]
    assert out.index(messages[0]) < out.index(messages[1]) < out.index("+units")
    assert messages[2] not in out and f"And {len(messages) - 2} smaller" in out
    assert all(message in cli("tune", path, "--all")[1] for message in messages[-2:])


@pytest.mark.slow
def test_a_battle_of_many_points_is_measured_at_some_and_says_so(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("armylist.solve.tune.side_effects.BATTLE_POINTS", 3)
    (path := tmp_path / "game.toml").write_text("""
factions.f = {}
units = { a = { cost = 10 }, b = { cost = 10 }, c = { cost = 10 } }
armies.x = { faction = "f", units = { a = 1, b = 1, c = 1 } }
expect = [{ mission = "plain", unit = "a", chance_pct = [20, 30] }]
missions.plain = { budget = 30, armies = { x = 1 } }
missions.siege = { budget = [[0, 20], [100, 60]], armies = { x = 1 }, groups.pod.count = 2 }
""")
    status, out, err = cli("tune", path, "--all")
    assert (status, "in siege were measured at 3 points" in err) == (0, True)
    assert "a in siege" in out


@pytest.mark.slow
def test_a_missions_own_gate_does_not_widen_the_progress_that_changes(cli, tmp_path):
    (path := tmp_path / "game.toml").write_text("""
inputs.alert = { range = [1, 9] }
factions.f = {}
units = { a = { cost = 10 }, b = { cost = 10 } }
armies.x = { faction = "f", units = { a = 1, b = 1 } }
missions.m = { budget = 10, armies = { x = 1 }, when = { alert = 4 } }
expect = [{ mission = "m", unit = "a", progress = [4, 6], chance_pct = [20, 30] }]
""")
    found = json.loads(cli("tune", path, "--json")[1])
    assert found["met"] and {p for e in found["side_effects"] for p in e["progress"]} == {4, 5, 6}


@pytest.mark.slow
def test_battles_of_separate_forces_are_measured_at_every_point(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("armylist.solve.tune.side_effects.BATTLE_POINTS", 3)
    pods = "groups.pod = { count = 2, budget = [[0, 10], [100, 40]], armies = { x = 1 } }"
    (path := tmp_path / "game.toml").write_text(
        """
factions.f = {}
units = { a = { cost = 10 }, b = { cost = 10 }, c = { cost = 10 } }
armies.x = { faction = "f", units = { a = 1, b = 1, c = 1 } }
expect = [{ mission = "plain", unit = "a", chance_pct = [20, 30] }]
missions.plain = { budget = 30, armies = { x = 1 } }
"""
        + "".join(f"missions.m{n}.{pods}\n" for n in range(24))
    )
    status, out, err = cli("tune", path, "--json")
    effects = [
        e for e in json.loads(out)["side_effects"] if (e["kind"], e["subject"]) == ("chance", "a")
    ]
    assert (status, err, len(effects)) == (0, "", 24)
    assert all(each["progress"] == list(range(101)) for each in effects)


def test_a_server_can_end_the_work_at_each_point_however_many_missions_change(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("armylist.solve.tune.side_effects.FEW_MISSIONS", 0)
    caches = []
    for weight in (10, 40):
        (path := tmp_path / "game.toml").write_text(
            CAMPAIGN.replace("tank = 10", f"tank = {weight}")
        )
        caches.append(OddsCache(load_source(path).campaign))
    ticks = []
    with ThreadPoolExecutor() as server:
        server.submit(side_effects, *caches, [], lambda: ticks.append(1)).result()
    assert len(ticks) >= 21 + 26  # the points of the two missions that change
