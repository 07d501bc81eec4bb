"""Edits change the values concerned and nothing else, whatever the file's layout."""

import copy
import os
import random
import tomllib
from pathlib import Path

import pytest
import tomlkit

import armylist
from armylist.authoring.edit.edits import Drop, Put, Rename, differences, edited
from armylist.authoring.edit.saving import diff_text, save
from armylist.authoring.edit.text.layout import dumps, pair_text
from armylist.authoring.load.merge import expand
from armylist.formats.sources import load_source
from support import campaigns
from support.batches import few_quick
from support.files import source_of

TEXT = """\
# Mine.
[factions.f]

[units]   # all of them
a = { cost = 10 }   # cheap
b.cost = 20

# The army.
[armies.x]
faction = 'f'

[armies.x.units]
a   =   5     # shorthand
b = {weight=[
  [0, 1],   # early
  [50, 2.0],
]}

[missions.m]
budget = 1_000
armies = { x = 1 }
"""
A, B = ("armies", "x", "units", "a"), ("armies", "x", "units", "b")


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (Put((*A, "weight"), 7), "=   5 ", "=   7 "),
        (Put((*A, "max"), 2), "=   5 ", "=   { weight = 5, max = 2 } "),
        (Put((*B, "weight"), [[0, 3], [50, 2.0]]), "[0, 1]", "[0, 3]"),
        (Put((*B, "min"), 1), "]}", "], min = 1}"),
        (Put(("missions", "m", "budget"), 1000), "", ""),
        (Put(("units", "c d"), {"cost": 1}), "= 20\n", '= 20\n"c d" = { cost = 1 }\n'),
        (Put(("units", "b", "name"), "B"), "= 20\n", '= 20\nb.name = "B"\n'),
        (Put(("armies", "x", "limits", "t", "max"), 1), "'f'\n", "'f'\nlimits.t.max = 1\n"),
        (Put(("factions", "g"), {}), "[factions.f]\n", "[factions.f]\n\n[factions.g]\n"),
        (Put(("name",), "N"), "# Mine.\n", '# Mine.\nname = "N"\n'),
        (Drop(A), "a   =   5     # shorthand\n", ""),
        (Rename(("missions", "m"), "n.1"), "missions.m", 'missions."n.1"'),
    ],
)
def test_only_the_value_concerned_changes(edit, old, new, saved):
    assert edited(source_of(saved(TEXT)), [edit]).files[0].text == saved(TEXT.replace(old, new))


def scattered(data, rng, path=()):
    """The same table in a random mix of headers, dotted keys and { tables }."""
    lines, later = [], []

    def pairs(keys, value):
        if isinstance(value, dict) and value and rng.random() < 0.4:
            for key, item in value.items():
                pairs((*keys, key), item)
        else:
            lines.append(pair_text(keys, value) + rng.choice(["", "  # note"]))

    for key, value in data.items():
        if isinstance(value, dict) and rng.random() < 0.6:
            inner = scattered(value, rng, (*path, key))
            implied = inner and inner[0] == "" and rng.random() < 0.7
            later += inner if implied else ["", f"[{'.'.join((*path, key))}]", *inner]
        elif key == "expect" and rng.random() < 0.7:
            later += [line for rule in value for line in ("", "[[expect]]", *scattered(rule, rng))]
        else:
            pairs((key,), value)
    return lines + later


def with_rules(rng):
    rules = [
        {"mission": "battle", "unit": rng.choice(campaigns.UNITS), "mean": [0, n]}
        for n in range(rng.randrange(4))
    ]
    return campaigns.campaign(rng) | ({"expect": rules} if rules else {})


@pytest.mark.parametrize("seed", few_quick(range(40)))
def test_any_campaign_in_any_layout_can_be_edited_into_any_other(seed):
    rng = random.Random(seed)
    start, goal = with_rules(rng), expand(with_rules(rng))
    text = tomlkit.dumps(start) if seed % 4 == 0 else "\n".join(scattered(start, rng))
    source = source_of(text.replace("\n", "\r\n") if seed % 2 else text)
    result = edited(source, differences(source.written, copy.deepcopy(goal)))
    assert result.written == goal
    assert "\n" not in result.files[0].text.replace("\r\n", "") or seed % 2 == 0


@pytest.mark.parametrize("seed", range(10))
def test_a_new_file_reads_back_whole(seed):
    data = expand(with_rules(random.Random(seed))) | {"extra": {"a.b": {"é\x7f\n": [1e-20, True]}}}
    assert expand(tomllib.loads(dumps(data))) == data


def test_each_edit_goes_to_the_file_that_defines_it(tmp_path):
    head, rest = TEXT.split("# The army.")
    texts = {"camp/a.toml": head, "camp/b.toml": rest, "mod.toml": "units.a.cost = 11\n"}
    (tmp_path / "camp").mkdir()
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    source = load_source(tmp_path / "camp", [tmp_path / "mod.toml"])
    save(source, edited(source, [Put(("units", "a", "cost"), 12), Put((*A, "weight"), 6)]))
    assert [(tmp_path / name).read_text() for name in texts] == [
        head,
        rest.replace("   5", "   6"),
        "units.a.cost = 12\n",
    ]


@pytest.fixture
def change(tmp_path):
    path = tmp_path / "c.toml"
    path.write_text(TEXT)
    source = load_source(path)
    return path, source, edited(source, [Put((*A, "weight"), 6)])


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failure_in_the_middle_of_a_write_leaves_the_file_as_it_was(change, monkeypatch, step):
    def fail(*args):
        raise OSError(28, "No space left on device")

    path, old, new = change
    monkeypatch.setattr(*((os, step) if step == "fsync" else (Path, step)), fail)
    with pytest.raises(armylist.ArmylistError, match="No space left"):
        save(old, new)
    assert (path.read_text(), list(path.parent.iterdir())) == (TEXT, [path])


def test_a_file_that_changed_on_disk_is_not_overwritten(change):
    path, old, new = change
    path.write_text(TEXT + "# theirs")
    with pytest.raises(armylist.ArmylistError, match="changed on disk"):
        save(old, new)
    assert path.read_text().endswith("# theirs")


def test_the_diff_shows_the_lines_changed(change):
    changed = [line for line in diff_text(*change[1:]).splitlines()[2:] if line[0] in "+-"]
    assert changed == ["-a   =   5     # shorthand", "+a   =   6     # shorthand"]


def test_an_edit_that_breaks_the_campaign_is_refused():
    with pytest.raises(armylist.CampaignError, match="no unit"):
        edited(source_of(TEXT), [Drop(("units", "a"))])
