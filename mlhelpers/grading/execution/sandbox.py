"""Build the bubblewrap command that starts a student's interpreter, with its mounts and its environment."""

import compileall
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import cache_from_source, find_spec
from pathlib import Path
from typing import Self

lazy import matplotlib

from mlhelpers.bundle import PACKAGE, bundled
from mlhelpers.grading.assignment.includes import IncludedFiles, copy_files
from mlhelpers.grading.execution.limits import MAX_COPY_BYTES, MB, PRELOAD_VARIABLE, Limits

STUDENT_PROCESS = [sys.executable, "-P", "-m", "mlhelpers.grading.execution.student_process"]
ISOLATION = "--unshare-all --unshare-user --disable-userns --die-with-parent --new-session --cap-drop ALL"
INCLUDE_ROOT = Path("/tmp/included")
MAX_BIND_MOUNTS = (
    100  # each is slow, and bubblewrap limits its arguments. More files are mounted as one copy.
)
SYSTEM_PATHS = (
    "/etc/ld.so.cache /etc/alternatives /etc/fonts /usr/share/fonts /usr/share/zoneinfo /var/cache/fontconfig"
)
USUAL_IMPORTS = [
    "IPython.utils",
    "matplotlib.pyplot",
    "scipy.stats",
    "sklearn.ensemble",
    "pandas.testing",
    "ipywidgets.widgets",
]
INSTALL_ADVICE = """Install bubblewrap 0.8 or later: `sudo apt install bubblewrap`, `sudo dnf install bubblewrap` or \
`conda install -c conda-forge bubblewrap`. It needs Linux, so on Windows use WSL2, and on macOS a Linux virtual \
machine. To run the notebooks with your own rights instead, where they can read and change all your files, add \
--no-sandbox."""
APPARMOR_ADVICE = """It needs bubblewrap 0.8 or later, and user namespaces. Ubuntu 24.04 forbids those until a \
program has a profile. Save this as /etc/apparmor.d/bwrap, and run `sudo apparmor_parser -r /etc/apparmor.d/bwrap`:

    abi <abi/4.0>,
    profile bwrap {} flags=(unconfined) {{
      userns,
    }}

A container may forbid them too: see "If the sandbox does not start" in docs/sandbox.md."""


@dataclass(frozen=True)
class Sandbox:
    limits: Limits
    bubblewrap: str | None  # without it there are limits, but no isolation
    font_lists: tuple[Path, ...]

    @classmethod
    def prepare(cls, limits: Limits, is_isolated: bool, private_paths: Sequence[Path]) -> Self:
        """Raise ValueError unless a sandbox can start, and none of `private_paths` would be visible inside it."""
        if not is_isolated:
            return cls(limits, None, _prepare_caches())
        if not (bubblewrap := shutil.which("bwrap")):
            raise ValueError(
                f"Notebooks are run in a sandbox, and bubblewrap was not found. {INSTALL_ADVICE}"
            )
        for path in private_paths:
            if bindings := [
                mount for mount in list_mounts() if path.resolve().is_relative_to(mount.resolve())
            ]:
                raise ValueError(
                    f"Submissions could read {path}, because it is inside {bindings[0]}. Move it out."
                )
        sandbox = cls(limits, bubblewrap, _prepare_caches())
        command = [*sandbox._build_arguments(), sys.executable, "-c", ""]
        if (probe := subprocess.run(command, capture_output=True, text=True, env={})).returncode:
            raise ValueError(
                f"The sandbox does not start: {probe.stderr.strip()}\n{APPARMOR_ADVICE.format(bubblewrap)}"
            )
        return sandbox

    def start(self, scratch: Path, files: IncludedFiles, modules: Sequence[str]) -> subprocess.Popen[bytes]:
        """Start the process. Its working directory is a tmpfs in the sandbox, and `scratch` without one.

        In the sandbox, it imports `modules` in advance and can be restarted.
        """
        home = Path("/tmp/home") if self.bubblewrap else scratch
        files = {**files, **{f".mpl/{file.name}": file for file in self.font_lists}}
        if self.bubblewrap:
            copied_bytes = sum(min(source.stat().st_size, MAX_COPY_BYTES) + 4096 for source in files.values())
            if len(files) > MAX_BIND_MOUNTS:
                copy_files(files, scratch)
                files = {".": scratch}
            bindings = [
                *("--ro-bind", str(source), str(INCLUDE_ROOT / name)) for name, source in files.items()
            ]
            directory_arguments = [
                "--dir",
                str(home),
                "--dir",
                str(INCLUDE_ROOT),
                *bindings,
                "--chdir",
                str(home),
            ]
            command = [
                *self._build_arguments(copied_bytes),
                *directory_arguments,
                *STUDENT_PROCESS,
                str(INCLUDE_ROOT),
            ]
        else:
            copy_files(files, home)
            command = STUDENT_PROCESS
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=scratch,
            env=_create_environment(home) | {PRELOAD_VARIABLE: " ".join(modules)},
            start_new_session=True,
        )

    def _build_arguments(self, copied_bytes: int = 0) -> list[str]:
        def mount_tmpfs(size: float) -> list[str]:
            return ["--size", str(int(size)), "--tmpfs"]

        bindings = [str(argument) for path in list_mounts() for argument in ("--ro-bind", path, path)]
        devices = [
            "--proc",
            "/proc",
            "--dev",
            "/dev",
            *mount_tmpfs(self.limits.max_file * MB),
            "/dev/shm",
            "--remount-ro",
            "/dev",
        ]
        return [
            str(self.bubblewrap),
            *ISOLATION.split(),
            *mount_tmpfs(self.limits.max_file * MB + copied_bytes),
            "/tmp",
            *devices,
            *bindings,
            "--remount-ro",
            "/",
        ]


def list_mounts() -> list[Path]:
    """Return the paths of Python and the package. A whole prefix is never mounted, since it may hold the course."""
    python, base = Path(sys.executable), Path(sys.base_prefix)
    prefixes = [Path("/"), Path("/usr"), base, base.resolve(), Path(sys.prefix)]
    if python.is_symlink() and python.readlink().is_absolute():
        prefixes.append(python.readlink().parent.parent)
    paths = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    paths += [
        *map(Path, SYSTEM_PATHS.split()),
        *map(Path, _list_site_directories()),
        PACKAGE,
        bundled("data"),
    ]
    return [path for path in dict.fromkeys(paths) if path.exists() and not _has_mounted_parent(path, paths)]


def _has_mounted_parent(path: Path, paths: list[Path]) -> bool:
    return any(parent in paths for parent in path.parents)


def _list_site_directories() -> list[str]:
    """Return the package directories in `sys.path`. Its other entries may hold the instructor's own code."""
    return [directory for directory in sys.path if Path(directory).name in ("site-packages", "dist-packages")]


def _create_environment(home: Path) -> dict[str, str]:
    """Return the student's environment variables. The only inherited ones are those that Windows needs."""
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC") if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "PIP_TARGET"], str(home)),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
        **dict.fromkeys(["PIP_NO_INDEX", "UV_OFFLINE", "CONDA_OFFLINE"], "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *_list_site_directories()]),
        "PYTHONHASHSEED": "0",  # so that the order of a set, and with it a mark, is the same in every run
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": str(home / ".mpl"),
    }


def _prepare_caches() -> tuple[Path, ...]:
    """Compile modules and return Matplotlib's font lists. A sandbox would spend seconds on those in every run."""

    def is_compiled(module: str) -> bool:
        package, part = module.split(".")
        path = Path(str(getattr(find_spec(package), "origin", ""))).parent / part
        return Path(cache_from_source(str(path / "__init__.py" if path.is_dir() else f"{path}.py"))).exists()

    font_cache = Path(matplotlib.get_cachedir())
    if not all(map(is_compiled, USUAL_IMPORTS)) or not any(font_cache.glob("fontlist-*.json")):
        modules = ", ".join([*USUAL_IMPORTS, "mlhelpers.plot", STUDENT_PROCESS[-1]])
        program = f"import {modules} as ours; ours.get_ipython()"
        subprocess.run(
            [sys.executable, "-E", "-P", "-c", program], input=b"", capture_output=True, check=False
        )
    compileall.compile_dir(PACKAGE, quiet=2)
    return tuple(font_cache.glob("fontlist-*.json"))
