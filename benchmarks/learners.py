"""c45ens and its peers behind one interface: full-depth trees, all attributes, two cases per leaf."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import c45ens
from benchmarks.inputs import Input
from benchmarks.timing import best_time

SIZES = {
    "tree": 1,
    "bagging": 20,
    "unpruned-bagging": 20,
    "boosting": 20,
    "randomization": 20,
    "prediction": 200,
}
PREDICTED_ROWS = 10_000


@dataclass(frozen=True)
class Timing:
    seconds: float  # per tree; for prediction, per row and tree
    error: float


def _time(
    task: str, data: Input, table: Any, fit: Callable[[Any, Any], Any], size: Callable[[Any], int]
) -> Timing:
    X, y, models = table[data.train], data.y[data.train], [None]

    def refit() -> None:
        models[0] = fit(X, y)

    if task == "prediction":
        refit()
        picked = np.resize(np.arange(len(table)), PREDICTED_ROWS)
        rows = table.iloc[picked] if isinstance(table, pd.DataFrame) else table[picked]
    model: Any = models[0]
    seconds = best_time(lambda: model.predict(rows)) / len(rows) if task == "prediction" else best_time(refit)
    model = models[0]
    error = np.mean(model.predict(table[~data.train]) != data.y[~data.train])
    return Timing(seconds / size(model), float(error))


def ours(task: str, data: Input) -> Timing:
    """With default settings, from a DataFrame: encoding and pruning are timed too."""
    size = SIZES[task]
    model: Any = {
        "tree": c45ens.C45Classifier(),
        "boosting": c45ens.BoostedC45Classifier(size),
        "randomization": c45ens.RandomizedC45Classifier(size),
    }.get(task, c45ens.BaggedC45Classifier(size, prune=task != "unpruned-bagging"))
    return _time(task, data, data.frame, model.fit, _trees_grown)


def _trees_grown(model: Any) -> int:
    # Boosting grows, and then drops, a later tree that is no better than chance.
    dropped = "half" in model.record_.get("stop_reason", "") and model.n_estimators_ > 1
    return int(getattr(model, "n_estimators_", 1) + dropped)


def _scikit(task: str, data: Input, criterion: str) -> Timing:
    from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
    from sklearn.tree import DecisionTreeClassifier

    settings = {"criterion": criterion, "min_samples_leaf": 2, "random_state": 0}
    model = DecisionTreeClassifier(**settings)
    if task == "boosting":
        model = AdaBoostClassifier(model, n_estimators=SIZES[task], random_state=0)
    elif task != "tree":
        model = RandomForestClassifier(SIZES[task], max_features=None, **settings)
    return _time(task, data, data.numbers, model.fit, lambda model: len(getattr(model, "estimators_", [0])))


def scikit_learn(task: str, data: Input) -> Timing:
    return _scikit(task, data, "entropy")


def scikit_learn_gini(task: str, data: Input) -> Timing | None:
    return None if task == "prediction" else _scikit(task, data, "gini")


def intelex(task: str, data: Input) -> Timing | None:
    """Gini on 256 bins: approximate, and the only way in which it is fast."""
    if task == "boosting":
        return None
    model = import_module("sklearnex.ensemble").RandomForestClassifier(
        SIZES[task], max_features=None, min_samples_leaf=2, bootstrap=task != "tree", n_jobs=1, random_state=0
    )
    return _time(task, data, data.numbers, model.fit, lambda _: SIZES[task])


class _Ydf:
    def __init__(self, task: str, X: pd.DataFrame, y: Any) -> None:
        learner = import_module("ydf").RandomForestLearner(
            label="label",
            num_trees=SIZES[task],
            bootstrap_training_dataset=task != "tree",
            num_candidate_attributes=-1,
            max_depth=-1,
            min_examples=2,
            compute_oob_performances=False,
            num_threads=1,
        )
        self.model = learner.train(X.assign(label=y), verbose=0)

    def predict(self, X: pd.DataFrame) -> Any:
        scores = self.model.predict(X, num_threads=1)
        winners = scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0.5).astype(int)
        return np.array(self.model.label_classes(), dtype=int)[winners]


def ydf(task: str, data: Input) -> Timing | None:
    if task == "boosting":
        return None
    columns = {
        f"x{a}": ("v" + column.cat.codes.astype(str)).astype(object).where(column.notna(), "")
        if column.dtype == "category"
        else column.astype(np.float32)
        for a, (_, column) in enumerate(data.frame.items())
    }
    return _time(task, data, pd.DataFrame(columns), lambda X, y: _Ydf(task, X, y), lambda _: SIZES[task])


def weka(task: str, data: Input) -> Timing:
    """Timed inside the JVM after a warm-up. Its ensembles have five trees, since it is slow."""
    with tempfile.TemporaryDirectory() as folder:
        files = [write_arff(Path(folder, f"{side}.arff"), data, data.train == side) for side in (True, False)]
        printed = run_weka(Path(__file__).with_name("WekaTimer.java"), task, *files)
    return Timing(*map(float, printed.split()[-2:]))


def run_weka(*arguments: str | Path) -> str:
    spec = find_spec("weka")
    assert spec and spec.origin, "install python-weka-wrapper3"
    options = ["-Dweka.packageManager.offline=true", "-cp", str(Path(spec.origin).parent / "lib" / "*")]
    return subprocess.run(["java", *options, *arguments], capture_output=True, text=True, check=True).stdout


def write_arff(path: Path, data: Input, rows: Any) -> Path:
    table = data.frame.assign(label=pd.Categorical(data.y))
    header, columns = ["@relation r"], {}
    for a, (_, column) in enumerate(table.items()):
        nominal = column.dtype == "category"
        levels = ",".join(map(str, range(len(column.cat.categories)))) if nominal else ""
        header.append(f"@attribute x{a} " + (f"{{{levels}}}" if nominal else "numeric"))
        columns[a] = column.cat.codes.astype("Int64").where(column.notna()) if nominal else column
    body = pd.DataFrame(columns)[rows].to_csv(header=False, index=False, na_rep="?")
    path.write_text("\n".join([*header, "@data", body]))
    return path


Learner = Callable[[str, Input], Timing | None]

# name -> (how to time it, whether it is installed)
PEERS: dict[str, tuple[Learner, bool]] = {
    "scikit-learn": (scikit_learn, True),
    "scikit-learn-gini": (scikit_learn_gini, True),
    "intelex": (intelex, bool(find_spec("sklearnex"))),
    "ydf": (ydf, bool(find_spec("ydf"))),
    "weka": (weka, bool(find_spec("weka") and shutil.which("java"))),
}
