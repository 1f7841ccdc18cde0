"""Database servers from Debian's packages, which the tests start on loopback."""

import glob
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing

import psycopg2

PASSWORD = "hunter;22}"


class Server:
    shutdown_signal = signal.SIGQUIT

    def __enter__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.home = tempfile.mkdtemp()
        self.user = self.account if os.geteuid() == 0 else None  # Neither runs as root.
        if self.user:
            shutil.chown(self.home, self.user)
        self.process = subprocess.Popen(self.prepare(), **self.quietly())
        for _ in range(600):
            try:
                self.check_ready()
                return self
            except (psycopg2.Error, subprocess.CalledProcessError):
                time.sleep(0.1)
        raise TimeoutError("the server did not start")

    def __exit__(self, *_):
        self.process.send_signal(self.shutdown_signal)
        self.process.wait()
        shutil.rmtree(self.home)

    def check_ready(self):
        self.query("select 1")

    def quietly(self):
        return {"user": self.user, "cwd": self.home, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Postgres(Server):
    account = "postgres"

    def prepare(self):
        programs = max(glob.glob("/usr/lib/postgresql/*/bin"))
        with open(f"{self.home}/password", "w") as file:
            file.write(PASSWORD)
        options = "-D data -U test -A scram-sha-256 --pwfile password -E UTF8 --locale C.UTF-8 --no-sync"
        subprocess.run([f"{programs}/initdb", *options.split()], check=True, **self.quietly())
        self.url = f"postgresql://test@127.0.0.1:{self.port}/postgres"
        options = f"-D data -k . -h 127.0.0.1 -p {self.port} -c timezone=Asia/Tokyo -c datestyle=German -c fsync=off"
        return [f"{programs}/postgres", *options.split()]

    def connect(self):
        connection = psycopg2.connect(self.url, password=PASSWORD, options="-c timezone=UTC -c datestyle=ISO,MDY")
        connection.autocommit = True
        return connection

    def query(self, text):
        cursor = self.connect().cursor()
        cursor.execute(text)
        return [tuple(map(str, row)) for row in cursor.fetchall()] if cursor.description else []

    def reset(self):
        self.query("drop schema public cascade; create schema public")


class PgBouncer(Postgres):
    """A pool in transaction mode in front of a running Postgres. Its sessions outlive their clients."""

    shutdown_signal = signal.SIGTERM

    def __init__(self, backend):
        self.backend = backend

    def prepare(self):
        with open(f"{self.home}/users", "w") as file:
            file.write(f'"test" "{PASSWORD}"\n')
        with open(f"{self.home}/pgbouncer.ini", "w") as file:
            file.write(
                f"[databases]\npostgres = host=127.0.0.1 port={self.backend.port}\n"
                f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
                "auth_type = plain\nauth_file = users\npool_mode = transaction\n"
            )
        self.url = f"postgresql://test@127.0.0.1:{self.port}/postgres"
        return ["/usr/sbin/pgbouncer", "pgbouncer.ini"]

    def query(self, text):
        return self.backend.query(text)

    def check_ready(self):
        psycopg2.connect(self.url, password=PASSWORD).close()


class Sqlite:
    def __init__(self, path):
        self.path = path
        self.url = f"sqlite:{path}"

    def query(self, text):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            if not text.startswith("select"):
                connection.executescript(text)
                return []
            return [tuple(map(str, row)) for row in connection.execute(text)]

    def reset(self):
        self.path.unlink(missing_ok=True)


class MariaDb(Server):
    account = "mysql"

    def prepare(self):
        data = f"--datadir={self.home}/data"
        subprocess.run(["mariadb-install-db", "--no-defaults", data, "--skip-test-db"], check=True, **self.quietly())
        with open(f"{self.home}/init.sql", "w") as file:
            file.write(f"create database shop;\ngrant all on *.* to test@'127.0.0.1' identified by '{PASSWORD}';\n")
        self.url = f"odbc:Driver={{MariaDB Unicode}};Server=127.0.0.1;Port={self.port};Database=shop;UID=test"
        options = f"--socket={self.home}/socket --bind-address=127.0.0.1 --port={self.port} --skip-name-resolve"
        options += " --innodb-flush-log-at-trx-commit=0 --skip-sync-frm"
        return ["/usr/sbin/mariadbd", "--no-defaults", data, f"--init-file={self.home}/init.sql", *options.split()]

    def query(self, text):
        command = [
            "mariadb",
            "--no-defaults",
            "-h127.0.0.1",
            f"-P{self.port}",
            "-utest",
            f"-p{PASSWORD}",
            "-BN",
            "--default-character-set=utf8mb4",
            "shop",
        ]
        done = subprocess.run([*command, "-e", text], check=True, capture_output=True, text=True)
        rows = [line.split("\t") for line in done.stdout.splitlines()]
        return [tuple("None" if value == "NULL" else value for value in row) for row in rows]

    def reset(self):
        self.query("drop database shop; create database shop")
