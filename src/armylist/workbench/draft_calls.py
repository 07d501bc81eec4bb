"""The calls that read or change the draft. None of them waits for the kernel."""

from collections.abc import Callable

from ..analysis.losses import losses
from ..authoring.drafts.draft import ConflictError, Draft
from ..authoring.edit.changes import applied, renames_in
from ..authoring.load.documents import DEMO
from ..authoring.load.schema import json_schema
from ..authoring.load.source import SourceCampaign
from ..report.palette import theme
from ..runtime.errors import RequestError
from .bodies import EditRequest, Empty, Json, ResolveRequest, SaveRequest
from .colours import Colours
from .inputs import with_open_ends
from .state import state
from .work import Snapshot, Task, Work

EDIT_SECONDS = 30


class DraftCalls:
    def __init__(self, draft: Draft, work: Work) -> None:
        self.draft, self.work = draft, work
        self.colours = Colours(draft.saved.campaign)
        self.jobs: dict[str, Task] = {}  # the latest, by route

    def snapshot(self, task: Task) -> Snapshot:
        draft = self.draft
        with draft.lock:
            roots = draft.store.roots
            sources = ["demo" if root == DEMO else str(root.absolute()) for root in roots]
            return Snapshot(draft.source, draft.saved, draft.dirty, sources, self.colours, task)

    def state(self, body: Empty) -> Json:
        return self._after(self.draft.sync)

    def pulse(self, body: Empty) -> Json:
        with self.draft.lock:
            self.draft.sync()
            jobs = {name: job.progress() for name, job in self.jobs.copy().items() if not job.over}
            ready = self.work.ready.is_set()
            return {"revision": self.draft.revision, "ready": ready, "jobs": jobs}

    def about(self, body: Empty) -> Json:
        self.work.imported.wait()
        from ..analysis.check.lints import LINTS

        return {
            "schema": json_schema(),
            "lints": [{"name": lint.name, "summary": lint.meaning} for lint in LINTS.values()],
            "themes": {"light": theme(), "dark": theme(dark=True)},
        }

    def edit(self, body: EditRequest) -> Json:
        draft = self.draft
        with draft.lock:
            self._require(body.revision)
            for name in {"check", "rules"} & self.jobs.keys():
                self.jobs[name].over = True  # it would slow the edit, and the page asks again
            task = Task(self.work, None, EDIT_SECONDS)
            edits = [with_open_ends(draft.source.campaign, change) for change in body.edits]
            source, notes = applied(draft.source, edits, task.step)
            if any(change.path[-1] == "silence" for change in edits):
                self._require_lints(source)
            if body.dry_run:
                return {"notes": notes, "losses": losses(draft.source, source)}
            renames = renames_in(edits)
            for rename in renames:
                self.colours.follow(*rename)
            return self._after(lambda: draft.change(source, body.label, renames)) | {"notes": notes}

    def replace(self, source: SourceCampaign, label: str, revision: int) -> Json:
        with self.draft.lock:
            self._require(revision)
            return self._after(lambda: self.draft.change(source, label))

    def undo(self, body: Empty) -> Json:
        return self._after(self.draft.undo)

    def redo(self, body: Empty) -> Json:
        return self._after(self.draft.redo)

    def discard(self, body: Empty) -> Json:
        return self._after(self.draft.discard)

    def resolve(self, body: ResolveRequest) -> Json:
        with self.draft.lock:
            if body.revision is not None:
                self._require(body.revision)
            return self._after(lambda: self.draft.resolve(body.keep, body.choices))

    def diff(self, body: Empty) -> Json:
        with self.draft.lock:
            return {"diff": self.draft.diff(self.draft.source)}

    def save(self, body: SaveRequest) -> Json:
        with self.draft.lock:
            paths = self.draft.save(body.copy_to)
            return state(self.draft, self.colours) | {"saved": [str(path) for path in paths]}

    def _require(self, revision: int) -> None:
        self.draft.sync()
        if revision != self.draft.revision:
            raise ConflictError("The campaign has changed since the page last saw it. Try again.")

    def _require_lints(self, source: SourceCampaign) -> None:
        """A wrong name that the draft has already may stay, so that each can be removed in turn."""
        self.work.imported.wait()
        from ..analysis.check.scope import no_lint, unknown_lints

        for _, name in sorted(set(unknown_lints(source)) - set(unknown_lints(self.draft.source))):
            raise RequestError(no_lint(name))

    def _after(self, action: Callable[[], None]) -> Json:
        with self.draft.lock:
            action()
            return state(self.draft, self.colours)
