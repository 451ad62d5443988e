"""`c45ens show`, as text and as a picture."""

import subprocess
import sys
from pathlib import Path

import pytest

from c45ens import BaggedC45Classifier, C45Classifier, load_model, save_model
from tests.cli.files import write
from tests.samples import c45ens

pytestmark = pytest.mark.usefixtures("folder_with_data")

X, Y = [[0], [1]] * 6, ["a", "b"] * 6


@pytest.fixture
def tree():
    save_model(tree := C45Classifier().fit(X, Y), "m")
    return tree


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
    c45ens("fit", "data.csv", "--method", "bagging", "--ensemble-size", 3, "-o", "m")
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


@pytest.mark.parametrize(
    ("name", "start"), [("t.svg", b"<?xml"), ("t.PNG", b"\x89PNG"), ("a/t.pdf", b"%PDF")]
)
def test_a_picture_repeats_and_replaces_an_older_one(tree, name, start):
    c45ens("show", "m", "-o", name)
    first = Path(name).read_bytes()
    c45ens("show", "m", "-o", name, "--max-depth", 0)
    assert first.startswith(start) and Path(name).read_bytes() != first
    c45ens("show", "m", "-o", name)
    assert Path(name).read_bytes() == first


def test_a_picture_is_the_notebook_s_and_needs_no_pyplot(tree):
    code = "import sys; sys.modules['matplotlib.pyplot'] = None; import c45ens.__main__"
    subprocess.run([sys.executable, "-c", code, "show", "m", "-o", "t.svg"], check=True)
    assert Path("t.svg").read_text(encoding="utf-8") == tree._repr_svg_()


def test_a_picture_replaces_no_model_or_data(tree):
    Path("link.svg").symlink_to("m")
    Path("data.png").write_text("a,b\n1,2\n")
    for name in ("link.svg", "data.png"):
        before = Path(name).read_bytes()
        assert "not a picture" in c45ens("show", "m", "-o", name, status=1).stderr
        assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("-o m", "must end in"),
        ("-o t.svg --format dot", "> FILE"),
        ("--max-depth 2", "Add -o"),
        ("-o t.svg --max-depth -1", "--max-depth: should be"),
    ],
)
def test_a_mistake_in_asking_for_a_picture_is_named(tree, arguments, said):
    assert said in c45ens("show", "m", *arguments.split(), status=1).stderr


def test_an_ensemble_is_drawn_by_member():
    save_model(BaggedC45Classifier(3).fit(X, Y), "m")
    assert "--member N" in c45ens("show", "m", "-o", "t.svg", status=1).stderr
    assert "Saved" in c45ens("show", "m", "-o", "t.svg", "--member", 2).stderr


def test_letters_that_the_font_lacks_are_named():
    save_model(C45Classifier().fit(X, ["是", "否"] * 6), "m")
    assert "'是'" in c45ens("show", "m", "-o", "t.png").stderr
    assert "font" not in c45ens("show", "m", "-o", "t.svg").stderr
