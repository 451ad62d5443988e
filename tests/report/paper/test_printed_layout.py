"""In the paper's study, and there alone, tables and figures are laid out as the printed ones."""

import numpy as np
import pytest

from c45ens.datasets.domains.catalogue import DOMAINS
from c45ens.report.canvas import styled
from c45ens.report.catalogue import all_figures, all_tables
from c45ens.report.paper.facts import ALL_DOMAINS, NOISE_DOMAINS
from tests.report.invented import command, invent, study
from tests.report.test_page import Page

INDEXES = {name: domain.index for name, domain in DOMAINS.items()}
PAPERS_WAY = {"pruning": "best-on-test", "indexes": INDEXES}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """Each method beats the one before it, but that randomization and bagging tie on iris."""
    errors = study(domains=ALL_DOMAINS, noises=[0.0]) | study(domains=NOISE_DOMAINS, noises=[0.05, 0.2])
    errors["iris", 0.0, "bagging"] = errors["iris", 0.0, "randomization"]
    return invent(tmp_path_factory.mktemp("run"), errors, notices=["sick: Not used: 'TBG'."], **PAPERS_WAY)


def table(name, scores, **options):
    return all_tables()[name](scores, **options)


def draw(name, scores, **options):
    with styled():
        return all_figures()[name](scores, **options)


def test_table_1_has_the_binomial_limit_and_the_methods_titles(whole):
    found = table("1", whole)
    assert found.header == ["#", "domain", "C45", "Randomization", "Bagging", "Boosting"]
    assert found.rows[0][2] == "*0.3033±0.0520"  # 1.96 √(0.3033 × 0.6967 / 300)
    first = found.data.iloc[0]
    assert (first["method"], round(first["ci"], 4), round(first["binomial_ci"], 4)) == ("c45", 0.052, 0.052)


def test_tables_2_and_3_are_triangles_with_the_papers_counts(whole):
    second, third = table("2", whole), table("3", whole)
    assert second.header == ["method", "C45", "Boosting", "Bagging"]
    assert second.rows == [
        ["Randomization", "33-0-0 (33) / 14-0-19", "0-33-0 (0) / 1-7-25", "0-32-1 (0) / 6-3-24"],
        ["Bagging", "33-0-0 (33) / 11-0-22", "0-33-0 (0) / 1-8-24", ""],
        ["Boosting", "33-0-0 (33) / 17-0-16", "", ""],
    ]
    assert third.rows[3][:3] == ["5%", "Randomization", "9-0-0 (9) / 5-2-2"]
    assert any(note.startswith("Unlike in the paper: randomization has 6 trees") for note in third.notes)
    mirrored = third.data.set_index(["noise", "method", "opponent"]).loc[0.05, "c45", "randomization"]
    assert mirrored.tolist() == [0, 9, 0, 2, 5, 2]


def test_the_papers_counts_stand_only_beside_counts_of_the_same_domains_and_test(whole, tmp_path):
    few = invent(tmp_path, study(domains=["sonar", "iris"]), **PAPERS_WAY)
    for found in (table("2", few), table("2", whole, test="corrected-t")):
        assert len(found.rows) == 3 and "/" not in str(found.rows) and "published_wins" not in found.data


@pytest.mark.parametrize(
    "change",
    [
        {"pruning": "pruned"},
        {"test": "corrected-t"},
        {"indexes": {"sonar": 1}},
        {"names": {"boosting": "arc-x4"}},
    ],
)
def test_another_study_keeps_the_usual_layout(tmp_path, change):
    scores = invent(tmp_path, study(domains=["sonar", "iris"]), **PAPERS_WAY | change)
    assert table("2", scores).header == ["method", "c45", "randomization", "bagging", "boosting"]
    assert table("1", scores).rows[0][2].endswith("±0.0520")


def test_the_differences_have_the_papers_axis_and_figure_3_only_the_significant(whole):
    assert draw("kohavi", whole).figure.axes[0].get_ylim() == (-1, 1)
    names = {text.get_text() for text in draw("size", whole).figure.axes[0].texts}
    assert len(names) == 32 and "23" not in names  # iris


def test_a_printed_diagram_has_its_axes_and_counts_the_pairs_beyond_them(tmp_path):
    errors = study(domains=["sick", "iris"]) | {("sick", 0.0, "bagging"): [36, 36, 36]}
    scores = invent(tmp_path, errors, **PAPERS_WAY)
    plot = draw("kappa", scores, domains=["sick"], methods=["bagging"])
    (ax,) = plot.figure.axes
    assert (ax.get_xlim(), ax.get_ylim()) == ((-0.2, 1), (0, 0.4))
    # The six members miss 36, 38, ... 46 cases, and six of their 15 pairs miss at most 40 on average.
    assert np.max(ax.lines[0].get_ydata()) <= 0.4 and "leave out 9 pairs" in " ".join(plot.notes)
    assert draw("kappa", scores, domains=["sick"], noise=0.2).figure.axes[0].get_ylim() == (0, 0.6)
    assert "the paper's," not in " ".join(draw("kappa", scores, domains=["iris"]).notes)


def test_the_report_opens_with_the_paper_and_ends_with_the_notices(whole, monkeypatch):
    monkeypatch.setattr("c45ens.report.page.page_figures", lambda scores: [])  # they take seconds
    assert command("report", "--results", whole.results.folder).stderr == ""
    text = Page(whole.results.folder / "report.html").text
    parts = [
        "An Experimental Comparison",
        "randomization is level with bagging or slightly ahead. Here it does not hold.",
        "With much label noise, bagging is best",
        "Of our 132 error rates",
        "Does not hold:",
        "Table 1.",
        "Not used: 'TBG'.",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places) and text.strip().endswith(parts[-1])
