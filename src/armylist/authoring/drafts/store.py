"""Where a campaign lives on disk, and the file that keeps its unsaved draft."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, ValidationError
from typer import get_app_dir

from ...runtime.errors import ArmylistError, CampaignError, refusal
from ...runtime.files import read_bytes
from ..edit.edits import Rename
from ..edit.writing import write_files
from ..load import documents
from ..load.documents import DEMO, MAX_BYTES, MAX_FILES, parse, toml_files
from ..load.opening import SourcePath, collector_paused, kind_of
from ..load.source import SourceCampaign

# The campaign and then each mod: each file's text, by its path within that source.
Texts = list[dict[str, str]]
_START = "or start one with `armylist init DIR --empty`."
_IMPORT = "Make that with `armylist import SOURCE -o campaign.toml`."
_FIXES = {
    "sheets": _IMPORT,
    "extracted": _IMPORT,
    "json": "Give the TOML that this was exported from. `armylist diff` shows a kit's mod.",
    "patch": "`armylist diff` shows what a kit's mod does.",
}


def settings_folder() -> Path:
    return Path(get_app_dir("armylist"))


class StoredDraft(BaseModel):
    saved: Texts
    draft: Texts
    renames: list[Rename] = []  # that lead from the one to the other


class Store:
    def __init__(self, source: SourcePath, mods: Sequence[SourcePath]) -> None:
        self.roots = [documents.source_path(each) for each in (source, *mods)]
        stack = b"\0".join(bytes(mod.resolve()) for mod in self.roots[1:])
        mark = f"-{hashlib.sha256(stack).hexdigest()[:8]}" if mods else ""
        self._draft_name = f".armylist-draft{mark}.json"
        self.draft_file = self._draft_of(self.roots[0])
        self._taken_over: Path | None = None
        if not os.path.lexists(self.roots[0]) and not self.draft_file.exists():
            raise refusal(self.roots[0], f"there is no such campaign. Check the path, {_START}")
        for other in (root for root in self.roots if kind_of(root) != "toml"):
            raise refusal(other, f"the workbench edits TOML alone. {_FIXES[kind_of(other)]}")

    def _draft_of(self, root: Path) -> Path:
        if root == DEMO:
            return settings_folder() / f"demo{self._draft_name}"
        return (
            root / self._draft_name
            if root.is_dir()
            else root.parent / f".{root.name}{self._draft_name}"
        )

    @collector_paused()
    def read(self) -> SourceCampaign:
        files, *mods = map(documents.read_documents, self.roots)
        return SourceCampaign(files, mods)

    def read_with(self, known: Texts) -> tuple[SourceCampaign, list[Path]]:
        """The campaign on disk and, if it cannot do without them, the known files that are gone."""
        try:
            return self.read(), []
        except CampaignError:
            layers, missing = [], []
            for root, texts in zip(self.roots, known, strict=True):
                gone = [
                    parse(root / n, text) for n, text in texts.items() if not (root / n).exists()
                ]
                left = root.exists() and any(toml_files(root))
                found = [*gone, *(documents.read_documents(root) if left else ())]
                order = {root / name: number for number, name in enumerate(texts)}
                layers.append(sorted(found, key=lambda d: order.get(d.path, len(order))))
                missing += [document.path for document in gone]
            return SourceCampaign(layers[0], layers[1:]), missing

    def stamp(self) -> list[object]:
        """It differs once a file has changed, come or gone."""
        marks: list[object] = []
        for root in self.roots:
            for path in islice(toml_files(root), MAX_FILES + 1):
                with suppress(OSError):
                    stat = path.stat()
                    marks.append((path, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size))
        return marks

    def texts(self, source: SourceCampaign) -> Texts:
        layers = zip(self.roots, [source.files, *source.mods], strict=True)
        return [{d.path.relative_to(r).as_posix(): d.text for d in files} for r, files in layers]

    def build(self, texts: Texts) -> SourceCampaign:
        files, *mods = (
            [parse(root / name, text) for name, text in layer.items()]
            for root, layer in zip(self.roots, texts, strict=True)
        )
        return SourceCampaign(files, mods)

    def keep(self, kept: StoredDraft | None) -> bool:
        """Whether it worked: a draft that cannot be kept can still be edited."""
        try:
            if kept is None or self.draft_file.is_symlink():
                self.draft_file.unlink(missing_ok=True)
            if kept:
                write_files({self.draft_file: kept.model_dump_json().encode()}, overwrite=True)
            if self._taken_over:
                self._taken_over.unlink(missing_ok=True)
                self._taken_over = None
        except (OSError, ArmylistError):
            return kept is None
        return True

    def recall(self) -> StoredDraft | None:
        """The last draft, whether the campaign was then opened by its folder or by its file."""
        if os.path.lexists(self.draft_file):
            return self._stored()
        root = self.roots[0]
        if root == DEMO:
            return None
        real = root.resolve()
        others = toml_files(root) if root.is_dir() else (real, *real.parents)
        for other in islice(others, MAX_FILES):
            if os.path.lexists(self._draft_of(other)):
                store = Store(other, self.roots[1:])
                if found := self._taken_from(store, store._stored()):
                    self._taken_over = store.draft_file
                    return found
        return None

    def _taken_from(self, other: "Store", kept: StoredDraft) -> StoredDraft | None:
        """That draft as one of this campaign. None if it changes none of these files."""
        (root, *_), (start, *_) = self.roots, other.roots
        own = {path.resolve(): path.relative_to(root).as_posix() for path in toml_files(root)}
        paths = {name: (start / name).resolve() for name in kept.saved[0] | kept.draft[0]}
        changed = [n for n in paths if kept.saved[0].get(n) != kept.draft[0].get(n)]
        if not any(paths[name] in own for name in changed):
            return None
        with suppress(CampaignError):
            rest = self.texts(self.read())[0] if root.is_dir() else {}
            saved, draft = (
                [
                    rest | {own[paths[n]]: text for n, text in first.items() if paths[n] in own},
                    *mods,
                ]
                for first, *mods in (kept.saved, kept.draft)
            )
            if (
                all(paths[name] in own for name in changed)
                and self.build(saved)
                and self.build(draft)
            ):
                return StoredDraft(saved=saved, draft=draft, renames=kept.renames)
        raise ArmylistError(
            f"{start} has unsaved edits that cannot be shown in {root}. "
            f"Run `armylist serve {start}`, and save or discard them first."
        )

    def _stored(self) -> StoredDraft:
        with suppress(ArmylistError, ValidationError):
            kept = StoredDraft.model_validate_json(read_bytes(self.draft_file, 10 * MAX_BYTES))
            if all(self._inside(each) and self.build(each) for each in (kept.saved, kept.draft)):
                return kept
        raise ArmylistError(
            f"{self.draft_file} should hold an unsaved draft of this campaign, but cannot be read "
            "as one. Move or delete it to start from the saved campaign."
        )

    def _inside(self, texts: Texts) -> bool:
        """Whether these are files of the campaign: a draft file may have come from anywhere."""

        def is_own(root: Path, name: str) -> bool:
            if not root.is_dir():
                return name == "."
            path = root / name
            within = name.isprintable() and path.resolve().is_relative_to(root.resolve())
            return (within and path.suffix.lower() == ".toml") or path in toml_files(root)

        return len(texts) == len(self.roots) and all(
            layer and all(is_own(root, name) for name in layer)
            for root, layer in zip(self.roots, texts, strict=True)
        )
