"""A fault that battles share is one finding, at its own line, whose fix clears it everywhere."""

import json
import re

import pytest
import tomlkit

import armylist
from armylist.analysis.check.rules import reading_at
from armylist.analysis.odds.cache import OddsCache
from armylist.formats.sources import load_source
from armylist.runtime.campaign import prepare
from armylist.runtime.request import Request
from support.changes import changed

WINDOW = {"progress": [1, 5]}
SCHEDULES = ["raid0", "raid1", "raid2"]
SQUADS = {
    "factions": {"f": {}},
    "units": {name: {"cost": 1} for name in ("ant", "bee", "chief", "dog", "elk")},
    "armies": {
        "leaders": {
            "faction": "f",
            "limits": {"leader": {"min": 1, "max": 1}},
            "units": {"chief": {"weight": 1, "tags": ["leader"]}},
        },
        "followers": {"faction": "f", "units": {"ant": {"weight": 5}, "bee": {"weight": 5}}},
        "squad": {"extends": ["leaders", "followers"]},
        "pack": {"faction": "f", "units": {"dog": 1, "elk": 1}},
    },
    "missions": {
        "pod": {"budget": 6, "armies": {"squad": 1}, **WINDOW},
        "strays": {"budget": 4, "armies": {"pack": 1}, **WINDOW},
        "any": {"missions": {"pod": 1, "strays": 1}, **WINDOW},
        **{
            name: {
                "groups": {
                    f"slot{n}": {"missions": {"any" if n else "pod": 1}, "count": n + 1},
                    "rear": {"missions": {"strays": 1}},
                },
                **WINDOW,
            }
            for n, name in enumerate(SCHEDULES)
        },
    },
}
ANT, BEE = "armies.followers.units.ant.weight", "armies.followers.units.bee.weight"
LATE = {ANT: [[4, 0], [5, 1]], BEE: [[2, 0], [3, 5]], "silence": ["unlock-jump"]}
LIST = {"faction": "f", "flags": ["x"]}
FIXED = {"lists.l": LIST | {"units": {"dog": 1, "elk": 1}}}
POD_OF_LISTS = FIXED | {"missions.pod": {"budget": 2, "lists": LIST, **WINDOW}}
POD_OF_GROUPS = FIXED | {
    "missions.pod": WINDOW,
    "missions.pod.groups.fixed": {"budget": 2, "lists": LIST},
    "missions.pod.groups.rest": {"budget": 6, "armies": {"followers": 1}},
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "c.toml"


@pytest.fixture
def found(cli, path, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)

    def found(changes, *flags, base=SQUADS):
        path.write_text(tomlkit.dumps(changed(base, changes)))
        _, out, err = cli("check", path, "--json", "--all", *flags)
        assert out, err
        return [f for f in json.loads(out)["findings"] if not f["rule"].startswith("unused-")]

    return found


EXACT = {"armies.followers.fill": "exact", "units.ant.cost": 2, "units.bee.cost": 3, BEE: 1e-4}
# A fault, its lint and its key, words of its fix, and that fix as an edit.
FAULTS = [
    (LATE, "unspent-supply armies.followers", "Let bee start earlier", {BEE: 5}),
    (
        {"armies.followers.max_units": 2},
        "unspent-supply armies.followers",
        "Raise max_units",
        {"armies.followers.max_units": 6},
    ),
    (
        {
            "missions.pod.groups.all": {},
            "missions.pod.limits": {"ant": {"max": 1}, "bee": {"max": 1}},
        },
        "unspent-supply missions.pod",
        "Raise that limit",
        {"missions.pod.limits.ant.max": 5},
    ),
    (POD_OF_GROUPS | LATE, f"empty-group {BEE}", f"Raise {BEE}", {BEE: 5}),
    (
        POD_OF_GROUPS
        | {"units.ant.cost": 2, "units.bee.cost": 2, "missions.pod.groups.rest.budget": 1},
        "empty-group missions.pod.groups.rest",
        "budget) to 2 or more",
        {"missions.pod.groups.rest.budget": 2},
    ),
    (
        POD_OF_LISTS | {"missions.pod.budget": 6},
        "budget-miss missions.pod",
        "Write a list near that budget",
        {"lists.l.units.dog": 5},
    ),
    (
        POD_OF_LISTS | {"lists.l.units.dog": 5},
        "budget-miss missions.pod",
        "Write a list near that budget",
        {"lists.l.units.dog": 1},
    ),
    (
        EXACT | {"silence": ["overruled"]},
        "steered armies.squad",
        'fill = "close"',
        {"armies.followers.fill": "close", BEE: 5},
    ),
]


@pytest.mark.parametrize(("fault", "line", "fix", "edit"), FAULTS)
def test_a_fault_in_a_pod_is_one_finding_and_its_fix_clears_it(found, fault, line, fix, edit):
    [finding] = found(fault)
    assert f"{finding['rule']} {'.'.join(finding['path'])}" == line
    assert finding["message"].startswith("In pod at progress 1-")
    assert set(finding["missions"]) == {"pod", "any", *SCHEDULES}
    assert fix in finding["mend"]
    assert finding["rule"] not in [each["rule"] for each in found(fault | edit)]


@pytest.mark.parametrize("place", ["armies.followers", "armies.squad", "missions.pod"])
def test_silence_on_a_pod_holds_in_the_battles_that_draw_it(found, place):
    assert not found({"armies.followers.max_units": 2, f"{place}.silence": ["unspent-supply"]})


@pytest.mark.parametrize("pod", [{}, {"missions.pod.groups.all": {}}])
def test_a_pod_that_cannot_be_fielded_is_one_error_and_one_warning(found, pod):
    fault = pod | {"units.chief.cost": 4, "armies.leaders.units.chief.min": 2}
    fault |= {"armies.leaders.limits": None, "missions.any.missions.strays": None}
    error, warning = found(fault)
    assert (error["rule"], warning["rule"]) == ("cannot-field", "empty-group")
    assert (error["path"], warning["path"]) == (["missions", "pod"], ["missions", "pod"])
    assert warning["missions"] == SCHEDULES
    assert "(squad: its minimums cost 8, over the budget of 6)" in warning["message"]
    assert not found(fault | {"missions.pod.budget": 10})


def test_a_silenced_fault_does_not_hide_another_in_the_same_battle(found):
    faults = {"armies.followers.max_units": 2, "armies.pack.max_units": 2}
    only = ("--mission", "raid0", "--only", "unspent-supply")
    assert [f["path"][1] for f in found(faults, *only)] == ["followers", "pack"]
    faults["missions.pod.silence"] = ["unspent-supply"]
    assert [f["path"][1] for f in found(faults, *only)] == ["pack"]


def test_a_baseline_hides_a_new_mission_that_draws_a_known_fault(found, tmp_path):
    found(POD_OF_GROUPS | LATE, "--write-baseline", baseline := tmp_path / "b.txt")
    more = {"missions.new": {"groups": {"g": {"missions": {"pod": 1}, "count": 2}}, **WINDOW}}
    assert not found(POD_OF_GROUPS | LATE | more, "--baseline", baseline)


def test_supply_that_is_passed_on_is_not_blamed_on_the_force_that_left_it(found):
    groups = {
        "a": {"budget": 20, "armies": {"pack": 1}},
        "b": {"armies": {"squad": 1}},
        "c": {"armies": {"followers": 1}},
    }
    battle = {"missions": {"m": {"budget": 24, "groups": groups, **WINDOW}}}
    [finding] = found(battle | {"armies.pack.max_units": 10, "armies.squad.max_units": 2})
    assert finding["path"] == ["armies", "pack"]


def test_a_single_unit_is_told_with_the_unspent_supply_of_the_same_cause(found):
    [finding] = found(LATE)
    assert any("are a single unit" in line for line in finding["details"])
    [alone] = found(LATE, "--only", "one-unit")
    assert alone["mend"] == finding["mend"]


def test_a_budget_for_one_unit_is_named_and_a_list_of_one_is_left_alone(found):
    [finding] = found({"missions.pod.budget": 1}, "--only", "one-unit")
    assert finding["mend"] == "Raise the budget, or add cheaper entries."
    lone = {"lists.l.units": {"dog": 1}, "missions.pod.budget": 1}
    assert not found(POD_OF_LISTS | lone)


def test_a_skipped_copy_gives_the_reason_of_its_own_list(found):
    other = {"lists.a": {"faction": "f", "flags": ["y"], "units": {"dog": 1}}}
    [finding] = found(POD_OF_GROUPS | other | {"lists.l.progress": [3, 9]}, "--only", "empty-group")
    assert finding["mend"].startswith("Widen lists.l.progress.")


@pytest.mark.parametrize("first", [2, 4, 5])
@pytest.mark.parametrize("offset", [0, 30])
def test_a_suggested_curve_fits_the_window_and_clears_every_battle(found, first, offset):
    start = first + offset
    fault = {BEE: [[start - 1, 0], [start, 20], [90, 20], [95, 1234]]}
    if offset:
        group = {"budget": 6, "armies": {"squad": 1}, "progress_offset": offset}
        fault["missions.pod"] = {"groups": {"all": group}, **WINDOW}
    [finding] = found(fault)
    assert (finding["path"], len(finding["missions"])) == (BEE.split(".")[:4], 5)
    curve = json.loads(re.search(r"\[\[.*\]\]", finding["mend"])[0])
    assert (curve[0], curve[-2:]) == ([start - 1, 0], [[90, 20], [95, 1234]])
    assert curve[-3] == [min(start + 2, max(5 + offset, start + 1)), 20]
    assert not found(fault | {BEE: curve})


def test_a_group_that_opens_is_eased_in_by_its_chance(found):
    late = {"budget": 8, "armies": {"pack": 1}, "progress": [3, 100]}
    groups = {"main": {"budget": 6, "armies": {"squad": 1}}, "late": late}
    battle = {"missions": {"m": {"groups": groups, **WINDOW}}}
    fixes = {each["mend"] for each in found(battle)}
    assert [("[2, 0]" in fix, "chance_pct" in fix) for fix in fixes] == [(True, True)]
    assert not found(battle | {"missions.m.groups.late.chance_pct": [[2, 0], [7, 100]]})


def test_a_list_that_opens_is_eased_in_by_more_lists(found):
    late = {"lists.new": LIST | {"units": {"bee": 2}, "progress": [3, 100]}}
    battle = FIXED | late
    battle["missions"] = {"m": {"groups": {"g": {"budget": 2, "lists": LIST}}, **WINDOW}}
    [finding] = found(battle, "--only", "unlock-jump")
    assert finding["mend"].endswith("write more lists without bee for that budget.")
    more = {f"lists.more{n}": FIXED["lists.l"] for n in range(8)}
    assert not found(battle | more, "--only", "unlock-jump")


def test_a_message_names_one_place_and_the_details_name_all(found):
    changes = {
        "inputs": {"night": {"default": False}, "alert": {"range": [1, 1]}},
        "armies.followers.max_units": [[1, 2], [5, 6]],
        "armies.followers.max_units_by.night": {"true": 1.5},
    }
    [finding] = found(changes, "--mission", "pod")
    assert finding["message"].startswith(
        "In pod at night false, progress 1-4 and in 1 more place, squad leaves 67% of its 6 supply "
        "unspent (at night false, progress 1): "
    )
    assert finding["details"] == ["At night false, progress 1-4.", "At night true, progress 1-2."]


@pytest.mark.parametrize("dogs", [3, 9, 30])
def test_a_share_of_lists_that_overspend_lies_in_its_margin(found, path, dogs):
    groups = {"fixed": {"budget": 2, "lists": LIST}, "rest": {"armies": {"pack": 1}}}
    rule = {"mission": "m", "unit": "dog", "share_pct": [0, 90]}
    mission = {"budget": 2, "limits": {"elk": {"max": 9}}, "groups": groups}  # so it is sampled
    battle = {"missions": {"m": mission | WINDOW}, "expect": [rule]}
    [broken] = found(FIXED | battle | {"lists.l.units.dog": dogs}, "--only", "expect")
    assert broken["rule"] == "expect"
    source, rolled = load_source(path), armylist.load(path).roll
    step = prepare(source.campaign, Request("m", progress=1))
    reading = reading_at(OddsCache(source.campaign), source.file.expect[0], step)
    share = sum(rolled("m", progress=1, seed=10**6 + n).units["dog"] for n in range(500)) / 2000
    assert reading.low < share < reading.high < 1.2 * reading.low
