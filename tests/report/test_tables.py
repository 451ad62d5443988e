import io
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from c45ens.analysis.scores import Scores
from c45ens.experiment.folder.results import Results
from c45ens.report.catalogue import all_tables, write_tables
from c45ens.report.rendering import SUFFIXES, render
from tests.report.invented import command, invent, study


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two domains at two noise rates, one of them a stand-in, and a train/test domain without noise."""
    errors = study() | {key: counts[:1] for key, counts in study(domains=["held"], noises=[0.0]).items()}
    both = {key: [(n, n + (1 if key[2] == "c45" else -1)) for n in counts] for key, counts in errors.items()}
    return invent(
        tmp_path_factory.mktemp("run"), both, pruning="best-on-test", stand_ins=["two"]
    ).results.folder


def frame(folder, *words):
    return pd.read_csv(io.StringIO(command("table", *words, "--results", folder, "--format", "csv").stdout))


def test_table_1_as_csv(folder):
    table = frame(folder, "1")
    assert list(table) == ["domain", "method", "pruning", "error", "ci"]
    assert table.iloc[0].tolist() == [
        "one",
        "c45",
        "pruned",
        pytest.approx(91 / 300),
        pytest.approx(0.05202, abs=1e-5),
    ]
    assert table.iloc[1].tolist()[:4] == ["one", "randomization", "unpruned", pytest.approx(0.25)]
    assert frame(folder, "1", "--noise", "20%")["error"][0] == pytest.approx(121 / 300)
    assert frame(folder, "1", "--balanced")["error"][0] == pytest.approx((1 + 31 / 240) / 2)


def test_table_1_stars_pruned_trees(folder):
    row = next(
        line for line in command("table", "--results", folder).stdout.splitlines() if line.startswith("one")
    )
    assert row.split()[1:3] == ["*0.3033±0.0520", "0.2500±0.0490"]


def test_table_2_counts_all_domains_and_table_3_those_run_with_noise(folder):
    two, three = frame(folder, "2"), frame(folder, "3")
    assert list(two) == list(three) == ["noise", "method", "opponent", "wins", "losses", "ties"]
    assert (len(two), len(three)) == (12, 24)
    pairs = "method == 'boosting' and opponent == 'c45'"
    assert two.query(pairs)[["noise", "wins", "losses"]].to_numpy().tolist() == [[0, 3, 0]]
    assert three.query(pairs)[["noise", "wins", "losses"]].to_numpy().tolist() == [[0, 2, 0], [0.2, 2, 0]]


def test_ranks(folder):
    table = frame(folder, "ranks", "--noise", "0.2")
    assert table["method"].tolist() == ["boosting", "bagging", "randomization", "c45"]
    assert table["mean_rank"].tolist() == [1, 2, 3, 4]
    assert table["mean_error"][0] == pytest.approx(0.25)


def test_ranks_among_named_methods_ignore_the_rest(folder):
    table = frame(folder, "ranks", "--noise", "0.2", "--method", "c45", "--method", "Bagging")
    assert table[["method", "mean_rank"]].to_numpy().tolist() == [["bagging", 1], ["c45", 2]]


@pytest.mark.parametrize("form", SUFFIXES)
@pytest.mark.parametrize("name", ["1", "2", "3", "ranks"])
def test_every_table_owns_up_to_the_peek_and_the_stand_in(folder, name, form):
    said = " ".join(command("table", name, "--results", folder, "--format", form).output.split())
    assert "by their error on the test data" in said
    assert "Stand-in for the paper's data: two." in said


@pytest.mark.parametrize(
    ("test", "title"), [("paper", "cross-validated t test"), ("mcnemar", "McNemar test")]
)
def test_a_win_table_names_its_test_and_the_wins_that_survive(folder, test, title):
    said = " ".join(command("table", "2", "--results", folder, "--test", test).stdout.split())
    assert title in said and "survive the Nadeau-Bengio correction" in said
    assert "boosting 3-0-0 (3)" in said


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["2", "--test", "5x2cv-t"], "need 5 repeats of 2 folds"),
        (["1", "--test", "mcnemar"], "--test does not apply to table 1"),
        (["2", "--balanced"], "--balanced does not apply to table 2"),
        (["1", "--noise", "5%"], "Choose from: 0, 0.2"),
        (["1", "--noise", "5"], "Write 5%"),
        (["1", "--noise", "lots"], "0.05, or 5%"),
    ],
)
def test_refusals(folder, words, message):
    result = command("table", *words, "--results", folder)
    assert result.exit_code != 0 and message in result.stderr and not result.stdout


@pytest.mark.parametrize(("test", "wins"), [("paper", 1), ("corrected-t", 0)])
def test_tables_use_the_runs_own_test(tmp_path, test, wins):
    # The differences 3, 5, 7 have t = 4.33, or 3.75 once corrected; 4.30 is significant.
    invent(tmp_path, {("d", 0.0, "a"): [10] * 3, ("d", 0.0, "b"): [13, 15, 17]}, test=test)
    assert frame(tmp_path, "2")["wins"][0] == frame(tmp_path, "3")["wins"][0] == wins
    assert frame(tmp_path, "2", "--test", "paper")["wins"][0] == 1


def test_table_1_shows_and_ranks_the_named_methods(folder):
    said = command("table", "--method", "bagging", "--method", "c45", "--results", folder).stdout
    assert "mean rank 1.00 2.00" in " ".join(said.split()) and "boosting" not in said


def test_pairs(tmp_path):
    errors = {(f"d{at}", 0.0, "abc"[k]): [10 + k * (at + 1)] * 2 for at in range(7) for k in range(3)}
    invent(tmp_path, errors)
    table = frame(tmp_path, "pairs")
    assert table["median_difference"].tolist() == pytest.approx([-0.04, -0.08, -0.04])
    assert table["p"].tolist() == [3 * 2 / 2**7] * 3 and table["differ"].all()


def test_the_papers_boosting_stops_at_one_tree_on_annealing():
    said = " ".join(command("table", "--results", Path(__file__).parents[2] / "results/paper").stdout.split())
    assert "Stopped at one tree" in said and "boosting on annealing (1 of 10 splits)" in said


def test_clean_test_labels_are_noted_where_there_is_noise(tmp_path):
    invent(tmp_path, study(), test_labels="clean")
    clean, noisy = (command("table", "--noise", rate, "--results", tmp_path).stdout for rate in (0, 0.2))
    assert (
        "Test labels have no added noise" in noisy and "noisy too" not in noisy and "Test labels" not in clean
    )


def test_latex_labels_tell_two_variants_of_a_table_apart(folder):
    for words, label in [([], "table-1"), (["--noise", "20%"], "table-1-0.2")]:
        assert (
            rf"\label{{tab:{label}}}"
            in command("table", *words, "--format=latex", "--results", folder).stdout
        )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_papers_tables_fit_an_articles_page(tmp_path):
    scores = Scores(Results(Path(__file__).parents[2] / "results/paper"))
    names = "1", "2", "3", "ranks", "pairs", "domains", "claims", "rules"
    body = "".join(render(all_tables()[name](scores), "latex") for name in names)
    source = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "a.tex").write_text(source, encoding="utf-8")
    log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "a.tex"], cwd=tmp_path)
    assert b"Overfull" not in log and b"too large" not in log


def test_gaps_and_identical_methods_leave_no_nan(tmp_path):
    errors = {(domain, 0.0, method): [5, 6, 7] for domain in ("one", "two") for method in ("a", "b", "c")}
    errors |= {("two", 0.0, "b"): [0, None, 0], ("one", 0.0, "c"): [None] * 3, ("two", 0.0, "c"): [None] * 3}
    tables = write_tables(invent(tmp_path, errors).results)
    assert tables["1"].rows[1] == ["two", "0.0600±0.0269", "missing", "missing"]
    assert tables["2"].rows[0] == ["a", "", "‡0-0-1 (0)", "missing"]
    assert all("b on two" in " ".join(tables[name].notes) for name in ("1", "2", "3", "ranks"))
    files = list((tmp_path / "tables").iterdir())
    assert len(files) == 20 and not any("nan" in path.read_text("utf-8").lower() for path in files)


def test_a_run_in_which_everything_failed_still_has_tables(tmp_path):
    tables = write_tables(
        invent(tmp_path, {("d", 0.0, "a"): [None] * 2, ("d", 0.0, "b"): [None] * 2}).results
    )
    assert tables["1"].rows == [["d", "missing", "missing"]]


def test_one_method_gets_no_comparison_and_keeps_no_stale_one(tmp_path):
    write_tables(invent(tmp_path, study()).results)
    assert list(write_tables(invent(tmp_path, study(methods=["c45"])).results)) == ["1", "domains"]
    assert not (tmp_path / "tables" / "table-2.csv").exists()


def test_tables_load_no_slow_library(folder):
    script = (
        "import sys; from c45ens.cli.main import main;"
        f"main(['table', '3', '--results', {str(folder)!r}], standalone_mode=False);"
        "print({'matplotlib', 'sklearn', 'scipy.stats', 'c45ens.ensembles'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).splitlines()[-1] == b"set()"
