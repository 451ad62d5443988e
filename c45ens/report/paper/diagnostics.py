"""`diagnostics.csv`: what the claims need to know of members, kept so that a reader needs no cells."""

import csv
from dataclasses import astuple, fields

import numpy as np

from c45ens.analysis.scores import Score, Scores
from c45ens.common.files import write_atomically
from c45ens.common.spreadsheet import csv_lines
from c45ens.experiment.design import CellId, Series
from c45ens.experiment.hashing import digest
from c45ens.report.paper.evidence import diagnosed, member_stats
from c45ens.report.paper.facts import MemberStats

DIAGNOSTICS = "diagnostics.csv"
FORMAT_VERSION = 1  # part of every row's source: raise it when a column's meaning changes
_MEASURES = [field.name for field in fields(MemberStats)]


def diagnose(scores: Scores) -> dict[Score, MemberStats]:
    """From the stored row if it was made from these very results, else from the cells."""
    return {score: _stored(score) or _measured(score) for score in diagnosed(scores)}


def write_diagnostics(scores: Scores) -> None:
    rows = sorted(
        [*score.series, *astuple(found), _source(score)] for score, found in diagnose(scores).items()
    )
    if rows:
        header = [*Series._fields, *_MEASURES, "source"]
        write_atomically(scores.results.folder / DIAGNOSTICS, csv_lines([header, *rows]))


def _source(score: Score) -> str:
    """A hash of the data, settings, seed, algorithm, pruning and outcome, by which a stale row is known."""
    spec = score.results.design.spec(CellId(*score.series))
    outcome = [array[0].tolist() for array in (score.pruned, score.errors, score.members, score.converged_at)]
    return digest(FORMAT_VERSION, spec.key, outcome)[:16]


def _stored(score: Score) -> MemberStats | None:
    path, source = score.results.folder / DIAGNOSTICS, _source(score)
    try:
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
            if row["source"] == source:
                return MemberStats(*(float(row[name]) for name in _MEASURES))
    except (FileNotFoundError, KeyError, ValueError, csv.Error):
        pass  # an absent or damaged file is measured again from the cells
    return None


def _measured(score: Score) -> MemberStats:
    folds = np.flatnonzero(score.members[0] > 1).tolist()
    cells = score.results.cells((*score.series, 0, fold) for fold in folds)
    return member_stats(score, dict(zip(folds, cells, strict=True)))
