"""Adding a unit to armies and their heirs, and measuring the result."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from ...analysis.grid import Pins
from ...analysis.odds.battle_cache import BattleCache
from ...analysis.reach import armies_of
from ...analysis.wording import LISTED
from ...authoring.edit.edits import Put, edited
from ...authoring.listing import some
from ...authoring.load.merge import ancestry, parents
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ...authoring.load.tables import Table
from ...engines.tick import Tick
from ...runtime.campaign import Campaign
from ...runtime.context import find
from ...runtime.errors import CannotFieldError, RequestError, note, quote, suggest
from ..numbers import Weight
from ..places import MOST_BATTLES, ArmyUse, count_battles, place_at, places_of, with_seeds
from .aim import Aim
from .causes import why_missed
from .weights import ROLLS, Weights

FRESH_SEEDS = 1 << 31  # the result is measured on seeds that the search did not use


class OtherUnit(NamedTuple):
    """Another unit of the army: its (before, after) chance and share."""

    unit: str
    chance: tuple[float, float]
    share: tuple[float, float]


class Heir(NamedTuple):
    """An army that would inherit the weight. It has no figures where the unit cannot appear."""

    army: str
    weight: Weight
    override: bool
    inherited: float | None  # the measure without an override
    reached: float | None
    met: bool
    cause: str  # why it is not met


@dataclass(frozen=True)
class SolvedArmy:
    army: str
    weight: Weight
    reached: float
    met: bool
    others: list[OtherUnit]  # those that lose the most supply first
    inherited_by: list[str]  # the heirs that are left with this weight
    heirs: list[Heir]
    weight_before: Weight | None  # of an entry that was there
    cause: str  # why it is not met

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "others": [other._asdict() for other in self.others],
            "heirs": [heir._asdict() for heir in self.heirs],
        }


def armies_named(campaign: Campaign, names: Iterable[str]) -> list[str]:
    """A name is an army's or, failing that, a faction's: all its armies that missions use."""
    used = {army for mission in campaign.missions for army in armies_of(campaign, mission)}
    armies = []
    for name in names:
        find("army or faction", name, {**campaign.factions, **campaign.armies})
        own = [id_ for id_, army in campaign.armies.items() if army["faction"] == name]
        found = [army for army in ([name] if name in campaign.armies else own) if army in used]
        if not found:
            raise RequestError(_why_unused(campaign, name, own))
        armies += found
    if not armies:
        raise RequestError("Name an army or a faction to add the unit to.")
    return list(dict.fromkeys(armies))


def _why_unused(campaign: Campaign, name: str, armies: list[str]) -> str:
    """`armies` are those of the faction `name`."""
    if name in campaign.armies or armies:
        what = name if name in campaign.armies else f"an army of {name} ({some(armies, LISTED)})"
        return f"No mission uses {what}, so there is no budget to solve for. Add it to a mission."
    if any(each["faction"] == name for each in campaign.lists.values()):
        return (
            f"The faction {name} has only hand-written lists, which have no weights to solve. "
            "Put the unit in a list, or turn the lists into an army with the migrate command."
        )
    return f"The faction {name} has no army. Give it one, and add that to a mission."


def add(
    source: SourceCampaign,
    unit: str,
    to: Iterable[str],
    aim: Aim,
    unit_keys: Table,
    entry_keys: Table,
    into: Path | None = None,
    tick: Tick | None = None,
    pins: Pins | None = None,
    overrides: bool = True,
) -> tuple[SourceCampaign, list[SolvedArmy]]:
    """`unit_keys` and `entry_keys` are keys of the file, such as "cost" and "max".

    An entry that is already there with a curve keeps the curve's shape. With `overrides`, an heir
    in which the inherited weight misses the aim gets its own.
    """
    known, written, pins = source.campaign.units, source.written.get("armies", {}), pins or {}
    armies = armies_named(source.campaign, to)
    if unit not in known and "cost" not in unit_keys:
        raise RequestError(
            f"There is no unit {quote(unit)}. {suggest(unit, known)} A new one needs a cost."
        )

    def with_weights(weights: dict[str, Weight]) -> SourceCampaign:
        puts = _puts(("units", unit), unit_keys, unit in known)
        for army, weight in weights.items():
            keys = {"weight": weight, **(entry_keys if army in armies else {})}
            there = unit in written[army].get("units", {})
            puts += _puts(("armies", army, "units", unit), keys, there)
        return edited(source, puts, into)

    shapes = {army: _shape(source, army, unit) for army in armies}
    trial = with_weights(shapes)
    heirs, shared = _heirs(trial, unit, armies), BattleCache(trial.campaign)

    def at(done: int) -> Callable[[], object]:
        return lambda: tick and tick(done, len(armies))

    places = {army: places_of(shared, army, unit, pins, at(0)) for army in armies}
    absent = {}
    for heir in heirs:
        try:
            places[heir] = _places_of_heir(trial, shared, heir, unit, pins, at(0))
        except CannotFieldError as error:
            absent[heir] = str(error)
    if many := [army for army, each in places.items() if count_battles(each) == MOST_BATTLES]:
        note(
            f"The figures of {some(many, LISTED)} are from a spread of {MOST_BATTLES} battles, so "
            "the mean over all their battles may differ by a point or two."
        )
    weights = Weights(shared, unit, aim, places, shapes, heirs, tick)
    weights.solve(overrides)

    new = with_weights(weights.own)
    before, after = BattleCache(source.campaign), BattleCache(new.campaign)

    def outcome(army: str, old: BattleCache | None) -> tuple[float, list[OtherUnit], bool, str]:
        found = places_of(after, army, unit, pins, at(len(armies)))
        reached, others = _confirm(old, after, found, unit, aim, at(len(armies)))
        if weights.meets(army, reached):
            return reached, others, True, ""
        solved_for = overrides or army in armies
        together = weights.own if army in armies else ()
        cause = why_missed(after, found, unit, aim, reached, together) if solved_for else ""
        return reached, others, False, cause

    def heir_of(army: str) -> Heir:
        weight, override = weights.of(army), army in weights.own
        if army in absent:
            return Heir(army, weight, override, None, None, False, absent[army])
        reached, _, met, cause = outcome(army, None)
        inherited = weights.inherited(army) if override else reached
        return Heir(army, weight, override, inherited, reached, met, cause)

    solved = []
    for army in armies:
        reached, others, met, cause = outcome(army, before)
        family = [heir_of(name) for name in heirs if _owner(trial, name, unit) == army]
        same = [name for name in written if name in heirs and _owner(new, name, unit) == army]
        entry = source.file.armies[army].units.get(unit)
        earlier = entry.weight if entry else None
        solved.append(
            SolvedArmy(army, weights.of(army), reached, met, others, same, family, earlier, cause)
        )
    return new, solved


def _puts(path: KeyPath, keys: Table, there: bool) -> list[Put]:
    return [Put((*path, key), value) for key, value in keys.items()] if there else [Put(path, keys)]


def _shape(source: SourceCampaign, army: str, unit: str) -> Weight:
    entry = source.file.armies[army].units.get(unit)
    if entry and entry.unit not in (None, unit):
        raise RequestError(f"The entry {unit} of {army} is for {entry.unit}. Rename that entry.")
    curve = entry.weight if entry else None
    return curve if isinstance(curve, list) and any(value for _, value in curve) else 1


def _owner(source: SourceCampaign, army: str, unit: str) -> str:
    return str(source.owner(("armies", army, "units", unit, "weight"))[1])


def _heirs(source: SourceCampaign, unit: str, armies: list[str]) -> dict[str, str]:
    """Each army that gets the weight from one of these, with the parent that hands it down.

    A parent comes before its heirs.
    """
    written, heirs = source.written["armies"], dict[str, str]()
    for name in sorted(written, key=lambda name: len(ancestry(written, name))):
        if name not in armies and _owner(source, name, unit) in armies:
            heirs[name] = next(p for p in parents(written[name])[::-1] if p in [*armies, *heirs])
    return heirs


def _places_of_heir(
    source: SourceCampaign,
    shared: BattleCache,
    heir: str,
    unit: str,
    pins: Pins,
    step_done: Callable[[], object],
) -> list[ArmyUse]:
    if (other := source.file.armies[heir].units[unit].unit) not in (None, unit):
        raise CannotFieldError(f"Its entry {unit} is for {other}.")
    if not any(heir in armies_of(source.campaign, name) for name in source.campaign.missions):
        raise CannotFieldError("No mission uses it.")
    return places_of(shared, heir, unit, pins, step_done)


def _confirm(
    old: BattleCache | None,
    new: BattleCache,
    places: list[ArmyUse],
    unit: str,
    aim: Aim,
    tick: Callable[[], object],
) -> tuple[float, list[OtherUnit]]:
    """The measure over the places where the unit can appear, and what the others gain or lose."""
    values, pairs, units = [], [], new.index.units
    for place, seeds in with_seeds(places, FRESH_SEEDS, ROLLS):
        tick()
        after = place.roll(new, seeds)
        values.append(after.measure(aim.measure, unit, units[unit]["cost"]))
        if old and (earlier := place_at(old, place.step.request, place.army.id)):
            pairs.append((earlier.roll(old, seeds), after, place.times))

    def both(name: str, measure: str) -> tuple[float, float]:
        *sides, times = zip(*pairs, strict=True)
        cost = units[name]["cost"]
        a, b = (fmean([held.measure(measure, name, cost) for held in s], times) for s in sides)
        return a, b

    names = sorted({name for earlier, _, _ in pairs for name in earlier.counts} - {unit})
    others = [OtherUnit(name, both(name, "chance"), both(name, "share")) for name in names]
    others.sort(key=lambda other: other.share[1] - other.share[0])
    return fmean(values, [place.times for place in places]), others
