"""What a mod changes, as a patch for one of the two kits."""

from collections.abc import Iterator
from typing import Literal

from ...authoring.load.model import Thing
from ...authoring.load.source import SourceCampaign
from ...runtime.errors import CampaignError, note
from . import game, jiangyu, modkit
from .game import Block, Op
from .slots import Slot, army_slots, mark, mission_slots, require_game
from .unsupported import source_of, unsupported

LATER = "_reinforcements"  # ends the id of the army for forces that arrive mid-mission


def patch_files(
    base: SourceCampaign, modded: SourceCampaign, kind: Literal["modkit", "jiangyu"], name: str
) -> dict[str, bytes]:
    """`base` is the imported game. The keys are paths within the mod's folder."""
    require_game(base)
    if problems := {modded.problem(*each) for each in unsupported(base, modded)}:
        raise CampaignError(sorted(problems, key=lambda p: (p.file, p.line or 0, p.message)))
    patch = _Patch(base, modded, for_modkit=kind == "modkit")
    blocks = [*patch.units(), *patch.armies(), *patch.missions()]
    if not blocks:
        note("The mod changes nothing that the game holds, so the patch is empty.")
    return (modkit.write if kind == "modkit" else jiangyu.write)(blocks, name)


def _window(old: Thing | None, new: Thing) -> list[Op]:
    ends = [Op("set", "x", new.progress[0]), Op("set", "y", new.progress[1])]
    return [] if old and old.progress == new.progress else [Op("set", game.WINDOW, inner=ends)]


class _Patch:
    """A clone states its cost and window even where they match, so no other mod can move them."""

    def __init__(self, base: SourceCampaign, modded: SourceCampaign, for_modkit: bool) -> None:
        self.base, self.modded, self.for_modkit = base, modded, for_modkit

    def _name(self, section: str, name: str) -> str:
        if name not in getattr(self.base.file, section):
            return name
        own = mark(self.base, section, name)
        return (own.asset if self.for_modkit else None) or own.template or name

    def _source(self, section: str, name: str) -> str | None:
        known = name in getattr(self.base.file, section)
        return None if known else source_of(self.base, self.modded, section, name)

    def _block(self, kind: str, section: str, name: str, ops: list[Op]) -> Block:
        source = self._source(section, name)
        return Block(kind, self._name(section, name), ops, source and self._name(section, source))

    def units(self) -> Iterator[Block]:
        for name, new in sorted(self.modded.file.units.items()):
            old, ops = self.base.file.units.get(name), []
            if new.name and new.name != (old and old.name):
                ops.append(Op("set", game.TITLE, inner=[Op("set", game.TEXT, new.name)]))
            if old is None or new.cost != old.cost:
                ops.append(Op("set", game.COST, new.cost))
            if ops := ops + _window(old, new):
                yield self._block(game.UNIT, "units", name, ops)

    def armies(self) -> Iterator[Block]:
        armies, changed = self.modded.file.armies, []
        for name, new in sorted(armies.items()):
            old_slots = army_slots(self.base, self._source("armies", name) or name)
            ops = _window(self.base.file.armies.get(name), new)
            if ops := ops + self._list(game.UNITS, old_slots, army_slots(self.modded, name)):
                changed.append(name)
                yield self._block(game.ARMY, "armies", name, ops)
        for name in changed:
            if name + LATER in armies and name + LATER not in changed:
                note(
                    f"{name} changed, but {name}{LATER} did not, so the forces that arrive "
                    "mid-mission stay as they were."
                )

    def missions(self) -> Iterator[Block]:
        starts: dict[str, list[Op]] = {}
        lists: dict[str, list[Op]] = {}
        for name, new in sorted(self.modded.file.missions.items()):
            own, template = mark(self.base, "missions", name), self._name("missions", name)
            if new.progress != self.base.file.missions[name].progress:
                starts[template] = [Op("set", game.START, new.progress[0])]
            before, after = (mission_slots(source, name) for source in (self.base, self.modded))
            ops = self._list(own.field, before, after)
            if ops and own.group is not None:
                if self.for_modkit:
                    ops = self._whole_group(name, before, after)
                ops = [Op("set", game.GROUPS, at=own.group, inner=ops)]
            lists.setdefault(template, []).extend(ops)
        for template, ops in lists.items():
            if ops := starts.get(template, []) + ops:
                yield Block(game.MISSION, template, ops)

    def _whole_group(self, name: str, old: list[Slot], new: list[Slot]) -> list[Op]:
        """The Modkit's loader ignores steps on an array that stands inside another."""
        if len(old) >= game.CUT_AT or any(slot.target is None for slot in old):
            note(
                f"The Modkit replaces the whole list of {name}, so the patch drops the elements "
                "that import could not read. A Jiangyu patch keeps them."
            )
        return [Op("clear", game.ARMIES), *self._list(game.ARMIES, [], new)]

    def _list(self, field: str, old: list[Slot], new: list[Slot]) -> list[Op]:
        """Sets, then removes from the highest position down, then appends: both kits agree."""
        kept = {slot.identity: slot for slot in new}
        sets, removes = [], []
        for place, was in enumerate(old):
            if (slot := kept.pop(was.identity, None)) is None:
                removes.append(Op("remove", field, at=place))
            elif slot.target is not None and (inner := self._fields(field, was, slot)):
                sets.append(Op("set", field, at=place, inner=inner))
        added = [slot for slot in kept.values() if slot.target is not None]
        appends = [Op("append", field, inner=self._fields(field, None, slot)) for slot in added]
        return [*sets, *reversed(removes), *appends]

    def _fields(self, field: str, old: Slot | None, new: Slot) -> list[Op]:
        ops, is_entry = [], field == game.UNITS
        if new.target and (old is None or old.target != new.target):
            target = self._name("units" if is_entry else "armies", new.target)
            ops.append(Op("set", game.TARGETS[field], target))
        for name in game.KEYS if is_entry else [game.WEIGHT]:
            key = game.KEYS[name]
            value = (game.DEFAULTS | new.values)[key]
            if old is not None and value == (game.DEFAULTS | old.values)[key]:
                continue
            if name == game.SHARE and not mark(self.base).shares:
                if value == 100:
                    continue
                note(f"The game's data shows no {game.SHARE}. Only newer builds have it.")
            ops.append(Op("set", name, float(value) if name == game.AFTER_PICK else int(value)))
        return ops
