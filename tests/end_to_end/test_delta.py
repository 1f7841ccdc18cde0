"""The delta nodes over many runs, and their store."""

import random
import sqlite3
import subprocess
import time
from contextlib import closing
from xml.etree import ElementTree

import pytest
import xxhash
from conftest import SETTINGS, as_csv

GROUP = {"group": "g", "max_deleted": "100%"}
ROWS = GROUP | {"type": "delta", "key": ["id"]}
STOCK = GROUP | {"type": "xml_delta", "source": "in.xml", "xpath": "Levels/Stock", "key_xpath": "Code"}
STORE = ".millrace/state.db"


def with_outputs(nodes):
    return nodes | {
        "out": {"type": "csv_output", "input": "it", "path": "out.csv"},
        "gone": {"type": "csv_output", "input": "it.deleted", "path": "gone.csv"},
    }


def row_job(folder, rows, **more):
    folder.write("in.csv", as_csv([["id", "v"], *rows]))
    folder.job(with_outputs({"in": {"type": "csv_input", "path": "in.csv"}, "it": ROWS | {"input": "in"} | more}))


def collect_versions(rows):
    """For each key, its values in order, without consecutive repeats."""
    versions = {}
    for key, value in rows:
        if versions.setdefault(key, [value])[-1] != value:
            versions[key].append(value)
    return versions


def nights(count, size):
    """For each night: its keys with their values, those that pass, and the keys that are deleted."""
    rng, state, last_versions = random.Random(size), {}, {}
    for _ in range(count):
        keys = [f"k{rng.randrange(size)}" for _ in range(rng.choice([size // 20, size, 2 * size]))]
        rows = [(key, state.get(key, "0") if rng.random() < 0.9 else str(rng.randrange(3))) for key in keys]
        versions = collect_versions(rows)
        passing, seen = [], {}
        for key, value in rows:
            if seen.setdefault(key, [value])[-1] != value:
                seen[key].append(value)
            earlier = last_versions.get(key, [])
            if len(earlier) > 1 and versions[key][: len(earlier)] == earlier and len(seen[key]) <= len(earlier):
                continue
            if state.get(key) != value:
                passing.append([key, "changed" if key in state else "new"])
            state[key] = value
        last_versions = versions
        deleted = sorted(state.keys() - set(keys))
        state = {key: state[key] for key in keys}
        yield rows, passing, deleted


@pytest.mark.parametrize("settings", SETTINGS[::2])
def test_rows_over_many_nights(folder, settings):
    for rows, passing, deleted in nights(6, 20000):
        row_job(folder, rows)
        folder.run(*settings)
        assert [[row[0], row[2]] for row in folder.rows()[1:]] == passing
        assert sorted(key for (key,) in folder.rows("gone.csv")[1:]) == deleted
        assert f" {len(dict(rows)):,} " in folder.call("state").stdout


def spelled(rng, key, value):
    return rng.choice(
        [
            f"<Stock a='>' b='{value}'><Code>{key}</Code><Note>é</Note></Stock>",
            f'\r\n<Stock b="{value}" a="&gt;" >\n <Code><![CDATA[{key}]]></Code><!-- <Stock> -->'
            "<Note>&#233;</Note>\n</Stock ><?pi </Bin> ?>",
        ]
    )


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("xpath", ["Levels/*/Stock", "//Stock[@a = '>']", "(//Stock)[position() > 0]"])
def test_xml_over_many_nights_in_any_spelling_and_encoding(folder, settings, xpath):
    rng = random.Random(1)
    folder.job(with_outputs({"it": STOCK | {"xpath": xpath, "reduced": "reduced.xml"}}))
    encodings = ["utf-8", "utf-16", "windows-1252", "utf-8"]
    for encoding, (rows, passing, deleted) in zip(encodings, nights(4, 3000), strict=True):
        body = "".join(spelled(rng, *row) + rng.choice(["", "", "</Bin><Empty/><Bin n='/'>"]) for row in rows)
        text = f"<?xml version='1.0' encoding='{encoding}'?><Levels><Bin>{body}</Bin><End/></Levels><!-- end -->"
        folder.write("in.xml", text.encode(encoding))
        folder.run(*settings)
        assert [row[:2] for row in folder.rows()[1:]] == passing
        assert [key for (key,) in folder.rows("gone.csv")[1:]] == deleted
        keys = [key for key, _ in passing]
        assert [ElementTree.fromstring(row[3]).findtext("Code") for row in folder.rows()[1:]] == keys
        reduced = ElementTree.parse(folder.path / "reduced.xml")
        assert [code.text for code in reduced.iter("Code")] == keys
        assert len(reduced.findall("Empty")) == body.count("<Empty/>") and reduced.find("End") is not None


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize(
    "flaw, words",
    [
        ("<Stock></Stok>", "mismatched"),
        ("<Stock/>", "key"),
        ("A & B", "broken"),
        ("<p:Stock/>", "prefix"),
        ("<a>" * 300, "256"),
        ("&nbsp;", "&nbsp;"),
    ],
)
def test_a_flaw_deep_in_a_file_is_located_and_changes_nothing(folder, settings, flaw, words):
    lines = [f"<Stock><Code>{i}</Code></Stock>" for i in range(12000)]
    lines[9000] = flaw
    folder.write("in.xml", "<Levels>\n" + "\n".join(lines) + "\n</Levels>")
    folder.job(with_outputs({"it": STOCK}))
    message = folder.run(*settings, status=1).stderr
    assert message.startswith("in.xml:9002: it: ") and words in message
    assert folder.files() == ["in.xml", "job.yaml"]


def stored(folder, group):
    def parts(chunk):
        while chunk:
            yield chunk[1 : 1 + chunk[0]]
            chunk = chunk[1 + chunk[0] :]

    with closing(sqlite3.connect(folder.path / STORE)) as store:
        assert store.execute("pragma user_version").fetchone() == (1,)
        [(checksum, chunk)] = store.execute("select checksum, entries from chunks where name = ?", [group])
    assert checksum % 2**64 == xxhash.xxh3_64_intdigest(chunk)
    return list(parts(chunk))


def test_the_format_is_as_the_manual_defines_it(folder):
    folder.write("in.xml", "<Levels><Stock xmlns:u='urn:u' u:z='1' a='2'>\n<Code>A</Code><?go on?></Stock></Levels>")
    folder.write("in.csv", "id,Price,none\n7.0,1.50,\n")
    folder.job(
        with_outputs({"it": STOCK})
        | {"in": {"type": "csv_input", "path": "in.csv"}, "rows": ROWS | {"input": "in", "group": "rows"}}
    )
    folder.run()
    digest = xxhash.xxh3_128(b"\1\0Stock\0\2\0a\0002\0\2urn:u\0z\0001\0\1\0Code\0A\3\4go\0on\0\3")
    assert folder.rows()[1][2] == digest.hexdigest()
    assert stored(folder, "g") == [b"kA", digest.digest()]
    tag, value = (xxhash.xxh3_64_intdigest(text).to_bytes(8, "little") for text in (b"price", b"1.5"))
    assert stored(folder, "rows") == [b"\0017", tag[:4] + value + b"\0"]


@pytest.mark.parametrize(
    "harm, words",
    [
        ("pragma user_version = 2", "newer"),
        ("pragma application_id = 7", "no delta store"),
        ("update chunks set entries = substr(entries, 2)", "damaged"),
        (None, "not a database"),
    ],
)
def test_a_store_that_is_damaged_or_newer_is_left_as_it_is(folder, harm, words):
    row_job(folder, [[1, 1]])
    folder.run()
    with closing(sqlite3.connect(folder.path / STORE, isolation_level=None)) as store:
        store.execute(harm or "select 1")
    if not harm:
        folder.write(STORE, "some text, and no store " * 20)
    before, output = (folder.path / STORE).read_bytes(), folder.read("out.csv")
    row_job(folder, [[1, 2]])
    message = folder.run(status=1).stderr
    assert message.startswith(STORE) and words in message
    assert ((folder.path / STORE).read_bytes(), folder.read("out.csv")) == (before, output)


def test_eight_jobs_that_commit_at_once_lose_nothing(folder):
    for job in range(8):
        folder.write(f"{job}.csv", as_csv([["id", "v"]] + [[f"{job}-{i}", i] for i in range(3000)]))
    folder.job(
        {
            "parts": {"type": "rows", "schema": {"n": "int32"}, "rows": [[n] for n in range(5)]},
            "in": {"type": "csv_input", "for_each": "parts", "path": "${context.job}.csv"},
            "some": {"type": "filter", "input": "in", "where": "v % 5 = ${parts.n}"},
            "it": ROWS | {"input": "some"},
        },
        context={"job": "?"},
    )
    runs = [folder.start("-q", "--set", f"job={job}") for job in range(8)]
    assert [run.wait() for run in runs] == [0] * 8
    assert " 24,000 " in folder.call("state").stdout
    assert "24,000 rows in, 0 out" in folder.run().stderr


def test_the_store_commits_last_and_a_stop_while_it_waits_loses_nothing(folder):
    row_job(folder, [[1, 1]])
    folder.run()
    row_job(folder, [[1, 2]])
    with closing(sqlite3.connect(folder.path / STORE, isolation_level=None)) as store:
        store.execute("begin immediate")
        run = folder.start(stderr=subprocess.DEVNULL)
        while "changed," not in folder.read("out.csv"):
            time.sleep(0.01)
        run.terminate()
        run.wait()
    folder.run()
    assert folder.rows()[1:] == [["1", "2", "changed", "v"]]


def test_state_forgets_a_key_or_a_group(folder):
    row_job(folder, [[1, 1], ["2.50", 2]])
    assert "no store here" in folder.call("state", status=2).stderr
    folder.run()
    folder.call("state", "job.yaml", "--forget", "g", "--key", "2.50")
    assert "has no key" in folder.call("state", "--forget", "g", "--key", "2.50", status=2).stderr
    folder.run()
    assert folder.rows()[1:] == [["2.50", "2", "new", ""]]
    assert folder.call("state", STORE, "--forget", "g").stdout == 'Forgot 2 keys of "g".\n'
    folder.run()
    assert len(folder.rows()) == 3
