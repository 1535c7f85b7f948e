"""A learner's copy of the course: create it, track its progress, and open it in JupyterLab."""
