"""Sort, join, unique, pivot and row numbers on seeded random rows, against simple models."""

import math
import random
from decimal import Decimal

import pytest
from conftest import SETTINGS, as_csv

SCHEMA = {"id": "int64", "word": "string", "amount": "decimal", "count": "int64", "real": "float64"}
READERS = [int, str, Decimal, int, float]


def random_rows(seed, count, variety):
    rng = random.Random(seed)

    def word():
        stem = rng.choice(["", "", "https://shop.example/a/long/common/beginning/", "é", "x" * 300])
        return stem + "".join(rng.choices("ab\0é\U0001f600", k=rng.randint(1, variety)))

    def amount():
        size = rng.randint(0, 10**variety) * rng.choice([1, 1, 10**18, 10**25]) + rng.choice([0, 1])
        return f"{'-' if size and rng.random() < 0.4 else ''}{size}{rng.choice(['', '.0', '.50', '.5', '.001'])}"

    makers = [
        word,
        amount,
        lambda: rng.randint(-(4**variety), 4**variety),
        lambda: rng.choice([0.0, -0.0, 1.5, -1.5, 1e300, -1e-300, rng.randint(0, 4**variety) / 8]),
    ]
    return [[str(i)] + ["" if rng.random() < 0.05 else str(make()) for make in makers] for i in range(count)]


def key_of(row, names):
    columns = [list(SCHEMA).index(name) for name in names]
    return tuple(READERS[column](row[column]) if row[column] else None for column in columns)


def run(folder, rows, node, settings):
    folder.write("in.csv", as_csv([list(SCHEMA), *rows]))
    folder.chain(node, read={"schema": SCHEMA})
    folder.run(*settings)
    return folder.rows()[1:]


def ids(rows):
    return [row[0] for row in rows]


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("variety", [1, 6])
@pytest.mark.parametrize("by", ["word", "-amount word", "real -word", "-count amount", "-real"])
def test_sort_is_stable_with_nulls_last(folder, settings, variety, by):
    rows = random_rows(by, 12000 if settings == SETTINGS[0] else 1500, variety)
    columns = [{"column": name.lstrip("-"), "order": "desc" if name[0] == "-" else "asc"} for name in by.split()]
    expected = rows
    for each in reversed(columns):
        name = [each["column"]]
        present = [row for row in expected if key_of(row, name) != (None,)]
        present.sort(key=lambda row: key_of(row, name), reverse=each["order"] == "desc")  # noqa: B023
        expected = present + [row for row in expected if key_of(row, name) == (None,)]
    found = run(folder, rows, {"type": "sort", "by": columns}, settings)
    assert ids(found) == ids(expected)
    assert [row[:4] for row in found] == [row[:4] for row in expected]


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("key", [["word"], ["amount", "real"], ["count"]])
def test_unique_keeps_the_first_of_each_key(folder, settings, key):
    rows = random_rows(1, 30000, 3)
    firsts = {}
    for row in rows:
        firsts.setdefault(row[0] if None in key_of(row, key) else key_of(row, key), row)
    assert ids(run(folder, rows, {"type": "unique", "key": key}, settings)) == ids(firsts.values())


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize(
    "kind, matches, key",
    [
        ("full", "all", ["word"]),
        ("inner", "last", ["amount"]),
        ("left", "first", ["count"]),
        ("right", "all", ["count", "real"]),
    ],
)
def test_join(folder, settings, kind, matches, key):
    left, right = random_rows(1, 3000, 3), random_rows(2, 1000, 3)
    folder.write("left.csv", as_csv([list(SCHEMA), *left]))
    folder.write("right.csv", as_csv([list(SCHEMA), *right]))
    folder.job(
        {side: {"type": "csv_input", "path": f"{side}.csv", "schema": SCHEMA} for side in ("left", "right")}
        | {
            "j": {
                "type": "join",
                "input": {"left": "left", "right": "right"},
                "key": key,
                "kind": kind,
                "matches": matches,
            },
            "slim": {"type": "select", "input": "j", "columns": ["id", "id_right"]},
            "out": {"type": "csv_output", "input": "slim", "path": "out.csv"},
            "rest": {"type": "csv_output", "input": "j.unmatched_right", "path": "rest.csv"},
        }
    )
    folder.run(*settings)

    index = {}
    for row in right:
        if None not in key_of(row, key):
            index.setdefault(key_of(row, key), []).append(row[0])
    expected = []
    for row in left:
        found = index.get(key_of(row, key), [""] if kind in ("left", "full") else [])
        expected += [[row[0], other] for other in {"all": found, "first": found[:1], "last": found[-1:]}[matches]]
    on_left = {key_of(row, key) for row in left}
    rest = [row[0] for row in right if None in key_of(row, key) or key_of(row, key) not in on_left]
    assert folder.rows()[1:] == expected + [["", other] for other in rest if kind in ("right", "full")]
    assert ids(folder.rows("rest.csv")[1:]) == rest


@pytest.mark.parametrize("settings", SETTINGS)
def test_pivot_lays_out_in_order_of_first_appearance(folder, settings):
    rows = random_rows(1, 8000, 2)
    table, columns = {}, {}
    for row in rows:
        columns[row[3]] = None
        cells = table.setdefault(row[1], {})
        cells[row[3]] = cells.get(row[3], 0) + int(row[0])
    node = {"type": "pivot", "key": ["word"], "column": "count", "value": "id", "function": "sum"}
    assert run(folder, rows, node, settings) == [
        [word, *(str(cells.get(column, "")) for column in columns)] for word, cells in table.items()
    ]
    assert folder.rows()[0] == ["word", *(column or "null" for column in columns)]


@pytest.mark.parametrize("settings", SETTINGS[::2])
def test_row_numbers_and_unique_hold_where_one_piece_grows_huge(folder, settings):
    side = math.isqrt(400000)
    folder.write("in.csv", "k,v\n" + "".join(f"1,{i}\n" for i in range(side)))
    folder.job(
        {
            "in": {"type": "csv_input", "path": "in.csv"},
            "square": {"type": "join", "input": {"left": "in", "right": "in"}, "key": ["k"]},
            "numbered": {"type": "formula", "input": "square", "columns": {"n": "row_number()", "k": "v + v_right"}},
            "right": {"type": "assert", "input": "numbered", "that": f"n = v * {side} + v_right + 1"},
            "firsts": {"type": "unique", "input": "right", "key": ["k"]},
            "out": {"type": "csv_output", "input": "firsts", "path": "out.csv"},
        }
    )
    folder.run(*settings)
    assert [row[:2] for row in folder.rows()[1:]] == [[str(k), str(max(0, k - side + 1))] for k in range(2 * side - 1)]
