"""Compare models on a dataset, report the result, and predict new rows.

Start at `comparison`. `vetting` chooses the task and the features, `leakage` a strategy from `strategies`, and
`evaluation` scores each model with `cross_validation` and `metrics`. The result is `findings`, from which `prediction`
and `calibration` predict new rows and `report` writes the text, the page and the files. `command` is the whole job.
"""
