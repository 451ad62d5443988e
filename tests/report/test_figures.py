import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from c45ens import run_experiment
from c45ens.analysis.scores import Scores
from c45ens.common.errors import InputError
from c45ens.ensembles import METHODS as DECLARED
from c45ens.experiment.folder.results import Results
from c45ens.report.canvas import method_label, method_style, styled
from c45ens.report.catalogue import all_figures, all_tables
from tests.report.invented import WATCHED, command, invent, study, wrong_on_last

METHODS = ("c45", "randomization", "bagging", "boosting", "uncertainty-sampling", "random-sampling")
LISTED = [name for name, view in all_figures().items() if view.listed]


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    return invent(
        tmp_path_factory.mktemp("run"), study(METHODS), stand_ins=["one"], pruning="best-on-test", proba=True
    )


def draw(name, scores, **options):
    with styled():
        return all_figures()[name](scores, **options)


def test_kappa_has_a_panel_per_ensemble_on_shared_axes_and_a_point_per_pair(scores):
    plot = draw("kappa", scores, domains=["two"], fold=2)
    axes = plot.figure.axes
    assert [ax.get_title("left").split(":")[0] for ax in axes] == ["randomization", "bagging", "boosting"]
    assert len({(ax.get_xlim(), ax.get_ylim()) for ax in axes}) == 1
    points = axes[1].lines[0].get_xydata()
    assert len(points) == 15
    assert points[0] == pytest.approx([cohen_kappa_score(wrong_on_last(21), wrong_on_last(23)), 0.22])
    assert "100 test cases of fold 2 of the 3-fold" in plot.notes[0]


def test_weights_are_per_case_and_as_a_share(scores):
    top, bottom = draw("weights", scores).figure.axes
    assert top.lines[0].get_ydata() == pytest.approx(np.array(WATCHED) / 0.2)
    assert top.lines[1].get_ydata() == pytest.approx((1 - np.array(WATCHED)) / 0.8)
    assert bottom.lines[0].get_ydata() == pytest.approx(WATCHED)


def test_kohavi_ascends_and_leaves_out_a_domain_that_cannot_be_scaled(tmp_path):
    table = {"up": (20, 15, 10), "down": (50, 31, 42), "perfect": (0, 1, 2)}
    errors = {(domain, 0.0, METHODS[at]): [row[at]] * 2 for domain, row in table.items() for at in range(3)}
    scores = invent(tmp_path, errors)
    plot = draw("kohavi", scores)
    assert [label.get_text() for label in plot.figure.axes[0].get_xticklabels()] == ["down", "up"]
    assert plot.legend["randomization wins"].get_xydata() == pytest.approx(np.array([[0, -0.22]]))
    assert any("no error to scale by: perfect" in note for note in plot.notes)
    assert draw("size", scores).legend["bagging wins"].get_xydata() == pytest.approx(np.array([[200, 0.25]]))


def test_curves_end_at_the_tables_error(scores):
    convergence, labels = draw("convergence", scores).legend, draw("labels", scores, domains=["one"]).legend
    assert list(convergence) == ["c45", "randomization", "bagging", "boosting"]
    assert convergence["boosting"].get_xydata()[-1] == pytest.approx([6, 0.16])
    assert list(labels) == ["c45", "uncertainty-sampling", "random-sampling"]
    assert labels["random-sampling"].get_xydata()[-1] == pytest.approx([60, 0.06])


def test_a_new_method_is_drawn_by_its_traits(tmp_path, monkeypatch):
    scores = invent(tmp_path, study(["my-sampling"], ["d"], [0.0]))
    with pytest.raises(InputError, match="choose what to label"):
        draw("labels", scores)
    monkeypatch.setitem(DECLARED, "my-sampling", replace(DECLARED["c45"], asks_labels=True))
    assert list(draw("labels", scores).legend) == ["my-sampling"]


def test_a_gap_breaks_the_noise_line(tmp_path):
    errors = study(["c45"], ["d"], [0.0, 0.1, 0.2]) | {("d", 0.1, "c45"): [1, None, 1]}
    plot = draw("noise", invent(tmp_path, errors))
    assert np.isnan(plot.legend["c45"].get_ydata()).tolist() == [False, True, False]
    assert any(note.startswith("Missing: c45 on d at 10% noise") for note in plot.notes)


def test_the_papers_methods_keep_their_colours_in_any_run(tmp_path):
    scores = invent(tmp_path, study(["mine", "boosting", "bagging"], ["d"], [0.0]))
    assert [method_style(scores, method)["color"] for method in scores.methods()] == [
        "#CC79A7",
        "#D55E00",
        "#0072B2",
    ]


@pytest.mark.parametrize(("run", "noise"), [("paper", 0), ("paper", 0.2), ("catalogue", 0)])
def test_the_bars_join_just_the_pairs_that_the_table_does_not_tell_apart(run, noise):
    scores = Scores(Results(Path(__file__).parents[2] / "results" / run))
    (ax,) = draw("ranks", scores, noise=noise).figure.axes
    labels = {method_label(scores, method): method for method in scores.methods()}
    names = [labels[text.get_text().rpartition(" (")[0]] for text in ax.texts]
    stems = dict(zip(names, ax.lines, strict=False))
    ranks = all_tables()["ranks"](scores, noise=noise).data
    assert [stems[name].get_xdata()[0] for name in ranks["method"]] == ranks["mean_rank"].tolist()
    at = {stem.get_xdata()[1]: name for name, stem in stems.items()}
    bars = [[at[x] for x in line.get_xdata()] for line in ax.lines if line.get_marker() == "o"]
    level = all_tables()["pairs"](scores, noise=noise).data.query("not differ")
    joined = {pair for bar in bars for pair in combinations(bar, 2)}
    assert joined == set(zip(level["method"], level["opponent"], strict=True))


def test_a_bare_figure_keeps_its_legend_and_prints_its_caption(scores, tmp_path):
    path = tmp_path / "a.svg"
    said = command("plot", "kohavi", "--bare", "--results", scores.results.folder, "-o", path).stderr
    drawn = path.read_text("utf-8")
    assert all(words in said and words not in drawn for words in ("against bagging", "A point is"))
    assert drawn.count("bagging wins") == 1


def test_a_method_has_one_colour_in_every_figure(scores):
    assert {
        draw("kohavi", scores, methods=["boosting", "c45"]).legend["boosting wins"].get_color(),
        draw("noise", scores).legend["boosting"].get_color(),
        draw("kappa", scores, methods=["boosting"]).figure.axes[0].lines[0].get_color(),
        draw("weights", scores).figure.axes[0].lines[0].get_color(),
    } == {"#D55E00"}


def test_a_rival_ensemble_has_a_diagram_that_counts_its_constant_pairs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stumps = {"name": "sklearn.ensemble.ExtraTreesClassifier", "label": "stumps", "n_estimators": 4}
    config = {"domain": "labor", "method": {**stumps, "min_samples_split": 99}, "evaluation": {"folds": 2}}
    plot = draw("kappa", Scores(Results(run_experiment(config, out="out", jobs=1).folder)))
    assert plot.figure.axes[0].get_title("left") == "stumps: 4 members"
    assert "Pairs that give one constant class, drawn at κ = 1: 6 of 6 in stumps." in plot.notes
    assert "Input of stumps: one-hot, imputed and standardized numbers." in plot.notes


@pytest.mark.parametrize("name", [name for name in LISTED if name != "published"])
def test_every_figure_owns_up_to_the_stand_in_and_the_peek(scores, name):
    written = " ".join(" ".join(text.get_text().split()) for text in draw(name, scores).figure.texts)
    assert "† Stand-in for the paper's data: one." in written and "on the test data" in written


@pytest.mark.parametrize(("form", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_files_are_the_same_whatever_the_date_or_the_users_style(scores, tmp_path, monkeypatch, form, start):
    paths = [tmp_path / "new" / f"{at}.{form}" for at in range(2)]
    for at, path in enumerate(paths):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(at * 10**8))
        with matplotlib.rc_context({"axes.facecolor": ["white", "red"][at]}):
            result = command(
                "plot", "kappa", "--method", "bagging", "--results", scores.results.folder, "-o", path
            )
        assert result.stdout == f"{path}\n"
    assert paths[0].read_bytes().startswith(start) and paths[0].read_bytes() == paths[1].read_bytes()


def test_labels_are_not_read_as_mathtext_nor_hidden_from_the_legend(tmp_path):
    scores = invent(tmp_path, study(["$\\x_$", "_b"], ["$a^$"]), names={"$\\x_$": "c45", "_b": "bagging"})
    with styled(), matplotlib.rc_context({"svg.fonttype": "none"}):
        svg = all_figures()["noise"](scores).encode("svg").decode()
    assert {"$\\x_$", "_b", "$a^$"} <= set(re.findall(r">([^<>]+)</text>", svg))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["kappa", "--method", "c45"], "needs an ensemble"),
        (["kappa", "--fold", "3"], "--fold from 0 to 2"),
        (["kappa", "--domain", "twoo"], "Did you mean 'two'"),
        (["kappa", "--domain", "one", "--domain", "two"], "one domain at a time"),
        (["kappa", "-o", "a.gif"], ".png, .svg or .pdf"),
        (["weights", "--noise", "0"], "needs corrupted labels"),
        (["weights", "--method", "bagging"], "does not reweight"),
        (["kohavi", "--method", "bagging"], "compares two methods"),
        (["kohavi", "--test", "mcnemar"], "no interval"),
        (["labels", "--method", "bagging"], "choose what to label"),
        (["noise", "--noise", "0"], "--noise does not apply"),
    ],
)
def test_refusals(scores, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    result = command("plot", *words, "--results", scores.results.folder)
    assert result.exit_code == 1 and message in result.stderr and not list(tmp_path.iterdir())


def test_a_long_label_stays_within_the_figure(tmp_path):
    domain = "WIDE MW " * 12
    plot = draw("kappa", invent(tmp_path, study(["bagging"], [domain]), stand_ins=[domain]))
    with styled():
        plot.figure.draw_without_rendering()
        assert all(text.get_window_extent().x1 <= plot.figure.bbox.x1 for text in plot.figure.texts)


def test_a_win_without_variance_is_pointed_out(tmp_path):
    scores = invent(tmp_path, {("d", 0.0, "a"): [1, 2], ("d", 0.0, "b"): [2, 3]})
    assert "no variance" in " ".join(draw("kohavi", scores).notes)
    assert "no variance" in " ".join(command("table", "2", "--results", tmp_path).stdout.split())
