"""`fit`, `predict`, `show` and `query`."""

import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from c45ens import C45Classifier, EnsembleClassifier, load_model, read_data, save_model
from c45ens.datasets.options import ReadOptions
from c45ens.ensembles import METHODS, Method, SingleTree
from c45ens.ensembles.assembly import standalone
from c45ens.tree import TreeSettings
from tests.samples import AWKWARD, awkward, c45ens, mixed


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("data.csv", *mixed(noise=0.1))


def save(name, X, y=None):
    pd.concat([X, y], axis=1).to_csv(name, index=False)


def write(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def table(result):
    return pd.read_csv(io.BytesIO(result.stdout_bytes), dtype=str, keep_default_na=False)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_fits_as_it_does_in_python(method):
    size = METHODS[method].default_size and 4
    c45ens("fit", "data.csv", "--method", method, "--seed", 3, *(["--size", size] if size else []), "-o", "m")
    X, y = read_data("data.csv")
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
        ("--size 3", "--ensemble-size: c45 takes none"),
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


def test_predict_matches_columns_by_name_with_or_without_the_target():
    X, y = mixed(noise=0.1)
    save("shuffled.csv", X.iloc[:, ::-1].assign(id=[f"00{i}" for i in range(len(X))]))
    c45ens("fit", "data.csv", "-o", "m")
    labelled, bare = c45ens("predict", "m", "data.csv"), c45ens("predict", "m", "shuffled.csv")
    assert labelled.stdout == bare.stdout
    assert f"({(table(bare)['prediction'] != y).sum()} wrong)" in labelled.stderr
    assert bare.stderr == ""
    assert table(c45ens("predict", "m", "shuffled.csv", "--keep", "ID"))["id"][1] == "001"
    save("short.csv", X.drop(columns="colour"))
    assert "colour" in c45ens("predict", "m", "short.csv", status=1).stderr


def test_the_confusion_matrix_counts_unseen_classes_and_skips_blanks():
    write("train.csv", "x,y", *["0,a", "1,b"] * 5)
    write("new.csv", "x,y", "0,a", "0,a", "1,a", "1,b", "1,c", "0,")
    c45ens("fit", "train.csv", "-o", "m")
    result = c45ens("predict", "m", "new.csv")
    assert result.stdout.split() == ["prediction", *"aabbba"]
    assert result.stderr.splitlines()[-6:] == [
        "Error on 5 labelled rows: 40.00% (2 wrong)",
        "",
        "  (a)  (b)  (c)    <- classified as",
        "    2    1    0    (a): a",
        "    0    1    0    (b): b",
        "    0    1    0    (c): c",
    ]


@pytest.mark.parametrize(
    "labels", [["-1", "+1"], ["+", "-"], ["<=50K", ">50K"], ["01", "1.50"], ["TRUE", "FALSE"], ["NA", "None"]]
)
def test_labels_come_out_as_they_were_spelt(labels):
    write("train.csv", "x,y", *[f"0,{labels[0]}", f"1,{labels[1]}"] * 10)
    c45ens("fit", "train.csv", "-o", "m")
    result = c45ens("predict", "m", "train.csv")
    assert result.stdout.split()[1:3] == labels
    assert "(0 wrong)" in result.stderr


def test_only_a_formula_is_guarded_and_not_if_asked():
    save("odd.csv", *awkward())
    c45ens("fit", "odd.csv", "-o", "m")
    guarded = c45ens("predict", "m", "odd.csv", "--proba")
    assert table(guarded)["prediction"][:6].tolist() == [*AWKWARD[:5], "'=1+1"]
    assert "--verbatim" in guarded.stderr
    assert table(c45ens("predict", "m", "odd.csv", "--verbatim"))["prediction"][:6].tolist() == AWKWARD


def test_arff_levels_are_matched_by_label():
    write(
        "a.arff",
        "@relation r",
        "@attribute c {red,blue}",
        "@attribute y {no,yes}",
        "@data",
        *["red,yes", "blue,no"] * 5,
    )
    write("b.arff", "@relation r", "@attribute c {blue,red}", "@attribute y {yes}", "@data", "red,yes")
    c45ens("fit", "a.arff", "-o", "m")
    result = c45ens("predict", "m", "b.arff")
    assert result.stdout == "prediction\nyes\n"
    assert "(0 wrong)" in result.stderr


def test_the_commands_open_what_python_saved():
    X, y = mixed()
    tree = C45Classifier().fit(X, (y == "yes").astype(int) * 7)
    save_model(tree, "m")
    save("new.csv", X, (y == "yes").astype(int) * 7)
    result = c45ens("predict", "m", "new.csv")
    assert table(result)["prediction"].tolist() == list(map(str, tree.predict(X)))
    assert "never saw" not in result.stderr


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (["1,a", "2,a", "3,b"], "3 cases are too few"),
        (["1,a", "1,b"] * 5, "no column can be tested"),
        (["1,a", "1,b", "2,a", "2,b"] * 3, "no test lowered the estimated error"),
    ],
)
def test_show_says_why_there_is_one_leaf(rows, reason):
    write("few.csv", "x,y", *rows)
    c45ens("fit", "few.csv", "-o", "m")
    assert reason in c45ens("show", "m").stdout


def test_show_gives_importances_or_one_member():
    c45ens("fit", "data.csv", "--method", "bagging", "--size", 3, "-o", "m")
    bagged = load_model("m")
    top = bagged.feature_importances_.argmax()
    first = c45ens("show", "m").stdout.partition("gained):\n")[2].splitlines()[0].split()
    assert first[::2] == [f"{bagged.feature_importances_[top]:.1%}", bagged.feature_names_in_[top]]
    assert (
        c45ens("show", "m", "--member", 2, "--format", "rules").stdout == bagged.estimators_[2].export_rules()
    )
    assert c45ens("show", "m", "--member", 0, "--format", "dot").stdout == bagged.estimators_[0].export_dot()
    assert "--member N" in c45ens("show", "m", "--format", "dot", status=1).stderr
    assert "numbered 0 to 2" in c45ens("show", "m", "--member", 3, status=1).stderr


def test_suspect_rows_are_shown_kept_and_printed_as_in_the_file(monkeypatch):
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
    assert "Suspect labels: 1 " in result.stderr
    assert "Suspect labels: 1 " in c45ens("show", "m").stdout
    assert load_model("m").record_["suspects"] == [39]


def test_robust_prints_the_suspects_that_python_gives():
    lines = [f"{x % 10 + 100 * (x % 2)},{'ab'[x % 2]}" for x in range(100)]
    lines[40] = "0,b"
    write("noisy.csv", "x,y", *lines)
    result = c45ens("fit", "noisy.csv", "--method", "robust", "--suspects", "-o", "m")
    ((row, label, suggested, score),) = load_model("m").suspects_.itertuples(index=False)
    assert (row, label, suggested) == (40, "b", "a")
    assert result.stdout == f"x,y,row,label,suggested,score\n0,b,41,b,a,{score}\n"


@pytest.mark.parametrize("method", ["c45", "naive-bayes"])
def test_query_prints_the_doubtful_rows_of_the_pool(method):
    write("known.csv", "c,y", *["p,a", "q,b", "r,a", "r,b"] * 10)
    write("pool.csv", "row,c", "007,p", "=1+1,r", "009,q", "010,r")
    printed = table(c45ens("query", "known.csv", "pool.csv", "-n", 2, "--method", method))
    assert sorted(printed.to_numpy().tolist()) == [["'=1+1", "r", "2", "0.5"], ["010", "r", "4", "0.5"]]
    assert list(printed) == ["input_row", "c", "row", "certainty"]


def test_query_asks_only_about_the_unlabelled_rows_of_one_file():
    write("some.csv", "y,c", *["a,p", "b,q", "a,r", "b,r"] * 10, ",p", ",r")
    printed = table(c45ens("query", "some.csv", "some.csv", "--target", "y"))
    assert printed["row"].tolist() == ["42", "41"]


def test_the_commands_do_without_scikit_learn():
    script = (
        "import sys; from c45ens.cli.commands import fit, predict, query, show\n"
        "sys.exit(', '.join({'sklearn', 'matplotlib', 'scipy.stats'} & set(sys.modules)) or None)"
    )
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=Path(__file__).parents[2]
    )
    assert result.returncode == 0, result.stderr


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
