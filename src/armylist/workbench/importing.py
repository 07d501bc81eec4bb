"""The steps of an import: read the tables, migrate their lists if wanted, and take the result."""

import time
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from ..analysis.wording import contents
from ..authoring.edit.edits import differences, edited
from ..authoring.edit.saving import diff_text
from ..authoring.edit.starter import STARTER
from ..authoring.load.documents import parse
from ..authoring.load.source import SourceCampaign
from ..formats.exchange import toml_bytes
from ..runtime.errors import ArmylistError, RequestError
from .bodies import PROBLEMS_SHOWN, Json, ResultRequest, TablesRequest, TakeRequest
from .campaigns import TEMPLATES, Campaigns
from .draft_calls import DraftCalls
from .work import Task

RESULTS_KEPT = 8
THINGS_SHOWN = 200


class Update(NamedTuple):
    """An open campaign, as it stood when the tables were read."""

    calls: DraftCalls
    revision: int
    source: SourceCampaign


class ImportResult(NamedTuple):
    source: SourceCampaign
    onto: Update | None


class ImportCalls:
    """Each result is kept under a number, so that what is taken is what was shown."""

    def __init__(self, campaigns: Campaigns) -> None:
        self.campaigns, self.work = campaigns, campaigns.work
        self._results: dict[int, ImportResult] = {}
        self._numbers = count(time.time_ns() // 1_000)  # so that they differ after a restart

    def tables(self, body: TablesRequest) -> Json:
        self.work.imported.wait()
        from ..formats.sheets.own.tables import our_headers
        from ..formats.sheets.rules import updates
        from .uploads import problems_of, read_uploads

        onto = self._update_of(body.onto) if body.onto else None
        reading, result = read_uploads(body, onto.source.written if onto else None), None
        try:
            if reading.source and onto:
                edits = updates(onto.source.written, reading.source.written)
                result = self._kept(edited(onto.source, edits), onto)
            elif reading.source:
                schema_line = TEMPLATES["empty"].read_text(encoding="utf-8").splitlines()[0]
                text = f"{schema_line}\n{toml_bytes(reading.source, Path(STARTER)).decode()}"
                result = self._kept(SourceCampaign([parse(Path(STARTER), text)]), None)
        except ArmylistError as error:
            reading.problems = problems_of(error)
        return {
            "sheets": reading.sheets,
            "headers": our_headers(),
            "problems": [
                {"where": each.where, "message": each.message}
                for each in reading.problems[:PROBLEMS_SHOWN]
            ],
            "problems_left": len(reading.problems[PROBLEMS_SHOWN:]),
            "notes": reading.notes,
            "missing": reading.missing,
            "wrong_encoding": reading.wrong_encoding,
            "result": result,
        }

    def migrate(self, body: ResultRequest, task: Task) -> Json:
        old, onto = self._result(body.result)
        task.wait_for(self.work.ready)
        from ..solve.migrate.run import migrate
        from .migration import comparison

        migration = migrate(old, Path(STARTER), task.step)
        new = SourceCampaign([parse(Path(STARTER), migration.text)])
        if onto:  # it may be several files, and `migrate` gives one
            new = edited(old, differences(old.written, new.written))
        return comparison(old, new, migration, task) | {"result": self._kept(new, onto)}

    def take(self, body: TakeRequest) -> Json:
        source, onto = self._result(body.result)
        if onto:
            return onto.calls.replace(source, "Import tables", onto.revision)
        return self.campaigns.make(body.folder, source.files[0].text.encode())

    def _update_of(self, key: str) -> Update:
        calls = self.campaigns.named(key)
        with calls.draft.lock:
            calls.draft.sync()
            return Update(calls, calls.draft.revision, calls.draft.source)

    def _result(self, number: int) -> ImportResult:
        if not (result := self._results.get(number)):
            raise RequestError("This preview is out of date. Choose the files again.")
        return result

    def _kept(self, source: SourceCampaign, onto: Update | None) -> Json:
        self._results[number := next(self._numbers)] = ImportResult(source, onto)
        for old in list(self._results)[:-RESULTS_KEPT]:
            self._results.pop(old, None)
        campaign = source.campaign
        return {
            "number": number,
            "contents": contents(source),
            "has_lists": any(each["lists"]["faction"] for each in campaign.missions.values()),
            "units": [
                {key: unit[key] for key in ("id", "name", "cost")}
                for unit in islice(campaign.units.values(), THINGS_SHOWN)
            ],
            "lists": [
                {
                    "name": each.name or name,
                    "progress": each.progress,
                    "units": [(campaign.units[u]["name"], n) for u, n in each.units.items()],
                }
                for name, each in islice(source.file.lists.items(), THINGS_SHOWN)
            ],
            "diff": diff_text(onto.source, source) if onto else None,
        }
