"""Fitting a calibrator, and storing it."""

import numpy as np
import pytest

from c45ens import InputError
from c45ens.ensembles import fit, from_state, make_learner, to_state
from c45ens.ensembles.calibration import Calibrator, fit_calibrator
from c45ens.ensembles.costs import read_costs
from tests.ensembles.samples import mixed

pytestmark = pytest.mark.filterwarnings("error")


def test_the_calibrator_that_drew_the_labels_is_found():
    rng = np.random.default_rng(0)
    shares = rng.dirichlet([0.4] * 3, 20_000)
    odds = (shares + 0.01) ** 2 * np.exp([0.5, 0, -0.5])
    proba = 0.7 * odds / odds.sum(axis=1, keepdims=True) + 0.1
    calibrator = fit_calibrator(shares, rng.multinomial(1, proba).argmax(axis=1), np.ones(20_000))
    assert (calibrator.slope, calibrator.floor, *calibrator.biases) == pytest.approx(
        (2, 0.3, 0.5, 0, -0.5), abs=0.1
    )
    np.testing.assert_allclose(Calibrator(2, np.array([0.5, 0, -0.5]), 0.3)(shares), proba)


@pytest.mark.parametrize(
    "damage",
    [
        {"slope": [np.nan]},
        {"floor": [1.5]},
        {"biases": [0, 0]},
        {"biases": [0, 0, 1e9]},
        {"factors": [0] * 3},
    ],
)
def test_a_damaged_calibration_is_refused(damage, monkeypatch):
    data = mixed(60)
    learner = make_learner("boosting", size=5, costs=read_costs({"A": {"B": 2}}))
    model = fit(learner, data, np.ones(60), seed=0, prune=True)
    state = model.state() | {key: np.array(value, dtype=float) for key, value in damage.items()}
    monkeypatch.setattr(model, "state", lambda: state)
    with pytest.raises(InputError, match=next(iter(damage))):
        from_state(*to_state(model), data.schema)
