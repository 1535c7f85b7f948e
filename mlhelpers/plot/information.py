"""Figures of binary search, information content and entropy."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from mlhelpers.models.impurity import compute_entropy
from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import add_legend_above
from mlhelpers.plot.style import BLUE, INK, SKY, assign_styles, format_number, lighten_colour


@use_course_style
def halving(counts: Mapping[Any, int], ax: Axes | None = None) -> Chart:
    """Draw a guessing game in which each question divides the remaining cases as evenly as their order allows.

    Examples
    --------
    >>> halving({"cat": 2, "dog": 1, "fish": 1}).alt
    'Each question halves what is left. Questions needed: cat 1, dog 2, fish 2.'
    """
    ax = ax or create_axes(7.6, 2.7)
    names, edges = list(counts), np.cumsum([0, *counts.values()])
    styles, depths, stack = assign_styles(sorted(names)), {}, [(0, len(names), 0)]
    while stack:
        start, stop, depth = stack.pop()
        if stop - start == 1:
            depths[names[start]] = depth
        else:
            middle = (
                start + 1 + int(np.abs(edges[start + 1 : stop] - (edges[start] + edges[stop]) / 2).argmin())
            )
            stack += [(middle, stop, depth + 1), (start, middle, depth + 1)]
        colour = (
            lighten_colour(styles[names[start]].colour, 0.5)
            if stop - start == 1
            else lighten_colour(SKY, 0.25)
        )
        width = edges[stop] - edges[start]
        ax.add_patch(Rectangle((edges[start], depth - 0.45), width, 0.9, fc=colour, ec="white", lw=3))
        ax.text(
            edges[start] + width / 2, depth, ", ".join(map(str, names[start:stop])), ha="center", va="center"
        )
    max_depth = max(depths.values())
    ax.set(xlim=(0, edges[-1]), ylim=(max_depth + 0.5, -0.5), yticks=range(max_depth + 1), xticks=[])
    ax.set(ylabel="questions asked", xlabel="the width of a box is its proportion of the cases")
    ax.spines[:].set_visible(False)
    description = ", ".join(f"{name} {depth}" for name, depth in depths.items())
    return finish_figure(ax, f"Each question halves what is left. Questions needed: {description}.")


@use_course_style
def surprise(shares: Any, ax: Axes | None = None) -> Chart:
    """Draw the information content log2(1 / p), with the probabilities in `shares` marked.

    Examples
    --------
    >>> surprise([0.25]).alt
    'Surprise falls as the probability grows: 2 bits at 0.25.'
    """
    ax = ax or create_axes(6, 3.6)
    grid = np.geomspace(0.02, 1, 200)
    ax.plot(grid, np.log2(1 / grid), color=BLUE, lw=2)
    marked = {float(probability): float(np.log2(1 / probability)) for probability in shares}
    for probability, bits in marked.items():
        ax.plot(probability, bits, "o", color=INK, clip_on=False)
        ax.annotate(format_number(bits), (probability, bits), (6, 6), textcoords="offset points")
    ax.set(xlabel="probability", ylabel="surprise (bits)", xlim=(0, 1.05), ylim=(0, 5.5))
    ax.set_xticks([0, 0.125, 0.25, 0.5, 0.75, 1], ["0", "1/8", "1/4", "1/2", "3/4", "1"])
    ax.grid()
    description = ", ".join(
        f"{format_number(bits)} bits at {format_number(probability)}" for probability, bits in marked.items()
    )
    return finish_figure(ax, f"Surprise falls as the probability grows: {description}.")


@use_course_style
def entropy_blocks(counts: Any, ax: Axes | None = None) -> Chart:
    """Draw a block for each class, of width p and height log2(1 / p). Their total area is the entropy.

    `counts` is a dictionary or Series from class to count.

    Examples
    --------
    >>> entropy_blocks({"cat": 2, "dog": 1, "fish": 1}).alt
    'Blocks of probability × surprise: cat 0.5 × 1, dog 0.25 × 2, fish 0.25 × 2. The entropy is 1.5 bits.'
    """
    counts = dict(counts)
    if (total := sum(counts.values())) == 0:
        raise ValueError("Every count is 0, so the probabilities are undefined. Raise at least one count.")
    ax = ax or create_axes(6, 3.9)
    styles, left, handles, descriptions, top = assign_styles(sorted(counts)), 0.0, [], [], 3.0
    for label, count in counts.items():
        handles.append(Patch(color=styles[label].colour, label=str(label)))
        if count:
            probability, bits = float(count / total), float(np.log2(total / count))
            ax.add_patch(Rectangle((left, 0), probability, bits, fc=styles[label].colour, ec="white", lw=1.5))
            descriptions.append(f"{label} {format_number(probability)} × {format_number(bits)}")
            left, top = left + probability, max(top, bits)
    entropy = float(compute_entropy(np.array(list(counts.values()))))
    ax.axhline(entropy, color=INK, ls="--", clip_on=False)
    ax.annotate(f" entropy\n {entropy:.3f}", (1, entropy), va="center", annotation_clip=False)
    ax.set(xlim=(0, 1), ylim=(0, np.ceil(top) + 0.2), xlabel="probability", ylabel="surprise (bits)")
    ax.set(xticks=[0, 0.5, 1], yticks=range(int(np.ceil(top)) + 1))
    add_legend_above(ax, handles)
    return finish_figure(
        ax,
        f"Blocks of probability × surprise: {', '.join(descriptions)}. The entropy is {format_number(entropy)} bits.",
    )


@use_course_style
def entropy_curve(yes: int, no: int, ax: Axes | None = None) -> Chart:
    """Draw the binary entropy function, with the proportion of `yes` to `no` marked.

    Examples
    --------
    >>> entropy_curve(1, 1).alt
    'An arch from 0 up to 1 bit and back. 1 yes and 1 no have 1 bits.'
    """
    ax = ax or create_axes(6, 3.6)
    counts = np.array([*zip(range(401), range(400, -1, -1), strict=True), (yes, no)])
    sizes = counts.sum(axis=1)
    shares, bits = counts[:, 0] / sizes, compute_entropy(counts)
    ax.plot(shares[:-1], bits[:-1], color=BLUE, lw=2)
    ax.plot(shares[-1], bits[-1], "o", color=INK, clip_on=False)
    ax.annotate(f"{yes} yes, {no} no", (shares[-1], bits[-1]), (8, 6), textcoords="offset points")
    ax.set(xlabel="proportion of yes", ylabel="entropy (bits)", xlim=(0, 1), ylim=(0, 1.12))
    ax.grid()
    return finish_figure(
        ax, f"An arch from 0 up to 1 bit and back. {yes} yes and {no} no have {format_number(bits[-1])} bits."
    )
