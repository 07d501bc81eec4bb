"""Small battles on which a shortcut of `check`, `diff` or `report` could say something false."""

import pickle

import pytest
import tomlkit

from armylist.analysis.check.mission import check_mission
from armylist.analysis.check.run import check
from armylist.analysis.check.scope import Scope
from armylist.analysis.diff import Comparison, compare
from armylist.analysis.disk_cache import DiskCache
from armylist.analysis.odds.cache import OddsCache
from armylist.formats.sources import load_source
from armylist.report import charts
from armylist.report.palette import Palette
from armylist.runtime.request import Request

ARMY = {"faction": "f", "units": {"x": 1, "y": 1}}


@pytest.fixture
def game(tmp_path):
    def load(missions, **more):
        units = {"x": {"cost": 2}, "y": {"cost": 3}}
        data = {"factions": {"f": {}}, "units": units, "armies": {"a": ARMY}, "missions": missions}
        (path := tmp_path / "game.toml").write_text(tomlkit.dumps(data | more))
        return load_source(path)

    return load


def pods(**group):
    return {"progress": [0, 0], "groups": {"g": {"budget": 12, "armies": {"a": 1}} | group}}


@pytest.mark.parametrize("chance_pct", [[0, 50], [50, 100]])
def test_a_sample_does_not_settle_the_chance_of_an_only_army_that_may_be_absent(game, chance_pct):
    """It is there in exactly half of the battles."""
    mission = pods(chance_pct=50) | {"limits": {"x": {"max": 9}}}
    rule = {"mission": "m", "army": "a", "chance_pct": chance_pct}
    [verdict] = check(game({"m": mission}, expect=[rule])).rules
    assert verdict.status == "undecided"


def closed_pod(**pod):
    groups = pods()["groups"] | {"late": {"missions": {"pod": 1}}}
    return {"m": {"groups": groups}, "pod": {"budget": 6, "armies": {"a": 1}} | pod}


def why_skipped(cache, request):
    return str(cache.odds(request).failures.skipped["late"][1])


def test_odds_from_the_disk_give_the_reason_that_holds_now(game, tmp_path, monkeypatch):
    monkeypatch.setenv("ARMYLIST_CACHE_DIR", str(tmp_path))
    for first in (50, 60):
        campaign = game(closed_pod(progress=[first, 100])).campaign
        [skipped] = campaign.roll("m", seed=0).skipped
        reason = why_skipped(OddsCache(campaign, disk=DiskCache()), Request("m"))
        assert skipped.reasons["pod"] in reason


def test_requests_that_skip_a_copy_for_different_causes_each_give_their_own(game):
    missions = closed_pod(progress=[50, 100], when={"hard": True})
    cache = OddsCache(campaign := game(missions, inputs={"hard": {"default": False}}).campaign)
    for progress in (0, 70):
        [skipped] = campaign.roll("m", progress=progress, seed=0).skipped
        assert skipped.reasons["pod"] in why_skipped(cache, Request("m", progress=progress))


@pytest.mark.slow
def test_steering_that_is_rare_in_a_force_is_found_where_it_is_common_in_a_battle(game):
    """About 1 force in 300 is steered, and none of a first look's."""
    army = {"faction": "f", "fill": "exact", "units": {"x": 440, "y": 1}}
    source = game({"m": pods(count=30, budget=21)}, armies={"a": army})
    assert sum(source.campaign.roll("m", seed=n).steered for n in range(60)) > 3
    assert "steered" in {each.rule for each in check(source).findings}


def test_diff_takes_battles_in_which_no_unit_is_seen(game):
    old, new = (
        game({"m": pods(chance_pct=1e-4, budget=n) | {"limits": {"x": {"max": 9}}}}).campaign
        for n in (12, 13)
    )
    assert compare(old, new) == []


def test_a_separate_battle_that_is_too_large_to_add_up_is_compared_at_few_points(game):
    old, new = (
        OddsCache(
            game({"m": pods(count=65, budget=[[0, 6], [9, n]]) | {"progress": [0, 9]}}).campaign
        )
        for n in (15, 30)
    )
    assert Comparison(old, new, "m", most=2).is_spread


def test_a_chart_of_exact_odds_says_that_an_army_is_always_there(game):
    campaign = game({"m": pods()}).campaign
    odds = OddsCache(campaign).odds(Request("m"))
    assert odds.method == "exact"
    assert "'shown': ['100%', '100%']" in str(
        charts.army_mix({0: odds, 1: odds}, Palette(campaign))
    )


def test_a_cache_that_is_in_use_can_be_sent_to_a_new_process(game):
    source = game(closed_pod(progress=[1, 100]) | {"n": pods(count=2)})
    cache, scope = OddsCache(source.campaign), Scope(source)
    for name in ("m", "n"):
        result, odds = check_mission(source, scope, cache, name), cache.odds(Request(name))
        sent = pickle.loads(pickle.dumps((source, scope, cache)))
        assert sent[2].odds(Request(name)) == odds
        assert check_mission(*sent, name).raw == result.raw
