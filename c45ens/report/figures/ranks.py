"""The methods' mean ranks across domains, and which of them cannot be told apart."""

from collections.abc import Sequence

from c45ens.analysis.ranking import standings
from c45ens.analysis.scores import Scores
from c45ens.common.wording import counted
from c45ens.report import notes
from c45ens.report.figures.canvas import BLUE, GREY, Plot, method_name, panels
from c45ens.report.figures.choices import lacking


def ranks(scores: Scores, *, noise: float | None = None, methods: Sequence[str] = ()) -> Plot:
    """Mean ranks across the domains, with Friedman's test and Wilcoxon-Holm."""
    noise = scores.find_noise(noise)
    found = standings(scores, noise, methods)
    if not found.testable:
        message = "Ranking needs at least two methods with results on at least two domains."
        raise lacking(scores, message, scores.domains(noise), noise)
    count, groups = len(found.methods), found.groups
    figure, (ax,) = panels(1, 0.3 * count + 0.4, f"Mean rank (1 is the {scores.metric.best})")
    ax.plot(found.mean_ranks, range(count), "o", color=BLUE, ms=7, clip_on=False)
    for at, rank in enumerate(found.mean_ranks):
        ax.annotate(f"{rank:.2f}", (rank, at), xytext=(7, 0), textcoords="offset points", va="center", size=9)
    # The bars stand to the right of the scale, each in a lane of its own.
    span = count - 1
    for lane, group in enumerate(groups):
        x = count + span * (0.14 + 0.03 * lane)
        ax.plot([x, x], [min(group) - 0.15, max(group) + 0.15], color=GREY, lw=3.5, solid_capstyle="butt")
    ax.set_yticks(range(count), [method_name(scores, method) for method in found.methods])
    ax.set_xticks(range(1, count + 1, 1 + count // 15))
    ax.spines["bottom"].set_bounds(1, count)
    ax.set(xlim=(1 - span * 0.04, count + span * (0.14 + 0.03 * len(groups))), ylim=(count - 0.5, -0.5))
    return Plot(
        figure,
        f"Mean rank{notes.by_metric(scores)} on {counted(len(found.domains), 'domain')}, "
        f"{notes.at_noise(noise)}",
        [
            f"Friedman's test that all rank alike: {notes.p_value(found.friedman_p)}.",
            "A bar joins methods that it and Wilcoxon's test with Holm's adjustment do not tell apart."
            if groups
            else "Wilcoxon's test with Holm's adjustment tells each method from the next.",
            f"Estimated by {notes.split_name(scores, found.domains)}.",
            *notes.caveats(scores, scores.domains(noise), [noise]),
        ],
    )
