"""A finished run, as analysis reads it."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError, Option
from c45ens.common.files import bundled
from c45ens.common.wording import suggestion
from c45ens.experiment.cell import PRUNINGS, Cell, CellStore
from c45ens.experiment.design import CellId, Design, Series
from c45ens.experiment.folder import layout
from c45ens.experiment.folder.manifest import MANIFEST, Manifest, read_manifest
from c45ens.experiment.folder.summary import (
    FOLDS,
    SIZES,
    TESTED_ROWS,
    UNITS,
    WEIGHTS,
    PredictionFile,
    ProbabilityFile,
    read_folds,
)

# Computes these cells of a design, and keeps them in the store if it can: `running.recomputing.recompute`.
Recompute = Callable[[Design, list[CellId], CellStore], dict[CellId, Cell]]


class FoldPredictions(NamedTuple):
    """One method's answers on one fold's test rows, as class indices."""

    repeat: int
    fold: int
    truth: Ints
    prediction: Ints
    rows: Ints | None = None  # positions in the data set
    proba: Floats | None = None  # rows x classes
    weights: Floats | None = None  # unless each row counts once
    units: Ints | None = None  # unless each row stands alone


class Results:
    """The results in a folder. All but `cell` and `cells` need only the summary files.

    With `noise_kind`, it has only the domains with that kind of noise. With `recompute`, it computes a cell
    that is asked for and that the folder lacks; without, that is an InputError.
    """

    def __init__(
        self, folder: Path, noise_kind: str | None = None, *, recompute: Recompute | None = None
    ) -> None:
        if (manifest := read_manifest(folder)) is None:
            if (folder / layout.CELLS).is_dir():
                raise InputError("its run has not finished.", "Repeat `c45ens run` to resume.", place=folder)
            raise InputError("it holds no results.", "Make some with `c45ens run CONFIG`.", place=folder)
        if noise_kind is not None:
            manifest = _of_kind(manifest, noise_kind, folder)
        self._has_some_domains = noise_kind is not None
        self._recompute = recompute
        self.folder = folder
        self.design = manifest.design
        self.fingerprint = manifest.fingerprint
        self.name = manifest.design.name
        self.config = manifest.design.settings
        self.domains = manifest.design.domains
        self.methods = manifest.design.methods
        self.missing = manifest.missing
        self.notices = manifest.notices  # those of the run's plan, each after a domain's or a method's label
        self._predictions = PredictionFile(folder)
        self._probabilities = ProbabilityFile(folder)

    def of_noise_kind(self, kind: str) -> "Results":
        """The same results, with only the domains that have that kind of noise."""
        return Results(self.folder, kind, recompute=self._recompute)

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """Versions, data checksums, machine and time."""
        path = self.folder / layout.PROVENANCE
        try:
            return dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise layout.damaged(path) from error

    @cached_property
    def config_text(self) -> str:
        """The config as YAML, with every default spelt out."""
        without_absolute_paths = self.design.with_paths(lambda path: "" if Path(path).is_absolute() else path)
        if without_absolute_paths == self.design:
            return (self.folder / layout.CONFIG).read_text(encoding="utf-8")
        from c45ens.experiment.spelling import config_text  # loads YAML

        # Version 1 stored absolute paths, which a report must not give away.
        return config_text(self.design.seen_from(self.folder))

    @cached_property
    def folds(self) -> pd.DataFrame:
        """`folds.csv`: a row per cell and pruning."""
        folds = read_folds(self.folder)
        if self._has_some_domains:
            folds = folds[folds["domain"].isin(list(self.domains))].reset_index(drop=True)
        n_cells = len(folds.drop_duplicates(list(CellId._fields)))
        if n_cells != self.design.n_cells - len(self.missing):
            raise layout.damaged(self.folder / FOLDS)
        return folds

    @cached_property
    def _fold_sizes(self) -> dict[tuple[Series, str], list[tuple[int, int, int]]]:
        """For each series and pruning, the repeat, fold and `n_test` of each cell, as stored."""
        sizes: dict[tuple[Series, str], list[tuple[int, int, int]]] = {}
        columns = (*Series._fields, "pruning", "repeat", "fold", "n_test")
        rows = zip(*(self.folds[column].tolist() for column in columns), strict=True)
        for domain, noise, method, pruning, repeat, fold, n_test in rows:
            sizes.setdefault((Series(domain, noise, method), pruning), []).append((repeat, fold, n_test))
        return sizes

    def load_predictions(self) -> None:
        """Read the predictions and probabilities now, so that they outlast another run in this folder."""
        self._predictions.load()
        self._probabilities.load()

    def has_probabilities(self, series: Series) -> bool:
        """False in a folder of version 1, in a published one, and for a rival without `predict_proba`."""
        series = series._replace(noise=float(series.noise))
        return any(self._probabilities.has(series, pruning) for pruning in PRUNINGS)

    def predictions(
        self, domain: str, noise: float, method: str, pruning: str, *, probabilities: bool = False
    ) -> list[FoldPredictions]:
        """The final predictions of each finished fold, as class indices. Empty if there is none.

        With `probabilities`, each has its `rows` and `proba` too, where the folder holds them.
        """
        series = Series(domain, float(noise), method)
        if not (sizes := self._fold_sizes.get((series, pruning))):
            return []
        truth, prediction = self._predictions.read(series, pruning)
        rows = proba = None
        if probabilities:
            rows = self._probabilities.read(series, TESTED_ROWS)
            proba = self._probabilities.read(series, pruning)
        weights, units, n_rows = (
            self._predictions.read_if_stored(series, one) for one in (WEIGHTS, UNITS, SIZES)
        )
        folds, start = [], 0
        for at, (repeat, fold, total) in enumerate(sizes):
            n_test = int(total if n_rows is None else n_rows[at])
            part = slice(start, start + n_test)
            folds.append(
                FoldPredictions(
                    repeat=repeat,
                    fold=fold,
                    truth=truth[part],
                    prediction=prediction[part],
                    rows=None if rows is None else rows[part].astype(np.intp),
                    proba=None if proba is None else proba[part],
                    weights=None if weights is None else weights[part],
                    units=None if units is None else units[part].astype(np.intp),
                )
            )
            start += n_test
        return folds

    def cell(self, domain: str, noise: float, method: str, repeat: int = 0, fold: int = 0) -> Cell:
        """One cell, with every member's predictions. If the folder lacks it, `recompute` makes it."""
        return self.cells([(domain, noise, method, repeat, fold)])[0]

    def cells(self, wanted: Iterable[tuple[Any, ...]]) -> list[Cell]:
        """Several cells, each given as the arguments of `cell`. `recompute` gets all the absent at once."""
        ids = [self._planned(CellId(*cell)) for cell in wanted]
        store = layout.cell_store(self.folder)
        found = {cell_id: store.load(self.design.spec(cell_id).key) for cell_id in ids}
        cells = {cell_id: cell for cell_id, cell in found.items() if cell is not None}
        if absent := [cell_id for cell_id in found if cell_id not in cells]:
            if self._recompute is None:
                raise InputError(f"it lacks {absent[0]}.", "Run the experiment again.", place=store.folder)
            cells.update(self._recompute(self.design, absent, store))
        return [cells[cell_id] for cell_id in ids]

    def _planned(self, cell: CellId) -> CellId:
        """The id in the design's own types, which its key depends on; InputError if there is no such cell."""
        folder = self.folder
        for kind, labels in (("domain", self.domains), ("method", self.methods)):
            if (label := getattr(cell, kind)) not in labels:
                raise InputError(f"it has no {kind} {label!r}.", suggestion(label, labels), place=folder)
        if cell.noise not in (rates := self.domains[cell.domain].noise):
            choices = ", ".join(f"{rate:g}" for rate in rates)
            raise InputError(f"it has {cell.domain} at noise {choices}, not {cell.noise:g}.", place=folder)
        repeats, folds = self.config.evaluation.repeats, self.design.n_folds(cell.domain)
        if not (0 <= cell.repeat < repeats and 0 <= cell.fold < folds):
            stored = f"repeats 0 to {repeats - 1} and folds 0 to {folds - 1} of {cell.domain}"
            raise InputError(f"it has {stored}, not repeat {cell.repeat}, fold {cell.fold}.", place=folder)
        return CellId(cell.domain, float(cell.noise), cell.method, int(cell.repeat), int(cell.fold))


def _of_kind(manifest: Manifest, kind: str, folder: Path) -> Manifest:
    """The manifest with only the domains that have that kind of noise."""
    domains = manifest.design.domains
    if not (kept := {label: domain for label, domain in domains.items() if domain.noise_kind == kind}):
        kinds = sorted({domain.noise_kind for domain in domains.values()})
        raise InputError(f"it has no noise of the kind {kind!r}.", suggestion(kind, kinds), place=folder)
    missing = [cell for cell in manifest.missing if cell.domain in kept]
    return replace(manifest, design=replace(manifest.design, domains=kept), missing=missing)


def find_results(folder: Path | None = None, *, recompute: Recompute | None = None) -> Results:
    """The results in `folder`; by default the latest run made here, else the paper's."""
    if folder is not None:
        return Results(folder, recompute=recompute)
    for candidate in (layout.latest(), layout.PAPER_RUN, bundled("results") / "paper"):
        if candidate is not None and (candidate / MANIFEST).is_file():
            return Results(candidate, recompute=recompute)
    fix = "Make some with `c45ens run quick`, or name a folder with "
    raise InputError("No results here.", fix, Option("results"), ".")
