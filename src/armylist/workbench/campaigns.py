"""The campaigns that one server has open, and those that the user opened before."""

import json
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from threading import RLock

from pydantic import TypeAdapter

from ..authoring.drafts.draft import Draft
from ..authoring.drafts.store import settings_folder
from ..authoring.edit.starter import STARTER, new_campaign
from ..authoring.edit.writing import write_files
from ..authoring.load.documents import DATA, MAX_BYTES, RECIPES
from ..authoring.load.folders import real
from ..runtime.context import find
from ..runtime.errors import ArmylistError, RequestError
from ..runtime.files import read_bytes
from .bodies import CreateRequest, Empty, Json, OpenRequest
from .draft_calls import DraftCalls
from .state import campaign_key, source_names
from .work import Work

RECENT_KEPT = 12
TEMPLATES = {"starter": DATA / "starter.toml", "empty": DATA / "empty.toml", **RECIPES}
_LINES = {
    "starter": "A small campaign with one army and one mission, to change into your own.",
    "empty": "Nothing yet. Begin with a faction and its units.",
}
_RECENT = TypeAdapter(list[list[str]])  # each is a campaign and its mods


class Campaigns:
    """A page names its campaign by a key in every call, so each tab stays with its own.

    A key leads only to the demo, or to a campaign that the user has opened or made.
    """

    def __init__(self, first: Draft | None, work: Work) -> None:
        self.work, self._lock = work, RLock()
        self._open: list[DraftCalls] = []
        self.first = first and self._add(first)

    def named(self, key: str | None) -> DraftCalls:
        """With no key, the campaign that the server was started with."""
        if not key and self.first:
            return self.first
        with self._lock:
            for calls in self._open:
                if campaign_key(source_names(calls.draft)) == key:
                    return calls
            for names in [["demo"], *_recent()]:
                if campaign_key(names) == key:
                    source, *mods = map(_shortened, names)
                    return self._add(Draft(source, mods))
        raise RequestError("This campaign is not open. Choose one on the start page.")

    def start(self, body: Empty) -> Json:
        return {
            "folder": str(Path.cwd()),
            "folder_has_campaign": Path(STARTER).is_file(),
            "templates": [
                {"id": name, "line": _LINES.get(name) or _first_comment(path)}
                for name, path in TEMPLATES.items()
            ],
            "demo": campaign_key(["demo"]),
            "recent": [
                {"key": campaign_key(names), "name": _name(names[0]), "paths": names}
                for names in _recent()
                if names != ["demo"] and (names[0] == "demo" or Path(names[0]).exists())
            ],
        }

    def open(self, body: OpenRequest) -> Json:
        self.remember(self.named(body.key).draft)
        return {"key": body.key}

    def create(self, body: CreateRequest) -> Json:
        return self.make(body.folder, find("template", body.template, TEMPLATES).read_bytes())

    def make(self, folder: str, content: bytes) -> Json:
        """A new campaign, in a new folder under the current one."""
        with self._lock:
            known = [*_recent(), *(source_names(calls.draft) for calls in self._open)]
            for name in (name for names in known for name in names):
                if real(Path()).is_relative_to(name):
                    raise RequestError(
                        f"A new folder here would be read as a part of the campaign in {name}. "
                        "Start armylist in a folder outside it."
                    )
            new_campaign(folder, content)
            draft = self._add(Draft(Path(folder))).draft
        return {"key": campaign_key(source_names(draft))}

    def remember(self, draft: Draft) -> None:
        """The workbench also runs where the list cannot be written."""
        names = source_names(draft)
        with self._lock, suppress(ArmylistError):
            recent = [names, *(each for each in _recent() if each != names)][:RECENT_KEPT]
            write_files({_recent_file(): json.dumps(recent).encode()}, overwrite=True)

    def _add(self, draft: Draft) -> DraftCalls:
        self._open.append(calls := DraftCalls(draft, self.work))
        self.remember(draft)
        return calls


def _recent_file() -> Path:
    return settings_folder() / "recent.json"


def _recent() -> list[list[str]]:
    with suppress(ArmylistError, ValueError):
        found = _RECENT.validate_python(json.loads(read_bytes(_recent_file(), MAX_BYTES)))
        return list(filter(None, found))
    return []


def _shortened(name: str) -> str | Path:
    """A Path is never taken for the word "demo"."""
    path, here = Path(name), real(Path())
    return name if name == "demo" else path.relative_to(here) if here in path.parents else path


def _name(source: str) -> str:
    path = Path(source)
    return path.parent.name if path.name == STARTER else path.name


def _first_comment(path: Path) -> str:
    lines = path.read_text(encoding="utf-8").splitlines()[1:]  # after the one for the schema
    return " ".join(line[2:] for line in takewhile(lambda line: line.startswith("# "), lines))
