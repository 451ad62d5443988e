"""A table whose class follows two known rules."""

import numpy as np
import pandas as pd


def planted(n=1500):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(10, size=(n, 4)), columns=list("abcd")).assign(
        e=rng.choice(list("pqrst"), n)
    )
    return X, (X.a.between(3, 6) & X.e.isin(["p", "s"])) | ((X.b > 7) & (X.c <= 4))
