"""Input past a limit is refused, input below it fits in modest memory, and running out does no harm."""

import re
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from c45ens.common.limits import LIMITS
from c45ens.common.threads import Stopped, stopped_by
from c45ens.tree import TreeSettings, grow, prune
from tests.tree.tables import table

ROOT = Path(__file__).parents[1]
PRELUDE = """
import resource
from pathlib import Path
import numpy as np, pandas as pd, pytest
from c45ens import BaggedC45Classifier, C45Classifier, InputError, RobustC45Classifier
from c45ens import read_data, run_experiment
from c45ens.tree import TreeSettings, grow, prune
from tests.tree.tables import table

def allow(megabytes):
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), resource.RLIM_INFINITY))
"""


def run_capped(script, folder):
    """Run a script in a process of its own, where `allow` caps the further memory that it may take."""
    if sys.platform != "linux":
        pytest.skip("the cap needs Linux")
    source = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{PRELUDE}{script}"
    done = subprocess.run([sys.executable, "-c", source], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_manual_states_every_limit():
    rows = re.findall(r"^\| ([a-z ]+) \| ([\d,]+) \|", (ROOT / "docs/limits.md").read_text(), re.MULTILINE)
    assert {what: int(count.replace(",", "")) for what, count in rows} == LIMITS


@pytest.mark.memory_cap
def test_every_limit_is_enforced_in_little_memory(tmp_path):
    script = """
def fit_zeros(*shape):
    C45Classifier().fit(np.broadcast_to(0.0, shape), np.broadcast_to(0, shape[:1]))

def run(text):
    Path("config.yaml").write_text("domain: iris\\n" + text)
    run_experiment("config.yaml")

Path("wide.csv").write_text(",".join(f"a{i}" for i in range(100_002)) + "\\n" + "1," * 100_001 + "1\\n")
many_levels = pd.DataFrame({"a": pd.Categorical(np.arange(1_000_001))})
attempts = [
    ("rows", lambda: fit_zeros(50_000_001, 1)),
    ("columns", lambda: fit_zeros(2, 100_001)),
    ("columns", lambda: read_data("wide.csv")),
    ("table cells", lambda: fit_zeros(1_000_000, 2_001)),
    ("levels", lambda: C45Classifier().fit(many_levels, np.arange(1_000_001) % 2)),
    ("classes", lambda: C45Classifier().fit(np.zeros((30_003, 1)), np.arange(30_003) // 3)),
    ("classes for robust", lambda: RobustC45Classifier().fit(np.zeros((3_003, 1)), np.arange(3_003) // 3)),
    ("ensemble members", lambda: BaggedC45Classifier(100_001).fit([[0], [1]], [0, 1])),
    ("experiment cells", lambda: run("evaluation: {repeats: 1000000}")),
    ("methods", lambda: run(f"ensemble_size: {list(range(1, 1200))}")),
    ("config bytes", lambda: run("#" * 1_000_001)),
    ("config values", lambda: run("seed: [" + "0," * 50_001 + "]")),
    ("levels of nesting", lambda: run("seed: " + "[" * 21 + "]" * 21)),
]
from c45ens.common.limits import LIMITS
assert {what for what, _ in attempts} == set(LIMITS)
allow(400)
for what, attempt in attempts:
    with pytest.raises(InputError, match=f"{what} is past the limit"):
        attempt()
"""
    run_capped(script, tmp_path)


@pytest.mark.memory_cap
def test_many_levels_classes_or_columns_need_little_memory(tmp_path):
    script = """
rows = np.arange(400_000)
wide = np.random.default_rng(0).normal(size=(20, 100_000))
wide[:, -1] = rows[:20] % 2
by_gain = TreeSettings(criterion="gain", variant="classic")
problems = [
    (table(rows // 4, rows // 4 % 2, [100_000]), TreeSettings(), 100_001),
    (table(rows // 4, rows // 4 % 2, [100_000]), TreeSettings(subsets=True), 3),
    (table(rows[:40_000] // 4, rows[:40_000] // 4), by_gain, 19_999),
    (table(wide, rows[:20] % 2), TreeSettings(), 3),
]
allow(400)
for data, settings, size in problems:
    weights = np.ones(len(data))
    tree = prune(grow(data, weights, settings), data, weights, settings)
    assert tree.node_count == size
    assert (tree.predict(data.X) == data.y).all()
"""
    run_capped(script, tmp_path)


@pytest.mark.memory_cap
def test_a_failed_allocation_is_a_memory_error_and_the_next_call_works(tmp_path):
    script = """
settings, rows = TreeSettings(), np.arange(800_000)
known = table(rows // 4, rows // 4 % 2, [200_000])
tree = grow(known, np.ones(len(rows)), settings)
# Each unknown row goes down every branch, which would take over 100 GB.
gaps = table(np.where(rows % 8, rows // 4, np.nan), known.y, [200_000])
# A test of few levels copies those rows even into leaves, which here takes 700 MB.
few = table(np.where(rows % 8, np.nan, rows // 8 % 64), rows // 8 % 2, [64])
stump = grow(few, (rows % 8 == 0) * 1.0, settings)
small = table([0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1])
many_trees = [tree] * 1000
from c45ens.tree import predict_each
allow(200)
for attempt in (
    lambda: grow(few, np.ones(len(rows)), settings),
    lambda: prune(stump, few, np.ones(len(rows)), settings),
    lambda: predict_each(many_trees, known.X),
    lambda: tree.reach(gaps.X),
):
    with pytest.raises(MemoryError):
        attempt()
    after = prune(grow(small, np.ones(6), settings), small, np.ones(6), settings)
    assert after.predict(small.X).tolist() == small.y.tolist()
"""
    run_capped(script, tmp_path)


@pytest.mark.parametrize("work", ["ranking", "grouping", "pruning", "predicting"])
def test_long_loops_stop_when_cancelled(work):
    rows, settings = np.arange(200_000), TreeSettings(variant="classic")
    chain, heavy = table(rows[:6000] // 2, rows[:6000] // 2 % 2), np.full(6000, 15.0)
    deep = grow(chain, heavy, settings)
    mixed = table(rows // 4, rows % 2, [50_000])  # one round of grouping has a billion pairs
    assert mixed.ranks is not None
    attempt = {
        "ranking": lambda: table(np.zeros((1000, 1000)), rows[:1000] % 2).ranks,
        "grouping": lambda: grow(mixed, np.ones(len(mixed)), TreeSettings(subsets=True)),
        "pruning": lambda: prune(deep, chain, heavy, settings),
        "predicting": lambda: deep.predict_proba(np.full((1000, 1), np.nan)),
    }[work]
    stop = threading.Event()
    stop.set()
    with stopped_by(stop), pytest.raises(Stopped):
        attempt()
