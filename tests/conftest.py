import os
from importlib.util import find_spec

from hypothesis import settings

# A learner has no Playwright. To get it: uv sync --group browser
if not find_spec("playwright"):
    collect_ignore = ["browser.py", "publishing/test_decks_in_browser.py"]
    collect_ignore += [
        "lab/test_first_lesson.py",
        "lab/test_resume.py",
        "questions/test_practice_in_browser.py",
        "grading/test_marking_in_browser.py",
    ]

# If pytest is started from a learner's notebook, the tests' right answers must not be recorded as the learner's.
os.environ.pop("JPY_SESSION_NAME", None)

settings.register_profile("course", derandomize=True, deadline=None, database=None, max_examples=120)
settings.load_profile("course")
