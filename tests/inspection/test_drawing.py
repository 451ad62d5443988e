"""A tree as a picture: which boxes it has, what they say, and that nothing overlaps."""

import base64
import re
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from sklearn import config_context

from c45ens import BaggedC45Classifier, C45Classifier, InputError, load_domain
from c45ens.inspection.summary import draw
from tests.samples import AWKWARD, awkward, chain, mixed


def drawn(estimator, max_depth=None):
    return draw(estimator.model_, "", max_depth)


def words(estimator, max_depth=None):
    return " ".join(text for *_, (text, _) in drawn(estimator, max_depth).texts)


def many_levels(n_classes):
    codes = np.arange(12_000) % 3000
    X = pd.DataFrame({"shop": pd.Categorical([f"s{code}" for code in codes], [f"s{n}" for n in range(9000)])})
    return C45Classifier().fit(X, codes % n_classes)


def long_names():
    X, y = mixed(150, noise=0.2)
    X = X.rename(columns=lambda name: f"{'W' * 90} {name}")
    return C45Classifier(prune=False).fit(
        X, pd.Series([f"{'a long class ' * 9}{c}" for c in y], name="M" * 300)
    )


def test_a_cut_off_box_has_its_own_counts():
    X = pd.DataFrame({"a": [0] * 40 + [1] * 40, "b": [0] * 24 + [1] * 16 + [0] * 40})
    tree = C45Classifier(prune=False).fit(X, ["x"] * 24 + ["y"] * 16 + ["z"] * 40)
    assert "a ≤ 0 x: 24 of 40 (60%)" in words(tree, 1) and "dashed" in words(tree, 1)
    assert "b > 0 → y 16 of 16 (100%)" in words(tree) and "dashed" not in words(tree)
    assert "weight" not in words(tree)


def test_leaves_of_one_class_share_a_box_and_empty_ones_have_none():
    X = pd.DataFrame({"c": pd.Categorical(list("aaaabbbbbbcccc"), list("abcd"))})
    tree = C45Classifier().fit(X, pd.Series(["go"] * 9 + ["stay"] * 5, name="plan"))
    assert words(tree).startswith(
        "Decision tree for plan go (9) stay (5) All cases go: 9 of 14 (64%) "
        "c = b or a → go 9 of 10 (90%) c = c → stay 4 of 4 (100%) Counts"
    )
    assert "no cases are left out" in words(tree)


def test_the_ends_hold_the_rows_that_the_tree_sends_there():
    X, y = load_domain("krkp")
    tree = C45Classifier().fit(X, y)
    ends = [box for box in drawn(tree, 99).boxes if not box.children]
    shown = (
        pd.DataFrame([box.counts for box in ends]).groupby(np.array([box.prediction for box in ends])).sum()
    )
    assert shown.to_numpy().tolist() == pd.crosstab(tree.predict(X), y).to_numpy().tolist()


@pytest.mark.parametrize(
    ("settings", "weights", "first", "said"),
    [
        ({"costs": {"y": {"x": 9}}}, None, 0, "→ y 1 of 6 (17%)"),
        ({"costs": {"y": {"x": 9}}}, None, 0, "Costs make"),
        ({"class_weight": "balanced"}, None, 0, "sums of weights"),
        ({}, [2] * 11 + [1], 0, "sums of weights"),
        ({}, None, np.nan, "unknown value"),
    ],
)
def test_it_says_what_the_counts_are(settings, weights, first, said):
    X, y = [[first]] + [[0]] * 5 + [[1]] * 6, ["x"] * 5 + ["y"] * 7
    assert said in words(C45Classifier(**settings).fit(X, y, weights))


def test_thousands_of_levels_and_a_hundred_classes_take_a_few_boxes():
    assert len(drawn(many_levels(2)).boxes) == 3
    tree = many_levels(100)
    root, *branches = drawn(tree).boxes
    assert len(branches) == 12 and sum(box.counts for box in branches).tolist() == root.counts.tolist()
    assert "2,670 other values" in words(tree) and "90 other classes (10,800)" in words(tree)


@pytest.mark.parametrize("make", [long_names, lambda: C45Classifier().fit(*load_domain("soybean"))])
def test_it_fits_a_page_and_no_text_collides_or_leaves_its_box(make):
    tree = make()
    drawing = drawn(tree)
    canvas = FigureCanvasAgg(Figure(figsize=drawing.inches, dpi=288))
    ax = tree.plot(ax=canvas.figure.add_axes((0, 0, 1, 1)))
    texts = [text.get_window_extent().padded(-2) for text in ax.texts]
    frames = [patch.get_window_extent() for patch in ax.patches[: len(drawing.boxes)]]
    assert drawing.inches[0] == 6.5 and len(frames) > 10
    assert all(box.count_overlaps(boxes) == 1 for boxes in (texts, frames) for box in boxes)
    for text in texts:
        for frame in [ax.figure.bbox, *filter(text.overlaps, frames)]:
            assert Bbox.union([frame, text]).bounds == pytest.approx(frame.bounds)


def test_text_stays_text():
    X, y = awkward()
    tree = C45Classifier(prune=False).fit(X.rename(columns={"a:b|c": r"$\nope$"}), y)
    with matplotlib.rc_context({"text.usetex": True}):
        svg = drawn(tree).encode("svg")
    texts = [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]
    assert all(rf"$\nope$ = {level}" in texts and f"→ {level}" in texts for level in AWKWARD)


def test_plot_makes_a_figure_of_its_own():
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    figure = C45Classifier().fit([[0], [1]], [r"$\nope$"] * 2).plot().figure
    figure.canvas.draw()  # mathtext would fail here
    plt.close(figure)
    assert figure.get_figwidth() == 6.5


@pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")
def test_a_large_tree_is_drawn_in_part_or_refused():
    tree = chain(1000)
    assert sum(box.is_cut_off for box in drawn(tree, 2).boxes) == 1
    assert len(drawn(tree, 0).boxes) == 1
    with pytest.raises(InputError, match="max_depth=199"):
        tree.plot(max_depth=250)
    with pytest.raises(InputError, match="from 0 up"):
        tree.plot(max_depth=-1)


def test_a_notebook_shows_a_fitted_single_tree():
    X, y = [[0], [1]] * 6, ["a", "b"] * 6
    tree = C45Classifier().fit(X, y)
    bundle = tree._repr_mimebundle_()
    assert "sk-estimator" in bundle["text/html"] and "→ a" in bundle["image/svg+xml"]
    shown = re.search(r'<img [^>]*svg\+xml;base64,(.*)">$', bundle["text/html"])[1]
    assert base64.b64decode(shown).decode() == bundle["image/svg+xml"]
    for other in (C45Classifier(), BaggedC45Classifier(3).fit(X, y)):
        assert set(other._repr_mimebundle_()) == {"text/plain", "text/html"}
    with config_context(display="text"):
        assert set(tree._repr_mimebundle_()) == {"text/plain"}
