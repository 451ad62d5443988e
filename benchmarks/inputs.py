"""The benchmark's tables: those that the core was tuned on, and those kept out of tuning."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45ens import load_domain
from c45ens.datasets.domains.catalogue import DOMAINS
from c45ens.experiment.splits import corrupt

TUNED = [
    "sonar",
    "sick",
    "splice",
    "waveform",
    "satimage",
    "letter",
    "krk",
    "shuttle",
    "sick+20",
    "waveform+20",
]

# rows, columns, classes, levels of every other column (0: numeric), share of cells unknown
GENERATED = {
    "wide": (300, 2_000, 2, 0, 0.0),
    "tall": (100_000, 8, 2, 0, 0.0),
    "many-classes": (5_000, 12, 100, 0, 0.0),
    "high-cardinality": (5_000, 8, 3, 300, 0.0),
    "30%-unknown": (5_000, 16, 3, 0, 0.3),
}
HELD_OUT = [*(name for name in DOMAINS if name not in TUNED), *GENERATED]
# Added after the cost of encoding small frames was cut in view of the held-out inputs.
GENERATED |= {
    "small-mixed": (150, 20, 2, 4, 0.0),
    "mid-mixed": (20_000, 30, 5, 12, 0.0),
    "broad": (2_000, 100, 4, 0, 0.02),
}


@dataclass(frozen=True)
class Input:
    """Nine rows in ten are for training."""

    name: str
    frame: pd.DataFrame
    y: NDArray[np.int64]

    @cached_property
    def train(self) -> NDArray[np.bool_]:
        return np.random.default_rng(0).permutation(len(self.y)) % 10 > 0

    @cached_property
    def numbers(self) -> NDArray[np.float32]:
        """One-hot, imputed and in single precision, for the peers that need it. They are not timed for it."""
        table = pd.get_dummies(self.frame, dtype=np.float32)
        return np.ascontiguousarray(table.fillna(table.median()).fillna(0), dtype=np.float32)


def generate(rows: int, columns: int, classes: int, levels: int = 0, unknown: float = 0) -> tuple[Any, Any]:
    """The class is a band of a noisy, nonlinear sum of the first columns."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((columns, rows)).T
    signal = (
        rng.normal(scale=0.3, size=rows) + X[:, 0] * X[:, 1] + X[:, 2] + np.sin(2 * X[:, 3]) + X[:, 4] / 2
    )
    y = signal.argsort().argsort() * classes // rows
    if unknown:
        X[rng.random(X.shape) < unknown] = np.nan
    frame = pd.DataFrame(X, columns=[f"x{a}" for a in range(columns)], copy=False)
    for name in frame.columns[::2] if levels else []:
        frame[name] = pd.Categorical(rng.permutation(levels)[pd.qcut(frame[name], levels, labels=False)])
    return frame, y


def load(name: str) -> Input:
    """A generated table, a domain, or `domain+percent` for one with label noise."""
    if name in GENERATED:
        return Input(name, *generate(*GENERATED[name]))
    domain, _, percent = name.partition("+")
    frame, labels = load_domain(domain)
    y = corrupt(labels.cat.codes.to_numpy(), int(percent or 0) / 100, seed=0)
    return Input(name, frame, y.astype(np.int64))
