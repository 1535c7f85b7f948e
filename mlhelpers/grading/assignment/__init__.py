"""The instructor's notebook: its cells, tests, rubrics and included files."""
