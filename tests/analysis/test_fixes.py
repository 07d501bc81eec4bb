"""A finding's fix names the key to change, and changing it clears the finding."""

import json
import re
from string import Formatter

import pytest
import tomlkit

import armylist
from armylist.analysis.fixes import FIXES, HOLDERS
from armylist.analysis.odds.cache import OddsCache
from armylist.analysis.why import why
from armylist.runtime.campaign import prepare
from armylist.runtime.reasons import _TEXTS
from armylist.runtime.request import Request
from support.changes import changed
from support.paths import FIXTURES

SOUND = {
    "factions": {"f": {}},
    "inputs": {"night": {"default": False}},
    "units": {"ant": {"cost": 10, "tags": ["bug"]}, "cat": {"cost": 30, "tags": ["pet"]}},
    "armies": {"a": {"faction": "f", "units": {"ant": {"weight": 10}, "cat": {"weight": 10}}}},
    "missions": {"m": {"budget": 100, "progress": [0, 3], "armies": {"a": 1}}},
}
ANT, CAT, A, M = "armies.a.units.ant", "armies.a.units.cat", "armies.a", "missions.m"
BUDGET, POD = f"{M}.budget", f"{M}.groups.pod"
OTHER = {"armies.b": {"faction": "f", "units": {"cat": {"weight": 1}}}, f"{M}.armies.b": 1}
LISTS = {
    "lists.near": {"faction": "f", "units": {"ant": 10}},
    "lists.l": {"faction": "f", "units": {"cat": 3, "ant": 1}},
    f"{M}.armies": None,
    f"{M}.lists": {"faction": "f"},
}


@pytest.fixture
def found(cli, tmp_path):
    def found(campaign, lint):
        (path := tmp_path / "c.toml").write_text(tomlkit.dumps(campaign))
        _, out, err = cli("check", path, "--json")
        assert out, err
        return [each for each in json.loads(out)["findings"] if each["rule"] == lint]

    return found


def test_every_reason_has_a_fix_that_uses_only_its_arguments():
    assert sorted([*FIXES, *HOLDERS]) == sorted(_TEXTS)
    for code, fix in FIXES.items():
        fields = {field for _, field, _, _ in Formatter().parse(fix) if field}
        assert fields <= {"key", "supply", *map(str, range(_TEXTS[code].count("{}")))}, code


# What keeps the cat out, words of the cause, words of the fix, and that fix as an edit.
CAT_OUT = [
    (
        {"units.cat.progress": [9, 20]},
        "9-20",
        "Widen units.cat.progress",
        {"units.cat.progress": [0, 20]},
    ),
    (
        {f"{CAT}.when": {"budget": [500, 900]}},
        "budget is 100",
        f"{CAT}.when.budget",
        {f"{CAT}.when": {"budget": [100, 900]}},
    ),
    (
        {f"{A}.only_tags": ["bug"]},
        "only_tags",
        f"tag of cat to {A}.only_tags",
        {f"{A}.only_tags": ["bug", "pet"]},
    ),
    (
        {f"{CAT}.weight": [[9, 0], [20, 5]]},
        "weight is 0",
        f"Raise {CAT}.weight",
        {f"{CAT}.weight": 1},
    ),
    (
        {f"{CAT}.weight_by.night": {"true": 0, "false": 0}},
        "factor",
        f"{CAT}.weight_by",
        {f"{CAT}.weight_by.night.true": 1},
    ),
    (
        {f"{CAT}.weight": 0.5, f"{A}.fill": "menace"},
        "under 1",
        f"{CAT}.weight to 1",
        {f"{CAT}.weight": 1},
    ),
    ({f"{CAT}.max": 0}, "max is 0", f"Raise {CAT}.max", {f"{CAT}.max": 1}),
    ({"units.cat.cost": 150}, "over the budget", "budget to 150", {BUDGET: 150}),
    (
        {f"{CAT}.max_share_pct": 10},
        "max_share_pct",
        f"Raise {CAT}.max_share_pct",
        {f"{CAT}.max_share_pct": 30},
    ),
    (
        {f"{A}.limits.pet.max": 0},
        "limits.pet.max",
        f"Raise {A}.limits.pet.max",
        {f"{A}.limits.pet.max": 1},
    ),
    ({f"{ANT}.min": 8}, "leave only 20", "minimums leave 30", {BUDGET: 110}),
    (
        {f"{ANT}.min": 1, f"{ANT}.never_with": ["pet"]},
        "from ant",
        "drop the min of ant",
        {f"{ANT}.min": None},
    ),
    (
        {f"{CAT}.only_with": ["ant"], "units.cat.cost": 95},
        "room for both",
        "until both fit",
        {BUDGET: 105},
    ),
    (
        {f"{A}.fill": "exact", "units.cat.cost": 35, f"{CAT}.max": 1},
        "exact fill",
        f'{A}.fill to "close"',
        {f"{A}.fill": "close"},
    ),
    (
        {f"{A}.fill": "exact", f"{A}.limits.bug.min": 8},
        "minimums",
        "Lower the army's minimums",
        {f"{A}.limits.bug.min": 7},
    ),
    (
        {f"{POD}.count": 2, f"{M}.limits.pet.max": 0},
        "limits.pet.max of m",
        f"Raise {M}.limits.pet.max",
        {f"{M}.limits.pet.max": 1},
    ),
    # Its window is closed at the first and the last progress, but that is not the cause.
    (
        {"units.cat.progress": [1, 2], "units.cat.cost": 150},
        "over the budget",
        "budget to 150",
        {BUDGET: 150},
    ),
    (
        {"units.cat.progress": [1, 2], f"{CAT}.min": 4},
        "minimums cost 120",
        "budget to 120",
        {BUDGET: 120},
    ),
    (
        {"units.cat.cost": 150, BUDGET: [[0, 50], [2, 140], [3, 60]]},
        "budget of 140",
        "budget to 150",
        {BUDGET: 150},
    ),
]


@pytest.mark.parametrize(("fault", "cause", "fix", "edit"), CAT_OUT, ids=[c[1] for c in CAT_OUT])
def test_an_entry_and_its_unit_share_a_cause_and_a_fix(found, fault, cause, fix, edit):
    campaign = changed(SOUND, fault)
    for lint in ("unused-entry", "unused-unit"):
        [finding] = found(campaign, lint)
        assert (cause in finding["message"], fix in finding["mend"]) == (True, True), finding
        assert not found(changed(campaign, edit), lint)


HEIR = {"armies.b": {"extends": "a", "limits": {"pet": {"max": 0}}}, f"{M}.armies": {"b": 1}}
CASES = [
    (
        "unused-entry",
        HEIR,
        "the entry cat of b is out",
        "Raise armies.b.limits.pet.max",
        {"armies.b.limits.pet.max": 1},
    ),
    (
        "unused-unit",
        {"units.dog.cost": 10},
        "no army or list holds it",
        "Add it to an army",
        {f"{A}.units.dog": 1},
    ),
    (
        "unused-unit",
        {**OTHER, f"{M}.armies.b": None, CAT: None},
        "its army b",
        "Give b to a mission",
        {f"{M}.armies.b": 1},
    ),
    (
        "unused-unit",
        {**OTHER, "armies.b.progress": [9, 20], CAT: None},
        "its army b is out",
        "Widen armies.b.progress",
        {"armies.b.progress": [0, 20]},
    ),
    (
        "unused-army",
        {**OTHER, f"{M}.armies.b": 0},
        "is 0",
        f"Raise {M}.armies.b",
        {f"{M}.armies.b": 1},
    ),
    (
        "unused-army",
        {**OTHER, "armies.b.progress": [1, 2], "armies.b.units.cat.min": 4},
        "cost 120",
        "budget to 120",
        {BUDGET: 120},
    ),
    (
        "unused-army",
        {**OTHER, "armies.b.units.cat.min": 2, "armies.b.max_units": 1},
        "break max_units",
        "Raise armies.b.max_units",
        {"armies.b.max_units": 2},
    ),
    (
        "unused-army",
        {**OTHER, "armies.b.limits.pet.min": 4},
        "4 pet",
        "Lower armies.b.limits.pet.min",
        {"armies.b.limits.pet.min": 3},
    ),
    (
        "unused-list",
        {**LISTS, "lists.l.flags": ["raid"]},
        "flag raid",
        "Add raid to the flags",
        {f"{M}.lists.flags": ["raid"]},
    ),
    (
        "unused-list",
        {**LISTS, "lists.l.units.cat": 9},
        "280",
        "budget near 280",
        {BUDGET: [[0, 100], [3, 280]]},
    ),
    (
        "unused-unit",
        {**LISTS, "lists.l.units.cat": 9},
        "its list l is out",
        "budget near 280",
        {BUDGET: [[0, 100], [3, 280]]},
    ),
    (
        "unused-upgrade",
        {f"{CAT}.upgrade": "ant"},
        "no more than 30",
        f"{CAT}.upgrade, or drop",
        {f"{CAT}.upgrade": None},
    ),
    (
        "unused-upgrade",
        {f"{ANT}.upgrade": "cat", f"{CAT}.max": 0},
        "max is 0",
        f"Raise {CAT}.max",
        {f"{CAT}.max": 1},
    ),
    (
        "unused-upgrade",
        {f"{ANT}.upgrade": "cat", f"{ANT}.max": 2, f"{ANT}.min": 2},
        "max of 2",
        f"Raise {ANT}.max",
        {f"{ANT}.max": 3},
    ),
    (
        "cannot-field",
        {BUDGET: 5},
        "over the budget",
        "budget to 10 or more, or lower units.ant.cost",
        {BUDGET: 10},
    ),
    (
        "cannot-field",
        {f"{A}.progress": [0, 1]},
        "0-1",
        f"Widen {A}.progress",
        {f"{A}.progress": [0, 3]},
    ),
    (
        "cannot-field",
        {f"{A}.progress": [0, 1]},
        "0-1",
        "narrow the mission's window",
        {f"{M}.progress": [0, 1]},
    ),
    (
        "cannot-field",
        {**OTHER, f"{A}.progress": [9, 20], BUDGET: 20},
        "b: cat is out",
        "budget to 30",
        {BUDGET: 30},
    ),
    (
        "cannot-field",
        {f"{POD}.budget": 5},
        "over the budget of 5",
        "share or budget) to 10",
        {f"{POD}.budget": 10},
    ),
    (
        "empty-group",
        {f"{POD}.budget": 5, f"{M}.groups.main": {}},
        "budget of 5",
        "share or budget) to 10",
        {f"{POD}.budget": 10},
    ),
    (
        "empty-group",
        {CAT: None, f"{POD}.count": 2, f"{M}.limits.bug.max": 5},
        "limits.bug.max of m",
        f"Raise {M}.limits.bug.max",
        {f"{M}.limits.bug.max": 10},
    ),
    (
        "empty-group",
        {f"{A}.limits.bug.min": 3, CAT: None, f"{POD}.count": 2, f"{M}.limits.bug.max": 7},
        "3 bug",
        f"Lower {A}.limits.bug.min",
        {f"{A}.limits.bug.min": 2},
    ),
    (
        "empty-group",
        {**LISTS, f"{POD}.count": 2, f"{M}.limits.ant.max": 1},
        "limits.ant.max of m",
        f"Raise {M}.limits.ant.max",
        {f"{M}.limits.ant.max": 20},
    ),
]


@pytest.mark.parametrize(
    ("lint", "fault", "cause", "fix", "edit"), CASES, ids=[f"{c[0]}: {c[3]}" for c in CASES]
)
def test_a_fix_clears_its_finding(found, lint, fault, cause, fix, edit):
    campaign = changed(SOUND, fault)
    [finding] = found(campaign, lint)
    assert (cause in finding["message"], fix in finding["mend"]) == (True, True), finding
    assert "at_most" not in finding["message"]
    assert not found(changed(campaign, edit), lint)


def test_two_causes_in_one_mission_are_two_findings(found):
    campaign = changed(SOUND, {BUDGET: [[0, 5], [1, 100]], f"{A}.progress": [0, 2]})
    fixes = sorted(each["mend"].split()[0] for each in found(campaign, "cannot-field"))
    assert fixes == ["Raise", "Widen"]


@pytest.mark.parametrize(
    ("at_most", "words", "path"),
    [
        (None, "limits.pet.max of m", ("missions", "m", "limits", "pet", "max")),
        (0, "at_most", None),
    ],
)
def test_why_tells_the_missions_limit_from_the_requests(load, at_most, words, path):
    limit = 0 if at_most is None else 1
    loaded = load(changed(SOUND, {f"{POD}.count": 2, f"{M}.limits.pet.max": limit}))
    request = Request("m", at_most=() if at_most is None else (("pet", at_most),))
    _, [answer] = why(OddsCache(loaded), prepare(loaded, request), "cat")
    assert (words in answer.text, answer.path) == (True, path)


@pytest.mark.parametrize(
    ("first", "fault"),
    [
        (10, {}),
        (95, {}),
        (100, {}),
        (10, {f"{CAT}.weight": 900}),
        (10, {f"{CAT}.weight": [[0, 5], [50, 80], [70, 20]]}),
        (10, {f"{CAT}.weight_by.night": {"true": 40, "false": 40}}),
        (10, {f"{CAT}.min": 1}),
        (10, {f"{A}.limits.pet.min": 1}),
    ],
)
def test_the_curve_that_unlock_jump_gives_clears_it(found, first, fault):
    windows = {
        "units.cat.progress": [first, 100],
        f"{M}.progress": [first - 2, min(first + 2, 100)],
    }
    campaign = changed(SOUND, windows | fault)
    [finding] = found(campaign, "unlock-jump")
    curve = json.loads(re.search(r"\[\[.*\]\]", finding["mend"])[0])
    minimums = {key: [[first, 0], [100, 1]] for key in fault if key.endswith(".min")}
    assert ("that minimum" in finding["mend"]) == bool(minimums)
    assert not found(changed(campaign, {f"{CAT}.weight": curve} | minimums), "unlock-jump")


def test_unlock_jump_gives_no_curve_where_none_would_help(found):
    fault = {"units.cat.progress": [2, 100], f"{ANT}.max": 1}
    [finding] = found(changed(SOUND, fault), "unlock-jump")
    assert "however low its weight" in finding["message"]
    assert finding["mend"].startswith("Give the army other entries")
    assert not found(
        changed(SOUND, fault | {f"{CAT}.weight": 0.1, f"{ANT}.max": None}), "unlock-jump"
    )


@pytest.mark.slow
def test_the_guard_of_the_pitfalls_is_blamed_on_the_exact_fill(found):
    campaign = tomlkit.parse((FIXTURES / "pitfalls.toml").read_text()).unwrap()
    for lint in ("unused-unit", "unused-entry"):
        [finding] = found(campaign, lint)
        assert "exact fill" in finding["message"]
        assert finding["mend"].startswith('Set armies.trucks.fill to "close"')
        assert not found(changed(campaign, {"armies.trucks.fill": "close"}), lint)


def test_a_battles_trace_names_the_missions_limit(load):
    loaded = load(changed(SOUND, {f"{POD}.count": 2, f"{CAT}.min": 1, f"{M}.limits.pet.max": 1}))
    first, second = (each["trace"] for each in armylist.explain(loaded, "m", seed=1)["groups"])
    assert first["steps"][1]["passed_over"]["cat"] == "one pick would break limits.pet.max of m"
    assert second["entries_out"] == {
        "cat": "it does not fit in limits.pet.max of m, which leaves room for 0"
    }
