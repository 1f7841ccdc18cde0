"""Nodes that hold rows give the same bytes however little memory they have."""

import os
import random
import re
import resource
import shutil
import stat
import time
from pathlib import Path

import pytest
from conftest import as_csv

SCHEMA = {"k": "int64", "few": "string", "text": "string", "n": "int64", "d": "decimal", "f": "float64"}
SHORT = [["--row-memory", "1", "--threads", "3", "--batch-rows", "300"], ["--row-memory", "400000"]]
FUNCTIONS = ["first", "last", "min", "max", "count_distinct", "median_low", "most_frequent", "set", "list"]
OPERATIONS = [
    *(
        {"output": f"{name}_{column}", "function": name, "input": column}
        for name in FUNCTIONS
        for column in ["text", "n", "d", "f"]
    ),
    *(
        {"output": f"{name}_{column}", "function": name, "input": column}
        for name in ["sum", "median"]
        for column in "df"
    ),
    *({"output": f"{name}_with_nulls", "function": name, "input": "text", "ignore_nulls": False} for name in FUNCTIONS),
    {"output": "best", "function": "best_rank", "input": "text", "rank": ["few", "d"]},
]


def rows(count, seed):
    draw = random.Random(seed)

    def or_null(value):
        return "" if draw.random() < 0.1 else value

    return as_csv(
        [SCHEMA]
        + [
            [
                or_null(draw.choice([7, draw.randrange(count // 3), draw.randrange(count)])),
                or_null(draw.choice("abc")),
                or_null("é," * draw.choice([0, 1, 9, 70]) + str(draw.randrange(400))),
                or_null(draw.choice([-(2**63), draw.randrange(-99, 99)])),
                or_null(f"{draw.randrange(-9, 9)}.5{'0' * draw.choice([0, 1, 2, 25])}"),
                or_null(draw.choice([0.0, -0.0, draw.randrange(-50, 50) / 8])),
            ]
            for _ in range(count)
        ]
    )


def job(folder, node, ports):
    sources = {name: {"type": "csv_input", "path": f"{name}.csv", "schema": SCHEMA} for name in ("in", "other")}
    outputs = {port: {"type": "csv_output", "input": f"it.{port}", "path": f"out/{port}.csv"} for port in ports}
    folder.job(sources | {"it": {"input": "in", "die_on_error": False} | node} | outputs)
    folder.write("in.csv", rows(5000, 1))
    folder.write("other.csv", rows(300, 2))


def outputs(folder):
    found = {path.name: path.read_bytes() for path in (folder.path / "out").iterdir()}
    assert any(content.count(b"\n") > 1 for content in found.values())
    return found


def merge(key, **more):
    return {"type": "survive_fields", "key": key, "operations": OPERATIONS} | more, ["main", "provenance", "reject"]


def join(**more):
    node = {"type": "join", "input": {"left": "other", "right": "in"}, "key": ["k"]} | more
    return node, ["main", "unmatched_left", "unmatched_right", "reject"]


NODES = {
    "many groups": merge(["k"]),
    "giant groups": merge(["few"], null_keys="merge"),
    "one group": merge([]),
    "groups that overflow": merge(["d", "few"], operations=[{"function": "sum", "input": "n"}]),
    "sort": ({"type": "sort", "by": [{"column": "d", "order": "desc"}, "text"]}, ["main"]),
    "sort with many ties": ({"type": "sort", "by": ["few"]}, ["main"]),
    "unique": ({"type": "unique", "key": ["k", "d"]}, ["main", "duplicates"]),
    "join all": join(kind="full"),
    "join last": join(matches="last", kind="inner"),
    "join unique": join(matches="unique", key=["k", "few"]),
    "pivot": ({"type": "pivot", "key": ["k"], "column": "d", "function": "sum", "value": "n"}, ["main", "reject"]),
    "branches": ({"type": "union", "input": ["in", "other", "in"]}, ["main"]),
}


@pytest.mark.parametrize("name", NODES)
def test_same_rows_in_the_same_order(folder, name):
    job(folder, *NODES[name])
    folder.run()
    expected = outputs(folder)
    for settings in SHORT:
        folder.run(*settings)
        assert outputs(folder) == expected
    # It does spill. On several threads, all pieces can be under way before the memory is full.
    one_by_one = ["--row-memory", "1", "--threads", "1", "--batch-rows", "50"]
    assert "temporary file" in folder.run(*one_by_one, env={"TMPDIR": "absent"}, status=1).stderr


@pytest.mark.parametrize("key", [["few"], []], ids=["key", "no key"])
@pytest.mark.parametrize("matches", ["all", "first", "last", "unique"])
def test_join_with_where_gives_the_same_rows_when_spilled(folder, matches, key):
    # Some pairs divide by zero, and some have a null operand.
    where = "case when k = k_right then 100 / d_right > d else text = text_right and f < f_right end"
    job(folder, join(key=key, matches=matches, where=where)[0], ["main", "unmatched_left", "reject"])
    folder.write("in.csv", rows(1500, 1).replace(",0.5,", ",0,"))
    folder.run()
    expected = outputs(folder)
    folder.run(*SHORT[0])
    assert outputs(folder) == expected


@pytest.mark.parametrize("kind", ["inner", "left"])
@pytest.mark.parametrize("matches", ["all", "unique"])
def test_join_does_not_spill_pairs_that_fail_where(folder, kind, matches):
    """The 1,000,000 candidate pairs would take over 60 MB, and the rows take under 1 MB."""
    folder.write("left.csv", "k,n\n" + "".join(f"1,{n}\n" for n in range(1000)))
    folder.write("right.csv", "k,m,p\n" + "".join(f"{max(m - 998, 1)},{m},{'x' * 40}\n" for m in range(5000)))
    node = {"type": "join", "input": {"left": "left", "right": "right"}, "key": ["k"], "where": "m = n"}
    folder.job(
        {name: {"type": "csv_input", "path": f"{name}.csv"} for name in ("left", "right")}
        | {"join": node | {"kind": kind, "matches": matches}}
        | {"out": {"type": "csv_output", "input": "join", "path": "out.csv"}}
    )

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    folder.run("--row-memory", "100000", "--threads", "1", "--batch-rows", "500", preexec_fn=limit_file_size)
    assert folder.rows()[1:] == [["1", str(n), str(n), "x" * 40] for n in range(1000)]


def test_delta_gives_and_remembers_the_same(folder):
    job(
        folder,
        {"type": "delta", "group": "g", "key": ["k"], "store": "state/s.db", "max_deleted": "100%"},
        ["main", "deleted"],
    )
    days = [rows(5000, 1), rows(5000, 1)[:200_000].rpartition("\r\n")[0], rows(6000, 3), rows(5000, 1)]
    histories = []
    for settings in [[], *SHORT, ["--row-memory", "2000000"]]:
        shutil.rmtree(folder.path / "state", ignore_errors=True)
        histories.append([])
        for day in days:
            folder.write(
                "in.csv", day.replace("\n,", "\n0,")
            )  # A row without a key would keep all from being remembered.
            folder.run(*settings)
            histories[-1].append((outputs(folder), re.findall(r" [\d,]+ ", folder.call("state", "state/s.db").stdout)))
        assert histories[-1] == histories[0]


def test_spill_files_are_private_and_vanish_with_a_kill(folder):
    (folder.path / "spill").mkdir()
    folder.chain({"type": "sort", "by": ["text"]}, write={"path": "-"})
    folder.write("in.csv", rows(20_000, 1))
    reader, writer = os.pipe()
    with folder.start("--row-memory", "1", "--threads", "1", "--temp-dir", "spill", stdout=writer) as run:
        # It cannot end, as nobody reads what it writes.
        modes = []
        while not modes:
            assert run.poll() is None
            time.sleep(0.01)
            links = [link for link in Path(f"/proc/{run.pid}/fd").iterdir() if "/spill/" in os.path.realpath(link)]
            modes = [stat.S_IMODE(link.stat().st_mode) for link in links if link.exists()]
        run.kill()
    os.close(reader)
    os.close(writer)
    assert set(modes) == {0o600}
    assert os.listdir(folder.path / "spill") == []


def test_no_room_to_spill_leaves_the_output(folder):
    folder.chain({"type": "sort", "by": ["text"]}, {"type": "head", "rows": 1})
    folder.write("in.csv", rows(5000, 1))
    folder.write("out.csv", "old")

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    said = folder.run("--row-memory", "100000", status=1, preexec_fn=little_room).stderr
    assert "cannot write a temporary file in" in said
    assert "--temp-dir" in said
    assert folder.read("out.csv") == "old"


def test_a_value_larger_than_the_budget_goes_to_disk(folder):
    folder.write("in.csv", "v\n" + ("x" * 99 + "\n") * 400_000)
    folder.chain({"type": "survive_fields", "operations": [{"function": "list", "input": "v"}], "delimiter": " "})
    folder.run("--memory", "64MB")
    assert folder.read("out.csv") == "v\n" + " ".join(["x" * 99] * 400_000) + "\n"


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [("--memory", "10MB", "at least 64MB"), ("--memory", "lots", "--memory"), ("--temp-dir", "absent", "absent")],
)
def test_wrong_resources_are_refused(folder, option, value, words):
    folder.chain()
    assert words in folder.run(option, value, status=2).stderr


def test_waiting_rows_that_differ_in_their_spare_columns(folder):
    folder.write("in.csv", "name,amount\n" + "a,1\n" * 200_000 + "b,-1\nc,1\n" * 1000)
    folder.job(
        {
            "in": {"type": "csv_input", "path": "in.csv"},
            "some": {"type": "filter", "input": "in", "where": "amount > 0"},
            "both": {"type": "union", "input": ["in", "some"]},
            "names": {"type": "select", "input": "both", "columns": ["name"]},
            "out": {"type": "csv_output", "input": "names", "path": "out.csv"},
        }
    )
    folder.run("--row-memory", "1000")
    assert folder.read("out.csv") == "name\n" + "a\n" * 200_000 + "b\nc\n" * 1000 + "a\n" * 200_000 + "c\n" * 1000
