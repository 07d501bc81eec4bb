"""Mistakes in a campaign's values, before they are given a file and a line."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ...runtime.errors import CampaignError, Problem, quote, suggest
from .spans import KeyPath

SUGGESTIONS = 100  # finding a near match is slow, and nobody reads more of them


class Mistake(NamedTuple):
    """`text` is the cause and the fix, for TOML. Other code goes by `code`, never by the text."""

    path: KeyPath
    text: str
    code: str = ""
    item: Any = None  # in an array, the element that is wrong


class MistakeLog(list[Mistake]):
    """Call it to report a mistake."""

    def __call__(self, path: KeyPath, text: str, code: str = "", item: Any = None) -> None:
        self.append(Mistake(path, text, code, item))

    def unknown(
        self, path: KeyPath, kind: str, name: str, known: Iterable[str], code: str = "unknown_id"
    ) -> None:
        fix = suggest(name, known) if len(self) < SUGGESTIONS else "Define it."
        self(path, f"there is no {kind} {quote(name)}. {fix}", code, name)


class InvalidCampaignError(CampaignError):
    """`mistakes` holds the mistake behind each problem that has one."""

    def __init__(
        self, problems: Iterable[Problem], mistakes: Iterable[tuple[Problem, Mistake]] = ()
    ) -> None:
        self.mistakes = dict(mistakes)
        unique = dict.fromkeys([*problems, *self.mistakes])
        super().__init__(sorted(unique, key=lambda p: (p.file, p.line or 0)))
