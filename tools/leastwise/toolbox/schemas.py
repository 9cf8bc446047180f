"""The tools' schemas, flat enough for every client, in each provider's form."""

from collections.abc import Callable
from typing import Any, Literal, get_args

from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError
from leastwise.toolbox.tools import TOOLS
from leastwise_prompts import listing, lookup

Schema = dict[str, Any]
Format = Literal["mcp", "openai", "openai-responses", "anthropic", "gemini"]

_NULL = {"type": "null"}
_READ_ONLY = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True, "openWorldHint": False}


def tool_schemas(form: Format | str = "mcp") -> list[Schema]:
    """Every tool's definition, ready to hand to that provider."""
    for known in get_args(Format):
        if known == form.strip().lower().replace("_", "-"):
            return [_definition(name, known) for name in TOOLS]
    raise LeastwiseError(
        "invalid_arguments", "unknown_form", name=one_line(form), forms=listing(list(get_args(Format)))
    )


def _definition(name: str, form: Format) -> Schema:
    named, takes = {"name": name, "description": lookup(f"tools.tools.{name}")}, _input_schema(name)
    match form:
        case "openai":
            return {"type": "function", "function": named | {"strict": True, "parameters": _strict(takes)}}
        case "openai-responses":
            return {"type": "function"} | named | {"strict": True, "parameters": _strict(takes)}
        case "anthropic":
            return named | {"input_schema": takes}
        case "gemini":
            # Gemini's Schema object has no additionalProperties.
            return named | {"parameters": _without_closure(takes)}
    returns = TOOLS[name].returns.model_json_schema(mode="serialization")
    return named | {
        "inputSchema": takes,
        "outputSchema": _flat(returns, returns.get("$defs", {})),
        "annotations": _READ_ONLY,
    }


def _input_schema(name: str) -> Schema:
    whole = TOOLS[name].takes.model_json_schema()
    schema = _without_nulls(_flat(whole, whole.get("$defs", {})))
    for argument, shape in schema["properties"].items():
        shape["description"] = lookup(f"tools.arguments.{argument}")
    return schema


def _throughout(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """With the change made to its items and its properties."""
    inner = {"items": change(schema["items"])} if "items" in schema else {}
    if "properties" in schema:
        inner["properties"] = {name: change(shape) for name, shape in schema["properties"].items()}
    return schema | inner


def _without_nulls(schema: Schema) -> Schema:
    """An argument that may be null may as well be left out, which every client understands."""
    if _NULL in schema.get("anyOf", []):
        schema = next(option for option in schema["anyOf"] if option != _NULL)
    return _throughout(schema, _without_nulls)


def _without_closure(schema: Schema) -> Schema:
    return _throughout({key: value for key, value in schema.items() if key != "additionalProperties"}, _without_closure)


def _flat(schema: Schema, definitions: Schema) -> Schema:
    if "$ref" in schema:
        return _flat(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    flat = {key: value for key, value in schema.items() if key not in ("$defs", "title", "default", "description")}
    if "properties" in flat:
        flat["properties"] = {name: _flat(inner, definitions) for name, inner in flat["properties"].items()}
    if "items" in flat:
        flat["items"] = _flat(flat["items"], definitions)
    if "anyOf" in flat:
        flat["anyOf"] = [_flat(option, definitions) for option in flat["anyOf"]]
    return flat


def _strict(schema: Schema) -> Schema:
    """OpenAI's strict mode requires every argument, so null stands for one that is left out."""
    schema, properties = _throughout(schema, _strict), {}
    if "properties" not in schema:
        return schema
    for name, shape in schema["properties"].items():
        bare = {key: value for key, value in shape.items() if key != "description"}
        optional = {"anyOf": [bare, _NULL]} | {key: value for key, value in shape.items() if key == "description"}
        properties[name] = shape if name in schema.get("required", []) else optional
    return schema | {"properties": properties, "required": list(properties)}
