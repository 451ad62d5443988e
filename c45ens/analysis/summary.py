"""Error rates and win-loss-tie counts as data frames: what CSV tables hold and Python users get."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from c45ens.analysis.comparison import WinCount, tallies
from c45ens.analysis.scores import Scores
from c45ens.analysis.significance import find_test
from c45ens.experiment.folder.results import Results


def error_table(results: Results, noise: float | None = None, *, balanced: bool = False) -> pd.DataFrame:
    """Table 1, at the lowest noise rate by default. A gap is a row whose error is missing."""
    scores = Scores(results)
    return error_frame(scores, scores.find_noise(noise), balanced=balanced)


def win_table(results: Results, test: str = "paper") -> pd.DataFrame:
    """Both orders of each pair of methods, at each noise rate, over all the domains run at that rate."""
    find_test(test)
    scores = Scores(results)
    return win_frame(
        {noise: tallies(scores, scores.domains(noise), noise, test) for noise in scores.noises()}
    )


def error_frame(scores: Scores, noise: float, *, balanced: bool = False) -> pd.DataFrame:
    rows = []
    methods = scores.methods(noise)
    for domain in scores.domains(noise):
        for method in methods:
            if score := scores.get(domain, noise, method):
                estimate = score.estimate(balanced=balanced)
                rows.append((domain, method, score.pruning, estimate.error, estimate.limit))
            else:
                rows.append((domain, method, "", np.nan, np.nan))
    return pd.DataFrame(rows, columns=["domain", "method", "pruning", "error", "ci"])


def win_frame(by_noise: Mapping[float, Mapping[tuple[str, str], WinCount]]) -> pd.DataFrame:
    rows = [
        (noise, *pair, *tally.counts) for noise, pairs in by_noise.items() for pair, tally in pairs.items()
    ]
    return pd.DataFrame(rows, columns=["noise", "method", "opponent", "wins", "losses", "ties"])
