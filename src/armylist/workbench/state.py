"""The draft, as the page is told of it."""

import hashlib
from typing import Any

from ..analysis.reach import armies_of
from ..analysis.windows import in_play, rosters, window
from ..authoring.drafts.draft import Conflict, Draft
from ..authoring.edit.inheritance import inherited
from ..authoring.edit.text.layout import shortened, toml_text
from ..authoring.listing import runs
from ..authoring.load.consistency import references
from ..authoring.load.documents import DEMO
from ..authoring.load.folders import real
from ..authoring.load.merge import SECTIONS
from ..authoring.load.source import SourceCampaign
from ..authoring.load.spans import KeyPath
from .battles import battles_state
from .colours import KINDS, Colours
from .inputs import inputs_state


def state(draft: Draft, colours: Colours) -> dict[str, Any]:
    source, saved, campaign = draft.source, draft.saved, draft.source.campaign
    root = draft.store.roots[0]
    colours.meet(campaign)
    missions = {name: set(window(mission)) for name, mission in campaign.missions.items()}
    return {
        "revision": draft.revision,
        "campaign_key": campaign_key(source_names(draft)),
        "title": source.file.name or ("demo" if draft.demo else root.resolve().stem),
        "source": "demo" if draft.demo else str(root),
        "mods": [str(mod) for mod in draft.store.roots[1:]],
        "demo": draft.demo,
        "dirty": draft.dirty,
        "draft_kept": draft.kept,
        "undo": draft.undos[-1][0] if draft.undos else None,
        "redo": draft.redos[-1][0] if draft.redos else None,
        "conflict": draft.conflict and _conflict(draft, draft.conflict),
        "missing": [str(path) for path in draft.missing],
        "disk_problems": draft.disk_problems,
        "written": _with_bare_weights(source.written),
        "inherited": {
            section: inherited(source.written.get(section, {}), section)
            for section in ("armies", "missions")
        },
        "battles": battles_state(campaign),
        "resolved": _with_bare_weights(source.file.model_dump()),
        "rule_missions": list(map(source.missions_of, source.file.expect)),
        "changed": {section: _changed(saved, source, section) for section in SECTIONS},
        "colours": {
            kind: {name: colours[kind, name].colour for name in getattr(campaign, kind)}
            for kind in KINDS
        },
        "spans": {
            kind: {name: runs(points) for name, points in things.items()}
            for kind, things in [*in_play(campaign).items(), ("missions", missions)]
        },
        "used_by": _used_by(source),
        **inputs_state(source),
    }


def source_names(draft: Draft) -> list[str]:
    """The campaign and its mods, as a command in any folder names them."""
    return ["demo" if root == DEMO else str(real(root)) for root in draft.store.roots]


def campaign_key(names: list[str]) -> str:
    return hashlib.sha256(ascii(names).encode()).hexdigest()[:16]


def _conflict(draft: Draft, conflict: Conflict) -> dict[str, Any]:
    """A value of None is not there."""

    def shown(path: KeyPath, value: Any) -> str | None:
        return None if value is None else toml_text(shortened(path, value))

    return {
        "diff": draft.diff(conflict.disk),
        "problems": conflict.merge.problems,
        "differences": [
            {"name": name, "by": by, "mine": shown(path, mine), "disk": shown(path, disk)}
            for name, (path, mine, disk, by) in conflict.merge.differences.items()
        ],
    }


def _with_bare_weights(campaign: dict[str, Any]) -> dict[str, Any]:
    """A copy in which a mission's army is a table only if it has more than a weight."""

    def short(army: dict[str, Any]) -> Any:
        return army if any(army[key] for key in army.keys() - {"weight"}) else army["weight"]

    missions = {
        name: {**mission, "armies": {army: short(line) for army, line in mission["armies"].items()}}
        for name, mission in campaign.get("missions", {}).items()
        if "armies" in mission
    }
    return {**campaign, "missions": campaign["missions"] | missions} if missions else campaign


def _changed(saved: SourceCampaign, source: SourceCampaign, section: str) -> list[str]:
    old, new = saved.written.get(section, {}), source.written.get(section, {})
    return [name for name in old | new if old.get(name) != new.get(name)]


def _used_by(source: SourceCampaign) -> dict[str, dict[str, list[Any]]]:
    """A rule's use is ["expect", its number]."""
    users: dict[str, dict[str, dict[Any, None]]] = {
        section: {name: {} for name in getattr(source.file, section)} for section in SECTIONS
    }
    for kind, owner, units in rosters(source.campaign):
        users["factions"][owner["faction"]][kind, owner["id"]] = None
        for unit in units:
            users["units"][unit][kind, owner["id"]] = None
    for section, name, path in references(source.written):
        if section != "missions":
            users[section][name][path[:2]] = None
    for mission in source.campaign.missions:
        for army in armies_of(source.campaign, mission):
            users["armies"][army]["missions", mission] = None
    return {
        section: {name: list(each) for name, each in users[section].items()}
        for section in ("factions", "units", "armies")
    }
