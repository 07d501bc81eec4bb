"""Where two versions of a campaign's tables differ, and which side changed what they came from."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import Any, Literal, NamedTuple

from ..load.spans import KeyPath
from ..load.tables import Table, is_same, items, table

Side = Literal["mine", "disk"]


class Difference(NamedTuple):
    """A value of None is not there. It is a clash if `by` is "both"."""

    path: KeyPath
    mine: Any
    disk: Any
    by: Literal["mine", "disk", "both"]


def three_way(
    base: Any, mine: Any, disk: Any, touched: dict[Side, Collection[KeyPath]], path: KeyPath = ()
) -> Iterator[Difference]:
    """`touched` has the paths that a side has renamed or commented on, which no value shows."""
    if len(path) == 1 and any(isinstance(each, dict) for each in (mine, disk)):
        mine, disk = table(mine), table(disk)
    if is_same(mine, disk):
        return
    if isinstance(mine, dict) and isinstance(disk, dict):
        for key in {**disk, **mine}:
            values = table(base).get(key), mine.get(key), disk.get(key)
            yield from three_way(*values, touched, (*path, key))
        return

    def changed(side: Side, own: Any, other: Any) -> bool:
        lost = other is None and any(each[: len(path)] == path for each in touched[side])
        return lost or not is_same(base, own)

    by_me, by_disk = changed("mine", mine, disk), changed("disk", disk, mine)
    if not (by_me and by_disk):
        yield Difference(path, mine, disk, "mine" if by_me else "disk")
    elif (both := _both_lists(base, mine, disk)) is None:
        yield Difference(path, mine, disk, "both")
    else:
        yield Difference(path, both, disk, "mine")


def _both_lists(*versions: Any) -> list[Any] | None:
    """Names, or a curve's points, with the changes of both sides. None if they clash."""
    if not all(isinstance(each, list) for each in versions):
        return None
    elements = [element for each in versions for element in each]
    is_curve = all(isinstance(e, list) and len(e) == 2 and isinstance(e[0], int) for e in elements)
    if not is_curve and not all(isinstance(element, str) for element in elements):
        return None
    base, mine, disk = keyed = [{e[0] if is_curve else e: e for e in each} for each in versions]
    reordered = [key for key in mine if key in base] != [key for key in base if key in mine]
    if reordered or sum(map(len, keyed)) < len(elements):
        return None
    both = []
    for key in {**disk, **mine}:
        was, own, other = (each.get(key) for each in keyed)
        if was not in (own, other) and own != other:
            return None
        both.append(other if own == was else own)
    both = [element for element in both if element is not None]
    return sorted(both) if is_curve else both


def paired(old: Sequence[Table], new: Sequence[Table]) -> dict[int, int]:
    """For each new rule, the number of the old one that it came from. Rules have no ids."""

    def likeness(a: int, b: int) -> float:
        alike = sum(key in old[a] and old[a][key] == value for key, value in new[b].items())
        return alike / max(len(old[a]), len(new[b]), 1)

    found: dict[int, int] = {}
    for b, rule in enumerate(new):
        equal = (a for a, each in enumerate(old) if each == rule and a not in found.values())
        if (a := next(equal, None)) is not None:
            found[b] = a
    rest = product(set(range(len(old))) - set(found.values()), set(range(len(new))) - set(found))
    for a, b in sorted(rest, key=lambda pair: (-likeness(*pair), abs(pair[0] - pair[1]), pair)):
        in_place = a == b and len(old) == len(new)
        if b not in found and a not in found.values() and (likeness(a, b) > 0.5 or in_place):
            found[b] = a
    return found


def rule_keys(base: Table, mine: Table, disk: Table) -> list[list[int]]:
    """For each of the three, a number for each of its rules that is the same in all."""
    old, added = items(base.get("expect")), list[tuple[Table, int]]()
    found = [list(range(len(old)))]
    for rules in (items(side.get("expect")) for side in (mine, disk)):
        known, keys = paired(old, rules), []
        for number, rule in enumerate(rules):
            if number in known:
                keys.append(known[number])
                continue
            if (new := (rule, rules[:number].count(rule))) not in added:
                added.append(new)
            keys.append(len(old) + added.index(new))
        found.append(keys)
    return found
