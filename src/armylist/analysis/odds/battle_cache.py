"""What the battles of one campaign work out once, and what makes two battles the same."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from ...engines.sampler import Sampler
from ...runtime.candidates import ArmyCandidate
from ...runtime.context import Context, Index
from ...runtime.format import Fielding
from ...runtime.layout import Groups, Layout, MissionChoice, OneForce, ResolvedBattle
from ...runtime.request import Request
from ...runtime.resolve import Resolved, resolve
from ..disk_cache import Digests, digest
from ..grid import uses_of
from ..reach import drawn_on
from .armies import require_can_sample
from .memo import Memo

REQUESTS_KEPT = 20_000


class _Reads(NamedTuple):
    """Of the armies or lists of one mission or group."""

    inputs: set[str]
    progress: bool
    digest: str  # of all that they are made from


class BattleCache:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._resolved, self._samplers, self._alike = (Memo(REQUESTS_KEPT) for _ in range(3))
        self._forces, self._digests = Memo(REQUESTS_KEPT), Digests()
        self._reads: dict[tuple[str | None, str | None], _Reads] = {}

    def resolved(self, request: Request) -> Resolved:
        return self._resolved.get(request, lambda: resolve(self.index, request))

    def of_force(self, request: Request) -> Resolved:
        """For the request of a force in a layout, which many battles may share."""
        return self._forces.of(request, lambda: self.resolved(self.reduced(request)))

    def sampler(self, army: ArmyCandidate) -> Sampler:
        return self._samplers.get(army.pool.problem, lambda: Sampler(require_can_sample(army).plan))

    def reduced(self, request: Request) -> Request:
        """The request without what its armies or lists never read, so that more are equal."""
        reads = self._reads_of(request)
        inputs = tuple(pair for pair in request.inputs if pair[0] in reads.inputs)
        return request._replace(inputs=inputs, progress=request.progress * reads.progress)

    def force_key(self, request: Request) -> Hashable:
        """Requests with equal keys have the same candidates, whatever their missions."""
        reduced = self.reduced(request)._replace(mission=None, group=None)
        return reduced, self._reads_of(request).digest

    def signature(self, battle: ResolvedBattle, *, with_reasons: bool) -> Hashable:
        """Two battles with equal signatures, in any campaigns, have the same units for every seed.

        `with_reasons`, they also give the same reasons for what they cannot field.
        """
        made: dict[int, Hashable] = {}  # layouts may be shared

        def of(part: Layout | Groups | MissionChoice | OneForce) -> Hashable:
            if isinstance(part, OneForce):
                return self.reduced(part.request), self._reads_of(part.request).digest
            if isinstance(part, Groups):
                return part.carry_over, tuple((*c[:-1], of(c.source)) for c in part.copies)
            if isinstance(part, MissionChoice):
                options = tuple((option.weight, of(option.layout)) for option in part.options)
                return options, repr(part.out) if with_reasons else ""
            if id(part) not in made:
                made[id(part)] = digest((*part[:-1], of(part.source)))
            return made[id(part)]

        return battle.request._replace(progress=0, inputs=()), of(battle.layout)

    def _reads_of(self, request: Request) -> _Reads:
        if (found := self._reads.get(key := (request.mission, request.group))) is None:
            source = Context(self.index, request).source()[0]
            alike = repr([source["armies"], source["lists"]])
            found = self._reads[key] = self._alike.get(alike, partial(self._read_by, source))
        return found

    def _read_by(self, source: Fielding) -> _Reads:
        things = [*source["armies"], *drawn_on(self.index, [source])]
        steps = (uses := uses_of(things)).get("progress")
        varies = bool(steps and (steps.curved or any(0 < mark < 100 for mark in steps.marks)))
        inputs = [data for name, data in self.index.inputs.items() if name in uses]
        return _Reads(set(uses), varies, self._digests.of([source["lists"], *things, *inputs]))
