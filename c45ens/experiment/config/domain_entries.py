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
from c45ens.datasets.domains.catalogue import DOMAIN_NAMES, DOMAINS, ORIGINALS, is_domain
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.weights import Meaning
from c45ens.ensembles.costs import Costs, cost_matrix, read_costs
from c45ens.experiment.config.document import Document, Place
from c45ens.experiment.config.fields import each, read_each, read_label, read_model, read_one, with_keys
from c45ens.experiment.design import DomainInfo, Evaluation
from c45ens.experiment.splits import NoiseKind

Source = str | Path | pd.DataFrame  # a string names a bundled domain

_SOURCES = ("name", "path", "data")
_KEYS = (*_SOURCES, "label", "noise", "noise_kind", "costs")


@dataclass(frozen=True, eq=False)
class DomainEntry:
    """A data set as a config asks for it, before it is read."""

    place: Place
    source: Source
    options: ReadOptions
    noise: tuple[float, ...]
    noise_kind: NoiseKind = "uniform"
    costs: Costs = None
    costs_place: Place = ()  # the entry's own place, or the top level if the costs are the shared ones

    def load(self) -> Dataset:
        return load_dataset(self.source, self.options)

    def describe(self, data: Dataset, evaluation: Evaluation) -> DomainInfo:
        """What the design keeps of this entry and its data."""
        name = self.source if isinstance(self.source, str) else ""
        meaning: Meaning = "counts" if data.units.counts_cases else "relative"
        costs = cost_matrix(self.costs, data.schema.classes)
        return DomainInfo(
            index=self._number_in_paper(name, evaluation),
            stand_in=DOMAINS[name].stand_in if name in DOMAINS else None,
            design="holdout" if data.n_test else "cv",
            n_rows=len(data),
            classes=data.schema.classes,
            non_majority=_non_majority(data, evaluation.folds),
            checksum=data.checksum,
            noise=self.noise,
            noise_kind=self.noise_kind,
            target=None if name and self.options.target is None else data.schema.target,
            group=data.group.name if data.group else None,
            order=data.order.name if data.order else None,
            weights=None if data.weights is None else meaning,
            costs=None if costs is None else costs.tolist(),
            source=self._stored_source(),
        )

    def _number_in_paper(self, name: str, evaluation: Evaluation) -> int | None:
        """None unless it is one of the paper's domains, read and corrupted as it was there."""
        domain = DOMAINS.get(ORIGINALS.get(name, name))
        has_papers_noise = self.noise_kind == "uniform" and evaluation.test_labels == "noisy"
        if domain and self.options == ReadOptions() and (has_papers_noise or not any(self.noise)):
            return domain.index
        return None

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
    """An absolute path. If the file is a link it is not followed, so that it can move with its project."""
    return str(file.parent.resolve() / file.name)


def _non_majority(data: Dataset, n_folds: int) -> int:
    """About how many cases outside the largest class a fold trains on."""
    if data.order:
        share_trained_on = 1 / 2  # on average over the folds
    elif data.n_test:
        share_trained_on = 1
    else:
        share_trained_on = 1 - 1 / n_folds
    cases = data.row_weights if data.units.counts_cases else data.row_weights > 0
    counts = np.bincount(data.y, cases * data.is_training)
    return round(int(counts.sum() - counts.max()) * share_trained_on)


def read_noise_kind(value: object) -> NoiseKind:
    kinds: tuple[NoiseKind, ...] = get_args(NoiseKind)
    for kind in kinds:
        if canonical(str(value), kinds) == kind:
            return kind
    raise InputError(f"there is no kind of noise {quoted(value)}.", "Write uniform, flip or boundary.")


def read_domains(
    document: Document,
    value: object,
    shared_rates: tuple[float, ...],
    shared_kinds: tuple[NoiseKind, ...],
    base: Path,
    shared_costs: Costs,
) -> dict[str, DomainEntry]:
    """The entries by label, with one for each kind of noise. Paths are relative to the folder `base`."""
    domains: dict[str, DomainEntry] = {}
    for place, item in each(document, ("domain",), value):
        values = with_keys(document, place, item if isinstance(item, dict) else {"name": item}, _KEYS)
        given = {key: values.pop(key) for key in _SOURCES if key in values}
        label, rates, kinds, costs = None, shared_rates, shared_kinds, shared_costs
        costs_place: Place = ()
        if "label" in values:
            label = read_label(document, (*place, "label"), values.pop("label"))
        if "noise" in values:
            rates = read_each(document, (*place, "noise"), values.pop("noise"), read_rate)
        if "noise_kind" in values:
            kinds = read_each(document, (*place, "noise_kind"), values.pop("noise_kind"), read_noise_kind)
        if "costs" in values:
            costs = read_one(document, place, values.pop("costs"), read_costs)
            costs_place = place
        options = _read_options(document, place, values, base)
        if options is None and not given:
            continue  # most likely a misspelt `path`, which is named already
        with document.catching(place):
            for (stem, source), kind in product(_sources(given, base, label), kinds):
                full_label = f"{stem}-{kind}" if len(kinds) > 1 else stem
                if full_label in domains:
                    fix = "Give one a `label`; for several noise rates, give one entry a `noise` list."
                    raise InputError(f"two domains are called {full_label!r}.", fix)
                if options is not None:
                    noise = tuple(sorted(rates))
                    domains[full_label] = DomainEntry(place, source, options, noise, kind, costs, costs_place)
    return domains


def _read_options(document: Document, place: Place, values: dict[str, Any], base: Path) -> ReadOptions | None:
    """None if any is wrong, since reading the data without it would only add false mistakes."""
    n_mistakes = len(document.mistakes)
    options = read_model(document, place, ReadOptions, values, beside=_KEYS)
    if len(document.mistakes) > n_mistakes:
        return None
    if options.test:
        return options.model_copy(update={"test": base / options.test.expanduser()})
    return options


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
    """The files that a glob matches, each with a label of its own."""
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
    """The one data frame, bundled domain or file that `value` stands for under this key of an entry."""
    if isinstance(value, pd.DataFrame):
        return value
    if not isinstance(value, str | Path):
        raise InputError(f"{quoted(value)} is not a domain's name, a path or a data frame.")
    name = canonical(str(value), DOMAIN_NAMES)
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
    """A bundled domain's name, a file's stem, or "data" for a frame."""
    if isinstance(source, Path):
        stem = Path(source.stem).stem if source.suffix.lower() == ".gz" else source.stem
        return "".join(char if char.isprintable() else "?" for char in stem)
    return source if isinstance(source, str) else "data"
