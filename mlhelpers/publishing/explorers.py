"""Execute a lesson to render its explorers as frames: one for each combination of control values.

`explorer.js` displays the frames in a page that has no kernel.
"""

import ast
import asyncio
import json
import os
import subprocess
from base64 import b64decode
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_output

from mlhelpers.publishing.rendering import TEMPLATES, read_notebook

FRAMES_DIRECTORY = "frames"  # relative to the page


def is_executed(notebook: Any) -> bool:
    return all(
        cell.execution_count for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()
    )


def render_explorers(path: Path) -> tuple[Any, dict[str, bytes]]:
    """Return the notebook with its explorers' outputs replaced by HTML, and the PNG files that the HTML refers to.

    Other outputs stay as they were saved, unless some cell was never executed.
    """
    notebook, files = read_notebook(path), dict[str, bytes]()
    executed, sources = deepcopy(notebook), [cell.source for cell in notebook.cells]
    indices = [index for index, cell in enumerate(executed.cells) if _rewrite_to_return_frames(cell)]
    if is_executed(notebook):
        executed.cells = executed.cells[: max(indices, default=-1) + 1]
    else:
        notebook = executed
    if executed.cells:
        execute_notebook(executed, path)
    for index in indices:
        *earlier_outputs, result = executed.cells[index].outputs
        explorer = json.loads(ast.literal_eval(result.data["text/plain"]))
        html, frames = _render_explorer(explorer, f"{path.stem}-{index}")
        files |= frames
        notebook.cells[index].source = sources[index]
        notebook.cells[index].outputs = [*earlier_outputs, new_output("display_data", {"text/html": html})]
    return notebook, files


def execute_notebook(notebook: Any, path: Path) -> None:
    """Execute `notebook` in place, with the directory of `path` as its working directory."""
    with TemporaryDirectory() as socket_directory:
        # Two kernels that start together can choose the same TCP port, but not the same socket file.
        transport = {"transport": "ipc", "ip": f"{socket_directory}/kernel"} if os.name == "posix" else {}
        client = NotebookClient(
            notebook,
            km=AsyncKernelManager(**transport),
            timeout=300,
            resources={"metadata": {"path": path.parent}},
            coalesce_streams=True,
            skip_cells_with_tag="never",
        )
        try:
            # The default event loop of Windows lacks `add_reader`, which zmq needs.
            execution = client.async_execute(cleanup_kc=True, stderr=subprocess.DEVNULL)
            asyncio.run(execution, loop_factory=asyncio.SelectorEventLoop)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            cause = (
                f"{error.ename}: {error.evalue}"
                if isinstance(error, CellExecutionError)
                else "it did not finish"
            )
            raise ValueError(
                f"{path.name} does not run from the top ({cause}). Fix it, or add --stills to use its saved outputs."
            ) from None


def _rewrite_to_return_frames(cell: Any) -> bool:
    """If the last statement of `cell` creates an explorer, append a call to its `frames` method and return True."""
    if cell.cell_type != "code" or "ml.explore." not in cell.source:
        return False
    try:
        *earlier, last = map(ast.unparse, ast.parse(cell.source).body)
    except SyntaxError, ValueError:  # IPython syntax, or no statement
        return False
    if not last.startswith("ml.explore."):
        return False
    control_values = {name: list(values) for name, values in cell.metadata.get("explorer", {}).items()}
    cell.source = "\n".join([*earlier, f"{last}.export_frames({control_values!r})"])
    return True


def _render_explorer(explorer: dict[str, Any], prefix: str) -> tuple[str, dict[str, bytes]]:
    """Return the HTML and its PNG files. An image that several frames share is stored once."""
    initial_frame, names = dict(explorer["frames"][explorer["first"]]), dict[str, str]()
    for frame_index, frame in enumerate(explorer["frames"]):
        frame["sources"] = [
            quote(names.setdefault(png, f"{FRAMES_DIRECTORY}/{prefix}-{frame_index}-{panel_index}.png"))
            for panel_index, png in enumerate(frame.pop("pngs"))
        ]
    longest_caption = max(
        (frame["caption"] for frame in explorer["frames"]), key=lambda text: (text.count("\n"), len(text))
    )
    html = TEMPLATES.get_template("explorer.html").render(
        explorer, initial_frame=initial_frame, longest_caption=longest_caption
    )
    return html, {name: b64decode(png) for png, name in names.items()}
