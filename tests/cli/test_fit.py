"""`c45ens fit`. Its trace is checked in tests/inspection/test_trace.py."""

import json
from pathlib import Path

import numpy as np
import pytest

from c45ens import C45Classifier, EnsembleClassifier, load_model, read_data
from c45ens.datasets.options import ReadOptions
from c45ens.ensembles import METHODS, Method, SingleTree
from c45ens.ensembles.assembly import standalone
from c45ens.ensembles.task import Task
from c45ens.tree import TreeSettings
from tests.cli.files import save, table, write
from tests.samples import c45ens, mixed

pytestmark = pytest.mark.usefixtures("folder_with_data")


@pytest.mark.parametrize("method", METHODS)
def test_every_method_fits_as_it_does_in_python(method):
    size = METHODS[method].default_size and 4
    size_flag = ["--ensemble-size", size] if size else []
    c45ens("fit", "data.csv", "--method", method, "--seed", 3, *size_flag, "-o", "m")
    X, y = read_data("data.csv", "left")
    expected = EnsembleClassifier(method, n_estimators=size, random_state=3).fit(X, y)
    printed = table(c45ens("predict", "m", "data.csv", "--proba"))
    assert (
        printed["prediction"].tolist() == expected.predict(X).tolist() == load_model("m").predict(X).tolist()
    )
    np.testing.assert_allclose(
        printed[["proba_no", "proba_yes"]].astype(float), expected.predict_proba(X), atol=1e-11
    )
    assert c45ens("show", "m").stdout == expected.export_text()
    assert json.loads(c45ens("show", "m", "--format", "json").stdout)["record"] == expected.record_


def test_help_has_every_method_and_option_and_no_two_share_a_flag():
    from c45ens.cli.commands.fit import fit

    text = " ".join(c45ens("fit", "--help").stdout.split()).replace("- ", "-")
    for method in METHODS.values():
        assert method.name in text
        for declared in (method.options, TreeSettings, ReadOptions):
            assert all(field.description in text for field in declared.model_fields.values())
    flags = [flag for parameter in fit.params for flag in parameter.opts]
    assert len(set(flags)) == len(flags)


@pytest.mark.parametrize(("spelt", "name"), [("C4.5", "c45"), ("Loss_Ratio", "loss-ratio")])
def test_a_method_may_be_spelt_as_in_a_config(spelt, name):
    printed = c45ens("fit", "data.csv", "--method", spelt).stdout
    assert printed == c45ens("fit", "data.csv", "--method", name).stdout
    refusal = c45ens("fit", "data.csv", "--method", spelt, "--pool", 3, status=1).stderr
    assert f"--pool: not an option of {name}." in refusal


def test_the_printed_tables_take_one_growth_and_one_pass_over_the_rows(monkeypatch):
    growths, classified = [], []
    grow, predict = Task.grow, SingleTree.predict

    def counted_grow(task, *arguments, **keywords):
        growths.append(task)
        return grow(task, *arguments, **keywords)

    def counted_predict(tree, X, rows):
        classified.append(len(rows))
        return predict(tree, X, rows)

    monkeypatch.setattr(Task, "grow", counted_grow)
    monkeypatch.setattr(SingleTree, "predict", counted_predict)
    assert "Before Pruning" in c45ens("fit", "data.csv").stdout
    assert len(growths) == 1
    assert classified == [120, 120]  # by the unpruned tree, and by the pruned one


def test_options_reach_the_model():
    flags = "--method randomization --pool 3 --no-mean-gain-filter --ensemble-size 2 --no-prune --min-cases 4"
    c45ens("fit", "data.csv", *flags.split(), "-o", "m")
    expected = {"pool": 3, "mean_gain_filter": False, "n_estimators": 2, "prune": False, "min_cases": 4}
    assert expected.items() <= load_model("m").get_params().items()
    c45ens("fit", "data.csv", "--method", "stacking", "--bases", "c45,naive-bayes", "-o", "m")
    assert load_model("m").options == {"bases": ("c45", "naive-bayes")}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--method baging", "Did you mean 'bagging'"),
        ("--pool 3", "--pool: not an option of c45. It needs --method randomization"),
        ("--ensemble-size 3", "--ensemble-size: c45 takes none"),
        ("--method randomization --pool 0", "--pool: "),
        ("--confidence 25", "--confidence: "),
        ("--target lfet", "Did you mean 'left'"),
        ("-o nowhere/m", "there is no folder nowhere"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(flags, message):
    assert message in c45ens("fit", "data.csv", "-o", "m", *flags.split(), status=1).stderr
    assert not Path("m").exists()


@pytest.mark.parametrize(
    "words",
    [
        "data.csv -o data.csv",
        "data.csv -o link",
        "data.csv --test more.csv -o more.csv",
        "p.data -o p.names",
        "p.names -o p.data",
        "p -o p.test",
    ],
)
def test_fit_never_overwrites_its_data(words):
    Path("link").symlink_to("data.csv")
    save("more.csv", *mixed(seed=1))
    write("p.names", "a, b.", "x: continuous.")
    write("p.data", *["0,a", "1,b"] * 5)
    write("p.test", "0,a")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "would overwrite the data" in c45ens("fit", *words.split(), status=1).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_test_set_is_scored_and_not_trained_on():
    save("more.csv", *mixed(50, seed=1))
    scored = c45ens("fit", "data.csv", "--test", "more.csv", "-o", "with").stderr
    c45ens("fit", "data.csv", "-o", "without")
    assert c45ens("show", "with").stdout == c45ens("show", "without").stdout
    assert c45ens("predict", "with", "more.csv").stderr.replace("labelled", "test") in scored


def test_fit_without_a_model_file_prints_the_tree_and_its_training_error():
    printed = c45ens("fit", "data.csv", "--target", "left", "--test", "data.csv").stdout
    assert [path.name for path in Path().iterdir()] == ["data.csv"]
    X, y = read_data("data.csv", "left")
    model = C45Classifier().fit(X, y)
    wrong = (model.predict(X) != y).sum()
    assert printed.startswith(model.export_text()) and wrong
    assert f"Training error on {len(y)} training rows: {wrong / len(y):.2%} ({wrong} wrong)" in printed
    assert f"Error on {len(y)} test rows" in printed
    assert list(table(c45ens("fit", "data.csv", "--method", "robust", "--suspects")))[-1] == "score"


def test_suspect_rows_are_kept_and_printed_as_in_the_file(monkeypatch):
    def doubt_the_misclassified(task, options):
        tree = task.tree()
        task.record["suspects"] = task.rows[tree.predict(task.data.X, task.rows) != task.y].tolist()
        return SingleTree(tree)

    monkeypatch.setitem(METHODS, "doubter", Method("doubter", "", "", standalone(doubt_the_misclassified)))
    lines = [f"{x % 10 + 100 * (x % 2)},{'ab'[x % 2]}" for x in range(100)]
    lines[3], lines[40] = "5,", "0,b"
    write("noisy.csv", "x,y", *lines)
    result = c45ens("fit", "noisy.csv", "--method", "doubter", "--suspects", "-o", "m")
    assert result.stdout == "x,y,row\n0,b,41\n"
    assert load_model("m").record_["suspects"] == [39]


def test_robust_prints_the_suspects_that_python_gives():
    lines = [f"{x % 10 + 100 * (x % 2)},{'ab'[x % 2]}" for x in range(100)]
    lines[40] = "0,b"
    write("noisy.csv", "x,y", *lines)
    result = c45ens("fit", "noisy.csv", "--method", "robust", "--suspects", "-o", "m")
    ((row, label, suggested, score),) = load_model("m").suspects_.itertuples(index=False)
    assert (row, label, suggested) == (40, "b", "a")
    assert result.stdout == f"x,y,row,label,suggested,score\n0,b,41,b,a,{score}\n"
