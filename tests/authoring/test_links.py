"""A force's make-up in the file: its mistakes, and edits that follow its links."""

from pathlib import Path

import pytest

from armylist.authoring.edit.changes import Assignment, Naming, Removal, applied, preview
from armylist.authoring.load.documents import parse
from armylist.authoring.load.source import SourceCampaign
from armylist.runtime.errors import CampaignError, RequestError

HEAD = """factions.f = {}
missions.m = { budget = 500, armies.a = 1 }
inputs.night = { default = false }
[units]
levy = { cost = 20, tags = ["foot"] }
knight = { cost = 90 }
priest = { cost = 70 }
imp = { cost = 25 }
early = { cost = 30, progress = [0, 49] }
late = { cost = 30, progress = [50, 100] }
[armies.a]
faction = "f"
"""
HOST = """units.levy = { weight = 9, upgrade = "knight" }  # the backbone
units.knight = { weight = 1, never_with = ["priest", "imp"] }
units.priest = { weight = 1, tags = ["leader"] }
units.imp = { weight = 5, only_with = ["leader"] }
[armies.b]
extends = "a"
"""
RULE = '[[expect]]\nmission = "m"\ntag = "leader"\nmean = [0, 9]\n'
RIVAL = 'units.imp = { weight = 1, min = 1, never_with = ["foot"] }'


def load(text, *mods):
    files = [parse(Path("c.toml"), HEAD + text)]
    return SourceCampaign(files, [[parse(Path("mod.toml"), mod)] for mod in mods])


def change(source, op, path, name=None):
    path = tuple(path.split("."))
    made = Naming(op=op, path=path, name=name) if name else Removal(op=op, path=path)
    return applied(source, [made], lambda: None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('units.imp = { weight = 1, only_with = ["preist"] } #!', 'Did you mean "priest"?'),
        (
            'units.imp = { weight = 1, never_with = ["fot"] } #!\n[armies.b]\nextends = "a"',
            '"foot"?',
        ),
        ('units.knight = 1\nunits.levy = { weight = 1, upgrade = "night" } #!', '"knight"?'),
        ('units.levy = { weight = 1, upgrade = "levy" } #!', "its own upgrade"),
        (HOST + 'unset = ["units.knight"] #!', 'Add "units.levy.upgrade"'),
        (HOST + 'fill = "exact" #!', "Use the close fill"),
        (f"units.levy = {{ weight = 1, min = 1 }}\n{RIVAL} #!", "both have a min"),
        (HOST + "units.knight.min = 1 #!\nunits.imp.min = 1", "both have a min"),
        (f"units.levy = 1\nlimits.foot.min = 1\n{RIVAL} #!", "tag foot, which has a min."),
        (f"units.levy = 1\nlimits.foot.min_share_pct = 9\n{RIVAL} #!", "has a min_share_pct"),
        ('units.levy = 1\nunits.imp = { weight = 1, only_with = ["imp"] } #!', "no other entry"),
        (
            'units.levy = { weight = 1, only_with = ["imp"] }\n'
            'units.imp = { weight = 1, only_with = ["priest"] } #!\n'
            'units.priest = { weight = 1, only_with = ["imp"] }',
            "the entries imp, priest are only_with each other alone",
        ),
        ("max_units = 3\nmin_units = 4 #!", "its min_units, 4, is above its max_units, 3"),
        ("limits.foot = { min_share_pct = 30.5, max_share_pct = 30 } #!", "30.5, is above"),
        ("limits.foot.after_pick = 0 #!", "must be above 0. To allow only one"),
        (HOST + "limits.leadr.max = 1 #!", 'Did you mean "leader"?'),
        (HOST.replace('tags = ["leader"] }', "tags = 3 } #!"), "must be a list"),
    ],
)
def test_a_mistake_gets_one_message_at_its_line(text, words):
    with pytest.raises(CampaignError) as caught:
        load(text)
    [problem] = caught.value.problems
    assert words in problem.message
    assert (HEAD + text).splitlines()[problem.line - 1].endswith("#!")


@pytest.mark.parametrize(
    "text",
    [
        HOST + 'only_tags = ["leader"]\nlimits.leader.max = 1\n' + RULE,
        HOST + 'unset = ["units.priest"]',
        HOST + "units.priest = 0",
        'units.levy = 1\nunits.knight = { weight = 1, upgrade = "levy" }',
        'units.imp = { weight = 1, min = 1, only_with = ["levy"] }\n'
        'units.levy = { weight = 1, only_with = ["imp"] }',
        "units.levy = { weight = 1, escort.priest = 1 }\n"
        'units.imp = { weight = 1, only_with = ["priest"] }',
        'units.early = { weight = 1, min = 1, never_with = ["late"] }\n'
        "units.late = { weight = 1, min = 1 }",
        'units.imp = { weight = 1, min = [[0, 1], [1, 0]], never_with = ["levy"] }\n'
        "units.levy = { weight = 1, min = [[0, 0], [1, 1]] }",
        'units.imp = { weight = 1, min = 1, when.night = true, never_with = ["levy"] }\n'
        "units.levy = { weight = 1, min = 1, when.night = false }",
        'units.levy = 1\nunits.knight = { weight = 1, tags = ["foot"] }\nlimits.foot.min = 1\n'
        + RIVAL.replace("foot", "levy"),
        f"limits.foot.min = 1\n{RIVAL}",
    ],
)
def test_what_can_be_rolled_loads(text):
    assert load(text).campaign.armies["a"]["entries"]


def test_a_ring_of_500_entries_gets_one_message():
    line = 'units.e{0} = {{ unit = "imp", weight = 1, tags = ["t{0}"], only_with = ["t{1}"] }}\n'
    with pytest.raises(CampaignError, match="and 492 more are only_with each other") as caught:
        load("".join(line.format(n, (n + 1) % 500) for n in range(500)))
    assert len(caught.value.problems) == 1


def test_a_preview_gives_what_a_load_gives():
    source = load(HOST + 'units.late = { weight = 0, only_with = ["early"] }')
    moved = [Assignment(op="put", path=("armies", "a", "units", "imp", "weight"), value=2)]
    whole = applied(source, moved, lambda: None)[0]
    assert preview(source, moved, lambda: None).data == whole.campaign.data
    raised = [Assignment(op="put", path=("armies", "b", "units", "late", "weight"), value=2)]
    with pytest.raises(CampaignError, match="late can never be drawn"):
        preview(source, raised, lambda: None)


def test_a_rename_follows_links_in_every_file():
    source = load(HOST, 'armies.a.units.knight.never_with = ["imp"]')
    new, notes = change(source, "rename", "units.priest", "monk")
    assert 'never_with = ["monk", "imp"]' in new.files[0].text
    assert "In the army a, the never_with of knight follows the new id." in notes
    for path in ("units.knight", "armies.b.units.knight"):
        new, notes = change(source, "rename", path, "rider")
        assert new.file.armies["b"].units["levy"].upgrade == "rider"
        assert "In the army a, the upgrade of levy follows the new id." in notes
        assert "# the backbone" in new.files[0].text


def test_a_name_that_is_also_a_tag_keeps_its_meaning():
    source = load(HOST + 'units.late = { weight = 1, tags = ["imp"] }')
    renamed = change(source, "rename", "units.imp", "fiend")[0]
    assert renamed.file.armies["a"].units["knight"].never_with == ["priest", "imp", "fiend"]
    deleted = change(source, "delete", "units.imp")[0]
    assert deleted.file.armies["a"].units["knight"].never_with == ["priest", "imp"]
    with pytest.raises(RequestError, match="also a tag"):
        change(source, "rename", "units.levy", "leader")


@pytest.mark.parametrize("mods", [(), ('armies.a.units.knight.never_with = ["priest"]',)])
@pytest.mark.parametrize(
    ("op", "path"), [("delete", "units.priest"), ("drop", "armies.a.units.priest")]
)
def test_deleting_a_leader_frees_its_followers(op, path, mods):
    new, notes = change(load(HOST + RULE, *mods), op, path)
    entries = new.file.armies["b"].units
    assert (entries["imp"].only_with, new.file.expect) == ([], [])
    assert ("priest" in entries["knight"].never_with) == (op == "drop")
    assert any("imp is no longer only_with leader, and can be drawn" in note for note in notes)


def test_deleting_an_entry_whose_unit_stays_frees_its_followers():
    source = load(HOST.replace('only_with = ["leader"]', 'only_with = ["priest"]'))
    new = change(source, "unset", "armies.a.units.priest")[0]
    assert "only_with" not in new.files[0].text
    variant, notes = change(source, "unset", "armies.b.units.priest")
    assert (variant.file.armies["b"].units["imp"].only_with, notes) == (["priest"], [])


def test_deleting_an_upgrade_s_target_drops_the_upgrade():
    new, notes = change(load(HOST), "unset", "armies.b.units.knight")
    assert [new.file.armies[army].units["levy"].upgrade for army in "ab"] == ["knight", None]
    assert notes == ["In the army b, levy no longer upgrades to knight."]
    new = change(load(HOST, 'armies.a.units.levy.upgrade = "priest"'), "delete", "units.knight")[0]
    assert new.file.armies["b"].units["levy"].upgrade == "priest"
    assert "knight" not in new.files[0].text


def test_a_variant_without_the_leader_fields_no_follower_once_its_parent_is_deleted():
    text = HOST.replace('["leader"] }\n[', '["priest"] }\n[') + 'unset = ["units.priest"]'
    files = [parse(Path("c.toml"), HEAD.replace("armies.a = 1", "armies.b = 1") + text)]
    new, notes = change(SourceCampaign(files), "delete", "armies.a")
    assert new.file.armies["b"].units["imp"].weight == 0
    assert "In the army b, imp has no leader, and gets weight 0." in notes
