"""What a delete or a change of parent is said to leave behind."""

import pytest

from armylist.analysis.losses import losses
from armylist.authoring.drafts.draft import Draft
from armylist.authoring.edit.changes import Removal, applied

CAMPAIGN = """
factions.reds = {}
units.thug = { cost = 50, progress = [0, 60] }
units.boss = { cost = 90, tags = ["chief"] }
units.dog = { cost = 10 }
units.spare = { cost = 10 }
armies.gang = { faction = "reds", limits.chief.min = 1, units = { thug = 1, boss = 1 } }
armies.night = { faction = "reds", extends = "gang", units.dog = 1 }
armies.later = { extends = "night" }
armies.pack = { faction = "reds", units.dog = 1 }
lists.early = { faction = "reds", progress = [0, 49], units.dog = 1 }
lists.whole = { faction = "reds", units.dog = 2 }
lists.flagged = { faction = "reds", flags = ["snow"], units.dog = 3 }
missions.raid = { budget = 300, armies.gang = 1 }
missions.hunt = { budget = 300, armies.pack = 1 }
missions.walk = { budget = 20, lists.faction = "reds" }
missions.siege = { budget = 300, groups.van = { progress_offset = 10, armies.gang = 1 } }
"""
NO_CHIEF = "The army {} names the tag chief, but is left with no unit that has it."
LOST = {
    "delete units.spare": [],
    "delete lists.flagged": [],
    "delete lists.early": ["The mission walk no longer draws the list early."],
    "delete lists.whole": [
        "The mission walk no longer draws the list whole.",
        "The mission walk is left with nothing to field at progress 50-100.",
    ],
    "delete units.boss": [
        *map(NO_CHIEF.format, ("gang", "later", "night")),
        "The mission raid is left with nothing to field at progress 61-100.",
        "The group van of siege is left with nothing to field at progress 51-100.",
    ],
    "drop armies.pack.units.dog": [
        "The army pack is left with no units.",
        "The mission hunt is left with nothing to field at progress 0-100.",
    ],
    "delete missions.hunt": ["No mission draws the army pack any more."],
    "delete armies.night": [],
    "drop armies.night.extends": [
        f"The army {army} loses {what}."
        for army in ("night", "later")
        for what in ("thug, boss", "its limit on chief")
    ],
}


@pytest.mark.parametrize("change", LOST)
def test_what_an_edit_leaves_behind(change, file):
    file.write_text(CAMPAIGN, encoding="utf-8")
    old, (op, path) = Draft(file).source, change.split()
    new, _ = applied(old, [Removal(op=op, path=path.split("."))], lambda: None)
    assert sorted(losses(old, new)) == sorted(LOST[change])


def test_a_group_that_draws_from_its_mission_loses_at_its_own_progress(file):
    groups = "groups = { van.progress_offset = 10, rear.armies.pack = 1 }"
    file.write_text(f"{CAMPAIGN}missions.camp = {{ budget = 300, armies.gang = 1, {groups} }}")
    old = Draft(file).source
    new, _ = applied(old, [Removal(op="delete", path=("units", "boss"))], lambda: None)
    assert [text for text in losses(old, new) if "camp" in text] == [
        "The group van of camp is left with nothing to field at progress 51-100."
    ]
