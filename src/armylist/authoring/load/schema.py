"""The JSON Schema with which editors complete and check a campaign file."""

import json
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from ...runtime.format import MAX_INPUTS
from ...runtime.inputs import BUILT_IN
from .model import POINTS, CampaignFile, Factor, Id, InputNumber, Weight, Whole


def json_schema() -> dict[str, Any]:
    """The schema that editors use. It adds the weight shorthand, which `merge` expands."""
    schema = CampaignFile.model_json_schema()
    tables = schema["$defs"]
    weight = tables["MissionArmy"]["properties"]["weight"]
    drawing = [(table, key) for table in ("Mission", "Group") for key in ("armies", "missions")]
    for table, key in (("Army", "units"), *drawing):
        each = tables[table]["properties"][key]
        each["additionalProperties"] = {"anyOf": [each["additionalProperties"], weight]}
    for table in ("MissionArmy", "ListChoice", "BattleLimit"):  # a parent may hold these keys
        del tables[table]["required"]
    tables["Mission"]["properties"]["groups"]["propertyNames"]["pattern"] = "^[^/]*$"
    tables["Group"]["not"] = {"required": ["share", "budget"]}
    _describe_inputs(schema)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _describe_inputs(schema: dict[str, Any]) -> None:
    """The shapes that `inputs.py` checks, as far as they do not depend on an input's kind."""

    def either(description: str, *forms: Any) -> dict[str, Any]:
        return {"description": description, "anyOf": [TypeAdapter(f).json_schema() for f in forms]}

    tables = schema["$defs"]
    end = Whole | Literal["-inf", "inf"] | float | None  # editors read inf as a number, or as null
    tables["Gate"] = either(
        "For a choice, a value or a list. For a number, one or [low, high], where an end may be "
        "inf. For a switch, true or false.",
        *(Id, Annotated[list[Id], Field(min_length=1)], Whole, tuple[end, end], bool),
    )
    tables["Factors"] = either(
        "For a choice or a switch, a number or a curve for each value; one left out counts as 1. "
        "For a number, [input, factor] points.",
        dict[Id, Weight],
        Annotated[list[tuple[InputNumber, Factor]], POINTS],
    )
    for each in tables.values():
        for key, field in each.get("properties", {}).items():
            if key == "when" or key.endswith("_by"):
                name = "Gate" if key == "when" else "Factors"
                field["additionalProperties"] = {"$ref": f"#/$defs/{name}"}
    spec = tables["Input"]
    spec["properties"]["default"]["type"] = ["string", "integer", "boolean"]
    spec["properties"]["values"]["uniqueItems"] = True
    spec["not"] = {"required": ["values", "range"]}  # a mod may give a default alone
    inputs = schema["properties"]["inputs"]
    inputs["maxProperties"] = MAX_INPUTS
    inputs["propertyNames"] |= {"pattern": "^[^=]*$", "not": {"enum": list(BUILT_IN)}}


def schema_text() -> str:
    return json.dumps(json_schema(), indent=2)
