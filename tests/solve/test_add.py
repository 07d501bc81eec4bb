"""`add` lands on what was asked, measured apart from it."""

import json
import re
import shutil
from statistics import fmean

import pytest

import armylist
from support.paths import ROOT

TEXT = """\
factions.f = {}

[units]
foot = { cost = 60 }    # the rank and file
gun = { cost = 110 }

[armies.early]
faction = "f"
units = { foot = { weight = 100, after_pick = 0.9 }, gun = 40 }

[armies.late]
extends = "early"
units.gun = [[0, 10], [100, 90]]

[missions]
small = { budget = [[0, 300], [100, 900]], armies = { early = 1 } }
large = { budget = 1200, progress = [60, 100], armies = { late = 1 } }
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "c.toml").write_text(TEXT)
    return tmp_path / "c.toml"


def exact(path, mission, unit, measure, window, mods=()):
    campaign = armylist.load(path, mods)
    found = [armylist.odds(campaign, mission, progress=progress).units for progress in window]
    return fmean(getattr(units[unit], measure) for units in found if unit in units)


@pytest.mark.parametrize(
    ("measure", "asked", "value"), [("chance", 15, 0.15), ("share", 20, 0.2), ("mean", 0.5, 0.5)]
)
@pytest.mark.slow
def test_it_lands_on_the_aim_over_the_progress_at_which_the_unit_can_appear(
    cli, path, measure, asked, value
):
    code, out, _ = cli(
        "add", path, "titan", "--cost", 420, "--to", "early", f"--{measure}", asked, "--write"
    )
    assert code == 0
    assert exact(path, "small", "titan", measure, range(101)) == pytest.approx(value, abs=0.01)
    assert "Loses ground" in out
    assert "Armies that extend it:\n  late: " in out


@pytest.mark.parametrize("to", [["f"], ["early", "late"], ["late", "--to", "early"]])
@pytest.mark.slow
def test_each_army_gets_its_own_weight(cli, path, to):
    keys = ["--cost", 200, "--progress", "50-100", "--tag", "big", "--after-pick", 0.5, "--max", 2]
    assert cli("add", path, "titan", "--to", *to, "--chance", 30, *keys, "--write")[0] == 0
    assert exact(path, "small", "titan", "chance", range(50, 101)) == pytest.approx(0.3, abs=0.01)
    assert exact(path, "large", "titan", "chance", range(60, 101)) == pytest.approx(0.3, abs=0.01)
    assert 'titan = { cost = 200, progress = [50, 100], tags = ["big"] }\n' in path.read_text()
    assert "# the rank and file" in path.read_text()


def test_without_write_it_only_shows_the_diff(cli, path):
    _, out, _ = cli("add", path, "titan", "--cost", 200, "--to", "early", "--chance", 15)
    assert "+titan = { cost = 200 }" in out
    assert path.read_text() == TEXT


def test_an_existing_curve_keeps_its_shape(cli, path):
    cli("add", path, "gun", "--to", "late", "--share", 25, "--write")
    first, last = armylist.load(path).armies["late"]["entries"][1]["weight"]
    assert last["value"] / first["value"] == pytest.approx(9, rel=0.01)
    assert exact(path, "large", "gun", "share", range(60, 101)) == pytest.approx(0.25, abs=0.01)


@pytest.mark.slow
def test_under_menace_it_takes_the_best_whole_weight(cli, path):
    path.write_text(TEXT.replace('faction = "f"', 'faction = "f"\nfill = "menace"'))
    _, out, _ = cli("add", path, "titan", "--cost", 200, "--to", "early", "--chance", 16, "--json")
    [army] = json.loads(out)["armies"]
    assert isinstance(army["weight"], int)
    mod, misses = path.with_name("mod.toml"), {}
    for weight in range(army["weight"] - 1, army["weight"] + 2):
        mod.write_text(f"units.titan.cost = 200\narmies.early.units.titan = {weight}")
        misses[weight] = abs(exact(path, "small", "titan", "chance", range(101), [mod]) - 0.16)
    assert min(misses, key=misses.get) == army["weight"]


def test_into_writes_a_mod_and_leaves_the_campaign(cli, path):
    mod = path.with_name("mine.toml")
    cli(
        "add",
        path,
        "titan",
        "--cost",
        200,
        "--to",
        "late",
        "--chance",
        15,
        "--into",
        mod,
        "--write",
    )
    assert path.read_text() == TEXT
    assert exact(path, "large", "titan", "chance", range(60, 101), [mod]) == pytest.approx(
        0.15, abs=0.01
    )


@pytest.mark.slow
def test_it_works_on_a_twelve_entry_army(cli, path):
    shutil.copy(ROOT / "benchmarks" / "army.toml", path)
    path.write_text(path.read_text() + "[missions.m]\nbudget = 1200\narmies.bench = 1\n")
    cli("add", path, "titan", "--cost", 420, "--to", "bench", "--chance", 15, "--write")
    tally = armylist.simulate(armylist.load(path), "m", rolls=200_000, seed=10**9)
    assert tally.units["titan"].chance == pytest.approx(0.15, abs=0.01)


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        ("titan --cost 5000 --to early --chance 15", 1, "could never appear"),
        ("titan --cost 200 --to early --mean 3 --max 1", 1, "the nearest is 1.00"),
        ("titan --cost 10 --to early --chance 5", 1, "no other unit fits the supply left"),
        ("gum --to early --chance 15", 2, 'Did you mean "gun"'),
        ("titan --cost 200 --to erly --chance 15", 2, 'Did you mean "early"'),
        ("titan --cost 200 --to early", 2, "Give one of"),
        ("titan --cost 200 --to early --chance 100", 2, "min = 1"),
        ("titan --cost 200 --to early --chance 5 --progress soon", 2, "40-100"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_done_says_why_and_writes_nothing(cli, path, args, code, words):
    status, _, err = cli("add", path, *args.split(), "--write")
    assert (status, words in err, path.read_text()) == (code, True, TEXT), err


@pytest.mark.slow
def test_the_demo_is_never_written(cli):
    code, _, err = cli(
        "add",
        "demo",
        "sled",
        "--cost",
        200,
        "--to",
        "palace_guard",
        "--tag",
        "infantry",
        "--chance",
        9,
        "--write",
    )
    assert (code, "--demo" in err) == (2, True)


@pytest.mark.slow
def test_a_new_mod_has_a_gap_between_its_sections(cli, tmp_path):
    mod = tmp_path / "mine.toml"
    wanted = ("--cost", 100, "--to", "bridge_watch", "--chance", 20)
    assert cli("add", "demo", "ogre", *wanted, "--into", mod, "--write")[0] == 0
    assert mod.read_text().startswith("[units.ogre]\ncost = 100\n\n[armies.")


FAMILY = """\
factions.f = {}
units = { foot.cost = 50, gun.cost = 40, giant.cost = 300 }

[armies]
base = { faction = "f", units = { foot = 100, gun = 40 } }
twin = { extends = "base" }
spare = { extends = "base" }
small = { extends = "base", units = { foot = 1, gun = 0.4 } }
grandchild = { extends = "small" }
other = { faction = "f", units = { gun = 4000 } }
mixed = { extends = ["small", "other"] }
poor = { extends = "base" }
whole = { extends = "base", fill = "menace", units = { foot = 900, gun = 900 } }
heavy = { extends = "base", unset = ["units.foot", "units.gun"], units = { giant = 1 } }

[missions]
poor = { budget = 80, armies = { poor = 1 } }
""" + "".join(
    f"{army} = {{ budget = 500, armies = {{ {army} = 1 }} }}\n"
    for army in ("base", "twin", "small", "grandchild", "mixed", "whole", "heavy")
)
OGRE = ("ogre", "--cost", 90, "--chance", 15)


def rolled(path, mission, unit, mods=()):
    """The chance, from the runtime's own rolls."""
    campaign = armylist.load(path, mods)
    forces = (campaign.roll(mission, seed=seed) for seed in range(3000))
    return fmean(f'"{unit}"' in json.dumps(force.to_json()) for force in forces)


@pytest.mark.slow
@pytest.mark.parametrize("into", [False, True])
def test_each_heir_that_misses_the_aim_gets_its_own_weight(cli, path, into):
    path.write_text(FAMILY)
    mods = [path.with_name("mine.toml")] * into
    flags = ["--into", *mods] * into
    code, out, err = cli("add", path, *OGRE, "--to", "base", *flags, "--write", "--json")
    assert (code, path.read_text() == FAMILY) == (0, into), err
    [base] = json.loads(out)["armies"]
    heirs = {heir["army"]: heir for heir in base["heirs"]}
    assert {name for name in heirs if heirs[name]["override"]} == {"small", "mixed", "whole"}
    assert base["inherited_by"] == ["twin", "spare", "poor", "heavy"]
    for name in ("twin", "small", "grandchild", "mixed", "whole"):
        assert heirs[name]["met"]
        assert rolled(path, name, "ogre", mods) == pytest.approx(0.15, abs=0.025), name
    assert heirs["small"]["inherited"] > 0.95
    assert (heirs["spare"]["reached"], heirs["spare"]["cause"]) == (None, "No mission uses it.")
    assert "could never appear in poor" in heirs["poor"]["cause"]
    assert (heirs["heavy"]["met"], heirs["heavy"]["reached"]) == (False, 1)
    assert "no other unit fits" in heirs["heavy"]["cause"]


@pytest.mark.slow
def test_without_overrides_each_heir_shows_what_it_inherits(cli, path):
    path.write_text(FAMILY)
    _, out, _ = cli("add", path, *OGRE, "--to", "base", "--no-overrides", "--write", "--json")
    [base] = json.loads(out)["armies"]
    heirs = {heir["army"]: heir for heir in base["heirs"]}
    assert set(base["inherited_by"]) == set(heirs)
    assert path.read_text().count("ogre") == 2
    for name in ("grandchild", "mixed"):
        assert heirs[name]["reached"] == pytest.approx(rolled(path, name, "ogre"), abs=0.01)


@pytest.mark.slow
def test_it_names_the_rules_that_it_breaks(cli, path):
    path.write_text(TEXT + '[[expect]]\nmission = "large"\nunit = "gun"\nshare_pct = [40, 100]\n')
    assert cli("check", path, "--only", "expect")[0] == 0
    words = ("add", path, "titan", "--cost", 200, "--to", "early", "--share", 50)
    assert "broken: In large, the supply share of gun is 40-100%. It was" in cli(*words)[1]
    [rule] = json.loads(cli(*words, "--write", "--json")[1])["broken_rules"]
    [checked] = json.loads(cli("check", path, "--json")[1])["rules"]
    assert (checked["status"], checked["text"]) == (rule["status"], rule["text"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("budget", "words"),
    [(500, "no force that spends 450, as the exact fill"), (520, "The exact fill needs it")],
)
def test_the_exact_fill_is_named_where_it_is_the_cause(cli, path, budget, words):
    path.write_text(
        "factions.f = {}\nunits.big.cost = 150\n"
        'armies.a = { faction = "f", fill = "exact", units = { big = 1 } }\n'
        f"missions.m = {{ budget = {budget}, armies = {{ a = 1 }} }}\n"
    )
    code, _, err = cli("add", path, "u", "--cost", 70, "--max", 2, "--to", "a", "--chance", 50)
    assert (code, words in err) == (1, True), err


BATTLE = """\
factions.f = {}
units = { foot.cost = 50, gun.cost = 100 }
armies.left = { faction = "f", units = { foot = 10 } }
armies.right = { faction = "f", units = { foot = 1000, gun = 500 } }

[missions.m]
budget = 800
groups = { a.armies = { left = 1 }, b.armies = { right = 1 } }
"""


@pytest.mark.slow
def test_a_refusal_names_the_other_army_of_the_battle_that_brings_the_unit(cli, path):
    path.write_text(BATTLE)
    code, _, err = cli("add", path, "gun", "--to", "left", "--chance", 15)
    assert (code, "The whole battle counts in m. gun also comes from right" in err) == (1, True)
    alone = float(re.search(r"alone gives ([\d.]+)%", err)[1]) / 100
    assert alone == pytest.approx(rolled(path, "m", "gun"), abs=0.025)


@pytest.mark.slow
def test_a_higher_aim_is_not_advised_where_it_would_raise_the_other_army_too(cli, path):
    crowd = "missions.m.groups.b.count = 6\nmissions.alone = { budget = 100, armies.right = 1 }\n"
    path.write_text(BATTLE)
    (mod := path.with_name("mod.toml")).write_text(crowd)
    line = ("add", path, "--mod", mod, "dog", "--cost", 50, "--to")
    code, _, err = cli(*line, "left", "right", "--chance", 50)
    assert (code, "Leave left out" in err, "Ask for more" in err) == (1, True, False), err
    assert cli(*line, "right", "--chance", 50)[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "to"),
    [
        ('faction = "f"', ["f"]),
        ('extends = "left"', ["left"]),
        ('extends = "left"', ["left", "--no-overrides"]),
    ],
)
def test_armies_that_meet_in_a_battle_are_solved_together(cli, path, right, to):
    path.write_text(BATTLE.replace('right = { faction = "f"', f"right = {{ {right}"))
    assert cli("add", path, *OGRE, "--to", *to, "--write")[0] == 0
    assert rolled(path, "m", "ogre") == pytest.approx(0.15, abs=0.025)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("idle", "No mission uses idle, so"),
        ("mixed", "No mission uses an army of mixed (idle), so"),
        ("listed", "has only hand-written lists"),
        ("bare", "The faction bare has no army."),
    ],
)
def test_it_says_why_there_is_no_army_to_add_to(cli, path, name, words):
    path.write_text(
        "factions = { mixed = {}, listed = {}, bare = {} }\nunits.u.cost = 5\n"
        'armies.idle = { faction = "mixed", units.u = 1 }\n'
        + "".join(
            f'lists.{f} = {{ faction = "{f}", units.u = 1 }}\n'
            f'missions.{f} = {{ budget = 5, lists.faction = "{f}" }}\n'
            for f in ("mixed", "listed")
        )
    )
    status, _, err = cli("add", path, "u", "--to", name, "--chance", 50)
    assert status == 2 and words in err


@pytest.mark.slow
def test_many_battles_are_solved_on_a_spread_that_stands_for_them_all(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("armylist.solve.places.BATTLES_LAID_OUT", 200)
    (path := tmp_path / "game.toml").write_text(
        """
factions.f = {}
units = { a = { cost = 1 }, b = { cost = 1 } }
armies.x = { faction = "f", units = { a = [[0, 1], [9, 4]], b = 2 } }
missions.pod = { budget = 3, armies = { x = 1 }, progress = [0, 9] }
"""
        + "".join(
            f"missions.m{n} = {{ progress = [0, 9], groups.g = "
            f"{{ count = {n % 6 + 1}, missions = {{ pod = 1 }} }} }}\n"
            for n in range(40)
        )
    )
    status, _, err = cli("add", path, "c", "--cost", "1", "--to", "x", "--chance", "30", "--write")
    assert status == 0 and "a spread of 150 battles" in err
    game = armylist.load(path)
    requests = [(name, progress) for name in game.missions for progress in range(10)] * 30
    forces = [game.roll(name, progress=p, seed=n) for n, (name, p) in enumerate(requests)]
    assert sum("c" in force.units for force in forces) / len(forces) == pytest.approx(0.3, abs=0.02)
