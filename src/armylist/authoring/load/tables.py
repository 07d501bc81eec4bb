"""Reading and copying a campaign's tables, in which any value may be missing or of a wrong type."""

from typing import Any

from .spans import KeyPath

Table = dict[str, Any]


class _Broken:
    """Stands for a value whose mistake is already reported, so that it causes no others."""


BROKEN = _Broken()


def tables(value: Any) -> dict[str, Table]:
    """The tables in a table. Whatever else is there has been, or will be, reported."""
    return {key: item for key, item in table(value).items() if isinstance(item, dict)}


def table(value: Any) -> Table:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def listed(value: Any) -> list[str]:
    """The names in a value that is one name or a list of them."""
    return [value] if isinstance(value, str) else [n for n in items(value) if isinstance(n, str)]


def keyed(value: Any) -> dict[Any, Any]:
    return dict(enumerate(value)) if isinstance(value, list) else table(value)


def lookup(data: Any, path: KeyPath) -> Any:
    """None if it is not there."""
    for key in path:
        data = keyed(data).get(key)
    return data


def is_same(a: Any, b: Any) -> bool:
    """To Python, true equals 1."""
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def split_key(source: Table, key: Any) -> tuple[str, ...] | None:
    """The path of a dotted key, whose parts may hold dots too. None if it is not there."""
    if not isinstance(key, str):
        return None
    if key in source:
        return (key,)
    for name, inner in source.items():
        if not key.startswith(f"{name}."):
            continue
        if inner is BROKEN:  # it may have held the rest
            return (name,)
        if rest := split_key(table(inner), key[len(name) + 1 :]):
            return (name, *rest)
    return None


def replaced(data: Any, path: KeyPath, value: Any) -> Any:
    """A copy with this value at `path`. None drops the key."""
    if not path:
        return value
    key = str(path[0])
    if value is None and key not in table(data):
        return data
    inner = replaced(table(data).get(key), path[1:], value)
    return {k: v for k, v in {**table(data), key: inner}.items() if v is not None}


def without(source: Table, key: Any) -> Table:
    return replaced(source, path, None) if (path := split_key(source, key)) else source
