"""Computing one cell: add noise, split, fit, and record the answers on the test rows."""

import time
from dataclasses import dataclass

import numpy as np

from c45ens.common.errors import InputError, Message, Spell
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.cell import Cell, encode_cell
from c45ens.experiment.competitors.interface import FitSettings
from c45ens.experiment.design import CellId, CellSpec
from c45ens.experiment.hashing import derive_seed
from c45ens.experiment.splits import make_partition

_LONGEST_REASON = 500  # characters


def evaluate(spec: CellSpec, clean: Dataset) -> Cell:
    """Compute a cell from its domain's data, as that is before any noise."""
    evaluation = spec.settings.evaluation
    partition = make_partition(
        clean,
        seed=spec.settings.seed,
        noise=spec.id.noise,
        n_folds=evaluation.folds,
        repeat=spec.id.repeat,
        fold=spec.id.fold,
        kind=spec.domain.noise_kind,
        clean_test_labels=evaluation.test_labels == "clean",
    )
    settings = FitSettings(
        # From the method's name alone, so that its variants and sizes share their draws.
        seed=derive_seed(partition.seed, spec.method.name),
        costs=None if spec.domain.costs is None else np.array(spec.domain.costs),
        pruning=spec.settings.pruning,
        inner_folds=evaluation.inner_folds,
    )
    result = spec.method.settings.fit_and_test(partition, settings)
    rows, units = partition.test.rows, partition.data.units.codes
    total = int if clean.weights is None else float
    return Cell(
        rows=partition.source_rows[rows],
        truth=partition.truth,
        n_train=total(partition.train.sum()),
        n_corrupted=total(partition.train[partition.corrupted].sum()),
        weights=partition.test_weights,
        units=None if units is None else units[rows],
        outcomes=result.outcomes,
        selected=result.selected,
    )


@dataclass(frozen=True)
class Finished:
    """What a worker sends back: a cell ready for its file, or why there is none."""

    id: CellId
    seconds: float
    content: bytes = b""
    # An InputError stays as its messages, since only the caller knows how to spell their options.
    failure: str | tuple[Message, ...] | None = None

    def reason(self, spell: Spell) -> str:
        """The failure, on one line."""
        text = InputError(self.failure).words(spell) if isinstance(self.failure, tuple) else str(self.failure)
        return " ".join(text.split())[:_LONGEST_REASON]


def attempt(spec: CellSpec, data: Dataset) -> Finished:
    """Compute a cell. A failure is returned, not raised, so that the other cells go on."""
    start = time.perf_counter()
    try:
        content = encode_cell(evaluate(spec, data), spec.key)
    except InputError as error:
        return Finished(spec.id, time.perf_counter() - start, failure=error.messages)
    except (Exception, SystemExit) as error:
        message = str(error).strip()
        failure = f"{type(error).__name__}: {message}" if message else type(error).__name__
        return Finished(spec.id, time.perf_counter() - start, failure=failure)
    return Finished(spec.id, time.perf_counter() - start, content)
