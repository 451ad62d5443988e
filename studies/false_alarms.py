"""How often the product finds a difference where there is none, and how often its intervals hold the truth.

Every trial draws a new table and runs a whole experiment on it, from reading the table to the verdict.

\b
tables  For each kind of table: the verdict on pure noise, two equal learners, and coverage.
tests   Each significance test on two equal learners, on plain tables.
ranks   The tests over many domains, on three methods whose losses are drawn alike.
"""

from collections.abc import Callable, Iterable
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn import metrics

from c45ens.analysis.comparison import compare
from c45ens.analysis.metrics import METRICS
from c45ens.analysis.ranking import friedman, wilcoxon
from c45ens.analysis.scores import Scores
from c45ens.analysis.significance import LEVEL
from c45ens.ensembles import fit, make_learner
from c45ens.experiment.config.one_table import DEFAULT_METHODS
from c45ens.experiment.config.plan import Plan, load_plan
from c45ens.experiment.running.executors import Threads
from c45ens.experiment.running.runner import run_plan
from c45ens.experiment.splits import make_partition
from c45ens.report.table import Table
from c45ens.report.verdict import Verdict
from studies.null_tables import COLUMNS, KINDS, ONE_BLOCK, ROWS, Kind, Random, plain
from studies.running import RESULTS, write_tables

FOLDS = 5  # as in `c45ens evaluate`
ENSEMBLE_SIZE = 25
REPEATS = 5  # of the equal learners' folds, which is where repeats could pass for evidence
SIGNAL = 1.0  # between the classes' means, in standard deviations
FRESH_ROWS = 24_000
EQUALS = [
    {"name": "studies.null_tables.ONE_BLOCK", "label": label, "options": {"block": block}}
    for block, label in enumerate(["first", "second"])
]
# The true scores come from scikit-learn, and not from the code under test.
TRUE_SCORES: dict[str, Callable[..., float]] = {
    "error": lambda y, proba, **weights: metrics.zero_one_loss(y, proba > 0.5, **weights),
    "auc": metrics.roc_auc_score,
    "brier": metrics.brier_score_loss,
}
# Each design's repeats and folds, and the tests that fit it. One fold is train/test.
DESIGNS = {
    "10 folds": (1, 10, ["paper", "corrected-t", "mcnemar"]),
    "3 repeats of 10 folds": (3, 10, ["paper", "corrected-t"]),
    "5 repeats of 2 folds": (5, 2, ["5x2cv-t", "5x2cv-f"]),
    "train on 2/3, test on 1/3": (1, 1, ["paper", "mcnemar"]),
}
DOMAIN_COUNTS = (2, 3, 5, 8, 10, 15, 20, 30)
TIED_VALUES = 4  # so a quarter of the differences are zero, and the rest have three sizes

Findings = dict[Any, bool]


def experiment(
    table: pd.DataFrame, options: dict[str, Any], folder: Path, **config: Any
) -> tuple[Plan, Scores]:
    plan = load_plan({"domain": {"data": table, "target": "y", **options}, **config})
    return plan, Scores(run_plan(plan, folder, Threads(1)))


def on_noise(kind: Kind, random: Random, folder: Path) -> Findings:
    """Whether the verdict calls any of `evaluate`'s methods better than the baseline."""
    config = {"method": ["majority", *DEFAULT_METHODS], "ensemble_size": ENSEMBLE_SIZE}
    _, scores = experiment(
        kind.draw(random, 0, ROWS), kind.options, folder, **config, evaluation={"folds": FOLDS}
    )
    return {"better than the baseline": bool(Verdict.on(scores).better_than_baseline)}


def on_equals(kind: Kind, random: Random, folder: Path) -> Findings:
    evaluation = {"folds": FOLDS, "repeats": REPEATS}
    table = kind.draw(random, SIGNAL, ROWS)
    _, scores = experiment(table, kind.options, folder, method=EQUALS, evaluation=evaluation)
    verdict = Verdict.on(scores)
    return {"equals differ": all(score.series.method == "majority" for score in verdict.as_good)}


def coverage(kind: Kind, random: Random, folder: Path) -> Findings:
    """Whether each interval holds the mean score of the folds' own models on fresh rows."""
    table, fresh = kind.draw(random, SIGNAL, ROWS), kind.draw(random, SIGNAL, FRESH_ROWS)
    plan, scores = experiment(table, kind.options, folder, method=EQUALS[:1], evaluation={"folds": FOLDS})
    data, probas = plan.datasets["data"], []
    for fold in range(FOLDS):
        weights = make_partition(data, 0, 0.0, FOLDS, repeat=0, fold=fold).training_weights()
        tree = fit(make_learner(ONE_BLOCK), data, weights, seed=0, prune=True)
        probas.append(tree.predict_proba(fresh[COLUMNS].to_numpy(float))[:, data.schema.classes.index("yes")])
    findings, y = {}, (fresh["y"] == "yes").to_numpy()
    for name, true_score in TRUE_SCORES.items():
        score = scores["data", 0.0, "first"].by(METRICS[name])
        truth = np.mean(
            [true_score(y, proba.clip(0, 1), sample_weight=fresh.get("weight")) for proba in probas]
        )
        if not np.isnan(score.pooled):
            findings[f"{score.metric.noun} covered"] = bool(abs(score.pooled - truth) <= score.limit)
    return findings


def by_each_test(random: Random, folder: Path) -> Findings:
    table, findings = plain(random, SIGNAL, ROWS), {}
    table.iloc[2 * ROWS // 3 :].to_csv(folder / "test.csv", index=False)
    for design, (repeats, folds, tests) in DESIGNS.items():
        rows, options = (
            (table, {}) if folds > 1 else (table.iloc[: 2 * ROWS // 3], {"test": folder / "test.csv"})
        )
        evaluation = {"folds": max(folds, 2), "repeats": repeats}
        _, scores = experiment(
            rows, options, folder / design.replace("/", "-"), method=EQUALS, evaluation=evaluation
        )
        for test in tests:
            findings[design, test] = bool(
                compare(scores["data", 0.0, "first"], scores["data", 0.0, "second"], test).outcome
            )
    return findings


def rates(trial: Callable[[Random, Path], Findings], trials: int, seed: int) -> dict[Any, str]:
    """How often each finding comes, over independent trials on all cores."""

    def run(number: int) -> Findings:
        with TemporaryDirectory() as folder, chdir(folder):  # a run leaves a mark in the working directory
            return trial(np.random.default_rng([seed, number]), Path(folder))

    found = pd.DataFrame(Parallel(n_jobs=-1)(delayed(run)(number) for number in range(trials)))
    return {finding: f"{found[finding].mean():.1%}" for finding in found}


def by_kind_of_table(trials: int, seed: int, kinds: Iterable[str] = KINDS) -> Table:
    rows = {}
    for name in kinds:
        parts = (
            rates(partial(trial, KINDS[name]), trials, seed) for trial in (on_noise, on_equals, coverage)
        )
        rows[name] = {finding: rate for part in parts for finding, rate in part.items()}
    title = f"False alarms at the 5% level and coverage at 95%, in {trials} trials with seed {seed}"
    header = list(next(iter(rows.values())))
    return Table(
        title, ["table", *header], [[name, *(row[one] for one in header)] for name, row in rows.items()]
    )


def by_test(trials: int, seed: int) -> Table:
    rows = [[*finding, rate] for finding, rate in rates(by_each_test, trials, seed).items()]
    title = f"False alarms at the 5% level, in {trials} trials with seed {seed}"
    return Table(title, ["design", "test", "equals differ"], rows, labels=2)


def wilcoxon_of_first_two(losses: np.ndarray) -> float:
    return wilcoxon(losses[:, 0] - losses[:, 1])


def over_domains(trials: int, seed: int) -> Table:
    random = np.random.default_rng(seed)
    rows = []
    for name, test in {"Friedman": friedman, "Wilcoxon": wilcoxon_of_first_two}.items():
        for tied in (False, True):
            row = [f"{name}, with ties" if tied else name]
            for n_domains in DOMAIN_COUNTS:
                losses = random.random((trials, n_domains, 3))
                if tied:
                    losses = np.floor(losses * TIED_VALUES)
                row.append(f"{np.mean([test(trial) <= LEVEL for trial in losses]):.1%}")
            rows.append(row)
    title = f"False alarms at the 5% level by number of domains, in {trials} trials with seed {seed}"
    return Table(title, ["Domains", *map(str, DOMAIN_COUNTS)], rows)


PARTS = {"tables": (by_kind_of_table, 400), "tests": (by_test, 1000), "ranks": (over_domains, 2000)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--trials", type=click.IntRange(1), help="By default 400, 1,000 and 2,000 for the three parts.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), default=RESULTS / "false-alarms" / "tables")
@click.option("--kind", type=click.Choice(list(KINDS)), help="Run `tables` on this kind alone, into KIND.md.")
def main(parts: tuple[str, ...], trials: int | None, seed: int, out: Path, kind: str | None) -> None:
    if kind:
        write_tables(out / f"{kind}.md", by_kind_of_table(trials or PARTS["tables"][1], seed, [kind]))
        return
    for part in parts or PARTS:
        study, usual_trials = PARTS[part]
        write_tables(out / f"{part}.md", study(trials or usual_trials, seed))


if __name__ == "__main__":
    main()
