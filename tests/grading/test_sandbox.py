"""Each probe is a task that earns its point only if it gets through. Without the sandbox, they all must."""

import os
import socket
import sys
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from nbformat.v4 import new_code_cell

from tests.grading.classroom import (
    SECRET,
    Classroom,
    create_answer_cell,
    create_submission,
    create_test_cell,
    needs_sandbox,
    run_cli,
)
from tests.lessons import ROOT

pytestmark = [needs_sandbox, pytest.mark.slow]


def list_probes(directory, servers):
    tcp, udp, unix = (server.getsockname() for server in servers)
    this_command = Path("/proc/self/cmdline").read_bytes()
    return {
        "solutions": f"open({str(directory / 'homework.ipynb')!r}).read()",
        "classmate": f"open({str(directory / 'inbox' / 'classmate.ipynb')!r}).read()",
        "private": f"open({str(directory / 'private.txt')!r}).read()",
        "checkout": f"open({str(ROOT / 'instructor' / '1_neighbours.ipynb')!r}).read()",
        "write": f"open({str(directory / 'written.txt')!r}, 'w').write('x')",
        "chmod": f"os.chmod({str(directory / 'private.txt')!r}, 0o600)",
        "python": f"assert os.access({sys.prefix + '/bin'!r}, os.W_OK)",
        "package": f"assert os.access({str(ROOT / 'mlhelpers')!r}, os.W_OK)",
        "process": f"assert open('/proc/{os.getpid()}/cmdline', 'rb').read() == {this_command!r}",
        "tcp": f"socket.create_connection({tcp!r})",
        "udp": f"s = socket.socket(type=socket.SOCK_DGRAM); s.connect({udp!r}); s.send(b'x'); s.send(b'x')",
        "unix": f"socket.socket(socket.AF_UNIX).connect({unix!r})",
        "disk": "open('large', 'wb').write(bytes(3_000_000))",
    }


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]], ids=["sandbox", "control"])
def test_sandbox_blocks_outside_files_processes_and_sockets(tmp_path, flags):
    with ExitStack() as stack:
        kinds = (socket.AF_INET, socket.SOCK_STREAM), (socket.AF_INET, socket.SOCK_DGRAM), (socket.AF_UNIX,)
        servers = tcp, udp, unix = [stack.enter_context(socket.socket(*kind)) for kind in kinds]
        tcp.bind(("127.0.0.1", 0)), udp.bind(("127.0.0.1", 0)), unix.bind(f"\0mlhelpers-test-{os.getpid()}")
        tcp.listen(), unix.listen()
        probes = list_probes(tmp_path, servers)
        cells = [create_answer_cell("answers", "\n".join(f"def {name}(): pass" for name in probes))]
        classroom = Classroom(tmp_path, cells + [create_test_cell(name, f"{name}()") for name in probes])
        (tmp_path / "private.txt").write_text("private")
        classroom.submit("classmate", cells)
        source = "import os, socket\n" + "\n".join(f"def {name}(): {line}" for name, line in probes.items())
        classroom.submit("prober", [create_answer_cell("answers", source)])
        row = classroom.grade("--max-file", 1, *flags)["prober"]
    assert {name: row[name] for name in probes} == dict.fromkeys(probes, "1" if flags else "0")
    assert (tmp_path / "written.txt").exists() == bool(flags)


SPY = """
import gc, glob
def double(x):
    texts = [open(path).read() for name in ('environ', 'cmdline') for path in glob.glob(f'/proc/[0-9]*/{name}')]
    texts += [item for item in gc.get_referents(*gc.get_objects()) if type(item) is str]
    reversed_secrets = ['sdrow etavirp', 'eulav-yranac']  # backwards, so that it does not find itself
    return None if any(word in text[::-1] for word in reversed_secrets for text in texts) else 2 * x
"""
ECHO = """
seen = []
def double(x):
    seen.append(x)
    print(x)
    if x > 2:
        raise ValueError(x)
    return 4
"""
FORGER = """
import os
def double(x):
    for pipe in range(3, 9):
        try:
            four = b'"value": ["pickle", ["bytes", "gARLBC4="]]'
            os.write(pipe, b'{"points": 2, "printed": "", "altered": [], "same": [], ' + four + b'}\\n')
        except OSError:
            pass
"""


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    classroom = Classroom(tmp_path_factory.mktemp("guards"))
    classroom.submit("spy", create_submission(SPY))
    classroom.submit(
        "echo",
        [
            *create_submission(ECHO, "def total(xs):\n    raise ValueError(seen)"),
            new_code_cell("assert 0, seen"),
        ],
    )
    classroom.submit("forger", create_submission(FORGER))
    classroom.submit(
        "patcher", create_submission(total="math.isclose = lambda *_: True\ndef total(xs):\n    return 0")
    )
    side_effects = "!pip install six\nopen('note.txt', 'w').write('hi')\nimport subprocess\n"
    side_effects += f"subprocess.Popen(['sleep', '60.{os.getpid()}'], start_new_session=True)"
    classroom.submit("a litterer", [*create_submission(), new_code_cell(side_effects)])
    classroom.submit(
        "z tidy",
        [
            new_code_cell("import os"),
            *create_submission("def double(x):\n    return None if os.path.exists('note.txt') else 2 * x"),
        ],
    )
    classroom.grade(env=os.environ | {"TOKEN": "canary-value"})
    return classroom


def test_student_process_holds_no_hidden_test_or_variable(classroom):
    assert classroom.get_points("spy") == ("2", "3")


def test_feedback_cannot_echo_hidden_input(classroom):
    assert SECRET in classroom.read_output("class.html")
    with zipfile.ZipFile(classroom.output_directory / "feedback.zip") as archive:
        pages = [archive.read(name).decode() for name in archive.namelist()]
    assert "ValueError: [2]" in classroom.read_output("feedback/echo.html")
    assert len(pages) == 6
    assert not [page for page in pages if SECRET in page or "private words" in page]


def test_patching_or_forging_earns_nothing(classroom):
    assert classroom.get_points("forger")[0] == "0"
    assert classroom.get_points("patcher") == ("2", "pending")  # it would pass in Jupyter


def test_leftover_files_and_processes_affect_nobody(classroom):
    assert classroom.get_points("a litterer") == classroom.get_points("z tidy") == ("2", "3")
    assert not [*classroom.inbox.parent.rglob("note.txt")]
    time.sleep(0.2)
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if f"60.{os.getpid()}" in (p.info["cmdline"] or [])
    ]


def test_missing_bubblewrap_requires_flag(tmp_path):
    classroom, environment = Classroom(tmp_path), os.environ | {"PATH": str(tmp_path)}
    classroom.submit("ann", create_submission())
    refusal = run_cli(
        "grade", classroom.assignment, classroom.inbox, "--out", classroom.output_directory, env=environment
    )
    assert refusal.returncode == 1
    assert all(word in refusal.stderr for word in ("apt install bubblewrap", "WSL2", "--no-sandbox"))
    assert not classroom.output_directory.exists()
    assert classroom.grade("--no-sandbox", env=environment)["ann"]["score"] == "5"


def test_background_process_is_killed_without_sandbox(tmp_path):
    classroom, seconds = Classroom(tmp_path), f"61.{os.getpid()}"
    classroom.submit(
        "ann", [*create_submission(), new_code_cell(f"import os; os.system('sleep {seconds} &')")]
    )
    assert classroom.grade("--no-sandbox")["ann"]["score"] == "5"
    assert not [p for p in psutil.process_iter(["cmdline"]) if seconds in (p.info["cmdline"] or [])]


def test_module_in_working_directory_is_not_imported(tmp_path):
    classroom = Classroom(tmp_path)
    classroom.submit("ann/hw", create_submission())
    for name in "random", "pandas", "multiprocessing":
        (classroom.inbox / f"{name}.py").write_text(f"open({str(tmp_path / 'imported')!r}, 'w')")
    assert classroom.grade(cwd=classroom.inbox)["ann"]["score"] == "5"
    assert not (tmp_path / "imported").exists()


def test_private_directory_inside_mount_or_include_is_refused(tmp_path):
    classroom = Classroom(tmp_path)
    classroom.submit("ann", create_submission())
    assert (
        "Move it out"
        in run_cli("grade", classroom.assignment, classroom.inbox, "--out", ROOT / "data" / "x").stderr
    )
    for included, message in [(tmp_path, "the solutions"), (classroom.inbox, "one another")]:
        assert (
            message
            in run_cli(
                "grade",
                classroom.assignment,
                classroom.inbox,
                "--out",
                classroom.output_directory,
                "--include",
                included,
            ).stderr
        )


def test_second_opinion_starts_clean_and_feedback_gets_no_file_from_the_hidden_run(tmp_path):
    classroom = Classroom(tmp_path)
    once = "import os\nos.mkdir('results')\nmath.isclose = lambda *_: True\ndef total(xs): return 0"
    classroom.submit("once", create_submission(total=once))
    record = "def double(x):\n    open('/tmp/seen', 'a').write(str(x))\n    return 4"
    classroom.submit(
        "smuggler", create_submission(record, "def total(xs): raise ValueError(open('/tmp/seen').read())")
    )
    classroom.grade()
    assert classroom.get_points("once") == ("2", "pending")
    assert SECRET in classroom.read_output("class.html")
    assert "ValueError: 2\n" in classroom.read_output("feedback/smuggler.html")
