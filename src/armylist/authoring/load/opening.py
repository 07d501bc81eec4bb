"""What every way of opening a campaign needs. It imports the standard library only."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path
from typing import Literal

from .folders import files_under

SourcePath = str | PathLike[str]
SourceKind = Literal["toml", "json", "sheets", "extracted", "patch"]
_BY_SUFFIX: dict[str, SourceKind] = {
    ".json": "json",
    ".kdl": "patch",
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv"], "sheets"),
}
_BY_CONTENT: dict[str, SourceKind] = {
    "ArmyTemplate.json": "extracted",
    "campaign.toml": "toml",
    "modpack.json": "patch",  # a kit's mod may hold TOML for other tools
    "jiangyu.json": "patch",
    "**/*.toml": "toml",
    "**/*.kdl": "patch",
    "*.[cC][sS][vV]": "sheets",
}
# What a folder of each kind is read for, besides the signs above.
_PARTS: dict[SourceKind, list[str]] = {
    "extracted": ["*Template.json"],
    "patch": ["stats/*.json", "clones/*.json", "templates.json"],
    "sheets": ["*.tsv"],
}


def kind_of(source: SourcePath) -> SourceKind:
    """A file goes by its suffix, and a folder by the first thing that it is known to hold."""
    path = Path(source)
    if source == "demo" or not path.is_dir():
        return _BY_SUFFIX.get(path.suffix.lower(), "toml")
    return next((kind for sign, kind in _BY_CONTENT.items() if _holds(path, sign)), "toml")


def folder_of(source: Path) -> Path | None:
    """The folder whose files are read with it."""
    return source if source.is_dir() else source.parent if source.name == "modpack.json" else None


def is_part(kind: SourceKind, inner: Path) -> bool:
    """Whether a file at this path in a folder of this kind is read, or makes it another kind."""
    kinds = list(_BY_CONTENT.values())
    if kind == "json":  # a modpack.json, given by its own name
        signs = _PARTS["patch"]
    else:
        last = max(at for at, each in enumerate(kinds) if each == kind)
        signs = [*list(_BY_CONTENT)[: last + 1], *_PARTS.get(kind, [])]
    return not any(part.startswith(".") for part in inner.parts) and any(
        (sign.startswith("**/") or sign.count("/") == len(inner.parts) - 1)
        and fnmatchcase(inner.as_posix().lower(), sign.removeprefix("**/").lower())
        for sign in signs
    )


def _holds(folder: Path, sign: str) -> bool:
    deep = sign.startswith("**/")
    return any(files_under(folder, sign.removeprefix("**/*")) if deep else folder.glob(sign))


@contextmanager
def collector_paused() -> Iterator[None]:
    """The search for cycles would take a third of the time to load a large campaign."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
