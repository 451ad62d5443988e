"""The claims table on invented runs: from stored results to verdicts."""

import csv
import io
import shutil

import pytest

from c45ens.analysis.scores import PAPER_METHODS
from c45ens.datasets.domains.catalogue import DOMAINS
from c45ens.report.paper.diagnostics import DIAGNOSTICS, diagnose, write_diagnostics
from c45ens.report.paper.evidence import gather, weight_shares
from c45ens.report.paper.facts import ALL_DOMAINS, NOISE_DOMAINS, PAPER
from c45ens.report.paper.tables import claims_table, without_untested
from tests.report.invented import command, invent, study

INDEXES = {name: domain.index for name, domain in DOMAINS.items()}


def claims(folder, *options):
    result = command("table", "claims", "--results", folder, "--format", "csv", *options)
    assert result.exit_code == 0, result.output
    return {row["id"]: row for row in csv.DictReader(io.StringIO(result.stdout))}


def sick(folder, shift=0):
    errors = {key: [count + shift for count in counts] for key, counts in study(domains=["sick"]).items()}
    return invent(folder, errors, indexes=INDEXES)


def test_the_papers_domains_are_numbered_as_ours():
    assert {name: at for at, name in enumerate(ALL_DOMAINS, 1)} == INDEXES


def test_a_whole_study(tmp_path):
    # Each method beats the one before it everywhere, and pruning helps just where the paper says so.
    errors = {
        (domain, noise, method): [
            (count, count + 1) if method in PAPER["pruned"][domain] else (count, count) for count in counts
        ]
        for (domain, noise, method), counts in study(domains=ALL_DOMAINS).items()
        if noise == 0 or domain in NOISE_DOMAINS
    }
    invent(tmp_path, errors, pruning="best-on-test", indexes=INDEXES)
    rows = claims(tmp_path)
    found = {key: (row["ours"], row["verdict"]) for key, row in rows.items()}
    assert found["1"] == ("0", "holds")
    assert found["W3"] == ("33-0-0", "partly")
    assert found["W11"] == ("9-0-0", "does not hold")
    assert found["D2"] == ("loses: splice", "does not hold")
    assert found["6c"] == (rows["P3"]["paper"], "does not hold")
    assert found["P3"] == (f"{rows['P3']['paper']}; same choice on 33 of 33", "holds")
    # Six trees would converge within 50 whatever they did, and never reach round 11.
    assert found["10"][0].endswith("with more than 20 rounds")
    untested = [key for key, row in rows.items() if row["verdict"] == "not tested"]
    assert untested == ["7a", "7b", "7c", "7d", "7e", "7f", "9c", "10"]
    assert all(row["rule"] for row in rows.values())
    assert "bagging has 6 trees, not 200" in " ".join(
        command("table", "claims", "--results", tmp_path).stdout.split()
    )


def test_convergence_is_read_at_the_papers_size(tmp_path, monkeypatch):
    monkeypatch.setitem(PAPER["ensemble_size"], "bagging", 6)
    assert gather(sick(tmp_path), {}).converged_at["sick", 0, "bagging"] == [6, 6, 6]


def test_a_users_file_is_not_the_papers_domain_of_that_name(tmp_path):
    scores = invent(tmp_path, study(domains=["sonar", "sick"]))
    assert {row["verdict"] for row in claims(tmp_path).values()} == {"not tested"}
    assert not without_untested(claims_table(scores)).rows
    write_diagnostics(scores)
    assert not (tmp_path / DIAGNOSTICS).exists()


def test_labels_do_not_hide_the_papers_domains_and_methods(tmp_path):
    labels = [method.upper() for method in PAPER_METHODS]
    names = dict(zip(labels, PAPER_METHODS, strict=True))
    scores = invent(tmp_path, study(labels, ["mines"]), names=names, indexes={"mines": 1})
    assert claims(tmp_path)["5"]["ours"] == "14% and 33%"  # errors of 26 and 20.3 against 30.3
    assert "tested: 1 of 46" in claims_table(scores).notes[0]


def test_a_failed_cell_leaves_its_claims_untested(tmp_path):
    errors = study(domains=["sonar"])
    errors["sonar", 0, "bagging"][1] = None
    invent(tmp_path, errors, indexes=INDEXES)
    assert claims(tmp_path)["5"]["verdict"] == "not tested"


def test_members_are_averaged_over_the_folds(tmp_path):
    # Bagging misses 20, 20 and 21 cases, and its six members 0, 2, ... 10 more.
    scores = sick(tmp_path)
    assert diagnose(scores)[scores["sick", 0, "bagging"]].error == pytest.approx(0.2533, abs=1e-4)


def test_diagnostics_take_the_place_of_the_cells(tmp_path):
    write_diagnostics(sick(tmp_path))
    stored = claims(tmp_path)
    (tmp_path / DIAGNOSTICS).rename(tmp_path / "aside")
    assert claims(tmp_path) == stored
    (tmp_path / "aside").rename(tmp_path / DIAGNOSTICS)
    shutil.rmtree(tmp_path / "cells")
    assert claims(tmp_path) == stored
    assert stored["8a"]["verdict"] != "not tested"


@pytest.mark.parametrize("content", ["another run's", b"\xff\xfe\x00", b"source\n"])
def test_stale_or_damaged_diagnostics_are_not_served(tmp_path, content):
    write_diagnostics(sick(tmp_path / "old"))
    sick(tmp_path / "new", shift=10)
    expected = claims(tmp_path / "new")
    assert expected["8a"] != claims(tmp_path / "old")["8a"]
    stale = content if isinstance(content, bytes) else (tmp_path / "old" / DIAGNOSTICS).read_bytes()
    (tmp_path / "new" / DIAGNOSTICS).write_bytes(stale)
    assert claims(tmp_path / "new") == expected


def test_the_weight_on_corrupted_cases_comes_from_the_cells(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.report.invented.MEMBERS", 21)
    sick(tmp_path)
    assert claims(tmp_path)["10"]["ours"] == "50% in rounds 11 to 20, 50% after"


def test_weight_shares():
    assert weight_shares([0.2] * 10 + [0.4] * 10 + [0.5, 0.6]) == pytest.approx((0.4, 0.55))
    assert weight_shares([0.2, 0.3]) == pytest.approx((0.3, 0.3))
