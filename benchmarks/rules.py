"""Rule sets beside C5.0's, on the tables and figures of `rule-peers.csv` in the folder of real tables.

C45ENS_TABLES names that folder. The method was tuned on the development half, on telco and on the
bundled domains.
"""

from functools import partial

import click
import numpy as np
import pandas as pd

from benchmarks.inputs import REAL, half_option, real_folder
from benchmarks.timing import best_times, print_header, print_row
from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import RuleSet, fit, make_learner

WITHOUT_PEERS = "telco"  # a table that `rule-peers.csv` has no figures for
# The heading of each figure. Those of the peers go by their columns in `rule-peers.csv`.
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
    """Our figures on one table. A random third of its rows is for testing."""
    data = load_dataset(REAL[name])
    shuffled_positions = np.argsort(np.random.default_rng(0).permutation(len(data)))
    train = shuffled_positions % 3 != 0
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
    entries = (
        format(figures.get(key, np.nan), ".3f" if key.endswith("error") else ".3g") for key in HEADINGS
    )
    print_row(name, *(entry.replace("nan", "") for entry in entries))


@click.command(help=__doc__)
@half_option
@click.option("--time/--no-time", "timed", default=True, help="Time each fit, and bagging's.")
def main(half: str | None, timed: bool) -> None:
    peers = pd.read_csv(real_folder() / "rule-peers.csv", index_col="data")
    theirs = {name: dict(peers.loc[name]) for name in peers.index}
    names = sorted([*peers.index, WITHOUT_PEERS])
    compared = []
    print_header("Table", *HEADINGS.values())
    for title, its_names in {"development": names[::2], "held-out": names[1::2]}.items():
        if half not in (None, title):
            continue
        rows = {name: theirs.get(name, {}) | measure(name, timed) for name in its_names}
        for name, figures in rows.items():
            show(name, figures)
        with_peers = pd.DataFrame(rows).T.drop(WITHOUT_PEERS, errors="ignore")
        show(f"**{title}, {len(with_peers)} with peers**", summary(with_peers))
        compared.append(with_peers)
    if half is None:
        show(f"**all {len(peers)}**", summary(pd.concat(compared)))


if __name__ == "__main__":
    main()
