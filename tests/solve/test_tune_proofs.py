import json
import random

import pytest
import tomlkit

from armylist.analysis.check.rules import fielded, grid_of, reading_at
from armylist.analysis.odds.cache import OddsCache
from armylist.authoring.load.model import Rule
from armylist.formats.sources import load_source
from armylist.runtime.inputs import to_value
from armylist.solve.tune.choosing import in_play
from armylist.solve.tune.judge import Judge
from armylist.solve.tune.proofs import find_proofs
from armylist.solve.tune.settings import HeldValues
from armylist.solve.tune.variables import Variables
from support import campaigns

CAMPAIGN = """
[inputs]
night = { default = false }

[factions.f]

[units]
grunt = { cost = 40 }
gunner = { cost = 70, tags = ["heavy"] }
tank = { cost = 250, tags = ["heavy"] }
medic = { cost = 50 }
officer = { cost = 60, tags = ["staff"] }
late = { cost = 50, progress = [50, 100] }
ghost = { cost = 50 }

[armies.raid]
faction = "f"
limits.staff = { max = 1 }
limits.heavy = { max_share_pct = 90 }

[armies.raid.units]
grunt = { weight = 100, min = 1 }
gunner = 30
tank = 10
medic = { weight = 20, max = 2 }
officer = 20
late = 20
ghost = 0

[armies.mob]
faction = "f"
units = { grunt = 1, gunner = 1 }

[armies.swarm]
faction = "f"
fill = "menace"
units = { grunt = 10, medic = { weight = 10, max = 1 } }

[lists]
one = { faction = "f", units = { grunt = 5 } }
two = { faction = "f", units = { gunner = 3 } }

[missions]
m = { budget = 600, armies = { raid = 1 } }
both = { budget = 600, progress = [0, 20], armies = { raid = 1, mob = 1 } }
listed = { budget = 205, lists = { faction = "f" } }
poor = { budget = 10, armies = { mob = 1 } }
pair = { budget = 100, progress = [0, 0], armies = { mob = 1, swarm = 1 } }
cut = { budget = 600, armies = { swarm = 1 } }

[missions.siege]
budget = 900
armies = { raid = 1 }
limits.gunner = { max = 2 }
groups = { a = {}, b = {} }
"""


def write(tmp_path, *rules):
    path = tmp_path / "campaign.toml"
    expect = tomlkit.dumps({"expect": [{"mission": "m", **rule} for rule in rules]})
    path.write_text(f"{CAMPAIGN}\n{expect}", encoding="utf-8")
    return path


def proofs_of(path, hold=(), pins=None):
    """With no search."""
    source = load_source(path)
    judge = Judge(source, pins or {})
    _, variables = in_play(source, judge.goals, Variables(source, HeldValues(source, hold), False))
    return find_proofs(source, judge.cache, judge.goals, {s for v in variables for s in v.moves})


def chance(unit, low, high, **more):
    return {"unit": unit, "chance_pct": [low, high], **more}


def army(name, low, high):
    return {"mission": "both", "army": name, "chance_pct": [low, high]}


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        (chance("medic", 10, 50, at_least=3), "medic = { weight = 20, max = 2 }"),
        ({"unit": "tank", "mean": [2.5, 3]}, 'tank = { cost = 250, tags = ["heavy"] }'),
        ({"unit": "officer", "mean": [1.5, 3]}, "limits.staff = { max = 1 }"),
        (chance("grunt", 0, 90), "grunt = { weight = 100, min = 1 }"),
        (chance("late", 10, 90), "late = { cost = 50, progress = [50, 100] }"),
        (chance("ghost", 10, 90), "ghost = 0"),
        ({"tag": "heavy", "share_pct": [95, 100]}, "limits.heavy = { max_share_pct = 90 }"),
        (chance("gunner", 5, 50, at_least=3, mission="siege"), "limits.gunner = { max = 2 }"),
        (
            chance("medic", 5, 50, at_least=2, mission="cut"),
            "units = { grunt = 10, medic = { weight = 10, max = 1 } }",
        ),
    ],
)
def test_a_bound_names_its_key(tmp_path, rule, line):
    [proof] = proofs_of(path := write(tmp_path, rule))
    lines = path.read_text(encoding="utf-8").splitlines()
    assert proof.kind == "bound"
    assert [lines[place.line - 1] for place in proof.places] == ["[[expect]]", line]


@pytest.mark.parametrize(
    ("kind", "rules"),
    [
        ("conflict", [chance("tank", 10, 20), chance("tank", 30, 40, progress=[40, 45])]),
        (
            "conflict",
            [chance("tank", 10, 20, when={"night": True}), chance("tank", 30, 40, progress=[5, 9])],
        ),
        ("conflict", [chance("gunner", 10, 20), chance("gunner", 30, 40, at_least=2)]),
        ("conflict", [chance("gunner", 60, 70, at_least=2), {"unit": "gunner", "mean": [0, 1]}]),
        ("conflict", [chance("medic", 0, 40), {"unit": "medic", "mean": [1, 2]}]),
        ("conflict", [chance("tank", 50, 60), {"tag": "heavy", "chance_pct": [10, 40]}]),
        ("conflict", [{"unit": "gunner", "mean": [3, 4]}, {"tag": "heavy", "share_pct": [0, 30]}]),
        (
            "sum",
            [{"unit": "grunt", "share_pct": [60, 70]}, {"tag": "heavy", "share_pct": [50, 60]}],
        ),
        ("sum", [army("raid", 60, 70), army("mob", 60, 70)]),
        ("sum", [army("raid", 10, 30), army("mob", 10, 30)]),
        ("certainty", [chance("tank", 0, 0)]),
        ("certainty", [chance("gunner", 100, 100)]),
        ("certainty", [army("mob", 0, 0)]),
        ("fixed", [chance("grunt", 70, 80, mission="listed")]),
        ("nowhere", [chance("tank", 10, 20, mission="poor")]),
    ],
)
def test_each_kind_of_proof_names_its_rules(tmp_path, kind, rules):
    [proof] = proofs_of(write(tmp_path, *rules))
    assert (proof.kind, proof.rules) == (kind, list(range(len(rules))))


@pytest.mark.parametrize(
    "rules",
    [
        [chance("tank", 10, 20, progress=[0, 39]), chance("tank", 30, 40, progress=[40, 45])],
        [chance("tank", 1, 2, when={"night": True}), chance("tank", 8, 9, when={"night": False})],
        [chance("tank", 10, 20), chance("tank", 20, 40)],
        [chance("gunner", 30, 40), chance("gunner", 10, 20, at_least=2)],
        [{"unit": "gunner", "share_pct": [60, 70]}, {"tag": "heavy", "share_pct": [60, 80]}],
        [chance("tank", 1, 2, mission="siege", group="a"), chance("tank", 30, 40, mission="siege")],
        [chance("medic", 0, 0, mission="cut")],
    ],
)
def test_rules_that_only_seem_to_conflict_get_no_proof(tmp_path, rules):
    assert proofs_of(write(tmp_path, *rules)) == []


def test_a_rule_that_only_held_values_could_move(tmp_path):
    path = write(tmp_path, chance("tank", 80, 90))
    assert [proof.kind for proof in proofs_of(path, ["raid"])] == ["fixed"]
    assert proofs_of(path, ["tank"]) == []


def test_a_proof_ends_the_command_with_its_lines_and_no_change(tmp_path, cli):
    path = write(tmp_path, chance("medic", 10, 50, at_least=3))
    before = path.read_bytes()
    status, _, err = cli("tune", path, "--write")
    assert status == 1 and "cannot all hold" in err and path.read_bytes() == before
    assert "campaign.toml:25: In raid, the max of medic allows 2." in err
    found = json.loads(cli("tune", path, "--json")[1])
    assert found["changes"] == [] and found["rules"][0]["after"] == found["rules"][0]["before"]
    assert found["proofs"][0]["places"][1]["path"] == ["armies", "raid", "units", "medic", "max"]


@pytest.mark.slow
def test_with_no_proof_it_says_only_that_it_found_no_answer(tmp_path, cli):
    path = write(tmp_path, chance("gunner", 70, 80, mission="pair"))
    status, _, err = cli("tune", path, "--hold", "pair", "--hold", "swarm", "--hold", "grunt")
    assert status == 1 and "found no answer" in err and "Nearest" in err and "cannot" not in err


def scramble(made, rng):
    def moved(value):
        if isinstance(value, list):
            return [[at, moved(level)] for at, level in value]
        return value and min(max(round(value * 10 ** rng.uniform(-1.5, 1.5), 3), 0.001), 10_000)

    def move_weights(lines):
        for name, line in lines.items():
            if not isinstance(line, dict):
                lines[name] = moved(line)
            elif "weight" in line:
                line["weight"] = moved(line["weight"])

    for each in made["armies"].values():
        move_weights(each.get("units", {}))
    for mission in made["missions"].values():
        for thing in (mission, *mission.get("groups", {}).values()):
            move_weights(thing.get("armies", {}))
            move_weights(thing.get("missions", {}))
            if "share" in thing:
                thing["share"] = moved(thing["share"])


def true_rules(source, pins, rng):
    """Narrow rules that the campaign meets, at one progress of each mission."""
    campaign, cache = source.campaign, OddsCache(source.campaign, pins=pins)
    tags = sorted({tag for unit in campaign.units.values() for tag in unit["tags"]})
    counted = [*(("unit", u) for u in campaign.units), *(("tag", t) for t in tags)]
    shapes = [{kind: name, key: (0, 1)} for kind, name in counted for key in ("mean", "share_pct")]
    for kind, name in (*counted, ("stat", "units")):
        shapes += [{kind: name, "at_least": n, "chance_pct": (0, 1)} for n in (1, 2, 4)]
    shapes += [{"army": name, "chance_pct": (0, 1)} for name in campaign.armies]
    for mission, data in campaign.missions.items():
        at = rng.randint(data["progress"]["first"], data["progress"]["last"])
        group = rng.choice([None, *(each["id"] for each in data.get("groups", ()))])
        place = {"mission": mission, "progress": (at, at), **({"group": group} if group else {})}
        for shape in rng.sample(shapes, 20 if mission in ("battle", "scripted") else 3):
            rule = Rule(**shape, **place)
            steps = fielded(cache, grid_of(cache, rule), group).values()
            if readings := [reading_at(cache, rule, step) for step in steps]:
                key, scale = ("mean", 1) if rule.mean else (list(shape)[-1], 100)
                low, high = min(r.low for r in readings), max(r.high for r in readings)
                if (
                    rule.mean or max(low, high, *(r.value for r in readings)) <= 1
                ):  # lists may overspend
                    yield shape | place | {key: [scale * low, scale * high]}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_rules_that_some_weights_meet_never_get_a_proof(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "campaign.toml"
    make = (campaigns.campaign, campaigns.makeup_campaign, campaigns.battle_campaign)[seed % 3]
    made = make(rng)
    path.write_text(tomlkit.dumps(made), encoding="utf-8")
    source = load_source(path)
    pins = {n: to_value(data, data["default"]) for n, data in source.campaign.inputs.items()}
    rules = list(true_rules(source, pins, rng))
    scramble(made, rng)
    path.write_text(tomlkit.dumps(made | {"expect": rules}), encoding="utf-8")
    assert proofs_of(path, pins=pins) == []
