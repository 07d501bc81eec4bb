"""Whole commands on a campaign with 818 missions of pods."""

import sys
import tempfile
from pathlib import Path

from common import ROOT, baseline, best_times, over_seeds, row
from squad_campaign import squad_text
from studio import Runner

BASELINE_ROLLS = 10_000


def main() -> int:
    [base] = best_times(over_seeds(baseline, BASELINE_ROLLS), rounds=3)
    print(f"A baseline roll takes {base / BASELINE_ROLLS * 1e6:.0f} us.")
    met = []
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(ROOT / "src", Path(folder))
        Path(folder, "old.toml").write_text(squad_text(), encoding="utf-8")
        for name, edit, line, seconds in (
            ("load and roll", "", "roll game.toml --mission pod1 --progress 5", 3),
            ("check, empty cache", "", "check game.toml", 120),
            ("check, one pod edited", "pod", "check game.toml", 10),
            ("check, one weight edited", "weight", "check game.toml", 10),
            ("diff of that weight", "weight", "diff old.toml game.toml", None),
            ("report, empty cache", "", "report game.toml -o report.html", None),
            ("tune of five missions", "rule", "tune game.toml", None),
        ):
            Path(folder, "game.toml").write_text(squad_text(edit), encoding="utf-8")
            took = runner.time(line, empty=not edit)
            rolls = BASELINE_ROLLS / base
            met.append(row(name, f"{took:.1f} s", took * rolls, seconds and round(seconds * rolls)))
        met.append("1 of 1 rule held" in runner.printed)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
