"""`c45ens init`."""

import shlex
from pathlib import Path

import click

from c45ens.common.errors import InputError
from c45ens.common.files import write_atomically

STARTER = """\
# An experiment for `c45ens run`. Only `domain` is required.
# `domain`, `method`, `noise` and `ensemble_size` take one value or a list; lists form a grid.

domain:
  - iris                                # a bundled domain: see `c45ens data list`
  - sonar
  # - {path: churn.csv, target: left}   # your own file, relative to this one
  # - data/*.arff                       # many files; `all` is every bundled domain
  # - {path: train.arff, test: test.arff, label: mine, noise: [0, 10%]}

method:
  - c45
  - randomization
  - bagging
  - boosting
  # - {name: randomization, label: top, pool: [2, 5], ensemble_size: 50}
  # - {name: sklearn.ensemble.RandomForestClassifier, label: forest, params: {n_estimators: 200}}

noise: 0               # the share of labels changed to another class, such as [0, 5%, 20%]
noise_kind: uniform    # or flip (to the next class), or boundary (likelier near another class)
pruning: pruned        # pruned, unpruned, inner-cv, or best-on-test (which peeks at the test data)
# ensemble_size: 200   # by default 200, and 100 for boosting

tree:
  variant: release8    # or classic
  confidence: 0.25     # lower prunes more
  min_cases: 2

evaluation:            # a domain with a test set of its own uses that in place of folds
  folds: 10
  repeats: 1
  test: corrected-t    # or paper, mcnemar, 5x2cv-t, 5x2cv-f
  test_labels: noisy   # or clean

seed: 0

# For the whole protocol of Dietterich (2000), put these in place of the keys above. It flatters:
# its pruning peeks at the test data, and its test finds too many differences.
# method: [c45, {name: randomization, combiner: own}, {name: bagging, combiner: own}, boosting]
# pruning: best-on-test
# tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}
# evaluation: {folds: 10, test: paper}
"""


@click.command()
@click.argument(
    "file", default="experiment.yaml", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path)
)
def init(file: Path) -> None:
    """Write a commented starter config to FILE (by default experiment.yaml; - prints it)."""
    if str(file) == "-":
        click.echo(STARTER, nl=False)
        return
    if file.exists():
        raise InputError("it exists already.", "Name a new file, as in `c45ens init study.yaml`.", place=file)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, STARTER)
    click.echo(f"Wrote {file}. Edit it, then run: c45ens run {shlex.quote(str(file))}", err=True)
