"""Why each army or list is out: cut short for a message, or in full with one reason a line."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import cast

from ...runtime.context import Index
from ...runtime.reasons import KeyPath, Reason
from ..fixes import root, telling
from ..wording import LISTED

Cause = frozenset[tuple[str, KeyPath]]  # keys at fault, each with a word for what it does
Named = tuple[str, Reason]  # an army or a list, and one reason

SHORT = 120  # characters. A message gives more than one reason only within these.
NEVER = 101


def ranked(index: Index, progress: int, out: Mapping[str, Reason]) -> list[Named]:
    """The most telling first. Of equals, what comes into play soonest."""

    def rank(pair: Named) -> tuple[object, ...]:
        why = root(pair[1])
        return telling(why), why.code != "flag_missing", -starts_at(index, progress, why)

    each = ((name, line) for name, why in out.items() for line in _each(why))
    return sorted(each, key=rank, reverse=True)


def starts_at(index: Index, progress: int, why: Reason) -> int:
    """The later progress at which a window opens or an entry's weight rises, or else NEVER."""
    if why.code == "window" and (first := int(str(why.args[1]))) > progress:
        return first
    if why.code != "no_weight":
        return NEVER
    entries = index.armies[str(why.path[1])]["entries"]
    curve = next(entry["weight"] for entry in entries if entry["id"] == why.path[3])
    zeros = (a["progress"] for a, b in pairwise(curve) if b["value"] and not a["value"])
    return next((zero + 1 for zero in zeros if zero >= progress), NEVER)


def nesting(reason: Reason) -> int:
    """How many copies and drawn missions are out only because of what they hold."""
    return 1 + nesting(cast(Reason, reason.args[1])) if reason.code == "entry_out" else 0


def in_short(reasons: Sequence[Named]) -> str:
    shown = _shown(reasons)
    return "; ".join([*shown, *_more(len(reasons) - len(shown))]) or "it has no list"


def in_full(reasons: Sequence[Named]) -> list[str]:
    """Nothing, if `in_short` says it all."""
    lines = [f"{name}: {why}" for name, why in reasons]
    return [] if lines == _shown(reasons) else lines


def _shown(reasons: Sequence[Named]) -> list[str]:
    lines = [f"{name}: {_cut(why)}" for name, why in reasons[:LISTED]]
    return lines if sum(map(len, lines)) <= SHORT else lines[:1]


def _cut(arg: object) -> object:
    if isinstance(arg, Reason):
        return arg._replace(args=tuple(map(_cut, arg.args)))
    return (*arg[:LISTED], *_more(len(arg) - LISTED)) if isinstance(arg, tuple) else arg


def _more(count: int) -> list[str]:
    return [f"and {count:,} more"] if count > 0 else []


def _each(reason: Reason) -> Iterator[Reason]:
    """The reason, once for each of the reasons that its last argument lists."""
    last = reason.args[-1] if reason.args else None
    if isinstance(last, Reason):
        last = (last,)
    if isinstance(last, tuple) and isinstance(last[0], Reason):
        for part in (part for inner in last for part in _each(inner)):
            yield reason._replace(args=(*reason.args[:-1], part))
    else:
        yield reason
