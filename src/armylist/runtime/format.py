"""The compiled campaign's shape, its limits, and how its curves and windows are read.

It holds only objects and arrays of objects, so that engines' own JSON readers can take it.
Arrays of things with ids are in code-point order of id.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, Literal, NotRequired, TypedDict

OLDEST_FORMAT, NEWEST_FORMAT = 1, 2
# The format that first held each field that format 1 lacks. Such a field stands only where it is
# used, so that a campaign needs no newer runtime than it must.
FIELD_FORMATS = dict.fromkeys(
    (
        *("inputs", "when", "factors", "min_units", "min_share_pct"),
        *("added_tags", "only_with", "never_with", "upgrade"),
        *("groups", "drawn_missions"),
    ),
    2,
)
_PARTS = {"factions", "units", "armies", "lists", "missions", "entries", "limits"}
NO_LIMIT = -1

MAX_BUDGET = 1_000_000
MAX_UNITS = 10_000
MAX_ENTRIES = 500
MAX_TAG_LIMITS = 50
MAX_TRIES = 1_000
MAX_EXACT_CELLS = 5_000_000
MAX_EFFORT = 200_000_000  # tries times units times entries
MAX_INPUTS = 64
MAX_CHOICES = 100  # the values of one choice
MAX_NUMBER = 1_000_000_000  # the size of a number input, and of a count in `at_most`
MAX_COPIES = 10_000  # in a battle, and so also the input `number`
MAX_BATTLE_PARTS = 100_000  # the copies in all of a battle's alternatives
MAX_BATTLE_UNITS = 1_000_000
MAX_BATTLE_SUPPLY = 1_000_000_000  # so that a battle's budget fits 32 bits
MAX_MISSION_DEPTH = 8
MAX_AT_MOST = 1_000  # names
MAX_RECENT = 1_000
MAX_STAT, STAT_DECIMALS = 1_000_000_000, 6
MIN_WEIGHT, MAX_WEIGHT = 1e-15, 1e15

Fill = Literal["close", "exact", "menace"]
Position = Annotated[int, -MAX_NUMBER, MAX_NUMBER]  # a progress, or an input's value
Count = Annotated[int, 0, MAX_UNITS]
Cap = Annotated[int, NO_LIMIT, MAX_UNITS]
Percent = Annotated[float, 0, 100]
Weight = Annotated[float, 0, MAX_WEIGHT]


class CurvePoint(TypedDict):
    progress: Position
    value: Weight


class Window(TypedDict):
    first: Position
    last: Position


class InputData(Window):
    """Every input is a whole number: a choice is its place in `values`, and a switch is 0 or 1."""

    id: str
    kind: Literal["choice", "number", "switch"]
    values: list[str]
    default: Position


class Gate(TypedDict):
    """It holds if the input lies in one of the ranges."""

    input: str
    ranges: list[Window]


class FactorData(TypedDict):
    """While its gates hold, it multiplies `key` by a curve that runs `along` an input."""

    key: str
    when: list[Gate]
    along: str
    points: list[CurvePoint]


class Varying(TypedDict):
    when: NotRequired[list[Gate]]
    factors: NotRequired[list[FactorData]]


class UnitCount(TypedDict):
    unit: str
    count: Annotated[int, 1, MAX_UNITS]


class Named(Varying):
    id: str
    name: str
    progress: Window
    extra: NotRequired[dict[str, Any]]


class FactionData(Named):
    weight: list[CurvePoint]


class StatData(TypedDict):
    name: str
    value: Annotated[float, -MAX_STAT, MAX_STAT]


class UnitData(Named):
    cost: Annotated[int, 0, MAX_BUDGET]
    tags: list[str]
    stats: NotRequired[list[StatData]]  # no roll reads them, so they need no newer format


class EntryData(Varying):
    id: str
    unit: str
    weight: list[CurvePoint]
    after_pick: Weight
    min: Count
    max: Cap
    max_share_pct: Percent
    escort: list[UnitCount]
    added_tags: NotRequired[list[str]]
    only_with: NotRequired[list[str]]
    never_with: NotRequired[list[str]]
    upgrade: NotRequired[str]
    extra: NotRequired[dict[str, Any]]


class LimitData(Varying):
    tag: str
    min: Count
    max: Cap
    max_share_pct: Percent
    min_share_pct: NotRequired[Percent]


class ArmyData(Named):
    faction: str
    fill: Fill
    tries: Annotated[int, 0, MAX_TRIES]  # 0: the default
    max_units: Cap
    only_tags: list[str]
    limits: list[LimitData]
    entries: list[EntryData]
    min_units: NotRequired[Count]


class ListData(Named):
    faction: str
    flags: list[str]
    units: list[UnitCount]


class ArmyWeight(Varying):
    army: str
    weight: list[CurvePoint]


class ListChoiceData(TypedDict):
    faction: str  # empty on a mission of armies
    flags: list[str]
    spread_pct: Percent


class MissionWeight(Varying):
    mission: str
    weight: list[CurvePoint]


class Fielding(Named):
    """A mission or a group. It has armies, lists or drawn missions, and may have a budget."""

    budget: list[CurvePoint]  # empty if it has none
    armies: list[ArmyWeight]
    lists: ListChoiceData
    drawn_missions: NotRequired[list[MissionWeight]]


class GroupData(Fielding):
    """One with nothing to draw from uses its mission's."""

    count: list[CurvePoint]
    share: list[CurvePoint]
    chance_pct: list[CurvePoint]
    progress_offset: Annotated[int, -100, 100]


class BattleLimitData(Varying):
    name: str
    max: Count


class MissionData(Fielding):
    groups: NotRequired[list[GroupData]]  # in the order in which they are filled
    battle_limits: NotRequired[list[BattleLimitData]]
    no_carry_over: NotRequired[bool]


class CampaignData(TypedDict):
    format: int
    name: str
    factions: list[FactionData]
    units: list[UnitData]
    armies: list[ArmyData]
    lists: list[ListData]
    missions: list[MissionData]
    inputs: NotRequired[list[InputData]]
    extra: NotRequired[dict[str, Any]]


def value_at(curve: list[CurvePoint], progress: int) -> float:
    """A curve is straight between its points and level outside them."""
    if progress <= curve[0]["progress"]:
        return float(curve[0]["value"])
    for a, b in pairwise(curve):
        if progress < b["progress"]:
            rise = (float(b["value"]) - a["value"]) * (progress - a["progress"])
            return a["value"] + rise / (b["progress"] - a["progress"])
    return float(curve[-1]["value"])


def whole(value: float) -> int:
    """Round supply down, forgiving the error of doubles: 32.3% of 1000 is 323."""
    return int(value + 0.0000001)


def share_of(budget: int, pct: float) -> int:
    return whole(budget * float(pct) / 100)


def inside(window: Window, value: int) -> bool:
    return window["first"] <= value <= window["last"]


def lowest_format(thing: Mapping[str, Any]) -> int:
    """The oldest format that holds a campaign, or a part of one."""
    formats = [FIELD_FORMATS[key] for key in thing.keys() & FIELD_FORMATS.keys()]
    for key in thing.keys() & _PARTS:
        formats += map(lowest_format, thing[key] if type(thing[key]) is list else [thing[key]])
    return max(formats, default=OLDEST_FORMAT)


def is_battle(mission: MissionData) -> bool:
    return "groups" in mission or "drawn_missions" in mission


def has_source(thing: Fielding) -> bool:
    return bool(thing["armies"] or thing["lists"]["faction"] or "drawn_missions" in thing)
