"""Marks that people give: `marks.csv`, the graders' files, and how they are merged."""
