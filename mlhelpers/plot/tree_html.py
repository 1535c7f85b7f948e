"""A whole tree as a web page, in which each subtree is a `<details>` element that expands and collapses."""

from html import escape

from mlhelpers.models.tree.formatting import format_condition, format_prediction, format_samples
from mlhelpers.models.tree.node import Node
from mlhelpers.plot.style import BLUE, ORANGE, assign_styles, lighten_colour

OPEN_DEPTH = 2  # nodes above this depth start expanded
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Decision tree</title>
<style>
body {{ font: 16px/1.7 system-ui, sans-serif; color: #222; background: white; margin: 1.5rem; overflow-wrap: anywhere }}
details > :not(summary) {{ margin-left: 0.35em; padding-left: 1.1em; border-left: 1px solid #ccc }}
details > div {{ text-indent: 1.05em }}
summary {{ cursor: pointer }} summary::marker {{ color: {color} }}
b {{ padding: 0 0.35em; border-radius: 3px }} small {{ color: #595959; font-size: 0.9em }}
</style>
<h1>Decision tree</h1>
<p>{summary} Click a split to expand or collapse it. The counts are those of the training set.</p>
{nodes}
</html>
"""


def render_tree_html(root: Node) -> str:
    """Return the page for the tree at `root`. It has no script, and needs no other file."""
    styles, parts, open_count = assign_styles(root.classes), [], 0
    for node in root.walk():
        parts.append("</details>" * (open_count - node.depth))
        open_count = node.depth
        condition, counts = (
            escape(format_condition(node)) if node.depth else "all examples",
            escape(format_samples(node)),
        )
        if not node.is_leaf:
            open_count += 1
            state = " open" if node.depth < OPEN_DEPTH else ""
            details = f"<small>({counts}; {node.n_leaves:,} leaves)</small>"
            parts.append(f"<details{state}><summary>{condition} {details}</summary>")
        else:
            color = lighten_colour(styles[node.label].colour if node.classes else ORANGE, 0.45)
            prediction = f'<b style="background: {color}">{escape(format_prediction(node))}</b>'
            parts.append(f"<div>{condition}: {prediction} <small>({counts})</small></div>")
    parts.append("</details>" * open_count)
    summary = f"Leaves: {root.n_leaves:,}. Depth: {root.tree.depths[-1]:,}."
    return PAGE.format(color=BLUE, summary=summary, nodes="\n".join(filter(None, parts)))
