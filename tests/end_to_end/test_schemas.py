"""The JSON Schemas, with a validator that shares nothing with Millrace."""

import json

import jsonschema
import pytest
import yaml
from conftest import ROOT, plugin

SCHEMAS = {path.name: json.loads(path.read_text()) for path in (ROOT / "schemas").glob("*.json")}
FILES = sorted(path for top in ("nodes", "samples", "tests/plugins") for path in (ROOT / top).rglob("*.yaml"))


def errors(schema, document):
    jsonschema.Draft7Validator.check_schema(schema)
    resolver = jsonschema.RefResolver((ROOT / "schemas/any.json").as_uri(), schema)
    return [error.message for error in jsonschema.Draft7Validator(schema, resolver=resolver).iter_errors(document)]


@pytest.fixture
def job_schema(folder):
    return json.loads(folder.call("schema", *plugin("contacts")).stdout)


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_file_fits_its_schema(path, job_schema):
    document = yaml.safe_load(path.read_text())
    kind = next(
        (name for key, name in (("nodes", "job"), ("cases", "test"), ("columns", "schema")) if key in document),
        "descriptor",
    )
    assert errors(SCHEMAS[f"{kind}.schema.json"], document) == []
    assert kind != "job" or errors(job_schema, document) == []


def test_descriptors_as_json_fit_too_and_their_examples_fit_the_job_schema(folder, job_schema):
    described = json.loads(folder.call("nodes", "--json", *plugin("contacts")).stdout)
    for descriptor in described["nodes"] + described["functions"]:
        assert errors(SCHEMAS["descriptor.schema.json"], descriptor) == []
    for node in described["nodes"]:
        example = {"type": node["node"]} | (yaml.safe_load(node["example"]) or {})
        example |= {"input": "a"} if node["inputs"] else {}
        assert errors(job_schema, {"nodes": {"n": example}}) == []


def merge(operation):
    return {"type": "survive_fields", "input": "a", "operations": [operation]}


@pytest.mark.parametrize(
    ("node", "valid"),
    [
        (
            {
                "type": "clean_phone",
                "input": "a",
                "column": "p",
                "national": "complete",
                "country_code": "${context.code}",
            },
            True,
        ),
        ({"type": "clean_phone", "input": "a", "column": "p", "country_code": 1000}, False),
        ({"type": "clean_phone", "input": "a", "colum": "p"}, False),
        ({"type": "clean_phone", "column": "p"}, False),
        ({"type": "clean_fone", "input": "a"}, False),
        ({"type": "csv_input", "path": "a", "types": {"v": "integer"}}, False),
        (merge({"function": "weighted_avg", "input": "v", "weight": "w"}), True),
        (merge({"function": "weighted_avg", "input": "v"}), False),
        (merge({"function": "sum", "input": "v", "rank": "r"}), False),
    ],
)
def test_the_job_schema_knows_each_node(job_schema, node, valid):
    assert (errors(job_schema, {"nodes": {"n": node}}) == []) == valid
