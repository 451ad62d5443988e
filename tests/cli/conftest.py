"""A working folder for the commands."""

import pytest

from tests.cli.files import save
from tests.samples import mixed


@pytest.fixture
def folder_with_data(tmp_path, monkeypatch):
    """The working folder, which holds only data.csv."""
    monkeypatch.chdir(tmp_path)
    save("data.csv", *mixed(noise=0.1))
