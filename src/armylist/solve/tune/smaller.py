"""A large campaign without the missions that no rule reaches. Each trial loads its campaign."""

from collections.abc import Iterable
from pathlib import Path

from ...analysis.reach import fieldings_in
from ...authoring.edit.text.layout import dumps
from ...authoring.load.documents import parse
from ...authoring.load.merge import ancestry
from ...authoring.load.source import SourceCampaign
from ...runtime.errors import CampaignError

FEWEST_LEFT_OUT = 100  # missions, to be worth it


def only_missions(source: SourceCampaign, names: Iterable[str]) -> SourceCampaign | None:
    """As one file, with all that these missions draw and extend. None if that saves little."""
    campaign, written = source.campaign, source.written.get("missions", {})
    things = (thing for name in set(names) for thing in fieldings_in(campaign, name))
    drawn = {each["id"] for each in things if campaign.missions.get(each["id"]) is each}
    kept = {each for name in drawn for each in ancestry(written, name)}
    if len(written) - len(kept) < FEWEST_LEFT_OUT:
        return None
    data = source.written | {"missions": {name: written[name] for name in written if name in kept}}
    try:
        return SourceCampaign([parse(Path("campaign.toml"), dumps(data))])
    except CampaignError:  # such as an `unset` of a key that a mod has since taken away
        return None
