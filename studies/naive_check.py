"""Looks for a fault of ours where our error rates differ most from the paper's.

It grows a member on a whole training fold, and checks every test of it against tests/tree/naive.py, which
shares no code with the core.
"""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

import click

from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import Task
from c45ens.experiment.splits import make_partition
from c45ens.report.table import Table
from c45ens.tree import Randomization, Tree, TreeSettings
from studies.interpretations import FOLDER
from studies.running import paper_config, write_tables
from tests.tree.naive import NaiveC45
from tests.tree.test_against_naive import assert_same

POOL = Randomization().pool
RANDOMIZED = (("krk", 0.0), ("audiology", 0.2), ("hypo", 0.2), ("krkp", 0.2))
# A smaller node's test is often collapsed if it was a poor draw, so those that remain are no even sample.
MIN_RANKED_CASES = 50


def first_fold(domain: str, noise: float) -> Task:
    """The training cases of the first fold of our run of the paper."""
    config = paper_config()
    partition = make_partition(
        load_dataset(domain), config["seed"], noise, config["evaluation"]["folds"], repeat=0, fold=0
    )
    weights = partition.training_weights()
    return Task(partition.data, weights, TreeSettings(**config["tree"]), seed=0, prunings=(False,))


def ranks(tree: Tree, naive: Any, node: int, cases: list[Any]) -> Iterator[tuple[int, int, int]]:
    """For each test from `node` down: its rank in the naive pool, that pool's size, and its cases.

    Raises ValueError at a test that is not in the pool.
    """
    attribute, threshold = tree.nodes["attribute"][node], tree.nodes["threshold"][node]
    if attribute < 0:
        return
    pool = naive.pool(POOL, cases=cases)
    is_drawn = [
        test.attribute == attribute and (not test.gap or test.gap[0] <= threshold < test.gap[1])
        for test in pool
    ]
    at = is_drawn.index(True)
    yield at + 1, len(pool), len(cases)
    parts = naive.partition(
        {"attribute": attribute, "threshold": threshold, "groups": pool[at].groups}, cases
    )
    for child, part in zip(tree.children(node), parts, strict=True):
        yield from ranks(tree, naive, child, part)


def check_randomized(domain: str, noise: float) -> list[str]:
    """A row of the table. Raises ValueError if the tree has a test that the naive pool lacks."""
    task = first_fold(domain, noise)
    naive = NaiveC45(task.data, task.weights, task.settings)
    found = list(ranks(task.tree(randomization=Randomization(), seed=0), naive, 0, naive.cases))
    large = [(rank, size) for rank, size, n_cases in found if n_cases >= MIN_RANKED_CASES]
    mean_size, mean_rank = fmean(size for _, size in large), fmean(rank for rank, _ in large)
    means = [f"{mean:.2f}" for mean in (mean_size, mean_rank, (mean_size + 1) / 2)]
    return [domain, f"{noise:.0%}", f"{len(found):,}", f"{len(large):,}", *means]


def check_bagged(domain: str) -> str:
    """A note for the table. Raises AssertionError if the tree is not the naive one."""
    task = first_fold(domain, 0.0)
    bag = task.sample(0)
    tree = task.tree(bag)
    assert_same(tree, NaiveC45(task.data, bag, task.settings).grow())
    return f"Of a bagged tree on {domain}, all {tree.node_count:,} nodes are those of the naive tree."


@click.command(help=__doc__)
def main() -> None:
    header = ["domain", "noise", "tests", "large nodes", "mean pool", "mean rank drawn", "expected"]
    remarks = [
        f"Every test is among the naive tree's {POOL} best. The last three columns are over the nodes of at "
        f"least {MIN_RANKED_CASES} cases, and give the rank that an even draw from each pool expects.",
        check_bagged("letter"),
    ]
    rows = [check_randomized(domain, noise) for domain, noise in RANDOMIZED]
    table = Table(
        "One randomized tree on the first fold, beside the naive tree", header, rows, remarks, labels=2
    )
    write_tables(FOLDER / "tables" / "naive-check.md", table)


if __name__ == "__main__":
    main()
