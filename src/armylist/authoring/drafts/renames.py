"""Renames in a merge. Each is made on all three versions, so that it clashes with no edit."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ...runtime.errors import ArmylistError
from ..edit.changes import Naming, applied
from ..edit.edits import Rename
from ..load.merge import SECTIONS
from ..load.source import SourceCampaign
from ..load.spans import KeyPath
from ..load.tables import lookup, table


def new_path(rename: Rename) -> KeyPath:
    return (*rename.path[:-1], rename.name)


def undone(rename: Rename) -> Rename:
    return Rename(new_path(rename), str(rename.path[-1]))


def renames_between(old: Sequence[Rename], new: Sequence[Rename]) -> list[Rename]:
    """From one version to another, given the renames that led to each from the same start."""
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))
    shared = len(list(pairs))
    return [*map(undone, reversed(old[shared:])), *new[shared:]]


def renamed(source: SourceCampaign, rename: Rename) -> SourceCampaign | None:
    """None if it has no such thing, or the name is taken."""
    try:
        change = Naming(op="rename", path=rename.path, name=rename.name)
        return applied(source, [change], lambda: None)[0]
    except ArmylistError:
        return None


class Aligned(NamedTuple):
    """The base and the disk, with the ids that the draft uses."""

    base: SourceCampaign
    disk: SourceCampaign
    gone: list[KeyPath]  # what the draft has renamed and the disk has deleted
    theirs: list[tuple[Rename, bool]]  # the disk's renames, and whether the draft has its own


def aligned(
    base: SourceCampaign, mine: SourceCampaign, disk: SourceCampaign, renames: Sequence[Rename]
) -> Aligned:
    taken_back = []
    for section in ("inputs", *SECTIONS):
        for rename in _found(section, base, mine, disk):
            if back := renamed(disk, undone(rename)):
                disk = back
                taken_back.append(rename)
    gone: list[KeyPath] = []
    for rename in renames:
        if _has(base, rename.path) and _has(base, new_path(rename)):
            aside = Rename(new_path(rename), f"{rename.name} (deleted)")
            base, disk = renamed(base, aside) or base, renamed(disk, aside) or disk
        if not (new_base := renamed(base, rename)):
            continue
        if new_disk := renamed(disk, rename):
            base, disk = new_base, new_disk
        elif not _has(disk, rename.path):
            base = new_base
            gone.append(new_path(rename))
    theirs = []
    for each in taken_back:
        path = each.path
        for rename in renames:
            path = new_path(rename) if rename.path == path else path
        theirs.append((Rename(path, each.name), path != each.path))
    return Aligned(base, disk, gone, theirs)


def _has(source: SourceCampaign, path: KeyPath) -> bool:
    return lookup(source.resolved, path) is not None


def _found(
    section: str, base: SourceCampaign, mine: SourceCampaign, disk: SourceCampaign
) -> list[Rename]:
    """A thing was renamed on disk if it went, and one other came that is equal to it."""
    old, own, new = (table(each.written.get(section)) for each in (base, mine, disk))
    went, came = old.keys() - new.keys(), new.keys() - old.keys() - own.keys()
    pairs = [(a, b) for a in sorted(went) for b in came if old[a] == new[b]]
    ids = [name for pair in pairs for name in pair]
    return [Rename((section, a), b) for a, b in pairs if ids.count(a) == ids.count(b) == 1]
