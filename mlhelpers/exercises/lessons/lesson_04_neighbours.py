"""Lesson 04."""

from operator import itemgetter

import numpy as np
lazy from sklearn.neighbors import KNeighborsClassifier

import mlhelpers as ml
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler, generate_query_and_points, has_ties
from mlhelpers.utils.arrays import Floats, Values


def _generate_vote_within_case(draw: InputSampler) -> Case | None:
    distances = np.array(draw.some(range(8), draw.size)) / 2
    labels, radius = np.array(draw.labels(draw.size)), draw.randint(1, 7) / 2
    near = distances <= radius
    # The text allows the voters in row order or nearest first, so keep the inputs where those agree.
    voters = list(zip(distances[near], labels[near]))
    orders = voters, sorted(voters), sorted(voters, key=itemgetter(0))
    if voters and len({ml.vote([label for _, label in order]) for order in orders}) > 1:
        return None
    return distances, labels, radius


@register_exercise(
    cases=[
        (np.array([1.0, 5.0]), np.array(["A", "B"]), 2),
        (np.array([3.0, 5.0]), np.array(["A", "B"]), 2),
        (np.array([2.0, 5.0]), np.array(["B", "A"]), 2),
        (np.array([9.0, 0.5, 1.5, 8.0, 1.0, 7.0]), np.array(["A", "A", "B", "A", "B", "A"]), 3),
    ],
    generator=_generate_vote_within_case,
    mistakes={
        "An example exactly on the circle votes too: use `<=`.": (
            lambda distances, labels, radius: vote_within(distances, labels, radius - 1e-9)
        ),
        'When the circle is empty there is nobody to vote. Return "unknown" before you call `ml.vote`.': (
            lambda distances, labels, radius: ml.vote(labels[distances <= radius])
        ),
        "The class that is last in the alphabet always wins. `max(tally)` compares the names, not the counts.": (
            lambda distances, labels, radius: max(labels[distances <= radius], default="unknown")
        ),
        "Every example voted, however far away. Use a mask to keep the near ones.": (
            lambda distances, labels, radius: ml.vote(labels)
        ),
    },
    hints=[
        "Comparing `distances` with `radius` gives a mask. Use it to pick from `labels`.",
        "Look at `len` of what you picked before you hand it to `ml.vote`.",
    ],
)
def vote_within(distances: Floats, labels: Values, radius: float) -> str:
    """The mask does the job of k. Unlike k, a radius can leave nobody to vote, and that is useful: the model
    can admit that it has seen nothing like this query. To keep the order of the dataset out of a draw, you would
    sort the voters as `classify` does."""
    near = labels[distances <= radius]
    if len(near) == 0:
        return "unknown"
    return ml.vote(near)


def _generate_estimate_case(draw: InputSampler) -> Case:
    query, points = generate_query_and_points(draw)
    if draw.random() < 0.3:  # tenths, whose ties are spoilt by rounding
        query, points = query / 10, points / 10
    targets = np.array(draw.sample(range(1, 40), draw.size)) * draw.choice([1, 0.5])
    return query, points, targets, draw.randint(1, draw.size)


@register_exercise(
    cases=[
        (np.array([0]), np.array([[5], [1], [2]]), np.array([90, 10, 20]), 2),
        (np.array([0]), np.array([[1], [-1], [7]]), np.array([10, 30, 90]), 1),
        (np.array([0.2]), np.array([[0.1], [0.3], [0.9]]), np.array([10, 30, 90]), 1),
        (
            np.array([1, 1]),
            np.array([[1, 3], [1, 2], [3, 1], [8, 8], [1, -1]]),
            np.array([4, 1, 6, 50, 13]),
            2,
        ),
    ],
    generator=_generate_estimate_case,
    mistakes={
        "You stopped at exactly k examples. Every example as near as the k-th belongs in the mean.": (
            lambda query, points, targets, k: targets[
                ml.distances(query, points).argsort(kind="stable")[:k]
            ].mean()
        ),
        "You divided by k, but a tie can bring in more than k examples.": lambda query, points, targets, k: (
            targets[
                (distances := ml.distances(query, points)) <= np.sort(distances)[k - 1] * (1 + 1e-9)
            ].sum()
            / k
        ),
        "Two distances that are equal on paper differ by a rounding error. Round them, as `classify` does.": (
            lambda query, points, targets, k: targets[
                (distances := ml.distances(query, points)) <= np.sort(distances)[k - 1]
            ].mean()
        ),
        "The mean was rounded down. `//` does that, and `/` does not.": (
            lambda query, points, targets, k: estimate(query, points, targets, k) // 1
        ),
        "One example too many: counting from 0, the k-th distance is at index `k - 1`.": (
            lambda query, points, targets, k: estimate(query, points, targets, k + 1)
        ),
    },
    hints=[
        "Finding the neighbours is the same as in `classify`. Only the last step differs.",
        "Use the mask of voters to pick from `targets`, and take the `.mean()`.",
    ],
)
def estimate(query: Floats, points: Floats, targets: Floats, k: int) -> float:
    """Swap the vote for a mean, and classification becomes regression. There is no draw to settle, but the
    tie at the k-th distance still matters."""
    distances = ml.distances(query, points).round(9)
    radius = np.sort(distances)[k - 1]
    return targets[distances <= radius].mean()


def _generate_leave_one_out_case(draw: InputSampler) -> Case:
    rows = 2 + draw.size**2 // 16  # mostly few, since each row needs a model of its own
    return draw.numbers(rows, draw.randint(1, 2)), np.array(draw.labels(rows)), draw.randint(1, rows - 1)


@register_exercise(
    cases=[
        (np.array([[0], [1], [5]]), np.array(["A", "A", "B"]), 1),
        (np.array([[0], [-1], [1]]), np.array(["A", "B", "A"]), 1),
        (np.array([[0], [0], [3], [4]]), np.array(["A", "A", "B", "B"]), 1),
        (np.array([[0], [1], [3], [4], [9]]), np.array(["A", "A", "B", "B", "B"]), 3),
        (np.array([[0, 0], [1, 0], [0, 2], [5, 5], [6, 5], [2, 1], [5, 7]]), np.array(list("AAABBBB")), 3),
    ],
    generator=_generate_leave_one_out_case,
    count=200,
    mistakes={
        "Each example was allowed to vote on itself. Remove it from the training set for its own turn.": (
            lambda points, labels, k: ml.KNearestNeighbors(k).fit(points, labels).score(points, labels)
        ),
        "That is the number of examples that come out right. Return their proportion.": (
            lambda points, labels, k: leave_one_out(points, labels, k) * len(labels)
        ),
        "The order of the dataset decided a tie. Use `classify`, not `first_try`.": lambda points, labels, k: (
            np.mean(
                [
                    ml.vote(
                        labels[
                            [
                                other
                                for other in ml.distances(point, points).argsort(kind="stable")
                                if other != row
                            ][:k]
                        ]
                    )
                    == labels[row]
                    for row, point in enumerate(points)
                ]
            )
        ),
        "The answer does not follow k. Pass it on to the classifier.": (
            lambda points, labels, k: leave_one_out(points, labels, 1)
        ),
    },
    hints=[
        "Loop over the indices. On each turn, one example is the query and all the others are the training set.",
        "`np.arange(len(points)) != row` is a mask that is False at `row` alone. Use it on points and labels.",
    ],
)
def leave_one_out(points: Floats, labels: Values, k: int) -> float:
    """Every example gets one turn as the test example, so nothing depends on a random split. The price is one model for
    each example."""
    n_correct = 0
    for row in range(len(points)):
        others = np.arange(len(points)) != row
        model = ml.KNearestNeighbors(k=k).fit(points[others], labels[others])
        if model.predict([points[row]])[0] == labels[row]:
            n_correct += 1
    return n_correct / len(points)


def _generate_predict_weighted_case(draw: InputSampler) -> Case | None:
    X_train, X_test = draw.measurements(draw.size + 3, 2), draw.measurements(3, 2)
    if has_ties([[0, *ml.distances(query, X_train)] for query in X_test]):
        return None
    return X_train, draw.binary_labels(len(X_train)), X_test, draw.randint(2, len(X_train))


@register_exercise(
    cases=[(np.array([[1.0], [4.0], [5.0]]), np.array(["A", "B", "B"]), np.array([[0.0], [3.0]]), 3)],
    generator=_generate_predict_weighted_case,
    count=100,
    mistakes={
        'Every vote still counts the same. Pass `weights="distance"`.': lambda X_train, y_train, X_test, k: (
            KNeighborsClassifier(k).fit(X_train, y_train).predict(X_test)
        ),
        "Those are predictions for the training set. Predict `X_test`.": lambda X_train, y_train, X_test, k: (
            predict_weighted(X_train, y_train, X_train, k)
        ),
    },
    hints=[
        "In the help, read the entry for `weights`.",
        "Create the model, `fit` it on the training set, and `predict` the test set.",
    ],
)
def predict_weighted(X_train: Floats, y_train: Values, X_test: Floats, k: int) -> Values:
    """Every scikit-learn model is used in these three steps. Only the arguments of the first one differ."""
    model = KNeighborsClassifier(n_neighbors=k, weights="distance")
    model.fit(X_train, y_train)
    return model.predict(X_test)
