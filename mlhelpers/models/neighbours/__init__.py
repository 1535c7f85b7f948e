"""k-nearest neighbours, for classification and regression.

`metric` defines the distance between two samples. `search` finds each query's neighbours in two steps: `candidates`
rules out most training samples, with the help of `scan`, and the rest get their exact distance. `voting` turns the
neighbours into a prediction, and `model` has the estimators.
"""
