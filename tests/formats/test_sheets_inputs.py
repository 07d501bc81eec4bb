"""Inputs, gates and factors in cells."""

import csv
import random
import shutil
from math import inf

import openpyxl
import pytest
import tomlkit

from armylist.formats.sheets.cells.factors import read_factors, write_factors
from armylist.formats.sheets.cells.forms import CellError
from armylist.formats.sheets.cells.gates import read_gates, write_gates
from armylist.formats.sheets.cells.inputs import KnownInputs
from armylist.formats.sources import load_source
from support.paths import FIXTURES

pytestmark = pytest.mark.filterwarnings("ignore::armylist.runtime.errors.Note")
INPUTS = KnownInputs(
    {
        "difficulty": {"values": ["easy", "normal", "hard"]},
        "weather": {"values": ["normal", "heavy rain", "fog"]},
        "players": {"range": [-4, 4]},
        "night": {"default": False},
        "fog": {"default": False},
    }
)
PLAIN = """factions.f = {}
units.u = { cost = 10, tags = ["t"] }
missions.m = { budget = 100, armies.a = 1 }
armies.a = { faction = "f", units.u = 1 }
"""
GAME = """factions.f = {}
units.u = { cost = 10, tags = ["t"], when = { budget = [20, "inf"] } }

[inputs]
difficulty = { values = ["easy", "normal", "hard"], default = "normal" }
tier = { values = ["1", "TRUE", "007"], default = "007" }
heat = { range = [-5, 1200], default = -2 }
night = { default = false }

[missions.m]
budget = 100
budget_by.difficulty = { easy = 0.5, hard = [[0, 1.125], [100, 1.5]] }
budget_by.heat = [[-5, 1], [1200, 2.5]]
armies.a = { weight = 1, weight_by.night = { true = 2 }, when = { heat = [-inf, 900] } }

[armies.a]
faction = "f"
after_pick = 0.5
max_units = [[0, 12], [100, 24.5]]
units.u = { weight = 1, max = [[0, 20], [100, 30]], when = { difficulty = ["normal"] } }

[[expect]]
mission = "m"
unit = "u"
mean = [1, 20]
when = { difficulty = ["hard"] }

[[expect]]
mission = "m"
unit = "u"
mean = [1, 20]
when = { night = true }
"""
ODD = (
    *("=x", "-1", "12", "true", "yes", "a, b", "a; b", "a: b", "a=b", 'a"b', " a", "not a", "a"),
    *("A", "a or b", "(none)", "{}", "any", "inf", "1 at 2", "#N/A", "'x", "<r>", "戦車", "or a"),
)


@pytest.mark.parametrize(
    ("text", "gates"),
    [
        (
            "difficulty: normal, hard; budget: 800+; night",
            {"difficulty": ["normal", "hard"], "budget": [800, inf], "night": True},
        ),
        ("Hard", {"difficulty": "hard"}),
        ("normal or hard", {"difficulty": ["normal", "hard"]}),
        ("hard, heavy rain", {"difficulty": "hard", "weather": "heavy rain"}),
        ("difficulty: not easy", {"difficulty": ["normal", "hard"]}),
        ("difficulty = hard, not night", {"difficulty": "hard", "night": False}),
        ("fog: No\nplayers 2-4;", {"fog": False, "players": [2, 4]}),
        ("players: -3 to -1, budget >= 1 200", {"players": [-3, -1], "budget": [1200, inf]}),
        ("players < 3; budget: over 800", {"players": [-inf, 2], "budget": [801, inf]}),
        ("players: 3; budget: up to 800", {"players": 3, "budget": [-inf, 800]}),
        ("budget: [800, inf]", {"budget": [800, inf]}),
    ],
)
def test_a_gate_is_read_as_people_type_it(text, gates):
    assert read_gates(text, INPUTS) == gates


@pytest.mark.parametrize(
    ("text", "factors"),
    [
        ("hard: 1.25, easy: 0.75", {"difficulty": {"hard": 1.25, "easy": 0.75}}),
        ("Hard = 1,25; easy: 75%", {"difficulty": {"hard": 1.25, "easy": 0.75}}),
        ("normal: 2, hard: x3", {"difficulty": {"normal": 2, "hard": 3}}),
        (
            "difficulty: hard: 1 at 0, 2 at 100, easy: 0.5; players: 1 at -1, 2.5 at 4",
            {
                "difficulty": {"hard": [[0, 1], [100, 2]], "easy": 0.5},
                "players": [[-1, 1], [4, 2.5]],
            },
        ),
        ("weather: fog: 2, night: 3", {"weather": {"fog": 2}, "night": {"true": 3}}),
        ("night: 2, not night: 0.5", {"night": {"true": 2, "false": 0.5}}),
        ("fog: yes: 2, no: 0", {"fog": {"true": 2, "false": 0}}),
    ],
)
def test_factors_are_read_as_people_type_them(text, factors):
    assert read_factors(text, INPUTS, False) == factors


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_gates, "normal", "may belong to difficulty or weather. .* difficulty: normal"),
        (read_gates, "fog", "may belong to fog or weather"),
        (read_gates, "hrad", 'Did you mean "hard"'),
        (read_gates, "difficulty: hrad", 'no value of difficulty. Did you mean "hard"'),
        (read_gates, "difficulty", "gives difficulty no value"),
        (read_gates, "players: 1, 4", "one number or one range"),
        (read_gates, "players: 4 to 2", "Write 2 to 4"),
        (read_gates, "budget: 1,200+", "Write 1200 or 1.2"),
        (read_gates, "night: maybe", "Write true or false"),
        (read_gates, "hard; easy", "names difficulty twice"),
        (read_factors, "1.25", "what each factor is for"),
        (read_factors, "normal: 2", "such as difficulty: normal: 1.5"),
        (read_factors, "fog: 2", "such as fog: true: 1.5"),
        (read_factors, "difficulty: 2", "which value of difficulty"),
        (read_factors, "players: 2: 1.5", "needs a curve"),
        (read_factors, "hard: 1, hard: 2", "two factors"),
        (read_factors, "hard: much", '"hard" must be a number'),
        (read_factors, "hard: 1.250", "is ambiguous"),
    ],
)
def test_what_is_not_sure_is_refused(read, text, message):
    with pytest.raises(CellError, match=message):
        read(text, INPUTS, False)


def test_odd_inputs_and_values_survive():
    rng = random.Random(1)
    for _ in range(500):
        choice, other, number, switch = rng.sample(ODD, 4)
        values = rng.sample(ODD, 3)
        declared = {choice: {"values": values}, other: {"values": rng.sample(ODD, 5)}}
        inputs = KnownInputs({**declared, number: {"range": [-9, 9]}, switch: {"default": True}})
        gates = {
            choice: rng.choice([values[0], values]),
            number: rng.choice([-3, [2, 2], [-9, -1], [-inf, 4], [-4, inf], [-inf, inf]]),
            switch: rng.random() < 0.5,
        }
        factors = {
            choice: dict(zip(values[: rng.randrange(4)], [1.125, [[0, 1e-9]], 0], strict=False)),
            number: [[-9, 1 / 3], [9, 2]],
            switch: rng.choice([{"true": 2}, {"false": [[5, 1]]}, {"true": 0, "false": 1}]),
        }
        assert read_gates(write_gates(gates, inputs), inputs) == gates
        assert read_factors(write_factors(factors, inputs), inputs, False) == factors


def exported(cli, tmp_path, text, kind="csv"):
    old, sheets = tmp_path / "old.toml", tmp_path / ("book.xlsx" if kind == "xlsx" else "tables")
    old.write_text(text, encoding="utf-8")
    assert cli("export", old, "--to", kind, "-o", sheets)[::2] == (0, "")
    return old, sheets


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_a_campaign_with_inputs_survives(cli, tmp_path, kind):
    old, sheets = exported(cli, tmp_path, GAME, kind)
    assert cli("import", sheets, "-o", old) == (0, "Nothing to change.\n", "")
    assert cli("import", sheets, "-o", tmp_path / "new.toml")[0] == 0
    assert load_source(tmp_path / "new.toml").campaign.data == load_source(old).campaign.data
    if kind == "xlsx":
        book = openpyxl.load_workbook(sheets)
        row = {header.value: cell.value for header, cell in zip(*book["Entries"], strict=True)}
        assert row["Odds are for"] == "m at progress 0, 50, 100, with the default inputs"
        assert (row["When"], row["Mean early"]) == ("difficulty: normal", 10)
        book["Inputs"]["E5"] = True
        book.save(sheets)
        assert load_source(sheets).written["inputs"]["night"] == {"default": True}


def test_sorted_rules_keep_their_gates(cli, tmp_path):
    old, sheets = exported(cli, tmp_path, GAME)
    header, *rows = (sheets / "rules.csv").read_bytes().splitlines(keepends=True)
    (sheets / "rules.csv").write_bytes(b"".join([header, *rows[::-1]]))
    assert cli("import", sheets, "-o", old)[1] == "Nothing to change.\n"


@pytest.mark.parametrize(
    ("text", "version"),
    [
        (PLAIN, "1"),
        (PLAIN + "inputs.night.default = true", "2"),
        (PLAIN.replace('"f", ', '"f", after_pick = 0.5, '), "2"),
        (PLAIN.replace('"f", ', '"f", max_units = [[0, 1], [9, 5]], '), "2"),
        (PLAIN + 'expect = [{ mission = "m", tag = "t", mean = [1, 2], when.budget = 100 }]', "2"),
    ],
)
def test_the_sheet_format_rises_only_for_new_keys(cli, tmp_path, text, version):
    _, sheets = exported(cli, tmp_path, text)
    assert table(sheets / "campaign.csv")[0]["Sheet format"] == version


@pytest.mark.parametrize("name", ["workbook.xlsx", "sheets"])
def test_released_sheets_keep_what_they_have_no_column_for(cli, tmp_path, name):
    made = load_source(FIXTURES / "format-1/campaign.toml").written
    made["inputs"] = {"night": {"default": False}}
    options = [each for m in made["missions"].values() for each in m.get("armies", {}).values()]
    for thing in [*made["units"].values(), *made["expect"], *options]:
        thing["when"] = {"night": False}
    options[0]["weight_by"] = {"night": {"true": 2}}
    (tmp_path / "old.toml").write_text(tomlkit.dumps(made), encoding="utf-8")
    output = cli("import", FIXTURES / "format-1" / name, "-o", tmp_path / "old.toml")[1]
    assert output == "Nothing to change.\n"


def test_a_designer_s_own_inputs_sheet_and_columns_are_still_skipped(tmp_path):
    sheets = shutil.copytree(FIXTURES / "format-1/sheets", tmp_path / "sheets")
    before = load_source(sheets).written
    (sheets / "inputs.csv").write_text("Input,Value\nbase cost,50\n")
    header, rest = (sheets / "entries.csv").read_bytes().split(b"\n", 1)
    (sheets / "entries.csv").write_bytes(header.rstrip() + b",Weight kg\n" + rest)
    assert load_source(sheets).written == before


def test_a_mod_may_name_the_inputs_of_the_campaign_under_it(tmp_path):
    (tmp_path / "old.toml").write_text(GAME.partition("[[expect]]")[0])  # a rule needs night
    cells = "difficulty: hard; heat: 3+; not night,difficulty: easy: 2; heat: 2 at 0"
    (tmp_path / "missions.csv").write_text(f"Mission,When,Budget by\nm,{cells}\n")
    mission = load_source(tmp_path / "old.toml", [tmp_path / "missions.csv"]).written["missions"][
        "m"
    ]
    assert mission["when"] == {"difficulty": "hard", "heat": [3, inf], "night": False}
    assert (mission["budget_by"]["difficulty"]["easy"], mission["budget_by"]["heat"]) == (
        2,
        [[0, 2]],
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("inputs", "'false", "maybe", "inputs.csv:E5: Default must be true or false"),
        ("inputs", "-5,1200", ",1200", "inputs.csv:C4: Lowest is missing"),
        ("entries", "difficulty: normal", "nromal", 'entries.csv:L2: When names "nromal"'),
        ("missions", "easy: 0.5", "eazy: 0.5", 'missions.csv:L2: Budget by names "eazy"'),
        ("mission_armies", "m,a,1", "m,a,", "mission_armies.csv:C2: missions.m.armies.a.weight"),
    ],
)
def test_a_wrong_cell_is_named_once(cli, tmp_path, name, old, new, message):
    path = exported(cli, tmp_path, GAME)[1] / f"{name}.csv"
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    status, _, errors = cli("roll", path.parent, "--mission", "m")
    assert (status, errors.count(".csv:")) == (2, 1), errors
    assert message in errors


def test_a_typeset_minus_is_a_minus(tmp_path):
    sheets = shutil.copytree(FIXTURES / "format-2/sheets", tmp_path / "sheets")
    groups = sheets / "groups.csv"
    groups.write_bytes(groups.read_bytes().replace(b",-1,", ",\u22122,".encode()))
    assert load_source(sheets).file.missions["siege"].groups["sentries"].order == -2
    assert read_gates("players: \u22123 to \u22121", INPUTS) == {"players": [-3, -1]}


@pytest.mark.parametrize("typed", ["tre\u0300s dur", "tr\xe8s\xa0dur"])
def test_a_value_that_only_looks_right_is_said_to(cli, tmp_path, typed):
    sheets = shutil.copytree(FIXTURES / "format-2/sheets", tmp_path / "sheets")
    inputs = sheets / "inputs.csv"
    inputs.write_bytes(inputs.read_bytes().replace("tr\xe8s dur".encode(), typed.encode()))
    status, _, err = cli("roll", sheets, "--mission", "field")
    assert status == 2 and "typed another way" in " ".join(err.split())
