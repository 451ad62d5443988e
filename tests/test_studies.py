"""The methods that the studies define. The studies themselves take too long for a test."""

import numpy as np
import pytest

from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import Task, fit, make_learner
from c45ens.experiment.config.plan import load_plan
from c45ens.tree import TreeSettings
from studies import interpretations, naive_check, noise_diversity
from studies.interpreted_methods import BAGGING
from studies.partial_bagging import PartialOptions, partial_bagging

ROWS = np.arange(150)
TRAINING, MISLABELLED = ROWS % 10 > 0, ROWS % 5 == 1


def bags(**options):
    """Twenty members' weights, and the bootstrap samples that they come from."""
    task = Task(load_dataset("iris"), TRAINING.astype(float), TreeSettings(), seed=0, watch=MISLABELLED)
    member = partial_bagging(task, PartialOptions(**options))
    return np.array([member(t).weights for t in range(20)]), np.array([task.sample(t) for t in range(20)])


@pytest.mark.parametrize(
    ("cases", "rows"), [("all", TRAINING), ("mislabelled", MISLABELLED), ("clean", TRAINING & ~MISLABELLED)]
)
def test_partial_bagging_resamples_just_those_cases(cases, rows):
    weights, samples = bags(cases=cases)
    np.testing.assert_array_equal(weights, np.where(rows, samples, TRAINING))


def test_the_control_resamples_as_many_clean_cases():
    resampled = (bags(cases="as many clean")[0] != TRAINING).any(axis=0)
    assert resampled.sum() == MISLABELLED.sum() and not (resampled & (MISLABELLED | ~TRAINING)).any()


def test_leaving_out_and_repeating_make_up_the_bootstrap():
    (left_out, samples), (repeated, _) = bags(repeats=False), bags(omits=False)
    assert left_out.max() == 1 and repeated[:, TRAINING].min() == 1
    np.testing.assert_array_equal(left_out * repeated, samples)


def test_an_interpreted_method_is_the_method_itself_until_it_is_given_another_interpretation():
    data = load_dataset("glass")

    def probabilities(method, options=None):
        learner = make_learner(method, options or {}, TreeSettings(variant="classic"), size=3)
        return fit(learner, data, data.training_weights(), seed=0, prune=False).predict_proba(data.X).tolist()

    assert probabilities(BAGGING) == probabilities("bagging")
    assert probabilities(BAGGING, {"interpretation": {"filters_cuts": False}}) != probabilities("bagging")


@pytest.mark.parametrize("study", [interpretations, noise_diversity])
def test_a_studys_configs_are_sound(study):
    for config in study.configs().values():
        assert load_plan(config | {"domain": "iris"}, ()).design.n_cells > 0


def test_the_naive_check_passes_a_sound_tree_and_stops_at_another(monkeypatch):
    assert "are those of the naive tree" in naive_check.check_bagged("iris")
    assert naive_check.check_randomized("iris", 0.2)[:2] == ["iris", "20%"]
    monkeypatch.setattr(naive_check, "POOL", 1)
    with pytest.raises(ValueError):
        naive_check.check_randomized("iris", 0.2)
