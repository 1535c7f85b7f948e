"""A second right answer to each exercise, which follows its text by another road than the solution does."""

import math
import statistics
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import cycle, pairwise

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.tree import DecisionTreeClassifier

import mlhelpers as ml


def field_guide(bill, flipper):
    return ("Chinstrap" if flipper < 208 else "Gentoo") if bill > 43 else "Adelie"


def count_errors(truth, guesses):
    return len([i for i in range(len(truth)) if truth[i] != guesses[i]])


def best_cut(flippers, is_gentoo, cuts):
    return max(cuts, key=lambda cut: np.sum((np.array(flippers) > cut) == is_gentoo))


def wallpaper(pattern, rows, columns):
    return [[pattern[i % len(pattern)] for i in range(columns)]] * rows


def city_block(query, points):
    return cdist([query], points, "cityblock")[0]


def from_centre(points):
    centre = [statistics.fmean(column) for column in points.T]
    return [math.dist(point, centre) for point in points]


def farthest(distances, k):
    return sorted(range(len(distances)), key=lambda i: distances[i], reverse=True)[:k]


def ranks(values):
    return stats.rankdata(values, "ordinal") - 1


def nearest_other(points):
    squares = ((points[:, None] - points) ** 2).sum(axis=2)
    rows = range(len(points))
    return [min((squares[row, other], other) for other in rows if other != row)[1] for row in rows]


def vote_shares(votes):
    return pd.Series(votes).value_counts(normalize=True)


def leaders(votes):
    return sorted(statistics.multimode(votes))


def weighted_vote(votes, distances):
    return max(votes, key=lambda label: sum(1 / Fraction(d) for v, d in zip(votes, distances) if v == label))


def vote_within(distances, labels, radius):
    near = [label for distance, label in sorted(zip(distances, labels)) if distance <= radius]
    return statistics.mode(near) if near else "unknown"


def estimate(query, points, amounts, k):
    far = [round(math.dist(query, point), 9) for point in points]
    return statistics.fmean(a for a, d in zip(amounts, far) if sum(other < d for other in far) < k)


def leave_one_out(points, labels, k):
    results = []
    for row in range(len(points)):
        squares = ((points - points[row]) ** 2).sum(axis=1)
        others = sorted(zip(np.delete(squares, row), np.delete(labels, row)))
        voters = [label for square, label in others if square <= others[k - 1][0]]
        results.append(statistics.mode(voters) == labels[row])
    return np.mean(results)


def widest_gap(query, points):
    return [max(abs(a - b) for a, b in zip(query, point)) for point in points]


def standardise(train, new):
    return pd.DataFrame(stats.zmap(new, train))


def mixed_distance(a, b, ranges):
    return sum(abs(a[i] / r - b[i] / r) if r else int(a[i] != b[i]) for i, r in enumerate(ranges))


def pooled(accuracies, sizes):
    return np.average(accuracies, weights=sizes)


def smoothest_good_k(ks, scores, margin):
    for k, score in sorted(zip(ks, scores), reverse=True):
        if max(scores) - score <= margin:
            return k


def deal(labels, folds):
    return [labels[:i].count(label) % folds for i, label in enumerate(labels)]


def mirror(pixels, width):
    return [pixel for start in range(0, len(pixels), width) for pixel in pixels[start : start + width][::-1]]


def all_hamming(queries, points):
    return cdist(queries, points, "hamming") * points.shape[1]


def distance_to_box(query, low, high):
    return math.hypot(*(max(a - x, 0, x - b) for x, a, b in zip(query, low, high)))


def entropy_of_counts(counts):
    return stats.entropy(counts, base=2)


def evenness(labels):
    counts = list(Counter(labels).values())
    return stats.entropy(counts, base=len(counts)) if len(counts) > 1 else 0


def one_at_a_time(counts):
    left, asked = sorted(counts), 0
    while len(left) > 1:
        asked += sum(left)
        left.pop()
    return asked / sum(counts)


def gain_from_summary(before, sizes, entropies):
    return before - np.dot(sizes, entropies) / np.sum(sizes)


def _bits(*columns):
    counts = Counter(zip(*columns)).values()
    return math.log2(sum(counts)) - sum(count * math.log2(count) for count in counts) / sum(counts)


def yes_no_gain(column, value, labels):
    return _bits(column == value) + _bits(labels) - _bits(column == value, labels)


def next_question(table, labels, asked, answer):
    branch = table.loc[table[asked] == answer].drop(columns=asked)
    return min(branch, key=lambda name: _bits(branch[name], labels[branch.index]) - _bits(branch[name]))


def depth(tree):
    level, questions = [tree], -1
    while level:
        level = [child for node in level for child in node.get("children", {}).values()]
        questions += 1
    return questions


def questions_asked(tree, row):
    while "children" in tree:
        yield tree["feature"]
        tree = tree["children"].get(row[tree["feature"]], {})


def cut_back(tree, most):
    if most > 0 and "children" in tree:
        return tree | {"children": {key: cut_back(node, most - 1) for key, node in tree["children"].items()}}
    return {"label": tree["label"]}


def ratio_from_sizes(gain, sizes):
    return gain / stats.entropy(sizes, base=2) if sizes[1:] else 0.0


def gini_gain(column, labels):
    sizes = Counter(column)
    after = sum(count**2 / sizes[value] for (value, _), count in Counter(zip(column, labels)).items())
    return after / len(labels) - sum((count / len(labels)) ** 2 for count in Counter(labels).values())


def pair_gain(first, second, labels):
    return _bits(first, second) + _bits(labels) - _bits(first, second, labels)


def branch_sizes(values, threshold):
    known = [value for value in values if not math.isnan(value)]
    above = len([value for value in known if value > threshold])
    return len(known) - above, above, len(values) - len(known)


def interval(conditions):
    low = max((limit for sign, limit in conditions if sign == ">"), default=-math.inf)
    return low, min((limit for sign, limit in conditions if sign == "<="), default=math.inf)


def useful_cuts(values, labels):
    label_of = dict(zip(values, labels))
    return np.array([a + (b - a) / 2 for a, b in pairwise(sorted(values)) if label_of[a] != label_of[b]])


def worth_keeping(truth, by_subtree, label):
    return bool(np.mean(truth != by_subtree) < np.mean(truth != label))


def cheapest(leaves, errors, price):
    costs = pd.Series(np.array(errors) + price * np.array(leaves), index=leaves)
    return costs.sort_index().idxmin()


def simplify(tree):
    def labels_in(node):
        return {node["label"]}.union(*map(labels_in, node.get("children", {}).values()))

    if len(labels_in(tree)) == 1:
        return {"label": tree["label"]}
    return tree | {"children": {answer: simplify(child) for answer, child in tree["children"].items()}}


def never_seen(train, test):
    return np.setdiff1d(test, train)


def lead(counts):
    shares = counts / np.sum(counts)
    return np.trace(shares) - max(map(sum, shares))


def enough_rows(sizes, accuracies, target):
    return next(size for i, size in enumerate(sizes) if min(accuracies[i:]) >= target)


def recall(truth, predicted, label):
    return list(zip(truth, predicted)).count((label, label)) / list(truth).count(label)


def cost(poisonous, shares, threshold, price):
    return sum(price * (s <= threshold) if bad else int(s > threshold) for bad, s in zip(poisonous, shares))


def cautious(seen, labels, new):
    met = defaultdict(set)
    for odor, label in zip(seen, labels):
        met[odor].add(label)
    return ["edible" if met[odor] == {"edible"} else "poisonous" for odor in new]


def chance_ill(prior, if_ill, if_well):
    return prior * if_ill / (if_well + prior * (if_ill - if_well))


def smoothed(counts, alpha):
    return [(count + alpha) / (sum(counts) + alpha * len(counts)) for count in counts]


def overconfidence(claimed, right, level):
    return statistics.fmean(claim - int(ok) for claim, ok in zip(claimed, right) if claim >= level)


def out_of_bag(drawn):
    return np.flatnonzero(np.bincount(drawn, minlength=len(drawn)) == 0)


def majority_right(p, voters):
    return stats.binom.sf(voters // 2, voters, p)


def oob_accuracy(answers, drew, truth):
    polls = [[vote for vote, saw in zip(*pair) if not saw] for pair in zip(answers.T, drew.T)]
    return np.mean([statistics.mode(poll) == label for poll, label in zip(polls, truth) if poll])


def margin(accuracy, rows):
    return math.sqrt(4 * (accuracy - accuracy**2) / rows)


def nearly_unique(table, limit):
    return table.columns[[len(set(table[name])) > limit * len(table) for name in table]]


def folds_by_person(people, folds):
    fold_of = dict(zip(dict.fromkeys(people), cycle(range(folds))))
    return map(fold_of.get, people)


def shortage(truth, predicted):
    return statistics.fmean(max(wanted - offered, 0) for wanted, offered in zip(truth, predicted))


def best_guess(amounts):
    return statistics.median_low(amounts)


def reduction_from_sums(n_left, sum_left, n_right, sum_right):
    return np.var([sum_left / n_left] * n_left + [sum_right / n_right] * n_right)


def count_fits(grid, folds):
    return 1 + math.prod([folds, *map(len, grid.values())])


def team_variance(answers, size):
    return answers.reshape(-1, size).mean(axis=1).var()


def weakest_link(as_leaf, as_subtree, leaves):
    return (np.subtract(as_leaf, as_subtree) / np.subtract(leaves, 1)).min()


def left_over(residual, rate, rounds):
    return residual * (1 - rate) ** rounds


def stages(start, corrections, rate):
    return start + rate * corrections.cumsum(axis=0)


def stop_early(errors, patience):
    records = [n for n, error in enumerate(errors, 1) if all(error < other for other in errors[: n - 1])]
    return next((n for n, following in pairwise(records) if following - n > patience), records[-1])


def balanced_accuracy(counts):
    return (counts.diagonal() / counts.sum(axis=1)).mean()


def top_precision(positive, shares, n):
    return statistics.fmean(
        positive[row] for row in sorted(range(len(shares)), key=lambda row: -shares[row])[:n]
    )


def area_under(rates, recalls):
    return np.trapezoid(recalls, rates)


def already_met(train, test):
    return np.isin(test, train).mean()


def accuracy_by_person(people, right):
    return pd.Series(right).groupby(people).mean().mean()


def recent_error(amounts, window):
    series = pd.Series(amounts)
    return (series - series.rolling(window).mean().shift()).abs().mean()


def compute_ranges(points):
    return [max(column) - min(column) for column in zip(*points)]


def plot_differences(ax, query, points):
    ax.plot(*(points - query).T, "o")
    ax.set(xlabel="x", ylabel="y")


def find_nearest_labels(distances, labels, k):
    return [label for _, label in sorted(zip(distances, labels))[:k]]


def plot_percentages(ax, votes):
    (pd.Series(votes).value_counts(normalize=True) * 100).plot.barh(ax=ax, xlabel="percent", ylabel="class")


def predict_weighted(X_train, y_train, X_test, k):
    return ml.KNearestNeighbors(k, weights="distance").fit(X_train, y_train).predict(X_test)


def predict_standardised(X_train, y_train, X_test):
    return ml.KNearestNeighbors(3, metric="manhattan", scale="standard").fit(X_train, y_train).predict(X_test)


def tune_and_test(X_train, y_train, X_val, y_val, X_test, y_test):
    best = max(
        (ml.KNearestNeighbors(k).fit(X_train, y_train) for k in (1, 3, 5)),
        key=lambda model: model.score(X_val, y_val),
    )
    return best.k, best.score(X_test, y_test)


def plot_error_rates(ax, ks, train_scores, validation_scores):
    ax.plot(ks, 1 - np.transpose([validation_scores, train_scores]), "o-")
    ax.legend(["Validation", "Training"])
    ax.set(xlabel="k", ylabel="error")


def plot_distances(ax, query, points):
    counts, edges = np.histogram(cdist([query], points), 4)
    ax.bar(edges[:-1], counts, np.diff(edges), align="edge")
    ax.set(xlabel="distance", ylabel="count")


def compute_label_entropy(labels):
    return stats.entropy(list(Counter(labels).values()), base=2)


def plot_branch_entropies(ax, column, labels):
    labels.groupby(column).agg(ml.entropy).plot.bar(ax=ax, xlabel="value", ylabel="bits")


def count_nodes(tree):
    return str(tree).count("'label'")


def plot_threshold_gains(ax, values, labels):
    gains = {(a + b) / 2: ml.information_gain(values > a, labels) for a, b in pairwise(sorted(set(values)))}
    pd.Series(gains).plot(ax=ax, xlabel="threshold", ylabel="gain")


def count_limited_leaves(X, y, sizes):
    return [len(set(DecisionTreeClassifier(min_samples_leaf=n).fit(X, y).apply(X))) for n in sizes]


def encode_test_set(X_train, X_test):
    return pd.get_dummies(X_test).reindex(columns=pd.get_dummies(X_train).columns, fill_value=False)


def compute_poison_recall(y_true, y_pred):
    return statistics.mean(
        b == "poisonous" for a, b in zip(y_true.tolist(), y_pred.tolist()) if a == "poisonous"
    )


def fit_gaussians(values, labels):
    return {label: stats.norm.fit(values[labels == label]) for label in set(labels)}


def count_missing(path):
    return pd.read_table(path, sep=";", dtype=str, na_filter=False).isin(["", "?", "-999"]).sum()


def impute_test_set(train, test):
    return np.where(np.isnan(test), np.nanmedian(train), test)


def plot_residuals(ax, y_true, y_pred):
    ax.axhline(color="grey")
    pd.DataFrame({"prediction": y_pred, "residual": y_true - y_pred}).plot.scatter(
        "prediction", "residual", ax=ax
    )


def find_lowest_error(X, y, ks):
    def compute_error(k, test):
        model = ml.KNearestNeighborsRegressor(k).fit(np.delete(X, test, axis=0), np.delete(y, test))
        return np.abs(model.predict(X[test]) - y[test]).mean()

    return min(np.mean([compute_error(k, test) for test in np.array_split(range(len(y)), 3)]) for k in ks)


def plot_precision_and_recall(ax, y_true, y_score, thresholds):
    y_pred = y_score[:, None] > thresholds
    tp = y_pred[y_true].sum(axis=0)
    scores = pd.DataFrame(
        {"recall": tp / y_true.sum(), "precision": tp / y_pred.sum(axis=0)}, index=thresholds
    )
    scores.plot(ax=ax, xlabel="threshold", ylabel="score")


def compute_recent_means(y, window):
    return y.rolling(window, closed="left").mean()


def score_new_groups(X, y, groups):
    tests = [groups == group for group in set(groups)]
    return np.mean(
        [ml.KNearestNeighbors(1).fit(X[~test], y[~test]).score(X[test], y[test]) for test in tests]
    )


def compute_distance_matrix(X_test, X_train):
    return cdist(X_test, X_train)


def find_neighbours(distances, k):
    return [sorted(range(len(row)), key=row.__getitem__)[:k] for row in distances]


def find_majority(labels):
    return max(labels, key=labels.count)


def predict_knn(X_train, y_train, X_test, k):
    return [ml.vote(y_train[row.argsort()[:k]]) for row in cdist(X_test, X_train)]


def compute_entropy(labels):
    return stats.entropy(np.unique(labels, return_counts=True)[1], base=2)


def compute_gain(values, labels):
    return (
        compute_entropy(values)
        + compute_entropy(labels)
        - compute_entropy([f"{a}/{b}" for a, b in zip(values, labels)])
    )


def choose_feature(examples, labels):
    columns = {name: [example[name] for example in examples] for name in examples[0]}
    candidates = [name for name in columns if min(columns[name]) != max(columns[name])]
    return min(candidates, key=lambda name: -round(compute_gain(columns[name], labels), 9), default=None)


def grow_tree(examples, labels):
    return ml.DecisionTree().fit(examples, labels).to_dict()


def predict_tree(tree, example):
    child = tree.get("children", {}).get(example.get(tree.get("feature")))
    return predict_tree(child, example) if child else tree["label"]


def select_branch(examples, labels, feature, value):
    return [e for e in examples if e[feature] == value], [
        label for e, label in zip(examples, labels) if e[feature] == value
    ]


def count_tree_errors(tree, examples, labels):
    return sum(predict_tree(tree, example) != label for example, label in zip(examples, labels))


def prune_tree(tree, examples, labels):
    children = tree.get("children", {})
    pruned = {
        key: prune_tree(children[key], *select_branch(examples, labels, tree["feature"], key))
        for key in children
    }
    options = {"label": tree["label"]}, tree | {"children": pruned}
    return min(options, key=lambda option: count_tree_errors(option, examples, labels))


def compute_split_error(values, y, threshold):
    return sum(side.var() * len(side) for side in (y[values > threshold], y[values <= threshold]))


def fit_stump(X, y):
    splits = [(j, (a + b) / 2) for j, column in enumerate(X.T) for a, b in pairwise(sorted(set(column)))]
    j, threshold = min(splits, key=lambda split: compute_split_error(X[:, split[0]], y, split[1]))
    is_right = X[:, j] > threshold
    return {"feature": j, "threshold": threshold, "left": y[~is_right].mean(), "right": y[is_right].mean()}


def predict_stump(stump, X):
    return [stump["right" if row[stump["feature"]] > stump["threshold"] else "left"] for row in X]


def fit_boosting(X, y, n_rounds, learning_rate):
    residuals, stumps = y - y.mean(), []
    while len(stumps) < n_rounds:
        stumps.append(fit_stump(X, residuals))
        residuals = residuals - learning_rate * np.array(predict_stump(stumps[-1], X))
    return stumps


def predict_boosting(stumps, X, start, learning_rate):
    return np.sum([predict_stump(stump, X) for stump in stumps], axis=0) * learning_rate + start
