"""Keeping computations in bounds: the kernel's warm-up, time limits, and dropping stale work."""

import math
import time
from importlib import import_module
from threading import Event, Thread
from typing import NamedTuple

from ..analysis.disk_cache import DiskCache
from ..authoring.load.source import SourceCampaign
from ..formats.sources import load_campaign
from ..runtime.errors import RequestError
from ..runtime.request import Request
from ..runtime.resolve import resolve
from .colours import Colours
from .results import KeptResults

NO_LIMIT = math.inf  # for a job, whose progress the page shows and which the user can stop


class StaleError(Exception):
    """A newer request has taken this one's place, or the page no longer waits for it."""


class Work:
    """The kernel starts to compile at once. `ready` is set when that is over.

    Wait for `imported` before importing a tool: two threads must not load NumPy at once.
    """

    def __init__(self, use_disk: bool = True) -> None:
        self.disk = DiskCache(use_disk)
        self.results = KeptResults(self.disk)
        self.imported, self.ready, self.closing = Event(), Event(), False
        self.latest: dict[str, Task] = {}
        Thread(target=self._warm_up, daemon=True).start()

    def _warm_up(self) -> None:
        try:
            import_module("..analysis.odds.cache", __package__)
            self.imported.set()
            compile_kernel()
        finally:
            self.imported.set()
            self.ready.set()


def compile_kernel() -> None:
    from ..analysis.odds.requests import simulate

    simulate(resolve(load_campaign("demo"), Request("convoy_raid")), 1, 0)


class Task:
    """One request's work. It ends the task before it on the same `route`, if it has one.

    It also ends once it is `over`: when it is answered, or the page no longer waits for it.
    """

    def __init__(self, work: Work, route: str | None, seconds: float) -> None:
        self.work, self.route, self.seconds = work, route, seconds
        self.started, self.over = time.monotonic(), False
        self.done = self.total = 0
        if route:
            work.latest[route] = self

    def wait_for(self, event: Event) -> None:
        while not event.wait(0.05):
            self.restart_clock()
            self.step()

    def restart_clock(self) -> None:
        self.started = time.monotonic()

    def step(self, done: int = 0, total: int = 0) -> None:
        """Call it between steps. It also serves as a tool's `tick`."""
        if total:
            self.done, self.total = done, total
        replaced = self.route and self.work.latest[self.route] is not self
        if self.work.closing or self.over or replaced:
            raise StaleError
        if time.monotonic() - self.started > self.seconds:
            raise RequestError(
                f"This takes longer than the workbench's limit of {self.seconds:g} seconds. "
                "Ask for less, or use the command line, which has no time limit."
            )

    def progress(self) -> dict[str, int]:
        seconds = int(time.monotonic() - self.started)
        return {"done": self.done, "total": self.total, "seconds": seconds}


class Snapshot(NamedTuple):
    """The draft as it stood when a question was asked. Later edits do not disturb the answer."""

    source: SourceCampaign
    saved: SourceCampaign
    dirty: bool
    sources: list[str]  # the campaign and its mods, as a command names them
    colours: Colours
    task: Task
