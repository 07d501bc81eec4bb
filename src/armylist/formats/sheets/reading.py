"""A workbook or CSV files as a document: grids, then sheets, then records, then tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...authoring.load.documents import Converted
from ...authoring.load.mistakes import InvalidCampaignError, Mistake
from ...authoring.load.model import VALUE_CODES
from ...authoring.load.source import SourceCampaign
from ...authoring.load.spans import dotted
from ...authoring.load.tables import Table
from ...runtime.errors import CampaignError, Problem, refusal
from .building import ID, CampaignBuilder
from .cells.grid import UTF_8, CellGrid
from .columns import CAMPAIGN, FACTIONS, FORMAT, VERSION, Sheet
from .csv import SUFFIXES, csv_grids
from .headers import SheetMatch, drop_borrowed, find_sheets
from .own.reading import OwnTables
from .own.tables import HeaderMap
from .records import Record, records
from .similar_ids import refuse_similar_ids

# By a mistake's code, its text for someone who is looking at cells.
_TEXTS = {
    "missing": "is missing. Fill in the {key} column.",
    "missing faction in missions": "is missing. Fill in List faction.",
    "missing units in lists": "is missing. Give the list rows in List units.",
    "no_faction": "has no faction. Fill in the faction column.",
    "no_weight": "has no weight. Fill in the weight column.",
    "min_without_weight": "has a min, but its weight is always 0. Raise it, or set its Min to 0.",
    "free_entry": "is free, so its picks would never stop. Give it a Max, or an After pick of 0.",
    "armies_or_lists": "needs either rows in Mission armies or a List faction, and not both. "
    "A battle may have rows in Groups, or Drawn missions, instead.",
    "several_sources": "draws in more than one way. Keep one of its armies, its List faction and "
    "its Drawn missions.",
    "no_source": "has nothing to draw from. Fill in Armies, or give its mission rows in Mission "
    "armies.",
    "no_budget": "is missing. Fill in Budget here, or on each of the mission's rows in Groups.",
    "missing weight in missions": "is missing, and there is none to inherit. Type a weight.",
    "missing max in missions": "is missing, and there is none to inherit. Type a number.",
    "needs_battle": "is for a battle. Clear it, or give the mission rows in Groups.",
    "number_without_group": "picks a copy of a group. Fill in Group, or take it out of When.",
    "no_groups": "names a group, but no mission of the rule has any. Clear it.",
    "input_kind": "must be of one kind. Fill in Values for a choice, Lowest and Highest for a "
    "number, or a Default of true or false for a switch.",
    "factor_without_value": "has nothing to multiply. Fill in the column that it is named after, "
    "or clear this cell.",
    "factor_without_value unset in armies": "drops a key, but not its factors. Add that key "
    "again, with _by at its end.",
    "one_subject": "needs exactly one of Unit, Tag, Stat and Fielded army.",
    "wrong_measure": "does not fit what the rule counts. Clear it. An army takes a range of chance "
    "alone, and a stat takes a range of mean, or At least with a range of chance.",
    "wrong_measure chance_pct in expect": "needs At least, the total that a force must reach. "
    "Fill it in, or give a range of mean.",
    "one_measure": "needs exactly one range: of chance, of mean or of share.",
    "unused_at_least": "goes only with a range of chance. Clear it.",
    "reversed_range": "ends before it starts. Swap it with the next end.",
    "unsorted_curve": "must have its points in rising order of progress.",
}


class SheetsDocument(Converted):
    def describe(self, mistake: Mistake) -> Problem:
        path, text, code, _ = mistake
        if own := path and (_TEXTS.get(f"{code} {path[-1]} in {path[0]}") or _TEXTS.get(code)):
            text = own.format(key=path[-1])
        cell = (*path, ID) if code == "unknown_id" else path
        return self.problem(cell, f"{dotted(path)}: {text}")


def read_mod(path: Path) -> Converted:
    """Our sheets alone, with nothing made up for what they lack: the campaign has that."""
    problems: list[Problem] = []
    return _document(path, find_sheets(read_grids(path, UTF_8), problems), None, None, problems)


def read_sheets(
    paths: Sequence[Path],
    columns: Mapping[str, str] | None = None,
    encoding: str = UTF_8,
    onto: Table | None = None,
) -> Converted:
    """Workbooks, CSV files or folders of them, in our layout or a team's own."""
    problems: list[Problem] = []
    own = OwnTables(HeaderMap(columns or {}), onto, problems)
    found = [
        each
        for path in paths
        for each in find_sheets(own.sort(read_grids(path, encoding)), problems)
    ]
    own.headers.require_all_met()
    return _document(paths[0], found, own, onto, problems)


def _document(
    path: Path,
    found: list[SheetMatch],
    own: OwnTables | None,
    onto: Table | None,
    problems: list[Problem],
) -> Converted:
    valid_headers = not problems
    drop_borrowed(found)
    sheets: dict[Sheet, list[Record]] = {}
    for each in found:
        sheets.setdefault(each.sheet, []).extend(records(each, problems))
    _check_version(sheets.get(CAMPAIGN, []))
    if own:
        own.read(sheets)
    if not sheets and not problems:
        raise refusal(path, "holds no table of a campaign. `armylist export` shows the layout.")
    if CAMPAIGN not in sheets:  # an exported campaign may have such ids on purpose
        refuse_similar_ids(sheets, onto)
    built = CampaignBuilder(sheets, onto, problems, own.order if own else {})
    document = SheetsDocument(path, "", built.data, built.places)
    if not problems:
        return document
    # The other mistakes too. A few sheets may be a mod, which lacks nothing by being partial.
    whole = valid_headers and (onto is not None or FACTIONS in sheets)
    try:
        SourceCampaign([document], found=problems)
    except InvalidCampaignError as error:
        refused = {p.where for p in problems}
        others = [
            p for p, mistake in error.mistakes.items() if whole or mistake.code in VALUE_CODES
        ]
        problems += [p for p in others if p.where not in refused]
    raise CampaignError(sorted(dict.fromkeys(problems), key=_reading_order))


def read_grids(path: Path, encoding: str) -> list[CellGrid]:
    if path.is_dir() or path.suffix.lower() in SUFFIXES:
        return csv_grids(path, encoding)
    from . import other_books, xlsx

    if path.suffix.lower() in other_books.SUFFIXES:
        return other_books.other_grids(path)
    return xlsx.workbook_grids(path)


def _check_version(rows: list[Record]) -> None:
    """A newer layout is the one mistake worth naming, as it causes the others."""
    for row in rows:
        if isinstance(version := row.values.get(VERSION), int) and version > FORMAT:
            message = f"is in format {version}, and this armylist reads {FORMAT}."
            raise row.place(VERSION).error(f"{message} Upgrade armylist.")


def _reading_order(problem: Problem) -> tuple[str, str, int]:
    return problem.file, (problem.cell or "").rpartition("!")[0], problem.line or 0
