"""Solve each calculation from its printed text alone, by scikit-learn, SciPy or brute force.

Nothing here imports the package. `solve_NAME` belongs to the type `ask_NAME`, and `round_NAME` works it on paper,
passing each intermediate result through `rounded`. A solver asserts that its answer depends on no tie rule.
"""

import re
from collections import Counter
from functools import cache
from itertools import count, product
from math import log2, sqrt

import numpy as np
import pandas as pd
from scipy import optimize, stats
from scipy.spatial import distance
from sklearn import metrics, model_selection, preprocessing
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


def find_numbers(text):
    """Return the numbers outside tables. A whole one is an int."""
    prose = re.sub(r"(?m)^\|.*", "", text).replace("−", "-")
    return [float(n) if "." in n else int(n) for n in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", prose)]


def read_cells(text):
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if re.match(r"\| (?!:)", line)]
    return [[(find_numbers(cell) or [cell])[0] for cell in row] for row in rows]


def read_table(text):
    header, *rows = read_cells(text)
    return pd.DataFrame(rows, columns=header)


def read_rows(text):
    """Return the rows of a table whose first column holds the names."""
    return [np.array(row[1:]) for row in read_cells(text)]


def expand_counts(counts):
    """Return the row index and the column index of each example that a matrix counts."""
    return np.array([index for index, count in np.ndenumerate(counts) for _ in range(count)]).T


def read_branches(text):
    return read_table(text)[["yes", "no"]].to_numpy()


def compute_gain(values, labels):
    return metrics.mutual_info_score(values, labels) / np.log(2)


def find_unique_best(scores):
    first, second, *_ = sorted(scores, key=scores.get, reverse=True)
    assert scores[first] > scores[second] + 1e-6
    return first


def evaluate_code(text):
    *_, expression = re.findall(r"`([^`\n]+)`", text)
    names = {"np": np}
    exec(re.match(r"`+([^`]+)", text)[1], names)
    return np.array(eval(expression, names)).tolist()


solve_tile_shape = solve_axis_sums = solve_nearest_labels = solve_tally = evaluate_code


def solve_euclidean_distance(text):
    return distance.euclidean(*np.reshape(find_numbers(text), (2, 3)))


def solve_indices_or_ranks(text):
    values = find_numbers(text)[:5]
    assert len(set(values)) == 5
    return evaluate_code(text) if "argsort" in text else (stats.rankdata(values) - 1).tolist()


def solve_weighted_vote(text):
    distances, labels = read_rows(text)
    model = KNeighborsClassifier(5, weights="distance").fit(distances[:, None], labels)
    (probabilities,) = model.predict_proba([[0]])
    assert probabilities.max() > 0.501
    return probabilities.max() * (1 / distances).sum()


def solve_scatter_vote(text):
    k, *coordinates = find_numbers(text)
    query, *X = np.reshape(coordinates, (-1, 2))
    model = KNeighborsClassifier(k).fit(X, re.findall(r"(cat|dog|fish) at", text))
    (distances,), _ = model.kneighbors([query], k + 1)
    assert distances[-1] > distances[-2] + 0.4
    return find_unique_best(dict(zip(model.classes_, model.predict_proba([query])[0], strict=True)))


def solve_baseline(text):
    _, train, test = read_rows(text)
    find_unique_best(dict(enumerate(train)))
    y_train, y_test = np.repeat(range(3), train), np.repeat(range(3), test)
    return DummyClassifier().fit(y_train, y_train).score(y_test, y_test)


def solve_metric(text):
    numbers = find_numbers(text)
    p = 1 if "Manhattan" in text else np.inf if "Chebyshev" in text else numbers[6]
    return distance.minkowski(numbers[:3], numbers[3:6], p)


def solve_scaled_neighbour(text):
    scaler = preprocessing.MinMaxScaler().fit(X := read_table(text).to_numpy())
    search = NearestNeighbors(n_neighbors=1).fit(scaler.transform(X))
    return search.kneighbors(scaler.transform([find_numbers(text)]))[0][0, 0]


def solve_min_max(text, scaler=preprocessing.MinMaxScaler):
    *values, new_value = find_numbers(text)
    return scaler().fit(np.c_[values]).transform([[new_value]])[0, 0]


def solve_z_score(text):
    return solve_min_max(text, preprocessing.StandardScaler)


def solve_cross_validation_work(text):
    value_count, fold_count, size = find_numbers(text)
    sizes = [
        len(train)
        for _ in range(value_count)
        for train, _ in model_selection.KFold(fold_count).split(range(size))
    ]
    (train_size,) = set(sizes)
    return len(sizes) if "How many models" in text else train_size


def solve_leave_one_out(text):
    values, labels = read_rows(text)
    distances, _ = NearestNeighbors(n_neighbors=2).fit(values[:, None]).kneighbors()
    assert (distances[:, 0] < distances[:, 1]).all()
    folds = model_selection.LeaveOneOut()
    return model_selection.cross_val_score(KNeighborsClassifier(1), values[:, None], labels, cv=folds).mean()


def read_curve(text, name):
    return dict(
        zip(
            find_numbers(text.split("per cent")[1])[:6],
            find_numbers(re.split(f"(?i){name}:", text)[1])[:6],
            strict=True,
        )
    )


def solve_validation_curve(text):
    return find_unique_best(read_curve(text, "validation"))


def solve_learning_curve(text):
    name, goal = re.search(r"the (\w+) model reaches (\d+)", text).groups()
    return min(size for size, score in read_curve(text, name).items() if score >= int(goal))


def solve_box_distance(text):
    x, y, x_low, x_high, y_low, y_high = find_numbers(text)
    return distance.cdist([[x, y]], list(product(range(x_low, x_high + 1), range(y_low, y_high + 1)))).min()


def solve_search_time(text):
    _, before, after = read_rows(text)
    return find_numbers(text)[0] * after.prod() / before.prod()


def solve_surprise(text):
    total, count = find_numbers(text)
    return -stats.bernoulli.logpmf(1, count / total) / np.log(2)


def solve_entropy(text):
    return stats.entropy(find_numbers(text), base=2)


def solve_max_entropy(text):
    return stats.entropy(np.ones(find_numbers(text)[1]), base=2)


def solve_conditional_entropy(text):
    table = read_table(text)
    return np.repeat(table["Entropy"], table["Examples"]).mean()


def solve_information_gain(text):
    return compute_gain(*expand_counts(read_branches(text)))


def solve_leaf_count(text):
    def count_leaves(table):
        if table["Walk"].nunique() == 1:
            return 1
        gains = {name: compute_gain(table[name], table["Walk"]) for name in table.columns[:-1]}
        best = find_unique_best(gains | {None: 0})
        assert table[best].nunique() == days[best].nunique()  # textbooks differ about an empty branch
        return sum(count_leaves(branch.drop(columns=best)) for _, branch in table.groupby(best))

    return count_leaves(days := read_table(text))


def solve_tree_predictions(text):
    rules = [
        (re.findall(r"(\w+) is (\w+)", conditions), label)
        for conditions, label in re.findall(r"if (.*?) then (\w+)", text)
    ]
    right_count = 0
    for _, day in read_table(text).iterrows():
        (label,) = [
            label for conditions, label in rules if all(day[name] == value for name, value in conditions)
        ]
        right_count += label == day["Walk"]
    return right_count


def solve_gain_ratio(text):
    (gain,), branches = find_numbers(text), read_branches(text)
    assert abs(gain - solve_information_gain(text)) < 0.00501
    return gain / stats.entropy(branches.sum(axis=1), base=2)


def solve_identifier_ratio(text):
    size, *counts = find_numbers(text)
    return compute_gain(range(size), np.repeat([0, 1], counts)) / stats.entropy(np.ones(size), base=2)


def measure_impurity_decrease(stump, X, y):
    tree = stump.fit(np.c_[X], y).tree_
    return tree.impurity[0] - np.average(tree.impurity[1:], weights=tree.n_node_samples[1:])


def solve_gini_decrease(text):
    return measure_impurity_decrease(DecisionTreeClassifier(max_depth=1), *expand_counts(read_branches(text)))


def solve_threshold_count(text):
    values = np.array(find_numbers(text))
    return len({(values < threshold).sum() for threshold in np.arange(0.5, 30)} - {0, len(values)})


def solve_best_threshold(text):
    values, labels = read_rows(text)
    find_unique_best({value: compute_gain(values <= value, labels) for value in values})
    return (
        DecisionTreeClassifier(criterion="entropy", max_depth=1)
        .fit(values[:, None], labels)
        .tree_.threshold[0]
    )


def solve_reduced_error_pruning(text):
    counts = read_table(text).iloc[:, 1:].to_numpy()
    (X, y), (X_validation, y_validation) = expand_counts(counts[:, :2]), expand_counts(counts[:, 2:])
    assert 2 * y.sum() != len(y)
    models = DecisionTreeClassifier(), DummyClassifier()
    errors = [
        (model.fit(X[:, None], y).predict(X_validation[:, None]) != y_validation).sum() for model in models
    ]
    assert errors[0] != errors[1]
    return min(errors)


def solve_cost_complexity(text):
    leaves, errors = read_rows(text)
    return find_unique_best(dict(zip(leaves, -errors - find_numbers(text)[0] * leaves, strict=True)))


def read_predictions(text):
    """Return the true and predicted class of each example in a confusion matrix's alt text."""
    cells = [
        [(true_class, predicted)] * int(count)
        for true_class, row in re.findall(r"True class (\w+): (.*?)\.", text)
        for count, predicted in re.findall(r"(\d+) predicted (\w+)", row)
    ]
    return np.array([*cell for cell in cells]).T


def solve_matrix_accuracy(text):
    return metrics.accuracy_score(*read_predictions(text))


def solve_matrix_score(text):
    score = metrics.precision_score if "the precision" in text else metrics.recall_score
    return score(*read_predictions(text), pos_label="well" if "the specificity" in text else "ill")


def solve_threshold_score(text):
    table, (threshold,) = read_table(text), find_numbers(text)
    assert threshold not in set(table["Probability"])
    score = metrics.precision_score if "the precision" in text else metrics.recall_score
    return score(table["True class"] == "poisonous", table["Probability"] > threshold)


def solve_posterior(text):
    prior, recall, false_positive_rate, _ = find_numbers(text)
    is_ill, result = np.meshgrid(np.arange(100) < prior, np.arange(100))  # a population of 10,000
    return is_ill[result < np.where(is_ill, recall, false_positive_rate)].mean()


def solve_naive_bayes(text):
    _, *rows = read_rows(text)
    X = np.vstack([np.arange(size)[:, None] < counts for size, *counts in rows])
    return (
        BernoulliNB(alpha=1).fit(X, np.repeat([1, 0], [row[0] for row in rows])).predict_proba([[1, 1]])[0, 1]
    )


@cache
def enumerate_absence(size):
    return np.mean([0 not in sample for sample in product(range(size), repeat=size)])


def solve_out_of_bag(text):
    size, sample_count = find_numbers(text)
    appearances = stats.binom(sample_count, 1 - enumerate_absence(size))
    return appearances.sf(0) if "at least" in text else appearances.pmf(0)


def solve_majority_vote(text):
    return stats.poisson_binom(find_numbers(text)).sf(1)


def solve_standard_error(text):
    right_count, size = find_numbers(text)
    return stats.sem(np.arange(size) < right_count, ddof=0)


def solve_test_size(text):
    size, accuracy, margin, goal = find_numbers(text)
    assert abs(200 * stats.binom.std(size, accuracy / 100) / size - margin) < 1e-9
    return next(n for n in count(size) if 2 * sqrt(accuracy * (100 - accuracy) / n) < goal + 1e-9)


def solve_mean_error(text):
    return (metrics.mean_absolute_error if "absolute" in text else metrics.mean_squared_error)(
        *read_rows(text)
    )


def solve_r_squared(text):
    return metrics.r2_score(*read_rows(text))


def solve_variance_reduction(text):
    values, targets = read_rows(text)
    return measure_impurity_decrease(
        DecisionTreeRegressor(max_depth=1), values < find_numbers(text)[0], targets
    )


def solve_stump_prediction(text):
    (values, targets), (depth, query) = read_rows(text), find_numbers(text)
    stump = DecisionTreeRegressor(max_depth=depth)
    find_unique_best(
        {
            value: stump.fit(np.c_[values < value], targets).score(np.c_[values < value], targets)
            for value in values
        }
    )
    return stump.fit(values[:, None], targets).predict([[query]])[0]


def solve_expected_error(text):
    *predictions, mean, noise = find_numbers(text)
    return metrics.mean_squared_error(
        *np.array(list(product([mean - sqrt(noise), mean + sqrt(noise)], predictions))).T
    )


def solve_grid_size(text):
    depths, leaf_sizes = map(find_numbers, re.findall(r"\[.*?\]", text))
    grid = model_selection.ParameterGrid({"max_depth": depths, "min_samples_leaf": leaf_sizes})
    return len(grid) * model_selection.KFold(find_numbers(text)[-1]).get_n_splits()


def solve_boosting_round(text):
    (values, targets), (rate, threshold, value) = read_rows(text), find_numbers(text)
    model = GradientBoostingRegressor(n_estimators=1, max_depth=1, learning_rate=rate).fit(
        values[:, None], targets
    )
    assert model.estimators_[0, 0].tree_.threshold[0] == threshold
    return targets[values == value][0] - model.predict([[value]])[0]


def solve_auc(text):
    positives, negatives = map(find_numbers, text.split("negative"))
    return metrics.roc_auc_score([1] * len(positives) + [0] * len(negatives), positives + negatives)


def solve_f1(text):
    tp, fp, fn, tn = find_numbers(text)
    return metrics.f1_score(*expand_counts([[tn, fp], [fn, tp]]))


def solve_cost_threshold(text):
    fp_cost, fn_cost = find_numbers(text)
    return optimize.brentq(lambda p: p * fn_cost - (1 - p) * fp_cost, 0, 1)


def solve_group_leak(text):
    """Average over every pair of a test label and a stranger's label."""
    class_count, size, known_count, _ = find_numbers(text)
    outcomes = Counter(
        index < known_count or a == b for index, a, b in product(range(size), *[range(class_count)] * 2)
    )
    return outcomes[True] / outcomes.total()


def round_counts_entropy(counts, rounded):
    proportions = [rounded(count / sum(counts)) for count in counts if count]
    return rounded(sum(rounded(-p * rounded(log2(p))) for p in proportions))


def round_counts_gini(counts, rounded):
    return 1 - sum(rounded(rounded(count / sum(counts)) ** 2) for count in counts)


def round_weighted_mean(sizes, values, rounded):
    return sum(rounded(rounded(size / sum(sizes)) * value) for size, value in zip(sizes, values, strict=True))


def round_entropy(text, rounded):
    return round_counts_entropy(find_numbers(text), rounded)


def round_conditional_entropy(text, rounded):
    return round_weighted_mean(read_table(text)["Examples"], read_table(text)["Entropy"], rounded)


def round_information_gain(text, rounded, impurity=round_counts_entropy):
    branches = read_branches(text)
    after = round_weighted_mean(
        branches.sum(axis=1), [impurity(counts, rounded) for counts in branches], rounded
    )
    return impurity(branches.sum(axis=0), rounded) - after


def round_gini_decrease(text, rounded):
    return round_information_gain(text, rounded, round_counts_gini)


def round_gain_ratio(text, rounded):
    return find_numbers(text)[0] / round_counts_entropy(read_branches(text).sum(axis=1), rounded)


def round_identifier_ratio(text, rounded):
    size, *counts = find_numbers(text)
    return round_counts_entropy(counts, rounded) / log2(size)


def round_leaf_count(text, rounded):
    """The rounded gains must choose the same root, and then the answer is the exact one."""
    table = read_table(text)
    branches = {name: pd.crosstab(table[name], table["Walk"]).to_numpy() for name in ("Sky", "Wind")}
    gains = {
        name: -round_weighted_mean(
            counts.sum(axis=1), [round_counts_entropy(row, rounded) for row in counts], rounded
        )
        for name, counts in branches.items()
    }
    assert find_unique_best(gains) == find_unique_best(
        {name: compute_gain(table[name], table["Walk"]) for name in gains}
    )
    return solve_leaf_count(text)


def round_best_threshold(text, rounded):
    values, labels = read_rows(text)
    entropies = {
        (values[size - 1] + values[size]) / 2: round_weighted_mean(
            [size, len(values) - size],
            [round_counts_entropy(Counter(part).values(), rounded) for part in np.split(labels, [size])],
            rounded,
        )
        for size in range(1, len(values))
    }
    return min(entropies, key=entropies.get)


def round_posterior(text, rounded):
    prior, recall, false_positive_rate, decimals = find_numbers(text)
    ill, well = (
        round(prior * recall / 1e4, decimals),
        round((100 - prior) * false_positive_rate / 1e4, decimals),
    )
    return ill / (ill + well)


def round_naive_bayes(text, rounded):
    (_, *rows), (decimals,) = read_rows(text), find_numbers(text)
    factors = [
        [size / (rows[0][0] + rows[1][0]), (a + 1) / (size + 2), (b + 1) / (size + 2)] for size, a, b in rows
    ]
    scores = np.round(factors, decimals).prod(axis=1).round(decimals)
    return scores[0] / scores.sum()


def round_out_of_bag(text, rounded):
    size, sample_count = find_numbers(text)
    absent = rounded(rounded(rounded(1 - 1 / size) ** size) ** sample_count)
    return 1 - absent if "at least" in text else absent


def round_majority_vote(text, rounded):
    a, b, c = find_numbers(text)
    return sum(map(rounded, [a * b * c, a * b * (1 - c), a * (1 - b) * c, (1 - a) * b * c]))


def round_standard_error(text, rounded):
    right_count, size = find_numbers(text)
    return sqrt(float(f"{rounded(right_count / size * (1 - right_count / size)) / size:.2g}"))


def round_r_squared(text, rounded):
    y_true, y_pred = read_rows(text)
    return 1 - rounded(rounded(((y_true - y_pred) ** 2).mean()) / rounded(y_true.var()))


def round_variance_reduction(text, rounded):
    values, targets = read_rows(text)
    branches = np.split(targets, [(values < find_numbers(text)[0]).sum()])
    after = round_weighted_mean(
        list(map(len, branches)), [rounded(branch.var()) for branch in branches], rounded
    )
    return rounded(targets.var()) - after


def round_f1(text, rounded):
    tp, fp, fn, _ = find_numbers(text)
    precision, recall = rounded(tp / (tp + fp)), rounded(tp / (tp + fn))
    return rounded(2 * precision * recall) / (precision + recall)
