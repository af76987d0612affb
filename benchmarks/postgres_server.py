"""A throw-away PostgreSQL from Debian's package, for the benchmark and the tests."""

from __future__ import annotations

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path


def binaries() -> Path | None:
    folders = [initdb.parent for initdb in Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return max(folders, key=lambda folder: float(folder.parent.name), default=None)


@functools.cache
def start() -> str:
    """The private folder of a new server's socket. It has no port, trusts only `postgres`, and stops at exit."""
    programs = binaries()
    if programs is None:
        raise SystemExit("This needs Debian's postgresql package.")
    folder = tempfile.mkdtemp(prefix="fimsql-postgres-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    if user:
        shutil.chown(folder, user)

    def run(program: str, *arguments: str) -> None:
        command = [str(programs / program), "--pgdata=data", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    # A linguistic collation, as most databases have: under it, text does not sort by its bytes.
    locale = ["--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en-US"]
    run("initdb", "--username=postgres", "--auth=trust", "--no-sync", *locale)
    Path(folder, "data/pg_hba.conf").write_text("local all postgres trust\nlocal all all scram-sha-256\n")
    options = f"-c listen_addresses= -c unix_socket_directories={folder} -c fsync=off"
    run("pg_ctl", "start", "--log=log", "--wait", f"--options={options}")
    atexit.register(run, "pg_ctl", "stop", "--mode=immediate")
    return folder
