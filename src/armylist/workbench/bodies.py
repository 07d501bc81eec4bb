"""What the page may send, and what every answer shares."""

from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, Field

from ..authoring.edit.changes import Change, Value
from ..authoring.load.model import Id, Text
from ..formats.sheets.cells.grid import MAX_SHEET_BYTES, UTF_8

MAX_BODY = 1_000_000
MAX_UPLOAD_BODY = MAX_SHEET_BYTES * 4 // 3 + MAX_BODY  # files come as Base64
MAX_EDITS = 2_000
PROBLEMS_SHOWN = 50

Json = dict[str, Any]
Changes = Annotated[list[Annotated[Change, Field(discriminator="op")]], Field(max_length=MAX_EDITS)]


class Empty(BaseModel):
    pass


class EditRequest(BaseModel):
    revision: int
    label: Annotated[str, Field(max_length=1000)] = "Edit"
    edits: Changes
    dry_run: bool = False


class SaveRequest(BaseModel):
    copy_to: Text | None = None


class ResolveRequest(BaseModel):
    keep: Literal["both", "mine", "disk"]
    choices: dict[str, Literal["mine", "disk"]] = {}  # by the name of a difference
    revision: int | None = None


class OpenRequest(BaseModel):
    key: Id


class CreateRequest(BaseModel):
    template: Id
    folder: Text


class Upload(BaseModel):
    name: str
    content: Base64Bytes


class TablesRequest(BaseModel):
    """`onto` is the key of a campaign to update."""

    files: list[Upload]
    columns: Annotated[dict[str, Text], Field(max_length=MAX_EDITS)] = {}
    encoding: Id = UTF_8
    onto: Id | None = None


class ResultRequest(BaseModel):
    result: int


class TakeRequest(ResultRequest):
    folder: Text = ""  # for a new campaign


class View(BaseModel):
    """With both a mission and an army: that army alone, at the mission's budget.

    With a `group`, the odds are those of its fielded copies, or of the copy with this `number`.
    """

    mission: str | None = None
    army: str | None = None
    progress: float = 0
    budget: float | None = None
    inputs: dict[str, bool | int | float | str] = {}
    group: str | None = None
    number: int | None = None

    @property
    def whole(self) -> "View":
        return self.model_copy(update={"group": None, "number": None})


class OddsRequest(BaseModel):
    """`edits` are a preview, and are not kept."""

    view: View
    edits: Changes = []
    seed: int | str = 1
    width: Annotated[float, Field(ge=0, le=10_000)] = 960


class ForceRequest(OddsRequest):
    path: str | None = None  # of one force of a battle


class ChartsRequest(OddsRequest):
    axis: str = "progress"
    side_by_side: str | None = None
    stat: str | None = None  # whose total gets a chart
    units: list[str] | None = None  # to chart, in place of the largest


class TimelineRequest(BaseModel):
    part: int | None = None  # if given, the answer comes soon, even with missions left


class ReportRequest(BaseModel):
    missions: list[str] | None = None


class ExportRequest(BaseModel):
    what: Literal["json", "xlsx", "csharp", "godot", "js", "python"]


class WhyRequest(BaseModel):
    view: View
    unit: str


class AddRequest(BaseModel):
    unit: Id
    to: Annotated[list[Id], Field(max_length=MAX_EDITS)]
    chance: float | None = None
    share: float | None = None
    mean: float | None = None
    unit_keys: dict[str, Value] = {}
    entry_keys: dict[str, Value] = {}
    overrides: bool = True


class TuneRequest(BaseModel):
    hold: Annotated[list[str], Field(max_length=MAX_EDITS)] = []
