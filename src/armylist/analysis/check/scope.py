"""What a check covers: which rules apply to a mission, and which lints are silenced where."""

from collections.abc import Iterator

from ...authoring.load.merge import SECTIONS
from ...authoring.load.model import Rule
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import KeyPath
from ...runtime.errors import CampaignError, quote, suggest
from ..disk_cache import Digests
from ..reach import reach
from .lints import LINTS, Lint


class Scope:
    def __init__(self, source: SourceCampaign) -> None:
        self.file, self.campaign = source.file, source.campaign
        self._digests = Digests()
        self._rules: dict[str, dict[int, Rule]] = {}
        for number, rule in enumerate(self.file.expect):
            for name in source.missions_of(rule):
                self._rules.setdefault(name, {})[number] = rule
        self.silenced = {path: names for path, names in _silences(source) if names}
        unknown = [
            source.problem((*path, "silence"), no_lint(name))
            for path, name in unknown_lints(source)
        ]
        if unknown:
            raise CampaignError(dict.fromkeys(unknown))

    def rules_of(self, mission: str) -> dict[int, Rule]:
        return self._rules.get(mission, {})

    def made_from(self, mission: str) -> object:
        """All that the mission's result depends on."""
        things = reach(self.campaign, mission)
        ids = {thing["id"] for thing in things}
        silenced = {
            path: names for path, names in self.silenced.items() if ids.issuperset(path[1:2])
        }
        return self._digests.of(things), self.campaign.inputs, self.rules_of(mission), silenced

    def reported(self, lint: Lint, path: KeyPath, mission: str = "") -> bool:
        """A lint is silenced on its subject, what holds that, or its mission, unit or faction."""
        places = [path[:length] for length in range(len(path) + 1)] + [("missions", mission)]
        file = self.file
        if path and path[0] in ("armies", "lists"):
            thing = (file.armies if path[0] == "armies" else file.lists)[str(path[1])]
            places.append(("factions", thing.faction or ""))
        if path[2:3] == ("units",):
            places.append(("units", file.armies[str(path[1])].units[str(path[3])].unit or path[3]))
        return not any(lint.name in self.silenced.get(place, ()) for place in places)


def unknown_lints(source: SourceCampaign) -> list[tuple[KeyPath, str]]:
    """Each silenced name that is no lint, with the thing that silences it."""
    return [
        (path, name) for path, names in _silences(source) for name in names if name not in LINTS
    ]


def no_lint(name: str) -> str:
    return f"there is no lint {quote(name)}. {suggest(name, LINTS)}"


def _silences(source: SourceCampaign) -> Iterator[tuple[KeyPath, list[str]]]:
    file = source.file
    yield (), file.silence
    for section in SECTIONS:
        for name, thing in getattr(file, section).items():
            yield (section, name), thing.silence
    for name, mission in file.missions.items():
        for key, group in mission.groups.items():
            yield ("missions", name, "groups", key), group.silence
    for name, army in file.armies.items():
        for key, entry in army.units.items():
            yield ("armies", name, "units", key), entry.silence
