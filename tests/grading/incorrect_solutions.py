"""Plausible mistakes for each task of the assignments, as changes to its solution."""

import nbformat

from tests.lessons import ROOT

ASSIGNMENTS = sorted((ROOT / "instructor").glob("[1-5]*.ipynb"))  # the capstone has its own tests
TYPICAL_MISTAKES = {
    "fit_predict": ('OneHotEncoder(handle_unknown="ignore")', '"drop"'),
    "find_leaks": ("max_depth=4", "max_depth=1"),
    "estimate_accuracy": ("X.iloc[train], y.iloc[train]", "X, y"),
    "flag_rare": ("1 / 21", "0.5"),
    "skill": ("return 0", "return 1"),
    "weighted_estimate": ("distances <= np.sort(distances)[k - 1]", "np.argsort(distances)[:k]"),
    "low_categories": ("sorted(sorted(set(column)),", "sorted(sorted(set(column))[::-1],"),
    "simplest_good_model": ("means <= limit", "means <= limit - 1e-9 * (limit > means[best])"),
    "boost_means": ("number % words.shape[1]", "min(number, words.shape[1] - 1)"),
    "average_precision": ("in shares[positive]", "in set(shares[positive])"),
    "past_and_future": ("days <= start - notice", "days < start + 1 - min(notice, 2)"),
    "linked_groups": ("for _ in riders:", "for _ in range(3):"),
    "grid": (
        "np.tile(xs, len(ys)), np.repeat(ys, len(xs))",
        "np.tile(xs, len(ys)), np.repeat(np.sort(ys), len(xs))",
    ),
    "clock_distances": ("np.abs(points - query)", "points - query"),
    "rank_scale": ("below + equal / 2", "below + equal"),
    "nearest_of_each": (
        'np.argsort(distances, kind="stable")',
        "np.lexsort((-np.arange(len(labels)), distances))",
    ),
    "rank_vote": ("max(sorted(tally)", "max(list(tally)"),
    "worst_column": ("max(scores) > score", "max(scores) >= score"),
    "suspects": ("distances[row] = np.inf", "distances[distances == 0] = np.inf"),
    "condense": (".any()", ".all()"),
    "news": ("label for label in labels if label in heard", "a for a in labels for b in heard if a == b"),
    "cost_of_belief": ("/ len(actual)", "/ len(believed)"),
    "best_player": ("sorted([joined] + groups[2:])", "[joined] + groups[2:]"),
    "backfires": ("9) > round", "9) >= round"),
    "errors_saved": (
        "max(Counter(branch).values())",
        "len(branch) - min(Counter(branch).values()) * (len(set(branch)) > 1)",
    ),
    "gain_when_known": ("len(answers) / len(column) * ", ""),
    "gain_above_luck": ("sum(by_luck) / len(by_luck)", "max(by_luck)"),
    "questionnaire": ("max(gains, ", "max(sorted(gains), "),
    "first_asked": ("min(depths.get(feature, depth + 1), depth + 1)", "depth + 1"),
    "stranded": ("while branch", "if branch"),
    "still_possible": ('[tree["label"]] if', '[tree["label"]] * ("feature" not in tree) if'),
    "round_threshold": ("range(low, high)", "range(low + 1, high + 1)"),
    "best_window": ("max(gains, ", "max(reversed(gains), "),
    "grow_in_order": ("ml.vote(sorted(labels))", "ml.vote(labels)"),
    "prune_thin": ("new = dict(tree)", "new = tree"),
    "prune_by_rent": ("cost < leaf_cost", "cost <= leaf_cost"),
    "drift": ("set(train) | set(test)", "set(train)"),
    "seen_before": ("for row in test", "for row in set(map(tuple, test))"),
    "hold_out_places": ("sorted(sorted(counts), ", "sorted(counts, "),
    "duel": (
        "(second != truth)).sum())\n    b = int(((first != truth) & (second == truth))",
        "(second != truth)).sum())\n    b = int(((first != truth) & (second != first))",
    ),
    "honest_winner": ("np.delete(scores, fold, axis=1)", "scores"),
    "safe_threshold": ("(~poisonous & alarm)", "(~poisonous & (shares > threshold))"),
    "new_priors": ("probabilities / old * new", "probabilities * new"),
    "shared_mistakes": (
        "    return np.mean",
        "        else:\n            overlaps.append(0)\n    return np.mean",
    ),
}
# More of them, by name. Each is a piece of the solution and its replacement, and perhaps a second such pair.
MISTAKES = {
    "skill": {
        "squared errors": ("np.abs", "np.square"),
        "never negative": (
            "return 1 - np.abs(truth - predicted).mean() / to_beat",
            "return max(0, 1 - np.abs(truth - predicted).mean() / to_beat)",
        ),
        "the mean as the reference": ("truth - reference", "truth - truth.mean()"),
    },
    "weighted_estimate": {
        "divides by the count": ("weights.sum()", "near.sum()"),
        "squared distances": ("1 / distances[near]", "1 / distances[near] ** 2"),
        "the first row at distance 0": ("== 0].mean()", "== 0][0]"),
        "only k rows at distance 0": ("== 0].mean()", "== 0][:k].mean()"),
    },
    "low_categories": {
        "orders by sums": ("value].mean()", "value].sum()"),
        "unweighted branches": ("low.mean() * ", "0.5 * ", "(~low).mean() * ", "0.5 * "),
        "no rounding": ("round(amounts.var() - after, 9)", "amounts.var() - after"),
        "the last of equals": ("np.argmax(reductions) + 1", "len(reductions) - np.argmax(reductions[::-1])"),
        "alphabetical result": (
            "return order[: np.argmax(reductions) + 1]",
            "return sorted(order[: np.argmax(reductions) + 1])",
        ),
    },
    "simplest_good_model": {
        "the standard deviation": (" / np.sqrt(errors.shape[1])", ""),
        "each row's own error": ("errors[best].std()", "errors.std(axis=1)"),
        "the sample's deviation": (".std()", ".std(ddof=min(1, errors.shape[1] - 1))"),
        "the last of the best": ("means.argmin()", "len(means) - 1 - means[::-1].argmin()"),
    },
    "boost_means": {
        "fits the amounts": ("amounts - answers", "amounts - amounts.mean()"),
        "starts from 0": ("amounts.mean())", "0.0)"),
        "a round for every column": ("range(rounds)", "range(rounds * words.shape[1])"),
    },
    "average_precision": {
        "every row": ("in shares[positive]", "in shares"),
        "recall": ("positive[shares >= share].mean()", "(shares >= share)[positive].mean()"),
    },
    "past_and_future": {
        "a day too few": ("days <= start - notice", "days < start - notice"),
        "a day too many": ("days < start + length", "days <= start + length"),
        "positions for days": ("rows = np.arange(len(days))", "rows = days = np.arange(len(days))"),
    },
    "linked_groups": {
        "one link only": ("for _ in riders:", "for _ in range(1):"),
        "mixes the names": ("riders[members])", "[*riders[members], *bicycles[members]])"),
        "numbered by first row": ("groups.max() + 1", "row"),
    },
    "grid": {
        "drops repeats in xs": ("    return", "    xs = list(dict.fromkeys(xs))\n    return"),
        "drops repeats in ys": ("    return", "    ys = list(dict.fromkeys(ys))\n    return"),
        "sorts xs": ("np.tile(xs", "np.tile(np.sort(xs)"),
        "whole numbers": ("]).T", "], dtype=int).T"),
    },
    "clock_distances": {
        "changes points": ("gaps = np.abs(points - query)", "points -= query\n    gaps = np.abs(points)"),
        "whole half periods": (
            "np.minimum(gaps, periods - gaps)",
            "np.where(gaps > periods // 2, periods - gaps, gaps)",
        ),
        "no gap at half a period": (
            "np.minimum(gaps, periods - gaps)",
            "gaps * (gaps < periods / 2) + (periods - gaps) * (gaps > periods / 2)",
        ),
        "rounds": ("axis=1))", "axis=1)).round(2)"),
    },
    "rank_scale": {
        "sorts train in place": ("    below =", "    train.sort(axis=0)\n    below ="),
        "drops repeated rows": ("    below =", "    train = np.unique(train, axis=0)\n    below ="),
        "whole numbers": ("    below =", "    new = new.astype(int)\n    below ="),
        "at most two equal values": ("equal / 2", "np.minimum(equal, 2 / len(train)) / 2"),
    },
    "nearest_of_each": {
        "999 as infinity": ("not in witnesses", "not in witnesses and distances[position] < 999"),
        "position 0 as missing": ("labels[position] not in witnesses", "not witnesses.get(labels[position])"),
        "whole numbers": ("argsort(distances", "argsort(distances.astype(int)"),
        "looks the distance up again": ("] = position", "] = distances.tolist().index(distances[position])"),
        "changes distances": ("] = position", "] = position\n            distances[position] = -1"),
    },
    "rank_vote": {
        "counts different distances": ("(distances < distance)", "(np.unique(distances) < distance)"),
        "a draw to the nearest": ("sorted(tally)", "labels[np.argsort(distances)]"),
        "a draw to the last": ("sorted(tally)", "sorted(tally)[::-1]"),
        "only k rows": ("zip(distances, labels)", "sorted(zip(distances, labels))[:k]"),
        "whole numbers": ("    tally = {}", "    tally, distances = {}, distances.astype(int)"),
        "k capped at the rows": ("    tally = {}", "    tally, k = {}, min(k, len(labels))"),
    },
    "worst_column": {
        "the first improvement": (
            "scores.index(max(scores))",
            "[s > score(points) for s in scores].index(True)",
        ),
        "the last improvement": (
            "scores.index(max(scores))",
            "max(j for j, s in enumerate(scores) if s > score(points))",
        ),
        "k is 1": ("k=3", "k=1"),
        "k is 5": ("k=3", "k=5"),
        "cv is 5": ("cv=3", "cv=5"),
        "no cv": (", cv=3", ""),
        "no scaling": ('scale="range"', "scale=None"),
        "another scaling": ('scale="range"', 'scale="standard"'),
        "a tie to the higher": (
            "scores.index(max(scores))",
            "len(scores) - 1 - scores[::-1].index(max(scores))",
        ),
        "unrounded": (".mean(), 9", ".mean().item(), 99"),
        "column 0 as none": ("scores.index(max(scores))", "(scores.index(max(scores)) or None)"),
    },
    "suspects": {
        "999 as infinity": ("np.inf", "999"),
        "only k voters": (
            "distances <= np.sort(distances)[k - 1]",
            'np.argsort(distances, kind="stable")[:k]',
        ),
        "k different distances": ("np.sort(distances)[k - 1]", "np.unique(distances)[:k][-1]"),
        "half of k": (".mean() < 0.5", ".sum() < k / 2"),
        "outvoted": (
            "(voters == labels[row]).mean() < 0.5",
            "(voters == labels[row]).sum() < max((voters == v).sum() for v in voters)",
        ),
        "city block": ("ml.distances(points[row], points)", "np.abs(points - points[row]).sum(axis=1) * 1.0"),
    },
    "condense": {
        "one nearest row": ("[distances == distances.min()]", "[[distances.argmin()]]"),
        "two passes": ("while len(kept) > before", "for _ in range(2)"),
        "starts again at each kept row": ("kept.append(row)", "kept.append(row)\n                break"),
        "keeps only after a pass": (
            "points[kept]",
            "points[kept[:before]]",
            "labels[kept]",
            "labels[kept[:before]]",
        ),
        "skips twins": ("row not in kept", "distances.min() > 0"),
        "999 as infinity": ("distances.min()", "min(distances.min(), 999)"),
        "city block": (
            "ml.distances(points[row], points[kept])",
            "np.abs(points[kept] - points[row]).sum(axis=1)",
        ),
    },
    "news": {
        "parts of words": ("in heard", 'in " ".join(heard)'),
        "rounds": ("log2(len(labels) / len(fitting))", "round(log2(len(labels) / len(fitting)), 3)"),
        "sorts heard in place": ("    fitting =", "    heard.sort()\n    fitting ="),
    },
    "cost_of_belief": {
        "999 as infinity": ("return inf", "return 999"),
        "only if all are impossible": ("any(", "all(", "counts[label]", "(counts[label] or 1)"),
        "wants the same classes": (
            "any(label not in counts for label in actual)",
            "set(counts) != set(actual)",
        ),
        "sorts actual in place": ("    counts =", "    actual.sort()\n    counts ="),
    },
    "best_player": {
        "sorts counts in place": ("    groups, questions =", "    counts.sort()\n    groups, questions ="),
        "drops equal groups": ("sorted([joined] + groups[2:])", "sorted({joined, *groups[2:]})"),
        "the new group goes last": ("sorted([joined] + groups[2:])", "groups[2:] + [joined]"),
        "one question for one class": ("questions / sum(counts)", "questions / sum(counts) or 1"),
    },
    "backfires": {
        "in order of appearance": ("sorted(set(column))", "dict.fromkeys(column)"),
        "unrounded": (
            "round(ml.entropy(branch), 9) > round(ml.entropy(labels), 9)",
            "ml.entropy(branch) > ml.entropy(labels)",
        ),
        "two decimals": (", 9)", ", 2)"),
        "gini": ("ml.entropy", "ml.gini"),
        "parts of words": ("answer == value", "value in answer"),
    },
    "errors_saved": {
        "only two classes": (
            "max(Counter(branch).values())",
            "max(branch.count(min(labels)), len(branch) - branch.count(min(labels)))",
        ),
        "the first class before": ("max(Counter(labels).values())", "labels.count(labels[0])"),
        "sorts labels in place": ("    return", "    labels.sort()\n    return"),
    },
    "gain_when_known": {
        "keeps the missing rows": ("(answers, their_labels)", "(column, labels)"),
        "any question mark": ('answer != "?"', '"?" not in answer'),
        "drops missing labels too": (
            "answer for answer in column if",
            'answer for answer, label in zip(column, labels) if label != "?" and',
            "label for answer, label in zip(column, labels) if",
            'label for answer, label in zip(column, labels) if label != "?" and',
        ),
    },
    "gain_above_luck": {
        "never negative": ("return ml", "return max(0, ml", "/ len(by_luck)", "/ len(by_luck))"),
        "shuffles the labels": (
            "[column[row] for row in order], labels",
            "column, [labels[row] for row in order]",
        ),
        "drops repeated shuffles": ("in shuffles", "in set(map(tuple, shuffles))"),
        "the median": ("sum(by_luck) / len(by_luck)", "np.median(by_luck)"),
    },
    "questionnaire": {
        "joins with nothing between": ("{old}/{new}", "{old}{new}"),
        "only with the last chosen": ("joined[chosen[-1]]", "columns[chosen[-1]]"),
        "a tie to the last": ("max(gains, ", "max(reversed(gains), "),
        "unrounded": ("labels), 9)", "labels), 99)"),
        "removes from columns": (
            "        so_far = joined",
            "        del columns[chosen[-1]]\n        so_far = joined",
        ),
    },
    "first_asked": {
        "the first found": (
            "min(depths.get(feature, depth + 1), depth + 1)",
            "depths.get(feature, depth + 1)",
        ),
        "only two children": ('tree["children"].values()', 'list(tree["children"].values())[:2]'),
        "depth 0 as missing": ("depths.get(feature, depth + 1)", "depths.get(feature) or depth + 1"),
    },
    "stranded": {
        "looks the row up again": ("found.append(position)", "found.append(rows.index(row))"),
        "an empty key as a stop": ("branch(node, row) is not None", "branch(node, row)"),
        "the threshold goes right": (
            "        node = tree\n",
            '        node, row = tree, row | {"mass": row.get("mass", 0) + 1e-9}\n',
        ),
    },
    "still_possible": {
        "adds the question's label": ("found = set()", 'found = {tree["label"]}'),
        "keeps repeats": ("found = set()", "found = []", "found.update", "found.extend"),
        "0 as missing": ('tree["feature"] not in row', 'not row.get(tree["feature"])'),
        "no branch as missing": (
            'tree["feature"] not in row',
            '(tree["feature"] not in row or branch(tree, row) is None)',
        ),
        "only two children": ('tree["children"].values()', 'list(tree["children"].values())[:2]'),
    },
    "round_threshold": {
        "a whole midpoint": ("(low + high) / 2", "((low + high) // 2)"),
        "a tie to the higher": ("min(options", "min(options[::-1]"),
        "allows high": ("range(low, high)", "range(low, high + 1)"),
        "tries 10,000": ("[1000,", "[10000, 1000,"),
        "a tie to the even": (
            "abs(value - (low + high) / 2)",
            "(abs(value - (low + high) / 2), value // step % 2)",
        ),
    },
    "best_window": {
        "three branches": ("(values > low) & (values < high)", "np.digitize(values, [low, high])"),
        "lowest low, highest high": ("for high in midpoints", "for high in midpoints[::-1]"),
        "highest low, lowest high": ("for low in midpoints", "for low in midpoints[::-1]"),
        "lowest high, lowest low": ("max(gains, ", "max(sorted(gains, key=lambda pair: pair[::-1]), "),
        "lowest high, highest low": (
            "max(gains, ",
            "max(sorted(gains, key=lambda pair: (pair[1], -pair[0])), ",
        ),
        "highest high, lowest low": (
            "max(gains, ",
            "max(sorted(gains, key=lambda pair: (-pair[1], pair[0])), ",
        ),
        "the narrowest": ("max(gains, ", "max(sorted(gains, key=lambda pair: pair[1] - pair[0]), "),
        "unrounded": ("labels), 9)", "labels), 99)"),
        "keeps repeated values": ("np.unique", "np.sort"),
        "needs some gain": (
            "max(gains, key=gains.get)",
            "max(gains, key=gains.get) if any(gains.values()) else None",
        ),
    },
    "grow_in_order": {
        "never stops at a pure node": ("len(set(labels)) == 1 or ", ""),
        "features by the alphabet": ("in features if", "in sorted(features) if"),
        "every feature of a row": ("in features if", "in [*features, *rows[0]] if"),
        "only the first feature": ("in features if", "in features[:1] if"),
        "a draw to the last": ("sorted(labels)", "sorted(labels)[::-1]"),
        "needs some gain": (
            "or not useful",
            "or not useful or ml.information_gain([row[useful[0]] for row in rows], labels) < 1e-9",
        ),
    },
    "prune_thin": {
        "every child well used": ("groups.values()) < 2", "groups.values()) < max(2, len(groups))"),
        "all rows at every node": ("[key], group, least", "[key], rows, least"),
        "drops thin children": ("in groups.items()}", "in groups.items() if len(group) >= least}"),
        "drops unused children": ("in groups.items()}", "in groups.items() if group}"),
        "drops repeated rows": ("len(group) >= least", "len(set(map(str, group))) >= least"),
    },
    "prune_by_rent": {
        "stopped rows are free": ("if branch(node, row) is None", "if False"),
        "stopped rows are wrong": ('label != node["label"] for row, label', "1 for row, label"),
        "changes the tree": ("dict(node, children={})", "node"),
        "drops unused children": (
            "            cost += more",
            "            cost += more\n            if all(branch(node, row) != key for row, _ in pairs):\n"
            '                cost -= more\n                del new["children"][key]',
        ),
        "the commonest label": (
            '({"label": node["label"]}, ',
            '({"label": ml.vote([label for _, label in pairs] or [node["label"]])}, ',
        ),
    },
    "drift": {
        "only the test's values": ("set(train) | set(test)", "set(test)"),
        "the largest gap": ("sum(", "max(", ") / 2", ")"),
        "sorts test in place": ("    values =", "    test.sort()\n    values ="),
    },
    "seen_before": {
        "joins with nothing between": ("tuple(row)", '"".join(map(str, row))'),
        "in any order": ("tuple(row)", "frozenset(row)"),
        "counts every copy": (
            "{tuple(row) for row in train}",
            "[tuple(row) for row in train]",
            "tuple(row) in known",
            "known.count(tuple(row))",
        ),
        "skips the last column": ("tuple(row)", "tuple(row[:2])"),
        "each cell on its own": ("tuple(row) in known", "(train == row).any(axis=0).all()"),
    },
    "hold_out_places": {
        "a tie to the last": ("sorted(sorted(counts), ", "sorted(sorted(counts)[::-1], "),
        "counts places": ("mask.sum()", "len(set(groups[mask]))"),
        "never every place": ("key=counts.get)", "key=counts.get)[:-1]"),
        "sorts groups in place": ("    return", "    groups.sort()\n    return"),
    },
    "duel": {
        "one side": ("abs(i - n / 2) >= abs(a - n / 2)", "i >= max(a, b)"),
        "NumPy's numbers": ("n = a + b", "n = np.int64(a + b)"),
        "the larger count first": ("[a, b, ", "[max(a, b), min(a, b), "),
    },
    "honest_winner": {
        "unrounded": (".round(9)", ""),
        "two decimals": (".round(9)", ".round(2)"),
        "a tie to the later": ("elsewhere.argmax()", "-1 - elsewhere[::-1].argmax()"),
        "a tie to the better on this fold": (
            "elsewhere.argmax()",
            "np.lexsort((scores[:, fold], elsewhere))[-1]",
        ),
        "drops repeated scores": ("np.mean(earned)", "np.mean(list(set(earned)))"),
    },
    "safe_threshold": {
        "only poisonous rows' shares": ("set(shares)", "set(shares[poisonous])"),
        "exactly the allowed misses": ("<= allowed", "== allowed"),
        "counts different shares": ("(poisonous & ~alarm).sum()", "len(set(shares[poisonous & ~alarm]))"),
        "never 0": ("set(shares)", "set(shares) - {0}"),
    },
    "new_priors": {
        "changes probabilities": (
            "scores = probabilities / old * new",
            "scores = probabilities\n    scores *= new / old",
        ),
        "changes new": ("scores = probabilities / old * new", "new /= old\n    scores = probabilities * new"),
        "rounds": ("[:, None]", "[:, None] // 0.001 * 0.001"),
    },
    "shared_mistakes": {
        "only equal wrong answers": (
            "for first, second in combinations(answers != truth, 2):",
            "for one, other in combinations(answers, 2):\n        first, second = one != truth, other != truth",
            "(first & second)",
            "(first & (one == other))",
        ),
        "drops equal models": ("answers != truth", "np.unique(answers, axis=0) != truth"),
        "leaves out a perfect model": ("(first | second).any()", "first.any() and second.any()"),
        "only neighbouring models": (
            "combinations(answers != truth, 2)",
            "zip(answers != truth, answers[1:] != truth)",
        ),
    },
}


def read_task_points(path):
    """The points of each automatic task."""
    flags = [cell.metadata.get("nbgrader", {}) for cell in nbformat.read(path, 4).cells]
    return {cell["grade_id"]: cell["points"] for cell in flags if cell.get("grade") and not cell["solution"]}


def create_attempt(path, wrong=(), blank=()):
    """Return the students' copy with the solutions filled in, apart from the `wrong` and `blank` tasks."""
    notebook = nbformat.read(ROOT / "notebooks" / "assignments" / path.name, 4)
    for cell, original in zip(notebook.cells, nbformat.read(path, 4).cells, strict=True):
        flags = cell.metadata.get("nbgrader", {})
        name = flags.get("grade_id", "").removesuffix("_answer")
        if flags.get("solution") and name not in blank:
            cell.source = "\n".join(line for line in original.source.split("\n") if " SOLUTION" not in line)
            if name in wrong:
                assert TYPICAL_MISTAKES[name][0] in cell.source, name
                cell.source = cell.source.replace(*TYPICAL_MISTAKES[name])
    return notebook
