"""What `check` reports."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...authoring.load.spans import KeyPath
from ...runtime.errors import Problem
from ...runtime.inputs import InputValue
from ...runtime.request import Request
from ..commands import flags_of
from .reason_lists import Cause


class Example(NamedTuple):
    """A force that shows a finding. `roll` replays it."""

    mission: str
    progress: int
    budget: int
    seed: int
    inputs: tuple[tuple[str, InputValue], ...] = ()

    @property
    def flags(self) -> list[str]:
        request = Request(self.mission, progress=self.progress, inputs=self.inputs)
        return flags_of(request, self.seed)

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"inputs": dict(self.inputs)}


class Diagnosis(NamedTuple):
    """`key` is the one that the fix changes. If it is empty, the lint's own stands."""

    cause: str
    fix: str
    key: KeyPath = ()


class FixTarget(NamedTuple):
    """The key whose change can clear a finding, and a request that shows the finding."""

    path: KeyPath
    request: Request | None = None

    def to_json(self) -> dict[str, Any]:
        at = self.request
        point = at and {"mission": at.mission, "progress": at.progress, "inputs": dict(at.inputs)}
        return {"path": list(self.path), "point": point}


class RawFinding(NamedTuple):
    """What one mission shows, before its line is looked up, which any edit may move.

    Those of one lint are merged if they have one `cause`, or with none, if they have one `path`.
    """

    rule: str
    severity: str
    message: str
    fix: str
    path: KeyPath
    target: FixTarget
    example: Example | None = None
    mission: str = ""  # that shows it, if it takes one
    size: float = 0  # to compare with those of the same rule and path
    cause: Cause = frozenset()
    about: str = ""  # what it is about, with no measured figure, where the path does not say
    details: tuple[str, ...] = ()  # what the message cuts short
    depth: int = 0  # how many groups and drawn missions lie between that mission and the fault


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str  # "error" or "warning"
    message: str
    fix: str
    place: Problem  # of the value to change
    example: Example | None
    missions: list[str]  # that show it; the message quotes the first
    details: list[str]  # what the message leaves out
    target: FixTarget

    def to_json(self, details: bool = False) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            "mend": self.fix,
            "file": self.place.file,
            "line": self.place.line,
            "cell": self.place.cell,
            "path": list(self.place.path),
            "example": self.example and self.example.to_json(),
            "missions": self.missions,
        } | ({"details": self.details} if details else {})


@dataclass(frozen=True)
class Verdict:
    """How one `[[expect]]` rule fared. Its measure ran from `low` to `high`."""

    text: str
    status: str  # "held", "broken", "undecided", or "skipped" if the pins leave it nowhere
    low: float | None
    high: float | None
    shown: str  # the two, for a person


@dataclass(frozen=True)
class CheckResult:
    findings: list[Finding]
    rules: list[Verdict]
    notes: list[str]
    hidden: int | None = None  # by a baseline, if there is one
    gone: list[str] = field(default_factory=list)  # its lines that no longer hide anything

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def to_json(self, details: bool = False) -> dict[str, Any]:
        baseline = {"hidden": self.hidden, "gone": self.gone}
        return {
            "findings": [finding.to_json(details) for finding in self.findings],
            "rules": [{"text": rule.text, "status": rule.status} for rule in self.rules],
            "notes": self.notes,
        } | ({} if self.hidden is None else {"baseline": baseline})
