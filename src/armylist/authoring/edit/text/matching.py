"""Which element of a changed array is which old one, told from their values alone."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

MAX_PAIRS = 100_000  # with more pairs of changed elements to compare, they go by place


def origins(old: Sequence[Any], new: Sequence[Any]) -> list[int | None]:
    """For each new element, the place of the old one that it is, or None if it is added.

    It is an equal one, or else one with half its parts equal, or else the one in its place.
    """
    equal: dict[Any, deque[int]] = defaultdict(deque)
    olds, news = [_key(value) for value in old], [_key(value) for value in new]
    in_place = len(old) == len(new)
    found = {at: at for at, key in enumerate(news) if in_place and key == olds[at]}
    for at, key in enumerate(olds):
        if at not in found:
            equal[key].append(at)
    for at, key in enumerate(news):
        if at not in found and equal[key]:
            found[at] = equal[key].popleft()
    free = set(range(len(old))) - set(found.values())
    changed = [at for at in range(len(new)) if at not in found]
    if len(free) * len(changed) <= MAX_PAIRS:
        ranked = sorted(
            (-share, not (in_place and was == at), (0, _first(olds[was])) not in news[at], was, at)
            for at in changed
            for was in free
            if (share := _share(olds[was], news[at])) >= 0.5
        )
        for *_, was, at in ranked:
            if was in free and at not in found:
                found[at] = was
                free.remove(was)
    was = -1
    for at in range(len(new)):
        if at not in found and was + 1 in free:
            found[at] = was + 1
            free.remove(was + 1)
        was = found.get(at, was)
    return [found.get(at) for at in range(len(new))]


def _key(value: Any) -> Any:
    """An array or a table becomes the set of its parts, each with its place or name."""
    if isinstance(value, dict | list | tuple):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return frozenset((name, _key(part)) for name, part in parts)
    return value


def _first(parts: frozenset[tuple[Any, Any]]) -> Any:
    """A curve point's progress, which tells more about it than its value."""
    return dict(parts).get(0)


def _share(old: Any, new: Any) -> float:
    if isinstance(old, frozenset) and isinstance(new, frozenset):
        return len(old & new) / max(len(old), len(new), 1)
    return 0
