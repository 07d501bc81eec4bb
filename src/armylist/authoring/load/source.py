"""A campaign as its designer wrote it: files and mods, checked, compiled and located by line."""

from collections.abc import Sequence
from typing import Any

from ...runtime.campaign import Campaign
from ...runtime.errors import Problem
from .compiler import compile_campaign
from .consistency import Consistency
from .documents import Document
from .extends import inherit
from .inputs import InputCheck
from .merge import HEIRS, apply_mod, expand, join, parents
from .missions import MissionCheck, bases
from .mistakes import InvalidCampaignError, Mistake, MistakeLog
from .model import CampaignFile, Rule
from .rules import RuleCheck, rule_missions
from .spans import KeyPath
from .tables import Table, items, lookup, tables
from .validation import validate


class SourceCampaign:
    """Raises CampaignError, with every mistake, unless the documents make a valid campaign.

    `written` is the files joined, with shorthand expanded and mods applied. `file` is the same
    with `extends` resolved and defaults filled in, and `resolved` is that without the defaults.
    `campaign` is what rolls. It lacks the missions of `bases`, which only serve as parents.
    `found` are the mistakes of a reader that left `BROKEN` values in the documents.
    """

    def __init__(
        self,
        files: Sequence[Document],
        mods: Sequence[Sequence[Document]] = (),
        found: Sequence[Problem] = (),
    ) -> None:
        self.files, self.mods = list(files), [list(mod) for mod in mods]
        self.documents = [*files, *(document for mod in mods for document in mod)]
        problems, report, valid = list(found), MistakeLog(), set[tuple[str, str, str]]()
        self.written = join(files, problems)
        for mod in mods:
            self.written = apply_mod(self.written, join(mod, problems), valid)
        validate(self.written, report)
        inputs = InputCheck(self.written, report)
        inputs.values()
        armies = inherit(tables(self.written.get("armies")), report, valid)
        missions = tables(self.written.get("missions"))
        whole = inherit(missions, report, valid, "missions")
        self.bases = bases(missions | whole, self.written.get("expect"))
        missions = {name: whole[name] for name in missions if name in whole}
        self.resolved = self.written | {"armies": armies, "missions": missions}
        inputs.together(self.resolved, self.bases)
        Consistency(self.written, report).check(armies, missions)
        MissionCheck(self.written, missions, report).check(self.bases)
        RuleCheck(self.written, missions, self.bases, report).check()
        if problems or report:
            raise InvalidCampaignError(problems, [(self.problem(*each), each) for each in report])
        self.file = CampaignFile.model_validate(self.resolved)
        self.campaign = Campaign(compile_campaign(self.file, self.bases))

    def missions_of(self, rule: Rule) -> list[str]:
        """Those that it names and that have its group, in order of id."""
        keys = rule.model_dump(include={"mission", "group"}, exclude_none=True)
        return rule_missions(keys, self.resolved["missions"], self.bases)

    def versions(self) -> list[Table]:
        """`written` and, for what a mod replaces or unsets, each file without its rules."""
        return [
            self.written,
            *(expand({**d.data, "expect": []}) for d in self.documents if self.mods),
        ]

    def owner(self, path: KeyPath) -> KeyPath:
        """Where a value is written: for an inherited one, its path in the parent that has it."""

        def holds(data: Table, path: KeyPath) -> bool:
            return depth_in(data, path) == len(path)

        while path[2:] and path[0] in HEIRS and holds(self.resolved, path):
            if holds(self.written, path):
                break
            above = reversed(parents(lookup(self.written, path[:2])))
            paths = ((path[0], parent, *path[2:]) for parent in above)
            path = next(each for each in paths if holds(self.resolved, each))
        return path

    def home(self, path: KeyPath, item: Any = None) -> tuple[Document, KeyPath]:
        """The last document that holds the most of `path`, and the path within that document.

        For an array, one that holds `item` comes first. What a mod has unset does not count.
        """
        if len(path) > 1 and path[0] == "expect" and isinstance(number := path[1], int):
            for document in self.documents:
                rules = document.data.get("expect")
                if isinstance(rules, list) and (number := number - len(rules)) < 0:
                    return document, ("expect", number + len(rules), *path[2:])
        documents = self.documents
        keys = [".".join(map(str, path[2:end])) for end in range(3, len(path) + 1)]
        for at in range(len(self.files), len(documents)):
            if any(k in keys for k in items(lookup(self.documents[at].data, (*path[:2], "unset")))):
                documents = self.documents[at:]
        holders = [d for d in documents if item is not None and item in items(lookup(d.data, path))]
        return max(reversed(holders or documents), key=lambda d: depth_in(d.data, path)), path

    def problem(self, path: KeyPath, text: str, code: str = "", item: Any = None) -> Problem:
        path = self.owner(path)
        document, inner = self.home(path, item)
        return document.describe(Mistake(inner, text, code))._replace(path=path)


def depth_in(data: Table, path: KeyPath) -> int:
    """How many of the path's keys are written. An entry's shorthand counts as its weight."""
    value: Any = data
    for depth, key in enumerate(path):
        if not isinstance(value, dict):
            return depth + (key == "weight")
        if key not in value:
            return depth
        value = value[key]
    return len(path)
