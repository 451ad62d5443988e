"""Small tables for the tests of models, exports and the commands that use them."""

import numpy as np
import pandas as pd
from click.testing import CliRunner

from c45ens import C45Classifier
from c45ens.cli.main import main

AWKWARD = ["x,y", "O'Neil", "<=50K", "é", "5%_&", "=1+1"]


def mixed(n=120, seed=0, noise=0.0):
    """Numbers, words, dates and unknowns, with a class that depends on the first three."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size": rng.normal(size=n).round(2),
            "colour": rng.choice(["red", "green", "blue"], n),
            "since": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 999, n), unit="D"),
            "noise": rng.random(n).round(2),
        }
    )
    truth = ((X["size"] > 0) ^ (X["colour"] == "red")) | (X["since"] > "2022-03-01")
    y = pd.Series(np.where(truth ^ (rng.random(n) < noise), "yes", "no"), name="left")
    X.loc[::11, "size"] = np.nan
    X.loc[5::13, "colour"] = None
    return X, y


def awkward():
    """Each awkward level has itself as its class."""
    return pd.DataFrame({"a:b|c": AWKWARD * 4}), pd.Series(AWKWARD * 4, name="class")


def chain(n):
    """A tree with a level per row: classes alternate, and each row outweighs the one before."""
    rows = np.arange(n)
    tree = C45Classifier(variant="classic", min_cases=1, prune=False, weighting="counts")
    return tree.fit(rows[:, None], rows % 2, sample_weight=1.01**rows)


def c45ens(*words, status=0):
    result = CliRunner().invoke(main, list(map(str, words)), prog_name="c45ens", catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result
