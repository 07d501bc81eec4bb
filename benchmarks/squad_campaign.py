"""A campaign with the shape and size of a shipped squad game, and numbers of our own.

Progress is a force level from 1 to 20. A mission is about eight pods, each filled to a head count
from a list of leaders and one of followers. Some slots draw among pods, and some wait for an event.
"""

import random
from typing import Any

from armylist.authoring.edit.text.layout import dumps

LEVELS, UNITS = 20, 120


def _list(rng: random.Random, leads: bool) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for number, unit in enumerate(rng.sample(range(UNITS), 22 if leads else 36)):
        first = 1 if number < 4 else rng.randrange(1, LEVELS)
        last = LEVELS if number < 4 else min(first + rng.randrange(5, 16), LEVELS)
        curve = [[level, rng.randrange(1, 12)] for level in range(first, last + 1)]
        weight = [[first - 1, 0], *curve, *[[last + 1, 0]] * (last < LEVELS)]
        if leads:
            entries[f"lead_u{unit}"] = {"unit": f"u{unit}", "weight": weight, "tags": ["leader"]}
        else:
            entries[f"u{unit}"] = {"weight": weight, "max": rng.choice([2, 2, 4, 8])}
    limits = {"limits": {"leader": {"min": 1, "max": 1}}} if leads else {}
    return {"faction": "f", "tries": 1, "units": entries, **limits}


def squad_campaign(schedules: int = 818, pods: int = 285) -> dict[str, Any]:
    rng = random.Random(0)
    armies = {f"leaders{n}": _list(rng, True) for n in range(10)}
    armies |= {f"followers{n}": _list(rng, False) for n in range(10)}
    armies |= {
        f"pod{n}": {"extends": [f"leaders{n % 10}", f"followers{n // 2}"]} for n in range(20)
    }
    missions: dict[str, Any] = {}
    lists = {}
    for n in range(pods):
        size, army = rng.randrange(2, 9), {f"pod{n % 20}": 1}
        missions[f"pod{n}"] = pod = {"budget": size, "armies": army}
        if n % 3 == 2:
            units = {f"u{unit}": 1 for unit in rng.sample(range(UNITS), size)}
            lists[f"fixed{n}"] = {"faction": "f", "flags": [f"fixed{n}"], "units": units}
            missions[f"pod{n}"] = {
                "budget": size,
                "lists": {"faction": "f", "flags": [f"fixed{n}"]},
            }
        elif n % 5 == 0:
            missions[f"pod{n}"] = {"groups": {"pod": pod | {"progress_offset": 1}}}
    for n in range(pods // 6):
        missions[f"bucket{n}"] = {"missions": {f"pod{p}": 1 for p in rng.sample(range(pods), 3)}}
    slots = list(missions)
    for n in range(schedules):
        groups = {
            f"slot{number}": {"missions": {slot: 1}, "count": rng.choice([1, 1, 2])}
            for number, slot in enumerate(rng.sample(slots, rng.randrange(4, 9)))
        }
        groups["slot0"]["when"] = {f"event{n % 6}": True}
        alert = rng.randrange(20)
        missions[f"schedule{n}"] = {
            "when": {"alert": [alert, alert + (n % 4 == 0)]},
            "groups": groups,
        }
    return {
        "inputs": {"alert": {"range": [0, 20]}}
        | {f"event{n}": {"default": False} for n in range(6)},
        "factions": {"f": {}},
        "units": {f"u{n}": {"cost": 1} for n in range(UNITS)},
        "armies": armies,
        "lists": lists,
        "missions": {name: each | {"progress": [1, LEVELS]} for name, each in missions.items()},
    }


def squad_text(edit: str = "") -> str:
    """`edit` is "pod" for one pod's size, or "weight" for a weight that two armies inherit.

    "rule" adds a rule on that weight's unit, which five missions break.
    """
    campaign = squad_campaign()
    unit, entry = next(iter(campaign["armies"]["followers0"]["units"].items()))
    if edit == "pod":
        campaign["missions"]["pod1"]["budget"] += 1
    if edit == "weight":
        entry["weight"][5][1] += 5
    if edit == "rule":
        missions = [
            name
            for name, each in campaign["missions"].items()
            if any("pod1" in group.get("missions", ()) for group in each.get("groups", {}).values())
        ]
        rule = {"mission": missions[:5], "unit": unit, "progress": [4, 6], "chance_pct": [0, 30]}
        campaign["expect"] = [rule]
    return dumps(campaign)
