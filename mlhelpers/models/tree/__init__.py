"""Decision trees for classification and regression.

Read `growing` (the loop over depths), then `splits` (how the best threshold or category is found), then `criteria`
(entropy, Gini impurity and squared error). `level` holds the samples during growth, and `structure` the fitted
tree, which `pruning` makes smaller. `node` is a view of one node, `export` formats nodes and trees as text, and
`model` has the estimators.
"""
