"""The game's own names and numbers, and a patch in the terms that both kits share."""

import struct
from collections.abc import Container, Sequence
from itertools import count
from typing import Any, NamedTuple

from ...authoring.load.documents import Place
from ...authoring.load.tables import Table
from ...runtime.format import MAX_BUDGET, MAX_WEIGHT

UNIT, ARMY, MISSION = "EntityTemplate", "ArmyTemplate", "GenericMissionTemplate"
COST, WINDOW, TITLE, TEXT = "ArmyPointCost", "ReqCampaignProgress", "Title", "m_DefaultTranslation"
START, MULTIPLIER = "MinCampaignProgress", "EnemyArmyPointsMult"
UNITS, ARMIES = "PossibleUnits", "PossibleArmies"
GROUPS, PRESENCE = "m_ReinforcementGroups", "m_MenacePresencePossibleArmies"
DURATION, DURATION_WINDOW = "OperationDurationTemplate", "RequiredCampaignProgress"
LAYERS, POINTS = "Layers", "EnemyArmyPoints"
STRENGTH = "m_InitialEnemyReinforcementStrengthMult"
# The input that each kind of difficulty becomes, and the value that each presence becomes.
DIFFICULTIES = {
    "GlobalDifficultyTemplate": "difficulty",
    "MissionDifficultyTemplate": "mission_difficulty",
}
PRESENCE_INPUT = "menace_presence"
PRESENCES = {
    "m_MenacePresenceLowPresenceArmyPointsMult": "low",
    "m_MenacePresenceHighPresenceArmyPointsMult": "high",
}
MULTIPLIERS = (MULTIPLIER, STRENGTH, *PRESENCES)
# The field of a list's element that names its unit or army.
TARGETS = {UNITS: "Template", ARMIES: "ArmyTemplate", PRESENCE: "ArmyTemplate"}
WEIGHT, AFTER_PICK, SHARE = "Weight", "WeightMultAfterPick", "MaxConcurrentPctOfArmyPoints"
KEYS = {WEIGHT: "weight", AFTER_PICK: "after_pick", SHARE: "max_share_pct"}
DEFAULTS: Table = {"after_pick": 1, "max_share_pct": 100, "progress": [0, 100]}
MAX_INT = 2**31 - 1
FREE_COPIES = 10
CUT_AT = 100  # the extractor writes no more of a list
MAX_PATCH_BYTES = 16_000_000
NOWHERE = Place("")
_MOST = {COST: MAX_BUDGET, WEIGHT: MAX_INT, AFTER_PICK: MAX_WEIGHT, POINTS: MAX_BUDGET}
_MOST |= dict.fromkeys(MULTIPLIERS, MAX_BUDGET)


class Op(NamedTuple):
    """`verb` is set, append, insert, remove or clear. Each works on the last one's result."""

    verb: str
    field: str
    value: Any = None
    at: Any = None  # a position in a list
    inner: Sequence["Op"] = ()
    place: Place = NOWHERE


class Block(NamedTuple):
    """The operations on one template. With a `source`, it is first made as a clone of that."""

    kind: str
    name: str
    ops: Sequence[Op] = ()
    source: str | None = None
    place: Place = NOWHERE


def number(field: str, value: Any) -> float | None:
    """A field's value, held to the range that a campaign allows. None if it is not such a number.

    Any other field is a progress or a percentage.
    """
    if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
        return None
    held = round(_narrowed(min(max(value, 0), _MOST.get(field, 100))), 15)
    if held % 1 == 0:
        return 100 if field == SHARE and held == 0 else int(held)
    return held if field in (AFTER_PICK, SHARE, *MULTIPLIERS) else None


def _narrowed(value: float) -> float:
    """0.800000011920929 is a widened single, and was typed as 0.8."""
    single = struct.pack("f", value)
    if value % 1 and abs(struct.unpack("f", single)[0] - value) <= 1e-14 * value:
        spellings = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        return next(short for short in spellings if struct.pack("f", short) == single)
    return float(f"{value:.12g}")


def window(first: float, last: float) -> list[float]:
    """The game lets nothing in before a window's start, so one that ends earlier shrinks to it."""
    return [first, max(first, last)]


def title(value: Any) -> str:
    """A name on one line, or nothing."""
    text = "".join(c if c.isprintable() else " " for c in value) if isinstance(value, str) else ""
    return " ".join(text.split())[:200]


def is_id(value: Any) -> bool:
    """The length leaves room for the suffix of a reinforcement group."""
    return isinstance(value, str) and 0 < len(value) <= 175 and value.isprintable()


def free_cap(cost: int, after_pick: float) -> int | None:
    """The game has no `max`, but a campaign needs one for a unit that costs nothing."""
    return FREE_COPIES if cost == 0 and after_pick != 0 else None


def fresh_key(name: str, taken: Container[Any]) -> str:
    """An id that is not taken: the second entry for `a` is `a#2`."""
    return next(key for n in count(1) if (key := name if n == 1 else f"{name}#{n}") not in taken)


def tidy(thing: Table) -> Table:
    """Without the keys that say nothing."""
    return {k: v for k, v in thing.items() if v not in (None, "", {}, DEFAULTS.get(k))}
