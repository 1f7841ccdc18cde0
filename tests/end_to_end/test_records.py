"""Record detection in files that are larger than its window, sparse keys, and symbolic links under **."""

import json

import pytest
from conftest import SETTINGS


def write_copy_job(folder, node_type, path, columns=None, **parameters):
    nodes = {"in": {"type": node_type, "path": path} | parameters}
    if columns:
        nodes["picked"] = {"type": "select", "input": "in", "columns": columns}
    folder.job(nodes | {"out": {"type": "csv_output", "input": list(nodes)[-1], "path": "out.csv"}})


RECORD_COUNT = 6000
PADDING = "x" * 200


def make_document(file_format, trailer):
    if file_format == "json":
        customers = [{"id": i, "note": PADDING} for i in range(RECORD_COUNT)]
        return json.dumps({"export": {"customers": customers, trailer: [{"n": 1}, {"n": 2}]}})
    customers = "".join(f"<c><id>{i}</id><note>{PADDING}</note></c>" for i in range(RECORD_COUNT))
    return f"<export><customers>{customers}</customers><{trailer}><e n='1'/><e n='2'/></{trailer}></export>"


@pytest.mark.parametrize("file_format", ["json", "xml"])
def test_late_records_of_a_second_kind_fail_the_job(folder, file_format):
    folder.write("in", make_document(file_format, "orders"))
    write_copy_job(folder, f"{file_format}_input", "in", ["id"])
    for settings in SETTINGS[:2]:
        assert 'orders" each hold records' in folder.run(*settings, status=1).stderr


@pytest.mark.parametrize("file_format", ["json", "xml"])
def test_a_late_auxiliary_table_is_reported(folder, file_format):
    folder.write("in", make_document(file_format, "warnings"))
    write_copy_job(folder, f"{file_format}_input", "in", ["id"])
    assert 'warnings" is outside the records' in folder.run().stderr
    assert folder.rows()[1:] == [[str(i)] for i in range(RECORD_COUNT)]


def test_an_object_with_more_keys_than_the_outline_holds(folder):
    folder.write("in.json", json.dumps({f"k{i}": {"n": i} for i in range(30_000)}))
    write_copy_job(folder, "json_input", "in.json")
    folder.run()
    assert folder.rows() == [["_key", "n"]] + [[f"k{i}", str(i)] for i in range(30_000)]


def test_sparse_keys_keep_their_rows(folder):
    folder.write("in.jsonl", "".join(f'{{"id":{i},"k{i}":{i}}}\n' for i in range(3000)))
    write_copy_job(folder, "json_input", "in.jsonl", ["id", "k2500"])
    folder.run("--memory", "64MB")
    assert folder.rows()[1:] == [[str(i), "2500" if i == 2500 else ""] for i in range(3000)]


def test_sparse_keys_past_the_column_limit(folder):
    folder.write("in.jsonl", "".join(f'{{"k{i}":1}}\n' for i in range(21_000)))
    write_copy_job(folder, "json_input", "in.jsonl")
    assert "20,000 columns" in folder.run(status=1).stderr


def test_the_only_record_is_nested_too_deep(folder):
    folder.write("in.json", '{"a":' * 300 + "1" + "}" * 300)
    write_copy_job(folder, "json_input", "in.json")
    assert "nested past the limit of 256" in folder.run(status=1).stderr


def test_two_stars_follow_no_symbolic_link_to_a_directory(folder):
    folder.write("lake/x/a.csv", "n\n1\n")
    (folder.path / "lake/x/cycle").symlink_to("..")
    write_copy_job(folder, "csv_input", "lake/**/*.csv")
    folder.run()
    assert folder.rows() == [["n"], ["1"]]
