"""A command as the user's shell must be given it."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence

from ..runtime.inputs import value_text
from ..runtime.request import Request

_BARE = re.compile(r"--[a-z-]+|-[a-z]|[\w./\\:][\w./\\:=+-]*")
_NOT_IN_DOUBLE_QUOTES = re.compile('[$`"\u201c-\u201e]')  # PowerShell takes curly quotes as quotes
_SINGLE_QUOTE = re.compile("['\u2018-\u201b]")


def command_line(words: Iterable[str], system: str = sys.platform) -> str:
    return " ".join(map(_for_windows if system == "win32" else shlex.quote, words))


def roll_command(sources: Sequence[str], flags: Iterable[str]) -> str:
    """`sources` are a campaign and then its mods."""
    mods = (word for mod in sources[1:] for word in ("--mod", mod))
    return command_line(["armylist", "roll", sources[0], *mods, *flags])


def _for_windows(word: str) -> str:
    """Both cmd.exe and PowerShell read double quotes. Where they disagree, it is for PowerShell."""
    if _BARE.fullmatch(word):
        return word
    if _NOT_IN_DOUBLE_QUOTES.search(word) or word.endswith("\\"):
        return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'


def flags_of(request: Request, seed: int) -> list[str]:
    """The options with which `armylist roll` gives this force."""
    plain = ("mission", "army", "progress", "budget", "fill", "tries")
    pairs = [(key, str(value)) for key in plain if (value := getattr(request, key)) is not None]
    for flag, counts in (
        ("set", request.inputs),
        ("include", request.include),
        ("at-most", request.at_most),
    ):
        pairs += [(flag, f"{name}={value_text(value)}") for name, value in counts]
    pairs += [("exclude", name) for name in request.exclude]
    pairs += [("recent", army) for army, times in request.recent for _ in range(times)]
    return [word for flag, text in (*pairs, ("seed", str(seed))) for word in (f"--{flag}", text)]
