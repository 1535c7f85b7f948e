"""A real `mlhelpers lab` on the loopback address, with temporary settings."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple


class Lab(NamedTuple):
    url: str  # as it is printed
    process: subprocess.Popen


@contextmanager
def start_lab(directory, *options, stdin=None):
    """Start `mlhelpers lab` in `directory`, and stop it on exit."""
    with socket.create_server(("127.0.0.1", 0)) as free_socket:
        port = free_socket.getsockname()[1]
    command = [sys.executable, "-m", "mlhelpers", "lab", "--no-browser", "--port", str(port), *options]
    jupyter_directories = {f"JUPYTER_{kind}_DIR": str(directory / kind) for kind in ("CONFIG", "RUNTIME")}
    # Under pytest, a kernel would not pass on what libraries write straight to stderr. A learner's does.
    environment = {
        name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"
    } | jupyter_directories
    with (log := directory / "log").open("w") as file:
        streams = {"stdin": stdin, "stdout": file, "stderr": file}
        with subprocess.Popen(command, cwd=directory, env=environment, **streams) as server:
            try:
                yield Lab(_wait_for_url(log, port), server)
            finally:
                server.terminate()


def _wait_for_url(log, port):
    for _ in range(600):
        # Jupyter prints its address a moment before it listens there.
        if match := re.search(rf"http://localhost:{port}/\S+token=\w+(?=\s)", log.read_text()):
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                return match[0]
        time.sleep(0.1)
    raise TimeoutError(log.read_text())
