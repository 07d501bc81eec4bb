"""Loading battles, and missions and armies that extend several others."""

import random
import tomllib
from itertools import pairwise
from pathlib import Path

import jsonschema
import pytest

from armylist.authoring.edit.text.layout import dumps
from armylist.authoring.load.documents import parse
from armylist.authoring.load.merge import ancestry
from armylist.authoring.load.schema import json_schema
from armylist.authoring.load.source import SourceCampaign
from armylist.runtime.errors import CampaignError

HEAD = """inputs.night = { default = false }
factions.reds = {}
units = { thug = { cost = 10 }, chief = { cost = 50, tags = ["boss"] } }
armies.gang = { faction = "reds", units = { thug = 5, chief = 1 } }
armies.scouts = { faction = "reds", units = { thug = 1 } }
lists.few = { faction = "reds", units = { thug = 2 } }
missions.raid = { budget = 100, armies = { gang = 1 } }
"""
SIEGE = """
[missions.siege]
name = "Siege"
budget = 900
armies = { gang = 20, scouts = { weight = 10, when.night = true } }
limits.boss = { max = 1, max_by.night = { true = 2 } }
[missions.siege.groups]
guards = { share = 3, share_by.night = { true = 2 }, extra = { turn = 4.0 } }
patrol = { order = 1, count = [[0, 2], [100, 5]], armies = { scouts = [[0, 1], [50, 2]] } }
relief = { order = 2, count = 3, budget = 200, budget_by.budget = [[0, 1], [900, 2]] }
ace = { chance_pct = 25, when = { number = 1 }, missions = { raid = 1 } }
"""
M = "[missions.m]\nbudget = 100\narmies.gang = 1\n"


def load(text, *mods):
    layers = [[parse(Path(f"mod{n}.toml"), mod)] for n, mod in enumerate(mods)]
    return SourceCampaign([parse(Path("campaign.toml"), HEAD + text)], layers)


def problems(text, *mods):
    with pytest.raises(CampaignError) as caught:
        load(text, *mods)
    return caught.value.problems


def nest(depth, count=1):
    names = [*(f"m{n}" for n in range(depth - 1)), "raid"]
    return "".join(
        f"missions.{a} = {{ groups.g = {{ count = {count}, missions.{b} = 1 }} }}\n"
        for a, b in pairwise(names)
    )


def test_a_battle_loads_and_is_written_back():
    source = load(SIEGE)
    groups = source.file.missions["siege"].groups
    assert groups["patrol"].armies["scouts"].weight == [(0, 1), (50, 2)]
    assert type(groups["guards"].extra["turn"]) is float
    text = dumps(source.written)
    assert "[missions.siege.groups]" in text and "missions = { raid = 1 }" in text
    assert SourceCampaign([parse(Path("c.toml"), text)]).campaign.data == source.campaign.data


def test_the_schema_takes_battles_and_partial_heirs():
    heir = '[missions.h]\nextends = ["raid", "siege"]\nlimits.boss.max_by.night = { true = 3 }\n'
    load(SIEGE + heir)
    schema = jsonschema.Draft202012Validator(json_schema())
    assert schema.is_valid(tomllib.loads(HEAD + SIEGE + heir))
    for wrong in ("groups.g = { share = 1, budget = 1 }", 'groups."a/b" = {}', "extends = [1]"):
        assert not schema.is_valid(tomllib.loads(HEAD + M + wrong))


MISTAKES = [
    (M + "groups.g.armies.gnag = 1 #!", 'no army "gnag". Did you mean "gang"'),
    (M + "groups.g.missions.riad = 1 #!", 'no mission "riad". Did you mean "raid"'),
    ("[missions.m]\nmissions.riad = 1 #!", 'Did you mean "raid"'),
    (M + 'groups.g.lists.faction = "red" #!', 'Did you mean "reds"'),
    (M + "groups.g = {}\nlimits.bos.max = 1 #!", 'no unit or tag "bos". Did you mean "boss"'),
    (M + "groups.g = {}\nlimits.boss = {} #!", "max: is missing"),
    (M + "groups.g = {}\nlimits.boss = { max = 1, min = 1 } #!", "unknown key"),
    (M + "groups.g.armies.gang.when.night = true #!", "weight: is missing"),
    (M + "groups.g.when.nihgt = true #!", 'Did you mean "night"'),
    (M + "groups.g.cuont = 2 #!", 'Did you mean "count"'),
    (M + 'groups.g.chance_pct = "a" #!', "must be a number, or [progress, value] points"),
    (M + "groups.g = 3 #!", "must be a table"),
    (M + "groups = 3 #!", "must be a table"),
    (M + "groups.g = {}\ncarry_over = 0 #!", "true or false"),
    (M + "groups.g.extra.x = nan #!", "holds nan"),
    (M + "groups.g.budget_by.night = { true = 2 } #!", "has no budget to multiply"),
    (M + "groups.g.missions.m = 1 #!", "draws itself (m > m)"),
    ("missions.a.missions.b = 1\nmissions.b.missions.a = 1 #!", "draws itself (a > b > a)"),
    (nest(9).replace("\n", " #!\n", 1), "9 missions inside each other, and the limit is 8"),
    ("[missions.m] #!\ngroups.g.armies.gang = 1", "so g would have no supply"),
    ('[missions.m] #!\nlists.faction = "reds"\ngroups.g = {}', "so g would have no supply"),
    ("[missions.m] #!\narmies.gang = 1", "budget: is missing"),
    (M + "groups.g.budget = 5\ngroups.g.share = 1 #!", "cannot stand beside budget"),
    (M + "groups.g = { armies.gang = 1, missions.raid = 1 } #!", "either armies or missions"),
    (M.replace("\n", " #!\n", 1) + "missions.raid = 1", "either armies or missions"),
    ("[missions.m]\nbudget = 1\ngroups.g = {} #!", "nothing to draw from"),
    ("[missions.m] #!\nbudget = 1\ngroups = {}", "needs either armies"),
    (M + "groups.g.count_by.number = [[1, 2]] #!", "cannot depend on a copy's number"),
    (M + "groups.a.count = 6000\ngroups.b.count = 6000 #!", "limit of 10,000 copies"),
    (nest(3, 101).replace("\n", " #!\n", 1), "limit of 10,000 copies"),
    (M + 'groups."a/b" = {} #!', 'holds a "/"'),
    (M.replace(".m]", '."a/b"]') + '[missions.n]\nmissions."a/b" = 1 #!', 'holds a "/"'),
    (M + "limits.boss.max = 1 #!", "are for a battle"),
    (M + "carry_over = false #!", "is for a battle"),
    (M + 'extends = ["raid", "riad"] #!', 'no mission "riad". Did you mean "raid"'),
    (M + 'extends = ["raid", "m"] #!', "the mission extends itself (m > m)"),
    (SIEGE + '[missions.h] #!\nextends = "siege"\nunset = ["groups"]', "inherits limits, which"),
    (
        SIEGE + '[missions.h] #!\nextends = "siege"\nunset = ["armies", "groups.relief"]',
        "inherits groups.guards, which has nothing",
    ),
    (M + "extends = 3 #!", "must be"),
    (M + 'extends = "raid"\nunset = ["armies.gnag"] #!', 'Did you mean "armies.gang"'),
    ('[missions.m] #!\nextends = "raid"\nunset = ["budget"]', "budget: is missing"),
    (M + 'groups.g.armies.x = 1 #!\n[missions.h]\nextends = "m"', 'no army "x"'),
    (M + 'groups.g.lists = {} #!\n[missions.h]\nextends = "m"', "faction: is missing"),
    (
        '[missions.b]\nbudget_by.night = { true = 2 }\n[missions.h] #!\nextends = "b"\n'
        "missions.raid = 1",
        "inherits budget_by, but has no budget",
    ),
    (
        '[missions.b] #!\narmies.gang = 1\n[missions.h]\nextends = "b"\nbudget = 1\n'
        "[missions.n]\nmissions.b = 1",
        "budget: is missing",
    ),
    *(
        (SIEGE + f'[[expect]]\nmission = "{name}"\nunit = "thug"\nmean = [0, 1]\n{key} #!', text)
        for name, key, text in (
            ("siege", 'group = "gaurds"', 'Did you mean "guards"'),
            ("raid", 'group = "guards"', "has no groups"),
            ("siege", "when.number = 2", "Add a line group"),
        )
    ),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=[m[:30] for _, m in MISTAKES])
def test_each_mistake_is_reported_once_at_its_line(text, message):
    (problem,) = problems(text)
    assert message in problem.message
    assert (HEAD + text).split("\n")[problem.line - 1].endswith("#!")


def test_a_rule_names_an_outermost_group_only():
    text = (
        SIEGE + "[missions.any]\nmissions.siege = 1\n[missions.outer]\ngroups.w.missions.any = 1\n"
    )
    rule = (
        '[[expect]]\nmission = "{}"\ngroup = "ace"\nunit = "thug"\nmean = [0, 1]\nwhen.number = 1'
    )
    assert load(text + rule.format("any")).file.expect[0].group == "ace"
    assert "no outermost group of outer" in problems(text + rule.format("outer"))[0].message


def test_large_battles_load():
    pods = "".join(f"groups.g{n} = {{}}\n" for n in range(10))
    source = load(M + pods + "[missions.war]\ngroups.wave = { count = 200, missions.m = 1 }")
    assert len(source.campaign.roll("war", progress=0, seed=1).groups) == 2000
    assert load(nest(8)).campaign.roll("m0", progress=0, seed=1).spent == 100
    assert load(M + "groups.a = { count = 6000, when.night = true }\ngroups.b.count = 6000")


def test_a_long_nest_or_loop_is_one_mistake():
    assert len(problems(nest(1500))) == 1
    (problem,) = problems(nest(1500).replace("missions.raid = 1", "missions.m0 = 1"))
    assert "m3 > ... > m1495" in problem.message


def test_a_mission_inherits_all_but_its_name():
    heir = '[missions.h]\nextends = "siege"\nunset = ["groups.ace"]\ngroups.patrol.armies.gang = 2'
    source = load(SIEGE + heir)
    mission = source.file.missions["h"]
    assert (mission.name, mission.budget) == (None, 900)
    assert set(mission.groups) == {"guards", "patrol", "relief"}
    assert set(mission.groups["patrol"].armies) == {"scouts", "gang"}
    inner = ("groups", "patrol", "armies")
    assert source.owner(("missions", "h", *inner, "scouts", "weight"))[1] == "siege"
    assert source.owner(("missions", "h", *inner, "gang", "weight"))[1] == "h"
    assert source.owner(("missions", "h", "groups", "ace"))[1] == "h"
    line = source.problem(("missions", "h", "budget"), "").line
    assert (HEAD + SIEGE).split("\n")[line - 1] == "budget = 900"


CHANGE = (
    'lists.faction = "reds"\ngroups = { guards.budget = 5, relief.share = 2, ace.armies.gang = 1 }'
)


@pytest.mark.parametrize(
    ("name", "text", "mods"),
    [
        ("h", f'[missions.h]\nextends = "siege"\n{CHANGE}', []),
        ("h", f'[missions.b]\n{CHANGE}\n[missions.h]\nextends = ["siege", "b"]', []),
        ("h", '[missions.h]\nextends = "siege"', [f"[missions.h]\n{CHANGE}"]),
        ("siege", "", [f"[missions.siege]\n{CHANGE}"]),
    ],
)
def test_one_of_several_keys_drops_the_others(name, text, mods):
    mission = load(SIEGE + text, *mods).resolved["missions"][name]
    assert "armies" not in mission
    assert set(mission["groups"]["guards"]) == {"budget", "extra"}
    assert set(mission["groups"]["relief"]) == {"order", "count", "share"}
    assert "missions" not in mission["groups"]["ace"]


def test_a_mod_unsets_a_missions_own_and_inherited_keys():
    heir = '[missions.h]\nextends = "siege"\nunset = ["limits"]\ngroups.mine = {}'
    source = load(SIEGE + heir, 'missions.h.unset = ["groups.mine", "groups.ace"]')
    assert set(source.file.missions["h"].groups) == {"guards", "patrol", "relief"}
    assert not source.file.missions["h"].limits
    assert load(SIEGE + heir, 'missions.h.unset = ["unset"]').file.missions["h"].limits
    assert load(SIEGE + heir, 'missions.siege.unset = ["limits"]')


def test_a_base_is_not_compiled_but_a_whole_parent_is():
    text = "missions.scaled.budget_by.night = { true = 2 }\n"
    source = load(text + 'missions.h.extends = ["raid", "scaled"]')
    assert source.bases == {"scaled"} and set(source.campaign.missions) == {"raid", "h"}
    assert source.campaign.roll("h", progress=0, seed=1, inputs={"night": True}).budget == 200
    assert problems(text)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(("section", "first"), [("armies", "gang"), ("missions", "raid")])
def test_each_parent_is_resolved_whole_and_the_later_wins(section, first, seed):
    rng, text, owners = random.Random(seed), "", {first: {}}
    for name in "abcdef":
        above = rng.sample(list(owners), rng.randint(1, min(3, len(owners))))
        offer = {key: owner for parent in above for key, owner in owners[parent].items()}
        gone, own = [key for key in offer if rng.random() < 0.3], rng.sample("wxyz", 1)
        owners[name] = {k: o for k, o in offer.items() if k not in gone} | dict.fromkeys(own, name)
        text += f"[{section}.{name}]\nextends = {above}\nunset = {[f'extra.{k}' for k in gone]}\n"
        text += f"extra.{own[0]} = '{name}'\n"
    source = load(text)
    for name, expected in owners.items():
        assert source.resolved[section][name].get("extra", {}) == expected
        for key, owner in expected.items():
            assert source.owner((section, name, "extra", key))[1] == owner
            assert owner in ancestry(source.written[section], name)


def test_multiplying_heirs_are_refused_or_quick():
    def ladder(length):
        return "".join(
            f"missions.d{n}.extends = {['raid', *(f'd{k}' for k in range(n))]}\n"
            for n in range(length)
        )

    assert load(ladder(31)).file.missions["d30"].budget == 100
    assert "at most 32 missions" in problems(ladder(32))[0].message
    groups = "".join(f"groups.g{n}.count = 1\n" for n in range(1000))
    heirs = "".join(f'missions.h{n}.extends = "m"\n' for n in range(1000))
    assert "1,000,000 values" in problems(heirs + M + groups)[0].message
