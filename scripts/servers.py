"""Installs and runs a real PostgreSQL and a real Spark Connect server on loopback, for the tests."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from scripts import environment

SPARK = environment.ROOT / ".spark"
"""The server's package cannot share an environment with the client's."""
_START_SECONDS = 120


@contextmanager
def running_servers() -> Iterator[dict[str, str]]:
    """Gives the variables that tell the tests where they are."""
    _install()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o711)
        spark = stack.enter_context(_spark(folder))
        yield {
            "ISOLINE_TEST_POSTGRESQL": stack.enter_context(_postgresql(folder)),
            "ISOLINE_TEST_SPARK": spark,
            "ISOLINE_TEST_FOLDER": str(folder),
        }


def _install() -> None:
    needed = {"postgresql": _postgres_programs(), "default-jre-headless": shutil.which("java")}
    environment.require_system_packages([package for package, found in needed.items() if not found])
    pip = environment.PIP_INSTALL
    environment.run([*pip, "--constraint", "constraints.txt", "--editable", ".[postgresql,spark]"])
    pins = dict(
        line.partition("==")[::2] for line in (environment.ROOT / "constraints.txt").read_text().splitlines()
    )
    if not (SPARK / f"pyspark-{pins['pyspark-client']}.dist-info").exists():
        shutil.rmtree(SPARK, ignore_errors=True)
        environment.run([*pip, "--no-deps", "--target", str(SPARK), f"pyspark=={pins['pyspark-client']}"])


def _postgres_programs() -> Path | None:
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).parent if found else None


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def _postgresql(scratch: Path) -> Iterator[str]:
    programs = _postgres_programs() or sys.exit("PostgreSQL is not installed.")
    (folder := scratch / "postgresql").mkdir(mode=0o700)
    (secret := folder / "password").write_text(password := secrets.token_hex(12))
    user = "postgres" if os.geteuid() == 0 else None  # It does not run as root.
    if user:
        for each in (folder, secret):
            shutil.chown(each, user)

    def run(program: str, *arguments: str) -> None:
        command = [str(programs / program), "-D", "data", *arguments]
        subprocess.run(command, check=True, cwd=folder, user=user, stdout=subprocess.DEVNULL)

    port = _free_port()
    run(
        "initdb",
        "-U",
        "isoline",
        "-A",
        "scram-sha-256",
        f"--pwfile={secret}",
        "-E",
        "UTF8",
        "--locale=C.UTF-8",
        "--no-sync",
    )
    run(
        "pg_ctl",
        "-l",
        "log",
        "-w",
        "-o",
        f"-c listen_addresses=127.0.0.1 -p {port} -c unix_socket_directories='' -c fsync=off",
        "start",
    )
    try:
        yield f"postgresql://isoline:{password}@127.0.0.1:{port}/postgres"
    finally:
        run("pg_ctl", "-m", "immediate", "-w", "stop")


def spark_command(*arguments: str) -> tuple[list[str], dict[str, str]]:
    """spark-submit on two local cores, and its environment."""
    home = SPARK / "pyspark"
    settings = (
        "ui.enabled=false",
        "driver.bindAddress=127.0.0.1",
        "driver.host=127.0.0.1",
        "sql.shuffle.partitions=4",
        "driver.memory=3g",
    )
    options = [word for each in settings for word in ("--conf", f"spark.{each}")]
    variables = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": str(environment.PYTHON),
    }
    return [str(home / "bin" / "spark-submit"), "--master", "local[2]", *options, *arguments], {
        **os.environ,
        **variables,
    }


@contextmanager
def _spark(scratch: Path) -> Iterator[str]:
    port = _free_port()
    command, variables = spark_command(
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer"),
        *("--conf", "spark.connect.grpc.binding.address=127.0.0.1"),
        *("--conf", f"spark.connect.grpc.binding.port={port}"),
        "spark-internal",
    )
    log = scratch / "spark.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=scratch, env=variables, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while "Spark Connect server started" not in log.read_text():
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"Spark did not start:\n{log.read_text()[-3000:]}")
                time.sleep(0.5)
            yield f"sc://127.0.0.1:{port}"
        finally:
            server.kill()
