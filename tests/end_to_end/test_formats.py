"""Files as other programs write them, and ours as other programs read them."""

import gzip
import json
import random
import subprocess

import pytest
from conftest import SETTINGS


def convert(folder, node, path, *args, status=0, to="csv", **more):
    sink = {"type": f"{to}_output", "input": "in", "path": f"out.{to}"}
    folder.job({"in": {"type": f"{node}_input", "path": path} | more, "out": sink})
    done = folder.run(*args, status=status)
    return done.stderr if status else folder.read(f"out.{to}")


@pytest.mark.parametrize("pack", [gzip.compress, lambda text: subprocess.check_output(["zstd"], input=text)])
def test_packed_files(folder, pack):
    text = "".join(f"{i},é{i}\n" for i in range(100_000))
    packed = pack(b"a,b\n") + pack(text.encode())
    folder.write("in.z", packed)
    assert convert(folder, "csv", "in.z") == "a,b\n" + text
    folder.write("in.z", packed[:-9])
    assert "truncated" in convert(folder, "csv", "in.z", status=1)
    folder.write("in.z", packed[:-3] + b"\xff\xff\xff")
    assert "damaged" in convert(folder, "csv", "in.z", status=1)


@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize(
    "kind, vague, telling, read",
    [
        ("date", "03/04/2024", "31/03/2024", "2024-04-03"),
        ("date", "03/04/2024", "03/31/2024", "2024-03-04"),
        ("decimal", "1,234", "0,5", "1.234"),
        ("decimal", "1.234", "0.5", "1.234"),
    ],
)
def test_a_late_value_decides_as_if_it_had_come_first(folder, declared, kind, vague, telling, read):
    more = {"schema": {"k": "string", "v": kind}} if declared else {}
    rows = "k;v\n" + f"x;{vague}\n" * 60_000
    folder.write("in.csv", rows + f"x;{telling}\n")
    assert convert(folder, "csv", "in.csv", **more).splitlines()[1] == f"x,{read}"
    folder.write("in.csv", rows)
    if declared:
        assert f'in.csv:2: in: "{vague}"' in convert(folder, "csv", "in.csv", status=1, **more)
    else:
        convert(folder, "csv", "in.csv")
        assert folder.rows()[-1] == ["x", vague]


def test_a_header_with_gaps_is_no_title(folder):
    questions = ",".join(f"question {i},," for i in range(9))
    choices = ",".join(["yes,no,maybe"] * 9)
    folder.write("in.csv", f"id,{questions}\nnumber,{choices}\n" + f"1,{choices}\n" * 5)
    lines = convert(folder, "csv", "in.csv").splitlines()
    assert lines[0].startswith("id,question 0,column_3,")
    assert len(lines) == 7


def some_json(rng, depth=0):
    leaves = [None, True, 7, -0.5, "", 'q"\\}]\n', "é😀", [], [1, {"a": "]"}]]
    return {key: rng.choice(leaves) if depth or key < "d" else some_json(rng, 1) for key in rng.sample("abcde", 4)}


def flat(record, prefix=""):
    cells = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= flat(value, f"{key}.")
        elif value not in (None, ""):
            cells[prefix + key] = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
    return cells


@pytest.mark.parametrize("shape", ["lines", "array", "member"])
def test_json_of_any_shape_with_a_late_field(folder, shape):
    rng = random.Random(shape)
    records = [some_json(rng) for _ in range(9000)] + [{"z": 1, "y": 2}]
    whole = json.dumps({"n": [1], "rows": records} if shape == "member" else records, indent=1)
    folder.write("in.json", "\n".join(map(json.dumps, records)) if shape == "lines" else whole)
    for settings in SETTINGS:
        convert(folder, "json", "in.json", *settings)
        header, *rows = folder.rows()
        assert header[-2:] == ["z", "y"]
        assert [{k: v for k, v in zip(header, row, strict=True) if v} for row in rows] == list(map(flat, records))
