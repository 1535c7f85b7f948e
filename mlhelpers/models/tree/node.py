"""A view of one node of a fitted tree, with the user's own feature names and class labels."""

import math
from collections.abc import Container, Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from mlhelpers.models.tree.structure import LEAF, Tree
from mlhelpers.preprocessing.features import CategoricalFeature, Feature, NumericFeature
from mlhelpers.preprocessing.schema import Schema
from mlhelpers.utils.arrays import Floats


@dataclass(frozen=True, repr=False)
class Node:
    """A node of a fitted tree. It holds only an index, so even a very deep tree needs no recursion.

    Examples
    --------
    >>> import mlhelpers as ml
    >>> weather = ml.load_weather()
    >>> root = ml.DecisionTree().fit(weather.data, weather.target).root_
    >>> root.feature, root.counts, root.label
    ('outlook', {'no': 5, 'yes': 9}, 'yes')
    >>> root.children["overcast"]
    Node(feature=None, size=4, label='yes')
    """

    tree: Tree
    schema: Schema = field(compare=False)
    classes: list[Any] = field(compare=False)  # empty in a regression tree
    index: int
    resolutions: Floats | None = field(default=None, compare=False)  # of the features, if they are known

    @property
    def is_leaf(self) -> bool:
        return bool(self.tree.features[self.index] == LEAF)

    @property
    def split_feature(self) -> Feature | None:
        """The schema's entry for `feature`."""
        return None if self.is_leaf else self.schema.features[self.tree.features[self.index]]

    @property
    def feature(self) -> Hashable:
        """The name of the feature that the node splits on, or None at a leaf."""
        return feature.name if (feature := self.split_feature) else None

    @property
    def threshold(self) -> float | None:
        """The threshold of a numeric split, or None for a categorical split or a leaf."""
        return (
            float(self.tree.thresholds[self.index])
            if isinstance(self.split_feature, NumericFeature)
            else None
        )

    @property
    def value(self) -> Any:
        """The category of a one-vs-rest split. None is the missing category, or another kind of split."""
        feature = self.split_feature
        if isinstance(feature, CategoricalFeature) and self.is_one_vs_rest:
            return feature.categories[int(self.tree.lower[self.index])]
        return None

    @property
    def is_one_vs_rest(self) -> bool:
        return isinstance(self.split_feature, CategoricalFeature) and not math.isnan(
            self.tree.lower[self.index]
        )

    @property
    def size(self) -> int:
        """The number of training samples that reached the node."""
        return int(self.tree.sizes[self.index])

    @property
    def counts(self) -> dict[Any, int]:
        """The number of those samples in each class. It is empty in a regression tree."""
        return dict(zip(self.classes, self.tree.statistics[self.index].tolist(), strict=False))

    @property
    def label(self) -> Any:
        """The prediction for a sample that ends here: the majority class, or the mean target."""
        if self.classes:
            return self.classes[self.tree.majority_classes[self.index]]
        return float(self.tree.means[self.index])

    @property
    def children(self) -> dict[Any, Node]:
        """The child nodes, by category, by "==" and "!=", or by "<=" and ">". The key for missing is None."""
        keys: tuple[Any, ...] = "<=", ">", None
        if isinstance(feature := self.split_feature, CategoricalFeature):
            keys = ("==", "!=") if self.is_one_vs_rest else feature.categories
        children = self.tree.get_children(self.index)
        return {keys[self.tree.branches[child]]: self.get_node(child) for child in children}

    @property
    def depth(self) -> int:
        return int(self.tree.depths[self.index])

    @property
    def n_leaves(self) -> int:
        return int(self.tree.leaf_counts[self.index])

    @property
    def parent(self) -> Node:
        """The parent node. A root is its own parent."""
        return self.get_node(self.tree.parents[self.index]) if self.depth else self

    @property
    def path(self) -> list[Node]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while nodes[-1].depth:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def walk(self, among: Container[Node] | None = None) -> Iterator[Node]:
        """Yield this node and its descendants, or only those in `among`, in depth-first preorder."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            children = reversed(node.children.values())
            stack.extend(child for child in children if among is None or child in among)

    def get_node(self, index: int) -> Node:
        """Return another node of the same tree."""
        return replace(self, index=int(index))

    def __repr__(self) -> str:
        return f"Node(feature={self.feature!r}, size={self.size}, label={self.label!r})"
