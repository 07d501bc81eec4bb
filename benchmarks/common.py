"""What the benchmarks share: the army, the baseline, the clock and the printed row."""

import random
import shutil
import subprocess
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

RELEASE = "d6fb4f4"  # the first
ROOT = Path(__file__).resolve().parents[1]
ARMY_FILE = Path(__file__).with_name("army.toml")
ARMY = "bench"
BUDGET = 1200
# More budgets than a runtime keeps requests, so that in turn each is a first roll.
NEW_BUDGETS = range(BUDGET - 500, BUDGET + 500)

_file = tomllib.loads(ARMY_FILE.read_text(encoding="utf-8"))
_entries = _file["armies"][ARMY]["units"]
NAMES = list(_entries)
COSTS = [_file["units"][name]["cost"] for name in NAMES]
WEIGHTS = [entry["weight"] for entry in _entries.values()]
AFTER_PICK = [entry["after_pick"] for entry in _entries.values()]


def baseline(seed: int, budget: int = BUDGET) -> list[str]:
    """The diary's rule, written plainly: draw among the affordable entries until there is none."""
    rng = random.Random(seed)
    weights = list(WEIGHTS)
    picks = []
    while affordable := [i for i, cost in enumerate(COSTS) if cost <= budget]:
        [pick] = rng.choices(affordable, [weights[i] for i in affordable])
        picks.append(NAMES[pick])
        budget -= COSTS[pick]
        weights[pick] *= AFTER_PICK[pick]
    return picks


def release_source(folder: Path) -> Path:
    """Unpack the first release from git, and return what to put on PYTHONPATH."""
    archive = folder / "release.zip"
    subprocess.run(["git", "archive", "-o", archive, RELEASE, "src"], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, folder)
    return folder / "src"


def over_seeds(roll: Callable[[int], object], rolls: int) -> Callable[[], None]:
    """A job that calls `roll` with each seed from 0 to `rolls` - 1."""

    def job() -> None:
        for seed in range(rolls):
            roll(seed)

    return job


def best_times(
    *jobs: Callable[[], object], rounds: int = 15, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Each job's least time in seconds. The jobs take turns, so a busy spell slows them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for i, job in enumerate(jobs):
            start = clock()
            job()
            best[i] = min(best[i], clock() - start)
    return best


def row(
    name: str, figure: str, ratio: float, target: float | None = None, *, at_least: bool = False
) -> bool:
    """Print a figure with its ratio to the baseline, and say whether the ratio meets the target."""
    shown = f"{name:<28}{figure:>14}{ratio:>14,.2f}x"
    if target is None:
        print(shown)
        return True
    met = ratio >= target if at_least else ratio <= target
    goal = f"target {'>=' if at_least else '<='} {target:,.10g}x"
    print(f"{shown}   {goal:<23}{'ok' if met else 'MISSED'}")
    return met
