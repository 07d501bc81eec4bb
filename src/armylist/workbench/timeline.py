"""When each thing can really be met. It rolls nothing, so it does not wait for the kernel."""

from functools import lru_cache
from threading import Lock
from time import monotonic
from typing import Any

from ..analysis.disk_cache import DiskCache, digest
from ..analysis.met import met_in, spans_of
from ..analysis.reach import reach
from ..authoring.listing import runs
from ..runtime.campaign import Campaign
from .battles import with_own_forces
from .bodies import TimelineRequest
from .work import Snapshot

PART_SECONDS = 1.0


def timeline(now: Snapshot, body: TimelineRequest) -> dict[str, Any]:
    """`left` counts the missions that are not in the answer yet. The next request goes on."""
    found, started = _timeline_of(now.source.campaign), monotonic()
    with found.lock:
        while found.left:
            now.task.step()
            found.add_next(now.task.work.results)
            if body.part is not None and monotonic() - started > PART_SECONDS:
                break
        return {"left": len(found.left)} | {
            kind: {name: runs(points) for name, points in things.items()}
            for kind, things in found.spans.items()
        }


class _Timeline:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.lock = campaign, Lock()
        self.left = with_own_forces(campaign, campaign.missions)
        self.spans = spans_of(campaign, [])
        self._digests: dict[int, str] = {}  # missions share most of what they are made from

    def add_next(self, results: DiskCache) -> None:
        campaign, mission = self.campaign, self.left[-1]
        key = digest(("met", *map(self._digest, (campaign.inputs, *reach(campaign, mission)))))
        if (met := results.get(key)) is None:
            results.put(key, met := met_in(campaign, mission, {}))
        for (kind, name), points in met.spans.items():
            self.spans[kind][name] |= points
        self.left.pop()

    def _digest(self, thing: object) -> str:
        if id(thing) not in self._digests:
            self._digests[id(thing)] = digest(thing)
        return self._digests[id(thing)]


_timeline_of = lru_cache(maxsize=1)(_Timeline)
