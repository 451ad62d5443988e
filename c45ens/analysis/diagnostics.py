"""`diagnostics.csv`: what the members of ensembles do, kept so that a reader needs no cells."""

import csv
import io
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path

import numpy as np

from c45ens.analysis.diversity import kappa_error
from c45ens.analysis.scores import Score
from c45ens.common.files import write_atomically
from c45ens.common.spreadsheet import as_text
from c45ens.experiment.design import CellId, digest

DIAGNOSTICS = "diagnostics.csv"
FORMAT_VERSION = 1  # part of every row's source: raise it when a column's meaning changes
EARLY_ROUNDS = slice(10, 20)


@dataclass(frozen=True)
class Members:
    """An ensemble's members on the test cases, averaged over the folds of the first repeat."""

    kappa: float  # the mean over pairs
    error: float
    negative_pairs: float = 0.0  # the share of pairs with kappa below 0
    early_weight: float = 0.0  # boosting's mean share of weight on corrupted cases, in rounds 11 to 20
    late_weight: float = 0.0  # and after round 20


_MEASURES = [field.name for field in fields(Members)]


def diagnose(scores: Iterable[Score]) -> dict[Score, Members]:
    """From the stored row if it was made from these very results, else from the cells.

    A score is left out if none of its ensembles has two members.
    """
    return {
        score: _stored(score.results.folder / DIAGNOSTICS, _source(score)) or _measure(score)
        for score in scores
        if score.members[0].max() > 1
    }


def save(folder: Path, found: dict[Score, Members]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["domain", "noise", "method", *_MEASURES, "source"])
    for score in sorted(found, key=lambda score: score.key):
        domain, noise, method = score.key
        writer.writerow([as_text(domain), noise, as_text(method), *astuple(found[score]), _source(score)])
    write_atomically(folder / DIAGNOSTICS, text.getvalue())


def _source(score: Score) -> str:
    """Covers the data, settings, seed and algorithm, the pruning chosen, and what came out."""
    task = score.results.design.task(CellId(*score.key))
    outcome = [array[0].tolist() for array in (score.pruned, score.errors, score.members, score.converged_at)]
    return digest(FORMAT_VERSION, task.key, outcome)[:16]


def _stored(path: Path, source: str) -> Members | None:
    try:
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
            if row["source"] == source:
                return Members(*(float(row[name]) for name in _MEASURES))
    except (FileNotFoundError, KeyError, ValueError, csv.Error):
        pass  # the cells can always say it again
    return None


def _measure(score: Score) -> Members:
    folds = np.flatnonzero(score.members[0] > 1).tolist()
    measured = []
    for fold, cell in zip(folds, score.results.cells((*score.key, 0, fold) for fold in folds), strict=True):
        outcome = cell.outcomes[score.pruning_at(0, fold)]
        cloud = kappa_error(outcome.member_predictions, cell.truth)
        weights = weight_shares(outcome.record.get("watched_weight") or [0.0])
        measured.append((cloud.kappa.mean(), cloud.error.mean(), (cloud.kappa < 0).mean(), *weights))
    # Rounded here, so that a verdict is the same from the file as from the cells.
    return Members(*np.mean(measured, axis=0).round(6).tolist())


def weight_shares(by_round: list[float]) -> tuple[float, float]:
    """The early and the late mean. A run that stops before then keeps its last weights."""
    shares = np.pad(by_round, (0, max(EARLY_ROUNDS.stop + 1 - len(by_round), 0)), mode="edge")
    return float(shares[EARLY_ROUNDS].mean()), float(shares[EARLY_ROUNDS.stop :].mean())
