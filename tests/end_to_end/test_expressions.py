"""The meaning of expressions, against a PostgreSQL server that these tests start."""

import json
import math
import os
import random
from decimal import Decimal

import pytest
from conftest import ROOT, as_csv
from random_sql import COLUMNS, random_expression, random_row
from servers import Postgres

SQL_TYPES = {"int64": "bigint", "float64": "float8", "string": "text"}


@pytest.fixture(scope="module")
def server():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="module")
def postgres(server):
    cursor = server.connect().cursor()
    columns = ", ".join(f"{name} {SQL_TYPES.get(kind, kind)}" for name, kind in COLUMNS.items())
    cursor.execute(f"""
        create extension unaccent; create extension fuzzystrmatch; create table input (id int, {columns});
        create function attempt(expression text, id int) returns text language plpgsql as $$
        declare result text;
        begin
          execute format('select (%s)::text from input where id = %s', expression, id) into result;
          return coalesce('=' || result, '');
        exception when data_exception then return 'error';
        end $$""")
    return cursor


def evaluate(folder, rows, expressions):
    """For each expression and row: "=" and the value, nothing for null, or "error"."""
    folder.write("in.csv", as_csv([["id", *COLUMNS]] + [[number, *row] for number, row in enumerate(rows)]))
    nodes = {"in": {"type": "csv_input", "path": "in.csv", "schema": {"id": "int64"} | COLUMNS}}
    for number, expression in enumerate(expressions):
        nodes[f"f{number}"] = {
            "type": "formula",
            "input": "in",
            "die_on_error": False,
            "columns": {"result": f"'=' || ({expression})", "number": str(number)},
        }
    nodes["all"] = {"type": "union", "input": list(nodes)[1:]}
    nodes["slim"] = {"type": "select", "input": "all", "columns": ["number", "id", "result"]}
    folder.job(nodes | {"out": {"type": "csv_output", "input": "slim", "path": "out.csv", "escape_formulas": False}})
    folder.run()
    found = {(int(number), int(row)): result for number, row, result in folder.rows()[1:]}
    return [[found.get((number, row), "error") for row in range(len(rows))] for number in range(len(expressions))]


def agree(kind, ours, theirs):
    if kind == "F" and ours.startswith("=") and theirs.startswith("="):
        return math.isclose(float(ours[1:]), float(theirs[1:]), rel_tol=1e-13)
    return ours == theirs


@pytest.mark.parametrize("kind", "INFSDTB")
def test_random_expressions_mean_what_they_do_in_postgresql(folder, postgres, kind):
    rng = random.Random(f"{kind}{os.environ.get('SEED', '')}")
    rows = [random_row(rng) for _ in range(40)]
    postgres.execute("truncate input")
    for number, row in enumerate(rows):
        postgres.execute("insert into input values %s", [(number, *row)])
    expressions = [random_expression(rng, kind, rng.randint(1, 3)) for _ in range(300)]
    differences, values = {}, 0
    for expression, results in zip(expressions, evaluate(folder, rows, expressions), strict=True):
        postgres.execute("select attempt(%s, id) from input order by id", [expression])
        expected = [result for (result,) in postgres.fetchall()]
        # PostgreSQL folds constants first: it drops what stands beside a null, and fails in a branch that is not taken.
        folded = expected.count("error") == len(rows) or "error" not in expected and len(set(expected)) == 1
        for row, ours, theirs in zip(rows, results, expected, strict=True):
            values += theirs.startswith("=")
            if not agree(kind, ours, theirs) and not (folded and "error" in (ours, theirs)):
                used = dict(zip(COLUMNS, row, strict=True))
                differences.setdefault(expression, f"{expression}: {ours!r}, not {theirs!r}, for {used}")
    assert not differences, "\n".join(sorted(differences.values(), key=len)[:8])
    assert values > len(rows) * len(expressions) / 3


def test_the_manuals_examples_hold_in_postgresql(folder, postgres):
    own = ["try_cast", "row_number", "sha256", "7 / 2"]
    for function in json.loads(folder.call("functions", "--json").stdout):
        if any(word in function["example"] for word in own):
            continue
        postgres.execute(f"select coalesce(({function['example']})::text, 'null')")
        theirs, ours = postgres.fetchone()[0].replace("+00", "Z"), function["result"]
        assert ours == theirs or Decimal(ours) == Decimal(theirs), function


def test_the_list_of_functions_is_current(folder):
    assert folder.call("functions").stdout == (ROOT / "docs/functions.md").read_text()
