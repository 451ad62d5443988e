"""The benchmarks' tables: bundled domains, generated tables and real ones.

The real tables are the files NAME.arff.gz and NAME.csv.gz, with the class last, in the folder that the
environment variable C45ENS_TABLES names. Without it, the benchmarks leave them out.
"""

import os
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import pandas as pd

from benchmarks.learners import Input
from c45ens import load_domain, read_data
from c45ens.datasets.domains.catalogue import DOMAINS
from c45ens.experiment.splits import corrupt


class Shape(NamedTuple):
    """The arguments of `generate`."""

    rows: int
    columns: int
    classes: int
    levels: int = 0
    unknown: float = 0.0


GENERATED = {
    "wide": Shape(300, 2_000, classes=2),
    "tall": Shape(100_000, 8, classes=2),
    "many-classes": Shape(5_000, 12, classes=100),
    "high-cardinality": Shape(5_000, 8, classes=3, levels=300),
    "30%-unknown": Shape(5_000, 16, classes=3, unknown=0.3),
}
# These are in neither `TUNED` nor `HELD_OUT`, and run only when they are named.
GENERATED_ON_REQUEST = {
    "small-mixed": Shape(150, 20, classes=2, levels=4),
    "mid-mixed": Shape(20_000, 30, classes=5, levels=12),
    "broad": Shape(2_000, 100, classes=4, unknown=0.02),
}
WIDE_SPARSE = "wide-sparse"  # the table of `generate_sparse`

_folder = os.environ.get("C45ENS_TABLES")
REAL_FOLDER = Path(_folder) if _folder else None
REAL = {path.name.split(".")[0]: path for path in sorted(REAL_FOLDER.glob("*.gz"))} if REAL_FOLDER else {}

# The tables that the core's speed was tuned on, and those that were kept out of tuning.
_TUNED_DOMAINS = ["sonar", "sick", "splice", "waveform", "satimage", "letter", "krk", "shuttle"]
_TUNED_REAL = [
    "magic",
    "first-order-theorem",
    "semeion",
    "abalone-3class",
    "wine-quality-red",
    "plant-species-leaves-margin",
]
TUNED = [
    *_TUNED_DOMAINS,
    "sick+20",
    "waveform+20",
    WIDE_SPARSE,
    *(name for name in _TUNED_REAL if name in REAL),
]
HELD_OUT = [*(name for name in DOMAINS if name not in TUNED), *GENERATED]
HELD_OUT_REAL = [name for name in REAL if name not in TUNED]

# For the methods that were developed on some of the real tables, and are judged on the others.
half_option = click.option("--half", type=click.Choice(["development", "held-out"]), help="[default: both]")


def real_folder() -> Path:
    """The folder of real tables. If there is none, the command says so and ends without failing."""
    if REAL_FOLDER is None:
        click.echo("Skipped: C45ENS_TABLES should name a folder of tables, as .arff.gz or .csv.gz files.")
        raise click.exceptions.Exit
    return REAL_FOLDER


def generate(rows: int, columns: int, classes: int, levels: int = 0, unknown: float = 0) -> tuple[Any, Any]:
    """A frame and its classes, which are equal bands of a noisy, nonlinear sum of the first five columns.

    With `levels`, every other column is nominal, with that many. `unknown` is the share of unknown values.
    """
    rng = np.random.default_rng(0)
    X = rng.standard_normal((columns, rows)).T
    signal = (
        rng.normal(scale=0.3, size=rows) + X[:, 0] * X[:, 1] + X[:, 2] + np.sin(2 * X[:, 3]) + X[:, 4] / 2
    )
    ranks = signal.argsort().argsort()
    y = ranks * classes // rows
    if unknown:
        X[rng.random(X.shape) < unknown] = np.nan
    frame = pd.DataFrame(X, columns=[f"x{a}" for a in range(columns)], copy=False)
    if levels:
        for name in frame.columns[::2]:
            shuffled = rng.permutation(levels).tolist()  # to hide their order
            quantiles = pd.qcut(frame[name], levels, labels=shuffled)
            frame[name] = pd.Categorical(quantiles, categories=range(levels), ordered=False)
    return frame, y


def generate_sparse(rows: int = 1_080, columns: int = 856, classes: int = 9) -> tuple[Any, Any]:
    """Short texts as words that are there or not. Each class has its own Zipf's law over the words."""
    rng = np.random.default_rng(0)
    y = np.arange(rows) % classes
    zipf = 1 / np.arange(3, columns + 3)
    # A text has about seven words: half from the law that all classes share, and half from its class's.
    rates = np.array([zipf + rng.permutation(zipf) for _ in range(classes)]) * 3.5 / zipf.sum()
    X = rng.random((rows, columns)) < rates[y]
    return pd.DataFrame(X, columns=[f"x{a}" for a in range(columns)], dtype=float), y


def load(name: str) -> Input:
    """A generated table, a real one, a domain, or `domain+percent` for one with label noise."""
    if name == WIDE_SPARSE:
        return Input(name, *generate_sparse())
    if shape := (GENERATED | GENERATED_ON_REQUEST).get(name):
        return Input(name, *generate(*shape))
    domain, _, percent = name.partition("+")
    frame, labels = read_data(REAL[domain]) if domain in REAL else load_domain(domain)
    y = corrupt(labels.cat.codes.to_numpy(), int(percent or 0) / 100, seed=0)
    return Input(name, frame, y.astype(np.int64))
