"""The `domain` part of a config: bundled domains, files and data frames."""

import glob
import os
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from c45ens.common.errors import InputError
from c45ens.common.names import canonical
from c45ens.common.options import read_rate
from c45ens.common.wording import printable, quoted, suggestion
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.domains.catalogue import DOMAINS, ORIGINALS, is_domain
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from c45ens.ensembles.costs import Costs, cost_matrix
from c45ens.experiment.config.document import Document, Place
from c45ens.experiment.config.fields import each, read_each, read_label, read_model, with_keys
from c45ens.experiment.config.weighing import costs_at
from c45ens.experiment.design import DomainInfo, Evaluation, NoiseKind

Source = str | Path | pd.DataFrame  # a string names a bundled domain

_RUN_AGAIN = "Run the experiment again."
_SOURCES = ("name", "path", "data")
_KEYS = (*_SOURCES, "label", "noise", "noise_kind", "costs")


@dataclass(frozen=True, eq=False)
class DomainEntry:
    place: Place
    source: Source
    options: ReadOptions
    noise: tuple[float, ...]
    costs: Costs = None
    noise_kind: NoiseKind = "uniform"

    def describe(self, data: Dataset, evaluation: Evaluation) -> DomainInfo:
        name = self.source if isinstance(self.source, str) else ""
        paper = DOMAINS.get(ORIGINALS.get(name, name))
        counts = np.bincount(data.y[data.is_training])
        share_trained_on = 1 if data.n_test else 1 - 1 / evaluation.folds
        column = {data.fold_column.role: data.fold_column.name} if data.fold_column else {}
        if "order" in column:
            share_trained_on = 1 / 2
        costs = cost_matrix(self.costs, data.schema.classes)
        as_in_paper = not any(self.noise) or (self.noise_kind, evaluation.test_labels) == ("uniform", "noisy")
        return DomainInfo(
            index=paper.index if paper and as_in_paper and self.options == ReadOptions() else None,
            stand_in=DOMAINS[name].stand_in if name in DOMAINS else None,
            design="holdout" if data.n_test else "cv",
            n_rows=len(data),
            classes=data.schema.classes,
            non_majority=round(int(counts.sum() - counts.max()) * share_trained_on),
            checksum=data.checksum,
            noise=self.noise,
            noise_kind=self.noise_kind,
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
    data = load_dataset(source, ReadOptions(**options)).case_by_case()
    if data.checksum != domain.checksum:
        raise InputError("it has changed since these results were made.", _RUN_AGAIN, place=source)
    return data


def read_noise_kind(value: object) -> NoiseKind:
    kinds: tuple[NoiseKind, ...] = get_args(NoiseKind)
    for kind in kinds:
        if canonical(str(value), kinds) == kind:
            return kind
    raise InputError(f"there is no kind of noise {quoted(value)}.", "Write uniform, flip or boundary.")


def read_domains(
    document: Document,
    value: object,
    noise: tuple[float, ...],
    shared_kinds: tuple[NoiseKind, ...],
    base: Path,
    shared_costs: Costs,
) -> dict[str, DomainEntry]:
    """The entries by label. Paths are relative to `base`."""
    domains: dict[str, DomainEntry] = {}
    for place, item in each(document, ("domain",), value):
        entry = with_keys(document, place, item if isinstance(item, dict) else {"name": item}, _KEYS)
        given = {key: entry.pop(key) for key in _SOURCES if key in entry}
        label = read_label(document, (*place, "label"), entry.pop("label")) if "label" in entry else None
        own = entry.pop("noise", None)
        rates = noise if own is None else read_each(document, (*place, "noise"), own, read_rate)
        own = entry.pop("noise_kind", None)
        kinds = (
            shared_kinds if own is None else read_each(document, (*place, "noise_kind"), own, read_noise_kind)
        )
        costs = costs_at(document, place, entry.pop("costs")) if "costs" in entry else shared_costs
        n_mistakes = len(document.mistakes)
        options = read_model(document, place, ReadOptions, entry, beside=_KEYS)
        if options.test:
            options = options.model_copy(update={"test": base / options.test.expanduser()})
        misread = len(document.mistakes) > n_mistakes
        if misread and not given:
            continue  # most likely a misspelt `path`, which is named already
        with document.catching(place):
            for (stem, source), kind in product(_sources(given, base, label), kinds):
                full = f"{stem}-{kind}" if len(kinds) > 1 else stem
                if full in domains:
                    fix = "Give one a `label`; for several noise rates, give one entry a `noise` list."
                    raise InputError(f"two domains are called {full!r}.", fix)
                if not misread:  # loading it with some options missing would only add false mistakes
                    domains[full] = DomainEntry(place, source, options, tuple(sorted(rates)), costs, kind)
    return domains


def _sources(given: dict[str, Any], base: Path, label: str | None) -> list[tuple[str, Source]]:
    """What an entry stands for, each with its label: one source, all the bundled ones, or a glob's files."""
    if len(given) != 1:
        raise InputError("give either a bundled domain's `name` or a file's `path`, as in {path: churn.csv}.")
    [(key, value)] = given.items()
    text = str(value) if isinstance(value, str | Path) else ""
    pattern = os.path.expanduser(text)  # noqa: PTH111 (Path's raises at an unknown user)
    found: list[tuple[str, Source]]
    if key == "name" and isinstance(value, str) and text.lower() == "all":
        found = [(name, name) for name in DOMAINS]
    elif {"*", "?", "["} & set(text) and not os.path.lexists(base / pattern):
        found = _matches(pattern, base)
    else:
        source = _source(key, value, base)
        return [(label or default_label(source), source)]
    return [(f"{label}-{stem}" if label else stem, source) for stem, source in found]


def _matches(pattern: str, base: Path) -> list[tuple[str, Source]]:
    found = glob.glob(pattern, root_dir=base, recursive=True)  # noqa: PTH207 (Path's takes no absolute one)
    names = sorted(name for name in found if (base / name).is_file())
    if not names:
        raise InputError(f"no file matches {quoted(pattern)}.", f"Paths are relative to {base.resolve()}.")
    stems = [default_label(Path(name)) for name in names]
    if len(set(stems)) < len(stems):  # then their folders or suffixes tell them apart
        shared = os.path.commonpath(names)
        stems = [printable(Path(name).relative_to(shared).as_posix()) for name in names]
    return [(stem, base / name) for stem, name in zip(stems, names, strict=True)]


def _source(key: str, value: object, base: Path) -> Source:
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


def default_label(source: Source) -> str:
    if isinstance(source, Path):
        stem = Path(source.stem).stem if source.suffix.lower() == ".gz" else source.stem
        return "".join(char if char.isprintable() else "?" for char in stem)
    return source if isinstance(source, str) else "data"
