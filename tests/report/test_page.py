from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from c45ens import run_experiment
from c45ens.report.findings import findings
from c45ens.report.gallery import page_figures
from tests.report.invented import command, invent, study


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_a_users_report_is_self_contained_and_keeps_their_text_as_text(tmp_path):
    domain, label = "../<script>alert(1)</script>", '"><b>{{ 7 * 7 }}'
    errors = study(["c45", label, "broken"], [domain], [0.0]) | {(domain, 0.0, "broken"): [None] * 3}
    invent(tmp_path, errors, names={label: "bagging"}, notices=["Left out the column <b>id</b>."])
    result = command("report", "--results", tmp_path, "--format", "svg")
    assert (result.stdout, result.stderr) == (f"{tmp_path / 'report.html'}\n", "")
    page = Page(tmp_path / "report.html")
    assert "img" in page.tags and not page.tags & {"script", "b", "i", "link"}
    assert all(link.startswith(("#", "data:image/png")) for link in page.links)
    assert all(text in page.text for text in (domain, label, "<b>boom</b>", "<i>any</i>"))
    assert (
        page.text.index("3 cells failed")
        < page.text.index("always answering")
        < page.text.index("Left out the column <b>id</b>.")
        < page.text.index("The domains")
    )
    assert {"kappa-1-0.png", "kappa-1-0.svg"} <= {path.name for path in (tmp_path / "figures").iterdir()}
    assert not (tmp_path / "claims.csv").exists()
    assert "No probabilities are stored" in page.text and "hold no tree" in page.text


def test_a_report_on_a_dataframe_opens_with_the_baseline_and_shows_its_tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    age = np.arange(120) // 2
    frame = pd.DataFrame(
        {"age in $": age, "noise": np.arange(120) * 7 % 11, "left": np.where(age < 15, "yes", "no")}
    )
    config = {"domain": {"data": frame, "target": "left"}, "method": "c45", "evaluation": {"folds": 3}}
    with pytest.warns(UserWarning, match="alone gives the target away"):
        run_experiment(config, out="out")
    assert command("report", "--results", "out", "--format", "svg").stderr == ""
    text = Page(tmp_path / "out" / "report.html").text
    assert text.index("against 0.5000 for always answering 'no'") < text.index("Recall / precision")
    assert "Table 1" not in text and "hold no tree" not in text
    drawn = {path.stem: path.read_text("utf-8") for path in (tmp_path / "out" / "figures").glob("*.svg")}
    assert set(drawn) == {"roc-1", "calibration-1", "importances-1", "tree-1"}
    assert "age in $" in drawn["importances-1"] and "100.0%" in drawn["importances-1"]
    assert "30 of 30 (100%)" in drawn["tree-1"] and "Class yes" in drawn["roc-1"]


def test_a_run_on_the_papers_domains_gets_its_claims(tmp_path):
    invent(
        tmp_path,
        study(["c45", "bagging"], ["sonar"], [0.0]) | study(["c45", "randomization"], ["sonar"], [0.0]),
        indexes={"sonar": 1},
    )
    command("report", "--results", tmp_path)
    assert (tmp_path / "claims.csv").read_text(encoding="utf-8").startswith("id,claim")
    text = Page(tmp_path / "report.html").text
    assert "needs c45 on letter" not in text and "Notices" not in text
    assert text.index("Machine Learning 40") < text.index("Do not hold") < text.index("The domains")


def test_the_papers_figures_are_numbered_only_for_its_own_domains(tmp_path):
    errors = study(domains=["splice", "segment", "sick"])
    ours = invent(tmp_path / "ours", errors, indexes={"splice": 3, "segment": 4, "sick": 24})
    numbered = {
        stem: (name, *options.get("domains", []), options.get("noise"))
        for stem, name, options in page_figures(ours)
    }
    assert [numbered[f"figure-{number}"] for number in range(3, 10)] == [
        ("size", None),
        ("kappa", "sick", 0),
        ("kappa", "splice", 0),
        ("kappa", "sick", 0.2),
        ("kappa", "segment", 0),
        ("kappa", "segment", 0.2),
        ("weights", "sick", 0.2),
    ]
    assert not any(
        stem.startswith("figure") for stem, _, _ in page_figures(invent(tmp_path / "theirs", errors))
    )


def test_findings_on_many_domains(tmp_path):
    said = findings(invent(tmp_path, study(["c45", "bagging"], list("abcdefgh"))))
    assert "bagging has the best mean rank over 8 domains, 1.00" in said[0]
    assert said[0].endswith("bagging differs significantly from c45.")
    assert "bagging wins 8 and loses 0" in said[1] and "leaves 8 of the 8 wins" in said[1]
    assert "+10.0 points" in said[-1]


def test_findings_claim_no_difference_that_the_test_does_not_find(tmp_path):
    errors = {("d", 0.0, "a"): [10, 20, 15], ("d", 0.0, "b"): [20, 10, 15], ("d", 0.0, "c"): [12, 19, 18]}
    (said,) = findings(invent(tmp_path, errors))
    assert (
        "No method is significantly better" in said and "the best, a, has a balanced error of 0.3750" in said
    )
