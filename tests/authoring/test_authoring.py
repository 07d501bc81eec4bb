"""Folders, mods, `extends`, and what a designer is told about a mistake."""

import copy
import json
import random
import tomllib

import jsonschema
import pytest
import tomlkit

import armylist
from armylist.authoring.load.documents import DATA
from armylist.authoring.load.schema import json_schema

BASE = """\
[factions.f]
[units]
raider = { cost = 60, tags = ["infantry"] }
truck = { cost = 90 }
[armies.raid]
name = "Raid"
faction = "f"
max_units = 9
[armies.raid.units]
raider = { weight = 10, after_pick = 0.5, min = 1 }
truck = 5
[missions.m]
budget = 500
armies = { raid = 1 }
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def problems(source, mods=()):
    with pytest.raises(armylist.CampaignError) as caught:
        armylist.load(source, mods)
    return caught.value.problems


def entries(campaign, army):
    return {entry["id"]: entry for entry in campaign.armies[army]["entries"]}


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("cost = 60", "cots = 60", 3, 'Did you mean "cost"'),
        ("cost = 60", 'cost = "60"', 3, "without quotes"),
        ("cost = 60", "cost = 60.5", 3, "whole number"),
        ("cost = 60", "cost = true", 3, "whole number"),
        ("cost = 60, ", "", 3, "cost: is missing"),
        ('["infantry"]', '"infantry"', 3, "list in brackets"),
        ("cost = 90", "cost = 90, progress = 20", 4, "[20, 80]"),
        ("cost = 90", "cost = 90, progress = [20]", 4, "[20, 80]"),
        ("cost = 90", "cost = 90, progress = [0, 120]", 4, "at most 100"),
        ("cost = 90", "cost = 90, extra = { a = nan }", 4, "nan or inf"),
        ('"Raid"', '"a\\u001b[2J"', 6, "control characters"),
        ('"Raid"', "\u201cRaid\u201d", 6, "straight quotes"),
        ('"Raid"', "Raid", 6, "in quotes"),
        ('faction = "f"\n', "", 5, "has no faction"),
        ("max_units = 9", 'fill = "exakt"', 8, "'exact'"),
        ("max_units = 9", "limits.infantri.min = 1", 8, 'Did you mean "infantry"'),
        ("max_units = 9", "limits.infantry = { min = 3, max = 2 }", 8, "above its max"),
        ("max_units = 9", 'unset = ["max_unit"]', 8, 'Did you mean "max_units"'),
        ("max_units = 9", 'extends = "rad"', 8, 'Did you mean "raid"'),
        ("weight = 10", "weight = 0", 10, "always 0"),
        ("weight = 10", "wieght = 10", 10, 'Did you mean "weight"'),
        ("weight = 10, ", "", 10, "has no weight"),
        ("min = 1", "min = 3, max = 2", 10, "above its max"),
        ("min = 1", "escort = { truk = 1 }", 10, 'Did you mean "truck"'),
        ("truck = 5", "truk = 5", 11, 'Did you mean "truck"'),
        ("truck = 5", "truck = 0,5", 11, "decimal point"),
        ("truck = 5", "truck = 5%", 11, "% sign"),
        ("truck = 5", "truck = [[50, 1], [20, 2]]", 11, "rising order"),
        ("truck = 5", "truck = [20, 5]", 11, "[progress, value] points"),
        ("truck = 5", "truck = inf", 11, "real number"),
        ("truck = 5", "raider = 5", 11, "set twice"),
        ("budget = 500", "budget = 1000000000000", 13, "at most 1,000,000"),
        ("budget = 500", "budget = " + "[" * 50_000, 13, "32 deep"),
        ("budget = 500", "a." * 50_000 + "a = 1", 13, "32 deep"),
        ("armies = { raid = 1 }", "", 12, "either armies"),
        ("[factions.f]", "format = 2\nshiny = 1", 1, "Upgrade armylist"),
        ("raid = 1 }", 'raid = 1 }\n[[expect]]\nmission = "m"\nunit = "truck"', 15, "exactly one"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_one_mistake_is_one_message_with_its_line(write, old, new, line, words):
    [problem] = problems(write("c.toml", BASE.replace(old, new)))
    assert (problem.line, words in problem.message) == (line, True), problem


def test_byte_order_mark_crlf_and_whole_floats_change_nothing(write):
    saved = "\ufeff" + BASE.replace("\n", "\r\n").replace("= 60", "= 60.0")
    assert armylist.load(write("a.toml", saved)).data == armylist.load(write("b.toml", BASE)).data
    assert problems(write("c.toml", saved.replace("truck = 5", "truk = 5")))[0].line == 11


@pytest.mark.parametrize(
    ("content", "words"),
    [(BASE.encode("utf-16"), "UTF-8"), (b"#" * 32_000_001, "32 MB")],
    ids=["utf-16", "oversize"],
)
def test_unreadable_files_are_refused(write, content, words):
    assert words in problems(write("c.toml", content))[0].message


def test_a_folder_reads_as_one_file(write, tmp_path):
    head, rest = BASE.split("[armies.raid]\n")
    write("camp/z.toml", "format = 1\n" + head)
    write("camp/sub/a.toml", "format = 1\n[armies.raid]\n" + rest)
    assert armylist.load(tmp_path / "camp").data == armylist.load(write("c.toml", BASE)).data


def test_an_id_defined_twice_names_both_places(write, tmp_path):
    write("camp/a.toml", BASE)
    write("camp/b.toml", "\n[units.truck]\ncost = 5\n")
    [problem] = problems(tmp_path / "camp")
    assert "b.toml:2" in str(problem)
    assert "a.toml:4" in problem.message


def test_extends_merges_keys_follows_mods_and_drops_what_is_unset(write):
    child = '[armies.kid]\nextends = "raid"\nunset = ["max_units", "units.raider.min"]\n'
    source = write("c.toml", BASE + child + "units = { raider = 60 }")
    campaign = armylist.load(source, [write("mod.toml", "armies.raid.units.truck = 7")])
    raider, truck = entries(campaign, "kid").values()
    assert (raider["weight"][0]["value"], raider["after_pick"], raider["min"]) == (60, 0.5, 0)
    assert truck["weight"][0]["value"] == 7
    assert (campaign.armies["kid"]["name"], campaign.armies["kid"]["max_units"]) == ("kid", -1)
    assert entries(campaign, "raid")["raider"]["min"] == 1


def test_an_inherited_mistake_is_reported_once_where_it_is_written(write):
    text = BASE.replace("truck = 5", "truk = 5") + '[armies.kid]\nextends = "raid"'
    assert [problem.line for problem in problems(write("c.toml", text))] == [11]


def test_a_long_chain_of_extends_is_refused(write):
    links = [f'a{n}.extends = "a{n - 1}"' for n in range(1, 3000)]
    text = BASE + '[armies]\na0.extends = "raid"\n' + "\n".join(links)
    assert "at most 32" in problems(write("c.toml", text))[0].message


def test_mods_apply_in_order_and_arrays_replace(write):
    first = write("1.toml", 'armies.raid.units.raider = 1\nunits.raider.tags = ["a"]')
    second = write("2.toml", 'armies.raid.units.raider = 2\narmies.raid.unset = ["max_units"]')
    campaign = armylist.load(write("c.toml", BASE), [first, second])
    raider = entries(campaign, "raid")["raider"]
    assert (raider["weight"][0]["value"], raider["after_pick"]) == (2, 0.5)
    assert campaign.units["raider"]["tags"] == ["a"]
    assert campaign.armies["raid"]["max_units"] == -1


def test_a_mistake_in_a_mod_is_placed_in_the_mod(write):
    rule = '\n[[expect]]\nmission = "m"\nunit = "{}"\nmean = [0, 9]\n'
    mod = write("mod.toml", "armies.raid.units.raider = -1" + rule.format("truk"))
    found = problems(write("c.toml", BASE + rule.format("truck")), [mod])
    assert [(p.file, p.line) for p in found] == [(str(mod), 1), (str(mod), 4)]


def test_extra_passes_through_untouched(write):
    extra = "cost = 90, extra = { scale = 2.0, cost = -1, on = 2026-01-02, deep = { a = [1] } }"
    campaign = armylist.load(write("c.toml", BASE.replace("cost = 90", extra)))
    expected = '{"cost": -1, "deep": {"a": [1]}, "on": "2026-01-02", "scale": 2.0}'
    assert json.dumps(campaign.units["truck"]["extra"]) == expected


@pytest.mark.parametrize("name", ["demo.toml", "starter.toml"])
@pytest.mark.slow
def test_the_schema_accepts_the_bundled_campaigns_and_refuses_a_slip(name):
    data = tomllib.loads((DATA / name).read_text(encoding="utf-8"))
    jsonschema.validate(data, json_schema())
    next(iter(data["units"].values()))["cots"] = 1
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, json_schema())


@pytest.mark.slow
def test_any_value_in_any_place_loads_or_is_refused_with_a_line(write):
    junk = [-1, 0, 1.5, "x", "", True, [], [1], [[1]], ["x"], [{}], {}, {"x": 1}, {"x": {}}, 1e300]
    sound = tomllib.loads(
        BASE
        + '[armies.kid]\nextends = "raid"\nunset = ["tries"]\nonly_tags = ["infantry"]\n'
        + "limits.infantry = { min = 1, max = 2 }\nunits.truck.escort.raider = 1\n"
        + '[lists.l]\nfaction = "f"\nunits = { truck = 1 }\n'
        + '[missions.old]\nbudget = 9\nlists = { faction = "f" }\n'
        + '[[expect]]\nmission = "m"\nunit = "truck"\nmean = [0, 1]\nprogress = [0, 9]'
    )

    def places(value):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    rng, refused = random.Random(1), 0
    for _ in range(400):
        data = copy.deepcopy(sound)
        for holder, key in rng.sample(list(places(data)), 2):
            holder[key] = copy.deepcopy(rng.choice(junk))
        try:
            armylist.load(write("c.toml", tomlkit.dumps(data)))
        except armylist.CampaignError as error:
            refused += 1
            assert all(
                problem.line and "Broken" not in problem.message for problem in error.problems
            )
    assert refused > 300


@pytest.mark.parametrize(
    ("key", "advice"),
    [
        ("cost", "It is a key of a unit. Choose from: unit, weight"),
        ("min_share_pct", "It is a key of an army's limit."),
        ("chance_pct", "It is a key of a group."),
        ("amount", "is an unknown key. Choose from"),
        ("wieght", 'Did you mean "weight"?'),
        ("maximum", 'Did you mean "max"?'),
        ("max_share", 'Did you mean "max_share_pct"?'),
    ],
)
def test_a_suggested_key_is_never_the_opposite_or_unrelated(load, key, advice):
    entry = f"units.a = {{ weight_by = {{}}, {key} = 5 }}"
    with pytest.raises(armylist.CampaignError) as refusal:
        load(f'factions.f = {{}}\nunits.a.cost = 1\n[armies.x]\nfaction = "f"\n{entry}')
    assert advice in refusal.value.problems[0].message
