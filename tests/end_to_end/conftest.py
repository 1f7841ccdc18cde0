import csv
import io
import os
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MILLRACE_BUILD", ROOT / "build"))
MILLRACE = BUILD / "bin/millrace"
SETTINGS = [
    ["--threads", "1"],
    ["--threads", "4", "--batch-rows", "2"],
    ["--threads", "3", "--batch-rows", "50", "--row-memory", "20000"],
]
csv.field_size_limit(1 << 30)


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class Folder:
    """A folder to run millrace in."""

    def __init__(self, path):
        self.path = path

    def write(self, name, content):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def rows(self, name="out.csv"):
        return list(csv.reader(io.StringIO(self.read(name), newline="")))

    def files(self):
        return sorted(os.listdir(self.path))

    def job(self, nodes, **more):
        self.write("job.yaml", yaml.safe_dump(more | {"nodes": nodes}, sort_keys=False, allow_unicode=True))

    def chain(self, *nodes, read=None, write=None):
        """A job from in.csv through the nodes to out.csv."""
        job = {"in": {"type": "csv_input", "path": "in.csv"} | (read or {})}
        for number, node in enumerate(nodes, 1):
            job[f"n{number}"] = {"input": list(job)[-1]} | node
        self.job(job | {"out": {"type": "csv_output", "input": list(job)[-1], "path": "out.csv"} | (write or {})})

    def call(self, *args, status=0, env=None, program=MILLRACE, **more):
        done = subprocess.run(
            [program, *args],
            cwd=self.path,
            capture_output=True,
            text=True,
            timeout=300,
            env=os.environ | (env or {}),
            **more,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def run(self, *args, **more):
        return self.call("run", "job.yaml", *args, **more)

    def start(self, *args, **more):
        return subprocess.Popen([MILLRACE, "run", "job.yaml", *args], cwd=self.path, text=True, **more)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def plugin(name):
    return ["--plugin-dir", BUILD / "plugins" / name]
