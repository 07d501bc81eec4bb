"""A whole campaign's migration: which missions, which armies, and the new text."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ...analysis.reach import fieldings_in, reach
from ...analysis.windows import window
from ...analysis.wording import plural, ranges
from ...authoring.edit.edits import Drop, Edit, Put, differences, edited
from ...authoring.edit.text.layout import dumps
from ...authoring.listing import some
from ...authoring.load.documents import Converted, parse
from ...authoring.load.merge import ancestry
from ...authoring.load.model import MAX_TEXT
from ...authoring.load.source import SourceCampaign
from ...engines.tick import Tick
from ...runtime.campaign import Campaign
from ...runtime.errors import RequestError
from ...runtime.format import Fielding, is_battle
from ...runtime.request import Request
from ...runtime.resolve import Resolved, resolve
from ..broken_rules import BrokenRule, broken_rules
from .army import TrialArmy
from .by_budget import Budgets, budgets_of
from .list_stats import ListStats
from .outcome import BeforeAfter, Stretch, measure
from .repairs import Repaired, repaired


@dataclass(frozen=True)
class Migrated:
    army: str
    entries: BeforeAfter  # a unit in a list, against a unit in the army
    thirds: list[Stretch]


@dataclass
class Migration:
    text: str
    entries: BeforeAfter
    missions: dict[str, Migrated] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    broken_rules: list[BrokenRule] = field(default_factory=list)


def migrate(source: SourceCampaign, path: Path, tick: Tick | None = None) -> Migration:
    """The campaign with armies in place of lists, as the text of one file at `path`."""
    old = source.campaign
    battles = [name for name, mission in old.missions.items() if is_battle(mission)]
    parts = [thing for name in battles for thing in fieldings_in(old, name)]
    in_battles = {
        name for name, mission in old.missions.items() if any(mission is part for part in parts)
    }
    drawn = {
        name: [resolved for resolved in _steps(old, name) if resolved.lists]
        for name, mission in old.missions.items()
        if mission["lists"]["faction"] and name not in in_battles
    }
    if not drawn:
        rest = " outside battles, whose lists stay as they are" * any(map(_draws_lists, parts))
        raise RequestError(f"There is nothing to migrate: no mission has `lists`{rest}.")
    gated = {name for name in drawn if _has_gated_lists(old, name)}
    ready = {
        name: steps for name, steps in drawn.items() if _affordable(steps) and name not in gated
    }
    if not ready:
        raise RequestError(
            "There is nothing to migrate: no mission draws a list with a unit that its budget "
            "pays for, and that no `when` keeps out. `armylist check` says why."
        )
    budgets = {name: budgets_of(old, name) for name in ready}
    learned = {
        name: [step for step in each.steps(old, name) if step.lists] if each else ready[name]
        for name, each in budgets.items()
    }
    fitted, army_of = _fit_armies(source, learned, budgets, tick)
    armies = {name: army.table for name, army in fitted.items()}
    gone = _lists([resolved for steps in learned.values() for resolved in steps])
    gone -= {t["id"] for name in gated | in_battles for t in reach(old, name) if "flags" in t}
    gone -= _lists([resolved for name in drawn.keys() - ready.keys() for resolved in drawn[name]])

    edits: list[Edit] = [Put(("armies", name), army) for name, army in armies.items()]
    edits += _mission_edits(source, army_of)
    if gone == old.lists.keys():
        edits.append(Drop(("lists",)))
    else:
        edits += [Drop(("lists", name)) for name in sorted(gone)]
    is_one_text = len(source.documents) == 1 and not isinstance(source.files[0], Converted)
    text = source.files[0].text if is_one_text else dumps(source.written)
    new = edited(SourceCampaign([parse(path, text)]), edits)

    entries = BeforeAfter(_entries(old, gone), sum(len(army["units"]) for army in armies.values()))
    result = Migration(new.files[0].text, entries, broken_rules=broken_rules(source, new))
    for name, steps in ready.items():
        pairs = [(resolved, resolve(new.campaign, resolved.request)) for resolved in steps]
        fielded = [(before, after) for before, after in pairs if after.armies]
        entries = BeforeAfter(
            _entries(old, _lists(learned[name])), len(armies[army_of[name]]["units"])
        )
        result.missions[name] = Migrated(
            army_of[name], entries, measure(old, fielded) if fielded else []
        )
        if lost := [after for _, after in pairs if not after.armies]:
            result.notes.append(
                f"Mission {name} now fields nothing at progress "
                f"{ranges(each.request.progress for each in lost)}: {lost[0].out[army_of[name]]}."
            )
    result.notes += [
        f"Mission {name} keeps its lists: "
        + (
            "inputs choose among them."
            if name in gated
            else "it draws none with a unit that its budget pays for."
        )
        for name in drawn
        if name not in ready
    ]
    result.notes += [
        f"Mission {name} keeps its lists ({', '.join(things)}): "
        "a battle's forces have no one budget to fit."
        for name in battles
        if (things := [_label(old, each) for each in fieldings_in(old, name) if _draws_lists(each)])
    ]
    result.notes += _list_notes(source, gone)
    result.notes += [
        f"Army {name} silences {lint}: {why}."
        for name, army in fitted.items()
        for lint, why in army.silenced.items()
    ]
    return result


def _mission_edits(source: SourceCampaign, army_of: dict[str, str]) -> Iterator[Edit]:
    """Each migrated mission gets its army, which the missions that extend it do not inherit."""
    missions = source.written["missions"]
    for name, written in missions.items():
        path = ("missions", name)
        if name in army_of:
            yield from (Put((*path, "armies"), {army_of[name]: 1}), Drop((*path, "lists")))
        above = {army_of[each] for each in ancestry(missions, name)[1:] if each in army_of}
        if not above:
            continue
        unset = [k for k in written.get("unset", ()) if not k.startswith(("lists.", "armies."))]
        if above != {army_of.get(name)} and "armies" not in unset:
            unset.append("armies")
        if unset != written.get("unset", []):
            yield Put((*path, "unset"), unset) if unset else Drop((*path, "unset"))
        for key in ("armies", "lists") if name not in army_of else ():
            if whole := source.resolved["missions"][name].get(key):
                yield from differences(written.get(key), whole, (*path, key))


def _fit_armies(
    source: SourceCampaign,
    missions: dict[str, list[Resolved]],
    budgets: dict[str, Budgets | None],
    tick: Tick | None,
) -> tuple[dict[str, Repaired], dict[str, str]]:
    """The new armies by id, and each mission's. Missions that draw alike share one."""
    armies: dict[str, Repaired] = {}
    fitted: dict[Hashable, str] = {}
    army_of = {}
    for done, (name, steps) in enumerate(missions.items(), 1):
        key = budgets[name], *((s.request.progress, s.budget, *s.lists) for s in steps)
        if key not in fitted:
            fitted[key] = _free_id(name, {*source.campaign.armies, *armies})
            army = TrialArmy(source, ListStats(source.campaign, steps))
            armies[fitted[key]] = repaired(army, budgets[name])
        army_of[name] = fitted[key]
        if tick:
            tick(done, len(missions))
    return armies, army_of


def _list_notes(source: SourceCampaign, gone: set[str]) -> list[str]:
    lists = source.file.lists
    told = {
        "Not migrated, and kept as written": lists.keys() - gone,
        "Dropped with `extra` data, which no army takes over": {n for n in gone if lists[n].extra},
    }
    return [
        f"{what}: {plural(len(names), 'list')} ({some(sorted(names))})."
        for what, names in told.items()
        if names
    ]


def _draws_lists(thing: Fielding) -> bool:
    return bool(thing["lists"]["faction"])


def _label(campaign: Campaign, thing: Fielding) -> str:
    return f"{'mission' if campaign.missions.get(thing['id']) is thing else 'group'} {thing['id']}"


def _steps(campaign: Campaign, mission: str) -> list[Resolved]:
    steps = window(campaign.missions[mission])
    return [resolve(campaign, Request(mission, progress=progress)) for progress in steps]


def _has_gated_lists(campaign: Campaign, mission: str) -> bool:
    """The fit looks at the default inputs alone, so it would lose what other values bring."""
    return any("when" in thing for thing in reach(campaign, mission)[1:])


def _affordable(steps: list[Resolved]) -> bool:
    return any(p.cost <= s.budget for s in steps for each in s.lists.values() for p in each.parts)


def _lists(steps: list[Resolved]) -> set[str]:
    return {name for resolved in steps for name in resolved.lists}


def _entries(campaign: Campaign, lists: set[str]) -> int:
    return sum(len(campaign.lists[name]["units"]) for name in lists)


def _free_id(mission: str, taken: Collection[str]) -> str:
    names = (f"{mission[: MAX_TEXT - 10]}_{number}" for number in count(2))
    return next(name for name in names if name not in taken) if mission in taken else mission
