"""Compression, names, loops, permissions, formulas and encodings of file outputs."""

import gzip
import itertools
import json
import os
import stat
import struct
import subprocess
import zlib

import pytest
from conftest import MILLRACE, SETTINGS, as_csv

ACL_ATTRIBUTE = "system.posix_acl_access"
UNDEFINED_ID = 0xFFFFFFFF
# Owner rw, user 12345 rw, group none, mask rw, others none.
ACL = struct.pack("<I", 2) + b"".join(
    struct.pack("<HHI", *entry)
    for entry in [
        (1, 6, UNDEFINED_ID),
        (2, 6, 12345),
        (4, 0, UNDEFINED_ID),
        (16, 6, UNDEFINED_ID),
        (32, 0, UNDEFINED_ID),
    ]
)


def decompress(path):
    program = "gzip" if path.suffix == ".gz" else "zstd"
    return subprocess.run([program, "-dc", path], check=True, capture_output=True).stdout


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def set_acl(path, attribute=ACL_ATTRIBUTE):
    try:
        os.setxattr(path, attribute, ACL)
    except OSError as error:
        pytest.skip(f"the file system has no ACLs: {error}")


@pytest.mark.parametrize("name", ["out.csv.gz", "out.csv.zst", "out.json.gz", "out.jsonl.zst", "out.xml.gz"])
def test_compressed_output_equals_the_plain_one_at_any_thread_count(folder, name):
    folder.write("in.csv", "n,text\n" + "".join(f"{i},{'x' * (i % 150)}\n" for i in range(30_000)))
    output = {"type": name.split(".")[1].replace("jsonl", "json") + "_output"}
    plain_name = name.rpartition(".")[0]
    folder.chain(write=output | {"path": plain_name})
    folder.run()
    folder.chain(write=output | {"path": name})
    contents = set()
    for settings in SETTINGS[::2]:
        folder.run(*settings)
        contents.add((folder.path / name).read_bytes())
    assert len(contents) == 1
    assert decompress(folder.path / name) == (folder.path / plain_name).read_bytes()


@pytest.mark.parametrize("name", ["out.csv.gz", "out.csv.zst"])
def test_compressed_output_without_text_is_valid(folder, name):
    folder.write("in.csv", "v\n")
    folder.chain(write={"path": name, "header": False})
    folder.run()
    assert decompress(folder.path / name) == b""


def write_loop_job(folder, output):
    loop = {"type": "rows", "schema": {"n": "int32"}, "rows": [[1], [2]]}
    row = {"type": "rows", "for_each": "loop", "schema": {"v": "int32"}, "rows": [["${loop.n}"]]}
    folder.job({"loop": loop, "row": row, "out": {"type": "csv_output", "input": "row"} | output})


def test_append_continues_a_file_in_its_own_compression(folder):
    folder.write("packed.csv.gz", gzip.compress(b"v\n0"))
    folder.write("plain.csv.gz", "v\n0")
    for name in ["packed.csv.gz", "plain.csv.gz", "new.csv.zst"]:
        write_loop_job(folder, {"path": name, "append": True})
        folder.run()
    assert decompress(folder.path / "packed.csv.gz") == b"v\n0\n1\n2\n"
    assert folder.read("plain.csv.gz") == "v\n0\n1\n2\n"
    assert decompress(folder.path / "new.csv.zst") == b"v\n1\n2\n"


def test_json_lines_are_appended(folder):
    folder.write("out.jsonl", '{"v":0}')
    write_loop_job(folder, {"type": "json_output", "path": "out.jsonl", "append": True})
    folder.run()
    assert folder.read("out.jsonl") == '{"v":0}\n{"v":1}\n{"v":2}\n'
    write_loop_job(folder, {"type": "json_output", "path": "out.json", "append": True})
    assert "JSON array" in folder.run(status=2).stderr


@pytest.mark.parametrize(
    ("node_type", "name"),
    [
        ("csv", "o.parquet"),
        ("csv", "o.XLSX"),
        ("csv", "o.csv.bz2"),
        ("csv", "o.json.gz"),
        ("xml", "o.zip"),
        ("json", "o.csv"),
    ],
)
def test_name_of_another_format_is_refused(folder, node_type, name):
    folder.write("in.csv", "v\n1\n")
    folder.chain(write={"type": f"{node_type}_output", "path": name})
    assert "does not write" in folder.run(status=2).stderr


@pytest.mark.parametrize("output", [{}, {"parts": True}, {"type": "json_output"}, {"type": "xml_output"}], ids=str)
def test_loop_does_not_overwrite_its_output(folder, output):
    write_loop_job(folder, output | {"path": "out"})
    assert "overwrite_in_loop" in folder.run(status=1).stderr
    name = "out/part-000000.csv" if "parts" in output else "out"
    first_content = folder.read(name)
    write_loop_job(folder, output | {"path": "out", "overwrite_in_loop": True})
    folder.run()
    assert folder.read(name) != first_content


def test_child_job_may_rewrite_only_a_file_that_was_read(folder):
    child = {"row": {"type": "series", "to": 1}, "out": {"type": "csv_output", "input": "row", "path": "temporary.csv"}}
    reader = {"again": {"type": "csv_input", "path": "temporary.csv", "after": "out"}}
    folder.job(
        {"loop": {"type": "series", "to": 2}, "call": {"type": "run_job", "path": "child.yaml", "for_each": "loop"}}
    )
    folder.write("child.yaml", json.dumps({"nodes": child | reader}))
    folder.run()
    folder.write("child.yaml", json.dumps({"nodes": child}))
    assert "would overwrite" in folder.run(status=1).stderr


@pytest.mark.parametrize("append", [False, True])
def test_replaced_file_keeps_its_acl_and_owner(folder, append):
    folder.write("in.csv", "v\n1\n")
    folder.write("out.csv", "v\n0\n")
    path = folder.path / "out.csv"
    set_acl(path)
    owner = (12345, 12346) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(path, *owner)
    folder.chain(write={"append": append})
    folder.run()
    assert folder.rows()[-1] == ["1"]
    assert (os.getxattr(path, ACL_ATTRIBUTE), path.stat().st_uid, path.stat().st_gid) == (ACL, *owner)


def test_replaced_file_does_not_inherit_the_default_acl(folder):
    folder.write("in.csv", "v\n1\n")
    folder.write("out.csv", "old")
    set_acl(folder.path, "system.posix_acl_default")
    folder.chain()
    folder.run()
    assert ACL_ATTRIBUTE not in os.listxattr(folder.path / "out.csv")


def test_replaced_parts_keep_their_mode(folder):
    folder.write("in.csv", "v\n1\n")
    folder.write("out/part-000007.csv", "old")
    (folder.path / "out/part-000007.csv").chmod(0o600)
    folder.chain(write={"path": "out", "parts": True})
    folder.run()
    assert get_mode(folder.path / "out/part-000000.csv") == 0o600


def test_move_keeps_mode_and_time_and_copy_stays_private(folder):
    folder.write("a.csv", "private")
    folder.write("archive/a.csv", "public")
    (folder.path / "a.csv").chmod(0o600)
    os.utime(folder.path / "a.csv", ns=(10**18, 10**18 + 1))
    action = {"type": "file_action", "path": "a.csv"}
    folder.job({"copy": action | {"to": "b.csv"}, "move": action | {"action": "move", "to": "archive/"}})
    folder.run()
    moved = folder.path / "archive/a.csv"
    assert (moved.read_text(), get_mode(moved), moved.stat().st_mtime_ns) == ("private", 0o600, 10**18 + 1)
    assert get_mode(folder.path / "b.csv") == 0o600


def test_bind_mounted_output_is_refused_before_anything_changes(folder):
    for name in ["in.csv", "out.csv", "host.csv"]:
        folder.write(name, "v\n1\n")
    folder.chain()
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount --bind host.csv out.csv && exec "$@"', "sh"]
    if subprocess.run([*mount, "true"], cwd=folder.path, capture_output=True).returncode != 0:
        pytest.skip("this user cannot create a mount namespace")
    done = folder.call(*mount[1:], MILLRACE, "run", "job.yaml", program=mount[0], status=1)
    assert "out.csv is a mount point" in done.stderr
    assert folder.files() == ["host.csv", "in.csv", "job.yaml", "out.csv"]


@pytest.mark.parametrize("options", [{}, {"quoting": "always"}, {"separator": "'"}])
def test_every_text_survives_formula_escaping(folder, options):
    texts = ["".join(chars) for size in range(1, 5) for chars in itertools.product("'=-@ (a1\",\t", repeat=size)]
    rows = [["=n", "'=text"], *([str(i), text] for i, text in enumerate(texts))]
    folder.write("in.csv", as_csv(rows))
    exact = {"separator": ",", "trim": False, "skip_rows": 0, "skip_last": 0, "header": True}
    folder.chain(read=exact | {"escape_formulas": False}, write=options | {"path": "escaped.csv"})
    folder.run()
    assert "'=n" in folder.read("escaped.csv")
    exact["separator"] = options.get("separator", ",")
    folder.chain(read=exact | {"path": "escaped.csv"}, write={"escape_formulas": False})
    folder.run()
    assert folder.rows() == rows


def test_gzip_header_may_span_two_input_buffers(folder):
    header = b"\x1f\x8b\x08\x1e\0\0\0\0\0\xff" + b"\2\0ab" + b"name\0" + b"note\0"
    header += struct.pack("<H", zlib.crc32(header) & 0xFFFF)
    second_member = header + gzip.compress(b"2\n")[10:]
    for split in range(1, len(header) + 1):
        folder.write(f"in/{split}.gz", gzip.compress(b"v\n1\n").ljust(65536 - split, b"\0") + second_member)
    folder.chain(read={"path": "in/*.gz"})
    folder.run()
    assert folder.read("out.csv") == "v\n" + "1\n2\n" * len(header)


def test_zstd_file_may_start_with_a_skippable_frame(folder):
    frame = subprocess.run(["zstd"], input=b"v\n1\n", check=True, capture_output=True).stdout
    folder.write("in.csv", struct.pack("<III", 0x184D2A50, 4, len(frame)) + frame)
    folder.chain()
    folder.run()
    assert folder.read("out.csv") == "v\n1\n"


def test_last_letter_is_flushed_from_the_decoder(folder):
    folder.write("in.csv", "town\nHanoi")
    folder.chain(read={"encoding": "windows-1258"})
    folder.run()
    assert folder.read("out.csv") == "town\nHanoi\n"
