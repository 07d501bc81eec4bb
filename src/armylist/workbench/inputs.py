"""The campaign's inputs as the page sees them: what each is, and what reads it."""

from typing import Any

from ..analysis.grid import uses_of
from ..analysis.reach import drawn_on, fieldings_in
from ..analysis.windows import rosters
from ..authoring.edit.changes import Assignment, Change
from ..authoring.load.merge import SECTIONS
from ..authoring.load.source import SourceCampaign
from ..runtime.context import Index
from ..runtime.inputs import BUILT_IN, to_value

OPEN_ENDS = ("inf", "-inf")


def inputs_state(source: SourceCampaign) -> dict[str, Any]:
    """`read_by` has the things that name an input. `reads` has all that a roll depends on."""
    campaign = source.campaign
    own = {
        (section, name): uses_of([thing, *thing.get("groups", ())]).keys() - {"progress"}
        for section in SECTIONS
        for name, thing in getattr(campaign, section).items()
    }
    by_rules = {("expect", n): set(rule.when) for n, rule in enumerate(source.file.expect)}
    inputs = {
        name: {
            **data,
            "default": to_value(data, data["default"]),
            "built_in": name in BUILT_IN,
            "read_by": [path for path, names in (*own.items(), *by_rules.items()) if name in names],
        }
        for name, data in {**campaign.inputs, **BUILT_IN}.items()
    }
    of_thing = {id(getattr(campaign, section)[name]): each for (section, name), each in own.items()}
    of_source = {  # a group's own are among its mission's
        id(each): set().union(
            *(of_thing.get(id(t), ()) for t in (each, *drawn_on(campaign, [each])))
        )
        for mission in campaign.missions.values()
        for each in (mission, *mission.get("groups", ()))
    }
    missions = {
        name: sorted(set().union(*(of_source[id(each)] for each in fieldings_in(campaign, name))))
        for name in campaign.missions
    }
    armies = {
        army["id"]: sorted(
            own[kind, army["id"]].union(
                own["factions", army["faction"]], *(own["units", unit] for unit in units)
            )
        )
        for kind, army, units in rosters(campaign)
        if kind == "armies"
    }
    return {"inputs": inputs, "reads": {"missions": missions, "armies": armies}}


def with_open_ends(campaign: Index, change: Change) -> Change:
    """JSON has no infinity, so the open end of a gate comes as text. The file gets the number."""
    if not isinstance(change, Assignment) or change.path[-2:-1] != ("when",):
        return change
    data = {**campaign.inputs, **BUILT_IN}.get(str(change.path[-1]))
    if not data or data["kind"] != "number" or not isinstance(change.value, list):
        return change
    ends = [float(end) if end in OPEN_ENDS else end for end in change.value]
    return change.model_copy(update={"value": ends})
