from c45ens.cli import progress


def test_the_percentage_never_falls(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_LOG_SECONDS", -1)
    with progress.progress_bar("run", 10) as report:
        for done, share in enumerate([0, 0.5, 0.3, 0.6]):
            report(done, 4, share)
    opening, *lines = capsys.readouterr().err.splitlines()
    assert opening == "10 cells: 6 stored, 4 to compute."
    assert [line.split()[1] for line in lines] == ["50%,", "50%,", "60%,"]
