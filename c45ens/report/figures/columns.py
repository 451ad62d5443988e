"""What one tree makes of a user's own domain: its first tests, and the columns that it leans on."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from c45ens.common.pictures import short
from c45ens.common.wording import counted
from c45ens.experiment.folder.trees import read_tree
from c45ens.inspection.drawing.diagram import Drawing
from c45ens.models.model import Model
from c45ens.report.canvas import BLUE, Plot, panels
from c45ens.report.view import NotApplicable, ResultSlice, figure_view, on_first_domain
from c45ens.tree import Tree

MAX_BARS = 15


def _stored(chosen: ResultSlice) -> tuple[Model, Tree, str]:
    """The domain's stored model, its tree, and a sentence on what it is."""
    domain = chosen.domain
    model = read_tree(chosen.scores.results.folder, domain)
    if model is None or model.tree is None:
        raise NotApplicable(f"No tree is stored for {domain}.", "Run the config again to store one.")
    return model, model.tree, f"One pruned C4.5 tree, fitted to all {model.n_rows:,} training rows."


@figure_view(
    "importances",
    "Each column's share of the information that one tree gains.",
    scope=on_first_domain,
    order=110,
    in_summary=True,
    listed=False,
)
def importances(chosen: ResultSlice) -> Plot:
    model, _, source = _stored(chosen)
    shares = model.importances()
    if not (used := np.count_nonzero(shares)):
        raise NotApplicable("The tree has no test.")
    order = np.argsort(-shares, kind="stable")[: min(used, MAX_BARS)]
    figure, (ax,) = panels(1, 0.22 * len(order) + 0.3, "Share of the information gained")
    bars = ax.barh(range(len(order)), shares[order], color=BLUE, height=0.65)
    ax.bar_label(bars, [f"{share:.1%}" for share in shares[order]], padding=3, size=9)
    ax.set_yticks(range(len(order)), [short(model.schema.attributes[at].name) for at in order])
    ax.set(xlim=(0, 1.12 * shares.max()), ylim=(len(order) - 0.4, -0.6))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.grid(False, axis="y")
    shown = f"; the first {len(order)} are shown" if used > len(order) else ""
    remarks = [
        source,
        f"It tests {used:,} of {counted(len(shares), 'column')}{shown}.",
        "Of columns that say the same, one may get all the credit.",
    ]
    return Plot(figure, f"Importance of the columns of {short(chosen.domain)}", remarks)


@figure_view("tree", "The top of one tree.", scope=on_first_domain, order=120, in_summary=True, listed=False)
def top_of_tree(chosen: ResultSlice) -> Plot:
    model, tree, source = _stored(chosen)
    drawing = Drawing(tree, model.schema, weighted=model.is_weighted, titled=False)
    figure = Figure(figsize=drawing.inches)
    drawing.paint(figure.subplots(gridspec_kw={"left": 0, "right": 1, "bottom": 0, "top": 1}))
    top = "The top of a" if any(box.is_cut_off for box in drawing.boxes) else "A"
    return Plot(figure, f"{top} tree for {short(model.schema.target)} in {short(chosen.domain)}", [source])
