"""Outputs change all at once, or not at all."""

import json
import os
import resource
import signal
import stat
import subprocess

import pytest
from conftest import plugin

OLD = "old\n1\n"


def endless(folder):
    folder.write("out.csv", OLD)
    folder.job(
        {
            "in": {"type": "numbers", "to": 10**15},
            "g": {"type": "survive_fields", "input": "in", "operations": [{"function": "max", "input": "n"}]},
            "out": {"type": "csv_output", "input": "g", "path": "out.csv"},
        }
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_nothing_behind(folder, number):
    endless(folder)
    with folder.start("--events", "-", *plugin("kinds"), stdout=subprocess.PIPE) as run:
        while json.loads(run.stdout.readline())["event"] != "progress":
            pass
        run.send_signal(number)
        rest = run.stdout.read()
    assert run.returncode == -number
    assert ('"status":"stopped"' in rest) == (number != signal.SIGKILL)
    assert (folder.files(), folder.read("out.csv")) == (["job.yaml", "out.csv"], OLD)


def test_a_write_that_fails_changes_no_output(folder):
    folder.write("in.csv", "v\n" + "1\n" * 100_000)
    folder.write("small.csv", OLD)
    folder.job(
        {
            "in": {"type": "csv_input", "path": "in.csv"},
            "g": {"type": "survive_fields", "input": "in", "key": ["v"]},
            "small": {"type": "csv_output", "input": "g", "path": "small.csv"},
            "large": {"type": "csv_output", "input": "in", "path": "new/large.csv"},
        }
    )
    done = folder.run(status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert "cannot write new/large.csv" in done.stderr
    assert (folder.files(), folder.read("small.csv")) == (["in.csv", "job.yaml", "small.csv"], OLD)


@pytest.mark.parametrize("old", [OLD, None])
def test_files_are_put_back_when_a_later_commit_fails(folder, old):
    folder.write("in.csv", "n,t\n1,a\n")
    if old:
        folder.write("out.csv", old)
    before = folder.files()
    folder.chain({"type": "faulty", "fault": "commit"})
    assert "the server went away" in folder.run(*plugin("faulty"), status=1).stderr
    assert folder.files() == sorted([*before, "job.yaml"])
    assert not old or folder.read("out.csv") == old


def test_links_and_permissions_stay(folder):
    folder.write("in.csv", "v\n1\n")
    folder.write("real/target.csv", OLD)
    os.chmod(folder.path / "real/target.csv", 0o640)
    os.symlink("real/target.csv", folder.path / "out.csv")
    folder.chain()
    folder.run()
    assert (folder.path / "out.csv").is_symlink()
    assert folder.read("real/target.csv") == "v\n1\n"
    assert stat.S_IMODE((folder.path / "out.csv").stat().st_mode) == 0o640


def test_jobs_that_append_at_once_lose_nothing(folder):
    folder.write("in.csv", "v\n" + "1\n" * 50_000)
    folder.write("out.csv", "v\n")
    folder.chain(write={"append": True})
    assert [run.wait() for run in [folder.start("--quiet") for _ in range(8)]] == [0] * 8
    assert (folder.files(), folder.read("out.csv")) == (["in.csv", "job.yaml", "out.csv"], "v\n" + "1\n" * 400_000)


def test_the_next_run_clears_up_after_a_kill_within_a_commit(folder):
    # Nobody reads the pipe, so the commit stops when out.csv has its hidden name.
    folder.write("in.csv", "v\n" + "1\n" * 500_000)
    folder.job(
        {
            "in": {"type": "csv_input", "path": "in.csv"},
            "out": {"type": "csv_output", "input": "in", "path": "out.csv"},
            "pipe": {"type": "csv_output", "input": "in", "path": "-"},
        }
    )
    with folder.start(stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.kill()
    assert folder.files()[0].startswith(".millrace-")
    folder.run()
    assert folder.files() == ["in.csv", "job.yaml", "out.csv"]


def test_two_writers_of_one_file_are_refused(folder):
    folder.write("in.csv", "v\n1\n")
    folder.job(
        {
            "in": {"type": "csv_input", "path": "in.csv"},
            "a": {"type": "csv_output", "input": "in", "path": "out.csv"},
            "b": {"type": "csv_output", "input": "in", "path": "./out.csv"},
        }
    )
    assert "a writes" in folder.run(status=2).stderr


def test_writers_that_meet_only_in_a_loop_fail(folder):
    rows = {"type": "rows", "schema": {"name": "string"}}
    folder.job(
        {
            "names": rows | {"rows": [["bad"]]},
            "in": rows | {"for_each": "names"},
            "a": {"type": "csv_output", "input": "in", "path": "${names.name}.csv"},
            "b": {"type": "csv_output", "input": "in", "path": "bad.csv"},
        }
    )
    assert "two nodes write" in folder.run(status=1).stderr
    assert folder.files() == ["job.yaml"]


def test_rows_for_stderr_leave_its_log_whole(folder):
    folder.write("in.csv", "v\n1\n")
    folder.write("log", "earlier\n")
    folder.chain(write={"path": "/dev/stderr"})
    with open(folder.path / "log", "a") as log:
        assert folder.start("--quiet", stderr=log).wait() == 0
    assert folder.read("log") == "earlier\nv\n1\n"
    folder.chain(write={"path": "/dev/fd/3"})
    assert "is not open" in folder.run(status=1).stderr


def test_a_signal_ends_a_run_whose_reader_has_stalled(folder):
    folder.write("in.csv", "v\n" + f"{'x' * 30}\n" * 10_000)
    folder.chain({"type": "log_rows", "limit": 10_000})
    with folder.start(stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.terminate()
        assert run.wait(60) == -signal.SIGTERM
