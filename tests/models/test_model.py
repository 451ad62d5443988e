"""What a `Model` says of its classifier."""

import numpy as np
import pytest

from c45ens.ensembles import make_learner
from c45ens.models.model import fit_both_models, fit_model
from tests.ensembles.samples import mixed, same_model

DATA = mixed(n_classes=2)


def test_both_models_are_those_of_two_fits():
    learner, weights = make_learner("c45"), np.resize([1.0, 2, 0], 120)
    both = fit_both_models(learner, DATA, weights, seed=3, jobs=2)
    for model, pruned in zip(both, (True, False), strict=True):
        alone = fit_model(learner, DATA, weights, prune=pruned, seed=3, jobs=1)
        assert same_model(model.classifier, alone.classifier)
        assert (model.pruned, model.seed, model.n_rows) == (pruned, 3, 80)


@pytest.mark.parametrize(("method", "options"), [("c45", {}), ("loss-ratio", {"loss_ratio": 3})])
@pytest.mark.parametrize("count", [1.0, 2.0])
def test_one_tree_with_more_cases_than_rows_is_weighted(method, options, count):
    model = fit_model(make_learner(method, options), DATA, np.full(120, count), prune=True, seed=0, jobs=1)
    assert model.is_weighted == (count > 1)
