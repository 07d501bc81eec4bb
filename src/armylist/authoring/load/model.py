"""Every key of a campaign file, with its type, default and meaning."""

import re
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Discriminator, Field, Tag
from pydantic_core import PydanticCustomError

from ...runtime.format import (
    MAX_BUDGET,
    MAX_CHOICES,
    MAX_NUMBER,
    MAX_STAT,
    MAX_TRIES,
    MAX_UNITS,
    MAX_WEIGHT,
    MIN_WEIGHT,
    Fill,
)

FORMAT = 1
MAX_TEXT = 200
MAX_POINTS = 101
MAX_STATS = 50  # of one unit
MAX_RULE_MISSIONS = 1_000  # ids and patterns in one rule
BUILT_IN_STATS = ("units", "spent_pct")
MAX_EXTENDS = 32  # an army or a mission, with all that it inherits from
OPEN_ENDS = ("-inf", "inf")  # as text, for the formats that have no such numbers
# Pydantic puts these in an error's path, to say which form of a value it tried.
NUMBER, CURVE = "\0number", "\0curve"
VALUE_CODES = ("bad_value", "reversed_range", "unsorted_curve")  # a value is wrong in itself


def _text(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise PydanticCustomError("bad_value", "must be on one line, with no control characters")
    return text


def _weight(value: float) -> float:
    if 0 < value < MIN_WEIGHT:
        raise PydanticCustomError("bad_value", f"must be 0, or at least {MIN_WEIGHT:g}")
    return value


def _in_order(pair: Any) -> Any:
    if pair[0] > pair[1]:
        raise PydanticCustomError(
            "reversed_range", f"ends before it starts. Write [{pair[1]:g}, {pair[0]:g}]"
        )
    return pair


def _rising(points: list[tuple[int, float]]) -> list[tuple[int, float]]:
    if any(a[0] >= b[0] for a, b in pairwise(points)):
        raise PydanticCustomError(
            "unsorted_curve", "must be [progress, value] points in rising order of progress"
        )
    return points


def _form(value: Any) -> str:
    return CURVE if isinstance(value, list) else NUMBER


Whole = Annotated[int, Field(strict=True)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0)]
Text = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_text)]
Id = Annotated[str, Field(min_length=1, max_length=MAX_TEXT), AfterValidator(_text)]
Progress = Annotated[Whole, Field(ge=0, le=100)]
Count = Annotated[Whole, Field(ge=0, le=MAX_UNITS)]
Percent = Annotated[Number, Field(le=100)]
Factor = Annotated[Number, Field(le=MAX_WEIGHT), AfterValidator(_weight)]
Supply = Annotated[Number, Field(le=MAX_BUDGET)]
Window = Annotated[tuple[Progress, Progress], AfterValidator(_in_order)]
PercentRange = Annotated[tuple[Percent, Percent], AfterValidator(_in_order)]
POINTS = Field(min_length=1, max_length=MAX_POINTS)
Weight = Annotated[
    Annotated[Factor, Tag(NUMBER)]
    | Annotated[list[tuple[Progress, Factor]], POINTS, AfterValidator(_rising), Tag(CURVE)],
    Discriminator(_form),
]
Budget = Annotated[
    Annotated[Supply, Tag(NUMBER)]
    | Annotated[list[tuple[Progress, Supply]], POINTS, AfterValidator(_rising), Tag(CURVE)],
    Discriminator(_form),
]
CountCurve = Annotated[
    Annotated[Count, Tag(NUMBER)]
    | Annotated[
        list[tuple[Progress, Annotated[Number, Field(le=MAX_UNITS)]]],
        POINTS,
        AfterValidator(_rising),
        Tag(CURVE),
    ],
    Discriminator(_form),
]
PercentCurve = Annotated[
    Annotated[Percent, Tag(NUMBER)]
    | Annotated[list[tuple[Progress, Percent]], POINTS, AfterValidator(_rising), Tag(CURVE)],
    Discriminator(_form),
]
Parents = Annotated[
    Annotated[Id, Tag(NUMBER)] | Annotated[list[Id], Field(max_length=MAX_EXTENDS), Tag(CURVE)],
    Discriminator(_form),
]
Missions = Annotated[
    Annotated[Id, Tag(NUMBER)]
    | Annotated[list[Id], Field(min_length=1, max_length=MAX_RULE_MISSIONS), Tag(CURVE)],
    Discriminator(_form),
]
Signed = Annotated[float, Field(strict=True, allow_inf_nan=False)]
StatValue = Annotated[Signed, Field(ge=-MAX_STAT, le=MAX_STAT)]
InputNumber = Annotated[Whole, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
# What these may hold depends on the kind of each input, so `inputs.py` checks them.
When = dict[Id, Any]
By = dict[Id, Any]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Input(Keys):
    """A fact that the game passes with a request: a choice, a whole number or a switch."""

    values: Annotated[list[Id], Field(min_length=1, max_length=MAX_CHOICES)] | None = None
    """For a choice: its values, such as ["easy", "hard"]."""
    range: Annotated[tuple[InputNumber, InputNumber], AfterValidator(_in_order)] | None = None
    """For a whole number: its lowest and highest value."""
    default: Any = None
    """Its value when the game passes none. true or false makes a switch."""


class Thing(Keys):
    name: Text | None = None
    """The name that people see. It defaults to the id."""
    progress: Window = (0, 100)
    """The campaign progress at which this is in play, both ends included."""
    when: When = {}
    """It is in play only when each of these inputs has one of the values given."""
    extra: dict[str, Any] | None = None
    """Your own data, such as a prefab path. It passes through untouched."""
    silence: list[Id] = []
    """Lints that `check` must not report about this."""


class Faction(Thing):
    """A side that fields armies."""

    weight: Weight = 1
    """Multiplies the pick weight of each of its armies. A number or a curve."""
    weight_by: By = {}
    """Factors of the weight, by input."""


class Unit(Thing):
    """A squad or vehicle that supply buys."""

    cost: Annotated[Whole, Field(ge=0, le=MAX_BUDGET)]
    """Its price in whole supply points."""
    tags: list[Id] = []
    """Roles, such as "infantry", that limits and rules can name."""
    stats: Annotated[dict[Id, StatValue], Field(max_length=MAX_STATS)] = {}
    """Your own numbers, such as { hp = 40 }. The odds add them up, and rules can name them."""


class Entry(Keys):
    """A unit's place in an army."""

    unit: Id | None = None
    """The unit that it brings. It defaults to the entry's id."""
    weight: Weight | None = None
    """How likely a pick is, against the army's other weights. A number or a curve."""
    weight_by: By = {}
    """Factors of the weight, by input."""
    when: When = {}
    """It is in the pool only when each of these inputs has one of the values given."""
    after_pick: Factor = 1
    """Multiplies the weight after each pick: 0.8 for common troops, 0.2 for officers."""
    min: CountCurve = 0
    """Copies placed before any draw."""
    min_by: By = {}
    """Factors of the min, by input."""
    max: CountCurve | None = None
    """The most picks of this entry in one force. Units that come as escorts do not count."""
    max_by: By = {}
    """Factors of the max, by input."""
    max_share_pct: Percent = 100
    """The most of the budget that its copies may take, escorts included."""
    escort: dict[Id, Count] = {}
    """Units that come with every pick and are priced into it."""
    tags: list[Id] = []
    """More tags for its unit, when this entry brings it."""
    only_with: list[Id] = []
    """It is drawn only once another entry has brought a unit with one of these ids or tags."""
    never_with: list[Id] = []
    """No force holds both it and another entry's unit with one of these ids or tags."""
    upgrade: Id | None = None
    """A more expensive entry that its picks become, while supply is left."""
    silence: list[Id] = []
    """Lints that `check` must not report about this entry."""
    extra: dict[str, Any] | None = None
    """Your own data. It passes through untouched."""


class Limit(Keys):
    """Bounds on all the units that have one tag, escorts included."""

    min: CountCurve = 0
    """The fewest. It binds only while the pool has an entry with this tag."""
    min_by: By = {}
    """Factors of the min, by input."""
    max: CountCurve | None = None
    """The most."""
    max_by: By = {}
    """Factors of the max, by input."""
    max_share_pct: Percent = 100
    """The most of the budget that they may take together."""
    min_share_pct: Percent = 0
    """The least of the budget that they must take together."""
    after_pick: Annotated[Number, Field(gt=0, le=MAX_WEIGHT), AfterValidator(_weight)] = 1
    """A pick of any entry with this tag multiplies the weights of them all."""


class Army(Thing):
    """A weighted template that fills any budget."""

    faction: Id | None = None
    """The faction that fields it."""
    extends: Parents | None = None
    """An army, or several, whose keys this one inherits, all but its name."""
    unset: list[Text] = []
    """Inherited keys to drop, such as "max_units" or "units.captain.min"."""
    fill: Fill = "close"
    """How the budget is spent."""
    tries: Annotated[Whole, Field(ge=1, le=MAX_TRIES)] | None = None
    """For the close fill: how many attempts to make. The most expensive is kept."""
    min_units: CountCurve = 0
    """The fewest units in one force, escorts included."""
    min_units_by: By = {}
    """Factors of min_units, by input."""
    max_units: CountCurve | None = None
    """The most units in one force, escorts included."""
    max_units_by: By = {}
    """Factors of max_units, by input."""
    after_pick: Annotated[Factor, Field(le=1)] = 1
    """Multiplies its weight in a mission, once for each time that it stands in `recent`."""
    only_tags: list[Id] = []
    """Field only units that have one of these tags."""
    limits: dict[Id, Limit] = {}
    """Bounds by tag."""
    units: dict[Id, Entry] = {}
    """The entries. A bare weight is short for { weight = ... }."""


class HandList(Thing):
    """A hand-written lineup."""

    faction: Id
    """The faction that fields it."""
    flags: list[Id] = []
    """It takes part only in missions that have all of these."""
    units: dict[Id, Count]
    """How many of each unit."""


class ListChoice(Keys):
    """Which hand-written lists a mission draws from."""

    faction: Id
    """The lists' faction."""
    flags: list[Id] = []
    """A list takes part if all its flags are among these."""
    spread_pct: Percent = 5
    """How far from the budget a list's total may be."""


class MissionArmy(Keys):
    """An army's place in a mission."""

    weight: Weight
    """How likely it is, against the mission's other armies. A number or a curve."""
    weight_by: By = {}
    """Factors of the weight, by input."""
    when: When = {}
    """It takes part only when each of these inputs has one of the values given."""


class BattleLimit(Keys):
    """A bound on the units with one id or tag, over a whole battle."""

    max: CountCurve
    """The most."""
    max_by: By = {}
    """Factors of the max, by input."""


class ForceSource(Thing):
    budget: Budget | None = None
    """The supply to spend, rounded down. A number or a curve."""
    budget_by: By = {}
    """Factors of the budget, by input."""
    armies: dict[Id, MissionArmy] = {}
    """The armies that may fill it. A bare weight is short for { weight = ... }."""
    lists: ListChoice | None = None
    """Draw from hand-written lists, in place of armies."""
    missions: dict[Id, MissionArmy] = {}
    """Draw one of these missions by weight, in place of armies."""


class Group(ForceSource):
    """A part of a battle: a pod, a wave, a boss or reinforcements."""

    count: CountCurve = 1
    """How many copies. Each has its number, from 1."""
    count_by: By = {}
    """Factors of the count, by input."""
    share: Weight = 1
    """Each copy's part of the mission's budget, against the other copies'."""
    share_by: By = {}
    """Factors of the share, by input."""
    chance_pct: PercentCurve = 100
    """Each copy's chance to be there, in percent."""
    chance_pct_by: By = {}
    """Factors of the chance, by input."""
    progress_offset: Annotated[Whole, Field(ge=-100, le=100)] = 0
    """Its forces are rolled this much later in the campaign."""
    order: InputNumber = 0
    """Groups are filled by order, then by id."""


class Mission(ForceSource):
    """A budget, and the armies, lists, missions or groups that fill it."""

    extends: Parents | None = None
    """A mission, or several, whose keys this one inherits, all but its name."""
    unset: list[Text] = []
    """Inherited keys to drop, such as "groups.ace"."""
    groups: dict[Id, Group] = {}
    """The parts of a battle."""
    limits: dict[Id, BattleLimit] = {}
    """Bounds over the whole battle, by unit id or tag."""
    carry_over: Annotated[bool, Field(strict=True)] = True
    """Whether supply that a copy leaves passes on to the next."""


class Rule(Keys):
    """A design rule: `check` tests it and `tune` aims at it."""

    mission: Missions | None = None
    """An id or a pattern such as "convoy_*", or a list. It must hold in each. Left out: all."""
    group: Id | None = None
    """A group of the mission: the rule is then about its fielded copies, and not the battle."""
    unit: Id | None = None
    """The unit that it counts."""
    tag: Id | None = None
    """The tag that it counts, in place of a unit."""
    stat: Id | None = None
    """A stat whose total it measures, in place of a unit: your own, "units" or "spent_pct"."""
    army: Id | None = None
    """An army whose chance to be fielded it measures, in place of a unit."""
    at_least: Signed = 1
    """For chance_pct: the copies that a force must hold, or the total that it must reach."""
    chance_pct: PercentRange | None = None
    """The allowed range of the chance, in percent."""
    mean: Annotated[tuple[Signed, Signed], AfterValidator(_in_order)] | None = None
    """The allowed range of the mean count or total."""
    share_pct: PercentRange | None = None
    """The allowed range of the mean share of the budget, in percent."""
    progress: Window = (0, 100)
    """Where it must hold, within the mission's window."""
    when: When = {}
    """It must hold only when each of these inputs has one of the values given."""

    @property
    def subject(self) -> tuple[str, str]:
        """The key that says what it measures, and that key's value."""
        given = {"unit": self.unit, "tag": self.tag, "stat": self.stat, "army": self.army}
        return next((key, name) for key, name in given.items() if name)

    @property
    def missions_text(self) -> str:
        named = self.mission or "every mission"
        return named if isinstance(named, str) else ", ".join(named)

    def in_mission(self, mission: str) -> "Rule":
        """The rule as it stands for one of `SourceCampaign.missions_of` it."""
        return self.model_copy(update={"mission": mission})


class CampaignFile(Keys):
    """An armylist campaign."""

    format: Literal[1] = 1
    """The version of this file format."""
    name: Text | None = None
    """The campaign's title."""
    inputs: dict[Id, Input] = {}
    """Facts that the game passes with a request, such as the difficulty."""
    factions: dict[Id, Faction] = {}
    units: dict[Id, Unit] = {}
    armies: dict[Id, Army] = {}
    lists: dict[Id, HandList] = {}
    missions: dict[Id, Mission] = {}
    expect: list[Rule] = []
    silence: list[Id] = []
    """Lints that `check` must not report anywhere."""
    extra: dict[str, Any] | None = None
    """Your own data. It passes through untouched."""
