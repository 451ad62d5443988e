"""Rivals that misbehave on cue, or tell what they were given."""

import os
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

from c45ens.common.errors import InputError, Option

SEEN = []


class Majority:
    _estimator_type = "classifier"

    def __init__(self, cue=None, random_state=None, n_jobs=None):
        self.cue, self.random_state, self.n_jobs = cue, random_state, n_jobs

    def get_params(self):
        return {"cue": self.cue, "random_state": self.random_state, "n_jobs": self.n_jobs}

    def set_params(self, **params):
        vars(self).update(params)

    def fit(self, X, y):
        self.answer = np.bincount(y).argmax()

    def predict(self, X):
        return np.full(len(X), self.answer)


class Spy(Majority):
    def fit(self, X, y):
        SEEN.append({"X": X, "y": y, "threads": {p["num_threads"] for p in threadpool_info()}, **vars(self)})
        super().fit(X, y)


class Fragile(Majority):
    """Fails on an odd number of rows while the file `cue` exists."""

    def fit(self, X, y):
        if len(y) % 2 and Path(self.cue).exists():
            raise RuntimeError("an odd fold")
        super().fit(X, y)


class Waiting(Majority):
    """Says which process it is in, then waits for the file `go` in the folder `cue`."""

    def fit(self, X, y):
        Path(self.cue, f"fitting-{os.getpid()}").touch()
        while not Path(self.cue, "go").exists():
            time.sleep(0.01)
        super().fit(X, y)


class Deadly(Majority):
    """Ends its process on an odd number of rows. Its other fits last, and so are often caught up in that."""

    def fit(self, X, y):
        time.sleep(0.1 if len(y) % 2 else 0.4)
        if len(y) % 2:
            os._exit(1)
        super().fit(X, y)


class Refusing(Majority):
    def fit(self, X, y):
        raise InputError("too many unknowns.", "Use ", Option("unknown_as_level", ["a"]), ".")


class Inventive(Majority):
    def predict(self, X):
        return np.full(len(X), 0.5)


class NotAClassifier:
    def __init__(self):
        SEEN.append("called")


def not_a_class():
    SEEN.append("called")
