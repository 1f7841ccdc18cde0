"""CSV against Python's own reader and writer, and at its limits."""

import csv
import random

import pytest
from conftest import SETTINGS, as_csv


def some_rows(rng, count, width):
    pieces = ["a", "b7", " ", ",", ";", '"', '""', "\n", "\r\n", "\r", "é", "€", "\t", "\\", "x" * 70]
    return [
        [f"r{row}", *("".join(rng.choices(pieces, k=rng.choice([0, 1, 1, 2, 5, 30]))) for _ in range(width))]
        for row in range(count)
    ]


@pytest.mark.parametrize("vectors", ["best", "avx2", "baseline"])
@pytest.mark.parametrize("seed", range(12))
def test_round_trip(folder, seed, vectors):
    rng = random.Random(seed)
    width, separator = rng.choice([1, 2, 9]), rng.choice(",;\t|")
    rows = [[f"c{i}" for i in range(width + 1)], *some_rows(rng, rng.choice([3, 200, 4000]), width)]
    end = rng.choice(["\n", "\r\n", "\r"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    text = end.join(as_csv([row], delimiter=separator, quoting=quoting).removesuffix("\r\n") for row in rows)
    encoding = rng.choice(["utf-8", "utf-8", "utf-16", "windows-1252"])
    folder.write("in.csv", (text + rng.choice(["", end])).encode(encoding))
    folder.chain(read={"separator": separator, "encoding": encoding})
    for settings in SETTINGS:
        folder.run(*settings, env={"MILLRACE_VECTORS": vectors})
        assert folder.rows() == rows


@pytest.mark.parametrize("seed", range(4))
def test_the_first_bad_line_is_named_at_any_setting(folder, seed):
    rng = random.Random(seed)
    rows = [["n", "t"], *([n, rng.choice(["a", "b\nc"])] for n in range(60_000))]
    first, *later = sorted(rng.sample(range(1, len(rows)), 4))
    for row in (first, *later):
        rows[row][0] = f"bad{row}"
    folder.write("in.csv", as_csv(rows))
    folder.chain(read={"types": {"n": "int32"}})
    line = as_csv(rows[:first]).count("\n") + 1
    for settings in SETTINGS:
        assert folder.run(*settings, status=1).stderr.startswith(f'in.csv:{line}: in: "bad{first}"')


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("1", "2.50"),
        ("1", "007"),
        ("", "3"),
        ("2024-01-31", "2024-02-01 10:00:00"),
        ("true", "maybe"),
        ("1.5", "1e300"),
        ("1", "9" * 30),
    ],
)
def test_a_late_value_gives_the_same_type_as_an_early_one(folder, early, late):
    folder.chain({"type": "survive_fields", "operations": [{"function": "set", "input": "v"}]})
    results = []
    for rows in (f"x,{late}\n" + f"x,{early}\n" * 200_000, f"x,{early}\n" * 200_000 + f"x,{late}\n"):
        folder.write("in.csv", "k,v\n" + rows)
        folder.run()
        results.append(folder.read("out.csv"))
    assert results[0] == results[1]


def test_a_column_that_starts_empty_can_be_summed(folder):
    folder.write("in.csv", "k,v\n" + "x,\n" * 200_000 + "x,1.5\n")
    folder.chain({"type": "survive_fields", "operations": [{"function": "sum", "input": "v"}]})
    folder.run()
    assert folder.read("out.csv") == "v\n1.5\n"


def test_standard_input_can_be_read_twice(folder):
    folder.chain(read={"path": "-"}, write={"path": "-"})
    text = "v\n" + "1\n" * 300_000 + "x\n"
    assert folder.run(input=text).stdout == text


def test_limits(folder):
    folder.chain()
    for text in (
        f'a,b\n1,"{"x" * 60_000_000}\n"\n',
        ",".join(f"c{i}" for i in range(20_000)) + "\n" + "1," * 19_999 + "1\n",
    ):
        folder.write("in.csv", text)
        folder.run()
        assert folder.read("out.csv") == text
    folder.write("in.csv", 'a,b\n1,"' + "x" * 70_000_000)
    assert "limit of 64 MB" in folder.run(status=1).stderr
    folder.write("in.csv", "c," * 20_000 + "c\n")
    assert "limit of 20,000" in folder.run(status=1).stderr
