"""`check`: lints and design rules, with an exit status for a studio's CI."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option

from ..analysis.commands import roll_command
from ..analysis.wording import LISTED, plural
from ..authoring.edit.outputs import OutputGuard
from ..formats.sources import load_source
from ..runtime.errors import CampaignError, RequestError
from . import options
from .github import annotation
from .options import flag
from .output import PROBLEMS_SHOWN, print_json, progress_bar, say

if TYPE_CHECKING:
    from ..analysis.check.findings import CheckResult, Finding

FINDINGS_SHOWN = 10  # of one lint
DETAIL_WIDTH = 300


def check(
    path: options.CampaignPath,
    strict: Annotated[bool, flag("--strict", "Exit with 1 on warnings too.")] = False,
    missions: options.Missions = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="LINT", help='Report only this lint, or "expect" for rules. Repeatable.'),
    ] = None,
    pins: options.Pins = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Hide the warnings that this file lists.")
    ] = None,
    write_baseline: Annotated[
        Path | None, Option(metavar="FILE", help="List today's warnings in this file.")
    ] = None,
    show_all: Annotated[bool, flag("--all", "Cut no list short.")] = False,
    form: Annotated[
        Literal["text", "github"],
        Option("--format", metavar="FORMAT", help="text, or github for annotations."),
    ] = "text",
    no_cache: options.NoCache = False,
    mods: options.Mods = None,
    as_json: options.AsJson = False,
) -> None:
    """Test the lints and design rules on every mission, at every progress and input."""
    options.require_one_format(form, as_json)
    if write_baseline and (baseline or missions or only):
        raise RequestError(
            "--write-baseline lists every warning. Drop --baseline, --mission and --only."
        )
    from ..analysis.check import baseline as baselines
    from ..analysis.check import run
    from ..analysis.disk_cache import DiskCache

    try:
        known = baselines.read_baseline(baseline) if baseline else None
        if write_baseline:
            guard = OutputGuard([path, *(mods or [])])
            guard.require([write_baseline])
            baselines.comments_in(write_baseline)
        source = load_source(path, mods or [])
        pinned = options.input_values(source.campaign.inputs, pins)
        with progress_bar("Checking") as tick:
            found = run.gather(source, pinned, DiskCache(not no_cache), tick, None, missions, only)
    except CampaignError as error:
        for problem in error.problems[:PROBLEMS_SHOWN] if form == "github" else ():
            say(annotation("error", problem, "mistake", problem.message))
        raise
    if write_baseline:
        content = baselines.baseline_bytes(write_baseline, known := found.warnings())
        guard.write({write_baseline: content}, overwrite=True)
    result = found.result(known)
    sources = [path, *(mods or [])]
    if as_json:
        print_json(result.to_json(details=show_all))
    else:
        (_annotate if form == "github" else _show)(result.findings, sources, show_all)
        if write_baseline:
            say(f"Wrote {write_baseline}.")
        if (checked := len(found.missions)) < (every := len(source.campaign.missions)):
            say(f"Checked {checked:,} of {every:,} missions, and so not for what is unused.")
        _sum_up(result, show_all)
    if result.count("error") or (strict and result.findings):
        raise Exit(1)


def _advice(finding: "Finding", sources: list[str]) -> Iterator[str]:
    yield f"Fix: {finding.fix}"
    if finding.example:
        yield f"See: {roll_command(sources, finding.example.flags)}"


def _annotate(findings: list["Finding"], sources: list[str], show_all: bool) -> None:
    for finding in findings:
        lines = [
            finding.message,
            *(finding.details if show_all else ()),
            *_advice(finding, sources),
        ]
        say(annotation(finding.severity, finding.place, finding.rule, "\n".join(lines)))


def _show(findings: list["Finding"], sources: list[str], show_all: bool) -> None:
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.rule] += 1
        if seen[finding.rule] > FINDINGS_SHOWN and not show_all:
            continue
        colour = "red" if finding.severity == "error" else "yellow"
        say(f"{finding.place.where}: {finding.severity}: {finding.rule}", f"bold {colour}")
        say(f"  {finding.message}")
        for line in finding.details if show_all else ():
            say(fill(line, DETAIL_WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 6))
        say("".join(f"  {line}\n" for line in _advice(finding, sources)), "dim")
    _count(findings, show_all)
    if not show_all and any(each.details or seen[each.rule] > FINDINGS_SHOWN for each in findings):
        say("--all shows every finding, mission, place and reason.", "dim")


def _count(findings: list["Finding"], show_all: bool) -> None:
    counts = Counter((finding.severity, finding.rule) for finding in findings)
    width = max((len(f"{count:,}") for count in counts.values()), default=0)
    for (_, lint), count in sorted(counts.items(), key=lambda pair: (pair[0][0], -pair[1])):
        cut = f" ({FINDINGS_SHOWN} shown)" if count > FINDINGS_SHOWN and not show_all else ""
        say(f"{count:>{width + 2},} {lint}{cut}")


def _sum_up(result: "CheckResult", show_all: bool) -> None:
    if result.hidden is not None:
        say(f"The baseline hides {plural(result.hidden, 'warning')}.")
    if gone := result.gone:
        are = "is" if len(gone) == 1 else "are"
        say(f"{plural(len(gone), 'warning')} in it {are} gone, which --write-baseline drops:")
        shown = gone if show_all else gone[:LISTED]
        more = [f"and {len(gone) - len(shown):,} more"] if shown != gone else []
        say("\n".join(f"  - {line}" for line in shown + more), "dim")
    held = sum(rule.status == "held" for rule in result.rules)
    tested = sum(rule.status != "skipped" for rule in result.rules)
    rules = f" {held} of {plural(tested, 'rule')} held." if tested else ""
    counts = ", ".join(
        plural(result.count(severity), severity) for severity in ("error", "warning")
    )
    say(f"{counts}.{rules}", "bold" if result.findings else "bold green")
