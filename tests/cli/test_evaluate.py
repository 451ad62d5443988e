"""`c45ens evaluate`."""

import io
import shlex
from ast import literal_eval
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from c45ens import load_model, run_experiment
from c45ens.experiment.config import one_table
from c45ens.experiment.folder.results import Results
from tests.experiment.support import command, write
from tests.report.answered import auc_within_folds
from tests.samples import c45ens

QUICK = ("--folds", 3, "--ensemble-size", 9)
TEXT = ("method", "label", "prediction")
METHODS = ["majority", "c45", "bagging", "boosting", "randomization", "robust"]
pytestmark = pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(classes=("no", "yes"), n_rows=150):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2, n_rows)).round(3)
    y = np.digitize(x[0] + rng.normal(0, 0.4, n_rows), [0.5, 1.2][: len(classes) - 1])
    frame = pd.DataFrame({"a": x[0], "b": x[1], "site": np.arange(n_rows) % 12, "y": np.array(classes)[y]})
    frame.to_csv("data.csv", index=False)
    return frame


def evaluate(*arguments, status=0):
    result = command("evaluate", "data.csv", *QUICK, *arguments)
    assert result.exit_code == status, result.stderr
    return result


def read(source):
    """Exactly, which pandas does by default only in later versions."""
    table = pd.read_csv(source, dtype=str)
    return table.assign(**{name: list(map(literal_eval, table[name])) for name in table if name not in TEXT})


def printed(*arguments):
    return read(io.StringIO(evaluate("--format", "csv", *arguments).stdout))


@pytest.mark.parametrize("classes", [("no", "yes"), ("high", "low", "mid")])
@pytest.mark.parametrize("folds", [(), ("--group", "site"), ("--order", "b")])
def test_the_metrics_are_scikit_learns_on_the_written_predictions(classes, folds):
    frame = save(classes)
    table, written = printed("--predictions", "p.csv", *folds).set_index("method"), read("p.csv")
    columns = [f"proba_{label}" for label in classes]
    assert list(table.index) == METHODS == list(written["method"].unique())
    assert list(written) == ["row", "method", "fold", "label", "prediction", *columns]
    assert (written["label"].to_numpy() == frame["y"].to_numpy()[written["row"] - 1]).all()
    for method, rows in written.groupby("method"):
        y, proba = rows["label"], rows[columns].to_numpy()
        is_class = y.to_numpy()[:, None] == np.array(classes)
        expected = {
            "error": 1 - metrics.accuracy_score(y, rows["prediction"]),
            "balanced_error": 1 - metrics.balanced_accuracy_score(y, rows["prediction"]),
            "auc": auc_within_folds(is_class.argmax(axis=1), proba, rows["fold"].to_numpy()),
            "log_loss": metrics.log_loss(y, proba),
            "brier": sum(map(metrics.brier_score_loss, is_class.T, proba.T)) / (1 + (len(classes) == 2)),
        }
        assert table.loc[method, list(expected)].to_dict() == pytest.approx(expected, abs=1e-8)
        assert rows["row"].is_unique and (len(rows) == len(frame)) == ("--order" not in folds)


def test_the_command_a_config_and_python_agree_and_share_their_cells():
    frame = save()
    table = printed("--predictions", "p.csv", "--seed", 4, "--min-cases", 3, "--group", "site")
    shared = {
        "method": METHODS,
        "ensemble_size": 9,
        "evaluation": {"folds": 3},
        "seed": 4,
        "tree": {"min_cases": 3},
    }
    write("study.yaml", str(shared | {"domain": {"path": "data.csv", "group": "site"}}))
    assert "18 stored, 0 to compute" in command("run", "study.yaml", "--out", "results/evaluate-data").stderr
    pd.testing.assert_frame_equal(
        read(io.StringIO(command("table", "metrics", "--format", "csv").stdout)), table
    )
    result = run_experiment(shared | {"domain": {"data": frame, "group": "site"}})
    pd.testing.assert_frame_equal(result.metrics[list(table)], table, atol=1e-9)
    written = read("p.csv")
    pd.testing.assert_frame_equal(
        result.predictions[list(written)], written, check_dtype=False, check_exact=True
    )


def test_class_weights_leave_the_baseline_alone_in_a_config_too():
    save()
    table = printed("--method", "c45", "--class-weight", "yes=9")
    config = {"domain": "data.csv", "method": METHODS[:2], "evaluation": {"folds": 3}}
    result = run_experiment(config | {"class_weight": {"yes": 9}})
    pd.testing.assert_frame_equal(result.metrics[list(table)], table, atol=1e-9)
    assert table["error"][0] < 0.5


def test_the_text_has_the_verdicts_the_classes_and_the_best_methods_confusion():
    save()
    best = printed().set_index("method")["auc"].idxmax()
    result = evaluate()
    text = " ".join(result.stdout.split())
    for words in (
        f"{best} is best",
        f"{best} * ",
        "always answering 'no'",
        "Recall / precision",
        f"Confusion matrix of {best}",
    ):
        assert text.count(words) == 1
    assert "0 to compute" in result.stderr and "Took 'y' for the target" in result.stderr


def test_the_last_line_fits_the_best_method_as_it_was_scored():
    save().rename(columns={"b": "b 2"}).to_csv("data.csv", index=False)
    flags = ("--group", "site", "--ignore", "b 2", "--no-prune", "--cost", "yes:no=2", "--method", "bagging")
    lines = evaluate(*flags).stdout.splitlines()
    assert lines[0].startswith("bagging is best, with a cost of")
    fitted = command(*shlex.split(lines[-1].partition("c45ens ")[2]))
    model = load_model("data.model")
    assert fitted.exit_code == 0 and model.feature_importances_.tolist() == [1, 0, 0]
    assert (model.n_estimators, model.prune, model.costs) == (9, False, {"yes": {"no": 2}})


def test_rows_keep_their_numbers_when_others_are_left_out():
    frame = save()
    frame.loc[[0, 40], "y"] = None
    frame.loc[7] = None
    frame.to_csv("data.csv", index=False)
    evaluate("--method", "C4.5", "--predictions", "p.csv")
    written = read("p.csv").query("method == 'c45'")
    assert written["row"].tolist() == (frame.dropna().index + 1).tolist()
    assert written["label"].tolist() == frame["y"].dropna().tolist()


def test_a_test_file_takes_the_place_of_the_folds_and_has_its_own_row_numbers():
    save().tail(20).assign(y=[None, *["no", "yes"] * 9, "no"]).to_csv("test.csv", index=False)
    result = evaluate("--method", "c45", "--test", "test.csv", "--predictions", "p.csv")
    assert read("p.csv")["row"].tolist() == list(range(2, 21)) * 2
    assert "--folds does not apply" in result.stderr and "identical row in training" in result.stderr


def test_labels_stay_text_in_a_spreadsheet():
    save(("=A1", "plain"))
    evaluate("--method", "c45", "--predictions", "p.csv")
    assert set(read("p.csv")["label"]) == {"'=A1", "plain"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--predictions", "data.csv"), "would overwrite the data"),
        (("--predictions", "link.csv"), "would overwrite the data"),
        (("--predictions", "data.csv", "--out", "."), "would overwrite the data"),
        (("--predictions", "nowhere/p.csv"), "there is no folder nowhere"),
        (("--predictions", "out/folds.csv", "--out", "out"), "the results need this name"),
        (("--method", "baging"), "--method: there is no method 'baging'. Did you mean 'bagging'?"),
        (("--folds", 1), "--folds"),
        (("--seed", -1), "--seed"),
        (("--group", "site", "--folds", 13), "12 groups in 'site', too few for 13 folds. Write --folds 12"),
        (("--group", "site", "--order", "b"), "Use either --group or --order"),
    ],
)
def test_mistakes_are_named_in_flags_before_any_work(arguments, words):
    save()
    Path("link.csv").symlink_to("data.csv")
    before = Path("data.csv").read_bytes()
    assert words in evaluate(*arguments, status=1).stderr
    assert Path("data.csv").read_bytes() == before and not list(Path().rglob("*.cell"))


def test_a_column_that_cannot_fit_ends_the_run_with_one_message():
    rng = np.random.default_rng(0)
    shop = rng.integers(10_000, size=100_000)
    frame = pd.DataFrame({"shop": shop.astype(str), "x": rng.random(len(shop)), "y": shop % 2})
    frame.assign(shop=("s" + frame["shop"]).where(rng.random(len(shop)) > 0.3)).to_csv(
        "data.csv", index=False
    )
    Path("study.yaml").write_text("domain: data.csv\nmethod: c45\n")
    for result, way_out in [
        (evaluate("--method", "c45", status=1), "--unknown-as-level shop."),
        (command("run", "study.yaml"), "`domain: {path: ..., unknown_as_level: [shop]}`."),
    ]:
        last = result.stderr.splitlines()[-1]
        assert last.startswith("Error: data: Column 'shop' has")
        assert last.endswith(way_out)


@pytest.mark.parametrize(
    ("flags", "sizes"),
    [
        ((), {"bagging": 33, "boosting": 25, "randomization": 33, "robust": 300}),
        (("--method", "boosting"), {"boosting": 100}),
        (("--ensemble-size", 40), dict.fromkeys(["bagging", "boosting", "randomization", "robust"], 40)),
    ],
)
def test_only_default_ensembles_shrink_on_a_large_table(flags, sizes, monkeypatch, tmp_path):
    monkeypatch.setattr(one_table, "FULL_SIZE_VALUES", 100)  # iris has 600
    said = c45ens("evaluate", "iris", *flags, "--out", tmp_path / "out").stderr
    methods = Results(tmp_path / "out").methods
    assert {name: method.size for name, method in methods.items() if method.size} == sizes
    assert ("bagging has 33, boosting has 25 and randomization has 33" in said) == (not flags)
