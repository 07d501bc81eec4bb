"""The errors that every layer raises. Each carries its command-line exit status."""

import json
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize


class ArmylistError(Exception):
    """Anything that armylist refuses. The message names the cause and the fix."""

    exit_code = 2


class RequestError(ArmylistError):
    """The request is wrong: an unknown id, or a number out of range."""


class CannotFieldError(ArmylistError):
    """The request is valid, but no army or list can answer it."""

    exit_code = 1


class Note(UserWarning):
    """Something skipped or assumed, which does not stop the work."""


class Problem(NamedTuple):
    """One mistake in a file. `path` holds the keys that lead to the value at fault.

    In a spreadsheet, `line` is the row and `cell` is such as "Units!C5".
    """

    file: str
    line: int | None
    message: str
    path: tuple[str | int, ...] = ()
    cell: str | None = None

    @property
    def where(self) -> str:
        return f"{self.file}:{self.cell or self.line}" if self.cell or self.line else self.file

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"


class CampaignError(ArmylistError):
    """A campaign cannot be read. `problems` holds every mistake found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def note(message: str) -> None:
    if (notes := _notes.get()) is None:
        warnings.warn(message, Note, stacklevel=2)
    elif message not in notes:
        notes.append(message)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """This thread's notes go into the list, once each, and not out as warnings."""
    token = _notes.set(notes := list[str]())
    try:
        yield notes
    finally:
        _notes.reset(token)


def refusal(path: Path, message: str, line: int | None = None) -> CampaignError:
    return CampaignError([Problem(str(path), line, message)])


def quote(value: object) -> str:
    """A user's value as a message shows it: on one line, and short."""
    text = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return text if len(text) <= 80 else text[:77] + "..."


def suggest(word: str, known: Iterable[str]) -> str:
    """The fix for an unknown name: its nearest match, or else what there is to choose from."""
    names = {name.lower(): name for name in sorted(known)}
    if near := get_close_matches(word.lower()[:200], names, n=1):
        name = names[near[0]]
        looks_same = name != word and normalize("NFKC", name) == normalize("NFKC", word)
        why = " It looks the same, but a letter or a space is typed another way." * looks_same
        return f"Did you mean {quote(name)}?{why}"
    shown = ", ".join(list(names.values())[:12]) + (", ..." if len(names) > 12 else "")
    return f"Choose from: {shown}." if names else "None is defined yet."
