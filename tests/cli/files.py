"""Writing the commands' input files, and reading the CSV that they print."""

import io
from pathlib import Path

import pandas as pd


def save(name, X, y=None):
    pd.concat([X, y], axis=1).to_csv(name, index=False)


def write(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def table(result):
    return pd.read_csv(io.BytesIO(result.stdout_bytes), dtype=str, keep_default_na=False)
