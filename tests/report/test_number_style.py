"""Digits, percent and leaving out the limits."""

import re

import pytest

from c45ens.report.catalogue import all_tables
from tests.report.invented import command, invent, study

SIX = ["c45", "randomization", "bagging", "boosting", "random-forest", "gradient-boosting"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    errors = {key: counts * 2 for key, counts in study(SIX, ["sonar", "horse-colic"], [0.0]).items()}
    indexes = {"sonar": 1, "horse-colic": 28}
    return invent(
        tmp_path_factory.mktemp("run"), errors, repeats=2, indexes=indexes, proba=True
    ).results.folder


def printed(folder, *words):
    result = command("table", *words, "--results", folder)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize(
    ("options", "title", "entry"),
    [
        ([], "Error rate ± 95% confidence interval,", " 0.3033±0.0520 "),
        (["--digits", 2], "Error rate ± 95% confidence interval,", " 0.30±0.05 "),
        (["--percent"], "Error rate (%) ± 95% confidence interval,", " 30.33±5.20 "),
        (["--percent", "--digits", 0, "--no-limits"], "Error rate (%), without", " 30 "),
    ],
)
def test_table_1(folder, options, title, entry):
    text = printed(folder, "1", *options)
    assert title in text and entry in text


@pytest.mark.parametrize("options", [["--no-limits"], ["--percent", "--digits", 1]])
def test_six_methods_fit_one_latex_table_which_keeps_its_label(folder, options):
    assert printed(folder, "1", "--format", "latex").count(r"\begin{table}") == 2
    latex = printed(folder, "1", "--format", "latex", *options)
    assert latex.count(r"\begin{table}") == 1 and r"\label{tab:table-1}" in latex


@pytest.mark.parametrize("name", [name for name, view in all_tables().items() if "digits" in view.options])
def test_every_table_that_takes_the_options_obeys_them(folder, name):
    baseline = ["--baseline", folder] if name == "versus" else []
    text = printed(folder, name, "--digits", 7, "--percent", *baseline)
    assert re.search(r"(?<![\d.])[1-9]\d?\.\d{7}(?!\d)", text)
    assert "(%)" in text or "in percent" in text


def test_only_shares_are_given_in_percent(folder):
    assert "error (%)" in printed(folder, "metrics", "--percent")
    assert "log loss (%)" not in printed(folder, "metrics", "--percent")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["1", "--percent", "--metric", "log-loss"], "Log loss is not a share. Leave out --percent."),
        (["1", "--no-limits", "--format", "csv"], "CSV holds the plain numbers. Leave out --no-limits."),
        (["2", "--digits", 0], "--digits does not apply to table 2"),
    ],
)
def test_refusals(folder, words, message):
    result = command("table", *words, "--results", folder)
    assert result.exit_code == 1 and message in result.stderr
