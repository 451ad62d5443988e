"""c45ens and its peers behind one interface: full-depth trees, all attributes, two cases per leaf.

A `Learner` takes a task and an `Input`, and gives a `Timing`, or None if it has no such task. `Build` runs
this module against other releases of c45ens, so it and `timing` may use only the package's public names.
"""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import deque
from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import c45ens
from benchmarks.timing import best_time

# The tasks, each with its number of trees.
SIZES = {
    "tree": 1,
    "bagging": 20,
    "unpruned-bagging": 20,
    "boosting": 20,
    "randomization": 20,
    "prediction": 100,
    "probabilities": 100,
}
PREDICTING = {"prediction": "predict", "probabilities": "predict_proba"}  # the method that each calls
PREDICTED_ROWS = 20_000
BUDGET = 0.1  # seconds of repeated runs


@dataclass(frozen=True, eq=False)
class Input:
    """A table and its class codes. Nine rows in ten are for training."""

    name: str
    frame: pd.DataFrame
    y: NDArray[np.int64]

    @cached_property
    def train(self) -> NDArray[np.bool_]:
        return np.random.default_rng(0).permutation(len(self.y)) % 10 > 0

    def new_rows(self) -> pd.DataFrame:
        """Rows to classify, as distinct as can be. A small table's columns are resampled within class."""
        rng = np.random.default_rng(0)
        for n_drawn in (PREDICTED_ROWS, 3 * PREDICTED_ROWS):  # more only if some rows come twice
            pairs = zip(self.frame.items(), self._draw_positions(n_drawn, rng), strict=True)
            rows = pd.DataFrame({name: column.array.take(at) for (name, column), at in pairs})
            repeated = pd.util.hash_pandas_object(rows, index=False).duplicated().to_numpy()
            if not repeated.any():
                break
        distinct_first = repeated.argsort(kind="stable")
        return rows.take(distinct_first[:PREDICTED_ROWS]).reset_index(drop=True)

    def _draw_positions(self, n_drawn: int, rng: np.random.Generator) -> list[NDArray[np.int64]]:
        """For each column, the rows from which the new rows take their values."""
        n_rows, n_columns = self.frame.shape
        if n_rows >= PREDICTED_ROWS:
            return [rng.permutation(n_rows)] * n_columns
        by_class, counts = self.y.argsort(), np.bincount(self.y)
        y = rng.choice(self.y, n_drawn)
        starts = (counts.cumsum() - counts)[y]  # of each new row's class, in `by_class`
        return [by_class[starts + (rng.random(n_drawn) * counts[y]).astype(int)] for _ in range(n_columns)]

    def numbers(self, rows: pd.DataFrame) -> NDArray[np.float32]:
        """One-hot, imputed and in single precision, for the peers that need it. They are not timed for it."""
        table = pd.get_dummies(rows, dtype=np.float32) if "category" in list(rows.dtypes) else rows
        if table.isna().any(axis=None):
            table = table.fillna(self.frame.median(numeric_only=True)).fillna(0)
        return np.ascontiguousarray(table, dtype=np.float32)


@dataclass(frozen=True)
class Timing:
    seconds: float  # per tree; for prediction, per row and tree
    error: float


# What the tasks on one input share, so that nothing is fitted or drawn twice.
_bagged: dict[tuple[str, int], Any] = {}  # fitted models, by learner and number of trees
_new_rows = cache(Input.new_rows)


def clear_caches() -> None:
    _bagged.clear()
    _new_rows.cache_clear()


def _time(
    learner: str,
    task: str,
    data: Input,
    convert: Callable[[pd.DataFrame], Any],
    fit: Callable[[Any, Any], Any],
    size: Callable[[Any], int],
    grown: int | None = None,
    deploy: Callable[[Any], Any] = lambda model: model,
) -> Timing:
    """Time one task of the learner so named.

    `convert` turns a frame into the learner's input, untimed. `fit` gives a model, and `size` its number of
    trees. If `fit` grows fewer trees than the task has, `grown` says how many, and `deploy` turns the model
    into the one that predicts.
    """
    X, y = convert(data.frame[data.train]), data.y[data.train]
    key = (learner, grown or SIZES[task])
    if task in PREDICTING:
        if key not in _bagged:
            _bagged[key] = fit(X, y)
        model = deploy(_bagged[key])
        rows = convert(_new_rows(data))
        seconds = best_time(lambda: getattr(model, PREDICTING[task])(rows), BUDGET) / len(rows)
    else:
        latest: deque[Any] = deque(maxlen=1)
        seconds = best_time(lambda: latest.append(fit(X, y)), BUDGET)
        model = latest[0]
        if task == "bagging":
            _bagged[key] = model
    error = np.mean(model.predict(convert(data.frame[~data.train])) != data.y[~data.train])
    return Timing(seconds / size(model), float(error))


def ours(task: str, data: Input) -> Timing:
    """With default settings, from a DataFrame: encoding and pruning are timed too."""
    size = SIZES[task]
    model: Any = {
        "tree": c45ens.C45Classifier(),
        "boosting": c45ens.BoostedC45Classifier(size),
        "randomization": c45ens.RandomizedC45Classifier(size),
    }.get(task, c45ens.BaggedC45Classifier(size, prune=task != "unpruned-bagging"))
    return _time("c45ens", task, data, lambda rows: rows, model.fit, _trees_grown)


class Build:
    """The c45ens that is built in `folder`, in a process of its own."""

    def __init__(self, folder: Path, avx2: bool) -> None:
        # Only c45ens comes from `folder`. The benchmark comes from here, so that all builds run the same.
        start = (
            f"import sys; sys.path.insert(0, {str(folder)!r}); import c45ens; del sys.path[0]; "
            f"from benchmarks.learners import serve; serve({avx2})"
        )
        self.process: Any = subprocess.Popen(
            [sys.executable, "-c", start],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[1],
        )

    def __call__(self, task: str, data: Input) -> Timing:
        pickle.dump((task, data), self.process.stdin)
        self.process.stdin.flush()
        timing: Timing = pickle.load(self.process.stdout)
        return timing


def serve(avx2: bool) -> None:
    """Answer a `Build` until it is gone."""
    warnings.simplefilter("ignore")
    if avx2:
        sys.meta_path.insert(0, SimpleNamespace(find_spec=_as_avx2))
    stdin = os.fdopen(0, "rb")
    data = None  # kept from one task to the next, since the caches know it by its identity
    while stdin.peek():
        task, sent = pickle.load(stdin)
        if data is None or sent.name != data.name:
            clear_caches()
            data = sent
        pickle.dump(ours(task, data), sys.stdout.buffer)
        sys.stdout.flush()


def _as_avx2(name: str, *_: object) -> ModuleSpec | None:
    """Answers an import of AVX-512 kernels with the AVX2 ones, which needs no switch in either build."""
    if not (name.startswith("c45ens.") and name.endswith("_avx512")):
        return None
    module = import_module(name.replace("_avx512", "_avx2"))
    loader: Any = SimpleNamespace(create_module=lambda _: module, exec_module=lambda _: None)
    return ModuleSpec(name, loader)


def _trees_grown(model: Any) -> int:
    # Boosting grows, and then drops, a later tree that is no better than chance.
    n_trees = int(getattr(model, "n_estimators_", 1))
    dropped_one = "half" in model.record_.get("stop_reason", "") and n_trees > 1
    return n_trees + 1 if dropped_one else n_trees


def _scikit(task: str, data: Input, criterion: str, deploy: Callable[[Any], Any]) -> Timing:
    from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
    from sklearn.tree import DecisionTreeClassifier

    settings = {"criterion": criterion, "min_samples_leaf": 2, "random_state": 0}
    grown = min(SIZES[task], SIZES["bagging"])
    model = DecisionTreeClassifier(**settings)
    if task == "boosting":
        model = AdaBoostClassifier(model, n_estimators=grown, random_state=0)
    elif task != "tree":
        model = RandomForestClassifier(grown, max_features=None, **settings)

    def size(model: Any) -> int:
        return len(model.estimators_) if task == "boosting" else SIZES[task]

    return _time(criterion, task, data, data.numbers, model.fit, size, grown, deploy)


def _copied(forest: Any) -> Any:
    """A forest of the size for predicting, from copies of its trees. Growing them all would take minutes."""
    full = copy(forest)
    full.n_estimators = SIZES["prediction"]
    full.estimators_ = [deepcopy(tree) for tree in islice(cycle(forest.estimators_), full.n_estimators)]
    return full


def scikit_learn(task: str, data: Input) -> Timing:
    return _scikit(task, data, "entropy", _copied)


def scikit_learn_gini(task: str, data: Input) -> Timing | None:
    return None if task in PREDICTING else _scikit(task, data, "gini", _copied)


@lru_cache(maxsize=1)
def _in_onnx(forest: Any) -> Any:
    """As `_copied`, in ONNX Runtime. The trees are copied after converting them, which is slow."""
    runtime = import_module("onnxruntime")
    example = np.zeros((1, forest.n_features_in_), np.float32)
    graph = import_module("skl2onnx").to_onnx(forest, example, options={"zipmap": False})
    n_copies = SIZES["prediction"] // forest.n_estimators
    [ensemble] = [node for node in graph.graph.node if node.op_type == "TreeEnsembleClassifier"]
    # ONNX keeps all the trees' nodes and leaves in parallel lists. Each list is repeated, with the leaves'
    # weights divided among the copies, and with new numbers for the copied trees.
    for field in ensemble.attribute:
        if field.name.startswith(("nodes_", "class_")):
            values = field.ints or field.floats or field.strings
            once = list(values)
            if field.name == "class_weights":
                values[:] = once = (np.array(once) / n_copies).tolist()
            for at in range(1, n_copies):
                is_tree = field.name.endswith("treeids")
                values.extend((np.array(once) + at * forest.n_estimators).tolist() if is_tree else once)
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = runtime.InferenceSession(graph.SerializeToString(), options, ["CPUExecutionProvider"])
    return SimpleNamespace(
        predict=lambda X: session.run(["label"], {"X": X})[0],
        predict_proba=lambda X: session.run(["probabilities"], {"X": X})[0],
    )


def onnx(task: str, data: Input) -> Timing | None:
    return _scikit(task, data, "entropy", _in_onnx) if task in PREDICTING else None


def intelex(task: str, data: Input) -> Timing | None:
    """Gini on 256 bins: approximate, and the only way in which it is fast."""
    if task == "boosting":
        return None
    model = import_module("sklearnex.ensemble").RandomForestClassifier(
        SIZES[task], max_features=None, min_samples_leaf=2, bootstrap=task != "tree", n_jobs=1, random_state=0
    )
    return _time("intelex", task, data, data.numbers, model.fit, lambda _: SIZES[task])


class _Ydf:
    """Yggdrasil Decision Forests' random forest, fitted, with scikit-learn's two ways to predict."""

    def __init__(self, size: int, X: pd.DataFrame, y: Any) -> None:
        learner = import_module("ydf").RandomForestLearner(
            label="label",
            num_trees=size,
            bootstrap_training_dataset=size > 1,
            num_candidate_attributes=-1,
            max_depth=-1,
            min_examples=2,
            compute_oob_performances=False,
            num_threads=1,
        )
        self.model = learner.train(X.assign(label=y), verbose=0)

    def predict_proba(self, X: pd.DataFrame) -> Any:
        return self.model.predict(X, num_threads=1)

    def predict(self, X: pd.DataFrame) -> Any:
        scores = self.predict_proba(X)
        winners = scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0.5).astype(int)
        return np.array(self.model.label_classes(), dtype=int)[winners]


def _for_ydf(rows: pd.DataFrame) -> pd.DataFrame:
    """With plain column names, and levels as text, where ydf takes an empty one for unknown."""
    columns = {
        f"x{a}": ("v" + column.cat.codes.astype(str)).astype(object).where(column.notna(), "")
        if column.dtype == "category"
        else column.astype(np.float32)
        for a, (_, column) in enumerate(rows.items())
    }
    return pd.DataFrame(columns)


def ydf(task: str, data: Input) -> Timing | None:
    if task == "boosting":
        return None
    return _time("ydf", task, data, _for_ydf, lambda X, y: _Ydf(SIZES[task], X, y), lambda _: SIZES[task])


def weka(task: str, data: Input) -> Timing | None:
    """Timed inside the JVM after a warm-up. Its ensembles have five trees, since it is slow."""
    if task == "probabilities":
        return None
    with tempfile.TemporaryDirectory() as folder:
        train = write_arff(Path(folder, "train.arff"), data, data.train)
        test = write_arff(Path(folder, "test.arff"), data, ~data.train)
        printed = run_weka(Path(__file__).with_name("WekaTimer.java"), task, train, test)
    return Timing(*map(float, printed.split()[-2:]))


def run_weka(*arguments: str | Path) -> str:
    """What Java prints, given these arguments and Weka's jars."""
    spec = find_spec("weka")
    assert spec and spec.origin, "install python-weka-wrapper3"
    options = ["-Dweka.packageManager.offline=true", "-cp", str(Path(spec.origin).parent / "lib" / "*")]
    return subprocess.run(["java", *options, *arguments], capture_output=True, text=True, check=True).stdout


def write_arff(path: Path, data: Input, rows: Any) -> Path:
    """Write these rows for Weka, with numbers for names and levels so that nothing needs quoting."""
    table = data.frame.assign(label=pd.Categorical(data.y))
    header, columns = ["@relation r"], {}
    for a, (_, column) in enumerate(table.items()):
        if column.dtype == "category":
            levels = ",".join(map(str, range(len(column.cat.categories))))
            header.append(f"@attribute x{a} {{{levels}}}")
            columns[a] = column.cat.codes.astype("Int64").where(column.notna())
        else:
            header.append(f"@attribute x{a} numeric")
            columns[a] = column
    body = pd.DataFrame(columns)[rows].to_csv(header=False, index=False, na_rep="?")
    path.write_text("\n".join([*header, "@data", body]))
    return path


Learner = Callable[[str, Input], Timing | None]


class Peer(NamedTuple):
    learner: Learner
    is_installed: bool = True


PEERS = {
    "scikit-learn": Peer(scikit_learn),
    "scikit-learn-gini": Peer(scikit_learn_gini),
    "intelex": Peer(intelex, bool(find_spec("sklearnex"))),
    "onnx": Peer(onnx, bool(find_spec("onnxruntime") and find_spec("skl2onnx"))),
    "ydf": Peer(ydf, bool(find_spec("ydf"))),
    "weka": Peer(weka, bool(find_spec("weka") and shutil.which("java"))),
}
