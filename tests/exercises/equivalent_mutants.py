"""The edits of each solution that change no answer, by their line number and new text.

They are listed, not found by running them, because an exercise's generator would miss here whatever it misses in
`check`. Add one only when you can say why it is harmless. These reverse a loop whose order does not matter, swap
two things that play the same part, compare a count with its lowest value in another way, change a starting value
that is always replaced, or shift every total alike.
Others return a list for an array, round to one digit more or less, or change a comparison with a midpoint,
which no value equals.
"""

EQUIVALENT_MUTANTS = {
    "shortage": {"3: return errors[errors >= 0].sum() / len(errors)"},
    "best_guess": {"4: errors[constant] = np.abs(y - constant).sum()"},
    "left_over": {"2: for _ in list(range(n_rounds))[::-1]:"},
    "stop_early": {
        "3: for trees in list(range(1, len(errors) + 1))[1:]:",
        "3: for trees in range(2, len(errors) + 1):",
        "6: if trees - best >= patience:",
    },
    "accuracy_by_person": {"3: for person in list(np.unique(people))[::-1]:"},
    "recent_error": {"3: for day in list(range(window, len(y)))[::-1]:"},
    "balanced_accuracy": {"3: for i in list(range(len(counts)))[::-1]:"},
    "area_under": {"3: for i in list(range(1, len(rates)))[::-1]:"},
    "count_fits": {"3: for values in list(grid.values())[::-1]:"},
    "team_variance": {"3: for start in list(range(0, len(predictions), size))[::-1]:"},
    "weakest_link": {
        "3: for leaf_error, subtree_error, count in list(zip(as_leaf, as_subtree, leaves))[::-1]:"
    },
    "best_cut": {
        "5: for flipper, y_true in list(zip(flippers, is_gentoo))[::-1]:",
        "2: best, fewest = (thresholds, len(flippers) + 1)",
        "2: best, fewest = (thresholds[0], len(flippers) * 1)",
        "2: best, fewest = (thresholds[0], len(flippers))",
        "4: errors = 1",
        "4: errors = -1",
        "2: best, fewest = (thresholds[-1], len(flippers) + 1)",
        "2: best, fewest = (thresholds[0], len(flippers) + 2)",
        "2: best, fewest = (thresholds[0], len(flippers) + 0)",
    },
    "cautious": {"2: suspects = [value for value, label in zip(seen, labels) if label >= 'poisonous']"},
    "count_errors": {
        "3: for label, prediction in list(zip(y_true, y_pred))[::-1]:",
        "3: for label, prediction in zip(y_pred, y_true):",
    },
    "cut_back": {
        "5: for value, child in list(tree['children'].items())[::-1]:",
        "2: if max_depth <= 0 or 'feature' not in tree:",
    },
    "enough_rows": {
        "3: for size, accuracy in list(zip(sizes[::-1], accuracies[::-1]))[1:]:",
        "2: enough = sizes",
        "2: enough = sizes[-0]",
    },
    "entropy_of_counts": {"3: for count in list(counts)[::-1]:", "4: if count != 0:"},
    "evenness": {"3: if classes <= 1:"},
    "gain_from_summary": {
        "3: for size, entropy in list(zip(sizes, entropies))[::-1]:",
        "3: for size, entropy in zip(entropies, sizes):",
    },
    "gini_gain": {"3: for _, branch in list(labels.groupby(column))[::-1]:"},
    "interval": {"3: for sign, threshold in list(conditions)[::-1]:", "4: if sign >= '>':"},
    "leaders": {"5: for label, count in list(tally.items())[::-1]:", "6: if count >= top:"},
    "leave_one_out": {
        "3: for row in list(range(len(points)))[::-1]:",
        "6: if model.predict([points[row]]) == labels[row]:",
        "6: if model.predict([points[row]])[-1] == labels[row]:",
    },
    "majority_right": {"3: for n in list(range(voters // 2 + 1, voters + 1))[::-1]:"},
    "mirror": {
        "2: return pixels.reshape(-1, width)[:, ::-1].reshape(-2)",
        "2: return pixels.reshape(-2, width)[:, ::-1].reshape(-1)",
    },
    "mixed_distance": {"3: for x, y, width in list(zip(a, b, ranges))[::-1]:"},
    "never_seen": {"3: for value in list(test)[::-1]:"},
    "next_question": {"5: if True:", "6: gains[name] = ml.information_gain(labels[rows], X[name][rows])"},
    "one_at_a_time": {"4: for index in list(range(len(ordered)))[::-1]:"},
    "oob_accuracy": {"3: for row in list(range(len(y_true)))[::-1]:", "5: if len(votes) != 0:"},
    "pair_gain": {
        "3: return ml.information_gain(labels, both)",
        "2: both = [f'{a}/{b}' for a, b in zip(second, first)]",
    },
    "pooled": {"2: n_correct = sum([accuracy * size for accuracy, size in zip(sizes, accuracies)])"},
    "ranks": {
        "4: for rank in list(range(len(values)))[::-1]:",
        "4: for rank in list(range(len(values)))[1:]:",
        "3: result = [0] * values",
        "3: result = [1] * len(values)",
        "3: result = [-1] * len(values)",
    },
    "ratio_from_sizes": {"2: if len(sizes) <= 1:"},
    "simplify": {"6: for value, child in list(tree['children'].items())[::-1]:"},
    "smoothest_good_k": {"3: for k, score in list(zip(ks, scores))[::-1]:"},
    "vote_shares": {"3: for label in list(votes)[::-1]:"},
    "vote_within": {"3: if len(near) <= 0:"},
    "weighted_vote": {
        "4: tally[label] = tally.get(label, 1) + 1 / distance",
        "4: tally[label] = tally.get(label, -1) + 1 / distance",
        "4: tally[label] = tally.get(label, 0) + 2 / distance",
    },
    "yes_no_gain": {
        "2: return ml.information_gain(labels, column == value)",
        "2: return ml.information_gain(column != value, labels)",
    },
    "compute_distance_matrix": {
        "2: return [np.sqrt(((X_train - query) ** 2).sum(axis=1)) for query in X_test]"
    },
    "find_neighbours": {"2: return [np.argsort(row, kind='stable')[:k] for row in distances]"},
    "predict_knn": {"3: return [find_majority(y_train[indices]) for indices in neighbours]"},
    "count_nodes": {"5: for child in list(tree['children'].values())[::-1]:"},
    "compute_gain": {"3: for branch_value in list(set(values))[::-1]:"},
    "choose_feature": {
        "3: for feature in examples[-1]:",
        "5: if len(set(values)) != 1:",
        "6: gains[feature] = round(compute_gain(labels, values), 9)",
        "6: gains[feature] = round(compute_gain(values, labels), 10)",
        "6: gains[feature] = round(compute_gain(values, labels), 8)",
    },
    "grow_tree": {
        "4: if len(set(labels)) <= 1 or feature is None:",
        "7: for value in list({example[feature] for example in examples})[::-1]:",
    },
    "count_tree_errors": {"3: for example, label in list(zip(examples, labels))[::-1]:"},
    "prune_tree": {"6: for value, child in list(tree['children'].items())[::-1]:"},
    "compute_split_error": {"2: left, right = (y[values > threshold], y[values <= threshold])"},
    "fit_stump": {
        "3: for feature in list(range(X.shape[1]))[::-1]:",
        "6: for threshold in list((distinct[:-1] + distinct[1:]) / 2)[::-1]:",
        "8: if error <= lowest_error:",
        "9: left, right = (y[values < threshold].mean(), y[values > threshold].mean())",
        "9: left, right = (y[values <= threshold].mean(), y[values >= threshold].mean())",
    },
    "fit_boosting": {"3: for _ in list(range(n_rounds))[::-1]:"},
    "plot_percentages": {"3: for label, count in list(Counter(votes).items())[::-1]:"},
    "estimate": {
        "2: distances = ml.distances(query, points).round(10)",
        "2: distances = ml.distances(query, points).round(8)",
    },
    "tune_and_test": {
        "2: best_k, best_score = (0, -1.0)",
        "2: best_k, best_score = (1, -0.0)",
        "2: best_k, best_score = (1, -2.0)",
        "2: best_k, best_score = (2, -1.0)",
    },
    "compute_label_entropy": {"3: for label in list(set(labels))[::-1]:"},
    "plot_branch_entropies": {"3: for value, branch in list(labels.groupby(column))[::-1]:"},
    "plot_threshold_gains": {
        "4: ax.plot(thresholds, [ml.information_gain(labels, values <= threshold) for threshold in thresholds])",
        "4: ax.plot(thresholds, [ml.information_gain(values < threshold, labels) for threshold in thresholds])",
        "4: ax.plot(thresholds, [ml.information_gain(values >= threshold, labels) for threshold in thresholds])",
    },
    "fit_gaussians": {"3: for label, group in list(values.groupby(labels))[::-1]:"},
}
