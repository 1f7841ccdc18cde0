"""Loops, child jobs and events, where it takes a process to see them."""

import json
import signal
import subprocess
import time

import pytest
from conftest import ROOT

ONE_ROW = {"type": "rows", "schema": {"v": "string"}}


def appending_loop(folder, count):
    folder.write("in.csv", "v\n" + "".join(f"{i}\n" for i in range(count)))
    folder.job(
        {
            "in": {"type": "csv_input", "path": "in.csv"},
            "one": ONE_ROW | {"for_each": "in", "rows": [["${in.v}"]]},
            "out": {"type": "csv_output", "input": "one", "path": "out.csv", "append": True},
        }
    )


def test_loops_that_append_to_one_file_at_once_lose_nothing_and_leave_nothing(folder):
    appending_loop(folder, 150)
    folder.write("out.csv", "v\n")
    runs = [folder.start("-q") for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert sorted(int(v) for (v,) in folder.rows()[1:]) == sorted(3 * list(range(150)))
    assert folder.files() == ["in.csv", "job.yaml", "out.csv"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_loop_that_is_stopped_leaves_whole_runs(folder, stop):
    appending_loop(folder, 1000000)
    run = folder.start(stderr=subprocess.DEVNULL)
    while "out.csv" not in folder.files() or len(folder.rows()) < 20:
        time.sleep(0.01)
    run.send_signal(stop)
    assert run.wait() == -stop
    kept = folder.read("out.csv")
    assert kept == "v\n" + "".join(f"{i}\n" for i in range(kept.count("\n") - 1))
    if stop == signal.SIGKILL:
        appending_loop(folder, 1)
        folder.run()
        assert folder.read("out.csv") == kept + "0\n"
    assert folder.files() == ["in.csv", "job.yaml", "out.csv"]


def test_events_tell_each_subjob_and_no_secret_reaches_them_or_a_log(folder):
    folder.write(
        "child.yaml",
        json.dumps(
            {
                "context": {"token": ""},
                "nodes": {
                    "a": ONE_ROW | {"rows": [["${context.token}"]]},
                    "shown": {"type": "log_rows", "input": "a"},
                    "b": {"type": "formula", "input": "shown", "columns": {"n": "v::int"}, "die_on_error": False},
                },
            }
        ),
    )
    folder.job(
        {
            "call": {"type": "run_job", "path": "child.yaml", "context": {"token": "${env.TOKEN}"}},
            "never": ONE_ROW | {"after_error": "call"},
            "log": {"type": "log_catcher"},
            "out": {"type": "csv_output", "input": "log", "path": "out.csv"},
        }
    )
    done = folder.run("--events", "-", env={"TOKEN": "hunter22"})
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert [event["event"] for event in events] == [
        "start",
        "job",
        "begin",
        "warning",
        "node",
        "skip",
        "begin",
        "node",
        "node",
        "end",
    ]
    assert events[3]["node"] == "call/b" and events[4]["variables"]["CHILD_RETURN_CODE"] == "0"
    for text in (done.stdout, done.stderr, folder.read("out.csv")):
        assert "hunter22" not in text and "${env.TOKEN}" in text
    manual = (ROOT / "docs/events.md").read_text()
    assert [key for event in events for key in [event["event"], *event] if f"`{key}`" not in manual] == []


def test_log_rows_leaves_stdout_to_data(folder):
    nodes = {"a": ONE_ROW | {"rows": [["x"], ["y"]]}, "shown": {"type": "log_rows", "input": "a", "limit": 1}}
    folder.job(nodes)
    assert folder.run().stdout.split() == ["v", "-", "x", "and", "1", "row", "more"]
    folder.job(nodes | {"out": {"type": "csv_output", "input": "shown", "path": "-"}})
    assert folder.run().stdout == "v\nx\ny\n"


def test_preview_within_a_loop_runs_no_child_job_and_writes_nothing(folder):
    folder.write(
        "child.yaml",
        json.dumps({"nodes": {"a": ONE_ROW, "out": {"type": "csv_output", "input": "a", "path": "child.csv"}}}),
    )
    folder.job(
        {
            "call": {"type": "run_job", "path": "child.yaml"},
            "list": ONE_ROW | {"rows": [["x"], ["y"], ["z"]], "after": "call"},
            "one": ONE_ROW | {"for_each": "list", "rows": [["${list.v}${list.NB_LINE}${call.CHILD_RETURN_CODE}"]]},
            "out": {"type": "csv_output", "input": "one", "path": "out.csv"},
        }
    )
    assert folder.call("preview", "job.yaml", "out", "--rows", "2").stdout == "v\nx30\ny30\n"
    assert folder.files() == ["child.yaml", "job.yaml"]


def test_a_secret_that_is_cut_short_stays_hidden(folder):
    folder.job(
        {
            "a": ONE_ROW | {"rows": [["Bearer ${env.TOKEN}"]]},
            "shown": {"type": "log_rows", "input": "a"},
            "b": {"type": "formula", "input": "shown", "columns": {"n": "v::int"}},
        }
    )
    done = folder.run(status=1, env={"TOKEN": "hunter22" * 30})
    assert "Bearer" in done.stdout and "Bearer" in done.stderr
    assert "hunter" not in done.stdout + done.stderr


def test_the_name_of_a_folder_is_no_wildcard(folder):
    folder.write("a?/1.csv", "v\n1\n")
    folder.write("ab/2.csv", "v\n2\n")
    folder.chain(read={"path": "a?/*.csv"})
    folder.run()
    assert folder.read("out.csv") == "v\n1\n"


def test_catchers_see_a_failure_of_finally(folder):
    folder.job(
        {
            "stats": {"type": "stat_catcher"},
            "out": {"type": "csv_output", "input": "stats", "path": "out.csv"},
            "last": {"type": "file_action", "finally": True, "action": "delete", "path": "missing"},
        }
    )
    folder.run(status=1)
    assert "failure" in folder.rows()[-1]


def test_what_follows_a_skipped_inner_loop_is_skipped(folder):
    rows = {"type": "rows", "schema": {"n": "int32"}, "rows": [[1]]}
    folder.job(
        {
            "never": rows | {"run_if": "false"},
            "list": rows,
            "outer": rows | {"for_each": "list"},
            "inner": rows | {"for_each": "outer", "after": "never"},
            "later": rows | {"after": "inner"},
            "out": {"type": "csv_output", "input": "later", "path": "out.csv"},
        }
    )
    folder.run()
    assert folder.files() == ["job.yaml"]


def test_check_knows_what_earlier_subjobs_will_write(folder):
    url = "sqlite:shop.db"
    folder.write("child.yaml", f"nodes: {{read: {{type: sql_input, url: '{url}', query: select * from t}}}}")
    folder.job(
        {
            "in": {"type": "rows", "schema": {"n": "int32"}, "rows": [[1]]},
            "parts": {"type": "csv_output", "input": "in", "path": "parts", "parts": True},
            "table": {"type": "sql_output", "input": "in", "url": url, "table": "t"},
            "again": {"type": "csv_input", "path": "parts/*.csv"},
            "call": {"type": "run_job", "path": "child.yaml"},
        }
    )
    folder.call("check", "job.yaml")
    folder.run()
