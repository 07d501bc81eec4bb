"""Edits follow into groups, drawn missions, battle limits, rules, `extends` and `unset`."""

import json
import re
from pathlib import Path

import pytest

from armylist.authoring.edit.changes import Assignment, Naming, Removal, applied
from armylist.authoring.edit.text.layout import dumps
from armylist.authoring.load.documents import parse
from armylist.authoring.load.source import SourceCampaign
from armylist.runtime.errors import RequestError

TEXT = """inputs.mood = { values = ["calm", "angry"] }
factions = { reds = {}, blues = {} }

[units]
thug = { cost = 10 }  # cheap
chief = { cost = 50, tags = ["boss"] }
dog = { cost = 5 }

[armies.gang]
faction = "reds"
units = { thug = 5, chief = 1, pet = { unit = "dog", weight = 1 } }

[armies.scouts]
faction = "blues"
max_units = 4
units = { thug = 1, dog = 2 }

[armies.mixed]
extends = ["gang", "scouts"]  # both
faction = "reds"

[lists.few]
faction = "reds"
units = { dog = 2 }

[missions.scaled]
budget_by.mood = { angry = 2 }

[missions.raid]
budget = 100
armies = { gang = 1, mixed = 1 }

[missions.patrol]
budget = 50
armies = { mixed = 1, scouts = 1 }
groups.walkers = {}

[missions.siege]
extends = ["raid", "scaled"]
limits.boss = { max = 1 }
limits.thug = { max = 9, max_by.mood = { calm = 0.5 } }  # few

[missions.siege.groups]
guards = { share = 3, when = { mood = "angry" } }  # at the gate
wave = { count = 2, armies = { scouts = 1, gang = 2, mixed = 3 } }
ace = { budget = 70, missions = { raid = 1, patrol = 2, ambush = 1 } }

[missions.ambush]
budget = 10
lists.faction = "reds"

[missions.storm]
extends = "siege"
unset = [
  "limits.thug", "groups.wave.armies.scouts",
  "groups.ace.missions.patrol", "groups.guards.when.mood",
]
groups.wave.count = 5  # more

[missions.any]
missions = { siege = 1, patrol = 1 }

[[expect]]
mission = "any"
group = "wave"
unit = "dog"
mean = [0, 9]

[[expect]]
mission = "storm"
group = "wave"
unit = "dog"
mean = [0, 9]
"""
MOD = 'missions.siege.unset = ["groups.ace", "limits.thug"]\nmissions.raid.lists.faction = "reds"\n'


def load(text=TEXT, *mods):
    layers = [[parse(Path(f"mod{n}.toml"), mod)] for n, mod in enumerate(mods)]
    return SourceCampaign([parse(Path("campaign.toml"), text)], layers)


def change(op, path, value=None, source=None):
    path = tuple(path.split("."))
    if op == "put":
        made = Assignment(op=op, path=path, value=value)
    else:
        made = Naming(op=op, path=path, name=value) if value else Removal(op=op, path=path)
    return applied(source or load(), [made], lambda: None)


def meaning(source, section="missions"):
    things = getattr(source.file, section).items()
    return {name: thing.model_dump(exclude={"extends", "unset"}) for name, thing in things}


@pytest.mark.parametrize("mods", [(), (MOD,)], ids=["alone", "modded"])
@pytest.mark.parametrize(
    "path",
    [
        *(f"armies.{name}" for name in ("gang", "scouts", "mixed")),
        *(f"missions.{name}" for name in ("raid", "patrol", "siege", "scaled", "ambush")),
        *(f"missions.{name}" for name in ("siege.groups.guards", "storm.groups.wave")),
        *("factions.reds", "units.thug", "units.dog", "inputs.mood", "inputs.mood.values.angry"),
    ],
)
def test_a_rename_changes_that_word_and_nothing_else(path, mods):
    new, _ = change("rename", path, "fresh", load(TEXT, *mods))
    word = rf"\b{path.split('.')[-1]}\b"
    assert [d.text for d in new.documents] == [re.sub(word, "fresh", t) for t in (TEXT, *mods)]


def test_renaming_an_entry_reaches_every_parent_and_keeps_its_unit():
    text = TEXT.replace("{ thug = 1, dog = 2 }", "{ thug = 1, dog = 2, pet = 1 }")
    old = load(text.replace("dog = { cost", "pet = { cost = 1 }\ndog = { cost"))
    new, _ = change("rename", "armies.gang.units.pet", "beast", old)
    units = {name: army.units["beast"].unit for name, army in new.file.armies.items()}
    assert units == {"gang": "dog", "scouts": "pet", "mixed": "dog"}


def test_a_rule_about_two_groups_of_one_id_keeps_the_other():
    new, notes = change(
        "rename", "missions.patrol.groups.wave", "b", load(TEXT.replace("walkers", "wave"))
    )
    assert [rule.group for rule in new.file.expect] == ["wave", "wave"]
    assert notes == ["Rule 1 is now only about the group wave of siege."]


@pytest.mark.parametrize(
    ("op", "path", "name", "message"),
    [
        ("rename", "missions.siege.groups.ace", "wave", "already has a group"),
        ("duplicate", "missions.storm.groups.ace", "wave", "already has a group"),
        ("delete", "missions.siege.groups.wvae", None, 'Did you mean "wave"'),
        ("duplicate", "missions.scaled", "copy", "is only a base"),
        ("rename", "units.thug", "boss", "is also a tag"),
        ("delete", "factions.reds", None, "The mission ambush would be left with nothing"),
    ],
)
def test_refusals(op, path, name, message):
    with pytest.raises(RequestError, match=message):
        change(op, path, name)


def test_a_group_is_not_left_to_fall_back_on_its_missions_armies():
    source = load(TEXT.replace("{ share = 3,", "{ armies.scouts = 1,"))
    with pytest.raises(RequestError, match="The group guards of siege would be left"):
        change("delete", "armies.scouts", source=source)


@pytest.mark.parametrize(
    "path",
    [
        *(f"armies.{name}" for name in ("gang", "scouts")),
        *(f"missions.{name}" for name in ("raid", "patrol", "siege", "scaled", "ambush", "storm")),
    ],
)
def test_a_delete_leaves_the_others_as_they_were(path):
    (section, name), old = path.split("."), load()
    new, _ = change("delete", path)

    def without(value):
        if isinstance(value, dict):
            return {key: without(item) for key, item in value.items() if key != name}
        return value

    for each in ("armies", "missions"):
        assert meaning(new, each) == without(meaning(old, each))
    assert not re.search(rf"\b{name}\b", new.files[0].text)
    assert len(new.file.expect) == (1 if name in ("siege", "storm") else 2)
    assert "# cheap" in new.files[0].text and name not in new.written[section]


def test_an_heir_keeps_its_other_parents():
    assert 'extends = ["scouts"]  # both' in change("delete", "armies.gang")[0].files[0].text
    assert change("delete", "missions.siege")[0].file.missions["storm"].extends == [
        "raid",
        "scaled",
    ]


def test_an_heir_does_not_regain_what_a_deleted_parent_dropped():
    old = load(TEXT + '[missions.h]\nextends = ["raid", "ambush"]\narmies.scouts = 1\n')
    assert meaning(change("delete", "missions.ambush", source=old)[0])["h"] == meaning(old)["h"]


def test_a_base_is_deleted_before_its_last_heir():
    with pytest.raises(RequestError, match="Delete scaled first"):
        change("delete", "missions.siege", source=change("delete", "missions.storm")[0])


@pytest.mark.parametrize(("unit", "left"), [("chief", {"thug"}), ("thug", {"boss"})])
def test_deleting_a_unit_drops_the_limits_that_only_it_matched(unit, left):
    new, notes = change("delete", f"units.{unit}")
    assert set(new.file.missions["siege"].limits) == left
    assert any("The mission siege loses its limit" in note for note in notes)


def test_deleting_an_input_reaches_groups_limits_and_unset():
    assert "mood" not in change("delete", "inputs.mood")[0].files[0].text


@pytest.mark.parametrize("op", ["delete", "drop", "unset"])
def test_an_heir_that_overrides_a_removed_group_keeps_it(op):
    new, notes = change(op, "missions.siege.groups.wave")
    assert "wave" not in new.file.missions["siege"].groups
    assert meaning(new)["storm"] == meaning(load())["storm"]
    assert [rule.mission for rule in new.file.expect] == ["storm"]
    assert "The mission storm overrides groups.wave, and keeps it as its own." in notes


def test_deleting_an_inherited_group_unsets_it():
    new, _ = change("delete", "missions.storm.groups.wave")
    unset = new.file.missions["storm"].unset
    assert [key for key in unset if "wave" in key] == ["groups.wave"]
    assert meaning(new)["siege"] == meaning(load())["siege"]
    assert [rule.mission for rule in new.file.expect] == ["any"]


def test_limits_go_with_the_last_group():
    source = load()
    for group in ("ace", "wave", "guards"):
        source, notes = change("delete", f"missions.storm.groups.{group}", source=source)
    assert notes == ["The mission storm is no longer a battle, and loses its limits."]
    assert source.campaign.roll("storm", progress=0, seed=1).army


def test_duplicating_an_inherited_group():
    groups = (
        change("duplicate", "missions.storm.groups.wave", "next")[0].file.missions["storm"].groups
    )
    assert groups["next"] == groups["wave"]


@pytest.mark.parametrize("text", [TEXT, dumps(load().written)], ids=["by hand", "dumped"])
@pytest.mark.parametrize("mission", ["siege", "storm"])
@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("budget", 7),
        ("groups.guards.count", 4),
        ("groups.wave.armies.gang.weight", 7),
        ("groups.wave.armies.gang.when", {"mood": "calm"}),
        ("groups.ace.missions.raid.when", {"mood": "calm"}),
        ("groups.more", {"order": 2, "armies": {"gang": {"weight": 1}}}),
        ("limits.dog", {"max": 2}),
    ],
)
def test_setting_a_key_and_taking_it_back(text, mission, key, value):
    old, path = load(text), f"missions.{mission}.{key}"
    new, _ = change("put", path, value, old)
    found = new.resolved
    for step in path.split("."):
        found = found[step]
    assert json.dumps(found) == json.dumps(value)
    assert meaning(new)["raid"] == meaning(old)["raid"]
    assert new.files[0].text.count("#") == text.count("#")
    if (mission, key) != ("siege", "groups.wave.armies.gang.weight"):
        assert meaning(change("drop", path, source=new)[0]) == meaning(old)


def test_an_heirs_budget_takes_the_place_of_an_inherited_share():
    new, _ = change("put", "missions.storm.groups.guards.budget", 5)
    assert "share" not in new.resolved["missions"]["storm"]["groups"]["guards"]


def test_unsetting_in_a_modded_mission():
    new, _ = change("unset", "missions.siege.budget_by", source=load(TEXT, MOD))
    assert not new.file.missions["siege"].budget_by
    assert "ace" not in new.file.missions["siege"].groups
