"""Time and peak memory at ten times the usual size of a campaign, as ratios to the usual size.

Each job runs in a process of its own, after a warm-up on a small campaign, so that neither
imports nor the sampler's compilation hide how it grows. It needs Linux or macOS.
"""

import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from common import ARMY, ARMY_FILE, NAMES, best_times, over_seeds, row
from squad_campaign import squad_campaign

import armylist
from armylist.authoring.edit.text.layout import dumps
from armylist.cli import main as cli
from workbench import WEIGHTS, workbench

SIZE = 4  # the usual one
VIEW = {"mission": "m0_0", "progress": 30}


def campaign_text(factions: int) -> str:
    """Each faction has 25 units, 5 armies and 5 missions.

    Every fourth has the same numbers, so the work truly grows with the size.
    """
    lines = ["format = 1"]
    for f in range(factions):
        rng = random.Random(f % SIZE)
        lines.append(f"[factions.f{f}]")
        for u in range(25):
            first = rng.choice([0, 0, 0, 20, 40])
            lines.append(f"[units.u{f}_{u}]\ncost = {rng.randrange(40, 330, 10)}")
            lines.append(f'progress = [{first}, 100]\ntags = ["t{u % 4}"]')
        for a in range(5):
            lines.append(f'[armies.a{f}_{a}]\nfaction = "f{f}"\nlimits.t3.max = 4')
            for u in range(5 * a, 5 * a + 12):
                weight = rng.choice([10, 40, 100, [[0, 10], [60, 50]]])
                lines.append(f"units.u{f}_{u % 25} = {{ weight = {weight}, after_pick = 0.7 }}")
            lines.append(f"[missions.m{f}_{a}]\nbudget = [[0, {450 + a}], [100, 2000]]")
            lines.append(f"progress = [{15 * a}, {15 * a + 40}]")
            lines.append(f"armies = {{ a{f}_{a} = 2, a{f}_{(a + 1) % 5} = 1 }}")
        lines.append(f'[[expect]]\nmission = "m{f}_0"\ntag = "t3"\nmean = [0, 4]')
    return "\n".join(lines) + "\n"


def battles_text(size: int) -> str:
    return dumps(squad_campaign(schedules=10 * size, pods=8 * size))


def copies_text(size: int) -> str:
    """One battle. Its copies pass on supply, and some are left out."""
    return f"""{ARMY_FILE.read_text(encoding="utf-8")}
[missions.m]
budget = {7_500 * size}
armies.{ARMY} = 1
groups.pod = {{ count = {25 * size}, chance_pct = 90 }}
"""


def inputs_text(size: int) -> str:
    """One mission, with 120 combinations for each step of size, and other weights in each."""
    return f"""{ARMY_FILE.read_text(encoding="utf-8")}
[inputs]
level.range = [1, {2 * size}]
players.range = [1, 5]

[armies.varied]
extends = "{ARMY}"
units.{NAMES[0]}.weight_by.level = [[1, 1], [{2 * size}, 3]]

[missions.m]
progress = [0, 11]
budget = [[0, 600], [11, 900]]
budget_by.players = [[1, 1], [5, 2]]
armies.varied = 1
"""


def command(name: str, output: str, *flags: str) -> Callable[[Path], object]:
    return lambda path: cli([name, str(path), "-o", str(path.with_name(output)), *flags])


def check(path: Path) -> object:
    from armylist.analysis.check import run
    from armylist.formats.sources import load_source

    return run.check(load_source(path))


def roll(path: Path) -> object:
    return armylist.load(path).roll("m", seed=0)


def odds(path: Path) -> object:
    return armylist.odds(armylist.load(path), "m", samples=2_000)


class Job(NamedTuple):
    run: Callable[[Path], object]
    rounds: int = 1
    text: Callable[[int], str] = campaign_text
    clock: Callable[[], float] = time.perf_counter


export_json = command("export", "out.json", "--to", "json", "--force")
JOBS = {
    "load": Job(armylist.load, 25),
    "export json": Job(export_json, 25),
    "export xlsx": Job(command("export", "out.xlsx", "--to", "xlsx", "--force")),
    "check": Job(check),
    "report": Job(command("report", "out.html")),
    "battles: load": Job(armylist.load, 3, battles_text, time.process_time),
    "battles: export json": Job(export_json, 3, battles_text, time.process_time),
    "battles: check": Job(check, 1, battles_text, time.process_time),
    "copies: roll": Job(roll, 3, copies_text, time.process_time),
    "copies: odds": Job(odds, 1, copies_text, time.process_time),
    "inputs: check": Job(check, 1, inputs_text, time.process_time),
}


def measure(name: str, size: int) -> tuple[float, int]:
    """Seconds and peak memory."""
    job, rounds, text, clock = JOBS[name]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as sys.stdout:
        path = Path(folder, "campaign.toml")
        path.write_text(text(1), encoding="utf-8")
        job(path)
        path.write_text(text(size), encoding="utf-8")
        # Rounds of equal length, or the short ones would more often fall in a quiet spell.
        repeats = 10 * SIZE // size if rounds > 1 else 1
        [took] = best_times(over_seeds(lambda _: job(path), repeats), rounds=rounds, clock=clock)
    return took / repeats, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def alone(name: str, size: int) -> tuple[float, int]:
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:  # its peak starts anew
        return process.submit(measure, name, size).result()


@contextmanager
def calls(factions: int) -> Iterator[dict[str, Callable[[], object]]]:
    """What a designer or a game waits for. No call is the same as an earlier one."""
    text, path = campaign_text(factions), ["armies", "a0_0", "units", "u0_0", "weight"]
    with tempfile.TemporaryDirectory() as folder, workbench(text) as client:
        Path(folder, "campaign.toml").write_text(text, encoding="utf-8")
        campaign = armylist.load(folder)

        def post(route: str, **body: object) -> object:
            edits = [{"op": "put", "path": path, "value": next(WEIGHTS)}]
            return client.post(f"/api/{route}", json={**body, "edits": edits}).raise_for_status()

        yield {
            "first roll": lambda: campaign.roll(**VIEW, budget=1000 + next(WEIGHTS), seed=0),
            "slider odds": lambda: post("odds", view=VIEW),
            "slider charts": lambda: post("charts", view=VIEW),
            "workbench state": lambda: client.get("/api/state"),
            "workbench edit": lambda: post("edit", **client.get("/api/pulse").json()),
        }


def main() -> int:
    met = []
    with calls(SIZE) as usual, calls(10 * SIZE) as large:
        for name in usual:
            base, took = best_times(usual[name], large[name])
            target = 12 if name.startswith("workbench") else 1.5
            met.append(row(name, f"{took * 1e3:,.1f} ms", took / base, target))
    for name in JOBS:
        (base, least), (took, peak) = alone(name, SIZE), alone(name, 10 * SIZE)
        megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
        met.append(row(name, f"{took:,.2f} s", took / base, 12))
        met.append(row("  its memory", f"{megabytes:,.0f} MB", peak / least, 10))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
