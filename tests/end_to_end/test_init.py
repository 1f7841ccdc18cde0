"""millrace init, and the jobs that it writes."""

import pytest
import yaml
from conftest import as_csv


def first_job(folder, rows, name="in.csv"):
    folder.write(name, as_csv(rows))
    folder.call("init", f"./{name}", "-o", "job.yaml")
    folder.run()
    return yaml.safe_load(folder.read("job.yaml"))["nodes"]


def test_an_identifier_that_repeats_is_the_key(folder):
    rows = [["Row ID", "CustomerID", "Name", "Total"], *([i, i % 3, f"n{i % 3}", "0.10"] for i in range(9))]
    assert first_job(folder, rows)["merged"]["key"] == ["CustomerID"]
    assert folder.rows("out/in-merged.csv")[1] == ["0", "0", "n0", "0.30", "3"]


def test_people_without_a_key_are_matched(folder):
    rows = [["id", "name", "street", "note"], *([i, f"name {i}", f"street {i}", "x"] for i in range(20))]
    assert first_job(folder, rows)["matched"]["columns"] == ["name", "street"]


def test_a_column_is_not_taken_for_one_of_match(folder):
    first_job(folder, [["name", "town", "score", "group_id"], ["a", "b", "70", "x"], ["c", "d", "80", "y"]])
    assert [row[3:5] for row in folder.rows("out/in-merged.csv")[1:]] == [["70", "x"], ["80", "y"]]


def test_a_table_of_figures_is_summarised(folder):
    first_job(
        folder, [["region", "price", "units"], ["north", 1, 1], ["north", 2, 2], ["south", 4, 4], ["south", 4, 4]]
    )
    assert folder.read("out/in-merged.csv") == "region,price,units,rows\nnorth,1.5,3,2\nsouth,4,8,2\n"


@pytest.mark.parametrize("name", ["${env.HOME}", "a: [b], #c", "two\nlines", "null", "rows"])
def test_names_stay_text(folder, name):
    first_job(folder, [["name", "town", name], ["a", "b", "x"], ["c", "d", "y"]], "${x} #1.csv")
    assert name in folder.rows("out/${x} #1-merged.csv")[0]


def test_no_file_is_replaced_unasked(folder):
    folder.write("in.csv", "a\n1\n")
    folder.write("in.yaml", "mine")
    assert "--force" in folder.call("init", "in.csv", status=2).stderr
    folder.call("init", "in.csv", "-o", "in.csv", "--force", status=2)
    assert (folder.read("in.yaml"), folder.read("in.csv")) == ("mine", "a\n1\n")


def test_a_file_that_cannot_be_read_gets_no_job(folder):
    folder.write("in.csv", 'a,b\n1,"open\n')
    assert "in.csv:2" in folder.call("init", "in.csv", status=2).stderr
    assert folder.files() == ["in.csv"]


def test_a_parameter_for_the_reader_goes_into_the_job(folder):
    folder.write("in.dat", "town;units\nKöln;1\nKöln;2\nUlm;3\nUlm;4\n".encode("cp1252"))
    assert "--set encoding" in folder.call("init", "in.dat", status=2).stderr
    folder.call("init", "in.dat", "--set", "encoding=windows-1252", "-o", "job.yaml")
    folder.run()
    assert folder.rows("out/in-merged.csv")[1] == ["Köln", "3", "2"]


def test_a_stray_value_among_amounts_is_named(folder):
    folder.write("in.csv", "email,amount\na@x.example,1\na@x.example,n/a\nb@x.example,2\n")
    folder.call("init", "in.csv", "-o", "job.yaml")
    assert "in.csv:3" in folder.run(status=1).stderr
