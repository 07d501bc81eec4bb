"""The draft: a campaign being edited, its history, and how it differs from the files on disk."""

import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from ...runtime.errors import ArmylistError, CampaignError, RequestError
from ..edit.edits import Rename
from ..edit.saving import changed, diff_text, save_files
from ..edit.starter import new_campaign
from ..listing import some
from ..load.documents import DEMO, parse
from ..load.opening import SourcePath
from ..load.source import SourceCampaign
from .merging import Merge, merged
from .renames import renames_between
from .store import Store, StoredDraft, Texts
from .three_way import Side

UNDO_STEPS = 200


class ConflictError(ArmylistError):
    """The call was made against a state that no longer holds."""


@dataclass(eq=False)
class DiskState:
    """What the files held for a time. Each state leads to the next."""

    texts: Texts
    renames: tuple[Rename, ...] = ()  # that the workbench has made and saved since it started
    by_others: bool = False  # or else it is a save of the draft
    next: "DiskState | None" = None


class DraftStep(NamedTuple):
    """The draft at one time. It holds every change on disk up to its `base`, and no later one."""

    texts: Texts
    renames: tuple[Rename, ...]
    base: DiskState


History = deque[tuple[str, DraftStep]]


class Conflict(NamedTuple):
    disk: SourceCampaign
    state: DiskState
    merge: Merge


class Draft:
    """Hold `lock` around every call. `source` is the draft, and `saved` is its base."""

    def __init__(self, source: SourcePath, mods: Sequence[SourcePath] = ()) -> None:
        self.lock = RLock()
        self.store = Store(source, mods)
        self.revision = time.time_ns() // 1_000  # so that it differs after a restart
        self.undos: History = deque(maxlen=UNDO_STEPS)
        self.redos: History = deque(maxlen=UNDO_STEPS)
        self.conflict: Conflict | None = None
        self.disk_problems: list[str] = []
        self.missing: list[Path] = []  # files that are gone from disk, and that a save writes
        self.kept = True  # whether the draft would survive a restart
        self._stamp: object = None
        self._unmerged: DraftStep  # as it was before the changes on disk that were merged unasked
        self._recent: deque[tuple[Texts, SourceCampaign]] = deque(maxlen=4)
        if stored := self.store.recall():
            self._disk = DiskState(stored.saved)
            self.undos.append(("Unsaved edits", DraftStep(stored.saved, (), self._disk)))
            self._go(DraftStep(stored.draft, tuple(stored.renames), self._disk), keep=False)
            self.sync()
            self._go(self._unmerged)
        else:
            self._stamp = self.store.stamp()
            self._disk = DiskState(self._texts(self.store.read()))
            self._go(DraftStep(self._disk.texts, (), self._disk))

    @property
    def demo(self) -> bool:
        return self.store.roots[0] == DEMO

    @property
    def dirty(self) -> bool:
        return self._step.texts != self._step.base.texts or bool(self.missing)

    def change(self, source: SourceCampaign, label: str, renames: Sequence[Rename] = ()) -> None:
        step = self._step
        self._add(label, DraftStep(self._texts(source), (*step.renames, *renames), step.base))

    def undo(self) -> None:
        self._restore(self.undos, self.redos)

    def redo(self) -> None:
        self._restore(self.redos, self.undos)

    def discard(self, label: str = "Discard all edits") -> None:
        self._add(label, DraftStep(self._disk.texts, self._disk.renames, self._disk))

    def diff(self, source: SourceCampaign) -> str:
        return diff_text(self.saved, source)

    def sync(self) -> None:
        """Notice a change on disk, and merge it unless it clashes."""
        if (stamp := self.store.stamp()) == self._stamp:
            return
        self._stamp, before = stamp, (self.disk_problems, self.missing, self._disk)
        try:
            found, self.missing = self.store.read_with(self._disk.texts)
        except CampaignError as error:
            self.disk_problems = [str(problem) for problem in error.problems]
        else:
            self.disk_problems = []
            if (texts := self._texts(found)) != self._disk.texts:
                self._note(DiskState(texts, self._disk.renames, by_others=True))
                unmerged = self._unmerged
                self._go(self._step)
                self._unmerged = unmerged
        self.revision += before != (self.disk_problems, self.missing, self._disk)

    def save(self, copy_to: str | None = None) -> list[Path]:
        self.sync()
        if self.conflict:
            raise ConflictError("The campaign has changed on disk. First choose what to keep.")
        if self.disk_problems:
            raise ConflictError("The campaign on disk cannot be read. Fix it, then save.")
        copied = [] if copy_to is None else self._move_to_copy(copy_to)
        pairs = {pair[1].path: pair for pair in changed(self.saved, self.source)}
        for document in (each for each in self.source.documents if each.path in self.missing):
            pairs[document.path] = parse(document.path, ""), document
        paths = save_files(list(pairs.values()))
        self.missing = []
        self._note(DiskState(self._step.texts, self._step.renames))
        self._go(self._step)
        return list(dict.fromkeys(copied + paths))

    def resolve(self, keep: str, choices: Mapping[str, Side] | None = None) -> None:
        """`keep` is "mine", "disk" or "both". For both, `choices` names a side for each clash."""
        self.sync()
        step, conflict = self._step, self.conflict
        if keep == "disk":
            self.discard("Take the file on disk")
        elif keep == "mine":
            step = step if conflict else self._unmerged
            whole = self._over(self._disk.texts, step.texts)
            self._add("Keep only the draft", DraftStep(whole, step.renames, self._disk))
        elif conflict:
            source, found, problems = self._merged(step, conflict.state, choices or {})
            if problems:
                causes = " ".join(problems[:5])
                raise RequestError(f"The two sets of changes do not fit together. {causes}")
            if not source:
                clashes = [
                    n for n, d in found.items() if d.by == "both" and n not in (choices or {})
                ]
                raise RequestError(f"Both sides changed {some(clashes, 10)}. Choose one for each.")
            self._add(
                "Merge with the file", DraftStep(self._texts(source), step.renames, conflict.state)
            )

    def _note(self, state: DiskState) -> None:
        self._disk.next = state
        self._disk = state

    def _add(self, label: str, step: DraftStep) -> None:
        if (before := self._step).texts != step.texts or before.base is not step.base:
            self._go(step)
            self.undos.append((label, before))
            self.redos.clear()

    def _restore(self, steps: History, target: History) -> None:
        if steps:
            before = self._step
            self._go(steps[-1][1])
            target.append((steps.pop()[0], before))

    def _go(self, step: DraftStep, *, keep: bool = True) -> None:
        """Make this the draft, with each later change on disk up to the first that clashes."""
        unmerged, conflict = step, None
        while not conflict and (state := step.base.next):
            if not state.by_others:
                step = step._replace(texts=self._over(state.texts, step.texts), base=state)
                continue
            while state.next and state.next.by_others:
                state = state.next
            if step.texts in (step.base.texts, state.texts):
                step = DraftStep(state.texts, step.renames, state)
            elif state.texts == step.base.texts:
                step = step._replace(base=state)
            elif (merge := self._merged(step, state, {})).source:
                step = DraftStep(self._texts(merge.source), step.renames, state)
            else:
                conflict = Conflict(self._built(state.texts), state, merge)
        self.saved, self.source = self._built(step.base.texts), self._built(step.texts)
        self._step, self._unmerged, self.conflict = step, unmerged, conflict
        self.revision += 1
        if keep:
            renames = renames_between(step.base.renames, step.renames)
            stored = StoredDraft(saved=step.base.texts, draft=step.texts, renames=renames)
            self.kept = self.store.keep(stored if step.texts != step.base.texts else None)

    def _merged(self, step: DraftStep, disk: DiskState, choices: Mapping[str, Side]) -> Merge:
        base, mine, theirs = map(self._built, (step.base.texts, step.texts, disk.texts))
        return merged(base, mine, theirs, renames_between(step.base.renames, step.renames), choices)

    def _texts(self, source: SourceCampaign) -> Texts:
        self._recent.append((texts := self.store.texts(source), source))
        return texts

    def _built(self, texts: Texts) -> SourceCampaign:
        found = next((each for each in self._recent if each[0] == texts), None)
        if found:
            self._recent.remove(found)
        self._recent.append(found := found or (texts, self.store.build(texts)))
        return found[1]

    @staticmethod
    def _over(under: Texts, texts: Texts) -> Texts:
        """These texts, and the files that only `under` has."""
        return [a | b for a, b in zip(under, texts, strict=True)]

    def _move_to_copy(self, name: str) -> list[Path]:
        if not self.demo:
            raise RequestError("Only the demo is saved as a copy.")
        files = new_campaign(name, self.saved.files[0].text.encode())
        old, self.store = self.store, Store(next(iter(files)), self.store.roots[1:])
        self._recent.clear()
        self._go(self._step)
        old.keep(None)
        return list(files)
