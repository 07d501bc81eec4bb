"""The numbers of a campaign that `tune` may change, and those that a request reads."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...analysis.windows import offset_progress, window
from ...authoring.load.merge import ancestry
from ...authoring.load.model import Group, Mission
from ...authoring.load.source import SourceCampaign, depth_in
from ...authoring.load.spans import KeyPath
from ...runtime.context import Context, Index
from ...runtime.errors import RequestError, quote, suggest
from ...runtime.format import has_source
from ...runtime.layout import Groups, Layout, MissionChoice, OneForce, ResolvedBattle, with_inputs
from ...runtime.request import Request

Setting = KeyPath  # of an entry's weight or after_pick, an army's or mission's weight, or a share
POINTS, FACTORS = "points", "factors"  # kinds of change that can be held


def entry_setting(army: str, entry: str, key: str) -> Setting:
    return ("armies", army, "units", entry, key)


def army_setting(campaign: Index, request: Request, army: str) -> Setting:
    """`request` is that of one force."""
    return (*Context(campaign, request).source()[1], "armies", army, "weight")


class Draw(NamedTuple):
    """Among two or more missions."""

    choice: MissionChoice
    weights: list[Setting]  # of its options
    request: Request  # with the progress and the `number` at which it reads them


def settings_in(battle: ResolvedBattle) -> Iterator[tuple[Setting, Request | None]]:
    """Each that can matter to a request, with the request that reads it."""
    yield from _in_layout(battle.index, battle.layout)
    for draw in draws_in(battle.index, battle.layout, battle.request):
        yield from ((setting, draw.request) for setting in draw.weights)


def draws_in(campaign: Index, layout: Layout, request: Request) -> Iterator[Draw]:
    at: KeyPath = ("missions", layout.mission)
    places = [(at, layout.source, request)]
    groups = {group["id"]: group for group in campaign.missions[layout.mission].get("groups", ())}
    for copy in layout.source.copies if isinstance(layout.source, Groups) else ():
        group = groups[copy.group]
        path = (*at, "groups", copy.group) if has_source(group) else at
        moved = request._replace(progress=offset_progress(group, request.progress))
        places.append((path, copy.source, with_inputs(moved, number=copy.number)))
    for path, source, inner in places:
        if isinstance(source, MissionChoice):
            layouts = [option.layout for option in source.options]
            if len(layouts) > 1:
                yield Draw(
                    source, [(*path, "missions", x.mission, "weight") for x in layouts], inner
                )
            for each in layouts:
                yield from draws_in(campaign, each, inner)


def _in_layout(
    campaign: Index, layout: Layout, *, handed: bool = False
) -> Iterator[tuple[Setting, Request | None]]:
    """Shares matter only in a mission that has a budget, or is `handed` one."""
    handed = handed or layout.budget is not None
    copies = layout.source.copies if isinstance(layout.source, Groups) else ()
    sharing = dict.fromkeys(copy.group for copy in copies if copy.budget is None)
    for group in sharing if handed and len(sharing) > 1 else ():
        yield ("missions", layout.mission, "groups", group, "share"), None
    inner: list[tuple[object, bool]] = [(c.source, handed or c.budget is not None) for c in copies]
    for source, has_supply in inner or [(layout.source, handed)]:
        for option in source.options if isinstance(source, MissionChoice) else ():
            yield from _in_layout(campaign, option.layout, handed=has_supply)
        if isinstance(source, OneForce):
            for pool in source.pools:
                if len(source.pools) > 1:
                    yield army_setting(campaign, source.request, pool.army), source.request
                for entry in pool.entries if len(pool.entries) > 1 else ():
                    for key in ("weight", "after_pick"):
                        yield entry_setting(pool.army, entry.id, key), source.request


def value_of(source: SourceCampaign, path: KeyPath) -> Any:
    """With what it inherits, and defaults. A factor that is left out is 1."""
    value: Any = source.file
    for key in path:
        if isinstance(value, dict) and key not in value:
            return 1
        value = value[key] if isinstance(value, dict) else getattr(value, str(key))
    return [tuple(point) for point in value] if isinstance(value, list) else value


def givers(source: SourceCampaign, setting: Setting, path: KeyPath) -> Iterator[Setting]:
    """A setting, then the same in each ancestor that it would follow. `path` may be a factor's."""
    section, name = str(setting[0]), str(setting[1])
    for each in ancestry(source.written[section], name):
        if depth_in(source.resolved, (section, each, *setting[2:-1])) == len(setting) - 1:
            yield (section, each, *setting[2:])
        if depth_in(source.written, (section, each, *path[2:])) == len(path):
            return


def progress_in_use(campaign: Index) -> dict[KeyPath, set[int]]:
    """For each army and mission, the progress at which some mission may read it."""
    found: dict[KeyPath, set[int]] = {}
    for name, mission in campaign.missions.items():
        groups = mission.get("groups", ())
        moved = any(group["progress_offset"] for group in groups)
        found["missions", name] = steps = set(range(101) if moved else window(mission))
        for option in (each for thing in (mission, *groups) for each in thing["armies"]):
            own = steps.intersection(window(campaign.armies[option["army"]]))
            found.setdefault(("armies", option["army"]), set()).update(own)
    return found


class HeldValues:
    """What `--hold` names. A held value is held in the parents that it is inherited from, too."""

    def __init__(self, source: SourceCampaign, names: Iterable[str]) -> None:
        known: dict[str, list[Setting]] = {}
        for setting, own in _named(source):
            whole = (".".join(map(str, setting[:end])) for end in range(2, len(setting) + 1))
            for name in (*own, *whole):
                known.setdefault(name, []).append(setting)
        self.settings, self.kinds = set[Setting](), set[str]()
        for name in names:
            if name in known:
                self.settings.update(each for s in known[name] for each in givers(source, s, s))
            elif name in (POINTS, FACTORS):
                self.kinds.add(name)
            else:
                fix = suggest(name, [*known, POINTS, FACTORS])
                raise RequestError(f"There is no entry, army or group {quote(name)} to hold. {fix}")


def _named(source: SourceCampaign) -> Iterator[tuple[Setting, tuple[str, ...]]]:
    for name, army in source.file.armies.items():
        for entry in army.units:
            for key in ("weight", "after_pick"):
                yield entry_setting(name, entry, key), (entry, f"{name}.{entry}", name)
    for name, mission in source.file.missions.items():
        for kind, option in _options(mission):
            yield ("missions", name, kind, option, "weight"), (name, f"{name}.{option}", option)
        for key, group in mission.groups.items():
            at, names = ("missions", name, "groups", key), (name, key, f"{name}.{key}")
            yield (*at, "share"), names
            for kind, option in _options(group):
                yield (*at, kind, option, "weight"), (*names, f"{name}.{option}", option)


def _options(thing: Mission | Group) -> list[tuple[str, str]]:
    return [(kind, name) for kind in ("armies", "missions") for name in getattr(thing, kind)]
