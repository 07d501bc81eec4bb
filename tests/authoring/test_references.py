"""Renames, deletes and unsets keep every reference whole."""

import math
import random

import pytest

import armylist
from armylist.authoring.edit import deleting, inheritance, references
from armylist.authoring.edit.edits import Drop, edited
from armylist.authoring.edit.saving import diff_text
from armylist.authoring.edit.text.layout import dumps
from armylist.authoring.load.merge import SECTIONS
from armylist.authoring.load.tables import lookup
from armylist.formats.sources import load_source
from armylist.runtime.errors import CannotFieldError, RequestError
from armylist.runtime.request import Request
from armylist.runtime.resolve import resolve
from support import campaigns
from support.files import source_of

FAMILY = """
[factions.reds]
[factions.blues]

[units]
grunt = { cost = 50 }  # the backbone
"mk.2" = { cost = 80, tags = ["elite"] }
truck = { cost = 30 }

[armies.base]
name = "Base"
faction = "reds"
max_units = 9
units.grunt = { weight = 10, escort = { truck = 1 } }
units."mk.2" = { weight = 5, max = 2, after_pick = 0.5 }

[armies.child]
extends = "base"
faction = "blues"
unset = ["units.mk.2.max", "units.grunt.escort.truck"]
units."mk.2" = { min = 1 }

[missions.m]
budget = 300
armies = { base = 1, child = 2 }

[[expect]]
mission = "m"
tag = "elite"
mean = [0, 9]
"""


def with_heirs(seed):
    """A random campaign, with a child and a grandchild that override and unset, and a rule."""
    rng = random.Random(seed)
    data = campaigns.campaign(rng)
    first, second = rng.sample(sorted(data["armies"]["raid"]["units"]), 2)
    armies = data["armies"]
    armies["heir"] = {
        "extends": "raid",
        "unset": [f"units.{first}"],
        "units": {second: {"max_share_pct": 80}},
    }
    armies["late"] = {"extends": "heir", "units": {second: {"unit": "apc", "max": 3}}}
    data["missions"]["battle"]["armies"] |= {"heir": 3, "late": 2}
    data["expect"] = [{"mission": "battle", "unit": rng.choice(campaigns.UNITS), "mean": [0, 9]}]
    return source_of(dumps(data))


def odds_of(source, mission, swap):
    """Exact odds, keyed as after the rename. A sample depends on the order of the ids."""
    found = {}
    for progress in (10, 70):
        request = {"mission": mission, "progress": progress, "budget": 330}
        try:
            odds = armylist.odds(source.campaign, **request)
        except CannotFieldError:
            continue
        if odds.method == "exact":
            found |= {(progress, swap.get(k, k)): p for k, p in odds.armies.items()}
            found |= {(progress, swap.get(k, k)): s.mean for k, s in odds.units.items()}
        for name, army in resolve(source.campaign, Request(**request)).armies.items():
            problem = army.pool.problem
            prices = sum(
                map(math.prod, zip(problem.prices, problem.weights, problem.caps, strict=True))
            )
            found[progress, swap.get(name, name), "pool"] = prices
    return found


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_a_rename_keeps_every_missions_odds(seed):
    old, rng = with_heirs(seed), random.Random(seed)
    paths = [(section, rng.choice(sorted(old.written[section]))) for section in SECTIONS]
    paths += [
        ("armies", army, "units", rng.choice(sorted(old.file.armies[army].units)))
        for army in ("raid", "late")
    ]
    for path in paths:
        name = rng.choice(("A new.id", "zz"))
        new = edited(old, references.rename(old, path, name))
        swap = {path[1]: name} if len(path) == 2 else {}
        assert lookup(new.file.model_dump(), path) is None
        for mission in old.file.missions:
            after = odds_of(new, swap.get(mission, mission), {})
            assert after == pytest.approx(odds_of(old, mission, swap)), path


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_a_delete_removes_the_thing_and_changes_no_other_entry(seed):
    old = with_heirs(seed)
    for path in [(section, name) for section in SECTIONS for name in old.written[section]]:
        try:
            edits, _ = deleting.delete(old, path)
        except RequestError as error:
            assert "nothing to field" in str(error) and path[0] == "factions"
            continue
        new, gone = edited(old, edits), path[1] if path[0] == "units" else None
        assert path[1] not in getattr(new.file, path[0])
        for name, army in new.campaign.armies.items():
            before = old.campaign.armies[name]
            entries = [
                {**entry, "escort": [x for x in entry["escort"] if x["unit"] != gone]}
                for entry in before["entries"]
                if entry["unit"] != gone
            ]
            assert army == {**before, "entries": entries}, path


def test_renaming_a_unit_there_and_back_restores_the_text():
    old = source_of(FAMILY)
    for unit in old.file.units:
        new = edited(old, references.rename(old, ("units", unit), "other"))
        assert unit not in new.files[0].text
        assert not diff_text(old, edited(new, references.rename(new, ("units", "other"), unit)))


def test_a_rename_reaches_into_mods():
    old = source_of(FAMILY, '[armies.base]\nunset = ["units.grunt.weight"]\nunits.grunt = 99\n')
    new = edited(old, references.rename(old, ("units", "grunt"), "private"))
    assert new.mods[0][0].text == old.mods[0][0].text.replace("grunt", "private")


def test_dropping_an_entry_leaves_it_whole_in_an_heir_that_overrides_it():
    old = source_of(FAMILY)
    edits, notes = inheritance.keep_variants(old, [Drop(("armies", "base", "units", "mk.2"))])
    new = edited(old, edits)
    assert new.campaign.armies["child"] == old.campaign.armies["child"]
    assert new.file.armies["child"].unset == ["units.grunt.escort.truck"]
    assert notes == ["The army child overrides the entry mk.2, and keeps it as its own."]


def test_unsetting_an_entry_drops_its_override_and_its_finer_unsets():
    old = source_of(FAMILY)
    new = edited(old, inheritance.unset(old, ("armies", "child", "units", "mk.2")))
    assert list(new.file.armies["child"].units) == ["grunt"]
    assert new.file.armies["child"].unset == ["units.grunt.escort.truck", "units.mk.2"]


def test_a_faction_takes_its_armies_along_and_their_heirs_keep_their_values():
    old = source_of(FAMILY)
    edits, notes = deleting.delete(old, ("factions", "reds"))
    assert edited(old, edits).campaign.armies == {"child": old.campaign.armies["child"]}
    assert "The army base is deleted." in notes


def test_a_rule_goes_with_the_last_unit_of_its_tag():
    old = source_of(FAMILY)
    assert edited(old, deleting.delete(old, ("units", "mk.2"))[0]).file.expect == []


def test_a_duplicate_is_the_same_but_for_its_id_and_name():
    old = source_of(FAMILY)
    armies = edited(old, references.duplicate(old, ("armies", "base"), "twin")).campaign.armies
    assert armies["twin"] == {**armies["base"], "id": "twin", "name": "Base (copy)"}


@pytest.mark.parametrize("call", [references.rename, references.duplicate])
def test_a_taken_id_is_refused(call):
    with pytest.raises(RequestError, match="already exists"):
        call(source_of(FAMILY), ("units", "grunt"), "truck")


@pytest.mark.slow
def test_every_unit_and_army_of_the_demo_can_be_renamed_and_every_unit_deleted():
    demo = load_source("demo")
    for path in [
        (section, name) for section in ("units", "armies") for name in demo.written[section]
    ]:
        assert "x" in edited(demo, references.rename(demo, path, "x")).written[path[0]]
    for name in demo.file.units:
        assert name not in edited(demo, deleting.delete(demo, ("units", name))[0]).file.units
