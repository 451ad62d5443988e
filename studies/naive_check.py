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
from c45ens.tree import Randomization, Tree, TreeSettings
from studies.running import paper_config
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
    weights = partition.data.training_weights(partition.train)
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


def check_randomized(domain: str, noise: float) -> str:
    task = first_fold(domain, noise)
    naive = NaiveC45(task.data, task.weights, task.settings)
    found = list(ranks(task.tree(randomization=Randomization(), seed=0), naive, 0, naive.cases))
    large = [(rank, size) for rank, size, n_cases in found if n_cases >= MIN_RANKED_CASES]
    mean_size, mean_rank = fmean(size for _, size in large), fmean(rank for rank, _ in large)
    return (
        f"Randomized tree on {domain}, {noise:.0%} noise: all {len(found):,} tests are among the naive best "
        f"{POOL}. At the {len(large):,} large nodes, the pool holds {mean_size:.1f} tests on average. "
        f"The mean rank drawn is {mean_rank:.2f}, and an even draw expects {(mean_size + 1) / 2:.2f}."
    )


def check_bagged(domain: str) -> str:
    task = first_fold(domain, 0.0)
    bag = task.sample(0)
    tree = task.tree(bag)
    assert_same(tree, NaiveC45(task.data, bag, task.settings).grow())
    return f"Bagged tree on {domain}: all {tree.node_count:,} nodes are those of the naive tree."


@click.command(help=__doc__)
def main() -> None:
    click.echo(check_bagged("letter"))
    for domain, noise in RANDOMIZED:
        click.echo(check_randomized(domain, noise))


if __name__ == "__main__":
    main()
