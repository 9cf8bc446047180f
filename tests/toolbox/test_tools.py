import json
import subprocess
import sys
from pathlib import Path
from typing import get_args

import jsonschema
import numpy
import pandas
import pytest
from anthropic.types import ToolParam
from google.genai.types import FunctionDeclaration
from hypothesis import given
from hypothesis import strategies as st
from openai.lib._pydantic import _ensure_strict_json_schema
from openai.types.chat import ChatCompletionFunctionTool
from pydantic import TypeAdapter

import leastwise
from leastwise.problems import Code
from support import CSV, X, Y, is_explained

SCHEMAS = {tool["name"]: tool for tool in leastwise.tool_schemas()}
DATA = {"x": X, "y": Y}


def test_the_tool_list_is_flat_and_small():
    text = json.dumps(list(SCHEMAS.values()))
    assert len(SCHEMAS) == 10
    assert not any(word in text for word in ("$ref", "$defs", "oneOf", "allOf", "prefixItems", '"items": {}'))
    assert (
        len(
            json.dumps(
                [[t["name"], t["description"], t["inputSchema"]] for t in SCHEMAS.values()], separators=(",", ":")
            )
        )
        < 26_000
    )


def test_each_providers_own_sdk_accepts_its_form():
    for tool in leastwise.tool_schemas("openai"):
        parameters = ChatCompletionFunctionTool.model_validate(tool).function.parameters
        copy = json.loads(json.dumps(parameters))
        assert _ensure_strict_json_schema(copy, path=(), root=copy) == parameters
    for tool in leastwise.tool_schemas("anthropic"):
        assert TypeAdapter(ToolParam).validate_python(tool).keys() == tool.keys()
    for tool in leastwise.tool_schemas("gemini"):
        assert (
            FunctionDeclaration.model_validate(tool).parameters.properties.keys()
            == tool["parameters"]["properties"].keys()
        )


def test_arguments_are_forgiven_where_that_is_safe():
    loose = {
        "x": json.dumps(X),
        "y": list(map(str, Y)),
        "at": 15,
        "confidence": "95",
        "model": None,
        "intercept": "true",
    }
    assert leastwise.call("predict_y", loose) == leastwise.call("predict_y", DATA | {"at": [15]})


def test_every_digit_that_was_sent_is_used():
    sent = '{"x": [1, 2], "y": [1.00000000000000000001, 1.00000000000000000004]}'
    assert leastwise.call("fit_regression", sent)["coefficients"][1]["estimate"] == 3e-20


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("fit_regression", DATA | {"confidance": 0.9}, 'Send "confidence" instead'),
        ("fit_regression", DATA | {"colour": None}, "no argument"),
        ("fit_regression", DATA | {"model": "cubic"}, "quadratic, polynomial"),
        ("fit_regression", DATA | {"model": "polynomial"}, "Send it as degree"),
        ("fit_regression", DATA | {"model": "power", "intercept": False}, "origin"),
        ("fit_regression", DATA | {"table": CSV}, "exactly one way"),
        ("fit_regression", DATA | {"confidence": 2}, "such as 0.9"),
        ("fit_regression", {"x": [1, 2], "y": [[1], [2]]}, "a number or a string"),
        ("fit_regression", {"table": CSV, "y_column": "profit"}, '"salesmen" and "sold"'),
        ("fit_regression", "[1, 2]", "JSON object"),
        ("predict_y", DATA, "Send either at"),
        ("predict_y", DATA | {"at": ["soon"]}, "should be a number"),
        ("predict_y", DATA | {"at": ["5 kg"], "x_name": "mass (lb)"}, "not in the unit"),
        (
            "solve_for_x",
            {"table": "a,b,y\n1,2,3\n2,1,5\n3,5,6\n4,4,9", "x_columns": ["a", "b"], "targets": [4]},
            "no single x",
        ),
        ("predict_y", {"x": ["1 kg", "2 kg"], "y": [2, 5], "at": ["500 g"]}, "not in the unit"),
        ("regress", {}, "fit_regression"),
    ],
)
def test_an_error_says_what_to_send_instead(tool, arguments, words):
    error = leastwise.call(tool, arguments)["error"]
    assert (error["code"], words in error["message"]) == ("invalid_arguments", True), error


@pytest.mark.parametrize("tool", ["fit_regression", "compare_models", "derive_least_squares", "describe_table"])
def test_a_result_stays_small_however_many_rows_there_are(tool):
    table = "x,y\n" + "".join(f"{i},{'' if i % 7 == 0 else i * 2 + i % 11}\n" for i in range(40_000))
    result = leastwise.call(tool, {"table": table})
    assert "error" not in result
    assert len(json.dumps(result)) < 20_000


NUMBERS = st.one_of(st.integers(-3, 9), st.sampled_from([0.1, 1e-100, 1e100, -1e100, 1e15 + 1, 2024, None]))
JUNK = st.recursive(st.one_of(NUMBERS, st.booleans(), st.floats(), st.text(max_size=8)), st.lists, max_leaves=5)


@st.composite
def calls(draw):
    name = draw(st.sampled_from(list(SCHEMAS)))
    known, size = SCHEMAS[name]["inputSchema"]["properties"], draw(st.integers(0, 16))
    column = st.lists(draw(st.sampled_from([NUMBERS, st.integers(1, 40)])), min_size=size, max_size=size)
    sensible = {"x": column, "y": column, "at": st.lists(NUMBERS, max_size=2), "targets": st.lists(NUMBERS, max_size=2)}
    sensible |= {
        key: st.sampled_from([*known[key]["enum"], None]) for key in ("model", "method", "kind") if key in known
    }
    sensible |= {"intercept": st.sampled_from([True, True, False]), "degree": st.sampled_from([None, None, None, 3])}
    sensible |= dict.fromkeys(("n", "sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy"), NUMBERS)
    arguments = {key: draw(strategy) for key, strategy in sensible.items() if key in known}
    return name, arguments | draw(
        st.one_of(st.just({}), st.dictionaries(st.sampled_from(list(known)), JUNK, max_size=1))
    )


@given(calls())
def test_any_call_gives_a_valid_result_or_a_clear_error(call):
    result = json.loads(json.dumps(leastwise.call(*call), allow_nan=False))
    if "error" in result:
        assert result["error"]["code"] in get_args(Code)
        assert is_explained(result["error"]["message"])
    else:
        jsonschema.validate(result, SCHEMAS[call[0]]["outputSchema"])


def test_python_takes_arrays_and_data_frames():
    frame = pandas.DataFrame({"staff": X, "sold": Y, "day": pandas.date_range("2025-01-01", periods=6)})
    assert leastwise.fit(frame.staff, frame.sold).equation == "sold = 51.67 + 8.326 × staff"
    assert leastwise.fit(numpy.float32(X) / 10, numpy.array(Y)).coefficients[1].exact == "7410/89"
    assert leastwise.predict(frame.day, frame.sold, "2025-01-09").estimates[0].x == 8
    assert [c.term for c in leastwise.fit(frame[["staff", "day"]], frame.sold).coefficients] == [
        "constant",
        "staff",
        "day",
    ]


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (
            "import leastwise; leastwise.fit([1, 2, 3], [2, 4, 7]); leastwise.tool_schemas()",
            "textual sympy scipy polars matplotlib",
        ),
        ("import leastwise_assistant.cli.main, leastwise_assistant.tui.app", "numpy scipy pydantic"),
        (
            "from leastwise_assistant.cli.main import run; print('1,2\\n2,5\\n3,7', file=open('a', 'w'), flush=True)\n"
            "assert run(['fit', 'a', '--at', '4']) == 0",
            "pydantic scipy sympy lark",
        ),
        (
            "from leastwise_assistant.conversation import *; Conversation().hear('/examples 1')",
            "sympy textual pydantic_ai",
        ),
    ],
)
def test_nothing_heavy_loads_before_it_is_needed(code, unwanted):
    listing = subprocess.check_output([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], text=True)
    assert not set(listing.split()) & set(unwanted.split())


def test_a_tool_writes_no_file():
    assert "png_base64" in leastwise.call("plot_fit", DATA | {"x_name": r"$\nosuch{$"})
    assert not list(Path().iterdir())
