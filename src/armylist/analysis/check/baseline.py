"""A baseline: the warnings that a studio knows of, one a line, by lint and key alone."""

from collections.abc import Iterable
from pathlib import Path

from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import key_text
from ...runtime.errors import CampaignError, Problem, quote, refusal, suggest
from ...runtime.files import read_text
from .findings import RawFinding
from .lints import LINTS
from .merging import subject_of

HEADER = "# armylist baseline 1"
MAX_BYTES = 4_000_000
WARNINGS = [*(n for n, lint in LINTS.items() if lint.severity == "warning"), "expect-undecided"]


def line_for(source: SourceCampaign, raw: RawFinding) -> str:
    """A rule's only key is its number, which an edit may move, so `about` stands for it."""
    path = () if raw.path[:1] == ("expect",) else subject_of(source, raw)
    key = ".".join(key_text(str(part)) for part in path)
    return " ".join(filter(None, (raw.rule, key, raw.about and key_text(raw.about))))


def lint_of(line: str) -> str:
    return line.partition(" ")[0]


def read_baseline(path: Path) -> set[str]:
    lines = _lines(path, "Write one with --write-baseline.")
    known = {line: n for n, line in enumerate(lines, 1) if line and not line.startswith("#")}
    problems = [Problem(str(path), n, why) for line, n in known.items() if (why := _fault(line))]
    if problems:
        raise CampaignError(problems)
    return set(known)


def _fault(line: str) -> str:
    lint = lint_of(line)
    if line.startswith(("<<<<<<<", "=======", "|||||||", ">>>>>>>")):
        return "this line is left from a merge. Delete it, or write the baseline again."
    if lint in WARNINGS:
        return "" if line != lint else f"{lint} needs a space, and then the key that it is about."
    if lint in LINTS or lint == "expect":
        return f"{lint} is an error, and a baseline hides only warnings. Delete the line."
    return f"there is no lint {quote(lint)}. {suggest(lint, WARNINGS)}"


def comments_in(path: Path) -> dict[str, list[str]]:
    """By the line below them. Raises unless a baseline may be written here, so call it early."""
    if path.suffix.lower() == ".toml":
        raise refusal(path, "would be taken for a campaign file. Name it such as baseline.txt.")
    found: dict[str, list[str]] = {}
    above: list[str] = []
    for line in _lines(path, "It is left as it is. Choose another path.") if path.exists() else ():
        if not line.startswith("#"):
            found.setdefault(line, []).extend(above)
            above = []
        elif line != HEADER:
            above.append(line)
    found.setdefault("", []).extend(above)
    return found


def baseline_bytes(path: Path, known: Iterable[str]) -> bytes:
    """A comment stays above its line. One that is above no line goes to the top."""
    comments = comments_in(path)
    lines = [HEADER, *comments[""], ""]
    for line in sorted(known):
        lines += [*comments.get(line, ()), line]
    return "".join(f"{line}\n" for line in lines).encode()


def _lines(path: Path, fix: str) -> list[str]:
    if not path.is_file():
        raise refusal(path, f"{'is not a file' if path.exists() else 'does not exist'}. {fix}")
    text = read_text(path, MAX_BYTES, f"A baseline is. {fix}").removeprefix("\ufeff")
    lines = [line.strip() for line in text.split("\n")]
    if lines[0] != HEADER:
        raise refusal(path, f"is not a baseline, whose first line is {quote(HEADER)}. {fix}", 1)
    return lines
