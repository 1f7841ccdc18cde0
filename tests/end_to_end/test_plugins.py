"""Plugins, from the installed SDK to the ways in which they go wrong."""

import json
import shutil

import pytest
from conftest import BUILD, ROOT, Folder, plugin


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    path = tmp_path_factory.mktemp("prefix")
    Folder(path).call("--install", BUILD, "--prefix", path, program="cmake")
    return path


def build(folder, prefix, source, *options):
    folder.call("-G", "Ninja", "-S", source, "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}", *options, program="cmake")
    folder.call("--build", "out", program="cmake")


def test_a_new_plugin_builds_with_an_older_compiler_and_passes_its_tests(folder, prefix):
    millrace = prefix / "bin/millrace"
    folder.call("new-plugin", "shout", "plugin", program=millrace)
    build(folder, prefix, "plugin", "-DCMAKE_CXX_COMPILER=g++-12")
    described = json.loads(folder.call("nodes", "shout", "--json", "--plugin-dir", "out", program=millrace).stdout)
    assert described["parameters"]["longest"]["default"] == 80
    assert (
        folder.call("test", "plugin", env={"MILLRACE_PLUGIN_PATH": "out:"}, program=millrace).stdout
        == "3 passed, 0 failed\n"
    )
    assert "already there" in folder.call("new-plugin", "other", "plugin", status=2).stderr


def test_the_sample_builds_outside_the_tree(folder, prefix):
    shutil.copytree(ROOT / "samples/plugin", folder.path / "contacts")
    build(folder, prefix, "contacts")
    assert "100% tests passed" in folder.call("--test-dir", "out", program="ctest").stdout


def test_a_plugin_in_plain_c(folder, prefix):
    shutil.copytree(ROOT / "tests/plugins", folder.path / "c")
    folder.write(
        "c/CMakeLists.txt",
        "cmake_minimum_required(VERSION 4.4)\nproject(c C)\nfind_package(Millrace REQUIRED)\n"
        "millrace_add_plugin(c pass_through.c pass_through.yaml)\n",
    )
    build(folder, prefix, "c", "-DCMAKE_C_COMPILER=gcc-12")
    assert "Passes its rows on" in folder.call("nodes", "--plugin-dir", "out").stdout


def test_a_job_never_loads_a_library(folder):
    shutil.copy(BUILD / "plugins/pass_through/pass_through.so", folder.path)
    folder.chain({"type": "pass_through"})
    assert "unknown node type" in folder.run(status=2, env={"MILLRACE_PLUGIN_PATH": ":"}).stderr


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        ("newer", "needs ABI version 2"),
        ("sizeless", "lacks its size"),
        ("clash", "already built in"),
        ("misnamed", "use one name"),
        ("undescribed", "has no descriptor"),
        ("descriptor", 'odd.yaml:4:24: unknown kind "txet"'),
    ],
)
def test_a_plugin_that_cannot_be_loaded_is_named(folder, flaw, words):
    message = folder.call("nodes", *plugin("unloadable"), env={"FLAW": flaw}, status=2).stderr
    assert "unloadable.so" in message
    assert words in message


def test_files_that_are_no_plugins(folder):
    folder.write("text/notes.so", "not a library")
    assert "notes.so: cannot load" in folder.call("nodes", "--plugin-dir", "text", status=2).stderr
    folder.write("library/empty.c", "int answer;\n")
    folder.call("-shared", "library/empty.c", "-o", "library/empty.so", program="cc")
    assert "empty.so: this is no plugin" in folder.call("nodes", "--plugin-dir", "library", status=2).stderr
    assert "nowhere: cannot read" in folder.call("nodes", "--plugin-dir", "nowhere", status=2).stderr


def test_two_plugins_with_one_name(folder):
    shutil.copytree(BUILD / "plugins/kinds", folder.path / "copy")
    folder.call("nodes", *plugin("kinds"), *plugin("kinds"))
    message = folder.call("nodes", *plugin("kinds"), "--plugin-dir", "copy", status=2).stderr
    assert "copy/kinds.so" in message
    assert "plugins/kinds/kinds.so" in message


def faulty(fault):
    return {"type": "faulty", "fault": fault, "password": "hunter2"}


FAULTY_SUM = {"type": "survive_fields", "operations": [{"function": "faulty_sum", "input": "n"}]}


@pytest.mark.parametrize(
    ("node", "number", "words"),
    [
        (faulty("throw_in_bind"), 5, "a bug in bind"),
        (faulty("no_output"), 5, "did not set the columns"),
        (faulty("unknown_output"), 5, '"mian" is not in the descriptor'),
        (faulty("throw"), 5, "cannot log in with ***"),
        (faulty("throw_number"), 5, "unknown type"),
        (faulty("columns"), 5, "has 1 column, but 2 were bound"),
        (faulty("type"), 5, "bound as int64, but a batch holds float64"),
        (faulty("no_values"), 5, "no values"),
        (faulty("null"), 5, "holds a null"),
        (faulty("bytes"), 5, "no UTF-8 text"),
        (faulty("range"), 5, "no bool"),
        (faulty("port"), 5, "no output number 3"),
        (faulty("variable"), 5, '"UNLISTED" is not in the descriptor'),
        (faulty("emit_in_finish"), 5, "emit was called where"),
        (FAULTY_SUM, 13, "an unlucky number"),
        (FAULTY_SUM, 5, "no date"),
    ],
)
def test_a_fault_names_the_plugin_and_commits_nothing(folder, node, number, words):
    folder.write("in.csv", f"n,t\n{number},a\n")
    folder.chain(node)
    message = folder.run(*plugin("faulty"), status=1).stderr
    assert words in message
    assert "faulty.so" in message
    assert folder.files() == ["in.csv", "job.yaml"]
