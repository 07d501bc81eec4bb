"""No key of the file model is half added.

The test of the workbench's fields needs a browser, and is in workbench/test_workbench_page.py.
"""

import random
import re

import pytest

from armylist.authoring.load.model import Thing
from armylist.formats.sheets.cells.options import OPTIONS
from armylist.formats.sheets.columns import SHEETS
from support import campaigns
from support.keys import KEYS, assert_every_key, keys_along, places
from support.paths import ROOT

# Where docs/campaign-file.md lists the keys of each table: a heading, and which table under it.
DOC_TABLES = {
    "": ("The campaign file", 0),
    "factions.*": ("Factions", 0),
    "units.*": ("Units", 0),
    "armies.*": ("Armies", 0),
    "armies.*.units.*": ("Entries", 0),
    "armies.*.limits.*": ("Limits by tag", 0),
    "missions.*": ("Missions", 0),
    "inputs.*": ("Inputs", 0),
    "missions.*.armies.*": ("Missions", 1),
    "lists.*": ("Hand-written lists", 0),
    "missions.*.lists": ("Hand-written lists", 1),
    "missions.*.missions.*": ("Missions", 1),
    "missions.*.groups.*": ("Groups", 0),
    "missions.*.groups.*.armies.*": ("Missions", 1),
    "missions.*.groups.*.missions.*": ("Missions", 1),
    "missions.*.groups.*.lists": ("Hand-written lists", 1),
    "missions.*.limits.*": ("Groups", 1),
    "expect.*": ("Design rules", 0),
}
# The keys that every faction, unit, army, mission and list has are listed once.
SHARED_TABLE = ("Windows and curves", 0)


def test_the_random_campaigns_set_every_key():
    made = [campaigns.full_campaign(random.Random(seed)) for seed in campaigns.FULL_SEEDS]
    found = {key for key in KEYS for campaign in made if places(key, campaign)}
    assert_every_key(found, "full_campaign in tests/support/campaigns.py")


def within_cell(column):
    """The paths that a cell holds below its column's own."""
    if options := OPTIONS.get(column.form):
        return [("*", key) for key in (options.key, *options.conditions.values())]
    return [()]


def test_the_spreadsheets_have_a_column_for_every_key():
    paths = [
        (*(part for step in sheet.steps for part in (step, "*")), *column.path, *inner)
        for sheet in SHEETS.values()
        for column in filter(None, (*sheet.columns, sheet.named))
        for inner in within_cell(column)
    ]
    exempt = {
        "format": "It has one value. The sheets' layout has a version of its own.",
        "armies.*.units.*.unit": "It is the Unit column, which with Army names the row.",
    }
    assert_every_key(set().union(*map(keys_along, paths)), "the spreadsheet columns", exempt)


def documented(page):
    """The names in the first column of each table, by its heading and its number there."""
    prose = re.sub(r"(?ms)^```.*?^```$", "", page)
    return {
        (heading, number): re.findall(r"`([^`]+)`", " ".join(re.findall(r"(?m)^\|[^|]*", table)))
        for heading, text in re.findall(r"(?ms)^#+ ([^\n]*)(.*?)(?=^#|\Z)", prose)
        for number, table in enumerate(re.findall(r"(?m)(?:^\|.*\n)+", text))
    }


def test_the_reference_lists_every_key_under_its_own_table():
    tables = documented((ROOT / "docs/campaign-file.md").read_text(encoding="utf-8"))
    found = set()
    for key, model in KEYS.items():
        table, _, name = key.rpartition(".")
        assert table in DOC_TABLES, f"Add to DOC_TABLES where the reference describes {table}."
        names = tables[DOC_TABLES[table]]
        if name in names or (issubclass(model, Thing) and name in tables[SHARED_TABLE]):
            found.add(key)
    assert_every_key(found, "its table in docs/campaign-file.md")


def test_keys_are_told_apart_by_their_table():
    path = ("armies", "raid", "limits", "air", "max")
    assert keys_along(path) == {"armies", "armies.*.limits", "armies.*.limits.*.max"}
    campaign = {"armies": {"raid": {"limits": {"air": {"max": 1}}, "units": {"apc": 5}}}}
    assert places("armies.*.limits.*.max", campaign) == [path]
    assert places("armies.*.units.*.max", campaign) == []
    with pytest.raises(AssertionError, match=r"Missing from here: missions\.\*\.lists\.flags$"):
        assert_every_key(KEYS.keys() - {"missions.*.lists.flags"}, "here")
