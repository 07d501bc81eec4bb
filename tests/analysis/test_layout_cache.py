"""Battles that share their parts are the battles that the runtime lays out alone."""

import random
from functools import partial

import pytest
import tomlkit

from armylist.analysis.odds.cache import OddsCache
from armylist.runtime.battle import roll_battle
from armylist.runtime.errors import ArmylistError
from armylist.runtime.format import is_battle
from armylist.runtime.layout import ResolvedBattle
from armylist.runtime.resolve import resolve
from support.batches import few_quick
from support.campaigns import full_campaign
from support.files import source_of


def outcome(campaign, lay_out, seed):
    try:
        battle = roll_battle(lay_out(), seed, partial(resolve, campaign))[0]
    except ArmylistError as error:
        return str(error)
    forces = [(f.path, f.mission, f.progress, f.budget, f.units) for f in battle.groups]
    return battle.budget, forces, battle.skipped


@pytest.mark.filterwarnings("ignore:.*so a spread of")
@pytest.mark.parametrize("seed", few_quick(range(10), 1))
def test_every_battle_rolls_the_same(seed):
    made = full_campaign(rng := random.Random(seed))
    for name, mission in list(made["missions"].items()):  # twins share all their parts
        made["missions"][f"{name}_twin"] = mission
    campaign = source_of(tomlkit.dumps(made)).campaign
    cache = OddsCache(campaign)
    for name in (name for name, each in campaign.missions.items() if is_battle(each)):
        requests = cache.grid(name).requests
        for request in requests[:6] + rng.sample(requests, min(len(requests), 6)):
            shared, alone = (
                partial(cache.prepared, request),
                partial(ResolvedBattle, campaign, request),
            )
            assert outcome(campaign, shared, seed) == outcome(campaign, alone, seed)
