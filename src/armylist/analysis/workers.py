"""Work that goes mission by mission: from the disk cache, or else on every core."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from time import monotonic
from typing import Any, TypeVar

from ..engines.tick import Tick
from ..runtime.errors import Note
from .disk_cache import DiskCache, digest

T = TypeVar("T")
MOST_WORKERS = 16
# Only Linux can safely fork. Elsewhere each worker takes a second or two to start.
START = "fork" if sys.platform == "linux" else "spawn"
WORTH_WORKERS = 0.0 if START == "fork" else 5.0  # seconds of work left

_work: Callable[[str], Any]  # in a worker


def by_mission(
    made_from: Mapping[str, object],
    make_work: Callable[[], Callable[[str], T]],
    disk: DiskCache,
    tick: Tick | None = None,
) -> dict[str, T]:
    """`made_from` has, for each mission, all that its result depends on, as `digest` takes it.

    `make_work` is called only if a result is missing, so it may import what is slow to load. What
    it gives must be fit to pickle, and so must the results, which should carry any note.
    """
    names = {mission: digest(each) for mission, each in made_from.items()}
    found = {mission: disk.get(name) for mission, name in names.items()}
    if missing := [mission for mission, result in found.items() if result is None]:
        results = on_every_core(make_work(), missing, disk.close)
        for done, (mission, result) in enumerate(zip(missing, results, strict=True), 1):
            disk.put(names[mission], result)
            found[mission] = result
            if tick:
                tick(done, len(missing))
    return found


def on_every_core(
    work: Callable[[str], T], jobs: Sequence[str], before_fork: Callable[[], None]
) -> Iterator[T]:
    """The results in order."""
    started, done = monotonic(), 0
    while done < len(jobs):
        workers = min(os.cpu_count() or 1, MOST_WORKERS, len(jobs) - done)
        left = (monotonic() - started) / max(done, 1) * (len(jobs) - done)
        if may_start_workers() and workers > 1 and left >= WORTH_WORKERS:
            before_fork()
            yield from _in_processes(work, jobs[done:], workers)
            return
        yield work(jobs[done])
        done += 1


def may_start_workers() -> bool:
    """Only the main thread does, so a server starts none."""
    return threading.current_thread() is threading.main_thread() and not in_worker()


def in_worker() -> bool:
    return multiprocessing.parent_process() is not None


def _in_processes(work: Callable[[str], T], jobs: Sequence[str], workers: int) -> Iterator[T]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(START), _start, (work,))
    try:
        yield from pool.map(_do, jobs)
    finally:  # after an error or Ctrl-C, wait for no job
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        pool.shutdown()


def _start(work: Callable[[str], Any]) -> None:
    global _work
    _work = work
    warnings.simplefilter("ignore", Note)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(job: str) -> Any:
    return _work(job)
