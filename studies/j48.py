"""Tree sizes beside those of Weka's J48, and the two details that account for the difference.

J48 never cuts between very close values, and prunes with the exact normal quantile. This needs Java and
python-weka-wrapper3.
"""

import re
import tempfile
from pathlib import Path
from statistics import NormalDist
from typing import Any
from unittest.mock import patch

import click
import numpy as np

from benchmarks.learners import Input, run_weka, write_arff
from benchmarks.timing import print_header, print_row
from c45ens import C45Classifier, load_domain
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from c45ens.tree import TreeSettings
from tests.tree import naive

GAP = 1e-5  # J48 never cuts between closer values


def j48_size(data: Input) -> int:
    with tempfile.TemporaryDirectory() as folder:
        file = write_arff(Path(folder, "all.arff"), data, np.ones(len(data.y), bool))
        printed = run_weka("weka.classifiers.trees.J48", "-no-cv", "-t", file)
    return int(re.findall(r"Size of the tree :\s+(\d+)", printed)[0])


def size_with_exact_quantile(domain: str, min_gap: float) -> int:
    """By the tests' plain C4.5, since ours has only the original's table of deviates."""

    def size(node: dict[str, Any]) -> int:
        return 1 + sum(map(size, node.get("children", [])))

    data = load_dataset(domain, ReadOptions())
    plain: Any = naive.NaiveC45
    learner = plain(data, np.ones(len(data)), TreeSettings(min_gap=min_gap))
    with patch.object(naive, "deviate", lambda confidence: NormalDist().inv_cdf(1 - confidence)):
        return size(learner.prune(learner.grow()))


@click.command(help=__doc__)
@click.argument("domains", nargs=-1)
def main(domains: tuple[str, ...]) -> None:
    print_header("nodes", "ours", "min_gap", "exact quantile", "both", "J48")
    for domain in domains or ("glass", "breast-w"):
        X, y = load_domain(domain)
        ours = [C45Classifier(min_gap=gap).fit(X, y).tree_.node_count for gap in (0, GAP)]
        exact = [size_with_exact_quantile(domain, gap) for gap in (0, GAP)]
        theirs = j48_size(Input(domain, X, np.array(y.cat.codes, np.int64)))
        print_row(domain, *map(str, [*ours, *exact, theirs]))


if __name__ == "__main__":
    main()
