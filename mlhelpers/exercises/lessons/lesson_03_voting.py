"""Lesson 03."""

from collections import Counter
from operator import itemgetter

lazy from matplotlib.axes import Axes

import mlhelpers as ml
from mlhelpers.exercises.adapters import read_named_bars, with_axes
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler


@register_exercise(
    cases=[(["A", "A"],), (["A", "B", "A"],), (["Gentoo", "Adelie", "Gentoo", "Chinstrap", "Adelie"],)],
    generator=lambda draw: (draw.labels(draw.size),),
    mistakes={
        "Those are counts. Divide each by the number of votes.": Counter,
        "You divided by the number of classes. Divide by the number of votes.": (
            lambda votes: {label: count / len(set(votes)) for label, count in Counter(votes).items()}
        ),
        "Those are percentages. Proportions add up to 1, not 100.": (
            lambda votes: {label: 100 * proportion for label, proportion in vote_shares(votes).items()}
        ),
    },
    hints=[
        "Among 4 votes, how much of the whole is one vote?",
        "Build a tally as before, but add `1 / len(votes)` for each vote.",
    ],
)
def vote_shares(votes: list[str]) -> dict[str, float]:
    """It is the tally loop, with each vote worth its part of the whole. Counting first and dividing afterwards
    is just as good."""
    proportions = {}
    for label in votes:
        proportions[label] = proportions.get(label, 0) + 1 / len(votes)
    return proportions


@register_exercise(
    cases=[
        (["A", "B", "A"],),
        (["A", "B"],),
        (["C", "B", "A", "B", "C"],),
        (["B", "C", "A"],),
        (["A", "C", "C"],),
        (["E", "B", "D", "A", "F", "C"],),
    ],
    generator=lambda draw: (draw.labels(draw.size + draw.randint(0, 3)),),
    mistakes={
        "Return a list, with every class that has the top count, even when there is only one.": ml.vote,
        "You found one leader. In a draw, all of them belong in the list.": lambda votes: [ml.vote(votes)],
        "The right classes, but not in alphabetical order.": lambda votes: sorted(
            leaders(votes), key=votes.index
        ),
    },
    hints=[
        "Do it in two passes: find the top count, then find everyone who has it.",
        "`max(tally.values())` is the top count. Loop over `tally.items()`, and finish with `sorted`.",
    ],
)
def leaders(votes: list[str]) -> list[str]:
    """We cannot know who leads until we know the top count, so that comes first. Sorting at the end makes the
    answer the same for any order of the votes."""
    tally = Counter(votes)
    top = max(tally.values())
    result = []
    for label, count in tally.items():
        if count == top:
            result.append(label)
    return sorted(result)


def _vote_by_last_weight(votes: list[str], distances: list[float]) -> str:
    last = dict(zip(votes, distances))
    return min(last, key=last.__getitem__)


def _generate_weighted_vote_case(draw: InputSampler) -> Case:
    # With powers of two, a draw on paper is also a draw in the computer.
    unit = draw.choice([1, 1, 1, 256])
    return draw.labels(draw.size), [
        distance * unit for distance in draw.some([0.25, 0.5, 1, 2, 4, 8], draw.size)
    ]


@register_exercise(
    cases=[
        (["B", "A"], [1, 2]),
        (["A", "B", "B"], [1, 4, 5]),
        (["A", "B", "B"], [2, 3, 4]),
        (["B", "A", "A"], [1, 2, 2]),
        (["A", "C", "B", "C", "A"], [0.5, 0.6, 0.7, 0.8, 9.0]),
        (["A", "B"], [4, 1]),
    ],
    generator=_generate_weighted_vote_case,
    mistakes={
        "Every vote still counts the same. Add `1 / distance` rather than 1.": lambda votes, distances: (
            ml.vote(votes)
        ),
        "Far neighbours got the loudest voice. A vote is worth `1 / distance`.": ml.vote,
        "`max(tally)` compares the names of the classes, not their totals.": lambda votes, distances: max(
            votes
        ),
        "In a draw, you chose the class that is last in the alphabet. Choose the one met first in `votes`.": (
            lambda votes, distances: weighted_vote(*zip(*sorted(zip(votes, distances), reverse=True)))
        ),
        "In a draw, you chose the class that is first in the alphabet. Choose the one met first in `votes`.": (
            lambda votes, distances: weighted_vote(*zip(*sorted(zip(votes, distances))))
        ),
        "Each vote replaced the class's earlier ones. Add it to `tally.get(label, 0)`.": _vote_by_last_weight,
        "The nearest neighbour always wins in your version. Several farther ones together can outweigh it.": (
            lambda votes, distances: votes[distances.index(min(distances))]
        ),
    },
    hints=[
        "`for label, distance in zip(votes, distances):` walks along both lists together.",
        "Only one number in the tally loop has to change. After that, pick the winner as before.",
    ],
)
def weighted_vote(votes: list[str], distances: list[float]) -> str:
    """The tally now adds up what the votes are worth. A dictionary remembers the order of its keys and `sorted` is
    stable, so a draw goes to the class met first."""
    tally = {}
    for label, distance in zip(votes, distances):
        tally[label] = tally.get(label, 0) + 1 / distance
    return sorted(tally.items(), key=itemgetter(1), reverse=True)[0][0]


@register_exercise(
    cases=[(["A", "B", "A", "A"],)],
    generator=lambda draw: (draw.labels(draw.size + 1),),
    count=30,
    adapter=with_axes(read_named_bars),
    mistakes={
        "Those are counts. Turn each into a percentage of all the votes.": lambda ax, votes: _plot_counts(
            ax, votes, 1
        ),
        "Those are proportions. Multiply by 100 for percentages.": lambda ax, votes: _plot_counts(
            ax, votes, 1 / len(votes)
        ),
    },
    hints=[
        "Make a list of names, and a list of heights in the same order.",
        "Then call `ax.bar(names, heights)`, and label both axes.",
    ],
)
def plot_percentages(ax: Axes, votes: list[str]) -> None:
    """`ax.bar` pairs the two lists by index, so we fill both in the same loop."""
    names, heights = [], []
    for label, count in Counter(votes).items():
        names.append(label)
        heights.append(100 * count / len(votes))
    ax.bar(names, heights)
    ax.set_xlabel("class")
    ax.set_ylabel("percentage of the votes")


def _plot_counts(ax: Axes, votes: list[str], factor: float) -> None:
    ax.bar(votes, [factor * votes.count(label) for label in votes])
    ax.set(xlabel="class", ylabel="votes")
