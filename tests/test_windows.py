"""Three ways in which Windows differs, simulated on POSIX."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from urllib.request import urlopen

import psutil
import pytest
import zmq.asyncio
from nbformat.v4 import new_code_cell, new_notebook

from mlhelpers.publishing.explorers import execute_notebook
from tests.grading.classroom import Classroom, create_submission
from tests.server import start_lab

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="This is the simulation.")]


def test_execute_notebook_avoids_proactor_event_loop(tmp_path, monkeypatch):
    class ProactorEventLoop(asyncio.SelectorEventLoop):
        pass

    monkeypatch.setattr(asyncio, "ProactorEventLoop", ProactorEventLoop, raising=False)
    monkeypatch.setattr(asyncio, "new_event_loop", ProactorEventLoop)
    monkeypatch.setattr(asyncio.events, "new_event_loop", ProactorEventLoop)
    monkeypatch.setattr(zmq.asyncio, "_get_selector", zmq.asyncio._get_selector_windows)
    execute_notebook(notebook := new_notebook(cells=[new_code_cell("6 * 7")]), tmp_path / "lesson.ipynb")
    assert notebook.cells[0].outputs[0].data["text/plain"] == "42"


def test_total_timeout_ends_student_process_when_terminate_kills(tmp_path):
    classroom, pid_path = Classroom(tmp_path), tmp_path / "pid"
    code = (
        f"import os, time\nprint(os.getpid(), file=open({str(pid_path)!r}, 'w'), flush=True)\ntime.sleep(60)"
    )
    classroom.submit("slow", [*create_submission(), new_code_cell(code)])
    program = "from multiprocessing.process import BaseProcess; BaseProcess.terminate = BaseProcess.kill;"
    program += "from mlhelpers.cli import main; main()"
    options = ["--out", classroom.output_directory, "--no-sandbox", "--total-timeout=8", "--timeout=60"]
    subprocess.run(
        [sys.executable, "-c", program, "grade", classroom.assignment, classroom.inbox, *options], check=True
    )
    pid = int(pid_path.read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_ctrl_c_keeps_server_up_for_saving_without_jupyters_handler(tmp_path):
    """Jupyter installs no handler for SIGINT on Windows, nor on POSIX if stdin is not a terminal."""
    with start_lab(tmp_path, stdin=subprocess.DEVNULL) as (url, process):
        api_url = url.replace("/lab/tree/00_start_here.ipynb", "/api/contents")
        urlopen(api_url).close()
        process.send_signal(signal.SIGINT)
        time.sleep(0.5)
        with urlopen(api_url) as response:
            assert response.status == 200
        assert process.wait(60) == 0
