"""Many things in few words: numbers as unbroken runs, and the first few of a list of names."""

from collections.abc import Iterable, Sequence


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and the last number of each run, in order."""
    held = set(numbers)
    firsts, lasts = (sorted(n for n in held if n + side not in held) for side in (-1, 1))
    return list(zip(firsts, lasts, strict=True))


def run_texts(numbers: Iterable[int]) -> list[str]:
    """3, 4, 5 and 9 as "3-5" and "9"."""
    return [f"{first}-{last}" if first < last else str(first) for first, last in runs(numbers)]


def some(names: Sequence[str], most: int = 8) -> str:
    """Such as "a, b, c and 4 more". One more is named, since that takes no longer."""
    rest = len(names) - most
    return f"{', '.join(names[:most])} and {rest:,} more" if rest > 1 else ", ".join(names)
