"""A dictionary of results that never grows past a size."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")
_MISSING = object()


class Memo:
    """When it is full it starts again. Threads may share one: at worst, work is done twice."""

    def __init__(self, most: int) -> None:
        self._most, self._results = most, dict[Hashable, Any]()

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return Memo, (self._most,)  # a key may hold an `id`, which means nothing in another process

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        if (found := self._results.get(key, _MISSING)) is _MISSING:
            if len(self._results) >= self._most:
                self._results.clear()
            found = self._results[key] = work()
        return cast(T, found)

    def of(self, thing: object, work: Callable[[], T], *key: Hashable) -> T:
        """For this very object. It is kept too, so that no other takes its `id`."""
        return self.get((id(thing), *key), lambda: (thing, work()))[1]
