"""A mod's `unset` adds to the army's own, and the key ends up gone."""

import random
from pathlib import Path

import pytest

from armylist.authoring.edit.changes import Assignment, Naming, Removal, applied
from armylist.authoring.edit.text.layout import dumps
from armylist.authoring.load.documents import parse
from armylist.authoring.load.source import SourceCampaign
from armylist.runtime.errors import CampaignError

BASE = """
factions.reds = {}
units = { a = { cost = 10, tags = ["x"] }, b = { cost = 20 }, c = { cost = 30 }, d = { cost = 5 } }
[armies.p]
faction = "reds"
max_units = 9
limits.x = { max = 2 }
units = { a = 1, b = 2 }
[armies.k]
extends = "p"
unset = ["max_units"]
units.b = 5
units.c = { weight = 3, escort = { d = 1 } }
"""
KEYS = ["max_units", "limits.x.max", "limits.y.max", "units.a", "units.b", "units.c"]


def load(text, *mods):
    layers = [[parse(Path(f"mod{n}.toml"), mod)] for n, mod in enumerate(mods, 1)]
    return SourceCampaign([parse(Path("base.toml"), text)], layers)


def unsets(*keys, army="k"):
    return dumps({"armies": {army: {"unset": list(keys)}}})


def changed(source, *changes):
    return applied(source, changes, lambda: None)[0]


def flat(army):
    found = {"max_units": army.max_units}
    found |= {f"limits.{tag}.max": limit.max for tag, limit in army.limits.items()}
    found |= {f"units.{name}": entry.weight for name, entry in army.units.items()}
    return {key: value for key, value in found.items() if value is not None}


def nested(values):
    army = {}
    for key, value in values.items():
        *steps, last = key.split(".")
        holder = army
        for step in steps:
            holder = holder.setdefault(step, {})
        holder[last] = value
    return army


@pytest.mark.parametrize("key", ["limits.x.max", "units.b", "units.c"])
def test_the_key_is_gone_whether_inherited_own_or_both(key):
    expected = {"limits.x.max": 2, "units.a": 1, "units.b": 5, "units.c": 3}
    del expected[key]
    assert flat(load(BASE, unsets(key)).file.armies["k"]) == expected
    assert flat(load(BASE, unsets(key), unsets(key)).file.armies["k"]) == expected


@pytest.mark.parametrize("seed", range(100))
def test_a_stack_of_mods_agrees_with_a_plain_model(seed):
    rng = random.Random(seed)
    own, dropped = ({name: kind() for name in "pkg"} for kind in (dict, set))
    parents, texts = {"k": "p", "g": "k"}, []

    def inherited(name):
        above = inherited(parents[name]) | own[parents[name]] if name in parents else {}
        return {key: value for key, value in above.items() if key not in dropped[name]}

    for layer in range(4):
        armies = {}
        for name in "pkg":
            there = sorted(inherited(name) | own[name])
            unset = rng.sample(there, rng.randint(0, min(2, len(there))))
            values = {key: rng.randint(1, 99) for key in rng.sample(KEYS, rng.randint(0, 3))}
            own[name] = {k: v for k, v in own[name].items() if k not in unset} | values
            dropped[name] |= set(unset)
            armies[name] = nested(values) | {"unset": unset}
            if not layer:
                armies[name] |= {"extends": parents[name]} if name in parents else {"faction": "f"}
        things = {"factions": {"f": {}}, "units": {unit: {"cost": 1} for unit in "abc"}}
        texts.append(dumps({**({} if layer else things), "armies": armies}))
        source = load(*texts)
        for name, army in source.file.armies.items():
            assert flat(army) == inherited(name) | own[name], (name, texts)
        assert load(dumps(source.written)).campaign.data == source.campaign.data


@pytest.mark.parametrize("bad", ["limits.nope", 5])
@pytest.mark.parametrize("at", range(3))
def test_an_error_names_the_file_that_has_the_bad_key(bad, at):
    texts = [BASE, unsets("units.b"), unsets("units.c")]
    texts[at] = texts[at].replace("unset = [", f"unset = [{bad!r}, ")
    with pytest.raises(CampaignError) as caught:
        load(*texts)
    [problem] = caught.value.problems
    assert problem.file == ["base.toml", "mod1.toml", "mod2.toml"][at]
    assert str(bad) in texts[at].split("\n")[problem.line - 1]


def test_a_mod_may_change_the_parent_or_clear_the_earlier_list():
    base = BASE.replace('["max_units"]', '["limits.x"]')
    alone = 'armies.k = { unset = ["extends"], faction = "reds" }'
    assert flat(load(base, alone).file.armies["k"]) == {"units.b": 5, "units.c": 3}
    assert load(base, unsets("unset")).file.armies["k"].limits["x"].max == 2


def test_an_edit_of_unset_changes_each_files_own_part():
    path, old = ("armies", "k", "unset"), load(BASE, unsets("units.b", "units.c"))
    new = changed(old, Removal(op="unset", path=("armies", "k", "limits", "x")))
    assert new.files == old.files
    assert new.mods[0][0].text == unsets("units.b", "units.c", "limits.x")
    new = changed(old, Assignment(op="put", path=path, value=["units.b"]))
    assert new.mods == old.mods
    assert flat(new.file.armies["k"]) == {"max_units": 9, "limits.x.max": 2, "units.a": 1}


def test_a_key_that_a_mod_has_unset_can_be_set_again():
    old = load(BASE, unsets("units.c.escort"))
    new = changed(
        old, Assignment(op="put", path=("armies", "k", "units", "c", "escort", "d"), value=2)
    )
    assert new.files == old.files
    assert new.file.armies["k"].units["c"].escort == {"d": 2}


@pytest.mark.parametrize("unit", "abcd")
@pytest.mark.parametrize("key", ["units.a", "units.b", "units.c", "units.c.escort.d"])
def test_a_unit_that_a_mod_has_unset_can_be_renamed_and_deleted(unit, key):
    old = load(BASE, unsets(key))
    there = changed(old, Naming(op="rename", path=("units", unit), name="z.z"))
    assert len(there.file.armies["k"].units) == len(old.file.armies["k"].units)
    back = changed(there, Naming(op="rename", path=("units", "z.z"), name=unit))
    assert (back.files, back.mods) == (old.files, old.mods)
    new = changed(old, Removal(op="delete", path=("units", unit)))
    expected = {k: v for k, v in flat(old.file.armies["k"]).items() if k != f"units.{unit}"}
    assert flat(new.file.armies["k"]) == expected


def test_deleting_a_parent_keeps_what_a_mod_has_unset_out():
    old = load(BASE, unsets("units.c"))
    new = changed(old, Removal(op="delete", path=("armies", "p")))
    assert new.campaign.armies["k"] == old.campaign.armies["k"]


def test_an_edit_keeps_a_mods_unset_of_the_armys_own_key():
    old = load(BASE.replace('unset = ["max_units"]', ""), unsets("units.c"))
    new = changed(old, Removal(op="unset", path=("armies", "k", "units", "a")))
    assert list(new.file.armies["k"].units) == ["b"]
