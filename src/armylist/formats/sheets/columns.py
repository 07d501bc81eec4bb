"""Every sheet and column. This one table drives reading and writing, and is a stored format."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...authoring.load import model
from ...authoring.load.spans import KeyPath
from ...authoring.load.tables import Table
from .cells import forms
from .cells.forms import Form

FORMAT = 2  # which adds the columns with `since=2`, curves for counts, and several parents
GUIDE = "Guide"
ODDS = (
    *(f"{figure} {stage}" for figure in ("Chance", "Mean") for stage in ("early", "mid", "late")),
    "Odds are for",
)


@dataclass(frozen=True, eq=False)
class Column:
    """`path` leads from the row's thing to the value. Two columns share a range, as its `end`s."""

    header: str
    path: tuple[str, ...]
    form: Form
    aliases: str = ""  # other headers that people use, between commas
    refers: str = ""  # the sheet whose ids it holds
    end: int | None = None
    default: int | None = None  # of this end, when only the other is filled in
    help: str = ""  # in place of the model's
    since: int = 1  # the first format that has it


@dataclass(frozen=True, eq=False)
class Sheet:
    """Each of a row's `keys` is an id, under the key of `steps` that has the same position.

    `borrowed` columns describe the thing that a key names. They count only without its sheet.
    `named` is for a table whose keys are the designer's: each gets a column, such as "Stat: hp".
    """

    name: str
    about: str
    model: type[model.Keys] | None  # None if the row's one value is the thing itself
    steps: tuple[str, ...]
    keys: tuple[Column, ...]
    columns: tuple[Column, ...]
    borrowed: tuple[Column, ...] = ()
    aliases: str = ""
    named: Column | None = None

    def column_for(self, name: str) -> Column:
        assert self.named
        header = f"{self.named.header} {forms.write_text(name)}"
        return replace(self.named, header=header, path=(*self.named.path, name))

    def written_columns(self, data: Table) -> tuple[Column, ...]:
        """Those that an export of this campaign has."""
        key = self.named.path[0] if self.named else None
        names = (
            [name for _, thing in self.things(data) for name in thing.get(key, ())] if key else []
        )
        return (*self.keys, *self.columns, *map(self.column_for, dict.fromkeys(names)))

    def things(self, data: Table) -> Iterator[tuple[KeyPath, Any]]:
        if not self.keys:
            rules = ((("expect", n), rule) for n, rule in enumerate(data.get("expect", [])))
            yield from rules if self.steps else [((), data)]
            return
        for name, thing in data.get(self.steps[0], {}).items():
            if len(self.steps) == 1:
                yield (self.steps[0], name), thing
            else:
                for inner, value in thing.get(self.steps[1], {}).items():
                    yield (self.steps[0], name, self.steps[1], inner), value


def _column(header: str, form: Form, aliases: str = "", key: str = "", **more: Any) -> Column:
    path = (key or header.lower().replace(" %", "_pct").replace(" ", "_")).split(".")
    return Column(header, tuple(path), form, f"{aliases}, {' '.join(path)}", **more)


def _key(word: str, refers: str = "", aliases: str = "") -> Column:
    aliases += f", {word} id, {word} key" + (f", {word} name" if refers else ", id, key")
    about = f"An id from the {refers} sheet." if refers else "The id that other sheets call it by."
    return Column(word, (), forms.TEXT, aliases, refers, help=about)


def _range(word: str, key: str, form: Form, top: int | None) -> tuple[Column, ...]:
    return (
        Column(f"Min {word}", (key,), form, f"{word} min, {word} from", end=0, default=0),
        Column(f"Max {word}", (key,), form, f"{word} max, {word} to", end=1, default=top),
    )


def _window(end: int, header: str, *words: str) -> Column:
    nouns = ("progress", "progression", "campaign progress", "campaign progression")
    pairs = [f"{word} {noun}, {noun} {word}" for word in words for noun in nouns]
    aliases = ", ".join([words[0], *pairs])
    return Column(header, ("progress",), forms.PROGRESS, aliases, end=end, default=100 * end)


def _borrowed(sheet: Sheet, *headers: str) -> tuple[Column, ...]:
    own = [column for column in sheet.columns if column.header in headers]
    return tuple(replace(column, refers=sheet.name) for column in own)


def _by(*headers: str) -> tuple[Column, ...]:
    return tuple(_column(f"{header} by", forms.FACTORS, since=2) for header in headers)


def _input_end(end: int, header: str, aliases: str) -> Column:
    about = f"For a whole number: its {header.lower()} value."
    return Column(header, ("range",), forms.SIGNED, aliases, end=end, help=about, since=2)


WHEN = _column("When", forms.GATES, "only when", since=2)
STAT = Column(
    "Stat:",
    ("stats",),
    forms.NUMBER,
    help="A number of your own, for rules and odds. Empty counts as 0.",
    since=2,
)
DEFAULT = _column("Default", forms.INPUT_VALUE, "default value", since=2)
NAME = _column("Name", forms.TEXT, "display name, title, unit name, army name, mission name")
WINDOW = (
    _window(0, "From progress", "from", "min", "start", "first"),
    _window(1, "To progress", "to", "max", "end", "last"),
)
TAIL = (_column("Silence", forms.IDS), _column("Extra", forms.EXTRA))
FACTION = _column("Faction", forms.TEXT, "faction id", refers="Factions")
LIST_CHOICE = (
    _column("List faction", forms.TEXT, key="lists.faction", refers="Factions"),
    _column("List flags", forms.IDS, key="lists.flags"),
    _column("List spread %", forms.PERCENT, "spread", key="lists.spread_pct"),
)
DRAWN = Column(
    "Drawn missions",
    ("missions",),
    forms.WEIGHTS,
    "draw missions",
    help="Draw one of these missions by weight, in place of armies.",
    since=2,
)
BOUNDS = (
    _column("Min", forms.COUNT, "min count, min copies"),
    _column("Max", forms.COUNT, "max count, max copies"),
    _column("Max share %", forms.PERCENT, "max budget share"),
)
_WEIGHTS = "pick weight, initial pick weight, initial weight"
UNIT = _key("Unit", "Units", "enemy unit, enemy")
ENTRY = Column(
    "Entry id",
    (),
    forms.TEXT,
    "entry",
    help="Leave it empty, unless the army has two entries for one unit: then name the second.",
)
VERSION = Column("Sheet format", (), forms.WHOLE, "format", help="The layout's version. Leave it.")

FACTIONS = Sheet(
    "Factions",
    "The sides that field armies.",
    model.Faction,
    ("factions",),
    (_key("Faction"),),
    (NAME, *WINDOW, _column("Weight", forms.FACTOR_CURVE, _WEIGHTS), *TAIL, WHEN, *_by("Weight")),
    aliases="faction",
)
UNITS = Sheet(
    "Units",
    "What supply buys, and its price.",
    model.Unit,
    ("units",),
    (_key("Unit", aliases="enemy unit, enemy"),),
    (
        NAME,
        _column("Cost", forms.WHOLE, "supply cost, supply point cost, supply, points, price"),
        _column("Tags", forms.IDS, "tag"),
        *WINDOW,
        *TAIL,
        WHEN,
    ),
    aliases="unit, enemy units",
    named=STAT,
)
ARMIES = Sheet(
    "Armies",
    "Weighted templates. One that extends another inherits whatever it leaves empty.",
    model.Army,
    ("armies",),
    (_key("Army", aliases="army template"),),
    (
        NAME,
        FACTION,
        _column("Extends", forms.PARENTS, refers="Armies"),
        *WINDOW,
        _column("Fill", forms.WORD),
        _column("Tries", forms.WHOLE),
        _column("Max units", forms.COUNT),
        _column("Only tags", forms.IDS),
        _column("Unset", forms.IDS),
        *TAIL,
        WHEN,
        *_by("Max units"),
        _column("After pick", forms.FACTOR, since=2),
        _column("Min units", forms.COUNT, since=2),
        *_by("Min units"),
    ),
    aliases="army, army templates",
)
ENTRIES = Sheet(
    "Entries",
    "A row puts a unit in an army. An inherited entry needs a row only to change it.",
    model.Entry,
    ("armies", "units"),
    (_key("Army", "Armies"), UNIT),
    (
        _column("Weight", forms.WEIGHT, _WEIGHTS),
        _column(
            "After pick",
            forms.FACTOR,
            "weight multiplier after pick, multiplier after pick, weight multiplier, multiplier",
        ),
        *BOUNDS,
        _column("Escort", forms.COUNTS, "escorts"),
        ENTRY,
        *TAIL,
        WHEN,
        *_by("Weight", "Min", "Max"),
        # A designer's own Tags column here describes the unit, so that header is not read.
        Column("Added tags", ("tags",), forms.IDS, "entry tags", since=2),
        _column("Only with", forms.IDS, since=2),
        _column("Never with", forms.IDS, since=2),
        _column("Upgrade", forms.TEXT, "upgrades to, upgrade to", since=2),
    ),
    (*_borrowed(ARMIES, "Faction"), *_borrowed(UNITS, "Cost")),
    "entry, unit entries, army units",
)
LIMITS = Sheet(
    "Limits",
    "A row bounds all the units with one tag in one army.",
    model.Limit,
    ("armies", "limits"),
    (_key("Army", "Armies"), Column("Tag", (), forms.TEXT, help="A tag of a unit or an entry.")),
    (
        *BOUNDS,
        *_by("Min", "Max"),
        _column("Min share %", forms.PERCENT, "min budget share", since=2),
        _column("After pick", forms.FACTOR, since=2),
    ),
    aliases="limit, tag limits",
)
MISSIONS = Sheet(
    "Missions",
    "Battles and their budgets. Most have rows in Mission armies, or else a List faction.",
    model.Mission,
    ("missions",),
    (_key("Mission", aliases="mission template"),),
    (
        NAME,
        _column("Budget", forms.BUDGET, "supply, supplies, supply limit, supply budget"),
        *WINDOW,
        *LIST_CHOICE,
        *TAIL,
        WHEN,
        *_by("Budget"),
        _column("Extends", forms.PARENTS, refers="Missions", since=2),
        _column("Unset", forms.IDS, since=2),
        DRAWN,
        Column("Battle limits", ("limits",), forms.MAXIMUMS, since=2),
        _column("Carry over", forms.TRUTH, since=2),
    ),
    aliases="mission, mission templates",
)
MISSION_ARMIES = Sheet(
    "Mission armies",
    "A row lets an army turn up in a mission, by weight.",
    model.MissionArmy,
    ("missions", "armies"),
    (_key("Mission", "Missions"), _key("Army", "Armies")),
    (_column("Weight", forms.WEIGHT, _WEIGHTS), WHEN, *_by("Weight")),
    _borrowed(MISSIONS, "Budget"),
)
GROUPS = Sheet(
    "Groups",
    "Optional. A row is a part of a mission's battle: a pod, a wave, a boss or reinforcements.",
    model.Group,
    ("missions", "groups"),
    (
        _key("Mission", "Missions"),
        Column("Group", (), forms.TEXT, "group id", help="Its id within the mission.", since=2),
    ),
    tuple(
        replace(column, since=2)
        for column in (
            _column("Armies", forms.WEIGHTS, "army", help="Empty means the mission's."),
            _column("Count", forms.COUNT, "copies"),
            _column("Share", forms.WEIGHT, "budget share"),
            _column("Budget", forms.BUDGET, "supply", help="Its own supply, in place of a share."),
            _column("Chance %", forms.PERCENT_CURVE),
            _column("Order", forms.SIGNED),
            _column("Progress offset", forms.SIGNED, "offset"),
            WHEN,
            *WINDOW,
            replace(DRAWN, aliases=f"{DRAWN.aliases}, missions"),
            *LIST_CHOICE,
            NAME,
            *TAIL,
            *_by("Count", "Share", "Budget", "Chance %"),
        )
    ),
    aliases="group, mission groups",
)
LISTS = Sheet(
    "Lists",
    "Hand-written lineups, for missions that draw one in place of an army.",
    model.HandList,
    ("lists",),
    (_key("List"),),
    (NAME, FACTION, _column("Flags", forms.IDS, "flag"), *WINDOW, *TAIL, WHEN),
    aliases="list",
)
LIST_UNITS = Sheet(
    "List units",
    "A row puts some of one unit in a list.",
    None,
    ("lists", "units"),
    (_key("List", "Lists"), UNIT),
    (Column("Count", (), forms.WHOLE, "quantity, qty, amount, copies", help="How many."),),
    (*_borrowed(LISTS, "Faction", "Flags"), *_borrowed(UNITS, "Cost")),
)
RULE_MISSIONS = _column(
    "Mission",
    forms.PARENTS,
    "mission id",
    refers="Missions",
    help="Ids, or patterns such as convoy_*. It must hold in each. Empty means every mission.",
)
RULES = Sheet(
    "Rules",
    "What must stay true, for armylist check. Fill in what it counts, and one of the ranges.",
    model.Rule,
    ("expect",),
    (),
    (
        RULE_MISSIONS,
        _column("Unit", forms.TEXT, "unit id", refers="Units"),
        _column("Tag", forms.TEXT),
        *WINDOW,
        _column("At least", forms.NUMBER, help="For a chance: the count or total to reach."),
        *_range("chance %", "chance_pct", forms.PERCENT, 100),
        *_range("mean", "mean", forms.NUMBER, None),
        *_range("share %", "share_pct", forms.PERCENT, 100),
        WHEN,
        _column("Group", forms.TEXT, "group id", since=2),
        _column("Stat", forms.TEXT, since=2),
        # A designer's own Army column here is a remark, so that header is not read.
        Column("Fielded army", ("army",), forms.TEXT, refers="Armies", since=2),
    ),
    aliases="rule, expect, design rules",
)
INPUTS = Sheet(
    "Inputs",
    "Optional. Facts that the game passes, such as difficulty: a choice, a number or a switch.",
    model.Input,
    ("inputs",),
    (Column("Input", (), forms.TEXT, "input id", help="The id that cells call it by.", since=2),),
    (
        _column("Values", forms.IDS, "choices", help="For a choice: easy, normal, hard.", since=2),
        _input_end(0, "Lowest", "min, from"),
        _input_end(1, "Highest", "max, to"),
        DEFAULT,
    ),
)
CAMPAIGN = Sheet(
    "Campaign", "Its title, in one row.", model.CampaignFile, (), (), (NAME, *TAIL, VERSION)
)
# A sheet comes after the one that owns its rows.
SHEETS = {
    sheet.name: sheet
    for sheet in (
        *(FACTIONS, UNITS, ARMIES, ENTRIES, LIMITS),
        *(MISSIONS, MISSION_ARMIES, LISTS, LIST_UNITS, RULES, GROUPS, INPUTS, CAMPAIGN),
    )
}
