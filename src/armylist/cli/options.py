"""The arguments that commands share."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Annotated, Any

from typer import Argument, Option

from ..authoring.listing import some
from ..formats.sheets.cells.forms import TRUTHS
from ..runtime.campaign import Prepared, prepare
from ..runtime.context import Context, Index
from ..runtime.errors import RequestError, note, quote
from ..runtime.inputs import Inputs, InputValue, checked_value, input_named
from ..runtime.request import make_request
from ..runtime.resolve import Resolved


def flag(name: str, help: str) -> Any:
    return Option(name, help=help, metavar="")  # or the help shows it as taking a <bool>


_REQUEST = "Request"
SOURCES = 'A TOML file, a folder of them, a workbook, or "demo".'

CampaignPath = Annotated[str, Argument(metavar="CAMPAIGN", help=SOURCES)]
TomlPath = Annotated[
    str, Argument(metavar="CAMPAIGN", help='A TOML file, a folder of them, or "demo".')
]
Mods = Annotated[
    list[str] | None, Option("--mod", metavar="FILE", help="Lay a mod over it. Repeat to stack.")
]
AsJson = Annotated[bool, flag("--json", "Print JSON.")]
NoCache = Annotated[bool, flag("--no-cache", "Use no results of earlier runs, and keep none.")]
Overwrite = Annotated[bool, flag("--force", "Replace what is already there.")]

Mission = Annotated[
    str | None, Option(metavar="ID", help="The mission to fill.", rich_help_panel=_REQUEST)
]
Army = Annotated[
    str | None,
    Option(
        metavar="ID",
        help="One army, in place of a mission. It needs --budget.",
        rich_help_panel=_REQUEST,
    ),
]
Progress = Annotated[
    float, Option(metavar="P", help="Campaign progress, from 0 to 100.", rich_help_panel=_REQUEST)
]
Budget = Annotated[
    float | None,
    Option(metavar="B", help="Supply, in place of the mission's.", rich_help_panel=_REQUEST),
]
Fill = Annotated[
    str | None,
    Option(
        metavar="RULE",
        help="close, exact or menace, in place of the army's.",
        rich_help_panel=_REQUEST,
    ),
]
Tries = Annotated[
    int | None, Option(metavar="N", help="Attempts for the close fill.", rich_help_panel=_REQUEST)
]
Include = Annotated[
    list[str] | None,
    Option(
        metavar="UNIT=N", help="Field at least N of this unit or tag.", rich_help_panel=_REQUEST
    ),
]
Exclude = Annotated[
    list[str] | None,
    Option(metavar="UNIT", help="Field none of this unit or tag.", rich_help_panel=_REQUEST),
]


Set = Annotated[
    list[str] | None,
    Option("--set", metavar="INPUT=VALUE", help="An input's value.", rich_help_panel=_REQUEST),
]
AtMost = Annotated[
    list[str] | None,
    Option(metavar="UNIT=N", help="Field at most N of this unit or tag.", rich_help_panel=_REQUEST),
]
Recent = Annotated[
    list[str] | None,
    Option(metavar="ARMY", help="An army that was met lately.", rich_help_panel=_REQUEST),
]
Pins = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="INPUT=VALUE", help="Cover only this value of an input, or of progress."
    ),
]
Missions = Annotated[
    list[str] | None,
    Option(
        "--mission",
        metavar="ID",
        help="Cover only this mission. * and ? are wildcards. Repeatable.",
    ),
]
_TRUTH = TRUTHS | {"1": True, "0": False}


def require_one_format(form: str, as_json: bool) -> None:
    if as_json and form != "text":
        raise RequestError(f"--json and --format {form} are two formats. Keep one.")


def resolve_request(campaign: Index, given: Mapping[str, Any]) -> Prepared:
    """`given` holds a command's request options, by the names of its parameters."""
    _require_subject(campaign, given["mission"], given["army"], given["budget"])
    inputs = input_values(campaign.inputs, given["inputs"])
    if "progress" in inputs:
        raise RequestError(f"Give the progress as --progress {inputs['progress']}, not with --set.")
    plain = {key: given[key] for key in ("mission", "army", "progress", "budget", "fill", "tries")}
    request = make_request(
        campaign.inputs,
        **plain,
        include=dict(_counts(campaign, "--include", given["include"], "1")),
        exclude=given["exclude"] or (),
        inputs=inputs,
        at_most=_at_most(campaign, given["at_most"]),
        recent=given["recent"] or (),
    )
    resolved, context = prepare(campaign, request), Context(campaign, request)
    if isinstance(resolved, Resolved):
        resolved.require()
    if context.mission and (why := context.why_closed("missions", context.mission)):
        note(
            f"{why}, and this is progress {request.progress}."
            if why.code == "window"
            else f"{why}."
        )
    return resolved


def _require_subject(
    campaign: Index, mission: str | None, army: str | None, budget: float | None
) -> None:
    """The runtime refuses these too, but knows nothing of flags."""
    if mission is None and army is None:
        known = some(list(campaign.missions)) or "none yet"
        raise RequestError(f"Give --mission ID, or --army ID with --budget B. Missions: {known}.")
    if mission is not None and army is not None:
        raise RequestError("Give --mission or --army, and not both.")
    if army is not None and budget is None:
        raise RequestError("An army has no budget of its own. Add --budget B, or give --mission.")


def input_values(declared: Inputs, pairs: list[str] | None) -> dict[str, InputValue]:
    """`--set` values, each read as its input's kind. A bare switch is true."""
    values: dict[str, InputValue] = {}
    for pair in pairs or []:
        name, equals, text = (part.strip() for part in pair.partition("="))
        data = input_named(declared, name)
        if not equals and data["kind"] != "switch":
            raise RequestError(f"--set takes INPUT=VALUE. Give {name} a value.")
        value: object = text
        if data["kind"] == "switch":
            value = _TRUTH.get(text.lower(), text) if equals else True
        elif data["kind"] == "number":
            with suppress(ValueError):
                value = float(text)
                value = int(text)
        if values.setdefault(name, checked := checked_value(data, value)) != checked:
            raise RequestError(f"--set gives {name} two values. Keep one.")
    return values


def _at_most(campaign: Index, pairs: list[str] | None) -> dict[str, int]:
    most: dict[str, int] = {}
    for name, count in _counts(campaign, "--at-most", pairs, ""):
        if most.setdefault(name, count) != count:
            raise RequestError(f"--at-most gives {name} two counts. Keep one.")
    return most


def _counts(
    campaign: Index, option: str, pairs: list[str] | None, default: str
) -> Iterator[tuple[str, int]]:
    """Spaces around a name are dropped, unless an id or a tag has them."""
    for pair in pairs or []:
        name, _, count = pair.rpartition("=") if "=" in pair else (pair, "", default)
        try:
            yield name if name in campaign._ids | campaign._tags else name.strip(), int(count)
        except ValueError:
            raise RequestError(
                f"{option} takes UNIT=N, such as boss=1; not {quote(pair)}."
            ) from None
