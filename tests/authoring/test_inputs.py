"""Inputs, `when` and `KEY_by`: their mistakes, their schema, mods and edits."""

import json
import tomllib
from pathlib import Path

import jsonschema
import pytest

from armylist.authoring.edit.changes import Assignment, Naming, Removal, applied
from armylist.authoring.edit.text.layout import dumps
from armylist.authoring.load.documents import parse
from armylist.authoring.load.inputs import readers, reading_keys
from armylist.authoring.load.merge import expand
from armylist.authoring.load.schema import json_schema
from armylist.authoring.load.source import SourceCampaign
from armylist.authoring.load.tables import lookup, replaced
from armylist.runtime.errors import CampaignError, RequestError
from support.files import source_of

BASE = """\
name = "Inputs"

[inputs]
level = { values = ["easy", "hard"], default = "hard" }  # chosen at the start
players = { range = [1, 4] }
night = { default = false }

[factions.f]
weight_by.level = { easy = 0.5 }

[units]
thug = { cost = 50, tags = ["foot"] }
boss = { cost = 200, when = { level = "hard" } }

[armies.gang]
faction = "f"
progress = [10, 90]
max_units = 9
max_units_by.players = [[1, 1], [4, 2]]
limits.foot = { max = 5, max_by.night = { true = 2 } }

[armies.gang.units]
thug = { weight = 10, weight_by.level = { hard = [[0, 1], [100, 2]], easy = 3 } }
boss = { weight = 2, when = { level = ["easy", "hard"], budget = [800, inf] }, max = 2 }

[armies.late]
extends = "gang"
unset = ["units.boss.when.level", "units.thug.weight_by.level.hard"]

[lists.pair]
faction = "f"
units = { thug = 2 }
when.night = true

[missions.raid]
when = { players = [1, 3] }
budget = 900
budget_by.level = { hard = 1.5 }
armies.gang = 20
armies.late = { weight = 10, when = { night = true } }

[[expect]]
mission = "raid"
unit = "thug"
mean = [0, 9]
when = { level = "hard" }
"""


def problems(text, *mods):
    with pytest.raises(CampaignError) as caught:
        source_of(text, *mods)
    return caught.value.problems


def after(source, *changes):
    return applied(source, changes, lambda: None)


def put(path, value):
    return Assignment(op="put", path=path, value=value)


def rename(path, name):
    return Naming(op="rename", path=path, name=name)


NIGHT, GATE, POINTS = "night = { default = false }", "players = [1, 3]", "[[1, 1], [4, 2]]"
RULE = 'mean = [0, 9]\nwhen = { level = "hard" }'
MISTAKES = [
    (NIGHT, NIGHT + "\nbudget = { range = [1, 2] }", "built-in input"),
    (NIGHT, NIGHT + '\n"a=b" = { default = true }', "no = sign"),
    (NIGHT, NIGHT + '\n" a" = { default = true }', "no space"),
    (NIGHT, "night = {}", "has no kind"),
    (NIGHT, 'night = { default = "no" }', "has no kind"),
    (NIGHT, "night = { defualt = false }", 'Did you mean "default"'),
    (NIGHT, "night = false", "a table of keys"),
    (NIGHT, NIGHT + "".join(f"\ni{n}.default = true" for n in range(62)), "at most 64"),
    ("range = [1, 4]", 'range = [1, 4], values = ["a"]', "both values and range"),
    ("range = [1, 4]", "range = [4, 1]", "Write [1, 4]"),
    ("range = [1, 4]", "range = 4", "two whole numbers"),
    ("range = [1, 4]", "range = [1, 4], default = 5", "from 1 to 4, not 5"),
    ("range = [1, 4]", "range = [1, 4], default = true", "from 1 to 4, not true"),
    ('["easy", "hard"], default', "[], default", "1 to 100 values"),
    ('"hard"], default', '"hard", "easy"], default', '"easy" twice'),
    ('"hard"], default', '"hard", "x "], default', "Drop the spaces"),
    ('default = "hard"', 'default = "hrad"', 'Did you mean "hard"'),
    ('default = "hard"', "default = 1", "in quotes"),
    (GATE, "playrs = 1", 'Did you mean "players"'),
    *((GATE, f"players = {v}", "a whole number, or") for v in ("nan", 1.5, [], [1], "true", '"2"')),
    (GATE, "players = [3, 1]", "Write [1, 3]"),
    (GATE, "players = [5, inf]", "runs from 1 to 4"),
    (GATE, "players = inf", "runs from 1 to 4"),
    ("when.night = true", 'when.night = "true"', "true or false"),
    ("when.night = true", "when = true", "a table of keys"),
    ('level = ["easy", "hard"], b', "level = [], b", "it is empty"),
    ('level = ["easy", "hard"], b', 'level = ["eazy"], b', 'Did you mean "easy"'),
    ("max_units = 9", "max_units = 9\nwhen.progress = [95, inf]", "within progress = [10, 90]"),
    (POINTS, "2", "[players, factor] points"),
    (POINTS, "[]", "[players, factor] points"),
    (POINTS, "[[4, 1], [1, 2]]", "rising order of players"),
    (POINTS, "[[1.5, 1]]", "whole number"),
    (POINTS, str([[n, 1] for n in range(102)]), "at most 101"),
    *((POINTS, f"[[1, {v}]]", "a factor must be") for v in (-1, 1e16, 1e-20, "nan", "true")),
    ("{ easy = 0.5 }", "{ eazy = 0.5 }", 'Did you mean "easy"'),
    ("{ easy = 0.5 }", "{ easy = [[101, 1]] }", "from 0 to 100"),
    ("{ easy = 0.5 }", "0.5", "such as { easy = 2 }"),
    ("{ true = 2 }", "{ yes = 2 }", "false, true"),
    ("max = 5, max_by", "max_by", "has no max to multiply"),
    ("max = 5, max_by", "min_by", "has no min to multiply"),
    ("weight = 10, weight_by", "weight_by", "has no weight"),
    ('unset = ["', 'unset = ["max_units", "', 'Add "max_units_by"'),
    ("cost = 50", "cost = 50, cost_by.night = { true = 2 }", "takes no curve"),
    ("budget = 900", "budget = 900\nbudget_by.budget = [[0, 1]]", "depend on itself"),
    (RULE, "mean = [0, 9]\nwhen.players = 4", "mission needs players = [1, 3]"),
    ("max = 2 }", "max = 2, min = [[0, 3], [50, 4]] }", "at every progress"),
    ("max = 2 }", "max = [1, 2] }", "[progress, count] points"),
    ("armies.gang = 20", 'armies.gang = "x"', "a number, or"),
]


@pytest.mark.parametrize(("old", "new", "words"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_reported_once_at_its_line(old, new, words):
    [problem] = problems(BASE.replace(old, new, 1))
    assert words in problem.message
    assert problem.line == (BASE[: BASE.index(old)] + new).count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("max = 2 }", "max = 2, min = [[0, 2], [50, 4]] }"),
        ("max = 2 }", "max = 2, min = 3, max_by.night = { true = 2 } }"),
        ('extends = "gang"', 'extends = "gang"\nunits.boss.max_by.night = { true = 2 }'),
        ("[800, inf]", '["-inf", "inf"]'),
    ],
)
def test_what_can_hold_somewhere_is_no_mistake(old, new):
    assert source_of(BASE.replace(old, new, 1)).campaign.data["format"] == 2


def test_a_window_that_shuts_out_an_inherited_gate_is_the_variants_mistake():
    mod = "armies.gang.when.progress = [10, 20]\narmies.late.progress = [50, 60]\n"
    [problem] = problems(BASE, mod)
    assert (problem.line, problem.path) == (2, ("armies", "late", "progress"))


def test_no_value_in_any_gate_or_factor_gives_a_traceback():
    data = expand(tomllib.loads(BASE))
    del data["expect"]
    paths = [(*path, key) for path, _, kind in readers(data) for key in reading_keys(kind)]
    assert len(paths) > 15
    for path in paths:
        for value in ({"a": {}}, [[]], [[1, [2]]], [{}, {}], [1e300, -1e300]):
            uses = dict.fromkeys(("level", "players", "night", "progress"), value)
            assert problems(dumps(replaced(data, path, uses)))


def test_the_schema_takes_valid_shapes_and_refuses_others():
    validator = jsonschema.Draft202012Validator(json_schema())
    assert validator.is_valid(tomllib.loads(BASE))
    assert validator.is_valid({"inputs": {"level": {"default": "easy"}}})
    for old, new in [
        (GATE, "players = 1.5"),
        (GATE, "players = []"),
        (POINTS, "2"),
        ("{ easy = 0.5 }", '{ easy = "x" }'),
        (NIGHT, "budget = { default = false }"),
        ("range = [1, 4]", 'range = [1, 4], values = ["a"]'),
    ]:
        assert not validator.is_valid(tomllib.loads(BASE.replace(old, new, 1))), new


def test_a_mods_bare_weight_keeps_the_gate_and_its_tables_merge_by_key():
    mod = "[missions.raid]\narmies.late = 3\nbudget_by.level.easy = 0.5\n"
    raid = source_of(BASE, mod).file.missions["raid"]
    assert (raid.armies["late"].weight, raid.armies["late"].when) == (3, {"night": True})
    assert raid.budget_by == {"level": {"hard": 1.5, "easy": 0.5}}


def test_a_mod_may_change_an_inputs_kind_or_only_its_default():
    kinds = [{"values": ["a"], "default": "a"}, {"range": [1, 2]}, {"default": True}]
    for old in kinds:
        for new in kinds:
            base, mod = (dumps({"inputs": {"x": spec}}) for spec in (old, new))
            assert source_of(base, mod).written["inputs"]["x"] == new
    level = source_of(BASE, 'inputs.level.default = "easy"').file.inputs["level"]
    assert (level.values, level.default) == (["easy", "hard"], "easy")


def test_inputs_may_stand_in_another_file_of_a_folder():
    head, rest = BASE.split("[factions.f]")
    files = [parse(Path("a.toml"), "[factions.f]" + rest), parse(Path("b.toml"), head)]
    assert SourceCampaign(files).campaign.data == source_of(BASE).campaign.data


MOD = """\
units.boss.when.level = ["easy", "hard"]
armies.gang.unset = ["units.thug.weight_by.level.easy", "limits"]

[[expect]]
mission = "raid"
tag = "foot"
mean = [0, 9]
when = { level = ["hard"], night = true }
"""


@pytest.mark.parametrize("mods", [(), (MOD,)])
@pytest.mark.parametrize(
    "path",
    [
        *(("inputs", name) for name in ("level", "players", "night")),
        *(("inputs", "level", "values", value) for value in ("easy", "hard")),
    ],
)
def test_a_rename_changes_every_use_and_no_other_byte(path, mods):
    new, notes = after(source_of(BASE, *mods), rename(path, "other"))
    assert [d.text for d in new.documents] == [t.replace(path[-1], "other") for t in (BASE, *mods)]
    assert "The army gang follows the new id." in notes or (mods and path[-1] == "night")


@pytest.mark.parametrize("mods", [(), (MOD,)])
@pytest.mark.parametrize("name", ["level", "players", "night"])
def test_a_delete_leaves_no_use(name, mods):
    new, notes = after(source_of(BASE, *mods), Removal(op="delete", path=("inputs", name)))
    assert not any(name in d.text or "{}" in d.text for d in new.files)
    assert name not in json.dumps([d.data for d in new.documents])
    assert f"The mission raid no longer depends on {name}." in notes
    assert lookup(new.written, ("armies", "gang", "units", "boss", "when", "budget"))


@pytest.mark.parametrize(
    ("path", "name", "words"),
    [
        (("inputs", "level"), "night", "already exists"),
        (("inputs", "level"), "budget", "built-in"),
        (("inputs", "levl"), "x", 'Did you mean "level"'),
        (("inputs", "level", "values", "easy"), "hard", "already has"),
        (("inputs", "level", "values", "eazy"), "x", 'Did you mean "easy"'),
        (("inputs", "night", "values", "true"), "x", "not a choice"),
        (("inputs", "level", "default"), "x", "not an input"),
    ],
)
def test_a_bad_rename_is_refused(path, name, words):
    with pytest.raises(RequestError, match=words):
        after(source_of(BASE), rename(path, name))


@pytest.mark.parametrize(
    ("keys", "value", "written"),
    [
        (("weight",), 5, "5"),
        (("when",), {"night": False}, "{ weight = 20, when = { night = false } }"),
        (("when", "budget"), [5, "inf"], "{ weight = 20, when.budget = [5, inf] }"),
        (("weight_by", "level", "easy"), 2, "{ weight = 20, weight_by.level.easy = 2 }"),
    ],
)
def test_a_put_opens_a_shorthand_only_if_it_must(keys, value, written):
    new, _ = after(source_of(BASE), put(("missions", "raid", "armies", "gang", *keys), value))
    assert new.files[0].text == BASE.replace("armies.gang = 20", f"armies.gang = {written}")


@pytest.mark.parametrize("top", ["", 'name = "N"\n\n', "# About\n\n"])
def test_the_first_inputs_get_a_table_near_the_top(top):
    rest = "# Sides\n[factions.f]\n" if top else "[factions.f]\n"
    new, _ = after(source_of(top + rest), *(put(("inputs", n), {"default": True}) for n in "ab"))
    table = "[inputs]\na = { default = true }\nb = { default = true }\n\n"
    assert new.files[0].text == top + table + rest


def test_a_new_file_is_tidy():
    old = source_of(BASE.replace("inf]", '"inf"]'))
    text = dumps(old.written)
    assert text.startswith('name = "Inputs"\n\n[inputs]\nlevel = { values')
    assert "budget = [800, inf]" in text
    assert "\nbudget_by.level = { hard = 1.5 }\narmies.gang = 20\n" in text
    assert source_of(text).campaign.data == old.campaign.data


def test_a_rename_leaves_an_unset_of_a_longer_id_with_a_dot():
    text = BASE.replace("easy = 3", '"hard.2" = 3').replace('"hard"], d', '"hard", "hard.2"], d')
    old = source_of(text.replace("level.hard", "level.hard.2"))
    new, _ = after(old, rename(("inputs", "level", "values", "hard"), "x"))
    assert new.file.armies["late"].unset == old.file.armies["late"].unset
