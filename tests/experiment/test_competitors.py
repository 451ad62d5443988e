"""Every kind of competitor answers the same questions, also after it was stored or sent to a worker."""

import pickle

import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from c45ens.common.errors import InputError
from c45ens.experiment.cell import encode_cell
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.design import CellId
from c45ens.experiment.running.evaluation import evaluate
from tests.experiment.support import run

WEIGHTS = {"Iris-virginica": 3, "Iris-setosa": 2}
NAMED = {
    "learner": {"name": "bagging", "ensemble_size": 3},
    "rival": {"name": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 3},
}
ALL = NAMED | {"object": {"name": make_pipeline(StandardScaler(), GaussianNB())}}


def config(entry):
    method = {"label": "x", "class_weight": WEIGHTS} | entry
    return {"domain": "iris", "method": method, "evaluation": {"folds": 2}}


def spec_of(entry):
    return load_plan(config(entry)).design.methods["x"].settings


@pytest.mark.parametrize("kind", ALL)
def test_a_pickled_spec_gives_the_same_cell(kind):
    plan = load_plan(config(ALL[kind]))
    here = plan.design.spec(CellId("iris", 0.0, "x"))
    there = pickle.loads(pickle.dumps(here))
    there.method.settings.check_source()
    first, second = (encode_cell(evaluate(spec, plan.datasets["iris"]), spec.key) for spec in (here, there))
    assert first == second


@pytest.mark.parametrize("kind", ALL)
def test_a_stored_spec_reads_back_equal_and_current(kind):
    stored = run(config(ALL[kind])).methods["x"]
    assert stored.settings == spec_of(ALL[kind])
    assert stored.settings.method == stored.name and stored.settings.title == stored.title
    assert not stored.settings.is_outdated


@pytest.mark.parametrize("kind", NAMED)
def test_a_specs_config_gives_the_same_spec(kind):
    spec = spec_of(NAMED[kind])
    assert spec_of({"name": spec.method, **spec.as_config()}) == spec


@pytest.mark.parametrize("kind", ALL)
def test_class_weights_are_sorted_and_checked_against_the_data(kind):
    spec = spec_of(ALL[kind])
    assert spec.class_weight == tuple(sorted(WEIGHTS.items()))
    with pytest.raises(InputError, match="'Iris-setosa' is not a class"):
        spec.check(load_plan({"domain": "labor"}).datasets["labor"])
