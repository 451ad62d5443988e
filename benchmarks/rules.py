"""Rule sets beside C5.0's, on the tables and figures of `rule-peers.csv` in the folder `C45ENS_TABLES`.

The method was tuned on the development half, on telco and on the bundled domains.
"""

import os
from functools import partial
from pathlib import Path

import click
import numpy as np
import pandas as pd

from benchmarks.tables import files, half_option, names_in
from benchmarks.timing import best_times, print_header, print_row
from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import RuleSet, fit, make_learner

HEADINGS = {
    "rules": "Rules",
    "conditions": "Conditions",
    "error": "Error",
    "c50_rules": "C5.0's rules",
    "c50_conditions": "C5.0's conditions",
    "c50_error": "C5.0's error",
    "jrip_rules": "JRip's rules",
    "jrip_error": "JRip's error",
    "part_rules": "PART's rules",
    "part_error": "PART's error",
    "tree_error": "Tree's error",
    "time": "Time over bagging's",
}


def measure(name: str, timed: bool) -> dict[str, float]:
    data = load_dataset(files()[name])
    train = (np.arange(len(data)) % 3 != 0)[np.argsort(np.random.default_rng(0).permutation(len(data)))]
    rules, tree, bagging = (
        partial(fit, make_learner(method), data, train.astype(float), seed=0, prune=True)
        for method in ("rules", "c45", "bagging")
    )
    rule_set = rules()
    assert isinstance(rule_set, RuleSet)
    error, tree_error = ((model.predict(data.X) != data.y)[~train].mean() for model in (rule_set, tree()))
    figures = {"rules": len(rule_set.premises), "conditions": rule_set.n_tests, "error": error}
    ours, theirs = best_times([rules, bagging], 0.1) if timed else (np.nan, np.nan)
    return figures | {"tree_error": tree_error, "time": ours / theirs}


def summary(table: pd.DataFrame) -> dict[str, float]:
    """Mean errors; the rest are geometric means, in which a count of 0 is 1."""
    return {
        key: table[key].mean() if key.endswith("error") else np.exp(np.log(table[key].replace(0, 1)).mean())
        for key in HEADINGS
    }


def show(name: str, figures: dict[str, float]) -> None:
    cells = (format(figures.get(key, np.nan), ".3f" if key.endswith("error") else ".3g") for key in HEADINGS)
    print_row(name, *(cell.replace("nan", "") for cell in cells))


@click.command(help=__doc__)
@half_option
@click.option("--time/--no-time", "timed", default=True, help="Time each fit, and bagging's.")
def main(half: str | None, timed: bool) -> None:
    names_in(None)  # stops if there is no folder
    peers = pd.read_csv(Path(os.environ["C45ENS_TABLES"]) / "rule-peers.csv", index_col="data")
    names, done = sorted([*peers.index, "telco"]), []
    theirs = {name: dict(peers.loc[name]) for name in peers.index}
    print_header("Table", *HEADINGS.values())
    for title, part in {"development": names[::2], "held-out": names[1::2]}.items():
        if half in (None, title):
            rows = {name: theirs.get(name, {}) | measure(name, timed) for name in part}
            for name, figures in rows.items():
                show(name, figures)
            done.append(pd.DataFrame(rows).T.drop("telco", errors="ignore"))
            show(f"**{title}, {len(done[-1])} with peers**", summary(done[-1]))
    if not half:
        show(f"**all {len(peers)}**", summary(pd.concat(done)))


if __name__ == "__main__":
    main()
