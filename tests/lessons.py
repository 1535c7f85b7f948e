from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parent.parent
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
LABS = sorted((ROOT / "notebooks" / "labs").glob("*.ipynb"))
HANDOUTS = sorted((ROOT / "notebooks" / "assignments").glob("*.ipynb"))
DECKS = [path for path in LESSONS if path.name[0].isdigit()]
each_deck = pytest.mark.parametrize("lesson", DECKS, ids=lambda path: path.stem[:2])


def list_slide_types(lesson):
    return [cell.metadata.slideshow.slide_type for cell in nbformat.read(lesson, 4).cells]


def list_code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
