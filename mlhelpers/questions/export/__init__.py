"""`mlhelpers quiz`: choose the questions, and write them in one of four formats. Start at `command.py`."""
