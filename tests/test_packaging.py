import ast
import os
import re
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest

import mlhelpers as ml
from tests.lessons import HANDOUTS, LABS, LESSONS, ROOT


def test_conda_environment_matches_pyproject():
    pyproject = tomllib.loads((ROOT / "pyproject.toml").read_text())
    project, test_tools = pyproject["project"], pyproject["dependency-groups"]["dev"]
    libraries = "jupyterlab", "numpy", "pandas", "matplotlib", "ipywidgets"
    expected = {
        "python" + project["requires-python"],
        *(line for line in project["dependencies"] if line.partition(">")[0] in libraries),
        *test_tools,
    }
    environment = (ROOT / "environment.yml").read_text()
    assert set(re.findall(r"- (\S+[<>=]\S+)", environment)) == expected
    assert "- -e .\n" in environment
    assert project["requires-python"].startswith(f">={(ROOT / '.python-version').read_text().strip()},")


@pytest.mark.slow
def test_wheel_has_lessons_and_data_but_no_instructor_file(tmp_path):
    subprocess.run(["uv", "build", "--quiet", "--out-dir", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    program = (
        "import pathlib, mlhelpers as ml, mlhelpers.lab.copies as copies;"
        "lessons = copies.copy_lessons(pathlib.Path('mine'));"
        "print(pathlib.Path(ml.__file__).parts[-3], len(ml.load_car().data), len(lessons))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, text=True
    )
    assert printed.split() == ["site", "1728", str(len(LESSONS + LABS + HANDOUTS))]

    assert list(tmp_path.glob("site/*.data/data/share/jupyter/labextensions/mlhelpers/static/*.js"))

    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        shipped = {Path(member.name): sdist.extractfile(member).read() for member in sdist if member.isfile()}
    shipped |= {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    # A piece of each assignment's hidden tests.
    secrets = [
        b"def by_turning",
        b"def by_entropies",
        b"def by_trying",
        b"def by_one_tail",
        b"def by_squaring",
        b"has_pipeline",
    ]
    for secret, path in zip(secrets, sorted(ROOT.glob("instructor/*.ipynb")), strict=True):
        assert secret in path.read_bytes()
    assert [path for path, content in shipped.items() if any(secret in content for secret in secrets)] == []
    assert [path for path in shipped if "instructor" in path.parts] == []


def list_imported_modules(statement):
    program = f"import sys; {statement}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_models_import_no_plotting_or_notebook_library():
    names = sorted(set(ml.__all__) - {"plot", "explore", "exercise"})  # each loads only when it is asked for
    loaded = list_imported_modules(f"from mlhelpers import {', '.join(names)}")
    assert not loaded & {"matplotlib", "ipywidgets", "IPython", "nbformat", "pygraphviz", "sklearn"}


# A part may import only from the rows below its own. The package's own names count as the part that holds them.
LAYERS = [
    ["__main__"],
    ["cli"],
    ["questions"],
    ["publishing", "experiment", "exercises", "explore"],
    ["lab", "grading"],
    ["plot", "io"],
    ["model_selection", "datasets"],
    ["models", "bundle"],
    ["preprocessing"],
    ["utils"],
]


def list_imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            names = [ast.unparse(node)]
        else:
            continue
        for package, name, *_ in (name.split(".") for name in names if "." in name):
            if package in ("mlhelpers", "ml") and name != "__version__":
                yield (
                    getattr(getattr(ml, name), "__module__", f".{name}").split(".")[1]
                    if name in ml.__all__
                    else name
                )


def test_imports_run_one_way():
    layer = {part: number for number, parts in enumerate(LAYERS) for part in parts}
    package, edges = ROOT / "mlhelpers", set()
    for path in set(package.rglob("*.py")) - {package / "__init__.py"}:
        part = path.relative_to(package).parts[0].removesuffix(".py")
        edges |= {(part, used) for used in list_imported_packages(path) if used != part}
    assert {("experiment", "plot"), ("plot", "models")} <= edges
    assert [(part, used) for part, used in edges if layer[used] <= layer[part]] == []


def test_cli_imports_no_numerical_library():
    assert not {"numpy", "pandas"} & list_imported_modules("import mlhelpers.cli")


def test_every_public_name_loads_and_has_a_docstring():
    assert [name for name in ml.__all__ if not getattr(ml, name).__doc__] == []


@pytest.mark.slow
def test_collection_needs_no_posix_api():
    program = """
import os, signal, socket, sys, pytest, nbval.plugin, sklearn.model_selection, psutil, jupyterlab.labapp
del signal.SIGKILL, signal.SIGHUP, signal.SIGALRM, os.killpg, os.openpty, os.sched_getaffinity, socket.AF_UNIX
os.process_cpu_count = os.cpu_count  # as the os module defines it where there is no sched_getaffinity
sys.modules.update(dict.fromkeys(["resource", "pty"]))
sys.exit(pytest.main(["--collect-only", "-n0", "-qq", "tests", "mlhelpers"]))
"""
    process = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr


def test_importing_the_grader_blocks_no_other_module():
    assert "rfc3987_syntax.utils" in list_imported_modules(
        "import mlhelpers.grading.command, mlhelpers.cli, rfc3987_syntax"
    )
