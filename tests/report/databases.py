"""Four real databases to run exported SQL in. The two servers listen on a private socket only."""

import getpass
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pg8000.dbapi
import pymysql
import pytest


@dataclass
class Database:
    dialect: str
    connection: object
    error: type
    mark: str = "?"
    quote: str = '"'

    def run(self, statement):
        cursor = self.connection.cursor()
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None

    def load(self, columns, kind="DOUBLE PRECISION"):
        """Make the table `cases`. A column that holds any text is a text column."""
        quote = self.quote
        fields = [
            f"{quote}{name.replace(quote, 2 * quote)}{quote} "
            + ("TEXT" if any(isinstance(cell, str) for cell in cells) else kind)
            for name, cells in columns.items()
        ]
        self.run("DROP TABLE IF EXISTS cases")
        self.run(f"CREATE TABLE cases (n INTEGER, {', '.join(fields)})")
        rows = [(n, *row) for n, row in enumerate(zip(*columns.values(), strict=True))]
        marks = ", ".join([f"({', '.join([self.mark] * len(rows[0]))})"] * len(rows))
        cells = [cell for row in rows for cell in row]
        self.connection.cursor().execute(f"INSERT INTO cases VALUES {marks}", cells)

    def flags(self, code):
        return [flag for (flag,) in self.run(f"SELECT {code} FROM cases ORDER BY n")]


@contextmanager
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield Database("sqlite", connection, sqlite3.Error)


@contextmanager
def duck():
    with duckdb.connect() as connection:
        yield Database("duckdb", connection, duckdb.Error)


@contextmanager
def postgres():
    programs = Path(_program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).parent
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        setup = [
            programs / "initdb",
            "--no-sync",
            "--auth=trust",
            "-Utest",
            "-EUTF8",
            "--no-locale",
        ]
        subprocess.run([*setup, folder], user=user, cwd=folder, check=True, capture_output=True)
        serve = [programs / "postgres", "-F", "-D", folder, "-k", folder, "-h", "", "-p", "5432"]

        def connect():
            socket = f"{folder}/.s.PGSQL.5432"
            return pg8000.dbapi.connect("test", database="postgres", unix_sock=socket)

        with _serving(serve, connect, pg8000.dbapi.Error, user=user, cwd=folder) as connection:
            connection.autocommit = True
            yield Database("postgres", connection, pg8000.dbapi.Error, "%s")


@contextmanager
def mariadb():
    server = _program("mariadbd", "/usr/sbin")
    with tempfile.TemporaryDirectory() as folder:
        socket = f"{folder}/socket"
        serve = [server, "--no-defaults", f"--datadir={folder}", f"--user={getpass.getuser()}"]
        serve += [f"--socket={socket}", "--skip-networking", "--skip-grant-tables"]
        serve += ["--skip-innodb", "--default-storage-engine=MyISAM"]

        def connect():
            return pymysql.connect(unix_socket=socket, autocommit=True)

        with _serving(serve, connect, pymysql.Error) as connection:
            database = Database("mysql", connection, pymysql.Error, "%s", "`")
            database.run("CREATE DATABASE test CHARACTER SET utf8mb4")
            database.run("USE test")
            yield database


def _program(name, *folders):
    path = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if path is None:
        reason = f"no {name}: install PostgreSQL and MariaDB to run the SQL in them"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return path


@contextmanager
def _serving(command, connect, not_ready, **options):
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=log, stderr=log, **options) as process,
    ):
        try:
            deadline, connection = time.monotonic() + 90, None
            while connection is None:
                try:
                    connection = connect()
                except not_ready:
                    if process.poll() is not None or time.monotonic() > deadline:
                        log.seek(0)
                        pytest.fail(f"The server did not start:\n{log.read().decode()}")
                    time.sleep(0.05)
            with closing(connection):
                yield connection
        finally:
            process.terminate()
