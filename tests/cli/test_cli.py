"""`init` and `roll`, as a designer types them."""

import json
import re

import pytest
import typer

import armylist
from armylist.cli import app

RAID = ("roll", "demo", "--mission", "convoy_raid", "--progress", "35")


def test_the_seed_shown_gives_the_same_force_again(cli):
    _, first, _ = cli(*RAID)
    assert cli(*RAID, "--seed", re.search(r"Seed (\d+)", first)[1])[:2] == (0, first)


def test_count_walks_the_seeds_and_wraps(cli):
    _, out, _ = cli(*RAID, "--seed", "4294967295", "--count", "2", "--json")
    campaign = armylist.load("demo")
    forces = [campaign.roll("convoy_raid", progress=35, seed=seed) for seed in (2**32 - 1, 0)]
    assert [json.loads(line) for line in out.splitlines()] == [f.to_json() for f in forces]


def test_explain_tells_each_pick_with_its_chance_and_falling_weight(load):
    campaign = load(
        {
            "factions": {"f": {}},
            "units": {"a": {"cost": 10}, "b": {"cost": 10}, "c": {"cost": 1, "progress": [5, 9]}},
            "armies": {
                "x": {
                    "faction": "f",
                    "units": {"a": {"weight": 6, "after_pick": 0.5, "min": 1}, "b": 1, "c": 1},
                }
            },
        }
    )
    trace = armylist.explain(campaign, army="x", budget=20, seed=0)["trace"]
    first, second = trace["steps"]
    assert (first["phase"], first["weight"], first["weight_after"], first["left"]) == (
        "minimum",
        6,
        3,
        10,
    )
    assert second["chances"] == {"a": 0.75, "b": 0.25}
    assert "5-9" in trace["entries_out"]["c"]
    assert trace["attempts"] == 1


def test_explain_prints_the_same_force(cli):
    assert cli(*RAID, "--seed", "7", "--explain")[1].endswith(cli(*RAID, "--seed", "7")[1])


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--mission", "convoy_rad"], 'Did you mean "convoy_raid"'),
        ([], "Give --mission ID, or --army ID with --budget B. Missions: "),
        (["--mission", "convoy_raid", "--army", "reavers"], "--mission or --army, and not both"),
        (["--army", "reavers"], "Add --budget B"),
        (["--mission", "convoy_raid", "--set", "progress=40"], "as --progress 40"),
        (["--mission", "convoy_raid", "--at-most", "a=1", "--at-most", "a=2"], "two counts"),
        (["--mission", "convoy_raid", "--progress", "101"], "0 to 100"),
        (["--mission", "convoy_raid", "--progress", "nan"], "0 to 100"),
        (["--mission", "convoy_raid", "--budget", "1e12"], "1,000,000"),
        (["--mission", "convoy_raid", "--seed", "-1"], "4294967295"),
        (["--mission", "convoy_raid", "--seed", "4294967296"], "4294967295"),
        (["--mission", "convoy_raid", "--fill", "exakt"], 'Did you mean "exact"'),
        (["--mission", "convoy_raid", "--include", "x=y"], "UNIT=N"),
        (["--mission", "convoy_raid", "--exclude", "zzz"], "no unit, entry or tag"),
        (["--mission", "convoy_raid", "--mod", "missing.toml"], "cannot be read"),
    ],
)
@pytest.mark.slow
def test_a_wrong_call_exits_2_and_says_why(cli, args, words):
    code, out, err = cli("roll", "demo", *args)
    assert (code, out) == (2, "")
    assert words in err


def test_spaces_may_stand_around_an_equals_sign(cli, tmp_path):
    path = tmp_path / "c.toml"
    path.write_text(
        "inputs.n = { range = [1, 3] }\nfactions.f = {}\n"
        'units = { a.cost = 1, b.cost = 1, "b ".cost = 1 }\n'
        'armies.x = { faction = "f", units = { a = 1e9, b = 1e-9, "b " = 1e-9 } }'
    )
    flags = ["--at-most", "a = 1", "--include", " b = 2", "--include", "b =3", "--set", "n = 2"]
    force = json.loads(cli("roll", path, "--army", "x", "--budget", 6, "--json", *flags)[1])
    assert (force["units"], force["inputs"]) == ({"a": 1, "b": 2, "b ": 3}, {"n": 2})


def test_the_odds_of_a_group_leave_out_the_other_groups(cli, tmp_path):
    path = tmp_path / "c.toml"
    path.write_text(
        'factions.f = {}\nunits.u.cost = 5\narmies.x = { faction = "f", units.u = 1 }\n'
        "[missions.m]\nbudget = 30\narmies.x = 1\n"
        "groups = { van.count = 2, rear = {}, poor.budget = 1 }"
    )
    command = ("odds", path, "--mission", "m", "--samples", 10)
    assert all(name in cli(*command)[1] for name in ("van", "rear", "poor"))
    out = cli(*command, "--group", "van", "--set", "number=2")[1]
    assert out.startswith("Copy 2 of van in m") and "rear" not in out and "poor" not in out
    found = json.loads(cli(*command, "--group", "van", "--json")[1])
    assert (found["groups"], found["skipped"]) == ({"van": 2}, {})


@pytest.mark.parametrize(
    "command",
    [
        "migrate c.json -o new.toml",
        "check c.json",
        "tune c.json",
        "add c.json u --to a --chance 5",
        "report c.json -o r.html",
        "export c.json --to csv -o sheets",
        "roll c.json --mission patrol --mod campaign.toml",
    ],
)
def test_a_compiled_campaign_is_refused_with_the_cause_and_the_fix(cli, file, command):
    cli("export", file, "--to", "json", "-o", "c.json")
    status, _, err = cli(*command.split())
    assert status == 2 and "no rules" in err and "that it was exported from" in err
    assert "cannot be read" in cli(*command.replace("c.json", "gone.json").split())[2]
    file.with_name("c.json").write_text("[]")
    assert "is not a compiled campaign" in cli(*command.split())[2]


def test_names_are_shown_as_text(cli, tmp_path):
    path = tmp_path / "c.toml"
    path.write_text(
        'factions.f = {}\nunits.u = { cost = 1, name = "[/bold]:smile:" }\n'
        'armies.a = { faction = "f", name = "[red]A", units.u = 1 }'
    )
    _, out, _ = cli("roll", str(path), "--army", "a", "--budget", "1")
    assert "[/bold]:smile:" in out
    assert "[red]A" in out


def test_init_writes_a_campaign_that_rolls_and_overwrites_nothing(cli, tmp_path):
    path = tmp_path / "game" / "campaign.toml"
    assert cli("init", str(path.parent))[0] == 0
    assert cli("roll", str(path.parent), "--mission", "patrol")[0] == 0
    path.write_text("# mine")
    code, _, err = cli("init", str(path.parent))
    assert (code, path.read_text()) == (2, "# mine")
    assert "already exists" in err


def test_serve_says_how_to_start_a_campaign(cli, tmp_path):
    status, _, err = cli("serve", tmp_path / "new")
    assert status == 2 and "armylist init DIR --empty" in err


def test_no_help_shows_a_switch_as_taking_a_value(cli):
    for command in ([], *([name] for name in typer.main.get_command(app).commands)):
        status, out, _ = cli(*command, "--help")
        assert (status, "--help" in out, "bool" in out) == (0, True, False)
