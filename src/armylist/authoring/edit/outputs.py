"""Where a command may write: never over what it reads, nor where the file would be read with it."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ...runtime.errors import RequestError
from ..load.documents import source_path
from ..load.folders import real, walk
from ..load.opening import SourceKind, SourcePath, folder_of, is_part, kind_of
from .writing import require_free, write_files


class OutputGuard:
    """Every command writes through one. `reads` are its campaigns, mods and other inputs.

    Letter case never tells two paths apart, since on Windows and macOS it does not.
    """

    def __init__(self, reads: Iterable[SourcePath]) -> None:
        self.inputs: list[Path] = []
        self.folders: list[
            tuple[Path, SourceKind, Path]
        ] = []  # an input, and a folder in or under it
        for source in reads:
            self.inputs.append(path := source_path(source))
            if root := folder_of(path):
                kind = kind_of(path)
                for folder, names in walk(root):
                    self.folders.append((root, kind, folder))
                    paths = (folder / name for name in names)
                    self.inputs += (p for p in paths if is_part(kind, p.relative_to(root)))

    def require(self, paths: Iterable[Path], *, overwrite: bool = True) -> None:
        """Call it before long work too, so that a refusal comes at once."""
        paths = list(paths)
        read = {mark: path for path in self.inputs for mark in _marks(path)}
        folders = {_folded(folder): (root, kind, folder) for root, kind, folder in self.folders}
        for path in paths:
            if same := next((read[mark] for mark in _marks(path) if mark in read), None):
                what = "is" if same == path else f"is the same as {same}, which is"
                raise RequestError(f"{path} {what} read by this command. Choose another path.")
            folded = _folded(path)
            if above := next((each for each in folded.parents if each in folders), None):
                root, kind, folder = folders[above]
                if is_part(kind, folder.relative_to(root) / folded.relative_to(above)):
                    raise RequestError(
                        f"{path} is inside {root}, and would be read as a part of it. "
                        "Choose a path outside that folder."
                    )
            _require_plain(path)
        if not overwrite:
            require_free(paths)

    def write(self, contents: Mapping[Path, bytes], *, overwrite: bool) -> None:
        self.require(contents)
        write_files(contents, overwrite=overwrite)


def _folded(path: Path) -> Path:
    return Path(str(real(path)).casefold())


def _marks(path: Path) -> Iterator[object]:
    """Two spellings of one file share one of these."""
    yield _folded(path)
    if (place := real(path)).exists() and (stat := place.stat()).st_ino:
        yield stat.st_dev, stat.st_ino


def _require_plain(path: Path) -> None:
    """A path that seems free must not be another name for a file that is there."""
    if path.exists():
        return
    place = real(path)
    if place.exists():
        raise RequestError(f"{path} goes through a folder that is not there. Write it as {place}.")
    for other in place.parent.glob("*"):
        if other != place and other.name.casefold() == place.name.casefold():
            raise RequestError(
                f"{path} differs from {other.name} beside it only in letter case. "
                "Rename that one, or choose another path."
            )
