"""`max_depth` through every method and interface. The tests of the core check it against the naive tree."""

import pytest

from c45ens import C45Classifier, EnsembleClassifier, InputError, load_domain, load_model, run_experiment
from c45ens.ensembles import METHODS, make_learner
from c45ens.experiment.folder.results import find_results
from c45ens.experiment.spelling import config_text
from c45ens.models.description import LearnerDescription
from c45ens.tree import TreeSettings
from tests.samples import c45ens, mixed


@pytest.mark.parametrize("method", METHODS)
def test_no_tree_of_any_method_is_deeper(method):
    size = METHODS[method].default_size and 4
    model = EnsembleClassifier(method, n_estimators=size, max_depth=2, prune=False).fit(*mixed(noise=0.2))
    assert all(tree.depths.max() <= 2 for tree in model.model_.classifier.trees)


def test_the_command_line_and_python_agree(tmp_path):
    c45ens("fit", "glass", "--max-depth", 3, "-o", tmp_path / "m")
    loaded, fitted = load_model(tmp_path / "m"), C45Classifier(max_depth=3).fit(*load_domain("glass"))
    assert loaded.max_depth == fitted.tree_.depths.max() == 3
    assert loaded.export_text() == fitted.export_text()
    with pytest.raises(InputError, match="max_depth"):
        C45Classifier(max_depth=0).fit(*load_domain("glass"))


def test_a_config_sets_it_for_all_methods_or_for_one(tmp_path):
    methods = ["c45", {"name": "c45", "label": "deeper", "tree": {"max_depth": 3}}]
    config = {"domain": "iris", "method": methods, "tree": {"max_depth": 1}, "evaluation": {"folds": 2}}
    run_experiment(config, out=tmp_path / "first")
    (tmp_path / "again.yaml").write_text(config_text(find_results(tmp_path / "first").design))
    run_experiment(tmp_path / "again.yaml", out=tmp_path / "again")
    for folder in ("first", "again"):
        methods = find_results(tmp_path / folder).methods.values()
        assert [method.settings.tree.max_depth for method in methods] == [1, 3]


def test_only_a_limit_enters_a_cell_s_key():
    def described(settings):
        return LearnerDescription.of(make_learner("c45", tree=settings)).as_json()["tree"]

    assert "max_depth" not in described(TreeSettings())
    assert described(TreeSettings(max_depth=2))["max_depth"] == 2
