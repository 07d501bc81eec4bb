"""Many rolls at once, on every core."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..runtime.generator import MASK
from ..runtime.plan import Plan, effort
from . import kernel
from .packed import (
    UNBOUNDED,
    Counts,
    Floats,
    Ints,
    Links,
    Packed,
    Seeds,
    leaves_tier,
    pack,
    pack_links,
)
from .tick import Tick

T = TypeVar("T")
U = TypeVar("U")

BATCH = 1 << 16  # memory is that of one batch, however many rolls there are
THREADS = min(os.cpu_count() or 1, 16)
ROLLS_PER_THREAD = 2048  # a smaller sample is not worth splitting
EFFORT_AT_A_TIME = 4 * 10**9  # a second or two of the kernel, between two signs of progress


def in_parallel(work: Callable[[T], U], jobs: Iterable[T], threads: int = 4) -> list[U]:
    """The threads end with the call, so a process may fork between calls.

    With small samples, more than four would only wait for Python's lock.
    """
    if len(jobs := list(jobs)) < 2:
        return list(map(work, jobs))
    pool = ThreadPoolExecutor(min(threads, THREADS))
    try:
        return list(pool.map(work, jobs))
    finally:
        pool.shutdown(wait=False)  # so that Ctrl-C need not wait for the kernel to compile


def seeds_from(first: int, rolls: int) -> Seeds:
    return np.arange(rolls, dtype=np.uint32) + np.uint32(first & MASK)


def batches(first: int, rolls: int, size: int = BATCH, tick: Tick | None = None) -> Iterator[Seeds]:
    for done in range(0, rolls, size := max(min(size, BATCH), 1)):
        yield seeds_from(first + done, min(size, rolls - done))
        if tick:
            tick(min(done + size, rolls), rolls)


def picked(weights: Sequence[float], seeds: Seeds) -> Ints:
    """For each seed, the index that its first draw gives."""
    if len(weights) == 1:
        return np.zeros(len(seeds), np.int64)
    totals = np.cumsum(weights)
    return np.asarray(totals.searchsorted(numbers(seeds) * totals[-1], side="right"))


def numbers(seeds: Seeds, skipped: int = 0) -> Floats:
    """For each seed, the random number that follows the first `skipped`."""
    found = np.empty(len(seeds))
    kernel.nth_numbers(seeds, skipped, np.zeros(4 * kernel.LANES, np.uint32), found)
    return found


def rolls_at_a_time(plan: Plan) -> int:
    return EFFORT_AT_A_TIME // max(effort(plan.problem), 1)


class Sampler:
    """An `unbounded` one shows what the weights alone give. It makes one attempt and no top-up,
    and takes the pick that passes the budget as often as the supply left pays for it.
    """

    def __init__(self, plan: Plan, *, unbounded: bool = False) -> None:
        self.plan, self.at_a_time = plan, rolls_at_a_time(plan)
        self.packed = pack(plan)._replace(fill=UNBOUNDED) if unbounded else pack(plan)
        self.links = pack_links(plan)

    def forces(self, seeds: Seeds) -> tuple[Counts, NDArray[np.bool_]]:
        """For each seed, how many it picks of each entry, and whether it is steered."""
        return self._fill(self.packed, self.links, seeds)

    def forces_on_every_core(self, seeds: Seeds) -> tuple[Counts, NDArray[np.bool_]]:
        if (parts := min(len(seeds) // ROLLS_PER_THREAD, THREADS)) < 2:
            return self.forces(seeds)
        counts, steered = zip(
            *in_parallel(self.forces, np.array_split(seeds, parts), parts), strict=True
        )
        return np.concatenate(counts), np.concatenate(steered)

    def reweighted(self, weights: Floats, after_picks: Floats, seeds: Seeds) -> Counts:
        """The counts under other weights, with nothing else worked out again.

        Caps stay as the plan has them, so no `after_pick` may change to or from 0.
        """
        start = weights * after_picks**self.plan.base.counts * (self.packed.base_weights > 0)
        links = self.links and self.links._replace(weight=weights)
        for factor, entries in self.plan.problem.decays:
            start[list(entries)] *= factor ** sum(self.plan.base.counts[i] for i in entries)
        packed = self.packed._replace(
            base_weights=start,
            base_tiers=np.zeros_like(self.packed.base_tiers),
            after_pick=after_picks,
            tiered=leaves_tier(self.plan.problem, start.tolist(), after_picks.tolist()),
        )
        return self._fill(packed, links, seeds)[0]

    def _fill(
        self, packed: Packed, links: Links | None, seeds: Seeds
    ) -> tuple[Counts, NDArray[np.bool_]]:
        counts = np.empty((len(seeds), len(packed.price)), np.int16)
        steered = np.zeros(len(seeds), np.bool_)
        for start in range(0, len(seeds), self.at_a_time):
            part = slice(start, start + self.at_a_time)
            kernel.fill(
                packed, links, kernel.make_lanes(packed), seeds[part], counts[part], steered[part]
            )
        return counts, steered
