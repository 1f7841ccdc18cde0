"""Each call that writes or allocates goes wrong in turn, and nothing is ever lost."""

import itertools
import os
import shutil
import signal
import subprocess

import pytest
from conftest import BUILD, MILLRACE

SHIM = BUILD / "tests/libfault_shim.so"
OUTPUTS = ["changed.csv", "log.csv", "totals.csv"]
SETTINGS = ["--quiet", "--threads", "1", "--row-memory", "2000", "--temp-dir", "spill"]
# Allocations are thousands, so CI tries some of them. MILLRACE_ALL_FAULTS=1 tries all.
MEMORY_STEP = 1 if os.environ.get("MILLRACE_ALL_FAULTS") else 37


def day(number):
    return "k,v\n" + "".join(f"{key},{key * number % 7}\n" for key in range(40 + number))


class Nightly:
    """A job with three outputs and a delta store, after its first night and with the second's input."""

    def __init__(self, folder):
        self.folder, self.saved = folder, folder.path.with_name(folder.path.name + "-saved")
        folder.job(
            {
                "in": {"type": "csv_input", "path": "in.csv"},
                "news": {"type": "delta", "input": "in", "group": "g", "key": ["k"], "store": "store.db"},
                "sums": {
                    "type": "survive_fields",
                    "input": "in",
                    "key": ["v"],
                    "operations": [{"function": "list", "input": "k"}],
                },
                "changed": {"type": "csv_output", "input": "news", "path": "changed.csv"},
                "log": {"type": "csv_output", "input": "news", "path": "log.csv", "append": True},
                "totals": {"type": "csv_output", "input": "sums", "path": "totals.csv"},
            }
        )
        (folder.path / "spill").mkdir()
        folder.write("in.csv", day(1))
        folder.run()
        folder.write("in.csv", day(2))
        shutil.copytree(folder.path, self.saved)
        self.files, self.old = folder.files(), self.outputs()
        folder.run(*SETTINGS)
        self.new = self.outputs()
        assert all(self.old[name] != self.new[name] for name in OUTPUTS)

    def outputs(self):
        return {name: self.folder.read(name) for name in OUTPUTS}

    def run_with(self, calls, mode, number):
        shutil.rmtree(self.folder.path)
        shutil.copytree(self.saved, self.folder.path)
        faults = {"LD_PRELOAD": str(SHIM), "FAULT_CALLS": calls, "FAULT_MODE": mode, "FAULT_AT": str(number)}
        command = [MILLRACE, "run", "job.yaml", *SETTINGS]
        return subprocess.run(
            command, cwd=self.folder.path, env=os.environ | faults, capture_output=True, text=True, timeout=60
        )

    def check_recovery(self, said):
        after = self.outputs()
        assert all(after[name] in (self.old[name], self.new[name]) for name in OUTPUTS), said
        self.folder.run(*SETTINGS)
        assert self.folder.files() == self.files, said
        assert os.listdir(self.folder.path / "spill") == []
        # The store may be behind the outputs, and then the changes pass again. It is never ahead of them.
        if self.folder.read("changed.csv") != self.new["changed.csv"]:
            assert after == self.new, said
            assert len(self.folder.rows("changed.csv")) == 1, said


@pytest.mark.parametrize(
    ("calls", "mode"), [("files", "fail"), ("files", "full"), ("files", "kill"), ("memory", "fail")]
)
def test_every_call_in_turn(folder, calls, mode):
    nightly = Nightly(folder)
    failed = set()
    for number in itertools.count(1, MEMORY_STEP if calls == "memory" else 1):
        done = nightly.run_with(calls, mode, number)
        said = f"call {number}, status {done.returncode}: {done.stderr}"
        if "fault:" not in done.stderr:
            break
        failed.add(done.stderr.partition("fault: ")[2].split()[0])
        if mode == "kill":
            assert done.returncode == -signal.SIGKILL, said
        elif done.returncode == 0:
            assert nightly.outputs() == nightly.new, said
        else:
            assert done.returncode in (1, 2), said
            assert any(words in done.stderr for words in ("Input/output", "I/O", "No space", "full", "memory")), said
        nightly.check_recovery(said)
    assert failed >= ({"pwrite", "pwrite64", "fsync", "linkat", "rename", "unlink"} if calls == "files" else {"malloc"})


@pytest.mark.parametrize("change", ["append", "cut", "replace"])
def test_an_input_that_changes_while_it_is_read(folder, change):
    # The job has read the top of in.csv when it opens the pipe, and waits there.
    folder.write("in.csv", day(1))
    folder.write("out.csv", "old")
    os.mkfifo(folder.path / "pipe")
    folder.job(
        {
            "in": {"type": "csv_input", "path": "in.csv"},
            "late": {"type": "csv_input", "path": "pipe"},
            "both": {"type": "union", "input": ["in", "late"]},
            "out": {"type": "csv_output", "input": "both", "path": "out.csv"},
        }
    )
    with folder.start(stderr=subprocess.PIPE) as run:
        with (folder.path / "pipe").open("w") as pipe:
            if change == "replace":
                folder.write("new.csv", day(1))
                os.replace(folder.path / "new.csv", folder.path / "in.csv")
            else:
                folder.write("in.csv", day(1) + "99,9" if change == "append" else day(1)[:50])
            pipe.write("k,v\n")
        said = run.stderr.read()
    if change == "replace":
        assert (run.returncode, folder.read("out.csv")) == (0, day(1))
    else:
        assert (run.returncode, folder.read("out.csv")) == (1, "old")
        assert "in.csv: in: this changed while it was read" in said


def test_a_closed_pipe_leaves_the_other_outputs_and_the_store(folder):
    nightly = Nightly(folder)
    folder.write("in.csv", day(3))
    folder.write("job.yaml", folder.read("job.yaml") + "  shown: {type: csv_output, input: news, path: '-'}\n")
    reader, writer = os.pipe()
    os.close(reader)
    with folder.start(stdout=writer, stderr=subprocess.DEVNULL) as run:
        os.close(writer)
    assert run.returncode == -signal.SIGPIPE
    assert nightly.outputs() == nightly.new
    assert len(folder.run().stdout.splitlines()) > 1
    assert folder.files() == nightly.files
