"""sql_input and sql_output against PostgreSQL, and against MariaDB through ODBC."""

import socket
import sqlite3
import threading
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from conftest import SETTINGS, as_csv
from servers import PASSWORD, MariaDb, Postgres

TYPES = {"id": "int64", 'a "b`': "string", "v": "decimal(30,4)", "f": "float64", "day": "date", "at": "timestamp"}
ROWS = [
    [
        "1",
        "Köln 😀\t\\N\n'); drop table t; --",
        "12345678901234567890.1200",
        "0.1",
        "1001-02-03",
        "2024-03-31 02:30:00.000001",
    ],
    ["-9223372036854775808", "x" * 9000, "-0.0001", "1e+300", "9999-12-31", "1969-12-31 23:59:59"],
    ["3", "", "", "", "", ""],
]


@pytest.fixture(scope="module", params=[Postgres, MariaDb])
def running(request):
    with request.param() as server:
        yield server


@pytest.fixture
def server(running):
    running.query("drop table if exists t")
    return running


def at(server, **more):
    return {"url": server.url, "password": PASSWORD} | more


def load(folder, server, rows, *args, status=0, types=None, **more):
    folder.write("in.csv", as_csv(rows))
    sink = {"type": "sql_output", "input": "in", "table": "t"} | at(server, **more)
    folder.job({"in": {"type": "csv_input", "path": "in.csv", "types": types or {}}, "out": sink})
    return folder.run(*args, status=status).stderr


def select(folder, server, query, *args, status=0, **context):
    sink = {"type": "csv_output", "input": "in", "path": "out.csv"}
    folder.job({"in": {"type": "sql_input"} | at(server, query=query), "out": sink}, context=context)
    done = folder.run(*args, status=status)
    return done.stderr if status else folder.rows()


def test_values_come_back_exactly(folder, server):
    for settings in SETTINGS:
        load(folder, server, [list(TYPES), *ROWS], *settings, types=TYPES, mode="replace")
        assert select(folder, server, "select * from t;", *settings) == [list(TYPES), *ROWS]
    assert select(folder, server, "select * from t where id <> ${context.id}", id="3") == [list(TYPES), *ROWS[:2]]


def test_instants_and_loose_decimals(folder, server):
    load(folder, server, [["at", "v", "ok"], ["2024-03-31 09:30:00+02:00", "2.5", "true"], ["", "10", "false"]])
    zone, yes, no = ("Z", "true", "false") if isinstance(server, Postgres) else ("", "1", "0")
    assert select(folder, server, "select * from t")[1:] == [[f"2024-03-31 07:30:00{zone}", "2.5", yes], ["", "10", no]]


@pytest.mark.parametrize(
    ("mode", "expected"), [("add_new", "a1 b2 c5"), ("update", "a1 b4"), ("delete", "a1"), ("replace", "b4 c6")]
)
def test_modes_with_a_key(folder, server, mode, expected):
    for database in (server, SimpleNamespace(url="sqlite:own.db")):
        load(folder, database, [["k", "v"], ["a", 1], ["b", 2]], mode="upsert", key=["k"])
        load(folder, database, [["v", "k"], [3, "b"], [4, "b"], [5, "c"], [6, "c"]], mode=mode, key=["k"])
        assert [k + v for k, v in select(folder, database, "select k, v from t order by k")[1:]] == expected.split()


def test_columns_for_only_one_half_of_an_upsert(folder, server):
    halves = {"mode": "upsert", "key": ["k"], "insert_only": ["made"], "update_only": ["seen"]}
    for database in (server, SimpleNamespace(url="sqlite:own.db")):
        load(folder, database, [["k", "made", "seen"], ["a", 1, 1]], **halves)
        load(folder, database, [["k", "made", "seen"], ["a", 2, 2], ["b", 3, 3], ["c", 4, 4], ["c", 5, 5]], **halves)
        rows = select(folder, database, "select * from t order by k")[1:]
        assert rows == [["a", "1", "2"], ["b", "3", ""], ["c", "4", "5"]]


def test_a_statement_and_columns_by_position(folder, server):
    load(folder, server, [["k", "v"], ["a", 1], ["b", 2]])
    read = {"query": "select k, v + 1, v from t", "schema": {"v": "string", "k": "int32"}, "by_position": True}
    folder.job(
        {
            "clear": {"type": "sql_execute", "statement": "delete from t where v = 1"} | at(server),
            "in": {"type": "sql_input"} | at(server, **read),
            "out": {"type": "csv_output", "input": "in", "path": "out.csv"},
        }
    )
    folder.call("check", "job.yaml")
    assert len(server.query("select k from t")) == 2
    folder.run()
    assert folder.rows() == [["v", "k"], ["b", "3"]]


def test_upsert_keeps_the_last_of_each_key(folder, server):
    load(folder, server, [["k", "v"], ["a", 1], ["A", 2], ["b", 3]], mode="upsert", key=["k"])
    load(folder, server, [["V", "K"], [4, "b"], [5, "c"], [6, "c"], [1, "a"]], mode="upsert", key=["k"])
    assert sorted(server.query("select k, v from t")) == [("A", "2"), ("a", "1"), ("b", "4"), ("c", "6")]


def test_a_variable_is_a_value_and_a_query_only_reads(folder, server):
    load(folder, server, [["k"], ["x"], ["\\' or '1'='1"]])
    for query in ("select k from t where k = ${context.k}", "select k from t where k = '${context.k}'"):
        assert select(folder, server, query, k="\\' or '1'='1")[1:] == [["\\' or '1'='1"]]
    select(folder, server, "delete from t returning k", status=1)
    assert server.query("select count(*) from t") == [("2",)]


def test_no_value_is_rounded_to_fit(folder, server):
    server.query("create table t (v decimal(10,2))")
    assert "1.234" in load(folder, server, [["v"], ["1.5"], ["1.234"]], status=1)
    assert server.query("select * from t") == []
    moment = "timestamp(0)" if isinstance(server, Postgres) else "datetime"
    server.query(f"create table u (t {moment}, v double precision)")
    fitting = [["t", "v"], ["2024-01-31 12:00:00", 2**40]]
    assert "00.6" in load(folder, server, [*fitting, ["2024-01-31 12:00:00.6", 1]], status=1, table="u")
    assert "993" in load(folder, server, [*fitting, ["2024-01-31 12:00:00", 2**53 + 1]], status=1, table="u")
    load(folder, server, fitting, table="u")
    load(folder, server, [["t"], ["2024-01-31 12:00:00.1"]], table="u", round_times=True)
    assert server.query("select count(*) from u where t = '2024-01-31 12:00:00'") == [("2",)]


def test_a_failed_job_leaves_no_table(folder, server):
    load(folder, server, [["v"], [1], ["x"]], status=1, types={"v": "int64"})
    assert server.query("select 1 from information_schema.tables where table_name = 't'") == []


def test_a_wrong_password_is_not_shown(folder, server):
    url = server.url.replace("test@", "test:wrong1@") if isinstance(server, Postgres) else server.url + ";PWD=wrong1"
    message = load(folder, server, [["v"], [1]], "--events", "events", status=1, url=url, password="")
    assert "test" in message and "wrong1" not in message + folder.read("events")


def relay_until(server, most):
    """Gives a port that leads to the server, until so many bytes have gone either way."""
    listener = socket.create_server(("127.0.0.1", 0))

    def pump(source, sink):
        with suppress(OSError):
            passed = 0
            while passed < most and (data := source.recv(65536)):
                sink.sendall(data)
                passed += len(data)
        for end in (source, sink):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def serve():
        while True:
            client, far = listener.accept()[0], socket.create_connection(("127.0.0.1", server.port))
            for ends in ((client, far), (far, client)):
                threading.Thread(target=pump, args=ends, daemon=True).start()

    threading.Thread(target=serve, daemon=True).start()
    return server.url.replace(str(server.port), str(listener.getsockname()[1]))


def test_a_connection_that_drops_halfway_changes_nothing(folder, server):
    rows = [["k", "v"]] + [[i, "x" * 50] for i in range(40_000)]
    load(folder, server, rows)
    url = relay_until(server, 1_000_000)
    assert "database says" in load(folder, server, rows[:-1], status=1, url=url, mode="replace")
    assert server.query("select count(*) from t") == [("40000",)]
    sink = {"type": "csv_output", "input": "in", "path": "out.csv"}
    folder.job({"in": {"type": "sql_input"} | at(server, url=url, table="t"), "out": sink})
    folder.run(status=1)
    assert "out.csv" not in folder.files()


def test_sqlite_tables_of_others(folder):
    with closing(sqlite3.connect(folder.path / "a.db")) as database, database:
        database.execute("create table t (n integer, r real, s text, day date, b blob, p decimal(30,2))")
        database.executemany("insert into t values (?, 0.1, '12', '2024-03-31', x'00ff', 1)", [[1]] * 5000 + [[1.5]])
    source = {"type": "sql_input", "url": "sqlite:a.db", "table": "t"}
    folder.job({"in": source, "out": {"type": "json_output", "input": "in", "path": "out.jsonl"}})
    folder.run()
    assert folder.read("out.jsonl").splitlines()[-1] == '{"n":1.5,"r":0.1,"s":"12","day":"2024-03-31","b":"00ff","p":1}'
    assert "not known yet" in folder.call("check", "job.yaml", "--offline").stdout

    folder.write("in.csv", "p\n12345678901234567890.12\n")
    folder.job({"in": {"type": "csv_input", "path": "in.csv"}, "out": source | {"type": "sql_output", "input": "in"}})
    assert "too many digits" in folder.run(status=1).stderr
