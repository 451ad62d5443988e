"""The `domain` part of a config: bundled domains, files and data frames."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from c45ens.common.errors import InputError
from c45ens.common.names import canonical
from c45ens.common.options import read_rate
from c45ens.common.wording import quoted, suggestion
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.domains.catalogue import DOMAINS, ORIGINALS, is_domain
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from c45ens.ensembles.costs import Costs, cost_matrix
from c45ens.experiment.config.document import Document, Place
from c45ens.experiment.config.fields import each, read_each, read_label, read_model, with_keys
from c45ens.experiment.config.weighing import costs_at
from c45ens.experiment.design import DomainInfo

_RUN_AGAIN = "Run the experiment again."
_SOURCES = ("name", "path", "data")
_KEYS = (*_SOURCES, "label", "noise", "costs")


@dataclass(frozen=True, eq=False)
class DomainEntry:
    place: Place
    source: str | Path | pd.DataFrame  # a string names a bundled domain
    options: ReadOptions
    noise: tuple[float, ...]
    costs: Costs = None

    def describe(self, data: Dataset, n_folds: int) -> DomainInfo:
        name = self.source if isinstance(self.source, str) else ""
        paper = DOMAINS.get(ORIGINALS.get(name, name))
        counts = np.bincount(data.y[data.is_training])
        share_trained_on = 1 if data.n_test else 1 - 1 / n_folds
        column = {data.fold_column.role: data.fold_column.name} if data.fold_column else {}
        if "order" in column:
            share_trained_on = 1 / 2
        costs = cost_matrix(self.costs, data.schema.classes)
        return DomainInfo(
            index=paper.index if paper and self.options == ReadOptions() else None,
            stand_in=DOMAINS[name].stand_in if name in DOMAINS else None,
            design="holdout" if data.n_test else "cv",
            n_rows=len(data),
            classes=data.schema.classes,
            non_majority=round(int(counts.sum() - counts.max()) * share_trained_on),
            checksum=data.checksum,
            noise=self.noise,
            target=None if name and self.options.target is None else data.schema.target,
            group=column.get("group"),
            order=column.get("order"),
            costs=None if costs is None else costs.tolist(),
            source=self._stored_source(),
        )

    def _stored_source(self) -> dict[str, Any]:
        if isinstance(self.source, pd.DataFrame):
            return {}
        options = self.options.model_dump(mode="json", exclude_defaults=True)
        if self.options.test:
            options["test"] = _located(self.options.test)
        if isinstance(self.source, Path):
            return {"path": _located(self.source), **options}
        return {"name": self.source, **options}


def _located(file: Path) -> str:
    return str(file.parent.resolve() / file.name)  # a link to the data moves with its project


def reload(label: str, domain: DomainInfo) -> Dataset:
    """The very data that a stored run used."""
    options = dict(domain.source)
    if not options:
        raise InputError("results do not keep a data frame.", _RUN_AGAIN, place=label)
    source = Path(options.pop("path")) if "path" in options else options.pop("name")
    data = load_dataset(source, ReadOptions(**options))
    if data.checksum != domain.checksum:
        raise InputError("it has changed since these results were made.", _RUN_AGAIN, place=source)
    return data


def read_domains(
    document: Document, value: object, noise: tuple[float, ...], base: Path, shared_costs: Costs
) -> dict[str, DomainEntry]:
    """The entries by label. Paths are relative to `base`."""
    domains: dict[str, DomainEntry] = {}
    for place, item in each(document, ("domain",), value):
        entry = with_keys(document, place, item if isinstance(item, dict) else {"name": item}, _KEYS)
        given = {key: entry.pop(key) for key in _SOURCES if key in entry}
        label = read_label(document, (*place, "label"), entry.pop("label")) if "label" in entry else None
        own = entry.pop("noise", None)
        rates = noise if own is None else read_each(document, (*place, "noise"), own, read_rate)
        costs = costs_at(document, place, entry.pop("costs")) if "costs" in entry else shared_costs
        n_mistakes = len(document.mistakes)
        options = read_model(document, place, ReadOptions, entry, beside=_KEYS)
        if options.test:
            options = options.model_copy(update={"test": base / options.test.expanduser()})
        misread = len(document.mistakes) > n_mistakes
        if misread and not given:
            continue  # most likely a misspelt `path`, which is named already
        with document.catching(place):
            source = _source(given, base)
            label = label or default_label(source)
            if label in domains:
                fix = "Give one a `label`; for several noise rates, give one entry a `noise` list."
                raise InputError(f"two domains are called {label!r}.", fix)
            if not misread:  # loading it with some options missing would only add false mistakes
                domains[label] = DomainEntry(place, source, options, tuple(sorted(rates)), costs)
    return domains


def _source(given: dict[str, Any], base: Path) -> str | Path | pd.DataFrame:
    if len(given) != 1:
        raise InputError("give either a bundled domain's `name` or a file's `path`, as in {path: churn.csv}.")
    [(key, value)] = given.items()
    if isinstance(value, pd.DataFrame):
        return value
    if not isinstance(value, str | Path):
        raise InputError(f"{quoted(value)} is not a domain's name, a path or a data frame.")
    name = canonical(str(value), [*DOMAINS, *ORIGINALS])
    if key != "path" and isinstance(value, str) and is_domain(name):
        return name
    try:
        path = base / Path(value).expanduser()
        # A C4.5 data set goes by its stem.
        if path.is_file() or path.with_name(f"{path.name}.names").is_file():
            return path
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{quoted(str(value))} is not a path that can be read.") from error
    if ", " in str(value):
        raise InputError(
            f"there is no domain or file {quoted(value)}.", f"Put a list in brackets: [{value}]."
        )
    if key == "path" or path.suffix:
        raise InputError(f"there is no file {path}.", f"Paths are relative to {base.resolve()}.")
    raise InputError(f"there is no domain or file {quoted(str(value))}.", suggestion(str(value), DOMAINS))


def default_label(source: str | Path | pd.DataFrame) -> str:
    if isinstance(source, Path):
        stem = Path(source.stem).stem if source.suffix.lower() == ".gz" else source.stem
        return "".join(char if char.isprintable() else "?" for char in stem)
    return source if isinstance(source, str) else "data"
