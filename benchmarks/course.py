"""How long each lesson runs, and how quickly each of its explorers redraws: `uv run benchmarks/course.py`."""

from pathlib import Path
from time import perf_counter

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"

# Run in the lesson's own kernel, on the explorers that it has shown. Each control goes between its two
# highest settings, with the others at their highest, and then between its two lowest.
REDRAW = """
from statistics import median
from time import perf_counter

def _redraw(control, settings):
    times = []
    for setting in settings * 5:
        start = perf_counter()
        setattr(control, "index" if hasattr(control, "options") else "value", setting)
        times.append(1000 * (perf_counter() - start))
    return median(times[1:])

def _ends(control):
    if hasattr(control, "options"):
        return [1, 0], [len(control.options) - 2, len(control.options) - 1]
    low, high, step = (getattr(control, *pair) for pair in [("min", False), ("max", True), ("step", 1)])
    return [type(low)(low + step), low], [type(high)(high - step), high]

_slowest = []
for _shown in [shown for shown in Out.values() if hasattr(shown, "controls")]:
    _controls = list(_shown.controls.values())
    _times = [_redraw(control, _ends(control)[end]) for end in (1, 1, 0) for control in _controls]
    _slowest.append(f"{max(_times):.0f}")
print(", ".join(_slowest))
"""

if __name__ == "__main__":
    print("| Lesson | Seconds | Redraw, ms |\n|---|---|---|")
    total = 0.0
    for path in sorted(NOTEBOOKS.glob("[0-9]*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        client, start = NotebookClient(notebook, store_widget_state=False), perf_counter()
        with client.setup_kernel():
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
            total += (seconds := perf_counter() - start)
            notebook.cells.append(nbformat.v4.new_code_cell(REDRAW))
            redraws = (
                client.execute_cell(notebook.cells[-1], len(notebook.cells) - 1).outputs[-1].text.strip()
            )
        print(f"| {path.stem[:2]} | {seconds:.1f} | {redraws} |", flush=True)
    print(f"| all | {total:.0f} | |")
