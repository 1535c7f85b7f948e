"""Random forests: the average of many trees, each grown on a bootstrap sample with random candidate features."""

from abc import abstractmethod
from dataclasses import asdict
from functools import cached_property
from math import ceil
from numbers import Integral, Real
from typing import Any

import numpy as np

from mlhelpers.models.base import (
    SKLEARN_PARAMETERS,
    Classifier,
    Estimator,
    Regressor,
    compute_r2,
    find_best_classes,
)
from mlhelpers.models.explanation import format_feature_value, select_likeliest_classes, truncate_lines
from mlhelpers.models.tree.criteria import Criterion, Entropy, SquaredError
from mlhelpers.models.tree.growing import FeatureSampler, TreeBuilder, TreeParameters
from mlhelpers.models.tree.model import BaseDecisionTree, DecisionTree, DecisionTreeRegressor
from mlhelpers.models.tree.structure import Tree
from mlhelpers.preprocessing.encoded_dataset import EncodedDataset
from mlhelpers.preprocessing.schema import wrap_sample
from mlhelpers.preprocessing.threshold_format import measure_resolutions
from mlhelpers.utils.arrays import Floats, Ints, Values, slice_evenly
from mlhelpers.utils.parallel import map_in_threads
from mlhelpers.utils.text import format_significant
from mlhelpers.utils.validation import check_integer, reject_unsupported_parameters

# The samples in all the trees that grow together. Changing it changes the random numbers that each tree gets.
SAMPLES_PER_BATCH = 1 << 19


class BaseForest(Estimator):
    """The fitting and inspection that classification and regression forests share."""

    n_estimators: int
    max_features: str | float | None
    random_state: int | None
    max_depth: int | None
    min_samples_leaf: int

    @abstractmethod
    def _create_criterion(self, dataset: EncodedDataset) -> Criterion: ...

    @abstractmethod
    def _compute_oob_score(self, y_true: Values, values: Floats) -> float: ...

    @property
    def feature_importances_(self) -> Floats:
        self._check_is_fitted()
        importances = self.trees_.compute_feature_importances(self.n_features_in_)
        return importances / (importances.sum() or 1)

    @cached_property
    def estimators_(self) -> list[BaseDecisionTree]:
        """The fitted trees, which are extracted from `trees_` on first use."""
        self._check_is_fitted()
        model_class = DecisionTree if isinstance(self, Classifier) else DecisionTreeRegressor
        shared_names = {"schema_", "n_features_in_", "feature_names_in_", "_classes", "_resolutions"}
        shared = {name: value for name, value in vars(self).items() if name in shared_names}
        models: list[BaseDecisionTree] = []
        for root in range(self.trees_.n_roots):
            model = model_class(**asdict(self._parameters))
            vars(model).update(shared, tree_=self.trees_.extract_tree(root))
            models.append(model)
        return models

    def explain(self, row: Any) -> str:
        """Give the trees' predictions for one `row`, and how far each feature moved the average.

        A split's effect is the change in a tree's prediction from the node to the child that `row` takes. So the
        features' effects add up to the forest's prediction minus the average at the roots. This replaces:

            for tree in trees:
                for parent, child in pairwise(tree.decision_path(row)):
                    effects[parent.feature] += (child.prediction - parent.prediction) / len(trees)

        Examples
        --------
        >>> print(RandomForest(4).fit([["red"], ["blue"]] * 20, ["stop", "go"] * 20).explain(["red"]))
        votes of the 4 trees: stop 4
        the probability of stop starts at 52.5%, and the splits on each feature move it:
            column 0 is red: +47.5 points
        so predict stop (mean probability: stop 100.0%)
        """
        X, trees = self._encode_features(wrap_sample(row)), self.trees_
        roots = np.arange(trees.n_roots)
        nodes = leaves = trees.apply_from_roots(X, np.zeros_like(roots), roots)
        output_index = self._predict(X)[0] if isinstance(self, Classifier) else 0
        effects = np.zeros(self.n_features_in_)
        while len(nodes := nodes[trees.depths[nodes] > 0]):
            changes = (trees.compute_values(nodes) - trees.compute_values(parents := trees.parents[nodes]))[
                :, output_index
            ]
            np.add.at(effects, trees.features[parents], changes / len(roots))
            nodes = parents
        root_prediction, values = (
            trees.compute_values(roots)[:, output_index].mean(),
            list(self.schema_.to_record(row).items()),
        )
        *introduction, conclusion = self._describe_trees(
            trees.compute_values(leaves), output_index, root_prediction
        )
        lines = [
            f"{format_feature_value(*values[index])}: {self._format_effect(effects[index])}"
            for index in (-np.abs(effects)).argsort(kind="stable")
            if effects[index]
        ]
        return "\n".join([*introduction, *truncate_lines(lines, "features"), conclusion])

    @abstractmethod
    def _describe_trees(self, predictions: Floats, output_index: int, root_prediction: float) -> list[str]:
        """Return the first lines and the last line of `explain`, given one row of `predictions` for each tree."""

    @abstractmethod
    def _format_effect(self, effect: float) -> str: ...

    def _fit(self, dataset: EncodedDataset) -> None:
        check_integer("n_estimators", self.n_estimators, 1)
        if self.random_state is not None:
            check_integer("random_state", self.random_state, 0)
        n_samples, n_features = dataset.X.shape
        max_features = _resolve_max_features(self.max_features, n_features)
        # With multiway splits, one feature of 50 meaningless categories would fragment every node that drew it.
        parameters = TreeParameters(self.max_depth, min_samples_leaf=self.min_samples_leaf, binary=True)
        builder = TreeBuilder(dataset, self._create_criterion(dataset), parameters)

        def grow_batch(job: tuple[int, np.random.Generator]) -> tuple[Tree, Values, Ints]:
            """Return the trees, and the sum and count of each sample's out-of-bag predictions. This replaces:

            for _ in range(n_trees):
                tree = grow(bootstrap := rng.integers(n_samples, size=n_samples))
                for sample in set(range(n_samples)) - set(bootstrap):
                    sums[sample] += tree.predict_proba(X[sample])
                    counts[sample] += 1
            """
            n_trees, rng = job
            bootstraps = rng.integers(n_samples, size=(n_trees, n_samples))
            trees = builder.grow(list(bootstraps), FeatureSampler(max_features, rng))
            is_out_of_bag = np.ones(bootstraps.size, dtype=bool)
            is_out_of_bag[bootstraps + np.arange(n_trees)[:, None] * n_samples] = False
            roots, samples = np.divmod(is_out_of_bag.nonzero()[0], n_samples)
            values = trees.compute_values(trees.apply_from_roots(dataset.X, samples, roots))
            sums = np.array([np.bincount(samples, column, n_samples) for column in values.T]).T
            return trees, sums, np.bincount(samples, minlength=n_samples)

        batch_sizes = _plan_batches(self.n_estimators, n_samples)
        jobs = zip(batch_sizes, np.random.default_rng(self.random_state).spawn(len(batch_sizes)), strict=True)
        batches, oob_sums, oob_counts = (
            [],
            np.zeros((n_samples, len(dataset.classes) or 1)),
            np.zeros(n_samples),
        )
        for trees, sums, counts in map_in_threads(grow_batch, jobs, use_threads=len(batch_sizes) > 1):
            batches.append(trees)
            oob_sums += sums
            oob_counts += counts
        vars(self).pop("estimators_", None)
        self._parameters, self._resolutions = parameters, measure_resolutions(dataset.schema, dataset.X)
        self.trees_, has_oob = Tree.from_trees(batches), oob_counts > 0
        oob_values = oob_sums[has_oob] / oob_counts[has_oob, None]
        self.oob_score_ = self._compute_oob_score(dataset.y[has_oob], oob_values) if has_oob.any() else np.nan

    def _average_trees(self, X: Floats) -> Floats:
        """Return `np.mean([tree.predict_proba(X) for tree in trees], axis=0)`, or the mean of their targets."""
        trees, n_trees = self.trees_, self.trees_.n_roots

        def average_batch(batch: slice) -> Floats:
            roots, samples = np.indices((n_trees, batch.stop - batch.start)).reshape(2, -1)
            values = trees.compute_values(trees.apply_from_roots(X[batch], samples, roots))
            return values.reshape(n_trees, batch.stop - batch.start, -1).mean(axis=0)

        batches = slice_evenly(len(X), n_trees, 1 << 17)
        return np.concatenate(list(map_in_threads(average_batch, batches, use_threads=len(batches) > 1)))


class RandomForest(BaseForest, Classifier):
    """Average the class probabilities of many unpruned binary trees (lesson 17).

    Each tree grows on a bootstrap sample, and each node chooses its split among a random subset of the features.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_features : "sqrt", "log2", int, float or None
        The number of candidate features at each node: a function of `n_features`, a count, a fraction, or None for all.
    random_state : int or None
        The seed. The same seed gives the same forest, on any number of cores.
    max_depth : int, optional
        The maximum depth of each tree.
    min_samples_leaf : int
        A split needs two branches with at least this many samples. A sample that was drawn twice counts twice.

    Attributes
    ----------
    estimators_ : list of DecisionTree
        The fitted trees.
    oob_score_ : float
        The out-of-bag accuracy: each training sample is predicted by the trees that did not draw it.
        It is NaN if every tree drew every sample.
    feature_importances_ : array
        Each feature's fraction of a tree's decrease in entropy, averaged over the trees.

    Examples
    --------
    >>> RandomForest().fit([[1], [2], [3], [7], [8], [9]], list("aaabbb")).predict([[0], [10]]).tolist()
    ['a', 'b']
    """

    @reject_unsupported_parameters(**SKLEARN_PARAMETERS)
    def __init__(
        self,
        n_estimators: int = 100,
        max_features: str | float | None = "sqrt",
        random_state: int | None = 0,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.random_state = random_state
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf

    def _create_criterion(self, dataset: EncodedDataset) -> Criterion:
        return Entropy(dataset)

    def _compute_oob_score(self, y_true: Values, values: Floats) -> float:
        return float(np.mean(find_best_classes(values) == y_true))

    def _predict_proba(self, X: Floats) -> Floats:
        return self._average_trees(X)

    def _describe_trees(self, predictions: Floats, output_index: int, root_prediction: float) -> list[str]:
        means, names = predictions.mean(axis=0), self._classes
        votes = np.bincount(find_best_classes(predictions), minlength=len(names))
        shown = [code for code in select_likeliest_classes(means, output_index) if means[code]]
        vote_counts = [f"{names[code]} {votes[code]:,}" for code in shown]
        if other_count := votes.sum() - votes[shown].sum():
            vote_counts.append(f"others {other_count:,}")
        name, probabilities = (
            names[output_index],
            ", ".join(f"{names[code]} {means[code]:.1%}" for code in shown),
        )
        return [
            f"votes of the {len(predictions):,} trees: {', '.join(vote_counts)}",
            f"the probability of {name} starts at {root_prediction:.1%}, and the splits on each feature move it:",
            f"so predict {name} (mean probability: {probabilities})",
        ]

    def _format_effect(self, effect: float) -> str:
        return f"{100 * effect:+.1f} points"


class RandomForestRegressor(BaseForest, Regressor):
    """Average the predictions of many unpruned regression trees.

    The parameters and attributes are those of `RandomForest`, but by default every feature is a candidate at
    every node, `oob_score_` is R², and the importances are fractions of the decrease in squared error.

    Examples
    --------
    >>> RandomForestRegressor().fit([[1], [2], [3], [7], [8], [9]], [5, 5, 5, 20, 20, 20]).predict([[0]]).round()
    array([5.])
    """

    @reject_unsupported_parameters(**SKLEARN_PARAMETERS)
    def __init__(
        self,
        n_estimators: int = 100,
        max_features: str | float | None = 1.0,
        random_state: int | None = 0,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.random_state = random_state
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf

    def _create_criterion(self, dataset: EncodedDataset) -> Criterion:
        return SquaredError(dataset)

    def _compute_oob_score(self, y_true: Values, values: Floats) -> float:
        return compute_r2(y_true, values[:, 0])

    def _predict(self, X: Floats) -> Values:
        return self._average_trees(X)[:, 0]

    def _describe_trees(self, predictions: Floats, output_index: int, root_prediction: float) -> list[str]:
        lowest, highest, mean = (
            format_significant(float(f(predictions)), 6) for f in (np.min, np.max, np.mean)
        )
        return [
            f"the {len(predictions):,} trees predict from {lowest} to {highest}",
            f"their mean starts at {format_significant(root_prediction, 6)}, and the splits on each feature move it:",
            f"so predict {mean} (the mean of the trees)",
        ]

    def _format_effect(self, effect: float) -> str:
        return f"{'+' if effect > 0 else ''}{format_significant(effect, 4)}"


def _plan_batches(n_trees: int, n_samples: int) -> list[int]:
    """Return the number of trees in each batch. A large forest gets an even number of batches, to share the cores."""
    n_batches = (
        1
        if 2 * n_trees * n_samples <= SAMPLES_PER_BATCH
        else 2 * ceil(n_trees * n_samples / SAMPLES_PER_BATCH / 2)
    )
    return [len(batch) for batch in np.array_split(range(n_trees), min(n_batches, n_trees))]


def _resolve_max_features(max_features: Any, n_features: int) -> int:
    if max_features in (None, "sqrt", "log2"):
        return max(
            1, int({None: n_features, "sqrt": np.sqrt(n_features), "log2": np.log2(n_features)}[max_features])
        )
    if isinstance(max_features, Integral):
        if 1 <= int(max_features) <= n_features:
            return int(max_features)
    elif isinstance(max_features, Real) and 0 < float(max_features) <= 1:
        return max(1, int(float(max_features) * n_features))
    raise ValueError(
        f"max_features must be 'sqrt', 'log2', None, a float in (0, 1] or an int in [1, {n_features}], "
        f"got {max_features!r}."
    )
