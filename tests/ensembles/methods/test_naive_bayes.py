"""Naive Bayes, which selects rows and is a base learner."""

import numpy as np
import pytest

from c45ens.ensembles.methods.naive_bayes import NaiveBayes
from tests.ensembles.samples import mixed, numeric, task_of

DATA = mixed(200)


def test_naive_bayes_is_the_textbook_one():
    weights = np.resize([1.0, 2, 0], 200)
    scores = np.tile(np.bincount(DATA.y, weights), (200, 1))
    for column, n_levels in zip(DATA.X.T, DATA.schema.n_levels, strict=True):
        known = ~np.isnan(column)
        x = column[known]
        for c in range(3):
            own = (weights * (DATA.y == c))[known]
            if n_levels:
                counts = np.bincount(x.astype(int), own, n_levels)
                scores[known, c] *= ((counts + 1) / (own.sum() + n_levels))[x.astype(int)]
            else:
                squares = (x - np.average(x, weights=own)) ** 2
                variance = (own @ squares + np.cov(x, aweights=weights[known], ddof=0)) / (own.sum() + 1)
                scores[known, c] *= np.exp(-squares / variance / 2) / np.sqrt(variance)
    proba = NaiveBayes.learn(task_of(DATA, weights)).predict_proba(DATA.X)
    np.testing.assert_allclose(proba, scores / scores.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e9)])
def test_naive_bayes_ignores_units_and_constant_columns(scale, offset):
    x, y = np.arange(20.0), [0] * 10 + [1] * 10
    plain, other = numeric(x, y), numeric(np.column_stack([x * scale + offset, x * 0 + 0.1, x * np.nan]), y)
    first, second = (NaiveBayes.learn(task_of(data)).predict_proba(data.X) for data in (plain, other))
    np.testing.assert_allclose(first, second, atol=1e-5)
