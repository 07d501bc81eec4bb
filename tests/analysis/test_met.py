"""Where each thing can really be met."""

import random
from collections import defaultdict
from contextlib import suppress

import pytest

import armylist
from armylist.analysis import met
from armylist.analysis.grid import uses_of
from armylist.analysis.met import met_in, spans_of
from armylist.analysis.reach import reach
from armylist.analysis.windows import window
from armylist.runtime.context import Context
from armylist.runtime.request import Request
from support import campaigns
from support.batches import few_quick
from support.files import source_of

CAMPAIGN = """
factions.f = {}
inputs.hard = { default = false }

[units]
grunt = { cost = 10 }
tank = { cost = 500 }
scout = { cost = 10 }
elite = { cost = 10 }
rare = { cost = 10 }
late = { cost = 10, progress = [50, 100] }

[armies.main]
faction = "f"
units.grunt = 1
units.tank = { weight = 1, max_share_pct = 70 }
units.scout = { weight = 1, when.budget = [330, 350] }
units.elite = { weight = [[80, 0], [90, 5]], when.hard = true }
units.rare = { weight = 1, max = 0 }

[armies.relief]
faction = "f"
units.late = 1

[missions.raid]
progress = [10, 90]
budget = [[0, 0], [100, 1000]]
armies.main = 1

[missions.siege]
budget = 100
groups.ahead = { progress = [0, 60], progress_offset = 20, armies.relief = 1 }
"""


def spans(campaign, **pins):
    return spans_of(campaign, [met_in(campaign, name, pins) for name in campaign.missions])


def test_windows_curves_caps_gates_groups_and_inputs_all_count(load):
    campaign = load(CAMPAIGN)
    assert spans(campaign)["units"] == {
        "grunt": set(range(10, 91)),
        "tank": set(range(72, 91)),
        "scout": {33, 34, 35},
        "elite": set(range(81, 91)),
        "rare": set(),
        "late": set(range(30, 61)),
    }
    assert spans(campaign, hard=False)["units"]["elite"] == set()
    assert met_in(campaign, "raid", {}).turns == {32, 33, 35, 36, 71, 72, 80, 81}


def test_battles_that_draw_one_mission_keep_their_own_supply_and_inputs(load):
    battles = """
        [missions.pod]
        budget = 10
        armies.main = 1
        [missions.small]
        when.hard = false
        groups.all = { budget = 100, missions.pod = 1 }
        [missions.large]
        when.hard = false
        groups.all = { budget = 1000, missions.pod = 1 }
        [missions.tough]
        groups.all = { budget = 100, missions.pod = 1 }
    """
    campaign = load(CAMPAIGN + battles)
    for name, units in {"large": ["tank"], "small": [], "tough": ["elite"]}.items():
        found = {unit for kind, unit in met_in(campaign, name, {}).spans if kind == "units"}
        assert found == {"grunt", *units}


def test_the_demos_governor_is_met_from_70():
    units = spans(armylist.load("demo"))["units"]
    assert min(units["governor"]) == 70
    assert units["rocket_truck"] <= set(range(20, 80))


def test_a_factions_weight_curve_counts(load):
    late = "factions.f = { weight = [[59, 0], [60, 1]] }"
    found = spans(load(CAMPAIGN.replace("factions.f = {}", late)))
    assert found["armies"]["main"] == found["units"]["grunt"] == set(range(60, 91))


@pytest.mark.parametrize("seed", few_quick(range(12), 1))
def test_it_agrees_with_trying_every_step_and_holds_all_that_is_rolled(load, seed):
    rng = random.Random(seed)
    campaign = load(campaigns.full_campaign(rng))
    for name, mission in campaign.missions.items():
        inputs = rng.choice(met._combinations(campaign, uses_of(reach(campaign, name)), {}))
        found, every = met_in(campaign, name, dict(inputs)).spans, defaultdict(set)
        for p in window(mission):
            alone = met._Resolver(campaign)
            for thing in alone.at(Request(name, progress=p, inputs=inputs), []).things:
                every[thing].add(p)
        assert found == every
        for p in window(mission)[::10]:
            context = Context(campaign, Request(name, progress=p, inputs=inputs))
            if context.why_closed("missions", mission):
                continue  # `roll` allows a mission outside its own `when`, but it is not in play
            with suppress(armylist.CannotFieldError, armylist.RequestError):
                rolled = campaign.roll(name, progress=p, inputs=dict(inputs), seed=p).units
                assert all(p in found["units", unit] for unit in rolled)


def test_a_list_far_from_a_groups_own_budget_is_not_met():
    campaign = source_of("""
factions.f = {}
units.a = { cost = 1 }
lists = { few = { faction = "f", units = { a = 2 } }, many = { faction = "f", units = { a = 9 } } }
missions.pod = { budget = 9, lists = { faction = "f" } }
missions.own.groups.g = { count = 2, missions = { pod = 1 } }
missions.split = { budget = 9, groups.g = { count = 4, missions = { pod = 1 } } }
""").campaign
    for name in ("own", "split"):
        met = {id_ for kind, id_ in met_in(campaign, name, {}).spans if kind == "lists"}
        rolled = {force.list for force in campaign.roll(name, seed=1).groups}
        assert met == rolled == {"many"} if name == "own" else met >= rolled >= {"few"}
