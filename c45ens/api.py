"""Running an experiment from Python."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from c45ens.analysis.comparison import count_all_wins, win_frame
from c45ens.analysis.scores import Scores, error_frame
from c45ens.common.arrays import Ints
from c45ens.common.errors import InputError, Message, warn
from c45ens.experiment.config.plan import ConfigSource, load_plan
from c45ens.experiment.folder.layout import RESULTS
from c45ens.experiment.folder.manifest import Missing
from c45ens.experiment.running.runner import failure_notice, make_executor, run_plan
from c45ens.report.catalogue import write_tables
from c45ens.report.predictions import prediction_frames
from c45ens.report.tables.one_domain import metrics_table


@dataclass(frozen=True, eq=False)
class ExperimentResult:
    """What `run_experiment` found.

    Attributes
    ----------
    errors : DataFrame
        Each method's error rate and the half-width of its 95% confidence interval, per domain and noise rate.
    wins : DataFrame
        The wins, losses and ties of each pair of methods, per noise rate.
    folds : DataFrame
        The rows of `folds.csv`: one for each cell and pruning.
    failures : DataFrame
        The cells that failed, each with the reason. It is usually empty.
    folder : Path
        Where the results are stored, for `c45ens table`, `plot` and `report`.
    metrics : DataFrame
        Every metric with its confidence interval, as `c45ens evaluate` prints them, per domain and noise
        rate.
    predictions : DataFrame
        Each tested row's predicted class and probabilities, as `c45ens evaluate` writes them.
    """

    errors: pd.DataFrame
    wins: pd.DataFrame
    folds: pd.DataFrame
    failures: pd.DataFrame
    folder: Path
    _scores: Scores
    _row_numbers: dict[str, Ints]

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """Every metric with its confidence interval, as `c45ens evaluate` prints them."""
        return self._stacked(
            lambda domain, noise: [metrics_table(self._scores, domains=[domain], noise=noise).data]
        )

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Each tested row's class and probabilities, as `c45ens evaluate` writes them."""
        return self._stacked(
            lambda domain, noise: prediction_frames(self._scores, domain, noise, self._row_numbers[domain])
        )

    def _stacked(self, frames: Callable[[str, float], Iterable[Any]]) -> pd.DataFrame:
        """The `frames` of each domain and noise rate that has results, stacked, with a column for each."""
        scores = self._scores
        parts = {
            (domain, noise): pd.concat(frames(domain, noise))
            for noise in scores.noises()
            for domain in scores.domains(noise)
            if any(scores.get(domain, noise, method) for method in scores.methods(noise))
        }
        if not parts:
            return pd.DataFrame()
        whole: pd.DataFrame = pd.concat(parts, names=["domain", "noise"])
        return whole.reset_index(["domain", "noise"]).reset_index(drop=True)

    def __repr__(self) -> str:
        return f"Results in {self.folder}\n{self.errors}"


def run_experiment(
    config: ConfigSource,
    *,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    domains: str | Iterable[str] = (),
    scheduler: Any = None,
) -> ExperimentResult:
    """Run or resume an experiment, as `c45ens run` does.

    An experiment scores each method on each domain at each noise rate, all on the same folds. Its unit of
    work is a cell: one fold of one such combination. Cells that the result folder holds already are reused.

    Parameters
    ----------
    config : str, path or dict
        A YAML file, the name of a bundled config, or a dict with a config's keys. In a dict, a domain may
        also be a DataFrame, or `{"data": frame, "target": "left", "label": "churn"}`. A method may also be
        an estimator or a Pipeline, or `{"name": estimator, "label": "svm", "input": "frame"}`.
    out : str or path, default=None
        The result folder. None means `results/<config name>`, or `results/experiment` for a dict.
    jobs : int, default=None
        How many cells run at once. None means one for each core. It never changes a result.
    domains : str or iterable of str, default=()
        Run only the domains with these labels. By default, all of the config's domains are run.
    scheduler : str, Cluster or Client, default=None
        Run the cells on this Dask cluster, not on local threads. A string is the scheduler's address. A
        Cluster or Client is left open.

    Returns
    -------
    result : ExperimentResult
        Its `errors`, `metrics`, `predictions`, `wins`, `folds` and `failures` are DataFrames, and its
        `folder` is where the results are stored.

    Raises
    ------
    InputError
        If the config has mistakes, all of which it names, or if every cell fails.

    Warns
    -----
    NoticeWarning
        For each notice that `c45ens run` prints, and if only some cells fail.

    Examples
    --------
    >>> from c45ens import run_experiment
    >>> config = {
    ...     "domain": "iris",
    ...     "method": ["c45", "bagging"],
    ...     "ensemble_size": 10,
    ...     "evaluation": {"folds": 3},
    ... }
    >>> result = run_experiment(config, out="study", jobs=1)
    >>> result.errors[["domain", "method", "error"]].round(2)
      domain   method  error
    0   iris      c45   0.05
    1   iris  bagging   0.05
    """
    plan = load_plan(config, [domains] if isinstance(domains, str) else domains)
    warn([*plan.notices, *plan.warnings])
    executor = make_executor(jobs, scheduler, lambda notice: warn([notice]))  # at once: it explains a wait
    folder = RESULTS / plan.design.name if out is None else Path(out)
    notices: list[Message] = []
    results = run_plan(plan, folder, executor, on_notice=notices.append, write_tables=write_tables)
    warn(notices)
    if len(results.missing) == plan.design.n_cells:
        raise InputError([failure_notice(results)])
    if results.missing:
        warn([failure_notice(results)])
    failures = pd.DataFrame(results.missing, columns=list(Missing._fields))
    results.load_predictions()  # `metrics` and `predictions` are made later, from these
    scores = Scores(results)
    wins = win_frame(
        {noise: count_all_wins(scores, scores.domains(noise), noise) for noise in scores.noises()}
    )
    rows = {label: data.row_numbers for label, data in plan.datasets.items()}
    return ExperimentResult(_errors(scores), wins, results.folds, failures, results.folder, scores, rows)


def _errors(scores: Scores) -> pd.DataFrame:
    tables = {noise: error_frame(scores, noise) for noise in scores.noises()}
    for noise, table in tables.items():
        table.insert(1, "noise", noise)
    return pd.concat(tables.values(), ignore_index=True)
