"""What one tree makes of a user's own domain: its first tests, and the columns that it leans on."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from c45ens.analysis.scores import Scores
from c45ens.common.wording import counted
from c45ens.experiment.folder.trees import read_tree
from c45ens.models.model import Model
from c45ens.report.figures.canvas import BLUE, WIDTH, Plot, panels, short
from c45ens.report.figures.choices import NotApplicable
from c45ens.tree import Tree
from c45ens.tree.export.drawing import MAX_LINES, draw

MOST_BARS = 15
# What a page's width holds in letters that can still be read.
MOST_LINES, MOST_DEPTH = 20, 3
LINE = 0.28  # inches
WHOLE = {"left": 0.01, "right": 0.99, "bottom": 0, "top": 1}  # the drawing sizes its letters by this


def _stored(scores: Scores, domain: str) -> tuple[Model, Tree, str]:
    model = read_tree(scores.results.folder, domain)
    if model is None or model.tree is None:
        raise NotApplicable(f"No tree is stored for {domain}.", "Run the config again to store one.")
    return model, model.tree, f"One pruned C4.5 tree, fitted to all {model.n_rows:,} training rows."


def importances(scores: Scores, domain: str) -> Plot:
    model, _, source = _stored(scores, domain)
    shares = model.importances()
    if not (used := np.count_nonzero(shares)):
        raise NotApplicable("The tree has no test.")
    order = np.argsort(-shares, kind="stable")[: min(used, MOST_BARS)]
    figure, (ax,) = panels(1, 0.22 * len(order) + 0.3, "Share of the information gained")
    bars = ax.barh(range(len(order)), shares[order], color=BLUE, height=0.65)
    ax.bar_label(bars, [f"{share:.1%}" for share in shares[order]], padding=3, size=9)
    ax.set_yticks(range(len(order)), [short(model.schema.attributes[at].name) for at in order])
    ax.set(xlim=(0, 1.12 * shares.max()), ylim=(len(order) - 0.4, -0.6))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.grid(False, axis="y")
    shown = f"; the first {len(order)} are shown" if used > len(order) else ""
    said = [
        source,
        f"It tests {used:,} of {counted(len(shares), 'column')}{shown}.",
        "Of columns that say the same, one may get all the credit.",
    ]
    return Plot(figure, f"Importance of the columns of {short(domain)}", said)


def top_of_tree(scores: Scores, domain: str) -> Plot:
    model, tree, source = _stored(scores, domain)
    depth, lines = _readable_depth(tree.in_full())
    if lines > MAX_LINES:
        raise NotApplicable("The first test has too many branches to draw.")
    figure = Figure(figsize=(WIDTH, LINE * (lines + 1)))
    draw(tree, model.schema, max_depth=depth, ax=figure.subplots(gridspec_kw=WHOLE))
    cut = depth < tree.depths.max()
    said = [
        source,
        f"It has {counted(tree.leaf_count, 'leaf', 'leaves')}.",
        *(["A dashed box stands for a subtree."] if cut else []),
        "In brackets: the cases that arrive, and after a slash the errors that C4.5 expects of a leaf there.",
    ]
    return Plot(figure, f"{'The top of a' if cut else 'A'} tree for {short(domain)}", said)


def _readable_depth(tree: Tree) -> tuple[int, int]:
    """The depth to draw, and how many lines that takes. The first test is always drawn."""
    inner = tree.depths[tree.nodes["n_children"] > 0]
    lines = np.cumsum(np.bincount(tree.depths)) - np.r_[0, np.cumsum(np.bincount(inner))]
    depth = int(np.count_nonzero(lines[1:2]) + np.count_nonzero(lines[2 : MOST_DEPTH + 1] <= MOST_LINES))
    return depth, int(lines[depth])
