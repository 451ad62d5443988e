"""Out-of-fold predictions, by row."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from c45ens.analysis.scores import Scores
from c45ens.common.arrays import Ints


def prediction_frames(scores: Scores, domain: str, noise: float, row_numbers: Ints) -> Iterator[pd.DataFrame]:
    """A frame for each method that has results: its answer for each row tested, in the rows' order."""
    classes = np.array(scores.results.domains[domain].classes, dtype=object)
    for method in scores.methods(noise):
        if not (score := scores.get(domain, noise, method)):
            continue
        frames = []
        for split in score.splits(probabilities=True):
            assert split.rows is not None  # the run has just been made
            proba = np.full((len(split.rows), len(classes)), np.nan) if split.proba is None else split.proba
            columns = {
                "row": row_numbers[split.rows],
                "method": method,
                **({"repeat": split.repeat} if len(score.errors) > 1 else {}),
                "fold": split.fold,
                **({} if split.weights is None else {"weight": split.weights}),
                "label": classes[split.truth],
                "prediction": classes[split.prediction],
                **{f"proba_{name}": column for name, column in zip(classes, proba.T, strict=True)},
            }
            frames.append(pd.DataFrame(columns))
        yield pd.concat(frames).sort_values("row", kind="stable", ignore_index=True)
