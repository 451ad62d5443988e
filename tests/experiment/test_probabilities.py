"""The probabilities and row numbers that cells and summaries keep."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

from c45ens import load_domain
from c45ens.common.errors import InputError
from c45ens.experiment.design import Series
from c45ens.experiment.folder.results import Results
from tests.experiment.support import TOYS, run

CONFIG = {"domain": "iris", "method": ["c45", "bagging"], "ensemble_size": 3, "evaluation": {"folds": 4}}
BAGGING = Series("iris", 0, "bagging")


@pytest.mark.parametrize(
    ("method", "pruning", "peer"),
    [("majority", "pruned", DummyClassifier), ("sklearn.naive_bayes.GaussianNB", "unpruned", GaussianNB)],
)
def test_they_are_those_of_a_fit_to_the_other_rows(method, pruning, peer):
    X, y = load_domain("iris")
    as_they_are = {"input": "unscaled"} if "." in method else {}
    results = run(CONFIG | {"method": {"name": method, "label": "m", **as_they_are}})
    folds = results.predictions("iris", 0, "m", pruning, probabilities=True)
    assert sorted(np.concatenate([fold.rows for fold in folds])) == list(range(150))
    for fold in folds:
        expected = peer().fit(X.drop(fold.rows), y.drop(fold.rows)).predict_proba(X.iloc[fold.rows])
        np.testing.assert_allclose(fold.proba, expected, atol=1e-12)
        assert (fold.truth == y.cat.codes[fold.rows]).all()


def test_they_are_read_only_on_request_and_have_the_same_bytes_in_every_run():
    results = run(CONFIG)
    assert results.predictions(*BAGGING, "pruned")[0][4:6] == (None, None)
    run(CONFIG | {"method": ["bagging", "c45"]}, "again", jobs=2)
    assert Path("out/probabilities.npz").read_bytes() == Path("again/probabilities.npz").read_bytes()
    with np.load("out/probabilities.npz") as stored:
        assert stored["iris/0.0/bagging/pruned"].shape == (len(stored["iris/0.0/bagging/rows"]), 3)


def test_a_rival_without_them_still_has_its_rows():
    results = run(CONFIG | {"method": f"{TOYS}.Majority"})
    fold = results.predictions("iris", 0, "Majority", "unpruned", probabilities=True)[0]
    assert fold.proba is None and len(fold.rows) == 38
    assert not results.has_probabilities(Series("iris", 0, "Majority"))


def test_a_file_that_is_absent_or_of_other_results_counts_as_none_until_a_rerun():
    run(CONFIG | {"seed": 1}, "other")
    assert run(CONFIG).has_probabilities(BAGGING)
    shutil.copy("other/probabilities.npz", "out")
    assert not Results(Path("out")).has_probabilities(BAGGING)
    Path("out/probabilities.npz").unlink()
    assert Results(Path("out")).predictions(*BAGGING, "pruned", probabilities=True)[0].proba is None
    again = run(CONFIG)
    assert again.computed == 0 and again.has_probabilities(BAGGING)


def test_a_damaged_file_is_named():
    run(CONFIG)
    Path("out/probabilities.npz").write_bytes(b"PK")
    with pytest.raises(InputError, match=r"probabilities\.npz: the file is damaged"):
        Results(Path("out")).has_probabilities(BAGGING)
