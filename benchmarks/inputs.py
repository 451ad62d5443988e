"""The benchmark's tables: those that the core was tuned on, and those kept out of tuning."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.learners import Input
from c45ens import load_domain, read_data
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
SPARSE = "wide-sparse"

# Real tables in the folder that C45ENS_TABLES names, as NAME.arff.gz or NAME.csv.gz with the class last.
_folder = os.environ.get("C45ENS_TABLES")
REAL = {path.name.split(".")[0]: path for path in sorted(Path(_folder).glob("*.gz"))} if _folder else {}
_TUNED_REAL = [
    "magic",
    "first-order-theorem",
    "semeion",
    "abalone-3class",
    "wine-quality-red",
    "plant-species-leaves-margin",
]
TUNED += [SPARSE, *(name for name in _TUNED_REAL if name in REAL)]
HELD_OUT_REAL = [name for name in REAL if name not in TUNED]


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


def generate_sparse(rows: int = 1_080, columns: int = 856, classes: int = 9) -> tuple[Any, Any]:
    """Short texts as words that are there or not. Each class has its own Zipf's law over the words."""
    rng = np.random.default_rng(0)
    y = np.arange(rows) % classes
    zipf = 1 / np.arange(3, columns + 3)
    rates = np.array([zipf + rng.permutation(zipf) for _ in range(classes)]) * 3.5 / zipf.sum()
    X = rng.random((rows, columns)) < rates[y]
    return pd.DataFrame(X, columns=[f"x{a}" for a in range(columns)], dtype=float), y


def load(name: str) -> Input:
    """A generated table, a real one, a domain, or `domain+percent` for one with label noise."""
    if name == SPARSE:
        return Input(name, *generate_sparse())
    if name in GENERATED:
        return Input(name, *generate(*GENERATED[name]))
    domain, _, percent = name.partition("+")
    frame, labels = read_data(REAL[domain]) if domain in REAL else load_domain(domain)
    y = corrupt(labels.cat.codes.to_numpy(), int(percent or 0) / 100, seed=0)
    return Input(name, frame, y.astype(np.int64))
