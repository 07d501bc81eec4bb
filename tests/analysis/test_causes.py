"""Findings, "why is it missing?" and the trace name the rule that is to blame."""

import json
from collections import Counter

import pytest

import armylist
from armylist.analysis.check.unspent import why_unspent
from armylist.analysis.odds.cache import OddsCache
from armylist.analysis.why import why
from armylist.runtime.request import Request
from armylist.runtime.resolve import resolve
from support.paths import FIXTURES

UNITS = {"ant": {"cost": 10, "tags": ["bug"]}, "bee": {"cost": 20}, "cat": {"cost": 70}}


def campaign(entries, **keys):
    army = {"faction": "f", "units": entries, **keys}
    mission = {"budget": 100, "progress": [0, 0], "armies": {"a": 1}}
    return {
        "factions": {"f": {}},
        "units": UNITS,
        "armies": {"a": army},
        "missions": {"m": mission},
    }


def test_the_misleading_missions(cli):
    status, out, _ = cli("check", FIXTURES / "misleading.toml", "--json", "--strict")
    found = {(f["rule"], f["path"][1]): f for f in json.loads(out)["findings"]}
    assert status == 1
    assert found["lapsed-minimum", "gap"]["message"].startswith(
        "In gap at progress 41-45, limits.car.min"
    )
    assert found["unspent-supply", "full"]["message"].endswith("reaches its max_units of 6 first.")
    assert found["unspent-supply", "full"]["mend"].startswith("Raise max_units")
    assert "upgrade" in found["unspent-supply", "full"]["mend"]
    assert found["unused-entry", "grounded"]["message"].endswith("would break limits.air.max.")


@pytest.mark.parametrize(
    ("entries", "keys", "cause", "fix"),
    [
        ({"ant": 1}, {"max_units": 3}, "max_units of 3", "Raise max_units"),
        ({"ant": {"weight": 1, "max": 2}}, {}, "its max of 2", "Give ant a higher max"),
        ({"ant": {"weight": 1, "max_share_pct": 30}}, {}, "max_share_pct", "higher max_share_pct"),
        ({"ant": {"weight": 1, "after_pick": 0}}, {}, "after_pick is 0", "higher after_pick"),
        ({"ant": 1}, {"limits": {"bug": {"max": 2}}}, "limits.bug.max", "Raise limits.bug.max"),
        ({"cat": 1}, {}, "the cheapest costs 70", "Add a cheaper entry"),
        ({"ant": {"weight": 2, "after_pick": 0.5}}, {"fill": "menace"}, "under 1", "Raise its"),
        (
            {"ant": 1, "cat": {"weight": 1, "min": 1, "never_with": ["bug"]}},
            {},
            "never_with keeps it from cat",
            "Loosen that never_with",
        ),
    ],
)
def test_unspent_supply_names_its_cause(load, entries, keys, cause, fix):
    loaded = load(campaign(entries, **keys))
    found = why_unspent(loaded, 0, resolve(loaded, Request("m")).armies["a"])
    assert (cause in found[0], fix in found[1]) == (True, True), found


@pytest.mark.parametrize(
    ("entries", "words", "path"),
    [
        (
            {"ant": 1, "cat": {"weight": 1, "min": 1, "never_with": ["bug"]}},
            "never_with keeps it from cat",
            ("cat", "never_with"),
        ),
        (
            {
                "ant": {"weight": 1, "only_with": ["cat"]},
                "bee": 1,
                "cat": {"weight": 1, "max_share_pct": 9},
            },
            "only_with cat, which no other entry can bring",
            ("ant", "only_with"),
        ),
    ],
)
def test_why_names_the_link(load, entries, words, path):
    loaded = load(campaign(entries))
    summary, [answer] = why(OddsCache(loaded), resolve(loaded, Request("m")), "ant")
    assert ("cannot appear" in summary, words in answer.text) == (True, True)
    assert answer.path == ("armies", "a", "units", *path)


def test_a_trace_with_swaps_adds_up_to_its_force(load):
    entries = {
        "ant": {"weight": 9, "max": 2, "upgrade": "bee"},
        "bee": {"weight": 1, "only_with": ["ant"], "escort": {"ant": 1}},
    }
    loaded, phases = load(campaign(entries, min_units=2, max_units=9)), set()
    for seed in range(30):
        force, picks = armylist.explain(loaded, "m", budget=130, seed=seed), Counter()
        for step in force["trace"]["steps"]:
            picks.update(
                {step["entry"]: -1, step["upgrade"]: 1} if step["upgrade"] else [step["entry"]]
            )
            assert step["escort"] == (
                {"ant": 1} if (step["upgrade"] or step["entry"]) == "bee" else {}
            )
            phases.add(step["phase"])
        assert picks == Counter(force["picks"])
        assert step["left"] == 130 - force["spent"]
        assert "only_with ant" in force["trace"]["steps"][0]["passed_over"]["bee"]
    assert {"min_units", "draw", "upgrade"} <= phases
