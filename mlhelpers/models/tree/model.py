"""The decision tree estimators."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import batched, pairwise
from typing import Any, Self

import numpy as np

from mlhelpers.models.base import SKLEARN_PARAMETERS, Classifier, Estimator, Regressor
from mlhelpers.models.tree.criteria import CRITERIA, Criterion, SquaredError
from mlhelpers.models.tree.export import (
    export_decision_path,
    export_dict,
    export_rules,
    export_text,
    select_visible_nodes,
)
from mlhelpers.models.tree.growing import TreeBuilder, TreeParameters
from mlhelpers.models.tree.node import Node
from mlhelpers.models.tree.pruning import prune_by_validation, prune_pessimistically
from mlhelpers.models.tree.structure import LEAF, Tree
from mlhelpers.preprocessing.encoded_dataset import EncodedDataset, TrainTestIndices
from mlhelpers.preprocessing.schema import wrap_sample
from mlhelpers.preprocessing.targets import as_labels, as_numeric_targets, check_same_length, compare_labels
from mlhelpers.preprocessing.threshold_format import measure_resolutions
from mlhelpers.utils.arrays import Floats, Ints, Values
from mlhelpers.utils.parallel import map_in_threads
from mlhelpers.utils.validation import check_choice, reject_unsupported_parameters

SAMPLES_PER_BATCH = 1 << 19  # in all the trees of a curve that grow together


class BaseDecisionTree(Estimator):
    """The fitting, pruning and inspection that classification and regression trees share."""

    max_depth: int | None
    min_samples_split: int
    min_samples_leaf: int
    binary: bool

    @abstractmethod
    def _create_criterion(self, dataset: EncodedDataset) -> Criterion: ...

    @abstractmethod
    def _get_predictions(self, tree: Tree, nodes: Ints) -> Values:
        """Return the class index or the mean target that each of `nodes` predicts."""

    @abstractmethod
    def _compute_errors(self, y_true: Values, encoded_predictions: Values) -> Values:
        """Return each sample's loss, for `pruned`."""

    @property
    def root_(self) -> Node:
        """The root node, from which all the others can be reached."""
        self._check_is_fitted()
        return Node(self.tree_, self.schema_, self._classes.tolist(), 0, self._resolutions)

    @property
    def depth_(self) -> int:
        """The greatest number of splits between the root and a leaf."""
        return int(self.root_.tree.depths[-1])

    @property
    def n_leaves_(self) -> int:
        return int((self.root_.tree.features == LEAF).sum())

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's fraction of the total decrease in impurity."""
        return self.root_.tree.compute_feature_importances(self.n_features_in_)

    def pruned(self, X_val: Any, y_val: Any) -> Self:
        """Return a new tree without the splits that do not reduce the error on a validation set.

        This is reduced-error pruning (lesson 13).

        Examples
        --------
        >>> tree = DecisionTree().fit([[1], [2], [3], [4]], ["a", "a", "a", "b"])
        >>> tree.n_leaves_, tree.pruned([[1], [4]], ["a", "a"]).n_leaves_
        (2, 1)
        """
        X, model = self._encode_features(X_val), copy(self)
        y_true = as_numeric_targets(y_val) if isinstance(self, Regressor) else as_labels(y_val)
        check_same_length(len(X), len(y_true))

        def compute_errors(nodes: Ints, samples: Ints) -> Values:
            return self._compute_errors(y_true[samples], self._get_predictions(self.tree_, nodes))

        model.tree_ = prune_by_validation(self.tree_, X, compute_errors)
        return model

    def rules(self) -> list[str]:
        """Return one if-then rule for each leaf.

        Examples
        --------
        >>> DecisionTree().fit([[1], [3]], ["low", "high"]).rules()
        ['if column 0 <= 2 then low (1 low)', 'if column 0 > 2 then high (1 high)']
        """
        return export_rules(self.root_)

    def explain(self, row: Any) -> str:
        """Return the decision path of one `row`, given as a list, a dictionary or a Series.

        Examples
        --------
        >>> print(DecisionTree().fit([[1], [3]], ["low", "high"]).explain([5]))
        column 0 > 2
        so predict high (training examples here: 1 high)
        """
        return export_decision_path(self.find_node(row), self.schema_.to_record(row))

    def find_node(self, row: Any) -> Node:
        """Return the node at which one `row` ends: a leaf, or a split that has no branch for its value."""
        return self.root_.get_node(self.tree_.apply(self._encode_features(wrap_sample(row)))[0])

    def to_dict(self) -> dict[str, Any]:
        """Return the tree as the nested dictionaries of lesson 10.

        Examples
        --------
        >>> DecisionTree().fit([["a"], ["b"]], [0, 1]).to_dict()
        {'label': 0, 'feature': 0, 'children': {'a': {'label': 0}, 'b': {'label': 1}}}
        """
        return export_dict(self.root_)

    def _predict_test_sets(
        self, dataset: EncodedDataset, splits: Iterable[TrainTestIndices]
    ) -> Iterator[Values]:
        """Grow the trees of a batch of splits together, as the roots of one `Tree`."""
        builder = self._create_builder(dataset)

        def predict_batch(batch: tuple[TrainTestIndices, ...]) -> list[Values]:
            if max(len(split.train) for split in batch) > len(
                dataset.y
            ):  # oversampled, beyond the builder's tables
                return list(Estimator._predict_test_sets(self, dataset, batch))
            trees = self._post_prune(builder.grow([split.train for split in batch]))
            lengths = np.array([len(split.test) for split in batch])
            samples, roots = (
                np.concatenate([split.test for split in batch]),
                np.arange(len(batch)).repeat(lengths),
            )
            y_pred = self._get_predictions(trees, trees.apply_from_roots(dataset.X, samples, roots))
            return [y_pred[start:stop] for start, stop in pairwise([0, *lengths.cumsum().tolist()])]

        batches = batched(splits, max(1, SAMPLES_PER_BATCH // len(dataset.y)), strict=False)
        for predictions in map_in_threads(predict_batch, batches):
            yield from predictions

    def __str__(self) -> str:
        if not hasattr(self, "tree_"):
            return repr(self)
        return export_text(self.root_, select_visible_nodes(self.root_))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _create_builder(self, dataset: EncodedDataset) -> TreeBuilder:
        parameters = TreeParameters(
            self.max_depth, self.min_samples_split, self.min_samples_leaf, self.binary
        )
        return TreeBuilder(dataset, self._create_criterion(dataset), parameters)

    def _post_prune(self, tree: Tree) -> Tree:
        return tree

    def _fit(self, dataset: EncodedDataset) -> None:
        self.tree_ = self._post_prune(self._create_builder(dataset).grow([np.arange(len(dataset.y))]))
        self._resolutions = measure_resolutions(dataset.schema, dataset.X)

    def _predict(self, X: Floats) -> Values:
        return self._get_predictions(self.tree_, self.tree_.apply(X))


class DecisionTree(BaseDecisionTree, Classifier):
    """A decision tree classifier for numeric and categorical features. The defaults give ID3 (lesson 10).

    Parameters
    ----------
    criterion : {"gain", "entropy", "gain_ratio", "gini"}
        The measure by which splits are compared. "entropy" is scikit-learn's name for "gain".
    max_depth : int, optional
        The maximum depth of the tree.
    min_samples_split : int
        A node with fewer training samples than this stays a leaf.
    prune : bool
        Apply C4.5's pessimistic pruning after growing.
    min_samples_leaf : int
        A split needs two branches with at least this many training samples.
    binary : bool
        Split a categorical feature into one category and the rest, rather than into a branch for each category.

    Examples
    --------
    >>> tree = DecisionTree().fit([["red"], ["red"], ["blue"]], ["yes", "yes", "no"])
    >>> print(tree)
    all examples (1 no, 2 yes)
        column 0 is blue: no (1 no)
        column 0 is red: yes (2 yes)
    >>> tree.predict([["blue"], ["green"]]).tolist()
    ['no', 'yes']
    """

    @reject_unsupported_parameters(**SKLEARN_PARAMETERS, random_state="A single tree involves no randomness.")
    def __init__(
        self,
        criterion: str = "gain",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        prune: bool = False,
        min_samples_leaf: int = 1,
        binary: bool = False,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.prune = prune
        self.min_samples_leaf = min_samples_leaf
        self.binary = binary

    def _create_criterion(self, dataset: EncodedDataset) -> Criterion:
        check_choice("criterion", self.criterion, CRITERIA)
        return CRITERIA[self.criterion](dataset)

    def _post_prune(self, tree: Tree) -> Tree:
        check_choice("prune", self.prune, [False, True])
        return prune_pessimistically(tree) if self.prune else tree

    def _get_predictions(self, tree: Tree, nodes: Ints) -> Values:
        return tree.majority_classes.take(nodes)

    def _compute_errors(self, y_true: Values, encoded_predictions: Values) -> Values:
        return ~compare_labels(y_true, self.classes_[encoded_predictions])

    def _predict_proba(self, X: Floats) -> Floats:
        return self.tree_.compute_values(self.tree_.apply(X))


class DecisionTreeRegressor(BaseDecisionTree, Regressor):
    """A regression tree. Each split minimises the squared error, and a leaf predicts the mean of its samples.

    Parameters
    ----------
    max_depth : int, optional
        The maximum depth of the tree.
    min_samples_split : int
        A node with fewer training samples than this stays a leaf.
    min_samples_leaf : int
        A split needs two branches with at least this many training samples.
    binary : bool
        Split a categorical feature into one category and the rest, rather than into a branch for each category.

    Examples
    --------
    >>> print(DecisionTreeRegressor(max_depth=1).fit([[1], [2], [8], [9]], [10, 20, 70, 90]))
    all examples (4 examples, mean 47.5)
        column 0 <= 5: 15 (2 examples)
        column 0 > 5: 80 (2 examples)
    """

    @reject_unsupported_parameters(**SKLEARN_PARAMETERS, random_state="A single tree involves no randomness.")
    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        binary: bool = True,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.binary = binary

    def _create_criterion(self, dataset: EncodedDataset) -> Criterion:
        return SquaredError(dataset)

    def _get_predictions(self, tree: Tree, nodes: Ints) -> Values:
        return tree.means.take(nodes)

    def _compute_errors(self, y_true: Values, encoded_predictions: Values) -> Values:
        return (encoded_predictions - y_true) ** 2
