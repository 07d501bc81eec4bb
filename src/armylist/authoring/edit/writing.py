"""Writing files whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from ...runtime.errors import ArmylistError
from ...runtime.files import IN_USE, may_be_in_use
from ..load.folders import real
from .lock import WRITING


def require_free(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists():
            raise ArmylistError(f"{path} already exists. Choose another path, or pass --force.")


def write_files(contents: Mapping[Path, bytes], *, overwrite: bool) -> None:
    """All of the files or none. A command calls it through `OutputGuard`."""
    if not overwrite:
        require_free(contents)
    with ThreadPoolExecutor(1) as thread:  # Ctrl-C interrupts only the main one
        thread.submit(_write_all, contents).result()


def _write_all(contents: Mapping[Path, bytes]) -> None:
    """Every file is written beside its place, and only then are all moved in."""
    targets = {real(path): path for path in contents}  # through a link, which must stay one
    moved: list[Path] = []
    kept: list[Path] = []
    with WRITING:
        try:
            for target, path in targets.items():
                _write_beside(target, contents[path])
                if len(targets) > 1 and target.exists():
                    shutil.copy2(target, _beside(target, "old"))
            for target in targets:
                _beside(target, "tmp").replace(target)
                moved.append(target)
        except OSError as error:
            kept = [each for each in moved if not _put_back(each)]
            lines = [_cannot_write(targets[target], error)]
            for each in kept:
                old = _beside(each, "old")
                was = f"What it held is in {old}." if old.exists() else "It is new."
                lines.append(f"{targets[each]} was written, and cannot be put back. {was}")
            raise ArmylistError("\n".join(lines)) from None
        finally:
            for spare in (_beside(t, e) for t in targets if t not in kept for e in ("tmp", "old")):
                with suppress(OSError):  # it is gone, or a virus scanner on Windows holds it
                    spare.unlink()


def _cannot_write(path: Path, error: OSError) -> str:
    if may_be_in_use(path, error):
        return f"{path} cannot be written. {IN_USE}"
    fix = "Check its permissions and the free space, or choose another path."
    return f"{path} cannot be written: {error.strerror}. {fix}"


def _beside(target: Path, ending: str) -> Path:
    return target.parent / f".{target.name}.{os.getpid()}.{ending}"


def _write_beside(target: Path, content: bytes) -> None:
    if target.exists():
        if not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(0, "it is read-only, or not a file")
        target.open("r+b").close()  # a file open in Excel fails here, before any has been moved
    target.parent.mkdir(parents=True, exist_ok=True)
    with _beside(target, "tmp").open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, _beside(target, "tmp"))


def _put_back(target: Path) -> bool:
    try:
        if (old := _beside(target, "old")).exists():
            old.replace(target)
        else:
            target.unlink()
    except OSError:
        return False
    return True
