"""Each feature through each interface that has it, beside the plain work that it builds on.

Commands run in this process, on one thread: `benchmarks.commands` has their start-up.
"""

import io
import os
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import yaml
from click.testing import CliRunner

from benchmarks.inputs import generate
from benchmarks.timing import best_time, print_header, print_row
from c45ens import (
    BaggedC45Classifier,
    C45Classifier,
    NoticeWarning,
    RobustC45Classifier,
    RuleSetClassifier,
    run_experiment,
)
from c45ens.cli.main import main as c45ens

ROWS = (500, 20_000)
SIZE = 20  # of an ensemble
COSTS = {2: {0: 5}}

Job = Callable[[], object]
Case = tuple[str, str, Job]  # a feature, the one that it builds on, and the work


def command(line: str) -> Job:
    def job() -> None:
        shutil.rmtree("fresh", ignore_errors=True)  # so that no cell is found stored
        result = CliRunner().invoke(c45ens, line.split(), catch_exceptions=False)
        if result.exit_code:
            raise RuntimeError(result.stderr)

    return job


def on_the_command_line() -> Iterator[Case]:
    def fit(flags: str, data: str = "plain", model: str = "other") -> Job:
        return command(f"fit {data}.csv -j 1 -o {model}.model {flags}")

    def evaluate(flags: str, data: str = "plain") -> Job:
        return command(f"evaluate {data}.csv -j 1 --out fresh {flags}")

    yield "fit", "", fit("", model="tree")
    yield "trace", "fit", fit("--trace")
    yield "costs", "fit", fit("--cost 2:0=5")
    yield "class weights", "fit", fit("--class-weight 2=3")
    yield "weights", "fit", fit("--weight weight", "weight")
    yield "drawing", "fit", command("show tree.model -o tree.svg")
    yield "bagging", "", fit(f"--method bagging --size {SIZE}", model="bagged")
    yield "robust", "bagging", fit(f"--method robust --size {SIZE} --suspects")
    yield "rules", "bagging", fit("--method rules")
    for model in ("tree", "bagged"):
        yield f"predict, {model}", "", command(f"predict {model}.model plain.csv --proba")
        yield f"explain, {model}", f"predict, {model}", command(f"explain {model}.model plain.csv")
    yield "evaluate", "fit", evaluate("--method c45")
    yield "group folds", "evaluate", evaluate("--method c45 --group group", "group")
    yield "predictions", "evaluate", evaluate("--method c45 --predictions folds.csv")


def configs() -> Iterator[tuple[str, str, str, dict[str, Any], dict[str, Any]]]:
    """A feature, its base, its table, and its keys for the domain and for the whole config."""
    yield "run", "", "plain", {}, {}
    yield "run, costs", "run", "plain", {}, {"costs": COSTS}
    yield "run, weights", "run", "weight", {"weight": "weight"}, {}
    yield "run, group folds", "run", "group", {"group": "group"}, {}


def config(domain: dict[str, Any], keys: dict[str, Any]) -> dict[str, Any]:
    plain = {"method": "c45", "pruning": "pruned", "evaluation": {"folds": 3}}
    return {"domain": {"target": "label", **domain}, **plain, **keys}


def in_a_config() -> Iterator[Case]:
    def run(domain: dict[str, Any], keys: dict[str, Any]) -> Job:
        Path("study.yaml").write_text(yaml.safe_dump(config(domain, keys)))
        return command("run study.yaml -j 1 --out fresh")

    for name, base, table, domain, keys in configs():
        yield name, base, run({"path": f"{table}.csv", **domain}, keys)
    for method, base in (("bagging", ""), ("rules", "run, bagging"), ("robust", "run, bagging")):
        yield f"run, {method}", base, run({"path": "plain.csv"}, {"method": method, "ensemble_size": SIZE})
    shutil.copytree("fresh", "stored")
    yield "table", "", command("table 1 --results stored")
    for metric in ("auc", "log-loss"):
        yield f"table, {metric}", "table", command(f"table 1 --results stored --metric {metric}")
    yield "table classes", "table", command("table classes --results stored")


def in_python(tables: dict[str, Any]) -> Iterator[Case]:
    def run(domain: dict[str, Any], keys: dict[str, Any]) -> Any:
        shutil.rmtree("fresh", ignore_errors=True)
        return run_experiment(config(domain, keys), out="fresh", jobs=1)

    def draw() -> None:
        tree.plot()
        plt.gcf().savefig(io.BytesIO(), format="svg")
        plt.close()

    X, y = tables["plain"].drop(columns="label"), tables["plain"]["label"]
    tree = C45Classifier()
    bagged, robust = BaggedC45Classifier(SIZE), RobustC45Classifier(SIZE)
    rules = RuleSetClassifier()
    yield "fit", "", lambda: tree.fit(X, y)
    yield "costs", "fit", lambda: C45Classifier(costs=COSTS).fit(X, y)
    yield "class weights", "fit", lambda: C45Classifier(class_weight={2: 3}).fit(X, y)
    yield "weights", "fit", lambda: C45Classifier().fit(X, y, tables["weight"]["weight"])
    yield "drawing", "fit", draw
    yield "bagging", "", lambda: bagged.fit(X, y)
    yield "robust", "bagging", lambda: robust.fit(X, y).suspects_
    yield "rules", "bagging", lambda: rules.fit(X, y)
    for name, model in {"tree": tree, "bagged": bagged, "robust": robust, "rules": rules}.items():
        yield f"predict, {name}", "", partial(model.predict_proba, X)
        yield f"explain, {name}", f"predict, {name}", partial(model.explain, X)
    for name, base, table, domain, keys in configs():
        yield name, base, partial(run, {"data": tables[table], **domain}, keys)


def cases(n_rows: int) -> Iterator[tuple[str, Case]]:
    """They write to the current folder, and each may need the files of those before it."""
    X, y = generate(n_rows, 12, classes=3, levels=8)
    rng, plain = np.random.default_rng(0), X.round(3)
    plain["x1"] = plain["x1"].mask(rng.random(n_rows) < 0.05)
    extras = {"weight": rng.uniform(1, 3, n_rows).round(2), "group": rng.integers(n_rows // 5, size=n_rows)}
    tables = {"plain": plain, **{name: plain.assign(**{name: cells}) for name, cells in extras.items()}}
    tables = {name: table.assign(label=y) for name, table in tables.items()}
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    ways = {"command": on_the_command_line(), "config": in_a_config(), "Python": in_python(tables)}
    return ((interface, case) for interface, some in ways.items() for case in some)


def measure(n_rows: int) -> dict[tuple[str, str, str], str]:
    home, seconds, cells = Path.cwd(), {}, {}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for interface, (name, base, job) in cases(n_rows):
            # The small table goes first and is repeated, so that no figure includes an import.
            if n_rows == ROWS[0]:
                job()
            seconds[interface, name] = took = best_time(job, 0.05, repeat=False)
            ratio = f" ({took / seconds[interface, base]:.1f}x)" if base else ""
            cells[interface, name, base] = f"{took * 1000:,.1f} ms{ratio}"
        os.chdir(home)
    return cells


def main() -> None:
    warnings.simplefilter("ignore", NoticeWarning)
    columns = [measure(n_rows) for n_rows in ROWS]
    print_header("interface", "feature", "beside", *(f"{n_rows:,} rows" for n_rows in ROWS))
    for key in columns[0]:
        print_row(*key, *(column[key] for column in columns))


if __name__ == "__main__":
    main()
