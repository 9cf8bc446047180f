import json
import re
from pathlib import Path

import jsonschema
import pytest

import leastwise
from support import X, Y

WEAK = {"x": [1, 2, 3, 4, 5], "y": [50, 38, 47, 35, 41]}


def compact(result):
    return json.dumps(result, ensure_ascii=False, separators=(",", ":"))


@pytest.mark.parametrize("at", [[9], list(range(6, 36))])
def test_a_warning_is_worded_once_among_the_findings_however_many_estimates_it_bears_on(at):
    result = leastwise.call("predict_y", WEAK | {"at": at})
    codes = {finding["code"] for finding in result["findings"]}
    assert {"weak_correlation", "extrapolation"} <= codes
    for finding in result["findings"]:
        assert finding["message"] in result["summary"]
        assert compact(result | {"summary": ""}).count(finding["message"]) == 1
    assert all("extrapolation" in {f["code"] for f in estimate["findings"]} for estimate in result["estimates"])


def test_a_few_estimates_each_carry_the_fits_findings_and_python_keeps_their_words():
    (estimate,) = leastwise.call("predict_y", WEAK | {"at": 3})["estimates"]
    assert {"code": "weak_correlation", "severity": "warning", "message": "", "rows": []} in estimate["findings"]
    assert "70% bar" in leastwise.predict(**WEAK, at=3).estimates[0].findings[0].message


def test_thirty_predictions_are_short_and_lose_no_field():
    result = leastwise.call("predict_y", {"x": X, "y": Y, "at": list(range(13, 43))})
    # Tokenizers take about a word, three digits or a run of signs at a time.
    assert len(re.findall(r"[^\W\d_]+|\d{1,3}|[^\w\s]+", compact(result))) < 3000
    (schema,) = (tool["outputSchema"] for tool in leastwise.tool_schemas() if tool["name"] == "predict_y")
    jsonschema.validate(result, schema)
    assert all(e.keys() == schema["properties"]["estimates"]["items"]["properties"].keys() for e in result["estimates"])
    assert "159.9" in result["summary"]


def test_a_wide_table_is_described_briefly_and_any_column_can_be_found():
    table = "\n".join(
        ",".join(
            f"gene_{place}" if row == 0 else f"{(row * 37 + place * row * row) % 1009 / 7:.3f}" for place in range(500)
        )
        for row in range(9)
    )
    result = leastwise.call("describe_table", {"table": table, "y_column": "gene_499"})
    assert len(compact(result)) < 5000
    assert (result["column_count"], result["columns"][-1]["name"]) == (500, "gene_499")
    assert {len(row) for row in result["first_rows"]} == {len(result["columns"])}
    found = leastwise.call("describe_table", {"table": table, "containing": "Gene_25"})
    assert [column["name"] for column in found["columns"]] == ["gene_25", *(f"gene_25{digit}" for digit in range(10))]


def test_only_the_tables_that_could_be_read_are_listed():
    for name in (
        "root/a.csv",
        "root/deep/b.xlsx",
        "root/.env.csv",
        "root/.hidden/c.csv",
        "root/note.pdf",
        "private.csv",
    ):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("x,y\n1,2\n2,5\n3,6\n")
    Path("root/link.csv").symlink_to("../private.csv")
    Path("root/up").symlink_to("..")
    listed = leastwise.call("list_tables", {}, roots=["root"])["tables"]
    assert listed == [{"file": "a.csv", "bytes": 16}, {"file": "deep/b.xlsx", "bytes": 16}]
    assert leastwise.call("list_tables", {"containing": "DEEP"}, roots=["root"])["tables"] == listed[1:]
    assert leastwise.call("list_tables", {})["error"]["code"] == "file_not_allowed"
    first, *_ = leastwise.call("list_tables", {}, roots=["root/deep", "root"])["tables"]
    assert leastwise.call("describe_table", {"file": first["file"]}, roots=["root/deep", "root"])["n"] == 3


def test_the_responses_form_is_the_strict_one_without_its_wrapper():
    for chat, responses in zip(*map(leastwise.tool_schemas, ("openai", "openai-responses")), strict=True):
        assert responses == {"type": "function", **chat["function"]}
