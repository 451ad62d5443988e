"""`c45ens predict`."""

import pytest

from c45ens import C45Classifier, save_model
from tests.cli.files import save, table, write
from tests.samples import AWKWARD, awkward, c45ens, mixed

pytestmark = pytest.mark.usefixtures("folder_with_data")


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
