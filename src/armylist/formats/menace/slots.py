"""The game's lists, position by position, as a campaign remembers them under `extra.menace`."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ...authoring.load.tables import Table
from ...runtime.errors import CampaignError, refusal
from .game import ARMIES, fresh_key


class Mark(BaseModel):
    """What `extra.menace` may hold."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    shares: bool = False  # the campaign: whether the game's entries have a share
    difficulties: dict[str, dict[str, str]] = {}  # the campaign: by input, each template's value
    asset: str | None = None  # what the Modkit calls this, where that is not its id
    clone: str | None = None  # a new unit or army: the game's one that it copies
    position: int | None = None  # an entry: its place in the unmodded list
    skipped: list[int] = []  # an army: the places of the elements that gave no entry
    order: list[str | int] | None = None  # a mission's list, or a patched army's. See Slot.key.
    weights: list[float] = []  # a mission that lists an army twice: the weight at each place
    template: str | None = None  # a mission: the game's mission, and which of its lists this is
    field: str = ARMIES
    group: int | None = None
    multiplier: Annotated[float, Field(ge=0)] = 1
    strength: Annotated[float, Field(gt=0)] | None = None  # reinforcements: their own multiplier


@dataclass
class Slot:
    """An element of a list. A skipped one has no target, and its unmodded position as its key."""

    key: str | int
    target: str | None
    values: Table

    @property
    def identity(self) -> tuple[str | int, int | None]:
        """An entry that a mod drops and then defines again is a new element."""
        return self.key, self.values.get("extra", {}).get("menace", {}).get("position")


def mark(source: SourceCampaign, *path: str) -> Mark:
    thing: Any = source.file
    for section, name in zip(path[::2], path[1::2], strict=True):
        thing = getattr(thing, section)[name]
    try:
        return Mark.model_validate((thing.extra or {}).get("menace", {}))
    except ValidationError as error:
        where = (*path, "extra", "menace", *error.errors()[0]["loc"][:1])
        message = 'is not as import wrote it. Undo the edit: only clone = "ID" is yours to write.'
        raise CampaignError([source.problem(where, message)]) from None


def marked(thing: Table, **keys: Any) -> Table:
    """A copy with these keys in its mark."""
    extra = thing.get("extra", {})
    return {**thing, "extra": {**extra, "menace": {**extra.get("menace", {}), **keys}}}


def army_slots(source: SourceCampaign, army: str) -> list[Slot]:
    """Entries that a TOML mod adds come last, and those that it drops are gone, as in its patch."""
    own, entries = mark(source, "armies", army), source.file.armies[army].units
    order = own.order
    if order is None:
        places: list[tuple[int, str | int]] = [(place, place) for place in own.skipped]
        for key in entries:
            if (place := mark(source, "armies", army, "units", key).position) is not None:
                places.append((place, key))
        order = [key for _, key in sorted(places, key=lambda pair: pair[0])]
    return [
        Slot(key, None, {})
        if isinstance(key, int)
        else Slot(key, entries[key].unit or key, entries[key].model_dump(exclude_unset=True))
        for key in [*order, *sorted(set(entries) - set(order))]
        if isinstance(key, int) or key in entries
    ]


def mission_slots(source: SourceCampaign, mission: str) -> list[Slot]:
    own = mark(source, "missions", mission)
    weights = {name: army.weight for name, army in source.file.missions[mission].armies.items()}
    order = own.order or []
    parts = list(zip(order, own.weights, strict=False))
    slots: dict[str | int, Slot] = {}
    for place, army in enumerate([*order, *sorted(weights.keys() - set(order))]):
        if isinstance(army, int):
            slots[f"\0{place}"] = Slot(army, None, {})
        elif army in order or weights[army]:
            key, weight = fresh_key(army, slots), weights.get(army, 0)
            if place < len(parts) and weight == sum(w for name, w in parts if name == army):
                weight = parts[place][1]
            elif key != army:
                weight = 0  # a new weight goes to the army's first place
            slots[key] = Slot(key, army, {"weight": weight})
    return list(slots.values())


def mission_keys(slots: list[Slot]) -> tuple[Table, Table]:
    """A mission's `armies`, and the keys of its mark that give these slots back."""
    armies: Table = {}
    for slot in slots:
        if slot.target is not None:
            weight, held = slot.values["weight"], armies.get(slot.target, 0)
            curves = [each for each in (held, weight) if isinstance(each, list)]
            armies[slot.target] = curves[0] if curves else held + weight
    keys: Table = {"order": [slot.target or slot.key for slot in slots]}
    if len(armies) < sum(slot.target is not None for slot in slots):
        weights = (slot.values.get("weight", 0) for slot in slots)
        keys["weights"] = [0 if isinstance(each, list) else each for each in weights]
    return armies, keys


def require_game(base: SourceCampaign) -> None:
    """Positions mean something only in a campaign whose lists are still the game's."""
    if "menace" not in (base.file.extra or {}):
        raise refusal(
            base.files[0].path,
            "is not MENACE's data, which its mods need. Make a campaign of that with "
            "`armylist import ExtractedData -o game.toml`.",
        )
    edited: list[KeyPath] = []
    for name, army in base.file.armies.items():
        own = mark(base, "armies", name)
        places = [mark(base, "armies", name, "units", key).position for key in army.units]
        if {*places, *own.skipped} != set(range(len(places) + len(own.skipped))):
            edited.append(("armies", name, "units"))
    for name, mission in base.file.missions.items():
        order = mark(base, "missions", name).order
        if order and set(mission.armies) != {army for army in order if isinstance(army, str)}:
            edited.append(("missions", name, "armies"))
    message = (
        "is no longer the game's list, so a patch would miss its positions. "
        "Import again, and keep your changes in a mod: --into mine.toml."
    )
    if edited:
        raise CampaignError(base.problem(path, message) for path in edited)
