"""A run beside the printed error rates."""

import csv
import io
import math

import numpy as np
import pytest
from scipy.stats import pearsonr

from c45ens import run_experiment
from c45ens.analysis.scores import Scores
from c45ens.datasets.domains.catalogue import DOMAINS
from c45ens.experiment.folder.results import Results
from c45ens.report.canvas import styled
from c45ens.report.catalogue import all_figures
from c45ens.report.paper.publications import DIETTERICH, PUBLICATIONS
from c45ens.report.paper.published_table import published_table
from tests.report.invented import command, invent

INDEXES = {name: domain.index for name, domain in DOMAINS.items()}
# The paper has 0.3257±0.0637 and 0.2752±0.0607 on sonar, and 0.0563±0.0369 and 0.0500±0.0349 on iris.
ERRORS = {
    ("sonar", 0.0, "c45"): [30, 32],
    ("sonar", 0.0, "bagging"): [20, 20],
    ("iris", 0.0, "c45"): [5, 7],
    ("iris", 0.0, "bagging"): [5, 5],
}


def records(folder, *options):
    result = command("table", "published", "--results", folder, "--format", "csv", *options)
    assert result.exit_code == 0, result.output
    return {(row["domain"], row["method"]): row for row in csv.DictReader(io.StringIO(result.stdout))}


def test_each_printed_limit_is_the_binomial_one_of_its_rate():
    # A slip in either number would break this. The stand-ins differ in size, and the paper rounds.
    for name, domain in DOMAINS.items():
        for error, limit in zip(DIETTERICH.error[name], DIETTERICH.limit[name], strict=True):
            expected = 1.96 * math.sqrt(error * (1 - error) / (domain.n_test or domain.rows))
            assert limit == pytest.approx(expected, abs=1.1e-4, rel=0.05 if domain.stand_in else 0.002)


def test_the_cells_and_what_they_come_to(tmp_path):
    table = published_table(invent(tmp_path, ERRORS, indexes=INDEXES))
    rows = {name: entries for name, *entries in table.rows}
    assert rows["sonar"] == ["31.00 / 32.57±6.37", "!20.00 / 27.52±6.07"]
    assert rows["mean gap"] == ["0.97", "3.76"]  # (1.57 + 0.37) / 2, and (7.52 + 0) / 2
    assert rows["inside the ±"] == ["2 of 2", "1 of 2"]
    assert "correlation" not in rows
    correlation = pearsonr([31, 20, 6, 5], [32.57, 27.52, 5.63, 5]).statistic
    assert table.notes[0].startswith("Of our 4 error rates, 3 lie inside the paper's own ±. Ours are 2.3")
    assert table.notes[0].endswith(f"with a correlation of {correlation:.3f}.")
    assert table.data["difference"].abs().mean() == pytest.approx(0.02365)
    assert "bagging has 6 trees, not 200; variant is release8, not classic;" in " ".join(table.notes)


def test_csv(tmp_path):
    invent(tmp_path, ERRORS, indexes=INDEXES)
    row = records(tmp_path)["sonar", "bagging"]
    assert list(row)[:5] == ["domain", "method", "error", "published", "published_limit"]
    assert list(row.values())[2:7] == ["0.2", "0.2752", "0.0607", "-0.0752", "False"]
    assert list(records(tmp_path, "--domain", "Iris", "--method", "c45")) == [("iris", "c45")]


def test_a_run_with_repeats_shows_how_far_its_own_seeds_differ(tmp_path):
    scores = invent(tmp_path, {("sonar", 0.0, "c45"): [30, 30, 34, 34, 35, 35]}, repeats=3, indexes=INDEXES)
    # Between seeds: (4 + 5 + 1) / 3. To the paper: (2.57 + 1.43 + 2.43) / 3.
    note = published_table(scores).notes[1]
    assert "differ by 3.33 points" in note
    assert note.endswith(
        "from the paper by 2.14: the first by 2.57, the nearest by 1.43 and the farthest by 2.57."
    )


def test_a_run_without_repeats_borrows_the_published_seeds_where_they_have_the_domain(tmp_path):
    invent(
        tmp_path / "both",
        ERRORS | {("krk", 0.0, "c45"): [9, 9], ("krk", 0.0, "bagging"): [9, 9]},
        indexes=INDEXES,
    )
    rows = records(tmp_path / "both")
    assert float(rows["sonar", "c45"]["seed_gap"]) > 0 and rows["krk", "c45"]["seed_gap"] == ""
    # The gap to the paper is this run's own: (1.57 + 7.52 + 0.37 + 0) / 4, without krk.
    assert (
        "known for 4 of these rates, on which this run is 2.3"
        in command("table", "published", "--results", tmp_path / "both", "--format", "markdown").stdout
    )
    alone = invent(tmp_path / "krk", {("krk", 0.0, "c45"): [9, 9]}, indexes=INDEXES)
    assert "is not known here" in published_table(alone).notes[1]


def test_labels_hide_nothing_and_no_method_counts_twice(tmp_path):
    errors = {("mines", 0.0, label): [30, 32] for label in ("deep", "c45", "other")}
    scores = invent(tmp_path, errors, indexes={"mines": 1}, names={"deep": "c45"})
    table = published_table(scores)
    assert table.header == ["domain", "c45", "deep"]
    assert table.notes[0].startswith("Of our 1 error rate, 1 lies inside")
    assert "count each method once, and leave out deep." in " ".join(table.notes)


def run(tmp_path, config):
    return Scores(Results(run_experiment({"domain": "iris", **config}, out=tmp_path, jobs=1).folder))


def test_every_departure_is_named_and_the_nearest_way_leads(tmp_path):
    like = {"name": "randomization", "label": "like", "combiner": "own"}
    odd = like | {
        "label": "odd",
        "mean_gain_filter": False,
        "tree": {"max_depth": 1},
        "class_weight": "balanced",
    }
    tree = {"variant": "classic", "confidence": 0.1}
    config = {"method": [odd, like], "pruning": "best-on-test", "tree": tree, "evaluation": {"folds": 2}}
    table = published_table(run(tmp_path, config))
    assert table.header == ["domain", "like", "odd"]
    assert (
        "Unlike in the paper: max_depth is 1, for odd; mean_gain_filter is False, not True, for odd; "
        "the classes are weighted, for odd; folds is 2, not 10."
    ) in table.notes


def test_the_rates_without_noise_count_whatever_noise_the_run_adds(tmp_path):
    config = {"method": "c45", "noise": [0, 0.2], "evaluation": {"test_labels": "clean"}}
    assert published_table(run(tmp_path, config)).data["published"].tolist() == [0.0563]


def test_a_failed_cell_is_a_gap(tmp_path):
    table = published_table(invent(tmp_path, ERRORS | {("iris", 0.0, "c45"): [5, None]}, indexes=INDEXES))
    assert table.rows[1][:2] == ["iris", "missing"]
    assert table.notes[0].startswith("Of our 3 error rates") and "boom" in table.notes[-1]


@pytest.mark.parametrize(
    ("errors", "indexes"),
    [
        (ERRORS, {}),  # a user's files that bear the domains' names
        ({("sonar", 0.2, "c45"): [30, 32]}, INDEXES),
        ({("sonar", 0.0, "stacking"): [30, 32]}, INDEXES),
    ],
)
@pytest.mark.parametrize("verb", ["table", "plot"])
def test_a_run_with_no_printed_rate_is_refused(tmp_path, monkeypatch, verb, errors, indexes):
    monkeypatch.chdir(tmp_path)
    invent(tmp_path / "run", errors, indexes=indexes)
    result = command(verb, "published", "--results", "run")
    assert result.exit_code == 1 and "none of the error rates that Dietterich (2000) prints" in result.stderr


def test_the_figure_has_a_point_for_each_rate_and_owns_up_to_the_design(tmp_path):
    scores = invent(tmp_path, ERRORS, indexes=INDEXES, stand_ins=["iris"], pruning="best-on-test")
    with styled():
        plot = all_figures()["published"](scores)
    rates, gaps = plot.figure.axes
    assert plot.legend["c45"].get_xydata() == pytest.approx(np.array([[32.57, 31], [5.63, 6]]))
    hollow = [line.get_xydata() for line in rates.lines if line.get_markerfacecolor() == "white"]
    assert np.vstack(hollow) == pytest.approx(np.array([[27.52, 20]]))
    assert rates.texts[0].get_text().startswith("3 of 4") and len(gaps.lines) == 2
    assert "Stand-in for the paper's data: iris." in plot.notes[-1] and "on the test data" in " ".join(
        plot.notes
    )


def test_freund_and_schapire_are_run_by_name_and_printed_beside_their_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = " ".join(command("run", "freund-schapire", "--domain", "labor", "--out", "out").stdout.split())
    assert printed.startswith("Our error rates beside Table 2 of Freund and Schapire (1996)")
    assert "Unlike in the paper" not in printed and "±" not in printed
    rows = records("out")
    assert [(method, row["published"], row["published_limit"]) for (_, method), row in rows.items()] == [
        ("c45", "0.158", ""),
        ("c45-release8", "0.158", ""),
        ("boosting-sampling", "0.131", ""),
        ("bagging", "0.113", ""),
    ]
    assert records("out", "--paper", "dietterich")["labor", "c45"]["published"] == "0.1493"


def test_letter_is_compared_only_as_each_paper_split_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.yaml").write_text("domain: [letter, letter-split]\nmethod: c45\nevaluation: {folds: 2}")
    command("run", "a.yaml", "--out", "out")
    found = {paper: [domain for domain, _ in records("out", "--paper", paper)] for paper in PUBLICATIONS}
    assert found == {"dietterich": ["letter"], "freund-schapire": ["letter-split"]}
