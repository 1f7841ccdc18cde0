"""The samples, run as their comments say."""

import shutil

import pytest
from conftest import ROOT

SAMPLES = sorted(job.parent.name for job in ROOT.glob("samples/*/job.yaml"))


def copy(folder, sample):
    shutil.copytree(ROOT / "samples" / sample, folder.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("out"))


@pytest.mark.parametrize("sample", SAMPLES)
def test_each_is_valid_and_writes_only_under_out(folder, sample):
    copy(folder, sample)
    before = folder.files()
    folder.call("check", "job.yaml")
    folder.run()
    assert folder.files() == sorted([*before, "out"])


def test_stock_changes(folder):
    copy(folder, "stock-changes")
    folder.run()
    folder.run("--set", "day=tuesday")
    assert [row[:2] for row in folder.rows("out/changed.csv")[1:]] == [["FLOUR", "changed"], ["SPELT", "new"]]
    assert folder.read("out/deleted.csv") == "key\nRYE\n"


def test_deferred_commit(folder):
    copy(folder, "deferred-commit")
    for sent in (["B1", "C1"], []):
        folder.run()
        assert [row[0] for row in folder.rows("out/sent.csv")[1:]] == sent
        assert [row[0] for row in folder.rows("out/to-correct.csv")[1:]] == ["B2"]
