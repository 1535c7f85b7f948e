"""The edits of each solution that keep their points, by their line number and new text.

Add one to EQUIVALENT_MUTANTS only when you can say why it cannot change an answer on any input that the task allows.
Otherwise add a hidden test.
"""

EQUIVALENT_MUTANTS = {
    # A mean size is never negative.
    "skill": {"3: if to_beat <= 0:"},
    # No distance is negative, and only the proportions of the weights matter.
    "weighted_estimate": {
        "2: if (distances <= 0).any():",
        "3: return amounts[distances <= 0].mean()",
        "5: weights = 2 / distances[near]",
    },
    # Other ways to allow for rounding.
    "low_categories": {
        "7: reductions.append(round(amounts.var() - after, 10))",
        "7: reductions.append(round(amounts.var() - after, 8))",
    },
    # The categories have no rows in common.
    "boost_means": {"5: for value in list(set(column))[::-1]:"},
    # A chain of n rows has only n - 1 links, and no number is below -1.
    "linked_groups": {
        "4: if groups[row] <= -1:",
        "6: for _ in list(riders)[1:]:",
        "6: for _ in list(riders)[:-1]:",
        "6: for _ in list(riders)[::-1]:",
    },
    # The order of a sum does not matter, nor does a start that shifts every total alike.
    "rank_vote": {
        "3: for distance, label in list(zip(distances, labels))[::-1]:",
        "5: tally[label] = tally.get(label, 1) + points",
        "5: tally[label] = tally.get(label, -1) + points",
    },
    # `kept` starts with row 0 and only grows, and nothing is below a minimum.
    "condense": {
        "2: kept, before = ([0], -1)",
        "3: while len(kept) != before:",
        "5: for row in list(range(len(points)))[1:]:",
        "7: nearest = labels[kept][distances <= distances.min()]",
    },
    "best_player": {"3: while len(groups) != 1:"},  # there is always a group
    "errors_saved": {"3: for value in list(set(column))[::-1]:"},  # the order of a sum
    # Here and below, the gain between two columns of categories is the same either way round.
    "gain_when_known": {"6: return len(answers) / len(column) * ml.information_gain(their_labels, answers)"},
    "gain_above_luck": {
        "2: by_luck = [ml.information_gain(labels, [column[row] for row in order]) for order in shuffles]",
        "3: return ml.information_gain(labels, column) - sum(by_luck) / len(by_luck)",
    },
    # The counter is not used, and answers joined in the other order make the same branches.
    "questionnaire": {
        "3: for _ in list(range(n))[::-1]:",
        "7: joined[name] = [f'{old}/{new}' for old, new in zip(column, so_far)]",
        "8: gains[name] = round(ml.information_gain(labels, joined[name]), 9)",
    },
    # The order of a minimum does not matter, nor does a default that never wins it.
    "first_asked": {
        "5: for child in list(tree['children'].values())[::-1]:",
        "6: for feature, depth in list(first_asked(child).items())[::-1]:",
        "7: depths[feature] = min(depths.get(feature, depth + 2), depth + 1)",
    },
    "still_possible": {"4: for child in list(tree['children'].values())[::-1]:"},  # sorted afterwards
    # A remainder is never negative.
    "round_threshold": {"3: options = [value for value in range(low, high) if value % step <= 0]"},
    # The last midpoint is never `low`, nor the first `high`. A window that is back to front gains nothing, and
    # comes after a proper one. No value lies on a midpoint.
    "best_window": {
        "5: for low in list(midpoints)[:-1]:",
        "6: for high in list(midpoints)[1:]:",
        "7: if low != high:",
        "8: gains[low, high] = round(ml.information_gain((values >= low) & (values < high), labels), 9)",
        "8: gains[low, high] = round(ml.information_gain((values > low) & (values <= high), labels), 9)",
        "8: gains[low, high] = round(ml.information_gain(labels, (values > low) & (values < high)), 9)",
    },
    # Every node has a row, and the order of the children does not matter.
    "grow_in_order": {
        "3: useful = [name for name in features if len({row[name] for row in rows}) != 1]",
        "4: if len(set(labels)) <= 1 or not useful:",
        "7: for answer in list({row[useful[0]] for row in rows})[::-1]:",
    },
    # A leaf equals its copy, and the order of the children does not matter.
    "prune_by_rent": {
        "6: return (node, leaf_cost)",
        "9: for key, child in list(node['children'].items())[::-1]:",
    },
    # comb(n, n + 1) is 0.
    "duel": {
        "5: return [a, b, sum((comb(n, i) / 2 ** n for i in range(n + 2) if abs(i - n / 2) >= abs(a - n / 2)))]"
    },
    "honest_winner": {"3: for fold in list(range(scores.shape[1]))[::-1]:"},  # the order of a mean
    "safe_threshold": {"2: for threshold in sorted(shares, reverse=True):"},  # tries a threshold twice
    # The order of a mean.
    "shared_mistakes": {"3: for first, second in list(combinations(answers != truth, 2))[::-1]:"},
}

# These can change an answer, but only on an input that is too slow to grade with.
SCORE = "ml.cross_validate(ml.KNearestNeighbors(k=3, scale='range'), columns, labels, cv=3)"
UNDETECTED_MUTANTS = {
    # With folds of m and m + 1 rows, two unequal scores are at least 1 / (3m(m + 1)) apart.
    "worst_column": {
        f"4: return round({SCORE}.mean(), 8)",  # needs a gap below 1e-8, and so over 17,000 rows
        f"4: return round({SCORE}.mean(), 10)",  # needs a gap below 1e-9, and so over 54,000 rows
        f"4: return round({SCORE}.sum(), 9)",  # the same
    },
}
