"""A search on the missions that the rules reach gives what one on the whole campaign gives."""

import random

import pytest
import tomlkit

from armylist.analysis.reach import reach
from armylist.solve.tune import smaller
from armylist.solve.tune.run import tune
from support.campaigns import FULL_SEEDS, full_campaign
from support.files import source_of


@pytest.mark.parametrize("seed", FULL_SEEDS)
def test_a_mission_that_is_kept_is_made_from_the_same_things(seed, monkeypatch):
    monkeypatch.setattr(smaller, "FEWEST_LEFT_OUT", 0)
    source = source_of(tomlkit.dumps(full_campaign(random.Random(seed)) | {"expect": []}))
    for name in source.campaign.missions:
        small = smaller.only_missions(source, [name])
        assert reach(small.campaign, name) == reach(source.campaign, name)


@pytest.mark.slow
def test_the_change_is_the_same_and_is_made_in_the_whole_campaign(monkeypatch):
    text = """
factions.f = {}
units = { a = { cost = 1 }, b = { cost = 1 } }
armies.x = { faction = "f", units = { a = 1, b = 1 } }  # stays
missions.base = { armies = { x = 1 } }
missions.pod = { extends = "base", budget = 2 }
missions.m.groups.g = { count = 2, missions = { pod = 1 } }
missions.other = { budget = 1, armies = { x = 1 } }
expect = [{ mission = "m", unit = "a", chance_pct = [40, 50] }]
"""
    whole = tune(source_of(text))
    monkeypatch.setattr(smaller, "FEWEST_LEFT_OUT", 1)
    assert "other" not in smaller.only_missions(source_of(text), ["m"]).campaign.missions
    quick = tune(source_of(text))
    assert quick.met and quick.to_json() == whole.to_json()
    assert "# stays" in quick.source.files[0].text
    assert "other" in {each.mission for each in quick.side_effects}
