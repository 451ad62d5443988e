"""The time that `robust` takes to fit, over boosting's, with clean labels and with 20% noise.

    python -m benchmarks.robust_cost [DOMAIN]... [--folds N]

The domains default to those of configs/robust.yaml, and the splits are that experiment's. Times are the CPU
seconds of one thread for all of a domain's splits, scaled up from the first N folds. Boosting often stops
early, so its mean number of trees is shown too.
"""

import time
from pathlib import Path
from statistics import fmean

import click
import numpy as np
import yaml

from c45ens.datasets.dataset import Dataset
from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import fit, make_learner
from c45ens.experiment.splits import make_partition

CONFIG = Path(__file__).parents[1] / "configs" / "robust.yaml"
FOLDS = 10


def cost(method: str, data: Dataset, noise: float, folds: int) -> tuple[float, float]:
    """The seconds for all of the domain's splits, and the mean number of trees."""
    seconds, sizes = [], []
    for fold in range(1 if data.n_test else folds):
        split = make_partition(data, 0, noise, FOLDS, 0, fold)
        learner, weights = make_learner(method), split.train.astype(float)
        start = time.thread_time()
        model = fit(learner, split.data, weights, seed=split.seed, prune=True)
        seconds.append(time.thread_time() - start)
        sizes.append(model.n_members)
    return fmean(seconds) * (1 if data.n_test else FOLDS), fmean(sizes)


def line(name: str, robust: float, boosting: float) -> str:
    return f"{name:<14}{robust:>10.2f}{boosting:>10.2f}{robust / boosting:>8.2f}"


@click.command(help=__doc__)
@click.argument("domains", nargs=-1)
@click.option("--folds", type=click.IntRange(1, FOLDS), default=2, help="How many folds to time.")
def main(domains: tuple[str, ...], folds: int) -> None:
    domains = domains or yaml.safe_load(CONFIG.read_text(encoding="utf-8"))["domain"]
    for noise in (0.0, 0.2):
        click.echo(
            f"{f'noise {noise:.0%}':<14}{'robust':>10}{'boosting':>10}{'ratio':>8}{'boosted trees':>15}"
        )
        times = []
        for name in domains:
            data = load_dataset(name)
            _ = data.ranks  # shared by both methods, so charged to neither
            (robust, _), (boosting, trees) = (cost(m, data, noise, folds) for m in ("robust", "boosting"))
            times.append((robust, boosting))
            click.echo(f"{line(name, robust, boosting)}{trees:>15.0f}")
        click.echo(line("total", *np.sum(times, axis=0)))
        click.echo(f"{'median ratio':<34}{np.median([r / b for r, b in times]):>8.2f}\n")


if __name__ == "__main__":
    main()
