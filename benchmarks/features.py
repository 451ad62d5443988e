"""What c45ens costs as a user meets it: through each interface, as whole commands, and as an estimator."""

import io
import shutil
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import yaml
from click.testing import CliRunner
from sklearn.tree import DecisionTreeClassifier

from benchmarks.inputs import generate
from benchmarks.timing import best_time, best_times, print_header, print_row
from c45ens import (
    BaggedC45Classifier,
    C45Classifier,
    NoticeWarning,
    RobustC45Classifier,
    RuleSetClassifier,
    load_domain,
    run_experiment,
)
from c45ens.cli.main import main as c45ens
from c45ens.ensembles import METHODS

ENSEMBLE_SIZE = 20

Job = Callable[[], object]


@click.group(help=__doc__)
def main() -> None:
    warnings.simplefilter("ignore", NoticeWarning)


def mixed_table(n_rows: int) -> tuple[pd.DataFrame, Any]:
    return generate(n_rows, 12, classes=3, levels=8)


# Each feature through each interface. The features work in the current folder, and run in the order given,
# since one may need the files or the fitted model of an earlier one.

COSTS = {2: {0: 5}}


class Feature(NamedTuple):
    name: str
    baseline: str  # the name of the plain work that it builds on, if any
    job: Job


class Experiment(NamedTuple):
    """A feature of experiments, which a config and Python both have."""

    name: str
    baseline: str
    table: str
    domain_keys: dict[str, Any]
    config_keys: dict[str, Any]


EXPERIMENTS = [
    Experiment("run", "", "plain", {}, {}),
    Experiment("run, costs", "run", "plain", {}, {"costs": COSTS}),
    Experiment("run, weights", "run", "weight", {"weight": "weight"}, {}),
    Experiment("run, group folds", "run", "group", {"group": "group"}, {}),
]


def config(domain_keys: dict[str, Any], config_keys: dict[str, Any]) -> dict[str, Any]:
    plain = {"method": "c45", "pruning": "pruned", "evaluation": {"folds": 3}}
    return {"domain": {"target": "label", **domain_keys}, **plain, **config_keys}


def in_process(line: str) -> Job:
    """A command as a job of this process, and so without its start-up."""

    def job() -> None:
        shutil.rmtree("fresh", ignore_errors=True)  # so that no cell is found stored
        result = CliRunner().invoke(c45ens, line.split(), catch_exceptions=False)
        if result.exit_code:
            raise RuntimeError(result.stderr)

    return job


def on_the_command_line() -> Iterator[Feature]:
    def fit(flags: str, data: str = "plain", model: str = "other") -> Job:
        return in_process(f"fit {data}.csv -j 1 -o {model}.model {flags}")

    def evaluate(flags: str, data: str = "plain") -> Job:
        return in_process(f"evaluate {data}.csv -j 1 --out fresh {flags}")

    size = f"--ensemble-size {ENSEMBLE_SIZE}"
    yield Feature("fit", "", fit("", model="tree"))
    yield Feature("trace", "fit", fit("--trace"))
    yield Feature("costs", "fit", fit("--cost 2:0=5"))
    yield Feature("class weights", "fit", fit("--class-weight 2=3"))
    yield Feature("weights", "fit", fit("--weight weight", "weight"))
    yield Feature("drawing", "fit", in_process("show tree.model -o tree.svg"))
    yield Feature("bagging", "", fit(f"--method bagging {size}", model="bagged"))
    yield Feature("robust", "bagging", fit(f"--method robust {size} --suspects"))
    yield Feature("rules", "bagging", fit("--method rules"))
    for model in ("tree", "bagged"):
        yield Feature(f"predict, {model}", "", in_process(f"predict {model}.model plain.csv --proba"))
        yield Feature(
            f"explain, {model}", f"predict, {model}", in_process(f"explain {model}.model plain.csv")
        )
    yield Feature("evaluate", "fit", evaluate("--method c45"))
    yield Feature("group folds", "evaluate", evaluate("--method c45 --group group", "group"))
    yield Feature("predictions", "evaluate", evaluate("--method c45 --predictions folds.csv"))


def in_a_config() -> Iterator[Feature]:
    def run(domain_keys: dict[str, Any], config_keys: dict[str, Any]) -> Job:
        Path("study.yaml").write_text(yaml.safe_dump(config(domain_keys, config_keys)))
        return in_process("run study.yaml -j 1 --out fresh")

    for name, baseline, table, domain_keys, config_keys in EXPERIMENTS:
        yield Feature(name, baseline, run({"path": f"{table}.csv", **domain_keys}, config_keys))
    for method, baseline in (("bagging", ""), ("rules", "run, bagging"), ("robust", "run, bagging")):
        config_keys = {"method": method, "ensemble_size": ENSEMBLE_SIZE}
        yield Feature(f"run, {method}", baseline, run({"path": "plain.csv"}, config_keys))
    shutil.copytree("fresh", "stored")
    yield Feature("table", "", in_process("table 1 --results stored"))
    for metric in ("auc", "log-loss"):
        yield Feature(f"table, {metric}", "table", in_process(f"table 1 --results stored --metric {metric}"))
    yield Feature("table classes", "table", in_process("table classes --results stored"))


def in_python(tables: dict[str, pd.DataFrame]) -> Iterator[Feature]:
    X, y = tables["plain"].drop(columns="label"), tables["plain"]["label"]
    tree = C45Classifier()
    bagged = BaggedC45Classifier(ENSEMBLE_SIZE)
    robust = RobustC45Classifier(ENSEMBLE_SIZE)
    rules = RuleSetClassifier()

    def run(domain_keys: dict[str, Any], config_keys: dict[str, Any]) -> None:
        shutil.rmtree("fresh", ignore_errors=True)
        run_experiment(config(domain_keys, config_keys), out="fresh", jobs=1)

    def draw() -> None:
        tree.plot()
        plt.gcf().savefig(io.BytesIO(), format="svg")
        plt.close()

    yield Feature("fit", "", lambda: tree.fit(X, y))
    yield Feature("costs", "fit", lambda: C45Classifier(costs=COSTS).fit(X, y))
    yield Feature("class weights", "fit", lambda: C45Classifier(class_weight={2: 3}).fit(X, y))
    yield Feature("weights", "fit", lambda: C45Classifier().fit(X, y, tables["weight"]["weight"]))
    yield Feature("drawing", "fit", draw)
    yield Feature("bagging", "", lambda: bagged.fit(X, y))
    yield Feature("robust", "bagging", lambda: robust.fit(X, y).suspects_)
    yield Feature("rules", "bagging", lambda: rules.fit(X, y))
    for name, model in {"tree": tree, "bagged": bagged, "robust": robust, "rules": rules}.items():
        yield Feature(f"predict, {name}", "", partial(model.predict_proba, X))
        yield Feature(f"explain, {name}", f"predict, {name}", partial(model.explain, X))
    for name, baseline, table, domain_keys, config_keys in EXPERIMENTS:
        yield Feature(name, baseline, partial(run, {"data": tables[table], **domain_keys}, config_keys))


def write_feature_tables(n_rows: int) -> dict[str, pd.DataFrame]:
    """A plain table, and the same with a column of weights or of groups, each also as NAME.csv."""
    X, y = mixed_table(n_rows)
    rng = np.random.default_rng(0)
    plain = X.round(3)
    plain["x1"] = plain["x1"].mask(rng.random(n_rows) < 0.05)
    tables = {
        "plain": plain.assign(label=y),
        "weight": plain.assign(weight=rng.uniform(1, 3, n_rows).round(2), label=y),
        "group": plain.assign(group=rng.integers(n_rows // 5, size=n_rows), label=y),
    }
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    return tables


def time_features(n_rows: int, warm_up: bool) -> dict[tuple[str, str, str], str]:
    """The text of each time, by interface, feature and baseline."""
    texts = {}
    with TemporaryDirectory() as folder, chdir(folder):
        tables = write_feature_tables(n_rows)
        by_interface = {
            "command": on_the_command_line(),
            "config": in_a_config(),
            "Python": in_python(tables),
        }
        for interface, features in by_interface.items():
            seconds: dict[str, float] = {}
            for name, baseline, job in features:
                if warm_up:
                    job()
                seconds[name] = best_time(job, 0.05, repeat=False)
                ratio = f" ({seconds[name] / seconds[baseline]:.1f}x)" if baseline else ""
                texts[interface, name, baseline] = f"{seconds[name] * 1000:,.1f} ms{ratio}"
    return texts


@main.command()
@click.option("--rows", "sizes", multiple=True, default=(500, 20_000), show_default=True)
def interfaces(sizes: tuple[int, ...]) -> None:
    """Each feature through each interface that has it, beside the plain work that it builds on.

    Commands run in this process, on one thread, and so without their start-up.
    """
    # On the first table each job runs once before it is timed, so that no figure includes an import.
    columns = [time_features(n_rows, warm_up=n_rows == sizes[0]) for n_rows in sizes]
    print_header("interface", "feature", "beside", *(f"{n_rows:,} rows" for n_rows in sizes))
    for key in columns[0]:
        print_row(*key, *(column[key] for column in columns))


# Whole commands. In a command, {0} stands for the name of a table.

PAPER_RESULTS = Path(__file__).resolve().parents[1] / "results" / "paper"
COMMAND_ROWS = {"small": 300, "medium": 20_000, "large": 200_000}
ON_A_FILE = [
    "data show {0}.csv",
    "fit {0}.csv -o {0}.c45",
    "predict {0}.c45 {0}.csv",
    "show {0}.c45",
    "query {0}.csv {0}-pool.csv",
    f"fit {{0}}.csv --method bagging --ensemble-size {ENSEMBLE_SIZE} -o {{0}}-bagged.c45",
    "predict {0}-bagged.c45 {0}.csv",
    "show {0}-bagged.c45",
]
WITHOUT_A_FILE = [
    "--help",
    "data list",
    f"table --results {PAPER_RESULTS}",
    f"table 3 --results {PAPER_RESULTS}",
    f"table claims --results {PAPER_RESULTS}",
    f"plot kohavi --results {PAPER_RESULTS} -o kohavi.png",
    "plot kappa --results three -o kappa.png",
]
THREE_ENSEMBLES = "domain: splice\nmethod: [bagging, randomization, boosting]\nensemble_size: 200\n"


def fit_every_method() -> Iterator[str]:
    for name, method in METHODS.items():
        table = "{0}-two-classes" if method.options().needs_two_classes else "{0}"
        yield f"fit {table}.csv --method {name} -o method.c45"


def run_command(line: str) -> None:
    subprocess.run([sys.executable, "-m", "c45ens", *line.split()], check=True, capture_output=True)


def wall_time(line: str, repeat: bool = True) -> str:
    seconds = best_time(partial(run_command, line), budget=1 if repeat else 0, repeat=repeat)
    return f"{seconds:.2f} s"


def write_command_tables() -> None:
    for size, n_rows in COMMAND_ROWS.items():
        X, y = mixed_table(n_rows)
        X.round(3).assign(label=y).to_csv(f"{size}.csv", index=False)
        X.round(3).assign(label=y.clip(max=1)).to_csv(f"{size}-two-classes.csv", index=False)
        X.round(2).to_csv(f"{size}-pool.csv", index=False)


def time_on_files(lines: list[str], sizes: tuple[str, str]) -> None:
    print_header("command", *(f"{COMMAND_ROWS[size]:,} rows" for size in sizes))
    for line in lines:
        print_row(f"`{line.format('FILE')}`", *(wall_time(line.format(size)) for size in sizes))
    print()


@main.command()
def commands() -> None:
    """The wall time of every command and method as a user calls it, on a small and a large input."""
    with TemporaryDirectory() as folder, chdir(folder):
        write_command_tables()
        time_on_files(ON_A_FILE, ("small", "large"))
        time_on_files(list(fit_every_method()), ("small", "medium"))
        Path("three.yaml").write_text(THREE_ENSEMBLES)
        run_command("run three.yaml --out three")  # the cells that `plot kappa` reads
        print_header("command", "time")
        for line in WITHOUT_A_FILE:
            print_row(f"`{line.replace(str(PAPER_RESULTS), 'results/paper')}`", wall_time(line))
        for jobs in (1, 2):
            line = f"run quick --jobs {jobs} --out quick-{jobs}"
            print_row(f"`{line}`", wall_time(line, repeat=False))  # a second run would find its cells stored


# One tree through the estimator.

ESTIMATOR_DOMAINS = (
    "iris",
    "sonar",
    "segment",
    "sick",
    "splice",
    "waveform",
    "satimage",
    "letter",
    "shuttle",
)


def as_codes(X: pd.DataFrame) -> pd.DataFrame:
    nominal = X.select_dtypes("category")
    codes = {str(name): values.cat.codes.where(values.notna()) for name, values in nominal.items()}
    return X.assign(**codes).astype(float)


def compare_estimators(domain: str, seconds: float) -> None:
    X, y = load_domain(domain)
    coded_X, coded_y = as_codes(X), y.cat.codes.to_numpy()
    row, coded_row = X.iloc[:1], coded_X.iloc[:1]
    ours = C45Classifier()
    theirs = DecisionTreeClassifier(criterion="entropy", random_state=0)
    fit = best_times([lambda: ours.fit(X, y), lambda: theirs.fit(coded_X, coded_y)], seconds)
    predict = best_times([lambda: ours.predict(row), lambda: theirs.predict(coded_row)], seconds / 4)
    entries = []
    for own, other in (fit, predict):
        entries += [f"{own * 1e3:.3f}", f"{other * 1e3:.3f}", f"{other / own:.1f}x"]
    print_row(domain, f"{len(X):,}", *entries)


@main.command()
@click.argument("domains", nargs=-1)
@click.option("--seconds", default=2.0, show_default=True, help="How long to repeat each pair of fits.")
def estimator(domains: tuple[str, ...], seconds: float) -> None:
    """One tree's fit, and its prediction of one row, on a DataFrame beside scikit-learn's.

    Ours takes the frame as it is, and prunes. scikit-learn's gets nominal columns as ready-made codes, with
    the entropy criterion.
    """
    beside = "scikit-learn's", "ratio"
    print_header("domain", "rows", "fit, ms", *beside, "predict one row, ms", *beside)
    for domain in domains or ESTIMATOR_DOMAINS:
        compare_estimators(domain, seconds)


if __name__ == "__main__":
    main()
