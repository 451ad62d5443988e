"""Every test of experiments runs in an empty folder of its own."""

import pytest

from tests.experiment.support import SMALL, command, summary, write


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def unbroken():
    """The summary of small.yaml when nothing goes wrong."""
    assert command("run", write("small.yaml", SMALL), "--out", "unbroken").exit_code == 0
    return summary("unbroken")
