"""Lesson 00."""

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler


def _generate_field_guide_case(draw: InputSampler) -> Case:
    """Birds on the guide's two limits, just beside them, and far away."""
    bill = 43 + draw.choice([-1, 1]) * draw.choice([0, 0.125, 0.5, 1, 2, 4, 7, 10, 14])
    flipper = 208 + draw.choice([-1, 1]) * draw.choice([0, 0.125, 0.5, 1, 2, 5, 10, 20, 30])
    return bill, flipper


@register_exercise(
    cases=[(38, 185), (50, 195), (48, 220), (40, 215), (43, 190), (47, 208), (43.5, 207), (43, 208)],
    generator=_generate_field_guide_case,
    mistakes={
        "The names begin with a capital letter.": lambda bill, flipper: field_guide(bill, flipper).lower(),
        "The order of the questions matters. The guide settles short bills before it looks at flippers.": (
            lambda bill, flipper: "Gentoo" if flipper >= 208 else "Adelie" if bill <= 43 else "Chinstrap"
        ),
        'A bill of exactly 43 mm counts as "43 mm or less". Check whether you need `<` or `<=`.': (
            lambda bill, flipper: "Adelie" if bill < 43 else "Gentoo" if flipper >= 208 else "Chinstrap"
        ),
        'A flipper of exactly 208 mm counts as "at least 208 mm". Check whether you need `>` or `>=`.': (
            lambda bill, flipper: "Adelie" if bill <= 43 else "Gentoo" if flipper > 208 else "Chinstrap"
        ),
    },
    hints=[
        "Which measurement does the guide look at first?",
        'Begin with `if bill <= 43:` and return "Adelie". Only the other birds reach the lines after it.',
    ],
)
def field_guide(bill: float, flipper: float) -> str:
    """A `return` ends the function, so the second `if` sees only the birds with longer bills. A chain of
    questions like this is a small decision tree."""
    if bill <= 43:
        return "Adelie"
    if flipper >= 208:
        return "Gentoo"
    return "Chinstrap"


def _generate_count_errors_case(draw: InputSampler) -> Case:
    rows = draw.size * draw.choice([1, 1, 5])
    labels = draw.labels(2 * rows)
    return labels[:rows], labels[rows:]


@register_exercise(
    cases=[
        (["Adelie"], ["Adelie"]),
        (["Adelie", "Gentoo", "Gentoo"], ["Adelie", "Adelie", "Gentoo"]),
        (["Adelie", "Gentoo"], ["Gentoo", "Adelie"]),
        (["A", "B", "C", "A", "B"], ["A", "C", "C", "B", "A"]),
    ],
    generator=_generate_count_errors_case,
    mistakes={
        "You counted the right predictions. Count the wrong ones.": (
            lambda y_true, y_pred: sum(a == b for a, b in zip(y_true, y_pred))
        ),
        "That is the proportion of wrong predictions. Give their number.": (
            lambda y_true, y_pred: count_errors(y_true, y_pred) / len(y_true)
        ),
        "You stopped after the first pair. Is your `return` inside the loop?": (
            lambda y_true, y_pred: int(y_true[0] != y_pred[0])
        ),
    },
    hints=[
        "Keep a counter that starts at 0, and look at one pair at a time.",
        "`for label, prediction in zip(y_true, y_pred):` gives the pairs, and `!=` asks whether two things differ.",
    ],
)
def count_errors(y_true: list[str], y_pred: list[str]) -> int:
    """Each prediction is compared with the label in the same position. The `return` comes after the loop, when
    every pair has been seen."""
    errors = 0
    for label, prediction in zip(y_true, y_pred):
        if prediction != label:
            errors += 1
    return errors


def _count_cut_errors(flippers: list[int], is_gentoo: list[bool], threshold: float) -> int:
    return count_errors(is_gentoo, [flipper > threshold for flipper in flippers])


def _generate_best_cut_case(draw: InputSampler) -> Case:
    birds = draw.size * (30 if draw.random() < 0.1 else 1)
    flippers = draw.some(range(185, 230, 5), birds)
    thresholds = draw.sample([0, *range(180, 235, 5), 199.5, 200.5, 209, 211], draw.randint(1, 4))
    return flippers, draw.mask(birds).tolist(), thresholds


@register_exercise(
    cases=[
        ([190, 220], [False, True], [180, 200, 230]),
        ([190, 220], [False, True], [195, 210]),
        ([190, 220], [False, True], [210, 195]),
        ([190, 200, 210], [False, False, True], [190, 200, 210]),
        ([185, 212, 205, 198, 221, 209], [False, True, True, False, True, False], [190, 220, 200, 210]),
    ],
    generator=_generate_best_cut_case,
    mistakes={
        "That is how many errors the best threshold makes. Return the threshold itself.": (
            lambda flippers, is_gentoo, thresholds: min(
                _count_cut_errors(flippers, is_gentoo, threshold) for threshold in thresholds
            )
        ),
        "Among equally good thresholds you kept the last. Replace the best only when a threshold is strictly better.": (
            lambda flippers, is_gentoo, thresholds: best_cut(flippers, is_gentoo, thresholds[::-1])
        ),
        "A flipper exactly as long as the threshold is not longer than it: use `>`, not `>=`.": (
            lambda flippers, is_gentoo, thresholds: best_cut(
                [length + 0.1 for length in flippers], is_gentoo, thresholds
            )
        ),
    },
    hints=[
        "First solve it for a single threshold: how many birds does `flipper > threshold` get wrong?",
        "Loop over `thresholds`, and remember two things: the fewest errors so far, and their threshold.",
        "Start the fewest errors at `len(flippers) + 1`, so that the first threshold is sure to beat it.",
    ],
)
def best_cut(flippers: list[int], is_gentoo: list[bool], thresholds: list[int]) -> int:
    """Try every rule, score it on the examples, keep the best. That is learning, and it is nearly how the
    tree found 206.5. The strict `<` keeps the first of two equally good thresholds."""
    best, fewest = thresholds[0], len(flippers) + 1
    for threshold in thresholds:
        errors = 0
        for flipper, y_true in zip(flippers, is_gentoo):
            if (flipper > threshold) != y_true:
                errors += 1
        if errors < fewest:
            best, fewest = threshold, errors
    return best
