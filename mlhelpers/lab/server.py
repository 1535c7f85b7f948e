"""Start and stop JupyterLab. `extension/` holds the code that runs in the browser."""

import logging
import re
import signal
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from jupyter_server.serverapp import ServerApp
from jupyterlab.commands import get_user_settings_dir
from jupyterlab.labapp import LabApp

from mlhelpers.lab.notebook import read_learner_notebooks
from mlhelpers.lab.progress import find_latest_notebook
from mlhelpers.utils.files import Reporter, back_up_file, write_atomically

FIRST_LESSON = "00_start_here.ipynb"
SAVE_DELAY_SECONDS = 2


class CourseServer(ServerApp):
    """A Jupyter server that lets the browser save before it stops."""

    greeting = ""

    def init_signal(self) -> None:
        """On Windows, or without a terminal, Jupyter leaves Ctrl+C to raise KeyboardInterrupt and skip `stop`."""
        signal.signal(signal.SIGINT, self._signal_stop)
        super().init_signal()

    def init_webapp(self) -> None:
        super().init_webapp()
        self.web_app.settings.setdefault("page_config_data", {})["saveWhileTyping"] = True

    def start_ioloop(self) -> None:
        """Print the greeting after Jupyter's log, and stop logging each save so that it stays in view."""
        if self.log_level == logging.INFO:
            self.log_level = logging.WARNING
        print(self.greeting, flush=True)
        super().start_ioloop()

    def stop(self, from_signal: bool = False) -> None:
        """Keep serving for `SAVE_DELAY_SECONDS`, and then stop."""
        if not getattr(self, "io_loop", None):  # the server has not started yet
            return super().stop(from_signal)
        self._stopping = True
        loop = self.io_loop.asyncio_loop  # type: ignore[attr-defined]
        loop.call_soon_threadsafe(loop.call_later, SAVE_DELAY_SECONDS, super().stop)


def open_lab(directory: Path, options: Sequence[str], greeting: str) -> None:
    """Run JupyterLab in `directory` until it is stopped, with its default token and loopback address."""
    latest = find_latest_notebook(read_learner_notebooks(directory)[0])
    CourseServer.greeting, LabApp.serverapp_class = greeting, CourseServer
    with TemporaryDirectory() as workspace_directory:  # an empty workspace restores no tabs
        default_options = [
            f"--ServerApp.root_dir={directory.resolve()}",
            f"--LabApp.default_url=/lab/tree/{quote(latest.name if latest else FIRST_LESSON)}",
            f"--LabApp.workspaces_dir={workspace_directory}",
            "--allow-root",  # the user of a container is usually root, and Jupyter would refuse to start
        ]
        LabApp.launch_instance([*default_options, *options])


def reset_presentation_mode(report: Reporter) -> None:
    """Clear the `active` flag that jupyterlab-deck leaves in the user's settings if a presentation is not ended."""
    path = Path(get_user_settings_dir(), "@deathbeds", "jupyterlab-deck", "plugin.jupyterlab-settings")
    settings = path.read_bytes() if path.exists() else b""
    if (updated := re.sub(rb'("active"\s*:\s*)true', rb"\1false", settings)) != settings:
        backup = back_up_file(path, path.parent)
        write_atomically(path, updated)
        report(f"Ended the last presentation. Backed up its settings as {backup}.")
