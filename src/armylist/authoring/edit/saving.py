"""An edited campaign against the one that was read: as a diff, and written to disk."""

import difflib
from collections.abc import Sequence
from pathlib import Path

from ...runtime.errors import ArmylistError
from ...runtime.files import read_text
from ..load.documents import DEMO, MAX_BYTES, Document, parse
from ..load.source import SourceCampaign
from .writing import write_files


def changed(old: SourceCampaign, new: SourceCampaign) -> list[tuple[Document, Document]]:
    """A file that one side lacks is empty there."""
    sides = [{document.path: document for document in each.documents} for each in (old, new)]
    pairs = ([side.get(path) or parse(path, "") for side in sides] for path in sides[1] | sides[0])
    return [(before, after) for before, after in pairs if before.text != after.text]


def diff_text(old: SourceCampaign, new: SourceCampaign) -> str:
    """The change as a unified diff."""
    lines: list[str] = []
    for a, b in changed(old, new):
        texts = (d.text.lstrip("\ufeff").replace("\r\n", "\n").removesuffix("\n") for d in (a, b))
        before, after = (text.split("\n") if text else [] for text in texts)
        lines += difflib.unified_diff(before, after, a.label, b.label, lineterm="", n=2)
    return "\n".join(lines)


def save(old: SourceCampaign, new: SourceCampaign) -> list[Path]:
    """Write the files that differ, unless one has changed on disk since `old` was read."""
    return save_files(changed(old, new))


def save_files(pairs: Sequence[tuple[Document, Document]]) -> list[Path]:
    """Each pair is a file as it was read, and as it is to be."""
    for before, _ in pairs:
        if before.path == DEMO:
            raise ArmylistError("The demo is read-only. `armylist init DIR --demo` makes a copy.")
        if (read_text(before.path, MAX_BYTES) if before.path.exists() else "") != before.text:
            raise ArmylistError(
                f"{before.path} has changed on disk, so nothing was written. Try again."
            )
    write_files({after.path: after.text.encode() for _, after in pairs}, overwrite=True)
    return [after.path for _, after in pairs]
