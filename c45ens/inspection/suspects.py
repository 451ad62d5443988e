"""The training rows whose labels a model doubts, as one table for every interface."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45ens.models.model import Model


def suspect_columns(model: Model, labels: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """`labels` spells each class of the model. Rows are positions in the training data, from 0."""
    verdicts = model.record["verdicts"]
    return {
        "row": np.array(model.record["suspects"], dtype=np.intp),
        "label": labels.take(np.array(verdicts["label"], dtype=np.intp)),
        "suggested": labels.take(np.array(verdicts["suggested"], dtype=np.intp)),
        "score": np.array(verdicts["score"], dtype=np.float64),
    }
