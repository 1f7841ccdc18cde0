"""Input past a limit, or that expands without bound, is refused within a cap on memory and processor time."""

import gzip
import io
import resource
import zipfile

import openpyxl
import pytest

DEEP = 100_000
MEGABYTE = 1 << 20
OUTPUT = {"type": "csv_output", "input": "in", "path": "out.csv"}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1024 * MEGABYTE, 1024 * MEGABYTE))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def refused(folder, status):
    return folder.run("--threads", "2", status=status, preexec_fn=capped).stderr


def endless(start, filler):
    """4 GB in 4 MB, as gzip members follow each other."""
    return gzip.compress(start) + gzip.compress(filler * MEGABYTE) * 4096


def workbook_with(name, start, filler):
    book, saved, result = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["a"])
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for part in set(old.namelist()) - {name}:
            new.writestr(part, old.read(part))
        with new.open(name, "w") as part:
            part.write(start)
            for _ in range(200):
                part.write(filler * MEGABYTE)
    return result.getvalue()


def entities():
    levels = "".join(f'<!ENTITY e{i} "{f"&e{i - 1};" * 10}">' for i in range(1, 12))
    return f'<!DOCTYPE r [<!ENTITY e0 "text">{levels}]><r><x><v>&e11;</v></x></r>'


XML = {"type": "xml_input"}
INPUTS = {
    "line.csv.gz": ({"type": "csv_input"}, lambda: endless(b"a\n", b"x"), "64 MB"),
    "quote.csv.gz": ({"type": "csv_input"}, lambda: endless(b'a\n"', b"\n"), "64 MB"),
    "header.csv.gz": ({"type": "csv_input"}, lambda: endless(b"a", b","), "limit"),
    "columns.csv": ({"type": "csv_input"}, lambda: ",".join(f"c{i}" for i in range(20_001)), "20,000"),
    "text.jsonl.gz": ({"type": "json_input"}, lambda: endless(b'{"a": "', b"x"), "64 MB"),
    "deep.json": ({"type": "json_input"}, lambda: '[{"a":' + "[" * DEEP + "]" * DEEP + "}]", "256"),
    "columns.jsonl": (
        {"type": "json_input"},
        lambda: "{" + ",".join(f'"c{i}":1' for i in range(20_001)) + "}",
        "20,000",
    ),
    "text.xml.gz": (XML, lambda: endless(b"<r><x><v>", b"x"), "64 MB"),
    "deep.xml": (XML, lambda: "<r><x>" + "<v>" * DEEP + "</v>" * DEEP + "</x></r>", "256"),
    "entities.xml": (XML, entities, "entit"),
    "cell.xlsx": (
        {"type": "xlsx_input"},
        lambda: workbook_with("xl/worksheets/sheet1.xml", b"<worksheet><sheetData><row><c><v>", b"1"),
        "64 MB",
    ),
    "styles.xlsx": ({"type": "xlsx_input"}, lambda: workbook_with("xl/styles.xml", b"<styleSheet>", b"x"), "64 MB"),
}


@pytest.mark.parametrize("name", INPUTS)
def test_an_input(folder, name):
    node, make, words = INPUTS[name]
    folder.write(name, make())
    folder.job({"in": node | {"path": name}, "out": OUTPUT})

    assert words in refused(folder, 1)


def aliases():
    return "a0: &a0 [text]\n" + "".join(f"a{i}: &a{i} [{f'*a{i - 1}, ' * 10}]\n" for i in range(1, 12))


def formula(expression):
    node = f"{{type: formula, input: in, columns: {{b: '{expression}'}}}}"
    return "nodes:\n  in: {type: rows, schema: {a: int64}}\n  f: " + node


JOBS = {
    "aliases": (aliases, "10 MB"),
    "nested lists": (lambda: "nodes: " + "[" * DEEP + "]" * DEEP, "256"),
    "nested brackets": (lambda: formula("(" * DEEP + "a" + ")" * DEEP), "256"),
    "a chain of signs": (lambda: formula("- " * DEEP + "a"), "256"),
}


@pytest.mark.parametrize("name", JOBS)
def test_a_job(folder, name):
    make, words = JOBS[name]
    folder.write("job.yaml", make())
    assert words in refused(folder, 2)
