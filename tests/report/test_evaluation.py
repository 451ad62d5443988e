import io

import numpy as np
import pandas as pd
import pytest
from sklearn import calibration, metrics

from c45ens.report.catalogue import all_figures
from c45ens.report.verdict import Verdict
from tests.report.answered import answered, auc_within_folds, guesses, labels
from tests.report.invented import command, invent, study

TRUTH = labels(1800, 200)
# The timid one ranks the cases best, but never answers the rare class. The rash one too often does.
PROBAS = {
    "timid": guesses(TRUTH, 3) * 0.4 + [0.6, 0],
    "twin": guesses(TRUTH, 3) * 0.3 + [0.7, 0],
    "sharp": guesses(TRUTH, 2, 1, bias=2),
    "rash": guesses(TRUTH, 1, 2),
}


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    return answered(tmp_path_factory.mktemp("run"), TRUTH, PROBAS, 10, domains=("d", "e"))


def frame(scores, *words):
    result = command("table", *words, "--results", scores.results.folder, "--format", "csv")
    return pd.read_csv(io.StringIO(result.stdout))


def test_the_metrics_table_starts_with_the_baseline(scores):
    table = frame(scores, "metrics").set_index("method")
    names = ["error", "balanced_error", "auc", "log_loss", "brier"]
    assert list(table) == [*names, *(f"{name}_ci" for name in names)]
    assert list(table.index) == ["majority", *PROBAS]
    entropy = -0.9 * np.log(0.9) - 0.1 * np.log(0.1)
    assert table.loc["majority", names].tolist() == pytest.approx([0.1, 0.5, 0.5, entropy, 0.09])
    assert table.brier["rash"] == pytest.approx(metrics.brier_score_loss(TRUTH, PROBAS["rash"][:, 1]))


def test_recall_precision_and_confusion_are_scikit_learns(scores):
    said = PROBAS["rash"].argmax(axis=1)
    table = frame(scores, "classes", "--domain", "e").set_index("method")
    precision, recall, _, cases = metrics.precision_recall_fscore_support(TRUTH, said)
    found = table.loc["rash", ["precision", "recall", "cases"]].to_numpy().T
    assert found == pytest.approx(np.array([precision, recall, cases]))
    assert table.precision["timid"].isna().tolist() == [False, True]
    counts = frame(scores, "confusion", "--method", "RASH")["cases"]
    assert counts.tolist() == metrics.confusion_matrix(TRUTH, said).ravel().tolist()


def test_on_unequal_classes_the_best_is_not_chosen_by_error(scores):
    verdict = Verdict.on(scores, "d", 0.0)
    auc = auc_within_folds(TRUTH, PROBAS["timid"], np.arange(2000) % 10)
    assert verdict.opening() == [
        f"timid is best, with an AUC of {auc:.4f} against 0.5000 for always answering 'a'; "
        "twin is not significantly different from it."
    ]
    assert verdict.marks == {"timid": "*", "twin": "="}
    said = " ".join(verdict.notes())
    assert "chosen by AUC, not by error" in said and "Significantly better than timid: sharp by" in said
    assert "By error, timid and twin are not significantly different from the baseline; rash is" in said


@pytest.mark.parametrize(
    ("counts", "options", "metric"),
    [
        ((50, 45), {}, "error."),
        ((90, 10), {"mute": ["b"]}, "balanced error, not by error."),
        ((90, 10), {"costs": [[0, 1], [9, 0]]}, "cost."),
    ],
)
def test_the_deciding_metric_suits_the_run(tmp_path, counts, options, metric):
    truth = labels(*counts)
    scores = answered(tmp_path, truth, {"a": guesses(truth, 0), "b": guesses(truth, 4)}, **options)
    verdict = Verdict.on(scores)
    assert verdict.best.series.method == "b" and f"chosen by {metric}" in " ".join(verdict.notes())
    assert ("cost" in frame(scores, "metrics")) == ("costs" in options)


def test_tables_obey_the_metric(scores):
    auc = auc_within_folds(TRUTH, PROBAS["timid"], np.arange(2000) % 10)
    assert frame(scores, "1", "--metric", "auc")["auc"][0] == pytest.approx(auc)
    ranks = frame(scores, "ranks", "--metric", "auc").set_index("method")
    assert ranks.mean_rank.to_dict() == {"timid": 1.5, "twin": 1.5, "sharp": 3, "rash": 4}
    assert ranks.mean_auc["timid"] == pytest.approx(auc)
    for name, wins in (("auc", 2), ("error", 0)):
        table = frame(scores, "2", "--metric", name).set_index(["method", "opponent"])
        assert table.wins["timid", "sharp"] == wins
    text = command("table", "--metric", "auc", "--format", "markdown", "--results", scores.results.folder)
    assert f"**{auc:.4f}±" in text.stdout
    refused = command("table", "domains", "--metric", "auc", "--results", scores.results.folder)
    assert "--metric does not apply" in refused.stderr


@pytest.mark.parametrize(("counts", "shown"), [((200, 400), [0]), ((300, 200, 250), [0, 1, 2])])
def test_roc_and_calibration_are_scikit_learns(tmp_path, counts, shown):
    truth = labels(*counts)
    proba = guesses(truth, 1)
    scores = answered(tmp_path, truth, {"own": proba, "mute": proba}, mute=["mute"])
    rocs, calibrations = (all_figures()[name](scores) for name in ("roc", "calibration"))
    assert "No probabilities are stored for mute." in rocs.notes
    for label, roc, reliability in zip(shown, rocs.figure.axes, calibrations.figure.axes, strict=True):
        problem = truth == label, proba[:, label]
        auc = auc_within_folds(problem[0], proba[:, [label, label]], np.arange(len(truth)) % 5)
        assert metrics.auc(*roc.lines[1].get_data()) == pytest.approx(auc, abs=0.001)
        found, said = calibration.calibration_curve(*problem, n_bins=10)
        assert reliability.lines[1].get_xydata()[:8] == pytest.approx(np.column_stack([said, found])[:8])


@pytest.mark.parametrize("name", ["kohavi", "size", "ranks"])
def test_figures_obey_the_metric(scores, name):
    methods = [] if name == "ranks" else ["timid", "sharp"]
    by_error, by_auc = (all_figures()[name](scores.by(one), methods=methods) for one in ("error", "auc"))
    if name == "ranks":
        firsts = [plot.figure.axes[0].texts[0].get_text().split()[0] for plot in (by_error, by_auc)]
        assert firsts == ["sharp", "timid"]
    else:
        assert [len(plot.legend["timid wins"].get_xdata()) for plot in (by_error, by_auc)] == [0, 2]


def test_a_method_that_guesses_is_no_better_than_the_baseline_however_uneven_the_folds(tmp_path):
    truth = labels(90, 10)
    folds = np.r_[np.arange(90) % 10, np.arange(10) % 5]
    scores = answered(tmp_path, truth, {"flat": np.tile([0.9, 0.1], (100, 1))}, folds)
    assert frame(scores, "metrics")["auc"].tolist() == [0.5, 0.5]
    assert (
        Verdict.on(scores).opening()[0].startswith("No method is significantly better than always answering")
    )


def test_without_two_folds_of_both_classes_balanced_error_decides(tmp_path):
    truth, folds = labels(40, 5), np.r_[np.arange(40) % 4, [0] * 5]
    scores = answered(tmp_path, truth, {"m": guesses(truth, 2)}, folds)
    assert frame(scores, "metrics")["auc"].isna().all() and Verdict.on(scores).metric.name == "balanced-error"


def test_a_folder_without_probabilities_says_what_it_lacks(tmp_path):
    scores = invent(tmp_path, study())
    assert frame(scores, "metrics")["auc"].isna().tolist() == [False, True, True, True, True]
    for words in (["metrics"], ["2", "--metric", "brier"]):
        said = " ".join(command("table", *words, "--results", tmp_path).output.split())
        assert "no AUC, log loss, Brier score" in said and "Run the config again" in said
